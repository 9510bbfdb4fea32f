//! `lscriptc test`.

mod formats;
pub(super) mod text;

use std::path::{Path, PathBuf};

use super::archive::Archives;
use super::progress::Progress;
use super::{Exit, note, note_error, print};
use crate::host::{Options, Platform, Preference};
use crate::playtest::{ChartResult, Playtest, Status};
use crate::project::{self, Selection, discover};
use crate::source::ShowPath;

/// Play every song at every difficulty, and say which ones fail
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lscriptc test \"mods/My Mod\"
  lscriptc test \"mods/My Mod/data/low-tide\" --set downscroll=true
  lscriptc test MyMod.zip --platform android")]
pub struct Arguments {
    /// Mods, folders above them, zip files, or single songs
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also fail a song that has a warning, or kills a perfect player
    #[arg(long)]
    deny_warnings: bool,
    /// The build of the game to simulate
    #[arg(long, value_enum, default_value_t = Platform::Windows)]
    platform: Platform,
    /// Change a preference or gameplay setting, such as downscroll=true
    #[arg(long = "set", value_name = "PREF=VALUE")]
    preferences: Vec<Preference>,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// One row for each chart
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// XML for tools that show test results
    Junit,
}

pub(super) struct Results {
    pub charts: Vec<ChartResult>,
    denies_warnings: bool,
    /// Test scripts and folders that could not be used.
    pub failures: Vec<project::Error>,
}

impl Results {
    pub fn of(selections: Vec<Selection>, options: &Options, draws: bool) -> Self {
        let failures = selections.iter().flat_map(failures).collect();
        let playtest = Playtest::plan(selections);
        let progress = Progress::new(playtest.chart_count());
        let charts = playtest.play(options, draws, &|chart| {
            progress.tell(&chart.name());
            progress.advance();
        });
        Self { charts, denies_warnings: false, failures }
    }

    pub fn fails(&self, status: Status) -> bool {
        status.is_failure() || self.denies_warnings && status.is_warning()
    }

    pub fn by_mod(&self) -> impl Iterator<Item = &[ChartResult]> {
        self.charts.chunk_by(|a, b| a.mod_folder == b.mod_folder)
    }

    pub fn exit(&self) -> Exit {
        match self.charts.iter().any(|chart| self.fails(chart.status())) {
            _ if !self.failures.is_empty() => Exit::CouldNotRun,
            true => Exit::Findings,
            false => Exit::Fine,
        }
    }
}

/// A test that runs beside no song must not pass for one that holds.
fn failures(selection: &Selection) -> impl Iterator<Item = project::Error> {
    let strays = selection.scripts.iter().filter_map(|script| {
        Some(project::Error::new(&script.path, selection.game_mod.why_test_never_runs(script)?))
    });
    selection.unreadable.iter().cloned().chain(strays)
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let mut archives = Archives::default();
    let paths = archives.unpack_all(&super::typed::paths(&arguments.paths)?)?;
    let options = Options {
        platform: arguments.platform,
        preferences: arguments.preferences.clone(),
        ..Options::default()
    };
    let results = Results::of(discover(&paths, arguments.game.as_deref())?, &options, false);
    let results = Results { denies_warnings: arguments.deny_warnings, ..results };
    results.failures.iter().for_each(note_error);
    if results.charts.is_empty() {
        let cause = "there is no song here to play; `lscriptc run` plays a single script";
        return Err(project::Error::new(&arguments.paths[0], cause).into());
    }
    print(&match arguments.format {
        Format::Text => text::rows(&results),
        Format::Json => formats::json(&results)?,
        Format::Github => text::rows(&results) + &formats::annotations(&results),
        Format::Junit => formats::junit(&results),
    })?;
    note(&text::summary(&results));
    let mut failed = results.charts.iter().filter(|chart| results.fails(chart.status()));
    let game = arguments.game.as_deref();
    if let Some(command) = failed.find_map(|chart| replay_command(chart, &options, game)) {
        note(&format!("To see one in full: {command}\n"));
    }
    Ok(results.exit())
}

/// The `run` command that shows a chart's first problem again.
pub(super) fn replay_command(
    chart: &ChartResult,
    options: &Options,
    game: Option<&Path>,
) -> Option<String> {
    let problem = chart.first_problem().filter(|problem| problem.song_time.is_some())?;
    let test = problem.location.script.as_ref().filter(|script| chart.tests.contains(script));
    let mut flags = Vec::new();
    if let Some(song) = &chart.song {
        flags.extend([("--song", song.clone()), ("--difficulty", chart.difficulty.clone())]);
    }
    flags.extend(options.preferences.iter().map(|it| ("--set", it.to_string())));
    flags.extend(problem.mode.practice.then(|| ("--set", "practice=true".into())));
    flags.extend((options.platform == Platform::Android).then(|| ("--platform", "android".into())));
    flags.extend(game.map(|game| ("--game", game.shown())));
    let mut command =
        format!("lscriptc run {}", super::quotes::quoted(test.unwrap_or(&chart.mod_folder))?);
    for (flag, value) in flags {
        command += &format!(" {flag} {}", super::quotes::quoted(&value)?);
    }
    Some(command + if problem.mode.story { " --story" } else { "" })
}
