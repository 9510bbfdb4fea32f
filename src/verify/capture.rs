//! The walk over all that a player could see or hear at the end of a frame.

use rustc_hash::FxHashMap;

use crate::host::flixel::bar::BarColours;
use crate::host::flixel::sound::SOUND;
use crate::host::flixel::{BAR, BASIC, CAMERA, GROUP, SPRITE, SPRITE_GROUP, TEXT};
use crate::host::{FLX_G, Host, Kind, Obj, Value};

/// Groups can contain each other, and so can saved tables.
const MAX_DEPTH: usize = 12;
const MAX_READINGS: usize = 2_000_000;

/// The field of a reading that holds the name of the next one.
pub(super) const KEY: &str = "";

const SPRITE_FIELDS: [&str; 9] =
    ["visible", "x", "y", "angle", "alpha", "flipX", "flipY", "antialiasing", "blend"];
const TEXT_FIELDS: [&str; 11] = [
    "text",
    "size",
    "font",
    "alignment",
    "fieldWidth",
    "bold",
    "italic",
    "wordWrap",
    "borderStyle",
    "borderColor",
    "borderSize",
];
const BAR_FIELDS: [&str; 4] = ["value", "min", "max", "fillDirection"];
const CAMERA_FIELDS: [&str; 12] = [
    "visible", "zoom", "x", "y", "width", "height", "scaleX", "scaleY", "angle", "alpha", "color",
    "bgColor",
];
/// Each effect's strength, and what counts only while that is above 0.
const CAMERA_EFFECTS: [[&str; 2]; 3] = [
    ["_fxFlashAlpha", "_fxFlashColor"],
    ["_fxFadeAlpha", "_fxFadeColor"],
    ["_fxShakeDuration", "_fxShakeIntensity"],
];
const SONG_FIELDS: [&str; 12] = [
    "health",
    "songScore",
    "songMisses",
    "songHits",
    "combo",
    "songSpeed",
    "playbackRate",
    "defaultCamZoom",
    "camZooming",
    "cameraSpeed",
    "paused",
    "isDead",
];
const SWAP_FIELDS: [&str; 5] = ["hue", "saturation", "brightness", "daAlpha", "flash"];
const SOUND_FIELDS: [&str; 5] = ["name", "volume", "time", "pitch", "looped"];
const WINDOW_FIELDS: [&str; 8] =
    ["x", "y", "width", "height", "title", "fullscreen", "borderless", "opacity"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Category {
    Song,
    Group,
    SpriteGroup,
    Sprite,
    Text,
    Bar,
    Camera,
    Sound,
    Window,
    Mouse,
    Preferences,
    Save,
}

impl Category {
    fn of_member(object: &Obj) -> Option<Self> {
        let categories = [
            (SPRITE_GROUP, Self::SpriteGroup),
            (GROUP, Self::Group),
            (TEXT, Self::Text),
            (BAR, Self::Bar),
            (SPRITE, Self::Sprite),
        ];
        categories.into_iter().find(|(class, _)| object.is_a(class)).map(|(_, category)| category)
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Group | Self::SpriteGroup | Self::Sprite | Self::Text | Self::Bar)
    }
}

/// Objects that the engine makes on first use. Every run asks for them at the same moment,
/// so that object ids repeat.
pub(super) struct LazyObjects([(Option<Obj>, Category); 3]);

impl LazyObjects {
    pub fn of(host: &Host) -> Self {
        let mouse = host.get(&host.class(FLX_G), "mouse").and_then(|mouse| mouse.object());
        Self([
            (host.window().ok(), Category::Window),
            (mouse.ok(), Category::Mouse),
            (Some(host.prefs()), Category::Preferences),
        ])
    }
}

/// Takes what a capture reads.
pub(super) trait Sink: Default {
    fn clear(&mut self);

    /// The number of readings.
    fn count(&self) -> usize;

    /// `value` is no object and no function.
    fn note(&mut self, field: &'static str, value: &Value);

    /// The readings since the last object belong to this one. `layer` is the place of the first
    /// camera that draws it.
    fn close(&mut self, object: &Obj, category: Category, layer: usize);
}

#[derive(Default)]
pub(super) struct Capture<N> {
    sink: N,
    cameras: Vec<Obj>,
    /// The layer of the member that is being read.
    layer: usize,
    /// By the address of a class's path.
    categories: FxHashMap<usize, Option<Category>>,
    public_fields: FxHashMap<usize, std::rc::Rc<[&'static str]>>,
}

impl<N: Sink> Capture<N> {
    fn reset(&mut self, host: &Host) {
        self.sink.clear();
        self.layer = 0;
        let list = host.class(FLX_G).try_child("cameras").and_then(|all| all.try_child("list"));
        self.cameras = list.map(|list| list.objects()).unwrap_or_default();
    }

    pub fn capture(&mut self, host: &Host, lazy_objects: &LazyObjects) -> &mut N {
        self.reset(host);
        let game = host.game().ok();
        let is_dead = game.as_ref().is_some_and(|game| game.flag("isDead"));
        game.iter().filter(|_| !is_dead).for_each(|game| self.add(game, Category::Song));
        let states = std::iter::successors(host.current_state().ok(), |s| s.try_child("subState"));
        for state in states.take(MAX_DEPTH) {
            if state.flag("persistentDraw") || state.lacks("subState") {
                self.add_members(&state, 0);
            }
        }
        // The game-over screen is on the first camera alone.
        for camera in self.cameras.clone().iter().take(if is_dead { 1 } else { usize::MAX }) {
            self.add(camera, Category::Camera);
        }
        playing_sounds(host).iter().for_each(|sound| self.add(sound, Category::Sound));
        for (object, category) in &lazy_objects.0 {
            object.iter().for_each(|object| self.add(object, *category));
        }
        let saves = host.saves().into_iter().filter(|(_, data)| !data.entries().is_empty());
        saves.for_each(|(_, data)| self.add(&data, Category::Save));
        &mut self.sink
    }

    /// The readings of one object, in the middle of a frame.
    pub fn capture_one(&mut self, host: &Host, object: &Obj, category: Category) -> &N {
        self.reset(host);
        self.add(object, category);
        &self.sink
    }

    fn add_members(&mut self, group: &Obj, depth: usize) {
        let Some(members) = group.try_child("members").filter(|_| depth < MAX_DEPTH) else {
            return;
        };
        let (items, mut index) = (members.items(), 0);
        while let Some(item) = items.get(index) {
            match item.as_object() {
                Some(member) if member.flag("exists") => self.add_member(member, depth),
                _ => index += members.run_length(index) - 1,
            }
            index += 1;
        }
    }

    fn add_member(&mut self, member: &Obj, depth: usize) {
        let class = member.shape().path.as_ptr() as usize;
        let category = *self.categories.entry(class).or_insert_with(|| Category::of_member(member));
        let Some(category) = category.filter(|_| self.sink.count() < MAX_READINGS) else { return };
        let inherited = self.layer;
        self.add(member, category);
        match category {
            Category::Group => self.add_members(member, depth + 1),
            Category::SpriteGroup => {
                member.try_child("group").iter().for_each(|it| self.add_members(it, depth + 1))
            }
            _ => {}
        }
        self.layer = inherited;
    }

    fn add(&mut self, object: &Obj, category: Category) {
        match category {
            Category::Song => {
                self.fields(object, &SONG_FIELDS);
                self.point(object, ["camFollow", "camFollow.x", "camFollow.y"]);
            }
            Category::Group | Category::SpriteGroup => {
                self.fields(object, &["visible"]);
                self.drawing_cameras(object);
            }
            Category::Sprite => {
                self.picture(object);
                self.sprite(object);
            }
            Category::Text => {
                self.fields(object, &TEXT_FIELDS);
                self.sprite(object);
            }
            Category::Bar => self.bar(object),
            Category::Camera => self.camera(object),
            Category::Sound => self.fields(object, &SOUND_FIELDS),
            Category::Window => self.fields(object, &WINDOW_FIELDS),
            Category::Mouse => self.fields(object, &["visible"]),
            Category::Preferences => self.all_fields(object, MAX_DEPTH),
            Category::Save => self.value("data", &object.into(), 0),
        }
        self.sink.close(object, category, self.layer);
    }

    #[inline(always)]
    fn push(&mut self, field: &'static str, value: impl Into<Value>) {
        self.sink.note(field, &value.into());
    }

    /// Inlined so that the names stay literals, whose slots are quick to find.
    #[inline(always)]
    fn fields<const COUNT: usize>(&mut self, object: &Obj, fields: &[&'static str; COUNT]) {
        for field in fields {
            self.field(object, field, 0);
        }
    }

    /// Takes a point's field, and the names of its two readings.
    #[inline(always)]
    fn point(&mut self, object: &Obj, [field, x, y]: [&'static str; 3]) {
        match object.read(field, |point| point.as_object().map(Obj::xy)) {
            Some(point) => {
                self.push(x, point.0);
                self.push(y, point.1);
            }
            None => [x, y].into_iter().for_each(|field| self.push(field, ())),
        }
    }

    fn picture(&mut self, sprite: &Obj) {
        self.push("graphic", sprite.try_child("graphic").map(|graphic| graphic.field("key")));
        let controller = sprite.try_child("animation");
        let playing = controller.as_ref().and_then(|controller| controller.try_child("_curAnim"));
        self.push("animation.name", playing.map(|animation| animation.field("name")));
        self.push("animation.frameIndex", controller.map(|it| it.field("frameIndex")));
        self.fields(sprite, &["frameWidth", "frameHeight"]);
        self.point(sprite, ["origin", "origin.x", "origin.y"]);
    }

    fn sprite(&mut self, sprite: &Obj) {
        self.fields(sprite, &SPRITE_FIELDS);
        // Flixel ignores the alpha of a tint.
        self.push("color", sprite.int("color") & 0xFF_FFFF);
        self.point(sprite, ["scale", "scale.x", "scale.y"]);
        self.point(sprite, ["offset", "offset.x", "offset.y"]);
        self.point(sprite, ["scrollFactor", "scrollFactor.x", "scrollFactor.y"]);
        self.drawing_cameras(sprite);
        // An arrow's own shader only holds what its `colorSwap` says.
        let swap = sprite.try_child("colorSwap");
        swap.iter().for_each(|swap| self.fields(swap, &SWAP_FIELDS));
        match swap.is_some_and(|swap| swap.field("shader") == sprite.field("shader")) {
            true => self.fields(sprite, &["clipRect"]),
            false => self.fields(sprite, &["clipRect", "shader"]),
        }
        // The multipliers only mirror `color` and `alpha`.
        let Some(transform) = sprite.try_child("colorTransform") else { return };
        for field in ["redOffset", "greenOffset", "blueOffset", "alphaOffset"] {
            let offset = transform.num(field);
            if offset != 0.0 {
                self.push(field, offset);
            }
        }
    }

    fn bar(&mut self, bar: &Obj) {
        let [empty, filled] = bar.native::<BarColours>().map_or([0; 2], |colours| colours.0.get());
        self.push("emptyColor", empty);
        self.push("fillColor", filled);
        self.fields(bar, &BAR_FIELDS);
        self.sprite(bar);
    }

    /// Cameras count by their place in the game's list. None means those of the parent.
    fn drawing_cameras(&mut self, object: &Obj) {
        let Some(own) = object.try_child("_cameras") else { return self.push("camera", ()) };
        for camera in own.items().iter().rev() {
            let place = self.cameras.iter().position(|known| Some(known) == camera.as_object());
            self.layer = place.unwrap_or(usize::MAX);
            self.push("camera", place.map_or(-1.0, |place| place as f64));
        }
    }

    fn camera(&mut self, camera: &Obj) {
        self.fields(camera, &CAMERA_FIELDS);
        self.point(camera, ["scroll", "scroll.x", "scroll.y"]);
        for [strength, detail] in CAMERA_EFFECTS {
            self.push(strength, camera.num(strength).max(0.0));
            self.push(detail, (camera.num(strength) > 0.0).then(|| camera.field(detail)));
        }
        self.fields(camera, &["filters"]);
    }

    #[inline(always)]
    fn field(&mut self, object: &Obj, field: &'static str, depth: usize) {
        object.read(
            field,
            #[inline(always)]
            |value| self.value(field, value, depth),
        );
    }

    #[inline(always)]
    fn value(&mut self, field: &'static str, value: &Value, depth: usize) {
        match value {
            Value::Object(object) => self.contents(field, object, depth + 1),
            Value::Function(_) => self.push(field, a_function()),
            plain => self.sink.note(field, plain),
        }
    }

    #[inline(never)]
    fn contents(&mut self, field: &'static str, object: &Obj, depth: usize) {
        match object.kind() {
            _ if depth > MAX_DEPTH || self.sink.count() > MAX_READINGS => {}
            Kind::EnumValue => self.push(field, object.enum_name()),
            Kind::Array => {
                object.items().iter().for_each(|item| self.value(field, item, depth));
            }
            Kind::Map | Kind::Anonymous => {
                let mut entries = object.entries();
                entries.sort_by(|a, b| a.0.cmp(&b.0));
                for (key, entry) in entries {
                    self.push(KEY, key);
                    self.value(field, &entry, depth);
                }
            }
            Kind::Instance => {
                self.push(field, ());
                self.all_fields(object, depth);
            }
            Kind::Class => self.push(field, object.shape().path),
        }
    }

    fn all_fields(&mut self, object: &Obj, depth: usize) {
        let class = object.shape().path.as_ptr() as usize;
        let fields =
            self.public_fields.entry(class).or_insert_with(|| public_fields(object)).clone();
        fields.iter().for_each(|field| self.field(object, field, depth));
    }
}

/// Of a shader, a filter or the like. An object of the stage is compared where it is drawn.
fn public_fields(object: &Obj) -> std::rc::Rc<[&'static str]> {
    const SHADER_BASES: [&str; 2] = ["openfl.display.Shader", "openfl.display.GraphicsShader"];
    if [BASIC, CAMERA, SOUND].iter().any(|class| object.is_a(class)) {
        return [].into();
    }
    let members = object.shape().members().filter(|member| member.is_field() && !member.private);
    let is_plumbing =
        |owner, name| SHADER_BASES.contains(&owner) && !matches!(name, "data" | "glFragmentSource");
    members.filter(|m| !is_plumbing(m.owner, m.name)).map(|member| member.name).collect()
}

/// In an order that does not depend on which script started one first.
fn playing_sounds(host: &Host) -> Vec<Obj> {
    let list = host.sounds().and_then(|sounds| sounds.child("list")?.child("members"));
    let mut sounds = list.map(|list| list.objects()).unwrap_or_default();
    sounds.extend(host.music());
    sounds.retain(|sound| sound.flag("playing"));
    sounds.sort_by(|a, b| {
        let by = |field| a.num(field).total_cmp(&b.num(field));
        a.text("name").cmp(&b.text("name")).then_with(|| by("time")).then_with(|| by("volume"))
    });
    sounds
}

#[cold]
fn a_function() -> Value {
    "a function".into()
}
