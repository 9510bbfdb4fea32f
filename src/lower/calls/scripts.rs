//! Loading, calling and stopping scripts.

use super::{haxe, lua_only};
use crate::analysis::PsychCall;
use crate::lower::build::Form::{LuaOnly, Special, Template};
use crate::lower::build::{Builder, Family, Lowering};
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::source::ast::ExprKind;

pub const FORMS: Family = &[
    (
        "close",
        Special(|b, call| match b.calls_any("resumeScript") {
            true => lua_only(call, "would be undone by `resumeScript`"),
            false => b.expand(call, "pauseScript()"),
        }),
    ),
    ("pauseScript", Template("pauseScript()")),
    ("resumeScript", Template("resumeScript()")),
    ("setScriptPaused", Template("= setScriptPaused($1, $2)")),
    ("callOnLuas", Special(broadcast)),
    (
        "callScript setGlobalFromScript getGlobalFromScript addLuaScript removeLuaScript isRunning getRunningScripts",
        LuaOnly("works on the engine's list of .lua scripts"),
    ),
    ("require addRequirePath clearRequireCache", LuaOnly("does not exist in a .lscript")),
    ("runHaxeCode", Special(haxe::run)),
    ("addHaxeLibrary", Special(haxe::add_library)),
];

/// The song's own method cannot leave the caller out, so the caller must have no such function.
fn broadcast<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let is_own = b
        .patterns(call, 0)
        .iter()
        .any(|it| it.exact().is_none_or(|name| b.analysis.scopes.defines(name)));
    if is_own && (b.flag(call, 3) != Some(true) || !b.target.is_lscript()) || call.args.len() > 4 {
        return refuse(
            ReasonKind::CalledByName,
            "`callOnLuas` may call this script itself, and such calls reach only .lua",
        );
    }
    // An empty table would reach the engine as an object.
    match call.args.get(1).map(|&list| &b.ast[list].kind) {
        Some(ExprKind::Table(values)) if !values.is_empty() => {
            b.expand(call, "game:callOnLuas($1, $2<raw>, $3)")
        }
        Some(ExprKind::Table(_)) | None => {
            b.expand(call, "game:callOnLuas($1, Json.parse('[]'), $3)")
        }
        Some(_) => lua_only(call, "has a form only with a list of arguments that is written out"),
    }
}
