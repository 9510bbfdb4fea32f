//! The names in a mod's data files, and the files that the engine finds for them.

use serde_json::Value;

use super::inventory::{Inventory, Kind, Reach, Usage};
use super::places::Place;
use crate::project::{Chart, ChartEvent, File, Files, is_base_asset};

pub const DEFAULT_SKIN: &str = "NOTE_assets";
pub const DEFAULT_SPLASH: &str = "noteSplashes";
const SCRIPT_ENDINGS: [&str; 7] = ["lua", "lscript", "hx", "hscript", "hsc", "hxs", "py"];

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    Chart,
    Events,
    Stage,
    StageScript,
    Character,
    Icon,
    /// The image of a character, a portrait or a menu character.
    Sheet,
    /// The frames of a sheet that exists. The name has its extension.
    Atlas,
    Inst,
    Voices,
    Skin,
    Splash,
    Event,
    NoteType,
    Video,
    Portrait,
    MenuCharacter,
    MenuImage,
}

pub enum Found {
    /// With the key that the engine asks for.
    File(String, File),
    InBaseGame,
    Nowhere,
}

pub struct Reference {
    pub from: File,
    pub place: Place,
    pub wanted: Wanted,
    pub name: String,
    /// The first place where the engine looks.
    pub key: String,
    pub found: Found,
    pub usage: Usage,
}

impl Reference {
    pub fn is_missing(&self) -> bool {
        matches!(self.found, Found::Nowhere)
    }
}

impl Wanted {
    /// Where the engine looks, in order, and what it reads the file as.
    fn keys(self, name: &str) -> (Vec<String>, Kind) {
        let scripts = |folder| SCRIPT_ENDINGS.map(|it| format!("{folder}/{name}.{it}")).into();
        let image = |folder| format!("images/{folder}{name}.png");
        match self {
            Self::Chart => (vec![name.into()], Kind::Chart),
            Self::Events => (vec![format!("data/{name}/events.json")], Kind::Events),
            Self::Stage => (vec![format!("stages/{name}.json")], Kind::Stage),
            Self::StageScript => (scripts("stages"), Kind::Script),
            Self::Event => (scripts("custom_events"), Kind::Script),
            Self::NoteType => (scripts("custom_notetypes"), Kind::Script),
            Self::Character => (vec![format!("characters/{name}.json")], Kind::Character),
            Self::Icon => (vec![image("icons/"), image("icons/icon-")], Kind::Image),
            Self::Sheet | Self::Skin | Self::Splash | Self::MenuImage => {
                (vec![image("")], Kind::Image)
            }
            Self::Atlas if name.ends_with(".xml") => {
                (vec![format!("images/{name}")], Kind::Sparrow)
            }
            Self::Atlas => (vec![format!("images/{name}")], Kind::OtherAtlas),
            Self::Inst | Self::Voices => (vec![format!("songs/{name}.ogg")], Kind::Audio),
            Self::Video => (vec![format!("videos/{name}.mp4")], Kind::Video),
            Self::Portrait => (vec![format!("images/dialogue/{name}.json")], Kind::Portrait),
            Self::MenuCharacter => {
                (vec![format!("images/menucharacters/{name}.json")], Kind::MenuCharacter)
            }
        }
    }
}

pub fn find(files: &Files, key: &str) -> Found {
    match files.find_asset(key) {
        Some(file) => Found::File(key.to_owned(), file),
        None if is_base_asset(key) => Found::InBaseGame,
        None => Found::Nowhere,
    }
}

pub fn exists(files: &Files, key: &str) -> bool {
    !matches!(find(files, key), Found::Nowhere)
}

/// The JSON pointer of a key of a chart.
pub fn chart_place(chart: &Chart, key: &str) -> Place {
    Place::pointer(format!("{}/{key}", if chart.format.is_wrapped { "/song" } else { "" }))
}

/// How a character's frames are read: its `dataType` in upper case, or what the engine detects.
pub fn data_type(files: &Files, character: &Value) -> String {
    let image = character["image"].as_str().unwrap_or("");
    let has = |name: &str| exists(files, &format!("images/{image}/{name}.json"));
    match &*character["dataType"].as_str().unwrap_or("SPARROW").to_uppercase() {
        "SPARROW" if has("Animation") && (has("spritemap") || has("spritemap1")) => {
            "TEXTURE".into()
        }
        other => other.into(),
    }
}

/// The file that holds names, and what uses it.
struct Origin<'o> {
    file: &'o File,
    usage: &'o Usage,
}

impl Inventory<'_> {
    /// Gives whether the engine finds a file.
    fn refer(&mut self, origin: &Origin, place: Place, wanted: Wanted, name: &str) -> bool {
        let (files, (keys, kind)) = (self.files(), wanted.keys(name));
        let id = (origin.file.path.clone(), wanted, name.to_owned());
        let reference = self.references.entry(id).or_insert_with(|| {
            let found =
                keys.iter().map(|key| find(files, key)).find(|it| !matches!(it, Found::Nowhere));
            Reference {
                from: origin.file.clone(),
                key: keys[usize::from(wanted == Wanted::Icon)].clone(),
                found: found.unwrap_or(Found::Nowhere),
                name: name.to_owned(),
                usage: Usage::default(),
                place,
                wanted,
            }
        });
        reference.usage.add(origin.usage);
        match &reference.found {
            Found::File(_, file) if kind != Kind::Script => {
                let file = file.clone();
                self.mark(&file, kind, origin.usage);
                true
            }
            _ => !reference.is_missing(),
        }
    }

    /// The engine reads the atlas only if it finds the image.
    fn refer_to_sheet(
        &mut self,
        origin: &Origin,
        place: Place,
        wanted: Wanted,
        name: &str,
        ending: &str,
    ) {
        if self.refer(origin, place.clone(), wanted, name) {
            self.refer(origin, place, Wanted::Atlas, &format!("{name}.{ending}"));
        }
    }

    pub(super) fn follow_weeks_and_songs(&mut self) {
        for place in 0..self.weeks.len() {
            self.follow_week(place);
        }
        for place in 0..self.songs.len() {
            let (song, usage) = (&self.songs[place], &Usage::of_songs([place]));
            let (key, chart) = (song.key.clone(), song.chart.clone());
            let Some(file) = song.file.clone() else { continue };
            if let Some(week) = song.weeks.first().map(|&week| &self.weeks[week]) {
                let is_it =
                    |(_, title): &&(usize, String)| crate::project::song_path(title) == song.name;
                let at = week.titles.iter().find(is_it).map_or(0, |(at, _)| *at);
                let origin = Origin { file: &week.file.clone(), usage };
                self.refer(&origin, Place::pointer(format!("/songs/{at}/0")), Wanted::Chart, &key);
            }
            self.mark(&file, Kind::Chart, usage);
            chart.inspect(|chart| self.follow_chart(&Origin { file: &file, usage }, chart));
        }
    }

    fn follow_week(&mut self, place: usize) {
        let week = &self.weeks[place];
        let (file, in_story, in_freeplay) = (week.file.clone(), week.in_story, week.in_freeplay);
        let Some(value) = self.json(&file) else { return };
        let origin = &Origin { file: &file, usage: &Usage::of_reach(Reach::Menu) };
        for (at, song) in items(&value["songs"]).filter(|_| in_freeplay) {
            if let Some(icon) = name(&song[1]) {
                self.refer(origin, Place::pointer(format!("/songs/{at}/1")), Wanted::Icon, icon);
            }
        }
        if !in_story {
            return;
        }
        for (at, character) in items(&value["weekCharacters"]).take(3) {
            let place = Place::pointer(format!("/weekCharacters/{at}"));
            name(character).map(|name| self.refer(origin, place, Wanted::MenuCharacter, name));
        }
        if let Some(background) = name(&value["weekBackground"]) {
            let image = format!("menubackgrounds/menu_{background}");
            self.refer(origin, Place::pointer("/weekBackground"), Wanted::MenuImage, &image);
        }
        let title = format!("storymenu/{}", file.name().trim_end_matches(".json"));
        self.refer(origin, Place::Start, Wanted::MenuImage, &title);
    }

    fn follow_chart(&mut self, origin: &Origin, chart: &Chart) {
        let at = |key| chart_place(chart, key);
        let stage = self.stage_of(chart);
        // A stage that has a script needs no JSON file.
        if !self.refer(origin, at("stage"), Wanted::StageScript, &chart.stage)
            || exists(self.files(), &format!("stages/{}.json", chart.stage))
        {
            self.refer(origin, at("stage"), Wanted::Stage, &chart.stage);
        }
        self.follow_character(origin, at("player1"), &chart.player1, true);
        self.follow_character(origin, at("player2"), &chart.player2, true);
        if !stage.hides_gf {
            self.follow_character(origin, at("gfVersion"), &chart.gf_version, false);
        }
        self.follow_audio(origin, chart);
        let skin = Some(&*chart.arrow_skin).filter(|it| !it.is_empty()).unwrap_or(DEFAULT_SKIN);
        if stage.is_pixel {
            self.refer(origin, at("arrowSkin"), Wanted::Skin, &format!("pixelUI/{skin}"));
            self.refer(origin, at("arrowSkin"), Wanted::Skin, &format!("pixelUI/{skin}ENDS"));
        } else {
            self.refer_to_sheet(origin, at("arrowSkin"), Wanted::Skin, skin, "xml");
        }
        let splash =
            Some(&*chart.splash_skin).filter(|it| !it.is_empty()).unwrap_or(DEFAULT_SPLASH);
        self.refer_to_sheet(origin, at("splashSkin"), Wanted::Splash, splash, "xml");
        for name in chart.note_types() {
            self.refer(origin, Place::Quoted(name.into()), Wanted::NoteType, name);
        }
        self.follow_events(origin, &chart.events, stage.hides_gf);
        if let Some(file) = self.files().events_file(chart) {
            self.refer(origin, at("song"), Wanted::Events, &chart.path());
            if let Ok(shared) = self.files().event_list(&file) {
                self.follow_events(
                    &Origin { file: &file, ..*origin },
                    &shared.events,
                    stage.hides_gf,
                );
            }
        }
    }

    pub fn stage_of(&self, chart: &Chart) -> Stage {
        let file = self.files().find(&format!("stages/{}.json", chart.stage));
        let is_base_pixel = crate::catalog::base_stage(&chart.stage).is_some_and(|it| it.is_pixel);
        match file.and_then(|file| self.json(&file)) {
            Some(stage) => Stage {
                is_pixel: stage["isPixelStage"] == true,
                hides_gf: stage["hide_girlfriend"] == true,
            },
            None => Stage { is_pixel: is_base_pixel, hides_gf: false },
        }
    }

    fn character(&self, name: &str) -> Option<(File, std::rc::Rc<Value>)> {
        let file = self.files().find(&format!("characters/{name}.json"))?;
        self.json(&file).map(|value| (file, value))
    }

    /// Girlfriend's icon is never shown.
    fn follow_character(&mut self, origin: &Origin, place: Place, character: &str, has_icon: bool) {
        self.refer(origin, place, Wanted::Character, character);
        if let Some((file, value)) = self.character(character).filter(|_| has_icon)
            && let Some(icon) = name(&value["healthicon"])
        {
            let origin = Origin { file: &file, ..*origin };
            self.refer(&origin, Place::pointer("/healthicon"), Wanted::Icon, icon);
        }
    }

    fn follow_audio(&mut self, origin: &Origin, chart: &Chart) {
        let folder = chart.path();
        let has_music =
            self.refer(origin, chart_place(chart, "song"), Wanted::Inst, &format!("{folder}/Inst"));
        if !chart.needs_voices || !has_music {
            return;
        }
        let own =
            [(&chart.player1, "Player"), (&chart.player2, "Opponent")].map(|(who, default)| {
                let character = self.character(who);
                let suffix = character.as_ref().and_then(|(_, it)| name(&it["vocals_file"]));
                format!("{folder}/Voices-{}", suffix.unwrap_or(default))
            });
        let plain = format!("{folder}/Voices");
        let mut voices: Vec<_> = own.iter().chain([&plain]).collect();
        voices.retain(|name| exists(self.files(), &format!("songs/{name}.ogg")));
        for name in if voices.is_empty() { vec![&plain] } else { voices } {
            self.refer(origin, chart_place(chart, "needsVoices"), Wanted::Voices, name);
        }
    }

    fn follow_events(&mut self, origin: &Origin, events: &[ChartEvent], hides_gf: bool) {
        let mut seen = rustc_hash::FxHashSet::default();
        for ChartEvent { name, value1, value2, .. } in events {
            if !name.trim().is_empty() && seen.insert((name, "", "")) {
                self.refer(origin, Place::Quoted(name.clone()), Wanted::Event, name);
            }
            match name.as_str() {
                "Change Character" if seen.insert((name, value1, value2)) => {
                    let is_gf = ["gf", "girlfriend", "2"].contains(&&*value1.trim().to_lowercase());
                    if !(is_gf && hides_gf) {
                        self.follow_character(
                            origin,
                            Place::Quoted(value2.clone()),
                            value2,
                            !is_gf,
                        );
                    }
                }
                "Play Video" => {
                    _ = self.refer(origin, Place::Quoted(value1.clone()), Wanted::Video, value1)
                }
                _ => {}
            }
        }
    }

    /// Follows the names in the files that were found so far. Dialogue comes before its portraits.
    pub(super) fn follow_files(&mut self) {
        for kind in [Kind::Dialogue, Kind::Portrait, Kind::MenuCharacter, Kind::Character] {
            let files: Vec<_> =
                self.json_files(kind).map(|(file, it)| (file.clone(), it)).collect();
            for (file, value) in files {
                self.follow_file(
                    &Origin { file: &file, usage: &self.usage_of(&file) },
                    kind,
                    &value,
                );
            }
        }
    }

    fn follow_file(&mut self, origin: &Origin, kind: Kind, value: &Value) {
        for (at, line) in items(&value["dialogue"]).filter(|_| kind == Kind::Dialogue) {
            let place = Place::pointer(format!("/dialogue/{at}/portrait"));
            name(&line["portrait"]).map(|name| self.refer(origin, place, Wanted::Portrait, name));
        }
        let (Some(image), place) = (name(&value["image"]), Place::pointer("/image")) else {
            return;
        };
        let (folder, ending) = match (kind, &*data_type(self.files(), value)) {
            (Kind::Portrait, _) => ("dialogue/", "xml"),
            (Kind::MenuCharacter, _) => ("menucharacters/", "xml"),
            (Kind::Character, "SPARROW") => ("", "xml"),
            (Kind::Character, "PACKER") => ("", "txt"),
            (Kind::Character, "JSON") => ("", "json"),
            (Kind::Character, "GENERICXML") => {
                self.refer(origin, place, Wanted::Sheet, image);
                return;
            }
            (Kind::Character, "TEXTURE") => {
                self.refer(origin, place, Wanted::Atlas, &format!("{image}/Animation.json"));
                return;
            }
            _ => return,
        };
        self.refer_to_sheet(origin, place, Wanted::Sheet, &format!("{folder}{image}"), ending);
    }
}

pub struct Stage {
    pub is_pixel: bool,
    hides_gf: bool,
}

pub fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}

/// A string that is not empty.
pub fn name(value: &Value) -> Option<&str> {
    value.as_str().filter(|name| !name.is_empty())
}
