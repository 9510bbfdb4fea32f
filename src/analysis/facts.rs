//! What one script does that matters to the scripts beside it.

use super::{Act, Analysis, Namespace, Pattern, Usage};
use crate::catalog::{Dialect, Meaning};
use crate::source::ast::{ExprId, StmtKind};

/// The members of the state through which code reaches sprites and texts with no Psych function.
const TAG_LOOKUPS: [&str; 3] = ["getLuaObject", "modchartSprites", "modchartTexts"];

impl Analysis<'_> {
    pub fn names(&self, namespace: Namespace, act: Act) -> impl Iterator<Item = &Pattern> {
        self.summary.all(namespace, act).map(|mention| &mention.name)
    }

    /// Whether it can reach tags that it does not name: through Haxe, a proxy or `Set Property`.
    pub fn reaches_any_tag(&self) -> bool {
        self.names(Namespace::Event, Act::Use).any(|event| event.exact() == Some("Set Property"))
            || TAG_LOOKUPS.iter().any(|member| self.uses_member(member))
    }

    /// Whether it writes a field of this name, on any object.
    pub fn writes_engine_field(&self, name: &str) -> bool {
        let writes = self.accesses.iter().filter(|access| matches!(access.usage, Usage::Write(_)));
        writes.filter_map(|access| access.steps.last()).any(|step| step.name() == Some(name))
    }

    /// Whether it calls a function of exactly this name in every script, and not in one that it names.
    pub fn calls_on_all(&self, name: &str) -> bool {
        let mut calls = self.summary.all(Namespace::Function, Act::Use);
        calls
            .any(|called| called.name.exact() == Some(name) && !self.is_for_one_script(called.expr))
    }

    /// Whether it gives a global of this name to every `.lua`.
    pub fn sets_on_luas(&self, name: &str) -> bool {
        let mut made = self.summary.all(Namespace::Global, Act::Make);
        made.any(|it| it.name.exact() == Some(name) && self.psych_argument(it.expr).is_none())
            || self.haxe_words().calls("setOnLuas", name)
    }

    fn is_for_one_script(&self, argument: ExprId) -> bool {
        self.psych_argument(argument).is_some_and(|(call, _)| call.arg(Meaning::Script).is_some())
    }

    /// Whether it may move a character's group to another layer.
    pub fn reorders_characters(&self) -> bool {
        let moves = |name: &str| matches!(name, "setObjectOrder" | "setOrder" | "remove");
        let calls = self.psych_calls.iter().filter(|call| moves(call.function.name));
        let moved: Vec<_> =
            calls.filter_map(|call| call.args.first()).flat_map(|&it| self.patterns(it)).collect();
        let edits_layers = self.has_haxe() || self.dialect == Dialect::LScript;
        ["gfGroup", "dadGroup", "boyfriendGroup"].iter().any(|group| {
            moved.iter().any(|name| name.matches(group))
                || edits_layers && (self.uses_member(group) || self.scopes.global(group).is_some())
        })
    }

    pub fn blocks_countdown(&self) -> bool {
        match self.dialect {
            Dialect::Lua => self.stop_in("onStartCountdown").is_some(),
            // The engine asks a `.lscript` only once `startedCountdown` is set.
            Dialect::LScript => {
                self.scopes.defines("onStartCountdown")
                    && self.writes_engine_field("startedCountdown")
            }
        }
    }

    /// A `Function_Stop` that this callback may return.
    pub fn stop_in(&self, callback: &str) -> Option<ExprId> {
        let ast = self.ast;
        let reads = self.scopes.global("Function_Stop").map_or(&[][..], |stop| &stop.reads);
        reads.iter().copied().find(|&read| {
            let is_kept = matches!(
                ast[ast[read].stmt].kind,
                StmtKind::Return(_) | StmtKind::Local { .. } | StmtKind::Assign { .. }
            );
            is_kept && self.entries(read).callbacks().any(|entry| entry.name == callback)
        })
    }
}
