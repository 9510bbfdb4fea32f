//! `lscriptc test`.

use serde_json::{Value, json};

use crate::support::{Sandbox, chart};

/// The headers of an Ogg Vorbis file: 100 samples in a second, and 200 samples.
const TWO_SECONDS: &[u8] = b"OggS\x01vorbis\0\0\0\0\x02\x64\0\0\0OggS\0\x04\xc8\0\0\0\0\0\0\0";

/// A mod with the song `tide`, two seconds long, on normal and hard. Only hard has the event `Wave`.
pub fn tide(files: &[(&str, &str)]) -> Sandbox {
    let sections = json!([{"mustHitSection": true, "sectionNotes": [[500, 0, 0], [1500, 1, 0]]}]);
    let sandbox = Sandbox::with(&[
        ("m/pack.json", "{}"),
        ("m/data/tide/tide.json", &chart("Tide", sections.clone(), json!([]))),
        (
            "m/data/tide/tide-hard.json",
            &chart("Tide", sections, json!([[1000, [["Wave", "", ""]]]])),
        ),
    ]);
    sandbox.write("m/songs/tide/Inst.ogg", TWO_SECONDS);
    files.iter().for_each(|(path, text)| sandbox.write(format!("m/{path}"), text));
    sandbox
}

pub const BROKEN_WAVE: (&str, &str) =
    ("custom_events/Wave.lua", "function onEvent(name)\n\tlocal wave\n\tprint(wave.height)\nend");

fn week(fields: Value) -> String {
    let mut week = json!({
        "songs": [["Tide", "dad", [0, 0, 0]]], "weekCharacters": ["dad", "bf", "gf"],
        "weekBackground": "stage", "storyName": "", "weekName": "", "difficulties": "Normal, Hard",
    });
    week.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    week.to_string()
}

fn test(sandbox: &Sandbox, flags: &[&str]) -> (i32, Vec<Value>) {
    let output = sandbox.run(&[&["test", "m", "--format", "json"], flags].concat());
    (output.code, output.json()["songs"].as_array().unwrap().clone())
}

fn statuses(songs: &[Value]) -> Vec<&str> {
    songs.iter().map(|song| song["status"].as_str().unwrap()).collect()
}

#[test]
fn an_error_of_the_hard_chart_alone_is_caught_and_can_be_seen_again() {
    let sandbox = tide(&[BROKEN_WAVE]);
    let output = sandbox.run(&["test", "m"]);
    let rows: Vec<_> = output.stdout.lines().collect();
    assert_eq!(
        (output.code, &rows[..2]),
        (1, &["Songs of m", "  passed        tide (normal)"][..])
    );
    let failure = "  error         tide (hard)    m/custom_events/Wave.lua:3: attempt to index nil with 'height' (at 0:01.";
    assert!(rows[2].starts_with(failure), "{}", output.stdout);
    assert!(output.stderr.contains("Tested 2 charts: 1 passed, 1 failed."), "{}", output.stderr);

    let command = output.stderr.split_once("lscriptc ").unwrap().1;
    let again = sandbox.run(&command.split_whitespace().collect::<Vec<_>>());
    assert!(again.code == 1 && again.stdout.contains("Wave.lua:3"), "{}", again.stdout);
}

#[test]
fn an_error_of_every_chart_does_not_hide_one_of_the_hard_chart() {
    let rows = tide(&[BROKEN_WAVE, ("scripts/a.lua", "error('all')")]).run(&["test", "m"]).stdout;
    let own: Vec<_> = rows.lines().filter(|line| line.contains("only on")).collect();
    assert!(matches!(own[..], [it] if it.contains("hard: m/custom_events/Wave.lua:3")), "{rows}");
}

#[test]
fn the_row_of_a_call_to_nil_names_the_function() {
    let output = tide(&[("scripts/a.lua", "setProprety('dad.x', 1)")]).run(&["test", "m"]);
    let row = "m/scripts/a.lua:1: attempt to call a nil value; `setProprety`";
    assert!(output.stdout.contains(row), "{}", output.stdout);
}

#[test]
fn a_path_chooses_the_charts() {
    let sandbox = tide(&[BROKEN_WAVE]);
    let rows = |path| sandbox.run(&["test", path]).stdout.matches("tide (").count();
    let paths = ["m/data/tide", "m/data/tide/tide.json", "m/custom_events/Wave.lua", "."];
    assert_eq!(paths.map(rows), [2, 1, 1, 2]);
    sandbox.write("m/stages/unused.lua", "");
    let output = sandbox.run(&["test", "m/stages/unused.lua"]);
    assert!(output.code == 2 && output.stderr.contains("no song here"), "{}", output.stderr);
}

#[test]
fn the_songs_of_a_games_source_tree_are_played() {
    let sandbox = tide(&[BROKEN_WAVE]);
    std::fs::rename(sandbox.path("m"), sandbox.path("preload")).unwrap();
    let output = sandbox.run(&["test", "preload"]);
    assert!(output.stderr.contains("2 charts: 1 passed, 1 failed"), "{}", output.stderr);
}

#[test]
fn a_listed_chart_that_is_missing_or_broken_cannot_load() {
    let week = week(json!({"difficulties": "Easy, Normal, Hard"}));
    let sandbox = tide(&[("weeks/w.json", &week), ("data/tide/tide-hard.json", "{\n\"song\": [")]);
    let (code, songs) = test(&sandbox, &[]);
    assert_eq!((code, statuses(&songs)), (1, vec!["cannot-load", "passed", "cannot-load"]));
    assert_eq!(songs[2]["problems"][0]["path"], "m/data/tide/tide-hard.json");
}

#[test]
fn a_song_without_music_fails_and_a_placeholder_for_it_is_a_warning() {
    let sandbox = tide(&[("songs/tide/Inst.ogg", "")]);
    let (code, songs) = test(&sandbox, &[]);
    assert_eq!((code, statuses(&songs)), (0, vec!["warning"; 2]));

    std::fs::remove_file(sandbox.path("m/songs/tide/Inst.ogg")).unwrap();
    let (code, songs) = test(&sandbox, &[]);
    assert_eq!((code, statuses(&songs)), (1, vec!["not-playable"; 2]));
}

#[test]
fn a_crash_names_the_line_behind_it() {
    let script = "function onEvent()\n\tsetProperty('boyfriend', nil)\nend";
    let (code, songs) = test(&tide(&[("custom_events/Wave.lua", script)]), &[]);
    assert_eq!((code, statuses(&songs)), (1, vec!["passed", "crash"]));
    assert_eq!(songs[1]["problems"][0]["line"], 2);
}

#[test]
fn a_dialogue_that_repeats_in_story_mode_alone_is_a_hang() {
    let script = "function onStartCountdown()\n\tif isStoryMode then startDialogue('talk') return Function_Stop end\nend";
    let sandbox = tide(&[
        ("weeks/w.json", &week(json!({"difficulties": "Normal"}))),
        ("data/tide/talk.lua", script),
        ("data/tide/talk.json", r#"{"dialogue": [{"text": "Ahoy"}]}"#),
    ]);
    std::fs::remove_file(sandbox.path("m/data/tide/tide-hard.json")).unwrap();
    let (code, songs) = test(&sandbox, &[]);
    let problem = &songs[0]["problems"][0];
    assert_eq!((code, statuses(&songs)), (1, vec!["hang"]));
    assert_eq!(
        (&problem["path"], &problem["mode"]["story"]),
        (&json!("m/data/tide/talk.lua"), &json!(true))
    );

    sandbox.write("m/weeks/w.json", week(json!({"difficulties": "Normal", "hideStoryMode": true})));
    assert_eq!(test(&sandbox, &[]).0, 0);
}

#[test]
fn a_death_is_a_warning_and_the_rest_of_the_song_is_still_played() {
    let script = "function onEvent() setProperty('health', -1) end\nfunction onEndSong() LATE end";
    let sandbox = tide(&[("custom_events/Wave.lua", &script.replace("LATE", ""))]);
    let (code, songs) = test(&sandbox, &[]);
    assert_eq!((code, statuses(&songs)), (0, vec!["passed", "game-over"]));
    assert_eq!(test(&sandbox, &["--deny-warnings"]).0, 1);

    sandbox.write("m/custom_events/Wave.lua", script.replace("LATE", "error('late')"));
    let (code, songs) = test(&sandbox, &[]);
    assert_eq!((code, &songs[1]["problems"][0]["message"]), (1, &json!("late")));
}

#[test]
fn a_mods_own_game_over_screen_is_a_death_and_no_hang() {
    let script = "function onEvent() setProperty('health', 0) end\n\
                  function onGameOver()\n\
                  setPropertyFromClass('flixel.FlxG', 'sound.music.time', 1000)\n\
                  setPropertyFromClass('backend.songs.Conductor', 'songPosition', 1000)\n\
                  return Function_Stop end";
    let (code, songs) = test(&tide(&[("custom_events/Wave.lua", script)]), &[]);
    assert_eq!((code, statuses(&songs)), (0, vec!["passed", "game-over"]));
    let message = songs[1]["problems"][0]["message"].as_str().unwrap();
    let drain = "drained by m/custom_events/Wave.lua:1 in the chart's event 'Wave'";
    assert!(message.ends_with(drain), "{message}");
}

#[test]
fn warnings_preferences_and_the_platform_count() {
    let script = "function onCreate()\n\tif downscroll then setProperty('nothing.x', 1) end\n\
                  \tif buildTarget == 'android' then error('phone') end\nend";
    let sandbox = tide(&[("scripts/a.lua", script)]);
    let outcome = |flags: &[&str]| {
        let (code, songs) = test(&sandbox, flags);
        (code, statuses(&songs)[0].to_owned())
    };
    assert_eq!(outcome(&["--deny-warnings"]), (0, "passed".into()));
    assert_eq!(outcome(&["--set", "downscroll=true"]), (0, "warning".into()));
    assert_eq!(outcome(&["--set", "downscroll=true", "--deny-warnings"]), (1, "warning".into()));
    assert_eq!(outcome(&["--platform", "android"]), (1, "error".into()));
}

const LAMP: (&str, &str) = (
    "data/tide/lamp.lua",
    "function onCreate()\n\tmakeLuaSprite('lamp', '', 5, 0)\n\tmakeGraphic('lamp', 9, 9, 'FFFFFF')\n\taddLuaSprite('lamp')\nend",
);
const LAMP_TEST: &str =
    "function onSongStart()\n\tassert(getProperty('lamp.x') == 5, 'the lamp has moved')\nend";

#[test]
fn a_test_script_runs_beside_its_song_alone_and_fails_it() {
    let other = chart("Ebb", json!([]), json!([]));
    let files = [LAMP, ("data/ebb/ebb.json", &other)];
    for (path, on_ebb) in
        [("tide.lua", "passed"), ("Tide/lamp.lua", "passed"), ("all.lua", "error")]
    {
        let (sandbox, path) = (tide(&files), format!("m/tests/{path}"));
        sandbox.write("m/songs/ebb/Inst.ogg", TWO_SECONDS);
        sandbox.write(&path, LAMP_TEST);
        assert_eq!(statuses(&test(&sandbox, &[]).1), [on_ebb, "passed", "passed"], "{path}");

        sandbox.write(&path, LAMP_TEST.replace("== 5", "== 6"));
        let (code, songs) = test(&sandbox, &[]);
        let problem = &songs[1]["problems"][0];
        let found = json!([code, problem["path"], problem["line"], problem["message"]]);
        assert_eq!(found, json!([1, path, 2, "the lamp has moved"]));
    }
}

#[test]
fn the_other_commands_know_the_tests_folder() {
    let sandbox = tide(&[
        LAMP,
        ("tests/tide/lamp.lua", LAMP_TEST),
        ("data/ebb/ebb.json", &chart("Ebb", json!([]), json!([]))),
    ]);
    let rules = || {
        let report = sandbox.run(&["check", "m/tests", "--format", "json"]).json();
        Vec::from_iter(
            report["diagnostics"].as_array().unwrap().iter().map(|it| it["rule"].clone()),
        )
    };
    assert_eq!(rules(), [""; 0]);
    assert!(sandbox.run(&["run", "m/tests/tide/lamp.lua"]).stderr.contains("Playing tide"));

    assert_eq!(sandbox.run(&["migrate", "m", "--no-verify"]).code, 0);
    assert_eq!(sandbox.read("m/tests/tide/lamp.lua"), LAMP_TEST);
    assert!(sandbox.path("m/data/tide/lamp.lscript").exists());
    assert_eq!(sandbox.run(&["test", "m/data/tide"]).code, 0);

    sandbox.write("m/tests/tide/lamp.lua", LAMP_TEST.replace("lamp.x", "lmap.x"));
    assert_eq!(rules(), ["unknown-tag"]);

    std::fs::rename(sandbox.path("m/tests/tide"), sandbox.path("m/tests/tied")).unwrap();
    let output = sandbox.run(&["test", "m"]);
    assert!(output.code == 2 && output.stderr.contains("no song `tied`"), "{}", output.stderr);
    assert!(rules().contains(&json!("never-loaded")));
}

#[test]
fn scripts_without_a_song_play_on_the_built_in_chart() {
    let sandbox =
        Sandbox::with(&[("m/scripts/a.lua", "error('pack')"), ("lone.lua", "error('lone')")]);
    for (path, row) in [("m", "m/scripts/a.lua:1: pack"), ("lone.lua", "lone.lua:1: lone")] {
        let output = sandbox.run(&["test", path]);
        assert!(output.code == 1 && output.stdout.contains(row), "{}", output.stdout);
    }
}

#[test]
fn a_mods_text_stays_text_in_annotations_and_junit() {
    let sandbox = tide(&[("scripts/a.lua", "error('<b a=\"1\">&\\n::error::x\\27[2J\\u{FFFF}')")]);
    let github = sandbox.run(&["test", "m", "--format", "github"]).stdout;
    let commands: Vec<_> =
        github.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 1, "{github}");
    assert!(
        commands[0]
            .starts_with("::error file=m/scripts/a.lua,line=1,title=lscriptc test error::<b")
    );
    assert!(commands[0].contains("%0Ain tide (normal), tide (hard)") && !github.contains('\x1b'));

    let junit = sandbox.run(&["test", "m", "--format", "junit"]).stdout;
    let (mut reader, mut tags) = (quick_xml::Reader::from_str(&junit), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(tag) => tags.push(tag.name().as_ref().to_owned()),
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(tags, ["testsuites", "testsuite", "testcase", "failure", "testcase", "failure"]);
    assert!(junit.contains(r#"tests="2" failures="2""#) && !junit.contains(['\x1b', '\u{ffff}']));
}
