use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Ty;
use crate::catalog;
use crate::check::context::{Context, Findings};
use crate::check::snippets::Snippet;
use crate::check::suggest::nearest;
use crate::hscript::{Expr, ExprKind};

rule! {
    /// A field or method that the object does not have, in the code for `runHaxeCode`.
    ///
    /// Reading it gives `null`. Writing it, calling it or using one of its fields stops the
    /// snippet, and the game shows no error. Code inside `try`, and a field that is compared with
    /// `null`, are left alone.
    ///
    /// ```lua
    /// runHaxeCode('game.dad.alhpa = 0;')   -- stops
    /// ```
    "unknown-haxe-field": Error | Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for snippet in cx.snippets() {
        let Ok(program) = &snippet.parsed else { continue };
        let mut walk = Walk {
            cx,
            snippet,
            bindings: FxHashMap::default(),
            probed: FxHashSet::default(),
            variables: FxHashMap::default(),
            missing: Vec::new(),
        };
        walk.gather(program);
        walk.visit(program, false);
        let mut seen = FxHashSet::default();
        for missing in walk.missing.iter().filter(|it| seen.insert((it.name, it.stops))) {
            report(cx, out, snippet, missing);
        }
    }
}

struct Missing<'e> {
    owner: Ty,
    name: &'e str,
    offset: usize,
    stops: bool,
}

struct Walk<'e, 'a> {
    cx: &'e Context<'a>,
    snippet: &'e Snippet,
    /// How often each name is declared or assigned.
    bindings: FxHashMap<&'e str, usize>,
    /// Fields that the snippet compares with `null`, or names in a string as for `Reflect`.
    probed: FxHashSet<&'e str>,
    /// The types of the variables that are given a value only once.
    variables: FxHashMap<&'e str, Ty>,
    missing: Vec<Missing<'e>>,
}

fn is_assignment(operator: &str) -> bool {
    operator.ends_with('=') && !matches!(operator, "==" | "!=" | "<=" | ">=")
}

impl<'e> Walk<'e, '_> {
    fn gather(&mut self, expr: &'e Expr) {
        match &expr.kind {
            ExprKind::Var(name, _) | ExprKind::Try(_, name, _) => self.bind(name),
            ExprKind::Function(function) => {
                function.params.iter().for_each(|param| self.bind(&param.name))
            }
            ExprKind::Binary("=" | "in" | "=>", target, _) => {
                if let ExprKind::Name(name) = &target.kind {
                    self.bind(name);
                }
            }
            ExprKind::Binary("==" | "!=", field, other) => {
                if let (ExprKind::Field(_, name), ExprKind::Name(null)) = (&field.kind, &other.kind)
                    && &**null == "null"
                {
                    self.probed.insert(name);
                }
            }
            ExprKind::String(text) => _ = self.probed.insert(text),
            _ => {}
        }
        expr.children().into_iter().for_each(|child| self.gather(child));
    }

    fn bind(&mut self, name: &'e str) {
        *self.bindings.entry(name).or_default() += 1;
    }

    /// Gives the expression's type. With `is_needed`, a missing field stops the snippet.
    fn visit(&mut self, expr: &'e Expr, is_needed: bool) -> Ty {
        match &expr.kind {
            ExprKind::Name(name) if self.bindings.contains_key(&**name) => {
                return self.variables.get(&**name).copied().unwrap_or(Ty::Unknown);
            }
            ExprKind::Name(name) => return given_type(self.cx, name),
            ExprKind::Group(inner) => return self.visit(inner, is_needed),
            ExprKind::Field(object, name) => {
                let owner = self.visit(object, true);
                if let Some((_, ty)) = owner.member(name) {
                    return ty;
                }
                if owner.surely_lacks(name)
                    && !self.probed.contains(&**name)
                    && self.snippet.is_written(self.cx, name)
                {
                    let offset = expr.span.end().saturating_sub(1);
                    self.missing.push(Missing { owner, name, offset, stops: is_needed });
                }
            }
            ExprKind::Index(array, index) => {
                self.visit(index, false);
                return self.visit(array, true).element();
            }
            ExprKind::Call(callee, arguments) => {
                let result = self.visit(callee, true).result();
                for argument in arguments {
                    self.visit(argument, false);
                }
                return result;
            }
            ExprKind::Var(name, Some(value)) => {
                let ty = self.visit(value, false);
                if self.bindings.get(&**name) == Some(&1) {
                    self.variables.insert(name, ty);
                }
            }
            ExprKind::Binary(operator, target, value) if is_assignment(operator) => {
                self.visit(value, false);
                let before = self.missing.len();
                self.visit(target, true);
                // A class drops a write to a static that it lacks.
                if let (ExprKind::Field(_, name), [.., last]) =
                    (&target.kind, &mut self.missing[before..])
                    && last.name == &**name
                    && matches!(last.owner, Ty::Class(_))
                {
                    last.stops = false;
                }
            }
            ExprKind::Try(..) => {}
            _ => {
                for child in expr.children() {
                    self.visit(child, false);
                }
            }
        }
        Ty::Unknown
    }
}

/// `game`, a class that the interpreter starts with, or one that this script adds to it.
fn given_type(cx: &Context, name: &str) -> Ty {
    let mut calls = cx.psych_calls.iter().filter(|call| call.function.name == "addHaxeLibrary");
    let added =
        calls.find(|call| call.args.first().and_then(|&it| cx.ast.string(it)) == Some(name));
    let class = match added {
        _ if name == "game" && !cx.is_state() => return cx.game_type(),
        Some(call) => {
            let package = call.args.get(1).and_then(|&package| cx.ast.string(package));
            let path = package.map(|package| format!("{package}.{name}"));
            path.filter(|path| catalog::is_importable(path)).and_then(|path| catalog::class(&path))
        }
        None => {
            let mut presets = catalog::words("haxe-preset").iter();
            presets.find_map(|it| it.strip_prefix(name)?.strip_prefix('=')).and_then(catalog::class)
        }
    };
    class.map_or(Ty::Unknown, Ty::Class)
}

fn report(cx: &Context, out: &mut Findings, snippet: &Snippet, missing: &Missing) {
    let &Missing { owner, name, offset, stops } = missing;
    let (Ty::Class(class) | Ty::Object(class, _)) = owner else { return };
    let short = class.short_name();
    let help = match nearest(name, owner.members().map(|member| member.name)) {
        _ if class.static_member(name).is_some() => {
            format!("it is a static: write `{short}.{name}`")
        }
        _ if (short, name) == ("ClientPrefs", "data") => {
            "`data` is from Psych 0.7; on Parker leave it out, as in `ClientPrefs.downScroll`"
                .into()
        }
        Some(meant) => format!("did you mean `{meant}`?"),
        None if owner == cx.game_type() && cx.is_surely_made(name) => {
            format!("a script's object is `game.getLuaObject('{name}')`")
        }
        None => format!("`lscriptc explain {short}` lists its members"),
    };
    let effect = if stops { "this snippet stops here" } else { "it is null in this snippet" };
    let message = format!("`{short}` has no `{name}`, so {effect}");
    out.error_if(stops, snippet.place(cx, offset), message).help(help);
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn fields_are_followed_through_variables_arrays_and_classes() {
        expect(
            "data/a/a.lua",
            "function onSongStart()
                runHaxeCode('game.dad.alhpa = 0;') -- expect: unknown-haxe-field error: `Character` has no `alhpa`
                runHaxeCode('var n = game.unspawnNotes[0]; n.rgbShader.r = 0;') -- expect: unknown-haxe-field stops
                runHaxeCode('game.gf.plyAnim(\"' .. songName .. '\"); game.' .. songName .. '.x = 1;') -- expect: unknown-haxe-field `playAnim`
                runHaxeCode('trace(ClientPrefs.data);') -- expect: unknown-haxe-field warning
                runHaxeCode('if (game.uiGroup != null) game.uiGroup.kill(); try { game.no(); } catch (e:Dynamic) {}')
                runHaxeCode('var n = game.dad; n = game.camHUD; n.zoom = 1; game.dad.playAnim(\"idle\");')
            end",
        );
    }
}
