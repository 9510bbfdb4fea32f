//! The names that a script shares with the rest of its mod.

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::hash;
use super::{
    Access, Analysis, COMPLETIONS, Form, Key, Pattern, PsychCall, Root, Step, Ty, Usage, VarKind,
    Write,
};
use crate::catalog::{self, Changes, Dialect, Meaning};
use crate::source::Span;
use crate::source::ast::{ExprId, ExprKind, TableKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Namespace {
    Sprite,
    Text,
    Video,
    /// A key of the state's `variables`: `setVar`, or `global` in a `.lscript`.
    Variable,
    /// A name that may be a sprite, a text, a video or a variable.
    Object,
    Tween,
    Timer,
    Sound,
    Shader,
    /// On any object; [`Mention::owner`] says which.
    Animation,
    Modifier,
    /// Made: a global function of this script. Used: called in other scripts.
    Function,
    /// A global that is set in, or read from, other scripts.
    Global,
    /// Made: loaded by `addLuaScript` or `require`. As the script writes it.
    Script,
    Event,
    /// The name is the source text.
    Haxe,
}

impl Namespace {
    pub fn holds_objects(self) -> bool {
        self <= Self::Object
    }

    /// The class of what is made under such a tag.
    pub fn object_type(self) -> Ty {
        match self {
            Self::Sprite => Ty::instance("psych.script.ModchartSprite"),
            Self::Text => Ty::instance("psych.script.ModchartText"),
            _ => Ty::Unknown,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Act {
    Make,
    Use,
    /// Puts on screen.
    Show,
    /// May destroy it.
    Remove,
    /// Only asks whether it exists.
    Probe,
    /// Waits for its completion. The name is unknown if the callback does more than compare the tag.
    Listen,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub namespace: Namespace,
    pub act: Act,
    pub name: Pattern,
    /// The argument, or the proxy chain.
    pub expr: ExprId,
    pub span: Span,
    /// The object of an animation.
    pub owner: Option<Pattern>,
}

impl Mention {
    /// Whether it makes something whose name is known at least in part.
    pub fn makes_by_name(&self) -> bool {
        self.act == Act::Make && !self.name.is_anything()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub mentions: Vec<Mention>,
    /// Places in `mentions`: those with holes, then the exact ones by name.
    by_name: Vec<usize>,
    /// How many of those have holes.
    open: usize,
    /// For the hash of each exact name, its first place in `by_name`.
    starts: FxHashMap<u64, usize>,
}

impl Summary {
    pub(super) fn new(mentions: Vec<Mention>) -> Self {
        let mut seen = FxHashSet::with_capacity_and_hasher(mentions.len(), Default::default());
        let is_first = |&index: &usize| {
            let Mention { namespace, act, name, owner, .. } = &mentions[index];
            *act == Act::Make || seen.insert((namespace, act, name, owner))
        };
        let mut by_name: Vec<usize> = (0..mentions.len()).filter(is_first).collect();
        by_name.sort_by_cached_key(|&index| mentions[index].name.exact());
        let open = by_name.partition_point(|&index| mentions[index].name.exact().is_none());
        let exact = by_name.iter().enumerate().skip(open).rev();
        let starts = exact.map(|(at, &index)| (hash(mentions[index].name.prefix()), at)).collect();
        Self { mentions, by_name, open, starts }
    }

    /// The mentions that may be of this name, the exact ones first.
    /// Of equal uses, only the first is given.
    pub fn matching<'s>(&'s self, name: &Pattern) -> impl Iterator<Item = &'s Mention> {
        self.near(name).filter(|mention| mention.name.may_equal(name))
    }

    /// The first of [`Self::matching`] that passes the test.
    pub fn find(&self, name: &Pattern, test: impl Fn(&Mention) -> bool) -> Option<&Mention> {
        self.near(name).find(|mention| test(mention) && mention.name.may_equal(name))
    }

    /// The names that the script may give to a new thing of this kind and name.
    pub fn made<'s>(
        &'s self,
        kind: Namespace,
        name: &Pattern,
    ) -> impl Iterator<Item = &'s Pattern> {
        // The kind is tested first: comparing two patterns costs far more.
        let made = self.near(name).filter(move |it| (it.namespace, it.act) == (kind, Act::Make));
        made.map(|it| &it.name).filter(|made| made.may_equal(name))
    }

    /// The mentions whose names start as this one does, and all that are not exact.
    fn near<'s>(&'s self, name: &Pattern) -> impl Iterator<Item = &'s Mention> {
        let mention = |index: &usize| &self.mentions[*index];
        let (prefix, is_exact) = (name.prefix(), name.exact().is_some());
        let (open, exact) = self.by_name.split_at(self.open);
        let later = match is_exact {
            true => self.starts.get(&hash(prefix)).map_or(&[][..], |&at| &self.by_name[at..]),
            false => &exact[exact.partition_point(|it| mention(it).name.prefix() < prefix)..],
        };
        let near = later.iter().map(mention).take_while(move |mention| match is_exact {
            true => mention.name == *name,
            false => mention.name.prefix().starts_with(prefix),
        });
        near.chain(open.iter().map(mention))
    }

    pub fn all(&self, namespace: Namespace, act: Act) -> impl Iterator<Item = &Mention> {
        self.mentions
            .iter()
            .filter(move |mention| mention.namespace == namespace && mention.act == act)
    }
}

fn classify(meaning: Meaning) -> Option<(Namespace, Act)> {
    use Namespace::*;
    Some(match meaning {
        Meaning::NewSprite => (Sprite, Act::Make),
        Meaning::NewText => (Text, Act::Make),
        Meaning::NewVideo => (Video, Act::Make),
        Meaning::NewVariable => (Variable, Act::Make),
        Meaning::NewTween => (Tween, Act::Make),
        Meaning::NewTimer => (Timer, Act::Make),
        Meaning::NewSound => (Sound, Act::Make),
        Meaning::NewShader => (Shader, Act::Make),
        Meaning::NewAnimation => (Animation, Act::Make),
        Meaning::NewModifier => (Modifier, Act::Make),
        Meaning::NewGlobal => (Global, Act::Make),
        Meaning::NewScript | Meaning::Module => (Script, Act::Make),
        Meaning::Probe => (Object, Act::Probe),
        Meaning::Variable => (Variable, Act::Use),
        Meaning::Tween => (Tween, Act::Use),
        Meaning::Timer => (Timer, Act::Use),
        Meaning::SoundTag => (Sound, Act::Use),
        Meaning::Animation => (Animation, Act::Use),
        Meaning::Modifier => (Modifier, Act::Use),
        Meaning::Global => (Global, Act::Use),
        Meaning::Script => (Script, Act::Use),
        Meaning::Function => (Function, Act::Use),
        Meaning::Event => (Event, Act::Use),
        Meaning::Haxe => (Haxe, Act::Use),
        _ => return None,
    })
}

/// The namespace that a map of the state holds.
pub(super) fn registry(field: &str) -> Option<Namespace> {
    Some(match field {
        "modchartSprites" => Namespace::Sprite,
        "modchartTexts" => Namespace::Text,
        "modchartVideo" => Namespace::Video,
        "variables" => Namespace::Variable,
        "modchartTweens" => Namespace::Tween,
        "modchartTimers" => Namespace::Timer,
        "modchartSounds" => Namespace::Sound,
        _ => return None,
    })
}

/// What the first argument of an engine method, or of a newer Psych function, names.
fn named_by_call(function: &str) -> Option<(Namespace, Act)> {
    Some(match function {
        "callOnLuas" | "callOnScripts" | "callOnLScripts" => (Namespace::Function, Act::Use),
        "setOnLuas" | "setOnScripts" | "setOnLScripts" | "createGlobalCallback" => {
            (Namespace::Global, Act::Make)
        }
        "getLuaObject" => (Namespace::Object, Act::Use),
        "makeFlxAnimateSprite" => (Namespace::Variable, Act::Make),
        "triggerEventNote" => (Namespace::Event, Act::Use),
        "registerMod" => (Namespace::Modifier, Act::Make),
        "dofile" | "loadfile" | "loadLuaFile" | "loadLScriptFile" | "startLuasOnFolder" => {
            (Namespace::Script, Act::Make)
        }
        _ => return None,
    })
}

/// The words besides Psych's functions with which code can name a script.
pub(super) const SCRIPT_MEMBERS: [&str; 7] = [
    "dofile",
    "loadfile",
    "loadLuaFile",
    "loadLScriptFile",
    "startLuasOnFolder",
    "FunkinLua",
    "scriptName",
];

impl Analysis<'_> {
    fn mentions(
        &self,
        (namespace, act): (Namespace, Act),
        arg: ExprId,
    ) -> impl Iterator<Item = Mention> + use<> {
        let names = match &self.ast[self.origin(arg)].kind {
            ExprKind::Table(list) => {
                list.iter().flat_map(|field| self.patterns(field.value)).collect()
            }
            _ => self.patterns(arg),
        };
        let span = self.ast[arg].span;
        let drops_dots =
            act == Act::Make && (namespace < Namespace::Variable || namespace == Namespace::Sound);
        let names =
            names.into_iter().map(move |name| if drops_dots { name.without('.') } else { name });
        names.map(move |name| Mention { namespace, act, name, expr: arg, span, owner: None })
    }

    /// The mentions that need no types.
    pub(super) fn summarise_arguments(&self) -> Summary {
        let mut mentions = Vec::new();
        self.psych_calls.iter().for_each(|call| self.summarise_call(call, &mut mentions));
        for global in self.scopes.variables().filter(|variable| variable.kind == VarKind::Global) {
            let is_literal = |write: &Write| {
                write
                    .value
                    .expr()
                    .is_some_and(|it| matches!(self.ast[it].kind, ExprKind::Function(_)))
            };
            let is_alias = |write: &Write| {
                let other = write.value.expr().and_then(|it| self.scopes.variable_of(it));
                other.is_some_and(|other| other.writes.iter().any(is_literal))
            };
            let definition = global.writes.iter().find(|it| is_literal(it) || is_alias(it));
            if let Some(&Write { target: expr, .. }) = definition {
                let (name, span) = (Pattern::exactly(global.name), self.ast[expr].span);
                mentions.push(Mention {
                    namespace: Namespace::Function,
                    act: Act::Make,
                    name,
                    expr,
                    span,
                    owner: None,
                });
            } else if let Some(kind) =
                named_by_call(global.name).filter(|_| catalog::function(global.name).is_none())
            {
                let firsts = global
                    .reads
                    .iter()
                    .filter_map(|&read| self.ast.args(self.ast.call_of(read)?).first());
                mentions.extend(firsts.flat_map(|&first| self.mentions(kind, first)));
            }
        }
        if self.dialect == Dialect::LScript {
            self.summarise_proxy_animations(&mut mentions);
        }
        self.summarise_listeners(&mut mentions);
        Summary { mentions, ..Summary::default() }
    }

    /// `sprite.animation:addByPrefix(name, …)` and its kin. A proxy does not tell its tag.
    fn summarise_proxy_animations(&self, mentions: &mut Vec<Mention>) {
        let field = |expr: ExprId| match self.ast[expr].kind {
            ExprKind::Field { object, name, .. } => Some((object, self.ast.text(name))),
            _ => None,
        };
        let added_name = |callee| {
            let (controller, method) = field(callee)?;
            let adds = method == "add" || method.starts_with("addBy");
            let call = self.ast.call_of(callee).filter(|_| adds)?;
            self.ast.args(call).first().copied().filter(|_| {
                field(self.origin(controller)).is_some_and(|(_, name)| name == "animation")
            })
        };
        let names = self.ast.exprs().filter_map(added_name);
        let made = names.flat_map(|name| self.mentions((Namespace::Animation, Act::Make), name));
        mentions.extend(made.map(|made| Mention { owner: Some(Pattern::anything()), ..made }));
    }

    fn summarise_call(&self, call: &PsychCall, mentions: &mut Vec<Mention>) {
        for (kind, arg) in
            call.meaningful().filter_map(|(meaning, arg)| Some((classify(meaning)?, arg)))
        {
            if kind.0 != Namespace::Animation {
                mentions.extend(self.mentions(kind, arg));
                continue;
            }
            for owner in self.patterns(call.args[0]) {
                mentions.extend(
                    self.mentions(kind, arg)
                        .map(|mention| Mention { owner: Some(owner.clone()), ..mention }),
                );
            }
        }
        if let (Changes::Removes, Some(&tag)) = (call.function.changes, call.args.first()) {
            mentions.extend(self.mentions((Namespace::Object, Act::Remove), tag));
        }
        let fields = |arg: Option<&ExprId>| match arg.map(|&arg| &self.ast[self.origin(arg)].kind) {
            Some(ExprKind::Table(fields)) => fields.as_slice(),
            _ => &[],
        };
        match (call.function.name, call.args) {
            ("setVarArray", [names, ..]) => {
                mentions.extend(self.mentions((Namespace::Global, Act::Make), *names))
            }
            ("set", [name, ..]) => mentions.extend(
                self.mentions((Namespace::Variable, Act::Make), *name).filter(|made| {
                    made.name.exact().is_some_and(|name| {
                        !name.contains('.') && self.game_type().member(name).is_none()
                    })
                }),
            ),
            ("triggerEvent", [event, video, ..])
                if self.ast.string(*event) == Some("Play Video") =>
            {
                mentions.extend(self.mentions((Namespace::Variable, Act::Make), *video))
            }
            ("startTween", _) => {
                let is_handler = |key| matches!(key, TableKey::Name(name) if self.ast.text(name).starts_with("on"));
                let handlers =
                    fields(call.args.get(4)).iter().filter(|option| is_handler(option.key));
                mentions.extend(handlers.flat_map(|option| {
                    self.mentions((Namespace::Function, Act::Use), option.value)
                }));
            }
            ("callMethod", [method, ..]) => {
                let named = self
                    .known_string(*method)
                    .and_then(named_by_call)
                    .zip(fields(call.args.get(1)).first());
                mentions.extend(
                    named.into_iter().flat_map(|(kind, first)| self.mentions(kind, first.value)),
                );
            }
            _ => {}
        }
    }

    fn summarise_listeners(&self, mentions: &mut Vec<Mention>) {
        for func in self.ast.funcs().filter(|_| self.dialect == Dialect::Lua) {
            let name = self.graph.callback(func).map(|callback| callback.name);
            let Some((namespace, _)) = COMPLETIONS.into_iter().find(|it| Some(it.1) == name) else {
                continue;
            };
            let Some(expr) = self.ast[func].expr else { continue };
            let tag = self.ast[func].params.first().and_then(|&tag| self.scopes.variable_of(tag));
            let reads = tag.map_or(&[][..], |tag| &tag.reads);
            let compared: Vec<_> =
                reads.iter().filter_map(|&read| self.compared_with(read)).collect();
            mentions.extend(
                compared.iter().flat_map(|&other| self.mentions((namespace, Act::Listen), other)),
            );
            if (reads.is_empty() || compared.len() < reads.len())
                && !self.ast[self.ast[func].body].stmts.is_empty()
            {
                let (name, span) = (Pattern::anything(), self.ast[func].param_list);
                mentions.push(Mention {
                    namespace,
                    act: Act::Listen,
                    name,
                    expr,
                    span,
                    owner: None,
                });
            }
        }
    }

    /// The tags that paths start from, and what proxies reach in the state's registries.
    pub(super) fn summarise_accesses(&self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for access in &self.accesses {
            if let (Root::Tag(name), Some(call)) = (&access.root, self.psych_call(access.expr)) {
                let shows = matches!(
                    call.meanings[0],
                    Meaning::Show | Meaning::ShowSprite | Meaning::ShowText
                );
                let act = if shows { Act::Show } else { Act::Use };
                let (expr, span) = (access.expr, access.root_span);
                mentions.push(Mention {
                    namespace: Namespace::Object,
                    act,
                    name: name.clone(),
                    expr,
                    span,
                    owner: None,
                });
            }
            if access.form != Form::Path {
                self.summarise_registries(access, &mut mentions);
                self.summarise_method(access, &mut mentions);
            }
        }
        // A loop over `game.luaArray` finds a script by comparing its `scriptName`.
        let is_script_name = |&expr: &ExprId| matches!(self.ast[expr].kind, ExprKind::Field { name, .. } if self.ast.text(name) == "scriptName");
        let paths = self.ast.exprs().filter(is_script_name).filter_map(|it| self.compared_with(it));
        let names = paths.flat_map(|path| self.script_names_behind(path));
        mentions.extend(names.flat_map(|name| self.mentions((Namespace::Script, Act::Use), name)));
        mentions
    }

    /// `game.modchartSprites[tag]` and its kin.
    fn summarise_registries(&self, access: &Access, mentions: &mut Vec<Mention>) {
        for (index, step) in access.steps.iter().enumerate() {
            let Some(namespace) = step.song_field().and_then(registry) else { continue };
            let entry = access.steps.get(index + 1);
            let is_stored =
                index + 2 == access.steps.len() && matches!(access.usage, Usage::Write(_));
            let act = if is_stored { Act::Make } else { Act::Use };
            let (expr, span) = (access.expr, entry.unwrap_or(step).span);
            let whole =
                Mention { namespace, act, name: Pattern::anything(), expr, span, owner: None };
            match entry.map(|entry| &entry.key) {
                Some(Key::Name(name)) => {
                    mentions.push(Mention { name: Pattern::exactly(name), ..whole })
                }
                Some(&Key::Computed(Some(key))) => self.summarise_key(key, &whole, mentions),
                // Code that is handed the whole map can delete any of its keys.
                None if namespace <= Namespace::Text => {
                    let removal =
                        Mention { namespace: Namespace::Object, act: Act::Remove, ..whole.clone() };
                    mentions.extend([whole, removal]);
                }
                _ => mentions.push(whole),
            }
        }
    }

    /// A key that is a function's parameter is mentioned by each call of that function.
    fn summarise_key(&self, key: ExprId, access: &Mention, mentions: &mut Vec<Mention>) {
        let is_rewritten = self.scopes.variable_of(key).is_some_and(|it| !it.writes.is_empty());
        for source in self.forwarded_from(key) {
            let (expr, span) = if source == key {
                (access.expr, access.span)
            } else {
                (source, self.ast[source].span)
            };
            mentions.extend(self.patterns(source).into_iter().map(|name| {
                let name = if source != key && is_rewritten { name.without('.') } else { name };
                Mention { name, expr, span, ..access.clone() }
            }));
        }
    }

    /// `game:callOnLuas(name)`, `game:loadLuaFile(path)`, `FunkinLua:new(path)` and their kin.
    fn summarise_method(&self, access: &Access, mentions: &mut Vec<Mention>) {
        let Usage::Call(call) = access.usage else { return };
        let named = match access.steps.last().and_then(Step::name) {
            Some("new") if self.engine_type(call).is_a("psych.script.FunkinLua") => {
                Some((Namespace::Script, Act::Make))
            }
            method => method.and_then(named_by_call),
        };
        let Some((kind, &first)) = named.zip(self.ast.args(call).first()) else { return };
        let names = match kind.0 {
            Namespace::Script => self.script_names_behind(first),
            _ => self.forwarded_from(first),
        };
        mentions.extend(names.into_iter().flat_map(|name| self.mentions(kind, name)));
    }
}
