//! `ClientPrefs`: the player's preferences and gameplay settings.

use crate::catalog;
use crate::host::model::Slot;
use crate::host::{CLIENT_PREFS, Definitions, Host, Obj, Outcome, Value};

const GAMEPLAY_DEFAULTS: [(&str, &str); 11] = [
    ("scrollspeed", "1"),
    ("scrolltype", "multiplicative"),
    ("songspeed", "1"),
    ("backbaropacity", "0"),
    ("healthgain", "1"),
    ("healthloss", "1"),
    ("instakill", "false"),
    ("practice", "false"),
    ("botplay", "false"),
    ("opponentplay", "false"),
    ("modchart", "true"),
];

const KEY_BINDS: [(&[&str], [&str; 2]); 8] = [
    (&["note_left", "ui_left"], ["A", "LEFT"]),
    (&["note_down", "ui_down"], ["S", "DOWN"]),
    (&["note_up", "ui_up"], ["W", "UP"]),
    (&["note_right", "ui_right"], ["D", "RIGHT"]),
    (&["accept"], ["SPACE", "ENTER"]),
    (&["back"], ["BACKSPACE", "ESCAPE"]),
    (&["pause"], ["ENTER", "ESCAPE"]),
    (&["reset"], ["R", "NONE"]),
];

/// A preference or gameplay setting that differs from the default.
#[derive(Clone, Debug, PartialEq)]
pub struct Preference {
    name: &'static str,
    value: String,
}

fn value_of(text: &str) -> Value {
    match (text.parse::<bool>(), text.parse::<f64>()) {
        (Ok(flag), _) => flag.into(),
        (_, Ok(number)) if number.is_finite() => number.into(),
        _ => text.into(),
    }
}

/// Each setting that has a plain value, with its default.
fn settings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let members = catalog::class(CLIENT_PREFS).into_iter().flat_map(|class| &class.members);
    let plain = members.filter(|member| matches!(member.ty, "Bool" | "Int" | "Float" | "String"));
    plain.filter_map(|member| Some((member.name, member.default?))).chain(GAMEPLAY_DEFAULTS)
}

impl std::str::FromStr for Preference {
    type Err = String;

    /// `downscroll=true`. The name is that of `ClientPrefs` or of the `.lua` global, in any letter case.
    fn from_str(text: &str) -> Result<Self, String> {
        let (given, value) =
            text.split_once('=').ok_or("write it as NAME=VALUE, such as downscroll=true")?;
        let (given, value) = (given.trim(), value.trim());
        let global = catalog::lua_globals().find(|global| global.name.eq_ignore_ascii_case(given));
        let wanted =
            global.and_then(|global| global.initial.strip_prefix("ClientPrefs.")).unwrap_or(given);
        let (name, default) =
            settings().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).ok_or_else(|| {
                let names: Vec<_> = settings().map(|(name, _)| name).collect();
                format!("there is no preference `{given}`; there are {}", names.join(", "))
            })?;
        match (value_of(default), value_of(value)) {
            (Value::Bool(_), Value::Bool(_))
            | (Value::Number(_), Value::Number(_))
            | (Value::String(_), _) => Ok(Self { name, value: value.to_owned() }),
            (Value::Bool(_), _) => Err(format!("{name} is true or false, not `{value}`")),
            _ => Err(format!("{name} is a number, not `{value}`")),
        }
    }
}

impl std::fmt::Display for Preference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

impl Host {
    pub fn gameplay_setting(&self, name: &str) -> Value {
        self.prefs()
            .try_child("gameplaySettings")
            .and_then(|settings| settings.entry(name))
            .unwrap_or_default()
    }
}

fn initialise(host: &Host, prefs: &Obj) -> Outcome {
    let (gameplay, binds) = (prefs.child("gameplaySettings")?, prefs.child("keyBinds")?);
    GAMEPLAY_DEFAULTS.iter().for_each(|(name, value)| gameplay.set_entry(name, value_of(value)));
    let code = |key: &str| {
        catalog::keys().find(|(name, _)| *name == key).map_or(-1, |(_, code)| code).into()
    };
    for (actions, keys) in KEY_BINDS {
        actions.iter().for_each(|action| {
            binds.set_entry(action, host.typed_array(Slot::Int, keys.map(code).into()))
        });
    }
    prefs.store("defaultKeys", binds);
    gameplay.set_entry("botplay", host.options.play == crate::host::Play::Botplay);
    for Preference { name, value } in &host.options.preferences {
        match gameplay.entry(name) {
            Some(_) => gameplay.set_entry(name, value_of(value)),
            None => host.set(prefs, name, value_of(value))?,
        }
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .statics(CLIENT_PREFS)
        .init(initialise)
        .no_effect(&["loadDefaultKeys", "loadPrefs", "reloadControls"])
        .action("saveSettings", |host, _, _| host.record("ClientPrefs.saveSettings", &[]))
        .method("copyKey", |host, _, args| {
            Ok(host.array(args.object(0)?.items().iter().filter(|key| key.int() != -1).cloned()))
        })
        .method("getGameplaySetting", |_, this, args| {
            Ok(this
                .child("gameplaySettings")?
                .entry(args.str(0))
                .unwrap_or_else(|| args[1].clone()))
        });
}
