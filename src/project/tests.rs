use std::path::Path;

use super::*;
use crate::source::ShowPath;

fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    root
}

fn game_mod(path: &Path) -> Mod {
    discover(&[path.to_owned()], None).unwrap().remove(0).game_mod
}

pub(super) fn in_memory(files: &[(&str, &[u8])]) -> Mod {
    let (empty, mut overlay) = (Mod::in_memory("m"), Overlay::default());
    for (key, bytes) in files {
        overlay.write(&empty.engine_path(key), *bytes);
    }
    empty.with_overlay(&overlay)
}

const CHART: &str = r#"{"song": {"song": "Low Tide", "bpm": 120, "stage": "pier", "notes": [
    {"mustHitSection": true, "sectionNotes": [[0, 1, 0, "Ice"], [5, -1, "Wave", "1", 2], [9, 5, 0, 3]]}
]}} junk"#;

#[test]
fn scripts_are_grouped_by_mod_and_strays_stand_alone() {
    let root = tree(&[
        ("pack/mods/a/scripts/x.lua", ""),
        ("pack/mods/a/images/stages/y.lua", ""),
        ("pack/mods/scripts/z.lscript", ""),
        ("stray.lua", ""),
    ]);
    let found = discover(&[root.path().to_owned()], None).unwrap();
    let keys: Vec<Vec<_>> =
        found.iter().map(|s| s.scripts.iter().map(|s| &*s.key).collect()).collect();
    let mod_a = vec!["images/stages/y.lua", "scripts/x.lua"];
    assert_eq!(keys, [vec!["scripts/z.lscript"], mod_a, vec!["stray.lua"]]);
    for selection in &found {
        assert_eq!(selection.game_mod.scripts(), selection.scripts);
    }
    assert_eq!(found[2].scripts[0].role, Role::Lone);
    assert!(discover(&[root.path().join("nowhere")], None).is_err());
}

#[test]
fn roles_follow_the_folder() {
    let game_mod = in_memory(&[("states/Title.lua", b"")]);
    let never = Role::NeverLoaded;
    for (key, role) in [
        ("Scripts/a.lua", Role::Global),
        ("stages/pier.LUA", Role::Stage("pier".into())),
        ("data/Tide/a.lscript", Role::Song("Tide".into())),
        ("scripts/a.LUA", never(NeverLoaded::ExtensionCase)),
        ("scripts/a.lua.txt", never(NeverLoaded::TextExtension)),
        ("scripts/old/a.lua", never(NeverLoaded::Nested("scripts".into()))),
        ("data/Low Tide/a.lua", never(NeverLoaded::SongFolder("low-tide".into()))),
        ("characters/dad.lscript", never(NeverLoaded::CharacterLScript)),
        ("states/Title.lscript", never(NeverLoaded::HiddenBy("states/Title.lua".into()))),
    ] {
        assert_eq!(game_mod.script(key).unwrap().role, role, "{key}");
    }
}

#[test]
fn scans_put_global_mods_first_and_lookups_put_them_second() {
    let root = tree(&[
        ("modsList.txt", "g|1\r\nm|1\r\n"),
        ("mods/g/pack.json", r#"{"runsGlobally": true}"#),
        ("mods/g/scripts/a.lua", ""),
        ("mods/g/stages/pier.lua", ""),
        ("mods/m/scripts/a.lua", ""),
        ("mods/m/scripts/b.lua", ""),
        ("mods/m/stages/Pier.lua", ""),
        ("mods/m/custom_events/Wave.lscript", ""),
        ("mods/m/data/low-tide/low-tide-hard.json", CHART),
    ]);
    let game_mod = game_mod(&root.path().join("mods/m"));
    assert!(game_mod.files().find("stages/pier.lua").unwrap().case_differs);
    let song = game_mod.song("Low Tide").unwrap();
    let chart = game_mod.files().chart(&song.chart(Some("Hard")).unwrap().1).unwrap();
    let paths: Vec<_> = game_mod.scripts_for(&chart).into_iter().map(|s| s.engine_path).collect();
    let own = ["scripts/b.lua", "stages/Pier.lua", "custom_events/Wave.lscript"];
    assert_eq!(paths[0], "mods/g/scripts/a.lua");
    assert_eq!(paths[1..], own.map(|key| game_mod.engine_path(key)));
}

#[test]
fn an_overlay_adds_and_hides_without_touching_the_disk() {
    let root = tree(&[("m/scripts/a.lua", "old")]);
    let before = game_mod(root.path());
    let mut overlay = Overlay::default();
    overlay.hide("mods/m/scripts/a.lua");
    overlay.write("mods/m/scripts/a.lscript", "new");
    let after = before.with_overlay(&overlay);
    assert_eq!(after.scripts().len(), 1);
    assert_eq!(after.read(&after.scripts()[0]).unwrap(), b"new");
    assert_eq!(before.read(&before.scripts()[0]).unwrap(), b"old");
}

#[test]
fn nothing_outside_the_mod_can_be_read() {
    let root = tree(&[("m/scripts/a.lua", ""), ("secret.txt", "")]);
    #[cfg(unix)]
    for (target, link) in [("secret.txt", "m/link.txt"), ("m", "m/scripts/loop")] {
        std::os::unix::fs::symlink(root.path().join(target), root.path().join(link)).unwrap();
    }
    let game_mod = game_mod(&root.path().join("m"));
    let absolute = root.path().join("secret.txt").shown();
    for path in ["mods/m/../secret.txt", "mods/m/../../../secret.txt", "mods/m/link.txt", &absolute]
    {
        assert!(game_mod.files().file(path).is_none(), "{path}");
    }
    assert!(game_mod.files().file("mods\\m\\x\\..\\scripts\\a.lua").is_some());
    assert_eq!(game_mod.scripts()[0].key, "scripts/a.lua");
}

#[test]
fn legacy_charts_load() {
    let game_mod = in_memory(&[("data/a/a.json", format!("\u{feff}{CHART}").as_bytes())]);
    let chart = game_mod.files().chart(&game_mod.songs()[0].charts[0].1).unwrap();
    assert_eq!(chart.note_types().into_iter().collect::<Vec<_>>(), ["Ice", "Hurt Note"]);
    assert_eq!((&*chart.events[0].name, &*chart.events[0].value2), ("Wave", "2"));

    assert_eq!(chart.raw()["gfVersion"], "gf");
}

#[test]
fn a_psych_1_chart_is_read_with_its_format() {
    let text = r#"{"song": "a", "format": "psych_v1", "bpm": 90, "notes": [{"sectionNotes": [[0, 5, 0]]}]}"#;
    let format = Chart::parse(text).unwrap().format;
    assert!(format.is_psych_v1 && !format.is_wrapped);
}

#[test]
fn a_broken_chart_is_named_with_the_cause() {
    for (text, cause) in [("", "empty"), ("{\"song\": {", "JSON"), ("[1]", "not a chart")] {
        let game_mod = in_memory(&[("data/a/a.json", text.as_bytes())]);
        let error = game_mod.files().chart(&game_mod.songs()[0].charts[0].1).unwrap_err();
        assert!(error.path.ends_with("a.json") && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn atlases_and_sounds_are_measured() {
    let xml = br#"<a><!-- <SubTexture name="no"/> --><SubTexture name="up & go" x="1" y="2"
        width="3" height="4" frameX="-5" frameY="0" frameWidth="9" frameHeight="8"/></a>"#;
    let rate = [b"OggS\x01vorbis\0\0\0\0\x02".as_slice(), &1000_u32.to_le_bytes()].concat();
    let ogg = [&rate, b"OggS\0\x04".as_slice(), &2500_i64.to_le_bytes()].concat();
    let game_mod =
        in_memory(&[("images/a.xml", xml), ("images/a.txt", b"b = 0 0 7 6"), ("a.ogg", &ogg)]);
    let frames = &game_mod.files().sparrow_atlas("a").unwrap().unwrap().frames;
    assert_eq!((frames.len(), &*frames[0].name), (1, "up & go"));
    assert_eq!((frames[0].offset, frames[0].size), ([5.0, 0.0], [9.0, 8.0]));
    assert_eq!(game_mod.files().packer_atlas("a").unwrap().unwrap().frames[0].size, [7.0, 6.0]);
    assert_eq!(game_mod.files().sound_length("a.ogg"), Some(Ok(2500.0)));
    assert!(is_base_asset("fonts/VCR.ttf") && is_base_asset("characters/bf.json"));
}
