//! Characters that a font lacks, in `check` and in `run`.

use crate::support::{Sandbox, run_script};

#[test]
fn a_run_warns_once_for_each_line_and_only_of_what_is_drawn() {
    let script = "function onCreate()
        makeLuaText('a', 'Déjà 你好', 0, 0, 0) addLuaText('a')
        makeLuaText('b', '中文', 0, 0, 0) addLuaText('b') setTextFont('b', 'NamelessCat')
        makeLuaText('c', '★', 0, 0, 0)
        makeLuaText('d', '★', 0, 0, 0) addLuaText('d') setProperty('d.alpha', 0)
        makeLuaText('e', '', 0, 0, 0) addLuaText('e')
    end
    local code = 0x4e00
    function onUpdate() code += 1 setTextString('e', utf8.char(code)) end";
    let run = run_script("a.lua", script, &["--seconds", "0.2"]).json();
    let messages = run["messages"].as_array().unwrap();
    assert_eq!(messages.len(), 2, "{messages:?}");
    for (message, (line, words)) in messages.iter().zip([(2, "vcr.ttf lacks `你好`"), (9, "`丁`")])
    {
        assert!(message["line"] == line && message["text"].as_str().unwrap().contains(words));
    }
}

#[test]
fn check_passes_over_a_placeholder() {
    let is_reported = |rest: &str| {
        let script =
            format!("makeLuaText('a', 'HP') setTextFont('a', 'icons.ttf') addLuaText('a') {rest}");
        let sandbox = Sandbox::with(&[("m/pack.json", "{}"), ("m/scripts/a.lua", &script)]);
        sandbox.write("m/fonts/icons.ttf", epaint_default_fonts::NOTO_EMOJI_REGULAR);
        sandbox.run(&["check", "m"]).stdout.contains("missing-character")
    };
    assert!(is_reported("") && !is_reported("setTextString('a', getHealth())"));
}

#[test]
fn a_mod_s_own_font_is_read() {
    let script = "function onCreate()
        makeLuaText('a', 'Жук ♞', 0, 0, 0) setTextFont('a', 'thin') addLuaText('a')
    end";
    let sandbox = Sandbox::with(&[("m/pack.json", "{}"), ("m/scripts/a.lua", script)]);
    sandbox.write("m/fonts/thin.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    for command in [&["check", "m"][..], &["run", "m/scripts/a.lua", "--seconds", "0.1"]] {
        let output = sandbox.run(command);
        assert!(output.stdout.contains("lacks `♞`"), "{}{}", output.stdout, output.stderr);
    }
}
