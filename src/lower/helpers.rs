//! The Luau and the Haxe in `runtime/helpers`: what each file declares, and what it needs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;

use crate::analysis::{Scopes, Ty, VarKind};
use crate::source::ast::{ExprKind, FuncId};
use crate::source::{self, Span};
use crate::{catalog, hscript};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime/helpers");

/// One file, which declares one name: its own.
pub struct Helper {
    pub name: &'static str,
    pub is_haxe: bool,
    /// Without its imports.
    pub code: &'static str,
    /// The paths of the classes that it needs and that the engine does not give it.
    pub classes: Vec<&'static str>,
    /// Each place in `code` that names a helper, this one included, or one of `classes`.
    pub names: Vec<(Span, &'static str)>,
    /// The globals of Luau and of the engine that it uses, with library functions as `math.min`.
    pub globals: BTreeSet<String>,
    needs_song: bool,
}

static HELPERS: LazyLock<IndexMap<&str, Helper>> = LazyLock::new(|| {
    let helpers = FILES.files().filter_map(|file| {
        let (name, code) = (file.path().file_stem()?.to_str()?, file.contents_utf8()?);
        let is_haxe = file.path().extension()? == "hx";
        Some((name, if is_haxe { read_haxe(name, code)? } else { read_luau(name, code)? }))
    });
    let mut helpers: IndexMap<_, _> = helpers.collect();
    helpers.sort_keys();
    helpers
});

/// The helper of this name, if there is one.
pub fn find(name: &str) -> Option<&'static str> {
    static NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        FILES.files().filter_map(|file| file.path().file_stem()?.to_str()).collect()
    });
    NAMES.get(name).copied()
}

/// These helpers and all that they need, each after the ones that it uses.
pub fn with_dependencies<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<&'static Helper> {
    fn add(name: &str, all: &mut Vec<&'static Helper>) {
        let Some(helper) = HELPERS.get(name).filter(|_| all.iter().all(|it| it.name != name))
        else {
            return;
        };
        helper.names.iter().filter(|(_, it)| *it != name).for_each(|(_, it)| add(it, all));
        all.push(helper);
    }
    let mut all = Vec::new();
    BTreeSet::from_iter(names).into_iter().for_each(|name| add(name, &mut all));
    all
}

/// Whether the helper uses a part of the song that a scripted state lacks.
pub fn needs_song(name: &str) -> bool {
    with_dependencies([name]).iter().any(|helper| helper.needs_song)
}

fn read_luau(name: &'static str, mut code: &'static str) -> Option<Helper> {
    let mut classes = Vec::new();
    while let Some((path, rest)) =
        code.strip_prefix("import('").and_then(|it| it.split_once("')\n"))
    {
        classes.push(path);
        code = rest;
    }
    let ast = source::parse(code).ok()?;
    let (mut names, mut globals, mut needs_song) = (Vec::new(), BTreeSet::new(), false);
    for variable in Scopes::new(&ast).variables() {
        let is_at_top = |it| ast.func_of(it) == FuncId::MAIN && variable.kind == VarKind::Local;
        if !variable.declaration.is_none_or(is_at_top) {
            continue;
        }
        let class = classes.iter().copied().find(|it| it.rsplit('.').next() == Some(variable.name));
        if let Some(named) = find(variable.name).or(class) {
            let places = variable.reads.iter().chain(variable.writes.iter().map(|it| &it.target));
            names.extend(places.map(|&place| (ast[place].span, named)));
            continue;
        }
        globals.insert(variable.name.to_owned());
        needs_song |= variable.name == "global";
        for parent in variable.reads.iter().filter_map(|&read| ast[read].parent) {
            let ExprKind::Field { name: field, .. } = ast[parent].kind else { continue };
            globals.insert(format!("{}.{}", variable.name, ast.text(field)));
            needs_song |= variable.name == "game"
                && Ty::instance("script.LScriptSState").member(ast.text(field)).is_none();
        }
    }
    Some(Helper { name, is_haxe: false, code, classes, names, globals, needs_song })
}

fn read_haxe(name: &'static str, code: &'static str) -> Option<Helper> {
    let (mut classes, mut names) = (Vec::new(), Vec::new());
    let tree = hscript::parse(code).ok()?;
    let mut pending = vec![&tree];
    while let Some(expr) = pending.pop() {
        pending.extend(expr.children());
        let hscript::ExprKind::Name(used) = &expr.kind else { continue };
        let mut presets = catalog::words("haxe-preset").iter();
        if used.starts_with(char::is_uppercase)
            && !presets.any(|it| it.split('=').next() == Some(used))
        {
            let given = catalog::lscript_global(used).map(|it| it.ty);
            classes.extend(given.or_else(|| catalog::parker_class_for(used)));
        }
        names.extend(find(used).map(|helper| (expr.span, helper)));
    }
    let globals = BTreeSet::new();
    Some(Helper { name, is_haxe: true, code, classes, names, globals, needs_song: true })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_helper_parses_and_uses_only_what_a_script_is_given() {
        assert_eq!(HELPERS.len(), FILES.files().count());
        for helper in HELPERS.values() {
            assert!(
                helper.classes.iter().all(|path| catalog::is_importable(path)),
                "{}",
                helper.name
            );
            for global in helper.globals.iter().filter(|name| !name.contains('.')) {
                let is_luau = catalog::words("luau").contains(&global.as_str());
                assert!(
                    is_luau || catalog::lscript_global(global).is_some(),
                    "{}: {global}",
                    helper.name
                );
            }
        }
    }
}
