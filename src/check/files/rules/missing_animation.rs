use serde_json::Value;

use crate::check::files::inventory::Kind;
use crate::check::files::places::Place;
use crate::check::files::references::{Wanted, data_type, exists, items, name};
use crate::check::files::{Findings, Inventory};
use crate::check::suggest::{alternatives, nearest};
use crate::project::{File, Files};
use crate::source::Safety;

rule! {
    /// An animation of a character or a portrait that has no frames in its sprite sheet.
    ///
    /// The game leaves the animation out, so the character does not move when it should play. The
    /// animation's `name` in the character's file must be the start of the frames' names in the
    /// `.xml`, with the same capital letters.
    "missing-animation": Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    let kinds: [(Kind, &str, &[&str]); 2] = [
        (Kind::Character, "", &["name"]),
        (Kind::Portrait, "dialogue/", &["idle_name", "loop_name"]),
    ];
    for (kind, folder, keys) in kinds {
        for (file, value) in inventory.json_files(kind) {
            let ending = match &*data_type(inventory.files(), &value) {
                "SPARROW" => "xml",
                "PACKER" => "txt",
                _ => continue,
            };
            let Some(image) = name(&value["image"]).map(|image| format!("{folder}{image}")) else {
                continue;
            };
            if let Some(frames) = frame_names(inventory.files(), &image, ending) {
                check_file(
                    inventory,
                    out,
                    (file, &value),
                    keys,
                    (&format!("images/{image}.{ending}"), &frames),
                );
            }
        }
    }
}

/// `None` if the sheet is missing or cannot be read, which other rules tell of.
pub(super) fn frame_names(files: &Files, image: &str, ending: &str) -> Option<Vec<String>> {
    let atlas =
        if ending == "txt" { files.packer_atlas(image) } else { files.sparrow_atlas(image) };
    let names: Vec<_> = match atlas {
        Some(atlas) => atlas.ok()?.frames.iter().map(|frame| frame.name.clone()).collect(),
        None => crate::catalog::base_frames(image, ending).into_iter().map(|it| it.name).collect(),
    };
    (!names.is_empty() && exists(files, &format!("images/{image}.png"))).then_some(names)
}

/// The frames' names without their numbers, each once.
pub(super) fn prefixes(frames: &[String]) -> Vec<&str> {
    let all = frames.iter().map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()));
    all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

struct Lost<'v> {
    pointer: String,
    animation: &'v str,
    prefix: &'v str,
    /// Frames have the prefix, but none has one of the animation's `indices`.
    by_indices: bool,
}

fn check_file(
    inventory: &Inventory,
    out: &mut Findings,
    (file, value): (&File, &Value),
    keys: &[&str],
    (atlas, frames): (&str, &[String]),
) {
    let mut lost = Vec::new();
    for (at, entry) in items(&value["animations"]) {
        for key in keys {
            let (Some(animation), Some(prefix)) = (name(&entry["anim"]), name(&entry[key])) else {
                continue;
            };
            let rests: Vec<_> =
                frames.iter().filter_map(|frame| frame.strip_prefix(prefix)).collect();
            let indices: Vec<_> =
                items(&entry["indices"]).filter_map(|(_, it)| it.as_i64()).collect();
            let is_picked = |rest: &&str| {
                indices.is_empty() || leading_number(rest).is_some_and(|it| indices.contains(&it))
            };
            if !rests.iter().any(is_picked) {
                let pointer = format!("/animations/{at}/{key}");
                lost.push(Lost { pointer, animation, prefix, by_indices: !rests.is_empty() });
            }
        }
    }
    // Only a player or an opponent has an icon, and Girlfriend seldom sings.
    let sings = inventory.wanting(Wanted::Icon).any(|icon| icon.from.path == file.path);
    let matters = |Lost { animation, .. }: &Lost| match *animation {
        _ if keys.len() > 1 => is_in_dialogue(inventory, file, animation),
        "idle" | "danceLeft" | "danceRight" => true,
        "singLEFT" | "singDOWN" | "singUP" | "singRIGHT" => sings,
        _ => is_asked_for(inventory, animation),
    };
    let Some(first) = lost.iter().find(|it| matters(it)).or(lost.first()) else { return };
    let Lost { pointer, animation, prefix, by_indices } = first;
    let others =
        if lost.len() > 1 { format!(" and {} more", lost.len() - 1) } else { String::new() };
    let numbered = if *by_indices { " and one of the `indices`" } else { "" };
    let message = format!(
        "no frame in `{atlas}` starts with `{prefix}`{numbered}, so the animation `{animation}`{others} cannot play"
    );
    let finding = out.add(file, &Place::pointer(pointer), message);
    let known = prefixes(frames);
    match nearest(prefix, known.iter().copied()) {
        _ if *by_indices => finding.help(
            "the prefix must be all of a frame's name but its number; correct it, or the `indices`",
        ),
        Some(near) => {
            finding.help(format!("did you mean `{near}`?")).fix_string(
                prefix,
                near,
                format!("`{prefix}` becomes `{near}`, so `{animation}` plays"),
            );
            let safety: Safety = crate::check::suggest::safety_of_renaming(prefix, near);
            finding.diagnostic.fix.iter_mut().for_each(|fix| fix.safety = safety);
            &mut *finding
        }
        None => finding
            .help(format!("its frames start with {}", alternatives(known.into_iter().take(6)))),
    };
    if !matters(first) {
        finding.note();
    }
}

/// As `Std.parseInt` reads what follows the prefix.
fn leading_number(text: &str) -> Option<i64> {
    let text = text.trim_start();
    text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())].parse().ok()
}

fn is_in_dialogue(inventory: &Inventory, portrait: &File, expression: &str) -> bool {
    let stem = portrait.name().rsplit_once('.').map_or("", |(stem, _)| stem);
    let is_it = |line: &Value| {
        line["expression"] == expression
            && name(&line["portrait"]).is_some_and(|it| it.eq_ignore_ascii_case(stem))
    };
    inventory
        .json_files(Kind::Dialogue)
        .any(|(_, it)| items(&it["dialogue"]).any(|(_, line)| is_it(line)))
}

fn is_asked_for(inventory: &Inventory, animation: &str) -> bool {
    let mut events = inventory.songs.iter().flat_map(|song| &song.events);
    // Many scripts play these on whichever character there is.
    let is_common =
        animation == "hey" || animation.starts_with("sing") || animation.starts_with("idle");
    !is_common && (inventory.is_quoted(animation) || events.any(|event| event.value1 == animation))
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    fn expect_for(animations: &str, expected: &[&str]) {
        let files: TestFiles = &[
            (CHART, &chart(r#""gfVersion": "crow""#)),
            ("characters/crow.json", &character(&format!("\"animations\": [{animations}]"))),
            ("images/crow.png", &png(1, 1)),
            ("images/crow.xml", &atlas(&["crow idle0000", "crow idle0001"])),
        ];
        expect(files, Playable, expected);
    }

    #[test]
    fn a_prefix_must_start_a_frame() {
        expect_for(r#"{"anim": "idle", "name": "crow i"}"#, &[]);
        expect_for(
            r#"{"anim": "idle", "name": "Crow Idle"}"#,
            &["warning … at \"Crow Idle\" … did you mean `crow idle`"],
        );
        expect_for(r#"{"anim": "spare", "name": "gone"}"#, &["note … start with `crow idle`"]);
    }

    #[test]
    fn indices_must_name_a_frame() {
        expect_for(r#"{"anim": "idle", "name": "crow idle", "indices": [1, 9]}"#, &[]);
        expect_for(
            r#"{"anim": "idle", "name": "crow i", "indices": [1]}"#,
            &["one of the `indices`"],
        );
    }
}
