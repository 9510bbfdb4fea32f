//! Globals that are reached through `_G` or `getfenv`, and so cannot be rewritten where they are used.

use std::collections::BTreeMap;

use super::ReasonKind;
use super::code::Code;
use super::globals::is_strum_position;
use super::lagging::is_mirrored;
use super::names::collides;
use super::writer::Writer;
use crate::analysis::{Assigned, Pattern, VarKind};
use crate::catalog::{self, LuaGlobal};
use crate::source::ast::{ExprId, ExprKind};

/// The function that gives `_G` with the engine's variables.
const VIEW: &str = "globalsNow";

impl Writer<'_> {
    pub fn plan_lookups(&mut self) {
        let mut looked_up = BTreeMap::new();
        let tables = ["_G", "getfenv"]
            .into_iter()
            .filter_map(|name| self.analysis.scopes.global(name))
            .flat_map(|global| &global.reads);
        for table in tables
            .map(|&read| self.ast.call_of(read).unwrap_or(read))
            .filter(|_| self.analysis.dialect == catalog::Dialect::Lua)
        {
            let Some(lookup) =
                self.ast[table].parent.filter(|&up| self.ast.object_of(up) == Some(table))
            else {
                continue;
            };
            let names = match self.ast[lookup].kind {
                ExprKind::Index { key, .. } => self.patterns_of(&self.analysis.template(key)),
                ExprKind::Field { name, .. } => vec![Pattern::exactly(self.ast.text(name))],
                _ => continue,
            };
            self.follow_renaming(lookup, &names);
            self.refuse_computed_callback(lookup, &names);
            let given = catalog::lua_globals()
                .map(|global| global.name)
                .chain(catalog::functions().map(|function| function.name));
            let (strums, others): (Vec<_>, Vec<_>) = given
                .filter(|given| names.iter().any(|name| !name.is_anything() && name.matches(given)))
                .partition(|given| is_strum_position(given));
            match others.first() {
                _ if !strums.is_empty() => self.record_strums(),
                Some(_) if self.analysis.scopes.assigned_to(lookup).is_some() => {}
                Some(_)
                    if self.ast.code(table) == "_G" && others.iter().all(|it| self.is_live(it)) =>
                {
                    for name in others {
                        looked_up.extend(catalog::lua_global(name).map(|global| (name, global)));
                    }
                    let view = self.names.shared(VIEW);
                    self.replaced.insert(table, Code::prefix(format!("{view}()")));
                }
                Some(name) => {
                    self.keep_for(
                        lookup,
                        ReasonKind::ComputedGlobal,
                        format!("this may look up `{name}`, which a .lscript does not have"),
                    );
                }
                _ => {}
            }
        }
        if !looked_up.is_empty() {
            self.declare_view(looked_up.into_values());
        }
    }

    /// A variable of the script's own may have a new name in the output.
    fn follow_renaming(&mut self, lookup: ExprId, names: &[Pattern]) {
        let globals = self.analysis.scopes.variables().filter(|it| it.kind == VarKind::Global);
        let mut renamed = globals
            .filter(|global| collides(global.name, global.kind))
            .filter(|global| names.iter().any(|it| !it.is_anything() && it.matches(global.name)))
            .filter_map(|it| Some((it.name, self.replaced.get(&it.writes.first()?.target)?)));
        match (renamed.next().map(|(old, new)| (old, new.clone())), names) {
            (Some((_, new)), [only]) if only.exact().is_some() => {
                _ = self.replaced.insert(lookup, new)
            }
            (Some((old, _)), _) => {
                let message =
                    format!("this may look up `{old}`, which a .lscript needs for itself");
                self.keep_for(lookup, ReasonKind::ComputedGlobal, message);
            }
            (None, _) => {}
        }
    }

    /// A callback is fitted to a `.lscript` where it is defined, which takes its name.
    fn refuse_computed_callback(&mut self, lookup: ExprId, names: &[Pattern]) {
        let scopes = &self.analysis.scopes;
        let is_computed = matches!(self.ast[lookup].kind, ExprKind::Index { key, .. } if scopes.computed_globals.contains(&key));
        let value = scopes.assigned_to(lookup).and_then(Assigned::expr).filter(|_| is_computed);
        let is_function =
            value.is_some_and(|it| matches!(self.ast[it].kind, ExprKind::Function(_)));
        if is_function
            && catalog::callbacks().any(|it| names.iter().any(|name| name.matches(it.name)))
        {
            let message = "this may define a callback whose name is only known while playing";
            self.keep_for(lookup, ReasonKind::ComputedGlobal, message);
        }
    }

    /// Whether the name is that of an engine variable which its field can stand for at any time.
    fn is_live(&self, name: &str) -> bool {
        let is_own = self.analysis.scopes.global(name).is_some_and(|it| !it.writes.is_empty());
        let has_field = catalog::lua_global(name).is_some_and(|it| it.lscript.is_some());
        (has_field || name == "scriptName")
            && !(is_own
                || is_mirrored(name)
                || self.is_lua_state()
                || self.company.own.analysis.sets_on_luas(name))
    }

    fn declare_view(&mut self, globals: impl Iterator<Item = &'static LuaGlobal>) {
        let fields: String =
            globals.map(|it| format!("\t\t{} = {},\n", it.name, self.live_value(it))).collect();
        let code = format!(
            "-- A .lscript has no such globals, so this stands for _G.\n\
             local function {}()\n\treturn setmetatable({{\n{fields}\t}}, {{ __index = _G }})\nend",
            self.names.shared(VIEW)
        );
        self.declarations.push(code.replace('\t', self.indent));
    }
}
