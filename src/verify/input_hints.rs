//! What a script's text says about the situations that it waits for.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::analysis::{Analysis, Constant};
use crate::catalog::Meaning;
use crate::project::Role;
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtKind, TableKey};

/// No song is longer, and larger numbers are rarely steps.
const MAX_STEP: f64 = 6_000.0;

const NEW_TAG: &str = "madeByEvent";

#[derive(Default)]
pub(super) struct InputHints {
    /// Its names, fields and the words of its strings, in lower case.
    pub words: BTreeSet<String>,
    pub event_names: IndexSet<String>,
    /// What may be compared with an event's first value, and its second.
    pub event_values: [IndexSet<String>; 2],
    /// For each of the two, values of the kind that the functions take which it is handed to.
    pub fitting_values: [IndexSet<&'static str>; 2],
    /// It cuts a text at commas.
    pub splits_lists: bool,
    pub note_types: IndexSet<String>,
    /// Each comparison with a text: the other side's code in lower case, and the text.
    pub comparisons: IndexSet<(String, String)>,
    /// The code that it compares with a constant, in lower case.
    tested: BTreeSet<String>,
    /// The largest number in a table that could be a step.
    pub listed_step: u32,
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Each side of a comparison that is a constant, with the other side.
fn compared_constants(analysis: &Analysis, expr: ExprId) -> Option<(ExprId, BinaryOp, Constant)> {
    let ExprKind::Binary { op, left, right } = analysis.ast[expr].kind else { return None };
    let sides =
        [(left, right), (right, left)].into_iter().filter(|_| op.is_equality() || op.is_ordering());
    sides.into_iter().find_map(|(subject, other)| Some((subject, op, analysis.constant(other)?)))
}

/// For each block, the latest step that the conditions around it name.
pub(super) fn awaited_steps(analysis: &Analysis) -> Vec<u32> {
    let ast = analysis.ast;
    let step_in = |expr: ExprId| {
        let (subject, _, Constant::Number(number)) = compared_constants(analysis, expr)? else {
            return None;
        };
        let code = ast.code(subject).to_lowercase();
        let units = [("step", 1.0), ("beat", 4.0), ("section", 16.0)];
        let (_, steps) = units.into_iter().find(|(unit, _)| code.contains(unit))?;
        Some(number * steps).filter(|step| *step <= MAX_STEP).map(|step| step as u32)
    };
    let mut steps = vec![0; ast.blocks().len()];
    for block in ast.blocks() {
        let Some(owner) = ast[block].owner else { continue };
        let condition = match &ast[owner].kind {
            StmtKind::If { branches, .. } => branches.iter().find(|(_, body)| *body == block),
            _ => None,
        };
        let parts = condition.into_iter().flat_map(|&(it, _)| ast.descendants(it).chain([it]));
        steps[block.index()] =
            parts.filter_map(step_in).fold(steps[ast[owner].block.index()], u32::max);
    }
    steps
}

impl InputHints {
    pub fn of(analysis: &Analysis) -> Self {
        let (ast, mut hints) = (analysis.ast, Self::default());
        match &analysis.role {
            Role::Event(name) => _ = hints.event_names.insert(name.clone()),
            Role::NoteType(name) => _ = hints.note_types.insert(name.clone()),
            _ => {}
        }
        for expr in ast.exprs() {
            let text = match &ast[expr].kind {
                ExprKind::Name => ast.code(expr),
                ExprKind::Field { name, .. } => ast.text(*name),
                ExprKind::String(text) => text,
                _ => "",
            };
            hints.words.extend(words_of(text).map(str::to_lowercase));
            hints.splits_lists |= text.contains(',') && text.len() < 12;
            if let Some((subject, op, constant)) = compared_constants(analysis, expr) {
                hints.note_comparison(analysis, subject, op, constant);
            }
        }
        ast.exprs().for_each(|expr| hints.note_table(analysis, expr));
        let arguments = analysis.psych_calls.iter().flat_map(|call| call.meaningful());
        arguments.for_each(|(meaning, arg)| _ = hints.note_use(analysis, meaning, arg));
        // A sprite made under an engine object's name would hide that object from every script.
        for values in hints.fitting_values.iter_mut().filter(|values| values.contains(NEW_TAG)) {
            values.retain(|value| !matches!(*value, "dad" | "scoreTxt"));
        }
        // A chart with two spellings of one event would load its script twice.
        if let Role::Event(own) = &analysis.role
            && hints.event_names.iter().any(|name| name != own && name.eq_ignore_ascii_case(own))
        {
            hints.event_names.shift_remove(own);
        }
        hints
    }

    /// With a number for an object or an ease, a call runs but shows nothing of what it does.
    fn note_use(&mut self, analysis: &Analysis, meaning: Meaning, arg: ExprId) -> Option<()> {
        use Meaning::*;
        let pieces = analysis.template(arg);
        let source = analysis.origin(pieces.first()?.hole()?);
        let is_whole = matches!(analysis.ast[source].kind, ExprKind::Name);
        let ("onEvent", index @ (1 | 2)) =
            callback_argument(analysis, source).filter(|_| is_whole)?
        else {
            return None;
        };
        self.fitting_values[index - 1].insert(match meaning {
            Property if pieces.len() == 1 => "dad.x",
            Property | Object | Tweened | Shaded | Name | NameNoText => "dad",
            Text => "scoreTxt",
            NewSprite | NewText if pieces.len() == 1 => NEW_TAG,
            Ease => "quadOut",
            Camera => "hud",
            Color => "FF8800",
            _ => return None,
        });
        Some(())
    }

    fn note_table(&mut self, analysis: &Analysis, expr: ExprId) {
        let ast = analysis.ast;
        let ExprKind::Table(fields) = &ast[expr].kind else { return };
        for field in fields {
            let key = match field.key {
                TableKey::Computed(key) => Some(key),
                _ => None,
            };
            let numbers =
                key.into_iter().chain([field.value]).filter_map(|it| analysis.constant_number(it));
            let steps = numbers.filter(|number| number.fract() == 0.0 && *number <= MAX_STEP);
            self.listed_step = steps.fold(self.listed_step, |last, step| last.max(step as u32));
            if matches!(analysis.role, Role::Event(_)) {
                let word = match field.key {
                    TableKey::Name(name) => Some(ast.text(name)),
                    _ => key.and_then(|key| ast.string(key)),
                };
                self.event_values[0].extend(word.map(str::to_owned));
            }
        }
    }

    fn note_comparison(
        &mut self,
        analysis: &Analysis,
        subject: ExprId,
        op: BinaryOp,
        constant: Constant,
    ) {
        let code = analysis.ast.code(subject).to_lowercase();
        self.tested
            .extend([code.clone(), analysis.ast.code(analysis.origin(subject)).to_lowercase()]);
        let values = match &constant {
            Constant::String(text) => vec![text.clone()],
            Constant::Number(number) if op.is_equality() => vec![number.to_string()],
            Constant::Number(number) => {
                vec![(number + 1.0).to_string(), (number - 1.0).to_string()]
            }
            Constant::Nil | Constant::Bool(_) => return,
        };
        let is_note_callback = |name: &str| {
            name.contains("NoteHit") || name.ends_with("Miss") || name == "onSpawnNote"
        };
        let argument = callback_argument(analysis, subject);
        match (argument, constant) {
            (Some(("onEvent", 0)), Constant::String(name)) => _ = self.event_names.insert(name),
            (Some(("onEvent", index @ (1 | 2))), _) => self.event_values[index - 1].extend(values),
            (argument, Constant::String(text))
                if code.contains("notetype")
                    || argument.is_some_and(|(name, at)| is_note_callback(name) && at == 2) =>
            {
                self.note_types.insert(text);
            }
            (_, constant) => {
                let in_event = analysis.entries(subject).callbacks().any(|it| it.name == "onEvent");
                if argument.is_none() && (in_event || matches!(analysis.role, Role::Event(_))) {
                    self.event_values.iter_mut().for_each(|known| known.extend(values.clone()));
                }
                if let Constant::String(text) = constant {
                    self.comparisons.insert((code, text));
                }
            }
        }
    }

    /// Whether it compares something with a constant whose code holds this word.
    pub fn tests(&self, word: &str) -> bool {
        self.tested.iter().any(|code| code.contains(word))
    }

    pub fn mentions(&self, parts: &[&str]) -> bool {
        self.words.iter().any(|word| parts.iter().any(|part| word.contains(part)))
    }

    /// The texts that it compares with something whose name holds one of `subjects`.
    pub fn compared_with<'a>(&'a self, subjects: &'a [&str]) -> impl Iterator<Item = &'a String> {
        let is_about = |(code, _): &&(String, String)| subjects.iter().any(|it| code.contains(it));
        self.comparisons.iter().filter(is_about).map(|(_, text)| text)
    }
}

/// The callback and the place of the parameter that an expression is made from.
fn callback_argument(analysis: &Analysis, expr: ExprId) -> Option<(&'static str, usize)> {
    let ast = analysis.ast;
    let func = ast.func_of(expr);
    let callback = analysis.graph.callback(func)?;
    let with_parts = |expr| ast.descendants(expr).chain([expr]);
    let mut names =
        with_parts(expr).flat_map(|part| with_parts(analysis.origin(part)).chain([part]));
    names.find_map(|name| {
        let variable = analysis.scopes.id_of(name)?;
        let index =
            ast[func].params.iter().position(|&it| analysis.scopes.id_of(it) == Some(variable))?;
        Some((callback.name, index))
    })
}
