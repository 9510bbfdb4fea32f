//! How long the language server takes from an edit to its diagnostics.

use std::io::{BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::measure::{lscriptc, median};

const EDITS: i32 = 21;

fn notify(input: &mut impl Write, method: &str, parameters: Value) -> Result<()> {
    Ok(Message::from(Notification::new(method.into(), parameters)).write(input)?)
}

pub fn measure() -> Result<()> {
    let game_mod = tempfile::tempdir()?;
    let (path, text) = (game_mod.path().join("scripts/long.lua"), crate::scaling::script(400));
    std::fs::create_dir(game_mod.path().join("scripts"))?;
    std::fs::write(&path, &text)?;
    let uri =
        format!("file:///{}", path.to_string_lossy().replace('\\', "/").trim_start_matches('/'));

    let mut server = lscriptc(["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().context("no standard input")?;
    let mut output = BufReader::new(server.stdout.take().context("no standard output")?);
    let mut await_diagnostics = || loop {
        match Message::read(&mut output)?.context("the server stopped")? {
            Message::Notification(it) if it.method == "textDocument/publishDiagnostics" => {
                return anyhow::Ok(());
            }
            _ => {}
        }
    };
    Message::from(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})))
        .write(&mut input)?;
    notify(&mut input, "initialized", json!({}))?;
    let document = json!({"uri": uri, "languageId": "lua", "version": 0, "text": text});
    notify(&mut input, "textDocument/didOpen", json!({"textDocument": document}))?;
    await_diagnostics()?;

    let mut delays = Vec::new();
    for version in 1..=EDITS {
        let change = json!({"text": format!("{text}setProperty('dad.alhpa{version}', 0)\n")});
        let start = Instant::now();
        let edit =
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]});
        notify(&mut input, "textDocument/didChange", edit)?;
        await_diagnostics()?;
        delays.push(start.elapsed().as_secs_f64() * 1e3);
    }
    server.kill()?;
    server.wait()?;
    println!(
        "lsp, from an edit of {} lines to diagnostics: median {:.0} ms",
        text.lines().count(),
        median(delays.into_iter())
    );
    Ok(())
}
