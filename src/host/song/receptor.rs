//! `StrumNote`: the eight receptors.

use super::{LANE_WIDTH, note, store_all};
use crate::host::flixel::{SCREEN_WIDTH, current_animation, ease, play_animation, sprite};
use crate::host::{Args, Definitions, Host, Obj, Outcome, PLAY_STATE};

pub const RECEPTOR: &str = "obj.StrumNote";
const DIRECTIONS: [&str; 4] = ["left", "down", "up", "right"];

pub(super) fn play(host: &Host, receptor: &Obj, name: &str, force: bool) -> Outcome {
    play_animation(host, receptor, name, force)?;
    sprite::centre_offsets(host, receptor)?;
    sprite::centre_origin(host, receptor)
}

fn reload(host: &Host, receptor: &Obj) -> Outcome {
    let (playing, lane) = (current_animation(receptor), note::lane(receptor));
    note::load_skin(host, receptor, &receptor.text("texture"), false)?;
    let (direction, is_pixel) = (DIRECTIONS[lane], host.is_pixel_stage());
    note::add_animation(
        host,
        receptor,
        "static",
        &format!("arrow{}", direction.to_uppercase()),
        &[lane],
        None,
    )?;
    note::add_animation(
        host,
        receptor,
        "pressed",
        &format!("{direction} press"),
        &[lane + 4, lane + 8],
        Some(if is_pixel { 12 } else { 24 }),
    )?;
    note::add_animation(
        host,
        receptor,
        "confirm",
        &format!("{direction} confirm"),
        &[lane + 12, lane + 16],
        Some(if is_pixel && direction == "up" { 12 } else { 24 }),
    )?;
    note::remember_scale(receptor, receptor)?;
    sprite::update_hitbox(host, receptor)?;
    playing.map_or(Ok(()), |(_, name)| play(host, receptor, &name, true))
}

fn construct(host: &Host, receptor: &Obj, args: &Args) -> Outcome {
    let skin = Some(host.chart()?.text("arrowSkin"))
        .filter(|skin| skin.len() > 1)
        .unwrap_or(note::DEFAULT_SKIN.into());
    receptor.store_xy(args.num(0), args.num(1));
    store_all(
        receptor,
        [("noteData", args[2].clone()), ("player", args[3].clone()), ("texture", skin.into())],
    );
    receptor.child("scrollFactor")?.store_xy(0.0, 0.0);
    note::init_arrow(host, receptor)?;
    reload(host, receptor)
}

fn move_to_lane(host: &Host, receptor: &Obj) -> Outcome {
    receptor.increase(
        "x",
        LANE_WIDTH * receptor.num("noteData") + 50.0 + SCREEN_WIDTH / 2.0 * receptor.num("player"),
    );
    receptor.store("ID", receptor.field("noteData"));
    play(host, receptor, "static", false)
}

/// How far middle scroll moves one of the opponent's lanes towards the edges.
pub(super) fn middle_scroll_shift(host: &Host, lane: usize) -> f64 {
    let to_the_right = if lane > 1 { SCREEN_WIDTH / 2.0 + 25.0 } else { 0.0 };
    if host.prefs().flag("middleScroll") { 310.0 + to_the_right } else { 0.0 }
}

/// Builds the four receptors of one side.
pub(super) fn generate(host: &Host, game: &Obj, is_player: bool) -> Outcome {
    let prefs = host.prefs();
    let alpha = match (is_player, prefs.flag("opponentStrums"), prefs.flag("middleScroll")) {
        (false, false, _) => 0.0,
        (false, _, true) => 0.35,
        _ => 1.0,
    };
    for lane in 0..4 {
        let x =
            note::lanes_left(host) + if is_player { 0.0 } else { middle_scroll_shift(host, lane) };
        let place = [x.into(), game.child("strumLine")?.field("y"), lane.into(), is_player.into()];
        let receptor = host.construct(RECEPTOR, &place)?;
        receptor.store("downScroll", prefs.field("downScroll"));
        let fades_in =
            !host.class(PLAY_STATE).flag("isStoryMode") && !game.flag("skipArrowStartTween");
        receptor.store("alpha", if fades_in { 0.0 } else { alpha });
        if fades_in {
            host.tween(&receptor, &[("alpha", alpha)], 1.0, ease::by_name("circOut"))?
                .store("startDelay", 0.5 + 0.2 * lane as f64);
        }
        host.add(
            &game.child(if is_player { "playerStrums" } else { "opponentStrums" })?,
            &receptor,
        )?;
        host.add(&game.child("strumLineNotes")?, &receptor)?;
        move_to_lane(host, &receptor)?;
    }
    Ok(())
}

/// The receptor in a lane of the group that a field of the song holds.
#[inline(always)]
pub(super) fn in_lane(game: &Obj, group: &'static str, lane: usize) -> Option<Obj> {
    game.try_child(group)?.try_child("members")?.item(lane).as_object().cloned()
}

/// Lights a receptor up for some seconds.
pub(super) fn confirm(
    host: &Host,
    game: &Obj,
    is_opponent: bool,
    lane: usize,
    seconds: f64,
) -> Outcome {
    let Some(receptor) =
        in_lane(game, if is_opponent { "strumLineNotes" } else { "playerStrums" }, lane)
    else {
        return Ok(());
    };
    receptor.store("resetAnim", seconds);
    play(host, &receptor, "confirm", true)
}

fn update(host: &Host, receptor: &Obj, elapsed: f64) -> Outcome {
    if receptor.num("resetAnim") > 0.0 {
        receptor.store("resetAnim", (receptor.num("resetAnim") - elapsed).max(0.0));
        if receptor.num("resetAnim") == 0.0 {
            play(host, receptor, "static", false)?;
        }
    }
    if &*note::animation_name(host, receptor)? == "confirm" && !host.is_pixel_stage() {
        sprite::centre_origin(host, receptor)?;
    }
    sprite::update(host, receptor, elapsed)
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(RECEPTOR)
        .constructor(construct)
        .update(update)
        .setter("texture", |host, this, texture| {
            if this.field("texture") == texture {
                return Ok(());
            }
            this.store("texture", texture);
            reload(host, this)?;
            host.invoke(this, "resetModchartComposition", &[]).map(drop)
        })
        .method("reloadNote", |host, this, _| reload(host, this))
        .method("postAddedToGroup", |host, this, _| move_to_lane(host, this))
        .method("playAnim", |host, this, args| play(host, this, args.str(0), args.flag(1)));
    classes
        .class(PLAY_STATE)
        .method("generateStaticArrows", |host, this, args| generate(host, this, args.int(0) == 1))
        .method("StrumPlayAnim", |host, this, args| {
            confirm(host, this, args.flag(0), args.int(1) as usize, args.num(2))
        });
}
