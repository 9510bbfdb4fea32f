//! Judging, the rating, the score text and the pop-ups.

use super::{camera, hits, pop_ups, store_all};
use crate::catalog::Dialect;
use crate::host::flixel::{ease, sprite, tween};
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
    game.child("vocals")?.store("volume", 1);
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
    pop_ups::show(host, game, &rating.text("image"))
}

/// Sends a callback to both dialects, and counts those that answer `Function_Stop`.
pub(super) fn count_stops(host: &Host, callback: &str) -> usize {
    let results = [
        host.broadcast(Dialect::Lua, callback, &[], Broadcast::HONOURING_STOPS),
        host.call_on_lscripts(callback, &[]),
    ];
    results.iter().filter(|result| result.as_str() == Some(STOP)).count()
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
    if count_stops(host, "onRecalculateRating") < 2 {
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
