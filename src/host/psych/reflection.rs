//! Variables, method calls and instances by name, and `FunkinLua`'s own look-ups.

use super::scope::{ANY_TAG, Registry, Scope, TEXTS, VARIABLES, VIDEOS};
use super::{Call, FUNKIN_LUA, Functions, camera, object, tween, words};
use crate::host::{Definitions, Host, Outcome, PLAY_STATE, Value};

const INSTANCE_MARK: &str = "##PSYCHLUA_STRINGTOOBJ";

/// Follows a dotted name, and stops at the first null.
fn follow(scope: &Scope, from: Value, path: &str) -> Outcome<Value> {
    path.split('.').try_fold(from, |parent, segment| match parent {
        Value::Null => Ok(parent),
        _ => scope.read(&parent, segment.trim()),
    })
}

/// Turns a text from `instanceArg` into the object that it names.
/// The engine takes any long enough text with `::` in it for one.
fn instance_argument(scope: &Scope, argument: &Value) -> Outcome<Value> {
    let text = argument.as_str().filter(|text| text.len() > INSTANCE_MARK.len());
    let Some((_, path)) = text.and_then(|text| text.split_once("::")) else {
        return Ok(argument.clone());
    };
    let root = match path.rsplit_once("::") {
        Some((class, _)) => scope.host.resolve_class(class),
        None => scope.host.game().ok(),
    };
    follow(scope, root.into(), path)
}

fn call_method(call: &Call, owner: Value, first: usize) -> Outcome<Value> {
    let given = call.object(first + 1)?.items().to_vec();
    let arguments = given.iter().map(|argument| instance_argument(&call.scope, argument));
    let arguments = arguments.collect::<Outcome<Vec<_>>>()?;
    let function = follow(&call.scope, owner, call.str(first))?;
    if function.is_null() {
        call.warn(format_args!("`{}` does not exist", call.str(first)));
        return Ok(function);
    }
    call.scope.host.call(&function, &arguments)
}

fn create_instance(host: &Host, call: &Call) -> Outcome<bool> {
    let name = call.str(0).trim().replace('.', "");
    if call.scope.entry(VARIABLES, &name).is_some() {
        call.warn(format_args!("the variable `{name}` is in use, so nothing is made"));
        return Ok(false);
    }
    let Value::Object(class) = call.class(call.str(1)) else { return Ok(false) };
    let arguments = call[2].elements();
    let made = host.construct(class.shape().path, &arguments);
    match &made {
        Ok(instance) => call.scope.registry(VARIABLES)?.set_entry(&name, instance),
        Err(thrown) => call.warn(format_args!("`{name}` could not be made: {thrown}")),
    }
    Ok(made.is_ok())
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("getVar", |_, call| Ok(call.scope.entry(VARIABLES, call.str(0))))
        .add("setVar", |_, call| {
            call.scope.registry(VARIABLES)?.set_entry(call.str(0), &call[1]);
            Ok(call[1].clone())
        })
        .add("callMethod", |host, call| call_method(call, host.game().ok().into(), 0))
        .add("callMethodFromClass", |_, call| call_method(call, call.class(call.str(0)), 1))
        .add("createInstance", create_instance)
        .add("addInstance", |_, call| {
            let Some(instance) = call.scope.entry(VARIABLES, call.str(0)) else {
                call.warn(format_args!("there is no variable `{}`", call.str(0)));
                return Ok(());
            };
            object::add_below_all_characters(&call.scope, instance, call.flag(1))
        })
        .add("instanceArg", |_, call| {
            let class = call[1].as_str().map(|class| format!("::{class}")).unwrap_or_default();
            Ok(format!("{INSTANCE_MARK}::{}{class}", call[0]))
        });
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .statics(FUNKIN_LUA)
        .method("getInstance", |host, _, _| Scope::current(host).target_state())
        .method("getObjectDirectly", |host, _, args| Scope::current(host).root(args.str(0)))
        .method("getVarInArray", |host, _, args| Scope::current(host).read(&args[0], args.str(1)))
        .method("setVarInArray", |host, _, args| {
            Scope::current(host).write(&args[0], args.str(1), args[2].clone()).map(|()| true)
        })
        .method("getPropertyLoopThingWhatever", |host, _, args| {
            let segments: Vec<_> = args.object(0)?.items().iter().map(Value::to_string).collect();
            let walked = segments.len().saturating_sub(args.flag(2).into()).max(1);
            Scope::current(host).object(&segments.get(..walked).unwrap_or_default().join("."))
        })
        .method("cameraFromString", |host, _, args| {
            camera::named(&Scope::current(host), args.str(0))
        })
        .method("getFlxEaseByString", |_, _, args| Ok(words::ease_function(args.str(0))))
        .method("getTypeByString", |_, _, args| Ok(tween::type_named(args.str(0))))
        .method("blendModeFromString", |_, _, args| Ok(words::blend_mode(args.str(0))));
    classes.class(PLAY_STATE).method("getLuaObject", |host, _, args| {
        let is_wanted = |registry: &Registry| match *registry {
            TEXTS => args.flag(1),
            VIDEOS => args.flag(2),
            _ => true,
        };
        let registries: Vec<_> = ANY_TAG.iter().copied().filter(is_wanted).collect();
        Ok(Scope::of(host, None).lua_object(&registries, args.str(0)))
    });
}
