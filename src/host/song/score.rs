//! Judging, the rating, the score text and the pop-ups.

use super::{PIXEL_ZOOM, camera, hits, store_all};
use crate::catalog::Dialect;
use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH, SPRITE, ease, sprite, tween};
use crate::host::model::number_text;
use crate::host::script::{Broadcast, STOP};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Thrown, Value};

const RATING: &str = "backend.songs.Rating";
const JUDGEMENTS: [(&str, f64, i32); 4] =
    [("sick", 1.0, 350), ("good", 0.7, 200), ("bad", 0.4, 100), ("shit", 0.0, 50)];
const RANKS: [(&str, f64); 10] = [
    ("You Suck!", 0.2),
    ("Shit", 0.4),
    ("Bad", 0.5),
    ("Bruh", 0.6),
    ("Meh", 0.69),
    ("Nice", 0.7),
    ("Good", 0.8),
    ("Great", 0.9),
    ("Sick!", 1.0),
    ("Perfect!!", 1.0),
];
const POP_UP_X: f64 = SCREEN_WIDTH * 0.35;

pub(super) fn create_ratings(host: &Host, game: &Obj) -> Outcome {
    for (name, weight, score) in JUDGEMENTS {
        let rating = host.construct(RATING, &[name.into()])?;
        store_all(
            &rating,
            [
                ("ratingMod", weight.into()),
                ("score", score.into()),
                ("noteSplash", (name == "sick").into()),
            ],
        );
        game.child("ratingsData")?.push(rating);
    }
    let ranks = RANKS.map(|(name, bound)| host.array([name.into(), bound.into()]).into());
    host.class(PLAY_STATE).store("ratingStuff", host.array(ranks));
    Ok(())
}

/// The rating for a hit that is this many milliseconds off.
pub(super) fn judge(game: &Obj, error: f64) -> Outcome<Obj> {
    let ratings = game.child("ratingsData")?.objects();
    ratings
        .iter()
        .find(|rating| error <= rating.num("hitWindow"))
        .or(ratings.last())
        .cloned()
        .ok_or_else(Thrown::null_reference)
}

pub(super) fn score_hit(host: &Host, game: &Obj, note: &Obj) -> Outcome {
    let error =
        (note.num("strumTime") - host.song_position() + host.prefs().num("ratingOffset")).abs();
    let (rating, is_rated) =
        (judge(game, error / game.num("playbackRate"))?, !note.flag("ratingDisabled"));
    game.increase("totalNotesHit", rating.num("ratingMod"));
    store_all(note, [("ratingMod", rating.field("ratingMod")), ("rating", rating.field("name"))]);
    host.add_to(game, &rating.text("counter"), f64::from(is_rated))?;
    if rating.flag("noteSplash") && !note.flag("noteSplashDisabled") {
        hits::splash_on(host, game, note, true)?;
    }
    if !game.flag("practiceMode") && !game.flag("cpuControlled") {
        game.increase("songScore", rating.num("score"));
        if is_rated {
            ["songHits", "totalPlayed"].into_iter().for_each(|field| game.increase(field, 1.0));
            recalculate(host, game, false)?;
        }
    }
    pop_up(host, game, &rating.text("image"))
}

/// In the game it flies off at random and fades. Here it stands still, which costs a frame nothing.
fn pop_up_sprite(host: &Host, image: &str, [x, y]: [f64; 2], scale: f64) -> Outcome<Obj> {
    let (popup, is_pixel) = (host.allocate(SPRITE)?, host.is_pixel_stage());
    let graphic = if is_pixel {
        host.find_image(&format!("pixelUI/{image}-pixel"))
    } else {
        host.find_image(image)
    };
    sprite::load_graphic(host, &popup, graphic, None)?;
    popup.store_xy(POP_UP_X + x, (SCREEN_HEIGHT - popup.num("height")) / 2.0 + y);
    popup.store("active", false);
    sprite::scale_by(host, &popup, if is_pixel { PIXEL_ZOOM * 0.85 } else { scale })?;
    sprite::update_hitbox(host, &popup).map(|()| popup)
}

/// The one dead sprite that stands in the draw order for every spent pop-up.
#[derive(Default)]
struct SpentPopUp(std::cell::OnceCell<Obj>);

fn bury(host: &Host, popup: &Obj) -> Outcome {
    let (members, spent) = (host.game()?.child("members")?, host.state::<SpentPopUp>());
    if let Some(index) = members.last_index_of(popup) {
        members.edit_items(|items| items[index] = spent.0.get_or_init(|| popup.clone()).into());
    }
    Ok(())
}

/// Like `insert`, without its search of a list that grows with every hit.
fn show(game: &Obj, popup: &Obj) -> Outcome<Obj> {
    let members = game.child("members")?;
    let index = members.last_index_of(&game.child("strumLineNotes")?).unwrap_or(members.len());
    members.edit_items(|items| items.insert(index, popup.into()));
    game.increase("length", 1.0);
    Ok(popup.clone())
}

/// The engine destroys its pop-ups but never removes them, which shifts every later draw-order index.
fn pop_up(host: &Host, game: &Obj, image: &str) -> Outcome {
    let (offsets, combo) = (game.child("ratingOffsets")?, game.int("combo").max(0));
    let offset = |index| offsets.item(index).number();
    let (x, y) = (offset(0) + game.num("ratingX"), game.num("ratingY") - offset(1));
    let rating = pop_up_sprite(host, image, [x - 40.0, y - 60.0], 0.7)?;
    let digits = format!("{combo:03}");
    let label = pop_up_sprite(host, "combo", [43.0 * digits.len() as f64 - 83.0, y + 60.0], 0.7)?;
    rating.store("visible", game.field("showRating"));
    let mut shown = vec![show(game, &rating)?];
    if game.flag("showCombo") && combo >= 2 {
        shown.push(show(game, &label)?);
    }
    let mut sprites = vec![rating.clone(), label.clone()];
    for (index, digit) in digits.chars().enumerate() {
        let place = [
            43.0 * index as f64 - 90.0 + offset(2) + game.num("numScoreX"),
            80.0 - offset(3) + game.num("numScoreY"),
        ];
        let number = pop_up_sprite(host, &format!("num{digit}"), place, 0.5)?;
        if game.flag("showComboNum") {
            shown.push(show(game, &number)?);
        }
        sprites.push(number.clone());
        host.call_on_lscripts("popUpScore", &[(&rating).into(), (&label).into(), number.into()]);
    }
    let seconds = (host.conductor().num("crochet") / 1000.0 + 0.2) / game.num("playbackRate");
    host.start_timer(seconds, 1, move |host, _| {
        sprites.iter().for_each(sprite::destroy);
        shown.iter().try_for_each(|popup| bury(host, popup))
    })
    .map(drop)
}

/// Whether both dialects answer `Function_Stop`, which is what it takes to block some callbacks.
pub(super) fn is_stopped_by_both(host: &Host, callback: &str) -> bool {
    let results = [
        host.broadcast(Dialect::Lua, callback, &[], Broadcast::HONOURING_STOPS),
        host.call_on_lscripts(callback, &[]),
    ];
    results.iter().all(|result| result.as_str() == Some(STOP))
}

fn rank(host: &Host, percent: f64) -> Outcome<Value> {
    let ranks = host.class(PLAY_STATE).child("ratingStuff")?.objects();
    let reached = ranks.iter().find(|rank| percent < rank.item(1).number()).or(ranks.last());
    Ok(reached.map(|rank| rank.item(0)).into())
}

pub(super) fn recalculate(host: &Host, game: &Obj, is_miss: bool) -> Outcome {
    for (global, field) in [("score", "songScore"), ("misses", "songMisses"), ("hits", "songHits")]
    {
        host.set_on_luas(global, game.field(field));
    }
    if !is_stopped_by_both(host, "onRecalculateRating") {
        game.store("ratingName", "?");
        if game.num("totalPlayed") >= 1.0 {
            game.store("ratingPercent", game.num("totalNotesHit") / game.num("totalPlayed"));
            game.store("ratingName", rank(host, game.num("ratingPercent"))?);
        }
        let any = |field| game.num(field) > 0.0;
        let grades = [
            (game.num("songMisses") >= 10.0, "Clear"),
            (any("songMisses"), "SDCB"),
            (any("bads") || any("shits"), "FC"),
            (any("goods"), "GFC"),
            (any("sicks"), "SFC"),
        ];
        game.store(
            "ratingFC",
            grades.into_iter().find(|(applies, _)| *applies).map_or("", |(_, grade)| grade),
        );
    }
    update_text(host, game, is_miss)?;
    for (global, field) in
        [("rating", "ratingPercent"), ("ratingName", "ratingName"), ("ratingFC", "ratingFC")]
    {
        host.set_on_luas(global, game.field(field));
    }
    Ok(())
}

fn update_text(host: &Host, game: &Obj, is_miss: bool) -> Outcome {
    let (label, [score, misses, rank, grade]) = (
        game.child("scoreTxt")?,
        ["songScore", "songMisses", "ratingName", "ratingFC"].map(|it| game.field(it)),
    );
    let percent = number_text((game.num("ratingPercent") * 100.0 * 100.0).floor() / 100.0);
    let detail =
        if rank.as_str() == Some("?") { String::new() } else { format!(" ({percent}%) - {grade}") };
    host.set(
        &label,
        "text",
        format!("Score: {score} | Combo Breaks: {misses} | Rank: {rank}{detail}"),
    )?;
    if host.prefs().flag("scoreZoom") && !is_miss && !game.flag("cpuControlled") {
        game.try_child("scoreTxtTween").map(|old| tween::cancel(host, &old)).transpose()?;
        sprite::set_point(host, &label, "scale", 1.1, 1.1)?;
        let settling = host.tween(
            &label.child("scale")?,
            &[("x", 1.0), ("y", 1.0)],
            0.2,
            ease::by_name("backOut"),
        )?;
        camera::keep_until_done(game, "scoreTxtTween", &settling);
    }
    host.call_on_all("onUpdateScore", &[is_miss.into()]);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(RATING).constructor(|host, this, args| {
        let name = args.str(0);
        store_all(
            this,
            [("name", name.into()), ("image", name.into()), ("counter", format!("{name}s").into())],
        );
        host.get_num(&host.prefs(), &format!("{name}Window"))
            .map(|window| this.store("hitWindow", window))
    });
    classes
        .class(PLAY_STATE)
        .method("RecalculateRating", |host, this, args| recalculate(host, this, args.flag(0)))
        .method("updateScore", |host, this, args| update_text(host, this, args.flag(0)))
        .method("popUpScore", |host, this, args| score_hit(host, this, &args.object(0)?));
}
