use super::{failure_of, newer_format};
use crate::check::files::inventory::{Kind, Reach, Usage};
use crate::check::files::places::set_key;
use crate::check::files::references::{Reference, Wanted, exists};
use crate::check::files::{Effect, Finding, Findings, Inventory, near_miss};
use crate::source::Safety;

rule! {
    /// A character, stage, image, atlas, icon, portrait, video, `Inst` or `Voices` that a data file
    /// names, and that is neither in the mod nor in the base game.
    ///
    /// The game goes on without most of them: it shows Boyfriend for a missing character, and a
    /// plain face for a missing icon. It crashes on a sheet whose `.png` has no `.xml`. The song's
    /// audio is looked for under the `song` name inside the chart, not under the chart's folder.
    "missing-file": Error | Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    let missing = inventory.references.values().filter(|it| it.is_missing());
    for reference in missing.filter(|it| !newer_format::explains(it)) {
        let Reference { from, place, key, usage, wanted, .. } = reference;
        let Some((outcome, effect)) = outcome(inventory, reference) else { continue };
        let finding = out.add(from, place, format!("`{key}` does not exist, so {outcome}"));
        finding.usage(usage).effect(effect).shared();
        let advice = own_advice(inventory, reference).or_else(|| near_miss::advice(inventory, key));
        finding.help(advice.unwrap_or_else(|| plain_advice(*wanted).into()));
        match wanted {
            Wanted::MenuCharacter | Wanted::MenuImage => _ = finding.note(),
            Wanted::Atlas => name_the_data_type(inventory, reference, finding),
            _ => {}
        }
    }
}

fn outcome(inventory: &Inventory, reference: &Reference) -> Option<(&'static str, Effect)> {
    let words = match reference.wanted {
        Wanted::Inst => return Some(("the song has no music", Effect::Unplayable)),
        Wanted::Atlas => return Some(failure_through(inventory, reference)),
        Wanted::Stage => "the song plays on an empty black stage",
        Wanted::Character => "Boyfriend takes this character's part",
        Wanted::Icon => "a plain face is shown as the icon",
        Wanted::Sheet => "the Flixel logo is shown in this character's place",
        Wanted::Voices => "the song has no vocals",
        Wanted::Splash => "the Flixel logo is shown in the place of note splashes",
        Wanted::Video => "the video is skipped",
        Wanted::Portrait => "Boyfriend's portrait is shown instead",
        Wanted::MenuCharacter => "Story Mode shows Boyfriend instead",
        Wanted::MenuImage => "Story Mode lacks this picture",
        // Other rules tell of these.
        Wanted::Chart | Wanted::Events | Wanted::StageScript => return None,
        Wanted::Skin | Wanted::Event | Wanted::NoteType => return None,
    };
    Some((words, Effect::None))
}

fn failure_through(inventory: &Inventory, reference: &Reference) -> (&'static str, Effect) {
    match &reference.usage {
        Usage { songs, reach: Reach::Menu } if songs.is_empty() => {
            ("the game crashes in Story Mode", Effect::Crash)
        }
        _ => failure_of(inventory, &reference.from),
    }
}

fn plain_advice(wanted: Wanted) -> &'static str {
    match wanted {
        Wanted::Voices => {
            "add it, or write `\"needsVoices\": false` if the vocals are in `Inst.ogg`"
        }
        Wanted::Atlas => "export the sheet again, and put both of its files there",
        Wanted::Inst | Wanted::MenuImage => "add the file",
        _ => "add the file, or correct the name",
    }
}

fn own_advice(inventory: &Inventory, reference: &Reference) -> Option<String> {
    match reference.wanted {
        Wanted::Inst => {
            let own = &inventory.songs[*reference.usage.songs.first()?].name;
            exists(inventory.files(), &format!("songs/{own}/Inst.ogg")).then(|| {
                format!("the game goes by this name, and the music is in `songs/{own}`: write `\"song\": \"{own}\"`")
            })
        }
        Wanted::Voices => {
            let start = format!("songs/{}-", reference.name).to_lowercase();
            let other = inventory.keys.iter().find(|key| key.to_lowercase().starts_with(&start))?;
            Some(format!(
                "the game does not load `{other}`: call it `Voices-Player.ogg` or `Voices-Opponent.ogg`, or give the character a `vocals_file`"
            ))
        }
        _ => None,
    }
}

/// Psych tells an atlas's format from its files, and Parker must be told.
fn name_the_data_type(inventory: &Inventory, reference: &Reference, finding: &mut Finding) {
    let is_character =
        inventory.used.get(&reference.from.path).is_some_and(|it| it.kind == Kind::Character);
    let Some(stem) = reference.key.strip_suffix(".xml").filter(|_| is_character) else { return };
    let has = |(ending, _): &(&str, &str)| exists(inventory.files(), &format!("{stem}.{ending}"));
    if let Some((ending, name)) =
        [("txt", "\"PACKER\""), ("json", "\"JSON\"")].into_iter().find(has)
    {
        let edit = set_key(&finding.source.text, "dataType", name);
        finding.help(format!(
            "Parker reads `{stem}.{ending}` only with `\"dataType\": {name}`; add that"
        ));
        finding.fix(Safety::Safe, format!("the character is read from `{stem}.{ending}`"), edit);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn what_the_game_survives_is_a_warning_with_a_near_miss() {
        let chart = chart(r#""player2": "spookey", "stage": "nowhere", "needsVoices": true"#);
        let files: TestFiles = &[(CHART, &chart), ("songs/a/Voices.mp3", b"")];
        expect(
            files,
            Playable,
            &[
                "warning … at \"spookey\" … did you mean `characters/spooky.json`",
                "warning … `stages/nowhere.json`",
                "warning … no vocals … convert `songs/a/Voices.mp3`",
            ],
        );
    }

    #[test]
    fn music_is_looked_for_under_the_charts_title() {
        expect(
            &[(CHART, &chart(r#""song": "B""#))],
            NotPlayable,
            &["`songs/b/Inst.ogg` … \"song\": \"a\""],
        );
    }

    #[test]
    fn a_sheet_without_its_atlas_crashes_and_one_without_its_image_does_not() {
        let (chart, crow) = (chart(r#""player2": "crow""#), character(r#""healthicon": "gull""#));
        let files =
            [(CHART, &chart[..]), ("characters/crow.json", &crow), ("images/crow.png", &png(1, 1))];
        expect(
            &files,
            CannotLoad,
            &["error … `images/crow.xml`", "warning … `images/icons/icon-gull.png`"],
        );
        expect(&files[..2], Playable, &["warning … `images/crow.png`", "icon-gull"]);
    }

    #[test]
    fn a_packer_sheet_gets_its_data_type() {
        let files: TestFiles = &[
            (CHART, &chart(r#""gfVersion": "crow""#)),
            ("characters/crow.json", &character(r#""healthicon": "unseen""#)),
            ("images/crow.png", &png(1, 1)),
            ("images/crow.txt", b"idle_0 = 0 0 1 1"),
        ];
        assert!(fixed(files, "characters/crow.json").contains(r#""dataType": "PACKER""#));
    }

    #[test]
    fn one_missing_file_is_told_once() {
        let chart = chart(r#""player2": "nobody""#);
        let week = week(r#""difficulties": "Normal, Hard""#);
        let files: TestFiles = &[(CHART, &chart), ("data/a/a-hard.json", &chart), (WEEK, &week)];
        expect(files, Playable, &["1 other file has this too"]);
    }
}
