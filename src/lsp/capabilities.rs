//! What the client says that it understands.
//!
//! The features answer in the protocol's richest form. The functions here take out of an answer
//! whatever the client did not ask for.

use gen_lsp_types::CompletionItemKind;
use serde_json::{Value, json};

use super::actions;

/// Kept as JSON, so that no odd capability can spoil the start.
#[derive(Default)]
pub struct Capabilities(pub Value);

impl Capabilities {
    /// `path` is below `textDocument`, as in `hover/contentFormat`.
    fn get(&self, path: &str) -> &Value {
        self.0["textDocument"].pointer(&format!("/{path}")).unwrap_or(&Value::Null)
    }

    fn has(&self, path: &str) -> bool {
        !matches!(self.get(path), Value::Null | Value::Bool(false))
    }

    pub fn has_snippets(&self) -> bool {
        self.has("completion/completionItem/snippetSupport")
    }

    pub fn shows_documents(&self) -> bool {
        self.0["window"]["showDocument"]["support"] == true
    }

    pub fn has_action_literals(&self) -> bool {
        self.has("codeAction/codeActionLiteralSupport")
    }

    /// Whether fixes must be offered as commands, which then ask the client to edit.
    pub fn fixes_by_command(&self) -> bool {
        !self.has_action_literals() && self.0["workspace"]["applyEdit"] == true
    }

    /// Fits the result of a request.
    pub fn fit_result(&self, method: &str, result: &mut Value) {
        match method {
            "textDocument/hover" => self.fit_markup("hover/contentFormat", result, "contents"),
            "textDocument/completion" => items(result).for_each(|it| self.fit_completion(it)),
            "completionItem/resolve" => self.fit_completion(result),
            "textDocument/signatureHelp" => {
                items_of(result, "signatures").for_each(|it| self.fit_signature(it))
            }
            "textDocument/codeAction" => items(result).for_each(|it| self.fit_action(it)),
            _ => {}
        }
    }

    /// Fits the parameters of `textDocument/publishDiagnostics`.
    pub fn fit_diagnostics(&self, params: &mut Value) {
        self.keep_if("publishDiagnostics/versionSupport", params, "version");
        items_of(params, "diagnostics").for_each(|it| self.fit_diagnostic(it));
    }

    fn fit_diagnostic(&self, diagnostic: &mut Value) {
        self.keep_if("publishDiagnostics/tagSupport", diagnostic, "tags");
        self.keep_if("publishDiagnostics/relatedInformation", diagnostic, "relatedInformation");
    }

    fn fit_completion(&self, item: &mut Value) {
        self.fit_markup("completion/completionItem/documentationFormat", item, "documentation");
        self.keep_if("completion/completionItem/tagSupport", item, "tags");
        // The first version of the protocol ends with this kind.
        if item["kind"].as_u64() > json!(CompletionItemKind::Reference).as_u64() {
            self.keep_if("completion/completionItemKind/valueSet", item, "kind");
        }
    }

    fn fit_signature(&self, signature: &mut Value) {
        const INFORMATION: &str = "signatureHelp/signatureInformation";
        self.fit_markup(&format!("{INFORMATION}/documentationFormat"), signature, "documentation");
        if self.has(&format!("{INFORMATION}/parameterInformation/labelOffsetSupport")) {
            return;
        }
        let whole = signature["label"].as_str().unwrap_or_default().to_owned();
        for parameter in items_of(signature, "parameters") {
            let [start, end] =
                [0, 1].map(|at| parameter["label"][at].as_u64().unwrap_or(0) as usize);
            parameter["label"] = whole.get(start..end).unwrap_or_default().into();
        }
    }

    fn fit_action(&self, action: &mut Value) {
        self.keep_if("codeAction/isPreferredSupport", action, "isPreferred");
        items_of(action, "diagnostics").for_each(|it| self.fit_diagnostic(it));
    }

    /// Markdown stays only if it is the first of the client's formats.
    fn fit_markup(&self, formats: &str, owner: &mut Value, key: &str) {
        let Some(markup) = owner.get_mut(key).filter(|_| self.get(formats)[0] != "markdown") else {
            return;
        };
        let Some(text) = markup["value"].as_str() else { return };
        let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("```")).collect();
        let text = lines.join("\n").replace('`', "");
        // Of the old forms, a string is plain text in documentation, but Markdown in a hover.
        *markup = match key {
            "documentation" => text.into(),
            _ if self.has(formats) => json!({"kind": "plaintext", "value": text}),
            _ => json!({"language": "text", "value": text}),
        };
    }

    fn keep_if(&self, capability: &str, owner: &mut Value, key: &str) {
        if let Some(fields) = owner.as_object_mut().filter(|it| it.contains_key(key))
            && !self.has(capability)
        {
            fields.shift_remove(key);
        }
    }

    /// The server's `codeActionProvider`.
    pub fn action_provider(&self) -> Value {
        if self.has_action_literals() {
            json!({"codeActionKinds": actions::KINDS})
        } else {
            json!(true)
        }
    }
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn items_of<'v>(owner: &'v mut Value, key: &str) -> impl Iterator<Item = &'v mut Value> + use<'v> {
    owner.get_mut(key).into_iter().flat_map(items)
}
