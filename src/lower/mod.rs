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
    moving.retain(|&at| {
        let script = parsed[at].script();
        let stays = script.dialect == Dialect::Lua && request.stay_lua.contains(&script.key);
        outcomes.extend(stays.then(|| (script.key.clone(), Outcome::Unchanged(Vec::new()))));
        !stays
    });
    // A script's output depends on which others move, so keeping one starts another round.
    loop {
        let before = moving.clone();
        for &index in &before {
            let outcome = lower_script(&cast, index, &moving);
            if matches!(&outcome, Outcome::Kept(why) | Outcome::Unchanged(why) if !why.is_empty()) {
                moving.remove(&index);
            }
            outcomes.insert(parsed[index].script().key.clone(), outcome);
        }
        if moving == before {
            return outcomes;
        }
    }
}

fn lower_script(cast: &Cast, index: usize, moving: &BTreeSet<usize>) -> Outcome {
    let company = cast.company(index, moving, &BTreeSet::new());
    let (script, source) = (company.own.script, &company.own.analysis.ast.source);
    let mut reasons = company.obstacles();
    let written = Writer::new(&company, true).finish();
    match written {
        Ok(written) if script.dialect == Dialect::LScript && written.text == *source => {
            Outcome::Unchanged(Vec::new())
        }
        Ok(written) if reasons.is_empty() => Outcome::Migrated(Lowered {
            key: output_key(&script.key),
            target: Dialect::LScript,
            text: written.text,
            reasons,
            calls: written.calls,
            helper_lines: written.helper_lines,
        }),
        _ => {
            reasons.extend(written.err().unwrap_or_default());
            reasons.sort_by(|a, b| {
                (a.line, a.kind.name(), &a.message).cmp(&(b.line, b.kind.name(), &b.message))
            });
            reasons.dedup();
            match script.dialect {
                Dialect::Lua => Outcome::Unchanged(reasons),
                Dialect::LScript => Outcome::Kept(reasons),
            }
        }
    }
}

fn output_key(key: &str) -> String {
    format!("{}.lscript", key.rsplit_once('.').map_or(key, |(stem, _)| stem))
}
