//! The character and the sounds that a script chooses for the death screen.

use crate::analysis::{Access, Analysis, Usage};
use crate::catalog;
use crate::project::{Files, is_base_asset};
use crate::source::ast::ExprId;

pub const CLASS: &str = "substates.game.GameOverSubstate";

/// A write that names a file of the death screen.
pub struct Choice {
    pub value: ExprId,
    /// The first file that it needs and that is neither in the mod nor in the base game.
    pub missing: Option<String>,
    /// All the names that it can have are known.
    is_known: bool,
}

impl Choice {
    /// `field` is the static of [`CLASS`] that the access writes, or would write after a fix.
    pub fn of(analysis: &Analysis, files: &Files, access: &Access, field: &str) -> Option<Self> {
        let Usage::Write(value) = access.usage else { return None };
        let (value, lacks) =
            (value.expr()?, |key: &String| files.find_asset(key).is_none() && !is_base_asset(key));
        let folder = match field {
            "characterName" => "characters",
            "deathSoundName" => "sounds",
            "loopSoundName" | "endSoundName" => "music",
            _ => return None,
        };
        let missing_file = |name: &str| match folder {
            "characters" if catalog::base_character(name).is_some() => None,
            "characters" => match files.character(name) {
                Some(Ok(character)) => ["png", "xml"]
                    .into_iter()
                    .map(|it| format!("images/{}.{it}", character.image))
                    .find(|it| lacks(it) && !has_other_atlas(files, &character.image)),
                _ => Some(format!("characters/{name}.json")).filter(lacks),
            },
            _ => Some(format!("{folder}/{name}.ogg")).filter(lacks),
        };
        let names = analysis.patterns(value);
        let missing = names.iter().filter_map(|name| name.exact()).find_map(missing_file);
        Some(Self { value, missing, is_known: names.iter().all(|name| name.exact().is_some()) })
    }

    /// The choice of a write that already reaches the class.
    pub fn made_by(analysis: &Analysis, files: &Files, access: &Access) -> Option<Self> {
        let field = access.steps.last()?.member.filter(|member| member.owner == CLASS)?;
        Self::of(analysis, files, access, field.name)
    }

    pub fn surely_works(&self) -> bool {
        self.is_known && self.missing.is_none()
    }
}

/// A character may also have a Packer atlas, or a folder that Animate exported.
fn has_other_atlas(files: &Files, image: &str) -> bool {
    [".txt", "/Animation.json"]
        .iter()
        .any(|it| files.find_asset(&format!("images/{image}{it}")).is_some())
}
