//! Arguments of the right type that cannot mean what their author wants.

use crate::analysis::{Access, Act, Constant, Mention, Namespace, Pattern, PsychCall, Step};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::source::Safety;
use crate::source::ast::ExprId;

pub fn check_call(cx: &Context, out: &mut Findings, call: &PsychCall) {
    match (call.function.name, call.args) {
        ("doTweenAlpha" | "noteTweenAlpha", &[_, _, value, ..]) => {
            check_range(cx, out, value, ("alpha", 1.0))
        }
        ("playSound" | "playMusic" | "setSoundVolume", &[_, value, ..]) => {
            check_range(cx, out, value, ("volume", 1.0))
        }
        ("setHealth", &[value]) => check_range(cx, out, value, ("health", 2.0)),
        ("runTimer", &[_, time, loops])
            if [time, loops].iter().all(|&it| cx.constant_number(it) == Some(0.0)) =>
        {
            out.add(cx.span(time), "a timer of 0 seconds that repeats for ever freezes the game")
                .help("give it a time above 0, or use `onUpdate`");
        }
        ("setObjectOrder", &[_, position, ..]) => check_order(cx, out, position),
        ("loadGraphic", &[_, image]) => check_sheet(cx, out, image),
        ("addAnimationByPrefix" | "addAnimationByIndices", &[tag, ..]) => check_still(cx, out, tag),
        _ => {}
    }
    check_surplus(cx, out, call);
}

pub fn check_write(cx: &Context, out: &mut Findings, access: &Access, value: ExprId) {
    match access.steps.last().and_then(Step::name) {
        Some(name @ ("alpha" | "volume")) => check_range(cx, out, value, (name, 1.0)),
        Some("health") if access.steps.len() == 1 => check_range(cx, out, value, ("health", 2.0)),
        _ => {}
    }
}

/// A percentage where the engine takes a fraction. 100 or more gives the highest value, as meant.
fn check_range(cx: &Context, out: &mut Findings, arg: ExprId, (what, highest): (&str, f64)) {
    let Some(value) = cx.constant_number(arg).filter(|&it| it > 10.0 && it < 100.0) else { return };
    out.warn(cx.span(arg), format!("{what} runs from 0 to {highest}, so {value} counts as full"))
        .help(format!("for {value}%, write `{}`", value * highest / 100.0));
}

fn check_order(cx: &Context, out: &mut Findings, position: ExprId) {
    if cx.constant_number(position).is_some_and(|it| it < 0.0) {
        out.warn(cx.span(position), "the draw order starts at 0, so this is no place in it")
            .help("write 0 for the very back");
    }
    let lookups = cx.ast.descendants(cx.origin(position)).filter_map(|part| cx.psych_call(part));
    for call in lookups {
        let ("getObjectOrder", &[arg]) = (call.function.name, call.args) else { continue };
        let Some(name @ ("dad" | "boyfriend" | "gf")) = cx.ast.string(arg) else { continue };
        // `setObjectOrder('dad', …)` gives the character a place of its own.
        let places_it = |other: &PsychCall| {
            other.function.name == "setObjectOrder"
                && other.args.first().and_then(|&it| cx.ast.string(it)) == Some(name)
        };
        if cx.psych_calls.iter().any(places_it) || cx.is_surely_made(name) {
            continue;
        }
        let group = format!("{name}Group");
        let message = format!("`{name}` is inside `{group}`, so its place in the draw order is -1");
        out.warn(cx.span(arg), message).help(format!("write `'{group}'`")).fix(
            Safety::Unsafe,
            format!("`{name}` becomes `{group}`, so the object goes beside the character"),
            vec![cx.requote(arg, &group)],
        );
    }
}

fn check_sheet(cx: &Context, out: &mut Findings, image: ExprId) {
    let atlas = cx.known_string(image).and_then(|it| cx.game_mod().files().sparrow_atlas(it));
    if atlas.is_some_and(|atlas| atlas.is_ok_and(|atlas| atlas.frames.len() > 1)) {
        out.warn(cx.span(image), "this image is a sprite sheet, so all its frames show at once")
            .help("load it with `loadFrames`, and add an animation with `addAnimationByPrefix`");
    }
}

/// `makeLuaSprite` loads a sheet's frames only if its XML is there.
fn check_still(cx: &Context, out: &mut Findings, tag: ExprId) {
    let Some(name) = cx.ast.string(tag).map(Pattern::exactly) else { return };
    let is_maker = |made: &&Mention| made.act == Act::Make && made.namespace == Namespace::Sprite;
    let mut makers = cx.summary.matching(&name).filter(is_maker);
    let (Some(made), None) = (makers.next(), makers.next()) else { return };
    let arg = cx.psych_argument(made.expr).and_then(|(call, _)| call.arg(Meaning::Image));
    let Some((arg, image)) = arg.and_then(|arg| Some((arg, cx.ast.string(arg)?))) else { return };
    let has = |extension: &str| {
        cx.game_mod().files().find_asset(&format!("images/{image}.{extension}")).is_some()
    };
    if has("png") && !has("xml") && cx.scopes.global("loadFrames").is_none() {
        let message =
            format!("without `images/{image}.xml` this is a still, so `{name}` gets no animation");
        out.warn(cx.span(arg), message)
            .help("add the sheet's XML file, and use `makeAnimatedLuaSprite`");
    }
}

/// A number beyond the last parameter. Surplus flags and words are mostly leftovers that do no harm.
fn check_surplus(cx: &Context, out: &mut Findings, call: &PsychCall) {
    let (name, params) = (call.function.name, call.params());
    let is_meant = |&&arg: &&ExprId| matches!(cx.constant(arg), Some(Constant::Number(it)) if it != 0.0 && it != 1.0);
    let surplus = call.args.get(params.len()..).unwrap_or_default();
    // A short name such as `set` is often meant for another library.
    let is_certain = call.is_form_certain && call.function.origin == "psych";
    if let Some(&arg) = surplus.iter().find(is_meant).filter(|_| is_certain) {
        let names: Vec<_> = params.iter().map(|param| param.name).collect();
        out.warn(cx.span(arg), format!("`{name}` takes no argument here, so this one is ignored"))
            .help(format!("its arguments are `{name}({})`", names.join(", ")));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn ranges_places_and_surplus_arguments() {
        expect(
            "data/a/a.lua",
            "function onSongStart()
                setProperty('dad.alpha', 50) -- expect: bad-argument write `0.5`
                setHealth(50) -- expect: bad-argument write `1`
                setProperty('gf.alpha', 100)
                runTimer('a', 0, 0) -- expect: bad-argument freezes
                setObjectOrder('gfGroup', -1) -- expect: bad-argument starts at 0
                setObjectOrder('gfGroup', getObjectOrder('dad') + 1) -- expect: bad-argument 'dadGroup'
                setProperty('dad.x', 100, 200) -- expect: bad-argument ignored
            end",
        );
    }

    #[test]
    fn sheets_and_stills_are_told_apart() {
        let frame = |name| format!("<SubTexture name='{name}' x='0' y='0' width='1' height='1'/>");
        let atlas = format!("<TextureAtlas>{}{}</TextureAtlas>", frame("a0000"), frame("a0001"));
        let script = "function onCreatePost()
            loadGraphic('dad', 'sheet') -- expect: bad-argument all its frames
            makeLuaSprite('a', 'still') -- expect: bad-argument gets no animation
            addAnimationByPrefix('a', 'idle', 'a')
            addLuaSprite('a')
        end";
        expect_in(&[
            ("scripts/a.lua", script),
            ("images/sheet.png", ""),
            ("images/sheet.xml", &atlas),
            ("images/still.png", ""),
        ]);
    }
}
