//! The globals that a `.lscript` is given, and when they are bound again.

use std::rc::Rc;

use super::Script;
use super::objects::FUNKIN_LSCRIPT;
use crate::catalog::{self, Dialect, Given, LScriptGlobal, LScriptGlobalKind, Reflect};
use crate::host::library::argument;
use crate::host::{Host, Obj, Outcome, Value, library, psych};

pub(super) fn install(host: &Host, script: &Rc<Script>) -> Outcome {
    let game = host.game().ok();
    let is_given = |global: &&LScriptGlobal| match global.given {
        Given::Always => true,
        Given::Song => game.is_some(),
        Given::Android => host.is_android(),
        Given::Pushed => false,
    };
    for global in catalog::lscript_globals().filter(is_given) {
        let value = match (global.kind, global.name) {
            (LScriptGlobalKind::Constant, _) => global.ty.into(),
            (LScriptGlobalKind::Class, _) => host.class(global.ty).into(),
            (_, "Json") => library::json_table(host).into(),
            (LScriptGlobalKind::Table, _) => table_of_numbers(host, global.ty).into(),
            (_, "global") => host.game()?.field("variables"),
            (_, "foreground") => host.allocate(global.ty)?.into(),
            (_, name) => function(name, &script.object).unwrap_or_default(),
        };
        script.set(host, global.name, value);
    }
    if let Ok(state) = host.current_state() {
        script.set_parent(host, &state)?;
    }
    script.set(host, "game", game);
    for (name, value) in host.class(FUNKIN_LSCRIPT).child("defaultVars")?.entries() {
        script.set(host, &name, value);
    }
    Ok(())
}

/// `X=1,Y=16`.
fn table_of_numbers(host: &Host, fields: &str) -> Obj {
    let fields = fields.split(',').filter_map(|field| field.split_once('='));
    host.anonymous(fields.map(|(name, number)| (name, number.parse::<f64>().ok().into())))
}

fn function(name: &str, script: &Obj) -> Option<Value> {
    let script = script.clone();
    Some(match name {
        "import" => Value::function(move |host, arguments| {
            if let (Some(script), Some(path)) = (Script::of(&script), arguments.first()) {
                let alias = arguments.get(1).filter(|alias| !alias.is_null()).map(Value::text);
                import(host, &script, &path.text(), alias.as_deref())?;
            }
            Ok(Value::Null)
        }),
        "print" => Value::function(|host, values| {
            host.print(values.iter().map(Value::to_string).collect::<Vec<_>>().join(" "));
            Ok(Value::Null)
        }),
        "addTouchPad" => Value::function(psych::add_touch_pad),
        "removeTouchPad" => Value::function(psych::remove_touch_pad),
        "pauseScript" | "resumeScript" => {
            let paused = name == "pauseScript";
            Value::function(move |host, _| host.invoke(&script, "setPaused", &[paused.into()]))
        }
        "setScriptPaused" => Value::function(|host, arguments| match host.game() {
            Ok(game) => host.invoke(&game, "setScriptPaused", arguments),
            Err(_) => Ok(false.into()),
        }),
        "setGlobalFunc" => Value::function(|host, arguments| {
            let variables = host.game()?.child("variables")?;
            variables.set_entry(&argument(arguments, 0).text(), argument(arguments, 1));
            Ok(Value::Null)
        }),
        "callGlobalFunc" => Value::function(|host, arguments| {
            let stored = host.game()?.child("variables")?.entry(&argument(arguments, 0).text());
            stored.map_or(Ok(Value::Null), |stored| {
                host.call(&stored, &[argument(arguments, 1).clone()])
            })
        }),
        "createGlobalCallback" => Value::function(|host, arguments| {
            host.create_global_callback(&argument(arguments, 0).text(), argument(arguments, 1))
                .map(Value::from)
        }),
        _ => return None,
    })
}

fn import(host: &Host, script: &Script, path: &str, alias: Option<&str>) -> Outcome {
    let (package, short_name) = path.rsplit_once('.').unwrap_or(("", path));
    let class = match short_name {
        // The longest prefix that is a class.
        "*" => std::iter::successors(Some(package), |path| Some(path.rsplit_once('.')?.0))
            .find_map(|path| host.resolve_class(path)),
        _ => host.resolve_class(path),
    };
    match (class, alias, short_name) {
        (None, ..) => host.error(format!("Could not import class {path}")),
        (Some(class), None, "*") => {
            for member in class.shape().members().filter(|m| m.reflect != Reflect::StaticAccessor) {
                script.set(host, member.name, host.get(&class, member.name)?);
            }
        }
        (Some(class), _, _) => script.set(host, alias.unwrap_or(short_name), class),
    }
    Ok(())
}

/// Sends every `.lscript` the song's objects as they are now.
pub(super) fn push_song_globals(host: &Host) -> Outcome {
    let game = host.game()?;
    for global in catalog::lscript_globals().filter(|global| global.given == Given::Pushed) {
        let owner = if global.name == "bpm" { &host.conductor() } else { &game };
        host.set_on(Dialect::LScript, global.name, owner.field(global.name));
    }
    let add = Value::function(|host, arguments| {
        host.add_to_stage(argument(arguments, 0), argument(arguments, 1).flag()).map(Value::from)
    });
    host.set_on(Dialect::LScript, "add", add);
    Ok(())
}

impl Script {
    /// Points `this`, `game`, `add`, `remove`, `insert` and `members` at a state.
    pub fn set_parent(&self, host: &Host, state: &Obj) -> Outcome {
        self.set(host, "this", state);
        self.set(host, "game", state);
        for name in ["add", "remove", "insert", "members"] {
            self.set(host, name, host.get(state, name)?);
        }
        Ok(())
    }
}

impl Host {
    /// A global of every `.lua`, present and future.
    pub fn create_global_callback(&self, name: &str, function: &Value) -> Outcome {
        self.set_on_luas(name, function);
        self.class("psych.script.FunkinLua").child("customFunctions")?.set_entry(name, function);
        Ok(())
    }

    /// A global of every `.lscript`, present and future.
    pub fn set_default_global(&self, name: &str, value: Value) {
        if let Some(defaults) = self.class(FUNKIN_LSCRIPT).try_child("defaultVars") {
            defaults.set_entry(name, &value);
        }
        self.set_on(Dialect::LScript, name, value);
    }

    /// The state that scripts add to: the song, or the game-over screen after death.
    pub fn stage(&self) -> Outcome<Obj> {
        match self.game()? {
            game if game.flag("isDead") => {
                self.class("substates.game.GameOverSubstate").child("instance")
            }
            game => Ok(game),
        }
    }

    /// Adds an object in front of everything, or else just behind the characters.
    pub fn add_to_stage(&self, object: &Value, in_front: bool) -> Outcome {
        let stage = self.stage()?;
        if in_front {
            return self.invoke(&stage, "add", std::slice::from_ref(object)).map(drop);
        }
        let members = stage.child("members")?;
        let index = |name| {
            let place = stage.try_child(name).and_then(|member| members.place_of(&member));
            place.map_or(-1, |index| index as i32)
        };
        let position = if self.game()?.flag("isDead") {
            index("boyfriend")
        } else {
            let (gf, others) = (index("gfGroup"), [index("boyfriendGroup"), index("dadGroup")]);
            others.into_iter().find(|&other| other < gf).unwrap_or(gf)
        };
        self.invoke(&stage, "insert", &[position.into(), object.clone()]).map(drop)
    }
}
