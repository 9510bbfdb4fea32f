//! Luau with places for a call's arguments, parsed once into the IR.
//!
//! - `$2` is the second argument, converted by its type and its meaning in the catalog. An object
//!   that may be missing puts a guard around the whole form.
//! - `$2?` is left out if the call ends before it.
//! - `$2<how>` picks another conversion: see `build/forms.rs`.
//! - `$it` is the object that the form acts on, and `$a` and `$b` are values that it is given.
//!
//! Helpers, classes and the engine's globals are written by their names.

use std::collections::HashMap;

use super::helpers;
use super::ir::{Expr, Literal, Root, Slot, Stmt};
use crate::analysis::Namespace;
use crate::catalog::{self, LScriptGlobalKind};
use crate::source::ast::{Ast, BlockId, ExprId, ExprKind, FuncId, StmtKind, TableKey};
use crate::source::{self, Span};

/// Starts the name that stands for a slot while Luau's parser reads the template.
const SLOT: &str = "slot_";

thread_local! {
    static PARSED: std::cell::RefCell<HashMap<&'static str, Vec<Stmt>>> = Default::default();
}

pub fn statements(template: &'static str) -> Vec<Stmt> {
    PARSED
        .with_borrow_mut(|parsed| parsed.entry(template).or_insert_with(|| parse(template)).clone())
}

pub fn expression(template: &'static str) -> Expr {
    let parse = || parse(&format!("return {template}"));
    PARSED.with_borrow_mut(|parsed| match &parsed.entry(template).or_insert_with(parse)[..] {
        [Stmt::Return(value)] => value.clone(),
        _ => unreachable!("`{template}` is an expression"),
    })
}

fn parse(template: &str) -> Vec<Stmt> {
    let mut pieces = template.split('$');
    let mut code = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_at(if piece.starts_with("it") { 2 } else { 1 });
        let (how, rest) =
            rest.strip_prefix('<').and_then(|it| it.split_once('>')).unwrap_or(("", rest));
        let (optional, rest) = rest.strip_prefix('?').map_or(("", rest), |rest| ("optional", rest));
        code += &format!("{SLOT}{name}_{how}_{optional}{rest}");
    }
    match source::parse(&code) {
        Ok(ast) => block(&ast, ast[FuncId::MAIN].body),
        Err(error) => unreachable!("`{template}` is Luau: {}", error.message),
    }
}

fn block(ast: &Ast, id: BlockId) -> Vec<Stmt> {
    let convert = |id| expr(ast, id);
    let statements = ast[id].stmts.iter().map(|&stmt| match &ast[stmt].kind {
        StmtKind::Assign { targets, values } => {
            Stmt::Assign(convert(targets[0]), None, convert(values[0]))
        }
        &StmtKind::Compound { target, op, value } => {
            Stmt::Assign(convert(target), Some(op), convert(value))
        }
        StmtKind::Call(call) => Stmt::Call(convert(*call)),
        StmtKind::If { branches, otherwise } => Stmt::If(
            convert(branches[0].0),
            block(ast, branches[0].1),
            otherwise.map(|it| block(ast, it)).unwrap_or_default(),
        ),
        StmtKind::Return(values) => Stmt::Return(convert(values[0])),
        other => unreachable!("a template has no {other:?}"),
    });
    statements.collect()
}

fn expr(ast: &Ast, id: ExprId) -> Expr {
    let convert = |id| expr(ast, id);
    match &ast[id].kind {
        ExprKind::Nil => Expr::NIL,
        ExprKind::Bool(value) => Expr::bool(*value),
        ExprKind::Number(value) => {
            match ast.comments.iter().find(|it| it.start() == ast[id].span.end() + 1) {
                Some(&name) => spelled(ast, ast[id].span.to(name)),
                None => Expr::number(*value),
            }
        }
        ExprKind::String(text) => Expr::string(text),
        ExprKind::Name => name(ast.code(id)),
        ExprKind::Paren(inner) => convert(*inner),
        &ExprKind::Field { object, name, .. } => match (convert(object), ast.text(name)) {
            (Expr::GAME, "modchartSounds") => Expr::Root(Root::Registry(Namespace::Sound)),
            // A proxy gives nil for a static that has only a getter.
            (lib @ Expr::Root(Root::Class("openfl.Lib")), "application") => {
                class("Reflect").field("getProperty").call([lib, Expr::string("application")])
            }
            (owner, name) => owner.field(name),
        },
        &ExprKind::Index { object, key } => {
            Expr::Index(convert(object).into(), convert(key).into())
        }
        ExprKind::Call { callee, args } => {
            let arguments = args.iter().copied().map(convert).collect();
            match ast[*callee].kind {
                ExprKind::Field { object, name, colon: true } => {
                    Expr::Method(convert(object).into(), ast.text(name).into(), arguments)
                }
                _ => Expr::Call(convert(*callee).into(), arguments),
            }
        }
        ExprKind::Table(fields) => {
            let key = |key| match key {
                TableKey::Name(name) => Some(ast.text(name).to_owned()),
                _ => None,
            };
            Expr::Table(fields.iter().map(|it| (key(it.key), convert(it.value))).collect())
        }
        &ExprKind::Unary { op, operand } => Expr::Unary(op, convert(operand).into()),
        &ExprKind::Binary { op, left, right } => convert(left).binary(op, convert(right)),
        ExprKind::If { branches, otherwise } => {
            Expr::If([branches[0].0, branches[0].1, *otherwise].map(convert).into())
        }
        other => unreachable!("a template has no {other:?}"),
    }
}

fn spelled(ast: &Ast, span: Span) -> Expr {
    Expr::Literal(Literal::Spelled(ast.text(span).to_owned()))
}

fn name(name: &str) -> Expr {
    if let Some(slot) = name.strip_prefix(SLOT) {
        let parts: Vec<_> = slot.split('_').collect();
        return Expr::Slot(match parts[0].as_bytes() {
            b"it" => Slot::Subject,
            &[letter @ b'a'..=b'z'] => Slot::Given(usize::from(letter - b'a')),
            digit => Slot::Argument {
                index: usize::from(digit[0] - b'1'),
                how: parts[1].to_owned(),
                is_optional: !parts[2].is_empty(),
            },
        });
    }
    let given = catalog::lscript_global(name).filter(|it| it.kind != LScriptGlobalKind::Class);
    let luau = catalog::words("luau").iter().copied().find(|it| *it == name);
    match (name, helpers::find(name), given.map(|it| it.name).or(luau)) {
        ("game", ..) => Expr::GAME,
        ("global", ..) => Expr::Root(Root::Registry(Namespace::Variable)),
        (_, Some(helper), _) => Expr::Helper(helper),
        (_, _, Some(global)) => Expr::Global(global),
        _ => class(name),
    }
}

/// A class by its short name.
pub fn class(name: &str) -> Expr {
    let path = catalog::lscript_global(name).map(|given| given.ty);
    match path.or_else(|| catalog::parker_class_for(name)) {
        Some(path) => Expr::Root(Root::Class(path)),
        None => unreachable!("`{name}` is a class"),
    }
}
