//! OpenFL's event listeners. Of the stage's events, only `enterFrame` comes without a window.

use std::cell::RefCell;

use crate::host::{Definitions, Host, Obj, Outcome, Value};

const DISPATCHER: &str = "openfl.events.EventDispatcher";
const ENTER_FRAME: &str = "enterFrame";

/// A dispatcher, the name of an event, and the function to call.
type Listener = (Obj, Value, Value);

#[derive(Default)]
struct Listeners(RefCell<Vec<Listener>>);

impl Host {
    /// Calls the scripts' `enterFrame` listeners. They run after the game's frame, whose listener
    /// was added first.
    pub fn enter_frame(&self) -> Outcome {
        let listeners = self.state::<Listeners>().0.borrow().clone();
        for (target, name, function) in listeners {
            if name.as_str() == Some(ENTER_FRAME) {
                let event = self.anonymous([("type", name), ("target", target.into())]);
                self.call(&function, &[event.into()])?;
            }
        }
        Ok(())
    }
}

fn listen(host: &Host, listener: Listener) -> Outcome {
    let listeners = host.state::<Listeners>();
    host.spend(listeners.0.borrow().len() as u64)?;
    if !listener.2.is_null() && !listeners.0.borrow().contains(&listener) {
        listeners.0.borrow_mut().push(listener);
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    // A display object declares its own `addEventListener`.
    for class in [DISPATCHER, "openfl.display.DisplayObject"] {
        classes
            .class(class)
            .method("addEventListener", |host, this, args| {
                listen(host, (this.clone(), args[0].clone(), args[1].clone()))
            })
            .action("removeEventListener", |host, this, args| {
                let listener = (this.clone(), args[0].clone(), args[1].clone());
                host.state::<Listeners>().0.borrow_mut().retain(|known| *known != listener);
            });
    }
    classes.class(DISPATCHER).method("hasEventListener", |host, this, args| {
        let is_the_games = *this == host.display_stage()? && args[0].as_str() == Some(ENTER_FRAME);
        let listeners = host.state::<Listeners>();
        let listeners = listeners.0.borrow();
        Ok(is_the_games || listeners.iter().any(|known| known.0 == *this && known.1 == args[0]))
    });
}
