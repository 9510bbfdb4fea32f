//! The `run` command: what it plays, how it reports, and how it refuses.

mod newest;
mod why;

use serde_json::json;

use crate::support::{Sandbox, chart, repository, run_script};

fn two_songs() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("scripts/name.lua", "debugPrint(songName, ' ', difficultyName)"),
        ("custom_events/Wave.lua", "debugPrint('wave')"),
    ]);
    sandbox.write("data/ebb/ebb.json", chart("Ebb", json!([]), json!([])));
    sandbox.write(
        "data/flow/flow-hard.json",
        chart("Flow", json!([]), json!([[0, [["Wave", "", ""]]]])),
    );
    sandbox
}

#[test]
fn the_example_mod_checks_clean_and_plays_to_its_end() {
    let sandbox = Sandbox::copy_of("examples/harbour");
    assert_eq!(sandbox.run(&["check", ".", "--deny-warnings"]).code, 0);
    let run = sandbox.run(&["run", "."]);
    assert!(run.stdout.contains("title.lua:15: The tide is going out"), "{}", run.stdout);
    assert!(
        run.stdout.contains("Played to the end.") && run.stdout.contains("0 errors, 0 warnings")
    );
    assert_eq!(run.code, 0);
}

#[test]
fn the_path_and_flags_pick_the_song() {
    let sandbox = two_songs();
    for (arguments, expected) in [
        (&["."][..], &["Ebb Normal"][..]),
        (&[".", "--song", "Flow"], &["Flow Hard", "wave"]),
        (&["data/flow"], &["Flow Hard", "wave"]),
        (&["custom_events/Wave.lua"], &["Flow Hard", "wave"]),
        (&["custom_events/Wave.lua", "--alone"], &["wave"]),
        (&["custom_events/Wave.lua", "--chart", "data/ebb/ebb.json"], &["Ebb Normal", "wave"]),
    ] {
        let run = sandbox.run(&[&["run", "--format", "json"], arguments].concat());
        assert_eq!(run.messages("print"), expected, "{arguments:?}");
    }
}

#[test]
fn what_cannot_be_played_is_named_and_gives_exit_2() {
    let sandbox = two_songs();
    sandbox.write("data/torn/torn.json", "{\"song\": {\"notes\": [");
    sandbox.write("keys.txt", "1 SPACE\n2 SPCAE");
    for (arguments, words) in [
        (&["nowhere.lscript"][..], "nowhere.lscript"),
        (&[".", "--song", "torn"], "torn.json"),
        (&[".", "--song", "nope"], "there are ebb, flow"),
        (&[".", "--song", "ebb", "--difficulty", "hard"], "it has normal"),
        (&[".", "--chart", "gone.json"], "gone.json"),
        (&[".", "--inputs", "keys.txt"], "keys.txt:2"),
        (&[".", "--set", "downscroll=maybe"], "true or false"),
        (&[".", "--print", "1 +"], "not a Luau expression"),
        (&[".", "--seconds", "NaN"], "not a number of seconds"),
    ] {
        let run = sandbox.run(&[&["run"], arguments].concat());
        assert!(run.code == 2 && run.stderr.contains(words), "{arguments:?}: {}", run.stderr);
    }
}

#[test]
fn the_json_report_has_its_promised_keys() {
    let run = run_script(
        "a.lscript",
        "\nfunction onSongStart() print('go'); FlxG.openURL('x') end",
        &["--seconds", "4"],
    );
    let report = run.json();
    assert_eq!(
        (&report["version"], &report["seconds"], &report["frames"]),
        (&json!(1), &json!(4.0), &json!(240))
    );
    assert_eq!(report["end"], "time-limit");
    let message = &report["messages"][0];
    assert_eq!(
        (&message["script"], &message["line"], &message["kind"]),
        (&json!("a.lscript"), &json!(2), &json!("print"))
    );
    assert!((message["time"].as_f64().unwrap() - 3.0).abs() < 0.02);
    assert_eq!(
        (&report["not_simulated"][0]["name"], &report["not_simulated"][0]["count"]),
        (&json!("FlxG.openURL"), &json!(1))
    );
}

#[test]
fn the_checkers_errors_come_first_and_the_script_still_runs() {
    let run = run_script(
        "a.lscript",
        "print('runs')\nfunction onBeatHit() setProperty('health', 2) end",
        &["--seconds", "0"],
    );
    assert!(run.stderr.contains("wrong-dialect"));
    assert_eq!(run.messages("print"), ["runs"]);
}

#[test]
fn a_watched_expression_shows_when_it_changes() {
    let run = run_script(
        "a.lua",
        "function onSongStart() setHealth(1.5) end",
        &["--seconds", "3.05", "--play", "miss", "--print", "health"],
    );
    assert_eq!(run.messages("print"), ["health = 1", "health = 1.5"]);
}

#[test]
fn a_scripts_text_cannot_steer_the_terminal() {
    let sandbox = Sandbox::with(&[("a.lscript", "print('\\27[2Jwiped\\r')")]);
    let run = sandbox.run(&["--color", "always", "run", "a.lscript", "--seconds", "0"]);
    assert!(run.stdout.contains("wiped") && run.stdout.contains("\x1b[2m"));
    assert!(!run.stdout.contains("\x1b[2J") && !run.stdout.contains('\r'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::with(&[("a.lscript", "print('unread')")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox
        .command()
        .args(["run", "a.lscript", "--seconds", "0"])
        .stdout(writer)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn completions_know_the_flags() {
    assert!(Sandbox::with(&[]).run(&["completions", "bash"]).stdout.contains("--difficulty"));
}

#[test]
fn the_helpers_that_migrate_inlines_check_clean() {
    let files = std::fs::read_dir(repository().join("runtime/helpers")).unwrap();
    // As globals they see each other in any order. Of a Haxe helper, Luau sees only the name.
    let declaration = |path: std::path::PathBuf| match path.extension().unwrap() == "hx" {
        true => format!("{} = global.haxe\n", path.file_stem().unwrap().display()),
        false => format!("\n{}", std::fs::read_to_string(path).unwrap())
            .replace("\nlocal function ", "\nfunction "),
    };
    let mut texts: Vec<_> = files.map(|file| declaration(file.unwrap().path())).collect();
    texts.sort_by_key(|text| text.contains("function"));
    let sandbox = Sandbox::with(&[("all.lscript", &texts.concat())]);
    let run = sandbox.run(&["check", "all.lscript", "--format", "json"]);
    assert_eq!(run.json()["diagnostics"], json!([]));
}

#[test]
fn a_chart_that_names_another_song_is_pointed_out() {
    let sandbox = two_songs();
    assert!(!sandbox.run(&["run", "data/ebb", "--seconds", "0"]).stderr.contains("warning"));
    sandbox.write("data/ebb/ebb.json", chart("High Tide", json!([]), json!([])));
    let run = sandbox.run(&["run", "data/ebb", "--seconds", "0"]);
    assert!(run.stderr.contains("events from data/high-tide"), "{}", run.stderr);
}
