use rustc_hash::FxHashSet;

use crate::catalog;
use crate::check::context::{Context, Findings};
use crate::check::suggest::nearest;
use crate::hscript::{Expr, ExprKind};

rule! {
    /// A name in the code for `runHaxeCode` that the interpreter does not have.
    ///
    /// The snippet stops there, and the game shows no error. Parker gives Haxe code `game` and a
    /// few classes; any other class needs `addHaxeLibrary` first. Newer Psych versions also take
    /// the song's fields without `game.`. Lua's variables, and a `var` of another snippet, are not
    /// visible. A script outside a mod is not checked for this, because another script may have
    /// defined the name.
    ///
    /// ```lua
    /// runHaxeCode('vocals.volume = 0;')        -- stops
    /// runHaxeCode('game.vocals.volume = 0;')   -- works
    /// ```
    "unknown-haxe-name": Warning
}

const CONSTANTS: [&str; 5] = ["null", "true", "false", "trace", "_"];

fn check(cx: &Context, out: &mut Findings) {
    let mut judged = FxHashSet::default();
    for snippet in cx.snippets().iter().filter(|snippet| snippet.is_exact && cx.in_a_mod()) {
        let Ok(program) = &snippet.parsed else { continue };
        let mut names = Names::default();
        names.gather(program, false);
        let is_unknown = |&&(name, _): &&(&str, usize)| {
            !names.bound.contains(name)
                && !presets().any(|preset| preset == name)
                && snippet.is_written(cx, name)
                && judged.insert(name.to_owned())
                && !cx.script.is_given_to_haxe(name)
        };
        // The snippet stops at the first.
        let Some(&(name, offset)) = names.read.iter().find(is_unknown) else { continue };
        let message = format!("Haxe code does not know `{name}`, so this snippet stops here");
        out.add(snippet.place(cx, offset), message).help(advice(cx, name));
    }
}

fn presets() -> impl Iterator<Item = &'static str> {
    let given = catalog::words("haxe-preset").iter();
    given.map(|preset| preset.split_once('=').map_or(*preset, |(name, _)| name)).chain(CONSTANTS)
}

/// A name that is bound anywhere in a snippet counts as bound in all of it.
#[derive(Default)]
struct Names<'e> {
    bound: FxHashSet<&'e str>,
    /// With their offsets.
    read: Vec<(&'e str, usize)>,
}

impl<'e> Names<'e> {
    fn gather(&mut self, expr: &'e Expr, is_caught: bool) {
        match &expr.kind {
            ExprKind::Name(name) if !is_caught => self.read.push((name, expr.span.start())),
            ExprKind::New(class, _)
                if !is_caught && !class.contains('.') && !catalog::may_resolve(class) =>
            {
                self.read.push((class, expr.span.start()));
            }
            ExprKind::Var(name, _) | ExprKind::Try(_, name, _) => _ = self.bound.insert(name),
            ExprKind::Function(function) => {
                self.bound.extend(function.name.as_deref());
                self.bound.extend(function.params.iter().map(|param| &*param.name));
            }
            ExprKind::Binary("=" | "in", target, _) => self.bind(target),
            ExprKind::For(head, _) => {
                if let ExprKind::Binary("=>", key, _) = &head.kind {
                    self.bind(key);
                }
            }
            _ => {}
        }
        for (index, child) in expr.children().into_iter().enumerate() {
            self.gather(child, is_caught || (index == 0 && matches!(expr.kind, ExprKind::Try(..))));
        }
    }

    fn bind(&mut self, target: &'e Expr) {
        match &target.kind {
            ExprKind::Name(name) => _ = self.bound.insert(name),
            ExprKind::Binary("=>", key, value) => [key, value].iter().for_each(|it| self.bind(it)),
            _ => {}
        }
    }
}

fn advice(cx: &Context, name: &str) -> String {
    let package_of = |path: &'static str| match path.rsplit_once('.') {
        Some((package, class)) => (class == name).then(|| format!(", '{package}'")),
        None => (path == name).then(String::new),
    };
    let importable = catalog::class_paths().filter(|path| catalog::is_importable(path));
    if let Some(package) = importable.filter_map(package_of).next() {
        format!("call `addHaxeLibrary('{name}'{package})` first")
    } else if cx.game_type().member(name).is_some() {
        format!("on Parker write `game.{name}`")
    } else if name == "end" {
        "`end` is Lua's; Haxe closes a block with `}`".to_owned()
    } else if name == "FlxColor" {
        "`FlxColor` cannot be loaded; write the colour as a number, such as `0xFFFF0000`".to_owned()
    } else if cx.is_given(name) || cx.scopes.variables().any(|variable| variable.name == name) {
        "Haxe does not see Lua's variables; join the value into the text with `..`".to_owned()
    } else if let Some(meant) = nearest(name, presets()) {
        format!("did you mean `{meant}`?")
    } else {
        "define it first; a `var` ends with its snippet, so share values with `setVar` and `getVar`"
            .to_owned()
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn the_help_fits_the_kind_of_name() {
        expect(
            "data/a/a.lua",
            "
            runHaxeCode([[
                var glow = new FlxSprite();
                vocals.volume = 0; // -- expect: unknown-haxe-name `game.vocals`
            ]])
            runHaxeCode('game.health = FlxMath.bound(1, 0, 2);') -- expect: unknown-haxe-name 'flixel.math'
            runHaxeCode('game.add(new FlxText());') -- expect: unknown-haxe-name 'flixel.text'
            runHaxeCode('glow.alpha = 0;') -- expect: unknown-haxe-name setVar
            runHaxeCode('game.health = curBeat + 1;') -- expect: unknown-haxe-name `game.curBeat`
            runHaxeCode('game.dad.flipX = downscroll;') -- expect: unknown-haxe-name Lua's variables
            runHaxeCode('if (game.combo > 1) { game.health = 2; } end;') -- expect: unknown-haxe-name `}`
            runHaxeCode('game.dad.color = FlxColor.RED;') -- expect: unknown-haxe-name as a number
            runHaxeCode('FlxTwen.globalManager.clear();') -- expect: unknown-haxe-name `FlxTween`
        ",
        );
    }

    #[test]
    fn what_a_snippet_binds_or_catches_is_known() {
        expect(
            "data/a/a.lua",
            "
            runHaxeCode([[
                function twice(n) { return n * 2; }
                for (note in game.notes) note.x = twice(note.x);
                for (tag => sprite in game.modchartSprites) trace(tag, sprite);
                try { missing(); } catch (problem:Dynamic) { trace(problem); }
                var list = new Array();
                var text = new flixel.text.FlxText();
            ]])
            for i = 1, 2 do runHaxeCode('lane' .. i .. ' = 1; trace(lane' .. i + 1 .. ');') end
        ",
        );
    }

    #[test]
    fn another_script_can_give_a_name() {
        let user = ("data/a/a.lua", "runHaxeCode('glow.x = FlxMath.bound(half(1), 0, 2);')");
        let giver = "addHaxeLibrary('FlxMath', 'flixel.math')
            runHaxeCode('glow = new FlxSprite(); function half(n) return n / 2;')";
        expect_in(&[user, ("scripts/b.lua", giver)]);
        expect_in(&[user, ("scripts/b.lua", "runHaxeCode(getTextFromFile('setup.txt'))")]);
    }
}
