//! The Haxe code that a script hands to `runHaxeCode`, parsed once for the rules that read it.

use super::context::Context;
use crate::analysis::{Piece, Types};
use crate::catalog::Meaning;
use crate::hscript::{self, Expr, ParseError};
use crate::source::Span;
use crate::source::ast::ExprId;

const HOLE: &str = "lscriptcHole";

pub struct Snippet {
    /// Where the text is written, which may be away from the call.
    origin: ExprId,
    pub code: String,
    /// Nothing but numbers is put into it. Else a name stands in `code` for each other value.
    pub is_exact: bool,
    pub parsed: Result<Expr, ParseError>,
}

/// Those that are not meant for another engine version.
pub fn snippets(cx: &Context) -> Vec<Snippet> {
    let calls = cx.psych_calls.iter().filter(|_| cx.is_lua());
    let args = calls.filter_map(|call| call.arg(Meaning::Haxe));
    let known = args.filter_map(|arg| {
        let origin = cx.origin(arg);
        let code = (!cx.is_behind_version_check(arg)).then(|| code_of(cx, origin))?;
        Some(Snippet {
            origin,
            parsed: hscript::parse(&code),
            is_exact: !code.contains(HOLE),
            code,
        })
    });
    known.collect()
}

fn code_of(cx: &Context, expr: ExprId) -> String {
    let texts = cx.template(expr).into_iter().map(|piece| match piece {
        Piece::Text(text) => text,
        Piece::Hole(hole) if cx.types(hole).is(Types::NUMBER) => "0".to_owned(),
        Piece::Hole(_) => HOLE.to_owned(),
    });
    texts.collect()
}

impl Snippet {
    /// Whether the script spells this out, with no number put into it.
    pub fn is_written(&self, cx: &Context, text: &str) -> bool {
        cx.ast.code(self.origin).contains(text)
    }

    /// The line of the code that holds `offset`, if it stands in the script just like that.
    pub fn place(&self, cx: &Context, offset: usize) -> Span {
        let (whole, written, code) = (cx.span(self.origin), cx.ast.code(self.origin), &self.code);
        let before = code.get(..offset).unwrap_or_default();
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let line = code[start..].lines().next().unwrap_or_default().trim();
        let repeats = code[..start].matches(line).count();
        match written.match_indices(line).nth(repeats).filter(|_| !line.is_empty()) {
            Some((at, _)) => Span::new(whole.start() + at, whole.start() + at + line.len()),
            None => whole,
        }
    }
}
