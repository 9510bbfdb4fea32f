//! What the format `full` groups, puts first and leaves out, and advice that must fit.

use crate::check::findings;
use crate::support::Sandbox;

const OLD_CLASS: &str = "function onSongStart()\n\tdebugPrint(getPropertyFromClass('ClientPrefs', 'downScroll'))\nend\n";

fn playable_mod() -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/cases/mods/end-dialogue-loop");
    sandbox.write("data/windfall/script.lua", "");
    sandbox
}

#[test]
fn a_cause_is_shown_once_and_what_breaks_a_song_comes_first() {
    let sandbox = playable_mod();
    sandbox.write("data/windfall/script.lua", "debugPrint(nothing)");
    sandbox.write("scripts/a.lua", OLD_CLASS);
    sandbox.write("scripts/b.lua", OLD_CLASS);
    let text = sandbox.run(&["check"]).stdout;
    assert_eq!(text.matches("error[unknown-class]").count(), 1, "{text}");
    assert!(text.starts_with("error[") && text.contains("warning[undefined-global]"), "{text}");
    assert!(text.contains("The same in 1 other place:\n    scripts/b.lua:2\n"), "{text}");
    assert_eq!(sandbox.run(&["check", "--all"]).stdout.matches("[unknown-class]").count(), 2);
    assert_eq!(findings(&sandbox, &[]).len(), 3);
}

#[test]
fn notes_and_unused_code_are_counted_and_keep_their_exit_code() {
    let sandbox = playable_mod();
    sandbox.write("stages/spare.lua", OLD_CLASS);
    sandbox.write("scripts/a.lua", "musicFadeIn(1)\nlocal function spare() oops() end");
    let output = sandbox.run(&["check"]);
    let count = "Not shown: 1 note, and 2 findings in code that nothing uses.";
    assert!(output.code == 1 && output.stdout.starts_with(count), "{}", output.stdout);
    for flags in [["check", "--all"], ["check", "stages/spare.lua"]] {
        assert!(sandbox.run(&flags).stdout.contains("error[unknown-class]"), "{flags:?}");
    }
}

#[test]
fn run_counts_the_warnings() {
    let sandbox = playable_mod();
    sandbox.write("scripts/a.lua", "debugPrint(nothing)");
    let told = sandbox.run(&["run", ".", "--seconds", "1"]).stderr;
    assert!(told.contains("`lscriptc check` has 1 warning"), "{told}");
}

#[test]
fn advice_and_levels_fit_the_fault() {
    for (name, script, words) in [
        ("a.lscript", "FlxBackdrop:new()", "import('flixel.addons.display.FlxBackdrop')"),
        ("m/scripts/a.lscript", "require('a')", "cannot load a module"),
        ("a.lua", "debugPrint(combo + 1)", "error[newer-psych]"),
        ("m/scripts/a.lua", "getProperty('strumLineNotes.members[4].x')", "error[too-early]"),
    ] {
        let text = Sandbox::with(&[("m/pack.json", "{}"), (name, script)]).run(&["check"]).stdout;
        assert!(text.contains(words), "{script}: {text}");
    }
}
