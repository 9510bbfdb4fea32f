use super::*;
use crate::project::Overlay;

fn outcomes(
    files: &[(&str, &str)],
    held: &[&str],
    allow_unsafe: bool,
) -> BTreeMap<String, Outcome> {
    let (empty, mut overlay) = (Mod::in_memory("m"), Overlay::default());
    for (key, text) in files {
        overlay.write(&empty.engine_path(key), *text);
    }
    let home = empty.with_overlay(&overlay);
    let scripts = files.iter().filter(|(key, _)| home.script(key).is_some());
    let texts: BTreeMap<_, _> =
        scripts.map(|(key, text)| (key.to_string(), text.to_string())).collect();
    let (wanted, held) =
        (texts.keys().cloned().collect(), held.iter().map(|key| key.to_string()).collect());
    lower(&Request { home: &home, texts: &texts, wanted: &wanted, held: &held, allow_unsafe })
}

/// The output without its imports and helpers.
fn script_part(outcome: &Outcome) -> String {
    let Outcome::Migrated(lowered) = outcome else { panic!("{outcome:?}") };
    let lines = lowered.text.lines().skip(lowered.helper_lines.end.saturating_sub(1));
    lines
        .filter(|line| !line.starts_with("import("))
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .to_owned()
}

fn migrated(text: &str) -> String {
    script_part(&outcomes(&[("data/song/a.lua", text)], &[], false)["data/song/a.lua"])
}

#[test]
fn paths_become_proxy_code() {
    assert_eq!(
        migrated("setProperty('dad.x', getProperty('health') * 2) -- far"),
        "game.dad.x = game.health * 2 -- far"
    );
}
