//! A small client of the protocol, which drives the real binary.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Only keeps a broken server from hanging the suite.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub sandbox: Sandbox,
    server: Child,
    incoming: Receiver<Value>,
    unread: VecDeque<Value>,
    counter: i64,
}

impl Editor {
    /// A server that has yet to be initialised, over a mod of these files.
    pub fn launch(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::with(&[("My Mod/pack.json", "{}")]);
        files.iter().for_each(|(key, text)| sandbox.write(format!("My Mod/{key}"), text));
        let mut server = sandbox
            .command()
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, incoming)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|it| sender.send(it).is_ok()) {}
        });
        Self { sandbox, server, incoming, unread: VecDeque::new(), counter: 0 }
    }

    /// With a client that understands everything.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let (formats, tags) = (json!(["markdown", "plaintext"]), json!({"valueSet": [1, 2]}));
        let text_document = json!({
            "hover": {"contentFormat": formats},
            "completion": {
                "completionItem": {"snippetSupport": true, "documentationFormat": formats, "tagSupport": tags},
                "completionItemKind": {"valueSet": Vec::from_iter(1..=25)},
            },
            "signatureHelp": {"signatureInformation": {
                "documentationFormat": formats, "parameterInformation": {"labelOffsetSupport": true},
            }},
            "codeAction": {
                "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}, "isPreferredSupport": true,
            },
            "publishDiagnostics": {"relatedInformation": true, "tagSupport": tags, "versionSupport": true},
        });
        let window = json!({"showDocument": {"support": true}});
        Self::start_with(files, json!({"textDocument": text_document, "window": window}))
    }

    pub fn start_with(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut editor = Self::launch(files);
        editor.request("initialize", json!({"capabilities": capabilities}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, key: &str) -> String {
        let path = self.sandbox.path("My Mod").join(key).display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20"))
    }

    pub fn write_raw(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write_raw(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        let id = self.counter;
        self.send(
            &json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index).unwrap();
            }
            let next = self.incoming.recv_timeout(PATIENCE);
            let next = next.unwrap_or_else(|why| panic!("{why}, after {:#?}", self.unread));
            self.unread.push_back(next);
        }
    }

    /// The parameters of the next message with this method.
    pub fn next(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// The next diagnostics that are published for a script.
    pub fn diagnostics(&mut self, key: &str) -> Vec<Value> {
        let uri = self.uri(key);
        let message = self
            .wait_for(|it| it["params"]["uri"] == uri && it["params"]["diagnostics"].is_array());
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn open(&mut self, key: &str, text: &str) -> Vec<Value> {
        let document =
            json!({"uri": self.uri(key), "languageId": "lua", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.diagnostics(key)
    }

    pub fn change(&mut self, key: &str, change: Value) -> Vec<Value> {
        self.counter += 1;
        let (uri, version) = (self.uri(key), self.counter);
        let document = json!({"uri": uri, "version": version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
        let message =
            self.wait_for(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Opens a text, and gives the result of a `textDocument` request at its `|`.
    pub fn ask(&mut self, method: &str, key: &str, marked: &str) -> Value {
        let (before, after) = marked.split_once('|').unwrap();
        self.open(key, &[before, after].concat());
        let params = json!({"textDocument": {"uri": self.uri(key)}, "position": end_of(before)});
        let mut response = self.request(&format!("textDocument/{method}"), params);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let header: Vec<_> = output.lines().take(2).collect::<Result<_, _>>().ok()?;
    let length = header.first()?.strip_prefix("Content-Length: ")?.parse().ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

/// The position after `text`, in UTF-16.
pub fn end_of(text: &str) -> Value {
    let last = text.rsplit('\n').next().unwrap();
    json!({"line": text.matches('\n').count(), "character": last.encode_utf16().count()})
}

/// The range of the first `part` of `text`.
pub fn range_of(text: &str, part: &str) -> Value {
    let start = text.find(part).unwrap();
    json!({"start": end_of(&text[..start]), "end": end_of(&text[..start + part.len()])})
}

/// The text after some `TextEdit`s.
pub fn edited(text: &str, edits: &[Value]) -> String {
    let offset = |position: &Value| {
        (0..=text.len())
            .find(|&at| text.is_char_boundary(at) && end_of(&text[..at]) == *position)
            .unwrap()
    };
    let mut edits: Vec<_> = edits
        .iter()
        .map(|it| (offset(&it["range"]["start"]), offset(&it["range"]["end"]), it))
        .collect();
    edits.sort_by_key(|&(start, ..)| start);
    let mut result = text.to_owned();
    for (start, end, edit) in edits.into_iter().rev() {
        result.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    result
}

/// One text field of each item.
pub fn each<'a>(items: &'a [Value], field: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[field].as_str().unwrap()).collect()
}
