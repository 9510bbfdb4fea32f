use serde_json::json;

use super::editor::{Editor, each, range_of};

const SLIP: &str =
    "function onCreatePost()\r\n  debugPrint('你好😀') setProperty('dad.alhpa', 1)\r\nend\r\n";
const USES_LAMP: &str = "function onCreatePost()\n  setProperty('lamp.x', 1)\nend\n";
const MAKES_LAMP: &str =
    "function onCreate()\n  makeLuaSprite('lamp')\n  addLuaSprite('lamp')\nend\n";

#[test]
fn columns_are_in_the_unit_that_the_client_chose() {
    for (offered, column) in
        [(json!(null), 38), (json!(["utf-8", "utf-16"]), 44), (json!(["ebcdic", "utf-32"]), 37)]
    {
        let capabilities = json!({
            "general": {"positionEncodings": offered},
            "textDocument": {"publishDiagnostics": {"versionSupport": true}},
        });
        let mut editor = Editor::start_with(&[], capabilities);
        let found = editor.open("scripts/a.lua", SLIP);
        let range = json!({"start": {"line": 1, "character": column}, "end": {"line": 1, "character": column + 5}});
        assert_eq!((each(&found, "code"), &found[0]["range"]), (vec!["unknown-field"], &range));
        assert!(
            editor.change("scripts/a.lua", json!({"range": range, "text": "alpha"})).is_empty()
        );
    }
}

#[test]
fn findings_stay_in_place_while_a_line_is_half_written() {
    let mut editor = Editor::start(&[]);
    editor.open("scripts/a.lua", SLIP);
    for line in ["if cur", "if curBeat == (\n"] {
        let text = format!("{line}\n{SLIP}");
        let found = editor.change("scripts/a.lua", json!({"text": text}));
        assert_eq!(each(&found, "code"), ["syntax-error", "unknown-field"]);
        assert_eq!(found[1]["range"], range_of(&text, "alhpa"));
    }
    let found = editor
        .change("scripts/a.lua", json!({"text": format!("if\n{}", SLIP.replace("alhpa", "y"))}));
    assert_eq!(each(&found, "code"), ["syntax-error"]);
}

#[test]
fn unsaved_text_counts_for_other_scripts_until_it_is_closed() {
    let mut editor = Editor::start(&[("scripts/a.lua", USES_LAMP), ("scripts/b.lua", "")]);
    assert_eq!(each(&editor.open("scripts/a.lua", USES_LAMP), "code"), ["unknown-tag"]);
    editor.open("scripts/b.lua", "");
    editor.change("scripts/b.lua", json!({"text": MAKES_LAMP}));
    assert!(editor.diagnostics("scripts/a.lua").is_empty());
    editor.notify(
        "textDocument/didClose",
        json!({"textDocument": {"uri": editor.uri("scripts/b.lua")}}),
    );
    assert_eq!(each(&editor.diagnostics("scripts/a.lua"), "code"), ["unknown-tag"]);
}

#[test]
fn changes_on_disk_are_noticed_without_an_edit() {
    let mut editor = Editor::start(&[("scripts/a.lua", USES_LAMP), ("scripts/b.lua", MAKES_LAMP)]);
    assert!(editor.open("scripts/a.lua", USES_LAMP).is_empty());
    std::fs::remove_file(editor.sandbox.path("My Mod/scripts/b.lua")).unwrap();
    assert_eq!(each(&editor.diagnostics("scripts/a.lua"), "code"), ["unknown-tag"]);
    editor.sandbox.write("My Mod/lscriptc.toml", "no settings");
    assert_eq!(each(&editor.diagnostics("scripts/a.lua"), "code"), ["unknown-tag", "settings"]);
}

#[test]
fn the_saved_encoding_counts() {
    let mut editor = Editor::start(&[]);
    editor.sandbox.write("My Mod/scripts/a.lua", b"\xff\xfex\0=\x001\0");
    assert_eq!(each(&editor.open("scripts/a.lua", "x=1"), "code"), ["encoding"]);
    editor.sandbox.write("My Mod/scripts/a.lua", "x=1");
    editor.notify(
        "textDocument/didSave",
        json!({"textDocument": {"uri": editor.uri("scripts/a.lua")}}),
    );
    assert!(editor.diagnostics("scripts/a.lua").is_empty());
}

#[test]
fn a_buffer_without_a_file_has_the_dialect_of_its_language() {
    let mut editor = Editor::start(&[]);
    let document = json!({"uri": "untitled:1", "languageId": "lscript", "version": 1, "text": "game.dad.alhpa = 1"});
    editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    assert_eq!(
        editor.next("textDocument/publishDiagnostics")["diagnostics"][0]["code"],
        "unknown-field"
    );
}

#[test]
fn a_huge_text_is_not_checked() {
    let found = Editor::start(&[]).open("scripts/a.lua", &"x = 1\n".repeat(400_000));
    assert_eq!(each(&found, "code"), ["size"]);
}

#[test]
fn a_mods_other_files_get_their_findings_and_lose_them() {
    let mut editor =
        Editor::start(&[("weeks/a.json", "{\n\"songs\": [],\n\"hideStoryMode\": true,\n}")]);
    editor.open("scripts/a.lua", "");
    let found = editor.diagnostics("weeks/a.json");
    assert_eq!(each(&found, "code"), ["invalid-json"]);
    assert_eq!(found[0]["range"]["start"], json!({"line": 2, "character": 21}));
    editor.sandbox.write("My Mod/weeks/a.json", "");
    assert!(editor.diagnostics("weeks/a.json").is_empty());
}
