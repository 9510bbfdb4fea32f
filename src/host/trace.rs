//! Watching a run: which lines and calls ran, and what each call into the engine changed.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Effect, End, Host, Message, Script};

/// The moments at which an observer is called.
#[derive(Clone, Copy)]
pub enum Edge {
    /// A script calls into the engine.
    Entering,
    Leaving,
}

type Observer = dyn Fn(&Host, Edge);

/// What a traced run records. Without an observer, that is only coverage.
#[derive(Default)]
pub struct Trace {
    observer: Option<Box<Observer>>,
    bodies: RefCell<Vec<(mlua::Function, Rc<Script>)>>,
    /// The id of the script's object, the line and the function.
    calls: RefCell<FxHashSet<(u32, usize, &'static str)>>,
}

impl Trace {
    pub fn observed_by(observer: impl Fn(&Host, Edge) + 'static) -> Self {
        Self { observer: Some(Box::new(observer)), ..Self::default() }
    }

    #[inline(never)]
    fn record_call(&self, script: &Script, function: &'static str) {
        let (calls, call) = (&self.calls, |line| (script.object.id(), line, function));
        if let Some(line) = script.calling_line(|line| !calls.borrow().contains(&call(line))) {
            calls.borrow_mut().insert(call(line));
        }
    }
}

/// The coverage of one script.
#[derive(Clone, Debug, Default)]
pub struct Ran {
    pub lines: BTreeSet<usize>,
    /// Psych functions, by the line that called them.
    pub calls: BTreeSet<(usize, &'static str)>,
}

/// By engine path, in load order. Every script that was loaded has an entry.
pub type Coverage = IndexMap<String, Ran>;

impl Host {
    pub(super) fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    pub(super) fn trace_body(&self, script: &Rc<Script>, body: &mlua::Function) {
        if let Some(trace) = &self.trace {
            trace.bodies.borrow_mut().push((body.clone(), script.clone()));
        }
    }

    #[inline]
    pub(super) fn trace_call(&self, script: &Script, function: &'static str) {
        if let Some(trace) = &self.trace {
            trace.record_call(script, function);
        }
    }

    #[inline]
    pub(super) fn trace_edge(&self, edge: Edge) {
        if let Some(observer) = self.trace.as_ref().and_then(|trace| trace.observer.as_ref()) {
            observer(self, edge);
        }
    }

    /// Empty unless the run is traced.
    pub fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::new();
        let Some(trace) = &self.trace else { return coverage };
        for (body, script) in trace.bodies.borrow().iter() {
            let ran = coverage.entry(script.engine_path.clone()).or_default();
            body.coverage(|function| {
                let hits = function.hits.iter().enumerate();
                ran.lines.extend(hits.filter(|(_, hits)| **hits > 0).map(|(line, _)| line));
            });
            let calls = trace.calls.borrow();
            let own = calls.iter().filter(|(id, ..)| *id == script.object.id());
            ran.calls.extend(own.map(|&(_, line, function)| (line, function)));
        }
        coverage
    }

    /// The messages so far. One that repeats only has its count raised.
    pub fn messages(&self) -> std::cell::Ref<'_, [Message]> {
        std::cell::Ref::map(self.log.messages.borrow(), Vec::as_slice)
    }

    /// The effects of this frame that were not taken yet.
    pub fn take_effects(&self) -> Vec<Effect> {
        self.log.effects.take()
    }

    pub fn end(&self) -> Option<End> {
        self.end.borrow().as_ref().map(|(end, _)| *end)
    }
}
