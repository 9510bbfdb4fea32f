//! Scripts that call each other by name still do so after migration, with no replay to help.

use crate::support::Sandbox;

const LISTENER: &str = "function tell(a, b, c) debugPrint(type(a), type(b), ' ', c and c[2]) end";

fn caller(arguments: &str) -> String {
    format!("function onCreatePost() callOnLuas('tell'{arguments}) end")
}

/// What global scripts print. It must be the same after each has been migrated, alone or with the others.
fn prints(scripts: &[&str]) -> Vec<String> {
    let paths: Vec<_> = (0..scripts.len()).map(|index| format!("m/scripts/{index}.lua")).collect();
    let files: Vec<_> = paths.iter().map(String::as_str).zip(scripts.iter().copied()).collect();
    let start = || {
        let sandbox = Sandbox::with(&files);
        sandbox.write("m/data/one/one.json", crate::scenarios::song("one", serde_json::json!([])));
        sandbox
    };
    let play = |sandbox: &Sandbox| sandbox.run(&["run", "m", "--format", "json"]).messages("print");
    let before = play(&start());
    for runs in [&["m".to_owned()][..], &paths] {
        let sandbox = start();
        for path in runs {
            assert_eq!(sandbox.run(&["migrate", path, "--no-verify"]).code, 0);
        }
        assert_eq!(play(&sandbox), before, "{scripts:?}");
    }
    before
}

#[test]
fn a_call_arrives_with_its_arguments() {
    for (arguments, printed) in [
        ("", "nilnil 0"),
        (", {1, 'two'}", "numberstring 0"),
        (", {true, nil, {5, 6}}", "booleannil 6"),
    ] {
        assert_eq!(prints(&[&caller(arguments), LISTENER]), [printed]);
    }
}

#[test]
fn a_table_arrives_as_a_copy_and_an_argument_is_evaluated_once() {
    let sender = "local n = 0 local function more() n += 1 return n end
        function onCreatePost() callOnLuas('sum', {{more(), more()}}) debugPrint(n) end";
    let adder = "function sum(list) table.insert(list, 3) debugPrint(table.concat(list, '+')) end";
    assert_eq!(prints(&[sender, adder]), ["1+2+3", "2"]);
}

#[test]
fn the_caller_hears_itself_only_if_it_asks_to() {
    for (flags, heard) in [(", {}", &["other"][..]), (", {}, false, false", &["own", "other"])] {
        let own = caller(flags) + " function tell() debugPrint('own') end";
        assert_eq!(prints(&[&own, "function tell() debugPrint('other') end"]), heard);
    }
}

#[test]
fn a_function_that_others_call_is_not_fitted_to_its_own_calls() {
    let mover = "function place(object) setProperty(object .. '.x', 7) end
        function onCreatePost() place('dad') end
        function onSongStart() debugPrint(getProperty('boyfriend.x')) end";
    let sender = "function onCreatePost() callOnLuas('place', {'boyfriend'}) end";
    assert_eq!(prints(&[sender, mover]), ["7"]);
}
