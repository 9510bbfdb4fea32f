//! Texts, and what is printed or done to strings.

use super::Family;
use super::Form::{Special, Template};
use super::sprites::make;
use crate::analysis::{PsychCall, Types};
use crate::lower::code::{Binding, Lowering, Lowers, Steps};
use crate::lower::writer::Writer;

pub const FORMS: Family = &[
    ("makeLuaText", Special(|w, call| make(w, call, "$4, $5, $2<shown>, $3<int>", ""))),
    ("setTextString", Template("$1.text = $2<raw>")),
    ("setTextSize", Template("$1.size = $2")),
    ("setTextWidth", Template("$1.fieldWidth = $2")),
    ("setTextBorder", Special(border)),
    ("setTextColor", Template("$1.color = $2")),
    ("setTextFont", Template("$1.font = Paths.fontName($2)")),
    ("setTextItalic", Template("$1.italic = $2")),
    ("setTextAlignment setTextAlign", Template("$1.alignment = $2")),
    ("getTextString", Template("= $1.text")),
    ("getTextSize", Template("= $1.size | -1")),
    ("getTextFont", Template("= $1.font")),
    ("getTextWidth", Template("= $1.fieldWidth")),
    ("debugPrint", Special(print)),
    ("stringStartsWith", Template("= startsWith($1<raw>, $2<raw>)")),
    ("stringEndsWith", Template("= endsWith($1<raw>, $2<raw>)")),
    ("stringSplit", Template("= string.split($1<text>, $2<text>)")),
    ("stringTrim", Template("= trimmed($1<raw>)")),
];

/// The engine takes a string in the size's place for the colour.
fn border<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let types =
        |index: usize| call.args.get(index).map_or(Types::NIL, |&arg| w.analysis.types(arg));
    let is_swapped = types(1) == Types::STRING && !types(2).may_be(Types::STRING);
    w.expand(
        call,
        match is_swapped {
            true => "$1.borderSize = $3<raw>\n$1.borderColor = $2<color>",
            false => "$1.borderSize = $2<raw>\n$1.borderColor = $3<color>",
        },
    )
}

/// `print` puts spaces between its values, and `debugPrint` does not.
fn print<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let args = &call.args[..call.args.len().min(call.function.params.len())];
    let types: Vec<_> = args.iter().map(|&arg| w.analysis.types(arg)).collect();
    let codes: Vec<_> = args.iter().map(|&arg| w.code(arg)).collect();
    let line = match (&codes[..], &types[..]) {
        ([only], [types]) if !types.may_be(Types::NIL) => format!("print({only})"),
        _ if types.iter().all(|&types| types == Types::STRING) => {
            format!(
                "print({})",
                codes
                    .iter()
                    .map(|code| code.at_least(Binding::Concat))
                    .collect::<Vec<_>>()
                    .join(" .. ")
            )
        }
        _ => format!(
            "{}({})",
            w.helper("printJoined"),
            codes.iter().map(|code| code.text.as_str()).collect::<Vec<_>>().join(", ")
        ),
    };
    Ok(Lowering::Steps(Steps::line(line)))
}
