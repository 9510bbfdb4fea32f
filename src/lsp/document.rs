//! A text that the editor has open.

use std::path::PathBuf;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem};

use super::diagnostics::Findings;
use super::position::{Positions, Unit};
use super::uri::path_of;
use crate::catalog::Dialect;
use crate::source::{Source, read_script};

pub struct Document {
    pub path: Option<PathBuf>,
    /// Counts where the file's name gives no dialect.
    pub language: Dialect,
    pub version: i32,
    /// The editor's text, in the encoding of the saved file.
    pub source: Source,
    pub findings: Findings,
}

impl Document {
    pub fn new(item: TextDocumentItem) -> Self {
        let is_lscript = item.language_id.to_string() == "lscript";
        let mut document = Self {
            path: path_of(&item.uri),
            language: if is_lscript { Dialect::LScript } else { Dialect::Lua },
            version: item.version,
            source: Source::from_text(item.text),
            findings: Findings::default(),
        };
        document.adopt_saved_encoding();
        document
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn change(&mut self, change: Change, unit: Unit) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.source.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let span = Positions::new(self.text(), unit).span(part.range);
                self.source.text.replace_range(span.range(), &part.text);
            }
        }
    }

    /// The engine reads the file's bytes, so a wrong encoding is a finding that the text cannot show.
    pub fn adopt_saved_encoding(&mut self) {
        if let Some(mut saved) = self.saved() {
            saved.text = std::mem::take(&mut self.source.text);
            self.source = saved;
        }
    }

    /// Whether the file holds this text. Editors even out line ends, and may add a last one.
    pub fn is_saved(&self) -> bool {
        let is_same =
            |saved: Source| saved.text.trim_end().lines().eq(self.text().trim_end().lines());
        self.saved().is_some_and(is_same)
    }

    fn saved(&self) -> Option<Source> {
        Some(Source::decode(&read_script(self.path.as_ref()?).ok()?))
    }
}
