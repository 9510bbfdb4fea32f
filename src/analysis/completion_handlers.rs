//! Which tags a script's completion callbacks react to.

use super::{Analysis, Namespace, Pattern, Types, VarId};
use crate::catalog::Dialect;
use crate::source::Span;
use crate::source::ast::{BinaryOp, BlockId, ExprId, ExprKind, StmtKind};

/// The kinds of thing that announce their end, each with its callback, in the engine's order.
pub const COMPLETIONS: [(Namespace, &str); 3] = [
    (Namespace::Sound, "onSoundFinished"),
    (Namespace::Timer, "onTimerCompleted"),
    (Namespace::Tween, "onTweenCompleted"),
];

/// A tag for which a completion callback does something.
pub struct Wait {
    pub namespace: Namespace,
    pub tag: Pattern,
    pub span: Span,
}

impl Analysis<'_> {
    /// The completions of sounds, timers and tweens that a `.lua` reacts to.
    pub fn waits(&self) -> &[Wait] {
        self.waits.get_or_init(|| waits(self))
    }
}

fn waits(analysis: &Analysis) -> Vec<Wait> {
    let mut waits = Vec::new();
    for func in analysis.ast.funcs().filter(|_| analysis.dialect == Dialect::Lua) {
        let name = analysis.graph.callback(func).map(|callback| callback.name);
        let Some(&(namespace, _)) =
            COMPLETIONS.iter().find(|(_, callback)| Some(*callback) == name)
        else {
            continue;
        };
        let handler = Handler {
            analysis,
            tag: analysis.ast[func].params.first().and_then(|&tag| analysis.scopes.id_of(tag)),
        };
        waits.extend(handler.block(analysis.ast[func].body).into_iter().map(|(tag, span)| Wait {
            namespace,
            tag,
            span,
        }));
    }
    waits.extend(unread_handlers(analysis));
    waits
}

/// A handler that is not written out where it is assigned may react to any tag.
fn unread_handlers<'a>(analysis: &'a Analysis) -> impl Iterator<Item = Wait> + 'a {
    let completions = COMPLETIONS.into_iter().filter(|_| analysis.dialect == Dialect::Lua);
    completions.filter_map(|(namespace, callback)| {
        let mut values =
            analysis.scopes.global(callback)?.writes.iter().filter_map(|it| it.value.expr());
        let value = values.find(|&it| {
            !matches!(analysis.ast[it].kind, ExprKind::Function(_))
                && analysis.types(it).may_be(Types::FUNCTION)
        })?;
        Some(Wait { namespace, tag: Pattern::anything(), span: analysis.ast[value].span })
    })
}

struct Handler<'h> {
    analysis: &'h Analysis<'h>,
    tag: Option<VarId>,
}

impl Handler<'_> {
    /// The tags for which a block does something.
    fn block(&self, block: BlockId) -> Vec<(Pattern, Span)> {
        let ast = self.analysis.ast;
        let tags = ast[block].stmts.iter().flat_map(|&stmt| match &ast[stmt].kind {
            StmtKind::If { branches, otherwise } => {
                let tested =
                    branches.iter().flat_map(|&(condition, body)| match self.required(condition) {
                        Some(tags) => {
                            tags.into_iter().map(|tag| (tag, ast[condition].span)).collect()
                        }
                        None => self.block(body),
                    });
                tested.chain(otherwise.iter().flat_map(|&body| self.block(body))).collect()
            }
            StmtKind::NumericFor { body, .. }
            | StmtKind::GenericFor { body, .. }
            | StmtKind::Do(body) => self.block(*body),
            StmtKind::Local { .. } | StmtKind::Return(_) | StmtKind::Break => Vec::new(),
            _ => vec![(Pattern::anything(), ast[stmt].span)],
        });
        tags.collect()
    }

    /// Whether it is a global that nothing sets, as when the author forgot the parameter `tag`.
    fn is_never_set(&self, expr: ExprId) -> bool {
        let Analysis { scopes, .. } = self.analysis;
        scopes.outside_name(expr).is_some_and(|name| !self.analysis.is_given(name))
            && scopes.global("_G").is_none()
    }

    /// The tags for which a condition can hold; `None` if it does not depend on the tag.
    /// A test against the script's own data, as in `handlers[tag]`, gives none: it is for its own tags.
    fn required(&self, condition: ExprId) -> Option<Vec<Pattern>> {
        let ast = self.analysis.ast;
        let condition = ast.unwrapped(condition);
        let is_tag =
            |expr: ExprId| self.tag.is_some() && self.analysis.scopes.id_of(expr) == self.tag;
        let has_tag = |expr: ExprId| ast.descendants(expr).any(is_tag);
        let known = |text: ExprId| {
            self.analysis.patterns(text).into_iter().filter(|name| !name.is_anything())
        };
        let around = |name: Pattern| {
            Pattern::anything().followed_by(&name).followed_by(&Pattern::anything())
        };
        match ast[condition].kind {
            ExprKind::Binary { op: BinaryOp::And, left, right } => {
                self.required(left).or_else(|| self.required(right))
            }
            ExprKind::Binary { op: BinaryOp::Or, left, right } => {
                Some([self.required(left)?, self.required(right)?].concat())
            }
            ExprKind::Binary { op: BinaryOp::Equal, left, right }
                if has_tag(left) || has_tag(right) =>
            {
                let (part, text) = if has_tag(left) { (left, right) } else { (right, left) };
                Some(
                    known(text)
                        .map(|name| if is_tag(part) { name } else { around(name) })
                        .collect(),
                )
            }
            ExprKind::Binary { op: BinaryOp::Equal, left, right }
                if self.is_never_set(left) && ast.string(right).is_some() =>
            {
                Some(Vec::new())
            }
            ExprKind::Binary { op: BinaryOp::NotEqual, left, right }
                if ast.code(right) == "nil" =>
            {
                self.required(left)
            }
            ExprKind::Index { key, .. } if is_tag(key) => Some(Vec::new()),
            ExprKind::Call { callee, ref args, .. } if has_tag(condition) => {
                let is_search = ["find", "match", "With", "with", "starts", "ends", "contains"]
                    .iter()
                    .any(|name| ast.code(callee).ends_with(name));
                let is_plain = |text: &&ExprId| {
                    ast.string(**text).is_none_or(|text| !text.contains(['%', '^', '$', '[', '.']))
                };
                Some(
                    known(*args.last().filter(|_| is_search).filter(is_plain)?)
                        .map(around)
                        .collect(),
                )
            }
            _ => None,
        }
    }
}
