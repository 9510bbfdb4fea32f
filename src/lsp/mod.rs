//! The language server.
//!
//! One loop owns all state and takes events from the client, the disk and migrations. Diagnostics
//! are worked out when no event waits, so a burst of keystrokes costs one check.

mod actions;
mod capabilities;
mod completion;
mod cursor;
mod definition;
mod diagnostics;
mod document;
mod draft;
mod hover;
mod migration;
mod mod_files;
mod position;
mod server;
mod signature;
mod tag_sources;
mod transport;
mod uri;
mod workspace;

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use gen_lsp_types::{MarkupContent, MarkupKind};

pub use migration::Migrator;

use server::Server;
use transport::{Client, Malformed};

pub struct Options {
    /// An installed game, seen behind every mod.
    pub game: Option<PathBuf>,
    pub migrator: Arc<Migrator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    /// The client left without asking for a shutdown.
    Abrupt,
}

enum Event {
    Message(lsp_server::Message),
    Malformed(Malformed),
    EndOfInput,
    /// These paths changed on disk. None if the watcher has lost track.
    Disk(Vec<PathBuf>),
    Migrated(migration::Finished),
    FilesChecked(mod_files::ByFile),
}

/// Serves one client until it leaves. Fails only if the output does.
pub fn serve(
    mut input: impl BufRead + Send + 'static,
    output: &mut dyn Write,
    options: Options,
) -> io::Result<Ending> {
    let (sender, events) = mpsc::channel();
    let from_client = sender.clone();
    std::thread::spawn(move || {
        while let Some(message) = transport::read(&mut input) {
            let _ = from_client.send(message.map_or_else(Event::Malformed, Event::Message));
        }
        let _ = from_client.send(Event::EndOfInput);
    });
    Server::new(Client::new(output), sender, options).run(&events)
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
