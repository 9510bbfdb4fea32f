//! The HScript interpreter, and the ways in which scripts reach it.

mod calls;
mod eval;
mod operators;
mod scope;
mod shared;
mod snippet;
#[cfg(test)]
pub mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Definitions, Host, Obj, Outcome, Text, Thrown, Value};
use crate::hscript::{Dialect, Expr, ParseError, parse_as};
pub use shared::{add_library, run_code};
pub use snippet::Snippet;

const INTERP: &str = "hscript.Interp";
const PARSER: &str = "hscript.Parser";

/// A cache of parsed code, since scripts often run the same text on every frame.
#[derive(Default)]
struct Parsed(RefCell<FxHashMap<(Text, Dialect), Tree>>);

type Tree = Result<Rc<Expr>, ParseError>;

const PARSED_KEPT: usize = 512;

/// Parsing a byte takes about as long as this many steps.
const PARSE_STEPS: u64 = 16;

fn parse(host: &Host, code: &Text, dialect: Dialect) -> Outcome<Rc<Expr>> {
    let (cache, key) = (host.state::<Parsed>(), (code.clone(), dialect));
    let mut cache = cache.0.borrow_mut();
    if !cache.contains_key(&key) {
        host.spend(code.len() as u64 * PARSE_STEPS)?;
        if cache.len() >= PARSED_KEPT || code.len() > 1 << 16 {
            cache.clear();
        }
    }
    let parsed = cache.entry(key).or_insert_with(|| parse_as(code, dialect).map(Rc::new));
    parsed.clone().map_err(|error| {
        let line = code.bytes().take(error.span.start()).filter(|&byte| byte == b'\n').count() + 1;
        Thrown::exception(format!("{error} (in line {line} of the Haxe code, none of which runs)"))
    })
}

/// What `parseString` gives a script.
struct Program(Rc<Expr>, Text);

pub fn define(classes: &mut Definitions) {
    shared::define(classes);
    classes.class(PARSER).method("parseString", |host, this, args| {
        let [types, json, metadata] =
            ["allowTypes", "allowJSON", "allowMetadata"].map(|switch| this.flag(switch));
        let program = host.allocate("hscript.Expr")?;
        let code = args[0].text();
        let tree = parse(host, &code, Dialect { types, json, metadata })?;
        program.set_native(Rc::new(Program(tree, code)));
        Ok(program)
    });
    classes.class(INTERP).init(define_constants).method("execute", |host, this, args| {
        let program = args.object(0)?.native::<Program>().ok_or_else(Thrown::null_reference)?;
        eval::execute(host, this.child("variables")?, &program.0, &program.1)
    });
}

fn define_constants(_: &Host, interpreter: &Obj) -> Outcome {
    let variables = interpreter.child("variables")?;
    // `trace` writes to the console, which no player sees.
    let trace = Value::function(|_, _| Ok(Value::Null));
    for (name, value) in
        [("null", Value::Null), ("true", true.into()), ("false", false.into()), ("trace", trace)]
    {
        variables.set_entry(name, value);
    }
    Ok(())
}
