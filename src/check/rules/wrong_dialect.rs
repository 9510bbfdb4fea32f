use crate::catalog::{self, LScriptGlobalKind};
use crate::check::context::{Context, Findings};
use crate::check::globals::{Cause, import_advice};
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Edit, Safety};

rule! {
    /// A name that only a `.lua` has, used in a `.lscript`, or the other way round.
    ///
    /// A `.lscript` has none of the Psych functions and globals, such as `setProperty` and
    /// `screenWidth`, and no `script.parent`. A `.lua` has no object globals, such as `camGame` and
    /// `boyfriend`; its only proxy is `this`. `lscriptc migrate` rewrites Psych calls as proxy code.
    ///
    /// ```lua
    /// setProperty('camGame.zoom', 1.2)   -- .lua
    /// this.camGame.zoom = 1.2            -- both
    /// game.camGame.zoom = 1.2            -- .lscript
    /// ```
    "wrong-dialect": Error
}

fn check(cx: &Context, out: &mut Findings) {
    for global in
        cx.missing_globals().iter().filter(|global| matches!(global.cause, Cause::OtherDialect))
    {
        for &read in &global.reads {
            if !cx.is_lua() {
                report_in_lscript(cx, out, global.name, read);
            } else if cx.fails_on_nil(read).is_some() {
                report_in_lua(cx, out, global.name, read);
            }
        }
    }
}

fn report_in_lscript(cx: &Context, out: &mut Findings, name: &str, read: ExprId) {
    let span = cx.span(read);
    if name == "script" {
        let parent = cx.ast[read].parent.filter(|&field| cx.ast.code(field) == "script.parent");
        let edits = parent.map(|field| Edit::replace(cx.span(field), "game")).into_iter().collect();
        out.add(span, "a `.lscript` has no `script` and no `script.parent`")
            .help("the state is `game`")
            .fix(
                Safety::Safe,
                "`script.parent` becomes `game`, so the line no longer fails",
                edits,
            );
        return;
    }
    let finding =
        out.add(span, format!("`{name}` exists only in `.lua` scripts; in a `.lscript` it is nil"));
    if let Some(help) = import_advice(name).filter(|_| cx.ast.call_of(read).is_none()) {
        finding.help(help);
        return;
    }
    if name == "require" {
        finding
            .help("a `.lscript` cannot load a module; copy its code here, or keep this a `.lua`");
        return;
    }
    let Some(global) = catalog::lua_global(name) else {
        finding.help(format!("`lscriptc explain {name}` shows the proxy form, and `lscriptc migrate` rewrites the call"));
        return;
    };
    let Some(live) = global.lscript else {
        finding.help(format!("a `.lscript` has nothing like it; see `lscriptc explain {name}`"));
        return;
    };
    finding.help(format!("write `{live}`"));
    let root = live.split('.').next().filter(|root| catalog::lscript_global(root).is_some());
    if root.is_some() && !live.contains([' ', '(']) && !live.starts_with("Lib.") {
        finding.fix(
            Safety::Safe,
            format!("`{name}` becomes `{live}`, so it has a value"),
            vec![Edit::replace(span, live)],
        );
    }
}

fn report_in_lua(cx: &Context, out: &mut Findings, name: &str, read: ExprId) {
    let span = cx.span(read);
    let finding = out.add(span, format!("`{name}` exists only in a `.lscript`; in a `.lua` it is nil, so this line stops the script with an error"));
    let Some(global) = catalog::lscript_global(name) else { return };
    let is_indexed = cx.ast[read]
        .parent
        .is_some_and(|parent| matches!(cx.ast[parent].kind, ExprKind::Field { .. }));
    match global.kind {
        LScriptGlobalKind::Object if name == "game" || cx.game_type().member(name).is_some() => {
            let proxy = if name == "game" { "this".into() } else { format!("this.{name}") };
            finding.help(format!("write `{proxy}`, or use `getProperty` and `setProperty`"));
            if is_indexed {
                finding.fix(
                    Safety::Safe,
                    format!("`{name}` becomes `{proxy}`, so the line no longer fails"),
                    vec![Edit::replace(span, proxy)],
                );
            }
        }
        LScriptGlobalKind::Class => {
            _ = finding.help(format!(
                "use `getPropertyFromClass('{}', ...)`, or put Haxe code in `runHaxeCode`",
                global.ty
            ))
        }
        _ => _ = finding.help("use the Psych functions, or move this code to a `.lscript`"),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect_fix;
    use crate::source::Safety::Safe;

    #[test]
    fn globals_become_the_other_dialects_form() {
        expect_fix("data/a/a.lua", Safe, "camGame.zoom = 1", "this.camGame.zoom = 1");
        expect_fix(
            "data/a/a.lscript",
            Safe,
            "script.parent.dad.x = screenWidth",
            "game.dad.x = FlxG.width",
        );
    }
}
