//! What one script does that matters to the migration of the others.

use super::calls::START_TWEEN;
use super::code::has_word;
use super::contests::{scheduled, tween_targets, tweened};
use super::field_use::{Field, clock_tags, completed, polled, timed, timed_tags};
use super::listening::{Wait, waits};
use super::named_calls::{NamedCall, named_calls};
use crate::analysis::{Act, Analysis, Key, Namespace, Pattern, PsychCall, Usage};
use crate::catalog::{Dialect, Meaning};
use crate::project::Script;
use crate::source::ast::{ExprId, StmtKind};

pub struct Facts<'a> {
    pub script: &'a Script,
    pub analysis: &'a Analysis<'a>,
    /// The sprite and text tags that it may destroy.
    pub removed: Vec<Pattern>,
    /// It can reach tags past the Psych functions: through Haxe, `this` or the registries.
    pub reaches_any_tag: bool,
    pub has_haxe: bool,
    pub waits: Vec<Wait>,
    pub named_calls: Vec<NamedCall<'a>>,
    pub has_free_tweens: bool,
    pub tweened: Vec<Field>,
    pub tween_targets: Vec<Field>,
    pub scheduled: Vec<Field>,
    pub timed: Vec<Field>,
    pub completed: Vec<Field>,
    pub polled: Vec<Field>,
    pub clock_tags: Vec<Field>,
    pub timed_tags: Vec<Field>,
    pub polled_tags: Vec<Field>,
    pub blocks_countdown: bool,
    /// It may move a character group to another layer.
    pub reorders_characters: bool,
}

impl<'a> Facts<'a> {
    pub fn of(script: &'a Script, analysis: &'a Analysis<'a>) -> Self {
        let first_names = |functions: &[&str]| -> Vec<Pattern> {
            let calls =
                analysis.psych_calls.iter().filter(|call| functions.contains(&call.function.name));
            calls
                .filter_map(|call| call.args.first())
                .flat_map(|&tag| analysis.patterns(tag))
                .collect()
        };
        let source = &analysis.ast.source;
        let groups = ["gfGroup", "dadGroup", "boyfriendGroup"];
        let moved = first_names(&["setObjectOrder", "setOrder", "remove"]);
        let sets_by_event = analysis
            .summary
            .all(Namespace::Event, Act::Use)
            .any(|e| e.name.exact() == Some("Set Property"));
        let has_haxe = analysis.summary.all(Namespace::Haxe, Act::Use).next().is_some();
        let edits_layers = has_haxe || script.dialect == Dialect::LScript;
        Self {
            script,
            analysis,
            removed: first_names(&["removeLuaSprite", "removeLuaText", "remove"]),
            reaches_any_tag: sets_by_event
                || ["getLuaObject", "modchartSprites", "modchartTexts"]
                    .iter()
                    .any(|name| source.contains(name)),
            has_haxe,
            waits: waits(analysis),
            named_calls: named_calls(analysis),
            has_free_tweens: !first_names(&[START_TWEEN]).is_empty(),
            tweened: tweened(analysis),
            tween_targets: tween_targets(analysis),
            scheduled: scheduled(analysis),
            timed: timed(analysis),
            completed: completed(analysis),
            polled: polled(analysis),
            clock_tags: clock_tags(analysis, None),
            timed_tags: timed_tags(analysis),
            polled_tags: clock_tags(analysis, Some("onUpdate")),
            blocks_countdown: script.dialect == Dialect::Lua
                && stop_in(analysis, "onStartCountdown").is_some(),
            reorders_characters: groups.iter().any(|group| {
                moved.iter().any(|name| name.matches(group))
                    || edits_layers && source.contains(group)
            }),
        }
    }

    pub fn names(
        &self,
        namespace: Namespace,
        act: Act,
    ) -> impl Iterator<Item = &'a Pattern> + use<'a> {
        self.analysis.summary.all(namespace, act).map(|mention| &mention.name)
    }

    /// Whether its Haxe code may hold this word.
    pub fn haxe_mentions(&self, word: &str) -> bool {
        let ast = self.analysis.ast;
        self.has_haxe
            && ast
                .exprs()
                .filter_map(|e| ast.string(e))
                .any(|text| text != word && has_word(text, word))
    }

    /// Whether its Haxe code gives this global to every `.lua`.
    pub fn sets_on_luas(&self, name: &str) -> bool {
        let mut calls = self.analysis.ast.source.split(".setOnLuas(").skip(1);
        calls.any(|rest| {
            rest.trim_start().split(['\\', '\'', '"']).find(|it| !it.is_empty()) == Some(name)
        })
    }

    /// Whether it may write a field of this name directly.
    pub fn writes_field(&self, name: &str) -> bool {
        let writes =
            self.analysis.accesses.iter().filter(|access| matches!(access.usage, Usage::Write(_)));
        writes
            .filter_map(|access| access.steps.last())
            .any(|step| matches!(&step.key, Key::Name(key) if key == name))
    }

    /// Whether it calls a function of exactly this name in every script, and not in one that it names.
    pub fn calls_on_all(&self, name: &str) -> bool {
        let names_a_script = |expr| {
            let call = self.analysis.psych_argument(expr);
            call.is_some_and(|(call, _)| call.arg(Meaning::Script).is_some())
        };
        let mut calls = self.analysis.summary.all(Namespace::Function, Act::Use);
        calls.any(|called| called.name.exact() == Some(name) && !names_a_script(called.expr))
    }

    /// The names of the scripts that it loads even if they already run.
    pub fn reloaded_scripts(&self) -> impl Iterator<Item = Pattern> {
        let is_forced = |call: &&PsychCall| {
            call.args.get(1).is_some_and(|&forced| self.analysis.ast.code(forced) != "false")
        };
        let calls = self.analysis.psych_calls.iter().filter(is_forced);
        let names = calls.filter_map(|call| call.arg(Meaning::NewScript));
        names.flat_map(|name| self.analysis.patterns(name)).map(|name| name.to_lowercase())
    }

    /// The names of other scripts that it uses, each with whether only a `.lua` serves for that use.
    pub fn named_scripts(&self) -> impl Iterator<Item = (Pattern, bool)> {
        self.analysis.psych_calls.iter().flat_map(|call| {
            let arg = [Meaning::NewScript, Meaning::Script, Meaning::Module]
                .into_iter()
                .find_map(|meaning| call.arg(meaning));
            let needs_lua =
                !matches!(call.function.name, "addLuaScript" | "removeLuaScript" | "isRunning");
            arg.into_iter()
                .flat_map(|arg| self.analysis.patterns(arg))
                .map(move |name| (name.to_lowercase(), needs_lua))
        })
    }
}

/// A `Function_Stop` that this callback may return.
pub fn stop_in(analysis: &Analysis, callback: &str) -> Option<ExprId> {
    let ast = analysis.ast;
    let reads = analysis.scopes.global("Function_Stop").map_or(&[][..], |stop| &stop.reads);
    reads.iter().copied().find(|&read| {
        let is_kept = matches!(
            ast[ast[read].stmt].kind,
            StmtKind::Return(_) | StmtKind::Local { .. } | StmtKind::Assign { .. }
        );
        is_kept && analysis.entries(read).callbacks().any(|entry| entry.name == callback)
    })
}
