//! String arguments that pick one of a few things.

use super::Builder;
use crate::analysis::PsychCall;
use crate::lower::ir::Expr;
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::lower::{helpers, template};

/// How the engine compares the word.
#[derive(Clone, Copy, PartialEq)]
enum Matching {
    Exact,
    AnyCase,
    Trimmed,
}

use Matching::{AnyCase, Exact, Trimmed};

/// A name, and options of the form `words = code`. The last has no words, and is for any other word.
/// If a helper has the name, it picks while playing.
#[rustfmt::skip]
const CHOICES: &[(&str, Matching, &[&str])] = &[
    ("cameraNamed", AnyCase, &["camhud hud = game.camHUD", "camother other = game.camOther", "camvideo video = game.camVideo", "game.camGame"]),
    ("characterNamed", AnyCase, &["dad = game.dad", "gf girlfriend = game.gf", "game.boyfriend"]),
    ("characterNumber", AnyCase, &["dad = 1", "gf girlfriend = 2", "0"]),
    ("groupNamed", AnyCase, &["dad opponent = game.dadGroup", "gf girlfriend = game.gfGroup", "game.boyfriendGroup"]),
    ("isDad", Exact, &["dad = true", "false"]),
    ("axesNamed", Trimmed, &["x = FlxAxes.X", "y = FlxAxes.Y", "FlxAxes.XY"]),
    ("alignmentNamed", Trimmed, &["right = 'right'", "center = 'center'", "'left'"]),
    ("blendNamed", Trimmed, &[
        "add = BlendMode.ADD", "alpha = BlendMode.ALPHA", "darken = BlendMode.DARKEN", "difference = BlendMode.DIFFERENCE",
        "erase = 4 --[[erase]]", "hardlight = BlendMode.HARDLIGHT", "invert = BlendMode.INVERT", "layer = 7 --[[layer]]",
        "lighten = BlendMode.LIGHTEN", "multiply = BlendMode.MULTIPLY", "overlay = BlendMode.OVERLAY", "screen = BlendMode.SCREEN",
        "shader = BlendMode.SHADER", "subtract = BlendMode.SUBTRACT", "10 --[[normal]]",
    ]),
    ("atlasLoader", Trimmed, &["texture textureatlas tex = AtlasFrameMaker.construct", "packer packeratlas pac = Paths.getPackerAtlas", "Paths.getSparrowAtlas"]),
    ("buttonClicked", Exact, &["middle = FlxG.mouse.justPressedMiddle", "right = FlxG.mouse.justPressedRight", "FlxG.mouse.justPressed"]),
    ("buttonHeld", Exact, &["middle = FlxG.mouse.pressedMiddle", "right = FlxG.mouse.pressedRight", "FlxG.mouse.pressed"]),
    ("buttonReleased", Exact, &["middle = FlxG.mouse.justReleasedMiddle", "right = FlxG.mouse.justReleasedRight", "FlxG.mouse.justReleased"]),
    ("controlPressed", Exact, &[
        "left = game:getControl('NOTE_LEFT_P')", "down = game:getControl('NOTE_DOWN_P')", "up = game:getControl('NOTE_UP_P')",
        "right = game:getControl('NOTE_RIGHT_P')", "accept = game:getControl('ACCEPT')", "back = game:getControl('BACK')",
        "pause = game:getControl('PAUSE')", "reset = game:getControl('RESET')",
        "space = game:getControl('SPACE_P') or FlxG.keys.justPressed.SPACE", "false",
    ]),
    ("controlHeld", Exact, &[
        "left = game:getControl('NOTE_LEFT')", "down = game:getControl('NOTE_DOWN')", "up = game:getControl('NOTE_UP')",
        "right = game:getControl('NOTE_RIGHT')", "space = game:getControl('SPACE') or FlxG.keys.pressed.SPACE", "false",
    ]),
    ("controlReleased", Exact, &[
        "left = game:getControl('NOTE_LEFT_R')", "down = game:getControl('NOTE_DOWN_R')", "up = game:getControl('NOTE_UP_R')",
        "right = game:getControl('NOTE_RIGHT_R')", "space = game:getControl('SPACE_R') or FlxG.keys.justReleased.SPACE", "false",
    ]),
];

/// What an argument picks: plain code for a word that is written out.
pub fn choose(b: &mut Builder, call: &PsychCall, index: usize, choice: &str) -> LowerResult<Expr> {
    let Some(&(_, matching, options)) = CHOICES.iter().find(|(name, ..)| *name == choice) else {
        unreachable!("`{choice}` is a conversion");
    };
    let Some(word) = b.word(call, index) else {
        return match helpers::find(choice) {
            Some(helper) => Ok(Expr::Helper(helper).call([b.source(call.args[index])])),
            None => {
                let (function, parameter) = (call.function.name, call.params()[index].name);
                refuse(
                    ReasonKind::Function(function),
                    format!("the `{parameter}` of `{function}` is only known while playing"),
                )
            }
        };
    };
    let word = if matching == Trimmed { word.trim() } else { &word };
    let word = if matching == Exact { word.to_owned() } else { word.to_lowercase() };
    let picked = options.iter().find_map(|option| match option.split_once(" = ") {
        Some((words, code)) => words.split(' ').any(|known| known == word).then_some(code),
        None => Some(*option),
    });
    Ok(picked.map_or(Expr::NIL, template::expression))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_is_luau_and_the_last_is_for_any_word() {
        for (name, _, options) in CHOICES {
            let codes = options.iter().map(|option| option.rsplit(" = ").next().unwrap());
            assert!(codes.map(template::expression).all(|code| code != Expr::NIL), "{name}");
            assert!(!options[options.len() - 1].contains(" = "), "{name}");
        }
    }
}
