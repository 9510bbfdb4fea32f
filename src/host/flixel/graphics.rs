//! Images and the frames cut from them. Only their sizes are read, never their pixels.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::catalog;
use crate::host::model::parse_int;
use crate::host::{Definitions, Host, Obj, Outcome, Thrown, Value};
use crate::project::{Atlas, File, Frame};

const GRAPHIC: &str = "flixel.graphics.FlxGraphic";
const FRAMES: &str = "flixel.graphics.frames.FlxFramesCollection";
const ATLAS_FRAMES: &str = "flixel.graphics.frames.FlxAtlasFrames";
const FRAME: &str = "flixel.graphics.frames.FlxFrame";

/// The size of an image that exists but cannot be measured.
const UNKNOWN_SIZE: [u32; 2] = [400, 400];
const MADE_UP_FRAMES: usize = 12;
const MAX_TILES: usize = 100_000;

/// What a `FlxGraphic` shows.
pub enum Picture {
    /// `file` is `None` for a base-game image that is not at hand.
    Image {
        name: String,
        file: Option<File>,
    },
    Solid(i32),
    /// The logo that Flixel draws for a sprite that has no graphic.
    Placeholder,
}

/// The frames of a `FlxFramesCollection`.
pub struct Sheet {
    atlas: RefCell<Arc<Atlas>>,
    source: Source,
    by_prefix: RefCell<FxHashMap<String, Rc<[usize]>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    File,
    /// A base-game atlas. The catalog has its frames' names and sizes, but not their places.
    Catalog,
    /// An atlas in a format that is not read. Every prefix finds some made-up frames.
    Unread,
}

/// How a graphic is cut into frames.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cut {
    Atlas,
    Grid([u32; 2]),
}

#[derive(Default)]
struct Cache {
    graphics: RefCell<FxHashMap<String, Option<Obj>>>,
    /// By the graphic's id.
    sheets: RefCell<FxHashMap<(u32, Cut), Obj>>,
}

fn plain_frame(name: String, [x, y, width, height]: [f64; 4]) -> Frame {
    Frame { name, region: [x, y, width, height], size: [width, height], ..Frame::default() }
}

impl Sheet {
    pub fn of(sprite: &Obj) -> Option<Rc<Self>> {
        sprite.try_child("frames")?.native()
    }

    pub fn frames(&self) -> Ref<'_, [Frame]> {
        Ref::map(self.atlas.borrow(), |atlas| &atlas.frames[..])
    }

    fn new(atlas: Arc<Atlas>, source: Source) -> Self {
        Self { atlas: atlas.into(), source, by_prefix: RefCell::default() }
    }

    fn of_frames(frames: Vec<Frame>, source: Source) -> Self {
        Self::new(Arc::new(Atlas { frames }), source)
    }

    /// Whether the frames' places in the image are unknown.
    pub fn is_stand_in(&self) -> bool {
        self.source != Source::File
    }

    pub(super) fn makes_up_frames(&self) -> bool {
        self.source == Source::Unread
    }

    /// The number in a frame's name after `prefix`.
    pub(super) fn number_of(&self, index: usize, prefix: &str) -> Option<i32> {
        parse_int(self.frames().get(index)?.name.strip_prefix(prefix)?)
    }

    /// The frames whose names start with `prefix`, by their numbers.
    pub fn with_prefix(&self, prefix: &str) -> Rc<[usize]> {
        if let Some(known) = self.by_prefix.borrow().get(prefix) {
            return known.clone();
        }
        let mut indices = match self.source {
            Source::Unread => self.make_up_frames(prefix),
            _ => (0..self.frames().len())
                .filter(|&i| self.frames()[i].name.starts_with(prefix))
                .collect(),
        };
        indices
            .sort_by_cached_key(|&index| self.number_of(index, prefix).unwrap_or(0).unsigned_abs());
        self.by_prefix.borrow_mut().entry(prefix.to_owned()).or_insert(indices.into()).clone()
    }

    fn make_up_frames(&self, prefix: &str) -> Vec<usize> {
        let [width, height] = UNKNOWN_SIZE;
        let mut atlas = self.atlas.borrow_mut();
        let frames = &mut Arc::make_mut(&mut atlas).frames;
        let first = frames.len();
        let region = [0.0, 0.0, width.into(), height.into()];
        frames.extend(
            (0..MADE_UP_FRAMES).map(|number| plain_frame(format!("{prefix}{number:04}"), region)),
        );
        (first..frames.len()).collect()
    }
}

impl Host {
    fn graphic(&self, key: &str, [width, height]: [u32; 2], picture: Picture) -> Option<Obj> {
        let graphic = self.allocate(GRAPHIC).ok()?;
        graphic.store("key", key);
        graphic.store("width", f64::from(width));
        graphic.store("height", f64::from(height));
        graphic.set_native(Rc::new(picture));
        Some(graphic)
    }

    fn cached_graphic(&self, key: &str, make: impl FnOnce() -> Option<Obj>) -> Option<Obj> {
        let cache = self.state::<Cache>();
        let known = cache.graphics.borrow().get(key).cloned();
        known.unwrap_or_else(|| {
            let graphic = make();
            cache.graphics.borrow_mut().insert(key.to_owned(), graphic.clone());
            graphic
        })
    }

    /// `images/<name>.png`, if the mod or the game has it.
    pub fn find_image(&self, name: &str) -> Option<Obj> {
        let key = format!("images/{name}.png");
        self.cached_graphic(&key, || {
            let files = self.files();
            let file = files.find_asset(&key).inspect(|file| self.note_letter_case(file));
            let size = match files.image_size(name) {
                Some(Ok(size)) => size,
                Some(Err(error)) => {
                    self.warn(format!("{error}; its size is guessed"));
                    UNKNOWN_SIZE
                }
                None if self.files().has_base_asset(&key) => {
                    catalog::base_image_size(name).unwrap_or(UNKNOWN_SIZE)
                }
                None => return None,
            };
            let path = file.as_ref().map_or(format!("assets/{key}"), |file| file.path.clone());
            self.graphic(&path, size, Picture::Image { name: name.to_owned(), file })
        })
    }

    /// `Paths.image`.
    pub fn image(&self, name: &str) -> Option<Obj> {
        let graphic = self.find_image(name);
        // A nil image name arrives as '0', and is the usual way to ask for none.
        if graphic.is_none() && !matches!(name, "0" | "") {
            self.warn(format!("images/{name}.png does not exist"));
        }
        graphic
    }

    pub(super) fn solid_graphic(&self, size: [u32; 2], colour: i32) -> Option<Obj> {
        let key = format!("{}x{}:{colour}", size[0], size[1]);
        self.cached_graphic(&key, || self.graphic(&key, size, Picture::Solid(colour)))
    }

    pub(super) fn placeholder_graphic(&self) -> Option<Obj> {
        let key = "flixel/images/logo/default.png";
        self.cached_graphic(key, || self.graphic(key, [16, 16], Picture::Placeholder))
    }

    /// What Flixel makes of a `FlxGraphicAsset`. A path is looked for in the game's own assets only.
    pub(super) fn resolve_graphic(&self, asset: &Value) -> Option<Obj> {
        let Some(path) = asset.as_str() else { return asset.instance_of(GRAPHIC) };
        let name = path.split_once("images/").and_then(|(_, name)| name.strip_suffix(".png"));
        name.filter(|_| path.contains("assets/")).and_then(|name| self.find_image(name)).or_else(
            || {
                self.warn(format!("'{path}' is no graphic: pass what Paths.image gives"));
                None
            },
        )
    }

    fn collection(
        &self,
        class: &str,
        graphic: &Obj,
        cut: Cut,
        sheet: impl FnOnce() -> Option<Sheet>,
    ) -> Option<Obj> {
        let (cache, key) = (self.state::<Cache>(), (graphic.id(), cut));
        let known = cache.sheets.borrow().get(&key).cloned();
        known.or_else(|| {
            let frames = self.allocate(class).ok()?;
            frames.store("parent", graphic);
            frames.set_native(Rc::new(sheet()?));
            cache.sheets.borrow_mut().insert(key, frames.clone());
            Some(frames)
        })
    }

    /// A graphic cut into a grid.
    pub(super) fn tiles(&self, graphic: &Obj, width: u32, height: u32) -> Option<Obj> {
        self.collection(FRAMES, graphic, Cut::Grid([width, height]), || {
            let count = |side, tile: u32| (graphic.int(side).unsigned_abs() / tile.max(1)).max(1);
            let cells = (0..count("height", height))
                .flat_map(|row| (0..count("width", width)).map(move |column| (column, row)));
            let frame = |(column, row): (u32, u32)| {
                plain_frame(
                    String::new(),
                    [column * width, row * height, width, height].map(f64::from),
                )
            };
            Some(Sheet::of_frames(cells.take(MAX_TILES).map(frame).collect(), Source::File))
        })
    }

    /// `Paths.getSparrowAtlas`, or `getPackerAtlas` for the extension `txt`.
    ///
    /// A missing image gives null, and a missing or broken XML file throws. Flixel caches the
    /// collection before it reads the file, so only the first call throws: later ones get no frames.
    pub fn atlas(&self, name: &str, extension: &str) -> Outcome<Option<Obj>> {
        let Some(graphic) = self.image(name) else { return Ok(None) };
        let mut failure = None;
        let frames = self.collection(ATLAS_FRAMES, &graphic, Cut::Atlas, || {
            Some(self.read_atlas(name, extension).unwrap_or_else(|cause| {
                failure = Some(cause);
                Sheet::of_frames(Vec::new(), Source::File)
            }))
        });
        match failure {
            Some(cause) if extension == "xml" => return Err(Thrown::exception(cause)),
            // The Packer reader accepts any text.
            Some(cause) => self.warn(cause),
            None => {}
        }
        Ok(frames)
    }

    fn read_atlas(&self, name: &str, extension: &str) -> Result<Sheet, String> {
        let files = self.files();
        let in_file =
            if extension == "txt" { files.packer_atlas(name) } else { files.sparrow_atlas(name) };
        if let Some(atlas) = in_file {
            return atlas
                .map(|atlas| Sheet::new(atlas, Source::File))
                .map_err(|error| error.to_string());
        }
        let frames: Vec<_> = catalog::base_frames(name, extension)
            .into_iter()
            .map(|frame| plain_frame(frame.name, [0.0, 0.0, frame.size[0], frame.size[1]]))
            .collect();
        if frames.is_empty() {
            return Err(format!("images/{name}.{extension} does not exist"));
        }
        Ok(Sheet::of_frames(frames, Source::Catalog))
    }

    fn require_asset(&self, key: &str) -> Outcome {
        if self.has_asset(key) {
            Ok(())
        } else {
            Err(Thrown::exception(format!("{key} does not exist")))
        }
    }

    /// `Paths.getXMLAtlas` or `getJSONAtlas`, by the extension.
    pub fn texture_packer_atlas(&self, name: &str, extension: &str) -> Outcome<Option<Obj>> {
        if self.image(name).is_none() {
            return Ok(None);
        }
        self.require_asset(&format!("images/{name}.{extension}"))?;
        Ok(self.unread_atlas(name))
    }

    /// `AtlasFrameMaker.construct`, for a folder that Adobe Animate exported.
    pub fn animate_atlas(&self, name: &str) -> Outcome<Option<Obj>> {
        if self.has_asset(&format!("images/{name}/spritemap1.json")) {
            self.warn(format!("images/{name} gives no frames: the game reads only spritemap.json, as Adobe Animate 2018 exports it"));
            return Ok(None);
        }
        self.require_asset(&format!("images/{name}/Animation.json"))?;
        self.require_asset(&format!("images/{name}/spritemap.json"))?;
        Ok(self.unread_atlas(name))
    }

    fn unread_atlas(&self, name: &str) -> Option<Obj> {
        let key = format!("images/{name}");
        let picture = || Picture::Image { name: name.to_owned(), file: None };
        let graphic = self.cached_graphic(&key, || self.graphic(&key, UNKNOWN_SIZE, picture()))?;
        self.collection(ATLAS_FRAMES, &graphic, Cut::Atlas, || {
            let sheet = Sheet::of_frames(Vec::new(), Source::Unread);
            // A sprite shows the first frame before it has any animation.
            sheet.with_prefix("");
            Some(sheet)
        })
    }
}

/// The `FlxFrame` objects of a collection, made when a script first asks for one.
pub(super) fn frame_objects(host: &Host, collection: &Obj) -> Outcome<Obj> {
    let list = collection.try_child("frames").unwrap_or_else(|| host.array([]));
    collection.store("frames", &list);
    let Some(sheet) = collection.native::<Sheet>() else { return Ok(list) };
    for frame in sheet.frames().iter().skip(list.len()) {
        let object = host.allocate(FRAME)?;
        object.store("name", Some(frame.name.as_str()).filter(|name| !name.is_empty()));
        object.store("parent", collection.field("parent"));
        object.store("flipX", frame.flipped[0]);
        object.store("flipY", frame.flipped[1]);
        object.store("sourceSize", host.point(frame.size[0], frame.size[1])?);
        object.store("offset", host.point(frame.offset[0], frame.offset[1])?);
        let region = host.allocate("flixel.math.FlxRect")?;
        ["x", "y", "width", "height"]
            .into_iter()
            .zip(frame.region)
            .for_each(|(f, v)| region.store(f, v));
        object.store("frame", region);
        list.push(object);
    }
    Ok(list)
}

fn index_by_name(collection: &Obj, name: &str) -> Option<usize> {
    collection.native::<Sheet>()?.frames().iter().position(|frame| frame.name == name)
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(GRAPHIC)
        .no_effect(&["destroy", "dump", "undump", "incrementUseCount", "decrementUseCount"])
        .getter("isLoaded", |_, _| Ok(true))
        // Stands in for the BitmapData, of which scripts use the size.
        .getter("bitmap", |_, this| Ok(this.clone()))
        .getter("imageFrame", |host, this| {
            Ok(host.tiles(this, this.int("width") as u32, this.int("height") as u32))
        });
    classes
        .class(FRAMES)
        .getter("frames", frame_objects)
        .getter("numFrames", |_, this| {
            Ok(this.native::<Sheet>().map_or(0, |sheet| sheet.frames().len()))
        })
        .method("exists", |_, this, args| Ok(index_by_name(this, args.str(0)).is_some()))
        .method("getIndexByName", |_, this, args| {
            Ok(index_by_name(this, args.str(0)).map_or(-1, |i| i as i32))
        })
        .method("getByIndex", |host, this, args| {
            Ok(frame_objects(host, this)?.item(args.int(0) as usize))
        })
        .method("getByName", |host, this, args| {
            let frames = frame_objects(host, this)?;
            Ok(index_by_name(this, args.str(0)).map(|index| frames.item(index)))
        });
}
