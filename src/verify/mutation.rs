//! Whether the proof can fail: small faults planted in code that ran.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::pair::{Pair, Side};
use super::replay::{Replay, ReplayOptions, replay};
use super::verifier::Passes;
use crate::catalog;
use crate::source::ast::{Ast, ExprKind, StmtKind};
use crate::source::{Edit, LineIndex, ShowPath, Source, apply_edits, compile_error, parse};

#[derive(Clone, Debug, Serialize)]
pub struct Mutant {
    pub script: String,
    pub line: usize,
    /// `number`, `line` or `ease`.
    pub kind: &'static str,
    /// The line before the change.
    pub code: String,
    pub reported: bool,
}

struct Fault<'a> {
    name: &'a str,
    kind: &'static str,
    edit: Edit,
    /// Where the statement around it starts.
    line: usize,
}

impl Fault<'_> {
    /// Puts the unchanged code alone on the next line, since coverage knows only lines.
    fn isolated(&self, text: &str) -> Edit {
        let code = &text[self.edit.span.start()..self.edit.span.end()];
        Edit::replace(
            self.edit.span,
            match self.kind {
                "line" => format!("do\n{code}\nend"),
                _ => format!("(function()\nreturn {code}\nend)()"),
            },
        )
    }
}

/// Every fault that a script offers, each with the offset of its statement.
fn faults(ast: &Ast) -> Vec<(&'static str, Edit, usize)> {
    let changes = ast.exprs().filter_map(|expr| {
        let (kind, edit) = match ast[expr].kind {
            ExprKind::Number(number) => {
                ("number", Edit::replace(ast[expr].span, format!("{}", number * 2.0 + 1.0)))
            }
            _ => {
                let ease =
                    ast.string(expr).filter(|&it| catalog::eases().any(|ease| ease == it))?;
                let other = catalog::eases().find(|it| it.ends_with("InOut") && *it != ease)?;
                ("ease", Edit::replace(ast[expr].span, format!("'{other}'")))
            }
        };
        Some((kind, edit, ast[ast[expr].stmt].span.start()))
    });
    let lines = ast.stmts().filter(|&stmt| {
        matches!(
            ast[stmt].kind,
            StmtKind::Call(_) | StmtKind::Assign { .. } | StmtKind::Compound { .. }
        ) && !ast.text(ast[stmt].span).contains('\n')
    });
    changes
        .chain(lines.map(|stmt| ("line", Edit::delete(ast[stmt].span), ast[stmt].span.start())))
        .collect()
}

/// Plants up to `count` faults, one at a time, and replays the scenarios that run their lines.
/// One in a part of its line that never ran does not count.
pub fn mutants(pair: &Pair, passes: &Passes, count: usize, seed: u64) -> Vec<Mutant> {
    let read = |name| {
        let script = pair.script(name, Side::After)?;
        Some((name, (Source::decode(&pair.after().read(&script).ok()?), script)))
    };
    let scripts: BTreeMap<_, _> = pair.changed().map(String::as_str).filter_map(read).collect();
    let running = |fault: &Fault| {
        let (name, line) = (fault.name.to_owned(), fault.line);
        passes.0.iter().filter(move |(_, coverage)| {
            coverage.get(&name).is_some_and(|ran| ran.lines.contains(&line))
        })
    };
    let mut all = Vec::new();
    for (&name, (source, _)) in &scripts {
        let (Ok(ast), lines) = (parse(&source.text), LineIndex::new(&source.text)) else {
            continue;
        };
        let found = faults(&ast).into_iter().map(|(kind, edit, at)| Fault {
            name,
            kind,
            edit,
            line: lines.line(at),
        });
        all.extend(found.filter(|fault| running(fault).next().is_some()));
    }
    all.sort_by_cached_key(|fault| {
        FxBuildHasher.hash_one((seed, fault.name, fault.edit.span.start(), fault.kind))
    });
    all.truncate(count);
    let plant = |fault: &Fault| {
        let (source, script) = &scripts[fault.name];
        let lines = LineIndex::new(&source.text);
        let line = lines.line(fault.edit.span.start());
        let replays = |edit: Edit| {
            let text =
                apply_edits(&source.text, &[edit]).filter(|it| compile_error(it).is_none())?;
            let pair = pair.with_after(fault.name, &source.encode(&text)?);
            Some(
                running(fault)
                    .map(move |(scenario, _)| replay(&pair, scenario, ReplayOptions::default())),
            )
        };
        let reported = replays(fault.edit.clone())?.any(|it| it.mismatch.is_some());
        let ran = |it: Replay| {
            it.after.coverage.get(fault.name).is_some_and(|it| it.lines.contains(&(line + 1)))
        };
        if !reported && replays(fault.isolated(&source.text)).is_some_and(|mut all| !all.any(ran)) {
            return None;
        }
        let (script, code) = (script.path.shown(), lines.line_text(line).trim().to_owned());
        Some(Mutant { script, line, kind: fault.kind, code, reported })
    };
    all.par_iter().with_max_len(1).filter_map(plant).collect()
}
