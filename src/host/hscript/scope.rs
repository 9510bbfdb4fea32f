//! Local variables. A closure keeps the list as it was when the closure was made.

use std::cell::RefCell;
use std::rc::Rc;

use crate::host::Value;
use crate::hscript::Name;

struct Local {
    name: Name,
    value: RefCell<Value>,
    outer: Scope,
}

#[derive(Clone, Default)]
pub struct Scope(Option<Rc<Local>>);

impl Scope {
    pub fn declare(&mut self, name: &Name, value: Value) {
        let outer = std::mem::take(self);
        self.0 = Some(Rc::new(Local { name: name.clone(), value: value.into(), outer }));
    }

    /// The variable, and how many were looked at to find it.
    pub fn find(&self, name: &str) -> (Option<&RefCell<Value>>, u64) {
        let mut seen = 0;
        let locals = std::iter::successors(self.0.as_deref(), |local| local.outer.0.as_deref());
        let found = locals.inspect(|_| seen += 1).find(|local| *local.name == *name);
        (found.map(|local| &local.value), seen)
    }
}

thread_local! {
    /// The locals that wait to be freed, while some are being freed.
    static PENDING_DROPS: RefCell<Option<Vec<Local>>> = const { RefCell::new(None) };
}

/// Frees in a loop: a script can chain more locals and closures than the stack has room for.
impl Drop for Scope {
    fn drop(&mut self) {
        let Some(local) = self.0.take().and_then(Rc::into_inner) else { return };
        let outermost = PENDING_DROPS.with_borrow_mut(|pending| {
            let Some(waiting) = pending else {
                *pending = Some(Vec::new());
                return Some(local);
            };
            waiting.push(local);
            None
        });
        if let Some(outermost) = outermost {
            drop(outermost);
            while let Some(local) = PENDING_DROPS.with_borrow_mut(|pending| pending.as_mut()?.pop())
            {
                drop(local);
            }
            PENDING_DROPS.set(None);
        }
    }
}
