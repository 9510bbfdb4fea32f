use crate::check::files::inventory::Kind;
use crate::check::files::places::Place;
use crate::check::files::{Findings, Inventory};

rule! {
    /// An image in use that is more than 8192 pixels wide or high.
    ///
    /// Many phones cannot hold so large a texture, and draw it black. Some stop at 4096, but the base
    /// game's own sheets are larger than that. Above 16384, most PCs fail too.
    "large-image": Warning | Note
}

const PHONE_LIMIT: u32 = 8192;
const PC_LIMIT: u32 = 16_384;

fn check(inventory: &Inventory, out: &mut Findings) {
    for used in inventory.of_kind(Kind::Image) {
        let Ok([width, height]) = inventory.files().size_of_image(&used.file) else { continue };
        let limit = match width.max(height) {
            ..=PHONE_LIMIT => continue,
            side if side <= PC_LIMIT => "many phones' texture limit (4096 or 8192)",
            _ => "the texture limit of phones and most PCs (16384)",
        };
        let message = format!(
            "at {width} by {height} pixels this image is over {limit}, and is drawn black there"
        );
        out.add(&used.file, &Place::Start, message)
            .help("shrink it and raise its scale in the game, or split it");
    }
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn the_limit_itself_is_allowed() {
        let script = ("scripts/a.lua", &b"precacheImage('b')"[..]);
        expect(&[script, ("images/b.png", &png(8192, 8192))], Playable, &[]);
        expect(&[script, ("images/b.png", &png(10, 8193))], Playable, &["warning … 10 by 8193"]);
    }
}
