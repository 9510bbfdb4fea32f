//! Texts, and what is printed or done to strings.

use super::lua_only;
use super::sprites::{Constructor, make};
use crate::analysis::{Namespace, PsychCall, Types};
use crate::lower::build::Form::{Special, Template};
use crate::lower::build::{Builder, Family, Lowering};
use crate::lower::ir::{Expr, Stmt};
use crate::lower::reason::LowerResult;
use crate::source::ast::BinaryOp;

const TEXT: Constructor = (
    Namespace::Text,
    "ModchartText:new($4, $5, $2<shown>, $3)",
    "newText($a, $4, $5, $2<shown>, $3)",
);
const SIZED_TEXT: Constructor = (
    Namespace::Text,
    "ModchartText:new($4, $5, $2<shown>, $6)",
    "newText($a, $4, $5, $2<shown>, $6)",
);

pub const FORMS: Family = &[
    ("makeLuaText", Special(make_text)),
    ("setTextString", Template("$1.text = $2<raw>")),
    ("setTextSize", Template("$1.size = $2")),
    ("setTextWidth", Special(|b, call| without_box(b, call, "$1.fieldWidth = $2"))),
    ("setTextBorder", Special(border)),
    ("setTextColor", Template("$1.color = $2")),
    ("setTextFont", Template("$1.font = Paths.fontName($2)")),
    ("setTextItalic", Template("$1.italic = $2")),
    ("setTextAlignment", Template("$1.alignment = $2")),
    ("setTextAlign", Special(|b, call| without_box(b, call, "$1.alignment = $2"))),
    ("getTextString", Template("= $1.text")),
    ("getTextSize", Template("= $1.size | -1")),
    ("getTextFont", Template("= $1.font")),
    ("getTextWidth", Template("= $1.fieldWidth")),
    ("debugPrint", Special(print)),
    ("stringStartsWith", Template("= startsWith($1<text>, $2<text>)")),
    ("stringEndsWith", Template("= endsWith($1<text>, $2<text>)")),
    (
        "stringSplit",
        Special(|b, call| match b.patterns(call, 1).iter().any(|it| it.matches("")) {
            true => lua_only(call, "may split into letters, where Luau splits into bytes"),
            false => b.expand(call, "= string.split($1<text>, $2<text>)"),
        }),
    ),
    ("stringTrim", Template("= trimmed($1<text>)")),
];

fn make_text<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let size = b.word(call, 2).and_then(|size| size.parse::<f64>().ok());
    match (call.form, size) {
        (None, _) => make(b, call, TEXT, ""),
        (_, Some(size)) => {
            make(b, call, SIZED_TEXT, if size > 0.0 { "$it.size = $3<int>" } else { "" })
        }
        (_, None) => make(b, call, SIZED_TEXT, "if $3<number> > 0 then $it.size = $3 end"),
    }
}

/// A text that was made with six arguments is centred again in the box that it was made with.
fn without_box<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let has_box = |it: &PsychCall| {
        it.function.name == "makeLuaText" && (it.form.is_some() || !it.is_form_certain)
    };
    match b.analysis.psych_calls.iter().any(has_box) {
        true => lua_only(call, "keeps a text in the box that the ES layer has for it"),
        false => b.expand(call, template),
    }
}

/// The engine takes a string in the size's place for the colour.
fn border<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let types =
        |index: usize| call.args.get(index).map_or(Types::NIL, |&arg| b.analysis.types(arg));
    match types(1) == Types::STRING && !types(2).may_be(Types::STRING) {
        true => b.expand(call, "$1.borderSize = $3<raw> $1.borderColor = $2<color>"),
        false => b.expand(call, "$1.borderSize = $2<raw> $1.borderColor = $3<color>"),
    }
}

/// `print` puts spaces between its values, and `debugPrint` does not.
fn print<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let args = &call.args[..call.args.len().min(call.params().len())];
    let types: Vec<_> = args.iter().map(|&arg| b.analysis.types(arg)).collect();
    let is_text = args
        .iter()
        .zip(&types)
        .all(|(&arg, &ty)| ty == Types::STRING || ty == Types::NUMBER && b.analysis.is_whole(arg));
    let values: Vec<_> = args.iter().map(|&arg| b.source(arg)).collect();
    let joined =
        values.iter().rev().cloned().reduce(|rest, first| first.binary(BinaryOp::Concat, rest));
    let step = match joined {
        Some(text) if is_text || matches!(types[..], [only] if !only.may_be(Types::NIL)) => {
            Expr::Global("print").call([text])
        }
        _ => Expr::Call(Expr::Helper("printJoined").into(), values),
    };
    Ok(Lowering::of(vec![Stmt::Call(step)]))
}
