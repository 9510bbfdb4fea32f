//! Filling a template with the arguments of a call.

use super::{Builder, Place, enum_arguments};
use crate::analysis::{PsychCall, Types};
use crate::catalog::Meaning;
use crate::lower::ir::{Expr, Literal, Missing, Slot, Stmt};
use crate::lower::reason::LowerResult;
use crate::lower::template;

/// Function names, separated by spaces, with their form.
pub type Family = &'static [(&'static str, Form)];

pub enum Form {
    /// Statements, or `= value | missing` for a result and what it is without the call's object.
    /// See [`template`].
    Template(&'static str),
    Special(for<'a> fn(&mut Builder<'a>, &PsychCall<'a>) -> LowerResult<Lowering>),
    /// Says why only a `.lua` can have it.
    LuaOnly(&'static str),
}

pub enum Lowering {
    Value(Expr),
    /// Statements that run if all guards find their objects.
    Steps {
        guards: Vec<Expr>,
        stmts: Vec<Stmt>,
    },
    /// The call does nothing on Parker.
    Nothing,
}

impl Lowering {
    pub fn of(stmts: Vec<Stmt>) -> Self {
        Self::Steps { guards: Vec::new(), stmts }
    }
}

pub fn names_object(meaning: Meaning) -> bool {
    use Meaning::*;
    matches!(
        meaning,
        Object
            | Tweened
            | Shaded
            | Name
            | NameNoText
            | Text
            | Sprite
            | TextTag
            | Show
            | ShowSprite
            | ShowText
    )
}

impl<'a> Builder<'a> {
    /// If the template has the call's first argument as an object, it is guarded by that.
    pub fn expand(
        &mut self,
        call: &PsychCall<'a>,
        template: &'static str,
    ) -> LowerResult<Lowering> {
        let is_subject = |part: &Expr| matches!(part, Expr::Slot(Slot::Argument { index: 0, how, .. }) if how.is_empty());
        let (stmts, _) = parsed(template);
        let has_subject = call.meanings.first().copied().is_some_and(names_object)
            && stmts.iter().flat_map(Stmt::children).any(|expr| expr.any(&is_subject));
        let subject = if has_subject { self.object(call, 0)? } else { Some(Place::new(Expr::NIL)) };
        self.expand_on(call, template, subject, &[])
    }

    /// `subject` is `None` if the call's object cannot exist.
    pub fn expand_on(
        &mut self,
        call: &PsychCall<'a>,
        template: &'static str,
        subject: Option<Place>,
        given: &[Expr],
    ) -> LowerResult<Lowering> {
        let (stmts, missing) = parsed(template);
        let Some(subject) = subject else {
            return Ok(missing.map_or(Lowering::Nothing, |it| Lowering::Value(Expr::Literal(it))));
        };
        let (guards, mut stmts) =
            (subject.expr.guards_and_self(), self.fill(call, stmts, &subject.expr, given)?);
        Ok(match (missing, stmts.pop()) {
            (Some(_), Some(Stmt::Return(value))) if guards.is_empty() => Lowering::Value(value),
            (Some(missing), Some(Stmt::Return(value))) => {
                Lowering::Value(self.guarded_value(value, &guards, Missing::Value(missing))?)
            }
            (_, None) => Lowering::Nothing,
            (_, last) => Lowering::Steps { guards, stmts: stmts.into_iter().chain(last).collect() },
        })
    }

    /// Fills the slots, and drops each branch whose condition is then known.
    pub fn fill(
        &mut self,
        call: &PsychCall<'a>,
        stmts: Vec<Stmt>,
        subject: &Expr,
        given: &[Expr],
    ) -> LowerResult<Vec<Stmt>> {
        let mut filled = Vec::new();
        for stmt in stmts {
            let mut stmt = match stmt {
                Stmt::If(mut test, then, otherwise) => {
                    self.fill_expr(call, &mut test, subject, given)?;
                    let mut fill = |stmts| self.fill(call, stmts, subject, given);
                    match test {
                        Expr::Literal(Literal::Bool(holds)) => {
                            filled.extend(fill(if holds { then } else { otherwise })?)
                        }
                        _ => filled.push(Stmt::If(test, fill(then)?, fill(otherwise)?)),
                    }
                    continue;
                }
                other => other,
            };
            stmt.children_mut()
                .into_iter()
                .try_for_each(|it| self.fill_expr(call, it, subject, given))?;
            filled.push(match stmt {
                // A local cannot stand for the place that is written.
                Stmt::Assign(target, op, value) => Stmt::Assign(target.unmarked(), op, value),
                other => other,
            });
        }
        Ok(filled)
    }

    /// An expression's template, filled.
    pub fn filled(
        &mut self,
        call: &PsychCall<'a>,
        template: &'static str,
        given: &[Expr],
    ) -> LowerResult<Expr> {
        let mut expr = template::expression(template);
        self.fill_expr(call, &mut expr, &Expr::NIL, given).map(|()| expr)
    }

    fn fill_expr(
        &mut self,
        call: &PsychCall<'a>,
        expr: &mut Expr,
        subject: &Expr,
        given: &[Expr],
    ) -> LowerResult<()> {
        if let Expr::Call(_, arguments) | Expr::Method(_, _, arguments) = expr {
            arguments.retain(|argument| match *argument {
                Expr::Slot(Slot::Argument { index, is_optional: true, .. }) => {
                    index < call.args.len()
                }
                _ => true,
            });
        }
        *expr = match &*expr {
            Expr::Slot(Slot::Subject) => subject.clone(),
            Expr::Slot(Slot::Given(index)) => given[*index].clone(),
            Expr::Slot(Slot::Argument { index, how, .. }) => {
                self.converted(call, *index, how, subject)?
            }
            _ => {
                let mut children = expr.children_mut().into_iter();
                children.try_for_each(|child| self.fill_expr(call, child, subject, given))?;
                if let Expr::Index(owner, key) = expr {
                    let written = match &**key {
                        Expr::Source(key) => self.ast.string(key.expr).map(Expr::string),
                        _ => None,
                    };
                    let key = written.unwrap_or_else(|| (**key).clone());
                    *expr = std::mem::replace(&mut **owner, Expr::NIL).index(key);
                }
                return Ok(());
            }
        };
        Ok(())
    }

    fn converted(
        &mut self,
        call: &PsychCall<'a>,
        index: usize,
        how: &str,
        subject: &Expr,
    ) -> LowerResult<Expr> {
        let (meaning, arg) =
            (call.meanings.get(index).copied().unwrap_or(Meaning::Plain), call.args.get(index));
        let how = match (how, meaning) {
            ("", Meaning::Color) => "color",
            ("", Meaning::Camera) => "cameraNamed",
            ("", Meaning::Blend) => "blendNamed",
            ("", Meaning::Alignment) => "alignmentNamed",
            ("", Meaning::Strum) => "strum",
            _ => how,
        };
        Ok(match how {
            "" if names_object(meaning) => subject.clone(),
            "" => self.argument(call, index),
            // The call's object, or nil, for a helper that tests it.
            "maybe" => self.object(call, index)?.map_or(Expr::NIL, |it| it.expr.read(Missing::Nil)),
            "color" => self.color(call, index),
            "number" => self.number(call, index),
            "int" => self.integer(call, index),
            "text" => self.text(call, index),
            "strum" => self.strum(call, index),
            "position" => arg.map_or(Expr::number(1.0), |&arg| self.one_based(arg)),
            // For a parameter whose default is not the 0 that nil is to a Psych function.
            "value" => arg.map_or(Expr::number(0.0), |&arg| self.or_zero(arg)),
            "shown" => match arg.filter(|&&it| self.analysis.types(it) == Types::ANY) {
                Some(&arg) if self.literal(arg).is_none() => self.or_zero(arg),
                _ => self.argument(call, index),
            },
            "raw" => arg.map_or(Expr::NIL, |&arg| self.source(arg)),
            choice => enum_arguments::choose(self, call, index, choice)?,
        })
    }
}

/// A result becomes a `return`, and comes with its value for a missing object.
fn parsed(template: &'static str) -> (Vec<Stmt>, Option<Literal>) {
    let Some(result) = template.strip_prefix("= ") else {
        return (template::statements(template), None);
    };
    let (value, missing) = result.split_once(" | ").unwrap_or((result, "0"));
    let missing = match template::expression(missing) {
        Expr::Literal(literal) => literal,
        _ => Literal::Spelled(missing.to_owned()),
    };
    (vec![Stmt::Return(template::expression(value))], Some(missing))
}
