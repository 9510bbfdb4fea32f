use rustc_hash::FxHashSet;

use crate::analysis::{
    Access, Analysis, Assigned, Namespace, Pattern, Root, Step, Usage, Variable,
};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::project::{FLIXEL_FONT, GAME_FONT, list_characters};
use crate::source::ast::{ExprId, ExprKind};

rule! {
    /// A text with characters that its font lacks, such as Chinese in the game's own font.
    ///
    /// The game leaves such characters out: it draws no box, and takes nothing from another font.
    /// A text starts in `vcr.ttf`, which has little more than the letters of Western Europe.
    /// Put a font that has the characters into the mod's `fonts` folder, and choose it:
    ///
    /// ```lua
    /// makeLuaText('title', '你好', 400, 0, 0)
    /// setTextFont('title', 'chinese.ttf')
    /// ```
    ///
    /// In a `.lscript`, write `title.font = Paths.font('chinese.ttf')`. Each text is reported once in
    /// a file. `lscriptc run` also warns of words that come from a chart or a file.
    "missing-character": Warning
}

const HUD_TEXTS: [&str; 3] = ["scoreTxt", "timeTxt", "botplayTxt"];

/// How a script refers to a text.
#[derive(Clone)]
enum Target<'a> {
    /// A tag, or a field of the state.
    Named(Pattern),
    /// A variable that holds a `FlxText` which the script made.
    Held(&'a Variable<'a>),
}

impl Target<'_> {
    fn may_be(&self, other: &Target) -> bool {
        match (self, other) {
            (Self::Named(a), Target::Named(b)) => a.may_equal(b),
            (Self::Held(a), Target::Held(b)) => std::ptr::addr_eq(*a, *b),
            _ => false,
        }
    }
}

/// A font's name as `Paths.font` takes it; `None` if the code does not show it.
type FontName = Option<String>;

fn check(cx: &Context, out: &mut Findings) {
    if !cx.in_a_mod() {
        return;
    }
    let choices = font_choices(cx.analysis);
    // The game's fonts have all of ASCII.
    if choices.is_empty() && cx.ast.source.is_ascii() {
        return;
    }
    let (files, mut reported) = (cx.game_mod().files(), Vec::<Target>::new());
    let lacked_by_all = |names: &[FontName], words: &str| {
        let paths = names.iter().map(|name| match name.as_deref()? {
            FLIXEL_FONT => Some(FLIXEL_FONT.to_owned()),
            name => files.font_path(name),
        });
        let paths: FxHashSet<_> = paths.collect::<Option<_>>()?;
        let fonts: Vec<_> = paths.iter().map(|path| files.font_at(path)).collect();
        list_characters(words.chars().filter(|&it| fonts.iter().all(|font| font.lacks(it))))
    };
    let texts = written_texts(cx);
    for (target, value) in texts.iter().cloned() {
        if reported.iter().any(|earlier| earlier.may_be(&target)) {
            continue;
        }
        let mut fonts = chosen_for(&target, &choices);
        if fonts.is_empty() {
            fonts.push(first_font(cx, &target).map(String::from));
        }
        let words = known_words(cx, value);
        // As in `makeLuaText('hp', 'HP')`, with the real words set before it is drawn.
        let is_placeholder = || {
            let is_replaced =
                |(other, by): &(Target, ExprId)| *by != value && other.may_be(&target);
            words.is_ascii() && is_first_text(cx, value) && texts.iter().any(is_replaced)
        };
        // Other scripts are read only for a text that seems to lack something.
        if lacked_by_all(&fonts, &words).is_none() || is_placeholder() {
            continue;
        }
        let name = fonts[0].clone().unwrap_or_default();
        fonts.extend(chosen_elsewhere(cx, &target));
        let Some(missing) = lacked_by_all(&fonts, &words) else { continue };
        let call = match &target {
            Target::Named(_) if cx.is_lua() => "`setTextFont`",
            _ => "`.font = Paths.font(...)`",
        };
        out.add(
            cx.span(value),
            format!("the font `{name}` lacks {missing}, which the game leaves out of the text"),
        )
        .help(format!(
            "use other characters, or put a font that has these into `fonts` and choose it with {call}"
        ));
        reported.push(target);
    }
}

/// Whether these are the words that a text is made with.
fn is_first_text(cx: &Context, words: ExprId) -> bool {
    match cx.psych_argument(words) {
        Some((call, _)) => call.function.name == "makeLuaText",
        None => cx.ast[words].parent.is_some(),
    }
}

/// All that is written out in the strings that the value can be.
fn known_words(cx: &Context, value: ExprId) -> String {
    let patterns = cx.origins(value).into_iter().flat_map(|origin| cx.patterns(origin));
    patterns.map(|pattern| pattern.known_parts().collect::<String>()).collect()
}

/// Each place that gives a text its words, in the order of the file.
fn written_texts<'a>(cx: &Context<'a>) -> Vec<(Target<'a>, ExprId)> {
    let analysis = cx.analysis;
    let by_call =
        analysis.psych_calls.iter().filter_map(|call| match (call.function.name, call.args) {
            ("makeLuaText" | "setTextString" | "setText", &[tag, words, ..]) => {
                Some((named(analysis, tag), words))
            }
            _ => None,
        });
    let by_field = analysis.accesses.iter().filter_map(|access| match access.usage {
        Usage::Write(Assigned::Expr(words)) if last_name(access) == Some("text") => {
            Some((owner(analysis, access), words))
        }
        _ => None,
    });
    let by_constructor = analysis.scopes.variables().filter_map(|variable| {
        Some((
            Target::Held(variable),
            *analysis.ast.args(construction(analysis, variable)?).get(3)?,
        ))
    });
    let is_known = |(target, _): &(Target, ExprId)| match target {
        Target::Named(name) => !name.is_anything(),
        Target::Held(_) => true,
    };
    let mut all: Vec<_> = by_call.chain(by_field).chain(by_constructor).filter(is_known).collect();
    all.sort_by_key(|&(_, words)| cx.span(words).start());
    all
}

/// Each place that gives a text a font.
fn font_choices<'a>(analysis: &'a Analysis<'a>) -> Vec<(Target<'a>, FontName)> {
    let ast = analysis.ast;
    let mut choices = Vec::new();
    for call in &analysis.psych_calls {
        let Some(font) = call.arg(Meaning::Font) else { continue };
        let (target, names) = (named(analysis, call.args[0]), analysis.patterns(font));
        choices.extend(names.iter().map(|name| (target.clone(), name.exact().map(String::from))));
    }
    for access in &analysis.accesses {
        let value = match (last_name(access), access.usage) {
            (Some("font"), Usage::Write(value)) => value.expr(),
            (Some("setFormat"), Usage::Call(call)) => ast.args(call).first().copied(),
            _ => continue,
        };
        let name = value.map(|it| analysis.origin(it)).and_then(|call| match ast[call].kind {
            ExprKind::Call { callee, .. } if ast.code(callee).ends_with("font") => {
                analysis.known_string(*ast.args(call).first()?)
            }
            _ => None,
        });
        choices.push((owner(analysis, access), name.map(String::from)));
    }
    choices
}

fn chosen_for<'a>(target: &Target<'a>, choices: &[(Target<'a>, FontName)]) -> Vec<FontName> {
    // An object that cannot be told may also be one that a variable holds.
    let applies = |it: &Target<'a>| {
        it.may_be(target) || matches!(it, Target::Named(name) if name.is_anything())
    };
    choices.iter().filter(|(it, _)| applies(it)).map(|(_, font)| font.clone()).collect()
}

/// The fonts that other scripts, or Haxe code, may give the text.
fn chosen_elsewhere<'a>(cx: &Context<'a>, target: &Target<'a>) -> Vec<FontName> {
    let Target::Named(name) = target else { return Vec::new() };
    let names_fonts = |text: &str| ["font", "Font", "setFormat"].iter().any(|it| text.contains(it));
    let mut fonts = Vec::new();
    for script in cx.script.beside().chain([cx.script]).filter(|it| names_fonts(it.text())) {
        let (analysis, haxe) = (script.analysis(), script.analysis().haxe_words());
        fonts.extend(chosen_for(target, &font_choices(analysis)));
        let sets_a_font = haxe.uses_member("font") || haxe.uses_member("setFormat");
        fonts.extend((sets_a_font && haxe.uses_member(name.prefix())).then_some(None));
    }
    fonts.extend(cx.is_in_haxe(name.prefix()).then_some(None));
    fonts
}

/// The font that the text is made with.
fn first_font(cx: &Context, target: &Target) -> Option<&'static str> {
    let Target::Named(name) = target else { return Some(FLIXEL_FONT) };
    let is_tag = cx.is_made(name, |namespace| namespace == Namespace::Text);
    (is_tag || HUD_TEXTS.contains(&name.prefix())).then_some(GAME_FONT)
}

fn last_name(access: &Access) -> Option<&str> {
    access.steps.last().and_then(Step::name)
}

fn named<'a>(analysis: &Analysis, tag: ExprId) -> Target<'a> {
    Target::Named(match &analysis.patterns(tag)[..] {
        [only] => only.clone(),
        _ => Pattern::anything(),
    })
}

/// The object whose member the access ends with.
fn owner<'a>(analysis: &'a Analysis<'a>, access: &Access) -> Target<'a> {
    let found = match (&access.root, &access.steps[..]) {
        (Root::Tag(name), [_]) => Some(Target::Named(name.clone())),
        (Root::Game, [field, _]) => field.name().map(|name| Target::Named(Pattern::exactly(name))),
        (&Root::Value(value), [_]) => {
            let variable = analysis.scopes.variable_of(value);
            variable.filter(|it| construction(analysis, it).is_some()).map(Target::Held)
        }
        _ => None,
    };
    found.unwrap_or(Target::Named(Pattern::anything()))
}

/// The `FlxText:new(...)` that is the variable's only value.
fn construction(analysis: &Analysis, variable: &Variable) -> Option<ExprId> {
    let ast = analysis.ast;
    let values = variable.writes.iter().filter_map(|write| write.value.expr());
    let mut values = values.filter(|&value| ast.code(value) != "nil");
    let (Some(value), None) = (values.next(), values.next()) else { return None };
    let ExprKind::Call { callee, .. } = ast[value].kind else { return None };
    matches!(ast.code(callee), "FlxText:new" | "FlxText.new").then_some(value)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn the_game_s_fonts_are_known_without_their_files() {
        expect(
            "data/a/a.lua",
            "makeLuaText('a', 'Déjà vu • 你好', 0, 0, 0) addLuaText('a') -- expect: missing-character `vcr.ttf` lacks `你好`
            setTextString('a', '再见')
            makeLuaText('b', '你好', 0, 0, 0) addLuaText('b') -- expect: missing-character `NamelessCat` lacks `好`
            setTextFont('b', 'NamelessCat')
            function onBeatHit()
                setProperty('scoreTxt.text', '分 ' .. score) -- expect: missing-character `分`
            end",
        );
    }

    #[test]
    fn a_font_that_cannot_be_told_may_have_every_character() {
        let text = "makeLuaText('a', '你好', 0, 0, 0) addLuaText('a')";
        for choice in [
            "setTextFont('a', getTextFromFile('font.txt'))",
            "setTextFont('a', 'SimHei')",
            "setProperty('a.font', 'SimHei')",
            "runHaxeCode('game.getLuaObject(\"a\").font = \"SimHei\";')",
        ] {
            expect("data/a/a.lua", &format!("{text} {choice}"));
            expect_in(&[("data/a/a.lua", text), ("scripts/fonts.lua", choice)]);
        }
    }

    #[test]
    fn a_text_of_a_lscript_starts_in_flixel_s_font() {
        expect(
            "data/a/a.lscript",
            "local a = FlxText:new(0, 0, 0, '→') -- expect: missing-character Nokia
            local b = FlxText:new(0, 0, 0, '→')
            b:setFormat(Paths.font('vcr.ttf'), 20)
            b.text = '★' -- expect: missing-character `vcr.ttf` lacks `★`
            game:add(a) game:add(b)",
        );
    }
}
