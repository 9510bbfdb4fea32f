//! A finding in a file, and its fix.

use super::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Advice.
    Note,
    /// Very likely a mistake.
    Warning,
    /// Fails whenever it is reached.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Safety {
    /// The author's intent is plain, and the effect ends with the song.
    Safe,
    /// A guess, or it wakes a write to preferences, saves or the window.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub safety: Safety,
    /// What changes, and what that brings to life.
    pub summary: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub severity: Severity,
    pub span: Span,
    /// What will happen in the game.
    pub message: String,
    /// What to write instead.
    pub help: String,
    /// Another place in the file that explains the finding.
    pub related: Option<(Span, String)>,
    pub fix: Option<Fix>,
    /// It keeps a song that a week lists from playing, or is an error in a script of such a song.
    /// Known only when a whole mod is checked.
    pub breaks_song: bool,
}

impl Diagnostic {
    pub fn new(
        rule: &'static str,
        severity: Severity,
        span: Span,
        message: impl Into<String>,
    ) -> Self {
        let (message, help) = (message.into(), String::new());
        Self { rule, severity, span, message, help, related: None, fix: None, breaks_song: false }
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = help.into();
        self
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn related(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        self.related = Some((span, label.into()));
        self
    }

    /// Without edits there is no fix.
    pub fn fix(
        &mut self,
        safety: Safety,
        summary: impl Into<String>,
        edits: Vec<Edit>,
    ) -> &mut Self {
        self.fix = (!edits.is_empty()).then(|| Fix { safety, summary: summary.into(), edits });
        self
    }
}
