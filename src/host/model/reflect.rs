//! Haxe's reflection: members by name, through getters, setters and conversions.

use super::shape::{Access, Entry, MethodEntry};
use super::{Kind, Obj, Outcome, Thrown, Value};
use crate::catalog::Member;
use crate::host::{Host, LUA_CALLBACK, limits};

impl Host {
    /// `Reflect.getProperty`: null for a member that does not exist. On a map it finds methods, not entries.
    #[inline]
    pub fn get(&self, object: &Obj, name: &str) -> Outcome<Value> {
        match object.shape().entry(name) {
            Some(Entry { access: Access::Field(field), .. }) => match &field.getter {
                Some(getter) => getter(self, object),
                None if object.kind() == Kind::Array => Ok(object.len().into()),
                None => Ok(object.load_at(field.index)),
            },
            Some(Entry { member, access: Access::Method(method) }) => {
                Ok(bound_method(object.clone(), member, method))
            }
            None => Ok(unlisted_member(self, object, name)),
        }
    }

    pub fn get_num(&self, object: &Obj, name: &str) -> Outcome<f64> {
        Ok(self.get(object, name)?.number())
    }

    /// `Reflect.setProperty`. Throws for a field that an instance lacks.
    pub fn set(&self, object: &Obj, name: &str, value: impl Into<Value>) -> Outcome {
        self.write(object, name, value.into(), true)
    }

    /// `Reflect.setField`, which converts the value but runs no setter.
    pub fn set_field(&self, object: &Obj, name: &str, value: Value) -> Outcome {
        self.write(object, name, value, false)
    }

    fn write(&self, object: &Obj, name: &str, value: Value, through_setter: bool) -> Outcome {
        let (shape, kind) = (object.shape(), object.kind());
        match shape.entry(name) {
            Some(Entry { member, access: Access::Field(field) })
                if member.is_writable() && kind != Kind::Array =>
            {
                let value = self.coerce(field.slot, value, name);
                if value.is_null() {
                    self.record_change(object, member.name);
                }
                self.remember_write(object, member.name, &value);
                match &field.setter {
                    Some(setter) if through_setter => {
                        return self.nested(|| setter(self, object, value));
                    }
                    _ => object.store_at(field.index, value),
                }
            }
            _ if kind == Kind::Anonymous || shape.opaque => object.set_entry(name, value),
            _ if matches!(kind, Kind::Class | Kind::Array) => {
                let owner = shape.short_name();
                self.warn(format!("{owner} has no `{name}` to write, so the write is dropped"));
            }
            _ => return Err(Thrown::exception(format!("Invalid field:{name}"))),
        }
        Ok(())
    }

    /// Calls a method, or a function that a field holds.
    pub fn invoke(&self, object: &Obj, name: &str, arguments: &[Value]) -> Outcome<Value> {
        match object.shape().entry(name) {
            Some(Entry { member, access: Access::Method(method) }) => {
                self.run_method(object, member, method, arguments)
            }
            _ => self.call(&self.get(object, name)?, arguments),
        }
    }

    /// Calls a value as compiled engine code does: a Lua function gives 0 and does not run.
    pub fn call(&self, function: &Value, arguments: &[Value]) -> Outcome<Value> {
        match function {
            Value::Function(function) => self.nested(|| function.call(self, arguments)),
            Value::Null => Err(Thrown::exception("Null Function Pointer")),
            Value::Object(object) if object.is_a(LUA_CALLBACK) => Ok(0.into()),
            _ => Ok(Value::Null),
        }
    }

    /// Calls the callback in a field, if there is one.
    pub fn notify(&self, object: &Obj, field: &'static str, arguments: &[Value]) -> Outcome {
        match object.field(field) {
            Value::Null => Ok(()),
            callback => self.call(&callback, arguments).map(drop),
        }
    }

    /// One frame of an object, by its class.
    #[inline]
    pub fn update(&self, object: &Obj, elapsed: f64) -> Outcome {
        object.shape().update.map_or(Ok(()), |update| self.nested(|| update(self, object, elapsed)))
    }

    fn run_method(
        &self,
        this: &Obj,
        member: &'static Member,
        method: &MethodEntry,
        arguments: &[Value],
    ) -> Outcome<Value> {
        let args = method.signature(member).receive(self, arguments);
        if let Some(body) = &method.body {
            if member.name == "destroy" {
                self.record_change(this, member.name);
            }
            return self.nested(|| body(self, this, &args));
        }
        let owner = member.owner.rsplit('.').next().unwrap_or(member.owner);
        let has_result = !matches!(member.signature().1, "" | "Void");
        self.not_simulated(&format!("{owner}.{}", member.name), args.all(), has_result);
        Ok(Value::Null)
    }

    /// Bounds recursion, which a group that contains itself is enough to start.
    #[inline]
    pub fn nested<T>(&self, run: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let depth = self.depth.get();
        if depth >= limits::ENGINE_DEPTH {
            return Err(Thrown::exception("Stack Overflow"));
        }
        self.depth.set(depth + 1);
        let result = run();
        self.depth.set(depth);
        result
    }
}

#[inline(never)]
fn bound_method(this: Obj, member: &'static Member, method: &'static MethodEntry) -> Value {
    Value::function(move |host, args| host.run_method(&this, member, method, args))
}

/// The `get_x` or `set_x` behind a property, which the catalog leaves out but reflection finds.
fn accessor(object: &Obj, name: &str) -> Option<Value> {
    let (verb @ ("get" | "set"), property) = name.split_once('_')? else { return None };
    let member = object.shape().entry(property)?.member;
    let (this, is_setter) = (object.clone(), verb == "set");
    member.access.split('/').any(|access| access == verb).then(|| {
        Value::function(move |host, arguments| {
            if is_setter {
                host.set(&this, member.name, arguments.first().cloned().unwrap_or_default())?;
            }
            host.get(&this, member.name)
        })
    })
}

/// Of a class that the catalog does not describe, every member is taken for a method.
#[inline(never)]
fn unlisted_member(host: &Host, object: &Obj, name: &str) -> Value {
    if object.kind() == Kind::Map {
        return Value::Null;
    }
    if let Some(entry) = object.entry(name) {
        return entry;
    }
    if !object.shape().opaque {
        return accessor(object, name)
            .or_else(|| host.android_member(object, name))
            .unwrap_or_default();
    }
    let name = format!("{}.{name}", object.shape().short_name());
    Value::function(move |host, arguments| {
        host.not_simulated(&name, arguments, true);
        Ok(Value::Null)
    })
}
