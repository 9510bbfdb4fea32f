//! `lscriptc report`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::progress::Progress;
use super::words::{counted, share};
use super::{Exit, Format, print};
use crate::project::{Selection, discover};
use crate::report::{Checks, Migrations, Part, Report, Request, Songs, Tally};
use crate::source::{ShowPath, clip, printable};

/// Text shows this many lines of a list; JSON has them all.
const MAX_LINES: usize = 30;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lscriptc report mods/
  lscriptc report mods/ --only check,run --format json")]
pub struct Arguments {
    /// Mods, or folders above them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The parts to work out
    #[arg(
        long,
        value_name = "PART",
        value_enum,
        value_delimiter = ',',
        default_value = "check,run,migrate,unsafe"
    )]
    only: Vec<Part>,
    /// Migrate without the replay, which is much quicker
    #[arg(long)]
    no_verify: bool,
    /// Plant this many faults in each mod's migrated files, and count those that the replay reports
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "no_verify")]
    mutants: usize,
    /// Chooses the faults
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    let arguments = &Arguments { paths: super::typed::paths(&arguments.paths)?, ..arguments };
    let selections = discover(&arguments.paths, arguments.game.as_deref())?;
    ensure!(
        !selections.is_empty(),
        "{}: there is no mod or script here",
        arguments.paths[0].shown()
    );
    let progress = Progress::new(selections.len() * arguments.only.len());
    let advance = |done: &Selection| {
        progress.tell(done.game_mod.name());
        progress.advance();
    };
    let (verify, mutants, seed) = (!arguments.no_verify, arguments.mutants, arguments.seed);
    let report = Report::of(
        &selections,
        &Request { parts: &arguments.only, verify, mutants, seed, progress: &advance },
    );
    drop(progress);
    print(&match arguments.format {
        Format::Text => text(&report),
        Format::Json => super::versioned_json(&report)?,
    })?;
    report.problems.iter().for_each(super::note_error);
    Ok(if report.problems.is_empty() { Exit::Fine } else { Exit::CouldNotRun })
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn heading(&mut self, title: &str) {
        let _ = writeln!(self.0, "\n{title}");
    }

    fn figure(&mut self, name: &str, value: impl std::fmt::Display) {
        let _ = writeln!(self.0, "  {name:<44} {value}");
    }

    fn list(&mut self, title: &str, lines: &[impl AsRef<str>]) {
        if !lines.is_empty() {
            let _ = writeln!(self.0, "  {title}");
        }
        for line in lines.iter().take(MAX_LINES) {
            let _ =
                writeln!(self.0, "    {}", printable(&clip(line.as_ref(), 300)).replace('\n', " "));
        }
        if lines.len() > MAX_LINES {
            let _ = writeln!(self.0, "    and {} more", lines.len() - MAX_LINES);
        }
    }

    fn tally(&mut self, title: &str, tally: &Tally) {
        let lines =
            tally.largest_first().into_iter().map(|(name, count)| format!("{count:>7}  {name}"));
        self.list(title, &lines.collect::<Vec<_>>());
    }

    fn checks(&mut self, checks: &Checks) {
        self.heading("check");
        self.figure("Files with findings", share(checks.files_with_findings, checks.files));
        self.tally("Findings by severity", &checks.severities);
        self.tally("Findings by rule", &checks.rules);
    }

    fn songs(&mut self, songs: &Songs) {
        self.heading("run");
        self.figure("Mods with songs", songs.playable_mods);
        self.figure("Songs played to the end", share(songs.ends.of("song-end"), songs.songs));
        self.figure(
            "Calls not simulated that may steer a script",
            share(songs.doubtful_calls as usize, songs.engine_calls as usize),
        );
        self.figure("Songs with such a call", share(songs.doubtful_songs, songs.songs));
        self.tally("Ends", &songs.ends);
        self.list("Songs cut short", &songs.cut_short);
        self.tally("Errors, by the songs that have them", &songs.errors);
        self.tally("Not simulated, by calls", &songs.not_simulated);
    }

    fn migrations(&mut self, title: &str, all: &Migrations) {
        self.heading(&format!("{title}, over distinct scripts that the engine can load and parse"));
        self.figure("Migrated", share(all.migrated, all.scripts));
        self.figure("Migrated to .lscript", share(all.lscript, all.scripts));
        self.figure("With nothing to lower", all.unchanged);
        self.figure(
            "Written with the verdict `same`",
            share(all.verdicts.of("same"), all.migrated),
        );
        self.figure("Kept because they differ", share(all.kept.of("differs"), all.scripts));
        self.figure("Lowered calls that ran", share(all.calls.exercised, all.calls.total));
        self.figure("Lowered calls that are direct", share(all.calls.direct, all.calls.total));
        self.figure(
            "Property calls that are direct",
            share(all.property_calls.direct, all.property_calls.total),
        );
        self.figure(
            "Property calls that are left",
            share(all.property_calls.left, all.property_calls.total),
        );
        self.figure("New errors, lost comments and look-alikes", all.flaws.len());
        self.figure(
            "Seconds for a mod: median, longest",
            format!("{:.1}, {:.1}", all.median_seconds, all.longest_seconds),
        );
        let missed = all.mutants.iter().filter(|mutant| !mutant.reported);
        let missed: Vec<_> = missed
            .map(|it| format!("{}:{}: {}: {}", it.script, it.line, it.kind, it.code))
            .collect();
        if !all.mutants.is_empty() {
            self.figure(
                "Planted faults that are reported",
                share(all.mutants.len() - missed.len(), all.mutants.len()),
            );
        }
        self.tally("Still .lua, by reason", &all.stay_lua);
        self.tally("Kept, by reason", &all.kept);
        self.tally("Repairs, by rule", &all.repairs);
        self.list("Kept files", &all.reasons);
        self.list("Flaws in outputs", &all.flaws);
        self.list("Planted faults that are not reported", &missed);
    }
}

fn text(report: &Report) -> String {
    let mut page = Page(format!("{}\n", counted(report.mods, "mod")));
    report.check.iter().for_each(|checks| page.checks(checks));
    report.run.iter().for_each(|songs| page.songs(songs));
    report.migrate.iter().for_each(|all| page.migrations("migrate", all));
    report.migrate_unsafe.iter().for_each(|all| page.migrations("migrate --unsafe", all));
    page.0
}
