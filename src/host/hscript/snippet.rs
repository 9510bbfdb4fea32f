//! Finding the line of a script's file on which an expression of its Haxe code stands.

use std::rc::{Rc, Weak};

use crate::host::{Host, Location, Script, Text};

/// Haxe code that a script has run.
pub struct Snippet {
    code: Text,
    script: Weak<Script>,
    /// The line that passed the code to the engine.
    pub run_at: Location,
}

impl Snippet {
    /// `None` unless the run was asked who changes things.
    pub(super) fn of(host: &Host, code: &Text) -> Option<Rc<Self>> {
        let script = Rc::downgrade(&host.explains().then(|| host.current_script())??);
        Some(Rc::new(Self { code: code.clone(), script, run_at: host.location() }))
    }

    /// The line of the byte at `offset`, or else the line that ran the code.
    pub fn locate(&self, offset: usize) -> Location {
        let script = self.script.upgrade();
        let line = script
            .zip(self.run_at.line)
            .and_then(|(script, call)| line_in(&script.text(), call, &self.code, offset));
        Location { line: line.or(self.run_at.line), script: self.run_at.script.clone() }
    }
}

/// Code in a long string that opens on the line of the call is counted from there, since values may
/// have been joined into it. Other code of several lines is looked for in the file.
fn line_in(file: &str, call: usize, code: &str, offset: usize) -> Option<usize> {
    let index = code.get(..offset)?.matches('\n').count();
    let opening = file.lines().nth(call.checked_sub(1)?)?.rsplit_once("[[");
    if let Some((_, rest)) = opening.filter(|(_, rest)| !rest.contains("]]")) {
        // Luau drops a line break that directly follows the brackets.
        return Some(call + index + usize::from(rest.is_empty()));
    }
    let wanted = code.lines().nth(index).filter(|_| code.contains('\n'))?.trim();
    let found = file.lines().zip(1..).filter(|(line, _)| line.contains(wanted));
    found.map(|(_, number): (_, usize)| number).min_by_key(|number| number.abs_diff(call))
}
