use rustc_hash::FxHashSet;

use crate::analysis::{Act, Mention, Namespace, Pattern, Root, Step, Usage, Variable};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::check::suggest::{MAX_CANDIDATES, nearest};
use crate::source::ast::{ExprId, ExprKind};

rule! {
    /// A sprite or text that is made and never put on screen.
    ///
    /// Making an object does not show it: call `addLuaSprite` or `addLuaText` in a `.lua`, and
    /// `game:add` in a `.lscript`. A sprite without a picture, which only holds a shader or a
    /// number to tween, is fine, and so is one whose `addLuaSprite` is commented out.
    "never-added": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    if !cx.in_a_mod() {
        return;
    }
    if !cx.is_lua() {
        return cx.scopes.variables().for_each(|variable| check_variable(cx, out, variable));
    }
    let tags_of = |test: fn(&str) -> bool| -> FxHashSet<&str> {
        cx.psych_calls
            .iter()
            .filter(|call| test(call.function.name))
            .filter_map(|call| Some(cx.ast.code(*call.args.first()?)))
            .collect()
    };
    let (painted, shaded) = (
        tags_of(|name| name.ends_with("Graphic") || name == "loadFrames"),
        tags_of(|name| name == "setSpriteShader"),
    );
    let mut seen = FxHashSet::default();
    for call in &cx.psych_calls {
        let Some(tag) = call.arg(Meaning::NewSprite).or(call.arg(Meaning::NewText)) else {
            continue;
        };
        let (code, is_text) = (cx.ast.code(tag), call.meanings[0] == Meaning::NewText);
        let image = call.arg(Meaning::Image).or(call.arg(Meaning::Atlas));
        let has_picture = image
            .is_some_and(|image| !matches!(cx.ast.code(image), "nil" | "null" | "''" | "\"\""));
        let [name] = &cx.patterns(tag)[..] else { continue };
        let is_visible =
            is_text || (!shaded.contains(code) && (has_picture || painted.contains(code)));
        if is_visible
            && !name.prefix().is_empty()
            && seen.insert(name.clone())
            && !may_be_shown(cx, name)
            && !is_switched_off(cx, name)
        {
            let (what, add) =
                if is_text { ("text", "addLuaText") } else { ("sprite", "addLuaSprite") };
            out.add(
                cx.span(tag),
                format!("the {what} `{name}` is never added, so it stays invisible"),
            )
            .help(format!("call `{add}({})` after making it", cx.show(tag)));
        }
    }
}

/// Whether the line that adds it is still there, as a comment.
fn is_switched_off(cx: &Context, name: &Pattern) -> bool {
    let mut lines = cx.ast.comments.iter().flat_map(|&comment| cx.ast.text(comment).lines());
    lines.any(|line| {
        line.contains("addLua") && line.split(['\'', '"']).any(|word| word == name.prefix())
    })
}

fn may_be_shown(cx: &Context, name: &Pattern) -> bool {
    let is_shown = |mention: &Mention| {
        mention.act == Act::Show
            || (mention.act == Act::Use && mention.namespace < Namespace::Object)
    };
    let mut others = cx.script.mentions_elsewhere(name);
    cx.summary.matching(name).any(is_shown)
        || others.any(|(other, mention)| is_shown(mention) && cx.script.may_run_beside(other))
        || cx.is_in_haxe(name.prefix())
        || cx.is_quoted_loosely(name.prefix())
        || (cx.names(Namespace::Haxe, Act::Use).any(|code| code.exact().is_none())
            && cx.reaches_any_tag())
        || is_added_misspelt(cx, name)
}

/// `unknown-tag` reports that.
fn is_added_misspelt(cx: &Context, name: &Pattern) -> bool {
    let shown = cx
        .summary
        .all(Namespace::Object, Act::Show)
        .take(MAX_CANDIDATES)
        .filter_map(|shown| shown.name.exact());
    let unmade = shown.filter(|&shown| {
        cx.summary.matching(&Pattern::exactly(shown)).all(|mention| mention.act != Act::Make)
    });
    name.exact().is_some_and(|name| nearest(name, unmade).is_some())
}

/// A variable that holds a new sprite, and is only ever used to reach the sprite's members.
fn check_variable(cx: &Context, out: &mut Findings, variable: &Variable) {
    let mut values = variable
        .writes
        .iter()
        .filter_map(|write| write.value.expr())
        .filter(|&value| cx.ast.code(value) != "nil");
    let (Some(value), None) = (values.next(), values.next()) else { return };
    let method_of = |callee: ExprId| {
        cx.accesses_of(callee).first().and_then(|access| access.steps.last()).and_then(Step::name)
    };
    let is_new = matches!(cx.ast[value].kind, ExprKind::Call { callee, .. } if method_of(callee) == Some("new"));
    if !is_new || !cx.engine_type(value).is_a("flixel.FlxSprite") {
        return;
    }
    let mut has_picture =
        cx.engine_type(value).is_a("flixel.text.FlxText") || cx.ast.args(value).len() > 2;
    for &read in variable.reads.iter().filter(|&&read| !cx.is_tested(read)) {
        let chain =
            cx.ast.ancestors(read).take_while(|&outer| cx.ast.object_of(outer).is_some()).last();
        let Some(access) = chain
            .and_then(|chain| cx.accesses_of(chain).first())
            .filter(|access| access.root == Root::Value(read))
        else {
            return;
        };
        let member = access.steps[0].name().unwrap_or_default();
        // A method's result may be the sprite itself.
        let is_handed_on = matches!(access.usage, Usage::Call(call) if !matches!(cx.ast[cx.ast[call].stmt].kind, crate::source::ast::StmtKind::Call(only) if only == call));
        if is_handed_on || matches!(member, "shader" | "draw" | "pixels" | "graphic") {
            return;
        }
        has_picture |= matches!(member, "loadGraphic" | "makeGraphic" | "frames");
    }
    if has_picture && !variable.reads.is_empty() {
        out.add(
            cx.span(value),
            format!("`{}` is never added, so it stays invisible", variable.name),
        )
        .help(format!("call `game:add({})` after making it", variable.name));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn holders_need_not_be_added() {
        expect(
            "data/a/a.lua",
            "
            makeLuaSprite('counter', nil, 0, 0)
            makeLuaSprite('wall', 'stageback') -- expect: never-added
            makeLuaSprite('floor', 'stagefront') setObjectOrder('floor', 0)
        ",
        );
    }

    #[test]
    fn a_song_script_may_add_a_stages_sprite_but_another_stage_may_not() {
        let stage = "makeLuaSprite('wall', 'stageback')";
        let adds = "addLuaSprite('wall')";
        expect_in(&[("stages/a.lua", stage), ("data/a/a.lua", adds)]);
        expect_in(&[
            ("stages/a.lua", &format!("{stage} -- expect: never-added")),
            ("stages/b.lua", adds),
        ]);
    }

    #[test]
    fn a_proxy_must_be_handed_somewhere() {
        expect(
            "data/a/a.lscript",
            "
            local one = FlxSprite:new(0, 0) -- expect: never-added
            one:makeGraphic(1, 1)
            local two = FlxSprite:new(0, 0)
            two:makeGraphic(1, 1)
            game:add(two)
        ",
        );
    }
}
