//! `FlxCamera` with its effects, and the list in `FlxG.cameras`.

use super::{BLACK, CAMERA, POINT, SCREEN_HEIGHT, SCREEN_WIDTH, WHITE, basic};
use crate::host::{Args, Deed, Definitions, FLX_G, Host, Obj, Outcome, Value};

const FRONT_END: &str = "flixel.system.frontEnds.CameraFrontEnd";

/// The duration that Flixel gives a camera effect of 0 seconds.
const INSTANT: f64 = 0.000_001;

/// `FlxG.camera`.
pub fn default_camera(host: &Host) -> Outcome<Obj> {
    host.class(FLX_G).child("camera")
}

pub(super) fn front_end(host: &Host) -> Outcome<Obj> {
    host.get(&host.class(FLX_G), "cameras")?.object()
}

/// The cameras that draw an object that is directly in a state.
pub fn cameras_of(host: &Host, object: &Obj) -> Outcome<Obj> {
    object.child("_cameras").or_else(|_| front_end(host)?.child("defaults"))
}

/// The left, top, right and bottom edges of the visible area after zooming, before scrolling.
pub(super) fn view_margins(camera: &Obj) -> [f64; 4] {
    let (width, height) = (camera.num("width"), camera.num("height"));
    let margin = |side: f64, scale| {
        0.5 * side * (camera.num(scale) - camera.num("initialZoom")) / camera.num(scale)
    };
    let (x, y) = (margin(width, "scaleX"), margin(height, "scaleY"));
    [x, y, width - x, height - y]
}

fn set_zoom(camera: &Obj, zoom: f64) {
    let zoom = if zoom == 0.0 { 1.0 } else { zoom };
    ["zoom", "scaleX", "scaleY"].into_iter().for_each(|field| camera.store(field, zoom));
}

fn follow_target(host: &Host, camera: &Obj, fraction: f64) -> Outcome {
    let Some(target) = camera.try_child("target") else { return Ok(()) };
    let ((x, y), scroll) = (basic::midpoint(host, &target)?, camera.child("scroll")?);
    let offset = camera.try_child("targetOffset").map_or((0.0, 0.0), |offset| offset.xy());
    // The lock-on dead zone sits a quarter of the target's height above the centre.
    let goal = (
        x - camera.num("width") / 2.0,
        y - camera.num("height") / 2.0 + target.num("height") / 4.0,
    );
    let (old, goal) = (scroll.xy(), (goal.0 + offset.0, goal.1 + offset.1));
    let approach =
        |old, goal| if fraction >= 1.0 { goal } else { basic::lerp(old, goal, fraction) };
    scroll.store_xy(approach(old.0, goal.0), approach(old.1, goal.1));
    Ok(())
}

fn update(host: &Host, camera: &Obj, elapsed: f64) -> Outcome {
    let frames_at_60 = 60.0 / f64::from(host.options.fps);
    let lerp = camera.num("followLerp");
    follow_target(host, camera, if lerp >= frames_at_60 { 1.0 } else { lerp * frames_at_60 })?;
    if camera.num("_fxFlashAlpha") > 0.0 {
        camera.increase("_fxFlashAlpha", -elapsed / camera.num("_fxFlashDuration"));
        if camera.num("_fxFlashAlpha") <= 0.0 {
            host.notify(camera, "_fxFlashComplete", &[])?;
        }
    }
    if camera.num("_fxFadeDuration") != 0.0 {
        let direction = if camera.flag("_fxFadeIn") { -1.0 } else { 1.0 };
        let alpha =
            camera.num("_fxFadeAlpha") + direction * elapsed / camera.num("_fxFadeDuration");
        camera.store("_fxFadeAlpha", alpha.clamp(0.0, 1.0));
        if alpha <= 0.0 || alpha >= 1.0 {
            camera.store("_fxFadeDuration", 0);
            host.notify(camera, "_fxFadeComplete", &[])?;
        }
    }
    if camera.num("_fxShakeDuration") > 0.0 {
        camera.increase("_fxShakeDuration", -elapsed);
        if camera.num("_fxShakeDuration") <= 0.0 {
            host.notify(camera, "_fxShakeComplete", &[])?;
        }
    }
    Ok(())
}

pub(super) fn update_all(host: &Host, elapsed: f64) -> Outcome {
    let cameras = front_end(host)?.child("list")?.objects();
    cameras
        .iter()
        .filter(|camera| camera.flag("exists") && camera.flag("active"))
        .try_for_each(|c| host.update(c, elapsed))
}

fn store_all<const N: usize>(camera: &Obj, fields: [(&'static str, Value); N]) {
    fields.into_iter().for_each(|(field, value)| camera.store(field, value));
}

fn duration(args: &Args) -> Value {
    if args.num(1) <= 0.0 { INSTANT.into() } else { args[1].clone() }
}

fn define_effects(classes: &mut Definitions) {
    let camera = classes.class(CAMERA);
    for (name, fields) in [
        ("stopFlash", &["_fxFlashAlpha"][..]),
        ("stopFade", &["_fxFadeAlpha", "_fxFadeDuration"]),
        ("stopShake", &["_fxShakeDuration"]),
        ("stopFX", &["_fxFlashAlpha", "_fxFadeAlpha", "_fxFadeDuration", "_fxShakeDuration"]),
    ] {
        camera.action(name, move |_, this, _| fields.iter().for_each(|field| this.store(field, 0)));
    }
    camera
        .action("flash", |host, this, args| {
            host.remember(this, Deed::Faded);
            if args.flag(3) || this.num("_fxFlashAlpha") <= 0.0 {
                store_all(
                    this,
                    [("_fxFlashColor", args[0].clone()), ("_fxFlashDuration", duration(args))],
                );
                store_all(
                    this,
                    [("_fxFlashComplete", args[2].clone()), ("_fxFlashAlpha", 1.into())],
                );
            }
        })
        .action("fade", |host, this, args| {
            host.remember(this, Deed::Faded);
            if args.flag(4) || this.num("_fxFadeDuration") <= 0.0 {
                store_all(
                    this,
                    [("_fxFadeColor", args[0].clone()), ("_fxFadeDuration", duration(args))],
                );
                store_all(
                    this,
                    [("_fxFadeIn", args[2].clone()), ("_fxFadeComplete", args[3].clone())],
                );
                this.store("_fxFadeAlpha", if args.flag(2) { 1.0 - INSTANT } else { INSTANT });
            }
        })
        .action("shake", |_, this, args| {
            if args.flag(3) || this.num("_fxShakeDuration") <= 0.0 {
                let fields = ["_fxShakeIntensity", "_fxShakeDuration", "_fxShakeComplete"];
                fields
                    .into_iter()
                    .zip(args.all())
                    .for_each(|(field, value)| this.store(field, value));
            }
        })
        .action("setFilters", |_, this, args| this.store("filters", &args[0]))
        .getter("_filters", |_, this| Ok(this.field("filters")))
        .setter("_filters", |host, this, filters| host.set(this, "filters", filters));
}

fn define_view(classes: &mut Definitions) {
    let camera = classes.class(CAMERA);
    let edges = [
        ("viewMarginLeft", "viewLeft"),
        ("viewMarginTop", "viewTop"),
        ("viewMarginRight", "viewRight"),
        ("viewMarginBottom", "viewBottom"),
    ];
    for (index, (margin, edge)) in edges.into_iter().enumerate() {
        let axis = ["x", "y"][index % 2];
        camera.getter(margin, move |_, this| Ok(view_margins(this)[index]));
        camera.getter(edge, move |_, this| {
            Ok(view_margins(this)[index] + this.child("scroll")?.num(axis))
        });
    }
    let axes = [
        ("viewMarginX", "viewX", "viewLeft", "viewWidth"),
        ("viewMarginY", "viewY", "viewTop", "viewHeight"),
    ];
    for (index, (margin, start, edge, size)) in axes.into_iter().enumerate() {
        camera.getter(margin, move |_, this| Ok(view_margins(this)[index]));
        camera.getter(start, move |host, this| host.get(this, edge));
        camera.getter(size, move |_, this| {
            Ok(view_margins(this)[index + 2] - view_margins(this)[index])
        });
    }
}

pub(super) fn define(classes: &mut Definitions) {
    define_effects(classes);
    define_view(classes);
    define_front_end(classes);
    classes
        .class(CAMERA)
        .init(|host, this| {
            store_all(
                this,
                [
                    ("width", SCREEN_WIDTH.into()),
                    ("height", SCREEN_HEIGHT.into()),
                    ("followLerp", 1.into()),
                ],
            );
            store_all(
                this,
                [
                    ("bgColor", BLACK.into()),
                    ("color", WHITE.into()),
                    ("scroll", host.allocate(POINT)?.into()),
                ],
            );
            set_zoom(this, 1.0);
            Ok(())
        })
        .constructor(|_, this, args| {
            this.store_xy(args.num(0), args.num(1));
            let sizes = [("width", 2), ("height", 3)]
                .into_iter()
                .filter(|(_, index)| args.num(*index) > 0.0);
            sizes.for_each(|(field, index)| this.store(field, &args[index]));
            set_zoom(this, args.num(4));
            this.store("initialZoom", this.field("zoom"));
            Ok(())
        })
        .update(update)
        .part("targetOffset", POINT)
        .part("followLead", POINT)
        .part("flashSprite", "openfl.display.Sprite")
        .part("canvas", "openfl.display.Sprite")
        .setter("zoom", |_, this, zoom| {
            set_zoom(this, zoom.number());
            Ok(())
        })
        .setter("alpha", |_, this, alpha| {
            this.store("alpha", alpha.number().clamp(0.0, 1.0));
            Ok(())
        })
        .action("setScale", |_, this, args| {
            store_all(this, [("scaleX", args[0].clone()), ("scaleY", args[1].clone())])
        })
        .action("setSize", |_, this, args| {
            store_all(this, [("width", args[0].clone()), ("height", args[1].clone())])
        })
        .action("setPosition", |_, this, args| this.store_xy(args.num(0), args.num(1)))
        .action("follow", |host, this, args| {
            let lerp =
                if args[2].is_null() { 60.0 / f64::from(host.options.fps) } else { args.num(2) };
            store_all(this, [("target", args[0].clone()), ("followLerp", lerp.into())]);
        })
        .method("snapToTarget", |host, this, _| follow_target(host, this, 1.0))
        .method("focusOn", |_, this, args| {
            let (x, y) = args.object(0)?.xy();
            this.child("scroll").map(|scroll| {
                scroll.store_xy(x - this.num("width") / 2.0, y - this.num("height") / 2.0)
            })
        })
        .no_effect(&["updateScroll", "onResize"]);
}

fn set_default_target(this: &Obj, camera: &Value, is_default: bool) -> Outcome {
    let defaults = this.child("defaults")?;
    defaults.remove_item(camera);
    if is_default {
        defaults.push(camera);
    }
    Ok(())
}

fn add(this: &Obj, camera: &Obj, is_default: bool) -> Outcome {
    let list = this.child("list")?;
    camera.store("ID", list.len());
    list.push(camera);
    set_default_target(this, &camera.into(), is_default)
}

fn define_front_end(classes: &mut Definitions) {
    let cameras = classes.class(FRONT_END);
    for name in ["flash", "fade", "shake"] {
        cameras.method(name, move |host, this, args| {
            this.child("list")?
                .objects()
                .iter()
                .try_for_each(|camera| host.invoke(camera, name, args.all()).map(drop))
        });
    }
    cameras
        .method("add", |_, this, args| {
            add(this, &args.object(0)?, args.flag(1)).map(|()| args[0].clone())
        })
        .method("setDefaultDrawTarget", |_, this, args| {
            set_default_target(this, &args[0], args.flag(1))
        })
        .method("remove", |_, this, args| {
            if this.child("list")?.remove_item(&args[0]) && args.flag(1) {
                args.object(0)?.store("exists", false);
            }
            set_default_target(this, &args[0], false)
        })
        .method("reset", |host, this, args| {
            let camera = args.object(0).or_else(|_| host.allocate(CAMERA))?;
            this.child("list")?.edit_items(Vec::clear);
            this.child("defaults")?.edit_items(Vec::clear);
            host.class(FLX_G).store("camera", &camera);
            add(this, &camera, true)
        })
        .getter("bgColor", |host, _| Ok(default_camera(host)?.field("bgColor")))
        .setter("bgColor", |_, this, colour| {
            this.child("list")?
                .objects()
                .iter()
                .for_each(|camera| camera.store("bgColor", &colour));
            Ok(())
        });
}
