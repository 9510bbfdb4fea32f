//! What ties a script's migration to that of others.

use super::ReasonKind;
use super::company::{Company, Neighbour};
use super::definitions::is_stub;
use super::facts::Facts;
use super::{Reason, output_key};
use crate::analysis::{Act, Namespace};
use crate::analysis::{COMPLETIONS, Wait};
use crate::catalog::{self, Dialect};
use crate::project::{Overlay, Role};
use crate::source::{LineIndex, Span};

/// Where `listener` waits for something that `sender` starts.
fn wait_for<'f>(
    listener: &'f Facts,
    sender: &Facts,
    namespace: Namespace,
    share_a_song: bool,
) -> Option<&'f Wait> {
    listener.waits.iter().filter(|wait| wait.namespace == namespace).find(|wait| {
        // A tag that the listener starts itself is not meant for a stranger that only could have it too.
        let is_own = || listener.names(namespace, Act::Make).any(|own| own.may_equal(&wait.tag));
        sender.names(namespace, Act::Make).filter(|sent| sent.may_equal(&wait.tag)).any(|sent| {
            let is_vague = sent.is_anything()
                || wait.tag.has_open_hole() && !sent.with_numbers_only().may_equal(&wait.tag);
            match (share_a_song, is_vague) {
                (true, false) => true,
                (true, true) => wait.tag.is_anything() || !is_own(),
                (false, _) => !is_vague && !wait.tag.is_anything() && !is_own(),
            }
        })
    })
}

impl<'a> Company<'a> {
    /// The neighbours that wait for the end of something that this script starts.
    pub fn listeners(&self, namespace: Namespace) -> impl Iterator<Item = &Neighbour<'a>> {
        self.others.iter().filter(move |other| {
            wait_for(other.facts, self.own, namespace, other.shares_a_song).is_some()
        })
    }

    /// Each `.lua` that starts something that this script waits for, with the wait.
    pub fn senders(
        &self,
        namespace: Namespace,
    ) -> impl Iterator<Item = (&Neighbour<'a>, &'a Wait)> {
        let lua = self.others.iter().filter(|other| other.facts.script.dialect == Dialect::Lua);
        lua.filter_map(move |other| {
            Some((other, wait_for(self.own, other.facts, namespace, other.shares_a_song)?))
        })
    }

    /// The script that sets a global of this name in `.lua` scripts.
    pub fn giver_of(&self, name: &str) -> Option<&'a str> {
        let gives = |facts: &&Facts| {
            let from_haxe = ["createGlobalCallback", "createCallback", "setOnLuas", "add_callback"]
                .iter()
                .any(|call| facts.analysis.uses_member(call));
            from_haxe
                && (facts.analysis.haxe_words().quotes(name) || facts.analysis.quotes_class(name))
                || facts.names(Namespace::Global, Act::Make).any(|made| made.exact() == Some(name))
        };
        let is_standard =
            catalog::words("luau").contains(&name) || catalog::lua_global(name).is_some();
        self.everyone().filter(|_| !is_standard).find(gives).map(|facts| facts.script.key.as_str())
    }

    /// What keeps this script a `.lua`, whatever its code can become.
    pub fn obstacles(&self) -> Vec<Reason> {
        if self.own.script.dialect == Dialect::LScript {
            return Vec::new();
        }
        let lines = LineIndex::new(&self.own.analysis.ast.source);
        let reason =
            |span: Span, kind, message| Reason { line: lines.line(span.start()), kind, message };
        let mut reasons: Vec<_> = self
            .fixed_place()
            .map(|(kind, why)| reason(Span::empty(0), kind, why))
            .into_iter()
            .collect();
        for (namespace, callback) in COMPLETIONS {
            for (sender, wait) in self.senders(namespace).filter(|(sender, _)| sender.stays_lua) {
                let message =
                    format!("`{callback}` waits for {}, which stays .lua", sender.facts.script.key);
                reasons.push(reason(wait.span, ReasonKind::HeldBack, message));
            }
        }
        for function in self.own.analysis.summary.all(Namespace::Function, Act::Make) {
            let Some(name) = function.name.exact() else { continue };
            // Many scripts have a callback, so only a sure call of one counts.
            let is_callback = catalog::callback(name).is_some();
            let calls = |other: &&Neighbour| match is_callback {
                true => {
                    other.shares_a_song
                        && other.facts.analysis.calls_on_all(name)
                        && !is_stub(self.own.analysis, name)
                }
                false => other
                    .facts
                    .names(Namespace::Function, Act::Use)
                    .any(|called| called.matches(name) && !called.is_anything()),
            };
            let mut callers = self.others.iter().filter(calls);
            if let Some(caller) = callers.find(|it| it.stays_lua || !self.can_relay(it.facts, name))
            {
                let why = match self.can_relay(caller.facts, name) {
                    true => "stays .lua",
                    false => "such calls reach only .lua",
                };
                let message = format!("{} calls `{name}`, and {why}", caller.facts.script.key);
                reasons.push(reason(function.span, ReasonKind::CalledByName, message));
            }
        }
        reasons
    }

    /// Why the engine would not load a `.lscript` in this script's place.
    fn fixed_place(&self) -> Option<(ReasonKind, String)> {
        let (game_mod, script) = (self.cast.game_mod, self.own.script);
        if let Role::Character(_) = script.role {
            return Some((
                ReasonKind::CharacterScript,
                "the engine loads only .lua for a character".to_owned(),
            ));
        }
        if let Some(caller) = self.others.iter().find(|other| other.names_it == Some(true)) {
            return Some((
                ReasonKind::CalledByName,
                format!(
                    "{} reaches into it by name, which works only for .lua",
                    caller.facts.script.key
                ),
            ));
        }
        if let Some(loader) =
            self.others.iter().find(|other| other.names_it.is_some() && other.stays_lua)
        {
            return Some((
                ReasonKind::HeldBack,
                format!(
                    "{} stays .lua, and would no longer find it by name",
                    loader.facts.script.key
                ),
            ));
        }
        let mut overlay = Overlay::default();
        overlay.hide(&script.engine_path);
        let files = game_mod.files().with_overlay(&overlay);
        let rival = files.find(&script.key).or_else(|| files.find(&output_key(&script.key)))?;
        Some((
            ReasonKind::Shadowing,
            format!("{} has the same name, so a rename changes which scripts load", rival.path),
        ))
    }
}
