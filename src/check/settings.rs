//! `lscriptc.toml`, and the command line's choice of rules.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::rules::{RULES, rule};
use crate::project::{Error, Mod, Result};
use crate::source::{Diagnostic, Severity, Source, read_script};

const SETTINGS_FILE: &str = "lscriptc.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default)]
    globals: Vec<String>,
    #[serde(default)]
    rules: BTreeMap<String, Level>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The absolute path that `exclude` starts from.
    folder: PathBuf,
    exclude: GlobSet,
    globals: FxHashSet<String>,
    levels: FxHashMap<&'static str, Level>,
}

impl Settings {
    fn parse(text: &str, folder: &Path) -> std::result::Result<Self, String> {
        // An old Mac editor ends lines with a bare CR, which TOML forbids.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let file: SettingsFile = toml::from_str(&text).map_err(|error| {
            let line = crate::source::LineIndex::new(&text)
                .line(error.span().map_or(0, |span| span.start));
            format!("line {line}: {}", error.message())
        })?;
        let levels = file.rules.iter().map(|(name, &level)| Ok((rule(name)?.name, level)));
        Ok(Self {
            folder: folder.to_owned(),
            exclude: glob_set(&file.exclude).map_err(|error| format!("exclude: {error}"))?,
            globals: file.globals.into_iter().collect(),
            levels: levels.collect::<std::result::Result<_, String>>()?,
        })
    }

    pub fn excludes(&self, script: &Path) -> bool {
        let is_excluded = |path: PathBuf| {
            path.strip_prefix(&self.folder)
                .is_ok_and(|path| path.ancestors().any(|part| self.exclude.is_match(part)))
        };
        !self.exclude.is_empty() && is_excluded(absolute(script))
    }

    pub(super) fn has_global(&self, name: &str) -> bool {
        self.globals.contains(name)
    }

    /// Gives the finding its configured level. False if its rule is off.
    pub(super) fn admit(&self, finding: &mut Diagnostic) -> bool {
        finding.severity = match self.levels.get(finding.rule) {
            None => finding.severity,
            Some(Level::Off) => return false,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
        };
        true
    }

    fn narrowed(mut self, select: &[&'static str], ignore: &[&'static str]) -> Self {
        self.levels.retain(|name, level| !(matches!(level, Level::Off) && select.contains(name)));
        let unselected = RULES
            .iter()
            .map(|rule| rule.name)
            .filter(|name| !select.is_empty() && !select.contains(name));
        self.levels.extend(unselected.chain(ignore.iter().copied()).map(|name| (name, Level::Off)));
        self
    }
}

/// Patterns match as on Windows: in any letter case, and with either slash.
fn glob_set(patterns: &[String]) -> std::result::Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.replace('\\', "/");
        set.add(
            GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'))
                .case_insensitive(true)
                .build()?,
        );
    }
    set.build()
}

/// Resolves `..` by name, so that a path's ancestors are the folders above it.
fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == std::path::Component::ParentDir {
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    clean
}

/// Finds the nearest `lscriptc.toml` above each script, reading each once.
#[derive(Default)]
pub struct SettingsCache {
    select: Vec<&'static str>,
    ignore: Vec<&'static str>,
    by_folder: FxHashMap<PathBuf, Arc<Settings>>,
}

impl SettingsCache {
    /// With any rule in `select`, all others are off. Those in `ignore` are off in any case.
    pub fn choosing(select: Vec<&'static str>, ignore: Vec<&'static str>) -> Self {
        Self { select, ignore, by_folder: FxHashMap::default() }
    }

    pub fn for_script(&mut self, script: &Path) -> Result<Arc<Settings>> {
        self.in_folder(absolute(script).parent())
    }

    /// The settings for a mod's files that are no scripts.
    pub fn for_mod(&mut self, game_mod: &Mod) -> Result<Arc<Settings>> {
        self.for_script(&game_mod.path_of(SETTINGS_FILE))
    }

    fn in_folder(&mut self, folder: Option<&Path>) -> Result<Arc<Settings>> {
        let Some(folder) = folder else {
            return Ok(Arc::new(Settings::default().narrowed(&self.select, &self.ignore)));
        };
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(known.clone());
        }
        let path = folder.join(SETTINGS_FILE);
        let settings = if path.is_file() {
            let bytes = read_script(&path).map_err(|cause| Error::new(&path, cause))?;
            let settings = Settings::parse(&Source::decode(&bytes).text, folder)
                .map_err(|cause| Error::new(&path, cause))?;
            Arc::new(settings.narrowed(&self.select, &self.ignore))
        } else {
            self.in_folder(folder.parent())?
        };
        self.by_folder.insert(folder.to_owned(), settings.clone());
        Ok(settings)
    }
}
