//! Expressions that a run shows whenever their value changes.

use std::rc::Rc;

use super::log::{Location, MessageKind};
use super::script::{Script, ScriptSource};
use super::{Host, Outcome};
use crate::catalog::Dialect;

/// A hidden `.lscript` that is in no dispatch list, so it changes nothing in the run.
pub(super) struct Watch {
    expression: String,
    script: Rc<Script>,
    shown: Option<String>,
}

impl Watch {
    pub fn new(host: &Host, expression: &str) -> Outcome<Self> {
        let code = include_str!("../../runtime/bridge/watch.luau")
            .replace("nil --[[expression]]", &format!("({expression}\n)"));
        let path = format!("--print {expression}");
        let source = ScriptSource {
            dialect: Dialect::LScript,
            shown_path: path.clone(),
            engine_path: path,
            bytes: code.into(),
        };
        let script = Script::new(host, source, false)?;
        script.run_body(host);
        Ok(Self { expression: expression.to_owned(), script, shown: None })
    }

    pub fn refresh(&mut self, host: &Host) {
        let value = self.script.call(host, "onUpdate", &[]).to_string();
        if self.shown.as_ref() != Some(&value) {
            host.report(
                MessageKind::Print,
                Location::default(),
                format!("{} = {value}", self.expression),
            );
            self.shown = Some(value);
        }
    }

    /// The expression, and the text of its latest value.
    pub fn latest(&self) -> (&str, Option<&str>) {
        (&self.expression, self.shown.as_deref())
    }
}
