//! Arguments, output formats and exit codes: the only code that prints or writes files.

mod annotation;
mod archive;
mod atomic;
mod check;
mod explain;
mod explorer;
mod game_guard;
mod json;
mod lsp;
mod migrate;
mod overview;
mod port;
mod progress;
mod quotes;
mod report;
mod rewrite;
mod run;
mod test;
mod typed;
mod verify;
mod words;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};
use json::versioned_json;

/// Luau allows about 490 nested blocks, and the parser needs far more than a default stack for them.
const STACK_BYTES: usize = 256 << 20;

const EXAMPLES: &str = "\
PATH is a mod's folder or .zip. On Windows, you can also drag one onto lscriptc.exe.

Examples:
  lscriptc mods/MyMod                 check and test it, and get a page with pictures
  lscriptc check mods                 find what breaks in the game
  lscriptc test mods/MyMod            play all its songs, and see which ones fail
  lscriptc run mods/MyMod             play its first song in the terminal
  lscriptc migrate mods/MyMod --diff  see its .lua files as .lscript
  lscriptc explain doTweenX           look a name up

Exit codes: 0 fine, 1 something is wrong with the scripts, 2 could not do the job.";

/// Check, migrate and run the Luau scripts of Parker Engine mods.
#[derive(Parser)]
#[command(name = "lscriptc", version, after_help = EXAMPLES)]
#[command(
    override_usage = "lscriptc [OPTIONS] <COMMAND>\n       lscriptc <PATH>... [--game <DIR>]"
)]
struct Arguments {
    #[command(flatten)]
    color: colorchoice_clap::Color,
    #[command(subcommand)]
    command: Command,
}

/// Check and test a mod, and write a page about it to the temporary folder.
#[derive(Parser)]
#[command(name = "lscriptc")]
struct PathArguments {
    #[command(flatten)]
    color: colorchoice_clap::Color,
    #[command(flatten)]
    overview: overview::Arguments,
}

#[derive(Subcommand)]
enum Command {
    #[command(skip)]
    Overview(overview::Arguments),
    Check(check::Arguments),
    Test(test::Arguments),
    /// Rewrite scripts as direct code, and test each by playing the mod before and after
    Migrate(migrate::Arguments),
    /// Play a song or a state without a window, and show what its scripts print and get wrong
    Run(Box<run::Arguments>),
    /// Replay two versions of a script or a mod, and show the first difference
    Verify(verify::Arguments),
    /// Count findings, songs played and scripts migrated over many mods; writes nothing
    Report(report::Arguments),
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
    let words: Vec<_> = arguments.into_iter().collect();
    let exit = match parse(&words) {
        Ok(arguments) => run(arguments),
        Err(error) => {
            let _ = error.print();
            if error.use_stderr() { Exit::CouldNotRun } else { Exit::Fine }
        }
    };
    if exit == Exit::CouldNotRun {
        words.get(1..).and_then(quotes::hint).inspect(|hint| note_line(hint));
    }
    // An editor's task may run a command in a console of its own, and must not wait.
    if !words.get(1).and_then(|word| word.to_str()).is_some_and(Command::has_subcommand) {
        explorer::wait_for_key();
    }
    ExitCode::from(exit as u8)
}

/// A word that is no command counts as a path if it looks like one, and else as a typing mistake.
fn parse(words: &[OsString]) -> Result<Arguments, clap::Error> {
    Arguments::try_parse_from(words).or_else(|error| {
        let is_path = |word: &dyn ToString| {
            let path = PathBuf::from(word.to_string());
            path.exists() || path.extension().is_some() || path.components().count() > 1
        };
        if !error.get(ContextKind::InvalidSubcommand).is_some_and(|word| is_path(word)) {
            return Err(error);
        }
        let PathArguments { color, overview } = PathArguments::try_parse_from(words)?;
        Ok(Arguments { color, command: Command::Overview(overview) })
    })
}

fn run(arguments: Arguments) -> Exit {
    arguments.color.write_global();
    let may_be_dragged = matches!(arguments.command, Command::Overview(_));
    std::thread::spawn(move || {
        note(&format!("error: {}\n", crate::source::printable(&crate::host::watchdog::watch())));
        if may_be_dragged {
            explorer::wait_for_key();
        }
        std::process::exit(Exit::CouldNotRun as i32)
    });
    on_large_stacks(|| dispatch(arguments.command)).unwrap_or_else(|error| {
        note(&format!("error: {}\n", crate::source::printable(&format!("{error:#}"))));
        Exit::CouldNotRun
    })
}

fn dispatch(command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::Overview(arguments) => overview::run(arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::Run(arguments) => run::run(*arguments),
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
