//! Scripts and their dispatch, as other scripts reach them through proxies.

use super::{Broadcast, CONTINUE, Script};
use crate::catalog::Dialect;
use crate::host::{Args, Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

const FUNKIN_LUA: &str = "psych.script.FunkinLua";
pub(super) const FUNKIN_LSCRIPT: &str = "script.FunkinLScript";

pub(super) fn wrapper(host: &Host, dialect: Dialect, path: &str, menu_mode: bool) -> Outcome<Obj> {
    let (class, name) = match dialect {
        Dialect::Lua => (FUNKIN_LUA, path.to_owned()),
        Dialect::LScript => (FUNKIN_LSCRIPT, format!("FunkinLScript{path}")),
    };
    let object = host.allocate(class)?;
    object.store("scriptName", name);
    object.store("filePath", path);
    object.store("menuMode", menu_mode);
    Ok(object)
}

pub fn or_continue(result: Value) -> Value {
    if result.is_null() { CONTINUE.into() } else { result }
}

/// The arguments of `callOnLuas` and its like: event, args, ignoreStops, exclusions.
fn broadcast(host: &Host, dialects: &[Dialect], args: &Args) -> Value {
    let how = Broadcast { honours_stops: !args.flag(2), exclusions: &args[3].elements() };
    let results =
        dialects.iter().map(|&d| host.broadcast(d, args.str(0), &args[1].elements(), how));
    or_continue(results.fold(Value::Null, |last, next| if next.is_null() { last } else { next }))
}

pub fn define(classes: &mut Definitions) {
    use Dialect::{LScript, Lua};
    classes
        .class("script.GlobalScript")
        .method("setPaused", |_, this, args| {
            this.store("paused", &args[0]);
            Ok(args.flag(0))
        })
        .action("pause", |_, this, _| this.store("paused", true))
        .action("resume", |_, this, _| this.store("paused", false));
    for class in [FUNKIN_LUA, FUNKIN_LSCRIPT] {
        classes
            .class(class)
            .method("call", |host, this, args| {
                let result =
                    Script::of(this).map(|s| s.call(host, args.str(0), &args[1].elements()));
                Ok(or_continue(result.unwrap_or_default()))
            })
            .action("set", |host, this, args| {
                Script::of(this).inspect(|script| script.set(host, args.str(0), &args[1]));
            })
            .action("stop", |_, this, _| this.store("closed", true));
    }
    classes
        .class(FUNKIN_LSCRIPT)
        .method("get", |host, this, args| Ok(Script::of(this).map(|s| s.get(host, args.str(0)))))
        .method("hasFunction", |_, this, args| {
            Ok(Script::of(this).is_some_and(|script| script.has_function(args.str(0))))
        });

    let game = classes.class(PLAY_STATE);
    for (name, dialects) in [
        ("callOnLuas", &[Lua][..]),
        ("callOnLScripts", &[LScript]),
        ("callOnScripts", &[LScript]),
        ("callOnScriptAll", &[LScript, Lua]),
    ] {
        game.method(name, move |host, _, args| Ok(broadcast(host, dialects, args)));
    }
    for (name, dialect) in
        [("setOnLuas", Lua), ("setOnLScripts", LScript), ("setOnScripts", LScript)]
    {
        game.action(name, move |host, _, args| host.set_on(dialect, args.str(0), &args[1]));
    }
    for (name, dialect) in [("loadLuaFile", Lua), ("loadLScriptFile", LScript)] {
        game.method(name, move |host, _, args| match host.files().file(args.str(0)) {
            Some(file) => host.load_script(&file, dialect).map(|()| true),
            None => {
                host.error(format!("script not found: \"{}\"", args.str(0)));
                Ok(false)
            }
        });
    }
    for (name, dialect) in [("startLuasOnFolder", Lua), ("startLuahxOnFolder", LScript)] {
        game.method(name, move |host, _, args| {
            let file = host.files().find(args.str(0));
            file.map_or(Ok(false), |file| host.load_script(&file, dialect).map(|()| true))
        });
    }
    game.method("setScriptPaused", |host, _, args| {
        Ok(host.set_script_paused(args.str(0), args.flag(1)))
    })
    .action("setDefaultLScripts", |host, _, args| {
        host.set_default_global(args.str(0), args[1].clone())
    })
    .action("addTextToDebug", |host, _, args| host.print(args.str(0)));
}
