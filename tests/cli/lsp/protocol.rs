use serde_json::{Value, json};

use super::editor::{Editor, each};

#[test]
fn requests_count_only_between_initialize_and_shutdown() {
    let mut editor = Editor::launch(&[]);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    let answer = editor.request("initialize", json!({"capabilities": {"general": 7}}));
    assert_eq!(answer["result"]["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.exit_code(), Some(0));
    assert_eq!(Editor::start(&[]).exit_code(), Some(1));
}

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::start(&[]);
    let deep = format!("Content-Length: 5000\r\n\r\n{}", "[".repeat(5000));
    for (bytes, code) in [
        (&b"Content-Length: 5\r\n\r\n{oops"[..], -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe", -32700),
        (b"Content-Length: 3\r\n\r\n{\"too\": \"short\"}", -32700),
        (b"Content-Length: 99999999999999\r\n\r\n", -32700),
        (b"no header\xff\n\n", -32700),
        (deep.as_bytes(), -32700),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
        (b"Content-Length: 23\r\n\r\n{\"id\":1.5,\"method\":\"a\"}", -32600),
    ] {
        editor.write_raw(bytes);
        assert_eq!(editor.wait_for(|it| it["error"].is_object())["error"]["code"], code);
        assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    }
    assert_eq!(
        editor.request("textDocument/hover", json!({"position": "x"}))["error"]["code"],
        -32602
    );
    editor.notify("textDocument/didOpen", json!(42));
    assert_eq!(editor.next("window/logMessage")["type"], 1);
    assert_eq!(each(&editor.open("scripts/a.lua", "x = = 1"), "code"), ["syntax-error"]);
}

#[test]
fn unknown_documents_and_far_positions_have_empty_answers() {
    let mut editor = Editor::start(&[]);
    editor.open("scripts/a.lua", "-- note");
    for key in ["scripts/a.lua", "scripts/closed.lua"] {
        for method in ["hover", "completion", "signatureHelp", "definition"] {
            let params = json!({"textDocument": {"uri": editor.uri(key)}, "position": {"line": 99, "character": u32::MAX}});
            let answer = editor.request(&format!("textDocument/{method}"), params);
            assert_eq!(answer.get("result"), Some(&Value::Null), "{answer}");
        }
    }
}

#[test]
fn a_script_is_still_checked_when_its_whole_mod_vanishes() {
    let mut editor = Editor::start(&[("scripts/a.lua", ""), ("scripts/b.lua", "x = 1")]);
    editor.open("scripts/a.lua", "");
    std::fs::remove_dir_all(editor.sandbox.path("My Mod")).unwrap();
    let found = editor.change("scripts/a.lua", json!({"text": "setProprety('health', 1)"}));
    assert_eq!(each(&found, "code"), ["undefined-global"]);
    let command =
        json!({"command": "lscriptc.migrate", "arguments": [editor.uri("scripts/a.lua")]});
    assert_eq!(editor.request("workspace/executeCommand", command)["error"]["code"], -32803);
}

#[test]
fn every_request_survives_every_stage_of_typing() {
    let text = "local t = {'你', [[a]]} --[[😀]]\r\nfunction onBeatHit()\n  if t[1] then setProperty('dad.x' .. `{1}`, \"\\\"\") this.dad:dance() end\nend";
    let mut editor = Editor::start(&[]);
    editor.open("scripts/a.lua", "");
    for (end, _) in text.char_indices() {
        let found = editor.change("scripts/a.lua", json!({"text": text[..end]}));
        assert!(!each(&found, "code").contains(&"fault"), "{found:?}");
        let params = json!({"textDocument": {"uri": editor.uri("scripts/a.lua")}, "position": super::editor::end_of(&text[..end])});
        for method in ["hover", "completion", "signatureHelp", "definition"] {
            let answer = editor.request(&format!("textDocument/{method}"), params.clone());
            assert!(answer["error"].is_null(), "{method} after {:?}: {answer}", &text[..end]);
        }
    }
}
