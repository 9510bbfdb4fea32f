//! `check` on a mod's other files, the verdict for each song, and the port from newer Psych.

use serde_json::{Value, json};

use crate::support::{Sandbox, repository};

const CHART: &str = "data/windfall/windfall.json";

fn case(name: &str) -> Sandbox {
    Sandbox::copy_of(&format!("tests/cases/mods/{name}"))
}

fn check(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.run(&[&["check", "--format", "json"], flags].concat()).json()
}

/// Each file and folder with its bytes, but for the records of `--undo`.
fn contents(sandbox: &Sandbox) -> Vec<(String, Option<Vec<u8>>)> {
    let walk = walkdir::WalkDir::new(sandbox.path("")).min_depth(1).sort_by_file_name();
    let entries =
        walk.into_iter().filter_entry(|it| !it.file_name().to_string_lossy().contains("lscriptc"));
    entries
        .flatten()
        .map(|it| (it.path().display().to_string(), std::fs::read(it.path()).ok()))
        .collect()
}

/// Each folder of `tests/cases/mods` is a mod with a fault that a modder has asked about.
/// `expected.tsv` has a row for each of its findings, in order. `words` are parts of the message and
/// help, and `verdict` is that of the mod's song. A `-` stands for any line, or for no song.
#[test]
fn each_case_gets_its_findings_and_no_others() {
    let folder = repository().join("tests/cases/mods");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    for entry in std::fs::read_dir(folder).unwrap().flatten().filter(|it| it.path().is_dir()) {
        let name = entry.file_name().into_string().unwrap();
        let (report, own) = (check(&case(&name), &[]), rows.iter().filter(|row| row[0] == name));
        let found = report["diagnostics"].as_array().unwrap();
        assert!(!found.is_empty() && found.len() == own.clone().count(), "{name}: {report:#}");
        for (finding, row) in found.iter().zip(own) {
            let [_, file, line, level, rule, words, verdict] = row[..] else { panic!("{row:?}") };
            let text = |key: &str| finding[key].as_str().unwrap();
            assert_eq!(
                [text("path"), text("severity"), text("rule")],
                [file, level, rule],
                "{name}"
            );
            assert!(line == "-" || finding["line"] == line.parse::<u64>().unwrap(), "{finding:#}");
            let told = format!("{} {}", text("message"), text("help"));
            assert!(words.split(" … ").all(|part| told.contains(part)), "{name}: {told}");
            assert_eq!(report["songs"][0]["verdict"].as_str().unwrap_or("-"), verdict, "{name}");
        }
    }
}

#[test]
fn run_and_report_fail_on_just_the_songs_that_cannot_load() {
    let mp3 = case("portrait-wrong-folder");
    mp3.write("songs/windfall/Inst.ogg", b"ID3\x04\0\0\0\0\0\0");
    let no_positions = case("portrait-wrong-folder");
    no_positions.write("stages/stage.json", "{}");
    let broken = ["atlas-xml-broken", "chart-psych-v1", "philly-glow-elsewhere"].map(case);
    for sandbox in broken.iter().chain([&mp3, &no_positions]) {
        assert_eq!(check(sandbox, &[])["songs"][0]["verdict"], "cannot-load");
        let run = sandbox.run(&["run", ".", "--format", "json"]);
        assert_eq!(
            (run.code, &run.json()["end"], &run.json()["frames"]),
            (1, &json!("crash"), &json!(0))
        );
    }
    let report = broken[1].run(&["report", ".", "--format", "json"]).stdout;
    assert!(report.contains("Psych 1.0 chart") && report.contains("\"crash\": 1"), "{report}");
    assert_eq!(case("inst-wrong-folder").run(&["run", ".", "--seconds", "1"]).code, 0);
}

#[test]
fn the_report_ends_with_each_songs_verdict() {
    let sandbox = case("philly-glow-elsewhere");
    sandbox.write(
        "data/windfall/windfall-old.json",
        sandbox.read(CHART).replace("Philly Glow", "Hey!"),
    );
    let output = sandbox.run(&["check"]);
    let songs = output.stdout.split_once("Songs of ").unwrap().1;
    assert!(
        songs.contains("cannot load   windfall (normal)\n")
            && songs.contains(&format!("{CHART}:10: the event")),
        "{songs}"
    );
    assert!(songs.ends_with("playable      windfall (old), in no week\n"), "{songs}");
    assert!(output.code == 1 && output.stderr.contains("0 of 1 chart"), "{}", output.stderr);
    let report = check(&sandbox, &[]);
    assert_eq!(report["diagnostics"][0]["breaks_song"], true);
    assert_eq!(report["songs"][0]["causes"][0]["rule"], "stage-event");
    assert_eq!(report["songs"][1]["listed"], false);
}

#[test]
fn a_path_inside_a_mod_narrows_the_findings() {
    let sandbox = case("chart-psych-v1");
    for (path, findings, songs) in
        [(CHART, 1, 1), ("data", 1, 1), ("weeks", 0, 0), ("data/windfall/script.lua", 0, 0)]
    {
        let report = check(&sandbox, &[path]);
        let count = |key: &str| report[key].as_array().unwrap().len();
        assert_eq!((count("diagnostics"), count("songs")), (findings, songs), "{path}");
    }
    sandbox.write("lscriptc.toml", "[rules]\nnewer-format = \"off\"");
    let report = check(&sandbox, &["--fix"]);
    assert_eq!(
        (&report["diagnostics"], &report["songs"][0]["verdict"]),
        (&json!([]), &json!("cannot-load"))
    );
}

/// The stage's door is behind the characters, and a global script moves it.
fn assert_ported_mod_plays(sandbox: &Sandbox) {
    let door = ["--print", "game.modchartSprites.door.y", "--print", "game.members[1].color"];
    let run = sandbox.run(&[&["run", ".", "--seconds", "4"], &door[..]].concat());
    assert!(
        run.code == 0 && run.stdout.contains("-600") && run.stdout.contains("-65536"),
        "{}",
        run.stdout
    );
}

#[test]
fn check_and_migrate_port_a_psych_1_mod_and_undo_it() {
    for (command, flags) in [("check", &["--fix"][..]), ("migrate", &["--no-verify"])] {
        let sandbox = Sandbox::copy_of("tests/cases/port/psych-1.0");
        let before = contents(&sandbox);
        let diff = sandbox.run(&[&[command, ".", "--diff"], flags].concat());
        assert!(
            diff.stdout.contains("+{\"song\": {") && contents(&sandbox) == before,
            "{}",
            diff.stdout
        );
        let output = sandbox.run(&[&[command, "."], flags].concat());
        assert!(
            output.code == 0 && output.stderr.contains("fixed[newer-format]"),
            "{}",
            output.stderr
        );
        assert_ported_mod_plays(&sandbox);
        let ported = contents(&sandbox);
        sandbox.run(&[&[command, "."], flags].concat());
        assert_eq!(contents(&sandbox), ported);
        assert_eq!(sandbox.run(&[command, ".", "--undo"]).code, 0);
        assert_eq!(contents(&sandbox), before);
    }
}

#[test]
fn a_copy_is_ported_too() {
    let (sandbox, out) = (Sandbox::copy_of("tests/cases/port/psych-1.0"), Sandbox::with(&[]));
    let before = contents(&sandbox);
    sandbox.run(&["migrate", ".", "--no-verify", "--out", out.path("").to_str().unwrap()]);
    assert_ported_mod_plays(&out);
    assert_eq!(contents(&sandbox), before);
}

#[test]
fn objects_go_before_a_stage_script_that_gets_fixes_of_its_own() {
    let sandbox = Sandbox::copy_of("tests/cases/port/psych-1.0");
    sandbox
        .write("stages/room.lua", "function onCreate()\r\n\tsetproperty('door.x', 5)\r\nend\r\n");
    let before = contents(&sandbox);
    sandbox.run(&["check", "--fix"]);
    let script = sandbox.read("stages/room.lua");
    assert!(script.contains("end\r\n\r\nfunction onCreate()\r\n\tsetProperty("), "{script}");
    assert_ported_mod_plays(&sandbox);
    sandbox.run(&["check", "--undo"]);
    assert_eq!(contents(&sandbox), before);
}

#[test]
fn unsafe_renames_files_and_folders_for_android() {
    let sandbox = case("chart-psych-v1");
    for (from, to) in [
        (CHART, "data/windfall/Windfall.json"),
        ("data/windfall", "data/WindFall"),
        ("songs", "Songs"),
    ] {
        // Wine ignores a rename that changes only the letter case.
        std::fs::rename(sandbox.path(from), sandbox.path("aside")).unwrap();
        std::fs::rename(sandbox.path("aside"), sandbox.path(to)).unwrap();
    }
    let before = contents(&sandbox);
    assert_eq!(check(&sandbox, &["--fix", "--unsafe"])["diagnostics"], json!([]));
    assert_eq!(check(&sandbox, &[])["diagnostics"], json!([]));
    assert!(
        contents(&sandbox)
            .iter()
            .any(|(path, _)| path.ends_with("script.lua") && path.contains("windfall"))
    );
    assert_eq!(sandbox.run(&["check", "--undo"]).code, 0);
    assert_eq!(contents(&sandbox), before);
}

#[test]
fn a_stage_event_that_a_script_handles_reaches_it_after_the_fix() {
    let sandbox = case("philly-glow-elsewhere");
    let script = "function onEvent(name, value) if name == 'Philly Glow' then debugPrint('glow ', value) end end";
    sandbox.write("custom_events/Philly Glow.lua", script);
    assert_eq!(check(&sandbox, &["--fix"])["songs"][0]["verdict"], "playable");
    let run = sandbox.run(&["run", ".", "--seconds", "5", "--format", "json"]);
    assert_eq!((run.code, run.messages("print")), (0, vec!["glow 1".to_owned()]));
}
