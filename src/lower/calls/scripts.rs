//! Loading, calling and stopping scripts, and embedded Haxe.

use super::Family;
use super::Form::{Impossible, Special, Template};
use crate::analysis::{PsychCall, Ty};
use crate::catalog;
use crate::lower::ReasonKind;
use crate::lower::arguments::Flag;
use crate::lower::code::{Lowering, Lowers, Steps, refuse};
use crate::lower::definitions::is_stub;
use crate::lower::named_calls::{NamedCall, RELAYED};
use crate::lower::places::Place;
use crate::lower::writer::Writer;
use crate::source::ast::{ExprKind, FuncId};

pub const FORMS: Family = &[
    ("close", Special(close)),
    ("pauseScript", Special(|w, call| pausing(w, call, "pauseScript()"))),
    ("resumeScript", Template("resumeScript()")),
    ("setScriptPaused", Template("= setScriptPaused($1, $2)")),
    ("callOnLuas", Special(broadcast)),
    (
        "callScript",
        Special(|w, call| on_script(w, call, &format!("$1<it>:call($2, {})", list(w, call, 2)))),
    ),
    ("setGlobalFromScript", Special(|w, call| on_script(w, call, "$1<it>:set($2, $3)"))),
    ("getGlobalFromScript", Template("= 0")),
    ("removeLuaScript", Special(unload)),
    ("addLuaScript", Template("loadScript($1<text>, $2?)")),
    ("isRunning", Template("= runningScript($1<text>) ~= nil")),
    ("getRunningScripts", Template("= luaScriptNames()")),
    ("require addRequirePath clearRequireCache", Impossible("does not exist in a .lscript")),
    ("runHaxeCode", Special(|w, call| w.run_haxe(call))),
    ("addHaxeLibrary", Special(|w, call| w.add_haxe_library(call))),
];

fn close<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let is_last_to_run = w.analysis.runs_only_at_load(call.expr)
        && w.ast.func_of(call.expr) != FuncId::MAIN
        && catalog::callbacks()
            .all(|callback| callback.name == "onCreate" || is_stub(w.analysis, callback.name));
    Ok(Lowering::Steps(match &w.callbacks.closed {
        Some(closed) => Steps::line(format!("{closed} = true")),
        None if is_last_to_run => Steps { is_absorbed: true, ..Steps::default() },
        None => Steps::line("pauseScript()".to_owned()),
    }))
}

fn pausing<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    match w.callbacks.has_hook("onUpdate") {
        true => refuse(
            ReasonKind::Function("pauseScript"),
            "pausing a .lscript would stop its tweens and timers too",
        ),
        false => w.expand(call, template),
    }
}

/// A template for an argument list that the engine must get as an array.
fn list(w: &Writer, call: &PsychCall, index: usize) -> String {
    match call.args.get(index).map(|&arg| &w.ast[arg].kind) {
        Some(ExprKind::Table(values)) if !values.is_empty() => format!("${}<raw>", index + 1),
        Some(ExprKind::Table(_)) | None => "Json.parse('[]')".to_owned(),
        Some(_) => format!("engineList(${}<raw>)", index + 1),
    }
}

fn broadcast<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let relayed = NamedCall::of(w.analysis, call).filter(|it| {
        let calls_itself = it.includes_caller && w.analysis.scopes.defines(it.name);
        w.is_lua()
            && if calls_itself {
                w.company.can_relay(w.company.own, it.name)
            } else {
                w.company.has_migrating(it.name)
            }
    });
    if let Some(NamedCall { arguments, .. }) = relayed {
        let start = w.fill(call, &format!("{RELAYED}($1"), None)?.text;
        let code = arguments.iter().fold(start, |code, &it| format!("{code}, {}", w.code(it)));
        return Ok(Lowering::Steps(Steps::line(code + ")")));
    }
    let names = w.patterns_of(&w.pieces(call, 0));
    let is_defined_here = |name: &crate::analysis::Pattern| {
        name.exact().is_none_or(|name| w.analysis.scopes.defines(name))
    };
    let calls_itself =
        names.iter().any(is_defined_here) && !matches!(w.flag(call, 3), Flag::Known(true));
    if calls_itself || call.args.len() > 4 {
        return refuse(
            ReasonKind::CalledByName,
            "`callOnLuas` may call this script itself, and such calls reach only .lua",
        );
    }
    w.expand(call, &format!("game:callOnLuas($1, {}, $3)", list(w, call, 1)))
}

fn on_script<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    let script =
        Place::maybe(w.fill(call, "runningScript($1<text>)", None)?.text, Ty::Unknown, "script");
    w.expand_on(call, template, Some(Some(script)))
}

/// With its second argument set, the engine removes nothing.
fn unload<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let template = match w.flag(call, 1) {
        Flag::Known(true) => "",
        Flag::Known(false) => "unloadScript($1<text>)",
        Flag::Computed(_) => "if not $2 then unloadScript($1<text>) end",
    };
    w.expand(call, template)
}
