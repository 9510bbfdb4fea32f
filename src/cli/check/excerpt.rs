//! Findings with their source lines.

use std::ops::Range;

use codespan_reporting::diagnostic::{self, Label};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, termcolor::Ansi};

use crate::source::{Diagnostic, LineIndex, Position, Safety, Severity, Span, one_line, printable};

/// Characters of a long line that are kept before a finding, and in all.
const LEAD: usize = 80;
const WIDTH: usize = 160;

/// One text for each finding. With colours, which the output stream drops where they are not wanted.
pub fn render(path: &str, text: &str, findings: &[Diagnostic]) -> Vec<String> {
    if findings.is_empty() {
        return Vec::new();
    }
    let (lines, path, config) = (LineIndex::new(text), one_line(path), term::Config::default());
    let mut texts = Vec::new();
    for finding in findings {
        let mut output = Ansi::new(Vec::new());
        let mut excerpt = Excerpt {
            path: &path,
            text: String::new(),
            lines: Vec::new(),
            position: lines.position(finding.span.start()),
        };
        let elsewhere = finding
            .related
            .iter()
            .filter(|(span, _)| lines.line(span.start()) != excerpt.position.line);
        let mut labels: Vec<_> = elsewhere
            .map(|(span, label)| (*span, Label::secondary((), 0..0).with_message(label)))
            .collect();
        labels.push((finding.span, Label::primary((), 0..0)));
        labels.sort_by_key(|(span, _)| *span);
        let labels = labels
            .into_iter()
            .map(|(span, label)| Label { range: excerpt.add(text, &lines, span), ..label })
            .collect();
        // Writing to memory cannot fail, and every range lies within the excerpt.
        let _ = term::emit_to_write_style(
            &mut output,
            &config,
            &excerpt,
            &describe(finding).with_labels(labels),
        );
        texts.push(String::from_utf8_lossy(&output.into_inner()).into_owned());
    }
    texts
}

fn describe(finding: &Diagnostic) -> diagnostic::Diagnostic<()> {
    let severity = match finding.severity {
        Severity::Error => diagnostic::Severity::Error,
        Severity::Warning => diagnostic::Severity::Warning,
        Severity::Note => diagnostic::Severity::Note,
    };
    let flags = finding.fix.as_ref().map(|fix| {
        if fix.safety == Safety::Safe {
            "`--fix` repairs this"
        } else {
            "`--fix --unsafe` repairs this"
        }
    });
    let notes =
        [format!("help: {}", one_line(&finding.help))].into_iter().chain(flags.map(str::to_owned));
    diagnostic::Diagnostic::new(severity)
        .with_code(finding.rule)
        .with_message(one_line(&finding.message))
        .with_notes(notes.collect())
}

/// Only the lines that a finding points at, clipped and made safe to print.
struct Excerpt<'a> {
    path: &'a str,
    text: String,
    /// The number of each line in the file, and its range in `text`.
    lines: Vec<(usize, Range<usize>)>,
    position: Position,
}

impl Excerpt<'_> {
    /// Adds the line on which the span starts, and gives the span's range in the excerpt.
    fn add(&mut self, text: &str, lines: &LineIndex, span: Span) -> Range<usize> {
        let number = lines.line(span.start());
        let line = lines.line_span(number);
        let at = span.start().min(line.end());
        let from = text[line.start()..at]
            .char_indices()
            .nth_back(LEAD)
            .map_or(line.start(), |(offset, _)| line.start() + offset);
        let to = text[from..line.end()]
            .char_indices()
            .nth(WIDTH)
            .map_or(line.end(), |(offset, _)| from + offset);
        let (start, end) = (self.text.len(), span.end().clamp(at, to));
        self.text += if from > line.start() { "..." } else { "" };
        self.text += &printable(&text[from..at]);
        let marked = self.text.len()..self.text.len() + printable(&text[at..end]).len();
        self.text += &printable(&text[at..to]);
        self.text += if to < line.end() { "...\n" } else { "\n" };
        self.lines.push((number, start..self.text.len()));
        marked
    }
}

impl<'a> Files<'a> for Excerpt<'a> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(self.path)
    }

    fn source(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(&self.text)
    }

    fn line_index(&'a self, (): (), byte: usize) -> Result<usize, Error> {
        Ok(self.lines.iter().rposition(|(_, range)| range.start <= byte).unwrap_or(0))
    }

    fn line_number(&'a self, (): (), index: usize) -> Result<usize, Error> {
        self.lines.get(index).map(|(number, _)| *number).ok_or(Error::FileMissing)
    }

    fn column_number(&'a self, (): (), _: usize, _: usize) -> Result<usize, Error> {
        Ok(self.position.column)
    }

    fn line_range(&'a self, (): (), index: usize) -> Result<Range<usize>, Error> {
        self.lines.get(index).map(|(_, range)| range.clone()).ok_or(Error::FileMissing)
    }
}
