//! Extra characters, and what follows their animations: `onPlayAnim` and the camera.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{ObjectKind, ScriptState, character_or_object};
use crate::host::flixel::current_animation;
use crate::host::psych::character::CHARACTER;
use crate::host::psych::{Call, Functions};
use crate::host::song::camera_point;
use crate::host::{Host, Obj, Outcome, Script, Text};

/// In the order of their numbers in `MoveCamOnAnim`.
const NUMBERED: [&str; 3] = ["dad", "boyfriend", "gf"];
const ENDLESS_SING: f64 = 9999.0;

/// What `MoveCamOnAnim` has set up for one character.
#[derive(Default)]
struct CameraRules {
    offset_by_animation: FxHashMap<Text, (f64, f64)>,
    last_animation: Option<Text>,
}

#[derive(Default)]
pub struct AnimationTracker {
    last_animations: RefCell<FxHashMap<String, Text>>,
    usual_sing_durations: RefCell<FxHashMap<Text, f64>>,
    /// By character number.
    camera_rules: RefCell<BTreeMap<i32, CameraRules>>,
}

fn animation_of(character: Option<Obj>) -> Option<Text> {
    current_animation(&character?).map(|(_, name)| name)
}

impl AnimationTracker {
    fn report_change(&self, host: &Host, tag: &str, character: Option<Obj>) {
        let is_new = |animation: &Text| self.last_animations.borrow().get(tag) != Some(animation);
        if let Some(animation) = animation_of(character).filter(is_new) {
            self.last_animations.borrow_mut().insert(tag.to_owned(), animation.clone());
            host.call_on_luas("onPlayAnim", &[tag.into(), animation.into()]);
        }
    }

    /// Aims the camera at a character that has just started an animation with a rule.
    fn move_camera(&self, host: &Host, game: &Obj) -> Outcome {
        for (number, rules) in self.camera_rules.borrow_mut().iter_mut() {
            let Some(&who) = NUMBERED.get(*number as usize) else { continue };
            let Some(animation) = animation_of(game.try_child(who)) else { continue };
            let offset = rules.offset_by_animation.get(&animation).copied();
            let is_new = rules.last_animation.replace(animation.clone()) != Some(animation);
            let offset = offset.filter(|_| is_new && !game.flag("isCameraOnForcedPos"));
            if let (Some(offset), Some(target)) = (offset, game.try_child("camFollow")) {
                let (x, y) = camera_point(host, game, who)?;
                target.store_xy(x + offset.0, y + offset.1);
            }
        }
        Ok(())
    }
}

pub(super) fn before_update(host: &Host, script: &Script, state: &ScriptState) -> Outcome {
    let Some(game) = host.game().ok().filter(|_| !script.menu_mode) else { return Ok(()) };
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
    state.characters.move_camera(host, &game)
}

fn make(host: &Host, call: &Call) -> Outcome {
    if call[1].is_null() || call.song().is_none() {
        return Ok(());
    }
    let character = host.construct(CHARACTER, &[2, 3, 1, 4].map(|index| call[index].clone()))?;
    let position = character.child("positionArray")?;
    host.add_to(&character, "x", position.item(0).number())?;
    host.add_to(&character, "y", position.item(1).number())?;
    call.store_as_variable(character, Some(ObjectKind::Character))
}

fn set_long_sing(host: &Host, call: &Call) -> Outcome {
    let (Some(game), state) = (call.song(), call.es_state()) else { return Ok(()) };
    for name in call.str(0).split(',').map(str::trim) {
        let found = character_or_object(call, &game, name)?;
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
    functions.add("makeChar", make).add("setLongSing", set_long_sing).add(
        "MoveCamOnAnim",
        |_, call| {
            let state = call.es_state();
            let mut rules = state.characters.camera_rules.borrow_mut();
            let offsets = &mut rules.entry(call.int(0)).or_default().offset_by_animation;
            offsets.insert(call[1].text(), (call.num(2), call.num(3)));
            Ok(())
        },
    );
}
