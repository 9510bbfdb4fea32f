//! Applying the fixes of a mod's other files in memory, until none is left. `check --fix` and
//! `migrate` both do this before they repair the scripts.

pub(super) mod chart;
pub(super) mod json;
pub(super) mod stage;

use std::collections::{BTreeMap, BTreeSet};

use super::files::{self, Extra, Finding, Inventory};
use super::{Repair, Settings};
use crate::analysis::ModIndex;
use crate::project::{Mod, Overlay, Script, respelt};
use crate::source::{Diagnostic, LineIndex, Safety, Source, apply_edits};

/// A character with a slip in each animation needs a round for each.
const MAX_ROUNDS: usize = 32;

/// A file as the fixes leave it.
#[derive(Clone, Debug)]
pub struct FileChange {
    /// Its key and bytes before. `None` for a new file.
    pub old: Option<(String, Vec<u8>)>,
    pub key: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Ported {
    pub changes: Vec<FileChange>,
    /// Folders that get another letter case, by their old and new keys. An outer one comes first.
    pub folders: Vec<[String; 2]>,
    /// Each with the key of its finding's file.
    pub repairs: Vec<(String, Repair)>,
}

impl Ported {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.folders.is_empty()
    }

    pub fn in_respelt_folder(&self, key: &str) -> String {
        self.folders.iter().fold(key.to_owned(), |key, [_, folder]| respelt(key, folder))
    }

    pub fn change_of(&self, key: &str) -> Option<&FileChange> {
        self.changes.iter().find(|change| change.key.to_lowercase() == key.to_lowercase())
    }

    /// The key that a file has afterwards.
    pub fn new_key(&self, key: &str) -> String {
        self.in_respelt_folder(self.change_of(key).map_or(key, |change| &change.key))
    }

    /// A script as the ported mod has it, but with the path that it has on disk now.
    pub fn script(&self, ported_mod: &Mod, old: &Script) -> Script {
        let new = ported_mod.script(&self.new_key(&old.key));
        Script { path: old.path.clone(), ..new.unwrap_or_else(|| old.clone()) }
    }
}

/// Applies each fix up to `safety` of a finding that `wanted` accepts, with its file's key.
/// Also gives the index of the mod with the changes.
pub fn port(
    index: &ModIndex,
    settings: &Settings,
    wanted: &dyn Fn((&str, &Diagnostic)) -> bool,
    safety: Safety,
) -> (Ported, ModIndex) {
    let (mut index, mut repairs, mut folders) = (index.with_texts([]), Vec::new(), Vec::new());
    // By the key in lower case, which a rename keeps.
    let mut changes = BTreeMap::<String, FileChange>::new();
    for _ in 0..MAX_ROUNDS {
        let inventory = Inventory::of(&index);
        let mut round = Round {
            inventory: &inventory,
            changes: Vec::new(),
            folders: Vec::new(),
            touched: BTreeSet::new(),
        };
        let mut found = files::find(&inventory);
        found.retain_mut(|finding| {
            finding.diagnostic.fix.as_ref().is_some_and(|fix| fix.safety <= safety)
                && finding.is_admitted(&inventory, settings)
                && wanted((inventory.name_of(&finding.file), &finding.diagnostic))
        });
        for of_file in found.chunk_by(|a, b| a.file.path == b.file.path) {
            repairs.extend(round.fix_file(of_file));
        }
        if round.changes.is_empty() && round.folders.is_empty() {
            break;
        }
        let (game_mod, mut overlay) = (index.game_mod(), Overlay::default());
        round.folders.iter().for_each(|[_, new]| overlay.respell(&game_mod.engine_path(new)));
        folders.extend(round.folders);
        for mut change in round.changes {
            overlay.write(&game_mod.engine_path(&change.key), change.bytes.clone());
            let id = change.key.to_lowercase();
            change.old = changes.remove(&id).map_or(change.old, |earlier| earlier.old);
            changes.insert(id, change);
        }
        let changed = index.for_mod(&game_mod.with_overlay(&overlay));
        drop(inventory);
        index = changed;
    }
    (Ported { changes: changes.into_values().collect(), folders, repairs }, index)
}

/// The changes that come from one check. Each file changes once in it.
struct Round<'a> {
    inventory: &'a Inventory<'a>,
    changes: Vec<FileChange>,
    folders: Vec<[String; 2]>,
    touched: BTreeSet<String>,
}

impl Round<'_> {
    /// Applies the fixes of one file's findings that do not touch each other.
    fn fix_file(&mut self, findings: &[Finding]) -> Vec<(String, Repair)> {
        let Finding { file, source, .. } = &findings[0];
        let key = self.inventory.name_of(file);
        if self.touched.contains(&key.to_lowercase()) {
            return Vec::new();
        }
        let (mut edits, mut others, mut repairs) =
            (Vec::new(), Vec::<FileChange>::new(), Vec::new());
        let (lines, mut bytes) = (LineIndex::new(&source.text), None);
        for Finding { diagnostic, extra, .. } in findings {
            let Some(fix) = &diagnostic.fix else { continue };
            let all = [&edits[..], &fix.edits].concat();
            let Some(text) = apply_edits(&source.text, &all) else { continue };
            let is_utf8 = extra == &Some(Extra::SaveAsUtf8);
            let Some(saved) =
                (if is_utf8 { Some(text.into_bytes()) } else { source.encode(&text) })
            else {
                continue;
            };
            if let Some(folder) = extra.as_ref().and_then(Extra::outermost_respelt_folder) {
                // The rest of the path waits for a later round.
                if !self.folders.contains(&folder) {
                    let summary = format!(
                        "the folder `{}` is renamed to `{}`, so Android finds it too",
                        folder[0], folder[1]
                    );
                    let line = lines.line(diagnostic.span.start());
                    repairs.push((key.to_owned(), Repair { line, rule: diagnostic.rule, summary }));
                    self.folders.push(folder);
                }
                continue;
            }
            if let Some(extra) = extra.as_ref().filter(|_| !is_utf8) {
                let is_free = |it: &FileChange| {
                    let id = it.key.to_lowercase();
                    !self.touched.contains(&id)
                        && others.iter().all(|other| other.key.to_lowercase() != id)
                };
                let Some(other) = self.change_for(extra).filter(is_free) else { continue };
                others.push(other);
            }
            (edits, bytes) = (all, Some(saved));
            let line = lines.line(diagnostic.span.start());
            repairs.push((
                key.to_owned(),
                Repair { line, rule: diagnostic.rule, summary: fix.summary.clone() },
            ));
            if is_utf8 {
                break;
            }
        }
        let old = Some((key.to_owned(), source.saved_bytes().to_vec()));
        let own = bytes.filter(|it| it != source.saved_bytes()).map(|bytes| FileChange {
            old,
            key: key.into(),
            bytes,
        });
        for change in own.into_iter().chain(others) {
            self.touched.insert(change.key.to_lowercase());
            self.changes.push(change);
        }
        repairs
    }

    fn change_for(&self, extra: &Extra) -> Option<FileChange> {
        match extra {
            Extra::Respell { from, to } => {
                let bytes = self.inventory.own_file(from)?.read().ok()?;
                Some(FileChange {
                    old: Some((from.clone(), bytes.clone())),
                    key: to.clone(),
                    bytes,
                })
            }
            Extra::Prepend { key, code } => {
                let Some(file) = self.inventory.own_file(key) else {
                    return Some(FileChange {
                        old: None,
                        key: key.clone(),
                        bytes: code.clone().into(),
                    });
                };
                let old = file.read().ok()?;
                let source = Source::decode(&old);
                let code = code.replace('\n', LineIndex::new(&source.text).line_end());
                let bytes = source.encode(&(code + &source.text))?;
                Some(FileChange { old: Some((key.clone(), old)), key: key.clone(), bytes })
            }
            Extra::SaveAsUtf8 => None,
        }
    }
}
