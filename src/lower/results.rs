//! Results of calls that have no proxy expression: those of writes, and of reads that find nothing.

use super::ReasonKind;
use super::code::{Code, Lowering, Lowers, Steps, refuse};
use super::statements::on_one_line;
use super::writer::Writer;
use crate::analysis::PsychCall;
use crate::source::ast::{ExprKind, StmtId, StmtKind};

/// What the function gives whatever it is asked, unless it makes something that may become a local.
fn constant_result(call: &PsychCall) -> Option<&'static str> {
    match call.function.name {
        "setProperty" | "setPropertyFromClass" | "close" => Some("true"),
        // The binding turns a missing result into 0.
        name if call.function.returns == "none" && !name.starts_with("make") => Some("0"),
        _ => None,
    }
}

impl<'a> Writer<'a> {
    /// The lines for a statement such as `return setProperty(path, value)`.
    pub fn returned_steps(&mut self, stmt: StmtId) -> Option<Steps> {
        let StmtKind::Return(values) = &self.ast[stmt].kind else { return None };
        let &[value] = &values[..] else { return None };
        let call = self.analysis.psych_call(value)?;
        let result = constant_result(call)?;
        matches!(self.lower_call(call), Ok(Lowering::Steps(_)))
            .then(|| Steps::of(self.lines_giving(call, result)))
    }

    /// A function that is called on the spot, since an expression can hold no statement.
    pub fn steps_as_value(&mut self, call: &PsychCall<'a>) -> Lowers<Code> {
        let has_varargs = self
            .ast
            .descendants(call.expr)
            .any(|part| matches!(self.ast[part].kind, ExprKind::Vararg));
        match constant_result(call).filter(|_| !has_varargs) {
            Some(result) => {
                let body = on_one_line(&self.lines_giving(call, result));
                Ok(Code::prefix(format!("(function() {body} end)()")))
            }
            None => refuse(
                ReasonKind::UsedAsValue,
                format!("the result of `{}` is used", call.function.name),
            ),
        }
    }

    /// A read that finds nothing on Parker stays as a comment, so that its purpose is not lost.
    pub fn explain_zero(&self, call: &PsychCall, code: Code) -> Code {
        let source = self.ast.code(call.expr);
        if code.text != "0" || source.contains(['\n', '\r']) || source.contains("]]") {
            return code;
        }
        Code::literal(format!("0 --[[ Finds nothing here: {source} ]]"))
    }

    fn lines_giving(&mut self, call: &PsychCall<'a>, result: &str) -> Vec<String> {
        let steps = self.call_statement(call);
        // Its locals end with the function that these lines return from.
        let outer = std::mem::take(&mut self.handles);
        let mut lines = self.with_handles(steps, &[self.ast[call.expr].stmt]).guarded_lines();
        self.handles = outer;
        lines.push(format!("return {result}"));
        lines
    }
}
