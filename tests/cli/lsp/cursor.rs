//! Completion, hover, signature help and definitions. `|` marks the cursor.

use serde_json::{Value, json};

use super::editor::{Editor, each, edited, range_of};

const LUA: &str = "data/song/a.lua";
const LSCRIPT: &str = "data/song/a.lscript";
const STAGE: &str = "function onCreate()
  --[[你😀]] makeLuaSprite('lamp', 'pier/lamp')
  makeLuaText('caption')
  runTimer('flicker')
end";
const ATLAS: &str = r#"<TextureAtlas><SubTexture name="fly20001" x="0" y="0" width="1" height="1"/></TextureAtlas>"#;

fn editor() -> Editor {
    Editor::start(&[
        ("stages/pier.lua", STAGE),
        ("data/other/b.lua", "makeLuaSprite('elsewhere')"),
        ("images/pier/lamp.png", ""),
        ("images/gull.xml", ATLAS),
        ("sounds/it's 海.ogg", ""),
    ])
}

fn completions(editor: &mut Editor, key: &str, marked: &str) -> Vec<Value> {
    editor.ask("completion", key, marked).as_array().cloned().unwrap_or_default()
}

/// Each case is a line in a callback, a name that is offered and one that is not.
fn expect_offers(key: &str, cases: &[(&str, &str, &str)]) {
    let mut editor = editor();
    for (line, offered, not_offered) in cases {
        for ending in ["\nend\n", ""] {
            let items = completions(
                &mut editor,
                key,
                &format!("function goodNoteHit(note)\n  {line}{ending}"),
            );
            let labels = each(&items, "label");
            assert!(
                labels.contains(offered) && !labels.contains(not_offered),
                "{line}{ending}: {labels:?}"
            );
        }
    }
}

#[test]
fn code_completes_by_dialect_scope_and_type() {
    expect_offers(
        LUA,
        &[
            ("setPro|", "setProperty", "FlxTween"),
            ("do|", "doTweenX", "game"),
            ("do local gone end local here = 1 x = |", "here", "gone"),
            ("for lane = 0, 3 do debugPrint(|", "lane", "_"),
            ("if this.dad.|", "alpha", "health_"),
            ("x = math.|", "floor", "setProperty"),
        ],
    );
    expect_offers(
        LSCRIPT,
        &[
            ("|", "FlxTween", "setProperty"),
            ("game.dad:|", "playAnim", "alpha"),
            ("note.no|", "noteType", "dad"),
            ("local s = FlxSprite:new() s.scale.|", "x", "alpha"),
            ("game.notes.members[1].|", "strumTime", "length"),
            ("FlxG.|", "camera", "state"),
            ("game.modchartSprites.|", "lamp", "caption"),
            ("x = BlendMode.|", "ADD", "X"),
        ],
    );
}

#[test]
fn strings_complete_by_what_the_argument_means() {
    expect_offers(
        LUA,
        &[
            ("setProperty('|", "lamp", "elsewhere"),
            ("setProperty('|', 1)", "health", "flicker"),
            ("setProperty('dad.scale.|", "x", "alpha"),
            ("setProperty(\"caption.te|\", 1)", "text", "updateHitbox"),
            ("setProperty('post' .. note .. '.|", "alpha", "dad"),
            ("getPropertyFromGroup('|", "notes", "health"),
            ("getPropertyFromGroup('notes', 0, '|", "noteType", "dad"),
            ("getPropertyFromClass('|", "flixel.FlxG", "dad"),
            ("getPropertyFromClass('flixel.FlxG', 'camera.|')", "zoom", "sound"),
            ("setTextString('|", "scoreTxt", "lamp"),
            ("addLuaSprite('|", "lamp", "caption"),
            ("cancelTimer('|", "flicker", "lamp"),
            ("doTweenX('t', 'dad', 1, 1, '|", "quadOut", "dad"),
            ("setObjectCamera('lamp', '|", "hud", "lamp"),
            ("makeLuaSprite('a', 'pier/|", "pier/lamp", "gull"),
            ("makeLuaSprite('a', '|", "stageback", "pier/lamp.png"),
            (
                "makeAnimatedLuaSprite('a', 'gull') addAnimationByPrefix('a', 'go', '|",
                "fly2",
                "fly20001",
            ),
            (
                "addAnimationByPrefix('a', 'go', 'x') addAnimationByPrefix('b', 'no', 'x') playAnim('a', '|",
                "go",
                "no",
            ),
        ],
    );
    expect_offers(
        LSCRIPT,
        &[
            ("Paths.image('|", "pier/lamp", "lamp"),
            ("game:getLuaObject('|", "lamp", "flicker"),
            ("game.modManager:setValue('|", "transform0X", "transform#X"),
            ("import('|", "flixel.FlxG", "lamp"),
        ],
    );
}

#[test]
fn an_item_replaces_just_what_was_typed() {
    let mut editor = editor();
    for (marked, label, expected) in [
        ("x = '😀' setProperty('dad.al|', 1)", "alpha", "x = '😀' setProperty('dad.alpha', 1)"),
        ("playSound('it|')", "it's 海", "playSound('it\\'s 海')"),
        ("function onUp|", "onUpdate", "function onUpdate(elapsed)\n\t$0\nend"),
        ("function onUp|(dt) end", "onUpdate", "function onUpdate(dt) end"),
    ] {
        let items = completions(&mut editor, LUA, marked);
        let item = items.iter().find(|item| item["label"] == label).expect(marked);
        assert_eq!(
            edited(&marked.replace('|', ""), std::slice::from_ref(&item["textEdit"])),
            expected
        );
    }
}

#[test]
fn nothing_is_offered_where_nothing_fits() {
    let mut editor = editor();
    for marked in [
        "-- setPro|",
        "debugPrint('|')",
        "x = 'done'|",
        "x = 1.|",
        "local na|",
        "function f(a, |) end",
    ] {
        assert!(completions(&mut editor, LUA, marked).is_empty(), "{marked}");
    }
    let callbacks = completions(&mut editor, LSCRIPT, "function onCreate() end\nfunction |");
    let labels = each(&callbacks, "label");
    assert!(
        labels.contains(&"onBeatHit")
            && !labels.contains(&"onTimerCompleted")
            && !labels.contains(&"onCreate")
    );
}

#[test]
fn an_item_resolves_to_its_page() {
    let mut editor = editor();
    let item =
        completions(&mut editor, LUA, "|").into_iter().find(|item| item["label"] == "runTimer");
    let resolved = editor.request("completionItem/resolve", item.unwrap());
    assert!(
        resolved["result"]["documentation"]["value"]
            .as_str()
            .unwrap()
            .contains("runTimer(tag: String")
    );
}

#[test]
fn hover_tells_what_a_name_is() {
    let mut editor = editor();
    for (key, marked, word, expected) in [
        (LUA, "screen|Center('lamp'", "screenCenter", "screenCenter(obj: String"),
        (LUA, "function onBeat|Hit() end", "onBeatHit", "A callback"),
        (LUA, "x = '😀' setProperty('dad.al|pha', 1)", "alpha", "alpha: Float"),
        (LUA, "setProperty('d|ad.x', 1)", "dad", "dad: Character"),
        (LUA, "setProperty('la|mp.x', 1)", "lamp", "line 2 of `stages/pier.lua`"),
        (LUA, "makeLuaSprite('a', 'pier/|lamp')", "'pier/lamp'", "images/pier/lamp.png"),
        (LSCRIPT, "game.dad:playAnim|('idle')", "playAnim", "obj.Character"),
        (LSCRIPT, "a|dd(x)", "add", "`.lscript`"),
        (LSCRIPT, "local hero = game.dad x = he|ro", "", "hero: obj.Character"),
    ] {
        let hover = editor.ask("hover", key, marked);
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)),
            "{marked}: {hover}"
        );
        assert!(
            word.is_empty() || hover["range"] == range_of(&marked.replace('|', ""), word),
            "{marked}: {hover}"
        );
    }
    assert_eq!(editor.ask("hover", LUA, "local screenCenter = 1 x = screen|Center"), Value::Null);
}

#[test]
fn signature_help_marks_the_parameter() {
    let mut editor = editor();
    for (key, marked, expected) in [
        (LUA, "function f()\n  doTweenX('a,b', g(1, 2), {3, 4}, (1 + |\nend", "duration: Float"),
        (LUA, "debugPrint(getProperty('da|'))", "variable: String"),
        (LUA, "local function hop(who, height) end\nhop('dad', |", "height"),
        (LSCRIPT, "game.dad:setPosition(1, |)", "y"),
        (LSCRIPT, "insert(|", "position: Int"),
    ] {
        let help = editor.ask("signatureHelp", key, marked);
        let (signature, active) =
            (&help["signatures"][0], help["activeParameter"].as_u64().expect(marked));
        let [start, end] = [0, 1].map(|side| {
            signature["parameters"][active as usize]["label"][side].as_u64().unwrap() as usize
        });
        assert!(signature["label"].as_str().unwrap()[start..end].starts_with(expected), "{help}");
    }
    assert_eq!(editor.ask("signatureHelp", LUA, "pcall(function() |"), Value::Null);
}

#[test]
fn definitions_lead_to_makers_variables_and_files() {
    let mut editor = editor();
    for (key, marked, tag) in [
        (LUA, "setProperty('la|mp.x', 1)", "'lamp'"),
        (LUA, "function onTimerCompleted(tag)\n  if tag == 'fli|cker' then", "'flicker'"),
        (LSCRIPT, "game:getLuaObject('cap|tion').x = 1", "'caption'"),
    ] {
        let place = json!([{"uri": editor.uri("stages/pier.lua"), "range": range_of(STAGE, tag)}]);
        assert_eq!(editor.ask("definition", key, marked), place, "{marked}");
    }
    for (marked, target) in [
        (
            "function f()\n  setProperty('post|1.x', \nend\nfunction g(i) makeLuaSprite('post' .. i) end",
            "'post' .. i",
        ),
        ("local speed = 1\nx = spe|ed", "speed"),
    ] {
        let found = editor.ask("definition", LUA, marked);
        assert_eq!(found[0]["range"], range_of(&marked.replace('|', ""), target), "{marked}");
    }
    let image = editor.ask("definition", LUA, "makeLuaSprite('a', 'pier/|lamp')");
    assert_eq!(image[0]["uri"], editor.uri("images/pier/lamp.png"));
}
