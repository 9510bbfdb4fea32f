//! Locals for long lookups, and their reuse for as long as they hold the same object.

use rustc_hash::FxHashMap;

use super::changes::Change;
use super::code::{Binding, Code, Steps, find_word, is_word_char, replace_word};
use super::helpers::is_helper_name;
use super::names::capitalized;
use super::places::Place;
use super::writer::Writer;
use crate::analysis::PsychCall;
use crate::source::ast::{BinaryOp, BlockId, ExprId, ExprKind, StmtId};
use crate::source::is_identifier;

/// A lookup longer than this gets a local.
const SHORT_LOOKUP: usize = 21;

/// Only making or removing an object changes what these hold under a key.
const REGISTRIES: [&str; 8] = [
    "game.modchartSprites",
    "game.modchartTexts",
    "game:getLuaObject",
    "game.unspawnNotes",
    "game.notes.members",
    "game.strumLineNotes.members",
    "game.playerStrums.members",
    "game.opponentStrums.members",
];

struct Handle {
    name: String,
    lookup: String,
    block: BlockId,
    /// The lookup would still find the object that the local holds.
    is_current: bool,
}

/// The state of one function.
#[derive(Default)]
pub struct Handles {
    in_scope: Vec<Handle>,
    /// Locals that the condition of a surrounding `if` has tested, each with the branch.
    tested: Vec<(String, BlockId)>,
    /// The lookups of each statement that may be done ahead of it, each with a noun for its local.
    early: FxHashMap<StmtId, Vec<(String, &'static str)>>,
}

impl Handles {
    pub fn forget(&mut self, change: &Change) {
        for handle in &mut self.in_scope {
            handle.is_current = handle.is_current && !change.affects(&handle.lookup);
        }
    }

    pub fn leave(&mut self, block: BlockId) {
        self.in_scope.retain(|handle| handle.block != block);
        self.tested.retain(|(_, branch)| *branch != block);
    }

    fn has(&self, name: &str) -> bool {
        self.in_scope.iter().any(|handle| handle.name == name)
    }

    fn applied(&self, text: String) -> String {
        let current = self.in_scope.iter().filter(|handle| handle.is_current);
        current.fold(text, |text, handle| replace_word(&text, &handle.lookup, &handle.name))
    }
}

impl Writer<'_> {
    /// Notes that the call's code tests for this place before it uses it.
    pub fn note_lookup(&mut self, call: &PsychCall, place: &Place) {
        let Some(lookup) = place.unsure.first().filter(|lookup| is_long(lookup)) else { return };
        // A computed key may be valid only under the condition.
        if tag_in(lookup).is_some() || !self.is_conditional(call.expr) {
            let early = self.handles.early.entry(self.ast[call.expr].stmt).or_default();
            early.push((lookup.clone(), place.noun));
        }
    }

    fn is_conditional(&self, expr: ExprId) -> bool {
        self.ast.ancestors(expr).any(|around| match self.ast[around].kind {
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, right, .. } => {
                self.ast[right].span.contains(self.ast[expr].span)
            }
            ExprKind::If { .. } => true,
            _ => false,
        })
    }

    /// Puts locals into the steps of neighbouring calls, and declares those that are new.
    pub fn with_handles(&mut self, mut steps: Steps, stmts: &[StmtId]) -> Steps {
        let (stmt, change) = (stmts[0], stmts.iter().map(|&it| self.change_by(it)).collect());
        self.handles.forget(&change);
        steps.rewrite(|text| self.handles.applied(text));
        // The locals of the setup are declared anew by each statement that needs them.
        let has_setup = !steps.setup.is_empty();
        let lasts = |lookup: &str| is_in_registry(lookup) && !change.affects(lookup) && !has_setup;
        let subject = steps.guards.first().filter(|lookup| is_long(lookup)).cloned();
        if let Some(lookup) = subject
            && let Some((name, line)) = self.declare(&lookup, steps.noun, stmt, lasts(&lookup))
        {
            steps.rewrite(|text| replace_word(&text, &lookup, &name));
            steps.setup.push(line);
        }
        for (lookup, noun) in self.handles.early.remove(&stmt).unwrap_or_default() {
            // What the call may change is still as it was while the first line reads its values.
            let reach = if lasts(&lookup) { steps.lines.len() } else { steps.lines.len().min(1) };
            let text = steps.lines[..reach].join("\n");
            if !has_setup
                && self.gains_by_local(&text, &lookup, stmt)
                && let Some((name, line)) = self.declare(&lookup, noun, stmt, lasts(&lookup))
            {
                for text in &mut steps.lines[..reach] {
                    *text = replace_word(text, &lookup, &name);
                }
                steps.setup.push(line);
            }
        }
        steps.guards.retain(|guard| self.handles.tested.iter().all(|(name, _)| name != guard));
        steps
    }

    /// The same for an expression of any other statement. New locals go to `ahead`, if it is given.
    pub fn read_through_handles(
        &mut self,
        text: String,
        stmt: StmtId,
        ahead: Option<&mut Vec<String>>,
    ) -> String {
        let mut text = self.handles.applied(text);
        let Some(ahead) = ahead else { return text };
        for (lookup, noun) in self.handles.early.remove(&stmt).unwrap_or_default() {
            if self.gains_by_local(&text, &lookup, stmt)
                && let Some((name, line)) =
                    self.declare(&lookup, noun, stmt, is_in_registry(&lookup))
            {
                text = replace_word(&text, &lookup, &name);
                ahead.push(line);
            }
        }
        text
    }

    /// Whether the text only reads the lookup, does so twice, and would find the same ahead of the statement.
    fn gains_by_local(&self, text: &str, lookup: &str, stmt: StmtId) -> bool {
        find_word(text, lookup).nth(1).is_some()
            && !text.contains(&format!("{lookup} = "))
            && !self.change_while_reading(stmt).affects(lookup)
    }

    /// Inside `if sprite and …`, the local needs no second guard.
    pub fn note_test(&mut self, condition: &Code, branch: BlockId) {
        let Some((name, _)) = condition.text.split_once(" and ") else { return };
        let is_ours =
            self.handles.has(name) || self.elements.iter().any(|it| it.place.code == name);
        if is_ours && condition.binding == Binding::And {
            self.handles.tested.push((name.to_owned(), branch));
        }
    }

    /// The local's name, and the line that fills it.
    fn declare(
        &mut self,
        lookup: &str,
        noun: &str,
        stmt: StmtId,
        is_current: bool,
    ) -> Option<(String, String)> {
        let block = self.ast[stmt].block;
        if !self.names.claim_local(self.ast[block].func) {
            return None;
        }
        let earlier = self.handles.in_scope.iter().find(|handle| handle.lookup == lookup);
        let name = match (earlier.map(|handle| handle.name.clone()), tag_in(lookup)) {
            (Some(name), _) => name,
            (_, Some(tag)) => self.names.for_lookup(lookup, tag),
            _ => self.free_local(&format!("{noun}{}", position_in(lookup)), stmt),
        };
        let Handles { in_scope, tested, .. } = &mut self.handles;
        let is_declared = in_scope.iter().any(|it| it.name == name && it.block == block);
        in_scope.iter_mut().filter(|it| it.name == name).for_each(|it| it.is_current = false);
        tested.retain(|(other, _)| *other != name);
        in_scope.push(Handle { name: name.clone(), lookup: lookup.to_owned(), block, is_current });
        let line = format!("{}{name} = {lookup}", if is_declared { "" } else { "local " });
        Some((name, line))
    }

    /// A name for a short-lived local that hides no other at this statement.
    pub fn free_local(&mut self, noun: &str, stmt: StmtId) -> String {
        let in_note_callback = self.is_in_note_callback(self.ast[self.ast[stmt].block].func);
        let wishes = (1..).map(|number| match number {
            1 => noun.to_owned(),
            2 => format!("other{}", capitalized(noun)),
            _ => format!("{noun}{number}"),
        });
        for wish in
            wishes.filter(|wish| !(is_helper_name(wish) || in_note_callback && wish == "note"))
        {
            let name = self.names.shared(&wish);
            if !self.handles.has(&name)
                && self.elements.iter().all(|bound| bound.is_parameter || bound.place.code != name)
            {
                return name;
            }
        }
        noun.to_owned()
    }
}

fn is_long(lookup: &str) -> bool {
    (lookup.len() > SHORT_LOOKUP || lookup.contains('(')) && !is_identifier(lookup)
}

/// Whether this is an entry of a registry, under a key that only variables have a part in.
fn is_in_registry(lookup: &str) -> bool {
    let Some(key) = REGISTRIES.iter().find_map(|it| lookup.strip_prefix(it)?.get(1..)) else {
        return false;
    };
    let key = key.replace("..", " ").replace(".noteData", "");
    let has_call = key.match_indices('(').any(|(at, _)| key[..at].ends_with(is_word_char));
    !has_call && !key.contains(['.', ':', '[', '{'])
}

/// The tag that code such as `game.modchartSprites.sky` looks up.
fn tag_in(code: &str) -> Option<&str> {
    let entry = code.strip_prefix("game.modchart").and_then(|rest| {
        rest.split_once('.').filter(|(registry, _)| is_identifier(registry)).map(|(_, tag)| tag)
    });
    let found = || {
        let argument = code.strip_prefix("game:getLuaObject(")?.strip_prefix(['\'', '"'])?;
        argument.split(['\'', '"']).next().filter(|_| !code.contains(".."))
    };
    entry.or_else(found).filter(|tag| is_identifier(tag) && !is_helper_name(tag))
}

/// The `3` of `game.playerStrums.members[3]`.
fn position_in(lookup: &str) -> &str {
    let key = lookup.strip_suffix(']').and_then(|rest| Some(rest.rsplit_once('[')?.1));
    key.filter(|key| key.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or_default()
}
