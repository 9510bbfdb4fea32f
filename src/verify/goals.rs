//! One script: the code that scenarios should reach, and how much of it they did.

use super::input_hints::{self, InputHints};
use super::pair::{Pair, Side};
use super::run::Coverage;
use super::{Verdict, preferences};
use crate::analysis::Analysis;
use crate::catalog::Dialect;
use crate::host::{Preference, Ran};
use crate::project::{Role, Script};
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

pub(super) struct ScriptGoals {
    pub role: Role,
    /// The side before, unless the script is new.
    pub side: Side,
    pub hints: InputHints,
    /// Those that it reads, each with another value.
    pub preferences: Vec<Preference>,
    goals: Vec<Goal>,
}

pub(super) fn add_coverage(all: &mut Coverage, more: &Coverage) {
    for (name, ran) in more {
        let known = all.entry(name.clone()).or_default();
        known.lines.extend(&ran.lines);
        known.calls.extend(&ran.calls);
    }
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

impl ScriptGoals {
    pub fn new(pair: &Pair, script: Script, side: Side) -> Option<Self> {
        let bytes = pair.side(side).read(&script).ok()?;
        let source = Source::decode(&bytes);
        let (ast, _) = parse_tolerant(&source.text);
        let analysis = Analysis::new(&ast, script.dialect, &script.role);
        let (lines, steps) = (LineIndex::new(&source.text), input_hints::awaited_steps(&analysis));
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
        let (goals, hints) = (goals.collect(), InputHints::of(&analysis));
        let preferences = preferences::read_by(&hints);
        Some(Self { goals, hints, preferences, role: script.role.clone(), side })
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
