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
