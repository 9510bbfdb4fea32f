//! Evaluating the tree.

use std::rc::Rc;

use super::Snippet;
use super::operators::is_true;
use super::scope::Scope;
use crate::host::library::{map, reflection};
use crate::host::writer::Cause;
use crate::host::{Host, Kind, Obj, Outcome, Text, Thrown, Value};
use crate::hscript::{Case, Expr, ExprKind, Name};

/// Evaluating a node takes about as long as this many steps.
const NODE_STEPS: u64 = 4;

/// Why an expression gave no value.
pub enum Exit {
    Break,
    Continue,
    Return(Value),
    /// By the script's own `throw`.
    Throw(Value),
    Failure(Thrown),
}

impl From<Thrown> for Exit {
    fn from(thrown: Thrown) -> Self {
        Self::Failure(thrown)
    }
}

pub type Evaluated<T = Value> = Result<T, Exit>;

pub fn fail<T>(message: impl Into<String>) -> Evaluated<T> {
    Err(Thrown::exception(message).into())
}

/// One run of a program or a function.
pub struct Frame<'a> {
    pub host: &'a Host,
    /// The interpreter's map of globals.
    pub variables: Obj,
    pub locals: Scope,
    /// A named function is a global only when it is declared outside any function.
    pub in_function: bool,
    pub snippet: Option<Rc<Snippet>>,
}

pub fn execute(host: &Host, variables: Obj, program: &Expr, code: &Text) -> Outcome<Value> {
    let snippet = Snippet::of(host, code);
    Frame { host, variables, locals: Scope::default(), in_function: false, snippet }.run(program)
}

impl Frame<'_> {
    pub fn run(mut self, body: &Expr) -> Outcome<Value> {
        match self.eval(body) {
            Ok(value) | Err(Exit::Return(value)) => Ok(value),
            Err(Exit::Break) => Err(Thrown::exception("Invalid break")),
            Err(Exit::Continue) => Err(Thrown::exception("Invalid continue")),
            Err(Exit::Throw(value)) => Err(Thrown::exception(value.to_string())),
            Err(Exit::Failure(thrown)) => Err(thrown),
        }
    }

    pub fn eval(&mut self, expr: &Expr) -> Evaluated {
        self.host.spend(NODE_STEPS)?;
        if self.snippet.is_some() {
            return self.eval_as_cause(expr);
        }
        self.host.nested(|| Ok(self.eval_kind(&expr.kind)))?
    }

    /// Evaluates an expression so that what it changes is put down to its line.
    #[cold]
    #[inline(never)]
    fn eval_as_cause(&mut self, expr: &Expr) -> Evaluated {
        let may_write = match &expr.kind {
            ExprKind::Binary(operator, ..) => operator.ends_with('='),
            ExprKind::Prefix(..) | ExprKind::Postfix(..) => true,
            kind => matches!(kind, ExprKind::Call(..) | ExprKind::New(..)),
        };
        let (host, snippet) = (self.host, self.snippet.clone().filter(|_| may_write));
        let mut run = || host.nested(|| Ok(self.eval_kind(&expr.kind)))?;
        match snippet {
            Some(snippet) => host.caused_by(Cause::Haxe(snippet, expr.span.start()), run),
            None => run(),
        }
    }

    pub fn eval_all(&mut self, exprs: &[Expr]) -> Evaluated<Vec<Value>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn eval_or_null(&mut self, expr: Option<&Expr>) -> Evaluated {
        expr.map_or(Ok(Value::Null), |expr| self.eval(expr))
    }

    pub fn test(&mut self, expr: &Expr) -> Evaluated<bool> {
        Ok(is_true(&self.eval(expr)?))
    }

    fn eval_kind(&mut self, kind: &ExprKind) -> Evaluated {
        match kind {
            ExprKind::Number(number) => Ok((*number).into()),
            ExprKind::String(text) => Ok(self.host.new_text(text.clone())?.into()),
            ExprKind::Name(name) => self.variable(name),
            ExprKind::Var(name, value) => {
                let value = self.eval_or_null(value.as_deref())?;
                self.locals.declare(name, value);
                Ok(Value::Null)
            }
            ExprKind::Group(inner) => self.eval(inner),
            ExprKind::Block(statements) => self.scoped(|frame| {
                statements.iter().try_fold(Value::Null, |_, statement| frame.eval(statement))
            }),
            ExprKind::Field(owner, name) => {
                let owner = self.eval(owner)?;
                self.field(&owner, name)
            }
            ExprKind::Index(collection, key) => self.element(collection, key),
            ExprKind::Binary(operator, left, right) => self.binary(operator, left, right),
            ExprKind::Prefix(operator, operand) => self.prefix(operator, operand),
            ExprKind::Postfix(operator, operand) => {
                self.step(operator, operand).map(|(before, _)| before)
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments),
            ExprKind::New(path, arguments) => self.construct(path, arguments),
            ExprKind::Array(items) => self.collection(items),
            ExprKind::Object(fields) => self.object(fields),
            ExprKind::Function(function) => Ok(self.closure(function)),
            ExprKind::If(test, then, otherwise) => {
                let branch = if self.test(test)? { Some(&**then) } else { otherwise.as_deref() };
                self.eval_or_null(branch)
            }
            ExprKind::Ternary(test, yes, no) => {
                let branch = if self.test(test)? { yes } else { no };
                self.eval(branch)
            }
            ExprKind::Switch(subject, cases, default) => {
                self.switch(subject, cases, default.as_deref())
            }
            ExprKind::While(test, body) => self.repeat(test, body, false),
            ExprKind::DoWhile(test, body) => self.repeat(test, body, true),
            ExprKind::For(head, body) => self.iterate(head, body),
            ExprKind::Try(body, name, handler) => self.try_catch(body, name, handler),
            ExprKind::Throw(value) => Err(Exit::Throw(self.eval(value)?)),
            ExprKind::Return(value) => Err(Exit::Return(self.eval_or_null(value.as_deref())?)),
            ExprKind::Break => Err(Exit::Break),
            ExprKind::Continue => Err(Exit::Continue),
        }
    }

    fn scoped<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.clone();
        let result = run(self);
        self.locals = outer;
        result
    }

    pub fn variable(&self, name: &str) -> Evaluated {
        let (local, seen) = self.locals.find(name);
        self.host.spend(seen / 8)?;
        let value =
            local.map(|local| local.borrow().clone()).or_else(|| self.variables.entry(name));
        value.map_or_else(|| fail(format!("EUnknownVariable({name})")), Ok)
    }

    pub fn field(&self, owner: &Value, name: &str) -> Evaluated {
        match owner {
            Value::Null => fail(format!("EInvalidAccess({name})")),
            _ => Ok(reflection::property(self.host, owner, name)?),
        }
    }

    fn object(&mut self, fields: &[(Name, Expr)]) -> Evaluated {
        let object = self.host.anonymous([]);
        for (name, value) in fields {
            object.set_entry(name, self.eval(value)?);
        }
        Ok(object.into())
    }

    fn collection(&mut self, items: &[Expr]) -> Evaluated {
        if !matches!(items.first().map(|item| &item.kind), Some(ExprKind::Binary("=>", ..))) {
            return Ok(self.host.array(self.eval_all(items)?).into());
        }
        let map = self.host.map();
        for item in items {
            let ExprKind::Binary("=>", key, value) = &item.kind else {
                return fail("ECustom(Invalid map key=>value expression)");
            };
            map::set(self.host, &map, &self.eval(key)?, self.eval(value)?)?;
        }
        Ok(map.into())
    }

    fn switch(&mut self, subject: &Expr, cases: &[Case], default: Option<&Expr>) -> Evaluated {
        let subject = self.eval(subject)?;
        for case in cases {
            for value in &case.values {
                if self.eval(value)?.equals(&subject) {
                    return self.eval(&case.body);
                }
            }
        }
        self.eval_or_null(default)
    }

    /// Runs a loop's body, and tells whether the loop goes on.
    fn run_iteration(&mut self, body: &Expr) -> Evaluated<bool> {
        match self.scoped(|frame| frame.eval(body)) {
            Ok(_) | Err(Exit::Continue) => Ok(true),
            Err(Exit::Break) => Ok(false),
            Err(exit) => Err(exit),
        }
    }

    fn repeat(&mut self, test: &Expr, body: &Expr, mut skips_first_test: bool) -> Evaluated {
        while (std::mem::take(&mut skips_first_test) || self.scoped(|frame| frame.test(test))?)
            && self.run_iteration(body)?
        {}
        Ok(Value::Null)
    }

    fn iterate(&mut self, head: &Expr, body: &Expr) -> Evaluated {
        let Some((key, name, source)) = loop_head(head) else {
            return fail("ECustom(Invalid for expression)");
        };
        let source = self.eval(source)?;
        let iterator = self.iterator(&source, key.is_some())?;
        let (has_next, next) = (self.field(&iterator, "hasNext")?, self.field(&iterator, "next")?);
        if has_next.is_null() || next.is_null() {
            return fail(format!("EInvalidIterator({source})"));
        }
        while self.host.call(&has_next, &[])?.flag() {
            let item = self.host.call(&next, &[])?;
            let goes_on = self.scoped(|frame| {
                if let Some(key) = key {
                    frame.locals.declare(key, frame.field(&item, "key")?);
                }
                frame
                    .locals
                    .declare(name, if key.is_some() { frame.field(&item, "value")? } else { item });
                frame.run_iteration(body)
            });
            if !goes_on? {
                break;
            }
        }
        Ok(Value::Null)
    }

    fn iterator(&self, source: &Value, with_keys: bool) -> Evaluated {
        let Value::Object(object) = source else {
            return if source.is_null() {
                Err(Thrown::null_reference().into())
            } else {
                Ok(source.clone())
            };
        };
        if with_keys && object.kind() == Kind::Map {
            return Ok(self.host.pair_iterator(map::pairs(self.host, object)?).into());
        }
        match self.host.get(object, if with_keys { "keyValueIterator" } else { "iterator" })? {
            Value::Null => Ok(source.clone()),
            make => Ok(self.host.call(&make, &[])?),
        }
    }

    /// `try` and `catch`. A script cannot catch a limit of the run, since the handler exceeds it
    /// too.
    fn try_catch(&mut self, body: &Expr, name: &Name, handler: &Expr) -> Evaluated {
        let caught = match self.scoped(|frame| frame.eval(body)) {
            Err(Exit::Throw(value)) => value,
            Err(Exit::Failure(thrown)) => thrown.to_string().into(),
            other => return other,
        };
        self.scoped(|frame| {
            frame.locals.declare(name, caught);
            frame.eval(handler)
        })
    }
}

/// The key's name if there is one, the value's name, and what is walked.
fn loop_head(head: &Expr) -> Option<(Option<&Name>, &Name, &Expr)> {
    fn name(expr: &Expr) -> Option<&Name> {
        if let ExprKind::Name(name) = &expr.kind { Some(name) } else { None }
    }
    let ExprKind::Binary("in", names, source) = &head.kind else { return None };
    match &names.kind {
        ExprKind::Binary("=>", key, value) => Some((Some(name(key)?), name(value)?, source)),
        _ => Some((None, name(names)?, source)),
    }
}
