//! The engine's `HScripts`: an interpreter with presets. One of them serves all `.lua` scripts.

use super::{INTERP, eval, parse};
use crate::catalog;
use crate::host::library::argument;
use crate::host::psych::FUNKIN_LUA;
use crate::host::{Definitions, Host, Kind, Obj, Outcome, Text, Thrown, Value, psych};
use crate::hscript::Dialect;

const HSCRIPTS: &str = "psych.script.HScripts";

impl Host {
    /// `FunkinLua.hscript`, which the first `.lua` to load makes.
    pub fn shared_interpreter(&self) -> Outcome<Obj> {
        let class = self.class(FUNKIN_LUA);
        if class.lacks("hscript") {
            class.store("hscript", self.construct(HSCRIPTS, &[])?);
        }
        class.child("hscript")
    }
}

fn variables(hscripts: &Obj) -> Outcome<Obj> {
    hscripts.child("interp")?.child("variables")
}

pub(super) fn execute(host: &Host, hscripts: &Obj, code: &Text) -> Outcome<Value> {
    eval::execute(host, variables(hscripts)?, &*parse(host, code, Dialect::ENGINE)?, code)
}

/// `runHaxeCode`. The game shows its errors only in `luaDebugMode`.
pub fn run_code(host: &Host, code: &Text) -> Outcome<Value> {
    match execute(host, &host.shared_interpreter()?, code) {
        Ok(Value::Object(object)) if object.kind() != Kind::Array => Ok(Value::Null),
        Ok(Value::Function(_)) => Ok(Value::Null),
        Ok(plain) => Ok(plain),
        Err(thrown) => {
            host.spend(0).inspect_err(|_| host.budget.blame_haxe())?;
            host.error(format!("runHaxeCode: {thrown}"));
            Ok(Value::Null)
        }
    }
}

/// `addHaxeLibrary`. An unknown class is stored as null, even over a preset.
pub fn add_library(host: &Host, name: &str, package: &str) -> Outcome {
    let path = if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") };
    let class = host.resolve_class(&path);
    if class.is_none() {
        let namesake = catalog::class_paths().find(|known| known.rsplit('.').next() == Some(name));
        let hint = namesake.map(|known| format!("; it is {known} here")).unwrap_or_default();
        host.warn(format!("addHaxeLibrary finds no class {path}, so `{name}` becomes null{hint}"));
    }
    variables(&host.shared_interpreter()?).map(|variables| variables.set_entry(name, class))
}

fn preset_function(name: &str) -> Option<Value> {
    let key = |arguments: &[Value]| argument(arguments, 0).text();
    Some(match name {
        "setVar" => Value::function(move |host, args| {
            psych::variables(host)?.set_entry(&key(args), argument(args, 1));
            Ok(Value::Null)
        }),
        "getVar" => {
            Value::function(move |host, args| Ok(psych::variables(host)?.entry(&key(args)).into()))
        }
        "removeVar" => Value::function(move |host, args| {
            Ok(psych::variables(host)?.remove_entry(&key(args)).is_some().into())
        }),
        "createGlobalCallback" => Value::function(move |host, args| {
            host.create_global_callback(&key(args), argument(args, 1)).map(Value::from)
        }),
        // This function needs the script that owns the interpreter, and the engine never sets one.
        "createCallback" => Value::function(|_, _| Err(Thrown::null_reference())),
        _ => return None,
    })
}

fn set_presets(host: &Host, hscripts: &Obj) -> Outcome {
    hscripts.store("interp", host.allocate(INTERP)?);
    let variables = variables(hscripts)?;
    for preset in catalog::words("haxe-preset") {
        let (name, value): (_, Value) = match preset.split_once('=') {
            Some((name, path)) => (name, host.resolve_class(path).into()),
            None if *preset == "game" => {
                (*preset, host.game().or_else(|_| host.current_state()).ok().into())
            }
            None => (*preset, preset_function(preset).into()),
        };
        variables.set_entry(name, value);
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(FUNKIN_LUA)
        .method("initHaxeModule", |host, _, _| host.shared_interpreter().map(drop));
    classes.statics(HSCRIPTS).part("parser", super::PARSER);
    classes
        .class(HSCRIPTS)
        .init(set_presets)
        .getter("variables", |_, this| variables(this))
        .method("execute", |host, this, args| execute(host, this, &args[0].text()));
}
