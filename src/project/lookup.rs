//! The engine's two search orders. A *key* is a path below a mod: `images/sky.png`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::files::{File, Files, fold_case, join};
use crate::catalog::{self, Dialect};

impl Files {
    /// This view with a stage's `directory` among the asset libraries.
    pub fn with_library(&self, library: &str) -> Self {
        let mut files = self.clone();
        files.library = (!library.is_empty()).then(|| library.to_lowercase().into());
        files
    }

    /// `Paths.currentModDirectory`: empty when the current mod is the `mods` folder itself.
    pub fn current_mod(&self) -> &str {
        self.disk.current.strip_prefix("mods/").unwrap_or("")
    }

    /// The first hit in the current mod, the global mods and the `mods` folder.
    pub fn find_in_mods(&self, key: &str) -> Option<File> {
        let current = Some(&self.disk.current).filter(|current| current.starts_with("mods/"));
        let mods = current.into_iter().chain(&self.disk.global_mods).map(String::as_str);
        mods.chain(["mods"]).find_map(|root| self.file(&join(root, key)))
    }

    /// Single-file lookup of a script or data file: the mods, then `assets`.
    pub fn find(&self, key: &str) -> Option<File> {
        self.find_in_mods(key).or_else(|| self.file(&join("assets", key)))
    }

    /// Lookup of an image, atlas or sound, which also tries the asset libraries.
    pub fn find_asset(&self, key: &str) -> Option<File> {
        self.find_in_mods(key).or_else(|| {
            let mut libraries = self.library.as_deref().into_iter().chain(["shared", ""]);
            libraries.find_map(|library| self.file(&format!("assets/{library}/{key}")))
        })
    }

    /// The paths of all files below a folder such as `images/`, in the mods and the base game.
    pub fn names_below(&self, folder: &str) -> BTreeSet<String> {
        let mut names: BTreeSet<_> =
            base_keys().filter_map(|key| key.strip_prefix(folder)).map(String::from).collect();
        let mods =
            [&self.disk.current].into_iter().chain(&self.disk.global_mods).map(String::as_str);
        for root in mods.chain(["mods"]) {
            names.extend(self.files_below(&join(root, folder), |_, _| true));
        }
        names
    }

    /// The `.frag` and `.vert` of a runtime shader, from the first folder that has either.
    /// Global mods come first here, and the `mods` folder is left out.
    pub fn find_shader(&self, name: &str) -> Option<[Option<File>; 2]> {
        let current =
            Some(format!("mods/{}", self.current_mod())).filter(|_| !self.current_mod().is_empty());
        let folders =
            self.disk.global_mods.iter().rev().cloned().chain(current).chain(["assets".to_owned()]);
        let pair = |folder| {
            ["frag", "vert"].map(|kind| self.file(&format!("{folder}/shaders/{name}.{kind}")))
        };
        folders.map(pair).find(|pair| pair.iter().any(Option::is_some))
    }

    /// The `.lua` and then the `.lscript` for a key without extension, such as `stages/pier`.
    pub fn find_scripts(&self, stem: &str) -> Vec<(File, Dialect)> {
        [Dialect::Lua, Dialect::LScript]
            .into_iter()
            .filter_map(|d| Some((self.find(&format!("{stem}.{}", d.extension()))?, d)))
            .collect()
    }

    /// The scripts that a scan of `folder` (`scripts`, `data/<song>`) loads, in order.
    pub fn scan_scripts(&self, folder: &str) -> Vec<(File, Dialect)> {
        let files = self.scan(folder, |name| scanned_dialect(name).is_some()).into_iter();
        files
            .filter_map(|file| scanned_dialect(file.name()).map(|dialect| (file, dialect)))
            .collect()
    }

    /// The wanted files of `folder` in the global mods, this mod, `mods` and `assets`.
    /// Of two with one name, the first is taken.
    pub fn scan(&self, folder: &str, is_wanted: fn(&str) -> bool) -> Vec<File> {
        let mods = self.disk.global_mods.iter().rev().map(String::as_str);
        let current = Some(self.disk.current.as_str()).filter(|path| path.starts_with("mods/"));
        let mut loaded = FxHashSet::default();
        let mut scripts = Vec::new();
        for root in mods.chain(current).chain(["mods", "assets"]) {
            let folder = join(root, folder);
            for entry in self.list(&folder) {
                if is_wanted(&entry.name)
                    && let Some(file) = self.file(&join(&folder, &entry.name))
                    && loaded.insert(entry.name)
                {
                    scripts.push(file);
                }
            }
        }
        scripts
    }
}

/// The engine's scan of a folder takes only an extension in lower case.
pub(super) fn scanned_dialect(name: &str) -> Option<Dialect> {
    let (_, extension) = name.rsplit_once('.')?;
    [Dialect::Lua, Dialect::LScript].into_iter().find(|dialect| dialect.extension() == extension)
}

/// Whether the game ships a file for this key, in any library.
pub fn is_base_asset(key: &str) -> bool {
    static KEYS: LazyLock<FxHashSet<String>> =
        LazyLock::new(|| base_keys().map(fold_case).collect());
    KEYS.contains(&fold_case(key))
}

/// The key of each file that the game ships.
pub fn base_keys() -> impl Iterator<Item = &'static str> {
    catalog::base_assets().map(|path| match path.split_once('/') {
        Some(("fonts" | "songs" | "videos", _)) | None => path,
        Some((_library, key)) => key,
    })
}
