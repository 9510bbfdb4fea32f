//! The open documents, and what is known about the mods around them.
//!
//! Each mod's index is kept from edit to edit. A watcher
//! on each mod tells when they are out of date.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use gen_lsp_types::Uri;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashMap;

use super::Event;
use super::document::Document;
use super::uri::uri_of;
use crate::analysis::ModIndex;
use crate::project::{Mod, Role, Script, locate};

pub struct Workspace {
    pub documents: FxHashMap<Uri, Document>,
    game: Option<PathBuf>,
    places: FxHashMap<Uri, Place>,
    /// By folder. A script outside any mod has no entry.
    mods: FxHashMap<PathBuf, OpenMod>,
    /// `None` for a folder that cannot be watched.
    watchers: FxHashMap<PathBuf, Option<RecommendedWatcher>>,
    events: Sender<Event>,
}

struct Place {
    script: Script,
    game_mod: Mod,
    is_on_disk: bool,
}

struct OpenMod {
    /// With the open texts in the place of their files.
    index: Arc<ModIndex>,
    /// A document was edited since the index was made.
    is_stale: bool,
}

/// A document's script, in its mod as the editor has it.
pub struct Situation {
    pub script: Script,
    pub index: Arc<ModIndex>,
}

impl Workspace {
    pub fn new(game: Option<PathBuf>, events: Sender<Event>) -> Self {
        let (documents, places, mods, watchers) = Default::default();
        Self { documents, game, places, mods, watchers, events }
    }

    /// Opening reads the mod afresh, which also finds changes to global mods and the game.
    pub fn open(&mut self, uri: Uri, document: Document) {
        self.documents.insert(uri, document);
        self.forget_disk();
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.remove(uri);
        self.forget_disk();
        self.place_all();
        let is_used =
            |folder: &Path| self.places.values().any(|place| place.folder() == Some(folder));
        self.watchers.retain(|folder, _| is_used(folder));
    }

    pub fn note_edit(&mut self, uri: &Uri) {
        let Some(place) = self.places.get(uri) else { return };
        let Some(folder) = place.folder() else { return };
        if self.watchers.get(folder).is_none_or(Option::is_none) {
            return self.forget_disk();
        }
        self.mods.get_mut(folder).into_iter().for_each(|open| open.is_stale = true);
    }

    pub fn forget_disk(&mut self) {
        self.places.clear();
        self.mods.clear();
    }

    /// Saving an open document changes nothing, and neither do the files that editors keep beside it.
    pub fn depends_on(&self, path: &Path) -> bool {
        let is_known =
            |place: &Place| place.script.path == path && place.is_on_disk == path.is_file();
        let below = self
            .watchers
            .keys()
            .filter_map(|folder| path.strip_prefix(folder).ok())
            .min_by_key(|below| below.iter().count());
        let is_scratch =
            below.is_some_and(|below| below.iter().any(|name| is_scratch(&name.to_string_lossy())));
        !is_scratch && !self.places.values().any(is_known)
    }

    pub fn situation(&mut self, uri: &Uri) -> Option<Situation> {
        self.place_all();
        let place = self.places.get(uri)?;
        let (script, own) = (place.script.clone(), [(&place.script, self.documents[uri].text())]);
        let Some(folder) = place.folder() else {
            return Some(Situation {
                script,
                index: Arc::new(ModIndex::new(&place.game_mod, own)),
            });
        };
        let saved =
            self.places.iter().filter(|(_, it)| it.is_on_disk && it.folder() == Some(folder));
        let texts = saved.map(|(uri, other)| (&other.script, self.documents[uri].text()));
        let open = self.mods.entry(folder.to_owned()).or_insert_with(|| OpenMod {
            index: Arc::new(ModIndex::new(&place.game_mod, texts.clone())),
            is_stale: false,
        });
        if std::mem::take(&mut open.is_stale) {
            open.index = Arc::new(open.index.with_texts(texts));
        }
        // The engine cannot load a document that has no file, so only that document sees its text.
        let index = if place.is_on_disk {
            open.index.clone()
        } else {
            Arc::new(open.index.with_texts(own))
        };
        Some(Situation { script, index })
    }

    /// The mods whose documents were checked since the disk last changed.
    pub fn indexes(&self) -> Vec<Arc<ModIndex>> {
        self.mods.values().map(|open| open.index.clone()).collect()
    }

    /// The address of a file that the engine sees from `game_mod`; the editor's own if it is open.
    pub fn address(&self, game_mod: &Mod, engine_path: &str) -> Option<Uri> {
        let is_it = |place: &Place| {
            place.script.engine_path == engine_path && place.game_mod.folder() == game_mod.folder()
        };
        match self.places.iter().find(|(_, place)| is_it(place)) {
            Some((uri, _)) => Some(uri.clone()),
            None => Some(uri_of(game_mod.files().file(engine_path)?.disk_path()?)),
        }
    }

    fn place_all(&mut self) {
        for (uri, document) in &self.documents {
            if self.places.contains_key(uri) {
                continue;
            }
            let Some(place) = Place::of(document, self.game.as_deref()) else { continue };
            if let Some(folder) = place.folder() {
                self.watchers
                    .entry(folder.to_owned())
                    .or_insert_with(|| watch(folder, self.events.clone()).ok());
            }
            self.places.insert(uri.clone(), place);
        }
    }
}

impl Place {
    fn of(document: &Document, game: Option<&Path>) -> Option<Self> {
        if let Some((game_mod, script)) = document.path.as_ref().and_then(|path| locate(path, game))
        {
            return Some(Self { is_on_disk: script.path.is_file(), script, game_mod });
        }
        let game_mod = Mod::in_memory("script");
        let script = game_mod.script(&format!("untitled.{}", document.language.extension()))?;
        Some(Self { script: Script { role: Role::Lone, ..script }, game_mod, is_on_disk: false })
    }

    fn folder(&self) -> Option<&Path> {
        (self.script.role != Role::Lone).then(|| self.game_mod.folder())
    }
}

/// Vim writes a file named `4913` to see whether it may.
fn is_scratch(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || name.ends_with(".tmp") || name == "4913"
}

fn watch(folder: &Path, events: Sender<Event>) -> notify::Result<RecommendedWatcher> {
    let report = move |event: notify::Result<notify::Event>| {
        if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
            let _ = events.send(Event::Disk(event.map(|event| event.paths).unwrap_or_default()));
        }
    };
    let config = notify::Config::default().with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(report, config)?;
    watcher.watch(folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}
