//! Where a `.lua` finds things: the registries of tags, and the walk along a dotted path.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::sprite::MODCHART_SPRITE;
use super::text::MODCHART_TEXT;
use crate::host::flixel::{SPRITE, default_camera};
pub use crate::host::library::reflection::property;
use crate::host::model::parse_int;
use crate::host::{Host, Kind, Obj, Outcome, Script, Thrown, Value};

/// A map of tags, by its field in `PlayState`.
pub type Registry = &'static str;

pub const SPRITES: Registry = "modchartSprites";
pub const TEXTS: Registry = "modchartTexts";
pub const VIDEOS: Registry = "modchartVideo";
pub const TWEENS: Registry = "modchartTweens";
pub const TIMERS: Registry = "modchartTimers";
pub const SOUNDS: Registry = "modchartSounds";
pub const VARIABLES: Registry = "variables";

/// The registries that give an object, in the order of `getLuaObject`.
pub const ANY_TAG: &[Registry] = &[SPRITES, TEXTS, VIDEOS, VARIABLES];
pub const ANY_TAG_BUT_TEXT: &[Registry] = &[SPRITES, VIDEOS, VARIABLES];

/// A menu has no `PlayState`, so its scripts' tags and variables are kept here.
#[derive(Default)]
struct Menu {
    state: RefCell<Option<Obj>>,
    variables: OnceCell<Obj>,
    /// Each script has registries of its own.
    registries: RefCell<FxHashMap<Option<u32>, Obj>>,
}

/// Makes `state` the one that menu scripts act on.
pub fn set_menu_state(host: &Host, state: &Obj) {
    host.state::<Menu>().state.replace(Some(state.clone()));
}

/// The maps of the tags that give an object: the song's, or in a menu those of each script.
pub fn tag_maps(host: &Host) -> Vec<Obj> {
    let maps =
        |owner: &Obj| ANY_TAG.iter().filter_map(|map| owner.try_child(map)).collect::<Vec<_>>();
    match host.game() {
        Ok(game) => maps(&game),
        Err(_) => host.state::<Menu>().registries.borrow().values().flat_map(maps).collect(),
    }
}

pub struct Scope<'a> {
    pub host: &'a Host,
    /// The object that holds the maps of tags: `PlayState`, or in a menu an object with the same fields.
    registries: Obj,
    pub in_menu: bool,
    /// A path has led through an unsimulated field, which is null here but may not be in the game.
    met_unsimulated: Cell<bool>,
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn of(host: &'a Host, script: Option<&Rc<Script>>) -> Self {
        let menu_script = script.filter(|script| script.menu_mode);
        if let (None, Ok(game)) = (menu_script, host.game()) {
            return Self {
                host,
                registries: game,
                in_menu: false,
                met_unsimulated: Cell::new(false),
            };
        }
        Self::of_menu(host, menu_script)
    }

    #[inline(never)]
    fn of_menu(host: &'a Host, menu_script: Option<&Rc<Script>>) -> Self {
        let menu = host.state::<Menu>();
        let make = || {
            let maps = [SPRITES, TEXTS, VIDEOS, TWEENS, TIMERS, SOUNDS]
                .map(|name| (name, host.map().into()));
            let variables = (VARIABLES, menu.variables.get_or_init(|| host.map()).into());
            host.anonymous(maps.into_iter().chain([variables]))
        };
        let key = menu_script.map(|script| script.object.id());
        let registries = menu.registries.borrow_mut().entry(key).or_insert_with(make).clone();
        Self { host, registries, in_menu: true, met_unsimulated: Cell::new(false) }
    }

    /// The scope of whichever script is running.
    pub fn current(host: &'a Host) -> Self {
        Self::of(host, host.current_script().as_ref())
    }

    /// Whether a path that gave null would give null in the game too.
    pub fn is_null_certain(&self) -> bool {
        !self.met_unsimulated.get()
    }

    pub fn game(&self) -> Option<&Obj> {
        (!self.in_menu).then_some(&self.registries)
    }

    /// The state whose fields a path starts from, and to which objects are added.
    pub fn target_state(&self) -> Outcome<Obj> {
        if !self.in_menu {
            return self.host.stage();
        }
        let state = self.host.state::<Menu>().state.borrow().clone();
        state.map_or_else(|| self.host.current_state(), Ok)
    }

    /// Null in the frame of the player's death, when the game-over screen does not exist yet.
    fn state_or_null(&self) -> Value {
        self.game_unless_dead().cloned().or_else(|| self.target_state().ok()).into()
    }

    /// `PlayState`, unless the game-over screen has taken its place.
    #[inline(always)]
    fn game_unless_dead(&self) -> Option<&Obj> {
        self.game().filter(|game| !game.flag("isDead"))
    }

    pub fn registry(&self, registry: Registry) -> Outcome<Obj> {
        self.registries.child(registry)
    }

    #[inline(always)]
    pub fn entry(&self, registry: Registry, tag: &str) -> Option<Value> {
        let entry = self.registries.try_child(registry)?.entry(tag)?;
        // These two maps are typed, so that a plain sprite or text in them reads as null.
        Some(match registry {
            SPRITES => entry.instance_of(MODCHART_SPRITE).into(),
            TEXTS => entry.instance_of(MODCHART_TEXT).into(),
            _ => entry,
        })
    }

    /// The object under a tag. If the entry is no object, this throws, as the engine does when it uses it.
    pub fn tagged(&self, registry: Registry, tag: &str) -> Outcome<Option<Obj>> {
        self.entry(registry, tag).map(|entry| entry.object()).transpose()
    }

    /// `getLuaObjectSafe`: the sprite in the first registry that has the tag.
    #[inline]
    pub fn lua_object(&self, registries: &[Registry], tag: &str) -> Option<Obj> {
        let entry = registries.iter().find_map(|registry| self.entry(registry, tag));
        entry.and_then(|entry| entry.instance_of(SPRITE)).or_else(|| self.menu_camera(tag))
    }

    fn menu_camera(&self, name: &str) -> Option<Obj> {
        if !self.in_menu {
            return None;
        }
        let hud = match name.to_lowercase().as_str() {
            "camhud" | "hud" => self.target_state().ok()?.try_child("camHUD"),
            "camgame" | "camother" | "camvideo" | "camera" => None,
            _ => return None,
        };
        hud.or_else(|| default_camera(self.host).ok())
    }

    /// A field of the target state. Tags and variables are not searched.
    #[inline]
    pub fn state_field(&self, name: &str) -> Outcome<Value> {
        match self.game_unless_dead() {
            Some(game) => self.host.get(game, name),
            None => property(self.host, &self.state_or_null(), name),
        }
    }

    /// A tag, or else a field of the target state. `name` is not split at dots or brackets.
    pub fn named(&self, registries: &[Registry], name: &str) -> Outcome<Value> {
        self.lua_object(registries, name)
            .map_or_else(|| self.state_field(name), |object| Ok(object.into()))
    }

    /// `getObjectDirectly`: the first segment of a path.
    pub fn root(&self, segment: &str) -> Outcome<Value> {
        match self.lua_object(ANY_TAG, segment) {
            Some(object) => Ok(object.into()),
            None => self.read(&self.state_or_null(), segment),
        }
    }

    /// What a whole path leads to, starting from a tag if there is one.
    pub fn object(&self, path: &str) -> Outcome<Value> {
        match split_at_first(path, b'.') {
            Some((first, rest)) => self.walk(self.root(first)?, rest),
            None => self.root(path),
        }
    }

    pub fn walk(&self, from: Value, path: &str) -> Outcome<Value> {
        segments(path).try_fold(from, |parent, segment| self.read(&parent, segment))
    }

    /// The owner of a path's last segment, and that segment. With no dot, tags are not searched.
    pub fn parent<'p>(&self, path: &'p str) -> Outcome<(Value, &'p str)> {
        match split_at_last(path, b'.') {
            Some((parents, last)) => Ok((self.object(parents)?, last)),
            None => Ok((self.state_or_null(), path)),
        }
    }

    /// `getVarInArray`: one segment. A variable of that name wins, whatever the parent is.
    pub fn read(&self, parent: &Value, segment: &str) -> Outcome<Value> {
        let Some((name, subscripts)) = split_at_first(segment, b'[') else {
            let variable = self.entry(VARIABLES, segment).filter(|value| !value.is_null());
            let value = variable.map_or_else(|| property(self.host, parent, segment), Ok)?;
            if value.is_null()
                && parent.as_object().is_some_and(|it| it.shape().is_unsimulated(segment))
            {
                self.met_unsimulated.set(true);
            }
            return Ok(value);
        };
        let list = self.subscripted(parent, name)?;
        subscripts.split('[').try_fold(list, |list, subscript| element(&list, index_in(subscript)))
    }

    /// `setVarInArray`.
    pub fn write(&self, parent: &Value, segment: &str, value: Value) -> Outcome {
        if let Some((before, subscript)) = split_at_last(segment, b'[') {
            let list = match before.contains('[') {
                true => self.read(parent, before)?,
                false => self.subscripted(parent, before)?,
            };
            return set_element(self.host, &list, index_in(subscript), value);
        }
        if self.entry(VARIABLES, segment).is_some() {
            self.registry(VARIABLES)?.set_entry(segment, value);
            return Ok(());
        }
        set_property(self.host, parent, segment, value)
    }

    fn subscripted(&self, parent: &Value, name: &str) -> Outcome<Value> {
        self.entry(VARIABLES, name).map_or_else(|| property(self.host, parent, name), Ok)
    }
}

/// Like `str::split_once`, but faster on paths as short as `dad.x`.
#[inline]
pub fn split_at_first(text: &str, mark: u8) -> Option<(&str, &str)> {
    text.bytes().position(|byte| byte == mark).map(|at| (&text[..at], &text[at + 1..]))
}

#[inline]
pub fn split_at_last(text: &str, mark: u8) -> Option<(&str, &str)> {
    text.bytes().rposition(|byte| byte == mark).map(|at| (&text[..at], &text[at + 1..]))
}

/// Like `path.split('.')`, but faster on short paths.
pub fn segments(path: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let whole = rest?;
        let cut = split_at_first(whole, b'.');
        rest = cut.map(|(_, after)| after);
        Some(cut.map_or(whole, |(before, _)| before))
    })
}

/// The number in `3]`. The engine drops the last character, whatever it is.
fn index_in(subscript: &str) -> i32 {
    let mut characters = subscript.chars();
    characters.next_back();
    parse_int(characters.as_str()).unwrap_or(0)
}

/// `Reflect.setProperty`, which ignores a null parent.
pub fn set_property(host: &Host, parent: &Value, name: &str, value: Value) -> Outcome {
    match parent {
        Value::Object(object) => host.set(object, name, value),
        Value::Null => Ok(()),
        _ => Err(Thrown::exception(format!("Invalid field:{name}"))),
    }
}

/// `list[index]` on a Dynamic: null for anything but an array, and an exception for null.
#[inline]
pub fn element(list: &Value, index: i32) -> Outcome<Value> {
    match (list, usize::try_from(index)) {
        (Value::Null, _) => Err(Thrown::null_reference()),
        (Value::Object(list), Ok(index)) => Ok(list.item(index)),
        _ => Ok(Value::Null),
    }
}

/// `list[index] = value`, which lengthens the array as needed.
pub fn set_element(host: &Host, list: &Value, index: i32, value: Value) -> Outcome {
    let array = list.as_object().filter(|list| list.kind() == Kind::Array);
    let (Some(array), Ok(index)) = (array, usize::try_from(index)) else {
        return element(list, index)
            .map(|_| host.warn("there is no such element, so the write is dropped"));
    };
    host.resize_array(array, array.len().max(index + 1))?;
    let value = host.coerce(array.element_slot(), value, "element");
    array.edit_items(|items| items[index] = value);
    Ok(())
}
