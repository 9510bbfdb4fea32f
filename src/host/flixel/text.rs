//! `FlxText`. Its size is estimated from the proportions of the game's own font.

use super::{TEXT, basic, sprite};
use crate::host::{Definitions, Host, Obj, Outcome, Value};

const ADVANCE_PER_SIZE: f64 = 0.586;
const LINE_HEIGHT_PER_SIZE: f64 = 0.9;
const GUTTER: f64 = 4.0;
const BORDER_STYLE: &str = "flixel.text.FlxTextBorderStyle";

fn measure(text: &Obj) -> (f64, f64) {
    let (size, field_width) = (text.num("size"), text.num("fieldWidth"));
    let content = text.text("text");
    let widths =
        content.split('\n').map(|line| line.chars().count() as f64 * size * ADVANCE_PER_SIZE);
    let wraps = field_width > GUTTER && text.flag("wordWrap");
    let rows =
        |width: f64| if wraps { (width / (field_width - GUTTER)).ceil().max(1.0) } else { 1.0 };
    let (widest, lines) =
        widths.fold((0.0_f64, 0.0), |(widest, lines), w| (widest.max(w), lines + rows(w)));
    let width = if field_width > 0.0 { field_width } else { widest + GUTTER };
    (width.ceil(), (lines * size * LINE_HEIGHT_PER_SIZE + GUTTER).ceil())
}

/// Like Flixel, only when the size is needed, and then it resets the hitbox.
fn regenerate(host: &Host, text: &Obj) -> Outcome {
    if !text.flag("_regen") {
        return Ok(());
    }
    text.store("_regen", false);
    let size = measure(text);
    let is_destroyed = text.field("origin").is_null();
    if size == sprite::frame_size(text) || is_destroyed {
        Ok(())
    } else {
        sprite::reset_size(host, text, size)
    }
}

pub(super) fn update(host: &Host, text: &Obj, elapsed: f64) -> Outcome {
    basic::update_object(host, text, elapsed)?;
    if text.flag("visible") { regenerate(host, text) } else { Ok(()) }
}

fn set_field_width(text: &Obj, width: f64) {
    text.store("fieldWidth", width.max(0.0));
    text.store("wordWrap", width > 0.0);
    text.store("autoSize", width <= 0.0);
    text.store("_regen", true);
}

fn set_border(host: &Host, text: &Obj, style: &Value, settings: [Value; 3]) {
    text.store(
        "borderStyle",
        if style.is_null() { host.enum_value(BORDER_STYLE, "NONE") } else { style.clone() },
    );
    ["borderColor", "borderSize", "borderQuality"]
        .into_iter()
        .zip(settings)
        .for_each(|(f, v)| text.store(f, v));
}

pub(super) fn define(classes: &mut Definitions) {
    let text = classes.class(TEXT);
    for field in ["text", "size", "font", "wordWrap"] {
        text.setter(field, move |_, this, value| {
            if this.field(field) != value {
                this.store(field, value);
                this.store("_regen", true);
            }
            Ok(())
        });
    }
    for field in ["width", "height"] {
        text.getter(field, move |host, this| regenerate(host, this).map(|()| this.field(field)));
    }
    text.init(|host, this| {
        this.store("size", 8);
        this.store("font", "Nokia Cellphone FC Small");
        this.store("alignment", "left");
        this.store("autoSize", true);
        this.store("moves", false);
        this.store("borderStyle", host.enum_value(BORDER_STYLE, "NONE"));
        this.store("shadowOffset", host.point(1.0, 1.0)?);
        Ok(())
    })
    .constructor(|host, this, args| {
        this.store_xy(args.num(0), args.num(1));
        set_field_width(this, args.num(2));
        this.store("text", args.str(3));
        this.store("size", &args[4]);
        regenerate(host, this)
    })
    .update(update)
    .part("textField", "openfl.text.TextField")
    .getter("fieldWidth", |host, this| {
        if this.flag("autoSize") { host.get(this, "width") } else { Ok(this.field("fieldWidth")) }
    })
    .setter("fieldWidth", |_, this, width| {
        set_field_width(this, width.number());
        Ok(())
    })
    .setter("color", |_, this, colour| {
        let is_same = (colour.int() ^ this.int("color")) & 0xFF_FFFF == 0;
        this.store("color", if is_same { this.field("color") } else { colour });
        Ok(())
    })
    .method("updateHitbox", |host, this, _| {
        regenerate(host, this).and_then(|()| sprite::update_hitbox(host, this))
    })
    .chained("setFormat", |host, this, args| {
        for (field, value) in [("font", &args[0]), ("size", &args[1]), ("alignment", &args[3])] {
            if !value.is_null() {
                host.set(this, field, value)?;
            }
        }
        set_border(host, this, &args[4], [args[5].clone(), 1.into(), 1.into()]);
        host.set(this, "color", &args[2])
    })
    .chained("setBorderStyle", |host, this, args| {
        set_border(host, this, &args[0], [1, 2, 3].map(|index| args[index].clone()));
        Ok(())
    });
    for name in ["addFormat", "removeFormat", "clearFormats"] {
        text.chained(name, move |host, _, args| {
            host.not_simulated(&format!("FlxText.{name}"), args.all(), false);
            Ok(())
        });
    }
}
