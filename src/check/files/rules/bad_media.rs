use super::failure_of;
use crate::check::files::inventory::{Kind, Used};
use crate::check::files::places::Place;
use crate::check::files::references::{Found, Wanted};
use crate::check::files::{Effect, Findings, Inventory};
use crate::project::Content;

rule! {
    /// A sound, image, video or font whose contents are not what its name says.
    ///
    /// An MP3 that was renamed to `.ogg` crashes the game; convert it to Ogg Vorbis. An empty file
    /// counts as a placeholder. So does a Git LFS pointer, which a download from GitHub can hold in
    /// place of a large file. All placeholders together get one warning, and a song whose audio is
    /// a placeholder gets the verdict `unknown`.
    "bad-media": Error | Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    for used in inventory.used.values().filter(|used| used.kind >= Kind::Image) {
        let (file, files) = (&used.file, inventory.files());
        let content = file.content();
        if content == Content::Placeholder {
            let message = "a file is empty or only a Git LFS pointer, which the game cannot load";
            let effect = if used.kind == Kind::Audio { Effect::Unknown } else { Effect::None };
            out.add(file, &Place::Start, message)
                .help("get the real file, with `git lfs pull` or from the mod's download page")
                .effect(effect)
                .shared();
            continue;
        }
        let what = match content {
            Content::Known(extension) => format!("it is really a `.{extension}` file"),
            _ => "its contents are damaged".into(),
        };
        let (wanted, (outcome, effect)) = match used.kind {
            Kind::Audio if !content.is_ogg() => ("Ogg Vorbis", failure_of(inventory, file)),
            Kind::Audio if files.ogg_length(file).is_err() => {
                ("Ogg Vorbis", silence(inventory, used))
            }
            Kind::Image if files.size_of_image(file).is_err() => {
                ("PNG", ("it is not shown", Effect::None))
            }
            Kind::Font if files.font(file).is_err() => {
                ("TrueType", ("texts get the default font", Effect::None))
            }
            Kind::Video if !content.is_video() => ("MP4", ("it does not play", Effect::None)),
            _ => continue,
        };
        let what = if content == Content::Known("ogg") && used.kind == Kind::Audio {
            "it has another codec".into()
        } else {
            what
        };
        out.add(
            file,
            &Place::Start,
            format!("`{}` is not {wanted} ({what}), so {outcome}", inventory.name_of(file)),
        )
        .help(format!("export or convert it to {wanted}; a new name alone is not enough"))
        .effect(effect);
    }
}

fn silence(inventory: &Inventory, used: &Used) -> (&'static str, Effect) {
    let mut music = inventory.wanting(Wanted::Inst);
    match music.any(|it| matches!(&it.found, Found::File(_, file) if file.path == used.file.path)) {
        true => ("the song has no music", Effect::Unplayable),
        false => ("it is silent", Effect::None),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    const INST: &str = "songs/a/Inst.ogg";

    #[test]
    fn music_must_be_ogg_vorbis() {
        expect(&[(INST, b"ID3\x04\0\0\0\0\0\0")], CannotLoad, &["error[bad-media] … `.mp3`"]);
        let opus = [&b"OggS"[..], &[0; 24], b"OpusHead"].concat();
        expect(&[(INST, &opus)], NotPlayable, &["warning[bad-media] … no music"]);
    }

    #[test]
    fn a_placeholder_leaves_the_verdict_open() {
        expect(&[(INST, b"")], Unknown, &["warning[bad-media] … Git LFS"]);
        expect(&[(INST, b"version https://git-lfs.github.com/spec/v1\n")], Unknown, &["Git LFS"]);
    }

    #[test]
    fn only_media_that_something_names_are_read() {
        let script = b"setTextFont('a', 'b.ttf') makeLuaSprite('c', 'c') startVideo('d')";
        let files: TestFiles = &[
            ("scripts/a.lua", script),
            ("fonts/b.ttf", b"<html>"),
            ("images/c.png", b"RIFF\0\0\0\0WEBPVP8 "),
            ("images/spare.png", b"junk"),
            ("videos/d.mp4", b"junk"),
        ];
        expect(files, Playable, &["b.ttf warning", "c.png warning … `.webp`", "d.mp4 warning"]);
    }
}
