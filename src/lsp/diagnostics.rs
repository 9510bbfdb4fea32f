//! The checker's findings for an open document.

use gen_lsp_types::{self as lsp, DiagnosticSeverity, DiagnosticTag, Location, Uri};

use super::document::Document;
use super::position::{Positions, changed_lines};
use super::workspace::Situation;
use crate::check::{self, Input, SettingsCache};
use crate::source::{Diagnostic, MAX_SCRIPT_BYTES, Severity, Span, printable};

#[derive(Default)]
pub struct Findings {
    /// The text that they are about.
    text: String,
    checked: Vec<Diagnostic>,
    /// Why this text was not migrated.
    pub obstacles: Vec<Diagnostic>,
}

impl Findings {
    pub fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.checked.iter().chain(&self.obstacles)
    }

    /// Takes the result of a check, and tells whether it differs from the last.
    ///
    /// The checker's other rules wait while a script does not parse. What they found on lines that
    /// were not touched since then stays, so that it does not flicker with each half-typed word.
    pub fn replace(&mut self, text: &str, mut found: Vec<Diagnostic>) -> bool {
        if found.iter().any(|finding| finding.rule == "syntax-error") {
            let change = changed_lines(&self.text, text);
            let moved = |at: usize| at - change.span.range().len() + change.text.len();
            let waits =
                |old: &&Diagnostic| check::rule(old.rule).is_ok_and(|rule| !rule.is_about_the_file);
            found.extend(self.checked.iter().filter(waits).filter_map(|old| {
                let span = match old.span {
                    span if span.end() <= change.span.start() => span,
                    span if span.start() >= change.span.end() => {
                        Span::new(moved(span.start()), moved(span.end()))
                    }
                    _ => return None,
                };
                Some(Diagnostic { span, related: None, fix: None, ..old.clone() })
            }));
        }
        if self.text != text {
            (self.text, self.obstacles) = (text.to_owned(), Vec::new());
        }
        std::mem::replace(&mut self.checked, found) != self.checked
    }
}

/// The document as the checker takes it, and what is wrong with its settings file.
pub fn input(document: &Document, situation: &Situation) -> (Input, Option<Diagnostic>) {
    let settings =
        document.path.as_ref().map(|path| SettingsCache::default().for_script(path)).transpose();
    let fault =
        settings.as_ref().err().map(|error| remark("settings", Span::default(), error.to_string()));
    let settings = settings.ok().flatten().unwrap_or_default();
    (Input { script: situation.script.clone(), source: document.source.clone(), settings }, fault)
}

pub fn find(document: &Document, situation: &Situation) -> Vec<Diagnostic> {
    if document.text().len() > MAX_SCRIPT_BYTES {
        let message =
            format!("this file is over {} MB, and is not checked", MAX_SCRIPT_BYTES >> 20);
        return vec![remark("size", Span::default(), message)];
    }
    let (input, fault) = input(document, situation);
    if input.settings.excludes(&input.script.path) {
        return Vec::new();
    }
    let found = check::check_indexed(&situation.index, &[input]);
    found.into_iter().flatten().chain(fault).collect()
}

/// A warning that comes from the server and not from a rule.
pub fn remark(code: &'static str, span: Span, message: String) -> Diagnostic {
    Diagnostic::new(code, Severity::Warning, span, message)
}

pub fn convert(finding: &Diagnostic, uri: &Uri, positions: &Positions) -> lsp::Diagnostic {
    let help = if finding.help.is_empty() { "" } else { "\nhelp: " };
    let message = format!("{}{help}{}", finding.message, finding.help);
    let related = |(span, label): &(Span, String)| {
        let location = Location::new(uri.clone(), positions.range(*span));
        vec![lsp::DiagnosticRelatedInformation::new(location, printable(label).into_owned())]
    };
    lsp::Diagnostic {
        range: positions.range(finding.span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: Some(finding.rule.to_owned().into()),
        source: Some("lscriptc".into()),
        message: printable(&message).into_owned().into(),
        tags: (finding.rule == "deprecated").then(|| vec![DiagnosticTag::Deprecated]),
        related_information: finding.related.as_ref().map(related),
        ..Default::default()
    }
}
