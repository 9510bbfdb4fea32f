use crate::analysis::{Ty, Usage};
use crate::check::context::{Context, Findings};
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Edit, Safety};

rule! {
    /// A number of 2^31 or more that is passed as a colour or an Int, or compared with one.
    ///
    /// The engine stores a colour as a number below 2^31, and does not convert a larger one:
    /// `0xFFFF0000` arrives as black at half alpha. Write `0xFFFF0000 - 2^32`, or
    /// `getColorFromHex('FF0000')` in a `.lua`.
    "unsigned-color": Error
}

const TOO_LARGE: std::ops::Range<f64> = 2147483648.0..4294967296.0;

fn check(cx: &Context, out: &mut Findings) {
    let is_int = |ty: Ty| matches!(ty, Ty::Int | Ty::Color);
    let passed = "so it arrives as black at half alpha";
    for access in &cx.accesses {
        if let Usage::Write(value) = access.usage
            && let Some(value) = value.expr().filter(|&value| too_large(cx, value).is_some())
            && is_int(cx.with_foreign_type(access).ty())
        {
            report(cx, out, value, passed);
        }
        for (_, arg) in cx.proxy_arguments(access).filter(|(param, _)| is_int(Ty::parse(param.ty)))
        {
            report(cx, out, arg, passed);
        }
    }
    for expr in cx.ast.exprs().filter(|&expr| is_int(cx.engine_type(expr))) {
        if let Some(other) = cx.compared_with(expr) {
            report(cx, out, other, "so it never equals a colour that is read from it");
        }
    }
}

fn too_large(cx: &Context, value: ExprId) -> Option<ExprId> {
    let is_large = |&origin: &ExprId| {
        cx.constant_number(origin).is_some_and(|number| TOO_LARGE.contains(&number))
    };
    cx.origins(value).into_iter().find(is_large)
}

fn report(cx: &Context, out: &mut Findings, value: ExprId, effect: &str) {
    let Some(origin) = too_large(cx, value) else { return };
    let code = cx.show(origin);
    let finding = out.add(
        cx.span(value),
        format!("`{code}` is too large for the engine's signed colours, {effect}"),
    );
    finding.help(format!("write `{code} - 2^32`"));
    let is_simple = matches!(cx.ast[value].kind, ExprKind::Number(_) | ExprKind::Name)
        && cx.origins(value) == [origin];
    let edits =
        is_simple.then(|| Edit::insert(cx.span(value).end(), " - 2^32")).into_iter().collect();
    finding.fix(
        Safety::Safe,
        format!("`{code}` is made signed, so it is the colour that it spells"),
        edits,
    );
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Safe;

    #[test]
    fn colours_are_followed_through_helpers() {
        expect(
            "data/a/a.lscript",
            "
            local function tint(color) game.dad.color = color end -- expect: unsigned-color
            tint(0xFFFF0000)
            print(game.dad.color == 0xFFFFFFFF) -- expect: unsigned-color never equals
            game.dad.color, game.dad.x = 0xFF0000, 0xFFFFFFFF
        ",
        );
    }

    #[test]
    fn the_digits_stay_in_view() {
        expect_fix(
            "data/a/a.lua",
            Safe,
            "setProperty('dad.color', 0xFF102030)",
            "setProperty('dad.color', 0xFF102030 - 2^32)",
        );
    }
}
