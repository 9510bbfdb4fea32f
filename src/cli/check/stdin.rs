//! Checking a script from standard input, as editors do.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, bail};

use super::report::Report;
use super::{Arguments, Exit, Job, finish, note, print};
use crate::check::Input;
use crate::project::{self, Mod, Role, Script};
use crate::source::{ShowPath, Source, read_limited};

/// With `--fix` the fixed script goes to standard output, and the findings to standard error.
pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    if arguments.paths.len() > 1 || arguments.watch {
        bail!("standard input cannot be combined with other paths or with --watch");
    }
    arguments.game.as_deref().map(project::ensure_game_folder).transpose()?;
    let bytes = read_limited(std::io::stdin().lock()).context("cannot read standard input")?;
    let (game_mod, script) =
        locate(arguments.stdin_filename.as_deref(), arguments.game.as_deref())?;
    let input = Input {
        settings: arguments.settings().for_script(&script.path)?,
        script,
        source: Source::decode(&bytes),
    };
    let (scripts, parts, settings) = Default::default();
    let (job, mut inputs) = (Job { game_mod, scripts, parts, settings }, [input]);
    let mut report = Report::default();
    report.add(job.examine(&mut inputs, arguments, arguments.fix || arguments.diff), arguments);
    if !arguments.fix || arguments.diff {
        return finish(&report, arguments, print);
    }
    let source = &inputs[0].source;
    match std::io::stdout().write_all(&source.encode(&source.text).unwrap_or(bytes)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => finish(&report, arguments, |text| {
            note(text);
            Ok(())
        }),
    }
}

/// The mod around the named file, which need not exist yet.
fn locate(named: Option<&Path>, game: Option<&Path>) -> anyhow::Result<(Mod, Script)> {
    let path = named.unwrap_or(Path::new("stdin.lua"));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let lone = Mod::in_memory("script");
    let Some(script) = lone.script(&name) else {
        bail!("{}: not a .lua or .lscript file", path.shown())
    };
    let found = named
        .and_then(|path| project::locate(path, game))
        .filter(|(game_mod, _)| !game_mod.is_lone());
    Ok(found.unwrap_or((lone, Script { path: path.to_owned(), role: Role::Lone, ..script })))
}
