//! `lscriptc lsp`.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Context;

use super::Exit;
use crate::lsp::{self, Ending, Options};
use crate::source::ShowPath;

/// Serve an editor over the Language Server Protocol, on standard input and output.
#[derive(clap::Args)]
pub struct Arguments {
    /// An installed game, whose assets and global mods count as present
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
    /// Changes nothing; many clients pass it
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    arguments.game.as_deref().map(crate::project::ensure_game_folder).transpose()?;
    let game = arguments.game.map(std::path::absolute).transpose()?;
    let program = std::env::current_exe().context("cannot find the lscriptc program")?;
    let options = Options {
        game: game.clone(),
        migrator: Arc::new(move |script| migrate(&program, script, game.as_deref())),
    };
    let ending = lsp::serve(BufReader::new(std::io::stdin()), &mut std::io::stdout(), options);
    Ok(match ending.context("cannot write to the editor")? {
        Ending::AfterShutdown => Exit::Fine,
        Ending::Abrupt => Exit::Findings,
    })
}

/// Runs `migrate` in its own process, so that it finishes even if the editor stops the server.
fn migrate(
    program: &Path,
    script: &Path,
    game: Option<&Path>,
) -> Result<serde_json::Value, String> {
    let mut command = Command::new(program);
    command.args(["migrate", "--format", "json"]).arg(script);
    if let Some(game) = game {
        command.arg("--game").arg(game);
    }
    let output =
        command.output().map_err(|cause| format!("cannot start {}: {cause}", program.shown()))?;
    let has_run =
        [Exit::Fine, Exit::Findings].iter().any(|&exit| output.status.code() == Some(exit as i32));
    let report = serde_json::from_slice(&output.stdout).ok().filter(|_| has_run);
    report.ok_or_else(|| {
        format!("The migration failed. {}", String::from_utf8_lossy(&output.stderr).trim())
    })
}
