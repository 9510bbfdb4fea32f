//! The `.lscript` form of a Psych function, made by migrating a sample call.

use std::collections::BTreeSet;

use crate::analysis::ModIndex;
use crate::catalog::{self, Changes, Function, Meaning, Param};
use crate::lower::{Outcome, Request, lower};
use crate::project::{Mod, Overlay};

const KEY: &str = "data/example/example.lua";

/// A section of Markdown.
pub fn proxy_form(function: &Function) -> String {
    let script = sample_script(function);
    let (empty, mut overlay) = (Mod::in_memory("example"), Overlay::default());
    overlay.write(&empty.engine_path(KEY), script.clone());
    let request = Request {
        index: &ModIndex::new(&empty.with_overlay(&overlay), []),
        wanted: &BTreeSet::from([KEY.to_owned()]),
        held: &BTreeSet::new(),
        stay_lua: &BTreeSet::new(),
    };
    match lower(&request).remove(KEY) {
        Some(Outcome::Migrated(lowered)) => {
            let lines = lowered
                .text
                .lines()
                .zip(1..)
                .filter(|(_, number)| !lowered.helper_lines.contains(number));
            let code = lines.map(|(line, _)| line).collect::<Vec<_>>().join("\n");
            let helpers = if lowered.helper_lines.is_empty() {
                ""
            } else {
                ", with helpers that `lscriptc migrate` writes"
            };
            format!(
                "In a `.lua`:\n\n```lua\n{script}```\n\nIn a `.lscript`{helpers}:\n\n```lua\n{}\n```\n",
                code.trim()
            )
        }
        Some(Outcome::Kept(reasons) | Outcome::Unchanged(reasons)) => reasons
            .iter()
            .take(1)
            .map(|reason| {
                format!("`lscriptc migrate` keeps such a script as `.lua`: {}\n", reason.message)
            })
            .collect(),
        None => String::new(),
    }
}

fn sample_script(function: &Function) -> String {
    let meanings = catalog::meanings(function.name);
    let needed = function
        .params
        .iter()
        .enumerate()
        .filter(|(index, param)| !param.optional || *index < meanings.len());
    let args: Vec<_> = needed
        .map(|(index, param)| {
            sample(meanings.get(index).copied().unwrap_or(Meaning::Plain), param, meanings)
        })
        .collect();
    let call = format!("{}({})", function.name, args.join(", "));
    let asks = function.returns != "none"
        && (function.changes == Changes::Nothing || function.group == "util");
    let setup = match meanings.first() {
        Some(Meaning::Sprite | Meaning::ShowSprite | Meaning::Show) => {
            "    makeLuaSprite('sky', 'sky', 0, 0)\n"
        }
        Some(Meaning::TextTag | Meaning::ShowText) => {
            "    makeLuaText('title', 'Hello', 400, 0, 0)\n"
        }
        _ => "",
    };
    format!(
        "function onSongStart()\n{setup}    {}{call}\nend\n",
        if asks { "local result = " } else { "" }
    )
}

fn sample(meaning: Meaning, param: &Param, all: &[Meaning]) -> String {
    use Meaning::*;
    let word = match meaning {
        Property => "dad.x",
        Group => "playerStrums",
        Class => "backend.songs.Conductor",
        Member if all.contains(&Class) => "songPosition",
        Member => "x",
        Method if all.contains(&Class) => "changeBPM",
        Method => "dad.playAnim",
        Tweened => "camHUD",
        Object | Shaded | Name | NameNoText | Character => "dad",
        Text => "scoreTxt",
        Sprite | ShowSprite | Show | NewSprite | Probe => "sky",
        TextTag | ShowText | NewText => "title",
        Color => "FF0000",
        Camera => "hud",
        Blend => "add",
        Alignment | Control | HeldControl => "left",
        Ease | ExactEase => "quadOut",
        Key => "SPACE",
        Modifier => "drunk",
        Haxe => "game.dad.x = 1;",
        _ => match param.ty {
            "String" => param.name,
            "Bool" => return "true".into(),
            ty if ty.starts_with("Array") => return "{1}".into(),
            _ => return "1".into(),
        },
    };
    format!("'{word}'")
}
