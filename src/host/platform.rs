//! The system that the game is built for.

use super::Host;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    #[default]
    Windows,
    Android,
}

impl Host {
    pub fn is_android(&self) -> bool {
        self.options.platform == Platform::Android
    }

    /// Warns of each file that was not found because of its letter case.
    pub(super) fn warn_of_case_misses(&self) {
        for (asked, path) in self.files().case_misses() {
            self.warn(format!("Android does not find {asked}: the name on disk is {path}"));
        }
    }
}
