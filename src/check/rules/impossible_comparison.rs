use crate::analysis::{Constant, Ty, Types};
use crate::check::context::{Context, Findings};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};
use crate::source::{Edit, Safety};

rule! {
    /// An engine value that is compared with a literal of another type.
    ///
    /// Lua never converts for `==`, so `curStep == '64'` is always false. An event's values are
    /// strings, so `value1 == 1` is false too, and `value1 > 1` raises an error.
    /// Write `value1 == '1'` or `tonumber(value1) > 1`. A forgotten `==`, as in `songName 'intro'`,
    /// raises an error too.
    "impossible-comparison": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for test in cx.ast.exprs() {
        check_missing_operator(cx, out, test);
        let ExprKind::Binary { op, left, right } = cx.ast[test].kind else { continue };
        for (value, literal) in [(left, right), (right, left)]
            .into_iter()
            .filter(|_| op.is_equality() || op.is_ordering())
        {
            let declared = cx.engine_type(value);
            let is_plain = declared.is_number() || matches!(declared, Ty::String | Ty::Bool);
            let Some(constant) =
                cx.constant(literal).filter(|constant| is_plain && *constant != Constant::Nil)
            else {
                continue;
            };
            if !cx.types(value).may_be(cx.types(literal))
                && !is_tested_properly_too(cx, test, value)
            {
                report(cx, out, (test, op), value, (literal, constant));
            }
        }
    }
}

/// Without its `==`, `songName 'intro'` is a call.
fn check_missing_operator(cx: &Context, out: &mut Findings, call: ExprId) {
    let ExprKind::Call { callee, ref args, .. } = cx.ast[call].kind else { return };
    let [literal] = args[..] else { return };
    let is_bare = cx.span(literal).end() == cx.span(call).end();
    if is_bare && cx.is_tested(call) && cx.engine_type(callee) == Ty::String {
        let meant = format!("{} == {}", cx.ast.code(callee), cx.ast.code(literal));
        let message = format!(
            "without `==` this calls the string `{}`, which stops the script with an error",
            cx.show(callee)
        );
        out.add(cx.span(call), message).help("put `==` between the two").fix(
            Safety::Unsafe,
            format!("`{}` is compared, so the code below it runs", cx.show(callee)),
            vec![Edit::replace(cx.span(call), meant)],
        );
    }
}

/// `value == 1 or value == '1'`.
fn is_tested_properly_too(cx: &Context, test: ExprId, value: ExprId) -> bool {
    let literal_of = |test: ExprId| {
        cx.ast
            .descendants(test)
            .find(|&part| cx.ast.code(part) == cx.ast.code(value))
            .and_then(|part| cx.compared_with(part))
    };
    let spelling = |literal: ExprId| cx.ast.code(literal).trim_matches(['\'', '"']);
    let Some(own) = literal_of(test) else { return false };
    let whole = cx.ast.ancestors(test).take(8).last().unwrap_or(test);
    cx.ast
        .descendants(whole)
        .any(|other| spelling(other) == spelling(own) && cx.types(other).may_be(cx.types(value)))
}

fn report(
    cx: &Context,
    out: &mut Findings,
    (test, op): (ExprId, BinaryOp),
    value: ExprId,
    (literal, constant): (ExprId, Constant),
) {
    let types = Types::of(cx.engine_type(value));
    let kind = [(Types::STRING, "a string"), (Types::NUMBER, "a number")]
        .into_iter()
        .find(|(known, _)| *known == types)
        .map_or("true or false", |(_, kind)| kind);
    let effect = match op {
        BinaryOp::Equal => "this is always false",
        BinaryOp::NotEqual => "this is always true",
        _ => "this comparison stops the script with an error",
    };
    let finding = out.add(cx.span(test), format!("`{}` is {kind}, so {effect}", cx.show(value)));
    let (span, text) = match constant {
        Constant::Number(_) if types == Types::STRING => {
            (cx.span(value), format!("tonumber({})", cx.ast.code(value)))
        }
        Constant::Bool(flag) if types == Types::STRING => (cx.span(literal), format!("'{flag}'")),
        Constant::String(text)
            if (types == Types::NUMBER
                && text.bytes().all(|c| c.is_ascii_digit())
                && !text.is_empty())
                || (types == Types::BOOLEAN && text.parse::<bool>().is_ok()) =>
        {
            (cx.span(literal), text)
        }
        _ => {
            finding.help(format!("compare it with {kind}"));
            return;
        }
    };
    // The branch has never run, in any Psych version, so nobody has seen what it does.
    finding.help(format!("write `{text}`")).fix(
        Safety::Unsafe,
        format!("`{}` becomes `{text}`, so the test can succeed", cx.ast.text(span)),
        vec![Edit::replace(span, text)],
    );
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Unsafe;

    #[test]
    fn event_values_are_strings_until_converted() {
        expect(
            "scripts/a.lua",
            "function onEvent(name, one, two)
            debugPrint(one == 1) -- expect: impossible-comparison always false
            debugPrint(one > 1) -- expect: impossible-comparison error
            debugPrint(one == 1 or one == '1')
            two = tonumber(two)
            debugPrint(two == 1)
        end",
        );
        expect_fix("scripts/a.lua", Unsafe, "x = curStep == '64'", "x = curStep == 64");
    }

    #[test]
    fn a_comparison_without_its_operator_is_found() {
        expect_fix(
            "scripts/a.lua",
            Unsafe,
            "if songName 'intro' and curBeat > 4 then close() end",
            "if songName == 'intro' and curBeat > 4 then close() end",
        );
        expect("scripts/a.lua", "if keyJustPressed 'left' then close() end");
    }
}
