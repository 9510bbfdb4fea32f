//! Keeps `check --fix` and `migrate` from rewriting a mod for a game that cannot run the result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::note_line;
use crate::project::{self, GameBuild, Mod, game_around};

pub(super) struct GameGuard<'a> {
    /// `--game`.
    named_game: Option<&'a Path>,
    force: bool,
    /// By game folder, so that each executable is read once.
    builds: BTreeMap<PathBuf, GameBuild>,
    has_unconfirmed_write: bool,
}

impl<'a> GameGuard<'a> {
    pub fn new(named_game: Option<&'a Path>, force: bool) -> Self {
        Self { named_game, force, builds: BTreeMap::new(), has_unconfirmed_write: false }
    }

    /// The builds of the game that `--game` names and of the one that the mod lies in.
    fn builds_for(&mut self, game_mod: &Mod) -> Vec<GameBuild> {
        let games = self.named_game.map(Path::to_owned).into_iter();
        let build =
            |game| self.builds.entry(game).or_insert_with_key(|it| GameBuild::of(it)).clone();
        games.chain(game_around(game_mod.folder())).map(build).collect()
    }

    /// Whether the mod may be changed in place.
    pub fn allow(&mut self, game_mod: &Mod) -> project::Result<()> {
        for build in self.builds_for(game_mod) {
            if let GameBuild::WithoutProxies(executable) = build
                && !self.force
            {
                return Err(project::Error::new(
                    executable,
                    "this game is not a recent Parker Engine (it has no proxy bridges), and the \
                     changed scripts would not work in it, so nothing is written. Put the mod in \
                     the latest Parker Engine, or add --force",
                ));
            }
        }
        Ok(())
    }

    pub fn record_write(&mut self, game_mod: &Mod) {
        self.has_unconfirmed_write |= !self.builds_for(game_mod).contains(&GameBuild::WithProxies);
    }

    /// Says which game the written files are for, unless an executable showed that the user has it.
    pub fn note_target(&self) {
        if self.has_unconfirmed_write {
            note_line(
                "The result is for the latest Parker Engine 0.2.8. It may not work in Psych Engine or in an older build.",
            );
        }
    }
}
