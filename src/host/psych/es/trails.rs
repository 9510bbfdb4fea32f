//! Trails: fading copies of a sprite, called ghosts, that it leaves behind.

use super::{ObjectKind, character_or_object};
use crate::host::flixel::{SPRITE, WHITE, update_members};
use crate::host::model::parse_int;
use crate::host::psych::{Call, Functions, set_point, words};
use crate::host::{Definitions, Host, Obj, Outcome};

const TRAIL: &str = "psych.script.GhostTrailSpirit";
const GHOST: &str = "psych.script._GhostTrailSpirit.TrailGhost";

/// Takes the place of an interval or a lifetime that is not above 0.
const SHORTEST_TIME: f64 = 1.0 / 240.0;
const GHOSTS_PER_FRAME: usize = 16;

fn made(call: &Call) -> Outcome<Option<Obj>> {
    let trail = call.own_object(ObjectKind::Trail, call.str(0));
    Ok(call.instance_or_warn(call.str(0), &trail.into(), TRAIL))
}

fn make(host: &Host, call: &Call) -> Outcome {
    let Some(game) = call.song() else { return Ok(()) };
    let target = character_or_object(call, &game, call.str(1))?;
    let Some(target) = call.instance_or_warn(call.str(1), &target, SPRITE) else { return Ok(()) };
    let trail = host.construct(TRAIL, &[target.into()])?;
    trail.store("ghostColor", parse_colour(call.str(2)));
    call.store_as_variable(trail, Some(ObjectKind::Trail))
}

fn parse_colour(text: &str) -> i32 {
    let parsed = match text.trim() {
        _ if text.is_empty() => None,
        hex if hex.starts_with("0x") || hex.starts_with("0X") => parse_int(hex),
        digits => parse_int(&format!("0xff{}", digits.replace('#', ""))),
    };
    parsed.unwrap_or(WHITE)
}

fn set_direction(trail: &Obj, word: &str) {
    let word = words::normalised(word).replace(['-', '_'], "");
    let (x, y) = match &*word {
        "up" => (0.0, -1.0),
        "down" => (0.0, 1.0),
        "left" => (-1.0, 0.0),
        "right" => (1.0, 0.0),
        "upleft" | "leftup" => (-1.0, -1.0),
        "upright" | "rightup" => (1.0, -1.0),
        "downleft" | "leftdown" => (-1.0, 1.0),
        "downright" | "rightdown" => (1.0, 1.0),
        _ => (0.0, 0.0),
    };
    let length = f64::hypot(x, y).max(1.0);
    trail.store("dirX", x / length);
    trail.store("dirY", y / length);
    trail.store("followTarget", matches!(&*word, "follow" | "target"));
}

fn seconds(trail: &Obj, field: &'static str) -> f64 {
    Some(trail.num(field)).filter(|seconds| *seconds > 0.0).unwrap_or(SHORTEST_TIME)
}

/// A ghost that has faded, or else a new one.
fn spare_ghost(host: &Host, trail: &Obj) -> Outcome<Obj> {
    let ghosts = trail.child("ghosts")?;
    if let Some(faded) = ghosts.objects().into_iter().find(|ghost| !ghost.flag("alive")) {
        return Ok(faded);
    }
    let ghost = host.construct(GHOST, &[])?;
    ghost.store("active", false);
    ghosts.push(&ghost);
    host.invoke(trail, "add", &[(&ghost).into()])?;
    Ok(ghost)
}

fn spawn(host: &Host, trail: &Obj, target: &Obj) -> Outcome {
    if target.lacks("frames") {
        return Ok(());
    }
    let ghost = spare_ghost(host, trail)?;
    ghost.store("age", 0);
    if ghost.field("frames") != target.field("frames") {
        host.set(&ghost, "frames", target.field("frames"))?;
    }
    host.set(
        &ghost.child("animation")?,
        "frameIndex",
        target.child("animation")?.int("frameIndex"),
    )?;
    host.invoke(&ghost, "resetSizeFromFrame", &[])?;
    for field in ["x", "y", "angle", "flipX", "flipY", "antialiasing", "blend"] {
        ghost.store(field, target.field(field));
    }
    for field in ["offset", "origin", "scale", "scrollFactor"] {
        let (x, y) = target.child(field)?.xy();
        set_point(host, &ghost, field, x, y)?;
    }
    host.set(&ghost, "color", trail.field("ghostColor"))?;
    host.invoke(&ghost, "revive", &[]).map(drop)
}

fn spawn_due(host: &Host, trail: &Obj, target: &Obj, elapsed: f64) -> Outcome {
    let (interval, mut waited) = (seconds(trail, "stepInterval"), trail.num("stepTimer") + elapsed);
    for _ in 0..GHOSTS_PER_FRAME {
        if waited >= interval {
            waited -= interval;
            spawn(host, trail, target)?;
        }
    }
    trail.store("stepTimer", if waited > interval { 0.0 } else { waited });
    Ok(())
}

fn drift(trail: &Obj, ghost: &Obj, target: Option<&Obj>, elapsed: f64) {
    let ((x, y), step) = (ghost.xy(), trail.num("dirSpeed") * elapsed);
    let Some((goal_x, goal_y)) = target.filter(|_| trail.flag("followTarget")).map(Obj::xy) else {
        return ghost.store_xy(x + trail.num("dirX") * step, y + trail.num("dirY") * step);
    };
    let distance = f64::hypot(goal_x - x, goal_y - y);
    if distance > 0.0001 {
        let fraction = step.min(distance) / distance;
        ghost.store_xy(x + (goal_x - x) * fraction, y + (goal_y - y) * fraction);
    }
}

fn update(host: &Host, trail: &Obj, elapsed: f64) -> Outcome {
    if trail.lacks("members") {
        return Ok(());
    }
    let target = trail.try_child("target").filter(|target| target.flag("exists"));
    if let Some(target) =
        target.as_ref().filter(|it| it.flag("visible") && trail.flag("activeTrail"))
    {
        spawn_due(host, trail, target, elapsed)?;
    }
    for ghost in trail.child("ghosts")?.objects().iter().filter(|ghost| ghost.flag("exists")) {
        ghost.increase("age", elapsed);
        let remaining = 1.0 - ghost.num("age") / seconds(trail, "life");
        if remaining > 0.0 {
            host.set(ghost, "alpha", trail.num("startAlpha") * remaining)?;
            drift(trail, ghost, target.as_ref(), elapsed);
        } else {
            host.invoke(ghost, "kill", &[])?;
        }
    }
    update_members(host, trail, elapsed)
}

fn clear(host: &Host, trail: &Obj) -> Outcome {
    trail.store("stepTimer", 0);
    let ghosts = trail.child("ghosts")?.objects();
    ghosts.iter().try_for_each(|ghost| host.invoke(ghost, "kill", &[]).map(drop))
}

pub(super) fn register(functions: &mut Functions) {
    let setters = [
        ("trailSpeed", "dirSpeed"),
        ("trailDelay", "stepInterval"),
        ("trailAlpha", "startAlpha"),
        ("trailLife", "life"),
        ("trailActive", "activeTrail"),
    ];
    for (name, field) in setters {
        functions.on(name, made, move |host, trail, call| host.set(trail, field, &call[1]));
    }
    functions
        .add("makeTrailSpirit", make)
        .on("trailDirection", made, |host, trail, call| {
            host.invoke(trail, "parseDirection", &call.all()[1..])
        })
        .on("clearTrail", made, |host, trail, _| clear(host, trail));
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(TRAIL)
        .constructor(|host, this, args| host.set(this, "target", &args[0]))
        .update(update)
        .action("setTarget", |_, this, args| this.store("target", &args[0]))
        .action("parseDirection", |_, this, args| set_direction(this, args.str(0)))
        .method("parseColorHex", |_, _, args| Ok(parse_colour(args.str(0))))
        .method("clearGhosts", |host, this, _| clear(host, this));
}
