//! A safe fix does not change what a working song does.

use crate::support::Sandbox;

#[test]
fn the_song_prints_the_same_after_the_safe_fixes() {
    for (case, prints) in [("fix-captured-by-local", &["2"][..]), ("fix-wakes-lasting-write", &[])]
    {
        let sandbox = Sandbox::copy_of(&format!("tests/cases/rewrite/{case}"));
        let play = || {
            let output = sandbox.run(&["run", "mod", "--seconds", "5", "--format", "json"]);
            (output.messages("print"), output.messages("error"))
        };
        let before = play();
        assert_eq!(before.0, prints, "{case}");
        sandbox.run(&["check", "mod", "--fix"]);
        assert_eq!(play(), before, "{case}");
    }
}
