//! The global functions of a `.lua` script.

use std::sync::LazyLock;

use super::signature::{Param, parse_params};
use super::table::{ByName, choice, non_empty, rows};
use super::{Dialect, Given, lscript_global};

/// The most that a call can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changes {
    /// It is pure.
    Nothing,
    /// It makes and removes no tagged object or variable, and runs no script.
    Fields,
    /// It may destroy the object that its first argument names.
    Removes,
    /// Anything in the song.
    Anything,
    /// Also what outlasts the song: saves, files or the window.
    Persistent,
}

const CHANGES: [(&str, Changes); 5] = [
    ("nothing", Changes::Nothing),
    ("fields", Changes::Fields),
    ("removes", Changes::Removes),
    ("anything", Changes::Anything),
    ("persistent", Changes::Persistent),
];

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// `psych`, `modchart` or `es`.
    pub origin: &'static str,
    /// The family: `property`, `sprite`, `tween`, ...
    pub group: &'static str,
    pub params: Vec<Param>,
    /// A Haxe type, or `none`.
    pub returns: &'static str,
    pub deprecated_for: Option<&'static str>,
    /// `any`, `defined:X` (exists only under X) or `works:X` (acts only under X).
    pub platform: &'static str,
    pub effect: &'static str,
    pub changes: Changes,
}

impl Function {
    pub fn is_android_only(&self) -> bool {
        self.platform == "defined:android"
    }
}

/// Whether a global function of this dialect is nil on every platform but Android.
pub fn is_android_only(dialect: Dialect, name: &str) -> bool {
    match dialect {
        Dialect::Lua => function(name).is_some_and(Function::is_android_only),
        Dialect::LScript => {
            lscript_global(name).is_some_and(|global| global.given == Given::Android)
        }
    }
}

static FUNCTIONS: LazyLock<ByName<Function>> = LazyLock::new(|| {
    rows(include_str!("../../runtime/catalog/lua-functions.tsv"))
        .map(|[name, origin, group, params, returns, replacement, platform, effect, changes]| {
            let function = Function {
                name,
                origin,
                group,
                params: parse_params(params),
                returns,
                deprecated_for: non_empty(replacement),
                platform,
                effect,
                changes: choice(changes, &CHANGES),
            };
            (name, function)
        })
        .collect()
});

pub fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.get(name)
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_functions_load_with_their_defaults() {
        assert_eq!(functions().count(), 305);
        let position = &function("screenCenter").unwrap().params[1];
        assert_eq!((position.ty, position.default), ("String", Some("'xy'")));
    }
}
