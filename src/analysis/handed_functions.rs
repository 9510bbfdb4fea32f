//! The functions that a script hands to the engine, which cannot call them.

use super::{Analysis, Form, Ty, Types, Usage};
use crate::source::ast::{ExprId, ExprKind, TableKey};

/// Classes whose methods only look at a value.
const INSPECTORS: [&str; 3] = ["Std", "Reflect", "Type"];

#[derive(Clone, Copy)]
pub struct HandedFunction<'a> {
    pub value: ExprId,
    /// The method, field or option that gets it.
    pub receiver: &'a str,
    /// A tween's `ease`, which the engine cannot use whatever it is.
    pub is_ease: bool,
    /// The method or field as it is written, or the name of the global function.
    pub through: ExprId,
}

impl Analysis<'_> {
    pub fn handed_functions(&self) -> Vec<HandedFunction<'_>> {
        let (ast, mut found) = (self.ast, Vec::new());
        for access in self.accesses.iter().filter(|access| access.form != Form::Path) {
            let Some(last) = access.steps.last() else { continue };
            let (through, receiver) = (access.expr, last.name().unwrap_or_default());
            match access.usage {
                Usage::Call(call)
                    if last.member.is_some_and(|it| !INSPECTORS.contains(&it.owner)) =>
                {
                    let is_tween = self.engine_type(call).is_a("flixel.tweens.FlxTween");
                    found.extend(
                        ast.args(call)
                            .iter()
                            .flat_map(|&it| self.handed_in(it, receiver, through, is_tween)),
                    );
                }
                // A `.lua` proxy keeps a field that the object lacks on the Lua side, where it works.
                Usage::Write(value)
                    if last.member.is_some() || matches!(last.owner, Ty::Map(_)) =>
                {
                    let is_ease = receiver == "ease" && last.ty == Ty::Callback;
                    let value =
                        value.expr().filter(|&it| is_ease || self.types(it).is(Types::FUNCTION));
                    found.extend(value.map(|value| HandedFunction {
                        value,
                        receiver,
                        is_ease,
                        through,
                    }));
                }
                _ => {}
            }
        }
        for name in ["setGlobalFunc", "createGlobalCallback"] {
            let reads = self.scopes.global(name).into_iter().flat_map(|global| &global.reads);
            for &read in reads.filter(|&&read| self.injected(read).is_some()) {
                let args = ast.call_of(read).map_or(&[][..], |call| ast.args(call));
                found.extend(args.iter().flat_map(|&it| self.handed_in(it, name, read, false)));
            }
        }
        found
    }

    /// The argument if it is a function, and else the functions among its named fields.
    pub fn handed_in<'s>(
        &'s self,
        arg: ExprId,
        receiver: &'s str,
        through: ExprId,
        is_tween: bool,
    ) -> Vec<HandedFunction<'s>> {
        let is_table = self.types(arg).is(Types::TABLE);
        let fields = is_table.then(|| self.table_of(arg)).flatten().unwrap_or_default();
        let options = fields.iter().filter_map(|field| match field.key {
            TableKey::Name(name) => Some((field.value, self.ast.text(name))),
            _ => None,
        });
        let handed = [(arg, receiver)].into_iter().chain(options).map(|(value, receiver)| {
            let is_ease =
                is_tween && receiver == "ease" && !matches!(self.ast[value].kind, ExprKind::Nil);
            HandedFunction { value, receiver, is_ease, through }
        });
        handed.filter(|it| it.is_ease || self.types(it.value).is(Types::FUNCTION)).collect()
    }
}
