//! Extra characters, and what follows their animations: `onPlayAnim` and the camera.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{ObjectKind, object, state_of};
use crate::host::flixel::current_animation;
use crate::host::psych::character::CHARACTER;
use crate::host::psych::{Call, Functions, words};
use crate::host::{Host, Obj, Outcome, Script, Text};

/// In the order of their numbers in `MoveCamOnAnim`.
const NUMBERED: [&str; 3] = ["dad", "boyfriend", "gf"];
const ENDLESS_SING: f64 = 9999.0;

#[derive(Default)]
pub struct Watch {
    last_animations: RefCell<FxHashMap<String, Text>>,
    usual_sing_durations: RefCell<FxHashMap<Text, f64>>,
    /// The camera's offset, by character number and animation.
    camera_rules: RefCell<BTreeMap<(i32, Text), [f64; 2]>>,
    /// For each axis: the offset in force, and where the camera was aimed without it.
    camera_shift: [Cell<Option<(f64, f64)>>; 2],
}

fn animation_of(character: Option<Obj>) -> Option<Text> {
    current_animation(&character?).map(|(_, name)| name)
}

impl Watch {
    fn report_change(&self, host: &Host, tag: &str, character: Option<Obj>) {
        let is_new = |animation: &Text| self.last_animations.borrow().get(tag) != Some(animation);
        if let Some(animation) = animation_of(character).filter(is_new) {
            self.last_animations.borrow_mut().insert(tag.to_owned(), animation.clone());
            host.call_on_luas("onPlayAnim", &[tag.into(), animation.into()]);
        }
    }

    fn apply_rule(&self, game: &Obj, (number, animation): &(i32, Text), offset: [f64; 2]) {
        let character = NUMBERED.get(*number as usize).and_then(|field| game.try_child(field));
        let is_playing = animation_of(character).as_ref() == Some(animation);
        let Some(target) = game.try_child("camFollow").filter(|_| is_playing) else { return };
        for ((axis, shift), offset) in ["x", "y"].into_iter().zip(&self.camera_shift).zip(offset) {
            // If the game has aimed the camera anew, the earlier offset is gone.
            let still_applied = shift
                .get()
                .filter(|(applied, base)| (target.num(axis) - applied - base).abs() <= 0.5);
            target.increase(axis, offset - still_applied.map_or(0.0, |(applied, _)| applied));
            shift.set(Some((offset, target.num(axis) - offset)));
        }
    }
}

pub fn before_update(host: &Host, script: &Rc<Script>) {
    let Some(game) = host.game().ok().filter(|_| !script.menu_mode) else { return };
    let state = state_of(host, script);
    for field in ["boyfriend", "dad", "gf"] {
        state.characters.report_change(host, field, game.try_child(field));
    }
    let objects = state.objects.borrow();
    let extras: Vec<_> = objects
        .iter()
        .filter(|((kind, _), _)| *kind == ObjectKind::Character)
        .map(|((_, tag), made)| (tag.clone(), made.clone()))
        .collect();
    drop(objects);
    for (tag, character) in extras {
        state.characters.report_change(host, &tag, Some(character));
    }
    for (rule, offset) in state.characters.camera_rules.borrow().iter() {
        state.characters.apply_rule(&game, rule, *offset);
    }
}

fn set_long_sing(host: &Host, call: &Call) -> Outcome {
    let (Some(game), state) = (call.song(), call.es_state()) else { return Ok(()) };
    for name in call.str(0).split(',').map(str::trim) {
        let found = match &*words::normalised(name) {
            "dad" | "opponent" => game.field("dad"),
            "boyfriend" | "bf" | "player" => game.field("boyfriend"),
            "gf" | "girlfriend" => game.field("gf"),
            _ => object(&call.scope, name)?,
        };
        let Some(character) = call.instance_or_warn(name, &found, CHARACTER) else { continue };
        let durations = &state.characters.usual_sing_durations;
        let usual = *durations
            .borrow_mut()
            .entry(character.text("curCharacter"))
            .or_insert(character.num("singDuration"));
        host.set(&character, "singDuration", if call.flag(1) { ENDLESS_SING } else { usual })?;
    }
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("makeChar", |host, call| {
            if call[1].is_null() || call.song().is_none() {
                return Ok(());
            }
            call.store_as_variable(
                host.construct(CHARACTER, &[2, 3, 1, 4].map(|index| call[index].clone()))?,
                Some(ObjectKind::Character),
            )
        })
        .add("setLongSing", set_long_sing)
        .add("MoveCamOnAnim", |_, call| {
            let (state, rule, offset) =
                (call.es_state(), (call.int(0), call[1].text()), [call.num(2), call.num(3)]);
            call.song().inspect(|game| state.characters.apply_rule(game, &rule, offset));
            state.characters.camera_rules.borrow_mut().insert(rule, offset);
            Ok(())
        });
}
