//! Which scenarios to try: the mod's own songs first, then built ones for what those miss.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::json;

use super::chart;
use super::clues::Clues;
use super::pair::{Pair, SIDES, Side};
use super::scenario::Scenario;
use super::target::Target;
use super::variations::{self, PLAIN, Variation};
use crate::host::{Song, Subject};
use crate::project::{Chart, ChartEvent, Role, song_path};
use crate::source::engine_text;

/// Milliseconds from one built event to the next.
const EVENT_GAP: f64 = 300.0;
/// Seconds in which the last event's tweens and timers can end.
const AFTERMATH: f64 = 6.0;
/// Seconds for the countdown, and for a script that delays it.
const PRELUDE: f64 = 10.0;
/// Further real songs play as on a slow computer, which tries a second frame rate in half the time.
const SONGS_AT_FULL_RATE: usize = 2;
const SLOW_FPS: u32 = 30;
const MAX_EVENTS: usize = 120;
const MAX_VALUES_PER_EVENT: usize = 48;
const MAX_CASTS: usize = 12;
/// Tried as any event's values.
const COMMON_VALUES: [&str; 5] = ["1", "0.5", "", "2", "0"];
/// Each field of a chart, and what scripts call it.
const CAST_FIELDS: [(&str, &[&str]); 6] = [
    ("song", &["songname", "cursong", "song.song", "songpath"]),
    ("stage", &["stage"]),
    ("player1", &["boyfriendname", "bfname", "boyfriend.curcharacter", "player1"]),
    ("player2", &["dadname", "dad.curcharacter", "player2"]),
    ("gfVersion", &["gfname", "gf.curcharacter"]),
    ("difficulty", &["difficulty"]),
];

struct RealSong {
    name: String,
    song: Song,
    /// The names of its scripts on either side.
    loads: BTreeSet<String>,
}

/// A changed script with code that has not run.
pub(super) struct Wish<'a> {
    pub name: &'a str,
    pub target: &'a Target,
    /// The latest step that this code waits for.
    pub step: u32,
}

/// Where a built scenario takes its title, stage and cast from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Setting {
    /// The index of a real song.
    model: Option<usize>,
    role: Option<Role>,
    focus: Option<String>,
}

pub(super) struct Planner {
    songs: Vec<RealSong>,
    played: BTreeSet<usize>,
    /// Some script has a pause menu of its own, which a short pause might never leave.
    has_own_pause: bool,
}

impl Planner {
    pub fn new(pair: &Pair) -> Self {
        let game_mod = pair.side(Side::Before);
        let charts = game_mod.songs().into_iter().flat_map(|song| {
            song.charts
                .into_iter()
                .map(move |(difficulty, file)| (song.name.clone(), difficulty, file))
        });
        let songs = charts.filter_map(|(name, difficulty, file)| {
            let chart = game_mod.files().chart(&file).ok()?;
            let loads = SIDES.into_iter().flat_map(|side| {
                let scripts = pair.side(side).scripts_for(&chart).into_iter();
                scripts.map(move |script| pair.name_of(&script.key, side).to_owned())
            });
            let (loads, events) = (loads.collect(), game_mod.files().events(&chart).ok()?);
            let name = format!("{name} ({difficulty})");
            Some(RealSong { name, loads, song: song(chart, events, difficulty) })
        });
        let texts = game_mod.scripts().iter().filter_map(|script| game_mod.read(script).ok());
        let has_own_pause = texts
            .map(|bytes| engine_text(&bytes).into_owned())
            .any(|text| text.contains("onPause") && text.contains("Function_Stop"));
        Self { songs: songs.collect(), played: BTreeSet::new(), has_own_pause }
    }

    fn play(&mut self, index: usize) -> Scenario {
        self.played.insert(index);
        let RealSong { name, song, .. } = &self.songs[index];
        let mut scenario = Scenario::new(name.clone(), Subject::Song(Box::new(song.clone())));
        if self.played.len() > SONGS_AT_FULL_RATE {
            scenario.options.fps = SLOW_FPS;
            scenario.name += &format!(" with {SLOW_FPS} fps");
        }
        self.interrupt(&mut scenario);
        scenario
    }

    fn interrupt(&self, scenario: &mut Scenario) {
        if !self.has_own_pause && matches!(scenario.subject, Subject::Song(_)) {
            variations::interrupt(&mut scenario.options);
        }
    }

    /// As few real songs as load all the scripts that any song loads. If only data changed, all songs.
    pub fn covering_songs(&mut self, pair: &Pair) -> Vec<Scenario> {
        if pair.changes.is_empty() {
            let mut titles = BTreeSet::new();
            let firsts: Vec<_> = (0..self.songs.len())
                .filter(|&it| titles.insert(self.songs[it].song.chart.path()))
                .collect();
            return firsts
                .into_iter()
                .filter(|_| pair.has_other_changes)
                .map(|index| self.play(index))
                .collect();
        }
        let mut left: BTreeSet<_> = pair.names().cloned().collect();
        let mut scenarios = Vec::new();
        loop {
            let gains = self.songs.iter().map(|song| song.loads.intersection(&left).count());
            let best = gains.enumerate().rev().max_by_key(|(_, gain)| *gain);
            let Some((index, 1..)) = best else { return scenarios };
            left.retain(|name| !self.songs[index].loads.contains(name));
            scenarios.push(self.play(index));
        }
    }

    /// The real songs that a script asks for by title, and that have not been played.
    pub fn named_songs(&mut self, wishes: &[Wish]) -> Vec<Scenario> {
        let mut scenarios = Vec::new();
        for index in 0..self.songs.len() {
            let (real, title) = (&self.songs[index], self.songs[index].song.chart.path());
            let asks = |wish: &Wish| {
                let mut texts = wish.target.clues.comparisons.iter();
                real.loads.contains(wish.name) && texts.any(|(_, text)| song_path(text) == title)
            };
            let is_played = self.played.iter().any(|&it| self.songs[it].song.chart.path() == title);
            if !is_played && wishes.iter().any(asks) {
                scenarios.push(self.play(index));
            }
        }
        scenarios
    }

    fn groups<'a>(&self, wishes: &'a [Wish<'a>]) -> BTreeMap<Setting, Vec<&'a Wish<'a>>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for wish in wishes {
            let role = &wish.target.script.role;
            let loading =
                self.played.iter().copied().find(|&it| self.songs[it].loads.contains(wish.name));
            let model = loading.filter(|_| *role != Role::Global);
            let shares_song = model.is_some() && matches!(role, Role::Song(_) | Role::Stage(_));
            let focus =
                matches!(role, Role::Lone | Role::NeverLoaded(_)).then(|| wish.name.to_owned());
            let setting = Setting { model, role: (!shares_song).then(|| role.clone()), focus };
            groups.entry(setting).or_default().push(wish);
        }
        groups
    }

    pub fn varied(&self, variation: &Variation, wishes: &[Wish]) -> Vec<Scenario> {
        let is_hinted = |wish: &&Wish| {
            variation.hints.is_empty() || wish.target.clues.mentions(variation.hints)
        };
        let groups = self.groups(wishes).into_iter().filter_map(|(setting, group)| {
            let group: Vec<_> = group.into_iter().filter(is_hinted).collect();
            (!group.is_empty()).then(|| self.build(&setting, &group, variation, &[]))?
        });
        groups.collect()
    }

    /// Charts with the titles, stages, characters and difficulties that the scripts ask for.
    pub fn recast(&self, wishes: &[Wish]) -> Vec<Scenario> {
        let mut scenarios = Vec::new();
        for (setting, group) in self.groups(wishes) {
            let asked = CAST_FIELDS.map(|(field, subjects)| {
                let texts = group.iter().flat_map(|wish| wish.target.clues.compared_with(subjects));
                (field, texts.collect::<IndexSet<_>>())
            });
            let cast = |turn| {
                asked
                    .iter()
                    .filter_map(|(field, texts)| Some((*field, texts.get_index(turn)?.as_str())))
                    .collect()
            };
            let casts = (0..MAX_CASTS).map(cast).take_while(|cast: &Vec<_>| !cast.is_empty());
            scenarios.extend(casts.filter_map(|cast| self.build(&setting, &group, &PLAIN, &cast)));
        }
        scenarios
    }

    fn build(
        &self,
        setting: &Setting,
        group: &[&Wish],
        variation: &Variation,
        cast: &[(&str, &str)],
    ) -> Option<Scenario> {
        let clues: Vec<_> = group.iter().map(|wish| &wish.target.clues).collect();
        let is_plain = variation.name == PLAIN.name && cast.is_empty();
        let how =
            cast.iter().fold(variation.name.to_owned(), |how, (_, name)| format!("{how}, {name}"));
        let (mut scenario, seconds) = match &setting.role {
            Some(Role::State(name)) => (
                Scenario::new(format!("state {name} ({how})"), Subject::State(name.clone())),
                AFTERMATH,
            ),
            _ => {
                let listed = clues
                    .iter()
                    .filter(|it| is_plain && setting.model.is_none() && it.mentions(&["curstep"]));
                let steps =
                    group.iter().map(|wish| wish.step).chain(listed.map(|it| it.listed_step));
                let events = self.events(
                    setting,
                    &clues,
                    if is_plain { MAX_EVENTS } else { MAX_EVENTS / 4 },
                );
                self.build_song(setting, &clues, events, steps.max()?, cast, &how)?
            }
        };
        if is_plain {
            self.interrupt(&mut scenario);
        }
        scenario.options.seconds = Some(seconds + PRELUDE);
        variations::set(&mut scenario.options, "practice=true");
        (variation.apply)(&mut scenario.options, &clues, seconds).then_some(scenario)
    }

    fn build_song(
        &self,
        setting: &Setting,
        clues: &[&Clues],
        guesses: Vec<ChartEvent>,
        step: u32,
        cast: &[(&str, &str)],
        how: &str,
    ) -> Option<(Scenario, f64)> {
        let real = setting.model.map(|index| &self.songs[index].song);
        let mut model = real.map_or_else(|| Chart::built_in().raw(), |real| real.chart.raw());
        model["difficulty"] = json!(real.map_or("normal", |real| &real.difficulty));
        let (own, label) = match &setting.role {
            Some(Role::Stage(name)) => (Some(("stage", name.as_str())), Some(name)),
            Some(Role::Song(name)) => (Some(("song", name.as_str())), Some(name)),
            Some(Role::Character(name)) if real.is_none() => {
                (Some(("player2", name.as_str())), Some(name))
            }
            Some(Role::Event(name) | Role::NoteType(name)) => (None, Some(name)),
            _ => (None, real.map(|real| &real.chart.song)),
        };
        cast.iter().chain(&own).for_each(|(field, name)| model[field] = json!(name));
        let mut note_types: IndexSet<_> =
            clues.iter().flat_map(|it| &it.note_types).map(String::as_str).collect();
        note_types.extend(real.iter().flat_map(|real| real.chart.note_types()));
        let seconds = guesses.last().map_or(0.0, |last| last.time / 1000.0 + AFTERMATH);
        let difficulty = model["difficulty"].as_str()?.to_owned();
        let (chart, seconds) = chart::build(model, step, seconds, &Vec::from_iter(note_types))?;
        let label = label.map_or(String::new(), |label| format!(" for {label}"));
        let subject = Subject::Song(Box::new(song(Arc::new(chart), Vec::new(), difficulty)));
        let scenario = Scenario::new(format!("a built song{label} ({how})"), subject);
        Some((Scenario { focus: setting.focus.clone(), guesses, ..scenario }, seconds))
    }

    /// One of each event of the model, so that its scripts load; then those that the clues suggest.
    fn events(&self, setting: &Setting, clues: &[&Clues], limit: usize) -> Vec<ChartEvent> {
        let mut names = BTreeSet::new();
        let context = setting.model.iter().flat_map(|&index| &self.songs[index].song.events);
        let context = context.filter(|event| names.insert(&event.name));
        let mut events: Vec<_> =
            context.map(|it| [&it.name, &it.value1, &it.value2].map(String::clone)).collect();
        let lists: Vec<_> = clues
            .iter()
            .flat_map(|clues| {
                clues.event_names.iter().map(move |name| (name, self.values(name, clues)))
            })
            .collect();
        let in_turn = (0..MAX_VALUES_PER_EVENT).flat_map(|turn| {
            lists.iter().filter_map(move |(name, values)| {
                let [first, second] = values.get_index(turn)?.clone();
                Some([(*name).clone(), first, second])
            })
        });
        events.extend(in_turn.take(limit));
        let timed = events.into_iter().zip(1..).map(|([name, value1, value2], turn)| ChartEvent {
            time: f64::from(turn) * EVENT_GAP,
            name,
            value1,
            value2,
        });
        timed.collect()
    }

    /// The values that charts give an event, then those that the script tests for.
    fn values(&self, name: &str, clues: &Clues) -> IndexSet<[String; 2]> {
        let real =
            self.songs.iter().flat_map(|real| &real.song.events).filter(|event| event.name == name);
        let mut values: IndexSet<_> =
            real.map(|event| [event.value1.clone(), event.value2.clone()]).collect();
        values.truncate(MAX_VALUES_PER_EVENT / 4);
        let [firsts, seconds] = [0, 1].map(|index| {
            let mut all: IndexSet<_> =
                values.first().map(|real| real[index].clone()).into_iter().collect();
            all.extend(clues.fitting_values[index].iter().copied().map(str::to_owned));
            all.extend(clues.splits_lists.then(|| "1,2,0.5,1,1".to_owned()));
            all.insert(COMMON_VALUES[0].to_owned());
            all.extend(clues.event_values[index].iter().take(MAX_VALUES_PER_EVENT).cloned());
            all.extend(COMMON_VALUES.map(str::to_owned));
            all
        });
        // Each value once beside a plain one, before any pair of them.
        let mut pairs: Vec<_> =
            (0..firsts.len()).flat_map(|a| (0..seconds.len()).map(move |b| (a, b))).collect();
        pairs.sort_by_key(|&(a, b)| (a.min(b), a.max(b)));
        values.extend(pairs.into_iter().map(|(a, b)| [firsts[a].clone(), seconds[b].clone()]));
        values
    }
}

fn song(chart: Arc<Chart>, events: Vec<ChartEvent>, difficulty: String) -> Song {
    Song { chart, events, difficulty, focus: None, alone: false }
}
