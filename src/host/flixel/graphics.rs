//! Images and the frames cut from them. Only their sizes are read, never their pixels.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::catalog;
use crate::host::model::parse_int;
use crate::host::{Definitions, Host, Obj, Outcome, Value};
use crate::project::{self, Atlas, File, Frame};

const GRAPHIC: &str = "flixel.graphics.FlxGraphic";
const FRAMES: &str = "flixel.graphics.frames.FlxFramesCollection";
const ATLAS_FRAMES: &str = "flixel.graphics.frames.FlxAtlasFrames";
const FRAME: &str = "flixel.graphics.frames.FlxFrame";

/// The size of an image that exists but cannot be measured.
const UNKNOWN_SIZE: [u32; 2] = [400, 400];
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
    /// For an atlas that is not at hand: its image's name. It makes up frames for any prefix.
    stands_in_for: Option<String>,
    by_prefix: RefCell<FxHashMap<String, Rc<[usize]>>>,
}

#[derive(Default)]
struct Cache {
    graphics: RefCell<FxHashMap<String, Option<Obj>>>,
    /// By the graphic's id, with a tile size or else 0 for its atlas.
    sheets: RefCell<FxHashMap<(u32, u32, u32), Obj>>,
}

fn plain_frame(name: String, [x, y, width, height]: [f64; 4]) -> Frame {
    Frame {
        name,
        region: [x, y, width, height],
        offset: [0.0; 2],
        size: [width, height],
        rotated: false,
    }
}

impl Sheet {
    pub fn of(sprite: &Obj) -> Option<Rc<Self>> {
        sprite.try_child("frames")?.native()
    }

    pub fn frames(&self) -> Ref<'_, [Frame]> {
        Ref::map(self.atlas.borrow(), |atlas| &atlas.frames[..])
    }

    pub fn is_stand_in(&self) -> bool {
        self.stands_in_for.is_some()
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
        let mut indices = match &self.stands_in_for {
            Some(image) => self.make_up_frames(image, prefix),
            None => (0..self.frames().len())
                .filter(|&i| self.frames()[i].name.starts_with(prefix))
                .collect(),
        };
        indices
            .sort_by_cached_key(|&index| self.number_of(index, prefix).unwrap_or(0).unsigned_abs());
        self.by_prefix.borrow_mut().entry(prefix.to_owned()).or_insert(indices.into()).clone()
    }

    fn make_up_frames(&self, image: &str, prefix: &str) -> Vec<usize> {
        let known = catalog::base_image(image, prefix);
        let ([width, height], count) =
            known.map_or((UNKNOWN_SIZE, 12), |known| (known.size, known.frames));
        let mut atlas = self.atlas.borrow_mut();
        let frames = &mut Arc::make_mut(&mut atlas).frames;
        let first = frames.len();
        let region = [0.0, 0.0, width.into(), height.into()];
        frames.extend((0..count).map(|number| plain_frame(format!("{prefix}{number:04}"), region)));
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
                None if project::is_base_asset(&key) => {
                    catalog::base_image(name, "").map_or(UNKNOWN_SIZE, |i| i.size)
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
        tile: [u32; 2],
        sheet: impl FnOnce() -> Option<Sheet>,
    ) -> Option<Obj> {
        let (cache, key) = (self.state::<Cache>(), (graphic.id(), tile[0], tile[1]));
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
        let (width, height) = (width.max(1), height.max(1));
        self.collection(FRAMES, graphic, [width, height], || {
            let count = |side, tile: u32| (graphic.int(side).unsigned_abs() / tile).max(1);
            let cells = (0..count("height", height))
                .flat_map(|row| (0..count("width", width)).map(move |column| (column, row)));
            let frame = |(column, row): (u32, u32)| {
                plain_frame(
                    String::new(),
                    [column * width, row * height, width, height].map(f64::from),
                )
            };
            let frames = cells.take(MAX_TILES).map(frame).collect();
            Some(Sheet {
                atlas: RefCell::new(Arc::new(Atlas { frames })),
                stands_in_for: None,
                by_prefix: RefCell::default(),
            })
        })
    }

    /// `Paths.getSparrowAtlas`, or `getPackerAtlas` for the extension `txt`.
    pub fn atlas(&self, name: &str, extension: &str) -> Option<Obj> {
        let graphic = self.image(name)?;
        self.collection(ATLAS_FRAMES, &graphic, [0, 0], || {
            let (files, key) = (self.files(), format!("images/{name}.{extension}"));
            let atlas = if extension == "txt" {
                files.packer_atlas(name)
            } else {
                files.sparrow_atlas(name)
            };
            match atlas {
                Some(Ok(atlas)) => Some(Sheet {
                    atlas: RefCell::new(atlas),
                    stands_in_for: None,
                    by_prefix: RefCell::default(),
                }),
                None if project::is_base_asset(&key) => Some(stand_in_sheet(name)),
                Some(Err(error)) => {
                    self.warn(format!("{error}; its frames are guessed"));
                    Some(stand_in_sheet(name))
                }
                None => {
                    self.warn(format!("{key} does not exist"));
                    None
                }
            }
        })
    }

    /// Frames for an atlas in a format that is not read: every prefix finds some.
    pub fn stand_in_atlas(&self, name: &str) -> Option<Obj> {
        let key = format!("images/{name}");
        let picture = || Picture::Image { name: name.to_owned(), file: None };
        let graphic = self.cached_graphic(&key, || self.graphic(&key, UNKNOWN_SIZE, picture()))?;
        self.collection(ATLAS_FRAMES, &graphic, [0, 0], || Some(stand_in_sheet(name)))
    }
}

fn stand_in_sheet(image: &str) -> Sheet {
    let atlas = RefCell::new(Arc::new(Atlas { frames: Vec::new() }));
    let sheet =
        Sheet { atlas, stands_in_for: Some(image.to_owned()), by_prefix: RefCell::default() };
    sheet.with_prefix("");
    sheet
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
