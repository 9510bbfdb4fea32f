use crate::check::context::{Context, Findings};
use crate::source::clip;

rule! {
    /// Code for `runHaxeCode` that Parker's interpreter cannot parse.
    ///
    /// None of the snippet runs, and the game shows no error. Parker has plain
    /// hscript, which needs every `;` and has no `import`; newer Psych versions take more.
    /// Use `addHaxeLibrary('FlxText', 'flixel.text')` for an import.
    "haxe-syntax": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for snippet in cx.snippets().iter().filter(|snippet| snippet.is_exact) {
        let Err(error) = &snippet.parsed else { continue };
        let help = match snippet.code.lines().any(|line| line.trim_start().starts_with("import ")) {
            true => "Parker's Haxe has no `import`; call `addHaxeLibrary('Name', 'package')` first",
            false => {
                "look for a missing `;` before this place, or for syntax that plain hscript lacks"
            }
        };
        let message = format!("none of this Haxe code runs: {}", clip(&error.message, 100));
        out.add(snippet.place(cx, error.span.start()), message).help(help);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn the_line_within_the_snippet_is_named() {
        expect(
            "data/a/a.lua",
            "
            runHaxeCode([[
                game.health = 1
                game.combo = 2; -- expect: haxe-syntax missing `;`
            ]])
            runHaxeCode('import flixel.text.FlxText;') -- expect: haxe-syntax addHaxeLibrary
            runHaxeCode('game.combo = ' .. curBeat .. ';')
        ",
        );
    }
}
