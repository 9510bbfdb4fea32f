//! A changed script: the code that scenarios should reach, and how much of it they did.

use super::Verdict;
use super::clues::{self, Clues};
use super::pair::{Pair, SIDES};
use crate::analysis::Analysis;
use crate::catalog::Dialect;
use crate::host::Ran;
use crate::project::Script;
use crate::source::ast::StmtKind;
use crate::source::{LineIndex, Source, parse_tolerant};

/// The share of a script that must run for the verdict `same`.
const ENOUGH: f64 = 0.8;

/// A statement, or a call of a Psych function.
struct Goal {
    line: usize,
    function: Option<&'static str>,
    /// The latest step that the conditions around it wait for.
    step: u32,
    /// Nothing calls its function.
    is_dead: bool,
}

impl Goal {
    fn is_met(&self, ran: &Ran) -> bool {
        match self.function {
            Some(function) => ran.calls.contains(&(self.line, function)),
            None => ran.lines.contains(&self.line),
        }
    }
}

pub(super) struct Target {
    pub script: Script,
    /// 0 for the side before; 1 for a script that is new.
    pub side: usize,
    pub clues: Clues,
    goals: Vec<Goal>,
}

/// How much of a script ran.
#[derive(Clone, Debug, Default)]
pub struct Exercise {
    pub ran: Ran,
    /// The lines of the calls that never ran; in a script without calls, of the statements.
    pub missed_lines: Vec<usize>,
    is_enough: bool,
}

impl Exercise {
    /// The verdict, given that nothing differed.
    pub fn verdict(&self) -> Verdict {
        if self.is_enough { Verdict::Same } else { Verdict::Unproven }
    }
}

impl Target {
    pub fn new(pair: &Pair, name: &str) -> Option<Self> {
        let (side, script) =
            (0..2).find_map(|side| Some((side, pair.script(name, SIDES[side])?)))?;
        let source = Source::decode(&pair.side(SIDES[side]).read(&script).ok()?);
        let (ast, _) = parse_tolerant(&source.text);
        let analysis = Analysis::new(&ast, script.dialect, &script.role);
        let (lines, steps) = (LineIndex::new(&source.text), clues::awaited_steps(&analysis));
        let statements =
            ast.stmts().filter(|&it| !matches!(ast[it].kind, StmtKind::Do(_) | StmtKind::Other));
        let statements = statements.map(|stmt| (ast[stmt].span, stmt, None));
        let calls = analysis.psych_calls.iter().filter(|_| script.dialect == Dialect::Lua);
        let calls =
            calls.map(|call| (ast[call.expr].span, ast[call.expr].stmt, Some(call.function.name)));
        let goals = statements.chain(calls).map(|(span, stmt, function)| Goal {
            line: lines.line(span.start()),
            function,
            step: steps[ast[stmt].block.index()],
            is_dead: analysis.graph.entries(ast[ast[stmt].block].func).is_empty(),
        });
        Some(Self { goals: goals.collect(), clues: Clues::of(&analysis), script, side })
    }

    fn unmet<'a>(&'a self, ran: &'a Ran) -> impl Iterator<Item = &'a Goal> {
        self.goals.iter().filter(|goal| !goal.is_met(ran))
    }

    /// The latest step that code which has not run waits for; `None` if all that can has run.
    pub fn awaited_step(&self, ran: &Ran) -> Option<u32> {
        self.unmet(ran).filter(|goal| !goal.is_dead).map(|goal| goal.step).max()
    }

    /// `ran` is `None` for a script that was never loaded.
    pub fn exercise(&self, ran: Option<&Ran>) -> Exercise {
        let has_calls = self.goals.iter().any(|goal| goal.function.is_some());
        let counts = |goal: &&Goal| goal.function.is_some() == has_calls;
        let (was_loaded, ran) = (ran.is_some(), ran.cloned().unwrap_or_default());
        let mut missed_lines: Vec<_> =
            self.unmet(&ran).filter(counts).map(|goal| goal.line).collect();
        let total = self.goals.iter().filter(counts).count();
        let is_enough = was_loaded && (total - missed_lines.len()) as f64 >= ENOUGH * total as f64;
        missed_lines.sort_unstable();
        missed_lines.dedup();
        Exercise { ran, missed_lines, is_enough }
    }
}
