//! Score, health, rating and the two bars.

use super::{Functions, es};
use crate::host::{Host, Obj, Outcome};

pub fn colour_bar(host: &Host, bar: &Obj, empty: i32, filled: i32) -> Outcome {
    host.invoke(bar, "createFilledBar", &[empty.into(), filled.into()])?;
    host.invoke(bar, "updateBar", &[]).map(drop)
}

pub(super) fn register(functions: &mut Functions) {
    let counters = [
        ("Score", "songScore"),
        ("Misses", "songMisses"),
        ("Hits", "songHits"),
        ("Health", "health"),
    ];
    for (noun, field) in counters {
        functions.add(&format!("get{noun}"), move |host, _| host.get(&host.game()?, field));
        for (verb, is_relative) in [("set", false), ("add", true)] {
            functions.add(&format!("{verb}{noun}"), move |host, call| {
                let game = host.game()?;
                let base = if is_relative { host.get_num(&game, field)? } else { 0.0 };
                host.set(&game, field, base + call.num(0))?;
                if field == "health" {
                    Ok(())
                } else {
                    host.invoke(&game, "RecalculateRating", &[]).map(drop)
                }
            });
        }
    }
    for (name, field) in [
        ("setRatingPercent", "ratingPercent"),
        ("setRatingName", "ratingName"),
        ("setRatingFC", "ratingFC"),
    ] {
        functions.add(name, move |host, call| host.set(&host.game()?, field, &call[0]));
    }
    functions
        .add("setHealthBarColors", |host, call| {
            if call.form.is_some() {
                return es::colour_health_bar(host, call);
            }
            let Some(game) = call.song() else { return Ok(()) };
            colour_bar(
                host,
                &game.child("healthBar")?,
                call.colour(call.str(0)),
                call.colour(call.str(1)),
            )
        })
        .add("setTimeBarColors", |host, call| {
            colour_bar(
                host,
                &host.game()?.child("timeBar")?,
                call.colour(call.str(1)),
                call.colour(call.str(0)),
            )
        });
}
