//! `check` on files as people save them, and on files that no one should have saved.

use crate::check::findings;
use crate::support::Sandbox;

/// A script with a comment in `foreign` and a slip on line 3, as (before, after the fix).
fn saved(line_end: &str, foreign: &[u8], encode: fn(&[u8]) -> Vec<u8>) -> [Vec<u8>; 2] {
    ["SetHealth", "setHealth"].map(|name| {
        let rest = format!(
            " kept{line_end}function onSongStart(){line_end}\t{name}(1) -- kept{line_end}end"
        );
        encode(&[b"-- ", foreign, rest.as_bytes()].concat())
    })
}

#[test]
fn every_encoding_and_line_end_survives_a_fix() {
    let utf16 = |bytes: &[u8]| {
        [0xFF, 0xFE].into_iter().chain(bytes.iter().flat_map(|&byte| [byte, 0])).collect()
    };
    for ([before, after], is_utf8) in [
        (saved("\r\n", "你好".as_bytes(), <[u8]>::to_vec), true),
        (saved("\r", b"", <[u8]>::to_vec), true),
        (saved("\n", b"", |bytes| [b"\xEF\xBB\xBF", bytes].concat()), true),
        (saved("\r\n", b"\xC4\xE3\xBA\xC3", <[u8]>::to_vec), false),
        (saved("\n", b"caf\xE9", <[u8]>::to_vec), false),
        (saved("\n", b"\xE9 \xE8", |bytes| [b"\xEF\xBB\xBF", bytes].concat()), false),
        (saved("\r\n", b"", utf16), false),
    ] {
        let (sandbox, path) = (Sandbox::with(&[]), "模组 one/a b.lua");
        sandbox.write(path, &before);
        let found: Vec<_> = findings(&sandbox, &[path])
            .into_iter()
            .map(|(_, line, rule)| format!("{line} {rule}"))
            .collect();
        assert_eq!(found, ["1 encoding", "3 undefined-global"][usize::from(is_utf8)..]);
        sandbox.run(&["check", "--fix", path]);
        assert_eq!(std::fs::read(sandbox.path(path)).unwrap(), after);
    }
}

#[test]
fn a_bad_byte_that_swallows_a_quote_is_an_error() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.lua", b"debugPrint('caf\xE9')");
    assert!(sandbox.run(&["check"]).stdout.starts_with("error[encoding]"));
}

#[test]
fn the_encoding_finding_names_its_cause() {
    let japanese = b"-- \x83\x4a\x83\x81\x83\x89\x82\xf0\x93\xae\x82\xa9\x82\xb7";
    for (bytes, cause) in [
        (&japanese[..], "looks like Shift_JIS"),
        (b"-- a anima\xE7\xE3o n\xE3o come\xE7a", "looks like windows-1252"),
        (b"\xEF\xBB\xBF-- caf\xE9 noir", "has bytes that are not UTF-8"),
        (b"\0-\0-", "zero byte"),
    ] {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("a.lua", bytes);
        let output = sandbox.run(&["check"]).stdout;
        assert!(output.starts_with("warning[encoding]") && output.contains(cause), "{output}");
    }
}

#[test]
fn one_bad_file_hides_no_other() {
    let sandbox = Sandbox::with(&[("huge.lua", &" ".repeat(3 << 20)), ("small.lua", "oops()")]);
    let output = sandbox.run(&["check"]);
    assert!(
        output.code == 2 && output.stderr.contains("huge.lua: it is larger than"),
        "{}",
        output.stderr
    );
    assert!(output.stdout.contains("small.lua:1:1"));
    let missing = sandbox.run(&["check", "nowhere"]);
    assert!(missing.code == 2 && missing.stderr.contains("nowhere"));
}

#[test]
fn deep_nesting_is_checked_or_refused() {
    let nested = |open: &str, close: &str, depth| {
        format!("x = {}1{}", open.repeat(depth), close.repeat(depth))
    };
    let sandbox = Sandbox::with(&[("fine.lua", &nested("pcall(function() return ", " end)", 150))]);
    let shapes = [
        ("(", ")"),
        ("{", "}"),
        ("1 .. ", ""),
        ("- ", ""),
        ("x.y(", ""),
        ("`{", "}`"),
        ("if x then 1 else ", ""),
    ];
    for (index, (open, close)) in shapes.into_iter().enumerate() {
        sandbox.write(format!("deep{index}.lua"), nested(open, close, 50_000));
    }
    let found = findings(&sandbox, &[]);
    assert_eq!(found.len(), shapes.len(), "{found:?}");
    assert!(found.iter().all(|(path, _, rule)| path.starts_with("deep") && rule == "syntax-error"));
}

#[test]
fn a_script_cannot_steer_the_terminal_or_the_workflow() {
    let text = format!(
        "setObjectCamera('dad', '\\27[2J\\n::error::x\u{9b}') SetHealth(1) -- \x1b[31m{}",
        "long ".repeat(5000)
    );
    let sandbox = Sandbox::with(&[
        ("a.lua", &text),
        ("b.lua", "getPropertyFromClass('\\27[2J\\n::error::x\u{9b}', 'y')"),
    ]);
    for flags in ["--format=full", "--format=concise", "--format=github", "--format=json", "--diff"]
    {
        let output = sandbox.run(&["check", flags]).stdout;
        assert!(
            output.contains("[2J")
                && !output.contains(['\x1b', '\u{9b}'])
                && !output.contains("\n::error::x"),
            "{output}"
        );
        assert!(flags == "--diff" || output.len() < 3000);
    }
}
