//! Members that the game has and the model does nothing with. A script that uses one is told so.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::shape::FieldEntry;
use super::{Kind, Obj, Value};
use crate::catalog::{self, Member};
use crate::host::flixel::POINT;
use crate::host::{Host, NotSimulated};

/// Flixel makes private fields of these classes together with their owner.
const ALWAYS_MADE: [&str; 4] =
    [POINT, "flixel.math.FlxRect", "openfl.geom.Point", "openfl.geom.Rectangle"];

/// Whether the model's code names this field anywhere. `build.rs` collects the names.
pub(super) fn is_named_in_the_model(field: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        include_str!(concat!(env!("OUT_DIR"), "/quoted-names.txt")).lines().collect()
    });
    NAMES.contains(field)
}

/// Makes a field store its value as before, and list each use by a script.
pub(super) fn list_uses(member: &'static Member, field: &mut FieldEntry) {
    let index = field.index;
    field.is_unsimulated = true;
    field.getter = Some(Arc::new(move |host, object| {
        let class = member.type_class.filter(|class| member.private && ALWAYS_MADE.contains(class));
        if let Some(class) = class.filter(|_| object.load_at(index).is_null()) {
            object.store_at(index, host.allocate(class)?.into());
        }
        let value = object.load_at(index);
        // A static that has a value is a constant or a setting, which is the same in the game.
        if !member.is_static() || value.is_null() {
            host.list_use(member, value.is_null());
        }
        Ok(value)
    }));
    field.setter = Some(Arc::new(move |host, object, value| {
        host.list_use(member, false);
        object.store_at(index, value);
        Ok(())
    }));
}

impl Host {
    /// Unlike [`Self::not_simulated`], this records no effect: a replay compares the field itself.
    fn list_use(&self, member: &Member, affects_flow: bool) {
        if self.current_script().is_some() {
            let owner = member.owner.rsplit('.').next().unwrap_or(member.owner);
            let name = format!("{owner}.{}", member.name);
            let mut listed = self.log.not_simulated.borrow_mut();
            let entry =
                listed.entry(name.clone()).or_insert(NotSimulated { name, count: 0, affects_flow });
            entry.count += 1;
            entry.affects_flow |= affects_flow;
        }
    }

    /// A member that only Android builds have. A method does nothing, and a field is null.
    pub(super) fn android_member(&self, object: &Obj, name: &str) -> Option<Value> {
        let class = catalog::class(object.shape().path).filter(|_| self.is_android())?;
        let member = if object.kind() == Kind::Class {
            class.static_member(name)
        } else {
            class.member(name)
        };
        let member = member.filter(|member| member.android_only)?;
        if member.is_field() {
            self.list_use(member, true);
            return Some(Value::Null);
        }
        Some(Value::function(move |host, _| {
            host.list_use(member, false);
            Ok(Value::Null)
        }))
    }
}
