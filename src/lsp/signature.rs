//! The parameters of the call that the cursor is in.

use gen_lsp_types::{ParameterInformation, SignatureHelp, SignatureInformation};

use super::cursor::{Cursor, Site};
use super::draft::still_open;
use super::markdown;
use crate::analysis::Ty;
use crate::catalog::{Function, LScriptGlobalKind, Param};
use crate::source::ast::{ExprId, ExprKind};
use crate::source::tokens::TokenKind;

pub struct Signature {
    name: String,
    params: Vec<String>,
    result: &'static str,
    documentation: Option<String>,
}

pub fn help(site: &Site) -> Option<SignatureHelp> {
    let open = still_open(&site.text[..site.offset]);
    let mut brackets = open.iter().rev().take_while(|open| open.token.kind != TokenKind::Keyword);
    // Parentheses that only group stand after an operator, and calls after a name.
    let calls_something = |at: usize| {
        site.text[..at]
            .trim_end()
            .ends_with(|c: char| c.is_ascii_alphanumeric() || "_)]".contains(c))
    };
    let list =
        brackets.find(|open| open.token.text == "(" && calls_something(open.token.span.start()))?;
    let bracket = list.token.span;
    let signature = site.examine(bracket.start(), (bracket.end(), ""), |cursor| {
        let call = cursor.expr()?;
        let ExprKind::Call { callee, .. } = cursor.analysis.ast[call].kind else { return None };
        of_call(cursor, call, callee)
    })?;
    Some(SignatureHelp {
        signatures: vec![signature.information()],
        active_signature: Some(0),
        active_parameter: Some((list.commas as u32).into()),
    })
}

fn of_call(cursor: &Cursor, call: ExprId, callee: ExprId) -> Option<Signature> {
    let (analysis, ast) = (cursor.analysis, cursor.analysis.ast);
    if let Some(call) = analysis.psych_call(call) {
        let documentation = Some(crate::explain::function_effect(call.function));
        return Some(Signature { documentation, ..Signature::of_function(call.function) });
    }
    if let Ty::Method(method, _) = analysis.engine_type(callee) {
        let (params, result) = method.signature();
        return Some(Signature::new(method.name, params.iter().map(label), result));
    }
    if let Some(global) =
        analysis.injected(callee).filter(|it| it.kind == LScriptGlobalKind::Function)
    {
        let documentation = Some(global.note.to_owned()).filter(|note| !note.is_empty());
        return Some(Signature {
            documentation,
            ..Signature::new(global.name, global.params().iter().map(label), "")
        });
    }
    let func = &ast[analysis.graph.target(call)?];
    let params =
        func.params.iter().map(|&param| ast.code(param)).chain(func.is_vararg.then_some("..."));
    let name = ast.code(callee).rsplit(['.', ':']).next().filter(|name| name.is_ascii())?;
    Some(Signature::new(name, params.map(str::to_owned), ""))
}

fn label(param: &Param) -> String {
    let mark = if param.optional && param.default.is_none() { "?" } else { "" };
    let ty = if param.ty.is_empty() { String::new() } else { format!(": {}", param.ty) };
    let default = param.default.map(|value| format!(" = {value}")).unwrap_or_default();
    format!("{}{mark}{ty}{default}", param.name)
}

impl Signature {
    fn new(name: &str, params: impl Iterator<Item = String>, result: &'static str) -> Self {
        Self { name: name.to_owned(), params: params.collect(), result, documentation: None }
    }

    pub fn of_function(function: &Function) -> Self {
        Self::new(function.name, function.params.iter().map(label), function.returns)
    }

    pub fn text(&self) -> String {
        let call = format!("{}({})", self.name, self.params.join(", "));
        if matches!(self.result, "" | "none" | "Void") {
            call
        } else {
            format!("{call}: {}", self.result)
        }
    }

    /// The text is ASCII, so its offsets hold in every unit.
    fn information(self) -> SignatureInformation {
        let mut start = self.name.len() + "(".len();
        let places = self.params.iter().map(|param| {
            let place = (start as u32, (start + param.len()) as u32);
            start += param.len() + ", ".len();
            ParameterInformation::new(place.into(), None)
        });
        SignatureInformation {
            parameters: Some(places.collect()),
            label: self.text(),
            documentation: self.documentation.map(|text| markdown(text).into()),
            active_parameter: None,
        }
    }
}
