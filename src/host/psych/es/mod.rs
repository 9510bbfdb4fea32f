//! The "Engine Custom ES" dialect, which Parker adds to Psych's functions.

mod aliases;
mod characters;
mod gradient;
mod menus;
mod objects;
mod steps;
mod strums;
mod texts;
mod trails;
mod variables;

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::scope::{SPRITES, Scope, TEXTS, VARIABLES};
use super::{Call, Functions, words};
use crate::host::flixel::{SPRITE, WHITE};
use crate::host::library::colour::from_string;
use crate::host::model::parse_float;
use crate::host::{Definitions, Host, Obj, Outcome, Script, Value};
pub use objects::colour_health_bar;
pub use texts::remember_box;

/// The one function that can run a Lua function.
pub const STEP_EVENT: &str = "stepEvent";

/// The kinds of object that the engine also lists for the script that made them.
/// `trailLife`, for example, finds only a trail of its own script.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ObjectKind {
    Character,
    HealthBar,
    Shader,
    Trail,
}

/// What the dialect keeps for one script.
#[derive(Default)]
struct ScriptState {
    objects: RefCell<IndexMap<(ObjectKind, String), Obj>>,
    steps: steps::Steps,
    text_boxes: RefCell<FxHashMap<String, texts::TextBox>>,
    gradients: RefCell<FxHashMap<String, gradient::Gradient>>,
    typewriters: RefCell<FxHashMap<String, texts::Typewriter>>,
    characters: characters::AnimationTracker,
}

#[derive(Default)]
struct ScriptStates(RefCell<FxHashMap<u32, Rc<ScriptState>>>);

fn state_of(host: &Host, script: &Script) -> Rc<ScriptState> {
    host.state::<ScriptStates>().0.borrow_mut().entry(script.object.id()).or_default().clone()
}

impl Call<'_> {
    fn es_state(&self) -> Rc<ScriptState> {
        state_of(self.scope.host, self.script)
    }

    fn own_object(&self, kind: ObjectKind, tag: &str) -> Option<Obj> {
        self.es_state().objects.borrow().get(&(kind, tag.to_owned())).cloned()
    }

    /// Stores a new object as a variable, named by the tag in the first argument.
    fn store_as_variable(&self, object: Obj, kind: Option<ObjectKind>) -> Outcome {
        let tag = self.new_tag(0);
        self.scope.registry(VARIABLES)?.set_entry(&tag, &object);
        self.es_state().objects.borrow_mut().extend(kind.map(|kind| ((kind, tag), object)));
        Ok(())
    }
}

/// Runs when a `.lua` is sent a callback. For `onUpdate` it runs even if the script has no such function.
pub fn before_callback(
    host: &Host,
    script: &Rc<Script>,
    name: &str,
    arguments: &[Value],
) -> Outcome {
    match (name, arguments.first()) {
        ("onUpdate", _) => {
            let state = state_of(host, script);
            characters::before_update(host, script, &state)?;
            gradient::refresh_all(host, script, &state)?;
        }
        ("onEventSet", Some(step)) => state_of(host, script).steps.begin(step.int()),
        _ => {}
    }
    Ok(())
}

/// The shader that this script's `makeShader` stored under a tag.
pub fn shader(call: &Call, tag: &str) -> Option<Obj> {
    call.own_object(ObjectKind::Shader, tag)
}

/// A tag, a variable of any type, or one segment of a path.
fn object(scope: &Scope, name: &str) -> Outcome<Value> {
    let entry =
        [SPRITES, TEXTS, VARIABLES].into_iter().find_map(|registry| scope.entry(registry, name));
    entry.map_or_else(|| scope.root(name), Ok)
}

fn object_of_class(call: &Call, name: &str, class: &str) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(name, &object(&call.scope, name)?, class))
}

fn sprite(call: &Call) -> Outcome<Option<Obj>> {
    object_of_class(call, call.str(0), SPRITE)
}

/// A list, a keyed table's values, or a single value as a list of one.
fn list(value: &Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Object(table) => table
            .items()
            .iter()
            .cloned()
            .chain(table.entries().into_iter().map(|(_, value)| value))
            .collect(),
        single => vec![single.clone()],
    }
}

/// Each name with its value, or with the first value if the two lists differ in length.
fn names_with_values(call: &Call) -> impl Iterator<Item = (Value, Value)> {
    let (names, values) = (list(&call[0]), list(&call[1]));
    let has_one_each = names.len() == values.len();
    let value_for = move |index| values.get(if has_one_each { index } else { 0 }).into();
    names.into_iter().enumerate().map(move |(index, name)| (name, value_for(index)))
}

fn number(value: &Value) -> f64 {
    match value {
        Value::Null | Value::Number(_) => value.number(),
        other => parse_float(&other.text()),
    }
}

/// `FlxColor.fromString` of six or eight hex digits. Anything else is transparent.
fn colour(call: &Call, text: &str) -> i32 {
    let colour = from_string(&format!("#{}", text.replace('#', "").replace("0x", "")));
    if colour.is_none() {
        call.warn(format_args!(
            "the colour '{text}' is read as transparent: write six hex digits, as in 'FF8800'"
        ));
    }
    colour.unwrap_or(0)
}

/// The colour of a health bar or a gradient: hex digits with or without `#`. Nothing means white.
fn colour_or_white(call: &Call, index: usize) -> i32 {
    match call.str(index) {
        "" => WHITE,
        text => call.colour(&text.replace('#', "")),
    }
}

/// `dad`, `boyfriend` or `gf` by any of their names, or else any object.
fn character_or_object(call: &Call, game: &Obj, name: &str) -> Outcome<Value> {
    Ok(match &*words::normalised(name) {
        "dad" | "opponent" => game.field("dad"),
        "boyfriend" | "bf" | "player" => game.field("boyfriend"),
        "gf" | "girlfriend" => game.field("gf"),
        _ => object(&call.scope, name)?,
    })
}

pub(super) fn define(classes: &mut Definitions) {
    trails::define(classes);
}

pub(super) fn register(functions: &mut Functions) {
    let families = [
        aliases::register,
        characters::register,
        gradient::register,
        menus::register,
        objects::register,
        steps::register,
        strums::register,
        texts::register,
        trails::register,
        variables::register,
    ];
    families.iter().for_each(|register| register(functions));
}
