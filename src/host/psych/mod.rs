//! The functions and globals of a `.lua` script, and the engine classes that only they use.
//!
//! Each function does what the engine's source does, bugs included, and acts only on the object model.

mod animation;
mod camera;
mod character;
mod dialogue;
mod es;
mod files;
mod globals;
mod haxe;
mod input;
mod modchart;
mod object;
mod platform;
mod property;
mod reflection;
mod require;
mod saves;
mod scope;
mod score;
mod scripts;
mod shader;
mod song;
mod sound;
mod sprite;
mod substate;
mod text;
mod timer;
mod tween;
mod util;
mod video;
mod words;

use std::fmt::Display;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::LazyLock;

use super::model::Signature;
use super::{Args, Definitions, Host, Obj, Outcome, Script, Value};
use crate::catalog::{self, Form, Passed};
pub use es::before_callback;
pub use platform::{add_touch_pad, remove_touch_pad};
use scope::Scope;
pub use scope::{set_menu_state, tag_maps};
pub use video::player::FLX_VIDEO_SPRITE;

pub const FUNKIN_LUA: &str = "psych.script.FunkinLua";
const PATHS: &str = "backend.Paths";

type Body = dyn Fn(&Host, &Call) -> Outcome<Value> + Send + Sync;

struct Function {
    entry: &'static catalog::Function,
    signature: Signature,
    other_form: Option<(&'static Form, Signature)>,
    body: Box<Body>,
}

impl Function {
    /// Converts the arguments for the form that they select, and returns that form.
    #[inline(always)]
    fn conform(&self, host: &Host, args: &mut Args) -> Option<&'static Form> {
        let passed = |index| match args.all().get(index) {
            None | Some(Value::Null) => Passed::Nothing,
            Some(value) if value.as_str().is_some() => Passed::Text,
            Some(_) => Passed::Other,
        };
        let selected =
            self.other_form.as_ref().filter(|(form, _)| form.applies(passed(form.index)));
        selected.map_or(&self.signature, |(_, signature)| signature).conform(host, args);
        selected.map(|(form, _)| *form)
    }
}

#[derive(Default)]
pub struct Functions(Vec<Function>);

static FUNCTIONS: LazyLock<Functions> = LazyLock::new(|| {
    let mut functions = Functions::default();
    let families = [
        animation::register,
        camera::register,
        character::register,
        dialogue::register,
        es::register,
        files::register,
        haxe::register,
        input::register,
        modchart::register,
        object::register,
        platform::register,
        property::register,
        reflection::register,
        require::register,
        saves::register,
        score::register,
        scripts::register,
        shader::register,
        song::register,
        sound::register,
        sprite::register,
        substate::register,
        text::register,
        timer::register,
        tween::register,
        util::register,
        video::register,
    ];
    families.iter().for_each(|register| register(&mut functions));
    functions
});

impl Functions {
    /// Defines a function. `body` gets the arguments converted to the catalog's types, with defaults filled in.
    pub fn add<T: Into<Value>>(
        &mut self,
        name: &str,
        body: impl Fn(&Host, &Call) -> Outcome<T> + Send + Sync + 'static,
    ) -> &mut Self {
        let entry = catalog::function(name).unwrap_or_else(|| panic!("{name} is not catalogued"));
        let body = Box::new(move |host: &Host, call: &Call| body(host, call).map(T::into));
        let other_form = catalog::form(name).map(|form| (form, Signature::new(&form.params)));
        self.0.push(Function { entry, signature: Signature::new(&entry.params), other_form, body });
        self
    }

    /// Defines a function that returns nothing to Lua. The result of `body` is dropped.
    pub fn void<T>(
        &mut self,
        name: &str,
        body: impl Fn(&Host, &Call) -> Outcome<T> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add(name, move |host, call| body(host, call).map(drop))
    }

    /// Defines a function that first looks up an object with `find`, and skips `body` if there is none.
    /// Where the catalog says that it returns a Bool, the result is whether the object was found.
    fn on<T>(
        &mut self,
        name: &str,
        find: Finder,
        body: impl Fn(&Host, &Obj, &Call) -> Outcome<T> + Send + Sync + 'static,
    ) -> &mut Self {
        let returns_success = catalog::function(name).is_some_and(|entry| entry.returns == "Bool");
        self.add(name, move |host, call| {
            let done = find(call)?.map(|object| body(host, &object, call)).transpose()?;
            Ok(returns_success.then_some(done.is_some()))
        })
    }
}

/// Finds the object that a call is about, and warns if there is none.
type Finder = fn(&Call) -> Outcome<Option<Obj>>;

/// One call of a function. It dereferences to the arguments.
pub struct Call<'a> {
    pub script: &'a Rc<Script>,
    name: &'static str,
    /// `None` for the function's usual form.
    form: Option<&'static Form>,
    scope: Scope<'a>,
    args: &'a Args,
}

impl Deref for Call<'_> {
    type Target = Args;

    fn deref(&self) -> &Args {
        self.args
    }
}

impl Call<'_> {
    fn warn(&self, problem: impl Display) {
        self.scope.host.warn(format!("{}: {problem}", self.name));
    }

    fn warn_missing(&self, name: &str) {
        if self.scope.is_null_certain() {
            self.warn(format_args!("`{name}` does not exist"));
        }
    }

    /// The value as an object of `class`. The engine treats any other as missing.
    fn instance_or_warn(&self, name: &str, value: &Value, class: &str) -> Option<Obj> {
        let object = value.instance_of(class);
        match (&object, value) {
            (Some(_), _) => {}
            (None, Value::Null) => self.warn_missing(name),
            (None, _) => {
                let class = class.rsplit('.').next().unwrap_or(class);
                self.warn(format_args!("`{name}` is no {class}, so nothing happens"));
            }
        }
        object
    }

    /// The running `PlayState`. In a menu there is none, so this warns.
    fn song(&self) -> Option<Obj> {
        let game = self.scope.game().cloned();
        if game.is_none() {
            self.warn("this works only while a song is playing");
        }
        game
    }

    /// The tag of a new object, from which the engine strips dots.
    fn new_tag(&self, index: usize) -> String {
        self.str(index).replace('.', "")
    }
}

pub fn define(classes: &mut Definitions) {
    let parts = [
        camera::define,
        dialogue::define,
        es::define,
        reflection::define,
        shader::define,
        sprite::define,
        substate::define,
        text::define,
        video::define,
    ];
    parts.iter().for_each(|define| define(classes));
}

/// Gives a new `.lua` its variables, `this` and functions.
pub fn install(host: &Host, script: &Rc<Script>) -> Outcome {
    host.shared_interpreter()?;
    globals::install(host, script)?;
    require::install(host, script)?;
    util::install_print(host, script)?;
    let elsewhere = if script.menu_mode { "defined:song" } else { "defined:menu" };
    let is_needed = |Function { entry, .. }: &&Function| {
        let is_absent =
            entry.platform == elsewhere || (entry.is_android_only() && !host.is_android());
        !is_absent && script.may_use(entry.name)
    };
    for function in FUNCTIONS.0.iter().filter(is_needed) {
        let name = function.entry.name;
        let bound =
            script.raw_function(host, name != es::STEP_EVENT, move |host, script, args| {
                host.trace_call(script, name);
                let form = function.conform(host, args);
                let scope = Scope::of(host, Some(script));
                (function.body)(host, &Call { script, name, form, scope, args })
            })?;
        script.vm().globals().raw_set(name, bound)?;
    }
    for (name, function) in host.class(FUNKIN_LUA).child("customFunctions")?.entries() {
        script.set(host, &name, function);
    }
    Ok(())
}

/// The `Set Property` event.
pub fn set_property(host: &Host, path: &str, value: Value) -> Outcome {
    property::write(&Scope::current(host), path, value)
}

/// The map behind `setVar` and `getVar`.
pub fn variables(host: &Host) -> Outcome<Obj> {
    Scope::current(host).registry(scope::VARIABLES)
}

/// Sends a callback such as `onTweenCompleted` to every `.lua` of the song, or in a menu to `script` alone.
fn dispatch(host: &Host, script: &Rc<Script>, callback: &str, arguments: &[Value]) {
    if script.menu_mode {
        script.call(host, callback, arguments);
    } else {
        host.call_on_luas(callback, arguments);
    }
}

/// `Paths.<method>(key)`.
fn asset(host: &Host, method: &str, key: impl Into<Value>) -> Outcome<Value> {
    host.invoke(&host.class(PATHS), method, &[key.into()])
}

/// The object at the end of a chain of fields, read through their getters.
fn object_at(host: &Host, from: &Obj, fields: &[&str]) -> Outcome<Obj> {
    fields.iter().try_fold(from.clone(), |object, field| host.get(&object, field)?.object())
}

/// `object.<field>.set(x, y)`.
fn set_point(host: &Host, object: &Obj, field: &str, x: f64, y: f64) -> Outcome {
    host.invoke(&object_at(host, object, &[field])?, "set", &[x.into(), y.into()]).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_has_exactly_one_body() {
        let bodies = |name: &str| FUNCTIONS.0.iter().filter(|f| f.entry.name == name).count();
        let wrong = catalog::functions().map(|entry| entry.name).filter(|name| bodies(name) != 1);
        // `require` takes and gives Lua values, so it is bound apart.
        assert_eq!(wrong.collect::<Vec<_>>(), ["require"]);
    }
}
