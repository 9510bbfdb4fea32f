//! Which sprite and text tags become variables of the script, and which stay in the engine's registries.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::definite_creation::{Creation, sibling_after};
use crate::analysis::{Act, Namespace, Pattern, Piece, PsychCall, exact_text};
use crate::catalog::{Changes, Meaning};
use crate::lower::build::{Builder, Place, names_object};
use crate::lower::ir::{Expr, Root, Stmt};
use crate::lower::names::for_tag;
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::source::ast::{ExprId, FuncId};

/// How many variables one line declares.
const PER_DECLARATION: usize = 8;

#[derive(Clone, Debug)]
pub struct Tag {
    pub kind: Namespace,
    /// A variable can hold the object only if no other code replaces it.
    pub local: Option<String>,
    pub declared: Declared,
    /// Nothing else looks the tag up, so the object is in no registry.
    pub is_private: bool,
    /// It is made once, and never taken off the screen.
    pub stays: bool,
    /// The calls at which the object is sure to exist.
    pub sure_calls: FxHashSet<ExprId>,
    /// The makes at which an earlier object may still have the tag.
    pub replacing_calls: FxHashSet<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared {
    ByMake,
    AtTop,
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Make(Namespace),
    Remove,
    Use,
}

/// An argument that may name a sprite or a text.
struct Reference {
    call: ExprId,
    verb: Verb,
    /// The first name of its path, if that is written out.
    tag: Option<String>,
    names: Vec<Pattern>,
}

fn made_kind(call: &PsychCall) -> Option<Namespace> {
    match call.meanings.first()? {
        Meaning::NewSprite => Some(Namespace::Sprite),
        Meaning::NewText => Some(Namespace::Text),
        _ => None,
    }
}

/// `makeLuaSprite` and its kin remove the dots from a tag.
fn without_written_dots(pieces: &[Piece]) -> Vec<Piece> {
    let strip = |piece: &Piece| match piece {
        Piece::Text(text) => Piece::Text(text.replace('.', "")),
        hole => hole.clone(),
    };
    pieces.iter().map(strip).collect()
}

impl<'a> Builder<'a> {
    fn may_hold_dot(&self, pieces: &[Piece]) -> bool {
        pieces.iter().filter_map(Piece::hole).any(|hole| self.analysis.may_hold_dot(hole))
    }

    /// A new tag as the engine stores it.
    pub fn without_dots(&mut self, pieces: &[Piece]) -> Expr {
        let tag = self.joined(&without_written_dots(pieces));
        if self.may_hold_dot(pieces) { Expr::Helper("withoutDots").call([tag]) } else { tag }
    }

    /// The tag that a call makes, and the place of its object.
    pub fn new_tag(&mut self, call: &PsychCall, kind: Namespace) -> LowerResult<(Expr, Place)> {
        let pieces = self.pieces(call, 0);
        let mut place = self.tagged(call, kind, &without_written_dots(&pieces))?.sure_if(true);
        let tag = self.without_dots(&pieces);
        if let (Expr::Call(..), Expr::Lookup(lookup)) = (&tag, &mut place.expr) {
            lookup.value = Expr::Root(Root::Registry(kind)).index(tag.clone());
        }
        match self.analysis.patterns_of(&pieces).iter().any(|it| it.exact() == Some("")) {
            true => refuse(ReasonKind::Path, "the tag may be blank, which a proxy cannot look up"),
            false => Ok((tag, place)),
        }
    }

    /// The lookup that is sure to find an object after this call.
    pub fn made_by(&mut self, call: &PsychCall) -> Option<Expr> {
        let pieces = without_written_dots(&self.pieces(call, 0));
        let kind = made_kind(call).filter(|_| !self.may_hold_dot(&pieces))?;
        let lookup = self.tagged(call, kind, &pieces).ok()?.expr;
        // Another argument may change a variable of the tag.
        let operands = self.invalidation.of_operands(self.ast[call.expr].stmt);
        Some(lookup).filter(|it| !self.invalidation.affects(&operands, it))
    }

    fn references(&self, call: &PsychCall) -> Vec<Reference> {
        let mut references = Vec::new();
        for (index, (meaning, _)) in call.meaningful().enumerate() {
            let steps = self.steps(call, index);
            let (verb, pieces) = match (made_kind(call).filter(|_| index == 0), meaning) {
                (Some(kind), _) => {
                    (Verb::Make(kind), without_written_dots(&self.pieces(call, index)))
                }
                _ if index == 0 && call.function.changes == Changes::Removes => {
                    (Verb::Remove, self.pieces(call, index))
                }
                (_, Meaning::Property | Meaning::Group)
                    if steps.len() == 1 && !self.analysis.may_hold_path(&steps[0]) =>
                {
                    continue;
                }
                (_, Meaning::Property | Meaning::Group | Meaning::Probe) => {
                    (Verb::Use, steps[0].pieces())
                }
                _ if names_object(meaning) => (Verb::Use, steps[0].pieces()),
                _ => continue,
            };
            let names = self
                .analysis
                .patterns_of(&pieces)
                .into_iter()
                .filter_map(|it| it.split('.').next());
            references.push(Reference {
                call: call.expr,
                verb,
                tag: exact_text(&pieces),
                names: names.collect(),
            });
        }
        references
    }

    pub(super) fn plan_tags(&mut self) {
        let references: Vec<_> =
            self.analysis.psych_calls.iter().flat_map(|it| self.references(it)).collect();
        let mut by_tag: IndexMap<&str, Vec<&Reference>> = IndexMap::new();
        for reference in &references {
            reference.tag.iter().for_each(|tag| by_tag.entry(tag).or_default().push(reference));
        }
        let computed: Vec<_> = references.iter().filter(|it| it.tag.is_none()).collect();
        let mut declared = Vec::new();
        for (name, written) in by_tag {
            let rivals = computed.iter().filter(|it| it.names.iter().any(|own| own.matches(name)));
            let Some(tag) =
                self.plan_tag(name, &written, &rivals.map(|it| it.verb).collect::<Vec<_>>())
            else {
                continue;
            };
            declared.extend(tag.local.clone().filter(|_| tag.declared == Declared::AtTop));
            self.plan.tags.insert(name.to_owned(), tag);
        }
        let lines = declared.chunks(PER_DECLARATION).map(|names| Stmt::Local(names.to_vec(), None));
        self.plan.declarations.extend(lines);
    }

    /// `rivals` is what the script's calls with computed tags may do to this one.
    fn plan_tag(&mut self, name: &str, references: &[&Reference], rivals: &[Verb]) -> Option<Tag> {
        let (makes, uses): (Vec<&Reference>, Vec<_>) =
            references.iter().partition(|it| matches!(it.verb, Verb::Make(_)));
        let Verb::Make(kind) =
            makes.first().filter(|first| makes.iter().all(|it| it.verb == first.verb))?.verb
        else {
            return None;
        };
        let (ast, makes) = (self.ast, makes.iter().map(|make| make.call).collect());
        let creation = Creation { script: self.script, analysis: self.analysis, makes };
        let is_removed =
            uses.iter().any(|it| it.verb == Verb::Remove) || rivals.contains(&Verb::Remove);
        let lasts = !is_removed && !self.script.others_may_destroy(name);
        let sure_calls =
            uses.iter().map(|it| it.call).filter(|&it| lasts && creation.is_made_before(it));
        let replacing_calls: FxHashSet<_> =
            creation.makes.iter().copied().filter(|&it| creation.may_replace_one(it)).collect();
        let stays = !is_removed && replacing_calls.is_empty();
        let is_in_one_block = matches!(creation.makes[..], [make] if stays
            && uses.iter().all(|it| sibling_after(ast, ast[make].stmt, ast[it.call].stmt).is_some()));
        let func = if is_in_one_block { ast.func_of(creation.makes[0]) } else { FuncId::MAIN };
        let is_owned = self.changes_dialect()
            && rivals.iter().all(|verb| *verb == Verb::Use)
            && !self.script.others_may_replace(name)
            && !self.analysis.reaches_any_tag()
            && self.names.claim_local(func);
        let is_also_made_as =
            |kind| self.analysis.names(kind, Act::Make).any(|it| it.matches(name));
        let is_private = is_owned
            && rivals.is_empty()
            && ![Namespace::Variable, Namespace::Video].into_iter().any(is_also_made_as)
            && self.game().ty.member(name).is_none()
            && !self.script.others_may_reach(name);
        let noun = if kind == Namespace::Text { "Text" } else { "Sprite" };
        let wish = for_tag(name, &noun.to_lowercase());
        Some(Tag {
            kind,
            local: (is_owned && (is_private || !uses.is_empty()))
                .then(|| self.names.fresh(&[&wish, &format!("{wish}{noun}")])),
            declared: if is_in_one_block { Declared::ByMake } else { Declared::AtTop },
            is_private,
            stays,
            sure_calls: sure_calls.collect(),
            replacing_calls,
        })
    }
}
