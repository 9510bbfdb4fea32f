use super::*;
use crate::project::{Mod, Overlay};

fn outcomes(files: &[(&str, &str)], held: &[&str]) -> BTreeMap<String, Outcome> {
    let (empty, mut overlay) = (Mod::in_memory("m"), Overlay::default());
    for (key, text) in files {
        overlay.write(&empty.engine_path(key), *text);
    }
    let game_mod = empty.with_overlay(&overlay);
    let scripts = files.iter().filter(|(key, _)| game_mod.script(key).is_some());
    let wanted = scripts.map(|(key, _)| key.to_string()).collect();
    let held = held.iter().map(|key| key.to_string()).collect();
    lower(&Request {
        index: &ModIndex::new(&game_mod, []),
        wanted: &wanted,
        held: &held,
        stay_lua: &BTreeSet::new(),
    })
}

/// The output without its imports and helpers.
fn script_part(outcome: &Outcome) -> String {
    let Outcome::Migrated(lowered) = outcome else { panic!("{outcome:?}") };
    let lines = lowered.text.lines().skip(lowered.helper_lines.end.saturating_sub(1));
    lines
        .filter(|line| !line.starts_with("import("))
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .to_owned()
}

pub(super) fn migrated(text: &str) -> String {
    script_part(&outcomes(&[("data/song/a.lua", text)], &[])["data/song/a.lua"])
}

#[test]
fn paths_become_proxy_code() {
    assert_eq!(
        migrated("setProperty('dad.x', getProperty('health') * 2) -- far"),
        "game.dad.x = game.health * 2 -- far"
    );
}

fn reasons(outcome: &Outcome) -> Vec<(usize, &'static str)> {
    let (Outcome::Kept(reasons) | Outcome::Unchanged(reasons)) = outcome else {
        panic!("{outcome:?}")
    };
    reasons.iter().map(|reason| (reason.line, reason.kind.name())).collect()
}

#[test]
fn single_calls_read_as_a_modder_would_write_them() {
    for (before, after) in [
        ("setProperty('gf.alpha', 0)", "if game.gf then game.gf.alpha = 0 end"),
        ("x = getProperty('dad.healthColorArray[2]')", "x = game.dad.healthColorArray[3]"),
        (
            "setPropertyFromClass('backend.ClientPrefs', 'noteOffset', 5)",
            "ClientPrefs.noteOffset = 5",
        ),
        ("cameraFlash('hud', 'FF8800', 1)", "game.camHUD:flash(0xFFFF8800 - 2^32, 1)"),
        ("screenCenter('scoreTxt', 'x')", "game.scoreTxt:screenCenter(FlxAxes.X)"),
        ("x = getRandomInt(-1, 1)", "x = FlxG.random:int(-1, 1, { 0 })"),
        ("setObjectCamera('dad', camHUD)", "game.dad.cameras = { game.camGame }"),
        ("setScrollFactor('camHUD', 1, 1);", "-- No effect here: setScrollFactor('camHUD', 1, 1)"),
        ("runHaxeCode('game.dad.x += ' .. 2.5 .. ';')", "game.dad.x += 2.5"),
        ("runHaxeCode('trace(game.dad.x);')", "--[[ No effect here: trace(game.dad.x) ]]"),
        ("if getProperty('dad.x')>getHealth()then end", "if game.dad.x>game.health then end"),
        ("type = 'bf'", "myType = 'bf'"),
    ] {
        assert_eq!(migrated(before), after);
    }
}

#[test]
fn a_tag_that_only_this_file_reaches_becomes_a_local() {
    let before = "makeLuaSprite('sky', '', 1, 2)\naddLuaSprite('sky')\nsetProperty('sky.alpha', 0)";
    assert_eq!(
        migrated(before),
        "local sky = ModchartSprite:new(1, 2)\ngame:addBehindGF(sky)\nsky.alpha = 0"
    );
    let both =
        outcomes(&[("stages/a.lua", before), ("scripts/b.lua", "setProperty('sky.x', 0)")], &[]);
    assert!(script_part(&both["stages/a.lua"]).starts_with("local sky = newSprite('sky', 1, 2)"));
    assert_eq!(
        script_part(&both["scripts/b.lua"]),
        "local sky = game.modchartSprites.sky\nif sky then sky.x = 0 end"
    );
}

#[test]
fn a_loop_over_notes_counts_from_one() {
    let before = "for i = 0, getProperty('unspawnNotes.length') - 1 do
  setPropertyFromGroup('unspawnNotes', i, 'x', getPropertyFromGroup('unspawnNotes', i, 'y'))\nend";
    assert_eq!(
        migrated(before),
        "for i = 1, game.unspawnNotes.length do\n  local note = game.unspawnNotes[i]\n  note.x = note.y\nend"
    );
}

#[test]
fn callbacks_get_the_arguments_of_a_lscript() {
    let before = "function goodNoteHit(id, lane) setPropertyFromGroup('notes', id, 'x', lane) end";
    assert_eq!(migrated(before), "function goodNoteHit(note) note.x = note.noteData end");
    assert_eq!(
        migrated("function onBeatHit() x = curBeat end"),
        "function onBeatHit(curBeat) x = curBeat end"
    );
}

#[test]
fn an_argument_with_effects_runs_once_even_if_the_object_is_missing() {
    let after = migrated("setProperty('gf.x', getRandomFloat(0, 1)) -- why");
    assert_eq!(
        after,
        "local value = FlxG.random:float(0, 1)\nif game.gf then\n\tgame.gf.x = value -- why\nend"
    );
}

#[test]
fn comments_and_line_ends_survive() {
    let text = "scaleObject('dad', --[[wide]] 2, 1)\r\n";
    let Outcome::Migrated(lowered) = &outcomes(&[("data/a/a.lua", text)], &[])["data/a/a.lua"]
    else {
        panic!()
    };
    assert_eq!(
        lowered.text,
        "--[[wide]]\r\ngame.dad.scale:set(2, 1)\r\ngame.dad:updateHitbox()\r\n"
    );
    assert_eq!((lowered.calls[0].source_line, lowered.calls[0].output_line), (1, 2));
}

#[test]
fn more_tags_than_luau_has_locals_stay_in_the_registry() {
    let text: String = (0..300)
        .map(|n| format!("makeLuaSprite('s{n}', '')\nsetProperty('s{n}.x', 1)\n"))
        .collect();
    assert!(migrated(&text).ends_with("newSprite('s299')\ngame.modchartSprites.s299.x = 1"));
}

#[test]
fn a_listener_moves_with_its_sender_or_not_at_all() {
    let listener = "\nfunction onTimerCompleted(tag) if tag == 'go' then addHealth(1) end end";
    let files = [
        ("scripts/a.lua", "runTimer('go')"),
        ("scripts/b.lua", listener),
        ("scripts/c.lua", "runTimer('other')"),
    ];
    assert_eq!(reasons(&outcomes(&files, &["scripts/a.lua"])["scripts/b.lua"]), [(2, "held-back")]);
    let together = outcomes(&files, &["scripts/c.lua"]);
    assert!(script_part(&together["scripts/b.lua"]).contains("function onEventSet"));
}

#[test]
fn a_listener_waits_only_for_tags_that_it_could_mean() {
    let own = "runTimer('ghost' .. x)";
    for (sent, test, made, is_held) in [
        ("'x' .. tostring(i)", "tag:find('ghost')", "", false),
        ("'x' .. place", "tag:find('ghost')", "", false),
        ("'x' .. tostring(name)", "tag:find('ghost')", "", true),
        ("'x' .. tostring(name)", "tag:find('ghost')", own, false),
        ("'ghost' .. name", "tag:find('ghost1')", own, true),
        ("'go'", "string.starts(tag, 'ghost')", "", false),
        ("'ghost2'", "string.starts(tag, 'ghost')", "", true),
        ("'go'", "name == 'go'", "", false),
        ("'go'", "name == 'go'", "name = songName", true),
        ("'go'", "name == 'go'", "_G[songName] = 'go'", true),
        ("'go'", "songName == 'go'", "", true),
    ] {
        let sender = format!(
            "for i = 1, 2 do for place, name in ipairs(stringSplit(songName, ' ')) do runTimer({sent}) end end"
        );
        let listener =
            format!("function onTimerCompleted(tag) if {test} then addHealth(1) end end {made}");
        let files = [("scripts/a.lua", sender.as_str()), ("scripts/b.lua", &listener)];
        let outcome = &outcomes(&files, &["scripts/a.lua"])["scripts/b.lua"];
        assert_eq!(matches!(outcome, Outcome::Unchanged(_)), is_held, "{sent}, {listener}");
    }
}

#[test]
fn what_a_lscript_cannot_have_keeps_the_file() {
    for (key, text, kind, is_allowed_by_unsafe) in [
        ("characters/dad.lua", "", "character-script", false),
        ("scripts/a.lua", "function onGameOverStart() addScore(1) end", "lua-only-callback", false),
        (
            "scripts/a.lua",
            "callMethod('setOnLuas', {'shared', 1}) x = shared",
            "provided-global",
            false,
        ),
        (
            "scripts/a.lua",
            "runHaxeCode('game.setOnLuas(\"curStage\", \"pier\");') x = curStage",
            "provided-global",
            false,
        ),
        ("scripts/a.lua", "local write = setProperty", "function-as-value", false),
        (
            "scripts/a.lua",
            "function onStartCountdown() return Function_Stop end",
            "blocks-countdown",
            true,
        ),
        ("scripts/a.lua", "runHaxeCode('function f() {}')", "haxe", true),
        ("scripts/a.lua", "runHaxeCode('trace(game.dad.dance());')", "haxe", true),
        ("scripts/a.lua", "runHaxeCode('getVar(\"a\").extraData.set(1, 2);')", "haxe", true),
        ("scripts/a.lua", "runHaxeCode('--game.dad.dance();')", "haxe", true),
    ] {
        assert_eq!(reasons(&outcomes(&[(key, text)], &[])[key]), [(1, kind)]);
        assert_eq!(
            matches!(outcomes(&[(key, text)], &[])[key], Outcome::Migrated(_)),
            is_allowed_by_unsafe,
            "{text}"
        );
    }
    assert_eq!(migrated("function onGameOverStart() end"), "function onGameOverStart() end");
    let callback =
        "runHaxeCode([[createCallback('twice', function(n) return 2 * n);]]) x = twice(1)";
    let outcome = &outcomes(&[("scripts/a.lua", callback)], &[])["scripts/a.lua"];
    assert_eq!(reasons(outcome), [(1, "provided-global")]);
}

#[test]
fn a_lscript_is_brought_to_form_once() {
    let key = "stages/a.lscript";
    let text = "function onUpdate() boyfriend.x = curBeat + defaultPlayerStrumX0; doTweenX('a', 'dad', 1, 1, 'sineIn') end";
    let Outcome::Migrated(first) = &outcomes(&[(key, text)], &[])[key] else { panic!() };
    assert!(
        first.text.contains("game.boyfriend.x = curBeat") && first.text.contains("curBeat = beat")
    );
    assert!(matches!(outcomes(&[(key, &first.text)], &[])[key], Outcome::Unchanged(_)));
}

#[test]
fn an_event_that_loads_scripts_holds_back_only_those_that_it_is_given() {
    let chart = r#"{"song":{"song":"a","bpm":100,"notes":[],"events":[[0,[["Swap","cave",""]]]]}}"#;
    let files = [
        ("custom_events/Swap.lua", "function onEvent(_, name) addLuaScript('stages/' .. name) end"),
        ("data/a/a.json", chart),
        ("data/a/late.lua", "function onBeatHit() triggerEvent('Swap', 'roof', '') end"),
        ("stages/cave.lua", "setProperty('health', 1)"),
        ("stages/roof.lua", "setProperty('health', 1)"),
        ("stages/pier.lua", "setProperty('health', 1)"),
    ];
    let outcomes = outcomes(&files, &["custom_events/Swap.lua"]);
    assert_eq!(reasons(&outcomes["stages/cave.lua"]), [(1, "held-back")]);
    assert_eq!(reasons(&outcomes["stages/roof.lua"]), [(1, "held-back")]);
    assert_eq!(script_part(&outcomes["stages/pier.lua"]), "game.health = 1");
}

#[test]
fn a_class_stays_in_the_interpreter_if_another_script_adds_it_wrongly() {
    let user = |library: &str| {
        let user = format!("addHaxeLibrary({library}) runHaxeCode('x = () -> Paths.image(1);')");
        let files =
            [("scripts/a.lua", "addHaxeLibrary('Paths', 'backend')"), ("scripts/b.lua", &user)];
        matches!(outcomes(&files, &[])["scripts/a.lua"], Outcome::Unchanged(_))
    };
    assert!(user("'Paths'") && !user("'Paths', 'backend'"));
}

#[test]
fn nothing_is_written_that_cannot_exist() {
    assert!(!migrated("makeAnimatedLuaSprite('a', nil) addLuaSprite('a')").contains("Paths"));
    let haxe = [("scripts/a.lua", "runHaxeCode('game.unspawnNotes.members[0].x = 1;')")];
    assert_eq!(reasons(&outcomes(&haxe, &[])["scripts/a.lua"]), [(1, "haxe")]);
}

#[test]
fn a_returned_write_becomes_two_lines() {
    assert_eq!(
        migrated("function heal(by)\n\treturn setProperty('health', 2)\nend"),
        "function heal(by)\n\tgame.health = 2\n\treturn true\nend"
    );
}

#[test]
fn a_read_that_finds_nothing_stays_as_a_comment() {
    assert_eq!(
        migrated("wide = getPropertyFromClass('Nowhere', 'width') / 2"),
        "wide = 0 --[[ Finds nothing here: getPropertyFromClass('Nowhere', 'width') ]] / 2"
    );
}

#[test]
fn a_callback_that_another_script_calls_by_name_stays() {
    let caller =
        ("scripts/b.lua", "function onBeatHit() callOnLuas('noteMiss', {0, 0, '', false}) end");
    let listener = ("scripts/a.lua", "function noteMiss() addScore(1) end");
    let all = outcomes(&[listener, caller, ("scripts/c.lua", "function noteMiss() end")], &[]);
    assert_eq!(reasons(&all["scripts/a.lua"]), [(1, "called-by-name")]);
    assert!(matches!(all["scripts/c.lua"], Outcome::Migrated(_)));
}

#[test]
fn a_callback_that_is_called_in_one_script_holds_no_other() {
    let caller = "function onBeatHit() callScript('scripts/a', 'onCreatePost', {}) end";
    let listener = "function onCreatePost() addScore(1) end";
    let files =
        [("scripts/a.lua", listener), ("scripts/b.lua", caller), ("scripts/c.lua", listener)];
    let all = outcomes(&files, &[]);
    assert_eq!(reasons(&all["scripts/a.lua"]), [(1, "called-by-name")]);
    assert!(matches!(all["scripts/c.lua"], Outcome::Migrated(_)));
}

#[test]
fn a_script_that_hears_the_countdown_start_stays_beside_one_that_may_hold_it() {
    let listener = ("data/a/a.lua", "function onStartCountdown() addScore(1) end");
    let blocker = "function onStartCountdown() if isStoryMode then return Function_Stop end end";
    let beside = |key| outcomes(&[listener, (key, blocker)], &[]).remove(listener.0).unwrap();
    assert_eq!(reasons(&beside("data/a/b.lua")), [(1, "held-back")]);
    assert!(script_part(&beside("data/b/b.lua")).contains("preModifierRegister"));
}
