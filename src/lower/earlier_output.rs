//! Reading back from a `.lscript` what its `.lua` said about other scripts, so that a later run
//! judges them as the first one did.

use super::helpers::{BLOCK_END, BLOCK_START};
use crate::analysis::Analysis;
use crate::catalog::Dialect;
use crate::source::Span;
use crate::source::ast::{ExprId, ExprKind};

pub struct EarlierOutput<'a> {
    analysis: &'a Analysis<'a>,
    helper_block: Span,
}

impl<'a> EarlierOutput<'a> {
    pub fn of(analysis: &'a Analysis<'a>) -> Option<Self> {
        let source = &analysis.ast.source;
        let block = source.find(BLOCK_START).zip(source.find(BLOCK_END));
        let helper_block = block.filter(|(start, end)| start < end).unwrap_or_default();
        let helper_block = Span::new(helper_block.0, helper_block.1);
        (analysis.dialect == Dialect::LScript).then_some(Self { analysis, helper_block })
    }

    pub fn is_in_helper(&self, span: Span) -> bool {
        self.helper_block.contains(span)
    }

    /// The arguments that name scripts, each with whether only a `.lua` serves for that use.
    pub fn script_names(&self) -> Vec<(ExprId, bool)> {
        let ast = self.analysis.ast;
        // `isRunning` compares the script with nil; any other use calls it or sets its globals.
        let is_only_tested = |call: ExprId| {
            let around = ast[ast.wrapped(call)].parent.map(|parent| &ast[parent].kind);
            matches!(around, Some(ExprKind::Binary { op, .. }) if op.is_equality())
        };
        let reached = self.calls("runningScript").map(|call| (call, !is_only_tested(call)));
        let loaded = self.calls("loadScript").chain(self.calls("unloadScript"));
        let calls = reached.chain(loaded.map(|call| (call, false)));
        calls.filter_map(|(call, needs_lua)| Some((*ast.args(call).first()?, needs_lua))).collect()
    }

    /// The calls of a helper that the script's own code makes.
    pub fn calls(&self, helper: &'static str) -> impl Iterator<Item = ExprId> {
        let calls = self.analysis.helper_calls(helper);
        calls.filter(|&call| !self.is_in_helper(self.analysis.ast[call].span))
    }
}
