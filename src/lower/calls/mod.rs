//! The new form of each Psych function, one file for each family.

mod animations;
mod data;
mod es;
mod free_tweens;
mod properties;
mod scripts;
mod song;
mod sounds;
mod sprites;
mod texts;
mod tweens;

pub use free_tweens::START_TWEEN;
pub use tweens::{has_linear_form, tweened_field};

use super::code::{Lowering, Lowers, refuse};
use super::writer::Writer;
use crate::analysis::PsychCall;
use crate::lower::ReasonKind;
use crate::source::ast::{ExprKind, StmtKind};

/// Function names, separated by spaces, with their form.
type Family = &'static [(&'static str, Form)];

enum Form {
    /// See [`super::template`].
    Template(&'static str),
    Special(for<'a> fn(&mut Writer<'a>, &PsychCall<'a>) -> Lowers<Lowering>),
    /// Says why a `.lscript` cannot have it.
    Impossible(&'static str),
}

const FAMILIES: [Family; 10] = [
    properties::FORMS,
    sprites::FORMS,
    animations::FORMS,
    texts::FORMS,
    tweens::FORMS,
    sounds::FORMS,
    song::FORMS,
    data::FORMS,
    scripts::FORMS,
    es::FORMS,
];

fn form_of(function: &str) -> Option<&'static Form> {
    let mut forms = FAMILIES.into_iter().flatten();
    forms.find(|(names, _)| names.split(' ').any(|name| name == function)).map(|(_, form)| form)
}

impl<'a> Writer<'a> {
    pub fn dispatch(&mut self, call: &PsychCall<'a>) -> Lowers<Lowering> {
        let name = call.function.name;
        if self.may_spread(call) {
            return refuse(
                ReasonKind::SpreadArguments,
                format!("the arguments of `{name}` are only known while playing"),
            );
        }
        match form_of(name) {
            Some(Form::Template(template)) => self.expand(call, template),
            Some(Form::Special(lower)) => lower(self, call),
            Some(Form::Impossible(why)) => {
                refuse(ReasonKind::Function(name), format!("`{name}` {why}"))
            }
            None => {
                refuse(ReasonKind::Function(name), format!("`{name}` has no form in a .lscript"))
            }
        }
    }

    /// Whether the last argument may give values for several parameters.
    fn may_spread(&self, call: &PsychCall) -> bool {
        let Some(&last) = call.args.last().filter(|_| call.args.len() < call.function.params.len())
        else {
            return false;
        };
        let gives_several = |func| {
            let mut returns = self.analysis.graph.returns(func).iter().flatten();
            returns.any(|&value| matches!(&self.ast[self.ast[value].stmt].kind, StmtKind::Return(values) if values.len() > 1))
        };
        match self.ast[last].kind {
            ExprKind::Vararg => true,
            ExprKind::Call { callee, .. } => {
                self.ast.code(callee).ends_with("unpack")
                    || self.analysis.graph.target(last).is_some_and(gives_several)
            }
            _ => false,
        }
    }

    /// Whether the call is a statement of its own.
    pub fn is_statement(&self, call: &PsychCall) -> bool {
        matches!(self.ast[self.ast[call.expr].stmt].kind, StmtKind::Call(whole) if whole == call.expr)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_has_a_form_or_a_reason_and_every_form_a_function() {
        let missing: Vec<_> = crate::catalog::functions()
            .map(|f| f.name)
            .filter(|name| super::form_of(name).is_none())
            .collect();
        assert_eq!(missing, [""; 0]);
        for name in super::FAMILIES.into_iter().flatten().flat_map(|(names, _)| names.split(' ')) {
            assert!(crate::catalog::function(name).is_some(), "{name}");
        }
    }
}
