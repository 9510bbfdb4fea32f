//! What the replay plays: all that tells the songs of a game folder apart.

use serde_json::{Value, json};

use crate::support::{Sandbox, chart};

pub fn song(title: &str, events: Value) -> String {
    chart(title, json!([{"sectionNotes": [[500, 0, 0], [1000, 4, 0]]}]), events)
}

/// Verifies a mod against a copy in which `FAULT` stands for another number.
fn verify(files: &[(&str, &str)], flags: &[&str]) -> Value {
    let sandbox = Sandbox::with(&[]);
    for (game_mod, number) in [("old", "1"), ("new", "2")] {
        for (path, text) in files {
            sandbox.write(format!("{game_mod}/{path}"), text.replace("FAULT", number));
        }
    }
    sandbox.run(&[&["verify", "old", "new", "--format", "json"], flags].concat()).json()
}

fn scenario_that_differs(files: &[(&str, &str)]) -> String {
    let report = verify(files, &[]);
    report["difference"]["scenario"].as_str().unwrap_or_else(|| panic!("{report}")).to_owned()
}

#[test]
fn a_second_song_is_played_although_every_line_has_run() {
    let script = "function onSongStart() setProperty('dad.x', #songName > 3 and FAULT or 0) end";
    let (one, three) = (song("one", json!([])), song("three", json!([])));
    let files =
        [("scripts/a.lua", script), ("data/one/one.json", &one), ("data/three/three.json", &three)];
    assert_eq!(scenario_that_differs(&files), "three (normal)");
}

#[test]
fn another_difficulty_is_played_only_if_it_has_something_new() {
    let script = "function onEvent(_, value) setProperty('dad.x', #value == 7 and FAULT or 0) end";
    let with = |value: &str| song("one", json!([[500, [["E", value, ""]]]]));
    let files = |hard| [("custom_events/E.lua", script), ("data/one/one-hard.json", hard)];
    let (plain, odd) = (with("x"), with("seventh"));
    let normal = [("data/one/one.json", plain.as_str())];
    assert_eq!(scenario_that_differs(&[&files(odd.as_str())[..], &normal].concat()), "one (hard)");
    let alike = [&files(plain.as_str())[..], &normal].concat();
    assert!(!verify(&alike, &[])["scenarios"].to_string().contains("hard"));
    let every = verify(&alike, &["--every-chart", "--seed", "3"]);
    assert_eq!(every["scenarios"], json!(["one (normal)", "one (hard)"]));
}

#[test]
fn preferences_luck_and_the_death_screen_are_tried() {
    let one = song("one", json!([]));
    for (callback, code, scenario) in [
        ("onCreatePost", "debugPrint(downscroll and FAULT or 0)", "other preferences"),
        ("onCreatePost", "debugPrint(healthBarAlpha < 1 and FAULT or 0)", "other preferences"),
        ("onCreatePost", "debugPrint(timeBarType == 'Disabled' and FAULT)", "other preferences"),
        ("onCreatePost", "if downscroll and not hideHud then\ndebugPrint(FAULT) end", "preference"),
        ("onCreatePost", "if getRandomBool(0.1) then\ndebugPrint(FAULT) end", "low random"),
        (
            "onCreatePost",
            "if math.random(1, 9999) == 9999 then\ndebugPrint(FAULT) end",
            "high random",
        ),
        ("onUpdate", "debugPrint(getProperty('boyfriend.startedDeath') and FAULT)", "death"),
    ] {
        let script = format!("function {callback}() {code} end");
        let found =
            scenario_that_differs(&[("data/one/a.lua", &script), ("data/one/one.json", &one)]);
        assert!(found.contains(scenario), "{code}: {found}");
    }
}

#[test]
fn a_fast_song_has_a_frame_for_each_step() {
    // The count starts after the pauses, at whose end the engine skips ahead to the music.
    let fast = song("one", json!([])).replace("\"bpm\":120", "\"bpm\":600");
    let script = "function onStepHit() n = curStep > 10 and n + 1 or 0 if curStep == 40 then debugPrint(n == 30 and curBpm == 600 and FAULT) end end";
    let files = [("data/one/a.lua", script), ("data/one/one.json", &fast)];
    assert_eq!(scenario_that_differs(&files), "one (normal)");
}

#[test]
fn a_global_script_is_replayed_in_the_songs_of_the_mods_that_load_it() {
    let (mover, one) =
        ("function onSongStart() setProperty('dad.x', 5) end", song("one", json!([])));
    let follower = "function onSongStart() setProperty('gf.x', getProperty('dad.x')) end";
    for (folder, path) in [("mods", "mods/scripts/g.lua"), ("mods/G", "mods/G/scripts/g.lua")] {
        let sandbox = Sandbox::with(&[
            ("modsList.txt", "G|1\nM|1"),
            ("mods/G/pack.json", r#"{"runsGlobally": true}"#),
            (path, mover),
            ("mods/M/data/one/one.json", &one),
            ("mods/M/data/one/a.lua", follower),
        ]);
        let report = sandbox.run(&["migrate", path, "--diff", "--format", "json"]).json();
        let scenario = report["files"][0]["difference"]["scenario"].as_str();
        assert!(scenario.is_some_and(|it| it.contains("one")), "{folder}: {report}");
    }
}

#[test]
fn a_built_song_gives_no_hold_to_a_note_type_that_may_lack_its_frames() {
    let script = "function goodNoteHit(_, _, kind, isHold) if isHold and kind == 'Bell' then error('held') end end";
    let sandbox = Sandbox::with(&[("m/custom_notetypes/Bell.lua", script)]);
    let file = &sandbox.run(&["migrate", "m", "--diff", "--format", "json"]).json()["files"][0];
    assert!(file["status"] == "migrated" && file["error"].is_null(), "{file}");
}

#[test]
fn a_chart_that_cannot_be_read_is_named() {
    let sandbox = Sandbox::with(&[
        ("m/scripts/a.lua", "function onCreatePost() setProperty('dad.x', 5) end"),
        ("m/data/one/one.json", "{\"song\": "),
    ]);
    for flags in [&[][..], &["--no-verify"]] {
        let run = sandbox.run(&[&["migrate", "m", "--diff"], flags].concat());
        let (_, listed) = run.stderr.split_once("cannot be read").unwrap();
        assert!(listed.contains("one.json"), "{}", run.stderr);
    }
    assert!(sandbox.run(&["verify", "m", "m"]).stderr.contains("one.json"));
}
