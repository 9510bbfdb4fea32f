//! Effects that outlive the song: writes to preferences, saves, files and the window.
//! A fix that would wake one is never safe.

use std::cell::OnceCell;

use super::context::Context;
use crate::analysis::{Access, Analysis, PsychCall, Root, Usage};
use crate::catalog::{self, Meaning};
use crate::source::ast::{ExprKind, FuncId};
use crate::source::{Diagnostic, Safety, Severity, Span};

/// Classes whose statics the engine sets afresh for each song.
const RESET_CLASSES: [&str; 3] = ["GameOverSubstate", "PauseSubState", "Conductor"];
/// Statics of `PlayState` and `FlxG` that lead to objects of this song alone.
const SONG_STATICS: [&str; 8] =
    ["instance", "SONG", "isPixelStage", "camera", "cameras", "state", "random", "keys"];
const PERSISTENT_IN_HAXE: [&str; 7] =
    ["ClientPrefs", ".save", "window", "Sys.", "File", "Highscore", "Main."];

/// Whether a write to this static, or a call of it, can be felt after the song.
pub fn outlasts_song(class: &str, member: &str) -> bool {
    let class = class.rsplit('.').next().unwrap_or(class);
    match class {
        "PlayState" | "FlxG" => !SONG_STATICS.contains(&member),
        "ClientPrefs" | "Highscore" | "WeekData" | "Achievements" | "Lib" | "Application"
        | "Main" | "Sys" | "File" | "FileSystem" => true,
        _ => {
            !RESET_CLASSES.contains(&class) && !class.starts_with("Flx") && class.ends_with("State")
        }
    }
}

fn is_persistent_call(cx: &Analysis, call: &PsychCall) -> bool {
    let is_haxe = call
        .arg(Meaning::Haxe)
        .is_some_and(|code| PERSISTENT_IN_HAXE.iter().any(|word| cx.ast.code(code).contains(word)));
    is_haxe || call.function.changes == catalog::Changes::Persistent
}

fn is_persistent_access(cx: &Analysis, access: &Access) -> bool {
    let class = cx.ast.text(access.root_span).trim_matches(['\'', '"']);
    let member = access.steps.first().and_then(|step| step.name()).unwrap_or_default();
    // A write to a class that does not resolve stays asleep until its own fix.
    let resolves = access.form != crate::analysis::Form::Path || catalog::is_importable(class);
    let acts = matches!(access.usage, Usage::Write(_))
        || (matches!(access.usage, Usage::Call(_)) && class != "FlxG");
    access.root == Root::Class && acts && resolves && outlasts_song(class, member)
}

/// Where a script has persistent effects.
pub struct Effects<'c, 'a> {
    cx: &'c Context<'a>,
    /// In order of position, with the calls of the functions that hold them.
    places: OnceCell<Vec<Span>>,
}

impl<'c, 'a> Effects<'c, 'a> {
    pub fn new(cx: &'c Context<'a>) -> Self {
        Self { cx, places: OnceCell::new() }
    }

    fn places(&self) -> &[Span] {
        self.places.get_or_init(|| {
            let cx = self.cx;
            let calls = cx
                .psych_calls
                .iter()
                .filter(|call| is_persistent_call(cx, call))
                .map(|call| call.expr);
            let mut exprs: Vec<_> = calls
                .chain(cx.accesses.iter().filter(|a| is_persistent_access(cx, a)).map(|a| a.expr))
                .collect();
            let (mut seen, mut next) = (vec![false; cx.ast.funcs().len()], 0);
            while let Some(func) = exprs.get(next).map(|&expr| cx.ast.func_of(expr)) {
                if !std::mem::replace(&mut seen[func.index()], true) {
                    exprs.extend(cx.graph.callers(func));
                }
                next += 1;
            }
            let mut places: Vec<_> = exprs.into_iter().map(|expr| cx.span(expr)).collect();
            places.sort();
            places
        })
    }

    pub fn exist(&self) -> bool {
        !self.places().is_empty()
    }

    /// Makes a safe fix unsafe if the code that it brings to life has a persistent effect.
    pub fn grade(&self, finding: &mut Diagnostic) {
        let Some(fix) = finding.fix.as_mut().filter(|fix| fix.safety == Safety::Safe) else {
            return;
        };
        if finding.severity == Severity::Note || !self.exist() {
            return;
        }
        let woken = self.code_around(finding.span);
        if self.places().iter().any(|&place| woken.contains(place)) {
            fix.safety = Safety::Unsafe;
        }
    }

    /// The function that the span is in or names; at the top level, the whole script.
    fn code_around(&self, span: Span) -> Span {
        let ast = self.cx.ast;
        let top_level = &ast[ast[FuncId::MAIN].body];
        let stmt = top_level
            .stmts
            .get(top_level.stmts.partition_point(|&stmt| ast[stmt].span.end() <= span.start()));
        let is_function = |part: &_| matches!(*part, crate::source::ast::Part::Expr(expr) if matches!(ast[expr].kind, ExprKind::Function(_)));
        let function = stmt.filter(|&&stmt| {
            self.cx.syntax_error.is_none() && ast[stmt].kind.parts().iter().any(is_function)
        });
        function.map_or(top_level.span, |&stmt| ast[stmt].span)
    }
}
