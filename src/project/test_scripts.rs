//! Which songs the scripts of a mod's `tests` folder run beside.

use super::mods::{Mod, Script};
use super::role::{NeverLoaded, Role};
use super::songs::song_path;

impl Mod {
    /// The song that a test's folder names, or else the one that its own name does.
    /// `None` for a test of all songs, and for a script that is no test.
    pub fn song_of_test(&self, script: &Script) -> Option<String> {
        let Role::NeverLoaded(NeverLoaded::Test(folder)) = &script.role else { return None };
        let stem = || script.key.rsplit_once('/')?.1.rsplit_once('.').map(|(stem, _)| stem);
        let own = || stem().filter(|stem| self.song(stem).is_some());
        folder.as_deref().or_else(own).map(song_path)
    }

    /// The tests that run beside the song with this folder in `data`.
    pub fn tests_for(&self, song: &str) -> Vec<Script> {
        let is_for =
            |test: &&Script| self.song_of_test(test).is_none_or(|it| it == song_path(song));
        self.scripts().iter().filter(|it| it.role.is_test()).filter(is_for).cloned().collect()
    }

    pub fn why_test_never_runs(&self, script: &Script) -> Option<String> {
        let Role::NeverLoaded(NeverLoaded::Test(Some(folder))) = &script.role else { return None };
        self.song(folder)
            .is_none()
            .then(|| format!("this test never runs: the mod has no song `{folder}`"))
    }
}
