//! `haxe.Json`.

use serde::Serialize;
use serde_json::Value as Json;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::argument;
use super::reflection::field_names;
use crate::host::{Host, Kind, Obj, Outcome, Thrown, Value};

/// The `Json` global of a `.lscript`.
pub fn json_table(host: &Host) -> Obj {
    let parse = Value::function(|host, arguments| host.parse_json(&argument(arguments, 0).text()));
    let stringify = Value::function(|host, arguments| {
        let json = to_json(host, argument(arguments, 0))?;
        let text = argument(arguments, 2)
            .as_str()
            .map_or_else(|| json.to_string(), |unit| indented(&json, unit));
        host.new_text(text).map(Value::from)
    });
    host.anonymous([("parse", parse), ("stringify", stringify)])
}

impl Host {
    pub fn parse_json(&self, text: &str) -> Outcome<Value> {
        self.spend(text.len() as u64)?;
        let json = crate::project::parse_json(text);
        let invalid = |cause| Thrown::exception(format!("Json.parse: {cause}"));
        Ok(self.json_value(&json.map_err(invalid)?))
    }
}

fn indented(json: &Json, unit: &str) -> String {
    const LONGEST_UNIT: usize = 16;
    let unit: String = unit.chars().take(LONGEST_UNIT).collect();
    let mut serializer =
        Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(unit.as_bytes()));
    let written = json.serialize(&mut serializer).map(|()| serializer.into_inner());
    String::from_utf8_lossy(&written.unwrap_or_default()).into_owned()
}

fn to_json(host: &Host, value: &Value) -> Outcome<Json> {
    host.spend(16 + value.as_str().map_or(0, str::len) as u64)?;
    Ok(match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => flag.get().into(),
        // Through the engine's text, which has 15 digits. NaN and the infinities become null.
        Value::Number(_) => value.text().parse().unwrap_or_default(),
        Value::String(text) => (**text).into(),
        Value::Function(_) => "<fun>".into(),
        Value::Object(object) => host.nested(|| object_to_json(host, object))?,
    })
}

fn object_to_json(host: &Host, object: &Obj) -> Outcome<Json> {
    let fields = match object.kind() {
        Kind::Array => {
            let items = object.items().to_vec();
            return items.iter().map(|item| to_json(host, item)).collect();
        }
        Kind::EnumValue => {
            return to_json(
                host,
                &host.invoke(&host.class("Type"), "enumIndex", &[object.into()])?,
            );
        }
        Kind::Map => object.entries(),
        _ => {
            let read = |name: crate::host::Text| host.get(object, &name).map(|value| (name, value));
            field_names(object).into_iter().map(read).collect::<Outcome<_>>()?
        }
    };
    let data = fields.iter().filter(|(_, value)| !matches!(value, Value::Function(_)));
    data.map(|(name, value)| Ok((&**name, to_json(host, value)?))).collect()
}
