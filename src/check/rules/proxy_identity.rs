use crate::analysis::{Types, VarKind};
use crate::check::context::{Context, Findings};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};

rule! {
    /// `==` between proxies that can never be equal.
    ///
    /// `game.dad == game.dad` is true, because two reads of one field give the same proxy. But each
    /// global, import and callback argument is a separate proxy: `dad == game.dad` and
    /// `character == game.dad` are always false, even for one and the same object.
    ///
    /// Compare a field, such as `curCharacter`, or `rawget(proxy, '__lscript_ref')`.
    "proxy-identity": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for expr in cx.ast.exprs().filter(|_| !cx.is_lua()) {
        let ExprKind::Binary { op, left, right } = cx.ast[expr].kind else { continue };
        if !op.is_equality() || ![left, right].iter().all(|&side| cx.types(side).is(Types::PROXY)) {
            continue;
        }
        let (lefts, rights) = (cx.origins(left), cx.origins(right));
        let are_apart = |&a: &ExprId, &b: &ExprId| {
            cx.scopes.id_of(a) != cx.scopes.id_of(b)
                && ((is_fresh(cx, a) && is_traced(cx, b)) || (is_fresh(cx, b) && is_traced(cx, a)))
        };
        if lefts.iter().all(|a| rights.iter().all(|b| are_apart(a, b))) {
            out.add(cx.span(expr), format!("these are different proxy tables even for the same object, so this is always {}", op == BinaryOp::NotEqual))
                .help("compare a field such as `curCharacter`, or `rawget(a, '__lscript_ref')` of both");
        }
    }
}

/// A global that the engine set, or a callback's argument.
fn is_fresh(cx: &Context, origin: ExprId) -> bool {
    let is_argument = cx.scopes.variable_of(origin).is_some_and(|variable| {
        variable.writes.is_empty() && matches!(variable.kind, VarKind::Param { func, .. } if cx.graph.callback(func).is_some() && cx.graph.callers(func).is_empty())
    });
    is_argument || cx.scopes.outside_name(origin).is_some()
}

fn is_traced(cx: &Context, origin: ExprId) -> bool {
    is_fresh(cx, origin) || !cx.accesses_of(origin).is_empty()
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn a_table_equals_itself_and_reads_share_one() {
        expect(
            "data/a/a.lscript",
            "
            local last
            function goodNoteHit(note)
                print(last == note, game.dad == this.dad)
                print(this ~= game) -- expect: proxy-identity always true
                last = note
            end
        ",
        );
    }
}
