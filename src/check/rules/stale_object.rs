use crate::analysis::{Act, Form, Namespace};
use crate::catalog::{self, Given, Moment};
use crate::check::context::{Context, Findings};
use crate::source::{Edit, Safety};

rule! {
    /// A global of a `.lscript`, such as `boyfriend`, that may stay `nil` or point at an old object.
    ///
    /// These globals are set when a `.lscript` loads. Global and stage scripts load before the
    /// characters and notes exist, so there the names are `nil` unless another `.lscript` happens
    /// to load later. After a "Change Character" event they still point at the old character.
    /// `game.boyfriend` is always right.
    "stale-object": Warning
}

const SWAP: &str = "Change Character";

fn check(cx: &Context, out: &mut Findings) {
    let swaps = std::cell::LazyCell::new(|| swaps_characters(cx));
    let loads_early = cx.load_moments().1 == Moment::Scenery;
    for access in cx
        .accesses
        .iter()
        .filter(|access| access.form == Form::Injected && !cx.runs_only_at_load(access.expr))
    {
        let step = &access.steps[0];
        let Some(global) = step
            .expr
            .and_then(|expr| cx.injected(expr))
            .filter(|global| global.given == Given::Pushed)
        else {
            continue;
        };
        let (name, from) = (global.name, catalog::exists_from(global.name));
        let problem = if loads_early && from > Some(Moment::Scenery) {
            "is nil in a global or stage script, unless another `.lscript` loads later"
        } else if from == Some(Moment::Characters)
            && cx
                .entries(access.expr)
                .callbacks()
                .any(|callback| !callback.name.starts_with("onCreate"))
            && *swaps
        {
            "still points at the old character after a \"Change Character\" event"
        } else {
            continue;
        };
        out.add(step.span, format!("`{name}` {problem}")).help(format!("write `game.{name}`")).fix(
            Safety::Safe,
            format!("`{name}` becomes `game.{name}`, the live object"),
            vec![Edit::insert(step.span.start(), "game.")],
        );
    }
}

fn swaps_characters(cx: &Context) -> bool {
    let files = cx.game_mod().files();
    let has_event = |chart: &std::sync::Arc<crate::project::Chart>| {
        files.events(chart).is_ok_and(|events| events.iter().any(|event| event.name == SWAP))
    };
    cx.summary.all(Namespace::Event, Act::Use).any(|event| event.name.exact() == Some(SWAP))
        || cx.script.index.charts_for(&cx.role).iter().any(has_event)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn a_song_script_is_stale_only_after_a_swap() {
        let script = "function onBeatHit() dad.alpha = 1 camHUD.alpha = 1 end";
        let chart = r#"{"song":{"song":"a","bpm":100,"speed":1,"notes":[],"events":[[0,[["Change Character","dad","gf"]]]]}}"#;
        expect("data/a/a.lscript", script);
        expect_in(&[
            ("data/a/a.lscript", &format!("{script} -- expect: stale-object old character")),
            ("data/a/a.json", chart),
        ]);
    }
}
