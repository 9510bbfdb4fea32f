//! Migrated scripts behave as their originals do, down to the frame.

use crate::support::{Sandbox, repository};

/// The time and text of each message of a run.
fn messages(sandbox: &Sandbox, arguments: &[&str]) -> Vec<(String, String)> {
    let report = sandbox.run(&[&["run", "--format", "json"], arguments].concat()).json();
    let messages = report["messages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|message| message["kind"] != "warning");
    messages
        .map(|message| (message["time"].to_string(), message["text"].as_str().unwrap().to_owned()))
        .collect()
}

/// Migrates all but the files named `kept*`, and gives what was printed both before and after.
fn prints_alike(files: &[(&str, &str)], run: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::with(files);
    let before = messages(&sandbox, run);
    let moving: Vec<_> = files
        .iter()
        .map(|(path, _)| *path)
        .filter(|path| path.ends_with(".lua") && !path.contains("kept"))
        .collect();
    let migration = sandbox
        .run(&[&["migrate", "--no-verify", "--no-repair", "--unsafe"], &moving[..]].concat());
    assert_eq!(migration.code, 0, "{}{}", migration.stdout, migration.stderr);
    let run: Vec<_> = run.iter().map(|argument| argument.replace(".lua", ".lscript")).collect();
    assert_eq!(
        messages(&sandbox, &run.iter().map(String::as_str).collect::<Vec<_>>()),
        before,
        "{}",
        files[0].0
    );
    before.into_iter().map(|(_, text)| text).collect()
}

fn in_song(files: &[(&str, &str)]) -> Vec<String> {
    prints_alike(files, &[files[0].0, "--seconds", "6"])
}

const REPORT: &str =
    "function onTweenCompleted(tag) debugPrint(tag, ' ', getProperty('dad.x')) end";

#[test]
fn the_shared_cases_print_the_same_after_migration() {
    for entry in std::fs::read_dir(repository().join("tests/cases/run")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "lua") {
            let (name, text) = (
                path.file_name().unwrap().to_str().unwrap(),
                std::fs::read_to_string(&path).unwrap(),
            );
            assert!(!prints_alike(&[(name, &text)], &[name, "--seconds", "15"]).is_empty());
        }
    }
}

#[test]
fn a_handler_that_restarts_a_tween_which_ended_with_its_own_silences_that_end() {
    let script = "
        function onCreatePost()
            doTweenX('a', 'dad', 10, 0.5, 'quadOut')
            doTweenY('b', 'dad', 10, 0.5, 'quadOut')
        end
        function onTweenCompleted(tag)
            debugPrint(tag, ' ', getProperty('dad.y'))
            if not restarted then doTweenY(tag == 'a' and 'b' or 'a', 'dad', 20, 0.25) end
            restarted = true
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["b 10", "a 20"]);
}

#[test]
fn a_tween_started_from_another_scripts_update_keeps_its_pace() {
    let trigger =
        "function onUpdate() n = (n or 0) + 1; if n == 5 then triggerEvent('Go', '', '') end end";
    let mover = "
        function onEvent() doTweenX('a', 'dad', 500, 0.05, 'sineIn'); left = 5 end
        function onUpdatePost() if (left or 0) > 0 then left -= 1; debugPrint(getProperty('dad.x')) end end";
    let prints = in_song(&[("m/scripts/a.lua", trigger), ("m/scripts/b.lua", mover)]);
    assert_eq!((prints.len(), prints[4].as_str()), (5, "500"));
}

#[test]
fn a_tween_that_a_timer_starts_moves_in_the_same_frame() {
    let script = "runTimer('t', 0.1, 2)\nfunction onTimerCompleted(tag, loops, left) doTweenX('x' .. left, 'dad', left, left * 0.05 + 0.001, 'cubeIn') end\n";
    assert_eq!(in_song(&[("a.lua", &format!("{script}{REPORT}"))]), ["x1 1", "x0 0"]);
}

#[test]
fn duration_zero_never_ends_and_strings_count_as_numbers() {
    let script =
        "doTweenX('never', 'dad', 1, 0, 'quadIn')\ndoTweenX(7, 'dad', '250', '0.2', ' QuadIn')\n";
    assert_eq!(in_song(&[("a.lua", &format!("{script}{REPORT}"))]), ["7 250"]);
}

#[test]
fn a_pause_stops_a_tween_in_the_middle() {
    let script = format!(
        "function onSongStart() doTweenX('a', 'dad', 9, 1, 'backOut') end\nfunction onResume() debugPrint('on') end\n{REPORT}"
    );
    let files = [("a.lua", script.as_str()), ("keys.txt", "3.5 pause\n5 accept\n")];
    assert_eq!(
        prints_alike(&files, &["a.lua", "--seconds", "7", "--inputs", "keys.txt"]),
        ["on", "a 9"]
    );
}

#[test]
fn completions_reach_scripts_of_both_kinds() {
    let listener = "function onTimerCompleted(tag) if tag == 'go' then debugPrint('heard') end end";
    let files = [
        ("m/scripts/a.lua", "runTimer('go', 0.5)"),
        ("m/scripts/b.lua", listener),
        ("m/scripts/kept.lua", listener),
    ];
    assert_eq!(in_song(&files), ["heard", "heard"]);
}

#[test]
fn a_script_stays_if_a_kept_one_would_no_longer_overwrite_its_field() {
    let write = |value: u8| format!("function onUpdate() setProperty('dad.x', {value}) end");
    let sandbox = Sandbox::with(&[("m/scripts/a.lua", &write(1)), ("m/scripts/b.lua", &write(2))]);
    let alone = sandbox.run(&["migrate", "m/scripts/a.lua", "--format", "json"]).json();
    assert_eq!([&alone["files"][0]["status"], &alone["files"][0]["verdict"]], ["kept", "differs"]);
    assert_eq!(sandbox.run(&["migrate", "m"]).code, 0);
}

#[test]
fn a_state_keeps_its_own_tags_and_cameras() {
    let script = "
        function onCreate()
            makeLuaSprite('logo', '', 1, 2)
            addLuaSprite('logo')
            setCam('logo', 'hud')
            doTweenX('in', 'logo', 40, 0.2, 'quadOut')
        end
        function onTweenCompleted(tag) debugPrint(getProperty('logo.x'), ' ', getProperty('camGame.scroll.x')) end";
    let prints = prints_alike(
        &[("m/states/TitleState.lua", script)],
        &["m", "--state", "TitleState", "--seconds", "1"],
    );
    assert_eq!(prints, ["40 -640"]);
}

#[test]
fn an_earlier_script_sees_this_frames_value_of_a_later_ones_tween() {
    let watcher = "function onUpdate() n = (n or 0) + 1; if n <= 4 then debugPrint(getProperty('dad.x')) end end";
    let mover = "function onCreatePost() doTweenX('a', 'dad', 500, 0.04, 'quadOut') end";
    assert_eq!(in_song(&[("m/scripts/a.lua", watcher), ("m/scripts/b.lua", mover)])[3], "500");
}

#[test]
fn a_tag_from_an_event_value_with_a_dot_is_lost_in_both() {
    let script = "
        function onCreatePost() triggerEvent('Show', '0.5', '') end
        function onEvent(name, tag)
            makeLuaSprite(tag, '')
            addLuaSprite(tag, true)
            debugPrint(getObjectOrder('05'))
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["-1"]);
}

#[test]
fn a_path_reads_the_length_of_a_text_and_the_name_of_an_animation() {
    let script = "function onCreatePost()
        makeLuaText('t', 'héllo', 0, 0, 0)
        makeLuaSprite('still', '', 0, 0)
        debugPrint(getProperty('t.text.length'), ' ', getProperty('none.text.length'))
        debugPrint(getProperty('dad.animation.curAnim.name'), ' ', getProperty('still.animation.curAnim.name'))
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["5 0", "idle 0"]);
}

#[test]
fn a_tag_with_a_fraction_is_not_found_again() {
    let script = "function onCreatePost()
        for _, step in { 1, 0.5 } do
            local time = getSongPosition() * 0 + step
            makeLuaSprite('ghost' .. time, '', 7, 0)
            debugPrint(getProperty('ghost' .. time .. '.x'))
        end
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["7", "0"]);
}

#[test]
fn a_linear_tween_moves_before_a_kept_script_reads_it() {
    let mover = format!(
        "function onCreatePost() doTweenX('a', 'dad', '160px', 0.05); doTweenY('b', 'dad', 0, 1, 'quadIn') end {REPORT}"
    );
    let reader = "function onUpdate() n = (n or 0) + 1; if n < 3 then debugPrint(getProperty('dad.x')) end end";
    let prints = in_song(&[("m/scripts/a.lua", &mover), ("m/scripts/kept.lua", reader)]);
    assert_eq!(prints[2..], ["a 160", "b 160"]);
}

#[test]
fn a_linear_tween_to_nil_goes_to_zero() {
    let code =
        format!("function onCreatePost() doTweenX('a', 'dad', misspelt, 1, 'linear') end {REPORT}");
    assert_eq!(in_song(&[("a.lua", &code)]), ["a 0"]);
}

#[test]
fn a_value_that_turns_out_nil_is_shown_and_passed_on_as_zero() {
    let code = "local words = {}
        function onCreatePost()
            makeLuaText('line', words.first, 100, 0, 0)
            debugPrint(getTextString('line'))
            triggerEvent('Say', words.second, 'b')
        end
        function onEvent(_, value) debugPrint(value) end";
    assert_eq!(in_song(&[("a.lua", code)]), ["0", "0"]);
}

#[test]
fn a_blank_event_value_can_be_a_tag() {
    let code = "function onCreatePost() triggerEvent('Show', '', '') end
        function onEvent(_, tag)
            makeLuaSprite(tag, nil, 7, 0)
            addLuaSprite(tag, true)
            debugPrint(getProperty(tag .. '.x'), ' ', getProperty(tag .. '.wasAdded'))
        end";
    assert_eq!(in_song(&[("a.lua", code)]), ["7 true"]);
}

#[test]
fn a_later_scripts_timer_ends_before_an_earlier_ones_update() {
    let listener = "function onTimerCompleted(tag) if tag == 'ring' then rang = true end end
        function onUpdate() if rang then rang = false debugPrint('heard') end end";
    let sender = "function onCreatePost() runTimer('ring', 1) end";
    let files = [("mod/scripts/a.lua", listener), ("mod/scripts/b.lua", sender)];
    assert_eq!(in_song(&files), ["heard"]);
}

#[test]
fn a_tween_overwrites_what_another_scripts_timer_wrote_in_that_frame() {
    let timer = "function onCreatePost() runTimer('reset', 0.5) end
        function onTimerCompleted() setProperty('dad.x', -7) debugPrint('reset') end";
    for ease in ["linear", "quadOut"] {
        let tween = format!(
            "function onCreatePost() doTweenX('walk', 'dad', 900, 2, '{ease}') end
            function onUpdatePost() if getProperty('dad.x') == -7 then debugPrint('jumped') end end"
        );
        for [first, second] in [[timer, &tween], [&tween, timer]] {
            let files = [("mod/scripts/a.lua", first), ("mod/scripts/b.lua", second)];
            assert_eq!(in_song(&files), ["reset"]);
        }
    }
}

#[test]
fn rival_tweens_follow_an_order_that_changed_at_the_end_of_the_frame() {
    let script = "
        function onCreatePost()
            doTweenY('first', 'dad', 0, 5, 'quadIn')
            doTweenX('a', 'dad', 500, 1, 'quadOut')
            doTweenX('b', 'dad', -500, 1, 'quadOut')
        end
        function onUpdatePost()
            n = (n or 0) + 1
            if n == 3 then cancelTween('first') end
            if n == 3 or n == 4 then debugPrint(getProperty('dad.x') > 100) end
        end";
    let prints = in_song(&[("a.lua", script)]);
    assert_ne!(prints[0], prints[1]);
}

#[test]
fn rival_tweens_follow_an_order_that_a_timer_changed_in_this_frame() {
    let script = "
        function onCreatePost()
            doTweenY('first', 'dad', 0, 5, 'quadIn')
            doTweenX('a', 'dad', 500, 1, 'quadOut')
            doTweenX('b', 'dad', -500, 1, 'quadOut')
            runTimer('t', 0.1)
        end
        function onTimerCompleted() cancelTween('first') end
        function onUpdatePost()
            local isRight = getProperty('dad.x') > 100
            if isRight ~= wasRight then debugPrint(isRight) end
            wasRight = isRight
        end";
    assert_eq!(in_song(&[("a.lua", script)])[..2], ["false", "true"]);
}

#[test]
fn rival_tweens_follow_an_order_that_a_key_changed_between_frames() {
    let kept = "function onCreatePost() doTweenY('first', 'dad', 0, 50, 'quadIn') end
        function goodNoteHit() if curBeat > 3 then cancelTween('first') end end";
    let script = "
        function onBeatHit()
            if curBeat == 3 then
                doTweenX('a', 'dad', 5000, 50, 'quadOut')
                doTweenX('b', 'dad', -5000, 50, 'quadOut')
            end
        end
        function onCreatePost() setPropertyFromClass('backend.ClientPrefs', 'scoreZoom', false) end
        function onUpdatePost()
            local isRight = getProperty('dad.x') > 100
            if isRight ~= wasRight then debugPrint(isRight) end
            wasRight = isRight
        end";
    let files = [("mod/scripts/a.lua", script), ("mod/scripts/kept.lua", kept)];
    let prints = prints_alike(&files, &[files[0].0, "--seconds", "12"]);
    assert_eq!(prints[..2], ["false", "true"]);
}

#[test]
fn a_write_whose_result_is_used_runs_only_where_it_did() {
    let script = "
        local function move(axis, to)
            return axis == 'x' and setProperty('dad.x', to) or setProperty('none.y', to) and 'lost'
        end
        local function fade() return doTweenAlpha('a', 'dad', 0, 0.1) end
        function onCreatePost()
            debugPrint(move('x', 5), ' ', move('y', 6), ' ', fade())
            debugPrint(getProperty('dad.x'))
            if true then return close() end
        end
        function onUpdate() debugPrint('open') end";
    assert_eq!(in_song(&[("a.lua", script)]), ["true lost 0", "5"]);
}

#[test]
fn a_tween_that_ends_leaves_the_order_of_rivals_as_the_engine_does() {
    for (ease, starter) in [("quadIn", "Tween"), ("linear", "Tween"), ("quadIn", "Timer")] {
        let timer = if starter == "Timer" { "runTimer('first', 0.1)" } else { "" };
        let script = format!(
            "function onCreatePost()
                doTweenY('first', 'dad', 0, 0.1, '{ease}') {timer}
                doTweenX('a', 'dad', 5000, 1, 'quadOut')
            end
            function on{starter}Completed(tag)
                if tag == 'first' then doTweenX('b', 'dad', -5000, 1, 'quadOut') end
            end
            function onUpdate()
                n = (n or 0) + 1
                if n == 11 then debugPrint(getProperty('dad.x') > 1200) end
            end"
        );
        assert_eq!(in_song(&[("a.lua", &script)]), ["true"], "`b` takes the place before `a`");
    }
}

#[test]
fn an_event_from_an_earlier_scripts_update_sees_this_frames_tween() {
    let tweening = "function onCreatePost() doTweenX('t', 'dad', 500, 1, 'quadIn') end
        function onEvent(name)
            if name == 'Halt' then cancelTween('t') debugPrint(getProperty('dad.x')) end
        end";
    for trigger in
        ["triggerEvent('Halt', '', '')", "runHaxeCode([[game.triggerEventNote('Halt', '', '');]])"]
    {
        let kept =
            format!("function onUpdate() n = (n or 0) + 1 if n == 30 then {trigger} end end");
        let files = [("mod/scripts/z.lua", tweening), ("mod/scripts/kept.lua", &kept)];
        assert_eq!(in_song(&files).len(), 1, "{trigger}");
    }
}

#[test]
fn a_timer_keeps_a_linear_tween_from_the_engine_only_if_it_meets_it() {
    let script = |handler: &str| {
        format!(
            "function onCreatePost() doTweenX('t', 'dad', 500, 1, 'linear') runTimer('ring', 0.5) end
            function onTimerCompleted() {handler} end
            function onEvent() debugPrint(getProperty('dad.x')) end
            function onSongStart() debugPrint(getProperty('dad.x')) end"
        )
    };
    let kept = "function onUpdate() n = (n or 0) + 1 if n == 9 then debugPrint(getProperty('dad.x')) end end";
    let unrelated = script("setProperty('boyfriend.x', 1)");
    assert_eq!(
        in_song(&[("mod/scripts/a.lua", &unrelated), ("mod/scripts/kept.lua", kept)]).len(),
        2
    );
    for handler in [
        "cancelTween('t')",
        "doTweenY('t', 'boyfriend', 0, 1)",
        "debugPrint(getProperty('dad.x'))",
        "triggerEvent('Look', '', '')",
    ] {
        assert!(!in_song(&[("a.lua", &script(handler))]).is_empty());
    }
}

#[test]
fn a_later_scripts_handler_acts_before_an_earlier_ones_update() {
    for (update, handler, value) in [
        (
            "setProperty('defaultCamZoom', 2)",
            "setProperty('defaultCamZoom', 3)",
            "getProperty('defaultCamZoom')",
        ),
        (
            "setObjectOrder('healthBar', 2)",
            "setObjectOrder('iconP1', 0)",
            "getObjectOrder('healthBar')",
        ),
    ] {
        let earlier = format!(
            "function onUpdate() {update} end
            function onUpdatePost()
                local now = {value}
                if now ~= seen then seen = now debugPrint(now) end
            end"
        );
        let later = format!(
            "function onCreatePost() doTweenX('t', 'dad', 5, 1, 'quadIn') end
            function onTweenCompleted() {handler} end"
        );
        assert_eq!(
            in_song(&[("mod/scripts/a.lua", &earlier), ("mod/scripts/b.lua", &later)]),
            ["2"]
        );
    }
}

#[test]
fn the_rating_is_one_hit_behind_while_the_score_text_is_updated() {
    let script = "function show() debugPrint(rating, ' ', ratingName, ' ', ratingFC) end
        function onUpdateScore() show() end
        function goodNoteHit() show() end";
    let prints = prints_alike(&[("a.lua", script)], &["a.lua", "--seconds", "12"]);
    assert_eq!(prints[1..3], ["0 ? ", "1 Perfect!! SFC"]);
}

#[test]
fn every_variable_that_the_engine_updates_reads_the_same_in_each_callback() {
    let table =
        std::fs::read_to_string(repository().join("runtime/catalog/lua-globals.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let updated = rows.filter(|row| !row[3].starts_with("never") && row[4].contains('.'));
    let values: Vec<_> = updated.map(|row| format!("tostring({})", row[0])).collect();
    assert!(values.len() > 20);
    let callbacks = "onCreate onCreatePost onStartCountdown onCountdownStarted onCountdownTick \
        onSongStart onUpdate onUpdatePost onStepHit onBeatHit onSectionHit onMoveCamera onSpawnNote \
        goodNoteHit opponentNoteHit onRecalculateRating onUpdateScore";
    for callback in callbacks.split_whitespace() {
        let script =
            format!("function {callback}() debugPrint({}) end", values.join(" .. ' ' .. "));
        let path = "mod/scripts/a.lua";
        let prints = prints_alike(&[(path, &script)], &[path, "--seconds", "12", "--fps", "20"]);
        assert!(!prints.is_empty(), "{callback}");
    }
}

#[test]
fn the_decimal_beat_is_the_last_frames_in_a_beat_callback() {
    let script = "function onBeatHit() debugPrint(curDecBeat < curBeat, ' ', curDecStep) isDue = true end
        function onUpdatePost() if isDue then debugPrint(curDecBeat < curBeat) end isDue = false end";
    let prints = in_song(&[("a.lua", script)]);
    assert!(prints[0].starts_with("true ") && prints[1] == "false", "{prints:?}");
}

#[test]
fn botplay_that_a_script_turns_on_shows_after_the_next_update() {
    let script =
        "function onCreatePost() setProperty('cpuControlled', true) debugPrint(botPlay) end
        function onSongStart() debugPrint(botPlay) end";
    assert_eq!(in_song(&[("a.lua", script)]), ["false", "true"]);
}

#[test]
fn rival_tweens_of_two_scripts_move_in_the_engines_order() {
    let watch =
        "function onUpdatePost() debugPrint(string.format('%.6f', getProperty('dad.x'))) end";
    for (old_ease, new_ease) in
        [("quadOut", "bounceIn"), ("linear", "quadIn"), ("quadIn", "linear")]
    {
        let old =
            format!("function onCreatePost() doTweenX('old', 'dad', 900, 5, '{old_ease}') end");
        let new =
            format!("function onBeatHit() doTweenX('new', 'dad', -900, 0.3, '{new_ease}') end");
        for [first, second] in [[&old, &new], [&new, &old]] {
            let files = [
                ("mod/scripts/a.lua", first.as_str()),
                ("mod/scripts/b.lua", second),
                ("mod/scripts/c.lua", watch),
            ];
            assert!(in_song(&files).iter().any(|x| x == "-900.000000"));
        }
    }
}

#[test]
fn haxe_sets_a_point_of_an_object_that_the_interpreter_holds() {
    let script = "function onCreatePost() runHaxeCode('hero = game.dad;') end
        function onSongStart()
            runHaxeCode('trace(hero); hero.scale.set(2, 3);')
            debugPrint(getProperty('dad.scale.y'))
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["3"]);
    let sandbox = Sandbox::with(&[("a.lua", script)]);
    assert!(sandbox.run(&["migrate", "a.lua", "--diff"]).stdout.contains("hero.scale:set(2, 3)"));
}

#[test]
fn a_timer_reads_a_field_before_an_earlier_script_moves_it() {
    let timer = "function onCreatePost() runTimer('look', 0.5) end
        function onTimerCompleted() debugPrint(getProperty('dad.x')) end";
    for mover in [
        "function onUpdate() n = (n or 0) + 1 setCharacterX('dad', n) end",
        "function onUpdate() n = (n or 0) + 1 setProperty('dad.x', n) end",
        "function onCreatePost() doTweenX('walk', 'dad', 600, 1, 'linear') end",
    ] {
        assert_eq!(in_song(&[("mod/scripts/a.lua", mover), ("mod/scripts/b.lua", timer)]).len(), 1);
    }
}

#[test]
fn rival_tweens_follow_an_order_that_a_later_script_changed_between_frames() {
    let rivals = "
        function onBeatHit()
            if curBeat == 3 then
                doTweenX('a', 'dad', 5000, 50, 'quadOut')
                doTweenX('b', 'dad', -5000, 50, 'quadOut')
            end
        end
        function onCreatePost() setPropertyFromClass('backend.ClientPrefs', 'scoreZoom', false) end
        function onUpdatePost()
            local isRight = getProperty('dad.x') > 100
            if isRight ~= wasRight then debugPrint(isRight) end
            wasRight = isRight
        end";
    let later = "function onCreatePost() doTweenY('first', 'gf', 0, 50, 'linear') end
        function onUpdatePost() if curBeat == 4 then cancelTween('first') end end";
    let files = [("mod/scripts/a.lua", rivals), ("mod/scripts/b.lua", later)];
    assert_eq!(prints_alike(&files, &[files[0].0, "--seconds", "12"])[..2], ["false", "true"]);
}
