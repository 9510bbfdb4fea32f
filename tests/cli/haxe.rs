//! Haxe code in a playing song, and the library as Lua reaches it.

use crate::support::{Output, Sandbox};

fn play(scripts: &[(&str, &str)], options: &[&str]) -> Output {
    let sandbox = Sandbox::with(&[]);
    scripts.iter().for_each(|(name, code)| sandbox.write(format!("m/scripts/{name}"), code));
    let script = format!("m/scripts/{}", scripts[0].0);
    sandbox.run(&[&["run", &script, "--seconds", "2", "--format", "json"], options].concat())
}

#[test]
fn a_haxe_tween_eases_and_completes() {
    let script = "
        function onCreatePost()
            runHaxeCode([[
                game.dad.x = 0;
                FlxTween.tween(game.dad, {x: 100}, 1, {ease: FlxEase.quadOut, onComplete: function(_) {
                    game.callOnLuas('arrived', [game.dad.x]);
                }});
                new FlxTimer().start(0.49, _ -> setVar('half', game.dad.x));
            ]])
        end
        function arrived(x) debugPrint(x, ' ', math.abs(getProperty('half') - 75) < 2) end";
    assert_eq!(play(&[("a.lua", script)], &[]).messages("print"), ["100 true"]);
}

#[test]
fn all_scripts_share_one_interpreter() {
    let first = "addHaxeLibrary('FlxMath', 'flixel.math')
        runHaxeCode([[ count = 2; createGlobalCallback('twice', n -> n * count); ]])";
    let second = "debugPrint(twice(4), ' ', runHaxeCode('[FlxMath.bound(9, 0, ++count)]')[1], ' ', runHaxeCode('game'))";
    let third = "import('psych.script.FunkinLua')
        function onCreatePost() print(FunkinLua.hscript:execute('count')) end";
    let output = play(&[("a.lua", first), ("b.lua", second), ("c.lscript", third)], &[]);
    assert_eq!(output.messages("print"), ["8 3 0", "3"]);
}

#[test]
fn a_failure_ends_the_haxe_code_and_not_the_callback() {
    let output = play(&[("a.lua", "runHaxeCode('missing.x = 1;')\ndebugPrint('on')")], &[]);
    assert_eq!(output.messages("error"), ["runHaxeCode: EUnknownVariable(missing)"]);
    assert_eq!(output.messages("print"), ["on"]);
}

#[test]
fn a_haxe_callback_that_fails_or_never_ends_crashes_the_game() {
    for (body, cause) in [("null.x", "EInvalidAccess(x)"), ("{ while (true) {} }", "loop forever")]
    {
        let script = format!("runHaxeCode('FlxG.signals.postUpdate.add(() -> {body});')");
        let output = play(&[("a.lua", &script)], &[]);
        let error = &output.messages("error")[0];
        assert_eq!(output.json()["end"], "crash");
        assert!(error.contains(cause) && error.contains("a.lua"), "{error}");
    }
}

#[test]
fn an_lscript_can_make_its_own_interpreter() {
    let script = "import('hscript.Parser') import('hscript.Interp') import('psych.script.HScripts')
        local interp = Interp:new()
        interp.variables.list = {3, 1, 2}
        interp:execute(Parser:new():parseString('list.sort((a, b) -> b - a);'))
        print(interp.variables.list, HScripts:new():execute('FlxG.width'))";
    assert_eq!(play(&[("a.lscript", script)], &[]).messages("print"), ["[3,2,1] 1280"]);
}

#[test]
fn a_scripts_random_numbers_depend_on_the_seed_and_not_on_other_scripts() {
    let lua = ("a.lua", "function onCreatePost() debugPrint(getRandomInt(0, 999999)) end");
    let lscript = ("a.lscript", "function onCreatePost() print(FlxG.random:int(0, 999999)) end");
    let other = ("b.lua", "getRandomInt(0, 9)");
    let alone = play(&[lua], &[]).messages("print");
    assert_eq!(play(&[lscript, other], &[]).messages("print"), alone);
    assert_ne!(play(&[lua], &["--seed", "5"]).messages("print"), alone);
}

#[test]
fn a_migrated_script_gives_kept_haxe_code_its_classes_and_null_for_an_unknown_one() {
    let sandbox = Sandbox::with(&[
        ("m/scripts/a.lua", "addHaxeLibrary('FlxMath', 'flixel.math') addHaxeLibrary('Nowhere')"),
        (
            "m/scripts/b.lua",
            "debugPrint(runHaxeCode('Nowhere == null ? FlxMath.bound(9, 0, 3) : 1'))",
        ),
    ]);
    let prints = || {
        let run = ["run", "m/scripts/b.lua", "--seconds", "1", "--format", "json"];
        sandbox.run(&run).messages("print")
    };
    assert_eq!(prints(), ["3"]);
    assert_eq!(sandbox.run(&["migrate", "m/scripts/a.lua", "--unsafe"]).code, 0);
    assert!(sandbox.read("m/scripts/a.lscript").contains("('FlxMath', 'flixel.math.FlxMath')"));
    assert_eq!(prints(), ["3"]);
}
