//! The warning for a text with characters that its font lacks.
//!
//! A script sets the words first and the font afterwards, so a text is judged when it is drawn.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use crate::host::{Host, Location, MessageKind, Obj, Text};
use crate::project::list_characters;

/// On a text: the line after which it lacked characters, until the text is drawn.
#[derive(Default)]
struct Suspect(RefCell<Option<Location>>);

/// Each line is told of a font once, however many texts it writes.
#[derive(Default)]
struct Told(RefCell<FxHashSet<(Location, Text)>>);

/// Call it when the words or the font of a text have changed.
pub(super) fn note_change(host: &Host, text: &Obj) {
    let font = host.font(text.text("font"));
    if text.text("text").chars().any(|character| font.lacks(character)) {
        let (suspect, here) = (text.native_or_default::<Suspect>(), host.location());
        let mut line = suspect.0.borrow_mut();
        if line.is_none() || here.script.is_some() {
            *line = Some(here);
        }
    }
}

/// Call it for a visible text in each frame.
pub(super) fn warn(host: &Host, text: &Obj) {
    let suspect = text.native::<Suspect>().filter(|_| text.num("alpha") > 0.0);
    let Some(location) = suspect.and_then(|suspect| suspect.0.take()) else { return };
    let (path, content) = (text.text("font"), text.text("text"));
    let font = host.font(path.clone());
    let Some(missing) = list_characters(content.chars().filter(|&it| font.lacks(it))) else {
        return;
    };
    if host.state::<Told>().0.borrow_mut().insert((location.clone(), path.clone())) {
        let name = path.rsplit('/').next().unwrap_or_default();
        let message = format!(
            "the font {name} lacks {missing}, which the game leaves out of the text; \
             `lscriptc explain missing-character` says what to do"
        );
        host.report(MessageKind::Warning, location, message);
    }
}
