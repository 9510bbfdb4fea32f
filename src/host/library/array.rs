//! The methods of `Array`, all 0-based.

use crate::host::{Definitions, Host, Obj, Outcome, Value};

/// A position that counts from the end when negative, cut to the array.
fn position(index: i32, length: usize) -> usize {
    let from_end = || length.saturating_sub(index.unsigned_abs() as usize);
    usize::try_from(index).map_or_else(|_| from_end(), |index| index.min(length))
}

/// Counts the work of one pass over an array, and returns its length.
fn scan(host: &Host, array: &Obj) -> Outcome<usize> {
    host.spend(array.len() as u64 / 8).map(|()| array.len())
}

fn copy(host: &Host, array: &Obj) -> Outcome<Vec<Value>> {
    host.spend(array.len() as u64).map(|()| array.items().to_vec())
}

fn element(host: &Host, array: &Obj, value: &Value) -> Value {
    host.coerce(array.element_slot(), value.clone(), "an element")
}

fn insert(host: &Host, array: &Obj, index: usize, value: &Value) -> Outcome<usize> {
    host.allow_length(array.len() + 1)?;
    let value = element(host, array, value);
    array.edit_items(|items| items.insert(index, value));
    Ok(array.len())
}

impl Host {
    /// Cuts an array, or pads it with its type's zero.
    pub fn resize_array(&self, array: &Obj, length: usize) -> Outcome {
        self.allow_length(length)?;
        self.spend(length.saturating_sub(array.len()) as u64)?;
        let zero = element(self, array, &Value::Null);
        array.edit_items(|items| items.resize(length, zero));
        Ok(())
    }
}

/// A stable merge sort. The standard one may panic on a script's inconsistent order.
fn sorted(host: &Host, mut items: Vec<Value>, order: &Value) -> Outcome<Vec<Value>> {
    if items.len() < 2 {
        return Ok(items);
    }
    host.spend(items.len() as u64)?;
    let second_half = items.split_off(items.len() / 2);
    let mut right = sorted(host, second_half, order)?.into_iter().peekable();
    let mut merged = Vec::new();
    for left in sorted(host, items, order)? {
        while let Some(next) = right.peek()
            && host.call(order, &[next.clone(), left.clone()])?.int() < 0
        {
            merged.extend(right.next());
        }
        merged.push(left);
    }
    merged.extend(right);
    Ok(merged)
}

fn join(host: &Host, array: &Obj, separator: &str) -> Outcome<String> {
    let mut joined = String::new();
    for (index, item) in copy(host, array)?.iter().enumerate() {
        joined.push_str(if index > 0 { separator } else { "" });
        joined.push_str(&item.text());
        host.allow_length(joined.len())?;
    }
    host.new_text(joined)
}

fn found_at(index: Option<usize>) -> Value {
    index.map_or((-1).into(), Value::from)
}

pub(super) fn define(classes: &mut Definitions) {
    define_changes(classes);
    define_copies(classes);
    classes
        .class("Array")
        .method("contains", |host, this, args| {
            scan(host, this).map(|_| this.index_of(&args[0]).is_some())
        })
        .method("indexOf", |host, this, args| {
            let length = scan(host, this)?;
            Ok(found_at(
                (position(args.int(1), length)..length).find(|&at| this.items()[at] == args[0]),
            ))
        })
        .method("lastIndexOf", |host, this, args| {
            let length = scan(host, this)?;
            let last = position(if args[1].is_null() { -1 } else { args.int(1) }, length);
            Ok(found_at((0..=last).rfind(|&at| this.items().get(at) == Some(&args[0]))))
        })
        .method("join", |host, this, args| join(host, this, args.str(0)))
        .method("toString", |host, this, _| host.new_text(Value::from(this).to_string()))
        .method("iterator", |host, this, _| Ok(host.iterator(copy(host, this)?.into_iter())))
        .method("keyValueIterator", |host, this, _| {
            Ok(host.pair_iterator((0..).map(|index: i32| index.into()).zip(copy(host, this)?)))
        });
}

fn define_changes(classes: &mut Definitions) {
    classes
        .class("Array")
        .method("push", |host, this, args| insert(host, this, this.len(), &args[0]))
        .method("unshift", |host, this, args| {
            scan(host, this)?;
            insert(host, this, 0, &args[0]).map(drop)
        })
        .method("insert", |host, this, args| {
            insert(host, this, position(args.int(0), scan(host, this)?), &args[1]).map(drop)
        })
        .method("pop", |_, this, _| Ok(this.edit_items(Vec::pop)))
        .method("shift", |host, this, _| {
            Ok((scan(host, this)? > 0).then(|| this.edit_items(|items| items.remove(0))))
        })
        .method("remove", |host, this, args| scan(host, this).map(|_| this.remove_item(&args[0])))
        .method("reverse", |host, this, _| {
            scan(host, this).map(|_| this.edit_items(|items| items.reverse()))
        })
        .method("resize", |host, this, args| host.resize_array(this, args.int(0).max(0) as usize))
        .method("splice", |host, this, args| {
            let length = scan(host, this)?;
            let start = position(args.int(0), length);
            let end = length.min(start + args.int(1).max(0) as usize);
            let removed = this.edit_items(|items| items.drain(start..end).collect());
            Ok(host.typed_array(this.element_slot(), removed))
        })
        .method("sort", |host, this, args| {
            let sorted = sorted(host, copy(host, this)?, &args[0])?;
            this.edit_items(|items| *items = sorted);
            Ok(())
        });
}

fn define_copies(classes: &mut Definitions) {
    classes
        .class("Array")
        .method(
            "copy",
            |host, this, _| Ok(host.typed_array(this.element_slot(), copy(host, this)?)),
        )
        .method("concat", |host, this, args| {
            let items = [copy(host, this)?, copy(host, &args.object(0)?)?].concat();
            host.allow_length(items.len()).map(|()| host.typed_array(this.element_slot(), items))
        })
        .method("slice", |host, this, args| {
            let mut items = copy(host, this)?;
            let start = position(args.int(0), items.len());
            if !args[1].is_null() {
                items.truncate(position(args.int(1), items.len()));
            }
            Ok(host.typed_array(this.element_slot(), items.split_off(start.min(items.len()))))
        })
        .method("map", |host, this, args| {
            let mapped = copy(host, this)?.into_iter().map(|item| host.call(&args[0], &[item]));
            Ok(host.array(mapped.collect::<Outcome<Vec<_>>>()?))
        })
        .method("filter", |host, this, args| {
            let mut kept = Vec::new();
            for item in copy(host, this)? {
                if host.call(&args[0], std::slice::from_ref(&item))?.flag() {
                    kept.push(item);
                }
            }
            Ok(host.typed_array(this.element_slot(), kept))
        });
}
