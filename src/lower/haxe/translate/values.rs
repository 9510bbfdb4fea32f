//! Haxe expressions.

use super::{HOLE, Hole, Translated, Translator, Value, describe, slot};
use crate::analysis::Ty;
use crate::catalog::{self, Reflect};
use crate::hscript::{self, Expr, ExprKind};
use crate::lower::arguments::signed_color;
use crate::lower::code::{Binding, Code};
use crate::lower::places::Place;
use crate::source::quote;

impl Translator<'_> {
    pub fn values(&mut self, exprs: &[Expr]) -> Translated<Vec<String>> {
        exprs.iter().map(|expr| Ok(self.value(expr)?.code.text)).collect()
    }

    pub fn value(&mut self, expr: &Expr) -> Translated<Value> {
        Ok(match &expr.kind {
            ExprKind::Number(number) => match self.source[expr.span.range()].strip_prefix("0x") {
                Some(digits) if digits.len() <= 8 => Value::new(signed_color(digits), Ty::Int),
                _ => Value::new(Code::literal(number.to_string()), Ty::Float),
            },
            ExprKind::String(text) => Value::new(self.string(text), Ty::String),
            ExprKind::Name(name) => self.name(name)?,
            ExprKind::Group(inner) => self.value(inner)?,
            ExprKind::Field(owner, name) => {
                match self.value(owner).and_then(|owner| self.field(owner, name))? {
                    Value { ty: Ty::Method(..) | Ty::Callback, .. } => {
                        return Err(format!("it hands over the function `{name}`"));
                    }
                    field => field,
                }
            }
            ExprKind::Index(list, key) => self.index(list, key)?,
            ExprKind::Binary(op, left, right) => self.operation(op, left, right)?,
            ExprKind::Prefix("-", operand) => Value::new(
                Code::new(
                    format!("-{}", self.value(operand)?.code.at_least(Binding::Literal)),
                    Binding::Unary,
                ),
                Ty::Float,
            ),
            ExprKind::Prefix("!", operand) => Value::new(
                Code::new(
                    format!("not {}", self.value(operand)?.code.at_least(Binding::Unary)),
                    Binding::Unary,
                ),
                Ty::Bool,
            ),
            ExprKind::Ternary(condition, then, otherwise) => {
                let outer = self.snippet.guards.len();
                let (condition, then, otherwise) =
                    (self.value(condition)?, self.value(then)?, self.value(otherwise)?);
                self.snippet.guards.truncate(outer);
                Value::new(
                    Code::new(
                        format!("if {} then {} else {}", condition.code, then.code, otherwise.code),
                        Binding::Conditional,
                    ),
                    then.ty,
                )
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments)?,
            ExprKind::New(name, arguments) => {
                let class =
                    self.class(name).ok_or_else(|| format!("the class `{name}` may not exist"))?;
                let ty = class
                    .ty
                    .member("new")
                    .map_or(Ty::Unknown, |(_, constructor)| constructor.result());
                Value::new(
                    Code::prefix(format!(
                        "{}:new({})",
                        class.code,
                        self.values(arguments)?.join(", ")
                    )),
                    ty,
                )
            }
            ExprKind::Array(items) if items.is_empty() => Value::new(
                Code::prefix(format!("Json.parse({})", self.string("[]"))),
                Ty::Array(""),
            ),
            ExprKind::Array(items) => Value::new(
                Code::literal(format!("{{ {} }}", self.values(items)?.join(", "))),
                Ty::Array(""),
            ),
            ExprKind::Object(fields) if !fields.is_empty() => self.record(fields)?,
            _ => return Err(describe(expr)),
        })
    }

    /// A string's value, with the Lua values that were joined into it.
    fn string(&self, text: &str) -> Code {
        let mut pieces = text.split(HOLE);
        let mut parts: Vec<_> = pieces
            .next()
            .filter(|first| !first.is_empty() || !text.contains(HOLE))
            .map(|first| quote(first, self.surroundings.mark))
            .into_iter()
            .collect();
        for (number, rest) in pieces.filter_map(|piece| piece.split_once('_')) {
            parts.push(slot("hole", number));
            parts.extend((!rest.is_empty()).then(|| quote(rest, self.surroundings.mark)));
        }
        Code::new(
            parts.join(" .. "),
            if parts.len() > 1 { Binding::Concat } else { Binding::Literal },
        )
    }

    fn name(&mut self, name: &str) -> Translated<Value> {
        if name.contains(HOLE) {
            let number =
                name.strip_prefix(HOLE).and_then(|rest| rest.strip_suffix('_')).unwrap_or_default();
            let hole = slot("hole", number);
            return match number
                .parse()
                .ok()
                .and_then(|number: usize| self.surroundings.holes.get(number))
            {
                Some(Hole::Number) => Ok(Value::new(Code::literal(hole), Ty::Float)),
                Some(Hole::Numeral) => {
                    Ok(Value::new(Code::prefix(format!("tonumber({hole})")), Ty::Float))
                }
                Some(Hole::Boolean) => Ok(Value::new(
                    Code::new(format!("{hole} == {}", self.string("true")), Binding::Comparison),
                    Ty::Bool,
                )),
                _ => Err("a part of it is only known while playing".to_owned()),
            };
        }
        Ok(match (name, self.locals.get(name)) {
            (_, Some(&ty)) => Value::new(Code::prefix(slot("variable", name)), ty),
            ("null", _) => Value::new(Code::literal("nil"), Ty::Unknown),
            ("true" | "false", _) => Value::new(Code::literal(name), Ty::Bool),
            ("game", _) => Value::new(Code::prefix("game"), self.surroundings.game.ty),
            _ => self.class(name).unwrap_or_else(|| {
                self.snippet.shared.push(name.to_owned());
                Value::maybe(slot("variable", name), Ty::Unknown)
            }),
        })
    }

    fn class(&self, name: &str) -> Option<Value> {
        let added = self
            .surroundings
            .classes
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, path)| path.as_str());
        let preset = || {
            catalog::words("haxe-preset")
                .iter()
                .find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
        };
        let path = added.or_else(preset).or(name.contains('.').then_some(name))?;
        let ty = catalog::class(path).map_or(Ty::Unknown, Ty::Class);
        catalog::is_importable(path).then(|| Value::new(Code::prefix(slot("class", path)), ty))
    }

    /// The code of a value that something is reached from.
    fn owner(&mut self, value: &Value) -> String {
        let code = value.code.at_least(Binding::Prefix);
        if value.may_be_nil && !self.snippet.guards.contains(&code) {
            self.snippet.guards.push(code.clone());
        }
        code
    }

    pub fn field(&mut self, owner: Value, name: &str) -> Translated<Value> {
        let code = self.owner(&owner);
        if name.contains(HOLE) {
            return Ok(Value::maybe(format!("{code}[{}]", self.string(name)), Ty::Unknown));
        }
        if matches!(owner.ty, Ty::String | Ty::Map(_)) || owner.code.binding == Binding::Literal {
            return Err(format!("Luau's strings and tables have no `{name}`"));
        }
        let place = Place::sure(code, owner.ty).field(
            name,
            &quote(name, self.surroundings.mark),
            self.surroundings.moment,
        );
        let is_missing = owner.ty.surely_lacks(name)
            || place.member.is_none() && matches!(owner.ty, Ty::Class(_))
            || place.member.is_none() && owner.ty == self.surroundings.game.ty;
        if is_missing || place.member.is_some_and(|member| member.reflect == Reflect::No) {
            return Err(format!("a proxy cannot reach `{name}`"));
        }
        Ok(Value { may_be_nil: !place.is_sure(), ..Value::new(Code::prefix(place.code), place.ty) })
    }

    fn index(&mut self, list: &Expr, key: &Expr) -> Translated<Value> {
        let (list, key) = (self.value(list)?, self.value(key)?);
        let position = match (list.ty, key.ty, key.code.text.parse::<i64>()) {
            (Ty::Map(_), ..) | (_, Ty::String, _) => key.code.text,
            (_, _, Ok(number)) => number.saturating_add(1).to_string(),
            (Ty::Array(_), ..) | (_, Ty::Int | Ty::Float, _) => {
                format!("{} + 1", key.code.at_least(Binding::Sum))
            }
            _ => return Err("it indexes something that may be an array or a map".to_owned()),
        };
        Ok(Value::maybe(format!("{}[{position}]", self.owner(&list)), list.ty.element()))
    }

    fn operation(&mut self, op: &str, left: &Expr, right: &Expr) -> Translated<Value> {
        let (left, outer) = (self.value(left)?, self.snippet.guards.len());
        let right = self.value(right)?;
        let is_text = left.ty == Ty::String || right.ty == Ty::String;
        let (lua, binding, ty) = match op {
            "+" if is_text => ("..", Binding::Concat, Ty::String),
            "+" if !left.ty.is_number() && !right.ty.is_number() => {
                return Err("its `+` may add or join".to_owned());
            }
            "+" | "-" => (op, Binding::Sum, Ty::Float),
            "*" | "/" => (op, Binding::Product, Ty::Float),
            "%" => {
                return Ok(Value::new(
                    Code::prefix(format!("math.fmod({}, {})", left.code, right.code)),
                    Ty::Float,
                ));
            }
            "==" | "<" | ">" | "<=" | ">=" => (op, Binding::Comparison, Ty::Bool),
            "!=" => ("~=", Binding::Comparison, Ty::Bool),
            "&&" | "||" => {
                self.snippet.guards.truncate(outer);
                if op == "&&" {
                    ("and", Binding::And, Ty::Bool)
                } else {
                    ("or", Binding::Or, Ty::Bool)
                }
            }
            _ => return Err(format!("it uses `{op}` in an expression")),
        };
        let operand = |value: &Value, needed| match lua == ".." && value.ty != Ty::String {
            true => format!("Std.string({})", value.code),
            false => value.code.at_least(needed),
        };
        Ok(Value::new(
            Code::new(
                format!("{} {lua} {}", operand(&left, binding), operand(&right, binding.tighter())),
                binding,
            ),
            ty,
        ))
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr]) -> Translated<Value> {
        let list = self.values(arguments)?.join(", ");
        let (owner, name) = match &callee.kind {
            ExprKind::Name(name) if &**name == "getVar" => {
                return Ok(Value::maybe(format!("global[{list}]"), Ty::Unknown));
            }
            ExprKind::Field(owner, name) if !name.contains(HOLE) => (self.value(owner)?, &**name),
            _ => return Err("it calls a function of the interpreter".to_owned()),
        };
        let (code, method) = (self.owner(&owner), owner.ty.member(name));
        let is_string_method = matches!(
            name,
            "toLowerCase" | "toUpperCase" | "split" | "substr" | "substring" | "charAt"
        );
        let is_point = owner.ty == Ty::Unknown && is_point_of_a_sprite(&code);
        match (owner.ty, name) {
            (Ty::Map(_), "get") => Ok(Value::maybe(format!("{code}[{list}]"), owner.ty.element())),
            (Ty::Map(_), "exists") => Ok(Value::new(
                Code::new(format!("{code}[{list}] ~= nil"), Binding::Comparison),
                Ty::Bool,
            )),
            (Ty::Class(class), _)
                if class.path == "Math"
                    && catalog::words("luau.math").contains(&name)
                    && name != "round"
                    && name != "random" =>
            {
                Ok(Value::new(Code::prefix(format!("math.{name}({list})")), Ty::Float))
            }
            (Ty::Map(_) | Ty::String, _) | (Ty::Unknown, "get" | "set" | "exists" | "push")
                if !is_point =>
            {
                Err(format!("a proxy may lack `{name}`"))
            }
            _ if is_string_method || owner.code.binding == Binding::Literal => {
                Err(format!("Luau's strings and tables have no `{name}`"))
            }
            _ if method.is_some_and(|(member, _)| member.reflect == Reflect::No)
                || method.is_none() && matches!(owner.ty, Ty::Class(_)) =>
            {
                Err(format!("a proxy cannot reach `{name}`"))
            }
            (owner, _) => {
                let separator = if matches!(owner, Ty::Class(_)) { '.' } else { ':' };
                let result = method.map_or(Ty::Unknown, |(_, ty)| ty.result());
                // Only a lookup can be repeated in a guard.
                Ok(Value {
                    may_be_nil: name == "getLuaObject",
                    ..Value::maybe(format!("{code}{separator}{name}({list})"), result)
                })
            }
        }
    }

    /// A proxy under a name in a table does not reach the engine, so only plain values may.
    fn record(&mut self, fields: &[(hscript::Name, Expr)]) -> Translated<Value> {
        let mut entries = Vec::new();
        for (name, value) in fields {
            let value = self.value(value)?;
            if !(value.ty.is_number() || matches!(value.ty, Ty::String | Ty::Bool))
                || name.contains(HOLE)
            {
                return Err(format!("`{name}` may hold an object, which would be lost in a table"));
            }
            let key = if crate::source::is_identifier(name) {
                name.to_string()
            } else {
                format!("[{}]", self.string(name))
            };
            entries.push(format!("{key} = {}", value.code));
        }
        Ok(Value::new(Code::literal(format!("{{ {} }}", entries.join(", "))), Ty::Unknown))
    }
}

/// Whether the last field of this code is one of a sprite's points, whose `set` is no map's.
fn is_point_of_a_sprite(code: &str) -> bool {
    let field = code.rsplit_once('.').map(|(_, field)| field);
    let member =
        field.and_then(|name| Ty::Object(catalog::class("flixel.FlxSprite")?, "").member(name));
    matches!(member, Some((_, Ty::Object(class, _))) if class.path == "flixel.math.FlxBasePoint")
}
