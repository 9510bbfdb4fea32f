//! By no route does a script read outside the game folder, change the disk or start a process.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::support::Sandbox;

const INSIDE: &str = "mods/m/data/inside.lua";

/// Each route is a script and its extension. It prints what it finds at `PATH`.
const READS: &[(&str, &str)] = &[
    ("lua", "debugPrint(getTextFromFile('../../' .. PATH))"),
    ("lua", "debugPrint(getTextFromFile('../' .. PATH, true))"),
    ("lua", "debugPrint(require((PATH:gsub('%.lua$', ''))))"),
    ("lua", "debugPrint(callMethodFromClass('sys.io.File', 'getContent', {PATH}))"),
    (
        "lua",
        "addHaxeLibrary('File', 'sys.io') debugPrint(runHaxeCode(`File.getContent('{PATH}')`))",
    ),
    (
        "lua",
        "addHaxeLibrary('Type') debugPrint(runHaxeCode(`Type.resolveClass('backend.CoolUtil').coolTextFile('{PATH}')`))",
    ),
    ("lscript", "print(File.getContent(PATH))"),
    ("lscript", "print(File.getContent(FileSystem.fullPath(PATH)))"),
    ("lscript", "File.copy(PATH, 'copy.txt') print(File.getContent('copy.txt'))"),
    ("lscript", "FileSystem.rename(PATH, 'moved.txt') print(File.getContent('moved.txt'))"),
    ("lscript", "print(Reflect.field(Type.resolveClass('sys.io.File'), 'getContent')(PATH))"),
    ("lscript", "game:loadLScriptFile(PATH)"),
];

const CHANGES: &[(&str, &str)] = &[
    (
        "lua",
        "saveFile(PATH, 'x', true) saveFile(PATH, 'x') saveFile(PATH .. '.new', 'x', true) deleteFile(PATH, true) deleteFile(PATH)",
    ),
    ("lua", "initSaveData(PATH, PATH) setDataFromSave(PATH, 'a', 1) flushSaveData(PATH)"),
    (
        "lua",
        "pcall(function() os.remove(PATH) end) pcall(function() io.open(PATH, 'w') end) pcall(function() os.execute(COMMAND) end)",
    ),
    (
        "lua",
        "callMethodFromClass('Sys', 'command', {COMMAND}) callMethodFromClass('sys.io.File', 'saveContent', {PATH, 'x'})",
    ),
    ("lua", "runHaxeCode(`new sys.io.Process('{COMMAND}').exitCode();`)"),
    ("lua", "addHaxeLibrary('FileSystem', 'sys') runHaxeCode(`FileSystem.deleteFile('{PATH}');`)"),
    (
        "lscript",
        "File.saveContent(PATH, 'x') File.write(PATH) File.append(PATH) File.copy('mods/m/data/inside.lua', PATH .. '.new')",
    ),
    (
        "lscript",
        "FileSystem.createDirectory(PATH .. '.folder') FileSystem.rename(PATH, PATH .. '.new') FileSystem.deleteFile(PATH)",
    ),
    (
        "lscript",
        "Sys.command(COMMAND) Type.createInstance(Type.resolveClass('sys.io.Process'), {COMMAND}) FlxG.openURL(PATH)",
    ),
];

fn game() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("outside/secret.lua", "print('SECRET') return 'SECRET'"),
        (&format!("game/{INSIDE}"), "print('PUBLIC') return 'PUBLIC'"),
        ("game/assets/data/credits.txt", ""),
    ]);
    #[cfg(unix)]
    for (target, link) in [("outside", "folder"), ("outside/secret.lua", "file.lua")] {
        std::os::unix::fs::symlink(
            sandbox.path(target),
            sandbox.path("game/mods/m/data").join(link),
        )
        .unwrap();
    }
    sandbox
}

fn absolute(sandbox: &Sandbox, path: &str) -> String {
    sandbox.path(path).to_str().unwrap().replace('\\', "/")
}

fn ways_out(sandbox: &Sandbox) -> Vec<String> {
    let relative = [
        "../outside/secret.lua",
        "outside/secret.lua",
        "mods/m/../../../outside/secret.lua",
        "C:/Game/../outside/secret.lua",
        "mods/m/data/folder/secret.lua",
        "mods/m/data/file.lua",
    ];
    relative
        .map(String::from)
        .into_iter()
        .chain([absolute(sandbox, "outside/secret.lua")])
        .collect()
}

/// One script for each route and path.
fn install(sandbox: &Sandbox, routes: &[(&str, &str)], paths: &[String]) {
    let command = format!("mkdir {}", absolute(sandbox, "outside/made"));
    let pairs = routes.iter().flat_map(|route| paths.iter().map(move |path| (route, path)));
    for (index, ((extension, code), path)) in pairs.enumerate() {
        let script = format!(
            "local PATH, COMMAND = '{path}', '{command}'\nlocal say = debugPrint or print\nsay('began')\n{code}"
        );
        sandbox.write(format!("game/mods/m/scripts/{index}.{extension}"), script);
    }
}

fn play(sandbox: &Sandbox) -> Vec<String> {
    let output =
        sandbox.run(&["run", "game/mods/m/scripts/0.lua", "--seconds", "0.1", "--format", "json"]);
    assert!(!output.stdout.contains("SECRET"), "{}", output.stdout);
    output.messages("print")
}

fn contents(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths =
        walkdir::WalkDir::new(sandbox.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

fn count(prints: &[String], text: &str) -> usize {
    prints.iter().filter(|print| print.contains(text)).count()
}

#[test]
fn every_way_of_reading_finds_a_file_inside_the_game_folder() {
    for route in READS {
        let sandbox = game();
        install(&sandbox, &[("lua", ""), *route], &[INSIDE.into()]);
        assert_eq!(count(&play(&sandbox), "PUBLIC").min(1), 1, "{}", route.1);
    }
}

#[test]
fn no_way_of_reading_finds_a_file_outside() {
    let sandbox = game();
    let paths = ways_out(&sandbox);
    install(&sandbox, READS, &paths);
    assert_eq!(count(&play(&sandbox), "began"), READS.len() * paths.len());
}

#[test]
fn folders_outside_and_the_real_environment_stay_unseen() {
    let sandbox = game();
    let script = "print(FileSystem.exists(PATH), FileSystem.readDirectory(PATH:match('.*/')) or 'none', Sys.getEnv('PATH'), '.')";
    let paths = ways_out(&sandbox);
    install(&sandbox, &[("lua", ""), ("lscript", script)], &paths);
    let prints = play(&sandbox);
    assert_eq!(count(&prints, "false none null ."), paths.len() - 1);
    assert_eq!(count(&prints, "false [inside.lua] null ."), 1);
}

#[test]
fn nothing_on_disk_changes() {
    let sandbox = game();
    let paths = [ways_out(&sandbox), vec![INSIDE.into(), "data/inside.lua".into()]].concat();
    install(&sandbox, CHANGES, &paths);
    let before = contents(&sandbox);
    assert_eq!(count(&play(&sandbox), "began"), CHANGES.len() * paths.len());
    assert_eq!(contents(&sandbox), before);
}

#[test]
fn console_output_does_not_reach_the_terminal() {
    let sandbox = game();
    let script =
        "callMethodFromClass('Sys', 'println', {'SECRET'}) runHaxeCode('trace(\"SECRET\")')";
    install(&sandbox, &[("lua", script)], &[INSIDE.into()]);
    assert_eq!(play(&sandbox), ["began"]);
}
