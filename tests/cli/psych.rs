//! The functions of a `.lua` script.
//!
//! In `tests/cases/psych`, `--> a | b` marks what a line prints, and `--! text` is part of the warning
//! or error that it causes. No other line may print or cause anything.

use crate::support::{Sandbox, repository};

/// The header of a 64 x 32 image, which is all that a run reads.
const IMAGE: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x40\0\0\0\x20\x08\x06\0\0\0";
/// The header of a video of 1.5 seconds.
const VIDEO: &[u8] = b"\0\0\0\x24moov\0\0\0\x1cmvhd\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x02\0\0\0\x03";

const TEXT_FILES: [(&str, &str); 5] = [
    (
        "mods/demo/images/bird.xml",
        r#"<TextureAtlas>
            <SubTexture name="fly0000" x="0" y="0" width="20" height="10"/>
            <SubTexture name="fly0001" x="20" y="0" width="20" height="10"/>
            <SubTexture name="fly0002" x="40" y="0" width="20" height="10"/>
        </TextureAtlas>"#,
    ),
    ("mods/demo/shaders/wave.frag", "#pragma header\nuniform float time;\nuniform vec2 size;\n"),
    (
        "mods/demo/data/built-in/dialogue.json",
        r#"{"dialogue": [{"text": "a"}, {"text": "b"}, {"text": "c"}]}"#,
    ),
    ("mods/demo/extra/echo.lua", "function echo(text) callOnLuas('reply', {prefix .. text}) end"),
    ("mods/demo/extra/counter.lua", "runs = (runs or 0) + 1 return runs"),
];

/// What a line's marks ask for: its prints, and part of its other message.
fn marks(line: &str) -> (Vec<&str>, Option<&str>) {
    let (rest, problem) =
        line.split_once(" --! ").map_or((line, None), |(rest, problem)| (rest, Some(problem)));
    (
        rest.split_once(" --> ").map_or(Vec::new(), |(_, prints)| prints.split(" | ").collect()),
        problem,
    )
}

fn mismatches(file_name: &str, script: &str) -> Vec<String> {
    let sandbox = Sandbox::with(&TEXT_FILES);
    let path = format!("mods/demo/scripts/case.{}", file_name.rsplit('.').next().unwrap());
    sandbox.write(&path, script);
    sandbox.write("mods/demo/images/wall.png", IMAGE);
    sandbox.write("mods/demo/images/bird.png", IMAGE);
    sandbox.write("mods/demo/videos/intro.mp4", VIDEO);
    let report = sandbox.run(&["run", &path, "--seconds", "4", "--format", "json"]).json();
    let messages = report["messages"].as_array().unwrap();
    let placeless = messages.iter().filter(|message| message["line"].is_null());
    let mut found: Vec<_> = placeless.map(|message| format!("{file_name}: {message}")).collect();
    for (line, number) in script.lines().zip(1..) {
        let texts = |is_print| {
            let own = messages
                .iter()
                .filter(|it| it["line"] == number && (it["kind"] == "print") == is_print);
            own.map(|message| message["text"].as_str().unwrap()).collect::<Vec<_>>()
        };
        let ((prints, problem), problems) = (marks(line), texts(false));
        let is_as_marked = problem
            .map_or(problems.is_empty(), |part| problems.iter().any(|text| text.contains(part)));
        if texts(true) != prints || !is_as_marked {
            found.push(format!("{file_name}:{number}: {:?} {problems:?}", texts(true)));
        }
    }
    found
}

/// The name and text of each file in a folder of cases.
fn cases(folder: &str) -> Vec<(String, String)> {
    let files = std::fs::read_dir(repository().join(folder)).unwrap().map(Result::unwrap);
    let cases: Vec<_> = files
        .map(|file| {
            (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap())
        })
        .collect();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn each_family_of_functions_has_its_effects() {
    let cases = cases("tests/cases/psych");
    let found: Vec<_> = cases.iter().flat_map(|(name, script)| mismatches(name, script)).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn whole_scripts_print_what_the_engine_would() {
    let sandbox = Sandbox::copy_of("tests/cases/run");
    for (name, expected) in cases("tests/cases/run") {
        let Some(stem) = name.strip_suffix(".out") else { continue };
        let run =
            sandbox.run(&["run", &format!("{stem}.lua"), "--seconds", "15", "--format", "json"]);
        assert_eq!(run.messages("print"), expected.lines().collect::<Vec<_>>(), "{stem}");
        assert_eq!(run.messages("error"), [""; 0], "{stem}");
    }
}
