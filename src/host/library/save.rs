//! `FlxSave`. Every run starts with empty saves, and keeps them in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::host::{Definitions, FLX_G, Host, Obj, Outcome};

const SAVE: &str = "flixel.util.FlxSave";

/// The data of each save, by path and name. All that bind one save share it.
#[derive(Default)]
struct Saves(RefCell<BTreeMap<String, Obj>>);

/// What a save is bound to.
struct Binding {
    name: String,
    path: String,
}

impl Host {
    /// Each save that was opened, with its data.
    pub fn saves(&self) -> Vec<(String, Obj)> {
        self.state::<Saves>().0.borrow().clone().into_iter().collect()
    }
}

fn bind(host: &Host, save: &Obj, name: &str, path: &str) {
    let saves = host.state::<Saves>();
    let mut saves = saves.0.borrow_mut();
    save.store(
        "data",
        &*saves.entry(format!("{path}/{name}")).or_insert_with(|| host.anonymous([])),
    );
    save.set_native(Binding { name: name.to_owned(), path: path.to_owned() }.into());
}

fn is_bound(save: &Obj) -> bool {
    save.try_child("data").is_some()
}

fn close(save: &Obj) -> bool {
    let was_bound = is_bound(save);
    save.store("data", ());
    was_bound
}

fn main_save(host: &Host, flixel: &Obj) -> Outcome<Obj> {
    if flixel.lacks("save") {
        let save = host.allocate(SAVE)?;
        bind(host, &save, "funkin", "ninjamuffin99");
        flixel.store("save", save);
    }
    flixel.child("save")
}

pub(super) fn define(classes: &mut Definitions) {
    classes.statics(FLX_G).getter("save", main_save);
    classes
        .class(SAVE)
        .getter("isBound", |_, this| Ok(is_bound(this)))
        .getter("name", |_, this| Ok(this.native::<Binding>().map(|binding| binding.name.clone())))
        .getter("path", |_, this| Ok(this.native::<Binding>().map(|binding| binding.path.clone())))
        .method("bind", |host, this, args| {
            bind(host, this, args.str(0), args.str(1));
            Ok(true)
        })
        .method("flush", |_, this, _| Ok(is_bound(this)))
        .method("close", |_, this, _| Ok(close(this)))
        .action("destroy", |_, this, _| _ = close(this))
        .method("isEmpty", |_, this, _| {
            Ok(this.try_child("data").is_none_or(|data| data.entries().is_empty()))
        })
        .method("erase", |_, this, _| {
            let Some(data) = this.try_child("data") else { return Ok(false) };
            data.entries().iter().rev().for_each(|(key, _)| drop(data.remove_entry(key)));
            Ok(true)
        });
}
