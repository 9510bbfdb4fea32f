//! Embedded Haxe. Plain assignments to the song's fields become Luau. All else stays Haxe, and runs
//! in the interpreter that the engine shares among all scripts.

use crate::analysis::{Piece, PsychCall, Ty, Types};
use crate::catalog::Reflect;
use crate::hscript::{self, ExprKind};
use crate::lower::build::{Builder, Lowering, Place, signed_color};
use crate::lower::ir::{Expr, Stmt};
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::source::ast::{BinaryOp, ExprId, UnaryOp};
use crate::source::is_identifier;

/// Starts the name that stands for a Lua number while the Haxe is parsed.
const HOLE: &str = "lscriptcHole";

pub fn run<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    match b.is_statement(call) {
        true => translate(b, call).map_or_else(|| b.expand(call, "interpreter:execute($1)"), Ok),
        false => b.expand(call, "= plain(interpreter:execute($1))"),
    }
}

pub fn add_library<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let Some((name, package)) = b.word(call, 0).zip(b.word(call, 1)) else {
        return refuse(
            ReasonKind::Haxe,
            "the class of `addHaxeLibrary` is only known while playing",
        );
    };
    let path = if package.is_empty() { name.clone() } else { format!("{package}.{name}") };
    let given = [Expr::string(&name), Expr::string(path)];
    // Haxe code has no way to spell a variable such as `flixel.FlxG`.
    let template = if is_identifier(&name) { "addHaxeClass($a, $b)" } else { "" };
    b.expand_on(call, template, Some(Place::new(Expr::NIL)), &given)
}

fn translate<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> Option<Lowering> {
    let (mut code, mut holes) = (String::new(), Vec::new());
    for piece in b.pieces(call, 0) {
        match piece {
            Piece::Text(text)
                if text.contains(HOLE) || text.contains("//") || text.contains("/*") =>
            {
                return None;
            }
            Piece::Text(text) => code += &text,
            Piece::Hole(hole) if b.analysis.types(hole) != Types::NUMBER => return None,
            Piece::Hole(hole) => {
                code += &format!("{HOLE}{}_", holes.len());
                holes.push(hole);
            }
        }
    }
    let tree = hscript::parse(&code).ok()?;
    let statements =
        if matches!(tree.kind, ExprKind::Block(_)) { tree.children() } else { vec![&tree] };
    let mut translator = Translator { b, call, code: &code, holes };
    let stmts =
        statements.into_iter().map(|it| translator.statement(it)).collect::<Option<Vec<_>>>()?;
    let guards: Vec<_> = stmts
        .iter()
        .filter_map(|it| it.children().first().copied())
        .flat_map(Expr::guards)
        .collect();
    // A missing object ends the Haxe code, so only a lone statement can do with a guard.
    (stmts.len() == 1 || !stmts.is_empty() && guards.is_empty())
        .then_some(Lowering::Steps { guards, stmts })
}

struct Translator<'t, 'a> {
    b: &'t mut Builder<'a>,
    call: &'t PsychCall<'a>,
    code: &'t str,
    holes: Vec<ExprId>,
}

fn arithmetic(op: &str) -> Option<BinaryOp> {
    use BinaryOp::{Add, Divide, Multiply, Subtract};
    [Add, Subtract, Multiply, Divide].get("+-*/".find(op).filter(|_| op.len() == 1)?).copied()
}

/// Numbers of all kinds are one type here.
fn plain_type(ty: Ty) -> Option<Ty> {
    Some(if ty.is_number() { Ty::Float } else { ty })
        .filter(|ty| matches!(ty, Ty::Float | Ty::Bool | Ty::String))
}

impl Translator<'_, '_> {
    fn statement(&mut self, expr: &hscript::Expr) -> Option<Stmt> {
        let ExprKind::Binary(op, target, value) = &expr.kind else { return None };
        let (target, (value, ty)) = (self.place(target)?, self.value(value)?);
        let op = match op.strip_suffix('=')? {
            "" => None,
            op => Some(arithmetic(op).filter(|_| ty == Ty::Float)?),
        };
        let fits = plain_type(target.ty) == Some(ty) && target.member?.is_writable();
        fits.then(|| Stmt::Assign(target.expr.unmarked(), op, value))
    }

    fn place(&mut self, expr: &hscript::Expr) -> Option<Place> {
        match &expr.kind {
            ExprKind::Name(name) if &**name == "game" && !self.b.target.is_state => {
                Some(self.b.game())
            }
            ExprKind::Field(owner, name) => {
                let place = self.place(owner)?.field(name, self.b.moment(self.call));
                place
                    .member
                    .is_some_and(|it| it.is_field() && it.reflect == Reflect::Yes)
                    .then_some(place)
            }
            _ => None,
        }
    }

    fn value(&mut self, expr: &hscript::Expr) -> Option<(Expr, Ty)> {
        let mut number =
            |expr| self.value(expr).filter(|(_, ty)| *ty == Ty::Float).map(|(value, _)| value);
        Some(match &expr.kind {
            ExprKind::Group(inner) => return self.value(inner),
            ExprKind::Prefix("-", operand) => {
                (Expr::Unary(UnaryOp::Negate, number(operand)?.into()), Ty::Float)
            }
            ExprKind::Binary(op, left, right) => {
                (number(left)?.binary(arithmetic(op)?, number(right)?), Ty::Float)
            }
            ExprKind::Number(value) => match self.code[expr.span.range()].strip_prefix("0x") {
                Some(digits) => {
                    (Some(digits).filter(|it| it.len() <= 8).map(signed_color)?, Ty::Float)
                }
                None => (Expr::number(*value), Ty::Float),
            },
            ExprKind::String(text) if !text.contains(HOLE) => (Expr::string(text), Ty::String),
            ExprKind::Name(name) if matches!(&**name, "true" | "false") => {
                (Expr::bool(&**name == "true"), Ty::Bool)
            }
            ExprKind::Name(name) => {
                let position: usize = name.strip_prefix(HOLE)?.strip_suffix('_')?.parse().ok()?;
                (self.b.source(*self.holes.get(position)?), Ty::Float)
            }
            _ => {
                let place = self.place(expr).filter(|it| it.expr.guards_and_self().is_empty())?;
                (place.expr, plain_type(place.ty)?)
            }
        })
    }
}
