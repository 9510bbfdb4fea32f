use rustc_hash::FxHashMap;

use crate::check::files::inventory::Kind;
use crate::check::files::references::{Reference, Wanted, exists};
use crate::check::files::{Extra, Findings, Inventory};
use crate::check::suggest::nearest;
use crate::source::Safety;

rule! {
    /// An event or a note type in a chart that is not built in, and that no script handles or
    /// mentions.
    ///
    /// Such an event does nothing, and such a note is a normal note. `--fix` adds a script for
    /// `Play Sound`, which is built into Psych 0.7. Parker does not read a note type's settings from
    /// `custom_notetypes/NAME.txt`, as Psych 0.7 does.
    "unhandled-name": Warning | Note
}

const EVENTS: [&str; 15] = [
    "Hey!",
    "Set GF Speed",
    "Add Camera Zoom",
    "Play Animation",
    "Camera Follow Pos",
    "Alt Idle Animation",
    "Screen Shake",
    "Change Character",
    "Change Scroll Speed",
    "Set Property",
    "Play Video",
    "Dadbattle Spotlight",
    "Philly Glow",
    "Trigger BG Ghouls",
    "BG Freaks Expression",
];
const NOTE_TYPES: [&str; 5] = ["Alt Animation", "Hey!", "Hurt Note", "GF Sing", "No Animation"];

const PLAY_SOUND: &str = "\
-- Psych 0.7's event. Value 1 is the sound, and value 2 its volume.
function onEvent(name, value1, value2)
\tif name == 'Play Sound' then
\t\tplaySound(value1, tonumber(value2) or 1)
\tend
end
";

fn check(inventory: &Inventory, out: &mut Findings) {
    let luau = inventory.index.scripts().map(|script| script.text().to_lowercase());
    let haxe =
        inventory.of_kind(Kind::HScript).map(|it| inventory.source(&it.file).text.to_lowercase());
    let code: Vec<_> = luau.chain(haxe).collect();
    let mut known = FxHashMap::default();
    let mut is_named = |name: &str| {
        let name = name.to_lowercase();
        let quoted = |mark: char| format!("{mark}{name}{mark}");
        *known.entry(name.clone()).or_insert_with(|| {
            ['\'', '"'].map(quoted).iter().any(|name| code.iter().any(|text| text.contains(name)))
        })
    };
    let kinds: [(_, &[&str]); 2] = [(Wanted::Event, &EVENTS), (Wanted::NoteType, &NOTE_TYPES)];
    for (wanted, built_in) in kinds {
        for reference in inventory.wanting(wanted).filter(|it| it.is_missing()) {
            let is_respelt = built_in.iter().any(|it| it.eq_ignore_ascii_case(&reference.name));
            if !built_in.contains(&&*reference.name) && (is_respelt || !is_named(&reference.name)) {
                add(inventory, out, reference, built_in);
            }
        }
    }
}

fn add(inventory: &Inventory, out: &mut Findings, reference: &Reference, built_in: &[&str]) {
    let Reference { from, place, name, key, usage, wanted, .. } = reference;
    let (folder, message) = match wanted {
        Wanted::Event => {
            ("custom_events/", format!("nothing handles the event `{name}`, so it does nothing"))
        }
        _ => (
            "custom_notetypes/",
            format!("nothing handles the note type `{name}`, so these are normal notes"),
        ),
    };
    let scripts = inventory.index.game_mod().scripts().iter();
    let names = scripts.filter_map(|it| Some(it.key.strip_prefix(folder)?.rsplit_once('.')?.0));
    let finding = out.add(from, place, message).usage(usage).shared();
    if *wanted == Wanted::Event && name == "Play Sound" {
        let script = Extra::Prepend { key: key.clone(), code: PLAY_SOUND.into() };
        finding.help(format!("it is built into Psych 0.7, and Parker needs a script `{key}`"));
        finding.fix_with(Safety::Safe, format!("`{key}` is added, so the sounds play"), [], script);
    } else if *wanted == Wanted::NoteType
        && exists(inventory.files(), &format!("{folder}{name}.txt"))
    {
        finding.help(format!("Parker does not read `{folder}{name}.txt`; set those fields in `{key}` with `setPropertyFromGroup`"));
    } else if let Some(near) = nearest(name.trim(), names.chain(built_in.iter().copied())) {
        finding.help(format!("did you mean `{near}`?"));
    } else {
        finding.help(format!("add `{key}`, or remove it from the chart"));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    fn with_event(name: &str) -> Vec<u8> {
        chart(&format!(r#""events": [[0, [["{name}", "a", ""]]]]"#))
    }

    #[test]
    fn any_script_may_handle_an_event() {
        let files =
            [(CHART, &with_event("Screen Shak")[..]), ("scripts/a.hx", b"var a = 'Screen Shak';")];
        expect(&files[..1], Playable, &["warning[unhandled-name] … did you mean `Screen Shake`"]);
        expect(&files, Playable, &[]);
    }

    #[test]
    fn play_sound_gets_a_script() {
        assert!(
            fixed(&[(CHART, &with_event("Play Sound"))], "custom_events/Play Sound.lua")
                .contains("playSound")
        );
    }

    #[test]
    fn a_note_types_text_file_is_not_read() {
        let chart = chart(r#""notes": [{"sectionNotes": [[0, 0, 0, "Ice"]]}]"#);
        expect(&[(CHART, &chart), ("custom_notetypes/Ice.txt", b"")], Playable, &["does not read"]);
    }
}
