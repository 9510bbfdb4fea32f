//! Arguments, output formats and exit codes: the only code that prints or writes files.

mod atomic;
mod check;
mod explain;
mod game_guard;
mod lsp;
mod migrate;
mod port;
mod progress;
mod report;
mod rewrite;
mod run;
mod typed;
mod verify;
mod words;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Luau allows about 490 nested blocks, and the parser needs far more than a default stack for them.
const STACK_BYTES: usize = 256 << 20;

const EXAMPLES: &str = "\
Examples:
  lscriptc check mods                 find what breaks in the game
  lscriptc run mods/MyMod             play its first song in the terminal
  lscriptc migrate mods/MyMod --diff  see its .lua files as .lscript
  lscriptc explain doTweenX           look a name up

Exit codes: 0 fine, 1 something is wrong with the scripts, 2 could not do the job.";

/// Check, migrate and run the Luau scripts of Parker Engine mods.
#[derive(Parser)]
#[command(name = "lscriptc", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    color: colorchoice_clap::Color,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn .lua scripts into .lscript, and prove each by replay
    Migrate(migrate::Arguments),
    /// Play a song or a state without a window, and show what its scripts print and get wrong
    Run(Box<run::Arguments>),
    /// Replay two versions of a script or a mod, and show the first difference
    Verify(verify::Arguments),
    /// Count findings, songs played and scripts migrated over many mods; writes nothing
    Report(report::Arguments),
    Check(check::Arguments),
    Explain(explain::Arguments),
    Lsp(lsp::Arguments),
    /// Print a script that completes lscriptc's commands and flags in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// How a command ended. The numbers are the exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Fine = 0,
    /// Errors found, a script failed, a file was kept, or behaviour differs.
    Findings = 1,
    CouldNotRun = 2,
}

/// Runs the command line, program name first, and returns its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(
                if error.use_stderr() { Exit::CouldNotRun } else { Exit::Fine } as u8
            );
        }
    };
    arguments.color.write_global();
    std::thread::spawn(|| {
        note(&format!("error: {}\n", crate::source::printable(&crate::host::watchdog::watch())));
        std::process::exit(Exit::CouldNotRun as i32)
    });
    let exit = on_large_stacks(|| dispatch(arguments.command)).unwrap_or_else(|error| {
        note(&format!("error: {}\n", crate::source::printable(&format!("{error:#}"))));
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Migrate(arguments) => migrate::run(arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Report(arguments) => report::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "lscriptc", &mut script);
    print(&String::from_utf8(script)?).map(|()| Exit::Fine)
}

fn on_large_stacks(job: impl FnOnce() -> anyhow::Result<Exit> + Send) -> anyhow::Result<Exit> {
    let workers = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    workers.install(job)
}

/// The object that `--format json` prints.
fn versioned_json<T: serde::Serialize>(report: &T) -> anyhow::Result<String> {
    #[derive(serde::Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        report: &'a T,
    }
    Ok(serde_json::to_string_pretty(&Versioned { version: 1, report })? + "\n")
}

/// Writes results to standard output. A closed pipe is no error.
fn print(text: &str) -> anyhow::Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write to standard output"))
        }
        _ => Ok(()),
    }
}

/// Writes progress and remarks to standard error.
fn note(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Writes a remark that may hold a stranger's file names, as exactly one line.
fn note_line(text: &str) {
    note(&(crate::source::one_line(text) + "\n"));
}

fn note_error(error: &impl std::fmt::Display) {
    note_line(&format!("error: {error:#}"));
}
