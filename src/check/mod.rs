//! The checker: rules over the analysis of each script and the mod around it.

mod colors;
mod context;
mod dedup;
mod files;
mod fix_names;
mod game_over;
mod globals;
mod mod_settings;
mod persistent_effects;
mod port;
mod repair;
mod rules;
mod settings;
mod snippets;
mod suggest;
mod suppress;
mod suspects;
mod verdict;
mod waking;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use files::{ModCheck, check_files};
pub use port::{FileChange, Ported, port};
pub use repair::{Fixed, Repair, fix_indexed, repair};
pub use rules::{RULES, Rule, asset_kind, rule, words_for};
pub use settings::{Settings, SettingsCache};
pub use suggest::nearest;
pub use verdict::{SongVerdict, Verdict};

use crate::analysis::{ModIndex, ScriptText};
use crate::project::{self, Mod, Script};
use crate::source::ast::Ast;
use crate::source::{Diagnostic, Fix, Source, read_script};
use context::{Context, Findings};

/// A script to check. Its text stands in for the file's, so it need not be saved.
#[derive(Clone)]
pub struct Input {
    pub script: Script,
    pub source: Source,
    pub settings: Arc<Settings>,
}

impl Input {
    pub fn text(&self) -> ScriptText<'_> {
        (&self.script, &self.source.text)
    }

    /// The script as it is on disk.
    pub fn read(script: &Script, settings: Arc<Settings>) -> project::Result<Self> {
        let bytes =
            read_script(&script.path).map_err(|cause| project::Error::new(&script.path, cause))?;
        Ok(Self { script: script.clone(), source: Source::decode(&bytes), settings })
    }
}

/// The findings for each input, in order of position.
pub fn check(game_mod: &Mod, inputs: &[Input]) -> Vec<Vec<Diagnostic>> {
    check_indexed(&ModIndex::new(game_mod, inputs.iter().map(Input::text)), inputs)
}

/// As [`check`], with an index that has the inputs' texts.
pub fn check_indexed(index: &ModIndex, inputs: &[Input]) -> Vec<Vec<Diagnostic>> {
    let check_one =
        |input: &Input| Some(run_rules(&Context::new(input, index.get(&input.script)?)));
    inputs.par_iter().map(|input| check_one(input).unwrap_or_default()).collect()
}

fn run_rules(cx: &Context) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // The tree of a broken script is a guess, and a text file was never meant to run.
    let is_code = cx.syntax_error.is_none() && !cx.is_text_file();
    for rule in RULES.iter().filter(|rule| is_code || rule.is_about_the_file) {
        if let rules::Check::Script(check) = rule.check {
            check(cx, &mut Findings::new(rule, &mut found));
        }
    }
    // Of two findings on the same code, the earlier rule's is kept.
    let mut places = FxHashSet::default();
    found.retain(|finding| finding.span.range().is_empty() || places.insert(finding.span));
    suppress::apply(cx.ast, &mut found);
    found.retain_mut(|finding| cx.input.settings.admit(finding));
    let names = fix_names::FixNames::new(cx);
    for finding in &mut found {
        // A fix of the syntax writes no name.
        finding
            .fix
            .take_if(|fix| drops_a_comment(cx.ast, fix) || (is_code && !names.are_as_meant(fix)));
    }
    waking::grade(cx, &mut found);
    found.sort_by_key(|finding| finding.span.start());
    dedup::merged(&cx.ast.source, found)
}

fn drops_a_comment(ast: &Ast, fix: &Fix) -> bool {
    fix.edits.iter().any(|edit| {
        let next = ast.comments.partition_point(|comment| comment.end() <= edit.span.start());
        ast.comments.get(next).is_some_and(|comment| comment.start() < edit.span.end())
    })
}

#[cfg(test)]
fn fix(game_mod: &Mod, inputs: &mut [Input], safety: crate::source::Safety) -> Vec<Fixed> {
    fix_indexed(&ModIndex::new(game_mod, inputs.iter().map(Input::text)), inputs, safety)
}

#[cfg(test)]
mod properties;
#[cfg(test)]
mod testing;
