//! `check --fix` and `migrate` lose nothing, and write only for a game that can run the result.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::support::{Output, Sandbox};

const SLIP: &str = "function onSongStart()\n\tSetHealth(1)\nend\n";
const FIXED: &str = "function onSongStart()\n\tsetHealth(1)\nend\n";
const MIGRATE: &[&str] = &["migrate", "--no-verify"];
const FIX: &[&str] = &["check", "--fix"];

/// Scripts that both commands change.
fn scripts(paths: &[&str]) -> Sandbox {
    Sandbox::with(&paths.iter().map(|path| (*path, SLIP)).collect::<Vec<_>>())
}

fn two_scripts() -> Sandbox {
    scripts(&["mod/scripts/a.lua", "mod/scripts/b.lua"])
}

/// Every file's bytes, every link's target, and every folder.
fn tree(root: &Path) -> BTreeMap<PathBuf, String> {
    let entries = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).map(|entry| {
        let content = match entry.path().read_link() {
            Ok(target) => format!("link to {}", target.display()),
            Err(_) => std::fs::read(entry.path()).unwrap_or_default().escape_ascii().to_string(),
        };
        (entry.path().strip_prefix(root).unwrap().to_owned(), content)
    });
    entries.collect()
}

fn everything(sandbox: &Sandbox) -> BTreeMap<PathBuf, String> {
    tree(&sandbox.path(""))
}

#[track_caller]
fn expect(code: i32, sandbox: &Sandbox, command: &[&str], rest: &[&str]) -> Output {
    let output = sandbox.run(&[command, rest].concat());
    assert_eq!(output.code, code, "{command:?} {rest:?}\n{}{}", output.stdout, output.stderr);
    output
}

#[track_caller]
fn undo(code: i32, sandbox: &Sandbox, command: &[&str], rest: &[&str]) -> Output {
    expect(code, sandbox, &[command[0], "--undo"], rest)
}

/// Starts the commands, and runs `meanwhile` once all of them wait for the lock of `mod`.
fn held_up(
    sandbox: &Sandbox,
    commands: &[&[&str]],
    meanwhile: impl FnOnce(),
) -> Vec<(i32, String)> {
    let lock = std::fs::File::create(sandbox.path("mod/.lscriptc-lock")).unwrap();
    lock.lock().unwrap();
    let start = |arguments: &&[&str]| {
        let mut command = sandbox.command();
        command.args(*arguments).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut stderr, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut line).unwrap();
        assert!(line.starts_with("Waiting for another lscriptc"), "{line}");
        (child, stderr)
    };
    let waiting: Vec<_> = commands.iter().map(start).collect();
    meanwhile();
    drop(lock);
    let ended = waiting.into_iter().map(|(mut child, mut stderr)| {
        let mut text = String::new();
        stderr.read_to_string(&mut text).unwrap();
        (child.wait().unwrap().code().unwrap(), text)
    });
    ended.collect()
}

#[test]
fn a_fix_is_undone_and_its_backups_are_out_of_the_way() {
    let sandbox = scripts(&["mods/m/scripts/a.lua", "mods/scripts/b.lua", "x.lua", "y.lua"]);
    let original = everything(&sandbox);
    expect(0, &sandbox, FIX, &[]);
    assert_eq!(sandbox.read("mods/m/scripts/a.lua"), FIXED);
    assert_eq!(sandbox.read("mods/m/.lscriptc/scripts/a.lua.bak"), SLIP);
    // The game would list `mods/.lscriptc` as a mod.
    assert_eq!(sandbox.read("mods/images/.lscriptc/scripts/b.lua.bak"), SLIP);
    let fixed = everything(&sandbox);
    assert_eq!(expect(0, &sandbox, FIX, &[]).stderr, "Checked 4 files: no problems.\n");
    assert_eq!(undo(0, &sandbox, MIGRATE, &["."]).stdout, "There is nothing to undo.\n");
    assert_eq!(everything(&sandbox), fixed);
    let undone = undo(0, &sandbox, FIX, &["--format", "json"]).json();
    assert_eq!(undone["restored"].as_array().unwrap().len(), 4);
    assert_eq!(everything(&sandbox), original);
}

#[test]
fn fixes_and_migrations_go_back_newest_first() {
    let sandbox = two_scripts();
    let original = everything(&sandbox);
    expect(0, &sandbox, FIX, &["mod/scripts/a.lua"]);
    expect(0, &sandbox, FIX, &["mod"]);
    expect(0, &sandbox, MIGRATE, &["mod"]);
    let refused = undo(2, &sandbox, FIX, &["mod", "--force"]);
    assert!(refused.stderr.contains("lscriptc migrate \"mod\" --undo"), "{}", refused.stderr);
    undo(0, &sandbox, MIGRATE, &["mod"]);
    assert!(undo(0, &sandbox, FIX, &["mod"]).stderr.contains("earlier fixes"));
    assert_eq!(["a", "b"].map(|it| sandbox.read(&format!("mod/scripts/{it}.lua"))), [FIXED, SLIP]);
    undo(0, &sandbox, FIX, &["mod"]);
    assert_eq!(everything(&sandbox), original);
}

#[test]
fn a_file_that_is_saved_during_a_fix_is_not_overwritten() {
    let sandbox = two_scripts();
    let save = || sandbox.write("mod/scripts/a.lua", "-- my work");
    let (code, stderr) = held_up(&sandbox, &[FIX], save).remove(0);
    assert!(code == 2 && stderr.contains("a.lua: it changed while lscriptc ran"), "{stderr}");
    assert_eq!(sandbox.read("mod/scripts/a.lua"), "-- my work");
    assert_eq!(sandbox.read("mod/scripts/b.lua"), FIXED);
}

#[test]
fn a_fix_that_is_not_saved_is_still_a_finding() {
    let sandbox = scripts(&["mod/scripts/a.lua"]);
    let path = sandbox.path("mod/scripts/a.lua");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let original = everything(&sandbox);
    let Output { stdout, stderr, .. } = expect(2, &sandbox, FIX, &[]);
    assert!(stdout.contains("SetHealth") && stderr.contains("read-only"), "{stdout}{stderr}");
    assert!(!stderr.contains("no problems") && !stderr.contains("fixed["), "{stderr}");
    assert_eq!(everything(&sandbox), original);
}

#[test]
fn runs_at_the_same_time_all_keep_their_records() {
    for command in [MIGRATE, FIX] {
        let sandbox = two_scripts();
        let original = everything(&sandbox);
        let [a, b, both] = ["mod/scripts/a.lua", "mod/scripts/b.lua", "mod"]
            .map(|path| [command, &[path]].concat());
        let ended = held_up(&sandbox, &[&a, &b, &both], || {});
        assert!(ended.iter().all(|(code, _)| *code == 0), "{ended:?}");
        (0..2).for_each(|_| _ = undo(0, &sandbox, command, &["mod"]));
        assert_eq!(everything(&sandbox), original);
    }
}

#[test]
fn a_forced_undo_keeps_an_edit_under_another_name() {
    for (command, output) in [(MIGRATE, "mod/scripts/b.lscript"), (FIX, "mod/scripts/b.lua")] {
        let sandbox = two_scripts();
        let mut expected = everything(&sandbox);
        expect(0, &sandbox, command, &["mod"]);
        sandbox.write(output, "my work");
        let edited = everything(&sandbox);
        assert!(undo(2, &sandbox, command, &["mod"]).stderr.contains("--undo --force"));
        assert_eq!(everything(&sandbox), edited);
        assert!(undo(0, &sandbox, command, &["mod", "--force"]).stdout.contains("set aside"));
        expected.insert(format!("{output}.edited").into(), "my work".into());
        assert_eq!(everything(&sandbox), expected);
    }
}

#[test]
fn a_forced_undo_leaves_a_file_whose_backup_is_gone() {
    let sandbox = two_scripts();
    expect(0, &sandbox, MIGRATE, &["mod"]);
    let migrated = sandbox.read("mod/scripts/b.lscript");
    std::fs::remove_file(sandbox.path("mod/scripts/b.lua.bak")).unwrap();
    undo(2, &sandbox, MIGRATE, &["mod"]);
    assert!(
        undo(1, &sandbox, MIGRATE, &["mod", "--force"]).stdout.contains("b.lua.bak, is missing")
    );
    assert_eq!(sandbox.read("mod/scripts/a.lua"), SLIP);
    assert_eq!(sandbox.read("mod/scripts/b.lscript"), migrated);
}

#[test]
fn undoing_a_fix_does_not_bring_a_deleted_script_back() {
    let sandbox = two_scripts();
    expect(0, &sandbox, FIX, &[]);
    std::fs::remove_file(sandbox.path("mod/scripts/b.lua")).unwrap();
    undo(1, &sandbox, FIX, &["--force"]);
    assert!(!sandbox.path("mod/scripts/b.lua").exists());
    assert_eq!(sandbox.read("mod/.lscriptc/scripts/b.lua.bak"), SLIP);
}

#[test]
fn an_undo_follows_a_renamed_folder() {
    for command in [MIGRATE, FIX] {
        let sandbox = scripts(&["mod/data/old/a.lua", "mod/data/twin/a.lua"]);
        expect(0, &sandbox, command, &["mod"]);
        std::fs::rename(sandbox.path("mod/data/old"), sandbox.path("mod/data/new")).unwrap();
        std::fs::rename(sandbox.path("mod"), sandbox.path("moved")).unwrap();
        undo(0, &sandbox, command, &["moved"]);
        let expected = scripts(&["moved/data/new/a.lua", "moved/data/twin/a.lua"]);
        assert_eq!(everything(&sandbox), everything(&expected));
    }
}

#[test]
fn an_edited_output_migrates_again_and_again() {
    let sandbox = Sandbox::with(&[]);
    let versions = [1, 2, 3].map(|it| format!("function onSongStart() setHealth({it}) end"));
    for text in &versions {
        sandbox.write("mod/scripts/a.lscript", text);
        assert!(expect(0, &sandbox, MIGRATE, &["mod"]).stdout.starts_with("migrated"));
    }
    let read = |ending: &str| sandbox.read(&format!("mod/scripts/a.lscript{ending}"));
    assert_eq!([".bak", ".2.bak", ".3.bak"].map(read), versions);
    undo(0, &sandbox, MIGRATE, &["mod", "--force"]);
    assert_eq!(["", ".2.edited", ".edited"].map(read), versions);
}

#[test]
fn a_mod_that_the_first_release_migrated_still_undoes() {
    for first in [None, Some("released/scripts/new.lua")] {
        let sandbox = Sandbox::copy_of("tests/cases/undo");
        assert!(sandbox.read("released/lscriptc-manifest.json").contains("\"version\": 1"));
        if let Some(path) = first {
            sandbox.write(path, SLIP);
            sandbox.write("original/scripts/new.lua", SLIP);
            expect(0, &sandbox, MIGRATE, &[path]);
        }
        undo(0, &sandbox, MIGRATE, &["released"]);
        assert_eq!(tree(&sandbox.path("released")), tree(&sandbox.path("original")));
    }
}

#[test]
fn a_copy_never_lands_beside_its_source() {
    let sandbox = two_scripts();
    let original = everything(&sandbox);
    let refused = expect(2, &sandbox, MIGRATE, &["mod/scripts/a.lua", "--out", "mod"]);
    assert!(refused.stderr.contains("the game would run both"), "{}", refused.stderr);
    assert_eq!(everything(&sandbox), original);
}

#[test]
fn a_game_without_the_proxy_bridges_gets_no_rewrite() {
    let installed = |executable: &str| {
        let sandbox = scripts(&["game/mods/m/scripts/a.lua", "loose/scripts/a.lua"]);
        sandbox.write("game/assets/readme.txt", "");
        sandbox.write("game/Pk Engine.exe", executable);
        // lscriptc has the bridges' names in it too, and must not be taken for the game.
        sandbox.write("game/tool.exe", "__lscript_ref __pklua_ref lscriptc-manifest.json");
        sandbox
    };
    for command in [MIGRATE, FIX] {
        for place in [&["game/mods/m"][..], &["loose", "--game", "game"]] {
            let old = installed("MZ __lscript_ref");
            let original = everything(&old);
            let refused = expect(2, &old, command, place).stderr;
            assert!(refused.contains("Pk Engine.exe: this game is not"), "{refused}");
            assert!(old.run(&[&[command[0], "--diff"], place].concat()).stdout.contains("+++"));
            assert_eq!(everything(&old), original);
            expect(0, &old, command, &[place, &["--force"]].concat());
            assert_ne!(everything(&old), original);

            // The first name spans two of the pieces in which the file is read.
            let recent =
                installed(&format!("{}__lscript_ref __pklua_ref", " ".repeat((1 << 20) - 5)));
            assert!(!expect(0, &recent, command, place).stderr.contains("The result is for"));
        }
        let unknown = expect(0, &two_scripts(), command, &["mod"]).stderr;
        assert_eq!(unknown.matches("The result is for the latest Parker Engine").count(), 1);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs the right to make links")]
fn a_migration_breaks_no_link() {
    for (path, target) in [
        ("mods/m/data/song/a.lua", "../../scripts/a.lua"),
        ("mods/other/scripts/a.lua", "../../m/scripts/a.lua"),
    ] {
        for selected in ["mods", "mods/m/scripts/a.lua"] {
            let sandbox = scripts(&["mods/m/scripts/a.lua", "mods/m/scripts/b.lua"]);
            sandbox.link(path, target);
            let original = everything(&sandbox);
            let kept = expect(1, &sandbox, MIGRATE, &[selected]).stdout;
            assert!(kept.contains("shared through the link"), "{kept}");
            assert_eq!(sandbox.read(path), SLIP);
            assert_eq!(sandbox.path("mods/m/scripts/b.lscript").exists(), selected == "mods");
            undo(0, &sandbox, MIGRATE, &["mods"]);
            assert_eq!(everything(&sandbox), original);
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs the right to make links")]
fn a_link_that_the_first_release_migrated_comes_back() {
    let sandbox = Sandbox::copy_of("tests/cases/undo");
    std::fs::remove_file(sandbox.path("released/custom_events/Step.lua.bak")).unwrap();
    sandbox.link("released/custom_events/Step.lua.bak", "../scripts/move.lua");
    undo(0, &sandbox, MIGRATE, &["released"]);
    let [link, target] = ["released/custom_events/Step.lua", "original/scripts/move.lua"];
    assert_eq!(sandbox.read(link), sandbox.read(target));
}

#[test]
#[cfg_attr(windows, ignore = "needs the right to make links")]
fn a_fix_goes_through_a_link_only_within_the_mod() {
    let sandbox = scripts(&["mod/scripts/a.lua", "outside.txt"]);
    sandbox.link("mod/data/song/a.lua", "../../scripts/a.lua");
    sandbox.link("mod/scripts/b.lua", "../../outside.txt");
    let original = everything(&sandbox);
    let stderr = expect(2, &sandbox, FIX, &["mod"]).stderr;
    assert!(stderr.matches("error:").count() == 1 && stderr.contains("outside this mod"));
    assert!(sandbox.path("mod/data/song/a.lua").is_symlink());
    assert_eq!(["mod/data/song/a.lua", "outside.txt"].map(|it| sandbox.read(it)), [FIXED, SLIP]);
    undo(0, &sandbox, FIX, &["mod"]);
    assert_eq!(everything(&sandbox), original);
}

#[test]
#[cfg_attr(windows, ignore = "needs the right to make links")]
fn a_mod_that_is_linked_into_the_game_migrates_and_comes_back() {
    let sandbox = scripts(&["work/scripts/a.lua"]);
    sandbox.link("mods/m", "../work");
    let original = everything(&sandbox);
    assert!(expect(0, &sandbox, MIGRATE, &["mods"]).stdout.starts_with("migrated"));
    undo(0, &sandbox, MIGRATE, &["mods"]);
    assert_eq!(everything(&sandbox), original);
}

#[test]
#[cfg_attr(windows, ignore = "needs the right to make links")]
fn an_undo_changes_nothing_outside_the_mod() {
    let sandbox = scripts(&["mod/scripts/a.lua", "other/scripts/a.lua"]);
    expect(0, &sandbox, MIGRATE, &["mod", "other"]);
    std::fs::remove_dir_all(sandbox.path("mod/scripts")).unwrap();
    sandbox.link("mod/scripts", "../other/scripts");
    sandbox.link("mod/extra", "../other");
    let other = tree(&sandbox.path("other"));
    assert!(undo(2, &sandbox, MIGRATE, &["mod"]).stderr.contains("leads out of the mod"));
    undo(1, &sandbox, MIGRATE, &["mod", "--force"]);
    assert_eq!(tree(&sandbox.path("other")), other);
}

#[test]
#[cfg_attr(windows, ignore = "needs the right to make links")]
fn a_copy_has_every_file_of_the_mod() {
    let sandbox = scripts(&["mod/scripts/a.lua", "private/key"]);
    let mut names =
        [".gitignore", ".config/x", "images/art.png", "mine.bak"].map(PathBuf::from).to_vec();
    #[cfg(target_os = "linux")]
    {
        names
            .push(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xE9").into());
    }
    names.iter().for_each(|name| sandbox.write(Path::new("mod").join(name), "kept"));
    sandbox.link("mod/images/same.png", "art.png");
    sandbox.link("mod/sounds", "../private");
    sandbox.link("mod/gone", "nowhere");
    expect(0, &sandbox, FIX, &["mod"]);
    expect(0, &sandbox, MIGRATE, &["mod", "--out", "deep/copy"]);
    let copy = tree(&sandbox.path("deep/copy"));
    names.push("images/same.png".into());
    assert!(names.iter().all(|name| copy[name] == "kept"), "{copy:?}");
    assert_eq!(copy[Path::new("gone")], "link to nowhere");
    assert!(copy[Path::new("sounds")].starts_with("link to"));
    assert_eq!(sandbox.read("deep/copy/sounds/key"), SLIP);
    assert!(!copy.keys().any(|path| path.to_string_lossy().contains("lscriptc")), "{copy:?}");
}

#[cfg(windows)]
#[test]
fn a_script_that_another_program_holds_open_leaves_the_mod_as_it_was() {
    use std::os::windows::fs::OpenOptionsExt;
    const OTHERS_MAY_ONLY_READ: u32 = 1;
    for command in [FIX, MIGRATE] {
        let sandbox = two_scripts();
        let (original, path) = (everything(&sandbox), sandbox.path("mod/scripts/b.lua"));
        let mut options = std::fs::File::options();
        let _open = options.read(true).share_mode(OTHERS_MAY_ONLY_READ).open(path).unwrap();
        let stderr = expect(2, &sandbox, command, &["mod"]).stderr;
        assert!(stderr.contains("mod/scripts/b.lua: cannot"), "{stderr}");
        assert_eq!(everything(&sandbox), original);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn an_output_has_the_file_mode_of_its_source() {
        for (command, flags, output) in [
            (FIX, &[][..], "mod/scripts/a.lua"),
            (MIGRATE, &[], "mod/scripts/a.lscript"),
            (MIGRATE, &["--out", "copy"], "copy/scripts/a.lscript"),
        ] {
            let sandbox = two_scripts();
            let mode = |path| sandbox.path(path).metadata().unwrap().permissions().mode() & 0o777;
            let source = "mod/scripts/a.lua";
            std::fs::set_permissions(sandbox.path(source), PermissionsExt::from_mode(0o750))
                .unwrap();
            expect(0, &sandbox, command, &[&["mod"], flags].concat());
            assert_eq!(mode(output), 0o750);
            undo(0, &sandbox, command, &["mod"]);
            assert_eq!(mode(source), 0o750);
        }
    }

    #[test]
    fn a_file_name_starts_no_line_of_output() {
        let sandbox = scripts(&["mod/scripts/a\n::error::b.lua", "::error::c.lua"]);
        // A name with a colon cannot be migrated, so this one has none.
        sandbox.write("mod/scripts/b\n__error__.lua", SLIP);
        sandbox.write("mod/scripts/large\n::error::d.lua", " ".repeat(3 << 20));
        for arguments in [
            "check",
            "check --format concise",
            "check --diff",
            "check --fix",
            "check --undo",
            "migrate . --no-verify --diff",
            "migrate . --no-verify",
            "migrate . --undo",
            "migrate no\n::error::e",
        ] {
            let Output { stdout, stderr, .. } = sandbox.run(&Vec::from_iter(arguments.split(' ')));
            let text = (stdout + &stderr).replace("__error__", "::error::");
            assert!(text.contains("::error::"), "{arguments}: {text}");
            assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
        }
    }
}
