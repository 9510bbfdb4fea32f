//! The variables that each dialect is given.

use std::sync::LazyLock;

use super::signature::{Param, parse_params};
use super::table::{ByName, rows};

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
        .map(|[name, ty, initial, updated, lscript, note]| {
            let lscript = (lscript != "(none)").then_some(lscript);
            (name, LuaGlobal { name, ty, initial, updated, lscript, note })
        })
        .collect()
});

static LSCRIPT: LazyLock<ByName<LScriptGlobal>> = LazyLock::new(|| {
    rows(include_str!("../../runtime/catalog/lscript-globals.tsv"))
        .map(|[name, kind, ty, given, note]| {
            let kind = match kind {
                "constant" => LScriptGlobalKind::Constant,
                "class" => LScriptGlobalKind::Class,
                "table" => LScriptGlobalKind::Table,
                "function" => LScriptGlobalKind::Function,
                "snapshot" => LScriptGlobalKind::Snapshot,
                _ => LScriptGlobalKind::Object,
            };
            let given = match given {
                "song" => Given::Song,
                "pushed" => Given::Pushed,
                "android" => Given::Android,
                _ => Given::Always,
            };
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
