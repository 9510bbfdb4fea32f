use crate::analysis::{Access, Form, Step, Ty, Usage};
use crate::catalog::{self, LScriptGlobalKind, Reflect};
use crate::check::colors;
use crate::check::context::{Context, Findings};
use crate::check::globals::Cause;
use crate::check::suggest::alternatives;
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Edit, Safety};

rule! {
    /// A member that Haxe code can use but a script cannot reach.
    ///
    /// A script can reach only what still has a name while the game runs. Haxe's inline constants,
    /// statics that have only a getter, and abstract types such as `FlxColor` do not, so they read
    /// as `nil`.
    ///
    /// | Not reachable | Write |
    /// |---|---|
    /// | `FlxG.state` | `game` |
    /// | `Math.PI`, `Math.min` | `math.pi`, `math.min` |
    /// | `FlxColor.RED` | `0xFFFF0000 - 2^32` |
    /// | `FlxG.fullscreen` | `Reflect.getProperty(FlxG, 'fullscreen')` |
    "unreachable-member": Error
}

fn check(cx: &Context, out: &mut Findings) {
    for access in cx.accesses.iter().filter(|access| access.form != Form::Path) {
        if let Some(step) = access.steps.iter().find(|step| is_unreachable(step)) {
            report_member(cx, out, access, step);
        }
    }
    for global in
        cx.missing_globals().iter().filter(|global| matches!(global.cause, Cause::Abstract))
    {
        global.reads.iter().for_each(|&read| report_abstract(cx, out, read));
    }
    for table in catalog::lscript_globals().filter(|global| global.kind == LScriptGlobalKind::Table)
    {
        let known = || table.ty.split(',').filter_map(|field| field.split('=').next());
        let reads = cx.scopes.global(table.name).into_iter().flat_map(|global| &global.reads);
        for field in reads
            .filter(|&&read| cx.injected(read).is_some())
            .filter_map(|&read| cx.ast[read].parent)
        {
            let ExprKind::Field { name, .. } = cx.ast[field].kind else { continue };
            if !known().any(|known| known == cx.ast.text(name))
                && !cx.scopes.writes_field(cx.ast.text(name))
                && !cx.is_tested(field)
            {
                out.add(cx.span(field), format!("`{}` is nil", cx.show(field))).help(format!(
                    "`{}` has only {}. {}",
                    table.name,
                    alternatives(known()),
                    table.note
                ));
            }
        }
    }
}

fn is_unreachable(step: &Step) -> bool {
    let of_point = || {
        step.name().is_some_and(|name| Ty::instance("flixel.math.FlxPoint").member(name).is_some())
    };
    match step.member {
        Some(member) => matches!(member.reflect, Reflect::StaticAccessor | Reflect::No),
        None => step.owner.is_a("flixel.math.FlxBasePoint") && of_point(),
    }
}

fn report_member(cx: &Context, out: &mut Findings, access: &Access, step: &Step) {
    let (Some(expr), Some(name)) = (step.expr, step.name()) else { return };
    if cx.is_tested(expr) || cx.is_known_present(expr) {
        return;
    }
    let is_written = expr == access.expr && matches!(access.usage, Usage::Write(_));
    let (code, owner) =
        (cx.show(expr), cx.ast.object_of(expr).map(|owner| cx.show(owner)).unwrap_or_default());
    let effect = if is_written { "this write is dropped" } else { "it reads as nil" };
    let finding = out.add(step.span, format!("a script cannot reach `{code}`, so {effect}"));
    let in_luau = name.to_ascii_lowercase();
    let replacement = match step.member {
        Some(member)
            if member.owner == "Math" && catalog::words("luau.math").contains(&&in_luau[..]) =>
        {
            format!("math.{in_luau}")
        }
        Some(member) if member.owner == "flixel.FlxG" && name == "state" && !cx.is_lua() => {
            "game".into()
        }
        Some(member)
            if member.reflect == Reflect::StaticAccessor
                && member.owner != "Math"
                && !is_written =>
        {
            format!("Reflect.getProperty({owner}, '{name}')")
        }
        Some(member) if member.reflect == Reflect::StaticAccessor && is_written => {
            finding.help(format!("write `Reflect.setProperty({owner}, '{name}', value)`"));
            return;
        }
        Some(member) => {
            finding.help(
                member.default.map_or("work it out in Luau".into(), |value| {
                    format!("its value is `{value}`")
                }),
            );
            return;
        }
        None => {
            finding.help("a point has only `x`, `y` and `set`");
            return;
        }
    };
    finding.help(format!("write `{replacement}`"));
    let is_method = matches!(cx.ast[expr].kind, ExprKind::Field { colon: true, .. });
    if !is_written && !is_method {
        let safety = if replacement.starts_with("Reflect") { Safety::Unsafe } else { Safety::Safe };
        finding.fix(
            safety,
            format!("`{code}` becomes `{replacement}`, so it has a value"),
            vec![Edit::replace(cx.span(expr), replacement)],
        );
    }
}

fn report_abstract(cx: &Context, out: &mut Findings, read: ExprId) {
    let name = cx.ast.code(read);
    let finding = out.add(
        cx.span(read),
        format!("`{name}` exists only in Haxe source, so in a script it is nil"),
    );
    finding.help(if name == "FlxColor" {
        "write a colour as a signed number: `0xFFFF0000 - 2^32`"
    } else {
        "write the plain value that it stands for"
    });
    if let Some(field) = cx.ast[read].parent.filter(|_| name == "FlxColor")
        && let ExprKind::Field { name, .. } = cx.ast[field].kind
        && let Some(color) = colors::named(cx.ast.text(name))
    {
        let code = colors::signed_code(color);
        let text = if cx.fails_on_nil(field).is_some() { format!("({code})") } else { code };
        finding.fix(
            Safety::Safe,
            format!("`{}` becomes `{text}`, so the colour is applied", cx.show(field)),
            vec![Edit::replace(cx.span(field), text)],
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Safe;

    #[test]
    fn abstracts_and_missing_constants_are_nil() {
        expect(
            "data/a/a.lscript",
            "
            game.dad.scale:add(1, 1) -- expect: unreachable-member point
            game.dad.blend = BlendMode.NORMAL -- expect: unreachable-member
            game.dad.blend = BlendMode.ADD
        ",
        );
        expect("data/a/a.lua", "x = getPropertyFromClass('flixel.FlxG', 'fullscreen')");
    }

    #[test]
    fn reachable_forms_replace_them() {
        expect_fix(
            "data/a/a.lscript",
            Safe,
            "FlxG.state.dad.angle = Math.PI dad.color = FlxColor.RED",
            "game.dad.angle = math.pi dad.color = 0xFFFF0000 - 2^32",
        );
    }
}
