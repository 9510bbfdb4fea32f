//! `startTween` after migration.

use crate::lowering::{in_song, prints_alike};
use crate::support::Sandbox;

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
        for ease in ["'linear'", "'backOut'", "'expo' .. tostring('In')"] {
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
fn a_linear_one_goes_on_during_a_pause() {
    let script = "function onSongStart() startTween('a', 'dad', {x = 9}, 1.2, {}) end
        function onResume() debugPrint(getProperty('dad.x')) end";
    let files = [("a.lua", script), ("keys.txt", "3.5 pause\n5 accept\n")];
    assert_eq!(prints_alike(&files, &["a.lua", "--seconds", "7", "--inputs", "keys.txt"]), ["9"]);
}

#[test]
fn an_ease_needs_unsafe_and_a_handler_keeps_the_script() {
    for (options, codes) in
        [("startDelay = 1", [0, 0]), ("ease = 'quadIn'", [1, 0]), ("onComplete = 'done'", [1, 1])]
    {
        let sandbox = Sandbox::with(&[("a.lua", &tween(options))]);
        let migrate = |flag| sandbox.run(&["migrate", "a.lua", "--diff", "--no-verify", flag]).code;
        assert_eq!(["--no-repair", "--unsafe"].map(migrate), codes, "{options}");
    }
}

#[test]
fn its_options_are_evaluated_once_and_in_order() {
    let step = "n = 0 function step(value) n += 1 debugPrint(n, value) return value end\n";
    let script = step.to_owned()
        + &tween("startDelay = step(0.1), unknown = step(2), ease = step('quadIn')");
    assert_eq!(in_song(&[("a.lua", &script)]), ["10.1", "22", "3quadIn"]);
}
