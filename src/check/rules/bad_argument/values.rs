//! Values of the wrong type, and colours.

use crate::analysis::{Access, Form, PsychCall, Ty, Types};
use crate::catalog::Meaning;
use crate::check::colors;
use crate::check::context::{Context, Findings};
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Edit, Safety};

/// A literal string in a typed parameter or field.
pub fn check_slot(cx: &Context, out: &mut Findings, value: ExprId, slot: Ty, name: &str) {
    let is_typed = matches!(slot, Ty::Bool | Ty::Int | Ty::Float | Ty::Color);
    let Some(text) = cx.ast.string(value).filter(|_| is_typed) else { return };
    let (span, code) = (cx.span(value), cx.show(value));
    match slot {
        Ty::Bool if text.trim().eq_ignore_ascii_case("true") => {
            out.warn(span, format!("the string {code} counts as false here"))
                .help("write `true` without quotes")
                .fix(
                    Safety::Safe,
                    format!("{code} becomes `true`, so `{name}` is switched on"),
                    vec![cx.substitute(value, "true")],
                );
        }
        Ty::Int | Ty::Float if text.trim().starts_with(char::is_alphabetic) => {
            out.warn(span, format!("{code} is not a number, so `{name}` becomes 0")).help(
                "look for a missing or misplaced argument; a variable's name takes no quotes",
            );
        }
        Ty::Color
            if colors::as_meant(text) != Some(0xFF00_0000)
                && !text.is_empty()
                && (text.parse::<i32>().is_err() || text.len() == 6) =>
        {
            let finding = out.warn(
                span,
                format!("`{name}` is a number, so the string {code} is not read as a colour"),
            );
            let number = |color| {
                if cx.is_lua() {
                    format!("getColorFromHex('{}')", colors::for_parker(color))
                } else {
                    colors::signed_code(color)
                }
            };
            let meant = colors::as_meant_to_show(text);
            let (color, safety) = meant.unwrap_or((0xFFFF_0000, Safety::Unsafe));
            finding.help(format!("write `{}`", number(color)));
            let edits = meant.map(|_| cx.substitute(value, &number(color))).into_iter().collect();
            finding.fix(
                safety,
                format!("{code} becomes a number, so the colour is applied"),
                edits,
            );
        }
        _ => {}
    }
}

pub fn check_axes(cx: &Context, out: &mut Findings, arg: ExprId) {
    if cx.ast.string(arg).is_some() {
        out.warn(cx.span(arg), "the axes are a number, so with a string this call does nothing")
            .help("write `FlxAxes.X`, `FlxAxes.Y` or `FlxAxes.XY`");
    }
}

pub fn check_write(cx: &Context, out: &mut Findings, access: &Access, value: ExprId) {
    let types = cx.types(value);
    let is_suspect =
        cx.ast.string(value).is_some() || types.is(Types::TABLE) || types.is(Types::PROXY);
    let Some(name) = access.steps.last().and_then(|step| step.name()).filter(|_| is_suspect) else {
        return;
    };
    let (slot, span) = (cx.with_foreign_type(access).ty(), cx.span(value));
    check_slot(cx, out, value, slot, name);
    let (problem, help) = match slot {
        _ if access.form == Form::Path && types.is(Types::PROXY) => (
            "a Psych function cannot take a proxy, so the field does not get this object",
            "assign it through `this`",
        ),
        Ty::Array(_) if matches!(cx.engine_type(value), Ty::Object(..)) => {
            ("this field is a list, so one object empties it", "put the object in braces")
        }
        _ if slot.is_a("flixel.math.FlxBasePoint") && types.is(Types::TABLE) => (
            "a table is no point, so the field becomes null and the game crashes when it is next used",
            "set `x` and `y`, or call `:set(x, y)`",
        ),
        _ if name == "blend" && types.is(Types::STRING) => (
            "a blend mode is a number, so this string has no effect",
            if cx.is_lua() { "use `setBlendMode`" } else { "write `BlendMode.ADD` or the like" },
        ),
        Ty::Object(..) if types.is(Types::STRING) && slot.is_a("flixel.FlxCamera") => (
            "a string is no camera, so the object goes to the default camera",
            if cx.is_lua() { "use `setObjectCamera`" } else { "write `game.camHUD` or the like" },
        ),
        Ty::Object(class, _)
            if types.is(Types::STRING) && class.kind == crate::catalog::ClassKind::Enum =>
        {
            (
                "a string is no enum value, so the field becomes null",
                "get the value with `Type.resolveEnum` in a `.lscript`, or set it in `runHaxeCode`",
            )
        }
        _ => return,
    };
    out.warn(span, problem).help(help);
}

pub fn check_argument(
    cx: &Context,
    out: &mut Findings,
    call: &PsychCall,
    meaning: Meaning,
    arg: ExprId,
) {
    // `setTextBorder` takes its size and colour in either order.
    let is_swapped = call.args.len() == 3
        && call.function.name == "setTextBorder"
        && cx.types(call.args[1]).is(Types::STRING)
        && !cx.types(arg).is(Types::STRING);
    let is_unseen = call.function.name == "setTextBorder"
        && call.args.get(1).and_then(|&size| cx.constant_number(size)) == Some(0.0);
    if meaning != Meaning::Color || is_swapped || is_unseen {
        return;
    }
    let name = call.function.name;
    let shows_alpha = !matches!(name, "getColorFromHex" | "setTextColor");
    for origin in cx.origins(arg) {
        if let Some(text) = cx.ast.string(origin) {
            // Flixel draws a flash or a fade whose colour has alpha 0 as opaque.
            let is_opaque = matches!(name, "cameraFlash" | "cameraFade")
                && colors::as_parker_reads(text) >> 24 == 0;
            check_color_string(cx, out, (origin, text), shows_alpha && !is_opaque, origin == arg);
        } else if matches!(cx.ast[origin].kind, ExprKind::Number(_))
            || cx.psych_call(origin).is_some_and(|call| call.function.name == "getColorFromHex")
        {
            check_color_number(cx, out, arg, origin);
        }
    }
}

fn check_color_string(
    cx: &Context,
    out: &mut Findings,
    (literal, text): (ExprId, &str),
    shows_alpha: bool,
    is_direct: bool,
) {
    let (read, meant) = (colors::as_parker_reads(text), colors::as_meant(text));
    let mask = if shows_alpha { u32::MAX } else { 0xFF_FFFF };
    // Too many `f`s are still white, and `0x0` is plainly meant to be transparent.
    let works_anyway = (read == u32::MAX && text.chars().all(|c| c.eq_ignore_ascii_case(&'f')))
        || (read == 0 && text.starts_with("0x0") && meant.is_none());
    if text.is_empty()
        || works_anyway
        || meant.is_some_and(|meant| (meant ^ read) & mask == 0 || (meant | read) >> 24 == 0)
        || (meant.is_none() && !is_direct)
    {
        return;
    }
    let finding = out.warn(
        cx.span(literal),
        format!("Parker reads {} as the colour 0x{read:08X}", cx.show(literal)),
    );
    let Some((meant, safety)) = colors::as_meant_to_show(text) else {
        finding.help("write six hex digits, `'RRGGBB'`, or `'0xAARRGGBB'` with alpha");
        return;
    };
    // A variable may be used for other things too.
    let (meant, safety) =
        (colors::for_parker(meant), if is_direct { safety } else { Safety::Unsafe });
    finding.help(format!("write `'{meant}'`")).fix(
        safety,
        format!("{} becomes `'{meant}'`, so the colour shows", cx.show(literal)),
        vec![cx.requote(literal, &meant)],
    );
}

/// The number's decimal digits are read as hex.
fn check_color_number(cx: &Context, out: &mut Findings, arg: ExprId, origin: ExprId) {
    let code = cx.ast.code(origin);
    let meant = colors::as_meant(code);
    if meant.is_some_and(|meant| {
        cx.constant_number(origin)
            .is_some_and(|number| colors::as_parker_reads(&number.to_string()) == meant)
    }) {
        return;
    }
    let finding = out.warn(cx.span(arg), "this function takes a colour as a string; a number gives a wrong, nearly transparent colour");
    finding.help("write the hex digits in quotes: `'RRGGBB'`");
    let inner = cx
        .psych_call(origin)
        .and_then(|call| call.args.first())
        .map(|&inner| cx.ast.code(inner).to_owned());
    if let Some(text) = meant
        .map(|meant| format!("'{}'", colors::for_parker(meant)))
        .or(inner)
        .filter(|_| origin == arg)
    {
        finding.fix(
            Safety::Safe,
            format!("`{}` becomes `{text}`, so the colour shows", cx.show(arg)),
            vec![Edit::replace(cx.span(arg), &text)],
        );
    }
}
