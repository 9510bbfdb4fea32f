//! Whether the names that a fix writes mean, in that place, what the fix takes them for.
//!
//! Inside `local function scaleObject()`, renaming `scaleLuaSprite` to `scaleObject` would make
//! the function call itself.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::context::Context;
use crate::analysis::{VarKind, Variable};
use crate::catalog;
use crate::source::ast::{ExprKind, StmtKind};
use crate::source::tokens::{Token, TokenKind, tokens};
use crate::source::{Edit, Fix, Span};

/// What a name is bound to at one place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    /// The script leaves the name alone: it is the engine's, Luau's, or nil.
    Outside,
    OwnGlobal,
    /// A local, a parameter or a loop's variable, by where it is visible.
    Local(Span),
}

pub struct FixNames<'c, 'a> {
    cx: &'c Context<'a>,
    /// Where each local of a name is visible, in order of declaration.
    locals: OnceCell<FxHashMap<&'a str, Vec<Span>>>,
    /// The script's string tokens.
    strings: OnceCell<Vec<Span>>,
}

impl<'c, 'a> FixNames<'c, 'a> {
    pub fn new(cx: &'c Context<'a>) -> Self {
        Self { cx, locals: OnceCell::new(), strings: OnceCell::new() }
    }

    /// Whether the script has no variable of this name at this offset.
    pub fn is_free(&self, name: &str, at: usize) -> bool {
        self.binding(name, at) == Binding::Outside
    }

    pub fn are_as_meant(&self, fix: &Fix) -> bool {
        let cx = self.cx;
        let edits = || fix.edits.iter().filter(|edit| self.is_in_code(edit));
        // The names that the fix only moves, such as a call's arguments, keep their meaning.
        let mut moved: Vec<_> = edits().flat_map(|it| variables_in(cx.ast.text(it.span))).collect();
        let mut own_bindings = FxHashMap::default();
        edits().all(|edit| {
            variables_in(&edit.text).into_iter().all(|(name, member)| {
                if let Some(place) = moved.iter().position(|it| *it == (name, member)) {
                    moved.swap_remove(place);
                    return true;
                }
                let binding = self.binding(name, edit.span.start());
                if cx.is_given(name) || catalog::callback(name).is_some() {
                    let is_library = catalog::words("luau").contains(&name);
                    return binding == Binding::Outside
                        && !(is_library && cx.scopes.writes_field(member));
                }
                // The fix means one variable of the script, wherever it writes the name.
                binding != Binding::Outside
                    && *own_bindings.entry(name).or_insert(binding) == binding
                    && !self.is_in_function(name, edit.span)
            })
        })
    }

    /// An edit within a string, or of the name after a dot, writes no variable.
    fn is_in_code(&self, edit: &Edit) -> bool {
        let source = &self.cx.ast.source;
        let strings = self.strings.get_or_init(|| {
            let is_text = |it: &Token| it.kind == TokenKind::String && !it.text.starts_with('`');
            tokens(source).filter(is_text).map(|token| token.span).collect()
        });
        let start = edit.span.start();
        let around = strings.get(strings.partition_point(|string| string.end() <= start));
        let before = source[..start].trim_end();
        let is_field = before.ends_with(['.', ':'])
            && !before.ends_with("..")
            && self.is_field_name(edit.span);
        around.is_none_or(|string| string.start() >= start) && !is_field
    }

    /// A comment on the line above can end in a dot too.
    fn is_field_name(&self, span: Span) -> bool {
        let ast = self.cx.ast;
        ast.exprs().any(|it| matches!(ast[it].kind, ExprKind::Field { name, .. } if name.start() == span.start()))
    }

    fn is_in_function(&self, name: &str, place: Span) -> bool {
        let mut functions = self.cx.definitions().filter(|it| it.variable.name == name);
        functions.any(|it| self.cx.ast[self.cx.ast[it.func].body].span.contains(place))
    }

    fn binding(&self, name: &str, at: usize) -> Binding {
        let cx = self.cx;
        let locals = self.locals.get_or_init(|| {
            let mut locals = FxHashMap::<_, Vec<_>>::default();
            for variable in cx.analysis.scopes.variables() {
                locals.entry(variable.name).or_default().extend(visible_in(cx, variable));
            }
            locals
        });
        let mut scopes = locals.get(name).into_iter().flatten().rev();
        let is_other_class = |(bound, path): (&str, &str)| {
            bound == name && catalog::lscript_global(name).is_none_or(|given| given.ty != path)
        };
        let is_required =
            || cx.scopes.global("require").is_some() && cx.script.is_global_shared(name);
        match scopes.find(|scope| scope.contains(Span::empty(at))) {
            Some(&scope) => Binding::Local(scope),
            None if cx.scopes.defines(name)
                || cx.imported_names().any(is_other_class)
                || is_required() =>
            {
                Binding::OwnGlobal
            }
            None => Binding::Outside,
        }
    }
}

/// The part of the script that sees a local, a parameter or a loop's variable.
fn visible_in(cx: &Context, variable: &Variable) -> Option<Span> {
    let ast = cx.ast;
    let stmt = &ast[ast[variable.declaration?].stmt];
    Some(match (variable.kind, &stmt.kind) {
        (VarKind::Param { func, .. }, _) => ast[ast[func].body].span,
        (_, StmtKind::NumericFor { body, .. } | StmtKind::GenericFor { body, .. }) => {
            ast[*body].span
        }
        (_, kind) => {
            let block = &ast[stmt.block];
            // A `local function` sees itself, and the `until` of a `repeat` sees the body's locals.
            let start = if matches!(kind, StmtKind::Function { .. }) {
                stmt.span.start()
            } else {
                stmt.span.end()
            };
            let repeat = block.owner.filter(|&it| matches!(ast[it].kind, StmtKind::Repeat { .. }));
            Span::new(start, repeat.map_or(block.span, |it| ast[it].span).end().max(start))
        }
    })
}

/// The variables in a piece of code, each with the field that follows it, if any.
fn variables_in(code: &str) -> Vec<(&str, &str)> {
    let code: Vec<_> = tokens(code).collect();
    let text = |at: usize| code.get(at).map_or("", |token| token.text);
    let is_variable = |&at: &usize| {
        code[at].kind == TokenKind::Name
            && !matches!(text(at.wrapping_sub(1)), "." | ":")
            && text(at + 1) != "="
    };
    let member = |at: usize| if text(at + 1) == "." { text(at + 2) } else { "" };
    (0..code.len()).filter(is_variable).map(|at| (text(at), member(at))).collect()
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;
    use crate::source::Safety::Unsafe;

    #[test]
    fn no_fix_writes_a_name_that_the_script_has_taken() {
        for (key, name, code) in [
            ("a.lua", "scaleObject", "makeLuaSprite('a') scaleLuaSprite('a', 1, 1)"),
            ("a.lua", "getProperty", "x = combo"),
            ("a.lua", "getColorFromHex", "setProperty('dad.color', 'FF0000')"),
            ("a.lua", "this", "camGame.zoom = 1"),
            ("a.lua", "table", "local t = {1} addAnimationByIndices('dad', 'a', 'b', t)"),
            ("a.lua", "tonumber", "x = songName == 1"),
            ("a.lua", "onBeatHit", "function onbeathit() x = 1 end"),
            ("a.lua", "curBeat", "function onBeatHit(curBeat) x = curBeat end"),
            ("a.lscript", "game", "function onUpdate() print(curBeat) end"),
            ("a.lscript", "game", "-- A sentence.\nforeground:add(dad)"),
            ("a.lscript", "math", "x = Math.sin(1)"),
            ("a.lscript", "FlxG", "x = screenWidth"),
        ] {
            let changes = |text: String| fixed(&format!("data/a/{key}"), &text, Unsafe).0 != text;
            assert!(changes(format!("do local {name} = 1 end {code} local {name} = 1")), "{code}");
            for taken in
                ["local # = 1 @", "# = 1 @", "function f(#) @ end", "for # = 1, 2 do @ end"]
            {
                assert!(!changes(taken.replace('#', name).replace('@', code)), "{taken}: {code}");
            }
        }
    }

    #[test]
    fn a_misspelt_variable_becomes_one_that_is_visible_at_each_use() {
        let after = |text| fixed("data/a/a.lua", text, Unsafe).0;
        assert_eq!(after("local speed = 1 x = Speed"), "local speed = 1 x = speed");
        for text in [
            "do local speed = 1 x = Speed end y = Speed",
            "local speed = Speed",
            "local function shake() Shake() end shake()",
        ] {
            assert_eq!(after(text), text);
        }
    }
}
