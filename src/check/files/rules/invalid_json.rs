use super::failure_of;
use crate::check::files::inventory::{Kind, Usage, Used};
use crate::check::files::places::Place;
use crate::check::files::{Effect, Extra, Finding, Findings, Inventory};
use crate::check::port;
use crate::project;
use crate::source::{Safety, Span};

rule! {
    /// A week, chart, character, stage, dialogue or `pack.json` that is not strict JSON.
    ///
    /// Psych 0.7 and 1.0 allow comments and a comma after the last item, and Parker crashes on them.
    /// It also crashes on a file saved as "UTF-8 with BOM" or as UTF-16. `--fix` repairs all four.
    "invalid-json": Error | Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    for used in inventory.used.values().filter(|used| used.kind <= Kind::MenuCharacter) {
        let Some(fault) = fault_of(inventory, used) else { continue };
        let (outcome, effect) = failure_of(inventory, &used.file);
        let Some(position) = fault.position else {
            if used.file.read().is_err() {
                let finding = out.add(
                    &used.file,
                    &Place::Start,
                    format!("this file is not checked: {}", fault.cause),
                );
                finding.help("see whether the game can read it").effect(Effect::Unknown);
            }
            continue;
        };
        let finding = out.add(&used.file, &Place::Position(position), "");
        let cause = explain(finding, &fault);
        finding.diagnostic.message = format!("{cause}, so {outcome}");
        finding.effect(effect);
        if used.kind == Kind::Week {
            let all = Usage { songs: (0..inventory.songs.len()).collect(), ..used.usage.clone() };
            finding.usage(&all);
        }
    }
}

fn fault_of(inventory: &Inventory, Used { file, kind, .. }: &Used) -> Option<project::Error> {
    let files = inventory.files();
    match kind {
        Kind::Chart => files.chart(file).map_or_else(Some, |chart| chart.encoding_fault.clone()),
        Kind::Events => files.event_list(file).err(),
        // The game skips an empty `pack.json`.
        Kind::Pack if file.read().is_ok_and(|bytes| bytes.is_empty()) => None,
        _ => project::read_json(file).err(),
    }
}

/// Gives the finding its place, help and fix, and returns the cause in words.
fn explain(finding: &mut Finding, fault: &project::Error) -> String {
    let source = finding.source.clone();
    let saved = source.saved_bytes();
    if encoding_rs::Encoding::for_bom(saved).is_some() {
        let summary = "the file is saved as plain UTF-8";
        finding.help("save it as UTF-8 without BOM").fix_with(
            Safety::Safe,
            summary,
            [],
            Extra::SaveAsUtf8,
        );
        let encoding = if source.is_utf16() { "UTF-16" } else { "UTF-8 with a BOM" };
        return format!("this JSON file is saved as {encoding}");
    }
    if source.text.trim().is_empty() {
        finding.help("restore the file, or delete it");
        return "this JSON file is empty".into();
    }
    if finding.file.content() == project::Content::Placeholder {
        finding.help("get the real files with `git lfs pull`").shared();
        return "a JSON file is only a Git LFS pointer".into();
    }
    let rest = Span::new(
        finding.diagnostic.span.start(),
        source.text.trim_end().len().max(finding.diagnostic.span.start()),
    );
    if let Some(edit) = port::json::remove_spare_brackets(&source.text, rest) {
        finding.help("remove it").fix(Safety::Safe, "the spare bracket is removed", [edit]);
        return "a bracket after the end is not valid JSON".into();
    }
    let edits = port::json::strict_edits(&source.text);
    let Some(first) = edits.first().map(|edit| edit.span) else {
        finding.help("correct this, or look just before it for a missing comma, quote or bracket");
        return format!("this is {}", fault.cause);
    };
    let code = source.text[first.range()].trim_start();
    finding.diagnostic.span = Span::new(first.end() - code.len(), first.end());
    let cause = match code.starts_with(',') {
        true => "a comma after the last item is not valid JSON",
        false => "a comment is not valid JSON",
    };
    finding.help("remove it").fix(Safety::Safe, "comments and trailing commas are removed", edits);
    cause.into()
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn comments_and_trailing_commas_are_removed() {
        let pack: TestFiles = &[(
            "pack.json",
            b"{\n\t\"name\": \"a, // b\", // \xc3\xa9 c\n\t\"color\": [1, 2,],\n}",
        )];
        expect(pack, Playable, &["error[invalid-json] at // é c: a comment … Mods menu"]);
        assert_eq!(fixed(pack, "pack.json"), "{\n\t\"name\": \"a, // b\",\n\t\"color\": [1, 2]\n}");
    }

    #[test]
    fn a_broken_week_keeps_every_song_from_the_player() {
        expect(
            &[("weeks/other.json", b"{\"songs\" []}")],
            NotPlayable,
            &["error … at [: … Freeplay"],
        );
        expect(&[("weeks/empty.json", b""), ("pack.json", b"")], Playable, &[]);
    }

    #[test]
    fn only_a_chart_may_have_text_after_its_end() {
        expect(&[(CHART, &[&chart("")[..], b"\0\0junk"].concat())], Playable, &[]);
        let files: TestFiles = &[(CHART, &chart(r#""stage": "b""#)), ("stages/b.json", b"{} x")];
        expect(files, CannotLoad, &["stages/b.json error[invalid-json] at x"]);
    }

    #[test]
    fn a_spare_bracket_at_the_end_is_removed() {
        assert_eq!(fixed(&[("pack.json", b"{}\n}\n")], "pack.json"), "{}\n");
    }

    #[test]
    fn a_byte_order_mark_is_removed() {
        let files: TestFiles = &[(CHART, &[&b"\xEF\xBB\xBF"[..], &chart("")].concat())];
        expect(files, CannotLoad, &["error … with a BOM"]);
        assert_eq!(fixed(files, CHART).as_bytes(), chart(""));
    }

    #[test]
    fn a_file_that_nothing_uses_is_a_note() {
        expect(&[("characters/old.json", b"{"), ("data/a/notes.json", b"{")], Playable, &["note"]);
    }
}
