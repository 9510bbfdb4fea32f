//! What one script does that matters to the migration of the others.

use super::calls::START_TWEEN;
use super::code::has_word;
use super::contests::{scheduled, tween_targets, tweened};
use super::earlier_output::EarlierOutput;
use super::field_use::{Field, clock_tags, completed, polled, timed, timed_tags};
use super::listening::{Wait, waits};
use super::named_calls::{NamedCall, named_calls};
use crate::analysis::{Act, Analysis, Key, Namespace, Pattern, Usage};
use crate::catalog::{Dialect, Meaning};
use crate::project::Script;
use crate::source::ast::{ExprId, StmtKind};

/// Functions whose migrated form works on a `.lscript` too. `getGlobalFromScript` always gives 0.
const SERVED_BY_ANY_SCRIPT: [&str; 4] =
    ["addLuaScript", "removeLuaScript", "isRunning", "getGlobalFromScript"];

pub struct Facts<'a> {
    pub script: &'a Script,
    pub analysis: &'a Analysis<'a>,
    earlier_output: Option<EarlierOutput<'a>>,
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
            earlier_output: EarlierOutput::of(analysis),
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
            blocks_countdown: blocks_countdown(analysis),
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
        writes_field(self.analysis, name)
    }

    /// Whether it may make a variable of this name. The helpers that write to a computed path make none.
    pub fn makes_variable(&self, name: &str) -> bool {
        let is_in_helper = |span| self.earlier_output.iter().any(|it| it.is_in_helper(span));
        let mut made = self.analysis.summary.all(Namespace::Variable, Act::Make);
        made.any(|it| {
            it.name.matches(name) && (it.name.exact().is_some() || !is_in_helper(it.span))
        })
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
        let ast = self.analysis.ast;
        let loads = self.analysis.psych_calls.iter();
        let loads = loads.filter(|call| call.arg(Meaning::NewScript).is_some());
        let lowered = self.earlier_output.iter().flat_map(|it| it.calls("loadScript"));
        let arguments = loads.map(|call| call.args).chain(lowered.map(|call| ast.args(call)));
        let forced =
            arguments.filter(|it| it.get(1).is_some_and(|&flag| ast.code(flag) != "false"));
        forced.flat_map(|it| self.analysis.patterns(it[0])).map(|name| name.to_lowercase())
    }

    /// The names of other scripts that it uses, each with whether only a `.lua` serves for that use.
    pub fn named_scripts(&self) -> impl Iterator<Item = (Pattern, bool)> {
        let written = self.analysis.psych_calls.iter().filter_map(|call| {
            let name = [Meaning::NewScript, Meaning::Script, Meaning::Module]
                .into_iter()
                .find_map(|meaning| call.arg(meaning))?;
            Some((name, !SERVED_BY_ANY_SCRIPT.contains(&call.function.name)))
        });
        let lowered = self.earlier_output.iter().flat_map(EarlierOutput::script_names);
        written.chain(lowered).flat_map(|(name, needs_lua)| {
            let names = self.analysis.patterns(name).into_iter();
            names.map(move |name| (name.to_lowercase(), needs_lua))
        })
    }
}

fn writes_field(analysis: &Analysis, name: &str) -> bool {
    let writes = analysis.accesses.iter().filter(|access| matches!(access.usage, Usage::Write(_)));
    writes
        .filter_map(|access| access.steps.last())
        .any(|step| matches!(&step.key, Key::Name(key) if key == name))
}

fn blocks_countdown(analysis: &Analysis) -> bool {
    match analysis.dialect {
        Dialect::Lua => stop_in(analysis, "onStartCountdown").is_some(),
        // It is asked only if it has told the engine that the countdown has started.
        Dialect::LScript => {
            analysis.scopes.defines("onStartCountdown")
                && writes_field(analysis, "startedCountdown")
        }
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
