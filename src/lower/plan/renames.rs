//! New names for the script's variables that would hide, or be overwritten by, what the output uses.

use std::collections::BTreeSet;

use crate::analysis::{VarKind, Variable};
use crate::catalog::{self, Dialect, Reach};
use crate::lower::build::Builder;
use crate::lower::ir::{Expr, Stmt};
use crate::lower::names::capitalized;
use crate::lower::reason::ReasonKind;
use crate::source::Edit;

/// The proxies' own Luau code looks these up on every use.
const USED_BY_PROXIES: [&str; 5] = ["type", "rawget", "rawset", "setmetatable", "table"];

impl Builder<'_> {
    /// `in_code` has the globals that the script's new code uses, and `in_helpers` those of its
    /// helpers, which stand above all its locals.
    pub fn renames(
        &mut self,
        in_code: &BTreeSet<String>,
        in_helpers: &BTreeSet<String>,
    ) -> Vec<Edit> {
        let (ast, scopes, mut edits) = (self.ast, &self.analysis.scopes, Vec::new());
        for variable in scopes.variables() {
            let written = variable.writes.iter().map(|write| write.target);
            let mut places: Vec<_> =
                variable.reads.iter().copied().chain(written).chain(variable.declaration).collect();
            let id = places.iter().find_map(|&place| scopes.id_of(place));
            let is_redeclared = id.is_some_and(|id| self.plan.redeclared.contains(&id));
            let planned = id.and_then(|id| self.plan.renamed.get(&id)).cloned();
            if planned.is_none() && !self.collides(variable, in_code, in_helpers)
                || places.is_empty()
            {
                continue;
            }
            let is_looked_up = || {
                let mut lookups =
                    self.dynamic_globals().into_iter().filter(|(at, _)| !places.contains(at));
                lookups.any(|(_, names)| {
                    names.iter().any(|it| !it.is_anything() && it.matches(variable.name))
                })
            };
            match variable.kind {
                VarKind::Global if is_redeclared => continue,
                _ if is_redeclared || variable.kind == VarKind::Global && is_looked_up() => {
                    self.refuse_at(
                        places[0],
                        if is_redeclared {
                            ReasonKind::Shadowing
                        } else {
                            ReasonKind::ComputedGlobal
                        },
                        format!("the output needs the name `{}` for itself", variable.name),
                    );
                }
                _ => {}
            }
            let name = planned
                .unwrap_or_else(|| self.names.shared(&format!("my{}", capitalized(variable.name))));
            // The script may use Luau's function before it overwrites it.
            let is_called = |&read: &_| {
                ast.call_of(read).is_some()
                    || ast[read].parent.is_some_and(|up| ast.object_of(up) == Some(read))
            };
            let luau = catalog::words("luau")
                .iter()
                .find(|it| **it == variable.name && variable.kind == VarKind::Global);
            if let Some(original) = luau.filter(|_| variable.reads.iter().any(is_called)) {
                self.plan.declarations.push(Stmt::Assign(
                    Expr::Local(name.clone()),
                    None,
                    Expr::Global(original),
                ));
            }
            places.sort();
            places.dedup();
            edits.extend(places.into_iter().map(|place| Edit::replace(ast[place].span, &name)));
        }
        edits.sort_by_key(|edit| edit.span);
        edits
    }

    fn collides(
        &self,
        variable: &Variable,
        in_code: &BTreeSet<String>,
        in_helpers: &BTreeSet<String>,
    ) -> bool {
        let name = variable.name;
        if variable.kind != VarKind::Global {
            return in_code.contains(name);
        }
        let is_only_for_lscript = catalog::callback(name).is_some_and(|it| {
            it.reaches(Dialect::Lua) == Reach::No && it.reaches(Dialect::LScript) == Reach::Yes
        });
        let is_given = self.changes_dialect()
            && (catalog::lscript_global(name).is_some() || is_only_for_lscript);
        let uses_proxies = self.changes_dialect() || !in_code.is_empty();
        !variable.writes.is_empty()
            && (is_given
                || in_code.contains(name)
                || in_helpers.contains(name)
                || uses_proxies && USED_BY_PROXIES.contains(&name))
    }
}
