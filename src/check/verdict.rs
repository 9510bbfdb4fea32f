//! Whether each song and difficulty of a mod can be played, and why not.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::files::{Effect, Finding, Inventory, SongEntry};
use crate::source::LineIndex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Playable,
    /// A file that it needs is a placeholder in this copy of the mod.
    Unknown,
    /// It loads, but has no music, or the game crashes on the way to it or in the middle of it.
    NotPlayable,
    CannotLoad,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Playable => "playable",
            Self::Unknown => "unknown",
            Self::NotPlayable => "not-playable",
            Self::CannotLoad => "cannot-load",
        }
    }

    fn of(effect: Effect) -> Self {
        match effect {
            Effect::None => Self::Playable,
            Effect::Unknown => Self::Unknown,
            Effect::Unplayable | Effect::Crash => Self::NotPlayable,
            Effect::CannotLoad => Self::CannotLoad,
        }
    }
}

/// One difficulty of one song.
#[derive(Clone, Debug)]
pub struct SongVerdict {
    /// Its folder in `data`. This and the difficulty are as `run` takes them.
    pub song: String,
    pub difficulty: String,
    /// Whether a week offers it in Story Mode or Freeplay.
    pub is_listed: bool,
    pub in_story: bool,
    pub in_freeplay: bool,
    /// The chart's path below the mod, whether or not there is a file.
    pub chart_key: String,
    pub verdict: Verdict,
    /// The gravest first. Empty for a playable song.
    pub causes: Vec<Cause>,
    /// The engine paths of the Luau scripts that it loads.
    pub scripts: FxHashSet<String>,
}

/// A finding that keeps a song from playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub rule: &'static str,
    pub path: PathBuf,
    pub line: usize,
    pub message: String,
}

pub(super) fn of_songs(inventory: &Inventory, findings: &[Finding]) -> Vec<SongVerdict> {
    let mut grave: Vec<_> = findings.iter().filter(|it| it.effect > Effect::None).collect();
    grave.sort_by_key(|finding| std::cmp::Reverse(finding.effect));
    let cause = |Finding { file, source, diagnostic, .. }: &Finding| Cause {
        rule: diagnostic.rule,
        path: inventory.disk_path(file),
        line: LineIndex::new(&source.text).line(diagnostic.span.start()),
        message: diagnostic.message.clone(),
    };
    let grave: Vec<_> = grave.into_iter().map(|finding| (finding, cause(finding))).collect();
    let verdict = |(place, song): (usize, &SongEntry)| {
        let own = || grave.iter().filter(move |(finding, _)| finding.is_about(place));
        let weeks = || song.weeks.iter().map(|&place| &inventory.weeks[place]);
        SongVerdict {
            in_story: weeks().any(|week| week.in_story),
            in_freeplay: weeks().any(|week| week.in_freeplay),
            song: song.name.clone(),
            difficulty: song.difficulty.clone(),
            is_listed: song.is_listed,
            chart_key: song.key.clone(),
            verdict: own().next().map_or(Verdict::Playable, |(it, _)| Verdict::of(it.effect)),
            causes: own().map(|(_, cause)| cause.clone()).collect(),
            scripts: song.scripts.clone(),
        }
    };
    inventory.songs.iter().enumerate().map(verdict).collect()
}
