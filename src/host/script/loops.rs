//! Whether a callback that has run out of steps would end by itself.

use std::collections::BTreeSet;

use crate::source::ast::{Ast, ExprKind, StmtKind};
use crate::source::{self, LineIndex};

/// Whether the lines in `stack` are inside at least one loop, and all such loops have a known end,
/// as `for i = 1, n` has and `while` has not.
pub(super) fn are_all_counted(code: &[u8], stack: &[usize]) -> bool {
    let is_recursive = BTreeSet::from_iter(stack).len() < stack.len();
    let Some(ast) = source::parse(&source::engine_text(code)).ok().filter(|_| !is_recursive) else {
        return false;
    };
    let lines = LineIndex::new(&ast.source);
    let running = ast.stmts().map(|stmt| &ast[stmt]).filter(|stmt| {
        let own = lines.line(stmt.span.start())..=lines.line(stmt.span.end());
        stack.iter().any(|line| own.contains(line))
    });
    let loops: Vec<_> = running.filter_map(|stmt| is_counted(&ast, &stmt.kind)).collect();
    !loops.is_empty() && loops.into_iter().all(|is_counted| is_counted)
}

/// `None` for a statement that is no loop.
fn is_counted(ast: &Ast, statement: &StmtKind) -> Option<bool> {
    match statement {
        StmtKind::While { .. } | StmtKind::Repeat { .. } => Some(false),
        StmtKind::NumericFor { limit, .. } => Some(!ast.code(*limit).contains("huge")),
        StmtKind::GenericFor { values, .. } => Some(values.iter().all(|&value| {
            matches!(ast[value].kind, ExprKind::Call { callee, .. } if ast.code(callee).ends_with("pairs"))
        })),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_counted_loops_are_known_to_end() {
        let called_from = |caller: &str| {
            let code = format!("function f()\nfor _ in ipairs(t) do g() end\nend\n{caller}");
            are_all_counted(code.as_bytes(), &[2, 4])
        };
        assert!(called_from("for i = 1, n do f() end") && called_from("f()"));
        for endless in
            ["while a do f() end", "repeat f() until a", "for i = 1, math.huge do f() end"]
        {
            assert!(!called_from(endless), "{endless}");
        }
        assert!(!are_all_counted(b"f()", &[1]));
        assert!(!are_all_counted(b"function f() for i = 1, 2 do f() end end", &[1, 1]));
    }
}
