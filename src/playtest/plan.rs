//! Which charts are played, in which modes, and beside which test scripts.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::explanations::Explanations;
use super::{ChartResult, Mode, Problem, Status};
use crate::analysis::ModIndex;
use crate::check::{self, Settings, SongVerdict, Verdict};
use crate::host::Location;
use crate::project::{File, Mod, Role, Script, Selection, Song, or_working_folder};
use crate::source::ShowPath;

pub(super) struct Job {
    pub game_mod: Mod,
    /// `None` for the built-in chart.
    pub chart_key: Option<String>,
    /// Scripts that run although the song does not load them.
    pub extra_scripts: Vec<Script>,
    pub explanations: Arc<Explanations>,
    /// It is the chart whose picture stands for its song.
    pub is_drawn: bool,
    /// With the modes to play, and what `check` knows without playing.
    pub result: ChartResult,
}

pub(super) fn jobs(selection: Selection) -> Vec<Job> {
    let index = ModIndex::new(&selection.game_mod, []);
    let explanations = Arc::new(Explanations::of(&index));
    let jobs = choose_charts(&selection, &index).into_iter();
    jobs.map(|job| Job { explanations: explanations.clone(), ..job }).collect()
}

fn choose_charts(selection: &Selection, index: &ModIndex) -> Vec<Job> {
    let Selection { game_mod, parts, named, scripts, .. } = selection;
    let mut songs = match game_mod.is_lone() {
        true => Vec::new(),
        false => check::check_files(index, &Settings::default()).songs,
    };
    if songs.is_empty() {
        songs = unchecked_songs(game_mod);
    }
    // Without the charts that the check has parsed, which many mods together would hold too long.
    let fresh = selection.reloaded().game_mod;
    if songs.is_empty() {
        let runs = |it: &Script| matches!(it.role, Role::Global | Role::Lone) || it.role.is_test();
        return Vec::from_iter(scripts.iter().any(runs).then(|| built_in(&fresh)));
    }
    let is_named = |script: &Script| named.contains(&script.key) || parts.cover(&script.key);
    songs.retain(|song| {
        let loads = |it: &Script| named.contains(&it.key) && song.scripts.contains(&it.engine_path);
        parts.cover(&song.chart_key)
            || scripts.iter().any(loads)
            || game_mod.tests_for(&song.song).iter().any(is_named)
    });
    let story_aware = story_aware_scripts(game_mod, &songs);
    let mut jobs: Vec<_> = songs.iter().map(|song| of_song(&fresh, song, &story_aware)).collect();
    let mut drawn = FxHashSet::default();
    for job in jobs.iter_mut().filter(|job| !job.result.modes.is_empty()) {
        job.is_drawn = drawn.insert(job.result.song.clone());
    }
    jobs
}

/// `check` gives no verdicts in a game's source tree, whose art and music lie beside the mod.
fn unchecked_songs(game_mod: &Mod) -> Vec<SongVerdict> {
    let of_song = |Song { name, charts }| {
        charts.into_iter().filter_map(move |(difficulty, file): (String, File)| {
            let chart = game_mod.files().chart(&file).ok()?;
            Some(SongVerdict {
                song: name.clone(),
                difficulty,
                is_listed: false,
                in_story: false,
                in_freeplay: false,
                chart_key: game_mod.key_of(&file.path)?.to_owned(),
                verdict: Verdict::Playable,
                causes: Vec::new(),
                scripts: game_mod
                    .scripts_for(&chart)
                    .into_iter()
                    .map(|it| it.engine_path)
                    .collect(),
            })
        })
    };
    game_mod.songs().into_iter().flat_map(of_song).collect()
}

/// The engine paths of the scripts that ask for the mode. Only they can start a dialogue in Story
/// Mode alone, so other songs are played once.
fn story_aware_scripts<'m>(game_mod: &'m Mod, songs: &'m [SongVerdict]) -> FxHashSet<&'m str> {
    let own = game_mod.scripts().iter().map(|script| &script.engine_path);
    let mut paths: FxHashSet<_> =
        own.chain(songs.iter().flat_map(|song| &song.scripts)).map(String::as_str).collect();
    paths.retain(|path| {
        let text = game_mod.files().file(path).and_then(|file| file.read_text().ok());
        text.is_some_and(|text| text.contains("isStoryMode") || text.contains("seenCutscene"))
    });
    paths
}

fn modes(game_mod: &Mod, song: &SongVerdict, story_aware: &FxHashSet<&str>) -> Vec<Mode> {
    // Any song may load these through `addLuaScript` or `require`.
    let others = game_mod.scripts().iter().filter(|it| matches!(it.role, Role::NeverLoaded(_)));
    let mut paths = song.scripts.iter().chain(others.map(|script| &script.engine_path));
    let differs = paths.any(|path| story_aware.contains(path.as_str()));
    // A week may list it later, or a script may switch to it, in either mode.
    let is_open = |is_offered: bool| is_offered || !song.is_listed;
    let story: &[bool] = match (is_open(song.in_freeplay), is_open(song.in_story)) {
        (true, true) if differs => &[false, true],
        (true, _) => &[false],
        (false, _) => &[true],
    };
    story.iter().map(|&story| Mode { story, practice: false }).collect()
}

fn of_song(game_mod: &Mod, song: &SongVerdict, story_aware: &FxHashSet<&str>) -> Job {
    let status = match song.verdict {
        Verdict::CannotLoad => Some(Status::CannotLoad),
        Verdict::NotPlayable => Some(Status::NotPlayable),
        Verdict::Unknown => Some(Status::Warning),
        Verdict::Playable => None,
    };
    // A sound has no lines, and a chart often has only one.
    let problem = status.zip(song.causes.first()).map(|(status, cause)| Problem {
        status,
        location: Location {
            script: Some(cause.path.shown()),
            line: Some(cause.line).filter(|line| *line > 1),
        },
        song_time: None,
        text: cause.message.clone(),
        explanation: None,
        mode: Mode::default(),
    });
    let mut job = Job::new(game_mod, game_mod.tests_for(&song.song));
    job.chart_key = Some(song.chart_key.clone());
    job.result = ChartResult {
        song: Some(song.song.clone()),
        difficulty: song.difficulty.clone(),
        chart: game_mod.path_of(&song.chart_key).shown(),
        is_listed: song.is_listed,
        modes: match status {
            Some(Status::CannotLoad) => Vec::new(),
            _ => modes(game_mod, song, story_aware),
        },
        problems: Vec::from_iter(problem),
        ..job.result
    };
    job
}

fn built_in(game_mod: &Mod) -> Job {
    let is_extra = |script: &&Script| script.role == Role::Lone || script.role.is_test();
    let mut job = Job::new(game_mod, game_mod.scripts().iter().filter(is_extra).cloned().collect());
    if let Some(script) = job.extra_scripts.first().filter(|_| game_mod.is_lone()) {
        job.result.chart = script.path.shown();
        job.result.mod_folder = job.result.chart.clone();
    }
    Job { is_drawn: true, ..job }
}

impl Job {
    /// For the built-in chart.
    fn new(game_mod: &Mod, extra_scripts: Vec<Script>) -> Self {
        let mod_folder = or_working_folder(game_mod.folder()).shown();
        let tests = extra_scripts.iter().filter(|script| script.role.is_test());
        let result = ChartResult {
            chart: mod_folder.clone(),
            mod_folder,
            song: None,
            difficulty: "normal".into(),
            is_listed: false,
            tests: tests.map(|script| script.path.shown()).collect(),
            modes: vec![Mode::default()],
            seconds: 0.0,
            problems: Vec::new(),
            picture: None,
        };
        Self {
            game_mod: game_mod.clone(),
            chart_key: None,
            extra_scripts,
            explanations: Arc::default(),
            is_drawn: false,
            result,
        }
    }
}
