//! Migrating an output again, after its author has edited it.

use crate::support::Sandbox;

const TITLE: &str = "function onSongStart()\n\tdoTweenX('in', 'dad', 300, 0.1, 'quadOut')\nend\n";
const ADDED: &str = "
function onCreatePost() runTimer('wait', 0.1) end
function onTimerCompleted(tag) debugPrint(tag) end
";

fn migrate(sandbox: &Sandbox, path: &str) -> String {
    let migration = sandbox.run(&["migrate", path, "--no-verify", "--no-repair"]);
    assert_eq!(migration.code, 0, "{}{}", migration.stdout, migration.stderr);
    sandbox.read("a.lscript")
}

fn prints(sandbox: &Sandbox) -> Vec<String> {
    let run = sandbox.run(&["run", "a.lscript", "--seconds", "4", "--format", "json"]);
    assert_eq!(run.messages("error"), [""; 0]);
    run.messages("print")
}

#[test]
fn the_one_helper_block_gains_and_loses_helpers() {
    let sandbox = Sandbox::with(&[("a.lua", TITLE)]);
    let first = migrate(&sandbox, "a.lua");
    assert_eq!(migrate(&sandbox, "a.lscript"), first);

    sandbox.write("a.lscript", first.clone() + ADDED);
    let second = migrate(&sandbox, "a.lscript");
    for once in [
        "-- lscriptc helpers",
        "HScripts:new()",
        "import('psych.script.HScripts')",
        "function tween(",
        "function startTimer(",
    ] {
        assert_eq!(second.matches(once).count(), 1, "{once}\n{second}");
    }
    assert_eq!(prints(&sandbox), ["wait"]);

    sandbox.write("a.lscript", second.replace("\ttween('in'", "\t-- tween('in'"));
    assert!(!migrate(&sandbox, "a.lscript").contains("function tween("));
    assert_eq!(prints(&sandbox), ["wait"]);
}

#[test]
fn an_edit_inside_the_block_is_kept() {
    let sandbox = Sandbox::with(&[("a.lua", TITLE)]);
    let edited = migrate(&sandbox, "a.lua").replace("local haxe =", "print('mine')\nlocal haxe =");
    sandbox.write("a.lscript", edited + ADDED);
    assert_eq!(migrate(&sandbox, "a.lscript").matches("-- lscriptc helpers").count(), 1);
    assert_eq!(prints(&sandbox), ["mine", "wait"]);
}

#[test]
fn a_tag_that_nothing_makes_is_still_reported() {
    let script = "function onSongStart()\nsetProperty('lanp.x', 1)\nsetTextString('sing', 'a')\ndoTweenX('t', 'lamb', 1, 1)\nend";
    for target in ["auto", "lua"] {
        let sandbox = Sandbox::with(&[("m/pack.json", "{}"), ("m/scripts/a.lua", script)]);
        let count = || {
            sandbox
                .run(&["check", "m", "--format", "json"])
                .stdout
                .matches("\"unknown-tag\"")
                .count()
        };
        assert_eq!(count(), 3);
        assert_eq!(sandbox.run(&["migrate", "m", "--no-verify", "--to", target]).code, 0);
        assert_eq!(count(), 3, "{target}");
    }
}

#[test]
fn the_functions_that_a_hand_written_lscript_gives_the_engine_work() {
    let script = "function onCreatePost()
        local square = function(t) return t * t end
        game.dad.x, game.gf.x = 0, 0
        FlxTween.tween(game.dad, {x = 100}, 1, {ease = FlxEase.quadOut, onComplete = function() print('there', game.dad.x) end})
        FlxTween.tween(game.gf, {x = 100}, 1, {ease = square})
        FlxTimer:new():start(0.49, function(timer) print(game.dad.x // 5 * 5, game.gf.x // 5 * 5, timer.loops) end)
        game.dadGroup:forEach(function(member) print(member.curCharacter) end)
        game.camHUD:flash(-1, 0.1, function() print('flashed') end)
        game.dad.animation.callback = function(name) print(name) game.dad.animation.callback = function() end end
        game.dad:playAnim('singUP')
        setGlobalFunc('twice', function(n) return n * 2 end)
        global.thrice = function(n) return n * 3 end
        print(callGlobalFunc('twice', 4), global.thrice(2))
        createGlobalCallback('shared', square)
    end";
    let sandbox = Sandbox::with(&[("a.lscript", script)]);
    let findings = || sandbox.run(&["check", "a.lscript", "--format", "concise"]).stdout;
    assert_eq!(findings().matches("dead-function").count(), 10);
    let output = migrate(&sandbox, "a.lscript");
    assert!(
        output.contains("withCallbacks(FlxTimer:new()):start(0.49, function(timer) print("),
        "{output}"
    );
    assert_eq!(prints(&sandbox), ["dad", "singUP", "8 6", "flashed", "70 20 1", "there 100"]);
    assert_eq!(findings(), "");
    assert_eq!(migrate(&sandbox, "a.lscript"), output);
}
