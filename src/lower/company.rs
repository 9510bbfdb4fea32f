//! Which scripts can run in one song, and what that means for moving one of them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Facts;
use super::{Reason, output_key};
use crate::analysis::{Act, Analysis, Mention, Namespace, Pattern};
use crate::catalog::{self, Dialect};
use crate::project::{Mod, Overlay, Role, Script};
use crate::source::{LineIndex, Span};

/// The kinds of thing that announce their end, each with its callback.
pub const COMPLETIONS: [(Namespace, &str); 3] = [
    (Namespace::Sound, "onSoundFinished"),
    (Namespace::Timer, "onTimerCompleted"),
    (Namespace::Tween, "onTweenCompleted"),
];

/// All scripts of a mod.
pub struct Cast<'a> {
    pub home: &'a Mod,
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
    /// A script that loads, calls or asks for it by its `.lua` name.
    named_by: Option<&'a Script>,
}

/// One script, with those that can run beside it.
pub struct Company<'a> {
    pub cast: &'a Cast<'a>,
    pub own: &'a Facts<'a>,
    /// A note type's second instance is among them.
    pub others: Vec<Neighbour<'a>>,
    named_by: Option<&'a Script>,
}

pub struct Neighbour<'a> {
    pub facts: &'a Facts<'a>,
    /// It is a `.lua` and stays one.
    pub stays_lua: bool,
    /// It is being migrated too.
    pub moves: bool,
    /// A chart of the mod loads both; otherwise one only could.
    shares_a_song: bool,
}

impl<'a> Cast<'a> {
    pub fn new(
        home: &'a Mod,
        scripts: impl Iterator<Item = (&'a Script, &'a Analysis<'a>)>,
    ) -> Self {
        let facts: Vec<_> = scripts.map(|(script, analysis)| Facts::of(script, analysis)).collect();
        let named: Vec<_> =
            facts.iter().flat_map(|f| f.named_scripts().map(|name| (f.script, name))).collect();
        let mut charts: FxHashMap<String, FxHashSet<usize>> = FxHashMap::default();
        let mut event_words = FxHashSet::default();
        let files = home.songs().into_iter().flat_map(|song| song.charts);
        for (number, chart) in
            files.filter_map(|(_, file)| home.files().chart(&file).ok()).enumerate()
        {
            for script in home.scripts_for(&chart) {
                charts.entry(script.key).or_default().insert(number);
            }
            for event in home.files().events(&chart).unwrap_or_default() {
                let values =
                    [&event.value1, &event.value2].map(|value| value.split(['.', ',', '[']));
                event_words.extend(values.into_iter().flatten().map(|word| word.trim().to_owned()));
            }
        }
        let members = facts.into_iter().map(|facts| Member {
            charts: charts.remove(&facts.script.key).unwrap_or_default(),
            named_by: named
                .iter()
                .find(|(_, name)| names_script(name, facts.script))
                .map(|(by, _)| *by),
            facts,
        });
        Self {
            home,
            members: members.collect(),
            event_words,
            has_other_languages: has_other_languages(home),
        }
    }

    pub fn company(&'a self, index: usize, moving: &BTreeSet<usize>) -> Company<'a> {
        let own = &self.members[index];
        let loads_twice = matches!(own.facts.script.role, Role::NoteType(_));
        let others = self.members.iter().enumerate().filter(|&(at, other)| match at == index {
            true => loads_twice,
            false => own.can_meet(other),
        });
        let others = others.map(|(at, other)| Neighbour {
            facts: &other.facts,
            stays_lua: other.facts.script.dialect == Dialect::Lua && !moving.contains(&at),
            moves: moving.contains(&at),
            shares_a_song: at == index
                || own.runs_anywhere()
                || other.runs_anywhere()
                || !own.charts.is_disjoint(&other.charts)
                || own.facts.script.role == other.facts.script.role,
        });
        Company { cast: self, own: &own.facts, others: others.collect(), named_by: own.named_by }
    }
}

impl Member<'_> {
    fn runs_anywhere(&self) -> bool {
        let role = &self.facts.script.role;
        *role == Role::Global || self.named_by.is_some() && self.charts.is_empty()
    }

    fn can_meet(&self, other: &Self) -> bool {
        let roles = [self, other]
            .map(|m| if m.named_by.is_some() { &Role::Global } else { &m.facts.script.role });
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

fn has_other_languages(home: &Mod) -> bool {
    let songs = home
        .files()
        .list(&home.engine_path("data"))
        .into_iter()
        .map(|song| format!("data/{}", song.name));
    let folders =
        songs.chain(["scripts", "stages", "characters", "custom_events"].map(String::from));
    folders.flat_map(|folder| home.files().list(&home.engine_path(&folder))).any(|entry| {
        entry
            .name
            .rsplit_once('.')
            .is_some_and(|(_, ending)| ["hx", "hscript", "hsc", "hxs", "py"].contains(&ending))
    })
}

impl Neighbour<'_> {
    /// A listener for any tag only counts in songs that the mod has.
    fn connects(&self, listened: &Pattern, sent: &Pattern) -> bool {
        let is_vague = listened.is_anything() || sent.is_anything();
        listened.may_equal(sent) && (self.shares_a_song || !is_vague)
    }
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

    /// The neighbours that wait for the end of something that this script starts.
    pub fn listeners(&self, namespace: Namespace) -> impl Iterator<Item = &Neighbour<'a>> {
        self.others.iter().filter(move |other| {
            let mut listened = other.facts.names(namespace, Act::Listen);
            listened.any(|tag| {
                self.own.names(namespace, Act::Make).any(|sent| other.connects(tag, sent))
            })
        })
    }

    /// Each neighbour that starts something that this script waits for, with the place of the wait.
    pub fn senders(
        &self,
        namespace: Namespace,
    ) -> impl Iterator<Item = (&Neighbour<'a>, &'a Mention)> {
        let lua = self.others.iter().filter(|other| other.stays_lua || other.moves);
        lua.filter_map(move |other| {
            let mut waits = self.own.analysis.summary.all(namespace, Act::Listen);
            let heard = |wait: &&Mention| {
                other.facts.names(namespace, Act::Make).any(|sent| other.connects(&wait.name, sent))
            };
            Some((other, waits.find(heard)?))
        })
    }

    pub fn partners(&self) -> Vec<String> {
        let senders = COMPLETIONS.into_iter().flat_map(|(namespace, _)| self.senders(namespace));
        let keys: BTreeSet<_> = senders.map(|(sender, _)| &sender.facts.script.key).collect();
        keys.into_iter().filter(|key| **key != self.own.script.key).cloned().collect()
    }

    /// What keeps this script a `.lua`, whatever its code can become.
    pub fn obstacles(&self) -> Vec<Reason> {
        if self.own.script.dialect == Dialect::LScript {
            return Vec::new();
        }
        let lines = LineIndex::new(&self.own.analysis.ast.source);
        let reason =
            |span: Span, kind, message| Reason { line: lines.line(span.start()), kind, message };
        let mut reasons: Vec<_> = self
            .fixed_place()
            .map(|(kind, why)| reason(Span::empty(0), kind, why))
            .into_iter()
            .collect();
        for (namespace, callback) in COMPLETIONS {
            reasons.extend(self.senders(namespace).filter(|(sender, _)| sender.stays_lua).map(
                |(sender, wait)| {
                    let key = &sender.facts.script.key;
                    reason(
                        wait.span,
                        "held-back",
                        format!("`{callback}` waits for {key}, which stays .lua"),
                    )
                },
            ));
        }
        for function in self.own.analysis.summary.all(Namespace::Function, Act::Make) {
            let is_callback =
                function.name.exact().is_some_and(|name| catalog::callback(name).is_some());
            let calls = |facts: &&Facts| {
                facts
                    .names(Namespace::Function, Act::Use)
                    .any(|name| name.may_equal(&function.name) && !name.is_anything())
            };
            if let Some(caller) =
                self.others.iter().map(|other| other.facts).find(calls).filter(|_| !is_callback)
            {
                let message = format!(
                    "{} calls `{}`, and such calls reach only .lua",
                    caller.script.key, function.name
                );
                reasons.push(reason(function.span, "called-by-name", message));
            }
        }
        reasons
    }

    /// Why the engine would not load a `.lscript` in this script's place.
    fn fixed_place(&self) -> Option<(&'static str, String)> {
        let (home, script) = (self.cast.home, self.own.script);
        if let Role::Character(_) = script.role {
            return Some((
                "character-script",
                "the engine loads only .lua for a character".to_owned(),
            ));
        }
        if let Some(by) = self.named_by {
            return Some((
                "named-by-script",
                format!("{} names it, and that finds only .lua files", by.key),
            ));
        }
        let mut overlay = Overlay::default();
        overlay.hide(&script.engine_path);
        let files = home.files().with_overlay(&overlay);
        let rival = files.find(&script.key).or_else(|| files.find(&output_key(&script.key)))?;
        Some((
            "shadowing",
            format!("{} has the same name, so a rename changes which scripts load", rival.path),
        ))
    }
}
