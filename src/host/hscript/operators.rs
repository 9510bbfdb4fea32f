//! Operators and assignment, on hxcpp's dynamic values.

use std::cmp::Ordering;

use super::eval::{Evaluated, Frame, fail};
use crate::host::library::map;
use crate::host::library::reflection::{compare, is_of_type};
use crate::host::{Host, Kind, Obj, Outcome, Thrown, Value};
use crate::hscript::{Expr, ExprKind};

/// A condition is `== true`, so an object or a string is false.
pub fn is_true(value: &Value) -> bool {
    value.equals(&true.into())
}

fn combine(host: &Host, operator: &str, a: &Value, b: &Value) -> Outcome<Value> {
    let order = || compare(a, b);
    let shift = || b.int() as u32;
    Ok(match operator {
        "+" if a.as_str().is_some() || b.as_str().is_some() => {
            host.new_text([&*a.text(), &*b.text()].concat())?.into()
        }
        "+" => (a.number() + b.number()).into(),
        "-" => (a.number() - b.number()).into(),
        "*" => (a.number() * b.number()).into(),
        "/" => (a.number() / b.number()).into(),
        "%" => (a.number() % b.number()).into(),
        "&" => (a.int() & b.int()).into(),
        "|" => (a.int() | b.int()).into(),
        "^" => (a.int() ^ b.int()).into(),
        "<<" => a.int().wrapping_shl(shift()).into(),
        ">>" => a.int().wrapping_shr(shift()).into(),
        ">>>" => ((a.int() as u32).wrapping_shr(shift()) as i32).into(),
        "==" => a.equals(b).into(),
        "!=" => a.differs_from(b).into(),
        "<" => order().is_some_and(Ordering::is_lt).into(),
        "<=" => order().is_some_and(Ordering::is_le).into(),
        ">" => order().is_some_and(Ordering::is_gt).into(),
        ">=" => order().is_some_and(Ordering::is_ge).into(),
        "is" => is_of_type(a, b).into(),
        "..." => host.iterator((a.int()..b.int()).map(Value::from)).into(),
        _ => return Err(Thrown::exception(format!("EInvalidOp({operator})"))),
    })
}

/// What can be assigned to, with its parts evaluated.
enum Place<'e> {
    Variable(&'e str),
    Field(Value, &'e str),
    Element(Value, Value),
}

impl Frame<'_> {
    pub fn binary(&mut self, operator: &str, left: &Expr, right: &Expr) -> Evaluated {
        match operator {
            "&&" => Ok((self.test(left)? && self.test(right)?).into()),
            "||" => Ok((self.test(left)? || self.test(right)?).into()),
            "=" => {
                let value = self.eval(right)?;
                let place = self.place(left, operator)?;
                self.write(&place, value)
            }
            _ => match operator
                .strip_suffix('=')
                .filter(|rest| !matches!(*rest, "=" | "!" | "<" | ">"))
            {
                Some(arithmetic) => {
                    let place = self.place(left, operator)?;
                    let value =
                        combine(self.host, arithmetic, &self.read(&place)?, &self.eval(right)?)?;
                    self.write(&place, value)
                }
                None => Ok(combine(self.host, operator, &self.eval(left)?, &self.eval(right)?)?),
            },
        }
    }

    pub fn prefix(&mut self, operator: &str, operand: &Expr) -> Evaluated {
        Ok(match operator {
            "!" => self.eval(operand)?.differs_from(&true.into()).into(),
            "-" => (-self.eval(operand)?.number()).into(),
            "~" => (!self.eval(operand)?.int()).into(),
            _ => self.step(operator, operand)?.1,
        })
    }

    /// `++` or `--`: the value before, and the value after.
    pub fn step(&mut self, operator: &str, operand: &Expr) -> Evaluated<(Value, Value)> {
        let place = self.place(operand, operator)?;
        let before = self.read(&place)?;
        let after =
            combine(self.host, "+", &before, &if operator == "++" { 1 } else { -1 }.into())?;
        Ok((before, self.write(&place, after)?))
    }

    pub fn element(&mut self, collection: &Expr, key: &Expr) -> Evaluated {
        let place = Place::Element(self.eval(collection)?, self.eval(key)?);
        self.read(&place)
    }

    fn place<'e>(&mut self, target: &'e Expr, operator: &str) -> Evaluated<Place<'e>> {
        match &target.kind {
            ExprKind::Name(name) => Ok(Place::Variable(name)),
            ExprKind::Field(owner, name) => Ok(Place::Field(self.eval(owner)?, name)),
            ExprKind::Index(collection, key) => {
                Ok(Place::Element(self.eval(collection)?, self.eval(key)?))
            }
            _ => fail(format!("EInvalidOp({operator})")),
        }
    }

    fn read(&self, place: &Place) -> Evaluated {
        match place {
            Place::Variable(name) => self.variable(name),
            Place::Field(owner, name) => self.field(owner, name),
            Place::Element(Value::Null, _) => Err(Thrown::null_reference().into()),
            Place::Element(Value::Object(map), key) if map.kind() == Kind::Map => {
                Ok(map::get(map, key))
            }
            Place::Element(Value::Object(array), index) => Ok(array.item(index.int() as usize)),
            Place::Element(..) => Ok(Value::Null),
        }
    }

    fn write(&self, place: &Place, value: Value) -> Evaluated {
        let stored = value.clone();
        match place {
            Place::Variable(name) => {
                let (local, seen) = self.locals.find(name);
                self.host.spend(seen / 8)?;
                match local {
                    Some(local) => drop(local.replace(stored)),
                    None => self.variables.set_entry(name, stored),
                }
            }
            Place::Field(Value::Null, name) => return fail(format!("EInvalidAccess({name})")),
            Place::Field(Value::Object(object), name) => self.host.set(object, name, stored)?,
            Place::Field(_, name) => return fail(format!("Invalid field:{name}")),
            Place::Element(Value::Null, _) => return Err(Thrown::null_reference().into()),
            Place::Element(Value::Object(map), key) if map.kind() == Kind::Map => {
                map::set(self.host, map, key, stored)?
            }
            Place::Element(Value::Object(array), index) => {
                write_element(self.host, array, index.int(), stored)?
            }
            Place::Element(..) => {}
        }
        Ok(value)
    }
}

/// A write past the end makes the array that long.
fn write_element(host: &Host, array: &Obj, index: i32, value: Value) -> Outcome {
    let Some(index) = usize::try_from(index).ok().filter(|_| array.kind() == Kind::Array) else {
        return Ok(());
    };
    if index >= array.len() {
        host.resize_array(array, index + 1)?;
    }
    let value = host.coerce(array.element_slot(), value, "an element");
    array.edit_items(|items| items[index] = value);
    Ok(())
}
