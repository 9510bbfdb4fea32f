use serde_json::{Value, json};

use super::editor::{Editor, each, edited, range_of};

const KEY: &str = "scripts/a.lua";
const FADES: &str = "function onCreatePost()\n  setProperty('dad.alpha', 0.5)\nend\n";

fn actions(editor: &mut Editor, range: Value, only: &str) -> Vec<Value> {
    let context = json!({"diagnostics": [], "only": [only]});
    let params =
        json!({"textDocument": {"uri": editor.uri(KEY)}, "range": range, "context": context});
    editor.request("textDocument/codeAction", params)["result"].as_array().unwrap().clone()
}

/// Runs the action that is offered, on a file that holds `text` in the editor.
fn migrate(editor: &mut Editor, text: &str) -> Value {
    editor.open(KEY, text);
    let offer = actions(editor, range_of(text, ""), "source.migrate").remove(0);
    editor.request("workspace/executeCommand", offer["command"].clone())
}

#[test]
fn one_fix_or_all_safe_ones_are_applied() {
    let text = "function onCreatePost()\r\n  debugPrint('😀你') setTextColor('scoreTxt', '#FF0000')\r\n  setTextColor('botplayTxt', '#00FF00')\r\nend";
    let mut editor = Editor::start(&[]);
    editor.open(KEY, text);
    for (kind, expected) in
        [("quickfix", text.replacen('#', "", 1)), ("source.fixAll", text.replace('#', ""))]
    {
        let [action] = &actions(&mut editor, range_of(text, "#"), kind)[..] else {
            panic!("not one {kind}")
        };
        assert_eq!(
            edited(text, action["edit"]["changes"][editor.uri(KEY)].as_array().unwrap()),
            expected
        );
    }
}

#[test]
fn a_guess_is_labelled_and_not_preferred() {
    let (mut editor, text) = (Editor::start(&[]), "function onCreate()\n  close()\n");
    editor.open(KEY, text);
    let found = actions(&mut editor, range_of(text, "function"), "quickfix");
    assert!(each(&found, "title")[0].starts_with("Unsafe fix") && found[0]["isPreferred"] == false);
    assert!(actions(&mut editor, range_of(text, "function"), "source.fixAll").is_empty());
}

#[test]
fn a_migration_is_proven_opened_and_can_be_undone() {
    let mut editor = Editor::start(&[(KEY, FADES)]);
    assert_eq!(migrate(&mut editor, FADES)["result"]["files"][0]["verdict"], "same");
    assert!(
        editor.next("window/showMessage")["message"]
            .as_str()
            .unwrap()
            .starts_with("a.lua is now a.lscript")
    );
    assert_eq!(editor.next("window/showDocument")["uri"], editor.uri("scripts/a.lscript"));
    assert!(editor.sandbox.read("My Mod/scripts/a.lscript").contains("dad.alpha = 0.5"));
    assert_eq!(editor.sandbox.run(&["migrate", "My Mod", "--undo"]).code, 0);
    assert_eq!(editor.sandbox.read("My Mod/scripts/a.lua"), FADES);
}

#[test]
fn a_kept_file_gets_its_reasons_and_nothing_is_overwritten() {
    let mut editor = Editor::start(&[(KEY, FADES), ("scripts/a.lscript", "-- mine")]);
    assert_eq!(migrate(&mut editor, FADES)["result"]["files"][0]["status"], "kept");
    assert!(
        editor.next("window/showMessage")["message"].as_str().unwrap().contains("a.lscript exists")
    );
    assert_eq!(each(&editor.diagnostics(KEY), "code"), ["duplicate-script", "migrate"]);
    assert_eq!(editor.sandbox.read("My Mod/scripts/a.lscript"), "-- mine");
}

#[test]
fn unsaved_text_is_not_migrated() {
    let mut editor = Editor::start(&[(KEY, FADES)]);
    let answer = migrate(&mut editor, &FADES.replace("0.5", "1"));
    assert!(answer["error"]["message"].as_str().unwrap().starts_with("Save the file"));
    assert_eq!(editor.sandbox.read("My Mod/scripts/a.lua"), FADES);
}
