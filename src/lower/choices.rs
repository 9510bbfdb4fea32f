//! String arguments that pick one of a few things.

use super::code::Code;
use super::writer::Writer;
use crate::analysis::PsychCall;

pub struct Choice {
    /// What the function that picks while playing is called.
    name: &'static str,
    /// Words, separated by spaces, with the code for them.
    options: &'static [(&'static str, &'static str)],
    otherwise: &'static str,
    matching: Matching,
}

#[derive(PartialEq)]
enum Matching {
    Exact,
    AnyCase,
    AnyCaseTrimmed,
}

const fn choice(
    name: &'static str,
    matching: Matching,
    options: &'static [(&str, &str)],
    otherwise: &'static str,
) -> Choice {
    Choice { name, options, otherwise, matching }
}

use Matching::{AnyCase, AnyCaseTrimmed, Exact};

const CHOICES: &[Choice] = &[
    choice(
        "cameraNamed",
        AnyCase,
        &[
            ("camhud hud", "game.camHUD"),
            ("camother other", "game.camOther"),
            ("camvideo video", "game.camVideo"),
        ],
        "game.camGame",
    ),
    choice(
        "characterNamed",
        AnyCase,
        &[("dad", "game.dad"), ("gf girlfriend", "game.gf")],
        "game.boyfriend",
    ),
    choice("characterNumber", AnyCase, &[("dad", "1"), ("gf girlfriend", "2")], "0"),
    choice(
        "groupNamed",
        AnyCase,
        &[("dad opponent", "game.dadGroup"), ("gf girlfriend", "game.gfGroup")],
        "game.boyfriendGroup",
    ),
    choice(
        "strumsNamed",
        AnyCaseTrimmed,
        &[
            ("player bf boyfriend", "game.playerStrums"),
            ("opponent dad enemy", "game.opponentStrums"),
        ],
        "game.strumLineNotes",
    ),
    choice("isDad", Exact, &[("dad", "true")], "false"),
    choice("axesNamed", AnyCaseTrimmed, &[("x", "FlxAxes.X"), ("y", "FlxAxes.Y")], "FlxAxes.XY"),
    choice(
        "alignmentNamed",
        AnyCaseTrimmed,
        &[("right", "'right'"), ("center", "'center'")],
        "'left'",
    ),
    choice(
        "blendNamed",
        AnyCaseTrimmed,
        &[
            ("add", "BlendMode.ADD"),
            ("alpha", "BlendMode.ALPHA"),
            ("darken", "BlendMode.DARKEN"),
            ("difference", "BlendMode.DIFFERENCE"),
            ("erase", "4 --[[erase]]"),
            ("hardlight", "BlendMode.HARDLIGHT"),
            ("invert", "BlendMode.INVERT"),
            ("layer", "7 --[[layer]]"),
            ("lighten", "BlendMode.LIGHTEN"),
            ("multiply", "BlendMode.MULTIPLY"),
            ("overlay", "BlendMode.OVERLAY"),
            ("screen", "BlendMode.SCREEN"),
            ("shader", "BlendMode.SHADER"),
            ("subtract", "BlendMode.SUBTRACT"),
        ],
        "10 --[[normal]]",
    ),
    choice(
        "atlasLoader",
        AnyCaseTrimmed,
        &[
            ("texture textureatlas tex", "AtlasFrameMaker.construct"),
            ("packer packeratlas pac", "Paths.getPackerAtlas"),
        ],
        "Paths.getSparrowAtlas",
    ),
    choice(
        "buttonClicked",
        Exact,
        &[("middle", "FlxG.mouse.justPressedMiddle"), ("right", "FlxG.mouse.justPressedRight")],
        "FlxG.mouse.justPressed",
    ),
    choice(
        "buttonHeld",
        Exact,
        &[("middle", "FlxG.mouse.pressedMiddle"), ("right", "FlxG.mouse.pressedRight")],
        "FlxG.mouse.pressed",
    ),
    choice(
        "buttonReleased",
        Exact,
        &[("middle", "FlxG.mouse.justReleasedMiddle"), ("right", "FlxG.mouse.justReleasedRight")],
        "FlxG.mouse.justReleased",
    ),
    choice(
        "controlPressed",
        Exact,
        &[
            ("left", "game:getControl('NOTE_LEFT_P')"),
            ("down", "game:getControl('NOTE_DOWN_P')"),
            ("up", "game:getControl('NOTE_UP_P')"),
            ("right", "game:getControl('NOTE_RIGHT_P')"),
            ("accept", "game:getControl('ACCEPT')"),
            ("back", "game:getControl('BACK')"),
            ("pause", "game:getControl('PAUSE')"),
            ("reset", "game:getControl('RESET')"),
            ("space", "game:getControl('SPACE_P') or FlxG.keys.justPressed.SPACE"),
        ],
        "false",
    ),
    choice(
        "controlHeld",
        Exact,
        &[
            ("left", "game:getControl('NOTE_LEFT')"),
            ("down", "game:getControl('NOTE_DOWN')"),
            ("up", "game:getControl('NOTE_UP')"),
            ("right", "game:getControl('NOTE_RIGHT')"),
            ("space", "game:getControl('SPACE') or FlxG.keys.pressed.SPACE"),
        ],
        "false",
    ),
    choice(
        "controlReleased",
        Exact,
        &[
            ("left", "game:getControl('NOTE_LEFT_R')"),
            ("down", "game:getControl('NOTE_DOWN_R')"),
            ("up", "game:getControl('NOTE_UP_R')"),
            ("right", "game:getControl('NOTE_RIGHT_R')"),
            ("space", "game:getControl('SPACE_R') or FlxG.keys.justReleased.SPACE"),
        ],
        "false",
    ),
];

impl Choice {
    pub fn named(name: &str) -> Option<&'static Self> {
        CHOICES.iter().find(|choice| choice.name == name)
    }

    fn pick(&self, word: &str) -> &'static str {
        let word = if self.matching == AnyCaseTrimmed { word.trim() } else { word };
        let word = if self.matching == Exact { word.to_owned() } else { word.to_lowercase() };
        let found =
            self.options.iter().find(|(words, _)| words.split(' ').any(|known| known == word));
        found.map_or(self.otherwise, |(_, code)| code)
    }

    fn function(&self, name: &str) -> String {
        let mut lines = vec![format!("local function {name}(name: any): any")];
        lines.extend(match self.matching {
            Exact => None,
            AnyCase => Some("\tname = string.lower(tostring(name))".to_owned()),
            AnyCaseTrimmed => Some(
                "\tname = string.lower(string.match(tostring(name), '^%s*(.-)%s*$'))".to_owned(),
            ),
        });
        lines.extend(self.options.iter().map(|(words, code)| {
            let tests: Vec<_> = words.split(' ').map(|word| format!("name == '{word}'")).collect();
            format!("\tif {} then return {code} end", tests.join(" or "))
        }));
        lines.push(format!("\treturn {}\nend", self.otherwise));
        lines.join("\n")
    }
}

impl Writer<'_> {
    /// What an argument picks: plain code for a literal, else a call of a function that picks.
    pub fn chosen(&mut self, choice: &'static Choice, call: &PsychCall, index: usize) -> Code {
        if let Some(word) = self.word(call, index) {
            return Code::written(self.own_code(choice.pick(&word)));
        }
        let name = self.names.shared(choice.name);
        if !self.has_helper(choice.name) {
            let function = self.with_imports(&choice.function(&name));
            self.block.parts.insert(choice.name, function);
        }
        self.used_helper = true;
        Code::prefix(format!("{name}({})", self.code(call.args[index])))
    }
}
