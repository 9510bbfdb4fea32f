//! Rule tests are scripts with marks: `-- expect: rule` on each line where a finding starts.

use super::{Input, check, fix};
use crate::project::{Mod, Overlay};
use crate::source::{Diagnostic, LineIndex, Safety, Source};

/// A mod of these files, with the first as the input.
fn set_up(files: &[(&str, &str)]) -> (Mod, Input) {
    let (empty, mut overlay) = (Mod::in_memory("test"), Overlay::default());
    files.iter().for_each(|(key, text)| overlay.write(&empty.engine_path(key), *text));
    let game_mod = empty.with_overlay(&overlay);
    let script = game_mod.script(files[0].0).unwrap();
    (
        game_mod,
        Input { script, source: Source::from_text(files[0].1), settings: Default::default() },
    )
}

pub fn findings(files: &[(&str, &str)]) -> Vec<Diagnostic> {
    let (game_mod, input) = set_up(files);
    check(&game_mod, &[input]).remove(0)
}

/// The first file gives exactly its marked findings. A mark may go on with a part of the message or help.
#[track_caller]
pub fn expect_in(files: &[(&str, &str)]) {
    let (found, lines) = (findings(files), LineIndex::new(files[0].1));
    let marks = files[0]
        .1
        .lines()
        .zip(1..)
        .filter_map(|(line, number)| Some((number, line.split_once("-- expect: ")?.1)));
    let marks: Vec<_> =
        marks.map(|(line, mark)| (line, mark.split_once(' ').unwrap_or((mark, "")))).collect();
    let places: Vec<_> =
        found.iter().map(|finding| (lines.line(finding.span.start()), finding.rule)).collect();
    assert_eq!(
        places,
        marks.iter().map(|&(line, (rule, _))| (line, rule)).collect::<Vec<_>>(),
        "{found:#?}"
    );
    for (finding, (_, (_, words))) in found.iter().zip(marks) {
        let text = format!("{}: {} {}", finding.severity.name(), finding.message, finding.help);
        assert!(text.contains(words) && !finding.help.is_empty(), "`{words}` is not in: {text}");
    }
}

#[track_caller]
pub fn expect(key: &str, text: &str) {
    expect_in(&[(key, text)]);
}

/// The text after fixing, and the findings that are left.
pub fn fixed(key: &str, text: &str, safety: Safety) -> (String, Vec<Diagnostic>) {
    fixed_in(&[(key, text)], safety)
}

pub fn fixed_in(files: &[(&str, &str)], safety: Safety) -> (String, Vec<Diagnostic>) {
    let (game_mod, input) = set_up(files);
    let mut inputs = [input];
    let remaining = fix(&game_mod, &mut inputs, safety).remove(0).remaining;
    (inputs[0].source.text.clone(), remaining)
}

/// Fixing at this grade and no lower turns `before` into `after`, which has no finding left.
#[track_caller]
pub fn expect_fix(key: &str, safety: Safety, before: &str, after: &str) {
    assert_eq!(fixed(key, before, safety), (after.to_owned(), Vec::new()));
    if safety == Safety::Unsafe {
        assert_eq!(fixed(key, before, Safety::Safe).0, before);
    }
}
