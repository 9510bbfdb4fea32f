//! Migrated scripts behave as their originals do, down to the frame.

use crate::support::{Sandbox, repository};

/// The time and text of each message of a run.
fn messages(sandbox: &Sandbox, arguments: &[&str]) -> Vec<(String, String)> {
    let report = sandbox.run(&[&["run", "--format", "json"], arguments].concat()).json();
    let messages = report["messages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|message| message["kind"] != "warning");
    messages
        .map(|message| (message["time"].to_string(), message["text"].as_str().unwrap().to_owned()))
        .collect()
}

/// Migrates all but the files named `kept*`, and gives what was printed both before and after.
pub fn prints_alike(files: &[(&str, &str)], run: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::with(files);
    let before = messages(&sandbox, run);
    let moving: Vec<_> = files
        .iter()
        .map(|(path, _)| *path)
        .filter(|path| path.ends_with(".lua") && !path.contains("kept"))
        .collect();
    let migration = sandbox
        .run(&[&["migrate", "--no-verify", "--no-repair", "--unsafe"], &moving[..]].concat());
    assert_eq!(migration.code, 0, "{}{}", migration.stdout, migration.stderr);
    let run: Vec<_> = run.iter().map(|argument| argument.replace(".lua", ".lscript")).collect();
    assert_eq!(
        messages(&sandbox, &run.iter().map(String::as_str).collect::<Vec<_>>()),
        before,
        "{}",
        files[0].0
    );
    before.into_iter().map(|(_, text)| text).collect()
}

pub fn in_song(files: &[(&str, &str)]) -> Vec<String> {
    prints_alike(files, &[files[0].0, "--seconds", "6"])
}

#[test]
fn the_shared_cases_print_the_same_after_migration() {
    for entry in std::fs::read_dir(repository().join("tests/cases/run")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "lua") {
            let (name, text) = (
                path.file_name().unwrap().to_str().unwrap(),
                std::fs::read_to_string(&path).unwrap(),
            );
            assert!(!prints_alike(&[(name, &text)], &[name, "--seconds", "15"]).is_empty());
        }
    }
}

#[test]
fn a_script_stays_if_a_kept_one_would_no_longer_overwrite_its_field() {
    let write = |value: u8| format!("function onUpdate() setProperty('dad.x', {value}) end");
    let sandbox = Sandbox::with(&[("m/scripts/a.lua", &write(1)), ("m/scripts/b.lua", &write(2))]);
    let alone = sandbox.run(&["migrate", "m/scripts/a.lua", "--format", "json"]).json();
    assert_eq!([&alone["files"][0]["status"], &alone["files"][0]["verdict"]], ["kept", "differs"]);
    assert_eq!(sandbox.run(&["migrate", "m"]).code, 0);
}

#[test]
fn a_state_keeps_its_own_tags_and_cameras() {
    let script = "
        function onCreate()
            makeLuaSprite('logo', '', 1, 2)
            addLuaSprite('logo')
            setCam('logo', 'hud')
            doTweenX('in', 'logo', 40, 0.2, 'quadOut')
        end
        function onTweenCompleted(tag) debugPrint(getProperty('logo.x'), ' ', getProperty('camGame.scroll.x')) end";
    let prints = prints_alike(
        &[("m/states/TitleState.lua", script)],
        &["m", "--state", "TitleState", "--seconds", "1"],
    );
    assert_eq!(prints, ["40 -640"]);
}

#[test]
fn a_tag_from_an_event_value_with_a_dot_is_lost_in_both() {
    let script = "
        function onCreatePost() triggerEvent('Show', '0.5', '') end
        function onEvent(name, tag)
            makeLuaSprite(tag, '')
            addLuaSprite(tag, true)
            debugPrint(getObjectOrder('05'))
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["-1"]);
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
    assert_eq!(in_song(&[("a.lua", code)]), ["7 true"]);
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
    assert_eq!(in_song(&[("a.lua", script)]), ["true lost 0", "5"]);
}

#[test]
fn the_rating_is_one_hit_behind_while_the_score_text_is_updated() {
    let script = "function show() debugPrint(rating, ' ', ratingName, ' ', ratingFC) end
        function onUpdateScore() show() end
        function goodNoteHit() show() end";
    let prints = prints_alike(&[("a.lua", script)], &["a.lua", "--seconds", "12"]);
    assert_eq!(prints[1..3], ["0 ? ", "1 Perfect!! SFC"]);
}

#[test]
fn every_variable_that_the_engine_updates_reads_the_same_in_each_callback() {
    let table =
        std::fs::read_to_string(repository().join("runtime/catalog/lua-globals.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let updated = rows.filter(|row| !row[3].starts_with("never") && row[4].contains('.'));
    let values: Vec<_> = updated.map(|row| format!("tostring({})", row[0])).collect();
    assert!(values.len() > 20);
    let callbacks = "onCreate onCreatePost onStartCountdown onCountdownStarted onCountdownTick \
        onSongStart onUpdate onUpdatePost onStepHit onBeatHit onSectionHit onMoveCamera onSpawnNote \
        goodNoteHit opponentNoteHit onRecalculateRating onUpdateScore";
    for callback in callbacks.split_whitespace() {
        let script =
            format!("function {callback}() debugPrint({}) end", values.join(" .. ' ' .. "));
        let path = "mod/scripts/a.lua";
        let prints = prints_alike(&[(path, &script)], &[path, "--seconds", "12", "--fps", "20"]);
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
fn haxe_sets_a_point_of_an_object_that_the_interpreter_holds() {
    let script = "function onCreatePost() runHaxeCode('hero = game.dad;') end
        function onSongStart()
            runHaxeCode('trace(hero); hero.scale.set(2, 3);')
            debugPrint(getProperty('dad.scale.y'))
        end";
    assert_eq!(in_song(&[("a.lua", script)]), ["3"]);
    let sandbox = Sandbox::with(&[("a.lua", script)]);
    assert!(sandbox.run(&["migrate", "a.lua", "--diff"]).stdout.contains("hero.scale:set(2, 3)"));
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
    assert_eq!(in_song(&[("a.lua", script)]), ["dad", "rex", "bf"]);
}

#[test]
fn the_methods_of_a_map_can_be_called() {
    let script = "function onCreatePost()
        debugPrint(callMethod('dad.animOffsets.exists', {'idle'}), callMethod('dad.animOffsets.exists', {'nap'}))
        setVar('twin', 'dad')
        callMethod('variables.remove', {'twin'})
        debugPrint(getVar('twin'), callMethod(getProperty('dad.curCharacter') .. '.animOffsets.exists', {'nap'}))
    end";
    assert_eq!(in_song(&[("a.lua", script)]), ["truefalse", "0false"]);
}

#[test]
fn a_countdown_that_is_held_back_still_ends_a_cutscene() {
    let script = "function onCreate() setProperty('inCutscene', true) end
        function onStartCountdown() return Function_Stop end
        function onCreatePost() debugPrint(getProperty('inCutscene')) end";
    assert_eq!(in_song(&[("a.lua", script)]), ["false"]);
}

#[test]
fn note_keys_are_polled_and_their_tweens_keep_pace() {
    let script =
        "function onKeyPress(lane) heard = 'down' .. lane doTweenX('t', 'dad', lane * 100, 1) end
        function onKeyRelease(lane) heard = 'up' .. lane doTweenX('t', 'dad', 0, 1, 'quadOut') end
        function onUpdatePost() if heard then debugPrint(heard) heard = nil end end
        function onBeatHit() debugPrint(string.format('%.6f', getProperty('dad.x'))) end";
    let files = [("a.lua", script), ("keys.txt", "3.1 RIGHT 0.1\n3.4 UP 0.2\n")];
    let prints = prints_alike(&files, &["a.lua", "--seconds", "5", "--inputs", "keys.txt"]);
    for heard in ["down3", "up3", "down2"] {
        assert!(prints.iter().any(|it| it == heard), "{prints:?}");
    }
    let timed = "function onKeyPress() runTimer('t', 1) end";
    let kept = Sandbox::with(&[("a.lua", timed)]).run(&["migrate", "a.lua", "--no-verify"]);
    assert!(kept.stdout.contains("lua-only-callback"), "{}", kept.stdout);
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
