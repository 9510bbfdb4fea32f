//! The loop, the protocol's life cycle, and which code answers which message.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use gen_lsp_types::{self as lsp, MessageType, TextDocumentPositionParams, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::actions::{self, Offers};
use super::capabilities::Capabilities;
use super::cursor::Site;
use super::document::Document;
use super::migration::{self, Finished, Migrator, Outcome};
use super::mod_files::{self, ModFiles};
use super::position::{Positions, Unit};
use super::transport::Client;
use super::uri::{path_of, uri_of};
use super::workspace::Workspace;
use super::{Ending, Event, Options, completion, definition, diagnostics, hover, signature};
use crate::source::{MAX_SCRIPT_BYTES, contain_panic};

/// How long documents that were not edited themselves wait for typing or copying to pause.
const PAUSE: Duration = Duration::from_millis(200);
/// The parsers recurse deeply.
const STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

#[derive(Debug)]
struct Refusal(ErrorCode, String);

/// When a document is checked next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Now,
    /// Something around it changed. The client hears only of a difference.
    At(Instant),
}

pub struct Server<'a> {
    client: Client<'a>,
    events: Sender<Event>,
    workspace: Workspace,
    migrator: Arc<Migrator>,
    phase: Phase,
    unit: Unit,
    capabilities: Capabilities,
    is_migrating: bool,
    due: FxHashMap<Uri, Due>,
    mod_files: ModFiles,
}

impl<'a> Server<'a> {
    pub fn new(client: Client<'a>, events: Sender<Event>, options: Options) -> Self {
        Self {
            client,
            workspace: Workspace::new(options.game, events.clone()),
            events,
            migrator: options.migrator,
            phase: Phase::Starting,
            unit: Unit::default(),
            capabilities: Capabilities::default(),
            is_migrating: false,
            due: FxHashMap::default(),
            mod_files: ModFiles::default(),
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> io::Result<Ending> {
        while self.client.failure.is_none() {
            self.check_files_if_idle();
            match self.next_event(events) {
                None => self.publish_next(),
                Some(Event::EndOfInput) => break,
                Some(Event::Message(Message::Notification(it))) if it.method == "exit" => break,
                Some(event) => self.or_report(|server| server.take(event)),
            }
        }
        match self.client.failure {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ if self.phase == Phase::ShutDown => Ok(Ending::AfterShutdown),
            _ => Ok(Ending::Abrupt),
        }
    }

    /// `None` when a check is due and no event waits.
    fn next_event(&self, events: &Receiver<Event>) -> Option<Event> {
        match self.due.values().min() {
            None => events.recv().ok(),
            Some(Due::Now) => events.try_recv().ok(),
            Some(Due::At(time)) => {
                events.recv_timeout(time.saturating_duration_since(Instant::now())).ok()
            }
        }
    }

    fn or_report(&mut self, job: impl FnOnce(&mut Self) -> Result<(), Refusal>) {
        if let Err(Refusal(_, message)) = contained(|| job(self)) {
            let params = lsp::LogMessageParams { kind: MessageType::Error, message };
            self.client.notify::<lsp::LogMessageNotification>(params);
        }
    }

    fn take(&mut self, event: Event) -> Result<(), Refusal> {
        match event {
            Event::Message(Message::Request(request)) => {
                let (id, method) = (request.id.clone(), request.method.clone());
                if let Some(mut answer) = contained(|| self.answer(request)).transpose() {
                    answer.iter_mut().for_each(|it| self.capabilities.fit_result(&method, it));
                    self.respond(id, answer);
                }
            }
            Event::Message(Message::Notification(it)) if self.phase == Phase::Serving => {
                self.hear(it)?
            }
            Event::Malformed(message) => self.client.refuse(message),
            Event::Disk(paths) => self.note_disk(&paths),
            Event::Migrated(finished) => self.finish_migration(finished),
            Event::FilesChecked(found) if self.phase == Phase::Serving => {
                for params in self.mod_files.replace(found) {
                    self.publish(params);
                }
            }
            Event::Message(_) | Event::FilesChecked(_) | Event::EndOfInput => {}
        }
        Ok(())
    }

    fn respond(&mut self, id: RequestId, answer: Result<Value, Refusal>) {
        self.client.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// `None` if the answer comes later.
    fn answer(
        &mut self,
        Request { id, method, params }: Request,
    ) -> Result<Option<Value>, Refusal> {
        let refuse = |code, why: &str| Err(Refusal(code, format!("{method}: {why}")));
        match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => Ok(Some(self.initialize(&params["capabilities"]))),
            (Phase::Starting, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server is shut down"),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "the server is running already"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.due.clear();
                Ok(Some(Value::Null))
            }
            (_, "textDocument/completion") => {
                let is_triggered = params["context"]["triggerCharacter"].is_string();
                let has_snippets = self.capabilities.has_snippets();
                let style = completion::Style { has_snippets, is_triggered };
                self.at_cursor(params, |site| completion::complete(site, style))
            }
            (_, "completionItem/resolve") => Ok(Some(json!(completion::resolve(read(params)?)))),
            (_, "textDocument/hover") => self.at_cursor(params, hover::hover),
            (_, "textDocument/signatureHelp") => self.at_cursor(params, signature::help),
            (_, "textDocument/definition") => self.at_cursor(params, definition::find),
            (_, "textDocument/codeAction") => Ok(Some(json!(self.actions(&read(params)?)))),
            (_, "workspace/executeCommand") if params["command"] == actions::APPLY_FIX => {
                self.apply_fix(read(params["arguments"].clone())?).map(|()| Some(Value::Null))
            }
            (_, "workspace/executeCommand") => {
                self.start_migration(id, read(params)?).map(|()| None)
            }
            _ => refuse(ErrorCode::MethodNotFound, "no such method"),
        }
    }

    fn initialize(&mut self, client: &Value) -> Value {
        let mut units = client["general"]["positionEncodings"].as_array().into_iter().flatten();
        self.unit = units.find_map(|name| Unit::named(name.as_str()?)).unwrap_or_default();
        self.capabilities = Capabilities(client.clone());
        let mut commands = vec![migration::COMMAND];
        commands.extend(self.capabilities.fixes_by_command().then_some(actions::APPLY_FIX));
        self.phase = Phase::Serving;
        json!({
            "serverInfo": {"name": "lscriptc", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.unit.name(),
                // With whole texts, a lost message cannot put the two sides out of step.
                "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::Full, "save": true},
                "completionProvider": {"triggerCharacters": [".", ":", "'", "\"", "/"], "resolveProvider": true},
                "hoverProvider": true,
                "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
                "definitionProvider": true,
                "codeActionProvider": self.capabilities.action_provider(),
                "executeCommandProvider": {"commands": commands},
            },
        })
    }

    fn at_cursor<T: Serialize>(
        &mut self,
        params: Value,
        job: impl FnOnce(&Site) -> Option<T>,
    ) -> Result<Option<Value>, Refusal> {
        let TextDocumentPositionParams { text_document, position } = read(params)?;
        let (uri, unit) = (&text_document.uri, self.unit);
        let answer = self.workspace.situation(uri).and_then(|situation| {
            let workspace = &self.workspace;
            let text = Some(workspace.documents[uri].text())
                .filter(|text| text.len() <= MAX_SCRIPT_BYTES)?;
            let positions = Positions::new(text, unit);
            job(&Site {
                workspace,
                situation,
                uri,
                text,
                offset: positions.offset(position),
                positions,
                unit,
            })
        });
        Ok(Some(json!(answer)))
    }

    fn actions(&mut self, params: &lsp::CodeActionParams) -> Option<Value> {
        let uri = &params.text_document.uri;
        self.publish_if_due(uri);
        let situation = &self.workspace.situation(uri)?;
        let document = &self.workspace.documents[uri];
        let positions = Positions::new(document.text(), self.unit);
        let offers = Offers { params, document, situation, positions };
        Some(match self.capabilities.has_action_literals() {
            true => json!(offers.all()),
            false => json!(offers.as_commands(self.capabilities.fixes_by_command())),
        })
    }

    fn apply_fix(&mut self, (uri, version, edit): (Uri, i32, Value)) -> Result<(), Refusal> {
        if self.workspace.documents.get(&uri).is_none_or(|it| it.version != version) {
            let why = "The text has changed since this fix was offered.";
            return Err(Refusal(ErrorCode::ContentModified, why.into()));
        }
        self.client.ask::<lsp::ApplyWorkspaceEditRequest>(read(json!({ "edit": edit }))?);
        Ok(())
    }

    fn hear(&mut self, Notification { method, params }: Notification) -> Result<(), Refusal> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let item = read::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                let uri = item.uri.clone();
                self.workspace.open(uri.clone(), Document::new(item));
                self.mod_files.is_stale = true;
                self.schedule(Some(uri));
            }
            "textDocument/didChange" => self.change(read(params)?),
            "textDocument/didSave" => {
                let uri = read::<lsp::DidSaveTextDocumentParams>(params)?.text_document.uri;
                if let Some(document) = self.workspace.documents.get_mut(&uri) {
                    document.adopt_saved_encoding();
                }
                self.schedule(None);
            }
            "textDocument/didClose" => {
                let uri = read::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.workspace.close(&uri);
                self.due.remove(&uri);
                self.send_findings(&uri);
                self.schedule(None);
            }
            "workspace/didChangeWatchedFiles" => {
                let changes = read::<lsp::DidChangeWatchedFilesParams>(params)?.changes;
                self.note_disk(&Vec::from_iter(changes.iter().filter_map(|it| path_of(&it.uri))));
            }
            _ => {}
        }
        Ok(())
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let uri = params.text_document.text_document_identifier.uri;
        let Some(document) = self.workspace.documents.get_mut(&uri) else { return };
        document.version = params.text_document.version;
        params.content_changes.into_iter().for_each(|change| document.change(change, self.unit));
        self.workspace.note_edit(&uri);
        self.schedule(Some(uri));
    }

    fn note_disk(&mut self, paths: &[PathBuf]) {
        if paths.is_empty() || paths.iter().any(|path| self.workspace.depends_on(path)) {
            self.workspace.forget_disk();
            self.schedule(None);
        }
    }

    /// Has the edited document checked at once, and all others after a pause.
    fn schedule(&mut self, edited: Option<Uri>) {
        let later = Due::At(Instant::now() + PAUSE);
        for uri in self.workspace.documents.keys().filter(|_| self.phase == Phase::Serving) {
            if self.due.get(uri) != Some(&Due::Now) {
                self.due.insert(uri.clone(), later);
            }
        }
        self.mod_files.is_stale |= edited.is_none();
        self.due.extend(edited.map(|uri| (uri, Due::Now)));
    }

    /// The open scripts come first. Checking them has also made their mods' indexes.
    fn check_files_if_idle(&mut self) {
        let files = &mut self.mod_files;
        if !files.is_stale || files.is_running || !self.due.is_empty() {
            return;
        }
        files.is_stale = false;
        let (mods, unit, events) = (self.workspace.indexes(), self.unit, self.events.clone());
        let check = move || {
            let found = contain_panic(|| mod_files::find(&mods, unit));
            let _ = events.send(Event::FilesChecked(found.unwrap_or_default()));
        };
        // Not on a worker: with one core, this loop holds the only one.
        files.is_running = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(check).is_ok();
    }

    fn publish_next(&mut self) {
        let first = self.due.iter().min_by_key(|&(_, due)| due).map(|(uri, _)| uri.clone());
        self.or_report(|server| {
            first.iter().for_each(|uri| server.publish_if_due(uri));
            Ok(())
        });
    }

    fn publish_if_due(&mut self, uri: &Uri) {
        let Some(due) = self.due.remove(uri) else { return };
        let Some(situation) = self.workspace.situation(uri) else { return };
        let Some(document) = self.workspace.documents.get_mut(uri) else { return };
        let found =
            contain_panic(|| diagnostics::find(document, &situation)).unwrap_or_else(|cause| {
                vec![diagnostics::remark("fault", Default::default(), format!("{FAULT}: {cause}"))]
            });
        if document.findings.replace(&document.source.text, found) || due == Due::Now {
            self.send_findings(uri);
        }
    }

    /// A closed document has none.
    fn send_findings(&mut self, uri: &Uri) {
        let document = self.workspace.documents.get(uri);
        let positions = Positions::new(document.map_or("", Document::text), self.unit);
        let findings = document.into_iter().flat_map(|document| document.findings.all());
        let params = lsp::PublishDiagnosticsParams {
            uri: uri.clone(),
            version: document.map(|document| document.version),
            diagnostics: findings.map(|it| diagnostics::convert(it, uri, &positions)).collect(),
        };
        self.publish(params);
    }

    fn publish(&mut self, params: lsp::PublishDiagnosticsParams) {
        let mut params = json!(params);
        self.capabilities.fit_diagnostics(&mut params);
        self.client.send(Notification::new("textDocument/publishDiagnostics".into(), params));
    }

    /// A replay can take a minute, so it runs beside the loop.
    fn start_migration(
        &mut self,
        request: RequestId,
        params: lsp::ExecuteCommandParams,
    ) -> Result<(), Refusal> {
        let uri = params.arguments.iter().flatten().find_map(Value::as_str).map(Uri::from);
        let document = uri.as_ref().and_then(|uri| self.workspace.documents.get(uri));
        let (migration::COMMAND, Some(uri), Some(document)) = (&*params.command, uri, document)
        else {
            let usage =
                format!("the command is {}, with the URI of an open document", migration::COMMAND);
            return Err(Refusal(ErrorCode::InvalidParams, usage));
        };
        let refuse = |why: &str| Err(Refusal(ErrorCode::RequestFailed, why.to_owned()));
        let Some(path) = document.path.clone().filter(|_| document.is_saved()) else {
            return refuse("Save the file first: a migration works on the file on disk.");
        };
        if std::mem::replace(&mut self.is_migrating, true) {
            return refuse("Another migration is still running.");
        }
        let (version, migrator, events) =
            (document.version, self.migrator.clone(), self.events.clone());
        std::thread::spawn(move || {
            let report = migrator(&path);
            let _ = events.send(Event::Migrated(Finished { request, uri, version, report }));
        });
        Ok(())
    }

    fn finish_migration(&mut self, Finished { request, uri, version, report }: Finished) {
        self.is_migrating = false;
        self.note_disk(&[]);
        let answer = report.and_then(|report| {
            self.tell_outcome(&uri, version, &Outcome::of(&report)?);
            Ok(report)
        });
        self.respond(request, answer.map_err(|cause| Refusal(ErrorCode::RequestFailed, cause)));
    }

    fn tell_outcome(&mut self, uri: &Uri, version: i32, outcome: &Outcome) {
        let (kind, message) = outcome.message();
        self.client.show(kind, &message);
        self.publish_if_due(uri);
        if let Some(document) =
            self.workspace.documents.get_mut(uri).filter(|it| it.version == version)
        {
            document.findings.obstacles = outcome.findings(document.text());
            self.send_findings(uri);
        }
        if let Some(output) =
            outcome.output.as_ref().filter(|_| self.capabilities.shows_documents())
        {
            let params = lsp::ShowDocumentParams {
                uri: uri_of(output),
                external: None,
                take_focus: Some(true),
                selection: None,
            };
            self.client.ask::<lsp::ShowDocumentRequest>(params);
        }
    }
}

const FAULT: &str = "a fault in lscriptc";

fn contained<T>(job: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    contain_panic(job)
        .unwrap_or_else(|cause| Err(Refusal(ErrorCode::InternalError, format!("{FAULT}: {cause}"))))
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params)
        .map_err(|cause| Refusal(ErrorCode::InvalidParams, format!("bad parameters: {cause}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_logged_and_the_next_request_is_answered() {
        let (mut output, (sender, events)) = (Vec::new(), std::sync::mpsc::channel());
        let options = Options { game: None, migrator: Arc::new(|_| Err(String::new())) };
        let mut server = Server::new(Client::new(&mut output), sender.clone(), options);
        server.or_report(|_| panic!("out of luck"));
        let request = Request::new(1.into(), "initialize".into(), json!({}));
        sender.send(Event::Message(request.into())).unwrap();
        sender.send(Event::EndOfInput).unwrap();
        assert_eq!(server.run(&events).unwrap(), Ending::Abrupt);
        let output = String::from_utf8(output).unwrap();
        assert!(
            output.contains("a fault in lscriptc: out of luck") && output.contains("hoverProvider")
        );
    }
}
