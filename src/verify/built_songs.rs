//! Short songs that are built for some scripts, from the title, stage and characters of a real one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::json;

use super::chart;
use super::goals::ScriptGoals;
use super::input_hints::InputHints;
use super::real_songs::RealSong;
use super::scenario::Scenario;
use super::variations::{self, PLAIN, Variation};
use crate::host::{Song, Subject};
use crate::project::{Chart, ChartEvent, Role};

/// Milliseconds from one built event to the next.
const EVENT_GAP: f64 = 300.0;
/// Seconds in which the last event's tweens and timers can end.
const AFTER_EVENTS: f64 = 6.0;
/// Seconds for the countdown and the song's end, and the same if a script may delay them.
const COUNTDOWN: f64 = 3.0;
const HELD_COUNTDOWN: f64 = 10.0;
const STATE_FPS: u32 = 30;
const MAX_EVENTS: usize = 120;
const MAX_VALUES_PER_EVENT: usize = 48;
const MAX_NAMES: usize = 12;
/// Tried as any event's values.
const COMMON_VALUES: [&str; 5] = ["1", "0.5", "", "2", "0"];
/// Each field of a chart that holds a name, and what scripts call it.
const NAME_FIELDS: [(&str, &[&str]); 6] = [
    ("song", &["songname", "cursong", "song.song", "songpath"]),
    ("stage", &["stage"]),
    ("player1", &["boyfriendname", "bfname", "boyfriend.curcharacter", "player1"]),
    ("player2", &["dadname", "dad.curcharacter", "player2"]),
    ("gfVersion", &["gfname", "gf.curcharacter"]),
    ("difficulty", &["difficulty"]),
];

/// A script with code that a built song should reach.
pub(super) struct CoverageGoal<'a> {
    pub name: &'a str,
    pub script: &'a ScriptGoals,
    /// The latest step that this code waits for.
    pub step: u32,
}

/// Where a built song takes its title, stage and characters from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Setting {
    /// The index of a real song.
    model: Option<usize>,
    role: Option<Role>,
    focus: Option<String>,
}

impl Setting {
    pub fn of_song(index: usize) -> Self {
        Self { model: Some(index), role: None, focus: None }
    }
}

pub(super) struct Builder<'a> {
    songs: &'a [RealSong],
    scripts: &'a BTreeMap<String, ScriptGoals>,
}

impl<'a> Builder<'a> {
    pub fn new(songs: &'a [RealSong], scripts: &'a BTreeMap<String, ScriptGoals>) -> Self {
        Self { songs, scripts }
    }

    /// Not where one of the scripts has a pause menu of its own, which a short pause might never leave.
    pub fn add_short_pauses<'n>(
        &self,
        scenario: &mut Scenario,
        names: impl Iterator<Item = &'n str>,
    ) {
        if !self.any_may_stop("onpause", names) {
            variations::add_short_pauses(&mut scenario.options);
        }
    }

    /// Whether one of the scripts has both this callback, in lower case, and `Function_Stop`.
    fn any_may_stop<'n>(&self, callback: &str, names: impl Iterator<Item = &'n str>) -> bool {
        let mut all_words = names.filter_map(|name| Some(&self.scripts.get(name)?.hints.words));
        all_words.any(|words| words.contains(callback) && words.contains("function_stop"))
    }

    /// Scripts that can share a built song, by its setting.
    pub fn groups<'g>(
        &self,
        goals: impl Iterator<Item = CoverageGoal<'g>>,
    ) -> BTreeMap<Setting, Vec<CoverageGoal<'g>>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for goal in goals {
            let role = &goal.script.role;
            let loading = self.songs.iter().position(|song| song.loads.contains_key(goal.name));
            let is_own = |index: &usize| self.songs[*index].other_mod.is_none();
            let model = loading.filter(|index| *role != Role::Global || !is_own(index));
            let shares_song = model.is_some() && matches!(role, Role::Song(_) | Role::Stage(_));
            let focus =
                matches!(role, Role::Lone | Role::NeverLoaded(_)).then(|| goal.name.to_owned());
            let setting = Setting { model, role: (!shares_song).then(|| role.clone()), focus };
            groups.entry(setting).or_default().push(goal);
        }
        groups
    }

    /// `None` if there are no scripts, or the variation has nothing to offer them.
    pub fn build(&self, at: &Setting, group: &[CoverageGoal], how: &Variation) -> Option<Scenario> {
        group.first().and_then(|_| self.scenario(at, group, how, &[]))
    }

    /// A song that loads the scripts of the setting, and waits for none of their code.
    pub fn build_short(&self, at: &Setting, how: &Variation) -> Option<Scenario> {
        self.scenario(at, &[], how, &[]).filter(|it| matches!(it.subject, Subject::Song(_)))
    }

    /// Songs with the titles, stages, characters and difficulties that the scripts ask for.
    pub fn build_with_names(&self, at: &Setting, group: &[CoverageGoal]) -> Vec<Scenario> {
        let asked = NAME_FIELDS.map(|(field, subjects)| {
            let texts = group.iter().flat_map(|goal| goal.script.hints.compared_with(subjects));
            (field, texts.collect::<IndexSet<_>>())
        });
        let names = (0..MAX_NAMES).map(|turn| {
            let fields = asked.iter();
            fields
                .filter_map(|(field, texts)| Some((*field, texts.get_index(turn)?.as_str())))
                .collect()
        });
        let names = names.take_while(|names: &Vec<_>| !names.is_empty());
        names.filter_map(|names| self.scenario(at, group, &PLAIN, &names)).collect()
    }

    fn scenario(
        &self,
        setting: &Setting,
        group: &[CoverageGoal],
        variation: &Variation,
        names: &[(&str, &str)],
    ) -> Option<Scenario> {
        let scripts: Vec<_> = group.iter().map(|goal| goal.script).collect();
        let hints: Vec<_> = scripts.iter().map(|script| &script.hints).collect();
        let is_plain = variation.name == PLAIN.name && names.is_empty();
        let how =
            names.iter().fold(variation.name.to_owned(), |how, (_, name)| format!("{how}, {name}"));
        let (mut scenario, seconds) = match &setting.role {
            Some(Role::State(name)) => {
                let subject = Subject::State(name.clone());
                (Scenario::new(format!("state {name} ({how})"), subject, STATE_FPS), AFTER_EVENTS)
            }
            _ => {
                let listed = hints
                    .iter()
                    .filter(|it| is_plain && setting.model.is_none() && it.mentions(&["curstep"]));
                let steps = group.iter().map(|it| it.step).chain(listed.map(|it| it.listed_step));
                let limit = if is_plain { MAX_EVENTS } else { MAX_EVENTS / 4 };
                let events = self.events(setting, &hints, limit);
                self.song(setting, &hints, events, steps.max().unwrap_or(0), names, &how)?
            }
        };
        let beside = setting.model.iter().flat_map(|&index| self.songs[index].loads.keys());
        let own = group.iter().map(|goal| goal.name);
        let loaded = beside.chain(self.globals()).map(String::as_str).chain(own);
        if is_plain && matches!(scenario.subject, Subject::Song(_)) {
            self.add_short_pauses(&mut scenario, loaded.clone());
        }
        let may_wait = is_plain || self.any_may_stop("onstartcountdown", loaded);
        scenario.options.seconds =
            Some(seconds + if may_wait { HELD_COUNTDOWN } else { COUNTDOWN });
        scenario.spawns_late = !is_plain;
        scenario.options.seed = variation.seed;
        variations::set(&mut scenario.options, "practice=true");
        (variation.apply)(&mut scenario.options, &scripts, seconds).then_some(scenario)
    }

    fn globals(&self) -> impl Iterator<Item = &String> + Clone {
        self.scripts.iter().filter(|(_, it)| it.role == Role::Global).map(|(name, _)| name)
    }

    /// Gives the song's length in seconds too.
    fn song(
        &self,
        setting: &Setting,
        hints: &[&InputHints],
        guesses: Vec<ChartEvent>,
        step: u32,
        names: &[(&str, &str)],
        how: &str,
    ) -> Option<(Scenario, f64)> {
        let model = setting.model.map(|index| &self.songs[index]);
        let real = model.map(|model| &model.song);
        let mut fields =
            model.map_or_else(|| chart::fields(&Chart::built_in()), |it| it.fields().clone());
        fields["difficulty"] = json!(real.map_or("normal", |real| &real.difficulty));
        let mut note_types: IndexSet<_> =
            hints.iter().flat_map(|it| &it.note_types).map(String::as_str).collect();
        note_types.extend(real.iter().flat_map(|real| real.chart.note_types()));
        let (own, label) = match &setting.role {
            Some(Role::Stage(name)) => (Some(("stage", name.as_str())), Some(name)),
            Some(Role::Song(name)) => (Some(("song", name.as_str())), Some(name)),
            Some(Role::Character(name)) if real.is_none() => {
                (Some(("player2", name.as_str())), Some(name))
            }
            Some(Role::NoteType(name)) => {
                note_types.insert(name);
                (None, Some(name))
            }
            Some(Role::Event(name)) => (None, Some(name)),
            _ => (None, real.map(|real| &real.chart.song)),
        };
        names.iter().chain(&own).for_each(|(field, name)| fields[field] = json!(name));
        let seconds = guesses.last().map_or(0.0, |last| last.time / 1000.0 + AFTER_EVENTS);
        let difficulty = fields["difficulty"].as_str()?.to_owned();
        let (chart, seconds) = chart::build(fields, step, seconds, &Vec::from_iter(note_types))?;
        let label = label.map_or(String::new(), |label| format!(" for {label}"));
        let (fps, chart) = (chart::fps(&chart), Arc::new(chart));
        let song = Song { chart, events: Vec::new(), difficulty, focus: None, alone: false };
        let name = format!("a built song{label} ({how})");
        let (focus, other_mod) = (setting.focus.clone(), model.and_then(|it| it.other_mod.clone()));
        let scenario = Scenario::new(name, Subject::Song(song.into()), fps);
        Some((Scenario { focus, other_mod, guesses, ..scenario }, seconds))
    }

    /// One of each event of the model, so that its scripts load; then those that the hints suggest.
    fn events(&self, setting: &Setting, hints: &[&InputHints], limit: usize) -> Vec<ChartEvent> {
        let mut names = BTreeSet::new();
        let context = setting.model.iter().flat_map(|&index| &self.songs[index].song.events);
        // Each new character brings its script.
        let context = context.filter(|it| {
            names.insert((&it.name, (it.name == "Change Character").then_some(&it.value2)))
        });
        let mut events: Vec<_> =
            context.map(|it| [&it.name, &it.value1, &it.value2].map(String::clone)).collect();
        if let (Some(Role::Event(name)), []) = (&setting.role, hints) {
            events.push([name.as_str(), COMMON_VALUES[0], COMMON_VALUES[0]].map(str::to_owned));
        }
        let lists: Vec<_> = hints
            .iter()
            .flat_map(|hints| {
                hints.event_names.iter().map(move |name| (name, self.values(name, hints)))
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
    fn values(&self, name: &str, hints: &InputHints) -> IndexSet<[String; 2]> {
        let real =
            self.songs.iter().flat_map(|real| &real.song.events).filter(|event| event.name == name);
        let mut values: IndexSet<_> =
            real.map(|event| [event.value1.clone(), event.value2.clone()]).collect();
        values.truncate(MAX_VALUES_PER_EVENT / 4);
        let [firsts, seconds] = [0, 1].map(|index| {
            let mut all: IndexSet<_> =
                values.first().map(|real| real[index].clone()).into_iter().collect();
            all.extend(hints.fitting_values[index].iter().copied().map(str::to_owned));
            all.extend(hints.splits_lists.then(|| "1,2,0.5,1,1".to_owned()));
            all.insert(COMMON_VALUES[0].to_owned());
            all.extend(hints.event_values[index].iter().take(MAX_VALUES_PER_EVENT).cloned());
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
