//! Which scripts raise an error in each frame.

use crate::host::{Host, Message, MessageKind};

/// The repeats of so many different errors are followed. A later one counts only where it first occurs.
const MAX_FOLLOWED: usize = 256;

/// An error that a script raises before any change.
#[derive(Clone, Debug)]
pub struct ScriptError {
    pub scenario: String,
    pub line: usize,
    /// Where the side after raises it.
    pub line_after: Option<usize>,
    pub text: String,
}

/// An error's text without the place that the engine puts before it, as in `... [string "a.lua"]:4: boom`.
pub(super) fn without_place(text: &str) -> &str {
    let rest = text.split_once("\"]:").and_then(|(_, rest)| rest.split_once(": "));
    rest.map_or(text, |(_, cause)| cause)
}

#[derive(Clone)]
pub(super) struct RaisedError {
    /// The name of the script, or the text of an error that no script raised. The two sides are
    /// compared by this alone, since the dialects word one error differently.
    pub source: String,
    pub message: Message,
}

/// The host lists an error once and counts its repeats, so a repeat shows as a count that has grown.
#[derive(Default)]
pub(super) struct ErrorLog {
    messages_read: usize,
    /// Each with its index among the host's messages.
    followed: Vec<(usize, RaisedError)>,
}

impl ErrorLog {
    /// The errors since the last call.
    pub fn read(&mut self, host: &Host, source: impl Fn(&Message) -> String) -> Vec<RaisedError> {
        let (messages, mut raised) = (host.messages(), Vec::new());
        for (index, error) in &mut self.followed {
            let count = messages[*index].count;
            if std::mem::replace(&mut error.message.count, count) < count {
                raised.push(error.clone());
            }
        }
        let new = std::mem::replace(&mut self.messages_read, messages.len())..messages.len();
        for index in new.filter(|&index| messages[index].kind == MessageKind::Error) {
            let message = messages[index].clone();
            let error = RaisedError { source: source(&message), message };
            if self.followed.len() < MAX_FOLLOWED {
                self.followed.push((index, error.clone()));
            }
            raised.push(error);
        }
        raised
    }
}
