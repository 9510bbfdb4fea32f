//! A frame as a list: what each camera draws, who made it, and why an object cannot be seen.

mod hidden;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tiny_skia::Rect;

use super::camera::View;
use super::canvas::Canvas;
use super::coverage::{Coverage, Sight};
use super::{Renderer, Scene, point, sprite};
use crate::host::flixel::graphics::Picture;
use crate::host::flixel::sprite::frame_size;
use crate::host::flixel::{Member, SPRITE, SUBSTATE, TEXT, default_camera, members_of};
use crate::host::{Deed, Host, NOTE, Obj, Writer};
use crate::source::clip;
pub use hidden::{Hidden, Reason};

const MAX_TEXT_LETTERS: usize = 200;

#[derive(Serialize)]
pub struct Listing {
    pub time: f64,
    pub song_time: f64,
    /// From the lowest up.
    pub cameras: Vec<Camera>,
    /// What scripts made or removed, and no camera draws.
    pub not_drawn: Vec<Entry>,
    /// The tags that scripts have destroyed.
    pub destroyed: Vec<Destroyed>,
}

#[derive(Serialize)]
pub struct Camera {
    pub name: Option<String>,
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
    pub alpha: f64,
    pub made_by: Option<Writer>,
    pub moved_by: Vec<Writer>,
    pub hidden: Option<Hidden>,
    /// From the back to the front.
    pub objects: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    pub name: Option<String>,
    pub class: &'static str,
    pub image: Option<String>,
    pub text: Option<String>,
    pub x: f64,
    pub y: f64,
    /// With its scale, and without the camera's zoom.
    pub width: f64,
    pub height: f64,
    pub alpha: f64,
    /// The upright box around it on the screen: left, top, width and height.
    pub screen: Option<[f32; 4]>,
    pub made_by: Option<Writer>,
    pub moved_by: Vec<Writer>,
    pub hidden: Option<Hidden>,
}

#[derive(Serialize)]
pub struct Destroyed {
    pub name: String,
    pub by: Writer,
}

struct Lister<'a> {
    host: &'a Host,
    names: FxHashMap<u32, String>,
}

fn is_destroyed(object: &Obj) -> bool {
    object.lacks(if object.is_a(SPRITE) { "scale" } else { "members" })
}

fn picture_of(sprite: &Obj) -> Option<std::rc::Rc<Picture>> {
    sprite.try_child("frames")?.try_child("parent")?.native()
}

impl Lister<'_> {
    fn name(&self, object: &Obj) -> Option<String> {
        self.names.get(&object.id()).cloned()
    }

    /// The first of these fields that a script or an event wrote last.
    fn writer_of(&self, object: &Obj, fields: &[&'static str]) -> Option<Writer> {
        fields.iter().find_map(|field| self.host.who(Deed::Wrote(field), object))
    }

    /// The line that made an object also gives it its first place, which is no move.
    fn mover(&self, object: &Obj, axis: &'static str) -> Option<Writer> {
        let made_by = self.host.who(Deed::Made, object);
        self.writer_of(object, &[axis]).filter(|writer| Some(writer) != made_by.as_ref())
    }

    /// Who last moved it across, and who last moved it up or down.
    fn moved_by(&self, object: &Obj) -> Vec<Writer> {
        let mut writers: Vec<_> =
            ["x", "y"].iter().filter_map(|it| self.mover(object, it)).collect();
        writers.dedup();
        writers
    }

    fn entry(&self, object: &Obj, screen: Option<Rect>, hidden: Option<Hidden>) -> Entry {
        let is_text = object.is_a(TEXT);
        let size = if is_text { self.host.lay_out(object).size } else { frame_size(object) };
        let scale = point(object, "scale").unwrap_or((1.0, 1.0));
        let number = |field| object.field(field).as_number().unwrap_or_default();
        Entry {
            name: self.name(object),
            class: object.shape().short_name(),
            image: picture_of(object).and_then(|picture| match &*picture {
                Picture::Image { name, .. } => Some(name.clone()),
                _ => None,
            }),
            text: is_text.then(|| clip(&object.text("text"), MAX_TEXT_LETTERS).into()),
            x: number("x"),
            y: number("y"),
            width: (size.0 * f64::from(scale.0.abs())).max(0.0).round(),
            height: (size.1 * f64::from(scale.1.abs())).max(0.0).round(),
            alpha: object.field("alpha").as_number().unwrap_or(1.0),
            screen: screen.map(|it| [it.x(), it.y(), it.width(), it.height()].map(f32::round)),
            made_by: self.host.who(Deed::Made, object),
            moved_by: self.moved_by(object),
            hidden,
        }
    }

    /// Leaves out what was destroyed, and the spare sprites that the engine keeps for later.
    fn is_listed(&self, object: &Obj) -> bool {
        let is_spare = || {
            !object.flag("exists")
                && [Deed::Made, Deed::Wrote("exists")]
                    .iter()
                    .all(|deed| self.host.who(*deed, object).is_none())
        };
        !is_destroyed(object) && !is_spare()
    }

    /// Adds a camera's layers to the coverage. `layers` has those of the cameras above it.
    fn camera(
        &self,
        scene: &mut Scene,
        layers: &mut Vec<Hidden>,
        camera: &Obj,
        members: &[&Member],
    ) -> Camera {
        let view = View::placed(camera);
        let hidden = self.why_camera_hidden(camera, view.as_ref());
        let shown = view.as_ref().filter(|_| hidden.is_none());
        let mut begin = |scene: &mut Scene, cover| {
            scene.canvas.coverage().into_iter().for_each(|it| it.begin(layers.len() as u32));
            layers.push(cover);
        };
        if let Some(view) = shown {
            begin(scene, self.covered_by_effect(camera));
            view.draw_effects(scene);
        }
        let mut objects = Vec::new();
        for member in members.iter().rev() {
            let object = &member.object;
            let layout = object.is_a(TEXT).then(|| self.host.lay_out(object));
            let placed = view.as_ref().and_then(|it| sprite::place(it, object, layout.as_ref()));
            let why_hidden = self.why_switched_off(member).or_else(|| match shown {
                None => Some(Hidden::with_its_camera()),
                Some(_) if object.is_a(SUBSTATE) => None,
                Some(_) => self.why_out_of_sight(object, placed.as_ref()),
            });
            let mut sight = Sight::Seen;
            if let Some(view) = shown.filter(|_| why_hidden.is_none()) {
                begin(scene, self.covered_by(object));
                // A note passes over its receptor too briefly to be called a cover.
                scene
                    .canvas
                    .coverage()
                    .into_iter()
                    .filter(|_| object.is_a(NOTE))
                    .for_each(Coverage::doubt);
                view.draw_object(scene, object);
                if !scene.canvas.is_exhausted() {
                    sight = scene.canvas.coverage().map_or(sight, |coverage| coverage.sight());
                }
            }
            let entry = self.entry(object, placed.and_then(|it| it.bounds()), why_hidden);
            objects.push((entry, sight, object));
        }
        if let Some(view) = shown {
            begin(scene, self.covered_by_background(camera));
            view.draw_background(scene);
        }
        let finish = |(entry, sight, object): (Entry, Sight, &Obj)| {
            let hidden = entry.hidden.clone().or_else(|| match sight {
                Sight::CoveredBy(layer) => layers.get(layer as usize).cloned(),
                Sight::Blank => Some(self.blank(object)),
                Sight::Seen => hidden::without_image(object),
            });
            Entry { hidden, ..entry }
        };
        Camera {
            name: self.name(camera),
            x: camera.num("x"),
            y: camera.num("y"),
            zoom: camera.num("zoom"),
            alpha: camera.num("alpha"),
            made_by: self.host.who(Deed::Made, camera),
            moved_by: self.moved_by(camera),
            hidden,
            objects: objects.into_iter().rev().map(finish).collect(),
        }
    }

    /// What scripts made or removed, and is in no state. A group stands for its members.
    fn outside_states(&self, members: &[Member]) -> Vec<Entry> {
        let mut skipped: FxHashSet<_> = members.iter().map(|it| it.object.id()).collect();
        let mut objects = self.host.objects_after(0);
        objects.retain(|object| {
            let is_drawable = object.is_a(SPRITE) || members_of(object).is_some();
            is_drawable
                && !skipped.contains(&object.id())
                && !object.is_a(NOTE)
                && [Deed::Made, Deed::Removed].iter().any(|it| self.host.who(*it, object).is_some())
                && !is_destroyed(object)
        });
        for group in &objects {
            let inner = members_of(group).map(|list| list.objects()).unwrap_or_default();
            skipped.extend(inner.iter().chain(&group.try_child("group")).map(Obj::id));
        }
        // An empty group shows nothing wherever it is.
        let is_empty = |object: &Obj| members_of(object).is_some_and(|list| list.len() == 0);
        let listed = objects.iter().rev().filter(|it| !skipped.contains(&it.id()) && !is_empty(it));
        listed.map(|object| self.entry(object, None, Some(self.why_outside(object)))).collect()
    }
}

impl Renderer {
    /// The screen as it is after the host's latest frame. Writers are known only if the host keeps a history.
    pub fn list(&mut self, host: &Host) -> Listing {
        let mut lister = Lister { host, names: host.names() };
        if let Ok(camera) = default_camera(host) {
            lister.names.entry(camera.id()).or_insert("FlxG.camera".into());
        }
        let (members, all_cameras) = (host.members_of_states(), host.all_cameras());
        let mut by_camera: FxHashMap<u32, Vec<&Member>> = FxHashMap::default();
        let mut not_drawn = Vec::new();
        let is_listed = |member: &&Member| !member.is_group && lister.is_listed(&member.object);
        for member in members.iter().filter(is_listed) {
            let mut cameras = member.cameras.objects();
            cameras.retain(|camera| all_cameras.contains(camera));
            cameras
                .iter()
                .for_each(|camera| by_camera.entry(camera.id()).or_default().push(member));
            if cameras.is_empty() {
                not_drawn.push(lister.entry(&member.object, None, Some(Hidden::without_camera())));
            }
        }
        not_drawn.extend(lister.outside_states(&members));
        let mut scene = Scene {
            host,
            images: &mut self.images,
            omissions: &mut Default::default(),
            canvas: Canvas::measuring(),
            labels: Vec::new(),
        };
        let mut layers = Vec::new();
        let list_camera = |camera: &Obj| {
            let members = by_camera.remove(&camera.id()).unwrap_or_default();
            lister.camera(&mut scene, &mut layers, camera, &members)
        };
        let mut cameras: Vec<_> = all_cameras.iter().rev().map(list_camera).collect();
        cameras.reverse();
        let living: FxHashSet<_> = lister.names.values().collect();
        let destroyed = host.destroyed_tags().into_iter().filter(|(tag, _)| !living.contains(tag));
        Listing {
            time: host.time(),
            song_time: host.song_seconds(),
            cameras,
            not_drawn,
            destroyed: destroyed.map(|(name, by)| Destroyed { name, by }).collect(),
        }
    }
}
