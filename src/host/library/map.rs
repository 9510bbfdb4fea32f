//! The methods of `Map`, which only Haxe code and `Reflect.field` reach.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::host::{Definitions, Host, Obj, Outcome, Text, Value};

/// Map entries are stored under string keys. This holds the original keys that were not strings, by
/// the map's id.
#[derive(Default)]
struct OriginalKeys(RefCell<FxHashMap<(u32, Text), Value>>);

fn stored_key(key: &Value) -> Text {
    key.as_object().map_or_else(|| key.text(), |object| format!("#{}", object.id()).into())
}

pub fn get(map: &Obj, key: &Value) -> Value {
    map.entry(&stored_key(key)).unwrap_or_default()
}

pub fn set(host: &Host, map: &Obj, key: &Value, value: Value) -> Outcome {
    let stored = stored_key(key);
    host.spend(16 + stored.len() as u64)?;
    map.set_entry(&stored, value);
    if key.as_str().is_none() {
        host.state::<OriginalKeys>().0.borrow_mut().insert((map.id(), stored), key.clone());
    }
    Ok(())
}

pub fn pairs(host: &Host, map: &Obj) -> Outcome<Vec<(Value, Value)>> {
    let (entries, originals) = (map.entries(), host.state::<OriginalKeys>());
    host.spend(entries.len() as u64 * 4)?;
    let originals = originals.0.borrow();
    let original =
        |key: Text| originals.get(&(map.id(), key.clone())).cloned().unwrap_or(key.into());
    Ok(entries.into_iter().map(|(key, value)| (original(key), value)).collect())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class("Map")
        .method("get", |_, this, args| Ok(get(this, &args[0])))
        .method("set", |host, this, args| set(host, this, &args[0], args[1].clone()))
        .method("exists", |_, this, args| Ok(this.entry(&stored_key(&args[0])).is_some()))
        .method("remove", |_, this, args| Ok(this.remove_entry(&stored_key(&args[0])).is_some()))
        .method("keys", |host, this, _| {
            Ok(host.iterator(pairs(host, this)?.into_iter().map(|pair| pair.0)))
        })
        .method("iterator", |host, this, _| {
            Ok(host.iterator(pairs(host, this)?.into_iter().map(|pair| pair.1)))
        })
        .method("toString", |host, this, _| host.new_text(Value::from(this).to_string()))
        .action("clear", |_, this, _| {
            this.entries().iter().rev().for_each(|(key, _)| drop(this.remove_entry(key)))
        })
        .method("copy", |host, this, _| {
            let copy = host.map();
            pairs(host, this)?
                .into_iter()
                .try_for_each(|(key, value)| set(host, &copy, &key, value))?;
            Ok(copy)
        });
}
