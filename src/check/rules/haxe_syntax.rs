use crate::analysis::{Piece, Types};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::hscript;
use crate::source::ast::ExprId;
use crate::source::{Span, clip};

rule! {
    /// Code for `runHaxeCode` that Parker's interpreter cannot parse.
    ///
    /// None of the snippet runs, and nothing shows unless `luaDebugMode` is on. Parker has plain
    /// hscript, which needs every `;` and has no `import`; newer Psych versions take more.
    /// Use `addHaxeLibrary('FlxText', 'flixel.text')` for an import.
    "haxe-syntax": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for arg in
        cx.psych_calls.iter().filter_map(|call| call.arg(Meaning::Haxe)).filter(|_| cx.is_lua())
    {
        let origin = cx.origin(arg);
        let Some(code) = snippet(cx, origin).filter(|_| !cx.is_behind_version_check(arg)) else {
            continue;
        };
        let Err(error) = hscript::parse(&code) else { continue };
        let help = match code.lines().any(|line| line.trim_start().starts_with("import ")) {
            true => "Parker's Haxe has no `import`; call `addHaxeLibrary('Name', 'package')` first",
            false => {
                "look for a missing `;` before this place, or for syntax that plain hscript lacks"
            }
        };
        let message = format!("none of this Haxe code runs: {}", clip(&error.message, 100));
        out.add(place(cx, origin, &code, error.span.start()), message).help(help);
    }
}

/// The code, if nothing but numbers is put into it.
fn snippet(cx: &Context, expr: ExprId) -> Option<String> {
    let texts = cx.template(expr).into_iter().map(|piece| match piece {
        Piece::Text(text) => Some(text),
        Piece::Hole(hole) => cx.types(hole).is(Types::NUMBER).then(|| "0".to_owned()),
    });
    texts.collect()
}

/// The line of the snippet that holds `offset`, if it stands in the script just like that.
fn place(cx: &Context, expr: ExprId, code: &str, offset: usize) -> Span {
    let (whole, written) = (cx.span(expr), cx.ast.code(expr));
    let start = code.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = code[start..].lines().next().unwrap_or_default().trim();
    let repeats = code[..start].matches(line).count();
    match written.match_indices(line).nth(repeats).filter(|_| !line.is_empty()) {
        Some((at, _)) => Span::new(whole.start() + at, whole.start() + at + line.len()),
        None => whole,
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
