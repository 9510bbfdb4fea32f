use rustc_hash::FxHashSet;

use crate::analysis::{Form, Key, Ty, VarKind};
use crate::check::context::{Context, Findings};
use crate::source::ast::{ExprId, StmtKind};
use crate::source::{Edit, Safety};

rule! {
    /// `[0]` on an array proxy, or a loop from 0 over one.
    ///
    /// Proxies count from 1, as Lua does, so `[0]` is `nil` and the last element is `[#array]`.
    /// Positions that are arguments, as in `game:insert(0, sprite)`, still count from 0.
    ///
    /// ```lua
    /// for i = 1, #game.unspawnNotes do
    /// ```
    "zero-index": Error
}

fn check(cx: &Context, out: &mut Findings) {
    let mut loops = FxHashSet::default();
    for step in cx
        .accesses
        .iter()
        .filter(|access| access.form != Form::Path)
        .flat_map(|access| &access.steps)
    {
        let (Key::Index(Some(index)), Some(element), Ty::Array(_)) =
            (&step.key, step.expr, step.owner)
        else {
            continue;
        };
        if cx.constant_number(*index) == Some(0.0) {
            let edits = (cx.ast.code(*index) == "0")
                .then(|| Edit::replace(step.span, "1"))
                .into_iter()
                .collect();
            out.add(step.span, format!("proxies count from 1, so `{}` is nil", cx.show(element)))
                .help("the first element is `[1]`; other positions move up by one too")
                .fix(Safety::Unsafe, "`[0]` becomes `[1]`, the first element", edits);
        } else if let Some(start) = loop_from_zero(cx, *index).filter(|&start| loops.insert(start))
        {
            out.add(
                step.span,
                format!(
                    "proxies count from 1, so in the loop's first round `{}` is nil",
                    cx.show(element)
                ),
            )
            .related(cx.span(start), "the loop starts at 0")
            .help("count from 1 to `#array`, or add 1 to the index");
        }
    }
}

fn loop_from_zero(cx: &Context, index: ExprId) -> Option<ExprId> {
    let counter = cx.scopes.variable_of(index).filter(|counter| counter.writes.is_empty())?;
    let VarKind::Loop { stmt, .. } = counter.kind else { return None };
    let StmtKind::NumericFor { start, .. } = cx.ast[stmt].kind else { return None };
    let is_compared = |part: ExprId| {
        cx.scopes.id_of(part) == cx.scopes.id_of(index)
            && cx.ast[part].parent.is_some_and(|parent| cx.ast.object_of(parent).is_none())
    };
    (cx.constant_number(start) == Some(0.0) && !cx.is_guarded_by(index, is_compared))
        .then_some(start)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn only_proxy_subscripts_count_from_one() {
        expect(
            "data/a/a.lua",
            "
            local notes = this.unspawnNotes
            for i = 0, 3 do
                debugPrint(notes[i].x, notes[i].y) -- expect: zero-index first round
                debugPrint(notes[i + 1].x, getProperty('unspawnNotes[0].x'))
            end
            for i = 0, 3 do if i > 0 then debugPrint(notes[i].x) end end
        ",
        );
    }
}
