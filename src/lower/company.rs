//! Which scripts can run in one song, and what that means for moving one of them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Facts;
use crate::analysis::{Act, Analysis, Namespace, Pattern};
use crate::catalog::Dialect;
use crate::project::{Mod, Role, Script};

/// All scripts of a mod.
pub struct Cast<'a> {
    pub game_mod: &'a Mod,
    members: Vec<Member<'a>>,
    /// The values of all chart events, split into words and path segments.
    event_words: FxHashSet<String>,
    /// The mod has HScript or Python scripts, which can reach any tag.
    has_other_languages: bool,
}

struct Member<'a> {
    facts: Facts<'a>,
    /// The charts that load it, by number.
    charts: FxHashSet<usize>,
    /// The scripts that load, call or ask for it by name, each with whether that needs it to be a `.lua`.
    namers: Vec<(usize, bool)>,
    runs_anywhere: bool,
    loads_twice: bool,
}

/// One script, with those that can run beside it.
pub struct Company<'a> {
    pub cast: &'a Cast<'a>,
    pub own: &'a Facts<'a>,
    /// Its own second instance, if it has one, is among them.
    pub others: Vec<Neighbour<'a>>,
    /// See [`super::Request::in_step`].
    pub is_in_step: bool,
}

pub struct Neighbour<'a> {
    pub facts: &'a Facts<'a>,
    /// It is a `.lua` and stays one.
    pub stays_lua: bool,
    /// It is being migrated too.
    pub moves: bool,
    /// A chart of the mod loads both; otherwise one only could.
    pub shares_a_song: bool,
    /// It names this script, with whether that needs it to be a `.lua`.
    pub names_it: Option<bool>,
}

impl<'a> Cast<'a> {
    pub fn new(
        game_mod: &'a Mod,
        scripts: impl Iterator<Item = (&'a Script, &'a Analysis<'a>)>,
    ) -> Self {
        let facts: Vec<_> = scripts.map(|(script, analysis)| Facts::of(script, analysis)).collect();
        let named: Vec<_> = facts
            .iter()
            .enumerate()
            .flat_map(|(at, f)| {
                f.named_scripts().map(move |(name, needs_lua)| (name, (at, needs_lua)))
            })
            .collect();
        let mut charts: FxHashMap<String, FxHashSet<usize>> = FxHashMap::default();
        let (mut event_words, mut repeated) = (FxHashSet::default(), FxHashSet::default());
        let files = game_mod.songs().into_iter().flat_map(|song| song.charts);
        for (number, chart) in
            files.filter_map(|(_, file)| game_mod.files().chart(&file).ok()).enumerate()
        {
            for script in game_mod.loads_for(&chart) {
                if !charts.entry(script.key.clone()).or_default().insert(number) {
                    repeated.insert(script.key);
                }
            }
            for event in game_mod.files().events(&chart).unwrap_or_default() {
                let values =
                    [&event.value1, &event.value2].map(|value| value.split(['.', ',', '[']));
                event_words.extend(values.into_iter().flatten().map(|word| word.trim().to_owned()));
            }
        }
        let namers_of = |own: &Facts| {
            let namers = named.iter().filter(|(name, (namer, _))| {
                names_script(name, own.script)
                    && (name.exact().is_some()
                        || may_be_told(&facts[*namer], own.script, &facts, &event_words))
            });
            namers.map(|(_, namer)| *namer).collect()
        };
        let namers: Vec<_> = facts.iter().map(namers_of).collect();
        let reloaded: Vec<_> = facts.iter().flat_map(Facts::reloaded_scripts).collect();
        let members = facts.into_iter().zip(namers).map(|(facts, namers)| Member {
            charts: charts.remove(&facts.script.key).unwrap_or_default(),
            namers,
            runs_anywhere: facts.script.role == Role::Global,
            loads_twice: matches!(facts.script.role, Role::NoteType(_))
                || repeated.contains(&facts.script.key)
                || reloaded.iter().any(|name| names_script(name, facts.script)),
            facts,
        });
        let mut cast = Self {
            game_mod,
            members: members.collect(),
            event_words,
            has_other_languages: has_other_languages(game_mod),
        };
        cast.follow_loaders();
        cast
    }

    /// A script that no chart loads runs where the scripts that name it do.
    fn follow_loaders(&mut self) {
        let unloaded: Vec<_> =
            (0..self.members.len()).filter(|&at| self.members[at].charts.is_empty()).collect();
        // Twice, for a script that a loaded one loads.
        for &at in unloaded.iter().chain(&unloaded) {
            for (namer, _) in self.members[at].namers.clone() {
                let (charts, runs_anywhere) =
                    (self.members[namer].charts.clone(), self.members[namer].runs_anywhere);
                self.members[at].charts.extend(charts);
                self.members[at].runs_anywhere |= runs_anywhere;
            }
        }
    }

    pub fn company(
        &'a self,
        index: usize,
        moving: &BTreeSet<usize>,
        in_step: &BTreeSet<String>,
    ) -> Company<'a> {
        let own = &self.members[index];
        let others = self.members.iter().enumerate().filter(|&(at, other)| match at == index {
            true => own.loads_twice,
            false => own.can_meet(other) || own.namers.iter().any(|(namer, _)| *namer == at),
        });
        let others = others.map(|(at, other)| Neighbour {
            facts: &other.facts,
            stays_lua: other.facts.script.dialect == Dialect::Lua && !moving.contains(&at),
            moves: moving.contains(&at),
            shares_a_song: at == index
                || own.runs_anywhere
                || other.runs_anywhere
                || !own.charts.is_disjoint(&other.charts)
                || own.facts.script.role == other.facts.script.role,
            names_it: own
                .namers
                .iter()
                .filter(|(namer, _)| *namer == at)
                .map(|(_, needs_lua)| *needs_lua)
                .max(),
        });
        let is_in_step = in_step.contains(&own.facts.script.key);
        Company { cast: self, own: &own.facts, others: others.collect(), is_in_step }
    }
}

impl Member<'_> {
    fn can_meet(&self, other: &Self) -> bool {
        let roles = [self, other]
            .map(|m| if !m.namers.is_empty() { &Role::Global } else { &m.facts.script.role });
        match roles {
            [Role::NeverLoaded(_) | Role::State(_), _]
            | [_, Role::NeverLoaded(_) | Role::State(_)] => false,
            [Role::Song(a), Role::Song(b)] | [Role::Stage(a), Role::Stage(b)] => {
                a.eq_ignore_ascii_case(b)
            }
            [Role::Song(_), Role::Stage(_)] => {
                self.charts.is_empty() || !self.charts.is_disjoint(&other.charts)
            }
            [Role::Stage(_), Role::Song(_)] => other.can_meet(self),
            _ => true,
        }
    }
}

/// Whether a name given to `addLuaScript`, `require` or the like may be this script.
fn names_script(name: &Pattern, script: &Script) -> bool {
    let stems = [&script.key, &script.engine_path].map(|path| path.to_lowercase());
    let is_wild = name.is_anything() && !matches!(script.role, Role::NeverLoaded(_));
    script.dialect == Dialect::Lua
        && !is_wild
        && stems.iter().any(|path| {
            let stem = path.strip_suffix(".lua").unwrap_or(path);
            name.matches(path) || name.matches(stem) || name.matches(&stem.replace('/', "."))
        })
}

/// An event script that computes a name can only get it from a chart, or from a script's text.
fn may_be_told(namer: &Facts, script: &Script, all: &[Facts], words: &FxHashSet<String>) -> bool {
    let Role::Event(event) = &namer.script.role else { return true };
    let stem = script.key.rsplit(['/', '.']).nth(1).unwrap_or_default().to_lowercase();
    let tells = |facts: &Facts| {
        let is_involved = facts.script.key == namer.script.key
            || facts.names(Namespace::Event, Act::Use).any(|name| name.matches(event));
        is_involved && facts.analysis.ast.source.to_lowercase().contains(&stem)
    };
    let ends_in_stem =
        |word: &String| word.rsplit('/').next().is_some_and(|last| last.to_lowercase() == stem);
    words.iter().any(ends_in_stem) || all.iter().any(tells)
}

fn has_other_languages(game_mod: &Mod) -> bool {
    let songs = game_mod
        .files()
        .list(&game_mod.engine_path("data"))
        .into_iter()
        .map(|song| format!("data/{}", song.name));
    let folders =
        songs.chain(["scripts", "stages", "characters", "custom_events"].map(String::from));
    folders.flat_map(|folder| game_mod.files().list(&game_mod.engine_path(&folder))).any(|entry| {
        entry
            .name
            .rsplit_once('.')
            .is_some_and(|(_, ending)| ["hx", "hscript", "hsc", "hxs", "py"].contains(&ending))
    })
}

impl<'a> Company<'a> {
    pub fn everyone(&self) -> impl Iterator<Item = &'a Facts<'a>> {
        std::iter::once(self.own).chain(self.others.iter().map(|other| other.facts))
    }

    /// Whether something outside this script may look the tag up.
    pub fn may_reach(&self, tag: &str) -> bool {
        let mentions = |facts: &Facts| {
            facts
                .analysis
                .summary
                .mentions
                .iter()
                .any(|m| m.namespace.holds_objects() && m.name.matches(tag))
        };
        self.cast.has_other_languages
            || self.cast.event_words.contains(tag)
            || self.everyone().any(|facts| facts.reaches_any_tag)
            || self.others.iter().any(|other| mentions(other.facts))
    }

    /// Whether another script may destroy the tag's object, or put another in its place.
    pub fn may_replace(&self, tag: &str) -> bool {
        self.others.iter().any(|Neighbour { facts, .. }| {
            let made = facts
                .names(Namespace::Sprite, Act::Make)
                .chain(facts.names(Namespace::Text, Act::Make));
            let is_told =
                || self.cast.event_words.contains(tag) || facts.analysis.ast.source.contains(tag);
            made.chain(&facts.removed)
                .any(|name| name.matches(tag) && (!name.is_anything() || is_told()))
                || facts.has_haxe
                    && facts.analysis.ast.source.contains("modchart")
                    && facts.haxe_mentions(tag)
        })
    }

    /// Whether another script may destroy the tag's object and leave the tag empty.
    pub fn may_destroy(&self, tag: &str) -> bool {
        let is_named = self.others.iter().any(|other| {
            other.facts.has_haxe || other.facts.removed.iter().any(|name| name.matches(tag))
        });
        is_named && self.may_replace(tag)
    }

    /// Another script of the same song that holds back the countdown.
    pub fn rival_blocker(&self) -> Option<&str> {
        let rival =
            self.others.iter().find(|other| other.shares_a_song && other.facts.blocks_countdown)?;
        Some(&rival.facts.script.key)
    }
}
