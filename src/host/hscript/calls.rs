//! Calls, `new`, and the script's own functions.

use std::rc::Rc;
use std::sync::Arc;

use super::eval::{Evaluated, Frame, fail};
use super::scope::Scope;
use crate::host::limits::ENGINE_CALL_STEPS;
use crate::host::{Kind, Outcome, Thrown, Value};
use crate::hscript::{Expr, ExprKind, Function};

impl Frame<'_> {
    /// The arguments are evaluated before the function is looked up.
    pub fn call(&mut self, callee: &Expr, arguments: &[Expr]) -> Evaluated {
        let arguments = self.eval_all(arguments)?;
        self.host.spend(ENGINE_CALL_STEPS)?;
        match (self.eval(callee)?, &callee.kind) {
            (Value::Null, ExprKind::Field(_, name) | ExprKind::Name(name)) => {
                fail(format!("Null Function Pointer (there is no function `{name}`)"))
            }
            (function, _) => Ok(self.host.call(&function, &arguments)?),
        }
    }

    pub fn construct(&mut self, path: &str, arguments: &[Expr]) -> Evaluated {
        let arguments = self.eval_all(arguments)?;
        let class = match self.host.resolve_class(path) {
            Some(class) => class.into(),
            None => self
                .variables
                .entry(path)
                .map_or_else(|| fail(format!("EUnknownVariable({path})")), Ok)?,
        };
        // In hxcpp, `new` of a null class gives null. A failed `addHaxeLibrary` leaves such a
        // class.
        let class = class.as_object().filter(|class| class.kind() == Kind::Class);
        Ok(class
            .map(|class| self.host.construct(class.shape().path, &arguments))
            .transpose()?
            .into())
    }

    pub fn closure(&mut self, function: &Arc<Function>) -> Value {
        let local_name = function.name.as_ref().filter(|_| self.in_function);
        if let Some(name) = local_name {
            self.locals.declare(name, Value::Null);
        }
        let (code, variables, locals) =
            (function.clone(), self.variables.clone(), self.locals.clone());
        let script = self.host.current_script().map(|script| Rc::downgrade(&script));
        let (made_at, snippet) = (self.host.location(), self.snippet.clone());
        let closure = Value::function(move |host, arguments| {
            let run = || {
                let locals = bind(&code, locals.clone(), arguments)?;
                let (variables, snippet) = (variables.clone(), snippet.clone());
                Frame { host, variables, locals, in_function: true, snippet }.run(&code.body)
            };
            match script.as_ref().and_then(std::rc::Weak::upgrade) {
                Some(script) if host.current_script().is_none() => {
                    script.run_for_engine(host, run).inspect_err(|_| host.blame(&made_at))
                }
                _ => run(),
            }
        });
        match (local_name.and_then(|name| self.locals.find(name).0), &function.name) {
            (Some(local), _) => drop(local.replace(closure.clone())),
            (None, Some(name)) => self.variables.set_entry(name, &closure),
            _ => {}
        }
        closure
    }
}

/// Binds arguments to parameters. An optional parameter takes an argument only if enough are left
/// for the required ones.
fn bind(function: &Function, mut locals: Scope, arguments: &[Value]) -> Outcome<Scope> {
    let required = function.params.iter().filter(|param| !param.optional).count();
    let Some(mut spare) = arguments.len().checked_sub(required) else {
        let name = function
            .name
            .as_ref()
            .map(|name| format!(" for function '{name}'"))
            .unwrap_or_default();
        let given = arguments.len();
        return Err(Thrown::exception(format!(
            "ECustom(Invalid number of parameters. Got {given}, required {required}{name})"
        )));
    };
    let mut arguments = arguments.iter().cloned();
    for param in &function.params {
        let is_given = !param.optional || spare > 0;
        spare -= usize::from(param.optional && is_given);
        locals.declare(&param.name, is_given.then(|| arguments.next()).flatten().into());
    }
    Ok(locals)
}
