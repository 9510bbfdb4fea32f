//! Psych's calls and variables after migration.

use super::{as_lua, compare, in_song, prints_alike};
use crate::support::{Sandbox, repository};

#[test]
fn a_tag_from_an_event_value_with_a_dot_is_lost_in_both() {
    let script = "
        function onCreatePost() triggerEvent('Show', '0.5', '') end
        function onEvent(name, tag)
            makeLuaSprite(tag, '')
            addLuaSprite(tag, true)
            debugPrint(getObjectOrder('05'))
        end";
    assert_eq!(as_lua(&[("a.lua", script)]), ["-1"]);
}

#[test]
fn a_path_reads_the_length_of_a_text_and_the_name_of_an_animation() {
    let script = "function onCreatePost()
        makeLuaText('t', 'héllo', 0, 0, 0)
        makeLuaSprite('still', '', 0, 0)
        debugPrint(getProperty('t.text.length'), ' ', getProperty('none.text.length'))
        debugPrint(getProperty('dad.animation.curAnim.name'), ' ', getProperty('still.animation.curAnim.name'))
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["5 0", "idle 0"]);
}

#[test]
fn a_tag_with_a_fraction_is_not_found_again() {
    let script = "function onCreatePost()
        for _, step in { 1, 0.5 } do
            local time = getSongPosition() * 0 + step
            makeLuaSprite('ghost' .. time, '', 7, 0)
            debugPrint(getProperty('ghost' .. time .. '.x'))
        end
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["7", "0"]);
}

#[test]
fn a_value_that_turns_out_nil_is_shown_and_passed_on_as_zero() {
    let code = "local words = {}
        function onCreatePost()
            makeLuaText('line', words.first, 100, 0, 0)
            debugPrint(getTextString('line'))
            triggerEvent('Say', words.second, 'b')
        end
        function onEvent(_, value) debugPrint(value) end";
    assert_eq!(in_song(&[("a.lua", code)]), ["0", "0"]);
}

#[test]
fn a_blank_event_value_can_be_a_tag() {
    let code = "function onCreatePost() triggerEvent('Show', '', '') end
        function onEvent(_, tag)
            makeLuaSprite(tag, nil, 7, 0)
            addLuaSprite(tag, true)
            debugPrint(getProperty(tag .. '.x'), ' ', getProperty(tag .. '.wasAdded'))
        end";
    assert_eq!(as_lua(&[("a.lua", code)]), ["7 true"]);
}

#[test]
fn a_write_whose_result_is_used_runs_only_where_it_did() {
    let script = "
        local function move(axis, to)
            return axis == 'x' and setProperty('dad.x', to) or setProperty('none.y', to) and 'lost'
        end
        local function fade() return doTweenAlpha('a', 'dad', 0, 0.1) end
        function onCreatePost()
            debugPrint(move('x', 5), ' ', move('y', 6), ' ', fade())
            debugPrint(getProperty('dad.x'))
            if true then return close() end
        end
        function onUpdate() debugPrint('open') end";
    assert_eq!(as_lua(&[("a.lua", script)]), ["true lost 0", "5"]);
}

#[test]
fn the_rating_is_one_hit_behind_while_the_score_text_is_updated() {
    let script = "function show() debugPrint(rating, ' ', ratingName, ' ', ratingFC) end
        function onUpdateScore() show() end
        function goodNoteHit() show() end";
    let (prints, _) = compare(&[("a.lua", script)], &["a.lua", "--seconds", "12"]);
    assert_eq!(prints[1..3], ["0 ? ", "1 Perfect!! SFC"]);
}

#[test]
fn every_variable_that_the_engine_updates_reads_the_same_in_each_callback() {
    let table =
        std::fs::read_to_string(repository().join("runtime/catalog/lua-globals.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let updated = rows.filter(|row| {
        !row[3].starts_with("never")
            && row[4].contains('.')
            && !row[0].starts_with("rating")
            && row[0] != "inGameOver"
    });
    let values: Vec<_> = updated.map(|row| format!("tostring({})", row[0])).collect();
    assert!(values.len() > 20);
    let callbacks = "onCreate onCreatePost onStartCountdown onCountdownStarted onCountdownTick \
        onSongStart onUpdate onUpdatePost onStepHit onBeatHit onSectionHit onMoveCamera onSpawnNote \
        goodNoteHit opponentNoteHit onRecalculateRating onUpdateScore";
    for callback in callbacks.split_whitespace() {
        let script =
            format!("function {callback}() debugPrint({}) end", values.join(" .. ' ' .. "));
        let path = "mod/scripts/a.lua";
        let prints = prints_alike(&[(path, &script)], &[path, "--seconds", "9", "--fps", "20"]);
        assert!(!prints.is_empty(), "{callback}");
    }
}

#[test]
fn the_decimal_beat_is_the_last_frames_in_a_beat_callback() {
    let script = "function onBeatHit() debugPrint(curDecBeat < curBeat, ' ', curDecStep) isDue = true end
        function onUpdatePost() if isDue then debugPrint(curDecBeat < curBeat) end isDue = false end";
    let prints = in_song(&[("a.lua", script)]);
    assert!(prints[0].starts_with("true ") && prints[1] == "false", "{prints:?}");
}

#[test]
fn botplay_that_a_script_turns_on_shows_after_the_next_update() {
    let script =
        "function onCreatePost() setProperty('cpuControlled', true) debugPrint(botPlay) end
        function onSongStart() debugPrint(botPlay) end";
    assert_eq!(in_song(&[("a.lua", script)]), ["false", "true"]);
}

#[test]
fn a_computed_name_finds_the_engines_variables_and_the_scripts_own() {
    let script = "petName = 'rex'
        function show(who) debugPrint(_G[who .. 'Name']) end
        function onSongStart()
            show('dad') show('pet')
            triggerEvent('Change Character', 'dad', 'bf')
            show('dad')
        end";
    assert_eq!(as_lua(&[("a.lua", script)]), ["dad", "rex", "bf"]);
}

#[test]
fn the_methods_of_a_map_can_be_called() {
    let script = "function onCreatePost()
        debugPrint(callMethod('dad.animOffsets.exists', {'idle'}), callMethod('dad.animOffsets.exists', {'nap'}))
        setVar('twin', 'dad')
        callMethod('variables.remove', {'twin'})
        debugPrint(getVar('twin'), callMethod(getProperty('dad.curCharacter') .. '.animOffsets.exists', {'nap'}))
    end";
    assert_eq!(as_lua(&[("a.lua", script)]), ["truefalse", "0false"]);
}

#[test]
fn a_local_for_a_lookup_never_outlives_its_object() {
    let owner = "function onCreate() for i = 1, 3 do makeLuaSprite('s' .. i, '', i, 0) end end
        function onEvent(name, tag) if name == 'Renew' then makeLuaSprite(tag, '', 50, 0) end end";
    let script = "
        local function renew() makeLuaSprite('s' .. 1, '', 70, 0) end
        local function step() n = n + 1 end
        function onCreatePost()
            setProperty('s1.y', 1)
            triggerEvent('Renew', 's1', '')
            debugPrint(getProperty('s1.x'))
            renew()
            debugPrint(getProperty('s1.x'))
            n = 2
            setProperty('s' .. n .. '.y', 2)
            step()
            debugPrint(getProperty('s' .. n .. '.x'))
            n = 2
            debugPrint(getProperty('s' .. n .. '.x'))
            for n = 3, 3 do
                debugPrint(getProperty('s' .. n .. '.x'))
            end
            setProperty('s2.y', 3)
            for i = 1, 2 do
                debugPrint(getProperty('s2.x'))
                makeLuaSprite('s' .. 2, '', getProperty('s2.x') + 10, 0)
            end
            local later = function() return getProperty('s3.x') end
            if getProperty('s3.visible') == true then
                removeLuaSprite('s3')
                setProperty('s3.x', 9)
            end
            debugPrint(later())
            debugPrint(not getProperty('s3.visible'))
            if getProperty('s3.visible') then debugPrint('missing is true') end
        end";
    assert_eq!(
        prints_alike(
            &[("m/scripts/a.lua", script), ("m/scripts/0kept.lua", owner)],
            &["m/scripts/a.lua", "--seconds", "1"]
        ),
        ["50", "70", "3", "2", "3", "2", "12", "0", "false", "missing is true"]
    );
}

#[test]
fn the_first_new_animation_that_has_frames_plays() {
    let script = "function onCreatePost()
        makeLuaSprite('s', '') makeGraphic('s', 8, 8, 'FFFFFF')
        addAnimationByPrefix('s', 'lost', 'nothing')
        addAnimation('s', 'first', {0})
        addAnimation('s', 'second', {0})
        playAnim('s', 'lost', true)
        debugPrint(getProperty('s.animation.curAnim.name'))
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["first"]);
}

#[test]
fn a_state_keeps_its_own_objects_and_cameras() {
    let script = "function onCreate()
            makeLuaSprite('logo', '', 1, 2) addLuaSprite('logo') setCam('logo', 'hud')
            debugPrint('a global word, ', getScreenPositionX('logo'), ' ', getProperty('camHUD.zoom'))
        end";
    let run = ["m", "--state", "TitleState", "--seconds", "1"];
    assert_eq!(
        prints_alike(&[("m/states/TitleState.lua", script)], &run),
        ["a global word, 641 1"]
    );

    let moving = script
        .replace("debugPrint", "doTweenX('in', 'logo', 40, 0.2) setVar('seen', 1) debugPrint");
    assert_eq!(
        compare(&[("m/states/TitleState.lua", &moving)], &run),
        (vec!["a global word, 641 1".to_owned()], false)
    );
}

#[test]
fn haxe_keeps_its_meaning_whether_or_not_it_becomes_luau() {
    let script = "function onCreatePost()
        runHaxeCode('hero = game.dad; var sizes = [100, 200]; hero.scale.set(1, sizes.length);')
        for i = 1, 2 do runHaxeCode('game.dad.x = game.dad.scale.y * ' .. i .. '; game.dad.color = 0xFF102030;') end
        debugPrint(getProperty('dad.x'), ' ', getProperty('dad.color'), ' ', runHaxeCode('hero.x + 1'))
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["4 -15720400 5"]);
}

#[test]
fn a_call_with_several_results_gives_the_same_ones() {
    let one = "local function place() return 3, 4 end
        function onCreatePost()
            makeLuaSprite('a', '', place(), 5)
            scaleObject('a', 2, place(), false)
            setProperty('a.angle', place())
            debugPrint(getProperty('a.x'), getProperty('a.y'), getProperty('a.scale.y'), getProperty('a.angle'))
        end";
    assert_eq!(in_song(&[("a.lua", one)]), ["3533"]);
    let both = one.replace("place(), 5", "place()");
    assert_eq!(as_lua(&[("a.lua", &both)]), ["3433"]);
}

#[test]
fn an_object_is_looked_up_again_after_a_call_or_a_yield() {
    let script = "
        local function clear() removeLuaSprite('pop') end
        local name = 'a'
        local function rename() name = 'b' return 9 end
        local show = coroutine.wrap(function()
            makeLuaSprite('pop', '', 1, 0)
            coroutine.yield()
            debugPrint(getProperty('pop.x'))
        end)
        function onCreatePost()
            makeLuaSprite('pop', '', 7, 0) clear() setProperty('pop.x', 2)
            show() clear() show()
            makeLuaSprite('xa', '', 1, 0) makeLuaSprite('xb', '', 2, 0)
            setProperty('x' .. name .. '.x', rename())
            debugPrint(getProperty('xa.x'), getProperty('x' .. name .. '.x'))
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["0", "92"]);
}

#[test]
fn the_scripts_own_names_hide_nothing_that_the_output_needs() {
    let script = "type, this = 'own', 1
        local function tween() return 'mine' end
        function onCreatePost()
            local game, FlxG, tostring = 1, 2, 3
            setProperty('dad.x', game + FlxG + tostring + this)
            doTweenY('t', 'dad', screenWidth, 0.1)
            scaleObject('dad', 2, 2)
            debugPrint(type, tween(), getProperty('dad.x'))
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["ownmine7"]);

    let wrapped = "local old = setProperty
        function setProperty(path, value) old(path, value * 2) end
        function onCreatePost() setProperty('dad.x', 4) debugPrint(getProperty('dad.x')) end";
    assert_eq!(as_lua(&[("a.lua", wrapped)]), ["8"]);

    let replaced = "function string.split() return {} end debugPrint(#stringSplit('a b', ' '))";
    let sandbox = Sandbox::with(&[("a.lua", replaced)]);
    sandbox.run(&["migrate", "a.lua", "--no-verify"]);
    assert_eq!(sandbox.read("a.lua"), replaced);
}

#[test]
fn a_number_is_read_from_a_text_as_the_engine_reads_it() {
    let script = "function onSongStart() for _, text in {'', '2px', ' 1', 'x'} do triggerEvent('E', text, '') end end
        function onEvent(_, text)
            setPropertyFromGroup('playerStrums', text, 'y', getPropertyFromGroup('playerStrums', text, 'y') + 1)
            setHealth(0.1) addHealth(text)
            debugPrint(getHealth(), ' ', getPropertyFromGroup('playerStrums', 0, 'y'))
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["0.1 51", "2.1 51", "1.1 51", "0.1 52"]);
}

#[test]
fn nested_calls_give_an_output_of_their_own_size() {
    let nested = (0..24).fold("0".to_owned(), |inner, _| {
        format!("getPropertyFromGroup('notes', {inner}, 'noteData')")
    });
    let script = format!("function onCreatePost() debugPrint({nested}) end");
    assert_eq!(in_song(&[("a.lua", &script)]), ["0"]);
    let diff =
        Sandbox::with(&[("a.lua", &script)]).run(&["migrate", "a.lua", "--diff", "--no-verify"]);
    assert!(diff.stdout.len() < 5000, "{}", diff.stdout.len());
}

#[test]
fn comments_line_ends_and_long_strings_survive() {
    let script = "function onBeatHit()\r\n  setProperty('gf.x', --[[far]] 1) -- one\r\n  setProperty('gf.y', #[[a\r\n b]]) -- two\r\nend\r\n";
    let sandbox = Sandbox::with(&[("a.lua", script)]);
    sandbox.run(&["migrate", "a.lua", "--no-verify"]);
    let expected = "function onBeatHit()\r\n  --[[far]]\r\n  if game.gf then game.gf.x = 1 end -- one\r\n  if game.gf then\r\n    game.gf.y = #[[a\r\n b]] -- two\r\n  end\r\nend\r\n";
    assert_eq!(sandbox.read("a.lscript"), expected);
}

#[test]
fn a_text_function_skips_a_field_of_the_same_name_that_is_no_text() {
    let script = "function onCreatePost()
        setTextAlignment('songLength', 'center')
        makeLuaText('songLength', 'long', 0, 0, 0)
        debugPrint(getTextString('songLength'))
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["long"]);
}
