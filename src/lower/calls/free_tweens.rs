//! `startTween`: any fields, with delays and loops, and free of pauses.

use crate::analysis::{Constant, PsychCall};
use crate::catalog::tween_type;
use crate::lower::ReasonKind;
use crate::lower::arguments::ease_named;
use crate::lower::code::{Lowering, Lowers, Steps, refuse};
use crate::lower::writer::Writer;
use crate::source::ast::{ExprId, ExprKind, TableKey};

pub const START_TWEEN: &str = "startTween";

/// The options by name, if they are written out in the call.
fn options<'a>(w: &Writer<'a>, call: &PsychCall) -> Option<Vec<(&'a str, ExprId)>> {
    let ast = w.ast;
    let ExprKind::Table(fields) = &ast[*call.args.get(4)?].kind else { return None };
    let named = fields.iter().map(|field| match field.key {
        TableKey::Name(name) => Some((ast.text(name), field.value)),
        TableKey::Computed(key) => Some((ast.string(key)?, field.value)),
        TableKey::Positional => None,
    });
    named.collect()
}

/// What the engine reads from an option that should be a string, if that is known.
fn word(w: &Writer, value: ExprId) -> Option<String> {
    Some(match w.literal(value)? {
        Constant::String(text) => text,
        _ => String::new(),
    })
}

/// Its ease, unless that is linear.
fn curve(w: &Writer, call: &PsychCall) -> Option<ExprId> {
    let (_, ease) = options(w, call)?.into_iter().rfind(|(name, _)| *name == "ease")?;
    word(w, ease).is_none_or(|word| ease_named(&word) != "linear").then_some(ease)
}

impl Writer<'_> {
    pub fn eases_freely(&self) -> bool {
        let mut calls = self.analysis.psych_calls.iter();
        calls.any(|call| call.function.name == START_TWEEN && curve(self, call).is_some())
    }

    /// Whether a tag that this script stops may be that of a `startTween`.
    pub fn meets_free_tweens(&self) -> bool {
        !self.is_lua_state() && self.company.everyone().any(|facts| facts.has_free_tweens)
    }
}

pub fn start_tween<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let keep =
        |why: &str| refuse(ReasonKind::Function(START_TWEEN), format!("`{START_TWEEN}` {why}"));
    let Some(options) = options(w, call) else {
        return keep("can only be translated if its options are written out in the call");
    };
    if w.is_lua_state() {
        return keep("can only be translated in a song");
    }
    let mut passed = Vec::new();
    for (name, value) in options {
        match name {
            "onStart" | "onUpdate" | "onComplete" => {
                return keep(&format!("calls its `{name}` by name, which reaches only .lua"));
            }
            "type" => match word(w, value).map(|word| (tween_type(&word), word)) {
                Some((None, _)) => {}
                Some((Some(number), word)) => {
                    passed.push(format!("type = {number} --[[{}]]", word.trim().to_lowercase()));
                }
                None => return keep("can only be translated if its `type` is written out"),
            },
            "startDelay" | "loopDelay" => passed.push(format!("{name} = {}", w.goal(value))),
            _ => {}
        }
    }
    let arguments = "$1, $2<maybe>, $3<raw>, $4";
    let mut code = match curve(w, call) {
        None => w.fill(call, &format!("tweenFreely({arguments}"), None)?.text,
        Some(_) if !w.allow_unsafe => {
            return keep(
                "with an ease needs --unsafe: in a .lscript it stands still during a pause",
            );
        }
        Some(ease) => {
            let start = w.fill(call, &format!("easeFreely({arguments}"), None)?;
            match word(w, ease) {
                Some(word) => format!("{start}, FlxEase.{}", ease_named(&word)),
                None => format!("{start}, {}({})", w.helper("easeNamed"), w.code(ease)),
            }
        }
    };
    if !passed.is_empty() {
        code += &format!(", {{ {} }}", passed.join(", "));
    }
    Ok(Lowering::Steps(Steps::line(code + ")")))
}
