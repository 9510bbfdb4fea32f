//! Checking again after each change.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Context;
use notify::{RecursiveMode, Watcher};

use super::{Arguments, Exit, note, run_once};
use crate::cli::note_error;
use crate::project::discover;
use crate::source::ShowPath;

/// Editors save in several steps; a check starts when they have been quiet for this long.
const QUIET: Duration = Duration::from_millis(100);

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    })
    .context("cannot watch for changes")?;
    for (folder, mode) in watched_folders(arguments)? {
        watcher.watch(&folder, mode).with_context(|| format!("cannot watch {}", folder.shown()))?;
    }
    loop {
        if std::io::stdout().is_terminal() {
            // Also where colours are off. This stream makes Windows' console obey the codes.
            clear_screen(&mut anstream::AutoStream::always_ansi(std::io::stdout()))?;
        }
        if let Err(error) = run_once(arguments) {
            note_error(&error);
        }
        note("Watching for changes. Press Ctrl+C to stop.\n");
        changes.recv().context("cannot watch for changes any more")?;
        while changes.recv_timeout(QUIET).is_ok() {}
    }
}

/// Clears the screen and the lines that have scrolled off it. A check that finds nothing writes only
/// to standard error, so nothing else would flush this.
fn clear_screen(terminal: &mut impl Write) -> std::io::Result<()> {
    terminal.write_all(b"\x1b[H\x1b[2J\x1b[3J")?;
    terminal.flush()
}

/// A script's findings depend on its whole mod.
fn watched_folders(arguments: &Arguments) -> anyhow::Result<Vec<(PathBuf, RecursiveMode)>> {
    let given = arguments
        .paths
        .iter()
        .filter(|path| path.is_dir())
        .map(|path| (path.clone(), RecursiveMode::Recursive));
    let mods =
        discover(&arguments.paths, arguments.game.as_deref())?.into_iter().map(|selection| {
            let mode = if selection.game_mod.is_lone() {
                RecursiveMode::NonRecursive
            } else {
                RecursiveMode::Recursive
            };
            (Path::new(".").join(selection.game_mod.folder()), mode)
        });
    Ok(mods.chain(given).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_screen_is_cleared_without_waiting_for_a_line() {
        let mut terminal = std::io::LineWriter::new(Vec::new());
        super::clear_screen(&mut terminal).unwrap();
        assert!(String::from_utf8_lossy(terminal.get_ref()).contains("\x1b[2J"));
    }
}
