//! What the rest of the game can do to a sprite or text that one script makes.

use super::ScriptContext;
use crate::analysis::{Act, Analysis, Namespace};

impl ScriptContext<'_> {
    /// Whether something besides this script's Psych calls may look the tag up.
    pub fn others_may_reach(self, tag: &str) -> bool {
        let reaches = |analysis: &Analysis| {
            let mut mentions = analysis.summary.mentions.iter();
            analysis.reaches_any_tag()
                || mentions.any(|it| it.namespace.holds_objects() && it.name.matches(tag))
        };
        self.index.has_other_languages()
            || self.index.charts().events_name(tag)
            || self.analysis().reaches_any_tag()
            || self.beside().map(Self::analysis).any(reaches)
    }

    /// Whether another script may destroy the tag's object, or put another in its place.
    pub fn others_may_replace(self, tag: &str) -> bool {
        self.beside().map(Self::analysis).any(|other| {
            let made =
                [Namespace::Sprite, Namespace::Text].map(|kind| other.names(kind, Act::Make));
            let mut names =
                made.into_iter().flatten().chain(other.names(Namespace::Object, Act::Remove));
            // A wholly unknown tag has to come from an event, or from the script's own strings.
            let is_told = || {
                self.index.charts().events_name(tag)
                    || other.words().quotes(tag)
                    || other.lists_in_a_string(tag)
            };
            let haxe = other.haxe_words();
            names.any(|name| name.matches(tag) && (!name.is_anything() || is_told()))
                || haxe.mentions(tag)
                    && (haxe.uses_member("modchartSprites") || haxe.uses_member("modchartTexts"))
        })
    }

    /// Whether another script may destroy the tag's object and leave the tag empty.
    pub fn others_may_destroy(self, tag: &str) -> bool {
        let removes = |other: &Analysis| {
            other.has_haxe()
                || other.names(Namespace::Object, Act::Remove).any(|it| it.matches(tag))
        };
        self.beside().map(Self::analysis).any(removes) && self.others_may_replace(tag)
    }
}
