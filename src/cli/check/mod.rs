//! `lscriptc check`.

mod excerpt;
mod findings;
mod formats;
mod full;
mod report;
mod save;
mod songs;
mod stdin;
mod watch;
mod whole_mod;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::archive::{self, Archives};
use super::game_guard::GameGuard;
use super::rewrite::{Command, undo};
use super::{Exit, note, note_error, print};
use crate::check::{self, Input, SettingsCache};
use crate::project::{Mod, Script, discover};
use crate::source::{Safety, Severity, ShowPath};
pub(super) use findings::Findings;
use formats::Format;
use report::Report;
use whole_mod::Job;

/// Find what will break in the game.
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  lscriptc check mods/
  lscriptc check \"mods/My Mod\" --fix
  lscriptc check \"mods/My Mod\" --undo
  lscriptc check stages/pier.lua --watch")]
pub struct Arguments {
    /// Mods, their files, folders above them, or zip files; `-` reads one script from standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Apply the safe fixes
    #[arg(long)]
    fix: bool,
    /// Also apply fixes that guess, or whose code may then change preferences, saves or the window
    #[arg(long = "unsafe")]
    is_unsafe: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long, conflicts_with_all = ["format", "statistics"])]
    diff: bool,
    /// Take the last --fix back
    #[arg(long, conflicts_with_all = ["fix", "is_unsafe", "diff", "select", "ignore", "statistics", "watch", "stdin_filename"])]
    undo: bool,
    /// With --fix, write even if the game is not a recent Parker Engine. With --undo, go on past
    /// files that were edited since, and keep them under another name
    #[arg(long)]
    force: bool,
    /// Use only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_name)]
    select: Vec<&'static str>,
    /// Leave these rules out
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_name)]
    ignore: Vec<&'static str>,
    /// Show every finding by itself, with notes and those in code that nothing uses
    #[arg(long)]
    all: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Count the findings of each rule instead of listing them
    #[arg(long)]
    statistics: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    #[arg(long, value_enum, default_value_t = Format::Full)]
    format: Format,
    /// Where the script on standard input lies, which gives it a dialect, a role and a mod
    #[arg(long, value_name = "PATH", conflicts_with = "watch")]
    stdin_filename: Option<PathBuf>,
    /// An installed game, whose assets and global mods count as present
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
}

fn rule_name(name: &str) -> Result<&'static str, String> {
    check::rule(name.trim()).map(|rule| rule.name)
}

impl Arguments {
    fn writes(&self) -> bool {
        self.fix && !self.diff
    }

    fn safety(&self) -> Safety {
        if self.is_unsafe { Safety::Unsafe } else { Safety::Safe }
    }

    fn settings(&self) -> SettingsCache {
        SettingsCache::choosing(self.select.clone(), self.ignore.clone())
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    let (paths, mut archives) = (super::typed::paths(&arguments.paths)?, Archives::default());
    if arguments.writes() || arguments.undo || arguments.watch {
        archive::refuse(&paths, "only check it")?;
    }
    let arguments = Arguments { paths: archives.unpack_all(&paths)?, ..arguments };
    if arguments.undo {
        return undo::run(&undo::Request {
            command: Command::Check,
            paths: &arguments.paths,
            force: arguments.force,
            wants_json: arguments.format == Format::Json,
        });
    }
    if arguments.stdin_filename.is_some()
        || arguments.paths.iter().any(|path| path == Path::new("-"))
    {
        return stdin::run(&arguments);
    }
    if arguments.watch {
        return watch::run(&arguments);
    }
    run_once(&arguments)
}

fn run_once(arguments: &Arguments) -> anyhow::Result<Exit> {
    if arguments.writes() {
        undo::revert_interrupted(&arguments.paths);
    }
    let mut guard = GameGuard::new(arguments.game.as_deref(), arguments.force);
    let report = examine(arguments, &mut guard)?;
    let exit = finish(&report, arguments, print)?;
    if report.files.iter().any(|file| arguments.writes() && !file.repairs.is_empty()) {
        note("`lscriptc check PATH --undo` takes the fixes back.\n");
    }
    guard.note_target();
    Ok(exit)
}

/// Checks the paths, and saves the fixes if the arguments ask for that.
fn examine(arguments: &Arguments, guard: &mut GameGuard) -> anyhow::Result<Report> {
    let (mut settings, mut report) = (arguments.settings(), Report::default());
    let mut jobs = Vec::new();
    for selection in discover(&arguments.paths, arguments.game.as_deref())? {
        let mut scripts = Vec::new();
        for script in selection.scripts {
            let settings = settings.for_script(&script.path)?;
            if selection.named.contains(&script.key) || !settings.excludes(&script.path) {
                scripts.push((script, settings));
            }
        }
        report.failures.extend(selection.unreadable);
        let (game_mod, parts) = (selection.game_mod, selection.parts);
        let settings =
            if parts.is_empty() { Default::default() } else { settings.for_mod(&game_mod)? };
        jobs.push(Job { game_mod, scripts, parts, settings });
    }
    let check_mod = |job: Job| job.run(arguments, arguments.fix || arguments.diff);
    // Large mods go first. Threads that work on one mod wait for each other's indexes, so a
    // large mod at the end would leave cores idle.
    let mut jobs: Vec<_> = jobs.into_iter().enumerate().collect();
    jobs.sort_by_key(|(_, job)| Reverse(job.scripts.len()));
    let mut parts: Vec<_> =
        jobs.into_iter().par_bridge().map(|(place, job)| (place, check_mod(job))).collect();
    parts.sort_by_key(|(place, _)| *place);
    let mut parts: Vec<_> = parts.into_iter().map(|(_, part)| part).collect();
    save::save_fixes(&mut parts, arguments, guard);
    parts.into_iter().for_each(|part| report.add(part, arguments));
    // A game that cannot run the fixes is named once, not once for each file.
    report.failures.dedup();
    Ok(report)
}

fn finish(
    report: &Report,
    arguments: &Arguments,
    show: fn(&str) -> anyhow::Result<()>,
) -> anyhow::Result<Exit> {
    if arguments.diff {
        show(&report.files.iter().map(|file| &file.diff[..]).collect::<String>())?;
    } else {
        note(&report.repairs());
        show(&formats::render(report, arguments.format, arguments.statistics))?;
    }
    report.failures.iter().for_each(note_error);
    note(&report.summary(arguments));
    Ok(exit(report, arguments))
}

fn exit(report: &Report, arguments: &Arguments) -> Exit {
    let lowest = if arguments.deny_warnings { Severity::Warning } else { Severity::Error };
    let would_change = arguments.diff && report.files.iter().any(|file| !file.diff.is_empty());
    match report.findings().any(|(_, finding)| finding.severity >= lowest) {
        _ if !report.failures.is_empty() => Exit::CouldNotRun,
        found if found || would_change => Exit::Findings,
        _ => Exit::Fine,
    }
}

/// Shows the checker's errors for scripts that are about to run, and counts its warnings, on
/// standard error.
pub(super) fn note_errors(game_mod: &Mod, scripts: &[Script]) {
    let mut settings = SettingsCache::default();
    let read = |script: &Script| {
        let source = crate::source::Source::decode(&game_mod.read(script).ok()?);
        Some(Input {
            script: script.clone(),
            source,
            settings: settings.for_script(&script.path).unwrap_or_default(),
        })
    };
    let inputs: Vec<Input> = scripts.iter().filter_map(read).collect();
    let mut warnings = 0;
    for (input, mut findings) in inputs.iter().zip(check::check(game_mod, &inputs)) {
        warnings += findings.iter().filter(|finding| finding.severity == Severity::Warning).count();
        findings.retain(|finding| finding.severity == Severity::Error);
        let path = input.script.path.shown();
        note(&excerpt::render(&path, &input.source.text, &findings).concat());
    }
    if warnings > 0 {
        let warnings = super::words::counted(warnings, "warning");
        note(&format!("`lscriptc check` has {warnings} for the scripts of this run.\n"));
    }
}
