//! The rating, the word "combo" and the digits that a hit shows. They grow and fade with the
//! game's own tweens. The game also throws them in random directions; here they stand still.

use std::cell::OnceCell;

use super::PIXEL_ZOOM;
use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH, SPRITE, ease, sprite, tween};
use crate::host::{Host, Obj, Outcome, PLAY_STATE};

const LEFT: f64 = SCREEN_WIDTH * 0.35;
const DIGIT_SPACING: f64 = 43.0;

#[derive(Clone, Copy)]
struct Size {
    /// The scale on a normal stage, and also the share of its size at which it starts to grow.
    normal: f64,
    pixel: f64,
}

const WORD: Size = Size { normal: 0.7, pixel: PIXEL_ZOOM * 0.85 };
const DIGIT: Size = Size { normal: 0.5, pixel: PIXEL_ZOOM };

/// The game destroys its pop-ups but leaves them in `members`, which shifts every later position
/// in the draw order. Here one destroyed sprite fills all of those places, to save memory and time.
#[derive(Default)]
struct DestroyedPopUp(OnceCell<Obj>);

fn make(host: &Host, game: &Obj, image: &str, [x, y]: [f64; 2], size: Size) -> Outcome<Obj> {
    let (pop_up, is_pixel) = (host.allocate(SPRITE)?, host.is_pixel_stage());
    let graphic = if is_pixel {
        host.find_image(&format!("pixelUI/{image}-pixel"))
    } else {
        host.find_image(image)
    };
    sprite::load_graphic(host, &pop_up, graphic, None)?;
    pop_up.store_xy(LEFT + x, (SCREEN_HEIGHT - pop_up.num("height")) / 2.0 + y);
    pop_up.store("active", false);
    sprite::scale_by(host, &pop_up, if is_pixel { size.pixel } else { size.normal })?;
    sprite::update_hitbox(host, &pop_up)?;
    if host.prefs().flag("uiAnimations") {
        let scale = pop_up.child("scale")?;
        let (x, y) = scale.xy();
        scale.store_xy(x * size.normal, y * size.normal);
        host.tween(
            &scale,
            &[("x", x), ("y", y)],
            0.15 / game.num("playbackRate"),
            ease::by_name("backOut"),
        )?;
    }
    Ok(pop_up)
}

/// `insert` before the receptors, without its search of a list that grows with every hit.
fn insert(game: &Obj, pop_up: &Obj) -> Outcome {
    let members = game.child("members")?;
    if let Some(index) = members.last_index_of(&game.child("strumLineNotes")?) {
        members.edit_items(|items| items.insert(index, pop_up.into()));
        game.increase("length", 1.0);
    }
    Ok(())
}

fn destroy(host: &Host, pop_up: &Obj) -> Outcome {
    sprite::destroy(pop_up);
    let (members, destroyed) = (host.game()?.child("members")?, host.state::<DestroyedPopUp>());
    if let Some(index) = members.last_index_of(pop_up) {
        members
            .edit_items(|items| items[index] = destroyed.0.get_or_init(|| pop_up.clone()).into());
    }
    Ok(())
}

/// Fades a pop-up after some beats, and then destroys the sprites in `destroyed`.
fn fade(host: &Host, game: &Obj, pop_up: &Obj, beats: f64, destroyed: Vec<Obj>) -> Outcome {
    let rate = game.num("playbackRate");
    let fading = host.tween(pop_up, &[("alpha", 0.0)], 0.2 / rate, None)?;
    fading.store("startDelay", host.conductor().num("crochet") * (0.001 * beats) / rate);
    fading.store(
        "onComplete",
        tween::callback(move |host, _| destroyed.iter().try_for_each(|it| destroy(host, it))),
    );
    Ok(())
}

/// With `comboStacking` off, each hit's pop-ups replace those of the hit before.
fn replace_previous(host: &Host, rating: &Obj, label: &Obj) -> Outcome {
    let statics = host.class(PLAY_STATE);
    let mut previous = statics.child("lastScore")?.objects();
    statics.child("lastScore")?.edit_items(Vec::clear);
    if !host.prefs().flag("comboStacking") {
        for (field, pop_up) in [("lastRating", rating), ("lastCombo", label)] {
            previous.extend(statics.try_child(field));
            statics.store(field, pop_up);
        }
    }
    previous.iter().try_for_each(|pop_up| host.invoke(pop_up, "kill", &[]).map(drop))
}

pub(super) fn show(host: &Host, game: &Obj, rating_image: &str) -> Outcome {
    let (offsets, combo) = (game.child("ratingOffsets")?, game.int("combo").max(0));
    let offset = |index| offsets.item(index).number();
    let (x, y) = (offset(0) + game.num("ratingX"), game.num("ratingY") - offset(1));
    let rating = make(host, game, rating_image, [x - 40.0, y - 60.0], WORD)?;
    let label = make(host, game, "combo", [x, y + 60.0], WORD)?;
    rating.store("visible", game.field("showRating"));
    label.store("visible", game.field("showCombo"));
    insert(game, &rating)?;
    if game.flag("showCombo") && combo >= 2 {
        insert(game, &label)?;
    }
    replace_previous(host, &rating, &label)?;

    let (x, y) =
        (offset(2) + game.num("numScoreX") - 90.0, 80.0 - offset(3) + game.num("numScoreY"));
    let mut rightmost = 0.0_f64;
    for (index, digit) in format!("{combo:03}").chars().enumerate() {
        let place = [x + DIGIT_SPACING * index as f64, y];
        let number = make(host, game, &format!("num{digit}"), place, DIGIT)?;
        number.store("visible", game.field("showComboNum"));
        if game.flag("showComboNum") {
            insert(game, &number)?;
        }
        if !host.prefs().flag("comboStacking") {
            host.class(PLAY_STATE).child("lastScore")?.push(&number);
        }
        fade(host, game, &number, 2.0, vec![number.clone()])?;
        rightmost = rightmost.max(number.num("x"));
        host.call_on_lscripts("popUpScore", &[(&rating).into(), (&label).into(), number.into()]);
    }
    label.store("x", rightmost + 50.0);
    fade(host, game, &rating, 1.0, Vec::new())?;
    fade(host, game, &label, 2.0, vec![label.clone(), rating])
}
