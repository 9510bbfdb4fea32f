//! Which files the engine reads, as what, and for which songs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::references::{Reference, Wanted};
use super::songs::{self, SongEntry, Week};
use crate::analysis::{ModIndex, ScriptContext};
use crate::project::{self, File, Files, is_base_asset};
use crate::source::Source;

/// What the engine reads a file as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Pack,
    Week,
    Chart,
    Events,
    Stage,
    Character,
    Dialogue,
    Portrait,
    MenuCharacter,
    Sparrow,
    /// An atlas in another format, which is only looked for.
    OtherAtlas,
    Shader,
    HScript,
    /// A script that a chart names. The rules for scripts check it.
    Script,
    Image,
    Audio,
    Video,
    Font,
}

/// What reads a file besides songs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    None,
    /// A script names it, so a fault in it ends one callback at worst.
    Script,
    Menu,
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Places in [`Inventory::songs`].
    pub songs: BTreeSet<usize>,
    pub reach: Reach,
}

impl Usage {
    pub fn of_songs(songs: impl IntoIterator<Item = usize>) -> Self {
        Self { songs: songs.into_iter().collect(), reach: Reach::None }
    }

    pub fn of_reach(reach: Reach) -> Self {
        Self { songs: BTreeSet::new(), reach }
    }

    pub fn add(&mut self, other: &Self) {
        self.songs.extend(&other.songs);
        self.reach = self.reach.max(other.reach);
    }
}

pub struct Used {
    pub file: File,
    pub kind: Kind,
    pub usage: Usage,
}

pub struct Inventory<'a> {
    pub index: &'a ModIndex,
    /// The paths of the mod's own files, below the mod.
    pub keys: Vec<String>,
    pub weeks: Vec<Week>,
    pub songs: Vec<SongEntry>,
    /// By engine path.
    pub used: BTreeMap<String, Used>,
    /// By the engine path of the file that has the reference, what it wants, and the name.
    pub references: BTreeMap<(String, Wanted, String), Reference>,
    sources: RefCell<FxHashMap<String, Arc<Source>>>,
    values: RefCell<FxHashMap<String, Option<Rc<Value>>>>,
}

impl<'a> Inventory<'a> {
    pub fn of(index: &'a ModIndex) -> Self {
        let game_mod = index.game_mod();
        let (keys, weeks, songs, used, references, sources, values) = Default::default();
        let mut inventory = Self { index, keys, weeks, songs, used, references, sources, values };
        // In a game's source tree, `assets/preload` keeps its art in the libraries beside it.
        if game_mod.is_lone() || game_mod.name() == "preload" {
            return inventory;
        }
        inventory.keys = game_mod.keys();
        inventory.weeks = inventory.read_weeks();
        inventory.songs = songs::list(game_mod, &inventory.weeks);
        inventory.follow_weeks_and_songs();
        for key in inventory.keys.clone() {
            inventory.add_own_file(&key);
        }
        inventory.follow_files();
        inventory
    }

    pub fn files(&self) -> &'a Files {
        self.index.game_mod().files()
    }

    pub fn own_file(&self, key: &str) -> Option<File> {
        self.files().file(&self.index.game_mod().engine_path(key))
    }

    /// `None` for a file of another mod or of the game.
    pub fn key_of<'f>(&self, file: &'f File) -> Option<&'f str> {
        self.index.game_mod().key_of(&file.path)
    }

    /// As messages name the file.
    pub fn name_of<'f>(&self, file: &'f File) -> &'f str {
        self.key_of(file).unwrap_or(&file.path)
    }

    pub fn disk_path(&self, file: &File) -> PathBuf {
        let in_mod = || self.index.game_mod().path_of(self.name_of(file));
        file.disk_path().map_or_else(in_mod, Into::into)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Used> {
        self.used.values().filter(move |used| used.kind == kind)
    }

    pub fn usage_of(&self, file: &File) -> Usage {
        self.used.get(&file.path).map(|used| used.usage.clone()).unwrap_or_default()
    }

    pub fn wanting(&self, wanted: Wanted) -> impl Iterator<Item = &Reference> {
        self.references.values().filter(move |reference| reference.wanted == wanted)
    }

    /// The file's text. It is empty for media, and for a file that cannot be read.
    pub fn source(&self, file: &File) -> Arc<Source> {
        let read = || {
            let bytes = match self.used.get(&file.path).map(|used| used.kind) {
                Some(Kind::HScript) => file.read_script().unwrap_or_default(),
                Some(kind) if kind >= Kind::Image => Vec::new(),
                _ => file.read().unwrap_or_default(),
            };
            Arc::new(Source::decode(&bytes))
        };
        self.sources.borrow_mut().entry(file.path.clone()).or_insert_with(read).clone()
    }

    /// A JSON file's value. Comments are overlooked, so that a file with them has its other
    /// faults told at once.
    pub fn json(&self, file: &File) -> Option<Rc<Value>> {
        let read = || project::parse_json_with_comments(file.read_text().ok()?).map(Rc::new);
        self.values.borrow_mut().entry(file.path.clone()).or_insert_with(read).clone()
    }

    /// Each file of this kind that holds valid JSON.
    pub fn json_files(&self, kind: Kind) -> impl Iterator<Item = (&File, Rc<Value>)> {
        self.of_kind(kind).filter_map(|used| Some((&used.file, self.json(&used.file)?)))
    }

    /// The Luau scripts that have this name in quotes.
    pub fn scripts_quoting(&self, name: &str) -> impl Iterator<Item = ScriptContext<'a>> + use<'a> {
        self.index.quoting(name)
    }

    pub fn is_quoted(&self, name: &str) -> bool {
        self.scripts_quoting(name).next().is_some() || self.index.other_languages().quotes(name)
    }

    pub(super) fn mark(&mut self, file: &File, kind: Kind, usage: &Usage) {
        let unused = || Used { file: file.clone(), kind, usage: Usage::default() };
        self.used.entry(file.path.clone()).or_insert_with(unused).usage.add(usage);
    }

    fn read_weeks(&mut self) -> Vec<Week> {
        let is_week = |key: &&String| {
            matches!(key.split_once('/'), Some((folder, name))
                if folder.eq_ignore_ascii_case("weeks") && !name.contains('/') && name.ends_with(".json"))
        };
        let files = self.keys.iter().filter(is_week).filter_map(|key| self.own_file(key));
        // The game skips an empty week.
        let files: Vec<_> = files.filter(|it| it.read().is_ok_and(|it| !it.is_empty())).collect();
        files.iter().for_each(|file| self.mark(file, Kind::Week, &Usage::of_reach(Reach::Menu)));
        let week = |file: File| Some(Week::of(file.clone(), &*self.json(&file)?));
        files.into_iter().filter_map(week).collect()
    }

    /// Adds a file by where it lies. Media that nothing names are left out.
    fn add_own_file(&mut self, key: &str) {
        let Some((kind, name)) = kind_at(key) else { return };
        let Some(file) = self.own_file(key) else { return };
        let known = self.used.get(&file.path).map(|used| used.kind);
        let kind = match kind {
            Kind::Chart if known.is_none() => self.kind_in_song_folder(&file, name),
            _ => Some(known.unwrap_or(kind)),
        };
        let Some(kind) = kind else { return };
        let is_quoted = self.is_quoted(name) || self.is_quoted(file.name());
        let reach = match kind {
            Kind::Pack => Reach::Menu,
            Kind::Chart | Kind::Events | Kind::Stage => Reach::None,
            Kind::HScript if self.is_hscript_loaded(key, name) => Reach::Script,
            _ if is_quoted || is_base_asset(key) => Reach::Script,
            _ => Reach::None,
        };
        let is_media = kind >= Kind::Image || kind == Kind::Sparrow;
        if reach > Reach::None || !is_media {
            self.mark(&file, kind, &Usage::of_reach(reach));
        }
    }

    /// Any other JSON file there is a script's own data.
    fn kind_in_song_folder(&self, file: &File, name: &str) -> Option<Kind> {
        let text = file.read_text().ok()?;
        match name.to_lowercase().as_str() {
            "events" => Some(Kind::Events),
            _ if text.contains("\"sectionNotes\"") => Some(Kind::Chart),
            _ if text.contains("\"psych_v1") => Some(Kind::Events),
            "dialogue" => Some(Kind::Dialogue),
            _ => text.contains("\"portrait\"").then_some(Kind::Dialogue),
        }
    }

    fn is_hscript_loaded(&self, key: &str, name: &str) -> bool {
        let charts = || self.songs.iter().flat_map(|song| &song.chart);
        let is = |other: &str| other.eq_ignore_ascii_case(name);
        let mut folders = key.split('/');
        match folders.next().unwrap_or(key).to_lowercase().as_str() {
            "scripts" | "states" => true,
            "data" => {
                let folder = folders.next().unwrap_or("").to_lowercase();
                charts().any(|chart| chart.path() == folder)
            }
            "stages" => charts().any(|chart| is(&chart.stage)),
            "characters" => self.wanting(Wanted::Character).any(|it| is(&it.name)),
            "custom_events" => self.wanting(Wanted::Event).any(|it| is(&it.name)),
            _ => self.wanting(Wanted::NoteType).any(|it| is(&it.name)),
        }
    }
}

/// What the engine would read the file at this key as, and the name that scripts give it.
fn kind_at(key: &str) -> Option<(Kind, &str)> {
    if key.eq_ignore_ascii_case("pack.json") {
        return Some((Kind::Pack, "pack"));
    }
    let (folder, below) = key.split_once('/')?;
    let (stem, extension) = below.rsplit_once('.')?;
    let names: Vec<_> = stem.split('/').collect();
    let is_hscript = ["hx", "hscript", "hsc", "hxs"].contains(&extension);
    Some(match (&*folder.to_lowercase(), &names[..], &*extension.to_lowercase()) {
        ("characters", [_], "json") => (Kind::Character, stem),
        ("stages", [_], "json") => (Kind::Stage, stem),
        ("data", [_, name], "json") => (Kind::Chart, name),
        ("images", ["dialogue", name], "json") => (Kind::Portrait, name),
        ("images", ["menucharacters", name], "json") => (Kind::MenuCharacter, name),
        ("images", _, "xml") => (Kind::Sparrow, stem),
        ("images", _, "png") => (Kind::Image, stem),
        ("sounds" | "music", _, "ogg") => (Kind::Audio, stem),
        ("videos", _, "mp4") => (Kind::Video, stem),
        ("fonts", _, "ttf" | "otf") => (Kind::Font, below),
        ("shaders", _, "frag" | "vert") => (Kind::Shader, stem),
        ("scripts", _, _) | ("data", [_, _, ..], _) | ("states", ["globals", _], _)
            if is_hscript =>
        {
            (Kind::HScript, stem)
        }
        ("stages" | "characters" | "custom_events" | "custom_notetypes", [_], _) if is_hscript => {
            (Kind::HScript, stem)
        }
        _ => return None,
    })
}
