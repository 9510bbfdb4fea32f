//! The verdicts on a mod's songs, as text and as JSON.

use std::fmt::Write;
use std::path::PathBuf;

use anstyle::AnsiColor;
use serde_json::{Value, json};

use crate::check::{SongVerdict, Verdict};
use crate::cli::words::counted;
use crate::project::{Mod, or_working_folder};
use crate::source::{ShowPath, one_line};

pub struct ModSongs {
    folder: String,
    /// Each with the path of its chart.
    pub songs: Vec<(SongVerdict, PathBuf)>,
}

impl ModSongs {
    pub fn new(game_mod: &Mod, songs: Vec<SongVerdict>) -> Self {
        let with_path = |song: SongVerdict| {
            let path = game_mod.path_of(&song.chart_key);
            // The scripts are not needed any more, and many mods' worth would add up.
            (SongVerdict { scripts: Default::default(), ..song }, path)
        };
        let folder = or_working_folder(game_mod.folder()).shown();
        Self { folder, songs: songs.into_iter().map(with_path).collect() }
    }

    /// The difficulties of a song that share a verdict and its gravest cause share a line.
    pub fn text(&self) -> String {
        let mut lines = indexmap::IndexMap::<_, Vec<&SongVerdict>>::new();
        for (song, _) in &self.songs {
            let cause = song.causes.first().map(|cause| &cause.message);
            lines
                .entry((&song.song, song.is_listed, song.verdict.name(), cause))
                .or_default()
                .push(song);
        }
        let mut text = format!("Songs of {}\n", one_line(&self.folder));
        for group in lines.values() {
            let SongVerdict { song, is_listed, verdict, causes, .. } = group[0];
            let colour = match verdict {
                Verdict::Playable => AnsiColor::Green,
                Verdict::Unknown => AnsiColor::Yellow,
                Verdict::NotPlayable | Verdict::CannotLoad => AnsiColor::Red,
            };
            let (style, word) = (colour.on_default().bold(), verdict.name().replace('-', " "));
            let difficulties: Vec<_> = group.iter().map(|it| it.difficulty.as_str()).collect();
            let week = if *is_listed { "" } else { ", in no week" };
            let name = one_line(&format!("{song} ({}){week}", difficulties.join(", ")));
            let _ = writeln!(text, "  {style}{word:<13}{style:#} {name}");
            if let Some(cause) = causes.first() {
                let line = format!("{}:{}: {}", cause.path.shown(), cause.line, cause.message);
                let _ = writeln!(text, "{:18}{}", "", one_line(&line));
            }
        }
        text
    }

    pub fn json(&self) -> impl Iterator<Item = Value> {
        self.songs.iter().map(|(song, chart)| {
            let causes = song.causes.iter().map(|it| {
                json!({"rule": it.rule, "path": it.path.shown(), "line": it.line, "message": it.message})
            });
            json!({
                "mod": self.folder,
                "song": song.song,
                "difficulty": song.difficulty,
                "chart": chart.shown(),
                "listed": song.is_listed,
                "verdict": song.verdict.name(),
                "playable": (song.verdict != Verdict::Unknown).then_some(song.verdict == Verdict::Playable),
                "causes": causes.collect::<Value>(),
            })
        })
    }
}

/// `3 of 4 charts that the weeks list are playable.` Empty if no week lists any.
pub fn summary(mods: &[ModSongs]) -> String {
    let listed = || mods.iter().flat_map(|it| &it.songs).filter(|(song, _)| song.is_listed);
    let with = |verdict| listed().filter(|(song, _)| song.verdict == verdict).count();
    let unknown = match with(Verdict::Unknown) {
        0 => String::new(),
        count => format!(", and {count} unknown"),
    };
    match listed().count() {
        0 => String::new(),
        all => format!(
            "Playable: {} of {} in the weeks{unknown}.\n",
            with(Verdict::Playable),
            counted(all, "chart")
        ),
    }
}
