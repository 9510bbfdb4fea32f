//! The variables that each dialect is given.

use std::sync::LazyLock;

use super::signature::{Param, parse_params};
use super::table::{ByName, choice, rows};

/// Whether a `.lua` variable can differ from the engine field that it is a copy of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lag {
    No,
    /// Only after a script has written one of the two.
    IfWritten,
    /// The field changes first, in ordinary play.
    Always,
}

/// The callback around which the engine copies the field again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refresh {
    Before(&'static str),
    After(&'static str),
}

fn refresh(cell: &'static str) -> Option<Refresh> {
    let (side, callback) = cell.split_once(' ').unwrap_or((cell, ""));
    let (before, after) = (Refresh::Before(callback), Refresh::After(callback));
    choice(side, &[("", None), ("before", Some(before)), ("after", Some(after))])
}

/// A variable of a `.lua` script. All but `this` are copies.
#[derive(Debug)]
pub struct LuaGlobal {
    pub name: &'static str,
    pub ty: &'static str,
    pub initial: &'static str,
    /// When the engine writes it again, in words.
    pub updated: &'static str,
    /// The `.lscript` expression for the live value.
    pub lscript: Option<&'static str>,
    pub lag: Lag,
    pub refresh: Option<Refresh>,
    pub note: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LScriptGlobalKind {
    /// `ty` is the string value.
    Constant,
    /// `ty` is the class path.
    Class,
    /// An anonymous object; `ty` lists its fields as `name` or `name=number`.
    Table,
    /// `ty` is the class path of the instance.
    Object,
    /// `ty` is the parameter list.
    Function,
    /// A number copied at load; `ty` is its Haxe type.
    Snapshot,
}

/// When a `.lscript` gets a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Always,
    Song,
    /// In a song, to every `.lscript`, each time that one of them loads.
    Pushed,
    Android,
}

#[derive(Debug)]
pub struct LScriptGlobal {
    pub name: &'static str,
    pub kind: LScriptGlobalKind,
    pub ty: &'static str,
    pub given: Given,
    pub note: &'static str,
}

impl LScriptGlobal {
    /// Of a function.
    pub fn params(&self) -> Vec<Param> {
        parse_params(self.ty)
    }
}

static LUA: LazyLock<ByName<LuaGlobal>> = LazyLock::new(|| {
    rows(include_str!("../../runtime/catalog/lua-globals.tsv"))
        .map(|[name, ty, initial, updated, lscript, note, lag, refreshed]| {
            let lag = choice(
                lag,
                &[("no", Lag::No), ("if-written", Lag::IfWritten), ("always", Lag::Always)],
            );
            let lscript = (lscript != "(none)").then_some(lscript);
            (
                name,
                LuaGlobal {
                    name,
                    ty,
                    initial,
                    updated,
                    lscript,
                    lag,
                    refresh: refresh(refreshed),
                    note,
                },
            )
        })
        .collect()
});

static LSCRIPT: LazyLock<ByName<LScriptGlobal>> = LazyLock::new(|| {
    rows(include_str!("../../runtime/catalog/lscript-globals.tsv"))
        .map(|[name, kind, ty, given, note]| {
            use LScriptGlobalKind::*;
            let kinds = [
                ("constant", Constant),
                ("class", Class),
                ("table", Table),
                ("object", Object),
                ("function", Function),
                ("snapshot", Snapshot),
            ];
            let times = [
                ("always", Given::Always),
                ("song", Given::Song),
                ("pushed", Given::Pushed),
                ("android", Given::Android),
            ];
            let (kind, given) = (choice(kind, &kinds), choice(given, &times));
            (name, LScriptGlobal { name, kind, ty, given, note })
        })
        .collect()
});

pub fn lua_global(name: &str) -> Option<&'static LuaGlobal> {
    LUA.get(name)
}

pub fn lua_globals() -> impl Iterator<Item = &'static LuaGlobal> {
    LUA.values()
}

pub fn lscript_global(name: &str) -> Option<&'static LScriptGlobal> {
    LSCRIPT.get(name)
}

pub fn lscript_globals() -> impl Iterator<Item = &'static LScriptGlobal> {
    LSCRIPT.values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_lua_globals_load() {
        assert_eq!(lua_globals().count(), 157);
    }

    #[test]
    fn every_injected_class_is_catalogued() {
        for global in lscript_globals().filter(|g| g.kind == LScriptGlobalKind::Class) {
            assert!(crate::catalog::class(global.ty).is_some(), "{}", global.ty);
        }
    }
}
