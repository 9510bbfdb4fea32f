//! The engine's `CoolUtil` and `Highscore`.

use super::colour;
use super::math::{remap, round};
use crate::host::flixel::WHITE;
use crate::host::{Args, Definitions, Host, Obj, Outcome, PLAY_STATE, Thrown, Value};
use crate::project::song_path;

const COOL_UTIL: &str = "backend.CoolUtil";

/// Null where the list has no such difficulty.
fn difficulty_name(host: &Host, index: &Value) -> Outcome<Value> {
    let index =
        if index.is_null() { host.class(PLAY_STATE).int("storyDifficulty") } else { index.int() };
    Ok(host.class(COOL_UTIL).child("difficulties")?.item(index as usize))
}

fn difficulty_suffix(host: &Host, index: &Value) -> Outcome<String> {
    let name = difficulty_name(host, index)?;
    let is_default = name == host.class(COOL_UTIL).field("defaultDifficulty");
    Ok(if is_default { String::new() } else { song_path(&format!("-{name}")) })
}

fn score_key(host: &Host, song: &str, difficulty: &Value) -> Outcome<String> {
    Ok(song_path(song) + &difficulty_suffix(host, difficulty)?)
}

fn lines(host: &Host, text: &str) -> Outcome<Obj> {
    host.spend(text.len() as u64).map(|()| host.array_of(text.trim().split('\n').map(str::trim)))
}

fn colour_from_string(text: &str) -> i32 {
    let text = text.replace(['\t', '\n', '\r'], "");
    let text = text.trim();
    let last_six = text.get(text.len().saturating_sub(6)..).filter(|_| text.starts_with("0x"));
    let text = last_six.unwrap_or(text);
    colour::from_string(text).or_else(|| colour::from_string(&format!("#{text}"))).unwrap_or(WHITE)
}

/// For the arguments (name, score, difficulty): stores the score if it is the best so far, and then
/// returns its key.
fn save_record(host: &Host, scores: &Obj, args: &Args) -> Outcome<Option<String>> {
    let key = score_key(host, args.str(0), &args[2])?;
    let is_record = scores.entry(&key).is_none_or(|best| best.number() < args.num(1));
    Ok(is_record.then_some(key).inspect(|key| scores.set_entry(key, &args[1])))
}

pub(super) fn define(classes: &mut Definitions) {
    define_highscore(classes);
    let utilities = classes.statics(COOL_UTIL);
    for name in ["clamp", "boundTo"] {
        utilities.pure(name, |args| args.num(0).min(args.num(2)).max(args.num(1)));
    }
    for (name, loader) in
        [("precacheSound", "sound"), ("precacheMusic", "music"), ("precacheImage", "image")]
    {
        utilities.method(name, move |host, _, args| {
            host.invoke(&host.class("backend.Paths"), loader, args.all()).map(drop)
        });
    }
    utilities
        .init(|host, this| {
            let names = ["Easy", "Normal", "Hard"];
            ["defaultDifficulties", "difficulties"]
                .into_iter()
                .try_for_each(|list| host.set(this, list, host.array_of(names)))
        })
        .pure("scale", |args| {
            remap(args.num(0), (args.num(1), args.num(2)), (args.num(3), args.num(4)))
        })
        .pure("quantize", |args| round(args.num(0) * args.num(1)) / args.num(1))
        .pure("colorFromString", |args| colour_from_string(args.str(0)))
        .pure("getSavePath", |args| args[0].clone())
        .method("getDifficultyFilePath", |host, _, args| difficulty_suffix(host, &args[0]))
        .method("difficultyString", |host, _, _| {
            difficulty_name(host, &Value::Null)?
                .as_str()
                .map(str::to_uppercase)
                .ok_or_else(Thrown::null_reference)
        })
        .method("listFromString", |host, _, args| lines(host, args.str(0)))
        .method("coolTextFile", |host, _, args| {
            host.read_file(args.str(0))
                .map_or_else(|_| Ok(host.array([])), |text| lines(host, &text))
        })
        .method("numberArray", |host, _, args| {
            let numbers = args.int(1)..args.int(0);
            host.allow_length(numbers.len())?;
            host.spend(numbers.len() as u64).map(|()| host.array_of(numbers))
        });
}

fn define_highscore(classes: &mut Definitions) {
    let highscore = classes.statics("backend.Highscore");
    for (name, table) in
        [("getScore", "songScores"), ("getRating", "songRating"), ("getWeekScore", "weekScores")]
    {
        highscore.method(name, move |host, this, args| {
            Ok(this
                .child(table)?
                .entry(&score_key(host, args.str(0), &args[1])?)
                .unwrap_or(0.into()))
        });
    }
    for (name, tables) in
        [("resetSong", &["songScores", "songRating"][..]), ("resetWeek", &["weekScores"])]
    {
        highscore.method(name, move |host, this, args| {
            let key = score_key(host, args.str(0), &args[1])?;
            tables
                .iter()
                .try_for_each(|table| this.child(table).map(|scores| scores.set_entry(&key, 0)))
        });
    }
    highscore
        .no_effect(&["load"])
        .pure("floorDecimal", |args| {
            let factor = 10f64.powi(args.int(1).max(0));
            (args.num(0) * factor).floor() / factor
        })
        .method("formatSong", |host, _, args| score_key(host, args.str(0), &args[1]))
        .method("saveWeekScore", |host, this, args| {
            save_record(host, &this.child("weekScores")?, args).map(drop)
        })
        .method("saveScore", |host, this, args| {
            if let Some(key) =
                save_record(host, &this.child("songScores")?, args)?.filter(|_| args.num(3) >= 0.0)
            {
                this.child("songRating")?.set_entry(&key, &args[3]);
            }
            Ok(())
        });
}
