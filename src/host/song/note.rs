//! `Note`: its skin, its type, and when it can be hit.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::{LANE_WIDTH, PIXEL_ZOOM, store_all};
use crate::host::flixel::{current_animation, current_animation_names, play_animation, sprite};
use crate::host::{Args, Definitions, Host, Obj, Outcome, PLAY_STATE, Text, Thrown, Value};

pub const NOTE: &str = "obj.Note";
pub(super) const COLOURS: [&str; 4] = ["purple", "blue", "green", "red"];
pub(super) const DEFAULT_SKIN: &str = "NOTE_assets";

pub(super) fn lane(note: &Obj) -> usize {
    note.int("noteData").unsigned_abs() as usize % 4
}

/// The image that a note or receptor last tried to load.
struct SkinImage(String);

/// One copy of each name of an arrow's animation, for all the notes of a chart.
#[derive(Default)]
struct AnimationNames(RefCell<FxHashSet<Text>>);

impl AnimationNames {
    fn shared(&self, name: &str) -> Text {
        let mut names = self.0.borrow_mut();
        let shared = names.get(name).cloned().unwrap_or_else(|| name.into());
        names.insert(shared.clone());
        shared
    }
}

/// `animation.curAnim.name`, which the engine reads of sustains and receptors without a null check.
pub(super) fn animation_name(host: &Host, arrow: &Obj) -> Outcome<Text> {
    current_animation(arrow).map(|(_, name)| name).ok_or_else(|| missing_animation(host, arrow))
}

#[cold]
fn missing_animation(host: &Host, arrow: &Obj) -> Thrown {
    let is_from_script = host.blame_change(arrow.id(), &["frames", "destroy"]).is_some();
    let image = arrow.native::<SkinImage>().map_or(String::new(), |image| image.0.clone());
    let (what, prefix) = match arrow.is_a(NOTE) {
        true => ("sustain", format!("{} hold", COLOURS[lane(arrow)])),
        false => ("receptor", "arrow".to_owned()),
    };
    let fault = match host.find_image(&image) {
        None => format!("images/{image}.png does not exist"),
        Some(skin) if arrow.try_child("graphic").is_some_and(|shown| shown != skin) => {
            "its frames were replaced".to_owned()
        }
        Some(_) => format!("images/{image}.xml lacks frames that begin with '{prefix}'"),
    };
    let origin = if is_from_script { "" } else { " (see arrowSkin in the chart)" };
    Thrown::null_because(format!("a {what} has no animation, because {fault}{origin}"))
}

pub(super) fn is_sustain_middle(host: &Host, note: &Obj) -> Outcome<bool> {
    Ok(note.flag("isSustainNote") && !is_end(&animation_name(host, note)?))
}

fn is_end(animation: &str) -> bool {
    animation.ends_with("end")
}

/// Loads an arrow skin, as an atlas or on a pixel stage as a grid of four columns.
pub(super) fn load_skin(host: &Host, arrow: &Obj, skin: &str, is_sustain: bool) -> Outcome {
    let is_pixel = host.is_pixel_stage();
    let (suffix, rows) = if is_sustain { ("ENDS", 2) } else { ("", 5) };
    let image = if is_pixel { format!("pixelUI/{skin}{suffix}") } else { skin.to_owned() };
    let graphic = host.find_image(&image);
    if graphic.is_none() {
        host.warn(format!("the arrow skin {skin} is missing, which can crash the game"));
    }
    arrow.set_native(SkinImage(image).into());
    arrow.store("antialiasing", !is_pixel && host.prefs().flag("globalAntialiasing"));
    if !is_pixel {
        let frames = if graphic.is_some() { host.atlas(skin, "xml")? } else { None };
        sprite::set_frames(host, arrow, frames)?;
        return sprite::scale_by(host, arrow, 0.7);
    }
    let tile = graphic
        .as_ref()
        .map(|it| [it.int("width").unsigned_abs() / 4, it.int("height").unsigned_abs() / rows]);
    if graphic.is_none() {
        // The arrow keeps its old frames, and the engine divides its old size.
        arrow.store("width", arrow.num("width") / 4.0);
    }
    sprite::load_graphic(host, arrow, graphic, tile)?;
    sprite::scale_by(host, arrow, PIXEL_ZOOM)
}

/// Adds an animation from an atlas prefix, or on a pixel stage from tile numbers.
pub(super) fn add_animation(
    host: &Host,
    arrow: &Obj,
    name: &str,
    prefix: &str,
    tiles: &[usize],
    fps: Option<i32>,
) -> Outcome {
    let (method, frames) = match host.is_pixel_stage() {
        true => ("add", host.array(tiles.iter().map(|&tile| tile.into())).into()),
        false => ("addByPrefix", prefix.into()),
    };
    let name = host.state::<AnimationNames>().shared(name);
    host.invoke(
        &arrow.child("animation")?,
        method,
        &[name.into(), frames, fps.into(), fps.is_none().into()],
    )
    .map(drop)
}

fn reload(host: &Host, note: &Obj, prefix: &str, texture: &str, suffix: &str) -> Outcome {
    let chart_skin = host.chart()?.text("arrowSkin");
    let skin =
        [texture, &chart_skin].into_iter().find(|skin| !skin.is_empty()).unwrap_or(DEFAULT_SKIN);
    let (folder, name) = skin.split_at(skin.rfind('/').map_or(0, |at| at + 1));
    let (playing, scale, is_sustain) =
        (current_animation(note), note.child("scale")?, note.flag("isSustainNote"));
    let (stretch, lane) = (scale.num("y"), lane(note));
    load_skin(host, note, &format!("{folder}{prefix}{name}{suffix}"), is_sustain)?;
    let colour = COLOURS[lane];
    if is_sustain {
        // The game's own atlas misspells this one.
        add_animation(host, note, "purpleholdend", "pruple end hold", &[4], None)?;
        add_animation(
            host,
            note,
            &format!("{colour}holdend"),
            &format!("{colour} hold end"),
            &[lane + 4],
            None,
        )?;
        add_animation(
            host,
            note,
            &format!("{colour}hold"),
            &format!("{colour} hold piece"),
            &[lane],
            None,
        )?;
        scale.store("y", stretch);
        if host.is_pixel_stage() {
            let shift = (note.num("width") - 7.0) * PIXEL_ZOOM / 2.0;
            note.increase("offsetX", note.num("lastNoteOffsetXForPixelAutoAdjusting") - shift);
            store_all(
                note,
                [
                    ("lastNoteOffsetXForPixelAutoAdjusting", shift.into()),
                    ("originalHeightForCalcs", note.field("height")),
                ],
            );
        }
    } else {
        add_animation(
            host,
            note,
            &format!("{colour}Scroll"),
            &format!("{colour}0"),
            &[lane + 4],
            None,
        )?;
    }
    sprite::update_hitbox(host, note)?;
    playing.map_or(Ok(()), |(_, name)| play_animation(host, note, &name, true))
}

/// Gives an arrow its `ColorSwap` shader and its `defScale`, the scale that modifiers start from.
pub(super) fn init_arrow(host: &Host, arrow: &Obj) -> Outcome {
    let swap = host.allocate("shaders.ColorSwap")?;
    arrow.store("shader", swap.field("shader"));
    arrow.store("colorSwap", swap);
    arrow.store("defScale", host.point(0.0, 0.0)?);
    Ok(())
}

pub(super) fn remember_scale(arrow: &Obj, source: &Obj) -> Outcome {
    let (x, y) = source.child("scale")?.xy();
    arrow.child("defScale").map(|remembered| remembered.store_xy(x, y))
}

fn become_sustain_end(host: &Host, note: &Obj, previous: &Obj) -> Outcome {
    store_all(
        note,
        [
            ("alpha", 0.6.into()),
            ("multAlpha", 0.6.into()),
            ("hitsoundDisabled", true.into()),
            ("copyAngle", false.into()),
        ],
    );
    note.store("flipY", host.prefs().field("downScroll"));
    let (head_width, is_pixel) = (note.num("width"), host.is_pixel_stage());
    play_animation(host, note, &format!("{}holdend", COLOURS[lane(note)]), false)?;
    sprite::update_hitbox(host, note)?;
    note.increase(
        "offsetX",
        (head_width - note.num("width")) / 2.0 + if is_pixel { 30.0 } else { 0.0 },
    );
    if previous.flag("isSustainNote") {
        play_animation(host, previous, &format!("{}hold", COLOURS[lane(previous)]), false)?;
        let speed = host.game().map_or(1.0, |game| game.num("songSpeed"));
        let pixel_factor = if is_pixel { 1.19 * 6.0 / note.num("height") } else { 1.0 };
        stretch(
            host,
            previous,
            host.conductor().num("stepCrochet") / 100.0 * 1.05 * speed * pixel_factor,
        )?;
        remember_scale(previous, note)?;
    }
    if is_pixel { stretch(host, note, PIXEL_ZOOM) } else { Ok(()) }
}

fn stretch(host: &Host, note: &Obj, factor: f64) -> Outcome {
    let scale = note.child("scale")?;
    scale.store("y", scale.num("y") * factor);
    sprite::update_hitbox(host, note)
}

fn resize_by_ratio(host: &Host, note: &Obj, ratio: f64) -> Outcome {
    if is_sustain_middle(host, note)? { stretch(host, note, ratio) } else { Ok(()) }
}

/// [`resize_by_ratio`] for a whole chart, which a tween of the speed does in every frame.
pub(super) fn resize_all(host: &Host, notes: impl Iterator<Item = Obj>, ratio: f64) -> Outcome {
    let sustains: Vec<_> = notes.filter(|note| note.flag("isSustainNote")).collect();
    for (piece, name) in sustains.iter().zip(current_animation_names(&sustains)) {
        if !is_end(&name.ok_or_else(|| missing_animation(host, piece))?) {
            stretch(host, piece, ratio)?;
        }
    }
    Ok(())
}

/// The x of the leftmost lane, less the 50 that every arrow adds.
pub(super) fn lanes_left(host: &Host) -> f64 {
    host.class(PLAY_STATE).num(if host.prefs().flag("middleScroll") {
        "STRUM_X_MIDDLESCROLL"
    } else {
        "STRUM_X"
    })
}

fn construct(host: &Host, note: &Obj, args: &Args) -> Outcome {
    let previous = args.object(2).unwrap_or_else(|_| note.clone());
    let delay = if args.flag(4) { 0.0 } else { host.prefs().num("noteOffset") };
    store_all(
        note,
        [
            ("strumTime", (args.num(0) + delay).into()),
            ("noteData", args[1].clone()),
            ("texture", "".into()),
        ],
    );
    store_all(
        note,
        [
            ("prevNote", (&previous).into()),
            ("isSustainNote", args[3].clone()),
            ("inEditor", args[4].clone()),
        ],
    );
    previous.store("nextNote", note);
    init_arrow(host, note)?;
    reload(host, note, "", "", "")?;
    if args.flag(3) {
        become_sustain_end(host, note, &previous)?;
    } else {
        note.store("earlyHitMult", 1);
        play_animation(host, note, &format!("{}Scroll", COLOURS[lane(note)]), false)?;
    }
    note.store_xy(
        lanes_left(host) + 50.0 + LANE_WIDTH * args.num(1) + note.num("offsetX"),
        -2000.0,
    );
    remember_scale(note, note)
}

fn set_type(host: &Host, note: &Obj, kind: Value) -> Outcome {
    note.store("noteSplashTexture", host.chart()?.field("splashSkin"));
    match kind.as_str().filter(|_| note.field("noteType") != kind) {
        Some("Hurt Note") => {
            reload(host, note, "HURT", "", "")?;
            let damage = if note.flag("isSustainNote") { 0.1 } else { 0.3 };
            store_all(
                note,
                [
                    ("ignoreNote", note.field("mustPress")),
                    ("lowPriority", true.into()),
                    ("missHealth", damage.into()),
                ],
            );
            store_all(
                note,
                [("hitCausesMiss", true.into()), ("noteSplashTexture", "HURTnoteSplashes".into())],
            );
        }
        Some("Alt Animation") => note.store("animSuffix", "-alt"),
        Some("No Animation") => {
            store_all(note, [("noAnimation", true.into()), ("noMissAnimation", true.into())])
        }
        Some("GF Sing") => note.store("gfNote", true),
        _ => {}
    }
    note.store("noteType", kind);
    Ok(())
}

fn update(host: &Host, note: &Obj, elapsed: f64) -> Outcome {
    sprite::update(host, note, elapsed)?;
    let conductor = host.conductor();
    let (early_by, window) =
        (note.num("strumTime") - conductor.num("songPosition"), conductor.num("safeZoneOffset"));
    let is_near = early_by < window * note.num("earlyHitMult");
    let is_players = note.flag("mustPress");
    note.store("canBeHit", is_players && is_near && early_by > -window * note.num("lateHitMult"));
    if is_players && early_by < -window && !note.flag("wasGoodHit") {
        note.store("tooLate", true);
    }
    if !is_players
        && is_near
        && (early_by <= 0.0
            || (note.flag("isSustainNote") && note.child("prevNote")?.flag("wasGoodHit")))
    {
        note.store("wasGoodHit", true);
    }
    if note.flag("tooLate") {
        note.store("alpha", note.num("alpha").min(0.3));
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class("shaders.ColorSwap").init(|host, this| {
        host.allocate("shaders.ColorSwapShader").map(|it| this.store("shader", it))
    });
    classes
        .class(NOTE)
        .constructor(construct)
        .update(update)
        .setter("noteType", set_type)
        .setter("texture", |host, this, texture| {
            if this.field("texture") != texture {
                reload(host, this, "", texture.as_str().unwrap_or(""), "")?;
            }
            this.store("texture", texture);
            Ok(())
        })
        .setter("multSpeed", |host, this, speed| {
            resize_by_ratio(host, this, speed.number() / this.num("multSpeed"))
                .map(|()| this.store("multSpeed", speed))
        })
        .method("resizeByRatio", |host, this, args| resize_by_ratio(host, this, args.num(0)))
        .method("reloadNote", |host, this, args| {
            reload(host, this, args.str(0), args.str(1), args.str(2))
        });
}
