//! Which sprite and text tags become locals, and which stay in the engine's registries.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::Flag;
use super::code::Code;
use super::fractions::is_engine_text;
use super::helpers::is_helper_name;
use super::names::camel_case;
use super::paths::{exact, segments};
use super::places::Place;
use super::presence::History;
use super::template::names_object;
use super::writer::Writer;
use crate::analysis::{Act, Namespace, Pattern, Piece, PsychCall};
use crate::catalog::Meaning;
use crate::source::ast::{ExprId, ExprKind, FuncId};

/// How long a line of declarations gets.
const DECLARATION_WIDTH: usize = 90;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Make(Namespace),
    Destroy,
    Use,
}

/// An argument that may name a sprite or text.
pub struct Reference<'a> {
    pub call: &'a PsychCall<'a>,
    pub verb: Verb,
    /// The first name of its path.
    pub pieces: Vec<Piece>,
    pub names: Vec<Pattern>,
    arg: ExprId,
}

/// How one make is written.
#[derive(Clone, Default)]
pub struct Make {
    pub local: Option<String>,
    /// The local is declared at the top of the script, not by the make.
    pub is_declared: bool,
    pub is_private: bool,
    pub may_replace_one: bool,
}

#[derive(Clone)]
struct Held {
    kind: Namespace,
    local: String,
    is_private: bool,
    is_declared: bool,
    /// Nothing ever takes it off the screen, so `wasAdded` has no reader.
    stays: bool,
}

/// Everything is by the argument that holds the name.
#[derive(Default)]
pub struct Tags {
    makes: FxHashMap<ExprId, Make>,
    held: FxHashMap<ExprId, Held>,
    sure: FxHashSet<ExprId>,
}

impl Tags {
    pub fn make(&self, arg: ExprId) -> Make {
        self.makes.get(&arg).cloned().unwrap_or_default()
    }

    /// The local that holds the object.
    pub fn held(&self, arg: ExprId) -> Option<(Namespace, Place)> {
        let Held { kind, local, .. } = self.held.get(&arg)?;
        let place = Place::maybe(local, kind.object_type(), "sprite");
        Some((*kind, if self.is_sure(arg) { place.assured() } else { place }))
    }

    pub fn is_sure(&self, arg: ExprId) -> bool {
        self.sure.contains(&arg)
    }

    pub fn is_private(&self, arg: ExprId) -> bool {
        self.held.get(&arg).is_some_and(|held| held.is_private)
    }

    /// Whether the local outlives the block, and so must be cleared with its object.
    pub fn is_declared(&self, arg: ExprId) -> bool {
        self.held.get(&arg).is_some_and(|held| held.is_declared)
    }

    pub fn stays(&self, arg: ExprId) -> bool {
        self.held.get(&arg).is_some_and(|held| held.stays)
    }
}

impl<'a> Writer<'a> {
    pub fn plan_tags(&mut self) {
        let references: Vec<_> =
            self.analysis.psych_calls.iter().flat_map(|call| self.references(call)).collect();
        let mut by_name: IndexMap<String, Vec<&Reference>> = IndexMap::new();
        for reference in &references {
            let spelling = reference.pieces.iter().map(|piece| match piece {
                Piece::Text(text) => text.clone(),
                Piece::Hole(hole) => format!("\0{}\0", self.ast.code(*hole)),
            });
            by_name.entry(spelling.collect()).or_default().push(reference);
        }
        let removals: Vec<_> = references.iter().filter(|r| r.verb == Verb::Destroy).collect();
        let computed: Vec<_> = references.iter().filter(|r| exact(&r.pieces).is_none()).collect();
        let mut declared = Vec::new();
        for same_name in by_name.values() {
            let history = History::of(self.analysis, same_name, &removals);
            declared.extend(self.plan_name(same_name, &history, &computed));
            if !history.makes.is_empty() {
                same_name.iter().for_each(|reference| self.name_if_blank(reference));
            }
        }
        for name in declared {
            match self
                .declarations
                .last_mut()
                .filter(|line| !line.contains('=') && line.len() < DECLARATION_WIDTH)
            {
                Some(line) => line.push_str(&format!(", {name}")),
                None => self.declarations.push(format!("local {name}")),
            }
        }
    }

    /// For a tag that is all an event's value.
    fn name_if_blank(&mut self, reference: &Reference) {
        let [Piece::Hole(hole)] = reference.pieces[..] else { return };
        if matches!(self.ast[hole].kind, ExprKind::Name) && is_engine_text(self.analysis, hole) {
            let (helper, code) = (self.helper("tagFrom"), self.code(hole).text);
            if !code.starts_with(&format!("{helper}(")) {
                self.replaced.insert(hole, Code::prefix(format!("{helper}({code})")));
            }
        }
    }

    fn references(&mut self, call: &'a PsychCall<'a>) -> Vec<Reference<'a>> {
        let mut references = Vec::new();
        for (index, (meaning, arg)) in call.meaningful().enumerate() {
            let whole = self.pieces(call, index);
            let path = segments(whole.clone());
            let (verb, pieces) = match meaning {
                Meaning::NewSprite => (Verb::Make(Namespace::Sprite), without_dots(whole)),
                Meaning::NewText => (Verb::Make(Namespace::Text), without_dots(whole)),
                _ if self.destroys(call) => (Verb::Destroy, whole),
                Meaning::Property | Meaning::Group
                    if path.len() == 1 && !self.may_hold_path(&path[0]) =>
                {
                    continue;
                }
                Meaning::Property
                | Meaning::Group
                | Meaning::Object
                | Meaning::Tweened
                | Meaning::Shaded
                | Meaning::Show => (Verb::Use, path[0].name.clone()),
                _ if meaning == Meaning::Probe || names_object(call, index) => (Verb::Use, whole),
                _ => continue,
            };
            let names = self
                .patterns_of(&pieces)
                .into_iter()
                .filter_map(|name| name.split('.').next())
                .collect();
            references.push(Reference { call, verb, pieces, names, arg });
        }
        references
    }

    fn destroys(&mut self, call: &PsychCall) -> bool {
        match call.function.name {
            "removeLuaSprite" | "removeLuaText" => {
                self.word(call, 1).is_none() || !matches!(self.flag(call, 1), Flag::Known(false))
            }
            name => name == "remove",
        }
    }

    /// Plans all references that spell a name the same way. Gives a local to declare at the top.
    fn plan_name(
        &mut self,
        references: &[&Reference<'a>],
        history: &History<'_, 'a>,
        computed: &[&Reference],
    ) -> Option<String> {
        let Verb::Make(kind) = history.makes.first()?.verb else { return None };
        if history.makes.iter().any(|make| make.verb != Verb::Make(kind)) {
            return None;
        }
        let tag = exact(&references[0].pieces);
        let rivals = |tag: &str| {
            computed
                .iter()
                .filter(|r| r.names.iter().any(|name| name.matches(tag)))
                .map(|r| r.verb)
                .collect::<Vec<_>>()
        };
        let is_ours = tag.as_deref().is_some_and(|tag| {
            let uses_es = references
                .iter()
                .any(|r| matches!(r.call.function.name, "remove" | "ColorBox" | "makeColorBox"));
            !uses_es
                && !self.company.own.context.others_may_replace(tag)
                && rivals(tag).iter().all(|verb| *verb == Verb::Use)
                && self.is_lua()
        });
        let mut is_private = tag.as_deref().is_some_and(|tag| {
            is_ours && rivals(tag).is_empty() && self.is_unshared(tag, references)
        });
        let uses: Vec<_> = references
            .iter()
            .filter(|r| !matches!(r.verb, Verb::Make(_)))
            .map(|r| (r, history.binder(r)))
            .collect();
        let is_replaced = !history.removals.is_empty()
            || history.makes.iter().any(|make| history.may_replace_one(make));
        let wants_declaration =
            uses.iter().any(|(_, binder)| binder.is_none()) || is_private && is_replaced;
        let is_declared = is_ours && wants_declaration && self.names.claim_local(FuncId::MAIN);
        let has_room = is_declared
            || history
                .makes
                .iter()
                .all(|make| self.names.claim_local(self.ast.func_of(make.call.expr)));
        is_private &= is_declared || has_room && !wants_declaration;
        let local = has_room.then(|| self.local_for(&references[0].pieces, kind));
        for make in &history.makes {
            let may_replace_one = history.may_replace_one(make);
            self.tags.makes.insert(
                make.arg,
                Make { local: local.clone(), is_declared, is_private, may_replace_one },
            );
        }
        let stays = is_private
            && !is_replaced
            && !uses.iter().any(|(r, _)| r.call.function.name.starts_with("removeLua"));
        let lasts = tag.is_some_and(|tag| {
            history.removals.is_empty() && !self.company.own.context.others_may_destroy(&tag)
        });
        for (reference, binder) in uses {
            if binder.is_some() || lasts && history.is_made_before(reference.call.expr) {
                self.tags.sure.insert(reference.arg);
            }
            if let Some(local) = local.clone().filter(|_| is_declared || binder.is_some()) {
                self.tags
                    .held
                    .insert(reference.arg, Held { kind, local, is_private, is_declared, stays });
            }
        }
        local.filter(|_| is_declared)
    }

    /// Whether nothing but these references can look the tag up.
    fn is_unshared(&self, tag: &str, references: &[&Reference]) -> bool {
        let is_variable =
            self.company.own.names(Namespace::Variable, Act::Make).any(|name| name.matches(tag));
        let is_in_runtime_path = references.iter().any(|reference| {
            let is_path = matches!(reference.call.meanings[0], Meaning::Property | Meaning::Group);
            is_path
                && segments(self.pieces(reference.call, 0))
                    .iter()
                    .any(|segment| self.may_hold_path(segment))
        });
        !(is_variable
            || is_in_runtime_path
            || self.game().ty.member(tag).is_some()
            || self.company.own.context.others_may_reach(tag))
    }

    fn local_for(&mut self, pieces: &[Piece], kind: Namespace) -> String {
        let texts: Vec<_> = pieces.iter().filter(|piece| piece.hole().is_none()).cloned().collect();
        let name = camel_case(&exact(&texts).unwrap_or_default());
        let (noun, suffix) =
            if kind == Namespace::Text { ("newLabel", "Text") } else { ("made", "Sprite") };
        let prefixed = format!("{}{}", suffix.to_lowercase(), name);
        let wishes = match name.chars().next() {
            None => vec![noun.to_owned()],
            Some(first) if first.is_ascii_digit() => vec![prefixed],
            Some(_) => vec![name.clone(), name + suffix],
        };
        let wishes: Vec<_> =
            wishes.iter().map(String::as_str).filter(|wish| !is_helper_name(wish)).collect();
        self.names.fresh(&wishes)
    }
}

fn without_dots(pieces: Vec<Piece>) -> Vec<Piece> {
    let strip = |piece| match piece {
        Piece::Text(text) => Piece::Text(text.replace('.', "")),
        hole => hole,
    };
    pieces.into_iter().map(strip).collect()
}
