//! What ten times the input costs, on generated mods.

use std::fs;

use anyhow::Result;
use serde_json::json;

use crate::measure::{Cost, best_of, lscriptc};

type Files = Vec<(String, String)>;

/// Ordinary script code, five lines for each function.
pub fn script(functions: usize) -> String {
    let function = |n| {
        format!(
            "function step{n}(amount)\n\tmakeLuaSprite('prop{n}', '', {n}, 0)\n\taddLuaSprite('prop{n}')\n\
             \tsetProperty('prop{n}.x', getProperty('dad.x') + amount)\nend\n"
        )
    };
    (0..functions).map(function).collect()
}

fn many_files(count: usize) -> Files {
    (0..count).map(|n| (format!("scripts/{n}.lua"), script(8))).collect()
}

fn one_long_file(functions: usize) -> Files {
    vec![("scripts/long.lua".into(), script(functions))]
}

/// A longer song at the same density.
fn many_notes(count: usize) -> Files {
    let notes: Vec<_> = (0..count).map(|n| json!([n * 100, n % 8, 0])).collect();
    let song = json!({"song": {"song": "Long", "bpm": 150, "speed": 2, "player1": "bf", "player2": "dad",
        "notes": [{"mustHitSection": true, "sectionNotes": notes}]}});
    vec![("data/long/long.json".into(), song.to_string())]
}

fn many_sprites(count: usize) -> Files {
    let code = format!(
        "for i = 1, {count} do makeLuaSprite('s' .. i, '', i, 0); addLuaSprite('s' .. i, true); \
         doTweenY('t' .. i, 's' .. i, 500, 30, 'sineOut') end"
    );
    vec![("scripts/crowd.lua".into(), code)]
}

/// Scripts that all write one field before a character's script does, so that none can be a `.lscript`.
fn clashing_scripts(count: usize) -> Files {
    let script = |n| format!("function onBeatHit()\n\tsetProperty('dad.angle', {n})\nend\n");
    let globals = (0..count).map(|n| (format!("scripts/{n}.lua"), script(n)));
    globals.chain([("characters/dad.lua".into(), script(count))]).chain(many_notes(100)).collect()
}

fn cost(command: &str, files: Files) -> Result<Cost> {
    let game_mod = tempfile::tempdir()?;
    for (path, text) in files {
        let path = game_mod.path().join(path);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, text)?;
    }
    best_of(
        3,
        [lscriptc([command]).args((command == "migrate").then_some("--diff")).arg(game_mod.path())],
    )
    .map(|[cost]| cost)
}

pub fn measure() -> Result<()> {
    type Generator = fn(usize) -> Files;
    let cases: [(&str, &str, Generator, usize); 5] = [
        ("check", "files", many_files, 200),
        ("check", "functions in one file", one_long_file, 400),
        ("run", "notes", many_notes, 1_000),
        ("run", "sprites", many_sprites, 200),
        ("migrate", "clashing scripts", clashing_scripts, 4),
    ];
    for (command, what, generate, count) in cases {
        let (small, large) =
            (cost(command, generate(count))?, cost(command, generate(count * 10))?);
        let (time, memory) = (large.cpu / small.cpu, large.megabytes / small.megabytes);
        println!(
            "{command}, {count} to {} {what}: {time:.1} times the CPU time, {memory:.1} times the memory",
            count * 10
        );
    }
    Ok(())
}
