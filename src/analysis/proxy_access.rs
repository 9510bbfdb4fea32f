//! Accesses from chains of proxies, and the engine's globals as their starts.

use super::{Access, Analysis, Form, Key, Root, Step, Ty, Usage};
use crate::catalog::{self, Dialect, Given, LScriptGlobal, LScriptGlobalKind};
use crate::source::ast::{ExprId, ExprKind};

impl<'a> Analysis<'a> {
    /// The `.lscript` global that this name is, unless the script redefines it.
    pub fn injected(&self, expr: ExprId) -> Option<&'static LScriptGlobal> {
        let name = self.scopes.outside_name(expr).filter(|_| self.dialect == Dialect::LScript)?;
        catalog::lscript_global(name).filter(|global| {
            !self.is_state() || !matches!(global.given, Given::Song | Given::Pushed)
        })
    }

    /// Each `import` call with the path that it is given, where that is known.
    pub fn imports(&self) -> impl Iterator<Item = (ExprId, Option<&str>)> {
        let reads = self.scopes.global("import").into_iter().flat_map(|import| &import.reads);
        let calls = reads
            .filter(|&&read| self.injected(read).is_some())
            .filter_map(|&read| self.ast.call_of(read));
        calls.map(|call| {
            (call, self.ast.args(call).first().and_then(|&path| self.known_string(path)))
        })
    }

    /// The globals that `import` binds to a class, each with the class's path.
    pub fn imported_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.imports().filter_map(|(call, path)| {
            let alias = self.ast.args(call).get(1).and_then(|&alias| self.known_string(alias));
            Some((alias.or(path?.rsplit('.').next())?, path?))
        })
    }

    /// The type of a global that the engine gives the script, imports aside.
    pub(super) fn given_type(&self, name: &str) -> Ty {
        let game = self.game_type();
        if self.dialect == Dialect::Lua {
            return if name == "this" {
                game
            } else {
                catalog::lua_global(name).map_or(Ty::Unknown, |global| Ty::parse(global.ty))
            };
        }
        let Some(global) = catalog::lscript_global(name) else { return Ty::Unknown };
        match global.kind {
            LScriptGlobalKind::Constant => Ty::String,
            LScriptGlobalKind::Snapshot => Ty::parse(global.ty),
            LScriptGlobalKind::Class => catalog::class(global.ty).map_or(Ty::Unknown, Ty::Class),
            LScriptGlobalKind::Object if matches!(name, "game" | "this") => game,
            LScriptGlobalKind::Object if name == "foreground" => Ty::instance(global.ty),
            LScriptGlobalKind::Object => {
                game.member(state_field(name)).map_or(Ty::Unknown, |(_, ty)| ty)
            }
            LScriptGlobalKind::Table | LScriptGlobalKind::Function => Ty::Unknown,
        }
    }

    pub(super) fn find_proxy_accesses(&self) -> Vec<Access> {
        let ast = self.ast;
        let is_start = |&expr: &ExprId| {
            self.engine_type(expr).is_proxy()
                && !matches!(ast[expr].kind, ExprKind::Declared)
                && ast.object_of(expr).is_none_or(|object| !self.engine_type(object).is_proxy())
        };
        ast.exprs().filter(is_start).filter_map(|start| self.chain_from(start)).collect()
    }

    fn chain_from(&self, start: ExprId) -> Option<Access> {
        let ast = self.ast;
        let (form, root, root_type, mut steps) = self.chain_root(start);
        let mut expr = start;
        while let Some(outer) = ast[expr].parent.filter(|&outer| ast.object_of(outer) == Some(expr))
        {
            steps.push(self.proxy_step(outer)?);
            expr = outer;
        }
        let usage = match (self.scopes.assigned_to(expr), ast.call_of(expr)) {
            (Some(value), _) => Usage::Write(value),
            (_, Some(call)) => Usage::Call(call),
            _ => Usage::Read,
        };
        let mut access = Access {
            expr,
            form,
            root,
            root_span: ast[start].span,
            root_type,
            steps,
            usage,
            is_certain: true,
        };
        access.resolve(root_type, self.moments(expr).0);
        (!access.steps.is_empty()).then_some(access)
    }

    fn chain_root(&self, start: ExprId) -> (Form, Root, Ty, Vec<Step>) {
        let ty = self.engine_type(start);
        match (self.scopes.outside_name(start), ty) {
            (Some("game" | "this"), _) => (Form::Proxy, Root::Game, ty, Vec::new()),
            (Some(_), Ty::Class(_)) => (Form::Proxy, Root::Class, ty, Vec::new()),
            (Some(name), _) if name != "foreground" => {
                let step = Step::new(
                    Key::Name(state_field(name).into()),
                    self.ast[start].span,
                    Some(start),
                );
                (Form::Injected, Root::Game, self.game_type(), vec![step])
            }
            _ => (Form::Proxy, Root::Value(start), ty, Vec::new()),
        }
    }

    fn proxy_step(&self, expr: ExprId) -> Option<Step> {
        let (key, span) = match self.ast[expr].kind {
            ExprKind::Field { name, .. } => (Key::Name(self.ast.text(name).into()), name),
            ExprKind::Index { object, key } => {
                let found = match (&self.ast[key].kind, self.engine_type(object)) {
                    (ExprKind::String(name), _) => Key::Name(name.trim().into()),
                    (_, Ty::Array(_)) => Key::Index(Some(key)),
                    _ => Key::Computed(Some(key)),
                };
                (found, self.ast[key].span)
            }
            _ => return None,
        };
        Some(Step::new(key, span, Some(expr)))
    }
}

/// The field of the state that a global is a copy of.
fn state_field(global: &str) -> &str {
    if global == "global" { "variables" } else { global }
}
