//! `check` and `explain`: the cases, formats, settings and fixes.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::Sandbox;

const BROKEN: &str = "function onCreate()\n\tpreCacheSound('confirmMenu')\n\tmusicFadeIn(1)\nend\n";

fn broken_mod() -> Sandbox {
    Sandbox::with(&[("My Mod/pack.json", "{}"), ("My Mod/scripts/a.lua", BROKEN)])
}

/// (path, line, rule) for each finding.
pub fn findings(sandbox: &Sandbox, arguments: &[&str]) -> Vec<(String, u64, String)> {
    let json = sandbox.run(&[&["check", "--format", "json"], arguments].concat()).json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let all = json["diagnostics"].as_array().unwrap().iter();
    all.map(|found| (text(&found["path"]), found["line"].as_u64().unwrap(), text(&found["rule"])))
        .collect()
}

fn rules(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    findings(sandbox, arguments).into_iter().map(|(_, _, rule)| rule).collect()
}

#[test]
fn the_cases_give_exactly_their_marked_findings() {
    let sandbox = Sandbox::copy_of("tests/cases/check");
    let (mut found, mut marks) = (findings(&sandbox, &[]), 0);
    for entry in walkdir::WalkDir::new(sandbox.path("")).into_iter().map(Result::unwrap) {
        let path = entry
            .path()
            .strip_prefix(sandbox.path(""))
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        for (line, number) in text.lines().zip(1..) {
            let Some((kind, rule)) =
                line.split_once("-- expect").and_then(|(_, mark)| mark.split_once(": "))
            else {
                continue;
            };
            let fits = |found: &(String, u64, String)| {
                found.0 == path && found.2 == rule && (kind == "-file" || found.1 == number)
            };
            found.remove(
                found.iter().position(fits).unwrap_or_else(|| panic!("{path}:{number}: no {rule}")),
            );
            marks += 1;
        }
    }
    // These mods lack audio and the like.
    found.retain(|(path, ..)| path.ends_with(".lua") || path.ends_with(".lscript"));
    assert_eq!(found, []);
    assert_eq!(marks, 69);
}

#[test]
fn fixing_the_cases_settles_in_one_run_and_adds_no_error() {
    let sandbox = Sandbox::copy_of("tests/cases/check");
    let before = findings(&sandbox, &[]);
    let after = findings(&sandbox, &["--fix", "--unsafe"]);
    assert!(
        after.len() + 20 < before.len() && after.iter().all(|found| before.contains(found)),
        "{after:?}"
    );
    assert_eq!(sandbox.run(&["check", "--diff", "--unsafe"]).stdout, "");
}

#[test]
fn the_examples_are_quiet() {
    let output = Sandbox::copy_of("examples").run(&["check", "--format", "concise"]);
    assert_eq!((output.code, &output.stdout[..]), (0, ""));
    assert!(output.stderr.contains("no problems"), "{}", output.stderr);
}

#[test]
fn the_full_format_shows_the_line_and_what_to_write() {
    let output = broken_mod().run(&["check", "My Mod"]);
    assert_eq!(output.code, 1);
    for part in [
        "error[undefined-global]",
        "My Mod/scripts/a.lua:2:2",
        "preCacheSound('confirmMenu')",
        "did you mean `precacheSound`?",
    ] {
        assert!(output.stdout.contains(part), "{part}\n{}", output.stdout);
    }
    assert_eq!(
        output.stderr,
        "Checked 1 script and 1 other file: 1 error, 1 note. `--fix` can fix 1.\n"
    );
}

#[test]
fn the_other_formats_carry_the_same_place() {
    let sandbox = broken_mod();
    let run = |format| sandbox.run(&["check", "--select", "undefined-global", "--format", format]);
    assert!(
        run("concise").stdout.starts_with("My Mod/scripts/a.lua:2:2: error[undefined-global]: ")
    );
    assert!(
        run("github")
            .stdout
            .starts_with("::error file=My Mod/scripts/a.lua,line=2,endLine=2,col=2,endColumn=15,")
    );
    let json = run("json").json();
    let keys = ["line", "column", "end_line", "end_column"]
        .map(|key| json["diagnostics"][0][key].as_u64().unwrap());
    assert_eq!(
        (keys, &json["diagnostics"][0]["fixable"], &json["files"]),
        ([2, 2, 2, 15], &true.into(), &1.into())
    );
    let sarif = run("sarif").json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&"My%20Mod/scripts/a.lua".into(), &2.into())
    );
    assert_eq!(
        sandbox.run(&["check", "--statistics"]).stdout,
        "     1  deprecated\n     1  undefined-global (1 fixable)\n"
    );
}

#[test]
fn warnings_fail_only_when_denied() {
    let sandbox = Sandbox::with(&[("a.lua", "debugPrint(nothing)")]);
    assert_eq!(
        [&["check"][..], &["check", "--deny-warnings"]]
            .map(|arguments| sandbox.run(arguments).code),
        [0, 1]
    );
}

#[test]
fn settings_change_levels_exclude_paths_and_add_globals() {
    let sandbox = broken_mod();
    sandbox.write("My Mod/scripts/Old/b.lua", "oops(");
    sandbox.write(
        "My Mod/lscriptc.toml",
        "exclude = ['scripts/old']\nglobals = ['preCacheSound']\n[rules]\ndeprecated = 'error'",
    );
    assert_eq!(
        (rules(&sandbox, &[]), sandbox.run(&["check"]).code),
        (vec!["deprecated".to_owned()], 1)
    );
    assert!(rules(&sandbox, &["--ignore", "deprecated"]).is_empty());
    assert_eq!(
        rules(&sandbox, &["My Mod/scripts/Old/b.lua", "--select", "syntax-error"]),
        ["syntax-error"]
    );
}

#[test]
fn a_mistake_in_the_settings_names_the_file_and_the_key() {
    for (text, words) in [
        ("\nexclued = []", "line 2: unknown field `exclued`"),
        ("[rules]\ndeprecatd = 'off'", "did you mean `deprecated`"),
        ("rules.deprecated = 'no'", "`no`"),
    ] {
        let sandbox = broken_mod();
        sandbox.write("lscriptc.toml", text);
        let output = sandbox.run(&["check"]);
        assert!(
            output.code == 2
                && output.stderr.contains("lscriptc.toml")
                && output.stderr.contains(words),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn diff_shows_what_fix_writes() {
    let sandbox = broken_mod();
    let diff = sandbox.run(&["check", "--diff"]);
    assert!(
        diff.code == 1
            && diff
                .stdout
                .contains("-\tpreCacheSound('confirmMenu')\n+\tprecacheSound('confirmMenu')\n")
    );
    assert_eq!(sandbox.read("My Mod/scripts/a.lua"), BROKEN);
    let fixed = sandbox.run(&["check", "--fix"]);
    assert!(
        fixed.code == 0 && fixed.stderr.contains("a.lua:2: fixed[undefined-global]"),
        "{}",
        fixed.stderr
    );
    assert_eq!(sandbox.read("My Mod/scripts/a.lua"), BROKEN.replace("preCache", "precache"));
}

#[test]
fn standard_input_takes_its_role_from_a_file_name() {
    let sandbox = Sandbox::with(&[("mod/pack.json", "{}"), ("mod/stages/other.lua", "")]);
    let run = |arguments: &[&str], text: &str| {
        let mut child = sandbox
            .command()
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    let early = "setProperty('dad.x', 1)";
    assert_eq!(run(&["check", "-"], early), "");
    assert!(
        run(&["check", "-", "--stdin-filename", "mod/stages/new.lua"], early).contains("too-early")
    );
    assert_eq!(run(&["check", "-", "--fix"], "x = 1 != 2"), "x = 1 ~= 2");
}

#[test]
fn sarif_describes_every_rule_and_doubles_braces() {
    let sandbox = Sandbox::with(&[("a.lua", "function onBeatHit() setProperty('dad.{0}', 1) end")]);
    let run = sandbox.run(&["check", "a.lua", "--format", "sarif"]).json()["runs"][0].take();
    assert!(run["results"][0]["message"]["text"].as_str().unwrap().contains("{{0}}"), "{run}");
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let [short, full] =
            ["shortDescription", "fullDescription"].map(|it| rule[it]["text"].as_str().unwrap());
        assert!(full.starts_with(short) && full.len() <= 1024, "{rule}");
    }
}

#[test]
fn watch_checks_again_after_a_change() {
    let sandbox = broken_mod();
    let mut child = sandbox
        .command()
        .args(["check", "--watch"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut summaries = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.starts_with("Checked"));
    let first = summaries.next();
    sandbox.write("My Mod/scripts/a.lua", "debugPrint('fine')");
    let second = summaries.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.unwrap().contains("1 error") && second.unwrap().contains("no problems"));
}

#[test]
fn explain_knows_every_kind_of_name() {
    let sandbox = Sandbox::with(&[]);
    for (name, words) in [
        ("too-early", "onCreatePost"),
        ("setProperty", "game.dad.x"),
        ("goodNoteHit", "note:Note"),
        ("curStep", "game.curStep"),
        ("Character", "playAnim("),
        ("getModSetting", "Parker lacks"),
    ] {
        let output = sandbox.run(&["explain", name]);
        assert!(output.code == 0 && output.stdout.contains(words), "{name}: {}", output.stdout);
    }
    let unknown = sandbox.run(&["explain", "setproperty"]);
    assert!(unknown.code == 2 && unknown.stderr.contains("did you mean `setProperty`"));
}
