use super::*;
use crate::analysis::{Act, Namespace};
use crate::project::Overlay;

/// A key that starts with `mods/` is an engine path, outside the mod.
fn index_of(files: &[(&str, &str)]) -> ModIndex {
    let (empty, mut overlay) = (Mod::in_memory("m"), Overlay::default());
    for &(key, text) in files {
        let path = if key.starts_with("mods/") { key.into() } else { empty.engine_path(key) };
        overlay.write(&path, text);
    }
    ModIndex::new(&empty.with_overlay(&overlay), [])
}

fn script<'a>(index: &'a ModIndex, key: &str) -> ScriptContext<'a> {
    index.scripts().find(|it| it.script().key == key).unwrap()
}

fn beside(index: &ModIndex, key: &str) -> String {
    script(index, key).beside().map(|it| &*it.script().key).collect::<Vec<_>>().join(" ")
}

fn chart(song: &str, stage: &str, events: &str) -> String {
    format!(
        r#"{{"song":{{"song":"{song}","bpm":100,"stage":"{stage}","notes":[],"events":[{events}]}}}}"#
    )
}

#[test]
fn scripts_meet_by_their_charts_and_their_loaders() {
    let index = index_of(&[
        ("data/a/a.json", &chart("a", "pier", r#"[0,[["Dim","",""]]]"#)),
        ("data/a/a.lua", ""),
        ("data/b/b.lua", ""),
        ("stages/pier.lua", "addLuaScript('lib/waves')"),
        ("stages/town.lua", ""),
        ("states/Title.lua", ""),
        ("lib/waves.lua", ""),
        ("lib/unused.lua", "addLuaScript('lib/deeper')"),
        ("lib/deeper.lua", ""),
        ("mods/scripts/shared.lua", ""),
        ("mods/custom_events/Dim.lua", ""),
        ("mods/custom_events/Unused.lua", ""),
    ]);
    let shared = "mods/custom_events/Dim.lua mods/scripts/shared.lua";
    assert_eq!(beside(&index, "data/a/a.lua"), format!("lib/waves.lua stages/pier.lua {shared}"));
    assert_eq!(beside(&index, "stages/town.lua"), format!("data/b/b.lua {shared}"));
    assert_eq!(beside(&index, "states/Title.lua"), "");
    assert!(!script(&index, "lib/deeper.lua").is_loaded());
}

#[test]
fn a_chart_that_cannot_be_read_is_named_and_may_use_any_stage() {
    let index = index_of(&[
        ("data/a/a.json", &chart("a", "pier", "")),
        ("data/a/a-hard.json", "{"),
        ("data/a/a.lua", ""),
        ("stages/town.lua", ""),
    ]);
    let [(song, error)] = &index.charts().unreadable[..] else { panic!() };
    assert_eq!((&**song, &*error.path), ("a", "mods/m/data/a/a-hard.json"));
    assert_eq!(beside(&index, "data/a/a.lua"), "stages/town.lua");
}

#[test]
fn comments_and_files_that_nothing_loads_count_for_nothing() {
    let reaches = |key, text| {
        let index = index_of(&[("scripts/a.lua", "makeLuaSprite('sky')"), (key, text)]);
        script(&index, "scripts/a.lua").others_may_reach("sky")
    };
    let lookup = "runHaxeCode('game.getLuaObject(name).x = 1;')";
    assert!(reaches("scripts/b.lua", lookup));
    assert!(reaches("mods/scripts/b.lua", lookup));
    assert!(!reaches("old/notes.lua.txt", lookup));
    assert!(!reaches("scripts/b.lua", "-- getLuaObject('sky')"));
    assert!(!reaches("scripts/b.lua", "runHaxeCode('game.health = 1; // getLuaObject')"));
}

#[test]
fn a_tag_is_followed_through_a_function_of_any_name() {
    let text = "
        local function lamp(name) name = string.gsub(tostring(name), '%.', '') game.modchartSprites[name] = 1 end
        local function find(name) return Paths.modFolders(name) end
        local function start(name) local path = find(name) game:loadLuaFile(path) end
        lamp('left.1') lamp('right') start('lib/a')";
    let index = index_of(&[("scripts/a.lscript", text), ("lib/a.lua", ""), ("lib/b.lua", "")]);
    let made = script(&index, "scripts/a.lscript").analysis().names(Namespace::Sprite, Act::Make);
    assert_eq!(made.map(|it| it.to_string()).collect::<Vec<_>>(), ["left1", "right"]);
    assert_eq!(["lib/a.lua", "lib/b.lua"].map(|it| script(&index, it).is_loaded()), [true, false]);
}

#[test]
fn only_a_changed_script_is_analysed_again() {
    let first = index_of(&[("scripts/a.lua", "x = 1"), ("scripts/b.lua", "y = 1")]);
    let second = first.with_texts([(script(&first, "scripts/b.lua").script(), "y = 2")]);
    let third = second.for_mod(first.game_mod());
    let is_shared = |other: &ModIndex, key| {
        std::ptr::eq(script(&first, key).analysis().ast, script(other, key).analysis().ast)
    };
    assert!(is_shared(&second, "scripts/a.lua") && !is_shared(&second, "scripts/b.lua"));
    assert!(is_shared(&third, "scripts/b.lua"));
}

#[test]
fn an_index_with_a_changed_text_finds_its_new_words_in_order() {
    let keys = |found: &mut dyn Iterator<Item = ScriptContext>| {
        found.map(|it| &it.script().key["scripts/".len()..][..1]).collect::<String>()
    };
    let index = index_of(&[
        ("scripts/a.lua", "f('moon')"),
        ("scripts/b.lua", "f('sun')"),
        ("scripts/c.lua", "g('moon')"),
    ]);
    let changed = index.with_texts([(script(&index, "scripts/b.lua").script(), "g('moon')")]);
    assert_eq!(keys(&mut changed.quoting("moon")), "abc");
    assert_eq!(keys(&mut changed.holding(&["sun", "g"])), "bc");
    assert_eq!(keys(&mut changed.holding(&["sun", "f"])), "a");
    assert_eq!(keys(&mut index.quoting("moon")), "ac");
}
