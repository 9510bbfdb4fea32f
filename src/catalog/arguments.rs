//! What the string arguments of the `.lua` functions stand for.

use std::sync::LazyLock;

use super::table::{ByName, rows};
use super::{Member, Param};

macro_rules! meanings {
    ($($(#[$doc:meta])* $variant:ident = $word:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Meaning {
            /// Nothing beyond its type.
            Plain,
            $($(#[$doc])* $variant,)*
        }

        fn meaning(word: &str) -> Meaning {
            match word {
                $($word => Meaning::$variant,)*
                _ => Meaning::Plain,
            }
        }
    };
}

meanings! {
    /// A path from the state to a field: `dad.x`.
    Property = "property",
    /// What is written to the field.
    Value = "value",
    /// The path of a group or array.
    Group = "group",
    /// A position in the group, from 0.
    Index = "index",
    /// A path on the element, class or sprite.
    Member = "member",
    /// The full path of a class.
    Class = "class",
    /// A path to a method.
    Method = "method",
    /// The path of an object: a tag or a field of the state, then any fields.
    Object = "object",
    /// An object whose field is tweened.
    Tweened = "tweened",
    /// An object, or the tag of a shader.
    Shaded = "shaded",
    /// A tag or a field of the state, without dots.
    Name = "name",
    /// As `Name`, but the tags of texts are not searched.
    NameNoText = "name-no-text",
    /// The tag of a text, or a text of the state.
    Text = "text",
    /// Only the tag of a sprite.
    Sprite = "sprite",
    /// Only the tag of a text.
    TextTag = "text-tag",
    /// A tag that the call only tests for, as in `luaSpriteExists`.
    Probe = "probe",
    /// An object that is put on screen.
    Show = "show",
    ShowSprite = "show-sprite",
    ShowText = "show-text",
    NewSprite = "new-sprite",
    NewText = "new-text",
    NewVideo = "new-video",
    NewVariable = "new-variable",
    NewTween = "new-tween",
    NewTimer = "new-timer",
    NewSound = "new-sound",
    NewShader = "new-shader",
    NewAnimation = "new-animation",
    NewModifier = "new-modifier",
    /// A global that another script is given.
    NewGlobal = "new-global",
    /// A script that is loaded.
    NewScript = "new-script",
    Variable = "variable",
    Tween = "tween",
    Timer = "timer",
    SoundTag = "sound-tag",
    Animation = "animation",
    Modifier = "modifier",
    Global = "global",
    Script = "script",
    Module = "module",
    State = "state",
    /// The name of a function in other scripts.
    Function = "function",
    Event = "event",
    Haxe = "haxe",
    /// `dad`, `gf`, or anything else for the player.
    Character = "character",
    /// The number of a receptor.
    Strum = "strum",
    Image = "image",
    Atlas = "atlas",
    /// What the names of some atlas frames start with.
    Prefix = "prefix",
    Sound = "sound",
    Music = "music",
    Font = "font",
    Shader = "shader",
    Color = "color",
    Camera = "camera",
    Blend = "blend",
    Alignment = "alignment",
    /// The name of an ease, in any letter case.
    Ease = "ease",
    ExactEase = "exact-ease",
    Key = "key",
    Control = "control",
    HeldControl = "held-control",
}

const TABLE: &str = include_str!("../../runtime/catalog/lua-arguments.tsv");

pub(super) fn parse_meanings(words: &str) -> Vec<Meaning> {
    words.split(' ').map(meaning).collect()
}

/// The meaning of each of a function's first arguments.
pub fn meanings(function: &str) -> &'static [Meaning] {
    static MEANINGS: LazyLock<ByName<Vec<Meaning>>> =
        LazyLock::new(|| rows(TABLE).map(|[name, words]| (name, parse_meanings(words))).collect());
    MEANINGS.get(function).map_or(&[], Vec::as_slice)
}

impl Member {
    /// What a string argument of this method stands for.
    pub fn meaning_of(&self, param: &Param) -> Option<Meaning> {
        Some(match (self.owner, self.name, param.name) {
            ("backend.Paths", "image", "key") => Meaning::Image,
            ("backend.Paths", "getSparrowAtlas", "key") => Meaning::Atlas,
            ("backend.Paths", "sound", "key") => Meaning::Sound,
            ("backend.Paths", "music", "key") => Meaning::Music,
            ("backend.Paths", "font", "key") => Meaning::Font,
            ("modchart.ModManager", "registerMod", _) => return None,
            ("modchart.ModManager", _, "modName") => Meaning::Modifier,
            ("modchart.ModManager", _, "style") => Meaning::ExactEase,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_fits_its_function() {
        for [name, words] in rows(TABLE) {
            let function = crate::catalog::function(name).unwrap();
            assert!(meanings(name).len() <= function.params.len(), "{name}");
            assert!(words.split(' ').all(|w| w == "-" || meaning(w) != Meaning::Plain), "{name}");
        }
    }
}
