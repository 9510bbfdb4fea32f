//! Migrated tweens and timers act as the engine's do, down to the frame.

use crate::lowering::{in_song, prints_alike};

const REPORT: &str =
    "function onTweenCompleted(tag) debugPrint(tag, ' ', getProperty('dad.x')) end";

/// Prints whenever the other of two tweens takes the lead.
const RIVALS: &str = "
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
fn an_earlier_script_sees_this_frames_value_of_a_later_ones_tween() {
    let watcher = "function onUpdate() n = (n or 0) + 1; if n <= 4 then debugPrint(getProperty('dad.x')) end end";
    let mover = "function onCreatePost() doTweenX('a', 'dad', 500, 0.04, 'quadOut') end";
    assert_eq!(in_song(&[("m/scripts/a.lua", watcher), ("m/scripts/b.lua", mover)])[3], "500");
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
    let files = [("mod/scripts/a.lua", RIVALS), ("mod/scripts/kept.lua", kept)];
    let prints = prints_alike(&files, &[files[0].0, "--seconds", "12"]);
    assert_eq!(prints[..2], ["false", "true"]);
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
    let later = "function onCreatePost() doTweenY('first', 'gf', 0, 50, 'linear') end
        function onUpdatePost() if curBeat == 4 then cancelTween('first') end end";
    let files = [("mod/scripts/a.lua", RIVALS), ("mod/scripts/b.lua", later)];
    assert_eq!(prints_alike(&files, &[files[0].0, "--seconds", "12"])[..2], ["false", "true"]);
}

#[test]
fn rival_tweens_keep_their_order_in_the_frame_in_which_several_others_end() {
    let script = "
        function endsSoon() runHaxeCode('FlxTween.tween(game.gf, {x: 5}, 0.5);') end
        function onBeatHit()
            if curBeat ~= 2 then return end
            endsSoon() endsSoon()
            doTweenX('a', 'dad', 5000, 9, 'quadOut')
            doTweenX('b', 'dad', -5000, 9, 'quadOut')
            endsSoon()
        end
        function onCreatePost() setProperty('showRating', false) end
        function onUpdatePost() debugPrint(math.floor(getProperty('dad.x'))) end";
    let prints = in_song(&[("a.lua", script)]);
    assert!(prints.iter().any(|x| x.starts_with('-')));
}

#[test]
fn rival_tweens_keep_their_order_in_the_frame_in_which_an_update_stops_another() {
    let kept = "function onCreatePost() doTweenY('first', 'gf', 0, 50, 'linear') end
        function onUpdate() n = (n or 0) + 1 if n == 9 then cancelTween('first') end end";
    let rivals = "
        function onUpdatePost()
            n = (n or 0) + 1
            if n == 3 then
                doTweenX('a', 'dad', 5000, 9, 'quadOut')
                doTweenX('b', 'dad', -5000, 9, 'quadOut')
            end
            if n == 9 or n == 10 then debugPrint(getProperty('dad.x') > 100) end
        end";
    let files = [("mod/scripts/a.lua", rivals), ("mod/scripts/kept.lua", kept)];
    assert_eq!(in_song(&files), ["false", "true"]);
}

#[test]
fn tweens_that_no_handler_replaces_leave_the_list_with_the_engines_own() {
    let script = "
        function onCreatePost()
            doTweenY('first', 'dad', 0, 0.5, 'quadIn')
            runHaxeCode('FlxTween.tween(game.gf, {x: 5}, 0.5);')
            doTweenX('a', 'dad', 5000, 9, 'quadOut')
            doTweenX('b', 'dad', -5000, 9, 'quadOut')
        end
        function onTweenCompleted(tag) ended = tag end
        function onCountdownTick(tick) if tick == 1 then debugPrint(ended, getProperty('dad.x') > 100) end end";
    assert_eq!(in_song(&[("a.lua", script)]), ["firsttrue"]);
}

#[test]
fn rival_tweens_that_a_key_starts_after_stopping_another_keep_their_order() {
    let script = "
        function onCreatePost()
            setPropertyFromClass('backend.ClientPrefs', 'scoreZoom', false)
            doTweenY('old', 'gf', 0, 50, 'quadOut')
            doTweenX('other', 'gf', 0, 50, 'quadOut')
        end
        function goodNoteHit()
            if frames then return end
            frames = 0
            cancelTween('old')
            doTweenX('a', 'dad', 5000, 9, 'quadOut')
            doTweenX('b', 'dad', -5000, 9, 'quadOut')
        end
        function onUpdatePost()
            frames = frames and frames + 1
            if frames and frames < 3 then debugPrint(math.floor(getProperty('dad.x'))) end
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["99", "80"]);
}

#[test]
fn the_engine_runs_a_linear_colour_tween_so_that_a_kept_script_sees_it_move() {
    let tinter = "function onBeatHit()
        if curBeat == 1 then setProperty('dad.alpha', 0.6) doTweenColor('tint', 'dad', '0000FF', 0.05, 'linear') end
    end";
    let restarter = "function onTweenCompleted(tag)
        if not again then again = true doTweenColor(tag, 'dad', '0x80FF0000', 0.05) end
    end";
    let watcher = "function onUpdate()
        local now = getProperty('dad.color') .. ' ' .. getProperty('dad.alpha')
        if last and now ~= last then debugPrint(getSongPosition(), ' ', now) end
        last = now
    end";
    for (script, last_alpha) in
        [(tinter.to_owned(), 1.0), (format!("{tinter}\n{restarter}"), 128.0 / 255.0)]
    {
        let prints = in_song(&[("m/scripts/tint.lua", &script), ("m/scripts/kept.lua", watcher)]);
        let alpha: f64 = prints.last().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
        assert!(prints.len() >= 3 && (alpha - last_alpha).abs() < 1e-9, "{prints:?}");
    }
}
