//! The engine's small sprite classes: icons, splashes, attached sprites and scenery.

use super::note::COLOURS;
use crate::host::flixel::{current_animation, play_animation, sprite};
use crate::host::{Args, Definitions, Host, Obj, Outcome, Value};

pub const ICON: &str = "obj.HealthIcon";
pub const SPLASH: &str = "obj.NoteSplash";
pub(super) const ATTACHED: &str = "obj.AttachedSprite";
pub(super) const SCENERY: &str = "obj.BGSprite";

const ICON_SIZE: f64 = 150.0;

fn set_antialiasing_and_scroll(host: &Host, this: &Obj, x: f64, y: f64) -> Outcome {
    this.store("antialiasing", host.prefs().field("globalAntialiasing"));
    sprite::set_point(host, this, "scrollFactor", x, y)
}

fn add_by_prefix(host: &Host, this: &Obj, name: &str, prefix: &str, looped: bool) -> Outcome {
    host.invoke(
        &this.child("animation")?,
        "addByPrefix",
        &[name.into(), prefix.into(), 24.into(), looped.into()],
    )
    .map(drop)
}

pub(super) fn update_icon_hitbox(host: &Host, icon: &Obj) -> Outcome {
    sprite::update_hitbox(host, icon)?;
    let (x, y) = super::camera::pair(icon, "iconOffsets")?;
    sprite::set_point(host, icon, "offset", x, y)
}

pub(super) fn change_icon(host: &Host, icon: &Obj, name: &str) -> Outcome {
    if *icon.text("char") == *name {
        return Ok(());
    }
    let candidates =
        [format!("icons/{name}"), format!("icons/icon-{name}"), "icons/icon-face".into()];
    let Some(graphic) = candidates.iter().find_map(|image| host.find_image(image)) else {
        return Ok(());
    };
    let count = if graphic.num("width") == 3.0 * ICON_SIZE { 3 } else { 2 };
    let tile = [graphic.int("width").unsigned_abs() / count, graphic.int("height").unsigned_abs()];
    sprite::load_graphic(host, icon, Some(graphic), Some(tile))?;
    icon.store(
        "iconOffsets",
        host.floats(&[(icon.num("width") - ICON_SIZE) / f64::from(count); 3]),
    );
    update_icon_hitbox(host, icon)?;
    let frames = host.array((0..count as usize).map(Value::from));
    host.invoke(
        &icon.child("animation")?,
        "add",
        &[name.into(), frames.into(), 0.into(), false.into(), icon.field("isPlayer")],
    )?;
    icon.store("char", name);
    icon.store(
        "antialiasing",
        host.prefs().flag("globalAntialiasing") && !name.ends_with("-pixel"),
    );
    play_animation(host, icon, name, false)
}

/// Centres a splash on a point. The game picks one of two animations at random; this is the first.
fn set_up_splash(host: &Host, splash: &Obj, args: &[Value]) -> Outcome {
    let skins = [args.get(3).cloned().unwrap_or_default(), host.chart()?.field("splashSkin")];
    let skin = skins
        .iter()
        .filter_map(Value::as_str)
        .find(|skin| !skin.is_empty())
        .unwrap_or("noteSplashes");
    let lane = args[2].int().unsigned_abs() as usize % 4;
    sprite::set_frames(host, splash, host.atlas(skin, "xml")?)?;
    let name = format!("note{lane}-1");
    add_by_prefix(host, splash, &name, &format!("note splash {} 1", COLOURS[lane]), false)?;
    play_animation(host, splash, &name, true)?;
    let (width, height) = sprite::frame_size(splash);
    splash.store_xy(args[0].number() - width / 2.0, args[1].number() - height / 2.0);
    splash.store("alpha", 0.6);
    Ok(())
}

fn follow_tracker(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    sprite::update(host, this, elapsed)?;
    let Some(tracked) = this.try_child("sprTracker") else { return Ok(()) };
    this.store_xy(tracked.num("x") + this.num("xAdd"), tracked.num("y") + this.num("yAdd"));
    let (x, y) = tracked.child("scrollFactor")?.xy();
    sprite::set_point(host, this, "scrollFactor", x, y)?;
    for (switch, field, value) in [
        ("copyAngle", "angle", (tracked.num("angle") + this.num("angleAdd")).into()),
        (
            "copyAlpha",
            "alpha",
            (tracked.num("alpha") * this.num("alphaMult")).clamp(0.0, 1.0).into(),
        ),
        ("copyVisible", "visible", tracked.field("visible")),
    ] {
        if this.flag(switch) {
            this.store(field, value);
        }
    }
    Ok(())
}

fn construct_scenery(host: &Host, this: &Obj, args: &Args) -> Outcome {
    this.store_xy(args.num(1), args.num(2));
    if let Some(animations) = args[5].as_object() {
        sprite::set_frames(host, this, host.atlas(args.str(0), "xml")?)?;
        let names: Vec<_> = animations.items().iter().map(Value::text).collect();
        names.iter().try_for_each(|name| add_by_prefix(host, this, name, name, args.flag(6)))?;
        this.store("idleAnim", names.first().cloned());
        play_animation(host, this, &this.text("idleAnim"), false)?;
    } else if let Some(image) = args[0].as_str() {
        sprite::load_graphic(host, this, host.image(image), None)?;
        this.store("active", false);
    }
    set_antialiasing_and_scroll(host, this, args.num(3), args.num(4))
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(ICON)
        .constructor(|host, this, args| {
            this.store("isPlayer", &args[1]);
            set_antialiasing_and_scroll(host, this, 0.0, 0.0)?;
            change_icon(host, this, args.str(0))
        })
        .update(|host, this, elapsed| {
            let tracked = this.try_child("sprTracker");
            tracked.inspect(|it| {
                this.store_xy(it.num("x") + it.num("width") + 10.0, it.num("y") - 30.0)
            });
            sprite::update(host, this, elapsed)
        })
        .method("changeIcon", |host, this, args| change_icon(host, this, args.str(0)))
        .method("updateHitbox", |host, this, _| update_icon_hitbox(host, this))
        .method("getCharacter", |_, this, _| Ok(this.field("char")));
    classes
        .class(SPLASH)
        .constructor(|host, this, args| {
            super::note::init_arrow(host, this)?;
            set_up_splash(host, this, args.all())
        })
        .update(|host, this, elapsed| {
            if current_animation(this).is_none_or(|(animation, _)| animation.flag("finished")) {
                host.invoke(this, "kill", &[])?;
            }
            sprite::update(host, this, elapsed)
        })
        .method("setupNoteSplash", |host, this, args| set_up_splash(host, this, args.all()));
    classes.class(ATTACHED).update(follow_tracker).constructor(|host, this, args| {
        if let Some(prefix) = args[1].as_str() {
            sprite::set_frames(host, this, host.atlas(args.str(0), "xml")?)?;
            add_by_prefix(host, this, "idle", prefix, args.flag(3))?;
            play_animation(host, this, "idle", false)?;
        } else {
            sprite::load_graphic(
                host,
                this,
                args[0].as_str().and_then(|image| host.image(image)),
                None,
            )?;
        }
        set_antialiasing_and_scroll(host, this, 0.0, 0.0)
    });
    classes.class(SCENERY).constructor(construct_scenery).method("dance", |host, this, args| {
        play_animation(host, this, &this.text("idleAnim"), args.flag(0))
    });
}
