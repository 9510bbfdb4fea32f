//! `Math`, `FlxMath` and `FlxSort`.

use std::f64::consts::{FRAC_1_PI, FRAC_PI_2, PI};

use crate::host::flixel::lerp;
use crate::host::{Args, Definitions, Obj, Outcome, Thrown, Value};

type Unary = fn(f64) -> f64;

/// Haxe rounds halves up, not away from zero.
pub fn round(number: f64) -> f64 {
    (number + 0.5).floor()
}

pub fn round_decimal(number: f64, places: i32) -> f64 {
    let factor = 10f64.powi(places.max(0));
    round(number * factor) / factor
}

/// Maps `from` onto `to`, each a pair of ends.
pub fn remap(value: f64, from: (f64, f64), to: (f64, f64)) -> f64 {
    to.0 + (value - from.0) * ((to.1 - to.0) / (from.1 - from.0))
}

/// Flixel's polynomial, good to about 0.001.
pub fn fast_sin(radians: f64) -> f64 {
    let turns = radians * FRAC_1_PI;
    let wrapped = turns - (turns.abs().ceil() / 2.0).floor().copysign(turns) * 2.0;
    let n = wrapped.abs();
    wrapped * (3.1 + n * (0.5 + n * (-7.2 + n * 3.6)))
}

pub fn fast_cos(radians: f64) -> f64 {
    fast_sin(radians + FRAC_PI_2)
}

/// `Std.int`, which wraps where an Int slot would saturate.
pub fn wrapping_int(number: f64) -> i32 {
    number as i64 as i32
}

fn keeping_nan(pick: fn(f64, f64) -> f64, args: &Args) -> f64 {
    if args.num(0).is_nan() || args.num(1).is_nan() {
        f64::NAN
    } else {
        pick(args.num(0), args.num(1))
    }
}

fn bound(args: &Args) -> f64 {
    let raised =
        if !args[1].is_null() && args.num(0) < args.num(1) { args.num(1) } else { args.num(0) };
    if !args[2].is_null() && raised > args.num(2) { args.num(2) } else { raised }
}

fn wrap(args: &Args) -> Outcome<f64> {
    let [value, min, max] = [0, 1, 2].map(|index| i64::from(args.int(index)));
    let within = (value - min).checked_rem_euclid(max - min + 1);
    Ok((min + within.ok_or_else(|| Thrown::exception("Mod by 0 Error."))?) as f64)
}

fn compare(a: f64, b: f64) -> i32 {
    a.partial_cmp(&b).map_or(0, |order| order as i32)
}

fn pivot(sprite: &Obj) -> Outcome<(f64, f64)> {
    let ((x, y), (origin_x, origin_y)) = (sprite.xy(), sprite.child("origin")?.xy());
    Ok((x + origin_x, y + origin_y))
}

fn distance(a: (f64, f64), b: (f64, f64)) -> i32 {
    (a.0 - b.0).hypot(a.1 - b.1) as i32
}

pub(super) fn define(classes: &mut Definitions) {
    define_flixel(classes);
    let math = classes.statics("Math");
    let roundings: [(_, _, Unary); 3] =
        [("floor", "ffloor", f64::floor), ("ceil", "fceil", f64::ceil), ("round", "fround", round)];
    for (to_int, to_float, rounding) in roundings {
        math.pure(to_int, move |args| Value::from(rounding(args.num(0))).int());
        math.pure(to_float, move |args| rounding(args.num(0)));
    }
    let functions: [(_, Unary); 10] = [
        ("abs", f64::abs),
        ("sin", f64::sin),
        ("cos", f64::cos),
        ("tan", f64::tan),
        ("asin", f64::asin),
        ("acos", f64::acos),
        ("atan", f64::atan),
        ("exp", f64::exp),
        ("log", f64::ln),
        ("sqrt", f64::sqrt),
    ];
    for (name, function) in functions {
        math.pure(name, move |args| function(args.num(0)));
    }
    for (name, constant) in [
        ("PI", PI),
        ("NaN", f64::NAN),
        ("POSITIVE_INFINITY", f64::INFINITY),
        ("NEGATIVE_INFINITY", f64::NEG_INFINITY),
    ] {
        math.getter(name, move |_, _| Ok(constant));
    }
    math.pure("min", |args| keeping_nan(f64::min, args))
        .pure("max", |args| keeping_nan(f64::max, args))
        .pure("atan2", |args| args.num(0).atan2(args.num(1)))
        .pure("pow", |args| args.num(0).powf(args.num(1)))
        .pure("isFinite", |args| args.num(0).is_finite())
        .pure("isNaN", |args| args.num(0).is_nan());
}

fn define_flixel(classes: &mut Definitions) {
    classes
        .statics("flixel.math.FlxMath")
        .pure("roundDecimal", |args| round_decimal(args.num(0), args.int(1)))
        .pure("bound", bound)
        .pure("inBounds", |args| bound(args) == args.num(0))
        .pure("lerp", |args| lerp(args.num(0), args.num(1), args.num(2)))
        .pure("remapToRange", |args| {
            remap(args.num(0), (args.num(1), args.num(2)), (args.num(3), args.num(4)))
        })
        .pure("isOdd", |args| wrapping_int(args.num(0)) & 1 != 0)
        .pure("isEven", |args| wrapping_int(args.num(0)) & 1 == 0)
        .pure("numericComparison", |args| compare(args.num(0), args.num(1)))
        .pure("pointInCoordinates", |args| {
            (0..2).all(|axis| {
                (0.0..=args.num(4 + axis)).contains(&(args.num(axis) - args.num(2 + axis)))
            })
        })
        .pure("maxAdd", |args| (args.num(0) + args.num(1)).max(args.num(3)).min(args.num(2)))
        .pure("dotProduct", |args| args.num(0) * args.num(2) + args.num(1) * args.num(3))
        .pure("vectorLength", |args| args.num(0).hypot(args.num(1)))
        .pure("getDecimals", |args| {
            args[0].text().split_once('.').map_or(0, |(_, decimals)| decimals.len())
        })
        .pure("equal", |args| {
            (args.num(0) - args.num(1)).abs() <= if args[2].is_null() { 1e-7 } else { args.num(2) }
        })
        .pure("signOf", |args| if args.num(0) < 0.0 { -1 } else { 1 })
        .pure("sameSign", |args| (args.num(0) < 0.0) == (args.num(1) < 0.0))
        .pure("fastSin", |args| fast_sin(args.num(0)))
        .pure("fastCos", |args| fast_cos(args.num(0)))
        .pure("sinh", |args| args.num(0).sinh())
        .pure("maxInt", |args| args.int(0).max(args.int(1)))
        .pure("minInt", |args| args.int(0).min(args.int(1)))
        .pure("absInt", |args| args.int(0).wrapping_abs())
        .method("wrap", |_, _, args| wrap(args))
        .method("distanceBetween", |_, _, args| {
            Ok(distance(pivot(&args.object(0)?)?, pivot(&args.object(1)?)?))
        })
        .method("distanceToPoint", |_, _, args| {
            Ok(distance(pivot(&args.object(0)?)?, args.object(1)?.xy()))
        });
    classes
        .statics("flixel.util.FlxSort")
        .pure("byValues", |args| args.num(0) * f64::from(compare(args.num(2), args.num(1))))
        .method("byY", |_, _, args| {
            Ok(args.num(0) * f64::from(compare(args.object(2)?.num("y"), args.object(1)?.num("y"))))
        });
}
