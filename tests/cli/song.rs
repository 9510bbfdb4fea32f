//! The song: loading order, time, notes, events, pause, death and the end.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, chart, run_script};

fn play(sections: Value, events: Value, scripts: &[(&str, &str)], flags: &[&str]) -> Output {
    let sandbox = Sandbox::with(scripts);
    sandbox.write("data/tide/tide.json", chart("Tide", sections, events));
    sandbox.run(&[&["run", ".", "--format", "json"], flags].concat())
}

fn players_notes(notes: Value) -> Value {
    json!([{ "mustHitSection": true, "sectionNotes": notes }])
}

const SUMMARY: (&str, &str) = (
    "scripts/summary.lscript",
    "function onDestroy() print(game.songScore, game.songMisses, game.combo, math.round(game.health * 1e4), game.ratingFC) end",
);

#[test]
fn scripts_load_in_the_engines_order_and_note_types_twice() {
    let names = [
        "scripts/global",
        "stages/pier",
        "characters/dad",
        "custom_notetypes/Shell",
        "custom_events/Wave",
        "data/tide/song",
    ];
    let code = |name| {
        format!(
            "debugPrint('{name} ', getProperty('dad.x') ~= 0, ' ', getProperty('healthBar.x') ~= 0)"
        )
    };
    let files: Vec<_> = names.iter().map(|name| (format!("{name}.lua"), code(name))).collect();
    let files: Vec<_> = files.iter().map(|(path, code)| (path.as_str(), code.as_str())).collect();
    let run = play(
        players_notes(json!([[0, 0, 0, "Shell"]])),
        json!([[0, [["Wave", "", ""]]]]),
        &files,
        &["--seconds", "0"],
    );
    let expected = [
        "scripts/global false false",
        "stages/pier false false",
        "characters/dad true false",
        "custom_notetypes/Shell true false",
        "custom_notetypes/Shell true true",
        "custom_events/Wave true true",
        "data/tide/song true true",
    ];
    assert_eq!(run.messages("print"), expected);
}

#[test]
fn callbacks_come_in_order_from_creation_to_destruction() {
    let code = "for _, name in { 'onCreate', 'onStartCountdown', 'preModifierRegister', 'postModifierRegister', 'onRecalculateRating',
                    'onCreatePost', 'onLoad', 'onCountdownTick', 'onSongStart', 'onSpawnNote', 'opponentNoteHit', 'onBeatHit',
                    'onEndSong', 'onDestroy' } do
                    _G[name] = function() print(name); _G[name] = nil end
                end";
    let run = play(
        json!([{ "sectionNotes": [[100, 0, 0]] }]),
        json!([]),
        &[("data/tide/a.lscript", code)],
        &[],
    );
    let expected = "onCreate preModifierRegister postModifierRegister onRecalculateRating onCreatePost onLoad \
                    onCountdownTick onSpawnNote onSongStart opponentNoteHit onBeatHit onEndSong onDestroy";
    assert_eq!(run.messages("print").join(" "), expected);
    assert_eq!(run.json()["end"], "song-end");
}

#[test]
fn a_tempo_change_moves_later_beats_and_section_lengths_count() {
    let sections = json!([
        { "sectionBeats": 2, "sectionNotes": [] },
        { "changeBPM": true, "bpm": 240, "sectionNotes": [[1100, 0, 0]] },
    ]);
    let code = "function onBeatHit(beat) if beat <= 4 then print(beat, Conductor.songPosition // 125) end end
                function onSectionHit(section) if section == 1 then print('section', Conductor.bpm) end end";
    let run = play(sections, json!([]), &[("scripts/a.lscript", code)], &[]);
    assert_eq!(run.messages("print"), ["1 4", "2 8", "section 240", "3 10", "4 12"]);
}

#[test]
fn perfect_play_botplay_and_missing_score_as_in_the_game() {
    // Two heads, and a sustain of two steps, which makes three pieces.
    let notes = || players_notes(json!([[500, 0, 0], [1000, 1, 250], [700, 2, 0, "Hurt Note"]]));
    for (mode, expected) in [
        ("perfect", "700 0 2 11150 SFC"),
        ("botplay", "0 0 2 10000 "),
        ("miss", "-50 5 0 7625 SDCB"),
    ] {
        assert_eq!(
            play(notes(), json!([]), &[SUMMARY], &["--play", mode]).messages("print"),
            [expected],
            "{mode}"
        );
    }
}

#[test]
fn timed_inputs_are_judged_by_how_late_they_are() {
    // The countdown takes 2.5 s.
    let keys = (
        "keys.txt",
        "# a good, a hurt note, and an empty press\r\n3.07 LEFT\r\n3.5 up 0.1\r\n4.2 d\r\n",
    );
    let notes = players_notes(json!([[500, 0, 0], [1000, 2, 0, "Hurt Note"]]));
    let run = play(
        notes,
        json!([]),
        &[SUMMARY, keys],
        &["--play", "miss", "--inputs", "keys.txt", "--set", "ghostTapping=false"],
    );
    assert_eq!(run.messages("print"), ["180 2 0 6730 SDCB"]);
}

#[test]
fn built_in_events_act_before_on_event() {
    let events = json!([
        [
            100,
            [
                ["Change Character", "dad", "mom"],
                ["Camera Follow Pos", "5", ""],
                ["Set GF Speed", "2", ""]
            ]
        ],
        [
            200,
            [
                ["Change Scroll Speed", "2", "0"],
                ["Set Property", "boyfriend.alpha", "0.5"],
                ["Play Animation", "hey", "bf"]
            ]
        ],
    ]);
    let code = "function onEvent(name)
                    if name ~= 'Play Animation' then return end
                    print(game.dad.curCharacter, dad.alpha < 0.01, game.camFollow.x, game.camFollow.y, game.gfSpeed, game.songSpeed)
                    print(game.boyfriend.alpha, game.boyfriend.animation.name, game.boyfriend.specialAnim)
                end";
    let run = play(players_notes(json!([])), events, &[("data/tide/a.lscript", code)], &[]);
    assert_eq!(run.messages("print"), ["mom true 5 0 2 2", "0.5 hey true"]);
}

#[test]
fn an_event_fires_early_by_what_its_script_answers() {
    let code = "function eventEarlyTrigger(_, value) if value == 'late' then return '1000' end end
                function onEvent(_, value) debugPrint(value) end";
    let events = json!([[500, [["Wave", "soon", ""]]], [1000, [["Wave", "late", ""]]]]);
    let run = play(players_notes(json!([])), events, &[("custom_events/Wave.lua", code)], &[]);
    assert_eq!(run.messages("print"), ["late", "soon"]);
}

#[test]
fn pausing_freezes_only_registered_clocks() {
    let code = "local registered, loose
                function onSongStart()
                    registered, loose = FlxTween.num(0, 1, 1), FlxTween.num(0, 1, 1)
                    game.modchartTweens.mine = registered
                end
                function onResume() print(registered.finished, loose.finished, Conductor.songPosition < 400) end";
    let files = [("scripts/a.lscript", code), ("keys.txt", "2.7 pause\n5 accept")];
    let run =
        play(players_notes(json!([[2000, 0, 0]])), json!([]), &files, &["--inputs", "keys.txt"]);
    assert_eq!(run.messages("print"), ["false true true"]);
    assert_eq!(run.json()["end"], "song-end");
}

#[test]
fn death_can_be_blocked_and_its_screen_calls_only_lua() {
    let stop = "function onGameOver() return Function_Stop end\n";
    let lua =
        "function onSongStart() setHealth(0) end function onGameOverStart() debugPrint('lua') end";
    let listener = "function onGameOverStart() print('lscript') end";
    let died = play(
        players_notes(json!([])),
        json!([]),
        &[("scripts/a.lua", lua), ("scripts/b.lscript", listener)],
        &[],
    );
    assert_eq!(
        (died.json()["end"].as_str(), died.messages("print")),
        (Some("game-over"), vec!["lua".to_owned()])
    );
    let lived = play(
        players_notes(json!([])),
        json!([]),
        &[("scripts/a.lua", lua), ("scripts/b.lscript", stop)],
        &[],
    );
    assert_eq!(lived.json()["end"], "song-end");
}

#[test]
fn only_a_lua_can_keep_the_song_from_ending() {
    let code = "function onEndSong() return Function_Stop end";
    for (name, end) in [("scripts/a.lua", "blocked"), ("scripts/a.lscript", "song-end")] {
        assert_eq!(
            play(players_notes(json!([])), json!([]), &[(name, code)], &["--fps", "10"]).json()["end"],
            end
        );
    }
}

#[test]
fn a_countdown_that_waits_for_a_key_is_played_through() {
    let code = "function onStartCountdown() if not ready then return Function_Stop end end
                function onUpdate() if not ready and keyboardJustPressed('Q') then ready = true; startCountdown() end end";
    assert_eq!(
        play(players_notes(json!([])), json!([]), &[("scripts/a.lua", code)], &[]).json()["end"],
        "song-end"
    );
}

#[test]
fn a_waiting_song_is_not_nudged_with_the_editors_keys() {
    let code = "function onStartCountdown() if not ready then return Function_Stop end end
                function onUpdate()
                  if keyboardJustPressed('SEVEN') then setHealth(0) end
                  if not ready and keyboardJustPressed('Q') then ready = true; startCountdown() end
                end";
    let run = play(players_notes(json!([])), json!([]), &[("scripts/a.lua", code)], &[]);
    assert_eq!(run.json()["end"], "song-end");
}

#[test]
fn a_countdown_that_waits_for_a_click_on_a_button_is_played_through() {
    let code = "function onStartCountdown() if not ready then return Function_Stop end end
                function onUpdate()
                  if mouseClicked() and getMouseX('hud') < 300 and getMouseY('hud') > 500 then ready = true; startCountdown() end
                end";
    let run = play(players_notes(json!([])), json!([]), &[("scripts/a.lua", code)], &[]);
    assert_eq!(run.json()["end"], "song-end");
}

#[test]
fn a_song_that_a_script_holds_in_place_counts_as_blocked() {
    let code = "function onUpdate() Conductor.songPosition = -500 end";
    let run = run_script("a.lscript", code, &["--fps", "10"]).json();
    assert_eq!((&run["end"], run["seconds"].as_f64().unwrap().round()), (&json!("blocked"), 300.0));
}

#[test]
fn preferences_and_story_mode_reach_the_scripts() {
    let code = "function onCreatePost() print(game.playerStrums.members[1].y, game.playerStrums.members[1].alpha, PlayState.isStoryMode) end";
    let printed = |flags: &[&str]| {
        run_script("a.lscript", code, &[&["--seconds", "0"], flags].concat()).messages("print")
    };
    assert_eq!(printed(&[]), ["50 0 false"]);
    assert_eq!(printed(&["--set", "downscroll=true", "--story"]), ["570 1 true"]);
}

#[test]
fn sprites_have_the_sizes_and_animations_of_their_files() {
    let sandbox = Sandbox::copy_of("examples/harbour");
    let code = "local sky = FlxSprite:new():loadGraphic(Paths.image('harbour/sky'))
                sky:setGraphicSize(500); sky:updateHitbox()
                print(sky.width, sky.height, sky.offset.x)
                local bird = FlxSprite:new()
                bird.frames = Paths.getSparrowAtlas('characters/crow')
                bird.animation:addByPrefix('bob', 'idle', 10, false); bird.animation:play('bob'); game:add(bird)
                function onCountdownTick() print(bird.width, bird.animation.curAnim.curFrame, bird.animation.finished) end";
    sandbox.write("scripts/sizes.lscript", code);
    let run = sandbox.run(&[
        "run",
        "scripts/sizes.lscript",
        "--alone",
        "--seconds",
        "0.6",
        "--format",
        "json",
    ]);
    assert_eq!(run.messages("print"), ["500 300 250", "320 2 true"]);
}

#[test]
fn a_sprite_group_passes_its_changes_on() {
    let code =
        "local group, sprite = FlxSpriteGroup:new(10, 0), FlxSprite:new(1, 0):makeGraphic(20, 5)
                group:add(sprite); group.x += 100; group.alpha = 0.5; group.scale:set(2, 3)
                print(sprite.x, sprite.alpha, sprite.scale.y, group.width)";
    assert_eq!(
        run_script("a.lscript", code, &["--seconds", "0"]).messages("print"),
        ["111 0.5 3 20"]
    );
}

#[test]
fn a_stage_listener_runs_once_a_frame_until_it_is_removed() {
    let code = "function onCreatePost() runHaxeCode([[
                    count = 0;
                    tick = function(event) { if (++count == 3) FlxG.stage.removeEventListener('enterFrame', tick); };
                    FlxG.stage.addEventListener('enterFrame', tick);
                    FlxG.stage.addEventListener('enterFrame', tick);
                ]]) end
                function onSongStart()
                    debugPrint(runHaxeCode([[return count + ' ' + FlxG.stage.hasEventListener('resize2');]]))
                end";
    assert_eq!(run_script("a.lua", code, &["--seconds", "4"]).messages("print"), ["3 false"]);
}

#[test]
fn markup_leaves_the_text_without_its_markers() {
    let code = "import('flixel.text.FlxTextFormatMarkerPair')
                local text = FlxText:new()
                text:applyMarkup('a *b* c', { FlxTextFormatMarkerPair:new(FlxTextFormat:new(), '*') })
                print(text.text)";
    assert_eq!(run_script("a.lscript", code, &["--seconds", "0"]).messages("print"), ["a b c"]);
}
