//! Completion in code: variables, the engine's globals, callbacks and members.

use super::{Choice, Choices, Kind, MARK, Style, strings};
use crate::analysis::{Analysis, Ty, VarKind, Variable};
use crate::catalog::{self, Callback, Dialect, Given, LScriptGlobalKind, Member, Reach, Reflect};
use crate::lsp::cursor::{Cursor, Site};
use crate::lsp::signature::Signature;
use crate::project::Role;
use crate::source::ast::{ExprId, ExprKind, StmtKind};
use crate::source::is_identifier;
use crate::source::tokens::Token;

/// `start` is where the word at the cursor starts, and `before` are the tokens before it.
pub fn complete(site: &Site, start: usize, before: &[Token], style: Style) -> Option<Choices> {
    let back = |count: usize| before.iter().nth_back(count).map_or("", |token| token.text);
    let marked = (site.offset, MARK);
    let choices = match (back(1), back(0)) {
        (_, "." | ":") => {
            site.examine(site.offset, marked, |cursor| members(cursor, back(0) == ":"))
        }
        _ if style.is_triggered => None,
        ("local", "function") | (_, "local" | "for") => None,
        (_, "function") => Some(callbacks(site)),
        _ => site.examine(site.offset, marked, globals),
    }?;
    Some(Choices { start, choices })
}

fn members(cursor: &Cursor, only_methods: bool) -> Option<Vec<Choice>> {
    let (analysis, (object, _)) = (cursor.analysis, cursor.field()?);
    let ty = analysis.engine_type(object);
    let is_offered = |member: &&Member| {
        matches!(member.reflect, Reflect::Yes | Reflect::Std)
            && !member.android_only
            && !(only_methods && member.is_field())
    };
    let constructor =
        matches!(ty, Ty::Class(_)).then(|| ty.member("new")).flatten().map(|(new, _)| new);
    let mut choices: Vec<_> =
        ty.members().chain(constructor).filter(is_offered).map(Choice::member).collect();
    if !only_methods {
        let tags = cursor
            .mention()
            .filter(|_| matches!(ty, Ty::Map(_)))
            .map(|used| strings::made_for(cursor, used));
        choices.extend(tags.into_iter().flatten().filter(|tag| is_identifier(&tag.name)));
        choices.extend(table_fields(analysis, object));
    }
    Some(choices)
}

/// The fields of a library such as `math`, or of a table that the engine gives.
fn table_fields(analysis: &Analysis, table: ExprId) -> Vec<Choice> {
    let library = analysis
        .scopes
        .outside_name(table)
        .map_or(&[][..], |name| catalog::words(&format!("luau.{name}")));
    let given = analysis.injected(table).filter(|global| global.kind == LScriptGlobalKind::Table);
    let fields = given
        .into_iter()
        .flat_map(|global| global.ty.split(','))
        .filter_map(|field| field.split('=').next());
    library.iter().copied().chain(fields).map(|name| Choice::new(name, Kind::Field, "")).collect()
}

/// The callbacks that the engine would call in this script, and that it lacks so far.
fn callbacks(site: &Site) -> Vec<Choice> {
    let (dialect, role) = (site.situation.script.dialect, &site.situation.script.role);
    let is_called = |callback: &&Callback| match role {
        Role::State(_) => {
            catalog::words(&format!("state.{}", dialect.extension())).contains(&callback.name)
        }
        _ => callback.reaches(dialect) == Reach::Yes,
    };
    let is_new =
        |callback: &&Callback| !site.text.contains(&format!("function {}(", callback.name));
    let ends_line =
        site.text[site.offset..].lines().next().is_none_or(|rest| rest.trim().is_empty());
    let choice = |callback: &Callback| {
        let names: Vec<_> = callback.arguments(dialect).into_iter().map(|(name, _)| name).collect();
        let head = format!("{}({})", callback.name, names.join(", "));
        let snippet = ends_line.then(|| format!("{head}\n\t$0\nend"));
        Choice { snippet, ..Choice::new(callback.name, Kind::Event, head) }
    };
    catalog::callbacks().filter(is_called).filter(is_new).map(choice).collect()
}

fn globals(cursor: &Cursor) -> Option<Vec<Choice>> {
    let analysis = cursor.analysis;
    if cursor.expr().is_some_and(|expr| matches!(analysis.ast[expr].kind, ExprKind::Declared)) {
        return None;
    }
    let own = analysis.scopes.variables().filter(|variable| is_in_scope(cursor, variable));
    let mut choices: Vec<_> =
        own.map(|variable| Choice::new(variable.name, Kind::Variable, "")).collect();
    choices
        .extend(analysis.imported_names().map(|(name, path)| Choice::new(name, Kind::Class, path)));
    match analysis.dialect {
        Dialect::Lua => choices.extend(lua_globals()),
        Dialect::LScript => choices.extend(lscript_globals(analysis.is_state())),
    }
    choices
        .extend(catalog::words("luau").iter().map(|&name| Choice::new(name, Kind::Module, "Luau")));
    // Without them, typing `end` and Enter would accept `endSong`.
    choices.extend(crate::source::KEYWORDS.map(|word| Choice::new(word, Kind::Keyword, "")));
    Some(choices)
}

fn is_in_scope(cursor: &Cursor, variable: &Variable) -> bool {
    let ast = cursor.analysis.ast;
    let body = match (variable.kind, variable.declaration) {
        (VarKind::Param { func, .. }, _) => ast[ast[func].body].span,
        (VarKind::Loop { stmt, .. }, _) => ast[stmt].span,
        (VarKind::Local, Some(name)) => {
            let stmt = &ast[ast[name].stmt];
            let is_recursive = matches!(stmt.kind, StmtKind::Function { .. });
            let starts = if is_recursive { stmt.span.start() } else { stmt.span.end() };
            return starts <= cursor.site.offset && cursor.covers(ast[stmt.block].span);
        }
        _ => return variable.writes.iter().any(|write| !cursor.covers(ast[write.target].span)),
    };
    cursor.covers(body)
}

fn lua_globals() -> impl Iterator<Item = Choice> {
    let functions = catalog::functions().map(|function| {
        let is_deprecated = function.deprecated_for.is_some();
        let plain =
            Choice::new(function.name, Kind::Function, Signature::of_function(function).text());
        Choice { is_deprecated, is_discouraged: is_deprecated, ..plain }
    });
    functions.chain(
        catalog::lua_globals().map(|global| Choice::new(global.name, Kind::Constant, global.ty)),
    )
}

fn lscript_globals(is_state: bool) -> impl Iterator<Item = Choice> {
    let is_given = move |given| given == Given::Always || (given != Given::Android && !is_state);
    catalog::lscript_globals().filter(move |global| is_given(global.given)).map(|global| {
        let kind = match global.kind {
            LScriptGlobalKind::Function => Kind::Function,
            LScriptGlobalKind::Class => Kind::Class,
            _ => Kind::Constant,
        };
        Choice::new(global.name, kind, global.ty)
    })
}
