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

    /// Whether the script that this argument names is called, or has its globals set.
    pub fn reaches_into(&self, name: ExprId) -> bool {
        let ast = self.analysis.ast;
        let Some(call) = ast[name].parent else { return false };
        let ExprKind::Call { callee, .. } = ast[call].kind else { return false };
        // A helper whose name was taken got `the` before it. `isRunning` became a comparison with nil.
        matches!(ast.code(callee), "runningScript" | "theRunningScript")
            && self.analysis.compared_with(call).is_none()
    }
}
