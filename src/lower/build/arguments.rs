//! A Psych call's arguments, converted as the engine converts them.

use super::Builder;
use crate::analysis::{Act, Constant, Namespace, Pattern, Piece, PsychCall, Types};
use crate::catalog;
use crate::lower::ir::{Expr, Literal};
use crate::lower::template;
use crate::source::ast::{BinaryOp, ExprId, ExprKind};

impl Builder<'_> {
    /// The value of an expression that no variable of the script has a part in.
    /// A constant local is not folded: it is there to be edited.
    pub fn literal(&self, expr: ExprId) -> Option<Constant> {
        let Some(name) = self.analysis.scopes.outside_name(self.ast.unwrapped(expr)) else {
            let is_name = |part: ExprId| matches!(self.ast[part].kind, ExprKind::Name);
            return self
                .analysis
                .constant(expr)
                .filter(|_| !self.ast.descendants(expr).any(is_name));
        };
        match catalog::lua_global(name).and_then(|global| global.lscript?.strip_prefix('\'')) {
            Some(ease) => Some(Constant::String(ease.trim_end_matches('\'').to_owned())),
            None => self.is_always_nil(name).then_some(Constant::Nil),
        }
    }

    fn is_always_nil(&self, name: &str) -> bool {
        let computed = self.analysis.scopes.computed_globals.iter();
        !self.analysis.is_given(name)
            && catalog::lua_global(name).is_none()
            && self.giver_of(name).is_none()
            && !self.script.is_global_shared(name)
            && !self
                .script
                .everyone()
                .flat_map(|it| it.names(Namespace::Global, Act::Make))
                .any(|it| it.matches(name))
            && !computed.flat_map(|&key| self.analysis.patterns(key)).any(|it| it.matches(name))
    }

    /// What a String parameter receives, if that is known. An omitted one counts as empty.
    pub fn word(&self, call: &PsychCall, index: usize) -> Option<String> {
        let Some(&arg) = call.args.get(index) else {
            let default = call.params().get(index).and_then(|param| param.default);
            return Some(
                default.filter(|it| *it != "null").unwrap_or("").trim_matches(['\'', '"']).into(),
            );
        };
        Some(match self.literal(arg)? {
            Constant::Nil => "0".to_owned(),
            Constant::Bool(value) => value.to_string(),
            Constant::Number(value) => value.to_string(),
            Constant::String(text) => text,
        })
    }

    /// A String argument as text and holes.
    pub fn pieces(&self, call: &PsychCall, index: usize) -> Vec<Piece> {
        match self.word(call, index) {
            Some(word) => vec![Piece::Text(word)],
            None => self.analysis.template(call.args[index]),
        }
    }

    /// Every string that the argument can be.
    pub fn patterns(&self, call: &PsychCall, index: usize) -> Vec<Pattern> {
        self.analysis.patterns_of(&self.pieces(call, index))
    }

    /// The string that the pieces make.
    pub fn joined(&mut self, pieces: &[Piece]) -> Expr {
        let parts = pieces.iter().rev().map(|piece| match piece {
            Piece::Text(text) => Expr::string(text),
            Piece::Hole(hole) => self.source(*hole),
        });
        parts.reduce(|rest, first| first.binary(BinaryOp::Concat, rest)).unwrap_or(Expr::string(""))
    }

    /// What a Bool parameter receives, if that is known.
    pub fn flag(&self, call: &PsychCall, index: usize) -> Option<bool> {
        let Some(&arg) = call.args.get(index) else {
            return Some(call.params()[index].default == Some("true"));
        };
        Some(match self.literal(arg)? {
            Constant::Bool(value) => value,
            Constant::Nil => false,
            Constant::Number(value) => value.abs() >= 1.0,
            Constant::String(text) => leading_number(&text).abs() >= 1.0,
        })
    }

    fn boolean(&mut self, call: &PsychCall, index: usize) -> Expr {
        if let Some(known) = self.flag(call, index) {
            return Expr::bool(known);
        }
        let (types, value) = (self.analysis.types(call.args[index]), self.source(call.args[index]));
        if !types.may_be(Types::BOOLEAN) {
            to_int(value).binary(BinaryOp::NotEqual, Expr::number(0.0))
        } else if types.may_be(Types::NIL) && call.params()[index].default == Some("true") {
            value.binary(BinaryOp::Or, Expr::bool(false))
        } else {
            value
        }
    }

    /// An argument for an engine parameter of the same type, or the default of an omitted one.
    pub fn argument(&mut self, call: &PsychCall, index: usize) -> Expr {
        let param = &call.params()[index];
        if param.ty == "Bool" {
            return self.boolean(call, index);
        }
        let is_number = matches!(param.ty, "Int" | "Float");
        let Some(&arg) = call.args.get(index) else {
            return match param.default {
                None if is_number => Expr::number(0.0),
                None | Some("null") => Expr::NIL,
                Some(default) => template::expression(default),
            };
        };
        let (types, has_default) =
            (self.analysis.types(arg), param.default.is_some_and(|it| it != "0"));
        match self.literal(arg) {
            Some(Constant::Nil) if param.ty == "String" => Expr::string("0"),
            Some(Constant::Nil) => Expr::number(0.0),
            None if has_default || !is_number && !types.may_be(Types::BOOLEAN) => self.or_zero(arg),
            _ => self.source(arg),
        }
    }

    /// A value with 0 for nil, which would drop out of a table or reach a method as null.
    pub fn or_zero(&mut self, expr: ExprId) -> Expr {
        match self.literal(expr) {
            Some(Constant::Nil) => Expr::number(0.0),
            None if self.analysis.types(expr).may_be(Types::NIL) => self.source(expr).or_zero(),
            _ => self.source(expr),
        }
    }

    /// A numeric argument that Luau calculates with.
    pub fn number(&mut self, call: &PsychCall, index: usize) -> Expr {
        let Some(&arg) = call.args.get(index) else { return self.argument(call, index) };
        match self.literal(arg) {
            Some(Constant::String(text)) => Expr::number(leading_number(&text)),
            _ if self.is_number(arg) => self.or_zero(arg),
            _ => Expr::Helper("toNumber").call([self.source(arg)]),
        }
    }

    pub fn is_number(&self, expr: ExprId) -> bool {
        self.literal(expr) == Some(Constant::Nil)
            || !self.analysis.types(expr).may_be(Types::STRING | Types::BOOLEAN | Types::TABLE)
    }

    /// An Int argument for an engine parameter that would keep the fraction.
    pub fn integer(&mut self, call: &PsychCall, index: usize) -> Expr {
        match call.args.get(index).map(|&arg| (arg, self.literal(arg))) {
            Some((_, Some(Constant::Number(number)))) => Expr::number(number.trunc()),
            Some((_, Some(Constant::String(text)))) => Expr::number(leading_number(&text).trunc()),
            Some((arg, None)) if !self.analysis.is_whole(arg) => to_int(self.source(arg)),
            _ => self.argument(call, index),
        }
    }

    /// A String argument that Luau works on.
    pub fn text(&mut self, call: &PsychCall, index: usize) -> Expr {
        match (
            self.word(call, index),
            call.args.get(index).map(|&it| (it, self.analysis.types(it))),
        ) {
            (_, Some((arg, Types::STRING))) => self.source(arg),
            (None, Some((arg, types))) => {
                let value =
                    if types.may_be(Types::BOOLEAN) { self.source(arg) } else { self.or_zero(arg) };
                Expr::Global("tostring").call([value])
            }
            (word, _) => Expr::string(word.unwrap_or_default()),
        }
    }

    /// A colour as the signed number that the engine needs, with its hex digits still in view.
    pub fn color(&mut self, call: &PsychCall, index: usize) -> Expr {
        let is_hex = |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_hexdigit());
        let Some(word) = self.word(call, index) else {
            return Expr::Helper("hexColor").call([self.source(call.args[index])]);
        };
        match word.strip_prefix("0x") {
            Some(digits) if is_hex(digits) && digits.len() <= 8 => signed_color(digits),
            None if is_hex(&word) && word.len() == 6 => signed_color(&format!("FF{word}")),
            _ => Expr::Helper("hexColor").call([Expr::string(word)]),
        }
    }
}

/// The engine reads the number that a text starts with, and so does `Std.int`.
pub fn to_int(value: Expr) -> Expr {
    template::class("Std").field("int").call([value])
}

/// `3x` is 3, and a text that starts with no number is 0.
pub fn leading_number(text: &str) -> f64 {
    let starts = text.trim().char_indices().map(|(at, c)| &text.trim()[..at + c.len_utf8()]);
    starts
        .take(32)
        .filter_map(|it| it.parse().ok())
        .filter(|it: &f64| it.is_finite())
        .last()
        .unwrap_or(0.0)
}

pub fn signed_color(digits: &str) -> Expr {
    let color = Expr::Literal(Literal::Spelled(format!("0x{digits}")));
    match u32::from_str_radix(digits, 16).is_ok_and(|value| value >= 1 << 31) {
        true => color.binary(BinaryOp::Subtract, template::expression("2^32")),
        false => color,
    }
}
