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

/// A sprite, a group, or a substate with a background.
pub struct Member {
    pub object: Obj,
    pub is_group: bool,
    /// The array of the cameras that draw it.
    pub cameras: Obj,
    /// What keeps it from being drawn: its state, the outermost such group, or else itself.
    pub hidden_by: Option<Obj>,
}

#[derive(Default)]
struct Walk {
    includes_hidden: bool,
    members: Vec<Member>,
    ancestors: Vec<Obj>,
    visits: usize,
}

fn is_shown(object: &Obj) -> bool {
    object.flag("exists") && object.flag("visible")
}

/// The array of the members of a group or a sprite group.
pub fn members_of(object: &Obj) -> Option<Obj> {
    match object.is_a(SPRITE_GROUP) {
        true => object.try_child("group")?.try_child("members"),
        false => object.is_a(GROUP).then(|| object.try_child("members"))?,
    }
}

impl Walk {
    fn add(&mut self, object: &Obj, is_group: bool, cameras: &Obj, hidden_by: Option<&Obj>) {
        let (object, hidden_by) = (object.clone(), hidden_by.cloned());
        self.members.push(Member { object, is_group, cameras: cameras.clone(), hidden_by });
        self.visits += cameras.len();
    }

    fn visit(&mut self, object: &Obj, inherited: &Obj, hidden_by: Option<&Obj>) {
        let hidden_by = hidden_by.or((!is_shown(object)).then_some(object));
        if hidden_by.is_some() && !self.includes_hidden {
            return;
        }
        if object.is_a(SPRITE_GROUP) {
            self.add(object, true, inherited, hidden_by);
            // A sprite group copies its cameras to its members when they are set, so they are not
            // passed down here.
            object.try_child("group").inspect(|it| self.visit_members(it, inherited, hidden_by));
        } else if object.is_a(GROUP) {
            self.visit_members(object, inherited, hidden_by);
        } else if object.is_a(SPRITE) {
            let own = object.try_child("_cameras");
            self.add(object, false, own.as_ref().unwrap_or(inherited), hidden_by);
        }
    }

    fn visit_members(&mut self, group: &Obj, inherited: &Obj, hidden_by: Option<&Obj>) {
        let Some(members) = group.try_child("members") else { return };
        if self.ancestors.len() >= MAX_DEPTH || self.ancestors.contains(group) {
            return;
        }
        let cameras = group.try_child("_cameras").unwrap_or_else(|| inherited.clone());
        self.add(group, true, &cameras, hidden_by);
        self.ancestors.push(group.clone());
        for member in members.items().iter() {
            self.visits += 1;
            if self.visits > MAX_VISITS {
                break;
            }
            member.as_object().inspect(|it| self.visit(it, &cameras, hidden_by));
        }
        self.ancestors.pop();
    }
}

impl Host {
    /// `FlxG.cameras`, from the lowest up.
    pub fn all_cameras(&self) -> Vec<Obj> {
        let list = camera::front_end(self).and_then(|cameras| cameras.child("list"));
        list.map(|list| list.objects()).unwrap_or_default()
    }

    /// The visible cameras, from the lowest up.
    pub fn cameras(&self) -> Vec<Obj> {
        self.all_cameras().into_iter().filter(is_shown).collect()
    }

    fn walk_states(&self, includes_hidden: bool) -> Vec<Member> {
        let Ok(defaults) = camera::front_end(self).and_then(|cameras| cameras.child("defaults"))
        else {
            return Vec::new();
        };
        let mut walk = Walk { includes_hidden, ..Walk::default() };
        let states =
            std::iter::successors(self.current_state().ok(), |it| it.try_child("subState"));
        for state in states.take(MAX_DEPTH) {
            if state.is_a(SUBSTATE) && state.int("_bgColor") >> 24 != 0 {
                walk.add(&state, false, &defaults, None);
            }
            let is_drawn = state.flag("persistentDraw") || state.lacks("subState");
            if is_drawn || includes_hidden {
                walk.visit_members(&state, &defaults, (!is_drawn).then_some(&state));
            }
        }
        walk.members
    }

    /// All that is in the state and its substates, in draw order.
    pub fn members_of_states(&self) -> Vec<Member> {
        self.walk_states(true)
    }

    /// What exists and is visible in the state and its substates, in draw order.
    pub fn on_screen(&self) -> Vec<Drawn> {
        let sprites = self.walk_states(false).into_iter().filter(|member| !member.is_group);
        let on_each_camera = |Member { object, cameras, .. }| {
            let shown = cameras.objects().into_iter().filter(is_shown);
            shown.map(move |camera| Drawn { sprite: object.clone(), camera })
        };
        sprites.flat_map(on_each_camera).collect()
    }
}
