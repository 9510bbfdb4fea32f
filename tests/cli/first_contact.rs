//! `lscriptc PATH`, zip files, and paths without quotes.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::playtest::{BROKEN_WAVE, tide};
use crate::support::{Output, Sandbox};

/// Runs with `temp` in the sandbox as the temporary folder.
fn run(sandbox: &Sandbox, arguments: &[&str]) -> Output {
    let temp = sandbox.path("temp");
    std::fs::create_dir_all(&temp).unwrap();
    // On Windows, the variable need not spell the folder as the disk does.
    let temp = if cfg!(windows) { sandbox.path("TEMP") } else { temp };
    let variables = ["TMPDIR", "TMP", "TEMP"].map(|name| (name, &temp));
    Output::of(sandbox.command().envs(variables).args(arguments))
}

fn files(sandbox: &Sandbox, folder: &str) -> Vec<(String, Vec<u8>)> {
    let top = sandbox.path(folder);
    let entries = walkdir::WalkDir::new(&top).sort_by_file_name().into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&top).unwrap().to_string_lossy().replace('\\', "/");
        Some((name, std::fs::read(entry.path()).ok()?))
    };
    entries.filter_map(read).collect()
}

/// The one file that is left in the temporary folder.
fn page(sandbox: &Sandbox, output: &Output) -> String {
    let [(name, bytes)] = &files(sandbox, "temp")[..] else { panic!("{}", output.stderr) };
    assert!(output.stdout.trim_end().ends_with(name) && name.ends_with(".html"));
    String::from_utf8(bytes.clone()).unwrap()
}

fn zip_of(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    for at in 0..=bytes.len() - old.len() {
        if bytes[at..].starts_with(old) {
            bytes[at..at + old.len()].copy_from_slice(new);
        }
    }
}

#[test]
fn a_healthy_mod_gets_a_page_with_a_picture_and_is_not_changed() {
    let sandbox = Sandbox::copy_of("examples");
    let before = files(&sandbox, "harbour");
    let output = run(&sandbox, &["harbour"]);
    let page = page(&sandbox, &output);
    assert_eq!((output.code, files(&sandbox, "harbour") == before), (0, true));
    for part in
        ["The song plays", "src=\"data:image/png;base64,", "lscriptc migrate harbour --diff"]
    {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn a_broken_mods_page_has_the_lines_and_its_text_stays_text() {
    let hostile = "setProprety('<script>alert(1)</script>', 1)\n";
    let thrown = "function onSongStart() error('<img src=x onerror=alert(2)>') end";
    let sandbox = tide(&[BROKEN_WAVE, ("scripts/a&b'.lua", hostile), ("scripts/c.lua", thrown)]);
    let output = run(&sandbox, &["m"]);
    let page = page(&sandbox, &output);
    assert_eq!(output.code, 1);
    for part in [
        "The song has a problem",
        "3 │ print(wave.height)",
        "error[undefined-global]",
        "setProprety(&#39;&lt;script&gt;",
        "&lt;img src=x",
        "a&amp;b&#39;.lua:1",
        "lscriptc run m --song tide --difficulty normal",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("<img src=x") && !page.contains('\x1b'));
}

#[test]
fn what_is_no_path_is_still_a_mistyped_command() {
    let sandbox = Sandbox::with(&[("photos/a.txt", ""), ("mod.rar", "")]);
    for (word, words) in
        [("chekc", "'check'"), ("photos", "there is no mod here"), ("mod.rar", "unpack it")]
    {
        let output = run(&sandbox, &[word]);
        assert!(output.code == 2 && output.stderr.contains(words), "{}", output.stderr);
    }
}

#[test]
fn a_path_that_a_space_has_split_gets_a_hint() {
    let sandbox = Sandbox::with(&[("mods/My Own Mod/scripts/a.lua", "")]);
    for command in [&["check"][..], &["run"], &["test"], &["migrate", "--diff"], &[]] {
        let output = run(&sandbox, &[command, &["mods/My", "Own", "Mod"]].concat());
        let hint = "needs quotes: \"mods/My Own Mod\"";
        assert!(output.code == 2 && output.stderr.contains(hint), "{}", output.stderr);
    }
    assert!(!run(&sandbox, &["check", "mods/No", "Mod"]).stderr.contains("quotes"));
}

#[test]
fn each_command_takes_a_zip_however_it_was_packed() {
    type Naming = fn(String) -> String;
    let layouts: [(Naming, &str); 3] = [
        (|name| name, "Tide v2.zip/custom_events/Wave.lua:3"),
        (
            |name| format!("Game/mods/Tide/{name}"),
            "Tide v2.zip/Game/mods/Tide/custom_events/Wave.lua:3",
        ),
        (
            |name| format!("Tide/{name}").replace('/', "\\"),
            "Tide v2.zip/Tide/custom_events/Wave.lua:3",
        ),
    ];
    for (naming, place) in layouts {
        let sandbox =
            tide(&[BROKEN_WAVE, ("scripts/a.lua", "function onCreatepost() print(1) end")]);
        let packed = files(&sandbox, "m").into_iter().map(|(name, bytes)| (naming(name), bytes));
        let finder_data = ("__MACOSX/scripts/._a.lua".to_owned(), vec![0, 5, 22, 7]);
        sandbox.write("Tide v2.zip", zip_of(packed.chain([finder_data])));
        for command in [&["test"][..], &["run", "--difficulty", "hard"]] {
            let output = run(&sandbox, &[command, &["Tide v2.zip"]].concat());
            assert!(
                output.code == 1 && output.stdout.contains(&format!(" {place}")),
                "{}",
                output.stdout
            );
        }
        let report = run(&sandbox, &["check", "Tide v2.zip", "--format", "json"]).json();
        let path = place.replace("custom_events/Wave.lua:3", "scripts/a.lua");
        assert_eq!(report["files"], 2);
        assert!(report["diagnostics"].as_array().unwrap().iter().any(|it| it["path"] == path));
        assert_eq!(run(&sandbox, &["check", &path, "--format", "json"]).json()["files"], 1);

        let output = run(&sandbox, &["migrate", "Tide v2.zip", "--out", "new", "--no-verify"]);
        let chart = place
            .replace("Tide v2.zip", "new")
            .replace("custom_events/Wave.lua:3", "data/tide/tide.json");
        assert!(output.code == 0 && sandbox.path(chart).exists(), "{}", output.stderr);

        let output = run(&sandbox, &["Tide v2.zip"]);
        assert!(page(&sandbox, &output).contains("3 │ print(wave.height)"));
    }
}

#[test]
fn names_from_a_chinese_windows_are_read() {
    let sandbox = Sandbox::with(&[]);
    let name = encoding_rs::GBK.encode("我的模组脚本").0;
    let mut zip = zip_of([("scripts/xxxxxxxxxxxx.lua".into(), b"error('no')".to_vec())]);
    replace(&mut zip, b"xxxxxxxxxxxx", &name);
    sandbox.write("a.zip", zip);
    assert!(run(&sandbox, &["test", "a.zip"]).stdout.contains("a.zip/scripts/我的模组脚本.lua:1"));
}

#[test]
fn a_name_that_the_system_refuses_costs_only_its_file() {
    let sandbox = Sandbox::with(&[]);
    let refused = if cfg!(windows) { "why?".into() } else { "long".repeat(100) };
    let names = [format!("images/{refused}.png"), "images/COM1".into(), "scripts/a.lua".into()];
    sandbox.write("a.zip", zip_of(names.map(|name| (name, b"nothing()".to_vec()))));
    let output = run(&sandbox, &["check", "a.zip"]);
    assert_eq!(output.stderr.matches("is left out: this system allows no such name").count(), 1);
    assert!(output.stdout.contains("a.zip/scripts/a.lua:1"), "{}", output.stdout);
    assert!(files(&sandbox, "temp").is_empty());
}

#[test]
fn nothing_in_a_zip_leads_out_of_it() {
    let sandbox = Sandbox::with(&[("private.lua", "private()")]);
    let absolute = sandbox.path("absolute.lua").to_string_lossy().into_owned();
    let names =
        ["scripts/a.lua", "../../../up.lua", "scripts\\..\\..\\..\\..\\back.lua", &absolute];
    let zip = zip_of(names.map(|name| (name.to_owned(), Vec::new())));
    let mut zip = ZipWriter::new_append(Cursor::new(zip)).unwrap();
    zip.add_symlink("scripts/link.lua", "../../../../private.lua", SimpleFileOptions::default())
        .unwrap();
    sandbox.write("a.zip", zip.finish().unwrap().into_inner());
    let output = run(&sandbox, &["check", "a.zip", "--format", "json"]);
    assert_eq!(
        (&output.json()["files"], output.stderr.matches("is left out").count()),
        (&1.into(), 4)
    );
    assert_eq!(
        Vec::from_iter(files(&sandbox, "").into_iter().map(|it| it.0)),
        ["a.zip", "private.lua"]
    );
}

#[test]
fn a_zip_that_cannot_be_used_is_refused_by_name() {
    const SIZE: u32 = 0x0001_2345;
    let two =
        zip_of(["a", "b"].map(|name| (format!("scripts/{name}.lua"), vec![b' '; SIZE as usize])));
    let claiming = |size: u32| {
        let mut zip = two.clone();
        replace(&mut zip, &SIZE.to_le_bytes(), &size.to_le_bytes());
        zip
    };
    for (zip, command, cause) in [
        (claiming(3 << 30), &["check"][..], "limit of 4 GB"),
        (claiming(10), &["check"], "cannot unpack scripts/a.lua"),
        (two[..two.len() / 2].to_vec(), &["test"], "download is not complete"),
        (two.clone(), &["check", "--fix"], "cannot change"),
        (two.clone(), &["check", "--watch"], "cannot change"),
        (two.clone(), &["migrate"], "--out"),
    ] {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("a.zip", zip);
        let output = run(&sandbox, &[command, &["a.zip"]].concat());
        let is_named = output.stderr.starts_with("error: a.zip: ") && output.stderr.contains(cause);
        assert!(output.code == 2 && is_named, "{cause}: {}", output.stderr);
        assert_eq!(std::fs::read_dir(sandbox.path("temp")).unwrap().count(), 0);
    }
}
