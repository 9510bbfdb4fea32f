mod meaning;
mod tweens;
mod values;
mod words;

pub use words::words_for;

use crate::analysis::{PsychCall, Ty, Usage};
use crate::catalog::{self, Meaning};
use crate::check::context::{Context, Findings};
use crate::source::ast::ExprKind;
use crate::source::{Edit, Safety};

rule! {
    /// An argument or a value that the engine does not take as it was meant.
    ///
    /// The engine converts what it is given and reports nothing.
    ///
    /// | Written | Result |
    /// |---|---|
    /// | an unknown ease, camera or blend mode | linear, the game camera, normal |
    /// | `'true'` for a Bool | false |
    /// | `'#FF0000'`, `'red'` or a number for a colour string | a nearly transparent blue |
    /// | an argument left out | 0 |
    /// | a number after the last argument | it is ignored |
    /// | a percentage for alpha, volume or health | the highest value |
    /// | `getObjectOrder('dad')`, where `'dadGroup'` is meant | -1, which is no place in the draw order |
    /// | a sprite sheet for `loadGraphic` | all its frames at once |
    /// | `runTimer(tag, 0, 0)` | the game freezes |
    /// | `callMethod` without arguments, `startTween` without options | the callback ends |
    /// | `math.random(-140, -160)`, with the higher bound first | the callback ends |
    /// | a tween of a field that the object lacks | the game crashes |
    "bad-argument": Error | Warning
}

/// Parameters for which 0, false or nothing is what an author who leaves them out expects.
const FINE_TO_OMIT: [&str; 14] = [
    "x", "y", "ease", "forced", "arg1", "arg2", "image", "text", "width", "button", "camera",
    "player", "state", "options",
];

fn check(cx: &Context, out: &mut Findings) {
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua()) {
        check_count(cx, out, call);
        // From the argument that selects the form on, an uncertain call may mean either.
        let uncertain = catalog::form(call.function.name).filter(|_| !call.is_form_certain);
        let known = call.params().iter().take(uncertain.map_or(usize::MAX, |form| form.index));
        for (index, (param, &arg)) in known.zip(call.args).enumerate() {
            let meaning = call.meanings.get(index).copied().unwrap_or(Meaning::Plain);
            let is_tween_target = param.name == "value" && call.arg(Meaning::NewTween).is_some();
            values::check_slot(
                cx,
                out,
                arg,
                if is_tween_target { Ty::Float } else { Ty::parse(param.ty) },
                param.name,
            );
            values::check_argument(cx, out, call, meaning, arg);
            words::check_word(cx, out, meaning, arg);
        }
        tweens::check_psych(cx, out, call);
        meaning::check_call(cx, out, call);
    }
    for access in cx.accesses.iter().filter(|access| access.is_certain) {
        if let Usage::Write(value) = access.usage
            && let Some(value) = value.expr()
        {
            values::check_write(cx, out, access, value);
            meaning::check_write(cx, out, access, value);
        }
        for (param, arg) in cx.proxy_arguments(access) {
            values::check_slot(cx, out, arg, Ty::parse(param.ty), param.name);
            match access.steps.last().and_then(|method| method.member?.meaning_of(&param)) {
                Some(meaning) => words::check_word(cx, out, meaning, arg),
                _ if param.ty == "FlxAxes" => values::check_axes(cx, out, arg),
                _ => {}
            }
        }
        tweens::check_proxy(cx, out, access);
    }
    check_random(cx, out);
}

fn check_count(cx: &Context, out: &mut Findings, call: &PsychCall) {
    let (name, params) = (call.function.name, call.params());
    let Some(&last) = call
        .args
        .last()
        .filter(|&&last| !cx.ast.is_multiple(last) || cx.psych_call(last).is_some())
    else {
        return;
    };
    let append = |text: &str| vec![Edit::insert(cx.span(last).end(), format!(", {text}"))];
    let span = cx.span(call.callee);
    let is_empty_list = matches!(&cx.ast[last].kind, ExprKind::Table(fields) if fields.is_empty())
        && call.args.len() == params.len();
    if call.meanings.contains(&Meaning::Method)
        && (call.args.len() + 1 == params.len() || is_empty_list)
    {
        out.add(span, format!("on Parker `{name}` needs a table with at least one argument; without one it ends the callback"))
            .help("call the method through the proxy, as in `this:moveCameraSection()`, or pass an argument that it ignores");
    } else if name == "startTween" && call.args.len() == 4 {
        out.add(
            span,
            "on Parker `startTween` needs its options; without them it ends the callback",
        )
        .help("add `{ease = 'linear'}`")
        .fix(
            Safety::Safe,
            "`startTween` gets options, so the tween starts",
            append("{ease = 'linear'}"),
        );
    } else if name == "makeGraphic" && call.args.len() == 3 {
        // An invisible graphic is a common holder for a shader, so this is only a slip if the sprite is shown.
        if cx.patterns(call.args[0]).iter().all(|tag| {
            cx.summary.matching(tag).any(|mention| mention.act == crate::analysis::Act::Show)
        }) {
            out.warn(
                span,
                "Parker has no default colour for `makeGraphic`, so this graphic is invisible",
            )
            .help("add a colour; Psych 0.7 uses `'FFFFFF'`")
            .fix(
                Safety::Unsafe,
                "the graphic becomes white, as in Psych 0.7",
                append("'FFFFFF'"),
            );
        }
    } else if let Some(param) = params
        .iter()
        .skip(call.args.len())
        .find(|param| !param.optional && is_needed(name, param.name))
    {
        let names: Vec<_> = params.iter().map(|param| param.name).collect();
        out.warn(span, format!("`{name}` is not given `{}`, so it takes 0", param.name))
            .help(format!("its arguments are `{name}({})`", names.join(", ")));
    }
}

/// LuaJIT takes the bounds in either order.
fn check_random(cx: &Context, out: &mut Findings) {
    let library = cx
        .scopes
        .global("math")
        .filter(|math| math.writes.is_empty() && !cx.scopes.writes_field("random"));
    let members =
        library.into_iter().flat_map(|math| &math.reads).filter_map(|&read| cx.ast[read].parent);
    for call in members
        .filter(|&member| cx.ast.code(member) == "math.random")
        .filter_map(|member| cx.ast.call_of(member))
    {
        let &[first, second] = cx.ast.args(call) else { continue };
        if cx
            .constant_number(first)
            .zip(cx.constant_number(second))
            .is_some_and(|(first, second)| first.trunc() > second.trunc())
        {
            let swap = [(first, second), (second, first)]
                .map(|(place, other)| Edit::replace(cx.span(place), cx.ast.code(other)));
            out.add(
                cx.span(call),
                "Luau needs the lower bound first, so this line stops the script with an error",
            )
            .help("swap the two numbers")
            .fix(
                Safety::Safe,
                "the bounds of `math.random` are swapped, so the line no longer fails",
                swap.into(),
            );
        }
    }
}

fn is_needed(function: &str, param: &str) -> bool {
    match function {
        "scaleObject" | "scaleLuaSprite" | "scale" => true,
        "makeGraphic"
        | "addCharacterToList"
        | "setScrollFactor"
        | "setLuaSpriteScrollFactor"
        | "setTextBorder" => false,
        _ => !FINE_TO_OMIT.contains(&param),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::{Safe, Unsafe};

    #[test]
    fn only_arguments_that_matter_are_missed() {
        expect(
            "data/a/a.lua",
            "
            scaleObject('dad', 2) -- expect: bad-argument `y`
            doTweenX('a', 'dad', 100) -- expect: bad-argument `duration`
            doTweenX('a', 'dad', 100, 1)
            triggerEvent('Hey!')
            callMethod('dad.dance') -- expect: bad-argument error
        ",
        );
    }

    #[test]
    fn values_must_suit_their_slots() {
        expect("data/a/a.lua", "
            doTweenX('a', 'dad', 100, 'linear') -- expect: bad-argument not a number
            doTweenX('a', 'dad', '100', '0.5', ' QUADOUT ')
            setProperty('dad.visible', 'false')
            setProperty('dad.camera', this.camHUD) -- expect: bad-argument proxy
            debugPrint(keyboardPressed('space')) -- expect: bad-argument `SPACE`
            function onSongStart() setValue('drnuk', 1) setValue('dark2', 1) end -- expect: bad-argument `drunk`
        ");
        expect(
            "data/a/a.lscript",
            "
            game.dad.cameras = game.camHUD -- expect: bad-argument list
            game.dad.scale = { x = 2, y = 2 } -- expect: bad-argument :set
            game.dad.blend = 'add' -- expect: bad-argument BlendMode
            game.dad:screenCenter('x') -- expect: bad-argument FlxAxes
        ",
        );
    }

    #[test]
    fn a_tween_of_a_missing_field_crashes() {
        expect("data/a/a.lua", "doTweenZoom('a', 'dad', 1, 1) -- expect: bad-argument error");
        expect(
            "data/a/a.lscript",
            "
            FlxTween.tween(game.dad, { alhpa = 0 }, 1) -- expect: bad-argument `alpha`
            FlxTween.tween(game.dad, { ['scale.x'] = 2 }, 1)
            FlxTween.tween(game.dad, {}, 1) -- expect: bad-argument error
            FlxTween.tween(game.dad, { x = 1 }, 0) -- expect: bad-argument never
        ",
        );
    }

    #[test]
    fn random_bounds_are_put_in_order() {
        expect_fix(
            "data/a/a.lua",
            Safe,
            "x = math.random(-140, -160)",
            "x = math.random(-160, -140)",
        );
    }

    #[test]
    fn no_fix_writes_an_invisible_colour() {
        let fixes = |before, after| expect_fix("data/a/a.lua", Unsafe, before, after);
        fixes("cameraFlash('hud', '0000ffff', 1)", "cameraFlash('hud', '0000FF', 1)");
        fixes("cameraFlash('hud', '00ff0000', 1)", "cameraFlash('hud', 'FF0000', 1)");
        fixes(
            "setProperty('dad.color', '0000ffff')",
            "setProperty('dad.color', getColorFromHex('0000FF'))",
        );
    }

    #[test]
    fn colours_of_psych_0_7_are_rewritten() {
        let fixes = |before, after| expect_fix("data/a/a.lua", Safe, before, after);
        fixes(
            "cameraFlash('hud', '#ff0000', 1) cameraFade('hud', 'black', 1)",
            "cameraFlash('hud', 'FF0000', 1) cameraFade('hud', '000000', 1)",
        );
        fixes("exitSong'true'", "exitSong(true)");
        fixes("cameraFlash('hud', 000000, 1)", "cameraFlash('hud', '000000', 1)");
        fixes(
            "setProperty('dad.color', 'FF0000')",
            "setProperty('dad.color', getColorFromHex('FF0000'))",
        );
    }
}
