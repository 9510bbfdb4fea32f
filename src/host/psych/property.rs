//! `getProperty` and `setProperty`, with their group and class forms.

use super::scope::{self, SPRITES, Scope, VARIABLES, element, property, set_element};
use super::{Call, Functions};
use crate::host::flixel::GROUP;
use crate::host::{Host, Kind, Obj, Outcome, Value};

/// Warns that a path does not exist. A field that exists and holds null gets no warning.
fn explain_null(call: &Call, path: &str, parent: &Value, name: &str) {
    let lacks_field = |object: &Obj| {
        matches!(object.kind(), Kind::Instance | Kind::Class)
            && object.shape().member(name).is_none()
    };
    if call.scope.is_null_certain()
        && !name.contains('[')
        && parent.as_object().is_none_or(lacks_field)
    {
        call.warn(format_args!("`{path}` does not exist, so this gives 0"));
    }
}

pub fn read(call: &Call, path: &str) -> Outcome<Value> {
    let (parent, last) = call.scope.parent(path)?;
    let value = call.scope.read(&parent, last)?;
    if value.is_null() {
        explain_null(call, path, &parent, last);
    }
    Ok(value)
}

pub fn write(scope: &Scope, path: &str, value: Value) -> Outcome {
    let (parent, last) = scope.parent(path)?;
    write_last(scope, path, (&parent, last), value)
}

fn write_last(scope: &Scope, path: &str, (parent, last): (&Value, &str), value: Value) -> Outcome {
    let owner = path.len().checked_sub(last.len() + 1).and_then(|end| path.get(..end));
    match (owner, scope.entry(VARIABLES, last)) {
        (Some(_), Some(_)) => {
            scope.host.warn(format!("the variable `{last}` takes this write to `{path}`"))
        }
        (Some(owner), None) if parent.is_null() && scope.is_null_certain() => {
            scope
                .host
                .warn(format!("`{owner}` does not exist, so the write to `{path}` is dropped"));
        }
        _ => {}
    }
    scope.write(parent, last, value)
}

/// The element that a group function is about, and whether a `FlxTypedGroup` holds it.
#[inline(always)]
pub fn member(host: &Host, container: &Value, index: i32) -> Outcome<(Value, bool)> {
    match container {
        Value::Object(group) if group.kind() != Kind::Array && group.is_a(GROUP) => {
            Ok((element(&host.get(group, "members")?, index)?, true))
        }
        _ => Ok((element(container, index)?, false)),
    }
}

#[inline(always)]
fn member_of_call(host: &Host, call: &Call) -> Outcome<(Value, bool)> {
    let name = call.str(0);
    let mut container = call.scope.state_field(name)?;
    // Most calls name a field, so that is tried first, and a dotted path only if it fails.
    if container.as_object().is_none() && name.contains('.') {
        container = call.scope.object(name)?;
    }
    let (member, in_group) = member(host, &container, call.int(1))?;
    match container.as_object() {
        _ if in_group => {}
        Some(list) if list.kind() == Kind::Array => {
            list.read_ahead(call.int(1) as usize, call.str(2))
        }
        _ => call.warn(format_args!(
            "`{name}` is neither a FlxTypedGroup nor an array, so nothing happens"
        )),
    }
    Ok((member, in_group))
}

/// The third argument as an index, for an array of arrays: `getPropertyFromGroup('list', 0, 2)` is `list[0][2]`.
fn inner_index(call: &Call, in_group: bool) -> Option<i32> {
    call[2].as_number().filter(|number| !in_group && number.fract() == 0.0).map(|_| call.int(2))
}

/// The owner of the last part of a plain path of fields, and that part.
#[inline(always)]
fn field_owner<'p>(host: &Host, object: Value, path: &'p str) -> Outcome<(Value, &'p str)> {
    let Some((parents, last)) = scope::split_at_last(path, b'.') else { return Ok((object, path)) };
    Ok((follow_fields(host, object, parents)?, last))
}

fn follow_fields(host: &Host, object: Value, path: &str) -> Outcome<Value> {
    scope::segments(path).try_fold(object, |parent, name| property(host, &parent, name))
}

#[inline(always)]
fn read_field(host: &Host, object: Value, path: &str) -> Outcome<Value> {
    match field_owner(host, object, path)? {
        (Value::Object(map), key) if map.kind() == Kind::Map => Ok(map.entry(key).into()),
        (owner, name) => property(host, &owner, name),
    }
}

fn write_field(host: &Host, object: Value, path: &str, value: &Value) -> Outcome {
    let (owner, name) = field_owner(host, object, path)?;
    scope::set_property(host, &owner, name, value.clone())
}

fn remove_from_group(host: &Host, call: &Call) -> Outcome {
    let container = call.scope.state_field(call.str(0))?;
    let (member, in_group) = member(host, &container, call.int(1))?;
    let to_destroy = (in_group && !call.flag(2)).then(|| member.object()).transpose()?;
    let call_if_destroying = |method| {
        to_destroy.iter().try_for_each(|to_destroy| host.invoke(to_destroy, method, &[]).map(drop))
    };
    call_if_destroying("kill")?;
    host.invoke(&container.object()?, "remove", &[member.clone(), in_group.into()])?;
    call_if_destroying("destroy")
}

impl Call<'_> {
    /// `Type.resolveClass`, with a warning for a name that Parker does not have.
    pub(super) fn class(&self, name: &str) -> Value {
        let class = self.scope.host.resolve_class(name);
        if class.is_none() {
            match crate::catalog::parker_class_for(name) {
                Some(path) => {
                    self.warn(format_args!("there is no class `{name}`: in Parker it is `{path}`"))
                }
                None => self.warn(format_args!("there is no class `{name}`")),
            }
        }
        class.into()
    }
}

/// The owner of the last segment of a path from a class, and that segment.
fn static_owner<'c>(call: &'c Call, class: &Value) -> Outcome<(Value, &'c str)> {
    match scope::split_at_last(call.str(1), b'.') {
        Some((parents, last)) => Ok((call.scope.walk(class.clone(), parents)?, last)),
        None => Ok((class.clone(), call.str(1))),
    }
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("getProperty", |_, call| read(call, call.str(0)))
        .add("setProperty", |_, call| {
            write(&call.scope, call.str(0), call[1].clone()).map(|()| true)
        })
        .add("getPropertyFromGroup", |host, call| {
            let (member, in_group) = member_of_call(host, call)?;
            match inner_index(call, in_group) {
                Some(index) if !member.is_null() => element(&member, index),
                _ => read_field(host, member, &call[2].text()),
            }
        })
        .add("setPropertyFromGroup", |host, call| {
            let (member, in_group) = member_of_call(host, call)?;
            match inner_index(call, in_group) {
                Some(index) if !member.is_null() => {
                    set_element(host, &member, index, call[3].clone())
                }
                _ => write_field(host, member, &call[2].text(), &call[3]),
            }
        })
        .add("removeFromGroup", remove_from_group)
        .add("getPropertyFromClass", |_, call| {
            let class = call.class(call.str(0));
            let (owner, last) = static_owner(call, &class)?;
            let value = call.scope.read(&owner, last)?;
            if value.is_null() && !class.is_null() {
                explain_null(call, call.str(1), &owner, last);
            }
            Ok(value)
        })
        .add("setPropertyFromClass", |_, call| {
            let class = call.class(call.str(0));
            let (owner, last) = static_owner(call, &class)?;
            // `call.class` has already warned of an unknown class; a path with no dot avoids a second warning.
            let path = if class.is_null() { last } else { call.str(1) };
            write_last(&call.scope, path, (&owner, last), call[2].clone()).map(|()| true)
        })
        .add("getPropertyLuaSprite", |host, call| {
            let (owner, name) =
                field_owner(host, call.scope.entry(SPRITES, call.str(0)).into(), call.str(1))?;
            property(host, &owner, name)
        })
        .on("setPropertyLuaSprite", super::sprite::tagged, |host, sprite, call| {
            write_field(host, sprite.into(), call.str(1), &call[2])
        });
}
