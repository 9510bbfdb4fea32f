//! Quick fixes, all safe fixes at once, and the offer to migrate.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionTriggerKind, Command, WorkspaceEdit,
};
use serde_json::json;

use super::diagnostics::{convert, input};
use super::document::Document;
use super::migration;
use super::position::{Positions, changed_lines};
use super::workspace::Situation;
use crate::catalog::Dialect;
use crate::check;
use crate::source::{Edit, Safety, printable};

const QUICK_FIX: &str = "quickfix";
const FIX_ALL: &str = "source.fixAll.lscriptc";
const MIGRATE: &str = "source.migrate.lscriptc";
pub const KINDS: [&str; 3] = [QUICK_FIX, FIX_ALL, MIGRATE];
/// Takes a document's URI, its version, and a `WorkspaceEdit` for that version.
pub const APPLY_FIX: &str = "lscriptc.applyFix";

pub struct Offers<'a> {
    pub params: &'a CodeActionParams,
    pub document: &'a Document,
    pub situation: &'a Situation,
    pub positions: Positions<'a>,
}

impl Offers<'_> {
    pub fn all(&self) -> Vec<CodeAction> {
        let mut actions = if self.is_wanted(QUICK_FIX) { self.quick_fixes() } else { Vec::new() };
        actions.extend(self.is_wanted(FIX_ALL).then(|| self.fix_all()).flatten());
        actions.extend(self.is_wanted(MIGRATE).then(|| self.migrate()).flatten());
        actions
    }

    /// The same for a client that takes only commands. Fixes need one that can be asked to edit.
    pub fn as_commands(&self, with_fixes: bool) -> Vec<Command> {
        let command = |action: CodeAction| match action.edit {
            None => action.command,
            Some(edit) => with_fixes.then(|| Command {
                title: action.title,
                tooltip: None,
                command: APPLY_FIX.into(),
                arguments: Some(vec![
                    json!(self.params.text_document.uri),
                    json!(self.document.version),
                    json!(edit),
                ]),
            }),
        };
        self.all().into_iter().filter_map(command).collect()
    }

    /// Editors ask at each move of the cursor, and then show no action on the whole file.
    fn is_wanted(&self, kind: &str) -> bool {
        let covers = |asked: &CodeActionKind| format!("{kind}.").starts_with(&format!("{asked}."));
        match &self.params.context.only {
            Some(kinds) => kinds.iter().any(covers),
            None => {
                kind == QUICK_FIX
                    || self.params.context.trigger_kind != Some(CodeActionTriggerKind::Automatic)
            }
        }
    }

    /// The fixes on the lines asked about, those under the cursor first.
    fn quick_fixes(&self) -> Vec<CodeAction> {
        let (asked, mut actions) = (self.params.range, Vec::new());
        for finding in self.document.findings.all() {
            let Some(fix) = &finding.fix else { continue };
            let range = self.positions.range(finding.span);
            if range.end.line < asked.start.line || asked.end.line < range.start.line {
                continue;
            }
            let is_safe = fix.safety == Safety::Safe;
            let title = format!(
                "{}: {}",
                if is_safe { "Fix" } else { "Unsafe fix" },
                printable(&fix.summary)
            );
            let action = CodeAction {
                diagnostics: Some(vec![convert(
                    finding,
                    &self.params.text_document.uri,
                    &self.positions,
                )]),
                is_preferred: Some(is_safe),
                ..self.editing(title, QUICK_FIX, &fix.edits)
            };
            actions.push((range.end < asked.start || asked.end < range.start, action));
        }
        actions.sort_by_key(|&(is_elsewhere, _)| is_elsewhere);
        actions.into_iter().map(|(_, action)| action).collect()
    }

    fn fix_all(&self) -> Option<CodeAction> {
        let mut fixes = self.document.findings.all().filter_map(|finding| finding.fix.as_ref());
        fixes.find(|fix| fix.safety == Safety::Safe)?;
        let mut inputs = [input(self.document, self.situation).0];
        check::fix_indexed(&self.situation.index, &mut inputs, Safety::Safe);
        let (old, new) = (self.document.text(), &inputs[0].source.text);
        let title = "Apply all safe fixes".to_owned();
        (old != new).then(|| self.editing(title, FIX_ALL, &[changed_lines(old, new)]))
    }

    fn migrate(&self) -> Option<CodeAction> {
        let title = "Migrate this file to .lscript".to_owned();
        let command = Command {
            title: title.clone(),
            tooltip: None,
            command: migration::COMMAND.into(),
            arguments: Some(vec![self.params.text_document.uri.0.clone().into()]),
        };
        let action = CodeAction {
            title,
            kind: Some(MIGRATE.into()),
            command: Some(command),
            ..Default::default()
        };
        (self.situation.script.dialect == Dialect::Lua && self.document.path.is_some())
            .then_some(action)
    }

    fn editing(&self, title: String, kind: &'static str, edits: &[Edit]) -> CodeAction {
        let edits = edits.iter().map(|edit| self.positions.edit(edit)).collect();
        let changes = Some([(self.params.text_document.uri.clone(), edits)].into());
        let edit = Some(WorkspaceEdit { changes, ..Default::default() });
        CodeAction { title, kind: Some(kind.into()), edit, ..Default::default() }
    }
}
