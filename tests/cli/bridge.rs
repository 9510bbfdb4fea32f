//! What the probes leave out: warnings, errors, dispatch rules, limits, and the bridge of a `.lua`.

use crate::support::{Output, Sandbox, run_script};

fn lscript(code: &str) -> Output {
    run_script("a.lscript", code, &["--seconds", "1"])
}

fn lua(code: &str) -> Output {
    run_script("a.lua", code, &["--seconds", "1"])
}

/// The line and text of each message of one kind.
fn placed(run: &Output, kind: &str) -> Vec<(u64, String)> {
    let json = run.json();
    let messages =
        json["messages"].as_array().unwrap().iter().filter(|message| message["kind"] == kind);
    messages
        .map(|it| (it["line"].as_u64().unwrap_or(0), it["text"].as_str().unwrap().to_owned()))
        .collect()
}

fn song_scripts(files: &[(&str, &str)], seconds: &str) -> Output {
    Sandbox::with(files).run(&["run", ".", "--seconds", seconds, "--format", "json"])
}

#[test]
fn each_silent_failure_gets_a_warning_on_its_line() {
    let run = lscript(
        "local sprite = FlxSprite:new()
         FlxTimer:new():start(1, function() end)
         sprite.color = 0xFFFF0000
         ClientPrefs.noSuchThing = 1
         global.list = { 1 }; global.list[5] = 2
         sprite.flipX = 'true'
         sprite.cameras = game.camHUD
         global.key = nil",
    );
    let expected = [
        (2, "never calls"),
        (3, "0xFFFF0000"),
        (4, "dropped"),
        (5, "appends"),
        (6, "'true'"),
        (7, "a list"),
        (8, "number 0"),
    ];
    let warnings = placed(&run, "warning");
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for ((line, text), (expected_line, words)) in warnings.iter().zip(expected) {
        assert!(*line == expected_line && text.contains(words), "{line}: {text}");
    }
    assert_eq!(run.code, 0);
}

#[test]
fn an_error_has_its_line_and_is_listed_once_however_often_it_repeats() {
    let run = lscript(
        "function onUpdate()\n local nothing\n nothing.x = 1\nend\nfunction onCreate() error({}) end",
    );
    let errors = placed(&run, "error");
    assert_eq!((errors[0].0, errors[1].0, errors.len()), (5, 3, 2));
    assert!(
        errors[0].1.ends_with("unknown error")
            && errors[1].1.ends_with("attempt to index nil with 'x'")
    );
    assert_eq!(run.json()["messages"][1]["count"], 60);
    assert_eq!(run.code, 1);
}

#[test]
fn a_script_whose_body_fails_is_closed_and_the_others_run() {
    let run = song_scripts(
        &[
            ("scripts/a.lscript", "function onCreatePost() print('a') end error('early')"),
            ("scripts/b.lua", "function ("),
            ("scripts/c.lscript", ""),
            ("scripts/d.lscript", "function onCreatePost() print('d') end"),
        ],
        "0",
    );
    assert_eq!(run.messages("print"), ["d"]);
    let errors = run.messages("error");
    assert!(
        errors[0].starts_with("Failed to run script")
            && errors[1].starts_with("Failed to parse script")
    );
    assert!(errors[2].ends_with("the script is empty"));
}

#[test]
fn an_engine_exception_ends_a_lua_callback_even_inside_pcall() {
    let run = lua("function onCreatePost()
             reached = pcall(setProperty, 'dad.nope', 1)
             debugPrint('after')
         end
         function onLoad() debugPrint(tostring(reached)) end");
    assert_eq!(run.messages("print"), ["nil"]);
    assert!(placed(&run, "error")[0].1.contains("Invalid field:nope"));
}

#[test]
fn after_199_exceptions_every_callback_of_a_lua_fails() {
    let code = "function onUpdate() frames = (frames or 0) + 1; debugPrint(frames); setProperty('nope', 1) end";
    let run = run_script("a.lua", code, &["--seconds", "5"]);
    assert_eq!(run.messages("print").last().unwrap(), "199");
    assert!(run.messages("error")[1].contains("C stack overflow"));
}

#[test]
fn this_in_a_lua_is_live_and_keeps_unknown_fields_to_itself() {
    let run = lua(
        "function onCreatePost()
             this.dad.x = 12
             this.mine = 'kept'
             debugPrint(getProperty('dad.x'), this.mine, getProperty('mine'), type(rawget(this, '__pklua_ref')))
             debugPrint(type(__pklua_index), ' ', type(__lscript_index), ' ', tostring(camGame))
         end",
    );
    assert_eq!(run.messages("print"), ["12kept0number", "function nil nil"]);
}

#[test]
fn overwriting_a_global_that_the_bridge_uses_breaks_it() {
    for code in ["__lscript_index = 1; print(game.health)", "type = 'x'; FlxSprite:new()"] {
        let run = lscript(code);
        assert!(run.messages("error")[0].contains("attempt to call"), "{code}");
    }
}

#[test]
fn only_whitelisted_names_reach_a_lscript() {
    let run = lscript(
        "function mine() print('mine') end
         function onEventSet(step) print('set', step) return 'answer' end
         function onCreatePost() game:callOnLScripts('mine', {}); print(game:callOnLScripts('onEventSet', { 3 })) end",
    );
    assert_eq!(run.messages("print"), ["set 3", "answer"]);
    assert!(run.messages("error")[0].contains("not a dispatchable callback"));
}

#[test]
fn scripts_pause_resume_and_stop_and_share_no_globals() {
    let run = song_scripts(
        &[
            (
                "scripts/a.lscript",
                "shared = 1\nfunction onCountdownTick(n) print('a', n); if n == 0 then pauseScript() end end",
            ),
            (
                "scripts/b.lscript",
                "function onCountdownTick(n)
                     if n == 2 then print(setScriptPaused('a', false), shared == nil) end
                     if n == 3 then game.lscriptArray[1]:stop() end
                 end",
            ),
        ],
        "4",
    );
    assert_eq!(run.messages("print"), ["a 0", "true true", "a 3"]);
}

#[test]
fn injected_globals_stay_nil_until_another_lscript_loads() {
    let early = (
        "scripts/early.lscript",
        "function onCreatePost() print(boyfriend == nil, game.boyfriend == nil) end",
    );
    assert_eq!(song_scripts(&[early], "0").messages("print"), ["true false"]);
    assert_eq!(
        song_scripts(&[early, ("data/built-in/late.lscript", "-- loads")], "0").messages("print"),
        ["false false"]
    );
}

#[test]
fn add_goes_behind_the_characters_while_loading_and_on_top_afterwards() {
    let run = lscript(
        "local early, late = FlxSprite:new(), FlxSprite:new()
         add(early)
         function onCreatePost()
             add(late)
             local order = game.members
             print(order:indexOf(game.gfGroup) - order:indexOf(early), order:indexOf(late) == #order - 1)
         end",
    );
    assert_eq!(run.messages("print"), ["1 true"]);
}

#[test]
fn a_tween_of_a_missing_field_crashes_the_game_and_blames_its_line() {
    let run = lscript("local sprite = FlxSprite:new()\nFlxTween.tween(sprite, { nope = 1 }, 1)");
    assert_eq!(run.json()["end"], "crash");
    let (line, text) = &placed(&run, "error")[0];
    assert!(*line == 2 && text.contains("does not have the property \"nope\""));
}

#[test]
fn an_error_and_an_endless_loop_are_given_their_lines() {
    let code =
        "function onCreate()\n error({})\nend\nfunction onCreatePost()\n while true do end\nend";
    let run = song_scripts(&[("scripts/a.lua", code)], "1").json();
    let lines: Vec<_> = run["messages"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
    assert_eq!(lines, [2, 5]);
}

#[test]
fn only_the_script_that_runs_away_is_stopped() {
    let helper = "function help() end function onUpdate() debugPrint('helper') close() end";
    let caller = "function onCreatePost() callOnLuas('spin') debugPrint('caller') end";
    let runaway = "function spin() while true do callOnLuas('help') for _ = 1, 1000 do end end end";
    let scripts =
        [("scripts/a.lua", caller), ("scripts/b.lua", runaway), ("scripts/c.lua", helper)];
    let run = song_scripts(&scripts, "1");
    assert_eq!(run.messages("print"), ["caller", "helper"]);
    assert_eq!(run.messages("error").len(), 1);
}

#[test]
fn a_runaway_script_is_stopped_and_the_song_goes_on() {
    for (code, words) in [
        ("while true do pcall(function() while true do end end) end", "loop forever"),
        ("local all = {} while true do all[#all + 1] = string.rep('x', 1e6) .. #all end", "memory"),
        ("global.list = { [1e9] = 1 }", "memory"),
        (
            "function onEvent() for _ = 1, 2 do game:triggerEventNote('again', '', '') end end onEvent()",
            "loop forever",
        ),
    ] {
        let run = song_scripts(
            &[
                ("scripts/a.lscript", code),
                ("scripts/b.lscript", "function onCreatePost() print('b') end"),
            ],
            "1",
        );
        assert!(
            run.messages("error")
                .iter()
                .any(|text| text.contains("stopped") && text.contains(words)),
            "{code}"
        );
        assert_eq!(run.messages("print"), ["b"]);
    }
}

#[test]
fn counted_loops_that_only_freeze_the_game_are_cut_short_and_the_script_goes_on() {
    let script = |work: &str| {
        format!(
            "function onCreate()\n for i = 1, 1e5 do for j = 1, 1e5 do {work} end end\n debugPrint('end')\nend
            function onCreatePost() debugPrint('alive') end"
        )
    };
    let run = song_scripts(&[("scripts/a.lua", &script(""))], "1");
    assert_eq!((run.messages("error"), run.messages("print")), (vec![], vec!["alive".to_owned()]));
    assert!(run.messages("warning").iter().any(|text| text.contains("freezes until they end")));
    assert!(run.json()["not_simulated"].to_string().contains("the rest of a callback"));
    let run = song_scripts(&[("scripts/a.lua", &script("runHaxeCode('while (true) {}')"))], "1");
    assert!(run.messages("error")[0].contains("loop forever"));
}

#[test]
fn things_that_contain_themselves_are_errors_not_overflows() {
    let table = lscript("local loop = {}; loop[1] = loop; global.loop = loop");
    assert!(table.messages("error")[0].contains("stack overflow"));
    let array = lscript(
        "global.list = { 1 }; global.list[2] = global.list; print(#tostring(global.list) > 0)",
    );
    assert_eq!(array.messages("print"), ["true"]);
    let group = lscript(
        "local a, b = FlxTypedGroup:new(), FlxTypedGroup:new(); a:add(b); b:add(a); game:add(a)",
    );
    assert_eq!(group.json()["end"], "crash");
}

#[test]
fn a_seed_decides_the_random_numbers_and_the_clock_is_simulated() {
    let code =
        "print(math.random(1e9), FlxG.random:int(0, 1e9)); print(os.date('%Y-%m-%d'), os.clock())";
    let printed =
        |seed| run_script("a.lscript", code, &["--seconds", "0", "--seed", seed]).messages("print");
    assert_eq!(printed("1"), printed("1"));
    assert_ne!(printed("1")[0], printed("2")[0]);
    assert_eq!(printed("1")[1], "2026-06-01 0");
}

#[test]
fn a_property_has_its_accessor_methods() {
    let run = lscript("game:set_songSpeed(3); print(game.songSpeed, game.set_health == nil)");
    assert_eq!(run.messages("print"), ["3 true"]);
}
