//! Each folder of `tests/cases/rewrite` has a mod, and two commands in `PLAY`. After the first,
//! the second must print what it printed before, with no new error.

use crate::support::{Sandbox, repository};

/// The prints and the number of errors.
fn play(sandbox: &Sandbox, command: &[&str]) -> (Vec<String>, usize) {
    let output = sandbox.run(&[command, &["--format", "json"]].concat());
    (output.messages("print"), output.messages("error").len())
}

#[test]
fn every_rewritten_mod_plays_as_before() {
    let mut faults = Vec::new();
    let cases = std::fs::read_dir(repository().join("tests/cases/rewrite")).unwrap();
    let names: Vec<_> = cases.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    assert!(names.len() >= 13);
    for name in names {
        let sandbox = Sandbox::copy_of(&format!("tests/cases/rewrite/{name}"));
        let commands = sandbox.read("PLAY");
        let [rewrite, run]: [Vec<_>; 2] =
            [0, 1].map(|line| commands.lines().nth(line).unwrap().split(' ').collect());
        let before = play(&sandbox, &run);
        let rewritten = sandbox.run(&rewrite);
        let after = play(&sandbox, &run);
        if rewritten.code > 1 || after.0 != before.0 || after.1 > before.1 {
            faults.push(format!("{name}: {before:?} became {after:?}\n{}", rewritten.stdout));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
