//! Turning `.lua` scripts into `.lscript` text. Reads the mod, writes nothing.

mod arguments;
mod callbacks;
mod calls;
mod changes;
mod choices;
mod clock_order;
mod code;
mod company;
mod completions;
mod conditions;
mod contests;
mod definitions;
mod dependencies;
mod earlier_output;
mod elements;
mod facts;
mod field_use;
mod fractions;
mod globals;
mod handles;
mod haxe;
mod helpers;
mod lagging;
mod lookups;
mod named_calls;
mod names;
mod neighbours;
mod output;
mod paths;
mod places;
mod presence;
#[cfg(test)]
mod readability_tests;
mod reason;
mod results;
mod state;
mod statements;
mod tags;
mod template;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::analysis::ModIndex;
use crate::catalog::Dialect;
use company::Cast;
pub use reason::{Reason, ReasonKind};
use writer::Writer;

/// What to migrate. Scripts are named by their keys.
pub struct Request<'a> {
    /// With the repaired text of every script, wanted or not.
    pub index: &'a ModIndex,
    pub wanted: &'a BTreeSet<String>,
    /// Scripts that must stay as they are.
    pub held: &'a BTreeSet<String>,
    /// Scripts whose tweens all take turns with those of the others. That takes more code, so it is
    /// asked for only where a replay differs without it.
    pub in_step: &'a BTreeSet<String>,
    /// Allows forms that were never run in the game.
    pub allow_unsafe: bool,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Migrated(Lowered),
    Kept(Vec<Reason>),
    /// A `.lscript` that needs no change.
    Unchanged,
}

#[derive(Clone, Debug)]
pub struct Lowered {
    /// The output's key.
    pub key: String,
    pub text: String,
    pub calls: Vec<LoweredCall>,

    /// The lines of the helper block.
    pub helper_lines: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct LoweredCall {
    pub function: &'static str,
    pub source_line: usize,
    pub output_line: usize,
    /// It needs no helper.
    pub is_direct: bool,
    /// It is `getProperty`, `setProperty`, or a Group or Class form of them.
    pub is_property: bool,
}

/// The outcome for each wanted script that is not held.
pub fn lower(request: &Request) -> BTreeMap<String, Outcome> {
    let is_asked = |key: &String| request.wanted.contains(key) && !request.held.contains(key);
    let mut outcomes = BTreeMap::new();
    let mut parsed = Vec::new();
    for script in request.index.scripts() {
        let key = &script.script().key;
        match script.syntax_error() {
            None => parsed.push(script),
            Some(error) if is_asked(key) => {
                let (line, message) = (error.line, error.message.clone());
                let reason = Reason { line, kind: ReasonKind::SyntaxError, message };
                outcomes.insert(key.clone(), Outcome::Kept(vec![reason]));
            }
            Some(_) => {}
        }
    }
    let cast = Cast::new(request.index.game_mod(), &parsed);
    let mut moving: BTreeSet<_> =
        (0..parsed.len()).filter(|&at| is_asked(&parsed[at].script().key)).collect();
    // A script's output depends on which others move, so keeping one starts another round.
    loop {
        let before = moving.clone();
        for &index in &before {
            let outcome = lower_script(&cast, index, &moving, request);
            if matches!(outcome, Outcome::Kept(_)) {
                moving.remove(&index);
            }
            outcomes.insert(parsed[index].script().key.clone(), outcome);
        }
        if moving == before {
            return outcomes;
        }
    }
}

fn lower_script(cast: &Cast, index: usize, moving: &BTreeSet<usize>, request: &Request) -> Outcome {
    let company = cast.company(index, moving, request.in_step);
    let (script, source) = (company.own.script, &company.own.analysis.ast.source);
    let mut reasons = company.obstacles();
    let written = Writer::new(&company, request.allow_unsafe).finish();
    match written {
        Ok(written) if script.dialect == Dialect::LScript && written.text == *source => {
            Outcome::Unchanged
        }
        Ok(written) if reasons.is_empty() => Outcome::Migrated(Lowered {
            key: output_key(&script.key),
            text: written.text,
            calls: written.calls,
            helper_lines: written.helper_lines,
        }),
        _ => {
            reasons.extend(written.err().unwrap_or_default());
            reasons.sort_by(|a, b| {
                (a.line, a.kind.name(), &a.message).cmp(&(b.line, b.kind.name(), &b.message))
            });
            reasons.dedup();
            Outcome::Kept(reasons)
        }
    }
}

fn output_key(key: &str) -> String {
    format!("{}.lscript", key.rsplit_once('.').map_or(key, |(stem, _)| stem))
}
