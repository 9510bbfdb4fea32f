//! `run --lower`: the mod as `migrate --no-verify` would leave it, in memory.

use super::choose::Choice;
use crate::cli::note;
use crate::host::Subject;
use crate::migrate::{self, Options, Standing};
use crate::project::Selection;
use crate::source::{ShowPath, printable};

pub(super) fn apply(Choice { game_mod, subject, .. }: &mut Choice) {
    let (focus, loaded, alone) = match subject {
        Subject::Song(song) => (song.focus.as_mut(), game_mod.scripts_for(&song.chart), song.alone),
        Subject::State(_) => (None, game_mod.scripts().to_vec(), false),
    };
    let is_focus = |path: &String| focus.as_ref().is_some_and(|(file, _)| file.path == *path);
    let mut scripts = game_mod.scripts().to_vec();
    let named =
        scripts.iter().filter(|it| is_focus(&it.engine_path)).map(|it| it.key.clone()).collect();
    scripts.retain(|script| !alone || is_focus(&script.engine_path));
    let selection = Selection {
        game_mod: game_mod.clone(),
        scripts,
        named,
        parts: Default::default(),
        unreadable: Vec::new(),
    };
    let options = Options { verify: false, ..Options::default() };
    let migration = migrate::migrate(&selection, options, &|_| Standing::Open, &|_| {});
    let is_played =
        |path: &String| is_focus(path) || loaded.iter().any(|it| it.engine_path == *path);
    for file in migration.files.iter().filter(|it| is_played(&it.script.engine_path)) {
        for reason in &file.reasons {
            let path = file.script.path.shown();
            note(&printable(&format!("{path}:{}: stays .lua: {}\n", reason.line, reason.message)));
        }
    }
    let output = migration
        .files
        .iter()
        .find(|it| is_focus(&it.script.engine_path))
        .and_then(|it| it.output.as_ref());
    *game_mod = migration.pair.after().clone();
    if let Some((focus, output)) = focus.zip(output)
        && let Some(file) = game_mod.files().file(&output.script.engine_path)
    {
        *focus = (file, output.script.dialect);
    }
}
