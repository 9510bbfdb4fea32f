//! The output of a run: messages, effects such as sounds, and the names of calls that are not
//! simulated.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Change, Host, Value};

const MAX_MESSAGES: usize = 200_000;
const MAX_MESSAGE_BYTES: usize = 4_000;
const MAX_EFFECTS_IN_FRAME: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MessageKind {
    Print,
    Error,
    /// Something that the game accepts without a message, but that is probably a mistake.
    Warning,
}

/// A place in a script. The engine's own messages have neither part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    pub script: Option<String>,
    pub line: Option<usize>,
}

/// `script:line`, as far as they are known.
impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (&self.script, self.line) {
            (Some(script), Some(line)) => write!(f, "{script}:{line}"),
            (script, _) => f.write_str(script.as_deref().unwrap_or("")),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Message {
    /// Seconds since the first frame.
    pub time: f64,
    /// The song's position in seconds, negative in the countdown.
    pub song_time: f64,
    #[serde(flatten)]
    pub location: Location,
    pub kind: MessageKind,
    pub text: String,
    /// How often it occurred: an error or warning that repeats is listed once.
    pub count: u64,
    /// For a message of `--print`.
    #[serde(flatten)]
    pub change: Option<Box<Change>>,
}

impl Message {
    /// The text without the callback, file and line that the engine puts before an error.
    pub fn without_place(&self) -> &str {
        let failure = Some(&self.text).filter(|text| text.starts_with("Failed to "));
        let after_line = self.text.rsplit_once("\"]:").and_then(|(_, rest)| rest.split_once(": "));
        let after_script =
            || [".lua: ", ".lscript: "].iter().find_map(|it| failure?.split_once(it));
        after_line.or_else(after_script).map_or(&self.text, |(_, cause)| cause)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct NotSimulated {
    pub name: String,
    pub count: u64,
    /// Whether the real call returns a value or sends callbacks, so that scripts may act
    /// differently in the game.
    pub affects_flow: bool,
}

/// Something that happened and left no state: a sound, an event, a call that is not simulated.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub name: String,
    pub arguments: Vec<String>,
    /// Known only in a traced run.
    pub location: Location,
}

#[derive(Default)]
pub struct Log {
    pub messages: RefCell<Vec<Message>>,
    /// Console output, which no player sees. Each line comes with the number of messages before it.
    console: RefCell<Vec<(usize, Message)>>,
    pub not_simulated: RefCell<BTreeMap<String, NotSimulated>>,
    /// Of the current frame only.
    pub effects: RefCell<Vec<Effect>>,
    first_seen: RefCell<FxHashMap<(Location, String), usize>>,
    is_muted: Cell<bool>,
}

impl Log {
    /// The messages and the console's lines, in the order in which they came.
    pub fn take_all_messages(&self) -> Vec<Message> {
        let mut numbered = self.console.take();
        numbered.extend(self.messages.take().into_iter().enumerate());
        numbered.sort_by_key(|(position, _)| *position);
        numbered.into_iter().map(|(_, message)| message).collect()
    }
}

impl Host {
    pub fn print(&self, text: impl Into<String>) {
        self.report(MessageKind::Print, self.location(), text.into());
    }

    /// The `print` of a `.lua`, which the game sends to its console and not to the screen.
    pub fn print_to_console(&self, text: String) {
        let mut console = self.log.console.borrow_mut();
        if console.len() < MAX_MESSAGES {
            let message = self.message(MessageKind::Print, self.location(), text);
            console.push((self.log.messages.borrow().len(), message));
        }
    }

    pub fn error(&self, text: impl Into<String>) {
        self.report(MessageKind::Error, self.location(), text.into());
    }

    pub fn warn(&self, text: impl Into<String>) {
        self.report(MessageKind::Warning, self.location(), text.into());
    }

    /// Runs code that only looks at the game, and drops whatever it reports.
    pub(super) fn without_messages(&self, run: impl FnOnce()) {
        let was_muted = self.log.is_muted.replace(true);
        run();
        self.log.is_muted.set(was_muted);
    }

    pub(super) fn message(
        &self,
        kind: MessageKind,
        location: Location,
        mut text: String,
    ) -> Message {
        if text.len() > MAX_MESSAGE_BYTES {
            let end = (0..=MAX_MESSAGE_BYTES).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
            text.replace_range(end.., "...");
        }
        let song_time = self.song_position() / 1000.0;
        Message { time: self.time(), song_time, location, kind, text, count: 1, change: None }
    }

    pub fn report(&self, kind: MessageKind, location: Location, text: String) {
        self.add_message(self.message(kind, location, text));
    }

    pub(super) fn add_message(&self, mut message: Message) {
        let mut messages = self.log.messages.borrow_mut();
        if messages.len() > MAX_MESSAGES || self.log.is_muted.get() {
            return;
        }
        if message.kind != MessageKind::Print {
            let mut first_seen = self.log.first_seen.borrow_mut();
            let index = *first_seen
                .entry((message.location.clone(), message.text.clone()))
                .or_insert(messages.len());
            if let Some(earlier) = messages.get_mut(index) {
                earlier.count += 1;
                return;
            }
        }
        if messages.len() == MAX_MESSAGES {
            (message.kind, message.change) = (MessageKind::Warning, None);
            message.text = format!("more than {MAX_MESSAGES} messages: the rest are left out");
        }
        messages.push(message);
    }

    pub fn record(&self, name: &str, arguments: &[Value]) {
        let mut effects = self.log.effects.borrow_mut();
        if effects.len() < MAX_EFFECTS_IN_FRAME {
            let arguments = arguments.iter().map(Value::to_string).collect();
            let location = if self.is_traced() { self.location() } else { Location::default() };
            effects.push(Effect { name: name.to_owned(), arguments, location });
        }
    }

    /// Records a call that has no behaviour here, and lists it in the summary.
    pub fn not_simulated(&self, name: &str, arguments: &[Value], affects_flow: bool) {
        if self.log.is_muted.get() {
            return;
        }
        self.record(name, arguments);
        let mut names = self.log.not_simulated.borrow_mut();
        let unseen = || NotSimulated { name: name.to_owned(), count: 0, affects_flow };
        names.entry(name.to_owned()).or_insert_with(unseen).count += 1;
    }
}
