//! Expressions that a run shows whenever their value changes, each with who changed it.
//!
//! The value is sampled whenever the writer is about to change: after each call of a script into
//! the engine, and around each callback, tween, event and Haxe statement. So a write needs no hook.

use std::cell::RefCell;
use std::rc::Rc;

use serde::Serialize;

use super::log::{Location, MessageKind};
use super::names::is_path;
use super::script::{Script, ScriptSource};
use super::writer::Writer;
use super::{Host, Value};
use crate::catalog::Dialect;
use crate::source::{self, clip};

/// The engine recomputes some numbers in every frame. A rounding error does not make it their writer.
const NOISE: f64 = 1e-9;
const MAX_VALUE_LETTERS: usize = 1_000;

/// What a message of `--print` says.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub expression: String,
    pub value: String,
    pub writer: Writer,
    /// What a script wrote earlier in the same frame, before another writer changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overwritten: Option<Write>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Write {
    pub value: String,
    pub writer: Writer,
}

/// Follows one expression through a frame.
struct Sampler {
    expression: String,
    is_path: bool,
    is_luau: bool,
    /// A hidden `.lscript` that is in no dispatch list, so it changes nothing in the run.
    script: Option<Rc<Script>>,
    value: Value,
    /// Of the latest change in this frame.
    writer: Option<Writer>,
    overwritten: Option<Write>,
}

#[derive(Default)]
struct Samplers(RefCell<Vec<Sampler>>);

fn is_luau(expression: &str) -> bool {
    source::compile_error(&format!("return ({expression}\n)")).is_none()
}

/// Whether `--print` takes this text.
pub fn can_watch(expression: &str) -> bool {
    is_path(expression) || is_luau(expression)
}

fn text_of(value: &Value) -> String {
    clip(&value.to_string(), MAX_VALUE_LETTERS).into()
}

impl Sampler {
    fn new(expression: &str) -> Self {
        Self {
            expression: expression.to_owned(),
            is_path: is_path(expression),
            is_luau: is_luau(expression),
            script: None,
            value: Value::Null,
            writer: None,
            overwritten: None,
        }
    }

    fn script(&mut self, host: &Host) -> Option<Rc<Script>> {
        if self.script.is_none() && self.is_luau {
            let code = include_str!("../../runtime/bridge/watch.luau")
                .replace("nil --[[expression]]", &format!("({}\n)", self.expression));
            let path = format!("--print {}", self.expression);
            let source = ScriptSource {
                dialect: Dialect::LScript,
                shown_path: path.clone(),
                engine_path: path,
                bytes: code.into(),
            };
            let script = Script::new(host, source, false).ok()?;
            let read = Value::function(|host, arguments| {
                Ok(arguments.first().and_then(|path| host.value_at(&path.text())).into())
            });
            script.set(host, "getProperty", read);
            script.run_body(host);
            self.script = Some(script);
        }
        self.script.clone()
    }

    fn evaluate(&mut self, host: &Host) -> Value {
        if let Some(value) = self.is_path.then(|| host.value_at(&self.expression)).flatten() {
            return value;
        }
        let Some(script) = self.script(host) else { return Value::Null };
        if !self.is_path {
            return script.call(host, "onUpdate", &[]);
        }
        // `Conductor.bpm` and `health - dad.x` look like paths too, but `lamp.x` only lacks its tag.
        let root = self.expression.split(['.', '[', '-', '/', ' ']).next().unwrap_or_default();
        let is_code = script.has_global(root)
            || host.value_at(root).is_some_and(|value| value.as_number().is_some())
            || root.parse::<f64>().is_ok()
            || matches!(root, "" | "not" | "true" | "false");
        if is_code { script.call(host, "onUpdate", &[]) } else { Value::Null }
    }

    fn sample(&mut self, host: &Host) {
        // The expression's own work is not that of the script which happens to be running.
        let (spent, calls) = (host.budget.spent(), host.engine_calls.get());
        host.budget.go_back_to(0);
        let value = match self.evaluate(host) {
            // An object can change within.
            object @ (Value::Object(_) | Value::Function(_)) => text_of(&object).into(),
            value => value,
        };
        host.budget.go_back_to(spent);
        host.engine_calls.set(calls);
        let is_same = match (self.value.as_number(), value.as_number()) {
            (Some(old), Some(new)) if self.writer.is_some() && (old - new).abs() < NOISE => true,
            (Some(old), Some(new)) if old.is_nan() => new.is_nan(),
            _ => self.value == value,
        };
        if !is_same {
            let writer = host.writer();
            let earlier = self.writer.take().filter(|it| *it != writer && !it.is_engine());
            // While the song loads, a later line is meant to replace what an earlier one wrote.
            if let Some(writer) = earlier.filter(|_| host.frames.get() > 0) {
                self.overwritten = Some(Write { value: text_of(&self.value), writer });
            }
            self.writer = Some(writer);
        }
        self.value = value;
    }
}

impl Host {
    /// To be called before the writer changes.
    #[inline]
    pub(super) fn sample_watches(&self) {
        if !self.options.watched.is_empty() {
            self.sample_within_frame();
        }
    }

    #[cold]
    #[inline(never)]
    fn sample_within_frame(&self) {
        let samplers = self.state::<Samplers>();
        // They are in use while an expression itself calls into the engine.
        let Ok(mut samplers) = samplers.0.try_borrow_mut() else { return };
        if self.budget.exceeded().is_none() {
            self.without_messages(|| samplers.iter_mut().for_each(|it| it.sample(self)));
        }
    }
}

/// The watched expressions, with what was last shown of each.
pub(super) struct Watches {
    shown: Vec<Option<Change>>,
}

impl Watches {
    /// To be called before any script loads.
    pub fn new(host: &Host) -> Self {
        let expressions = &host.options.watched;
        host.state::<Samplers>().0.replace(expressions.iter().map(|it| Sampler::new(it)).collect());
        Self { shown: vec![None; expressions.len()] }
    }

    /// Shows what has changed. To be called after loading, and after each frame.
    pub fn refresh(&mut self, host: &Host) {
        if self.shown.is_empty() || host.budget.exceeded().is_some() {
            return;
        }
        let samplers = host.state::<Samplers>();
        for (sampler, shown) in samplers.0.borrow_mut().iter_mut().zip(&mut self.shown) {
            if shown.is_none() {
                // One that was made while the song loaded lacks some globals.
                sampler.script = None;
            }
            sampler.sample(host);
            let change = Change {
                expression: sampler.expression.clone(),
                value: text_of(&sampler.value),
                writer: sampler.writer.take().unwrap_or_default(),
                overwritten: sampler.overwritten.take(),
            };
            if shown.as_ref().is_none_or(|shown| change.is_news_after(shown)) {
                let text = format!("{} = {}", change.expression, change.value);
                let mut message = host.message(MessageKind::Print, Location::default(), text);
                message.change = Some(Box::new(change.clone()));
                host.add_message(message);
                *shown = Some(change);
            }
        }
    }

    /// The text of each expression's latest value.
    pub fn latest(&self) -> impl Iterator<Item = Option<&str>> {
        self.shown.iter().map(|shown| shown.as_ref().map(|change| change.value.as_str()))
    }
}

impl Change {
    /// A write that another writer undid leaves the value as it was, and is still worth one message.
    fn is_news_after(&self, shown: &Self) -> bool {
        let was_shown = |lost: &Write| {
            let shown = shown.overwritten.iter().map(|it| &it.writer).chain([&shown.writer]);
            shown.into_iter().any(|writer| *writer == lost.writer)
        };
        self.value != shown.value || self.overwritten.as_ref().is_some_and(|lost| !was_shown(lost))
    }
}
