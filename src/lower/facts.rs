//! What one script does that matters to the migration of the others.

use super::calls::START_TWEEN;
use super::contests::{scheduled, tween_targets, tweened};
use super::earlier_output::EarlierOutput;
use super::field_use::{Field, clock_tags, completed, polled, timed, timed_tags};
use super::named_calls::{NamedCall, named_calls};
use crate::analysis::{Act, Analysis, Mention, Namespace, Pattern, ScriptContext, Wait};
use crate::project::Script;

/// Functions whose migrated form works on a `.lscript` too. `getGlobalFromScript` always gives 0.
const SERVED_BY_ANY_SCRIPT: [&str; 4] =
    ["addLuaScript", "removeLuaScript", "isRunning", "getGlobalFromScript"];

pub struct Facts<'a> {
    pub context: ScriptContext<'a>,
    pub script: &'a Script,
    pub analysis: &'a Analysis<'a>,
    earlier_output: Option<EarlierOutput<'a>>,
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
    pub fn of(context: ScriptContext<'a>) -> Self {
        let analysis = context.analysis();
        Self {
            context,
            script: context.script(),
            analysis,
            earlier_output: EarlierOutput::of(analysis),
            waits: analysis.waits(),
            named_calls: named_calls(analysis),
            has_free_tweens: analysis
                .psych_calls
                .iter()
                .any(|call| call.function.name == START_TWEEN),
            tweened: tweened(analysis),
            tween_targets: tween_targets(analysis),
            scheduled: scheduled(analysis),
            timed: timed(analysis),
            completed: completed(analysis),
            polled: polled(analysis),
            clock_tags: clock_tags(analysis, None),
            timed_tags: timed_tags(analysis),
            polled_tags: clock_tags(analysis, Some("onUpdate")),
            blocks_countdown: analysis.blocks_countdown(),
            reorders_characters: analysis.reorders_characters(),
        }
    }

    pub fn names(
        &self,
        namespace: Namespace,
        act: Act,
    ) -> impl Iterator<Item = &'a Pattern> + use<'a> {
        self.analysis.names(namespace, act)
    }

    /// Whether its Haxe code may hold this word.
    pub fn haxe_mentions(&self, word: &str) -> bool {
        self.analysis.haxe_words().mentions(word)
    }

    /// Whether it may make a variable of this name. The helpers that write to a computed path make none.
    pub fn makes_variable(&self, name: &str) -> bool {
        let is_in_helper = |span| self.earlier_output.iter().any(|it| it.is_in_helper(span));
        let mut made = self.analysis.summary.all(Namespace::Variable, Act::Make);
        made.any(|it| {
            it.name.matches(name) && (it.name.exact().is_some() || !is_in_helper(it.span))
        })
    }

    /// Whether only a `.lua` serves for this use of a script's name.
    pub fn needs_lua(&self, name: &Mention) -> bool {
        match self.analysis.psych_argument(name.expr) {
            Some((call, _)) => !SERVED_BY_ANY_SCRIPT.contains(&call.function.name),
            None => self.earlier_output.iter().any(|it| it.reaches_into(name.expr)),
        }
    }
}
