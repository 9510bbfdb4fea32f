//! Tests of the rules for files start from a playable mod in memory, and change a few files.

use super::{ModCheck, check_files};
use crate::analysis::ModIndex;
use crate::check::port::{Ported, port};
use crate::check::{Settings, Verdict};
use crate::project::{Mod, Overlay};
use crate::source::Safety;

pub const CHART: &str = "data/a/a.json";
pub const WEEK: &str = "weeks/w.json";
/// Stands for a file that the mod does not have.
pub const ABSENT: &[u8] = b"absent";
/// The header of one second of Ogg Vorbis.
pub const OGG: &[u8] = b"OggS\0\x02\x40\x1f\0\0\0\0\0\0\x01vorbis\0\0\0\0\x01\x40\x1f\0\0";

pub type TestFiles<'a> = &'a [(&'a str, &'a [u8])];

/// The chart of the song `a`, with these keys in the place of its own. It has a left hold note.
pub fn chart(keys: &str) -> Vec<u8> {
    let own = r#""song": "A", "bpm": 100, "speed": 1, "events": [],
        "notes": [{"mustHitSection": false, "sectionNotes": [[0, 0, 600]]}]"#;
    format!("{{\"song\": {{{own}{}{keys}}}}}", if keys.is_empty() { "" } else { ",\n" }).into()
}

pub fn week(keys: &str) -> Vec<u8> {
    format!(r#"{{"songs": [["A", "dad", [0, 0, 0]]], "hideStoryMode": true, {keys}}}"#).into()
}

/// A character with the sheet `images/crow`.
pub fn character(keys: &str) -> Vec<u8> {
    format!(r#"{{"image": "crow", "position": [0, 0], "camera_position": [0, 0], {keys}}}"#).into()
}

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let sizes = [width, height].map(u32::to_be_bytes).concat();
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &sizes, b"\x08\x06\0\0\0"].concat()
}

pub fn atlas(frames: &[&str]) -> Vec<u8> {
    let frame = |name| format!(r#"<SubTexture name="{name}" x="0" y="0" width="1" height="1"/>"#);
    format!("<TextureAtlas>{}</TextureAtlas>", frames.iter().map(frame).collect::<String>()).into()
}

fn index(files: TestFiles) -> ModIndex {
    let (empty, mut overlay) = (Mod::in_memory("test"), Overlay::default());
    let (chart, week) = (chart(""), week(r#""difficulties": "Normal""#));
    let playable = [(CHART, &chart[..]), (WEEK, &week), ("songs/a/Inst.ogg", OGG)];
    for &(key, bytes) in playable.iter().chain(files) {
        match bytes {
            ABSENT => overlay.hide(&empty.engine_path(key)),
            _ => overlay.write(&empty.engine_path(key), bytes),
        }
    }
    ModIndex::new(&empty.with_overlay(&overlay), [])
}

fn lines(check: &ModCheck) -> Vec<String> {
    let lines = check.files.iter().flat_map(|file| {
        file.findings.iter().map(move |it| {
            let (level, code) = (it.severity.name(), &file.source.text[it.span.range()]);
            format!("{} {level}[{}] at {code}: {} / {}", file.key, it.rule, it.message, it.help)
        })
    });
    lines.collect()
}

/// The first song has this verdict, and there is one finding for each of `expected`. Its parts,
/// between `…`, are all in that finding's line: `KEY LEVEL[RULE] at CODE: MESSAGE / HELP`.
#[track_caller]
pub fn expect(files: TestFiles, verdict: Verdict, expected: &[&str]) {
    let check = check_files(&index(files), &Settings::default());
    let lines = lines(&check);
    assert_eq!(lines.len(), expected.len(), "{lines:#?}");
    for (line, parts) in lines.iter().zip(expected) {
        assert!(parts.split('…').all(|part| line.contains(part.trim())), "{line}\nlacks {parts}");
    }
    assert_eq!(check.songs[0].verdict, verdict);
}

/// The changes of fixing, which leave no finding.
#[track_caller]
pub fn ported(files: TestFiles, safety: Safety) -> Ported {
    let (ported, index) = port(&index(files), &Settings::default(), &|_| true, safety);
    assert_eq!(lines(&check_files(&index, &Settings::default())), [""; 0]);
    ported
}

/// The text that safe fixes give the file at `key`.
#[track_caller]
pub fn fixed(files: TestFiles, key: &str) -> String {
    let change = ported(files, Safety::Safe).changes.into_iter().find(|it| it.key == key);
    String::from_utf8(change.expect("the file is changed").bytes).unwrap()
}

pub fn has_no_safe_fix(files: TestFiles) -> bool {
    port(&index(files), &Settings::default(), &|_| true, Safety::Safe).0.changes.is_empty()
}
