//! One frame as a flat list of readings, which can tell what differs.

use std::ops::Range;

use super::capture::{Category, Sink};
use crate::host::{Obj, Value};

#[derive(Clone)]
pub(super) struct Reading {
    pub field: &'static str,
    /// Never an object, so that it keeps what the frame showed.
    pub value: Value,
}

pub(super) struct SceneObject {
    pub object: Obj,
    pub category: Category,
    /// The place of the first camera that draws it.
    layer: usize,
    readings: Range<usize>,
}

#[derive(Default)]
pub(super) struct Scene {
    pub objects: Vec<SceneObject>,
    readings: Vec<Reading>,
}

impl Scene {
    pub fn readings(&self, index: usize) -> &[Reading] {
        &self.readings[self.objects[index].readings.clone()]
    }

    /// Each camera draws all its objects before the next begins, so only their order among
    /// themselves can be seen.
    pub fn sort_by_camera(&mut self) {
        let first = self.objects.iter().take_while(|shown| !shown.category.is_drawn()).count();
        let count =
            self.objects[first..].iter().take_while(|shown| shown.category.is_drawn()).count();
        self.objects[first..first + count].sort_by_key(|shown| shown.layer);
    }
}

impl Sink for Scene {
    fn clear(&mut self) {
        self.objects.clear();
        self.readings.clear();
    }

    fn count(&self) -> usize {
        self.readings.len()
    }

    #[inline(always)]
    fn note(&mut self, field: &'static str, value: &Value) {
        self.readings.push(Reading { field, value: value.clone() });
    }

    fn close(&mut self, object: &Obj, category: Category, layer: usize) {
        let readings = self.objects.last().map_or(0, |last| last.readings.end)..self.readings.len();
        self.objects.push(SceneObject { object: object.clone(), category, layer, readings });
    }
}
