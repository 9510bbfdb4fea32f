//! "Migrate this file": the `migrate` command in the background, and its report as a message.

use std::path::{Path, PathBuf};

use gen_lsp_types::{MessageType, Uri};
use lsp_server::RequestId;
use serde::Deserialize;
use serde_json::Value;

use super::diagnostics::remark;
use crate::source::{Diagnostic, LineIndex};

pub const COMMAND: &str = "lscriptc.migrate";

/// Migrates one script on disk. Gives `migrate`'s JSON, or why there is none.
pub type Migrator = dyn Fn(&Path) -> Result<Value, String> + Send + Sync;

pub struct Finished {
    pub request: RequestId,
    pub uri: Uri,
    /// Of the document when the migration began.
    pub version: i32,
    pub report: Result<Value, String>,
}

/// One of the report's `files`.
#[derive(Deserialize)]
pub struct Outcome {
    source: PathBuf,
    pub output: Option<PathBuf>,
    backup: Option<PathBuf>,
    status: String,
    verdict: String,
    reasons: Vec<Reason>,
    repairs: Vec<Repair>,
}

#[derive(Deserialize)]
struct Reason {
    line: usize,
    message: String,
}

#[derive(Deserialize)]
struct Repair {
    line: usize,
    summary: String,
}

impl Outcome {
    pub fn of(report: &Value) -> Result<Self, String> {
        Self::deserialize(&report["files"][0])
            .map_err(|cause| format!("the report cannot be read: {cause}"))
    }

    pub fn message(&self) -> (MessageType, String) {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source = name(&self.source);
        let (kind, mut text) = match &self.output {
            Some(output) => self.migrated(
                &source,
                &name(output),
                &self.backup.as_deref().map(name).unwrap_or_default(),
            ),
            None if self.status == "kept" => {
                (MessageType::Warning, format!("{source} is kept as it is."))
            }
            None => (MessageType::Info, format!("{source} has nothing to migrate.")),
        };
        text.extend(self.reasons.iter().map(|it| format!("\nLine {}: {}", it.line, it.message)));
        text.extend(
            self.repairs.iter().map(|it| format!("\nRepaired on line {}: {}", it.line, it.summary)),
        );
        (kind, text)
    }

    fn migrated(&self, source: &str, output: &str, backup: &str) -> (MessageType, String) {
        let (kind, replay) = match self.verdict.as_str() {
            "same" => (MessageType::Info, "The replay found no difference."),
            _ => (MessageType::Warning, "It is unproven: too little of it ran in the replay."),
        };
        let undo = format!("The original is {backup}, and `lscriptc migrate --undo` puts it back.");
        let text = match output.ends_with(".lscript") {
            true => format!(
                "{source} is now {output}. {replay} {undo} {}",
                crate::migrate::OLD_BUILDS.trim_end()
            ),
            false => format!("{source} is migrated, and stays a .lua. {replay} {undo}"),
        };
        (kind, text)
    }

    /// The reasons why the file is kept or stays `.lua`, each on its line of `text`.
    pub fn findings(&self, text: &str) -> Vec<Diagnostic> {
        let lines = LineIndex::new(text);
        let outcome = if self.status == "kept" { "not migrated" } else { "stays .lua" };
        let finding = |it: &Reason| {
            remark("migrate", lines.line_span(it.line), format!("{outcome}: {}", it.message))
        };
        self.reasons.iter().map(finding).collect()
    }
}
