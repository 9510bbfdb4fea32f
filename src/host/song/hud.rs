//! The time bar, the health bar with its icons, and the texts around them.

use super::{small_sprites, store_all};
use crate::host::flixel::{
    BAR, BLACK, SCREEN_HEIGHT, SCREEN_WIDTH, SPRITE, TEXT, WHITE, current_animation, lerp, sprite,
};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Thrown, Value};

/// How far a bar lies inside its background.
const INSET: f64 = 4.0;

fn text(host: &Host, [x, y, width, size, border]: [f64; 5], content: &str) -> Outcome<Obj> {
    let text =
        host.construct(TEXT, &[x.into(), y.into(), width.into(), content.into(), size.into()])?;
    let font = host.invoke(&host.class("backend.Paths"), "font", &["vcr.ttf".into()])?;
    let outline = host.enum_value("flixel.text.FlxTextBorderStyle", "OUTLINE");
    host.invoke(
        &text,
        "setFormat",
        &[font, size.into(), WHITE.into(), "center".into(), outline, BLACK.into()],
    )?;
    text.store("borderSize", border);
    sprite::set_point(host, &text, "scrollFactor", 0.0, 0.0).map(|()| text)
}

/// A bar inside `background` that shows a field of the song.
fn bar(
    host: &Host,
    game: &Obj,
    background: &Obj,
    direction: &str,
    field: &str,
    max: f64,
) -> Outcome<Obj> {
    let (x, y) = background.xy();
    let [width, height] =
        ["width", "height"].map(|side| (background.num(side) - 2.0 * INSET).into());
    let direction = host.enum_value("flixel.ui.FlxBarFillDirection", direction);
    let arguments = [
        (x + INSET).into(),
        (y + INSET).into(),
        direction,
        width,
        height,
        game.into(),
        field.into(),
        0.into(),
        max.into(),
    ];
    let bar = host.construct(BAR, &arguments)?;
    store_all(
        background,
        [("xAdd", (-INSET).into()), ("yAdd", (-INSET).into()), ("sprTracker", (&bar).into())],
    );
    sprite::set_point(host, &bar, "scrollFactor", 0.0, 0.0).map(|()| bar)
}

fn show(
    host: &Host,
    game: &Obj,
    field: &'static str,
    object: &Obj,
    visible: bool,
    alpha: f64,
) -> Outcome {
    store_all(object, [("visible", visible.into()), ("alpha", alpha.into())]);
    game.store(field, object);
    host.add(game, object)
}

pub(super) fn create_time_bar(host: &Host, game: &Obj) -> Outcome {
    let (is_downscroll, kind) = (host.prefs().flag("downScroll"), host.prefs().text("timeBarType"));
    let line = host.construct(
        SPRITE,
        &[super::note::lanes_left(host).into(), if is_downscroll { 570 } else { 50 }.into()],
    )?;
    game.store("strumLine", line);
    let time = text(
        host,
        [440.5, if is_downscroll { SCREEN_HEIGHT - 44.0 } else { 19.0 }, 400.0, 32.0, 2.0],
        "",
    )?;
    let background = host.construct(small_sprites::ATTACHED, &["timeBar".into()])?;
    background.store_xy(time.num("x"), time.num("y") + time.num("height") / 4.0);
    background.store("color", BLACK);
    let bar = bar(host, game, &background, "LEFT_TO_RIGHT", "songPercent", 1.0)?;
    host.invoke(&bar, "createFilledBar", &[BLACK.into(), WHITE.into()])?;
    bar.store("numDivisions", 800);
    if &*kind == "Song Name" {
        store_all(
            &time,
            [
                ("text", host.chart()?.field("song")),
                ("size", 24.into()),
                ("y", (time.num("y") + 3.0).into()),
            ],
        );
    }
    game.store("updateTime", &*kind != "Disabled");
    let parts = [("timeBarBG", background), ("timeBar", bar), ("timeTxt", time)];
    parts
        .iter()
        .try_for_each(|(field, part)| show(host, game, field, part, game.flag("updateTime"), 0.0))
}

pub(super) fn create_health_bar(host: &Host, game: &Obj) -> Outcome {
    let prefs = host.prefs();
    let (is_downscroll, is_shown, alpha) =
        (prefs.flag("downScroll"), !prefs.flag("hideHud"), prefs.num("healthBarAlpha"));
    let background = host.construct(small_sprites::ATTACHED, &["healthBar".into()])?;
    background.store_xy(
        (SCREEN_WIDTH - background.num("width")) / 2.0,
        SCREEN_HEIGHT * if is_downscroll { 0.11 } else { 0.89 },
    );
    show(host, game, "healthBarBG", &background, is_shown, 1.0)?;
    let bar = bar(host, game, &background, "RIGHT_TO_LEFT", "healthDisplay", 2.0)?;
    show(host, game, "healthBar", &bar, is_shown, alpha)?;
    for (field, who) in [("iconP1", "boyfriend"), ("iconP2", "dad")] {
        let icon = host.construct(
            small_sprites::ICON,
            &[game.child(who)?.field("healthIcon"), (who == "boyfriend").into()],
        )?;
        icon.store("y", bar.num("y") - 75.0);
        show(host, game, field, &icon, is_shown, alpha)?;
    }
    reload_colours(host, game)?;
    show(
        host,
        game,
        "scoreTxt",
        &text(host, [0.0, background.num("y") + 36.0, SCREEN_WIDTH, 20.0, 1.25], "")?,
        is_shown,
        1.0,
    )?;
    let y = game.child("timeBarBG")?.num("y") + if is_downscroll { -78.0 } else { 55.0 };
    show(
        host,
        game,
        "botplayTxt",
        &text(host, [400.0, y, 480.0, 32.0, 1.25], "BOTPLAY")?,
        game.flag("cpuControlled"),
        1.0,
    )?;
    show(
        host,
        game,
        "keysUI",
        &host.allocate("obj.KeystrokesUI")?,
        prefs.flag("keystrokesUI"),
        1.0,
    )?;

    let arrows = ["strumLineNotes", "grpNoteSplashes", "notes", "timeBar", "timeBarBG", "timeTxt"];
    for field in arrows.into_iter().chain([
        "healthBar",
        "healthBarBG",
        "iconP1",
        "iconP2",
        "scoreTxt",
        "botplayTxt",
    ]) {
        host.set(&game.child(field)?, "cameras", host.array([game.field("camHUD")]))?;
    }
    host.set(&game.child("keysUI")?, "cameras", host.array([game.field("camOther")]))
}

pub(super) fn reload_colours(host: &Host, game: &Obj) -> Outcome {
    let colour = |who| -> Outcome<Value> {
        let channels = game.child(who)?.child("healthColorArray")?;
        let channel = |index| channels.item(index).int().clamp(0, 255) as u8;
        Ok(i32::from_be_bytes([255, channel(0), channel(1), channel(2)]).into())
    };
    host.invoke(
        &game.child("healthBar")?,
        "createFilledBar",
        &[colour("dad")?, colour("boyfriend")?],
    )
    .map(drop)
}

fn ease_shown_health(host: &Host, game: &Obj, elapsed: f64) {
    let (shown, health) = (game.num("healthDisplay"), game.num("health"));
    let speed = if shown > health { 14.0 } else { 9.0 };
    let eased = lerp(health, shown, (-speed * elapsed).exp());
    let snaps = (eased - health).abs() < 0.0005 || !host.prefs().flag("uiAnimations");
    game.store("healthDisplay", if snaps { health } else { eased }.clamp(0.0, 2.0));
}

#[cold]
fn icon_without_animation(host: &Host, game: &Obj, field: &str, icon: &Obj) -> Thrown {
    let cause = if host.blame_change(icon.id(), &["frames"]).is_none()
        && icon.text("char").is_empty()
    {
        let character = game.try_child(if field == "iconP1" { "boyfriend" } else { "dad" });
        let name = character.map(|character| character.text("curCharacter")).unwrap_or_default();
        format!("healthicon is empty in characters/{name}.json")
    } else {
        "a new image removes it; use changeIcon".into()
    };
    Thrown::null_because(format!("{field} has no animation, because {cause}"))
}

/// The engine rewrites the icons' scale, angle, x and frame on every frame.
pub(super) fn update_health(host: &Host, game: &Obj, elapsed: f64) -> Outcome {
    let botplay = game.child("botplayTxt")?;
    if botplay.flag("visible") {
        game.increase("botplaySine", 180.0 * elapsed);
        host.set(&botplay, "alpha", 1.0 - game.num("botplaySine").to_radians().sin())?;
    }
    ease_shown_health(host, game, elapsed);
    let (bar, pace) = (game.child("healthBar")?, elapsed * game.num("playbackRate"));
    let percent = host.get_num(&bar, "percent")?;
    let edge = bar.num("x") + bar.num("width") * (100.0 - percent) * 0.01;
    for (field, share) in [("iconP1", percent), ("iconP2", 100.0 - percent)] {
        let icon = game.child(field)?;
        let scale = lerp(1.0, icon.child("scale")?.num("x"), (1.0 - pace * 9.0).clamp(0.0, 1.0));
        sprite::set_point(host, &icon, "scale", scale, scale)?;
        small_sprites::update_icon_hitbox(host, &icon)?;
        icon.store("angle", icon.num("angle") * (1.0 - pace * 7.0).clamp(0.0, 1.0));
        icon.store(
            "x",
            edge + if field == "iconP1" { 75.0 * scale - 101.0 } else { -75.0 * scale - 52.0 },
        );
        let (animation, _) = current_animation(&icon)
            .ok_or_else(|| icon_without_animation(host, game, field, &icon))?;
        let face = if share < 20.0 {
            1
        } else if share > 80.0 && animation.child("frames")?.len() == 3 {
            2
        } else {
            0
        };
        if animation.int("curFrame") != face {
            host.set(&animation, "curFrame", face)?;
        }
    }
    game.store("health", game.num("health").min(2.0));
    Ok(())
}

pub(super) fn update_time(host: &Host, game: &Obj) -> Outcome {
    let (prefs, length) = (host.prefs(), game.num("songLength"));
    let played = (host.song_position() - prefs.num("noteOffset")).max(0.0);
    game.store("songPercent", played / length);
    let seconds = match &*prefs.text("timeBarType") {
        "Song Name" => return Ok(()),
        "Time Elapsed" => played / 1000.0,
        _ => (length - played) / 1000.0,
    } as u64;
    host.set(&game.child("timeTxt")?, "text", format!("{}:{:02}", seconds / 60, seconds % 60))
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("reloadHealthBarColors", |host, this, _| reload_colours(host, this));
}
