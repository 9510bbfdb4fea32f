//! Who is changing the game at this moment: a line of a script, a tween, an event or the engine.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use serde::Serialize;

use super::hscript::Snippet;
use super::{Host, Location};
use crate::source::clip;

const MAX_EVENT_LETTERS: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WriterKind {
    #[default]
    Engine,
    Script,
    Tween,
    /// The effect that the engine has built in for an event.
    Event,
    Modchart,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Event {
    pub name: String,
    /// `None` for an event of the chart.
    pub triggered_by: Option<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Writer {
    pub kind: WriterKind,
    /// The line that wrote, started the tween, or changed the modchart.
    #[serde(flatten)]
    pub location: Location,
    /// The callback's own line, if `location` is in a function that it called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called_from: Option<Location>,
    /// The event during which that line ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Event>,
}

impl Writer {
    /// Whether neither a script nor an event is behind it.
    pub fn is_engine(&self) -> bool {
        self.location.script.is_none() && self.event.is_none()
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.triggered_by {
            Some(line) => write!(f, "the event '{}', triggered by {line}", self.name),
            None => write!(f, "the chart's event '{}'", self.name),
        }
    }
}

/// Fits after the word "by".
impl fmt::Display for Writer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let has_line = self.location.script.is_some();
        f.write_str(match (self.kind, self.is_engine()) {
            (_, true) => "the engine",
            (WriterKind::Modchart, _) => "the modchart, last changed by ",
            (WriterKind::Tween, _) => "a tween from ",
            _ => "",
        })?;
        write!(f, "{}", self.location)?;
        match &self.called_from {
            Some(Location { script, line: Some(line) }) if *script == self.location.script => {
                write!(f, " (called from line {line})")?
            }
            Some(caller) => write!(f, " (called from {caller})")?,
            None => {}
        }
        let joint = if has_line { " in " } else { "" };
        self.event.iter().try_for_each(|event| write!(f, "{joint}{event}"))
    }
}

/// Something that changes the game, other than a script's call into the engine.
pub(super) enum Cause {
    /// Work that was ordered earlier, such as a step of a tween.
    Earlier(Option<Rc<Writer>>),
    Event(Box<Event>),
    /// The expression at this offset of some Haxe code.
    Haxe(Rc<Snippet>, usize),
}

/// Innermost last. Each comes with the number of scripts that were running when it began.
#[derive(Default)]
pub(super) struct Causes(RefCell<Vec<(Cause, usize)>>);

impl Host {
    /// Whether the run was asked who changes things. If not, only what is cheap to know is kept.
    #[inline]
    pub(super) fn explains(&self) -> bool {
        self.options.keeps_history || !self.options.watched.is_empty()
    }

    /// What `run` changes is put down to `cause`, unless a script that it calls makes the change.
    #[inline]
    pub(super) fn caused_by<T>(&self, cause: Cause, run: impl FnOnce() -> T) -> T {
        self.sample_watches();
        self.causes.0.borrow_mut().push((cause, self.running.borrow().len()));
        let result = run();
        self.sample_watches();
        self.causes.0.borrow_mut().pop();
        result
    }

    pub(super) fn in_event<T>(&self, name: &str, run: impl FnOnce() -> T) -> T {
        let triggered_by = Some(self.writer().location).filter(|it| it.script.is_some());
        let event = Event { name: clip(name, MAX_EVENT_LETTERS).into(), triggered_by };
        self.caused_by(Cause::Event(event.into()), run)
    }

    pub(super) fn writer(&self) -> Writer {
        let (causes, depth) = (self.causes.0.borrow(), self.running.borrow().len());
        let innermost = causes.last().filter(|(_, began_at)| *began_at == depth);
        let (kind, location, called_from) = match innermost.map(|(cause, _)| cause) {
            Some(Cause::Earlier(writer)) => return writer.as_deref().cloned().unwrap_or_default(),
            Some(Cause::Event(_)) => (WriterKind::Event, Location::default(), None),
            Some(Cause::Haxe(snippet, offset)) => {
                let caller = self.callback_line().filter(|line| *line != snippet.run_at);
                (WriterKind::Script, snippet.locate(*offset), caller)
            }
            None if depth == 0 => (WriterKind::Engine, Location::default(), None),
            None => (WriterKind::Script, self.location(), self.callback_line()),
        };
        let event = causes.iter().rev().find_map(|(cause, _)| match cause {
            Cause::Event(event) => Some(Event::clone(event)),
            _ => None,
        });
        Writer { kind, called_from: called_from.filter(|it| *it != location), location, event }
    }

    /// The present writer, as the cause of later work of this kind.
    pub(super) fn writer_of(&self, kind: WriterKind) -> Rc<Writer> {
        let writer = self.writer();
        Rc::new(if writer.is_engine() { writer } else { Writer { kind, ..writer } })
    }

    /// The outermost line that the running script is at.
    fn callback_line(&self) -> Option<Location> {
        const MAX_LINES: usize = 50;
        let script = self.explains().then(|| self.current_script())??;
        Some(script.at(Some(script.lines().take(MAX_LINES).last()?)))
    }
}
