use super::failure_of;
use crate::check::files::inventory::Kind;
use crate::check::files::places::Place;
use crate::check::files::{Findings, Inventory};

rule! {
    /// The `.xml` of a sprite sheet that the game cannot read.
    ///
    /// It is cut short or is not XML, or a frame lacks its `name`, `x`, `y`, `width` or `height`.
    /// Export the sheet again as Sparrow v2.
    "invalid-atlas": Error | Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    for used in inventory.of_kind(Kind::Sparrow) {
        let Err(fault) = inventory.files().read_sparrow(&used.file) else { continue };
        let Some(position) = fault.position else { continue };
        let (outcome, effect) = failure_of(inventory, &used.file);
        out.add(&used.file, &Place::Position(position), format!("{}, so {outcome}", fault.cause))
            .help("export the sheet again, as Sparrow v2")
            .effect(effect);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn the_level_depends_on_what_loads_the_atlas() {
        let sheet =
            [("images/crow.png", &png(1, 1)[..]), ("images/crow.xml", b"<TextureAtlas><Sub")];
        expect(&sheet, Playable, &[]);
        let script = [("scripts/a.lua", &b"makeAnimatedLuaSprite('a', 'crow')"[..])];
        expect(&[&sheet[..], &script].concat(), Playable, &["warning[invalid-atlas] … script"]);
        let song = [
            (CHART, &chart(r#""gfVersion": "crow""#)[..]),
            ("characters/crow.json", &character("\"a\": 1")),
        ];
        expect(&[sheet, song].concat(), CannotLoad, &["error[invalid-atlas]"]);
    }
}
