//! Chooses the song or menu that a run plays, from the path and the flags.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail};

use super::Arguments;
use crate::host::{self, Platform, Subject};
use crate::project::{self, Chart, File, Mod, Role, Script, Selection, Song};
use crate::source::ShowPath;

pub(super) struct Choice {
    pub game_mod: Mod,
    pub subject: Subject,
    /// What is played, in words.
    pub description: String,
}

impl Choice {
    /// The scripts that will load.
    pub fn scripts(&self) -> Vec<Script> {
        let (mut scripts, chosen) = match &self.subject {
            Subject::Song(song) if song.alone => (Vec::new(), song.focus.clone()),
            Subject::Song(song) => (self.game_mod.scripts_for(&song.chart), song.focus.clone()),
            Subject::State(name) => {
                (Vec::new(), host::script_for_state(self.game_mod.files(), name))
            }
        };
        if let Some((file, _)) = chosen
            && scripts.iter().all(|script| script.engine_path != file.path)
        {
            scripts.extend(
                self.game_mod.scripts().iter().find(|own| own.engine_path == file.path).cloned(),
            );
        }
        scripts
    }
}

fn is_chart(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

pub(super) fn choose(arguments: &Arguments) -> anyhow::Result<Choice> {
    let path = &arguments.path;
    let named_chart = arguments.chart.as_deref().or(is_chart(path).then_some(path.as_path()));
    let searched = if is_chart(path) { path.with_file_name(".") } else { path.clone() };
    let selections = project::discover(&[searched], arguments.game.as_deref())?;
    let Some(selection) = pick_mod(selections, arguments.song.as_deref()) else {
        bail!("{}: there is no mod or script here", path.shown());
    };
    let game_mod = selection.game_mod.clone();
    let focus = selection
        .scripts
        .iter()
        .find(|script| game_mod.is_lone() || selection.named.contains(&script.key));
    if arguments.alone && focus.is_none() {
        bail!("--alone needs a script, and {} is none", path.shown());
    }
    if let Some(name) = state_name(focus, arguments) {
        return choose_state(game_mod, name, path);
    }
    let (chart, difficulty, description) = match named_chart {
        Some(file) => (
            Arc::new(Chart::read(&File::outside(file))?),
            None,
            format!("Playing {}", file.shown()),
        ),
        None => match pick_song(&game_mod, focus, arguments)? {
            Some(song) => open(&game_mod, &song, focus.is_none(), arguments)?,
            None => (Arc::new(built_in_chart(focus)), None, "Playing the built-in chart".into()),
        },
    };
    let focus = focus.map(|script| {
        game_mod.read(script)?;
        let file = game_mod
            .files()
            .file(&script.engine_path)
            .unwrap_or_else(|| File::outside(&script.path));
        anyhow::Ok((file, script.dialect))
    });
    let files = match arguments.platform {
        Platform::Windows => game_mod.files().clone(),
        Platform::Android => game_mod.files().with_exact_case(),
    };
    let events = files.events(&chart)?;
    let missed = files.case_misses().into_values();
    let description = missed.fold(description, |text, path| {
        format!("{text}\nwarning: Android does not find {path}: name it in lower case")
    });
    let song = host::Song {
        events,
        difficulty: difficulty.or(arguments.difficulty.clone()).unwrap_or("normal".into()),
        focus: focus.transpose()?,
        alone: arguments.alone,
        chart,
    };
    Ok(Choice { game_mod, subject: Subject::Song(Box::new(song)), description })
}

fn state_name<'a>(focus: Option<&'a Script>, arguments: &'a Arguments) -> Option<&'a str> {
    match focus.map(|script| &script.role) {
        Some(Role::State(own)) => arguments.state.as_deref().or(Some(own)),
        _ => arguments.state.as_deref(),
    }
}

fn choose_state(game_mod: Mod, name: &str, path: &Path) -> anyhow::Result<Choice> {
    let (file, _) = host::script_for_state(game_mod.files(), name).with_context(|| {
        format!("{}: there is neither states/{name}.lua nor states/{name}.lscript", path.shown())
    })?;
    Ok(Choice {
        game_mod,
        subject: Subject::State(name.into()),
        description: format!("Running {}", file.path),
    })
}

/// The mod that has the song, or else the first that has any.
fn pick_mod(selections: Vec<Selection>, song: Option<&str>) -> Option<Selection> {
    let fits = |game_mod: &Mod| {
        song.map_or_else(|| !game_mod.songs().is_empty(), |name| game_mod.song(name).is_some())
    };
    let index = selections.iter().position(|selection| fits(&selection.game_mod)).unwrap_or(0);
    selections.into_iter().nth(index)
}

fn names(songs: &[Song]) -> String {
    songs.iter().map(|song| song.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn pick_song(
    game_mod: &Mod,
    focus: Option<&Script>,
    arguments: &Arguments,
) -> anyhow::Result<Option<Song>> {
    if let Some(name) = &arguments.song {
        return game_mod.song(name).map(Some).with_context(|| match &game_mod.songs()[..] {
            [] => format!(
                "{}: there is no song `{name}`, nor any other chart",
                arguments.path.shown()
            ),
            songs => format!(
                "{}: there is no song `{name}`; there are {}",
                arguments.path.shown(),
                names(songs)
            ),
        });
    }
    let Some(script) = focus else {
        let folder = std::path::absolute(&arguments.path)?;
        let in_data = folder
            .parent()
            .and_then(Path::file_name)
            .is_some_and(|parent| parent.eq_ignore_ascii_case("data"));
        let own = folder
            .file_name()
            .filter(|_| in_data)
            .and_then(|name| game_mod.song(&name.to_string_lossy()));
        return Ok(own.or_else(|| game_mod.songs().into_iter().next()));
    };
    if script.role.is_test() {
        let own = game_mod.song_of_test(script).and_then(|name| game_mod.song(&name));
        return Ok(own.or_else(|| game_mod.songs().into_iter().next()));
    }
    if let Role::Song(folder) = &script.role
        && let Some(song) = game_mod.song(folder)
    {
        return Ok(Some(song));
    }
    // Only a chart that can be read is asked whether it loads the script.
    let loads = |(_, file): &(String, File)| {
        let scripts = game_mod
            .files()
            .chart(file)
            .map(|chart| game_mod.scripts_for(&chart))
            .unwrap_or_default();
        scripts.iter().any(|loaded| loaded.engine_path == script.engine_path)
    };
    Ok(game_mod.songs().into_iter().find_map(|mut song| {
        let first = song.charts.iter().position(loads)?;
        song.charts.swap(0, first);
        Some(song)
    }))
}

fn open(
    game_mod: &Mod,
    song: &Song,
    names_others: bool,
    arguments: &Arguments,
) -> anyhow::Result<(Arc<Chart>, Option<String>, String)> {
    let wanted = arguments.difficulty.as_deref();
    let (difficulty, file) = song.chart(wanted).with_context(|| {
        let known: Vec<_> = song.charts.iter().map(|(difficulty, _)| difficulty.as_str()).collect();
        format!(
            "{} has no difficulty `{}`; it has {}",
            song.name,
            wanted.unwrap_or(""),
            known.join(", ")
        )
    })?;
    let has_capitals = file.path.rsplit('/').take(2).any(|name| name != name.to_lowercase());
    if has_capitals && arguments.platform == Platform::Android {
        bail!("Android does not find {}: name the chart and its folder in lower case", file.path);
    }
    let mut description = format!("Playing {} ({difficulty})", song.name);
    if names_others && arguments.song.is_none() && game_mod.songs().len() > 1 {
        description += &format!("; --song picks one of {}", names(&game_mod.songs()));
    }
    let chart = game_mod.files().chart(file)?;
    if chart.path() != song.name.to_lowercase() {
        description += &format!(
            "\nwarning: the chart's `song` is `{}`, so the game takes its scripts and events from data/{}",
            chart.song,
            chart.path()
        );
    }
    Ok((chart, Some(difficulty.clone()), description))
}

/// The built-in chart, changed so that it loads the script in its own role where it can.
fn built_in_chart(focus: Option<&Script>) -> Chart {
    let mut chart = Chart::built_in();
    match focus.map(|script| &script.role) {
        Some(Role::Stage(name)) => chart.stage = name.clone(),
        Some(Role::Song(folder)) => chart.song = folder.clone(),
        Some(Role::Character(name)) => chart.player2 = name.clone(),
        Some(Role::NoteType(name)) => {
            let notes = chart.sections.iter_mut().flat_map(|section| &mut section.notes);
            notes.skip(4).step_by(5).for_each(|note| note.note_type = name.clone());
        }
        _ => {}
    }
    chart
}
