//! Switching between menus, and the freeplay list.

use std::cell::OnceCell;

use serde_json::Value as Json;

use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH, default_camera};
use crate::host::psych::{Call, Functions, asset, set_point, song, sound};
use crate::host::{Host, Outcome, PLAY_STATE};
use crate::project::song_path;

const STATE_PACKAGES: [&str; 6] =
    ["options.", "states.menu.", "states.", "substates.", "substates.game.", ""];
const DEFAULT_DIFFICULTIES: [&str; 3] = ["Easy", "Normal", "Hard"];

#[derive(Clone)]
struct FreeplaySong {
    name: String,
    week: usize,
    week_file: String,
    difficulties: Vec<String>,
}

#[derive(Default)]
struct Freeplay(OnceCell<Vec<FreeplaySong>>);

impl FreeplaySong {
    fn nearest_difficulty(&self, wanted: i32) -> usize {
        usize::try_from(wanted).unwrap_or(0).min(self.difficulties.len() - 1)
    }
}

/// The songs of a week file. No week has been completed, so a locked one has none.
fn songs_of_week(week: usize, week_file: &str, json: &Json) -> Vec<FreeplaySong> {
    let is_locked = json["startUnlocked"] == false
        && json["weekBefore"].as_str().is_some_and(|before| !before.is_empty());
    let listed = json["difficulties"]
        .as_str()
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty());
    let mut difficulties: Vec<_> = listed.map(str::to_owned).collect();
    if difficulties.is_empty() {
        difficulties = DEFAULT_DIFFICULTIES.map(str::to_owned).into();
    }
    let songs = json["songs"].as_array().filter(|_| !is_locked && json["hideFreeplay"] != true);
    let names = songs.into_iter().flatten().filter_map(|song| song[0].as_str());
    names
        .map(|name| FreeplaySong {
            name: name.to_owned(),
            week,
            week_file: week_file.to_owned(),
            difficulties: difficulties.clone(),
        })
        .collect()
}

/// The current mod's weeks: those of `weekList.txt`, then the others.
fn read_weeks(host: &Host) -> Vec<FreeplaySong> {
    let files = host.files();
    let folder = format!("mods/{}/weeks", files.current_mod());
    let read = |name: &str| files.file(&format!("{folder}/{name}"))?.read_text().ok();
    let mut names: Vec<_> = read("weekList.txt")
        .unwrap_or_default()
        .trim()
        .lines()
        .map(|name| name.trim().to_owned())
        .collect();
    for entry in files.list(&folder) {
        let unlisted = entry
            .name
            .strip_suffix(".json")
            .filter(|name| !names.iter().any(|listed| listed == name));
        names.extend(unlisted.map(str::to_owned));
    }
    let json = |name| serde_json::from_str(&read(&format!("{name}.json"))?).ok();
    names
        .iter()
        .enumerate()
        .flat_map(|(week, name)| songs_of_week(week, name, &json(name).unwrap_or_default()))
        .collect()
}

fn with_songs<T>(host: &Host, view: impl FnOnce(&[FreeplaySong]) -> T) -> T {
    view(host.state::<Freeplay>().0.get_or_init(|| read_weeks(host)))
}

fn chosen_song(host: &Host, call: &Call) -> Option<FreeplaySong> {
    with_songs(host, |songs| songs.get(usize::try_from(call.int(0)).ok()?).cloned())
}

fn start_song(host: &Host, call: &Call) -> Outcome<bool> {
    let Some(chosen) = chosen_song(host, call) else {
        call.warn(format_args!("there is no song number {}", call.int(0)));
        return Ok(false);
    };
    let (folder, difficulty) = (song_path(&chosen.name), chosen.nearest_difficulty(call.int(1)));
    let difficulties = host.array(chosen.difficulties.iter().map(|name| name.as_str().into()));
    let util = host.class("backend.CoolUtil");
    let earlier_difficulties = util.field("difficulties");
    util.store("difficulties", difficulties);
    let chart = host.invoke(
        &host.class("backend.Highscore"),
        "formatSong",
        &[folder.as_str().into(), difficulty.into()],
    )?;
    let key = format!("data/{folder}/{chart}.json");
    if host.files().find(&key).is_none() {
        call.warn(format_args!("{key} does not exist"));
        util.store("difficulties", earlier_difficulties);
        return Ok(false);
    }
    host.class(PLAY_STATE).store("storyWeek", chosen.week);
    host.class(PLAY_STATE).store("isStoryMode", false);
    song::start(host, &folder.into(), difficulty as i32).map(|()| true)
}

fn switch_to_built_in(host: &Host, call: &Call) -> Outcome<bool> {
    let class = STATE_PACKAGES
        .iter()
        .find_map(|package| host.resolve_class(&format!("{package}{}", call.str(0))));
    let Some(class) = class else {
        call.warn(format_args!("there is no state `{}`", call.str(0)));
        return Ok(false);
    };
    song::switch_to(host, host.construct(class.shape().path, &[])?).map(|()| true)
}

pub(super) fn register(functions: &mut Functions) {
    for name in ["camFollow", "camFollowPos"] {
        functions.add(name, |host, call| {
            set_point(
                host,
                &default_camera(host)?,
                "scroll",
                call.num(0) - SCREEN_WIDTH / 2.0,
                call.num(1) - SCREEN_HEIGHT / 2.0,
            )
        });
    }
    for name in ["getFreeplaySongName", "getFreeplaySongDisplay"] {
        functions.add(name, |host, call| Ok(chosen_song(host, call).map(|song| song.name)));
    }
    functions
        .add("switchLuaMenu", |host, call| {
            let name = call.str(0).strip_suffix(".lua").unwrap_or(call.str(0));
            if !call.str(0).is_empty() {
                song::switch_to(host, host.construct("psych.script.LuaSState", &[name.into()])?)?;
            }
            Ok(!call.str(0).is_empty())
        })
        .add("switchSourceMenu", switch_to_built_in)
        .void("playMenuMusic", sound::play_music)
        .void("preloadSound", |host, call| asset(host, "sound", &call[0]))
        .add("getFreeplaySongCount", |host, _| Ok(with_songs(host, <[_]>::len)))
        .add("getFreeplaySongWeek", |host, call| {
            Ok(chosen_song(host, call).map(|song| song.week_file))
        })
        .add("getFreeplayDiffCount", |host, call| {
            Ok(chosen_song(host, call).map(|song| song.difficulties.len()))
        })
        .add("getFreeplayDiffName", |host, call| {
            Ok(chosen_song(host, call)
                .map(|song| song.difficulties[song.nearest_difficulty(call.int(1))].clone()))
        })
        .add("startFreeplaySongIndex", start_song);
}
