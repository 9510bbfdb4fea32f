//! From a script's tree to the IR: each Psych call gets its new form, and all else stays opaque.

mod arguments;
mod elements;
mod enum_arguments;
mod forms;
mod places;
mod values;

use rustc_hash::FxHashMap;

pub use arguments::signed_color;
pub use forms::{Family, Form, Lowering, names_object};
pub use places::Place;

use super::helper_block::WITH_CALLBACKS;
use super::invalidation::Invalidation;
use super::ir::{Block, Body, Expr, Function, Item, Part, Source, Stmt};
use super::names::Names;
use super::passes::evaluate_once;
use super::plan::Plan;
use super::reason::{LowerResult, ReasonKind, Refusal, refuse};
use super::target::Target;
use super::{CallForm, calls, helpers};
use crate::analysis::{Analysis, Holder, Pattern, PsychCall, ScriptContext, Search, VarId};
use crate::catalog::{self, Dialect};
use crate::source::Span;
use crate::source::ast::{self, Ast, BlockId, ExprId, ExprKind, StmtId, StmtKind};

/// A longer expression is equal only to itself.
const LONGEST_COMPARED: usize = 120;

pub struct Builder<'a> {
    pub script: ScriptContext<'a>,
    pub analysis: &'a Analysis<'a>,
    pub ast: &'a Ast,
    pub target: Target,
    pub names: Names,
    pub plan: Plan,
    pub invalidation: Invalidation<'a>,
    /// The Psych calls that have a new form.
    pub forms: FxHashMap<ExprId, CallForm>,
    /// Why the script does not fit a `.lscript`. In a `.lua`, a refused call stays as it is written.
    pub refusals: Vec<(Span, Refusal)>,
    /// The functions of Luau's library that the script assigns, as `string.split`.
    replaced_functions: Vec<String>,
    /// Each call is lowered once, however often the form around it looks at it.
    values: FxHashMap<ExprId, Option<Expr>>,
    first_equal: FxHashMap<(&'a str, Vec<VarId>), ExprId>,
    /// Finding a name's holder reads every script of the song, so each answer is kept.
    holders: FxHashMap<(Vec<Pattern>, Search), Holder>,
}

impl<'a> Builder<'a> {
    pub fn new(script: ScriptContext<'a>, dialect: Dialect, names: Names) -> Self {
        let analysis @ Analysis { ast, scopes, .. } = script.analysis();
        let is_library = |owner| {
            scopes.outside_name(owner).is_some_and(|it| catalog::words("luau").contains(&it))
        };
        let replaced = ast.exprs().filter(|&it| {
            ast.object_of(it).is_some_and(is_library) && scopes.assigned_to(it).is_some()
        });
        Self {
            script,
            analysis,
            ast,
            target: Target { dialect, is_state: analysis.is_state() },
            names,
            plan: Plan::default(),
            invalidation: Invalidation::new(analysis),
            forms: FxHashMap::default(),
            refusals: Vec::new(),
            replaced_functions: replaced.map(|it| ast.code(it).replace(':', ".")).collect(),
            values: FxHashMap::default(),
            first_equal: FxHashMap::default(),
            holders: FxHashMap::default(),
        }
    }

    /// Whether a `.lua` is becoming a `.lscript`.
    pub fn changes_dialect(&self) -> bool {
        self.analysis.dialect != self.target.dialect
    }

    pub fn refuse_at(&mut self, expr: ExprId, kind: ReasonKind, message: impl Into<String>) {
        self.refusals.push((self.ast[expr].span, Refusal { kind, message: message.into() }));
    }

    pub fn block(&mut self, id: BlockId) -> Block {
        let items = self.ast[id].stmts.iter().map(|&stmt| self.item(stmt)).collect();
        Block { id, prologue: Vec::new(), items }
    }

    fn item(&mut self, stmt: StmtId) -> Item {
        let call = self.psych_statement(stmt);
        let (change, makes) =
            (self.invalidation.of_statement(stmt), call.and_then(|it| self.made_by(it)));
        let mut item = Item {
            ahead: Vec::new(),
            body: Body::Lowered { stmt, stmts: Vec::new() },
            change,
            makes,
        };
        if let Some(call) = call {
            match self.call_statement(call) {
                Ok((hoisted, tests, stmts)) => {
                    item.body = Body::Lowered { stmt, stmts };
                    if !tests.is_empty() {
                        item.body = Body::Guard { tests, items: vec![item.clone()] };
                    }
                    item.ahead = hoisted;
                    return self.with_lost_comments(item, stmt);
                }
                Err(refusal) => {
                    self.refusals.push((self.ast[call.expr].span, refusal));
                    self.values.insert(call.expr, None);
                }
            }
        }
        self.count_from_one(stmt);
        let (mut parts, mut blocks) = (Vec::new(), Vec::new());
        for part in self.ast[stmt].kind.parts() {
            match part {
                ast::Part::Expr(expr) => self.add_parts(expr, &mut parts),
                ast::Part::Block(block) => blocks.push(self.block(block)),
            }
        }
        item.body = Body::Source { stmt, parts, blocks };
        self.with_lost_comments(item, stmt)
    }

    /// The Psych call that is the whole statement.
    pub fn psych_statement(&self, stmt: StmtId) -> Option<&'a PsychCall<'a>> {
        let StmtKind::Call(call) = self.ast[stmt].kind else { return None };
        self.analysis.psych_call(call)
    }

    pub fn is_statement(&self, call: &PsychCall) -> bool {
        self.psych_statement(self.ast[call.expr].stmt).is_some_and(|it| it.expr == call.expr)
    }

    /// The locals for its arguments, the guards, and the statements.
    fn call_statement(
        &mut self,
        call: &PsychCall<'a>,
    ) -> LowerResult<(Vec<Stmt>, Vec<Expr>, Vec<Stmt>)> {
        let (mut guards, mut stmts) = match calls::lower(self, call)? {
            Lowering::Steps { guards, stmts } => (guards, stmts),
            Lowering::Value(value @ (Expr::Call(..) | Expr::Method(..))) => {
                (Vec::new(), vec![Stmt::Call(value)])
            }
            _ if !self.target.is_lscript() => return refuse(ReasonKind::Fails, "it has no effect"),
            _ => (Vec::new(), vec![Stmt::NoEffect(self.ast.code(call.expr).to_owned())]),
        };
        let exprs = guards.iter_mut().chain(stmts.iter_mut().flat_map(Stmt::children_mut));
        let form = self.fit(exprs.collect())?;
        let hoisted = evaluate_once::hoist(self, call, &mut guards, &mut stmts)?;
        self.forms.insert(call.expr, form);
        Ok((hoisted, guards, stmts))
    }

    fn call_value(&mut self, call: &PsychCall<'a>) -> LowerResult<Expr> {
        let Lowering::Value(mut value) = calls::lower(self, call)? else {
            return refuse(
                ReasonKind::UsedAsValue,
                format!("the result of `{}` is used", call.function.name),
            );
        };
        let form = self.fit(vec![&mut value])?;
        evaluate_once::check_value(self, call, &value)?;
        self.forms.insert(call.expr, form);
        Ok(value)
    }

    fn fit(&self, exprs: Vec<&mut Expr>) -> LowerResult<CallForm> {
        let (mut form, mut needed) = (CallForm::Direct, Vec::new());
        for expr in exprs {
            self.target.fit(expr)?;
            expr.each_added(&mut |part| match part {
                Expr::Helper(name) => {
                    form = CallForm::Helper;
                    needed.extend(
                        helpers::with_dependencies([*name])
                            .iter()
                            .flat_map(|it| it.globals.clone()),
                    );
                }
                Expr::Field(owner, name) => {
                    if let Expr::Global(library) = **owner {
                        needed.push(format!("{library}.{name}"));
                    }
                }
                _ => {}
            });
        }
        match needed.iter().find(|name| self.replaced_functions.contains(*name)) {
            Some(name) => refuse(
                ReasonKind::Shadowing,
                format!("the script replaces `{name}`, which the output needs"),
            ),
            None => Ok(form),
        }
    }

    /// An expression of the author's, with the Psych calls in it lowered.
    pub fn source(&mut self, expr: ExprId) -> Expr {
        let (mut parts, mut first_equal, code) = (Vec::new(), expr, self.ast.code(expr));
        self.add_parts(expr, &mut parts);
        if code.len() <= LONGEST_COMPARED {
            let variables =
                self.ast.descendants(expr).filter_map(|it| self.analysis.scopes.id_of(it));
            first_equal = *self.first_equal.entry((code, variables.collect())).or_insert(expr);
        }
        Expr::Source(Source { expr, first_equal, parts }.into())
    }

    fn add_parts(&mut self, expr: ExprId, parts: &mut Vec<Part>) {
        match self.replacement(expr) {
            Some(value) => parts.push(Part { expr, value }),
            None => self.ast[expr].kind.each_child(|child| self.add_parts(child, parts)),
        }
    }

    /// What is printed instead of this very expression.
    pub fn replacement(&mut self, expr: ExprId) -> Option<Expr> {
        if self.plan.wrapped.remove(&expr) {
            let wrapped = Expr::Helper(WITH_CALLBACKS).call([self.source(expr)]);
            self.plan.replaced.insert(expr, wrapped);
        }
        if let Some(planned) = self.plan.replaced.get(&expr) {
            return Some(planned.clone());
        }
        if let Some(known) = self.values.get(&expr) {
            return known.clone();
        }
        let value = match (self.analysis.psych_call(expr), &self.ast[expr].kind) {
            (Some(call), _) => {
                let value = self.call_value(call);
                value.map_err(|refusal| self.refusals.push((self.ast[expr].span, refusal))).ok()
            }
            (_, &ExprKind::Function(func)) => {
                let (parameters, prologue) = self.plan.functions.remove(&func).unwrap_or_default();
                let body = Block { prologue, ..self.block(self.ast[func].body) };
                return Some(Expr::Function(Function { func, parameters, body }.into())).inspect(
                    |function| {
                        // Only the arguments of a Psych call are looked at twice.
                        if self.ast[expr].parent.is_some() {
                            self.values.insert(expr, Some(function.clone()));
                        }
                    },
                );
            }
            _ => return self.guards_first(expr),
        };
        self.values.insert(expr, value.clone());
        value
    }

    /// Puts the comments that stood in rewritten code above the statement.
    fn with_lost_comments(&self, mut item: Item, stmt: StmtId) -> Item {
        let mut lost = Vec::new();
        match &item.body {
            Body::Source { parts, .. } => {
                parts.iter().for_each(|it| self.add_lost_in(it, &mut lost))
            }
            Body::Lowered { stmts, .. } if matches!(stmts[..], [Stmt::NoEffect(_)]) => {}
            Body::Lowered { .. } => self.add_lost(self.ast[stmt].span, item.children(), &mut lost),
            Body::Guard { items, .. } => {
                let exprs = [item.children(), items[0].children()].concat();
                self.add_lost(self.ast[stmt].span, exprs, &mut lost)
            }
        }
        lost.sort();
        lost.dedup();
        item.ahead.splice(
            ..0,
            lost.into_iter().map(|it| Stmt::Comment(self.ast.text(it).trim_end().into())),
        );
        item
    }

    fn add_lost_in(&self, part: &Part, lost: &mut Vec<Span>) {
        match &part.value {
            Expr::Function(function) if function.parameters.is_none() => {}
            Expr::Function(function) => {
                self.add_lost(self.ast[function.func].param_list, Vec::new(), lost)
            }
            value => self.add_lost(self.ast[part.expr].span, vec![value], lost),
        }
    }

    /// The comments in `span` that are in no expression of the author's which `exprs` keep.
    fn add_lost(&self, span: Span, exprs: Vec<&Expr>, lost: &mut Vec<Span>) {
        let first = self.ast.comments.partition_point(|comment| comment.start() < span.start());
        let mut inside: Vec<_> = self.ast.comments[first..]
            .iter()
            .copied()
            .take_while(|it| span.contains(*it))
            .collect();
        for expr in exprs.into_iter().filter(|_| first < self.ast.comments.len()) {
            expr.each_added(&mut |part| {
                if let Expr::Source(source) = part
                    && !inside.is_empty()
                {
                    inside.retain(|comment| !self.ast[source.expr].span.contains(*comment));
                    source.parts.iter().for_each(|it| self.add_lost_in(it, lost));
                }
            });
        }
        lost.append(&mut inside);
    }
}
