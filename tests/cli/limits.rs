//! Input that is far too large is refused, with the file's name and the cause.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, chart, run_script};

const SCRIPT: &str = "function onBeatHit() setProperty('dad.x', curBeat) end";

fn song(notes: Value, events: Value) -> Sandbox {
    let chart = chart("a", json!([{"sectionNotes": notes}]), events);
    Sandbox::with(&[("m/data/a/a.json", &chart), ("m/data/a/a.lua", SCRIPT), ("m/pack.json", "{}")])
}

#[track_caller]
fn expect(sandbox: &Sandbox, command: &str, code: i32, words: &[&str]) {
    let Output { code: found, stdout, stderr } = sandbox.run(&Vec::from_iter(command.split(' ')));
    let text = stdout + &stderr;
    assert!(
        found == code && words.iter().all(|it| text.contains(it)),
        "{command}: {found}\n{text}"
    );
}

#[test]
fn every_command_refuses_a_script_over_the_limit() {
    let sandbox = song(json!([[0, 0, 0]]), json!([]));
    // The fault at its start would be reported if anything parsed the file.
    let large = "x = = 1\n".to_owned() + &" ".repeat(2 << 20);
    sandbox.write("m/data/a/a.lua", &large);
    let words = ["a.lua", "larger than the limit of 2 MB"];
    for (command, code) in [
        ("check m", 2),
        ("run m --seconds 0.1", 1),
        ("run m/data/a/a.lua", 2),
        ("migrate m --diff", 2),
        ("verify m m", 2),
    ] {
        expect(&sandbox, command, code, &words);
    }
    assert!(!sandbox.run(&["run", "m", "--seconds", "0.1"]).stderr.contains("syntax-error"));
    sandbox.write("m/scripts/b.hx", &large);
    expect(&sandbox, "check m", 2, &["b.hx", "this script is not checked"]);
}

#[test]
fn every_command_refuses_an_endless_held_note() {
    let sandbox = song(json!([[500, 0, 1e12]]), json!([]));
    for (command, code) in
        [("check m", 1), ("run m", 1), ("migrate m --diff", 0), ("verify m m", 2)]
    {
        expect(&sandbox, command, code, &["a.json", "the note at 500 ms is held for 1e12 ms"]);
    }
}

#[test]
fn an_absurd_tempo_is_refused_unless_a_later_section_ends_it() {
    let sandbox = song(json!([]), json!([]));
    let write = |bpm: &str, changes: &[f64]| {
        let section = |bpm| json!({"sectionNotes": [[0, 0, 0]], "changeBPM": true, "bpm": bpm});
        let text = chart("a", changes.iter().map(section).collect(), json!([]));
        sandbox.write("m/data/a/a.json", text.replacen("120", bpm, 1));
    };
    for (bpm, changes) in [("1e12", &[][..]), ("1e-12", &[100.0]), ("120", &[100.0, 1e12])] {
        write(bpm, changes);
        expect(&sandbox, "run m", 1, &["a.json", "12 BPM is outside the limits"]);
        expect(&sandbox, "check m --deny-warnings", 1, &["a.json", "12 BPM is outside the limits"]);
    }
    write("120", &[1e12, 100.0]);
    expect(&sandbox, "run m", 0, &["Played to the end"]);
}

#[test]
fn a_note_or_event_after_any_song_s_end_does_not_prolong_the_run() {
    let sandbox = song(json!([[0, 0, 0], [1e12, 0, 0]]), json!([[2e12, [["Hey!", "", ""]]]]));
    expect(&sandbox, "run m --seconds 10", 0, &["Played to the end"]);
    expect(
        &sandbox,
        "check m --all --deny-warnings",
        1,
        &["a note at 1e12 ms", "an event at 2e12 ms"],
    );
}

fn flood(call: &str) -> String {
    format!("function onUpdate()\nfor i = 1, 100000 do local tag = 't' .. i {call} end\nend")
}

#[test]
fn too_many_objects_at_once_stop_the_script_and_end_the_run() {
    for (call, words) in [
        ("makeLuaSprite(tag) addLuaSprite(tag)", "30000 sprites and texts at once"),
        ("makeLuaSprite('a')", "30000 sprites and texts are made in one frame"),
        ("doTweenX(tag, 'dad', 1, 9)", "30000 tweens"),
        ("runTimer(tag, 9)", "30000 timers"),
        ("playSound('intro1')", "5000 sounds"),
    ] {
        let output = run_script("a.lua", &flood(call), &[]);
        let (run, errors) = (output.json(), output.messages("error"));
        assert_eq!((output.code, &run["end"], &run["frames"]), (1, &json!("blocked"), &json!(1)));
        assert!(errors.len() == 1 && errors[0].contains(words), "{errors:?}");
        assert!(output.stdout.contains(r#""line": 2"#), "{}", output.stdout);
    }
}

#[test]
fn a_group_stays_right_when_a_script_edits_its_members_directly() {
    let script = "function onCreatePost()
        local group = game.strumLineNotes
        group:clear()
        local a, b = FlxSprite:new(1, 0), FlxSprite:new(2, 0)
        group:add(a) group:add(a)
        group.members:push(b) group:add(b)
        print(group.members.length)
        group:remove(a, false) group:add(FlxSprite:new(3, 0))
        print(group.members.length, group.members:indexOf(b))
        group:clear()
    end";
    let output = run_script("a.lscript", script, &["--seconds", "0"]);
    assert_eq!(output.messages("print"), ["2", "2 1"], "{}", output.stdout);
}
