//! What `modManager` does to receptors and notes.

use crate::support::{Output, Sandbox};

/// Runs `setup` once the modifiers exist, and `report` after the frame that reaches `step`.
fn play(setup: &str, step: u32, report: &str, options: &[&str]) -> Output {
    let script = format!(
        "local function r(n) return math.round(n * 100) / 100 end
        local function receptor(lane) return game.playerStrums.members[lane + 1] end
        function postModifierRegister() local m = game.modManager {setup} end
        local done
        function onUpdatePost()
            if done or game.curDecStep < {step} then return end
            done = true
            local m, left = game.modManager, receptor(0)
            {report}
        end"
    );
    let arguments = [&["run", "a.lscript", "--seconds", "6", "--format", "json"], options].concat();
    Sandbox::with(&[("a.lscript", &script)]).run(&arguments)
}

#[track_caller]
fn assert_prints(setup: &str, values: &str, expected: &str) {
    let output = play(setup, 1, &format!("print({values})"), &[]);
    assert_eq!(output.messages("print"), [expected], "{setup}\n{:?}", output.messages("error"));
}

#[test]
fn position_modifiers_move_the_receptors() {
    for (setup, expected) in [
        ("", "734 50"),
        ("m:setValue('flip', 1)", "1070 50"),
        ("m:setPercent('invert', 50)", "790 50"),
        ("m:setValue('opponentSwap', 1)", "102 50"),
        ("m:setValue('opponentSwap', 1, 1)", "734 50"),
        (
            "m:setValue('transformX', 5) m:setValue('transform0Y-a', 7) m:setValue('transform1Y', 9)",
            "739 57",
        ),
        ("m:setValue('reverse', 1.5) m:setValue('split', 1)", "734 310"),
        ("m:setValue('centered', 1)", "734 304"),
        ("m:setValue('beat', 1)", "694 50"),
        ("m:setValue('drunk', 1) m:setValue('drunkSpeed', -1)", "790 50"),
        ("m:setValue('centerrotateZ', math.pi)", "434 558"),
        ("m:setValue('localrotateY', math.pi)", "1070 50"),
        ("m:setValue('infinite', 0.5)", "659 177"),
        ("m:setValue('transformZ', -1)", "687 205"),
        ("m:setValue('flip', 1) m:setValue('flip', 0)", "734 50"),
        ("m:get('flip'):setValue(1)", "734 50"),
    ] {
        assert_prints(setup, "r(left.x), r(left.y)", expected);
    }
}

#[test]
fn downscroll_reverses_the_receptors() {
    let output = play("", 1, "print(left.y)", &["--set", "downScroll=true"]);
    assert_eq!(output.messages("print"), ["570"]);
}

#[test]
fn other_modifiers_change_scale_angle_and_the_shader() {
    let scale = "r(left.scale.x / left.defScale.x), r(left.scale.y / left.defScale.y)";
    assert_prints("m:setValue('mini', 0.5) m:setValue('stretch0', 1)", scale, "0.25 1");
    assert_prints(
        "m:setValue('confusion', 10) m:setValue('receptor0Angle', 5)",
        "left.angle, receptor(1).angle",
        "15 10",
    );
    assert_prints("m:setValue('dark', 0.75)", "left.colorSwap.daAlpha, left.alpha", "0.25 1");
    let shader =
        "r(game.notes.members[1].colorSwap.daAlpha), game.notes.members[1].colorSwap.flash";
    assert_prints("m:setValue('stealth', 0.75) m:setValue('noteAlpha', 0.5)", shader, "0.25 1");
}

#[test]
fn a_note_takes_the_modcharts_path_only_without_its_copy_flags() {
    let setup = "m:setValue('drunk', 1) m:setValue('drunkSpeed', -1) m:setValue('drunkOffset', -1)
        for i = 1, #game.unspawnNotes do game.unspawnNotes[i].copyX = COPY end";
    let follows = "(function(n) return n.x - n.offsetX == m:getBaseX(n.noteData, n.mustPress and 0 or 1) + 56 end)";
    let values = format!(
        "{}(game.notes.members[1])",
        follows.replace("n.x - n.offsetX", "r(n.x - n.offsetX)")
    );
    assert_prints(&setup.replace("COPY", "true"), &values, "true");
    assert_prints(&setup.replace("COPY", "false"), &values, "false");
}

#[test]
fn a_scripts_write_stays_as_an_offset_from_the_songs_start_on() {
    let write = "function onStepHit() if game.curStep == 2 then receptor(0).x += 30 m:setValue('transformX', 1) end end";
    for (setup, expected) in [("", "765"), ("m.composeExternals = false", "735")] {
        let setup = format!("{setup} receptor(0).x = 0 {write}");
        assert_eq!(play(&setup, 4, "print(left.x)", &[]).messages("print"), [expected]);
    }
}

#[test]
fn the_timeline_sets_and_eases_by_step() {
    let setup =
        "m:queueEase(2, 10, 'transformY', 100, 'quadIn', 0, 50) m:queueSetP(1, 'transformY', 2000)
        m:queueEase(2, 10, 'transformX', 8, 'QUADIN') m:queueSet(40, 'flip', 1)";
    let report = "local t = (game.curDecStep - 2) / 8
        print(r(m:getValue('transformY', 0) - 80 * t * t), m:getValue('transformY', 1))
        print(r(m:getValue('transformX', 1) / t), m:getValue('flip', 0))";
    assert_eq!(play(setup, 6, report, &[]).messages("print"), ["20 20", "8 0"]);
    assert_eq!(play(setup, 11, "print(left.x, left.y)", &[]).messages("print"), ["742 150"]);
}

#[test]
fn only_haxe_functions_run_from_the_timeline() {
    let setup = "m:queueFuncOnce(1, function() print('Lua') end)
        import('psych.script.HScripts') haxe = HScripts:new()
        haxe:execute([[ once = 0; last = 0;
            game.modManager.queueFuncOnce(1, (event, step) -> once++);
            game.modManager.queueFunc(1, 3, (event, step) -> last = event.progress); ]])";
    let report = "print(haxe:execute('[once, last > 0.9 && last <= 1]'))";
    assert_eq!(play(setup, 5, report, &[]).messages("print"), ["[1,true]"]);
}

#[test]
fn an_unknown_modifier_is_an_error_and_in_the_timeline_a_crash() {
    let direct = play("m:setValue('drnuk', 1)", 1, "", &[]);
    assert!(direct.messages("error")[0].contains("no modifier 'drnuk'"));
    assert_eq!(direct.json()["end"], "time-limit");
    assert_eq!(play("m:queueSet(1, 'drnuk', 1)", 1, "", &[]).json()["end"], "crash");
}
