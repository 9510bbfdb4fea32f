//! `getModSetting`, which Parker lacks, as the default that the mod declares.

use serde_json::Value;

use super::context::Context;
use crate::source::ast::{ExprId, StmtKind};
use crate::source::{Edit, quote};

/// An edit that puts the default in the place of the call.
pub fn default_for(cx: &Context, call: ExprId) -> Option<Edit> {
    let (&name, rest) = cx.ast.args(call).split_first()?;
    let is_statement =
        matches!(cx.ast[cx.ast[call].stmt].kind, StmtKind::Call(whole) if whole == call);
    if is_statement || !rest.first().is_none_or(|&owner| is_own_mod(cx, owner)) {
        return None;
    }
    let name = cx.known_string(name)?;
    let value = code_of(&cx.game_mod().setting(name)?)?;
    let is_indexed = cx.ast[call].parent.and_then(|up| cx.ast.object_of(up)) == Some(call);
    let value = if is_indexed || value.starts_with('-') { format!("({value})") } else { value };
    let label: String = name.chars().filter(|&c| c != ']' && !c.is_control()).collect();
    Some(Edit::replace(cx.span(call), format!("{value} --[[setting {label}]]")))
}

fn is_own_mod(cx: &Context, name: ExprId) -> bool {
    matches!(cx.scopes.outside_name(name), Some("currentModDirectory" | "modFolder"))
        || cx.known_string(name).is_some_and(|it| it.eq_ignore_ascii_case(cx.game_mod().name()))
}

fn code_of(setting: &Value) -> Option<String> {
    match &setting["value"] {
        _ if setting["type"] == "keybind" || setting["type"] == "key" => {
            let key = |device: &str| quote(setting[device].as_str().unwrap_or("NONE"), '\'');
            Some(format!("{{ keyboard = {}, gamepad = {} }}", key("keyboard"), key("gamepad")))
        }
        Value::String(text) => Some(quote(text, '\'')),
        value @ (Value::Bool(_) | Value::Number(_)) => Some(value.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed_in;
    use crate::source::Safety::Safe;

    const SETTINGS: &str = r#"[
        {"save": "shake", "type": "bool", "value": false}, // the camera
        {"save": "skin", "type": "string", "value": "It's blue"},
        {"save": "tilt", "type": "int", "value": -2},
        {"save": "dodge", "type": "keybind", "keyboard": "SPACE"},
        {"save": "blank", "type": "int"},
    ]"#;

    fn fixed(script: &str) -> String {
        fixed_in(&[("scripts/a.lua", script), ("data/settings.json", SETTINGS)], Safe).0
    }

    #[test]
    fn a_setting_becomes_its_default() {
        for (call, value) in [
            ("getModSetting('shake')", "false --[[setting shake]]"),
            ("getModSetting('tilt', 'Test') ^ 2", "(-2) --[[setting tilt]] ^ 2"),
            (
                "#getModSetting('skin', modFolder):lower()",
                r"#('It\'s blue') --[[setting skin]]:lower()",
            ),
            (
                "getModSetting('dodge').keyboard",
                "({ keyboard = 'SPACE', gamepad = 'NONE' }) --[[setting dodge]].keyboard",
            ),
        ] {
            assert_eq!(fixed(&format!("x = {call}")), format!("x = {value}"));
        }
    }

    #[test]
    fn a_setting_without_a_known_default_stays() {
        for script in [
            "x = getModSetting('blank')",
            "x = getModSetting('other')",
            "x = getModSetting('shake', 'Another Mod')",
            "getModSetting('shake')",
            "if getModSetting('shake') then saveFile('a', 'b') end",
        ] {
            assert_eq!(fixed(script), script);
        }
    }
}
