//! What a rule can see, and where it reports.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::{MissingGlobal, missing_globals};
use super::snippets::{Snippet, snippets};
use super::suggest::are_siblings;
use super::{Input, Rule};
use crate::analysis::{
    Access, Act, Analysis, Mention, Namespace, Pattern, Root, ScriptContext, Ty, VarKind, Variable,
};
use crate::catalog::{self, Callback, Dialect};
use crate::project::{Mod, NeverLoaded, Role};
use crate::source::ast::{ExprId, ExprKind, FuncId, StmtKind};
use crate::source::{Diagnostic, Edit, Severity, Span, SyntaxError, clip, quote};

pub struct Context<'a> {
    pub analysis: &'a Analysis<'a>,
    pub input: &'a Input,
    pub syntax_error: Option<&'a SyntaxError>,
    /// The script among the others of its mod.
    pub script: ScriptContext<'a>,
    missing: OnceCell<Vec<MissingGlobal<'a>>>,
    snippets: OnceCell<Vec<Snippet>>,
    foreign_types: RefCell<FxHashMap<Pattern, Ty>>,
    /// Each with whether the function is `getLuaObject`.
    loose_strings: OnceCell<FxHashSet<(&'a str, bool)>>,
}

impl<'a> Deref for Context<'a> {
    type Target = Analysis<'a>;

    fn deref(&self) -> &Analysis<'a> {
        self.analysis
    }
}

/// A function that is assigned to a variable.
pub struct Definition<'a> {
    pub variable: &'a Variable<'a>,
    /// The name, where it is assigned.
    pub target: ExprId,
    pub func: FuncId,
}

impl<'a> Context<'a> {
    pub fn new(input: &'a Input, script: ScriptContext<'a>) -> Self {
        Self {
            analysis: script.analysis(),
            input,
            syntax_error: script.syntax_error(),
            script,
            missing: OnceCell::new(),
            snippets: OnceCell::new(),
            foreign_types: RefCell::default(),
            loose_strings: OnceCell::new(),
        }
    }

    pub fn game_mod(&self) -> &'a Mod {
        self.script.index.game_mod()
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.ast[expr].span
    }

    /// An expression's code, short enough for a message.
    pub fn show(&self, expr: ExprId) -> String {
        clip(self.ast.code(expr), 60).into_owned()
    }

    pub fn is_lua(&self) -> bool {
        self.dialect == Dialect::Lua
    }

    pub fn in_a_mod(&self) -> bool {
        self.role != Role::Lone
    }

    pub fn is_text_file(&self) -> bool {
        self.input.script.key.to_ascii_lowercase().ends_with(".txt")
    }

    /// Whether the script lies where only another script could load it.
    pub fn is_module(&self) -> bool {
        matches!(self.role, Role::NeverLoaded(NeverLoaded::Elsewhere | NeverLoaded::Nested(_)))
    }

    /// The globals that are read here and set nowhere.
    pub fn missing_globals(&self) -> &[MissingGlobal<'a>] {
        self.missing.get_or_init(|| missing_globals(self))
    }

    pub fn snippets(&self) -> &[Snippet] {
        self.snippets.get_or_init(|| snippets(self))
    }

    pub fn definitions(&self) -> impl Iterator<Item = Definition<'a>> + use<'a> {
        let ast = self.ast;
        self.analysis.scopes.variables().flat_map(move |variable| {
            variable.writes.iter().filter_map(move |write| match ast[write.value.expr()?].kind {
                ExprKind::Function(func) => {
                    Some(Definition { variable, target: write.target, func })
                }
                _ => None,
            })
        })
    }

    /// The global functions that are named after a callback.
    pub fn callbacks(&self) -> impl Iterator<Item = (Definition<'a>, &'static Callback)> + use<'a> {
        let globals =
            self.definitions().filter(|definition| definition.variable.kind == VarKind::Global);
        globals.filter_map(|definition| {
            catalog::callback(definition.variable.name).map(|callback| (definition, callback))
        })
    }

    /// Whether the function does nothing, as the stubs of a template do.
    pub fn is_stub(&self, func: FuncId) -> bool {
        self.ast[self.ast[func].body].stmts.iter().all(|&stmt| match &self.ast[stmt].kind {
            StmtKind::Return(values) => {
                values.iter().all(|&value| self.ast.code(value) == "Function_Continue")
            }
            _ => false,
        })
    }

    /// Whether a script of the mod, or its Haxe, may call this global function by name.
    pub fn is_sent(&self, function: &str) -> bool {
        let is_call = |m: &Mention| m.namespace == Namespace::Function && m.act == Act::Use;
        self.is_named_in_mod(function, is_call) || self.is_in_haxe(function)
    }

    /// A mention that may be of this name, from this script or else from another of the mod.
    pub fn in_mod(&self, name: &Pattern, test: impl Fn(&Mention) -> bool) -> Option<&'a Mention> {
        let own = self.analysis.summary.find(name, &test);
        own.or_else(|| self.in_other_scripts(name, test))
    }

    /// As [`Self::in_mod`], but of the other scripts only those count that quote the whole name.
    pub fn is_named_in_mod(&self, name: &str, test: impl Fn(&Mention) -> bool) -> bool {
        let pattern = Pattern::exactly(name);
        let mut scripts = [self.script].into_iter().chain(self.script.scripts_quoting(name));
        scripts.any(|script| script.analysis().summary.find(&pattern, &test).is_some())
    }

    pub fn in_other_scripts(
        &self,
        name: &Pattern,
        test: impl Fn(&Mention) -> bool,
    ) -> Option<&'a Mention> {
        self.script.others_naming(name).find_map(|other| other.analysis().summary.find(name, &test))
    }

    /// Whether something in the mod makes this name in one of the namespaces.
    pub fn is_made(&self, name: &Pattern, wanted: impl Fn(Namespace) -> bool) -> bool {
        self.in_mod(name, |mention| mention.act == Act::Make && wanted(mention.namespace)).is_some()
    }

    /// Whether the mod makes an object or variable of this name. A wholly unknown tag does not count.
    pub fn is_surely_made(&self, name: &str) -> bool {
        let makes = |made: &Mention| made.makes_by_name() && made.namespace.holds_objects();
        self.in_mod(&Pattern::exactly(name), makes).is_some()
    }

    /// The access with the class of a tag that another script makes, if all that make it agree.
    pub fn with_foreign_type<'s>(&self, access: &'s Access) -> Cow<'s, Access> {
        let Root::Tag(name) = &access.root else { return Cow::Borrowed(access) };
        let makes = |made: &Mention| made.act == Act::Make && made.namespace.holds_objects();
        if access.root_type != Ty::Unknown || name.exact().is_none() {
            return Cow::Borrowed(access);
        }
        let mut known = self.foreign_types.borrow_mut();
        let ty = *known.entry(name.clone()).or_insert_with(|| {
            let exact = name.prefix();
            let is_made_as = |namespace| {
                self.is_named_in_mod(exact, |made| {
                    makes(made) && made.name == *name && made.namespace == namespace
                })
            };
            let namespace = [Namespace::Sprite, Namespace::Text]
                .into_iter()
                .find(|&namespace| is_made_as(namespace));
            let is_sole = |&namespace: &Namespace| {
                !self.is_named_in_mod(exact, |made| makes(made) && made.namespace != namespace)
            };
            namespace
                .filter(is_sole)
                .filter(|_| !self.is_in_haxe(exact) && !self.is_quoted_loosely(exact))
                .map_or(Ty::Unknown, Namespace::object_type)
        });
        let mut typed = access.clone();
        typed.resolve(ty, self.moments(access.expr).0);
        Cow::Owned(typed)
    }

    /// Whether embedded Haxe, or an HScript or Python file of the mod, has this name in quotes.
    pub fn is_in_haxe(&self, name: &str) -> bool {
        self.script.is_quoted_in_haxe(name)
    }

    /// Whether the string is also handed to a function that we know nothing about.
    pub fn is_quoted_loosely(&self, name: &str) -> bool {
        self.may_be_made_unseen(name) || self.loose_strings().contains(&(name, true))
    }

    /// The same, but for `getLuaObject`, which makes nothing.
    pub fn may_be_made_unseen(&self, name: &str) -> bool {
        self.loose_strings().contains(&(name, false))
    }

    fn loose_strings(&self) -> &FxHashSet<(&'a str, bool)> {
        self.loose_strings.get_or_init(|| {
            let ast = self.ast;
            let is_foreign = |call: ExprId| {
                matches!(ast[call].kind, ExprKind::Call { .. })
                    && self.graph.target(call).is_none()
                    && self
                        .psych_call(call)
                        .is_none_or(|call| matches!(call.function.group, "reflection" | "script"))
            };
            let mut strings = FxHashSet::default();
            for call in ast.exprs().filter(|&call| is_foreign(call)) {
                let is_lookup = matches!(ast[call].kind, ExprKind::Call { callee, .. } if ast.code(callee).ends_with("getLuaObject"));
                let parts = ast.args(call).iter().flat_map(|&arg| match &ast[arg].kind {
                    ExprKind::Table(fields) => fields.iter().map(|field| field.value).collect(),
                    _ => self.origins(arg),
                });
                strings.extend(parts.filter_map(|part| Some((ast.string(part)?, is_lookup))));
            }
            strings
        })
    }

    /// Whether the code runs only after a look at the engine's version, or inside `pcall`.
    pub fn is_behind_version_check(&self, expr: ExprId) -> bool {
        let asks_version = |part: ExprId| match self.ast[part].kind {
            ExprKind::Field { name, .. } => self.ast.text(name) == "psychEngineVersion",
            _ => self.scopes.outside_name(part) == Some("version"),
        };
        let is_derived = |part: ExprId| {
            let first = self
                .scopes
                .variable_of(part)
                .and_then(|variable| variable.writes.first()?.value.expr());
            first.is_some_and(|value| self.ast.descendants(value).any(asks_version))
        };
        self.is_guarded_by(expr, |part| asks_version(part) || is_derived(part))
            || self.is_protected(expr)
    }

    fn is_protected(&self, expr: ExprId) -> bool {
        let is_pcall = |call: ExprId| matches!(self.ast[call].kind, ExprKind::Call { callee, .. } if matches!(self.ast.code(callee), "pcall" | "xpcall"));
        let holders = [Some(expr), self.ast[self.ast.func_of(expr)].expr];
        holders.into_iter().flatten().filter_map(|holder| self.ast[holder].parent).any(is_pcall)
    }

    /// An edit that gives a string literal another value in the same kind of quotes.
    pub fn requote(&self, literal: ExprId, value: &str) -> Edit {
        let mark = if self.ast.code(literal).starts_with('"') { '"' } else { '\'' };
        Edit::replace(self.span(literal), quote(value, mark))
    }

    /// An edit that puts other code in the place of a value. A call such as `f 'x'` gains the
    /// parentheses that anything but one literal needs.
    pub fn substitute(&self, value: ExprId, code: &str) -> Edit {
        let span = self.span(value);
        let bare_callee = self.ast[value].parent.and_then(|call| match self.ast[call].kind {
            ExprKind::Call { callee, .. } if self.span(call).end() == span.end() => Some(callee),
            _ => None,
        });
        let Some(callee) = bare_callee else { return Edit::replace(span, code) };
        Edit::replace(Span::new(self.span(callee).end(), span.end()), format!("({code})"))
    }

    /// An edit for a name within a path, if the span holds just that name and the new one is no sibling of it.
    pub fn rename(&self, span: Span, old: &str, new: &str) -> Vec<Edit> {
        let is_exact = self.ast.text(span) == old && !are_siblings(old, new);
        is_exact.then(|| Edit::replace(span, new)).into_iter().collect()
    }
}

/// Collects one rule's findings.
pub struct Findings<'a> {
    rule: &'static Rule,
    list: &'a mut Vec<Diagnostic>,
}

impl<'a> Findings<'a> {
    pub fn new(rule: &'static Rule, list: &'a mut Vec<Diagnostic>) -> Self {
        Self { rule, list }
    }

    /// Adds a finding at the rule's first level.
    pub fn add(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.list.push(Diagnostic::new(self.rule.name, self.rule.levels[0], span, message));
        let last = self.list.len() - 1;
        &mut self.list[last]
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.add(span, message).severity(Severity::Warning)
    }

    /// An error if the code fails whenever it is reached, else a warning.
    pub fn error_if(
        &mut self,
        fails: bool,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.add(span, message).severity(if fails { Severity::Error } else { Severity::Warning })
    }
}
