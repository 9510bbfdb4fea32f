//! `FlxText`. A text is measured with its own font if the file is found, and otherwise with the
//! metrics of the game's font.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{TEXT, basic, missing_characters, sprite};
use crate::host::{Definitions, Host, Obj, Outcome, Text, Value};
use crate::project::{FLIXEL_FONT, Font, Line};

/// The margins of a text field, both sides together.
pub const GUTTER: f64 = 4.0;
const BORDER_STYLE: &str = "flixel.text.FlxTextBorderStyle";

pub struct Layout {
    pub content: Text,
    pub font: Font,
    pub lines: Vec<Line>,
    /// Of the frame.
    pub size: (f64, f64),
}

/// By what a text's `font` holds, which is an engine path.
#[derive(Default)]
struct Fonts(RefCell<FxHashMap<Text, Font>>);

impl Host {
    pub(super) fn font(&self, path: Text) -> Font {
        let load = |path: &Text| self.files().font_at(path);
        self.state::<Fonts>().0.borrow_mut().entry(path).or_insert_with_key(load).clone()
    }

    pub fn lay_out(&self, text: &Obj) -> Layout {
        let (size, field_width) = (text.num("size"), text.num("fieldWidth"));
        let (content, font) = (text.text("text"), self.font(text.text("font")));
        let wraps = field_width > GUTTER && text.flag("wordWrap");
        let limit = if wraps { (field_width - GUTTER) / size } else { f64::INFINITY };
        let lines = font.lines(&content, limit);
        let widest = lines.iter().map(|line| line.width).fold(0.0, f64::max);
        let width = if field_width > 0.0 { field_width } else { widest * size + GUTTER };
        let height = lines.len() as f64 * size * font.ascent_and_line_height().1 + GUTTER;
        Layout { content, font, lines, size: (width.ceil(), height.ceil()) }
    }
}

/// Measures a text that has changed, and resets its hitbox. Like Flixel, callers do this only when
/// they need the size.
fn regenerate(host: &Host, text: &Obj) -> Outcome {
    if !text.flag("_regen") {
        return Ok(());
    }
    text.store("_regen", false);
    let size = host.lay_out(text).size;
    let is_destroyed = text.lacks("origin");
    if size == sprite::frame_size(text) || is_destroyed {
        Ok(())
    } else {
        sprite::reset_size(host, text, size)
    }
}

pub(super) fn update(host: &Host, text: &Obj, elapsed: f64) -> Outcome {
    basic::update_object(host, text, elapsed)?;
    if !text.flag("visible") {
        return Ok(());
    }
    missing_characters::warn(host, text);
    regenerate(host, text)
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
        text.setter(field, move |host, this, value| {
            if this.field(field) != value {
                this.store(field, value);
                this.store("_regen", true);
                if matches!(field, "text" | "font") {
                    missing_characters::note_change(host, this);
                }
            }
            Ok(())
        });
    }
    for field in ["width", "height"] {
        text.getter(field, move |host, this| regenerate(host, this).map(|()| this.field(field)));
    }
    text.init(|host, this| {
        this.store("size", 8);
        this.store("font", FLIXEL_FONT);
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
        missing_characters::note_change(host, this);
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
    text.chained("applyMarkup", |host, this, args| {
        let rules = args[1].as_object().map(Obj::objects).unwrap_or_default();
        if rules.is_empty() {
            return Ok(());
        }
        let markers = rules.iter().map(|rule| rule.text("marker"));
        let plain = markers.fold(args[0].to_string(), |text, marker| text.replace(&*marker, ""));
        host.not_simulated("FlxText.addFormat", args.all(), false);
        host.set(this, "text", plain)
    });
    for name in ["addFormat", "removeFormat", "clearFormats"] {
        text.chained(name, move |host, _, args| {
            host.not_simulated(&format!("FlxText.{name}"), args.all(), false);
            Ok(())
        });
    }
    classes.class("flixel.text.FlxTextFormatMarkerPair").constructor(|_, this, args| {
        this.store("format", &args[0]);
        this.store("marker", &args[1]);
        Ok(())
    });
}
