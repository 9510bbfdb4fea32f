use crate::analysis::{Constant, PsychCall, Types, VarKind};
use crate::catalog::{self, NewerName};
use crate::check::context::{Context, Findings};
use crate::check::globals::Cause;
use crate::check::{colors, mod_settings};
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Edit, Safety, Span, quote};

rule! {
    /// A function, global, callback or argument of Psych Engine 0.7 or 1.0, or a part of LuaJIT,
    /// that Parker lacks.
    ///
    /// Parker grew from Psych 0.6.3 and runs Luau. A missing name is `nil`, so calling it ends the
    /// callback, and a newer callback is never called. `--fix` rewrites the names that have an
    /// equivalent, and puts the default from `data/settings.json` in the place of `getModSetting`.
    /// Code behind `if getModSetting then` or a test of `version` is left alone.
    ///
    /// ```lua
    /// if combo == 50 then                  -- nil on Parker
    /// if getProperty('combo') == 50 then   -- works
    /// ```
    "newer-psych": Error | Warning
}

const NO_LUAJIT: &str = "Parker runs Luau, which has no `io`, `ffi`, `jit` or `loadstring`; use `bit32` for `bit`, and `getTextFromFile` and `saveFile` for files";

fn check(cx: &Context, out: &mut Findings) {
    for global in cx.missing_globals() {
        for &read in &global.reads {
            match global.cause {
                Cause::NewerPsych(newer) => report_name(cx, out, newer, read),
                Cause::LuaJit => report_luajit(cx, out, read),
                _ => {}
            }
        }
    }
    check_callbacks(cx, out);
    for library in
        ["math", "string", "os", "debug"].into_iter().filter_map(|name| cx.scopes.global(name))
    {
        let members = library
            .reads
            .iter()
            .filter_map(|&read| cx.ast[read].parent)
            .filter(|_| library.writes.is_empty());
        let is_missing = |&member: &ExprId| {
            let code = cx.ast.code(member);
            catalog::words("luajit").contains(&code)
                && !code.rsplit('.').next().is_some_and(|name| cx.scopes.writes_field(name))
        };
        for member in members
            .filter(is_missing)
            .filter(|&member| !cx.is_tested(member) && !cx.is_known_present(member))
        {
            report_luajit(cx, out, member);
        }
    }
    cx.psych_calls.iter().filter(|_| cx.is_lua()).for_each(|call| check_arguments(cx, out, call));
}

fn report_name(cx: &Context, out: &mut Findings, newer: &NewerName, read: ExprId) {
    let (name, since) = (newer.name, newer.since);
    let effect = if cx.fails_on_nil(read).is_some() {
        "this line stops the script with an error"
    } else {
        "it is nil"
    };
    let finding = out.error_if(
        cx.fails_on_nil(read).is_some(),
        cx.span(read),
        format!("`{name}` is from Psych {since} and Parker lacks it, so {effect}"),
    );
    finding.help(advice(newer));
    if let Some(edit) = rewrite(cx, newer, read).filter(|_| cx.is_lua()) {
        finding.fix(
            Safety::Safe,
            format!("`{name}` becomes `{}`, which works on Parker", edit.text),
            vec![edit],
        );
    }
}

fn advice(newer: &NewerName) -> String {
    match newer.parker_equivalent.strip_prefix("None") {
        Some(rest) => format!("Parker has no equivalent{rest}"),
        None => format!("on Parker: {}", newer.parker_equivalent),
    }
}

fn rewrite(cx: &Context, newer: &NewerName, read: ExprId) -> Option<Edit> {
    let call = cx.ast.call_of(read);
    if newer.parker_equivalent.starts_with("getColorFromHex") {
        let color = colors::as_meant(cx.ast.string(*cx.ast.args(call?).first()?)?)?;
        return Some(Edit::replace(
            cx.span(call?),
            format!("getColorFromHex('{}')", colors::for_parker(color)),
        ));
    }
    if newer.name == "getModSetting" {
        return mod_settings::default_for(cx, call?);
    }
    let template = newer.rewrite?;
    if newer.kind == "global" || !template.contains('(') {
        return (cx.ast[read].parent.and_then(|parent| cx.ast.object_of(parent)) != Some(read)
            || !template.starts_with('\''))
        .then(|| Edit::replace(cx.span(read), template));
    }
    let args = cx.ast.args(call?);
    // A nil would shorten the table of arguments.
    if args.len() != template.matches('$').count()
        || args.iter().any(|&arg| cx.types(arg) == Types::NIL)
    {
        return None;
    }
    let mut pieces = template.split('$');
    let start = pieces.next()?.to_owned();
    let code =
        pieces.zip(args).fold(start, |code, (piece, &arg)| code + cx.ast.code(arg) + &piece[1..]);
    Some(Edit::replace(cx.span(call?), code))
}

fn report_luajit(cx: &Context, out: &mut Findings, expr: ExprId) {
    let name = cx.ast.code(expr);
    let fails = cx.fails_on_nil(expr).is_some();
    let effect = if fails { ", so this line stops the script with an error" } else { "" };
    let finding = out.error_if(
        fails,
        cx.span(expr),
        format!("`{name}` is part of LuaJIT, which Psych uses; on Parker it is nil{effect}"),
    );
    finding.help(NO_LUAJIT);
    let renamed = match name {
        "math.mod" => "math.fmod",
        "string.gfind" => "string.gmatch",
        _ => return,
    };
    finding.help(format!("write `{renamed}`"));
    finding.fix(
        Safety::Safe,
        format!("`{name}` becomes `{renamed}`, so the line no longer fails"),
        vec![Edit::replace(cx.span(expr), renamed)],
    );
}

fn check_callbacks(cx: &Context, out: &mut Findings) {
    for definition in
        cx.definitions().filter(|definition| definition.variable.kind == VarKind::Global)
    {
        let name = definition.variable.name;
        let Some(newer) = catalog::newer_name(name).filter(|newer| newer.kind == "callback") else {
            continue;
        };
        if !definition.variable.reads.is_empty() || cx.is_stub(definition.func) || cx.is_sent(name)
        {
            continue;
        }
        let span = cx.span(definition.target);
        let finding = out.warn(
            span,
            format!("`{name}` is a callback of Psych {}; Parker never calls it", newer.since),
        );
        finding.help(advice(newer));
        if let Some(meant) = newer.rewrite.filter(|meant| cx.scopes.global(meant).is_none()) {
            finding.fix(
                Safety::Safe,
                format!("`{name}` becomes `{meant}`, so it runs"),
                cx.rename(span, name, meant),
            );
        }
    }
}

/// Arguments that only newer versions take.
fn check_arguments(cx: &Context, out: &mut Findings, call: &PsychCall) {
    let is_true = |arg: ExprId| cx.constant(arg) == Some(Constant::Bool(true));
    let mut ignored = |arg: ExprId, what: &str, help: &str| {
        out.warn(
            cx.span(arg),
            format!("only newer Psych versions take {what}; Parker ignores this argument"),
        )
        .help(help);
    };
    match (call.function.name, call.args) {
        ("playSound", &[_, _, _, arg]) if is_true(arg) => {
            ignored(arg, "`loop`", "play the sound again in `onSoundFinished`")
        }
        ("cameraFade", &[_, _, _, _, arg]) if is_true(arg) => {
            ignored(arg, "`fadeOut`", "tween the alpha of a sprite that covers the screen")
        }
        ("runHaxeCode", &[_, arg, ..]) if cx.types(arg) == Types::TABLE => ignored(
            arg,
            "variables for Haxe",
            "pass them with `setVar`, and read them with `getVar`",
        ),
        ("startVideo", &[_, skips, mid_song, ..])
            if cx.ast.code(skips) != cx.ast.code(mid_song) =>
        {
            out.warn(
                cx.span(skips),
                "only Psych 1.0 takes `canSkip` here; Parker reads this as `forMidSong`",
            )
            .help(format!(
                "write `startVideo({}, {})`",
                cx.show(call.args[0]),
                cx.show(mid_song)
            ));
        }
        ("addAnimationByIndices", &[_, _, _, indices, ..]) if cx.types(indices) == Types::TABLE => {
            let finding = out.warn(
                cx.span(indices),
                "only newer Psych versions take the frames as a table; Parker needs a string",
            );
            let text = indices_text(cx, indices)
                .unwrap_or_else(|| format!("table.concat({}, ',')", cx.ast.code(indices)));
            finding.help("write them as `'0,1,2'`").fix(
                Safety::Safe,
                "the frames become a string, so the animation gets them",
                vec![Edit::replace(cx.span(indices), text)],
            );
        }
        ("addAnimationByIndices", &[_, _, _, _, rate, arg]) if is_true(arg) => {
            let edits = vec![
                Edit::replace(cx.span(call.callee), "addAnimationByIndicesLoop"),
                Edit::delete(Span::new(cx.span(rate).end(), cx.span(arg).end())),
            ];
            out.warn(cx.span(arg), "only newer Psych versions take `loop` here; on Parker this animation plays once")
                .help("use `addAnimationByIndicesLoop`")
                .fix(Safety::Safe, "`addAnimationByIndices` becomes `addAnimationByIndicesLoop`, so the animation loops", edits);
        }
        ("setProperty" | "setPropertyFromGroup" | "setPropertyFromClass", args) => {
            let is_instance = |&&arg: &&ExprId| {
                cx.psych_call(arg).is_some_and(|it| it.function.name == "instanceArg")
            };
            args.iter().filter(is_instance).for_each(|&arg| report_instance(cx, out, call, arg));
        }
        ("require", &[module])
            if cx
                .known_string(module)
                .is_some_and(|name| ["ffi", "bit", "jit"].contains(&name))
                && !cx.is_behind_version_check(module) =>
        {
            out.add(cx.span(module), format!("{} is a library of LuaJIT, so on Parker this line stops the script with an error", cx.show(module))).help(NO_LUAJIT);
        }
        _ => {}
    }
}

fn report_instance(cx: &Context, out: &mut Findings, call: &PsychCall, instance: ExprId) {
    let finding = out.warn(
        cx.span(instance),
        "only Psych 1.0 takes an `instanceArg` here; Parker writes its text, not the object",
    );
    finding.help("use `setObjectCamera` for a camera, and `runHaxeCode` for any other object");
    if let Some(edits) = camera_edits(cx, call, instance) {
        finding.fix(
            Safety::Safe,
            "the write becomes `setObjectCamera`, so the object moves to that camera",
            edits,
        );
    }
}

/// For `setProperty('box.camera', instanceArg('camHUD'), false, true)`.
fn camera_edits(cx: &Context, call: &PsychCall, instance: ExprId) -> Option<Vec<Edit>> {
    let ("setProperty", &[path, _, _, allows]) = (call.function.name, call.args) else {
        return None;
    };
    let &[camera] = cx.ast.args(instance) else { return None };
    let is_meant = cx.constant(allows) == Some(Constant::Bool(true))
        && matches!(cx.known_string(camera)?, "camGame" | "camHUD" | "camOther");
    let object = cx.ast.string(path)?.strip_suffix(".camera").filter(|_| is_meant)?;
    let arguments = format!("{}, {}", quote(object, '\''), cx.ast.code(camera));
    Some(vec![
        Edit::replace(cx.span(call.callee), "setObjectCamera"),
        Edit::replace(Span::new(cx.span(path).start(), cx.span(allows).end()), arguments),
    ])
}

fn indices_text(cx: &Context, table: ExprId) -> Option<String> {
    let ExprKind::Table(fields) = &cx.ast[table].kind else { return None };
    let numbers = fields.iter().map(|field| Some(cx.constant_number(field.value)?.to_string()));
    Some(quote(&numbers.collect::<Option<Vec<_>>>()?.join(","), '\''))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Safe;

    #[test]
    fn feature_and_version_tests_are_respected() {
        expect(
            "scripts/a.lua",
            "
            if getModSetting then debugPrint(getModSetting('x')) end
            local isNew = version >= '0.7'
            if isNew then runHaxeFunction('f') end
            os.execute('x') -- expect: newer-psych LuaJIT
            require('ffi') -- expect: newer-psych LuaJIT
            function onEventPushed(name) debugPrint(name) end -- expect: newer-psych never calls
        ",
        );
    }

    #[test]
    fn a_version_test_is_respected_in_its_proxy_form() {
        expect(
            "scripts/a.lscript",
            "
            import('states.menu.MainMenuState')
            if MainMenuState.psychEngineVersion >= '0.7' then changeDiscordPresence('a') end
            changeDiscordPresence('b') -- expect: newer-psych 0.7
        ",
        );
    }

    #[test]
    fn names_with_an_equivalent_are_rewritten() {
        expect_fix(
            "data/a/a.lua",
            Safe,
            "setCameraFollowPoint(combo, 2)",
            "callMethod('camFollow.set', {getProperty('combo'), 2})",
        );
        expect_fix(
            "data/a/a.lua",
            Safe,
            "setProperty('dad.camera', instanceArg('camHUD'), false, true)",
            "setObjectCamera('dad', 'camHUD')",
        );
        expect_fix("data/a/a.lua", Safe, "x = FlxColor('red')", "x = getColorFromHex('FF0000')");
        expect_fix(
            "data/a/a.lua",
            Safe,
            "addAnimationByIndices('dad', 'a', 'b', {1, 2}, 24, true)",
            "addAnimationByIndicesLoop('dad', 'a', 'b', '1,2', 24)",
        );
    }
}
