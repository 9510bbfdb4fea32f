//! Tagged texts, and the HUD's own.

use super::scope::TEXTS;
use super::sprite::{add_tagged, remove_tagged};
use super::{Call, Functions, asset, es, set_point, words};
use crate::catalog;
use crate::host::flixel::{BLACK, TEXT, WHITE, default_camera};
use crate::host::model::parse_float;
use crate::host::{Args, Definitions, Host, Obj, Outcome, Value};

pub const MODCHART_TEXT: &str = "psych.script.ModchartText";

fn named(call: &Call) -> Outcome<Option<Obj>> {
    let name = call.str(0);
    let found = call.scope.entry(TEXTS, name).map_or_else(|| call.scope.state_field(name), Ok)?;
    Ok(call.instance_or_warn(name, &found, TEXT))
}

fn tagged(call: &Call) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(call.str(0), &call.scope.tagged(TEXTS, call.str(0))?.into(), TEXT))
}

pub fn align(host: &Host, text: &Obj, call: &Call) -> Outcome {
    let word = words::normalised(call.str(1));
    let is_known = catalog::words("alignment").contains(&&*word);
    if !is_known {
        call.warn(format_args!("there is no alignment '{word}', so the text goes left"));
    }
    host.set(text, "alignment", if is_known { &*word } else { "left" })
}

/// The engine also accepts (tag, colour, size): it swaps the two if only the first is a string.
fn set_border(host: &Host, text: &Obj, call: &Call) -> Outcome {
    let is_swapped = call[1].as_str().is_some() && call[2].as_str().is_none();
    let (size, colour) = if is_swapped { (&call[2], &call[1]) } else { (&call[1], &call[2]) };
    host.set(text, "borderSize", parse_float(&size.text()))?;
    // A colour left out is the usual way to ask for no border.
    let colour = if colour.is_null() { words::colour("") } else { call.colour(&colour.text()) };
    host.set(text, "borderColor", colour)
}

/// The form with six arguments has the font size where the usual one has the width.
fn make(host: &Host, call: &Call) -> Outcome {
    let (tag, is_sized) = (call.new_tag(0), call.form.is_some());
    remove_tagged(call, TEXTS, &tag, true)?;
    let width = if is_sized { 5 } else { 2 };
    let text = host.construct(MODCHART_TEXT, &[3, 4, 1, width].map(|index| call[index].clone()))?;
    if is_sized && call.num(2) > 0.0 {
        host.set(&text, "size", call.int(2))?;
    }
    es::remember_box(call, &tag, call.num(3), if is_sized { call.num(5) } else { 0.0 });
    call.scope.registry(TEXTS).map(|texts| texts.set_entry(&tag, text))
}

pub(super) fn register(functions: &mut Functions) {
    let setters = [("setTextString", "text"), ("setTextSize", "size"), ("setTextItalic", "italic")];
    for (name, field) in setters {
        functions.on(name, named, move |host, text, call| host.set(text, field, &call[1]));
    }
    let getters = [
        ("getTextString", "text", 0),
        ("getTextSize", "size", -1),
        ("getTextFont", "font", 0),
        ("getTextWidth", "fieldWidth", 0),
    ];
    for (name, field, if_missing) in getters {
        functions.add(name, move |host, call| {
            named(call)?.map_or(Ok(if_missing.into()), |text| host.get(&text, field))
        });
    }
    functions
        .add("makeLuaText", make)
        .on("addLuaText", tagged, |_, text, call| add_tagged(call, text, true))
        .add("removeLuaText", |_, call| remove_tagged(call, TEXTS, call.str(0), call.flag(1)))
        .add("luaTextExists", |_, call| Ok(call.scope.entry(TEXTS, call.str(0)).is_some()))
        .on("setTextBorder", named, set_border)
        .on("setTextAlignment", named, align)
        .on("setTextColor", named, |host, text, call| {
            host.set(text, "color", call.colour(call.str(1)))
        })
        .on("setTextFont", named, |host, text, call| {
            host.set(text, "font", asset(host, "fontName", &call[1])?)
        });
}

fn construct(host: &Host, this: &Obj, args: &Args) -> Outcome {
    this.store_xy(args.num(0), args.num(1));
    host.set(this, "fieldWidth", &args[3])?;
    host.set(this, "text", args.str(2))?;
    let (font, outline) = (
        asset(host, "font", "vcr.ttf")?,
        host.enum_value("flixel.text.FlxTextBorderStyle", "OUTLINE"),
    );
    host.invoke(
        this,
        "setFormat",
        &[font, 16.into(), WHITE.into(), "center".into(), outline, BLACK.into()],
    )?;
    let camera: Value = host
        .game()
        .map_or_else(|_| default_camera(host).map(Value::from), |game| Ok(game.field("camHUD")))?;
    host.set(this, "cameras", host.array([camera]))?;
    set_point(host, this, "scrollFactor", 0.0, 0.0)?;
    host.set(this, "borderSize", 2)
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(MODCHART_TEXT).constructor(construct);
}
