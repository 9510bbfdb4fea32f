use crate::check::files::references::{DEFAULT_SKIN, DEFAULT_SPLASH, Found, Reference, Wanted};
use crate::check::files::{Extra, Findings, Inventory};
use crate::source::Safety;

rule! {
    /// A file name in a chart or another data file that works only on Windows, because of its
    /// capital letters or a backslash.
    ///
    /// For an image or an icon, `--fix` corrects the name in the data file. Other names cannot be
    /// changed there, because scripts see them too or because the game chooses them, like
    /// `Inst.ogg`. For those, `--fix --unsafe` renames the file itself.
    "android-path": Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    // An atlas is spelt like its image, so the two are one finding unless only the atlas differs.
    let mut respelt = Vec::new();
    for reference in inventory.references.values() {
        let Some((asked, actual)) = spellings(inventory, reference) else { continue };
        let Reference { from, place, name, usage, .. } = reference;
        let stem = |key: &str| (from.path.clone(), key.rsplit_once('.').map(|it| it.0.to_owned()));
        if asked == actual || respelt.contains(&stem(actual)) {
            continue;
        }
        let to = asked.replace('\\', "/");
        let extra = Extra::Respell { from: actual.into(), to: to.clone() };
        let folder = extra
            .outermost_respelt_folder()
            .filter(|_| has_only_fixed_folders_respelt(actual, &to));
        let [is, wanted] = folder.unwrap_or([actual, asked].map(String::from));
        let message = format!(
            "the game asks for `{wanted}`, and the mod has `{is}`; Windows finds it, but Android and Linux do not"
        );
        let finding = out.add(from, place, message).usage(usage);
        if let Some(spelt) = respelling(reference, asked, actual) {
            respelt.push(stem(actual));
            let summary = format!("`{name}` becomes `{spelt}`, so Android finds the file too");
            finding.help(format!("write `{spelt}`")).fix_string(name, spelt, summary);
            continue;
        }
        if to == actual {
            finding.help("write `/` in the place of `\\`").shared();
            continue;
        }
        let mut others = inventory.references.values().filter_map(|it| spellings(inventory, it));
        let is_agreed = others.all(|(other, file)| file != actual || other == asked);
        if is_agreed && has_only_fixed_folders_respelt(actual, &to) {
            let summary = format!("`{actual}` is renamed to `{to}`, so Android finds it too");
            finding.fix_with(Safety::Unsafe, summary, [], extra);
            finding.help(format!("rename it to `{}`", wanted.replace('\\', "/"))).shared();
        } else {
            finding.help("spell the name as the file does, here and everywhere else").shared();
        }
    }
}

/// The game fixes the names of its own folders and of a song's. Scripts may depend on any other.
fn has_only_fixed_folders_respelt(actual: &str, asked: &str) -> bool {
    let fixed = if asked.starts_with("data/") || asked.starts_with("songs/") { 2 } else { 1 };
    let folders = actual.split('/').zip(asked.split('/')).take(asked.matches('/').count());
    folders.skip(fixed).all(|(actual, asked)| actual == asked)
}

/// The key that the engine asks for, and the key of the mod's file that Windows finds for it.
fn spellings<'r>(inventory: &Inventory, reference: &'r Reference) -> Option<(&'r str, &'r str)> {
    let Found::File(asked, file) = &reference.found else { return None };
    let actual = inventory.key_of(file)?;
    // A path with `..` or `//` in it is another matter.
    (asked.replace('\\', "/").to_lowercase() == actual.to_lowercase()).then_some((asked, actual))
}

/// The name as the file spells it, if nothing else differs and only the file depends on it.
fn respelling<'k>(reference: &Reference, asked: &str, actual: &'k str) -> Option<&'k str> {
    let is_only_a_file =
        matches!(reference.wanted, Wanted::Sheet | Wanted::Icon | Wanted::Skin | Wanted::Splash);
    let start = asked.strip_suffix(".png")?.strip_suffix(&reference.name)?;
    let spelt = actual.strip_prefix(start)?.strip_suffix(".png")?;
    let has_own_folder = ["pixelUI/", "dialogue/", "menucharacters/"]
        .iter()
        .any(|it| reference.name.starts_with(it));
    let is_default = [DEFAULT_SKIN, DEFAULT_SPLASH].contains(&&*reference.name);
    (is_only_a_file && !has_own_folder && !is_default).then_some(spelt)
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;
    use crate::source::Safety;

    #[test]
    fn an_images_name_is_respelt() {
        let files: TestFiles = &[
            (CHART, &chart(r#""gfVersion": "crow""#)),
            ("characters/crow.json", &character(r#""image": "birds\\crow""#)),
            ("images/birds/Crow.png", &png(1, 1)),
            ("images/birds/Crow.xml", &atlas(&["a"])),
        ];
        expect(files, Playable, &["warning[android-path] … write `birds/Crow`"]);
        assert!(fixed(files, "characters/crow.json").contains(r#""birds/Crow""#));
    }

    #[test]
    fn a_file_whose_name_the_game_fixes_is_renamed() {
        let files: TestFiles = &[("songs/a/inst.ogg", OGG)];
        expect(files, Playable, &["rename it to `songs/a/Inst.ogg`"]);
        assert!(has_no_safe_fix(files));
        let change = ported(files, Safety::Unsafe).changes.remove(0);
        assert_eq!(
            (&*change.old.unwrap().0, &*change.key),
            ("songs/a/inst.ogg", "songs/a/Inst.ogg")
        );
    }
}
