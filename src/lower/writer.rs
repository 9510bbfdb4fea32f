//! The state of one script's lowering, and the rewriting of expressions.

use rustc_hash::FxHashMap;

use super::Reason;
use super::ReasonKind;
use super::callbacks::Callbacks;
use super::calls::START_TWEEN;
use super::code::{Binding, Code, Lowering, Lowers, Refusal, is_word_char, refuse};
use super::company::Company;
use super::conditions::GuardedRead;
use super::handles::Handles;
use super::helpers::Block;
use super::named_calls::BROADCAST;
use super::names::Names;
use super::tags::Tags;
use crate::analysis::{Analysis, PsychCall};
use crate::catalog::Dialect;
use crate::source::ast::{Ast, BinaryOp, ExprId, ExprKind, FuncId, StmtKind};
use crate::source::{LineIndex, Span, quote};

pub struct Writer<'a> {
    pub company: &'a Company<'a>,
    pub analysis: &'a Analysis<'a>,
    pub ast: &'a Ast,
    pub lines: LineIndex<'a>,
    pub allow_unsafe: bool,
    /// The quote that the script prefers.
    pub mark: char,
    /// One level of the script's indentation.
    pub indent: &'a str,
    pub names: Names,
    pub tags: Tags,
    pub callbacks: Callbacks,
    pub block: Block,
    pub haxe: super::haxe::Plan,
    /// Lines for the top of the script, below the helpers.
    pub declarations: Vec<String>,
    /// What stands for an expression: planned in advance, or already written.
    pub replaced: FxHashMap<ExprId, Code>,
    /// Locals that hold a group's element, by the code that would look it up and the index variable.
    pub elements: Vec<super::elements::Bound>,
    pub handles: Handles,
    pub guarded_reads: FxHashMap<ExprId, GuardedRead>,
    /// What the statement in hand is guarded by.
    pub present: Vec<String>,
    /// The call in hand needs a helper.
    pub used_helper: bool,
    /// Each lowered call, and whether it is direct.
    pub lowered: FxHashMap<ExprId, bool>,
    /// Lowered calls that no statement has marked yet.
    pub unmarked: Vec<ExprId>,
    pub reasons: Vec<Reason>,
}

impl<'a> Writer<'a> {
    pub fn new(company: &'a Company<'a>, allow_unsafe: bool) -> Self {
        let analysis = company.own.analysis;
        let (ast, lines) = (analysis.ast, LineIndex::new(&analysis.ast.source));
        let quoted = |mark| {
            ast.exprs()
                .filter(|&e| ast.string(e).is_some() && ast.code(e).starts_with(mark))
                .count()
        };
        let mut indentations = ast.stmts().map(|stmt| lines.indentation(ast[stmt].span.start()));
        Self {
            company,
            analysis,
            ast,
            allow_unsafe,
            mark: if quoted('"') > quoted('\'') { '"' } else { '\'' },
            indent: indentations
                .find(|found| !found.is_empty())
                .filter(|found| found.len() <= 4)
                .unwrap_or("\t"),
            lines,
            names: Names::new(analysis),
            tags: Tags::default(),
            callbacks: Callbacks::default(),
            block: Block::default(),
            haxe: Default::default(),
            declarations: Vec::new(),
            replaced: FxHashMap::default(),
            elements: Vec::new(),
            handles: Handles::default(),
            guarded_reads: FxHashMap::default(),
            present: Vec::new(),
            used_helper: false,
            lowered: FxHashMap::default(),
            unmarked: Vec::new(),
            reasons: Vec::new(),
        }
    }

    pub fn is_lua(&self) -> bool {
        self.analysis.dialect == Dialect::Lua
    }

    pub fn quoted(&self, text: &str) -> String {
        quote(text, self.mark)
    }

    /// Notes why the script must stay as it is.
    pub fn keep(&mut self, span: Span, refusal: Refusal) {
        let Refusal { kind, message } = refusal;
        self.reasons.push(Reason { line: self.lines.line(span.start()), kind, message });
    }

    pub fn keep_for(&mut self, expr: ExprId, kind: ReasonKind, message: impl Into<String>) {
        self.keep(self.ast[expr].span, Refusal { kind, message: message.into() });
    }

    pub fn needs_unsafe(&self, kind: ReasonKind, what: &str) -> Lowers<()> {
        match self.allow_unsafe {
            true => Ok(()),
            false => refuse(
                kind,
                format!("{what} needs --unsafe: the way to do it was never run in the game"),
            ),
        }
    }

    /// An expression's new code.
    pub fn code(&mut self, expr: ExprId) -> Code {
        if let Some(code) = self.replaced.get(&expr) {
            return code.clone();
        }
        let kind = &self.ast[expr].kind;
        let code = match (self.analysis.psych_call(expr), kind) {
            (Some(call), _) => self.call_value(call),
            (_, &ExprKind::Function(func)) => {
                Code::literal(self.function(func, self.ast[expr].span))
            }
            _ => {
                if let Some(code) = self.guards_first(expr) {
                    self.replaced.insert(expr, code.clone());
                    return code;
                }
                let mut children = Vec::new();
                kind.each_child(|child| children.push(child));
                let parts: Vec<_> = children
                    .into_iter()
                    .map(|child| (self.ast[child].span, self.in_place(child)))
                    .collect();
                return Code::new(self.splice(self.ast[expr].span, parts), binding_of(kind));
            }
        };
        self.replaced.insert(expr, code.clone());
        code
    }

    /// An expression's new code, fit for the place of the old.
    pub fn in_place(&mut self, expr: ExprId) -> String {
        let (code, span) = (self.code(expr), self.ast[expr].span);
        if code.text == self.ast.code(expr) {
            return code.text;
        }
        let is_replaced = self.replaced.contains_key(&expr);
        let text =
            code.at_least(if is_replaced { self.needed_at(expr) } else { Binding::Conditional });
        // `0..'x'` is a malformed number, and `--1` a comment.
        let runs_on = text.ends_with(|c: char| c.is_ascii_digit())
            && self.ast.source[span.end()..].starts_with('.')
            || text.starts_with('-') && self.ast.source[..span.start()].ends_with('-');
        if runs_on && code.binding != Binding::Prefix { format!("({text})") } else { text }
    }

    fn needed_at(&self, expr: ExprId) -> Binding {
        let Some(parent) = self.ast[expr].parent else {
            let is_condition = matches!(
                self.ast[self.ast[expr].stmt].kind,
                StmtKind::If { .. } | StmtKind::While { .. }
            );
            return if is_condition { Binding::Or } else { Binding::Conditional };
        };
        match self.ast[parent].kind {
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => Binding::And,
            ExprKind::Binary { op: BinaryOp::Power | BinaryOp::Concat, .. } => Binding::Literal,
            ExprKind::Binary { op, .. } => Binding::of(op).tighter(),
            ExprKind::Unary { .. } => Binding::Literal,
            ExprKind::Call { callee, .. } if callee == expr => Binding::Prefix,
            _ if self.ast.object_of(parent) == Some(expr) => Binding::Prefix,
            _ => Binding::Conditional,
        }
    }

    /// The source text of `whole`, with other text in place of some parts.
    pub fn splice(&self, whole: Span, parts: Vec<(Span, String)>) -> String {
        let (mut text, mut done) = (String::new(), whole.start());
        for (span, part) in parts {
            text.push_str(self.ast.text(Span::new(done, span.start())));
            text.push_str(&part);
            // The old text may have ended in a bracket, with a word right behind it.
            if part.ends_with(is_word_char)
                && self.ast.source[span.end()..whole.end()].starts_with(is_word_char)
            {
                text.push(' ');
            }
            done = span.end();
        }
        text + self.ast.text(Span::new(done, whole.end()))
    }

    /// The part `whole` of a function, which holds at least its parameters and its body.
    pub fn function(&mut self, func: FuncId, whole: Span) -> String {
        let outer = (
            std::mem::take(&mut self.unmarked),
            std::mem::take(&mut self.present),
            std::mem::take(&mut self.handles),
            self.used_helper,
        );
        let (definition, adapted) =
            (&self.ast[func], self.callbacks.adapted.get(&func).cloned().unwrap_or_default());
        let mut parts: Vec<_> = match adapted.parameters {
            Some(list) => vec![(definition.param_list, list)],
            None => definition
                .params
                .iter()
                .filter_map(|p| Some((self.ast[*p].span, self.replaced.get(p)?.text.clone())))
                .collect(),
        };
        parts.push((self.ast[definition.body].span, self.body(definition.body, &adapted.prologue)));
        (self.unmarked, self.present, self.handles, self.used_helper) = outer;
        self.splice(whole, parts)
    }

    fn call_value(&mut self, call: &PsychCall<'a>) -> Code {
        let value = self.lower_call(call).and_then(|lowering| match lowering {
            Lowering::Value(code) if self.evaluates_once(call, &code.text) => {
                Ok(self.explain_zero(call, code))
            }
            Lowering::Value(_) => refuse(
                ReasonKind::SideEffects,
                "an argument with side effects would not run exactly once",
            ),
            Lowering::Steps(_) => self.steps_as_value(call),
        });
        value.unwrap_or_else(|refusal| {
            self.keep(self.ast[call.expr].span, refusal);
            Code::prefix(self.ast.code(call.expr))
        })
    }

    pub fn lower_call(&mut self, call: &PsychCall<'a>) -> Lowers<Lowering> {
        let outer = std::mem::take(&mut self.used_helper);
        let lowering = self.dispatch(call);
        if self.lowered.insert(call.expr, !self.used_helper).is_none() {
            self.unmarked.push(call.expr);
        }
        self.used_helper = outer;
        lowering
    }

    /// The arguments, and the holes of joined strings, that do more than give a value.
    pub fn effects(&self, call: &PsychCall) -> Vec<ExprId> {
        // The lowering of these takes their tables apart.
        let is_spread = matches!(call.function.name, BROADCAST | START_TWEEN);
        let parts = call.args.iter().flat_map(|&arg| match &self.ast[arg].kind {
            ExprKind::Table(fields) if is_spread => fields.iter().map(|it| it.value).collect(),
            _ => vec![arg],
        });
        let pieces = parts.flat_map(|part| self.analysis.template(part));
        pieces
            .filter_map(|piece| piece.hole())
            .filter(|&hole| !self.analysis.is_pure(hole))
            .collect()
    }

    /// Whether `text` holds each argument that has effects once, and in the call's order.
    pub fn evaluates_once(&mut self, call: &PsychCall, text: &str) -> bool {
        let codes: Vec<_> =
            self.effects(call).into_iter().map(|effect| self.code(effect).text).collect();
        let mut rest = text;
        codes.iter().all(|code| {
            let expected = codes.iter().filter(|other| other.contains(code.as_str())).count();
            let after = rest.split_once(code.as_str()).map(|(_, after)| after);
            rest = after.unwrap_or_default();
            after.is_some() && text.matches(code.as_str()).count() == expected
        })
    }
}

fn binding_of(kind: &ExprKind) -> Binding {
    match kind {
        ExprKind::Binary { op, .. } => Binding::of(*op),
        ExprKind::Unary { .. } => Binding::Unary,
        ExprKind::If { .. } => Binding::Conditional,
        ExprKind::Name
        | ExprKind::Field { .. }
        | ExprKind::Index { .. }
        | ExprKind::Call { .. }
        | ExprKind::Paren(_) => Binding::Prefix,
        _ => Binding::Literal,
    }
}
