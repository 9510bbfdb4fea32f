//! A Psych call's arguments, converted as the engine converts them.

use super::code::{Binding, Code};
use super::writer::Writer;
use crate::analysis::{Constant, PsychCall, Types};
use crate::catalog;
use crate::source::ast::{ExprId, ExprKind};

/// A Bool argument.
pub enum Flag {
    Known(bool),
    Computed(Code),
}

impl Writer<'_> {
    /// The value of an expression that no variable of the script has a part in.
    /// A constant local is not folded: it is there to be edited.
    pub fn literal(&self, expr: ExprId) -> Option<Constant> {
        let is_name = |part: ExprId| matches!(self.ast[part].kind, ExprKind::Name);
        let Some(name) = self.analysis.scopes.outside_name(self.ast.unwrapped(expr)) else {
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
        use crate::analysis::{Act, Namespace};
        let mut set_for_it =
            self.company.everyone().flat_map(|facts| facts.names(Namespace::Global, Act::Make));
        let mut computed = self
            .analysis
            .scopes
            .computed_globals
            .iter()
            .flat_map(|&key| self.analysis.patterns(key));
        !self.analysis.is_given(name)
            && catalog::lua_global(name).is_none()
            && !set_for_it.any(|pattern| pattern.matches(name))
            && !computed.any(|pattern| pattern.matches(name))
    }

    /// What a String parameter receives, if that is known. An omitted one counts as empty.
    pub fn word(&self, call: &PsychCall, index: usize) -> Option<String> {
        let Some(&arg) = call.args.get(index) else {
            let default = call.function.params.get(index).and_then(|param| param.default);
            return Some(
                default
                    .filter(|text| *text != "null")
                    .unwrap_or("")
                    .trim_matches(['\'', '"'])
                    .to_owned(),
            );
        };
        Some(match self.literal(arg)? {
            Constant::Nil => "0".to_owned(),
            Constant::Bool(value) => value.to_string(),
            Constant::Number(value) => value.to_string(),
            Constant::String(text) => text,
        })
    }

    pub fn flag(&mut self, call: &PsychCall, index: usize) -> Flag {
        let Some(&arg) = call.args.get(index) else {
            return Flag::Known(call.function.params[index].default == Some("true"));
        };
        let types = self.analysis.types(arg);
        match self.literal(arg) {
            Some(Constant::Bool(value)) => Flag::Known(value),
            Some(Constant::Nil) => Flag::Known(false),
            Some(Constant::Number(value)) => Flag::Known(value.abs() >= 1.0),
            Some(Constant::String(text)) => {
                Flag::Known(text.parse::<f64>().is_ok_and(|n| n.abs() >= 1.0))
            }
            None if !types.may_be(Types::BOOLEAN) => Flag::Computed(Code::new(
                format!("Std.int({}) ~= 0", self.code(arg)),
                Binding::Comparison,
            )),
            None if types.may_be(Types::NIL)
                && call.function.params[index].default == Some("true") =>
            {
                Flag::Computed(self.code(arg).or("false"))
            }
            None => Flag::Computed(self.code(arg)),
        }
    }

    /// An argument for an engine parameter of the same type, or the default of an omitted one.
    pub fn argument(&mut self, call: &PsychCall, index: usize) -> Code {
        let param = &call.function.params[index];
        if param.ty == "Bool" {
            return match self.flag(call, index) {
                Flag::Known(value) => Code::literal(value.to_string()),
                Flag::Computed(code) => code,
            };
        }
        let is_number = matches!(param.ty, "Int" | "Float");
        let Some(&arg) = call.args.get(index) else {
            return Code::literal(match param.default {
                None if is_number => "0".to_owned(),
                None | Some("null") => "nil".to_owned(),
                Some("FlxMath.MAX_VALUE_INT") => i32::MAX.to_string(),
                Some(text) if text.starts_with(['\'', '"']) => {
                    self.quoted(text.trim_matches(['\'', '"']))
                }
                Some(number) => number.to_owned(),
            });
        };
        let types = self.analysis.types(arg);
        let has_default = param.default.is_some_and(|default| default != "0");
        match self.literal(arg) {
            Some(Constant::Nil) => {
                Code::literal(if param.ty == "String" { self.quoted("0") } else { "0".to_owned() })
            }
            None if types.may_be(Types::NIL)
                && (has_default || !is_number && !types.may_be(Types::BOOLEAN)) =>
            {
                self.code(arg).or("0")
            }
            _ => self.code(arg),
        }
    }

    /// A numeric argument that Luau calculates with, or whose engine parameter has another default.
    pub fn number(&mut self, call: &PsychCall, index: usize) -> Code {
        match call.args.get(index) {
            Some(&arg) => self.number_of(arg),
            None => self.argument(call, index),
        }
    }

    pub fn number_of(&mut self, expr: ExprId) -> Code {
        let types = self.analysis.types(expr);
        match self.literal(expr) {
            Some(Constant::Nil) => Code::literal("0"),
            Some(Constant::String(text)) => Code::literal(
                text.trim()
                    .parse::<f64>()
                    .ok()
                    .filter(|n| n.is_finite())
                    .unwrap_or(0.0)
                    .to_string(),
            ),
            _ if types.may_be(Types::STRING) => {
                Code::prefix(format!("tonumber({})", self.code(expr))).or("0")
            }
            _ if types.may_be(Types::NIL) => self.code(expr).or("0"),
            _ => self.code(expr),
        }
    }

    /// An Int argument for an engine parameter that would keep the fraction.
    pub fn integer(&mut self, call: &PsychCall, index: usize) -> Code {
        let code = self.argument(call, index);
        if let Ok(number) = code.text.parse::<f64>()
            && number.is_finite()
        {
            return Code::literal(number.trunc().to_string());
        }
        let is_whole = |&arg: &ExprId| {
            self.analysis.constant_number(arg).is_some_and(|n| n.fract() == 0.0)
                || self.analysis.engine_type(arg) == crate::analysis::Ty::Int
        };
        match call.args.get(index).is_none_or(is_whole) {
            true => code,
            false => Code::prefix(format!("Std.int({code})")),
        }
    }

    /// A String argument that Luau works on.
    pub fn text(&mut self, call: &PsychCall, index: usize) -> Code {
        match (self.word(call, index), call.args.get(index)) {
            (_, Some(&arg)) if self.analysis.types(arg) == Types::STRING => self.code(arg),
            (None, Some(&arg)) => Code::prefix(format!("tostring({})", self.stored(arg))),
            (word, _) => Code::literal(self.quoted(&word.unwrap_or_default())),
        }
    }

    /// A value with 0 for nil, which would drop out of a table or reach a method as null.
    pub fn goal(&mut self, expr: ExprId) -> Code {
        let code = self.code(expr);
        if self.analysis.types(expr).may_be(Types::NIL) { code.or("0") } else { code }
    }

    /// A value as a field receives it.
    fn stored(&mut self, expr: ExprId) -> Code {
        let types = self.analysis.types(expr);
        let code = self.code(expr);
        if types.may_be(Types::NIL) && !types.may_be(Types::BOOLEAN) { code.or("0") } else { code }
    }

    /// A colour as the signed number that the engine needs, with its hex digits still in view.
    pub fn color(&mut self, call: &PsychCall, index: usize) -> Code {
        let word = self.word(call, index);
        let is_hex = |digits: &str| {
            !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let digits = word.as_deref().and_then(|word| match word.strip_prefix("0x") {
            Some(digits) => (is_hex(digits) && digits.len() <= 8).then(|| digits.to_owned()),
            None => (is_hex(word) && word.len() == 6).then(|| format!("FF{word}")),
        });
        match (digits, word) {
            (Some(digits), _) => signed_color(&digits),
            (_, Some(word)) => {
                Code::prefix(format!("{}({})", self.helper("hexColor"), self.quoted(&word)))
            }
            _ => Code::prefix(format!(
                "{}({})",
                self.helper("hexColor"),
                self.code(call.args[index])
            )),
        }
    }

    pub fn ease(&mut self, call: &PsychCall, index: usize) -> Code {
        match self.known_ease(call, index) {
            Some(ease) => Code::prefix(format!("FlxEase.{ease}")),
            None => Code::prefix(format!(
                "{}({})",
                self.helper("easeNamed"),
                self.code(call.args[index])
            )),
        }
    }

    pub fn known_ease(&self, call: &PsychCall, index: usize) -> Option<&'static str> {
        self.word(call, index).map(|word| ease_named(&word))
    }
}

pub fn ease_named(word: &str) -> &'static str {
    match catalog::eases().find(|ease| ease.eq_ignore_ascii_case(word.trim())) {
        Some("smoothStepOut") => "smoothStepInOut",
        found => found.unwrap_or("linear"),
    }
}

pub fn signed_color(digits: &str) -> Code {
    match u32::from_str_radix(digits, 16).is_ok_and(|value| value >= 1 << 31) {
        true => Code::new(format!("0x{digits} - 2^32"), Binding::Sum),
        false => Code::literal(format!("0x{digits}")),
    }
}
