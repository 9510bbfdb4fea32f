//! `FlxBar`: a value between two bounds, often read from a field of another object.

use std::cell::Cell;

use super::{BAR, basic, sprite};
use crate::host::{Definitions, Host, Obj, Outcome, Value};

/// The colours of the empty part and the filled part.
#[derive(Default)]
pub struct BarColours(pub Cell<[i32; 2]>);

fn set_value(host: &Host, bar: &Obj, value: f64) -> Outcome {
    let (min, max) = (bar.num("min"), bar.num("max"));
    bar.store("value", value.min(max).max(min));
    match bar.num("value") {
        value if value == min => host.notify(bar, "emptyCallback", &[]),
        value if value == max => host.notify(bar, "filledCallback", &[]),
        _ => Ok(()),
    }
}

fn set_range(host: &Host, bar: &Obj, min: f64, max: f64) -> Outcome {
    if max <= min {
        return Err(crate::host::Thrown::exception(
            "FlxBar: max cannot be less than or equal to min",
        ));
    }
    for (field, value) in
        [("min", min), ("max", max), ("range", max - min), ("pct", (max - min) / 100.0)]
    {
        bar.store(field, value);
    }
    set_value(host, bar, bar.num("value"))
}

fn set_colours(bar: &Obj, empty: Option<i32>, filled: Option<i32>) {
    let colours = bar.native_or_default::<BarColours>();
    let [old_empty, old_filled] = colours.0.get();
    colours.0.set([empty.unwrap_or(old_empty), filled.unwrap_or(old_filled)]);
}

/// A gradient is drawn in its first colour.
fn colour(value: &Value) -> Option<i32> {
    Some(value.as_object().map_or(value.int(), |colours| colours.item(0).int()))
}

pub(super) fn define(classes: &mut Definitions) {
    let bar = classes.class(BAR);
    for (name, empty, filled) in [
        ("createFilledBar", Some(0), Some(1)),
        ("createGradientBar", Some(0), Some(1)),
        ("createColoredEmptyBar", Some(0), None),
        ("createGradientEmptyBar", Some(0), None),
        ("createColoredFilledBar", None, Some(0)),
        ("createGradientFilledBar", None, Some(0)),
    ] {
        bar.chained(name, move |_, this, args| {
            let pick = |index: Option<usize>| colour(&args[index?]);
            set_colours(this, pick(empty), pick(filled));
            Ok(())
        });
    }
    bar.constructor(|host, this, args| {
        this.store_xy(args.num(0), args.num(1));
        let direction = Some(args[2].clone()).filter(|direction| !direction.is_null());
        this.store(
            "fillDirection",
            direction.unwrap_or(host.enum_value("flixel.ui.FlxBarFillDirection", "LEFT_TO_RIGHT")),
        );
        for (field, index) in
            [("barWidth", 3), ("barHeight", 4), ("parent", 5), ("parentVariable", 6)]
        {
            this.store(field, &args[index]);
        }
        sprite::reset_size(host, this, (args.num(3), args.num(4)))?;
        set_colours(this, Some(0xFF00_5100_u32 as i32), Some(0xFF00_F400_u32 as i32));
        set_range(host, this, args.num(7), args.num(8))
    })
    .update(|host, this, elapsed| {
        if let Some(parent) = this.try_child("parent") {
            let value = host.get_num(&parent, &this.text("parentVariable"))?;
            if value != this.num("value") {
                set_value(host, this, value)?;
            }
        }
        basic::update_object(host, this, elapsed)
    })
    .no_effect(&["updateBar", "updateEmptyBar", "updateFilledBar"])
    .setter("value", |host, this, value| set_value(host, this, value.number()))
    .getter("percent", |_, this| {
        Ok(((this.num("value") - this.num("min")) / this.num("range") * 100.0).floor())
    })
    .setter("percent", |host, this, percent| match percent.number() {
        percent @ 0.0..=100.0 => set_value(host, this, this.num("pct") * percent),
        _ => Ok(()),
    })
    .method("setRange", |host, this, args| set_range(host, this, args.num(0), args.num(1)))
    .action("setParent", |_, this, args| {
        this.store("parent", &args[0]);
        this.store("parentVariable", &args[1]);
    });
}
