//! Which scripts can run in one song, and what that means for moving one of them.

use std::collections::BTreeSet;

use super::facts::Facts;
use crate::analysis::ScriptContext;
use crate::catalog::Dialect;
use crate::project::Mod;

/// The scripts of a mod that parse.
pub struct Cast<'a> {
    pub game_mod: &'a Mod,
    members: Vec<Facts<'a>>,
}

/// One script, with those that can run beside it.
pub struct Company<'a> {
    pub cast: &'a Cast<'a>,
    pub own: &'a Facts<'a>,
    /// Its own second instance, if it has one, is among them.
    pub others: Vec<Neighbour<'a>>,
    pub is_in_step: bool,
}

pub struct Neighbour<'a> {
    pub facts: &'a Facts<'a>,
    /// It is a `.lua` and stays one.
    pub stays_lua: bool,
    /// It is being migrated too.
    pub moves: bool,
    /// A chart of the mod loads both; otherwise one only could.
    pub shares_a_song: bool,
    /// It names this script, with whether that needs it to be a `.lua`.
    pub names_it: Option<bool>,
}

impl<'a> Cast<'a> {
    pub fn new(game_mod: &'a Mod, scripts: &[ScriptContext<'a>]) -> Self {
        Self { game_mod, members: scripts.iter().copied().map(Facts::of).collect() }
    }

    pub fn company(
        &'a self,
        index: usize,
        moving: &BTreeSet<usize>,
        in_step: &BTreeSet<String>,
    ) -> Company<'a> {
        let own = &self.members[index];
        let others = self.members.iter().enumerate().filter_map(|(at, other)| {
            let names =
                own.context.named_by().filter(|(it, _)| *it == other.context && it.is_loaded());
            let names_it = names
                .filter(|_| own.script.dialect == Dialect::Lua)
                .map(|(_, name)| other.needs_lua(name))
                .max();
            let is_beside = match at == index {
                true => own.context.loads_twice(),
                false => names_it.is_some() || own.context.can_meet(other.context),
            };
            is_beside.then(|| Neighbour {
                facts: other,
                stays_lua: other.script.dialect == Dialect::Lua && !moving.contains(&at),
                moves: moving.contains(&at),
                shares_a_song: at == index || own.context.shares_a_song(other.context),
                names_it,
            })
        });
        let is_in_step = in_step.contains(&own.script.key);
        Company { cast: self, own, others: others.collect(), is_in_step }
    }
}

impl<'a> Company<'a> {
    pub fn everyone(&self) -> impl Iterator<Item = &'a Facts<'a>> {
        std::iter::once(self.own).chain(self.others.iter().map(|other| other.facts))
    }

    /// Another script of the same song that holds back the countdown.
    pub fn rival_blocker(&self) -> Option<&str> {
        let rival =
            self.others.iter().find(|other| other.shares_a_song && other.facts.blocks_countdown)?;
        Some(&rival.facts.script.key)
    }
}
