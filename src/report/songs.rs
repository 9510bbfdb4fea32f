//! How songs play.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use super::Tally;
use crate::host::{self, End, MessageKind, Options, Session, Subject};
use crate::project::{self, Mod, Selection, Song};
use crate::source::ShowPath;

#[derive(Default, Serialize)]
pub struct Songs {
    pub playable_mods: usize,
    pub songs: usize,
    pub ends: Tally,
    /// Each song that did not reach its end, with the cause.
    pub cut_short: Vec<String>,
    /// For each kind of error, the number of songs that have it.
    pub errors: Tally,
    pub engine_calls: u64,
    /// Calls that are not simulated and could change what a script does next.
    pub doubtful_calls: u64,
    pub doubtful_songs: usize,
    /// For each function that is not simulated, the number of calls.
    pub not_simulated: Tally,
}

type Played = (String, project::Result<host::Report>);

fn play(game_mod: &Mod, song: &Song) -> Option<Played> {
    let (difficulty, file) = song.chart(None)?;
    let report = game_mod.files().chart(file).and_then(|chart| {
        let (events, difficulty) = (game_mod.files().events(&chart)?, difficulty.clone());
        let subject = Subject::Song(Box::new(host::Song {
            chart,
            events,
            difficulty,
            focus: None,
            alone: false,
        }));
        let mut report =
            Session::start(game_mod.files().clone(), &subject, Options::default()).finish();
        report.messages.retain(|message| message.kind == MessageKind::Error);
        Ok(report)
    });
    Some((format!("{}, {}", game_mod.folder().shown(), song.name), report))
}

/// Plays each song once, in its first difficulty.
pub(super) fn measure(Selection { game_mod, .. }: &Selection) -> Vec<Played> {
    game_mod.songs().par_iter().with_max_len(1).filter_map(|song| play(game_mod, song)).collect()
}

impl Songs {
    pub(super) fn sum(mods: Vec<Vec<Played>>) -> Self {
        let mut sum = Self {
            playable_mods: mods.iter().filter(|songs| !songs.is_empty()).count(),
            ..Self::default()
        };
        for (name, played) in mods.into_iter().flatten() {
            sum.songs += 1;
            match played {
                Ok(report) => sum.add(&name, &report),
                Err(error) => {
                    sum.ends.add("broken-chart", 1);
                    sum.cut_short.push(format!("{name}: {error}"));
                }
            }
        }
        sum
    }

    fn add(&mut self, name: &str, report: &host::Report) {
        self.ends.add(report.end.name(), 1);
        if report.end != End::Finished {
            self.cut_short.push(format!("{name}: {}: {}", report.end.name(), report.cause));
        }
        let errors: BTreeSet<_> =
            report.messages.iter().map(host::Message::without_place).collect();
        errors.into_iter().for_each(|error| self.errors.add(error, 1));
        let doubtful: u64 =
            report.not_simulated.iter().filter(|it| it.affects_flow).map(|it| it.count).sum();
        self.engine_calls += report.engine_calls;
        self.doubtful_calls += doubtful;
        self.doubtful_songs += usize::from(doubtful > 0);
        report
            .not_simulated
            .iter()
            .for_each(|it| self.not_simulated.add(&it.name, it.count as usize));
    }
}
