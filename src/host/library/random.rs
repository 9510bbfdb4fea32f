//! `FlxRandom`, `Math.random` and `Std.random`.
//!
//! The game has one stream. Here each script draws from its own, so that migrating one file never
//! changes another's numbers.

use std::cell::{Cell, RefCell};
use std::f64::consts::TAU;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::colour;
use crate::host::{Args, Definitions, FLX_G, Host, Obj, Outcome, Value};

const RANDOM: &str = "flixel.math.FlxRandom";
const MODULUS: f64 = i32::MAX as f64;

/// Which end of their range most random numbers come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Luck {
    Low,
    High,
}

/// With [`Luck`], every so many draws one is left alone. A loop that draws until the number is new then ends.
pub const FAIR_EVERY: u32 = 4;

/// Flixel's linear congruential generator.
struct Stream {
    seed: Cell<f64>,
    luck: Option<Luck>,
    draws: Cell<u32>,
}

impl Stream {
    fn seeded(seed: f64, luck: Option<Luck>) -> Rc<Self> {
        Rc::new(Self { seed: Cell::new(seed.clamp(1.0, MODULUS - 1.0)), luck, draws: Cell::new(0) })
    }

    fn fraction(&self) -> f64 {
        self.seed.set(self.seed.get() * 48271.0 % MODULUS);
        self.draws.set((self.draws.get() + 1) % FAIR_EVERY);
        match self.luck.filter(|_| self.draws.get() > 0) {
            Some(Luck::Low) => 1.0 / MODULUS,
            Some(Luck::High) => 1.0 - 1.0 / MODULUS,
            None => self.seed.get() / MODULUS,
        }
    }

    fn float(&self, a: f64, b: f64) -> f64 {
        if a == b { a } else { a.min(b) + self.fraction() * (a - b).abs() }
    }

    fn int(&self, a: f64, b: f64) -> f64 {
        if a == b { a } else { (a.min(b) + self.fraction() * ((a - b).abs() + 1.0)).floor() }
    }
}

#[derive(Default)]
struct Streams {
    /// By the id of the script's object. The engine's own stream is under `None`.
    by_script: RefCell<FxHashMap<Option<u32>, Rc<Stream>>>,
    instances: RefCell<FxHashMap<String, u32>>,
}

impl Host {
    /// From 0 to 1, out of the running script's stream.
    pub fn random(&self) -> f64 {
        self.running_stream().fraction()
    }

    fn running_stream(&self) -> Rc<Stream> {
        let (streams, script) = (self.state::<Streams>(), self.current_script());
        let mut by_script = streams.by_script.borrow_mut();
        let stream = by_script
            .entry(script.as_ref().map(|script| script.object.id()))
            .or_insert_with(|| {
                let path = script.as_ref().map_or("", |script| &script.engine_path);
                let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
                let mut instances = streams.instances.borrow_mut();
                let instance =
                    instances.entry(stem.to_owned()).and_modify(|count| *count += 1).or_default();
                Stream::seeded(
                    (FxBuildHasher.hash_one((stem, *instance, self.options.seed)) % MODULUS as u64)
                        as f64,
                    self.options.luck.filter(|_| script.is_some()),
                )
            });
        stream.clone()
    }
}

/// Only a generator that a script made has a stream of its own.
fn stream(host: &Host, generator: &Obj) -> Rc<Stream> {
    generator.native().unwrap_or_else(|| host.running_stream())
}

fn reseed(host: &Host, generator: &Obj, seed: f64) -> f64 {
    let seed = seed.floor().clamp(1.0, MODULUS - 1.0);
    stream(host, generator).seed.set(seed);
    seed
}

/// Draws random numbers until one is not in the list of exclusions, which is the third argument.
fn draw_except(host: &Host, args: &Args, draw: impl Fn() -> f64) -> Outcome<f64> {
    loop {
        let number = draw();
        let excluded = args[2].as_object().filter(|_| args[0] != args[1]);
        match excluded.filter(|excluded| excluded.index_of(&number.into()).is_some()) {
            Some(excluded) => host.spend(1 + excluded.len() as u64)?,
            None => return Ok(number),
        }
    }
}

fn weighted_pick(stream: &Stream, weights: &[Value]) -> usize {
    let mut rest = stream.float(0.0, weights.iter().map(Value::number).sum());
    let is_picked = |weight: &Value| {
        rest -= weight.number();
        rest < 0.0
    };
    weights.iter().position(is_picked).unwrap_or(0)
}

fn random_colour(stream: &Stream, args: &Args) -> i32 {
    let low = colour::channels(args.int(0));
    let high = colour::channels(if args[1].is_null() { -1 } else { args.int(1) });
    let [red, green, blue, alpha] = [0, 1, 2, 3].map(|index| stream.int(low[index], high[index]));
    let alpha = if args[2].is_null() { alpha } else { args.num(2) };
    colour::from_channels(if args.flag(3) {
        [red, red, red, alpha]
    } else {
        [red, green, blue, alpha]
    })
}

pub(super) fn define(classes: &mut Definitions) {
    classes.statics(FLX_G).part("random", RANDOM);
    classes.statics("Math").method("random", |host, _, _| Ok(host.random()));
    classes
        .statics("Std")
        .method("random", |host, _, args| Ok((host.random() * args.num(0).max(0.0)).floor()));
    classes
        .class(RANDOM)
        .constructor(|host, this, args| {
            this.set_native(Stream::seeded(1.0, None));
            let seed = if args[0].is_null() { host.random() * MODULUS } else { args.num(0) };
            host.set(this, "initialSeed", seed)
        })
        .getter("currentSeed", |host, this| Ok(stream(host, this).seed.get()))
        .setter("currentSeed", |host, this, seed| {
            reseed(host, this, seed.number());
            Ok(())
        })
        .setter("initialSeed", |host, this, seed| {
            this.store("initialSeed", reseed(host, this, seed.number()));
            Ok(())
        })
        .method("resetInitialSeed", |host, this, _| {
            host.set(this, "initialSeed", host.random() * MODULUS)
                .map(|()| this.field("initialSeed"))
        })
        .method("int", |host, this, args| {
            draw_except(host, args, || stream(host, this).int(args.num(0), args.num(1)))
        })
        .method("float", |host, this, args| {
            draw_except(host, args, || stream(host, this).float(args.num(0), args.num(1)))
        })
        .method("bool", |host, this, args| Ok(stream(host, this).float(0.0, 100.0) < args.num(0)))
        .method("sign", |host, this, args| {
            Ok(if stream(host, this).float(0.0, 100.0) < args.num(0) { 1 } else { -1 })
        })
        .method("floatNormal", |host, this, args| {
            let stream = stream(host, this);
            let (angle, radius) =
                (TAU * stream.fraction(), (-2.0 * (1.0 - stream.fraction()).ln()).sqrt());
            Ok(args.num(0) + args.num(1) * radius * angle.cos())
        })
        .method("weightedPick", |host, this, args| {
            Ok(weighted_pick(&stream(host, this), &args.object(0)?.items()))
        })
        .method("color", |host, this, args| Ok(random_colour(&stream(host, this), args)));
}
