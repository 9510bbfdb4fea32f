//! `migrate` first makes the fixes outside scripts that `check --fix` would, so that it replays
//! the songs that the game will load.

use serde_json::{Value, json};

use crate::analysis::ModIndex;
use crate::check::{self, Ported, SettingsCache, Verdict};
use crate::cli::port;
use crate::migrate::Options;
use crate::project::{Mod, Selection};
use crate::source::{Diagnostic, Safety, Severity, ShowPath, one_line};

/// What is told of the port of all mods.
#[derive(Default)]
pub(super) struct PortReport {
    /// A line for each fix, and for each listed song that is still not playable.
    pub notes: String,
    pub diffs: String,
    pub repairs: Vec<Value>,
}

/// Gives the fixes, and the selection as it is with them.
pub(super) fn apply(
    selection: &Selection,
    options: Options,
    report: &mut PortReport,
) -> (Ported, Selection) {
    if selection.parts.is_empty() {
        return (Ported::default(), selection.clone());
    }
    let settings = SettingsCache::default().for_mod(&selection.game_mod).unwrap_or_default();
    let wanted = |(key, finding): (&str, &Diagnostic)| {
        options.repair && finding.severity > Severity::Note && selection.parts.cover(key)
    };
    let safety = if options.unsafe_repairs { Safety::Unsafe } else { Safety::Safe };
    let (ported, index) =
        check::port(&ModIndex::new(&selection.game_mod, []), &settings, &wanted, safety);
    let game_mod = index.game_mod().clone();
    for (key, repair) in &ported.repairs {
        let path = game_mod.path_of(key).shown();
        report.notes += &port::repair_line(&path, repair);
        report.repairs.push(json!({"path": path, "line": repair.line, "rule": repair.rule, "summary": repair.summary}));
    }
    let songs = check::check_files(&index, &settings).songs;
    let broken = songs.iter().filter(|it| it.is_listed && it.verdict >= Verdict::NotPlayable);
    for song in broken.filter(|song| selection.parts.cover(&song.chart_key)) {
        let (name, difficulty, cause) = (&song.song, &song.difficulty, &song.causes[0]);
        let line = format!(
            "warning: {name} ({difficulty}) is not playable: {}: {}",
            cause.path.shown(),
            cause.message
        );
        report.notes += &(one_line(&line) + "\n");
    }
    let created = ported.changes.iter().filter(|change| change.old.is_none());
    let mut scripts: Vec<_> =
        selection.scripts.iter().map(|it| ported.script(&game_mod, it)).collect();
    scripts.extend(created.filter_map(|change| game_mod.script(&change.key)));
    scripts.sort_by(|a, b| a.key.cmp(&b.key));
    (ported, Selection { game_mod, scripts, ..selection.clone() })
}

pub(super) fn diffs(game_mod: &Mod, ported: &Ported) -> String {
    let folders = ported.folders.iter().map(|[old, new]| port::rename_diff(game_mod, old, new));
    folders.chain(ported.changes.iter().map(|change| port::diff(game_mod, change))).collect()
}
