//! The output says nothing twice, and its conditions read plainly.

use super::tests::migrated;

/// The last statements of a script whose tags only the registry holds.
fn with_tags(lines: &str) -> String {
    let after = migrated(&format!("makeLuaSprite(tag, '')\nfunction onBeatHit()\n{lines}\nend"));
    let body = after.split_once("function onBeatHit()\n").unwrap().1;
    body.strip_suffix("\nend").unwrap().replace("game:getLuaObject", "find")
}

/// The same for receptors.
fn in_loop(lines: &str) -> String {
    let after = migrated(&format!("function onBeatHit()\nfor i = 0, 4 do\n{lines}\nend\nend"));
    after.split_once(" do\n").unwrap().1.strip_suffix("\nend\nend").unwrap().to_owned()
}

#[test]
fn a_local_serves_later_statements() {
    assert_eq!(
        with_tags(
            "setProperty('a.x', 1)\nn = 2\ndoTweenX('t', 'a.scale', n, 1)\nif n then\nsetProperty('a.y', 2)\nend"
        ),
        "local a = find('a')\nif a then a.x = 1 end\nn = 2\ntweenLinear('t', a and a.scale, { x = n or 0 }, 1)\nif n then\nif a then a.y = 2 end\nend"
    );
}

#[test]
fn a_local_is_filled_again_when_its_object_may_have_changed() {
    assert_eq!(
        with_tags("setProperty('a.x', 1)\ntriggerEvent('Swap', '', '')\nsetProperty('a.y', 2)"),
        "local a = find('a')\nif a then a.x = 1 end\ngame:triggerEventNote('Swap', '', '')\na = find('a')\nif a then a.y = 2 end"
    );
}

#[test]
fn different_objects_get_different_names() {
    let after = in_loop(
        "setPropertyFromGroup('playerStrums', i, 'x', 1)\nsetPropertyFromGroup('opponentStrums', i, 'x', 1)\nsetPropertyFromGroup('playerStrums', i - 1, 'y', 1)",
    );
    let declared: Vec<_> = after.lines().filter(|line| line.starts_with("local")).collect();
    assert_eq!(
        declared,
        [
            "local playerStrum = game.playerStrums.members[i + 1]",
            "local opponentStrum = game.opponentStrums.members[i + 1]",
            "local otherPlayerStrum = game.playerStrums.members[i]",
        ]
    );
}

#[test]
fn a_lookup_that_a_statement_repeats_goes_ahead_of_it() {
    assert_eq!(with_tags("x = getProperty('a.x')"), "local a = find('a')\nx = a and a.x or 0");
    let lazy = in_loop("x = n and getPropertyFromGroup('playerStrums', n * i, 'x')");
    assert!(lazy.starts_with("x = n and"), "{lazy}");
}

#[test]
fn a_condition_starts_with_its_guard_and_its_branch_needs_none() {
    let flag = "getPropertyFromGroup('playerStrums', i, 'visible')";
    let write = "setPropertyFromGroup('opponentStrums', 9, 'x', 1)";
    let first_lines = |text: &str| {
        let lines: Vec<_> = in_loop(text).lines().skip(1).take(2).map(str::to_owned).collect();
        lines.join("\n")
    };
    assert_eq!(
        first_lines(&format!(
            "if not {flag} then\nsetPropertyFromGroup('playerStrums', i, 'x', 1)\nend"
        )),
        "if playerStrum and not playerStrum.visible then\nplayerStrum.x = 1"
    );
    assert_eq!(
        first_lines(&format!(
            "if {flag} then\nsetPropertyFromGroup('playerStrums', i, 'x', 1)\nend"
        )),
        "if not playerStrum or playerStrum.visible then\nif playerStrum then playerStrum.x = 1 end"
    );
    assert!(
        first_lines(&format!("if {flag} == false then\n{write}\nend"))
            .starts_with("if playerStrum and playerStrum.visible == false then\nlocal")
    );
    assert_eq!(
        first_lines(&format!("x = not {flag}")),
        "x = playerStrum ~= nil and not playerStrum.visible"
    );
}

#[test]
fn a_row_of_new_animations_starts_one_once() {
    let add = |name: &str| format!("addAnimationByPrefix('dad', '{name}', 'p')\n");
    let starts = |text: String| {
        let after = migrated(&text);
        after.lines().filter(|it| it.starts_with("playIfIdle")).collect::<Vec<_>>().join(" ")
    };
    let offset = "addOffset('dad', 'a', 1, 1)\n";
    assert_eq!(starts(add("a") + offset + &add("b")), "playIfIdle(game.dad, 'a', 'b')");
    assert_eq!(starts(add("a") + "playAnim('dad', 'a')"), "");
    assert_eq!(starts(add("a") + "playAnim('dad', 'b')"), "playIfIdle(game.dad, 'a')");
    assert_eq!(starts(add("a") + &add("a")), ["playIfIdle(game.dad, 'a')"; 2].join(" "));
}

#[test]
fn small_steps_are_not_spelled_out_twice() {
    for (before, after) in [
        (
            "scaleObject('dad', 2, 2)\nupdateHitbox('dad')",
            "game.dad.scale:set(2, 2)\ngame.dad:updateHitbox()",
        ),
        (
            "for i = 0, getProperty('unspawnNotes.length') - 1 do setPropertyFromGroup('unspawnNotes', i, 'x', 1) end",
            "for i = 1, game.unspawnNotes.length do game.unspawnNotes[i].x = 1 end",
        ),
        (
            "x = getProperty('dad.animation.curAnim.name'):upper()",
            "x = game.dad.animation.name:upper()",
        ),
        (
            "playAnim('gf', 'sad')",
            "if game.gf and game.gf.animation:getByName('sad') then game.gf:playAnim('sad') end",
        ),
        (
            "noteTweenX('t', '2', 1, 1)",
            "tweenLinear('t', game.strumLineNotes.members[3], { x = 1 }, 1)",
        ),
    ] {
        assert_eq!(migrated(before), after);
    }
    assert!(in_loop("x = getPropertyFromGroup('notes', '2', 'x')").contains("members[3]"));
}

#[test]
fn no_local_is_named_like_a_psych_function() {
    assert!(with_tags("setProperty('addScore.x', 1)").starts_with("local addScoreObject = "));
}

#[test]
fn two_ways_to_find_one_tag_do_not_share_a_local() {
    assert_eq!(
        with_tags("scaleLuaSprite('a', getProperty('a.x'), 1)").lines().take(2).collect::<Vec<_>>(),
        ["local a = game.modchartSprites.a", "local aObject = find('a')"]
    );
}
