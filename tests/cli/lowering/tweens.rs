//! Tweens, timers and sounds after migration.

use super::{in_song, prints_alike};

const WATCH: &str = "function onUpdatePost()
    debugPrint(string.format('%.6f %.6f', getProperty('dad.x'), getProperty('dad.scale.y')))
end";

fn tween(options: &str) -> String {
    format!(
        "function onCreatePost() startTween('a b', 'dad', {{x = 500, ['scale.y'] = '2'}}, 0.5, {{{options}}}) end\n"
    )
}

#[test]
fn every_kind_moves_its_fields_as_before() {
    for kind in ["oneshot", "backward", "looping", "PingPong", "persist"] {
        for ease in ["'linear'", "'expo' .. tostring('In')"] {
            let options =
                format!("type = '{kind}', ease = {ease}, startDelay = 0.2, loopDelay = 0.1");
            let mut prints = in_song(&[("a.lua", &(tween(&options) + WATCH))]);
            prints.dedup();
            assert!(prints.len() > 20, "{options}");
        }
    }
}

#[test]
fn any_script_can_stop_it_by_its_tag() {
    for stop in ["cancelTween('a b')", "doTweenY('a b', 'gf', 0, 1, 'quadIn')"] {
        let stopper =
            format!("function onUpdatePost() n = (n or 0) + 1 if n == 5 then {stop} end end");
        for [first, second] in [["a", "b"], ["kept", "b"], ["a", "kept"]] {
            let names = [first, second].map(|name| format!("m/scripts/{name}.lua"));
            let mover = tween("ease = 'quadOut'");
            let files = [("m/scripts/z.lua", WATCH), (&names[0], &mover), (&names[1], &stopper)];
            let mut places = in_song(&files);
            places.dedup();
            assert_eq!(places.len(), 5, "{stop} in {second}");
        }
    }
}

#[test]
fn one_goes_on_during_a_pause() {
    let script =
        "function onSongStart() startTween('a', 'dad', {x = 9}, 1.2, {ease = 'quadIn'}) end
        function onResume() debugPrint(getProperty('dad.x')) end";
    let files = [("a.lua", script), ("keys.txt", "3.5 pause\n5 accept\n")];
    assert_eq!(prints_alike(&files, &["a.lua", "--seconds", "7", "--inputs", "keys.txt"]), ["9"]);
}

#[test]
fn its_options_are_evaluated_once_and_in_order() {
    let step = "n = 0 function step(value) n += 1 debugPrint(n, value) return value end\n";
    let script = step.to_owned()
        + &tween("startDelay = step(0.1), unknown = step(2), ease = step('quadIn')");
    assert_eq!(in_song(&[("a.lua", &script)]), ["10.1", "22", "3quadIn"]);
}

#[test]
fn its_handlers_are_called_by_name() {
    let handlers = "function began(tag, path) debugPrint(tag, ' ', path) end function ended() debugPrint(getProperty('dad.x')) end";
    let script = tween("onStart = 'began', onComplete = 'ended'") + handlers;
    assert_eq!(in_song(&[("a.lua", &script)]), ["tween_a_b dad", "500"]);
}

#[test]
fn tagged_ones_stop_for_a_pause_and_end_in_the_engines_order() {
    let script = "function onSongStart()
            doTweenX('first', 'dad', 300, 1, 'quadOut')
            doTweenX(2, 'dad', -300, 1, 'sineIn')
            doTweenColor('', 'boyfriend', '00FF80', 0.7, 'backOut')
            noteTweenY('note', 13, 200, 0.9)
            runTimer('timer', 0.3, 3)
            playSound('confirmMenu', 1, 'bell.1')
        end
        function onTweenCompleted(tag) debugPrint(tag, type(tag), getProperty('dad.x')) if tag == 'note' then cancelTween('first') end end
        function onTimerCompleted(tag, loops, left) debugPrint(tag, loops, left, getProperty('boyfriend.color')) end
        function onSoundFinished(tag) debugPrint(tag) end";
    let files = [("a.lua", script), ("keys.txt", "3.5 pause\n4 accept\n")];
    assert_eq!(prints_alike(&files, &["a.lua", "--seconds", "8", "--inputs", "keys.txt"]).len(), 7);
}
