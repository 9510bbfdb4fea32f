//! Playing one chart in each of its modes.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::plan::Job;
use super::{ChartResult, Mode, Picture, Problem, Status};
use crate::host::{End, Location, MessageKind, Options, Platform, Report, Session, Song, Subject};
use crate::project::{self, Chart, Script, is_base_asset};
use crate::render::Renderer;
use crate::source::contain_panic;

/// How far into a song its picture is taken. Many songs start behind a title or a black screen.
const PICTURE_SHARE: f64 = 1.0 / 3.0;

pub(super) fn play(mut job: Job, options: &Options, draws: bool) -> ChartResult {
    job.is_drawn &= draws;
    let modes = std::mem::take(&mut job.result.modes);
    if !modes.is_empty() {
        let played = contain_panic(|| job.play_modes(&modes, options))
            .unwrap_or_else(|cause| Err(job.problem(Status::Crash, fault(&cause))));
        job.result.problems.extend(played.err());
    }
    let (mut result, mut seen) = (job.result, FxHashSet::default());
    // A line in a loop can fail with a thousand texts, one for each tag.
    result.problems.retain(|Problem { status, location, text, .. }| {
        seen.insert((*status, location.clone(), location.line.is_none().then(|| text.clone())))
    });
    result.problems.sort_by_key(|problem| Reverse(problem.status));
    for problem in &mut result.problems {
        if problem.status == Status::Error {
            problem.explanation = job.explanations.at(&problem.location);
        } else if problem.status >= Status::Crash {
            problem.location.script.get_or_insert_with(|| result.chart.clone());
        }
    }
    result
}

fn fault(cause: &str) -> String {
    format!("a fault in lscriptc, and not in the mod: {cause}")
}

impl Job {
    /// A problem of the chart's file.
    fn problem(&self, status: Status, text: impl Into<String>) -> Problem {
        let location = Location { script: Some(self.result.chart.clone()), line: None };
        Problem {
            status,
            location,
            song_time: None,
            text: text.into(),
            explanation: None,
            mode: Mode::default(),
        }
    }

    fn load(&self, platform: Platform) -> Result<Subject, Problem> {
        let unreadable = |error: project::Error| Problem {
            location: Location { script: Some(error.path), line: error.position.map(|at| at.line) },
            ..self.problem(Status::CannotLoad, error.cause)
        };
        let files = match platform {
            Platform::Windows => self.game_mod.files().clone(),
            Platform::Android => self.game_mod.files().with_exact_case(),
        };
        let chart = match self.chart_key.as_ref().map(|key| key.to_lowercase()) {
            None => Chart::built_in(),
            Some(key) => match files.find(&key) {
                Some(file) => Chart::read(&file).map_err(unreadable)?,
                None if is_base_asset(&key) => {
                    let text = "this chart comes with the game; `--game DIR` plays it too";
                    return Err(self.problem(Status::Skipped, text));
                }
                None => {
                    let text = "Android does not find it: name it and its folder in lower case";
                    return Err(self.problem(Status::CannotLoad, text));
                }
            },
        };
        Ok(Subject::Song(Box::new(Song {
            events: files.events(&chart).map_err(unreadable)?,
            chart: Arc::new(chart),
            difficulty: self.result.difficulty.clone(),
            focus: None,
            alone: false,
        })))
    }

    fn play_modes(&mut self, modes: &[Mode], options: &Options) -> Result<(), Problem> {
        let subject = self.load(options.platform)?;
        for &mode in modes {
            if self.play_mode(&subject, mode, options) {
                self.play_mode(&subject, Mode { practice: true, ..mode }, options);
            }
        }
        Ok(())
    }

    /// Tells whether the player dies.
    fn play_mode(&mut self, subject: &Subject, mode: Mode, options: &Options) -> bool {
        let files = self.game_mod.files();
        let with_file = |script: &Script| Some((files.file(&script.engine_path)?, script.dialect));
        let extra_scripts = self.extra_scripts.iter().filter_map(with_file).collect();
        let mut options = Options { story: mode.story, extra_scripts, ..options.clone() };
        options.preferences.extend(mode.practice.then(|| "practice=true".parse().ok()).flatten());
        let mut session = Session::start(files.clone(), subject, options);
        if std::mem::take(&mut self.is_drawn) {
            self.result.picture = play_to_picture(&mut session);
        }
        let report = session.finish();
        self.result.modes.push(mode);
        self.result.seconds += report.seconds;
        self.result.problems.extend(problems(&report, mode));
        report.death.is_some()
    }
}

/// `None` if the song does not reach its first frame.
fn play_to_picture(session: &mut Session) -> Option<Picture> {
    let is_due = |session: &Session| {
        let length = session.host().game().map_or(0.0, |game| game.num("songLength"));
        length > 0.0 && session.host().song_position() >= length * PICTURE_SHARE
    };
    while !is_due(session) && session.step() {}
    let (host, mut renderer) = (session.host(), Renderer::default());
    (host.time() > 0.0).then(|| Picture {
        frame: renderer.draw(host).halved(),
        song_time: host.song_position() / 1000.0,
        has_stand_ins: renderer.omissions.lacks_images(),
    })
}

fn problems(report: &Report, mode: Mode) -> Vec<Problem> {
    let of_messages = report.messages.iter().filter_map(|message| {
        let is_crash = report.end == End::Crash && message.text.ends_with(&report.cause);
        let status = match message.kind {
            MessageKind::Error if is_crash && report.frames == 0 => Status::CannotLoad,
            MessageKind::Error if is_crash => Status::Crash,
            MessageKind::Error => Status::Error,
            MessageKind::Warning => Status::Warning,
            _ => return None,
        };
        let (location, text) = (message.location.clone(), message.without_place().to_owned());
        Some(Problem {
            status,
            location,
            song_time: Some(message.song_time),
            text,
            explanation: None,
            mode,
        })
    });
    let mut problems: Vec<_> = of_messages.collect();
    let (status, lead) = match report.end {
        End::GameOver => (Status::GameOver, "with every note hit, "),
        // The mod has a game-over screen of its own.
        End::Blocked if report.death.is_some() => (Status::GameOver, "with every note hit, "),
        End::Blocked => (Status::Hang, ""),
        End::TimeLimit => (Status::Hang, "the song does not end: "),
        // Past the limit on messages, the crash's own is left out.
        End::Crash if problems.iter().all(|it| it.status < Status::Crash) => (Status::Crash, ""),
        End::Crash | End::Finished | End::StateSwitch => return problems,
    };
    problems.push(Problem {
        status,
        location: Location { script: report.held_by.clone(), line: None },
        song_time: Some(report.death.as_ref().map_or(report.song_time, |death| death.song_time)),
        text: format!("{lead}{}", report.cause),
        explanation: None,
        mode,
    });
    problems
}
