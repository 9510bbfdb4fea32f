//! What is on screen: the walk that `FlxState.draw` makes.

use super::{GROUP, SPRITE, SPRITE_GROUP, SUBSTATE, camera};
use crate::host::{Host, Obj};

/// Limits for the walk, since a script can put a group into itself, or into another group many
/// times.
const MAX_VISITS: usize = 200_000;
const MAX_DEPTH: usize = 64;

/// A sprite, or a substate with a background, on one of its cameras.
pub struct Drawn {
    pub sprite: Obj,
    pub camera: Obj,
}

#[derive(Default)]
struct Walk {
    drawn: Vec<Drawn>,
    ancestors: Vec<Obj>,
    visits: usize,
}

fn is_shown(object: &Obj) -> bool {
    object.flag("exists") && object.flag("visible")
}

impl Walk {
    fn draw(&mut self, sprite: &Obj, cameras: &Obj) {
        let shown = cameras.objects().into_iter().filter(is_shown);
        self.drawn.extend(shown.map(|camera| Drawn { sprite: sprite.clone(), camera }));
        self.visits += cameras.len();
    }

    fn visit(&mut self, object: &Obj, inherited: &Obj) {
        let own = object.try_child("_cameras");
        if object.is_a(SPRITE_GROUP) {
            // A sprite group copies its cameras to its members when they are set, so they are not
            // passed down here.
            object.try_child("group").inspect(|group| self.visit_members(group, inherited));
        } else if object.is_a(GROUP) {
            self.visit_members(object, inherited);
        } else if object.is_a(SPRITE) {
            self.draw(object, own.as_ref().unwrap_or(inherited));
        }
    }

    fn visit_members(&mut self, group: &Obj, inherited: &Obj) {
        let Some(members) = group.try_child("members") else { return };
        if self.ancestors.len() >= MAX_DEPTH || self.ancestors.contains(group) {
            return;
        }
        let cameras = group.try_child("_cameras").unwrap_or_else(|| inherited.clone());
        self.ancestors.push(group.clone());
        for member in members.items().iter() {
            self.visits += 1;
            if self.visits > MAX_VISITS {
                break;
            }
            member.as_object().filter(|it| is_shown(it)).inspect(|it| self.visit(it, &cameras));
        }
        self.ancestors.pop();
    }
}

impl Host {
    /// The visible cameras, from the lowest up.
    pub fn cameras(&self) -> Vec<Obj> {
        let list = camera::front_end(self).and_then(|cameras| cameras.child("list"));
        list.map(|list| list.objects()).unwrap_or_default().into_iter().filter(is_shown).collect()
    }

    /// What exists and is visible in the state and its substates, in draw order.
    pub fn on_screen(&self) -> Vec<Drawn> {
        let Ok(defaults) = camera::front_end(self).and_then(|cameras| cameras.child("defaults"))
        else {
            return Vec::new();
        };
        let mut walk = Walk::default();
        let states =
            std::iter::successors(self.current_state().ok(), |it| it.try_child("subState"));
        for state in states.take(MAX_DEPTH) {
            if state.is_a(SUBSTATE) && state.int("_bgColor") >> 24 != 0 {
                walk.draw(&state, &defaults);
            }
            if state.flag("persistentDraw") || state.lacks("subState") {
                walk.visit_members(&state, &defaults);
            }
        }
        walk.drawn
    }
}
