//! Lowering scripts to proxy form: a `.lscript` where the script fits one, and else `this.` code in
//! its `.lua`. Reads the mod, writes nothing.
//!
//! A script goes through [`plan`], [`build`] (with [`calls`]) into the [`ir`], [`passes`] and [`print`].

mod build;
mod calls;
mod helper_block;
mod helpers;
mod invalidation;
mod ir;
mod names;
mod output;
mod passes;
mod plan;
mod print;
mod reason;
mod target;
mod template;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::{ModIndex, ScriptContext};
use crate::catalog::Dialect;
use crate::source::{LineIndex, Span};
use plan::obstacles;
use reason::Refusal;
pub use reason::{Reason, ReasonKind};

/// What to migrate. Scripts are named by their keys.
pub struct Request<'a> {
    /// With the repaired text of every script, wanted or not.
    pub index: &'a ModIndex,
    pub wanted: &'a BTreeSet<String>,
    /// Scripts that must stay as they are.
    pub held: &'a BTreeSet<String>,
    /// Scripts that may only get the `.lua` target.
    pub stay_lua: &'a BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Migrated(Lowered),
    /// There is nothing to lower. The reasons say why a `.lua` is no `.lscript`.
    Unchanged(Vec<Reason>),
    /// It cannot be lowered: it has a syntax error, or its output would be invalid.
    Kept(Vec<Reason>),
}

#[derive(Clone, Debug)]
pub struct Lowered {
    /// The output's key.
    pub key: String,
    pub target: Dialect,
    pub text: String,
    /// Why a `.lua` stays `.lua`. Empty for one of [`Request::stay_lua`].
    pub reasons: Vec<Reason>,
    /// Every Psych call of the source.
    pub calls: Vec<LoweredCall>,
    /// The lines of the helper block.
    pub helper_lines: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct LoweredCall {
    pub function: &'static str,
    pub source_line: usize,
    pub output_line: usize,
    pub form: CallForm,
    /// It is `getProperty`, `setProperty`, or a Group or Class form of them.
    pub is_property: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallForm {
    /// Proxy code that needs no helper.
    Direct,
    Helper,
    /// As it was written.
    Left,
}

/// A script's `.lscript`, or why it can have none.
type Attempt = Result<Lowered, Vec<(Span, Refusal)>>;

/// The outcome for each wanted script that is not held.
pub fn lower(request: &Request) -> BTreeMap<String, Outcome> {
    let is_asked = |key| request.wanted.contains(key) && !request.held.contains(key);
    let scripts: Vec<_> = request.index.scripts().filter(|it| is_asked(&it.script().key)).collect();
    let mut attempts: Vec<_> = scripts.par_iter().map(|&it| attempt(it, request)).collect();
    let senders: Vec<_> = scripts.par_iter().map(|&it| obstacles::senders(it)).collect();
    // A script that stays a `.lua` holds back those that wait for its tweens, and they hold back others.
    loop {
        let moves = |sender| {
            scripts.iter().zip(&attempts).any(|(&it, it_moves)| it == sender && it_moves.is_ok())
        };
        let held: Vec<_> = (0..scripts.len())
            .filter(|&position| attempts[position].is_ok())
            .filter_map(|position| {
                Some((position, senders[position].iter().find(|(it, _)| !moves(*it))?.1.clone()))
            })
            .collect();
        if held.is_empty() {
            break;
        }
        held.into_iter().for_each(|(position, refusal)| attempts[position] = Err(vec![refusal]));
    }
    let outcomes = scripts.into_par_iter().zip(attempts);
    outcomes
        .map(|(script, attempt)| (script.script().key.clone(), outcome(script, attempt)))
        .collect()
}

fn attempt(script: ScriptContext, request: &Request) -> Attempt {
    let is_lua = script.script().dialect == Dialect::Lua;
    if script.syntax_error().is_some() || is_lua && request.stay_lua.contains(&script.script().key)
    {
        return Err(Vec::new());
    }
    let obstacles = if is_lua { obstacles::fixed(script) } else { Vec::new() };
    if obstacles.is_empty() { output::write(script, Dialect::LScript) } else { Err(obstacles) }
}

fn outcome(script: ScriptContext, attempt: Attempt) -> Outcome {
    if let Some(error) = script.syntax_error() {
        let (line, message) = (error.line, error.message.clone());
        return Outcome::Kept(vec![Reason { line, kind: ReasonKind::SyntaxError, message }]);
    }
    let (written, reasons) = match (attempt, script.script().dialect) {
        (Err(refusals), Dialect::Lua) => {
            (output::write(script, Dialect::Lua), reasons(script, refusals))
        }
        (attempt, _) => (attempt, Vec::new()),
    };
    match written {
        Ok(lowered) if lowered.key == script.script().key && lowered.text == script.text() => {
            Outcome::Unchanged(reasons)
        }
        Ok(lowered) => Outcome::Migrated(Lowered { reasons, ..lowered }),
        Err(refusals) => Outcome::Kept(self::reasons(script, refusals)),
    }
}

/// In the order of their lines, and each message once.
fn reasons(script: ScriptContext, mut refusals: Vec<(Span, Refusal)>) -> Vec<Reason> {
    let (lines, mut seen) = (LineIndex::new(script.text()), BTreeSet::new());
    refusals.sort_by_key(|(span, _)| span.start());
    refusals.retain(|(_, refusal)| seen.insert(refusal.message.clone()));
    let reason = |(span, Refusal { kind, message }): (Span, _)| Reason {
        line: lines.line(span.start()),
        kind,
        message,
    };
    refusals.into_iter().map(reason).collect()
}

fn lscript_key(key: &str) -> String {
    format!("{}.lscript", key.rsplit_once('.').map_or(key, |(stem, _)| stem))
}
