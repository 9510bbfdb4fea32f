//! `FlxRect`.

use super::math::round;
use crate::host::{Args, Definitions, Obj, Outcome, Value};

const RECT: &str = "flixel.math.FlxRect";
const FIELDS: [&str; 4] = ["x", "y", "width", "height"];

/// Left, top, right and bottom.
type Edges = [f64; 4];

fn edges(rect: &Obj) -> Edges {
    let [x, y, width, height] = FIELDS.map(|field| rect.num(field));
    [x, y, x + width, y + height]
}

fn store_edges(rect: &Obj, [left, top, right, bottom]: Edges) {
    let values = [left, top, right - left, bottom - top];
    FIELDS.into_iter().zip(values).for_each(|(field, value)| rect.store(field, value));
}

fn store_arguments(rect: &Obj, fields: &[&'static str], args: &Args) -> Outcome {
    fields.iter().zip(args.all()).for_each(|(field, value)| rect.store(field, value));
    Ok(())
}

fn copy(from: &Obj, to: &Obj) {
    FIELDS.into_iter().for_each(|field| to.store(field, from.field(field)));
}

fn contains(rect: &Obj, (x, y): (f64, f64)) -> bool {
    let [left, top, right, bottom] = edges(rect);
    (left..=right).contains(&x) && (top..=bottom).contains(&y)
}

fn common_part(a: Edges, b: Edges) -> Option<Edges> {
    let common = [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])];
    (common[0] < common[2] && common[1] < common[3]).then_some(common)
}

pub(super) fn define(classes: &mut Definitions) {
    for name in ["get", "weak"] {
        classes.statics(RECT).method(name, |host, _, args| host.construct(RECT, args.all()));
    }
    let rect = classes.class(RECT);
    for (side, name) in ["left", "top", "right", "bottom"].into_iter().enumerate() {
        rect.getter(name, move |_, this| Ok(edges(this)[side])).setter(
            name,
            move |_, this, value| {
                let mut moved = edges(this);
                moved[side] = value.number();
                store_edges(this, moved);
                Ok(())
            },
        );
    }
    for (name, rounding) in
        [("floor", f64::floor as fn(f64) -> f64), ("ceil", f64::ceil), ("round", round)]
    {
        rect.chained(name, move |_, this, _| {
            FIELDS.into_iter().for_each(|field| this.store(field, rounding(this.num(field))));
            Ok(())
        });
    }
    rect.constructor(|_, this, args| store_arguments(this, &FIELDS, args))
        .describe(|this| {
            let [x, y, w, h] = FIELDS.map(|field| Value::from(this.num(field)));
            format!("(x: {x} | y: {y} | w: {w} | h: {h})")
        })
        .no_effect(&["put", "putWeak", "destroy"])
        .getter("isEmpty", |_, this| Ok(this.num("width") == 0.0 || this.num("height") == 0.0))
        .chained("set", |_, this, args| store_arguments(this, &FIELDS, args))
        .chained("setPosition", |_, this, args| store_arguments(this, &FIELDS, args))
        .chained("setSize", |_, this, args| store_arguments(this, &FIELDS[2..], args))
        .chained("copyFrom", |_, this, args| args.object(0).map(|from| copy(&from, this)))
        .method("copyTo", |_, this, args| args.object(0).inspect(|to| copy(this, to)))
        .chained("offset", |_, this, args| {
            this.store_xy(this.num("x") + args.num(0), this.num("y") + args.num(1));
            Ok(())
        })
        .chained("union", |_, this, args| {
            let (a, b) = (edges(this), edges(&args.object(0)?));
            store_edges(this, [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
            Ok(())
        })
        .method("intersection", |host, this, args| {
            let result = args.object(1).or_else(|_| host.allocate(RECT))?;
            store_edges(
                &result,
                common_part(edges(this), edges(&args.object(0)?)).unwrap_or_default(),
            );
            Ok(result)
        })
        .method("overlaps", |_, this, args| {
            Ok(common_part(edges(this), edges(&args.object(0)?)).is_some())
        })
        .method("equals", |_, this, args| Ok(edges(this) == edges(&args.object(0)?)))
        .method("containsPoint", |_, this, args| Ok(contains(this, args.object(0)?.xy())))
        .method("containsXY", |_, this, args| Ok(contains(this, (args.num(0), args.num(1)))));
}
