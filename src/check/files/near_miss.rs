//! The file that was probably meant, where the engine finds none.

use super::inventory::Inventory;
use crate::check::suggest::nearest;
use crate::project::song_path;

/// The folder, the name without any extension, and the whole name.
fn parts(key: &str) -> (&str, &str, &str) {
    let (folder, name) = key.rsplit_once('/').unwrap_or(("", key));
    (folder, name.split('.').next().unwrap_or(name), name)
}

fn last_name(folder: &str) -> &str {
    folder.rsplit('/').next().unwrap_or(folder)
}

/// What to do about the missing file at `key`, if the mod has one like it.
pub fn advice(inventory: &Inventory, key: &str) -> Option<String> {
    let (folder, stem, name) = parts(key);
    let extension = name.rsplit('.').next().unwrap_or("");
    let keys = || inventory.keys.iter().map(|key| (key, parts(key)));
    let beside = || keys().filter(|(_, (other, ..))| other.eq_ignore_ascii_case(folder));
    let is_same = |a: &str, b: &str| a.eq_ignore_ascii_case(b);

    let without_extension = &key[..key.len() - extension.len().min(key.len())];
    let without_extension = without_extension.trim_end_matches('.');
    if name.matches('.').count() > 1 && keys().any(|(other, _)| is_same(other, without_extension)) {
        return Some(format!("the game adds `.{extension}` itself: leave it out of the name"));
    }
    if let Some((other, (.., other_name))) =
        beside().find(|(_, (_, other, name))| is_same(other, stem) && can_become(name, extension))
    {
        return Some(match other_name.to_lowercase().ends_with(&format!(".{extension}")) {
            true => format!("rename `{other}` to `{name}`"),
            false if extension == "json" => format!("rename `{other}` to `{name}`"),
            false => format!("convert `{other}` to `.{extension}`; a new name alone is not enough"),
        });
    }
    // Every song has an `Inst.ogg`, so there the folder's name must be alike too.
    let fits = |other: &str| {
        let (own, other) = (last_name(folder), song_path(last_name(other)));
        !key.starts_with("songs/") || own == other || nearest(own, [&*other]).is_some()
    };
    let is_other_kind = |other: &str| extension == "json" && is_data_folder(other);
    let elsewhere = keys().find(|(_, (other, _, other_name))| {
        is_same(other_name, name) && fits(other) && !is_other_kind(other)
    });
    if let Some((other, _)) = elsewhere {
        return Some(format!("move `{other}` to `{folder}`"));
    }
    let prefix = format!("{folder}/");
    let base = crate::project::base_keys().filter_map(|key| key.strip_prefix(&prefix));
    let names = beside().map(|(_, (.., name))| name).chain(base);
    let stems = names.filter_map(|other| other.strip_suffix(extension)?.strip_suffix('.'));
    let own = name.strip_suffix(extension)?.strip_suffix('.')?;
    // Nearly every icon starts so, which would make short names look alike.
    let start = if own.starts_with("icon-") { "icon-" } else { "" };
    let (own, stems) =
        (&own[start.len()..], Vec::from_iter(stems.filter_map(|it| it.strip_prefix(start))));
    let spaced = stems.iter().copied().find(|other| letters(other) == letters(own));
    let near =
        spaced.or_else(|| nearest(own, stems.iter().copied()).filter(|it| !is_sibling(own, it)))?;
    Some(format!("did you mean `{folder}/{start}{near}.{extension}`?"))
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `bf2` is another character than `bf3`, and no slip.
fn is_sibling(a: &str, b: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    a.trim_end_matches(is_digit) == b.trim_end_matches(is_digit)
}

/// A character, a stage and a menu character often share their name.
fn is_data_folder(folder: &str) -> bool {
    ["characters", "stages", "weeks", "images/menucharacters", "images/dialogue"]
        .iter()
        .any(|known| folder.eq_ignore_ascii_case(known))
}

/// Whether a file of this name holds what the wanted extension stands for.
fn can_become(name: &str, wanted: &str) -> bool {
    let name = name.to_lowercase();
    let alike: &[&str] = match wanted {
        "ogg" => &[".ogg", ".mp3", ".wav", ".flac", ".m4a", ".opus"],
        "png" => &[".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"],
        "mp4" => &[".mp4", ".webm", ".mov", ".mkv", ".avi"],
        "json" => &[".json.json", ".json.txt"],
        _ => &[],
    };
    alike.iter().any(|ending| name.ends_with(ending))
}
