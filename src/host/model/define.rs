//! How Rust code gives behaviour to catalogued classes.
//!
//! Whatever is not defined here still works: a field stores its value, and a method is listed as
//! not simulated.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Args, Obj, Outcome, Value};
use crate::host::Host;

pub(super) type Method = Arc<dyn Fn(&Host, &Obj, &Args) -> Outcome<Value> + Send + Sync>;
pub(super) type Getter = Arc<dyn Fn(&Host, &Obj) -> Outcome<Value> + Send + Sync>;
pub(super) type Setter = Arc<dyn Fn(&Host, &Obj, Value) -> Outcome + Send + Sync>;
pub(super) type Init = fn(&Host, &Obj) -> Outcome;
pub(super) type Constructor = fn(&Host, &Obj, &Args) -> Outcome;
pub(super) type Update = fn(&Host, &Obj, f64) -> Outcome;

/// The behaviour of a class's instances, or of its statics.
#[derive(Default)]
pub struct Behaviour {
    pub(super) methods: FxHashMap<&'static str, Method>,
    pub(super) getters: FxHashMap<&'static str, Getter>,
    pub(super) setters: FxHashMap<&'static str, Setter>,
    pub(super) init: Option<Init>,
    pub(super) constructor: Option<Constructor>,
    pub(super) update: Option<Update>,
    pub(super) describe: Option<fn(&Obj) -> String>,
}

impl Behaviour {
    /// Runs when the object is made, for each class from the base down, before any constructor.
    pub fn init(&mut self, init: Init) -> &mut Self {
        self.init = Some(init);
        self
    }

    /// Handles the arguments of `new`. A subclass's constructor replaces its parent's.
    pub fn constructor(&mut self, constructor: Constructor) -> &mut Self {
        self.constructor = Some(constructor);
        self
    }

    /// One frame. A subclass's function replaces its parent's, so it must call the parent's itself.
    pub fn update(&mut self, update: Update) -> &mut Self {
        self.update = Some(update);
        self.method("update", move |host, this, args| update(host, this, args.num(0)))
    }

    /// The class's `toString`.
    pub fn describe(&mut self, describe: fn(&Obj) -> String) -> &mut Self {
        self.describe = Some(describe);
        self.method("toString", move |_, this, _| Ok(describe(this)))
    }

    /// The arguments arrive converted and with defaults, as the catalog's signature says.
    pub fn method<T: Into<Value>>(
        &mut self,
        name: &'static str,
        body: impl Fn(&Host, &Obj, &Args) -> Outcome<T> + Send + Sync + 'static,
    ) -> &mut Self {
        let method =
            move |host: &Host, this: &Obj, args: &Args| body(host, this, args).map(T::into);
        self.methods.insert(name, Arc::new(method));
        self
    }

    /// A method that cannot throw and returns nothing.
    pub fn action(
        &mut self,
        name: &'static str,
        body: impl Fn(&Host, &Obj, &Args) + Send + Sync + 'static,
    ) -> &mut Self {
        self.method(name, move |host, this, args| {
            body(host, this, args);
            Ok(())
        })
    }

    /// A method whose result depends on its arguments alone.
    pub fn pure<T: Into<Value>>(
        &mut self,
        name: &'static str,
        body: impl Fn(&Args) -> T + Send + Sync + 'static,
    ) -> &mut Self {
        self.method(name, move |_, _, args| Ok(body(args)))
    }

    /// A method that returns its own object, for chaining.
    pub fn chained(
        &mut self,
        name: &'static str,
        body: impl Fn(&Host, &Obj, &Args) -> Outcome + Send + Sync + 'static,
    ) -> &mut Self {
        self.method(name, move |host, this, args| body(host, this, args).map(|()| this.clone()))
    }

    /// Methods that only manage caches or pools, of which we have none.
    pub fn no_effect(&mut self, names: &[&'static str]) -> &mut Self {
        names.iter().fold(self, |behaviour, name| behaviour.action(name, |_, _, _| {}))
    }

    pub fn getter<T: Into<Value>>(
        &mut self,
        name: &'static str,
        body: impl Fn(&Host, &Obj) -> Outcome<T> + Send + Sync + 'static,
    ) -> &mut Self {
        let getter = move |host: &Host, this: &Obj| body(host, this).map(T::into);
        self.getters.insert(name, Arc::new(getter));
        self
    }

    /// The value arrives converted to the field's type. The setter stores it, if it wants to.
    pub fn setter(
        &mut self,
        name: &'static str,
        body: impl Fn(&Host, &Obj, Value) -> Outcome + Send + Sync + 'static,
    ) -> &mut Self {
        self.setters.insert(name, Arc::new(body));
        self
    }

    /// A field that holds an instance of `class`, made on first use.
    pub fn part(&mut self, name: &'static str, class: &'static str) -> &mut Self {
        self.getter(name, move |host, this| {
            if this.lacks(name) {
                this.store(name, host.allocate(class)?);
            }
            Ok(this.field(name))
        })
    }
}

/// All behaviour, by class path.
#[derive(Default)]
pub struct Definitions {
    pub(super) instances: FxHashMap<&'static str, Behaviour>,
    pub(super) statics: FxHashMap<&'static str, Behaviour>,
}

impl Definitions {
    pub fn class(&mut self, path: &'static str) -> &mut Behaviour {
        self.instances.entry(path).or_default()
    }

    /// Here `this` is the class object, which stores the static fields.
    pub fn statics(&mut self, path: &'static str) -> &mut Behaviour {
        self.statics.entry(path).or_default()
    }
}

#[cfg(test)]
mod tests {
    use crate::catalog;

    #[test]
    fn behaviour_is_given_only_to_catalogued_members() {
        let definitions = crate::host::definitions();
        let mut unknown = Vec::new();
        for (behaviours, is_static) in
            [(&definitions.instances, false), (&definitions.statics, true)]
        {
            for (path, behaviour) in behaviours {
                let class = catalog::class(path).unwrap_or_else(|| panic!("no class {path}"));
                let methods = behaviour.methods.keys().map(|name| (name, false));
                let fields = behaviour.getters.keys().chain(behaviour.setters.keys());
                for (name, is_field) in methods.chain(fields.map(|name| (name, true))) {
                    let member =
                        if is_static { class.static_member(name) } else { class.member(name) };
                    if member.is_none_or(|member| member.is_field() != is_field) {
                        unknown.push(format!("{path}.{name}"));
                    }
                }
            }
        }
        assert_eq!(unknown, Vec::<String>::new());
    }
}
