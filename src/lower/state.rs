//! Scripted states. A state is lowered like a song's script, and the parts of the song that the
//! output uses are then swapped for the state's own.

use super::ReasonKind;
use super::code::{Refusal, find_word, has_word, is_word_char, replace_word};
use super::definitions::is_stub;
use super::writer::Writer;
use crate::analysis::Ty;
use crate::source::Span;

/// Code for a song, and what a state has for it. A name at the start is a helper's.
const SWAPS: [(&str, &str); 13] = [
    ("game.modchartSprites", "stateTags.Sprites"),
    ("game.modchartTexts", "stateTags.Texts"),
    ("game.modchartTweens", "stateTags.Tweens"),
    ("game.modchartTimers", "stateTags.Timers"),
    ("game.modchartSounds", "stateTags.Sounds"),
    ("global", "stateTags.Variables"),
    ("game:getLuaObject", "taggedObject"),
    ("game.camHUD", "hudCamera"),
    ("game.camOther", "hudCamera"),
    ("game.camGame", "FlxG.camera"),
    ("game.camVideo", "FlxG.camera"),
    ("Reflect.field(map, 'remove')(tostring(key))", "map[key] = nil"),
    ("-- Assigning nil would store 0 in an engine map.\n", ""),
];

impl Writer<'_> {
    pub fn is_lua_state(&self) -> bool {
        self.is_lua() && self.analysis.is_state()
    }

    /// A `.lscript` state's `onCreate` runs before the switch, which undoes much of it.
    pub fn plan_state(&mut self) {
        let cameras = format!("{}()", self.helper("setUpCameras"));
        self.callbacks.hook("onCreatePost", cameras);
        if let Some(create) =
            self.analysis.scopes.global("onCreate").filter(|create| !create.writes.is_empty())
        {
            let name = self.rename(create, "handleCreate");
            let call = self.if_defined("onCreate", &name, format!("{name}()"));
            self.callbacks.hook("onCreatePost", call);
        }
        let options = self
            .analysis
            .scopes
            .global("onUpdateOptions")
            .filter(|_| !is_stub(self.analysis, "onUpdateOptions"));
        if let Some(first) = options.and_then(|options| options.writes.first()) {
            self.keep_for(
                first.target,
                ReasonKind::LuaOnlyCallback,
                "the engine sends `onUpdateOptions` only to .lua states",
            );
        }
        for call in &self.analysis.psych_calls {
            let name = call.function.name;
            let differs = matches!(
                name,
                "setObjectCamera" | "BGSprite" | "FlxBackdrop" | "ColorBox" | "makeColorBox"
            );
            if differs || name == "makeLuaSprite" && call.args.len() > 4 {
                self.keep_for(
                    call.expr,
                    ReasonKind::StateScript,
                    format!("`{name}` means something else in a state"),
                );
            }
        }
    }

    /// Swaps the song's parts in the body and in the helpers.
    pub fn fit_to_state(&mut self, mut body: String) -> String {
        for (song, state) in SWAPS {
            let is_in_text = self
                .ast
                .exprs()
                .filter_map(|expr| self.ast.string(expr))
                .any(|text| has_word(text, song));
            if is_in_text
                || !has_word(&body, song)
                    && !self.block.parts.values().any(|part| has_word(part, song))
            {
                continue;
            }
            let first = state
                .split(|c| !is_word_char(c))
                .next()
                .filter(|name| super::helpers::is_helper_name(name));
            let state =
                first.map_or(state.to_owned(), |name| state.replacen(name, &self.helper(name), 1));
            self.block.parts.values_mut().for_each(|part| *part = replace_word(part, song, &state));
            body = replace_word(&body, song, &state);
        }
        // The helpers that came last are used by the others.
        let rank = |name: &str| {
            ["hudCamera", "stateTags", "taggedObject"].iter().position(|first| *first == name)
        };
        self.block.parts.sort_by(|a, _, b, _| {
            rank(a).unwrap_or(usize::MAX).cmp(&rank(b).unwrap_or(usize::MAX))
        });
        let texts = self.block.parts.values().chain(&self.declarations).chain([&body]);
        let missing = texts.flat_map(|text| song_members(text)).next().map(str::to_owned);
        if let Some(name) = missing {
            let message = format!("it needs the song's `{name}`, which a state does not have");
            self.keep(Span::empty(0), Refusal { kind: ReasonKind::StateScript, message });
        }
        body
    }
}

/// What the code reaches through `game` although a state lacks it.
fn song_members(code: &str) -> impl Iterator<Item = &str> {
    let names = find_word(code, "game").filter_map(|at| {
        code[at + "game".len()..].strip_prefix(['.', ':'])?.split(|c| !is_word_char(c)).next()
    });
    names.filter(|name| {
        !name.is_empty() && Ty::instance("script.LScriptSState").member(name).is_none()
    })
}
