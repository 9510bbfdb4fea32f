//! `FlxTypedGroup`: a list of members with empty slots.

use super::{BASIC, GROUP, basic};
use crate::host::limits::{Crowd, SCANNED_IN_A_STEP};
use crate::host::{Deed, Definitions, Host, Obj, Outcome, Value};

/// Walks the members by index, as Haxe does, so that removing one skips the next.
fn each(group: &Obj, mut visit: impl FnMut(&Obj) -> Outcome) -> Outcome {
    let members = group.child("members")?;
    for index in (0..).take_while(|&index| index < members.len()) {
        match members.item(index) {
            Value::Null => {}
            // Assigning nil to a member stores 0, which throws here, as in the game.
            member => visit(&member.object()?)?,
        }
    }
    Ok(())
}

#[inline(always)]
fn is_alive(member: &Obj) -> bool {
    member.flag("exists") && member.flag("alive")
}

pub fn each_alive(group: &Obj, mut visit: impl FnMut(&Obj) -> Outcome) -> Outcome {
    each(group, |member| if is_alive(member) { visit(member) } else { Ok(()) })
}

/// The index of the next member to update, from `index` on. A member that is not an object counts
/// too, so that it throws.
fn next_to_update(members: &Obj, mut index: usize) -> Option<usize> {
    let items = members.items();
    loop {
        index += match items.get(index)? {
            Value::Null => 1,
            Value::Object(dead) if !dead.flag("exists") => members.run_length(index),
            Value::Object(idle) if !idle.flag("active") => 1,
            _ => return Some(index),
        };
    }
}

pub fn update_members(host: &Host, group: &Obj, elapsed: f64) -> Outcome {
    let (members, mut from) = (group.child("members")?, 0);
    while let Some(index) = next_to_update(&members, from) {
        host.spend(1)?;
        host.update(&members.item(index).object()?, elapsed)?;
        from = index + 1;
    }
    Ok(())
}

/// Adds at `position`, or else in the first empty slot.
pub(super) fn insert(
    host: &Host,
    group: &Obj,
    position: Option<i32>,
    member: &Value,
) -> Outcome<Value> {
    let Some(object) = member.instance_of(BASIC) else {
        host.warn("this is no sprite, group or other FlxBasic, so nothing is added");
        return Ok(Value::Null);
    };
    let members = group.child("members")?;
    host.spend(members.len() as u64 / SCANNED_IN_A_STEP)?;
    if members.has_member(&object) {
        return Ok(member.clone());
    }
    // Flixel takes a negative position for an empty slot, and hxcpp drops the write to it.
    let Ok(position) = position.map(usize::try_from).transpose() else {
        host.warn("an object that is inserted at a negative position is not added, so it is not drawn; -1 is the position of something that is not in the group");
        return Ok(member.clone());
    };
    let empty_slot = match position {
        None => members.first_null(),
        Some(at) => (at < members.len() && members.item(at).is_null()).then_some(at),
    };
    let is_full = (1..=group.int("length")).contains(&group.int("maxSize"));
    match empty_slot {
        Some(slot) => members.set_member(slot, Some(&object)),
        None if is_full => {}
        None => {
            members.insert_member(position.unwrap_or(usize::MAX), &object);
            group.increase("length", 1.0);
            limit_size(host, &members)?;
        }
    }
    Ok(member.clone())
}

/// The song's `members` keeps its destroyed pop-ups, which do not count. Counting the others is slow,
/// so it is done only now and then.
fn limit_size(host: &Host, members: &Obj) -> Outcome {
    const INTERVAL: usize = 500;
    let length = members.len();
    if length <= Crowd::Members.most() || length % INTERVAL != 1 {
        return Ok(());
    }
    let existing = members.objects().into_iter().filter(|member| member.flag("exists"));
    host.allow_at_once(Crowd::Members, existing.count())
}

pub(super) fn remove(host: &Host, group: &Obj, member: &Value, splice: bool) -> Outcome<Value> {
    let Some(members) = group.try_child("members") else { return Ok(Value::Null) };
    host.spend(members.len() as u64 / SCANNED_IN_A_STEP)?;
    let found =
        member.as_object().map_or_else(|| members.index_of(member), |it| members.place_of(it));
    let Some(index) = found else { return Ok(Value::Null) };
    if splice {
        members.splice_member(index)
    } else {
        members.set_member(index, None)
    }
    group.increase("length", -f64::from(splice));
    Ok(member.clone())
}

fn find(host: &Host, group: &Obj, wanted: impl Fn(&Obj) -> bool) -> Outcome<Option<Obj>> {
    let members = group.child("members")?;
    host.spend(members.len() as u64 / 4)?;
    Ok(members.items().iter().filter_map(Value::as_object).find(|it| wanted(it)).cloned())
}

fn count(host: &Host, group: &Obj, wanted: fn(&Obj) -> bool) -> Outcome<Value> {
    let members = group.child("members")?.objects();
    host.spend(members.len() as u64)?;
    Ok(if members.is_empty() {
        (-1).into()
    } else {
        members.iter().filter(|m| wanted(m)).count().into()
    })
}

fn for_each(
    host: &Host,
    group: &Obj,
    wanted: fn(&Obj) -> bool,
    function: &Value,
    recurse: bool,
) -> Outcome {
    each(group, |member| {
        host.spend(1)?;
        if wanted(member) {
            if let Some(inner) = host.get(member, "members")?.as_object().filter(|_| recurse) {
                let inner = host.anonymous([("members", inner.into())]);
                host.nested(|| for_each(host, &inner, wanted, function, true))?;
            }
            host.call(function, &[member.into()])?;
        }
        Ok(())
    })
}

fn invoke_on_members(host: &Host, group: &Obj, method: &str) -> Outcome {
    each(group, |member| host.spend(1).and_then(|()| host.invoke(member, method, &[]).map(drop)))
}

pub fn destroy_group(host: &Host, this: &Obj) -> Outcome {
    basic::destroy_object(this);
    let members = this.try_child("members").map(|list| list.objects()).unwrap_or_default();
    this.store("members", Value::Null);
    members.iter().try_for_each(|member| host.invoke(member, "destroy", &[]).map(drop))
}

pub(super) fn define(classes: &mut Definitions) {
    let group = classes.class(GROUP);
    type Filter = fn(&Obj) -> bool;
    let filters: [(&str, Filter); 4] = [
        ("forEach", |_| true),
        ("forEachAlive", is_alive),
        ("forEachDead", |member| !member.flag("alive")),
        ("forEachExists", |member| member.flag("exists")),
    ];
    for (name, wanted) in filters {
        group.method(name, move |host, this, args| {
            for_each(host, this, wanted, &args[0], args.flag(1))
        });
    }
    for (whole, members, alive) in
        [("kill", "killMembers", false), ("revive", "reviveMembers", true)]
    {
        group.method(members, move |host, this, _| invoke_on_members(host, this, whole));
        group.method(whole, move |host, this, _| {
            invoke_on_members(host, this, whole)?;
            basic::set_alive(host, this, alive)
        });
    }
    group
        .init(|host, this| {
            this.store("members", host.array([]));
            Ok(())
        })
        .constructor(|_, this, args| {
            this.store("maxSize", args.num(0).abs());
            Ok(())
        })
        .update(update_members)
        .method("destroy", |host, this, _| destroy_group(host, this))
        .method("add", |host, this, args| insert(host, this, None, &args[0]))
        .method("insert", |host, this, args| insert(host, this, Some(args.int(0)), &args[1]))
        .method("remove", |host, this, args| {
            host.record_change(this, "members");
            args[0].as_object().inspect(|member| host.remember(member, Deed::Removed));
            remove(host, this, &args[0], args.flag(1))
        })
        .method("replace", |_, this, args| {
            let members = this.child("members")?;
            let index = members.index_of(&args[0]);
            Ok(index
                .map(|index| members.edit_items(|items| items[index] = args[1].clone()))
                .map(|()| args[1].clone()))
        })
        .method("clear", |host, this, _| {
            host.record_change(this, "members");
            this.store("length", 0);
            this.child("members").map(|members| members.edit_items(Vec::clear))
        })
        .method("recycle", |host, this, args| {
            let class = args[0].as_object().map(|class| class.shape().path);
            let is_spare = |member: &Obj| {
                !member.flag("exists") && class.is_none_or(|class| member.is_a(class))
            };
            match (find(host, this, is_spare)?, class) {
                (Some(spare), _) if args.flag(3) => {
                    host.invoke(&spare, "revive", &[]).map(|_| spare.into())
                }
                (None, _) if !args[1].is_null() => {
                    insert(host, this, None, &host.call(&args[1], &[])?)
                }
                (None, Some(class)) => {
                    insert(host, this, None, &host.construct(class, &[])?.into())
                }
                (spare, _) => Ok(spare.into()),
            }
        })
        .method("sort", |host, this, args| {
            let (compare, order) = (args[0].clone(), args[1].clone());
            let bound = Value::function(move |host, pair| {
                host.call(&compare, &[std::slice::from_ref(&order), pair].concat())
            });
            host.invoke(&this.child("members")?, "sort", &[bound])
        })
        .method("iterator", |host, this, _| host.invoke(&this.child("members")?, "iterator", &[]))
        .method("getFirstAvailable", |host, this, _| {
            find(host, this, |member| !member.flag("exists"))
        })
        .method("getFirstExisting", |host, this, _| {
            find(host, this, |member| member.flag("exists"))
        })
        .method("getFirstAlive", |host, this, _| find(host, this, is_alive))
        .method("getFirstDead", |host, this, _| find(host, this, |member| !member.flag("alive")))
        .method("getFirstNull", |_, this, _| {
            Ok(this.child("members")?.index_of(&Value::Null).map_or(-1, |index| index as i32))
        })
        .method("countLiving", |host, this, _| count(host, this, is_alive))
        .method("countDead", |host, this, _| count(host, this, |member| !member.flag("alive")));
}
