//! Functions whose arguments mean something else when there are more or fewer of them.

use std::sync::LazyLock;

use super::Meaning;
use super::arguments::parse_meanings;
use super::signature::{Param, parse_params};
use super::table::{ByName, rows};

/// What a call passes at one position. An explicit `nil` arrives as 0, so it is `Other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passed {
    Nothing,
    Text,
    Other,
}

/// A second way to call a function. The usual one is in its [`super::Function`].
#[derive(Debug)]
pub struct Form {
    /// `uniform`, `sized` or `tagged`.
    pub name: &'static str,
    /// The position, from 0, of the argument that selects the form.
    pub index: usize,
    selected_by: [Passed; 2],
    pub params: Vec<Param>,
    pub meanings: Vec<Meaning>,
    pub effect: &'static str,
}

impl Form {
    /// Whether a call has this form, given what it passes at [`Self::index`].
    pub fn applies(&self, passed: Passed) -> bool {
        self.selected_by.contains(&passed)
    }
}

static FORMS: LazyLock<ByName<Form>> = LazyLock::new(|| {
    rows(include_str!("../../runtime/catalog/lua-forms.tsv"))
        .map(|[function, name, argument, when, params, meanings, effect]| {
            let form = Form {
                name,
                index: argument.parse::<usize>().map_or(0, |position| position - 1),
                selected_by: match when {
                    "missing-or-string" => [Passed::Nothing, Passed::Text],
                    _ => [Passed::Text, Passed::Other],
                },
                params: parse_params(params),
                meanings: parse_meanings(meanings),
                effect,
            };
            (function, form)
        })
        .collect()
});

/// The second form of a function, if it has one.
pub fn form(function: &str) -> Option<&'static Form> {
    FORMS.get(function)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_belongs_to_a_function() {
        for (function, form) in FORMS.iter() {
            assert!(crate::catalog::function(function).is_some(), "{function}");
            assert!(form.index > 0 && form.meanings.len() <= form.params.len(), "{function}");
        }
    }
}
