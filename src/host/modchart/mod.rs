//! `modManager`: modifier values, the timeline, and their effect on receptors and notes.
//!
//! Player 0 is boyfriend's side and 1 the opponent's, the reverse of `StrumNote.player`.

mod appearance;
mod composition;
mod pass;
mod position;
mod timeline;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use super::{Definitions, Obj};
pub use pass::Pass;

const MANAGER: &str = "modchart.ModManager";

/// What a `ModManager` keeps outside its fields.
#[derive(Default)]
struct Manager {
    stack: RefCell<values::Modifiers>,
    timeline: RefCell<timeline::Timeline>,
}

impl Manager {
    fn of(object: &Obj) -> Rc<Self> {
        object.native_or_default()
    }
}

pub fn define(classes: &mut Definitions) {
    classes
        .class(MANAGER)
        .constructor(|host, this, args| host.set(this, "state", &args[0]))
        .no_effect(&["update"]);
    let parts = [composition::define, pass::define, timeline::define, values::define];
    parts.iter().for_each(|define| define(classes));
}
