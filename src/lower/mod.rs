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
mod listening;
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

use crate::analysis::Analysis;
use crate::catalog::Dialect;
use crate::project::Mod;
use crate::source;
use company::Cast;
pub use completions::RELAY;
pub use listening::COMPLETIONS;
use writer::Writer;

/// What to migrate. Scripts are named by their keys.
pub struct Request<'a> {
    pub game_mod: &'a Mod,
    /// The repaired text of every script of the mod, wanted or not.
    pub texts: &'a BTreeMap<String, String>,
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

/// Why a script stays as it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reason {
    pub line: usize,
    /// A short name for counting.
    pub kind: &'static str,
    pub message: String,
}

/// The outcome for each wanted script that is not held.
pub fn lower(request: &Request) -> BTreeMap<String, Outcome> {
    let is_asked = |key: &String| request.wanted.contains(key) && !request.held.contains(key);
    let mut outcomes = BTreeMap::new();
    let mut parsed = Vec::new();
    for (key, text) in request.texts {
        let Some(script) = request.game_mod.script(key) else { continue };
        match source::parse(text) {
            Ok(ast) => parsed.push((script, ast)),
            Err(error) if is_asked(key) => {
                let reason =
                    Reason { line: error.line, kind: "syntax-error", message: error.message };
                outcomes.insert(key.clone(), Outcome::Kept(vec![reason]));
            }
            Err(_) => {}
        }
    }
    let called = named_calls::broadcast_names(parsed.iter().map(|(_, ast)| ast));
    let analyses: Vec<_> = parsed
        .iter()
        .map(|(s, ast)| Analysis::with_called(ast, s.dialect, &s.role, &called))
        .collect();
    let cast = Cast::new(request.game_mod, parsed.iter().map(|(script, _)| script).zip(&analyses));
    let mut moving: BTreeSet<_> =
        (0..parsed.len()).filter(|&at| is_asked(&parsed[at].0.key)).collect();
    // A script's output depends on which others move, so keeping one starts another round.
    loop {
        let before = moving.clone();
        for &index in &before {
            let outcome = lower_script(&cast, index, &moving, request);
            if matches!(outcome, Outcome::Kept(_)) {
                moving.remove(&index);
            }
            outcomes.insert(parsed[index].0.key.clone(), outcome);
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
            reasons.sort();
            reasons.dedup();
            Outcome::Kept(reasons)
        }
    }
}

fn output_key(key: &str) -> String {
    format!("{}.lscript", key.rsplit_once('.').map_or(key, |(stem, _)| stem))
}
