//! A client gets only what it says that it understands.

use serde_json::{Value, json};

use super::editor::{Editor, each, edited, range_of};

const KEY: &str = "scripts/a.lua";
const MISSPELT: &str = "function onBeatHit() setproperty('health', 1) end";

fn actions(editor: &mut Editor) -> Vec<Value> {
    editor.open(KEY, MISSPELT);
    let params = json!({
        "textDocument": {"uri": editor.uri(KEY)},
        "range": range_of(MISSPELT, "setproperty"),
        "context": {"diagnostics": []},
    });
    editor.request("textDocument/codeAction", params)["result"].as_array().unwrap().clone()
}

#[test]
fn markdown_goes_only_to_a_client_that_prefers_it() {
    let hover = |formats: Value| {
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": formats}}});
        Editor::start_with(&[], capabilities).ask("hover", KEY, "setValue('dru|nk', 1)")["contents"]
            .take()
    };
    let (rich, plain) = (hover(json!(["markdown"])), hover(json!(["plaintext", "markdown"])));
    assert_eq!([&rich["kind"], &plain["kind"]], ["markdown", "plaintext"]);
    let text = plain["value"].as_str().unwrap();
    assert!(text.starts_with("drunk\n") && text.contains("Sways") && !text.contains('`'), "{text}");
    assert_eq!(hover(Value::Null), json!({"language": "text", "value": text}));
}

#[test]
fn a_client_of_the_first_protocol_gets_no_later_form() {
    let mut editor = Editor::start_with(&[], json!({}));
    let help = editor.ask("signatureHelp", KEY, "setProperty(|)");
    let signature = &help["signatures"][0];
    assert!(signature["documentation"].is_string());
    assert!(signature["parameters"][0]["label"].as_str().unwrap().ends_with(": String"));

    let items = editor.ask("completion", KEY, "x = |");
    let items = items.as_array().unwrap();
    assert!(items.iter().all(|it| it["kind"].as_u64() <= Some(18) && it["tags"].is_null()));
    let item = items.iter().find(|it| it["label"] == "setProperty").unwrap();
    let resolved = editor.request("completionItem/resolve", item.clone());
    assert!(resolved["result"]["documentation"].is_string());

    let old = "function onBeatHit() objectPlayAnimation('dad', 'idle') end";
    let tags = |editor: &mut Editor| editor.open("scripts/b.lua", old)[0]["tags"].take();
    assert_eq!([tags(&mut editor), tags(&mut Editor::start(&[]))], [Value::Null, json!([2])]);
}

#[test]
fn without_action_literals_a_fix_is_a_command_that_asks_for_the_edit() {
    let offered = actions(&mut Editor::start_with(&[], json!({})));
    assert_eq!(each(&offered, "command"), ["lscriptc.migrate"]);

    let mut editor = Editor::start_with(&[], json!({"workspace": {"applyEdit": true}}));
    let mut fix = actions(&mut editor).remove(0);
    assert!(editor.request("workspace/executeCommand", fix.clone())["error"].is_null());
    let asked = editor.next("workspace/applyEdit");
    let edits = asked["edit"]["changes"][editor.uri(KEY)].as_array().unwrap();
    assert_eq!(edited(MISSPELT, edits), MISSPELT.replace("setproperty", "setProperty"));

    fix["arguments"][1] = json!(-1);
    assert_eq!(editor.request("workspace/executeCommand", fix)["error"]["code"], -32801);
}
