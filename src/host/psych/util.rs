//! Printing, strings, colours and random numbers.

use super::{Call, Functions, object_at};
use crate::host::model::{parse_float, parse_int};
use crate::host::script::engine_function;
use crate::host::{FLX_G, Host, Outcome, Script, Value};

fn random(host: &Host, method: &str, arguments: &[Value]) -> Outcome<Value> {
    host.invoke(&object_at(host, &host.class(FLX_G), &["random"])?, method, arguments)
}

/// The engine splits the exclusions at commas, so '' gives one entry. For `getRandomInt` it is 0, which is then never drawn.
fn random_between(
    host: &Host,
    call: &Call,
    method: &str,
    parse: fn(&str) -> f64,
) -> Outcome<Value> {
    let excluded = host.array(call.str(2).split(',').map(|number| parse(number.trim()).into()));
    random(host, method, &[call[0].clone(), call[1].clone(), excluded.into()])
}

fn split(host: &Host, call: &Call) -> Outcome<Value> {
    let (text, separator) = (call.str(0), call.str(1));
    host.allow_length(text.len())?;
    let parts: Vec<Value> = match separator {
        "" => text.chars().map(|character| character.to_string().into()).collect(),
        _ => text.split(separator).map(Value::from).collect(),
    };
    Ok(host.array(parts).into())
}

/// Luau's own `print` would write to our standard output.
pub fn install_print(host: &Host, script: &Script) -> Outcome {
    let print = engine_function(host, script.vm(), |host, script, values: mlua::MultiValue| {
        let texts = values
            .iter()
            .map(|value| script.pull_quietly(host, value).unwrap_or_default().to_string());
        host.print_to_console(texts.collect::<Vec<_>>().join(" "));
        Ok(())
    })?;
    Ok(script.vm().globals().raw_set("print", print)?)
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("debugPrint", |host, call| {
            host.print(call.all().iter().map(Value::to_string).collect::<String>());
            Ok(())
        })
        .add("getColorFromHex", |_, call| Ok(call.colour(call.str(0))))
        .add("getRandomInt", |host, call| {
            random_between(host, call, "int", |text| parse_int(text).unwrap_or(0).into())
        })
        .add("getRandomFloat", |host, call| random_between(host, call, "float", parse_float))
        .add("getRandomBool", |host, call| random(host, "bool", call.all()))
        .add("stringStartsWith", |_, call| Ok(call.str(0).starts_with(call.str(1))))
        .add("stringEndsWith", |_, call| Ok(call.str(0).ends_with(call.str(1))))
        .add("stringSplit", split)
        .add("stringTrim", |_, call| {
            Ok(call.str(0).trim_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']).to_owned())
        });
}
