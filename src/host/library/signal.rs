//! `FlxSignal`, and the signals of `FlxG`.

use crate::catalog;
use crate::host::{Definitions, FLX_G, Host, Obj, Outcome, Value};

pub const SIGNAL: &str = "flixel.util.FlxBaseSignal";
const FRONT_END: &str = "flixel.system.frontEnds.SignalFrontEnd";

fn handler_of(signal: &Obj, listener: &Value) -> Outcome<Option<Obj>> {
    Ok(signal
        .child("handlers")?
        .objects()
        .into_iter()
        .find(|handler| handler.field("listener") == *listener))
}

fn add(host: &Host, signal: &Obj, listener: &Value, once: bool) -> Outcome {
    let handlers = signal.child("handlers")?;
    host.spend(handlers.len() as u64)?;
    if !listener.is_null() && handler_of(signal, listener)?.is_none() {
        handlers
            .push(host.anonymous([("listener", listener.clone()), ("dispatchOnce", once.into())]));
    }
    Ok(())
}

fn dispatch(host: &Host, signal: &Obj, arguments: &[Value]) -> Outcome {
    let handlers = signal.child("handlers")?;
    for handler in handlers.objects() {
        host.call(&handler.field("listener"), arguments)?;
        if handler.flag("dispatchOnce") {
            handlers.remove_item(&handler.into());
        }
    }
    Ok(())
}

impl Host {
    /// Dispatches one of `FlxG.signals`. Those that no script has touched do not exist yet.
    pub fn signal(&self, name: &'static str) -> Outcome {
        let signal =
            self.class(FLX_G).try_child("signals").and_then(|signals| signals.try_child(name));
        signal.map_or(Ok(()), |signal| dispatch(self, &signal, &[]))
    }
}

pub(super) fn define(classes: &mut Definitions) {
    classes.statics(FLX_G).part("signals", FRONT_END);
    for member in
        catalog::class(FRONT_END).iter().flat_map(|class| &class.members).filter(|m| m.is_field())
    {
        classes.class(FRONT_END).part(member.name, SIGNAL);
    }
    let clear = |host: &Host, this: &Obj| this.store("handlers", host.array([]));
    classes
        .class(SIGNAL)
        .init(|host, this| host.set(this, "handlers", host.array([])))
        .method("add", |host, this, args| add(host, this, &args[0], false))
        .method("addOnce", |host, this, args| add(host, this, &args[0], true))
        .method("has", |_, this, args| Ok(handler_of(this, &args[0])?.is_some()))
        .method("remove", |_, this, args| {
            this.child("handlers")?.remove_item(&handler_of(this, &args[0])?.into());
            Ok(())
        })
        .action("removeAll", move |host, this, _| clear(host, this))
        .action("destroy", move |host, this, _| clear(host, this))
        .getter("dispatch", |_, this| {
            let signal = this.clone();
            Ok(Value::function(move |host, arguments| {
                dispatch(host, &signal, arguments).map(Value::from)
            }))
        });
}
