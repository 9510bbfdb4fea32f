//! Who loads each script, and so which scripts can run at the same time.

use super::{ModIndex, ScriptContext};
use crate::analysis::summary::SCRIPT_MEMBERS;
use crate::analysis::{Act, Mention, Namespace, Pattern};
use crate::catalog::{self, Dialect, Meaning};
use crate::project::{NeverLoaded, Role, Script};

/// A script's name in `addLuaScript`, `require`, `callScript` or the like.
pub(super) struct Reference {
    script: usize,
    /// Its place among the script's mentions.
    mention: usize,
    name: Pattern,
    /// Whether the name may start above the mod's folder.
    is_from_above: bool,
}

impl Reference {
    fn new(script: ScriptContext, place: usize, mention: &Mention) -> Self {
        let name = without_separators(&mention.name);
        let is_from_above = name.prefix().starts_with("mods") || name.prefix().is_empty();
        Self { script: script.place, mention: place, name, is_from_above }
    }
}

/// A name may be written with dots, as in `require`, or with either slash.
fn without_separators(name: &Pattern) -> Pattern {
    name.to_lowercase().without('.').without('/').without('\\')
}

impl ModIndex {
    fn references(&self) -> &[Reference] {
        self.references.get_or_init(|| {
            let names_a_script = |name: &&str| {
                let meanings = catalog::meanings(name).iter();
                meanings
                    .copied()
                    .any(|it| matches!(it, Meaning::NewScript | Meaning::Script | Meaning::Module))
            };
            let functions = catalog::functions().map(|it| it.name).filter(names_a_script);
            let words: Vec<_> = functions.chain(SCRIPT_MEMBERS).collect();
            let references = self.holding(&words).flat_map(|script| {
                let mentions = script.parsed().alone().summary.mentions.iter().enumerate();
                mentions
                    .filter(|(_, it)| it.namespace == Namespace::Script)
                    .map(move |(mention, it)| Reference::new(script, mention, it))
            });
            references.collect()
        })
    }
}

impl<'a> ScriptContext<'a> {
    /// Each mention that may be of this script, with the script that has it.
    /// One that loads it has [`Act::Make`].
    pub fn named_by(self) -> impl Iterator<Item = (Self, &'a Mention)> {
        let references = self.index.references();
        let places = self.entry().named_by.get_or_init(|| {
            let is_own = |&place: &usize| self.may_be_named(&references[place]);
            (0..references.len()).filter(is_own).collect()
        });
        places.iter().map(move |&place| {
            let Reference { script, mention, .. } = references[place];
            let script = self.index.at(script);
            (script, &script.parsed().alone().summary.mentions[mention])
        })
    }

    /// Its path below its mod, without and with its extension.
    fn spellings(self) -> [&'a str; 2] {
        let Script { key, engine_path, role, .. } = self.script();
        // The key of another mod's script is its whole engine path.
        let folders = if matches!(role, Role::Song(_)) { 2 } else { 1 };
        let start = key.rmatch_indices('/').nth(folders).filter(|_| key == engine_path);
        let key = &key[start.map_or(0, |(at, _)| at + 1)..];
        [key.rsplit_once('.').map_or(key, |(stem, _)| stem).trim_end_matches("/init"), key]
    }

    /// The scripts that one of this script's mentions may be of.
    pub fn scripts_named(self, mention: &Mention) -> impl Iterator<Item = Self> + use<'a> {
        let mentions = self.parsed().alone().summary.mentions.iter().enumerate();
        let same =
            mentions.filter(|(_, it)| it.namespace == Namespace::Script && it.expr == mention.expr);
        let references: Vec<_> = same.map(|(place, it)| Reference::new(self, place, it)).collect();
        self.index.scripts().filter(move |other| references.iter().any(|it| other.may_be_named(it)))
    }

    fn may_be_named(self, reference: &Reference) -> bool {
        let (role, name) = (&self.script().role, &reference.name);
        let namer = self.index.at(reference.script);
        // A wholly unknown name is taken to be for a script that has no other way to load.
        if *role == Role::NeverLoaded(NeverLoaded::TextExtension)
            || (name.is_anything() && (role.is_test() || !matches!(role, Role::NeverLoaded(_))))
            || (self.script().dialect, namer.script().dialect) == (Dialect::LScript, Dialect::Lua)
        {
            return false;
        }
        let [below, from_above] = self.parsed().own_names.get_or_init(|| {
            let below = self.spellings().map(|it| without_separators(&Pattern::exactly(it)));
            let from_above = below.each_ref().map(|it| Pattern::anything().followed_by(it));
            [below, from_above]
        });
        let own_names = if reference.is_from_above { from_above } else { below };
        own_names.iter().any(|own| own.may_equal(name))
            && (name.exact().is_some() || namer.may_be_told_of(self))
    }

    /// An event's script that computes a script's name gets it from a chart, or from a script's strings.
    fn may_be_told_of(self, other: Self) -> bool {
        let Role::Event(event) = &self.script().role else { return true };
        let (charts, [path, _]) = (self.index.charts(), other.spellings());
        let stem = path.rsplit('/').next().unwrap_or(path);
        let tells = |it: Self| {
            let analysis = it.parsed().alone();
            let mut triggered = analysis.names(Namespace::Event, Act::Use);
            (it == self || triggered.any(|name| name.matches(event)))
                && analysis.lists_in_a_string(stem)
        };
        let triggers = self.index.holding(&["triggerEvent"]);
        charts.readable.is_empty()
            || !charts.unreadable.is_empty()
            || charts.events_name_file(stem)
            || [self].into_iter().chain(triggers).any(tells)
    }

    fn loaders(self) -> impl Iterator<Item = Self> {
        self.named_by().filter(|(_, it)| it.act == Act::Make).map(|(loader, _)| loader)
    }

    /// Whether a script, or Haxe code, has its name in a call that loads it.
    pub fn has_loader(self) -> bool {
        self.loaders().next().is_some() || self.is_named_in_haxe()
    }

    fn is_named_in_haxe(self) -> bool {
        self.spellings().iter().any(|name| {
            let quotes =
                |it: Self| it.may_have_haxe() && it.parsed().alone().haxe_words().quotes(name);
            self.index.other_languages().quotes(name) || self.index.quoting(name).any(quotes)
        })
    }

    /// Another mod's stage, character, event or note type needs a chart of this mod to name it.
    fn is_loaded_by_engine(self) -> bool {
        let script = self.script();
        match script.role {
            // `lscriptc test` loads a test as the engine loads a song's script.
            Role::NeverLoaded(_) => script.role.is_test(),
            Role::Global | Role::Song(_) | Role::Lone | Role::State(_) => true,
            _ => script.key != script.engine_path || !self.charts().is_empty(),
        }
    }

    pub(super) fn charts(self) -> &'a [usize] {
        self.index.charts().loading(&self.script().engine_path)
    }

    /// The scripts that the engine loads and that lead to this one: itself, its loaders, and theirs.
    fn entry_scripts(self) -> impl Iterator<Item = Self> {
        let places = self.entry().entry_scripts.get_or_init(|| {
            let (mut found, mut next) = (vec![self], 0);
            while let Some(&script) = found.get(next) {
                for loader in script.loaders() {
                    found.extend((!found.contains(&loader)).then_some(loader));
                }
                next += 1;
            }
            found.retain(|it| it.is_loaded_by_engine() || it.is_named_in_haxe());
            found.into_iter().map(|it| it.place).collect()
        });
        places.iter().map(move |&place| self.index.at(place))
    }

    /// Whether the engine loads it, or a script that is itself loaded.
    pub fn is_loaded(self) -> bool {
        self.is_loaded_by_engine() || self.entry_scripts().next().is_some()
    }

    /// Whether both can be loaded at one time. Any song may get any event, note type or character.
    pub fn can_meet(self, other: Self) -> bool {
        // Most pairs need no search for loaders.
        (self.is_loaded_by_engine() && other.is_loaded_by_engine() && self.roles_meet(other))
            || self.entry_scripts().any(|a| other.entry_scripts().any(|b| a.roles_meet(b)))
    }

    fn roles_meet(self, other: Self) -> bool {
        match (&self.script().role, &other.script().role) {
            (Role::Song(a), Role::Song(b))
            | (Role::Stage(a), Role::Stage(b))
            | (Role::State(a), Role::State(b)) => a.eq_ignore_ascii_case(b),
            (Role::State(_), _) | (_, Role::State(_)) => false,
            (Role::Song(song), Role::Stage(_)) => {
                self.charts().is_empty()
                    || self.index.charts().is_unreadable(song)
                    || self.is_in_a_chart_with(other)
            }
            (Role::Stage(_), Role::Song(_)) => other.roles_meet(self),
            _ => true,
        }
    }

    fn is_in_a_chart_with(self, other: Self) -> bool {
        self.index.charts().load_both(&self.script().engine_path, &other.script().engine_path)
    }

    /// Whether a song of the mod really loads both, which is more than [`Self::can_meet`].
    pub fn shares_a_song(self, other: Self) -> bool {
        let together = |a: Self, b: Self| {
            let roles = [&a.script().role, &b.script().role];
            roles[0] == roles[1] || roles.contains(&&Role::Global) || a.is_in_a_chart_with(b)
        };
        self.entry_scripts().any(|a| other.entry_scripts().any(|b| together(a, b)))
    }

    /// Whether two copies of it can run: a note type, an event that a chart spells in two ways,
    /// or a script that is loaded with `addLuaScript(name, true)`.
    pub fn loads_twice(self) -> bool {
        let is_forced = |(loader, name): (Self, &Mention)| {
            let ast = loader.parsed().alone().ast;
            let flag = ast[name.expr].parent.and_then(|call| ast.args(call).get(1));
            name.act == Act::Make && flag.is_some_and(|&flag| ast.code(flag) != "false")
        };
        matches!(self.script().role, Role::NoteType(_))
            || self.index.charts().load_twice(&self.script().engine_path)
            || self.named_by().any(is_forced)
    }

    /// Whether `other` can run beside this script. For a file that nothing loads, any script may.
    pub fn may_run_beside(self, other: Self) -> bool {
        !self.is_loaded() || self.can_meet(other)
    }

    /// The other scripts that can run beside it, and itself if it loads twice.
    /// One that Luau rejects never runs.
    pub fn beside(self) -> impl Iterator<Item = Self> {
        let places = self.entry().beside.get_or_init(|| {
            let meets =
                |&it: &Self| if it == self { self.loads_twice() } else { self.can_meet(it) };
            let runs = |it: &Self| it.syntax_error().is_none_or(|error| !error.rejected_by_luau);
            self.index.scripts().filter(meets).filter(runs).map(|it| it.place).collect()
        });
        places.iter().map(move |&place| self.index.at(place))
    }
}
