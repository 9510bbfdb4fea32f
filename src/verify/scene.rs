//! One frame as a flat list of readings, which can tell what differs.

use std::ops::Range;

use super::survey::{Notes, Sort};
use crate::host::{Obj, Value};

#[derive(Clone)]
pub(super) struct Reading {
    pub field: &'static str,
    /// Never an object, so that it keeps what the frame showed.
    pub value: Value,
}

pub(super) struct Thing {
    pub object: Obj,
    pub sort: Sort,
    /// The place of the first camera that draws it.
    layer: usize,
    readings: Range<usize>,
}

#[derive(Default)]
pub(super) struct Scene {
    pub things: Vec<Thing>,
    readings: Vec<Reading>,
}

impl Scene {
    pub fn readings(&self, index: usize) -> &[Reading] {
        &self.readings[self.things[index].readings.clone()]
    }

    /// Each camera draws all its objects before the next begins, so only their order among
    /// themselves can be seen.
    pub fn sort_by_camera(&mut self) {
        let first = self.things.iter().take_while(|thing| !thing.sort.is_drawn()).count();
        let count = self.things[first..].iter().take_while(|thing| thing.sort.is_drawn()).count();
        self.things[first..first + count].sort_by_key(|thing| thing.layer);
    }
}

impl Notes for Scene {
    fn clear(&mut self) {
        self.things.clear();
        self.readings.clear();
    }

    fn count(&self) -> usize {
        self.readings.len()
    }

    #[inline(always)]
    fn note(&mut self, field: &'static str, value: &Value) {
        self.readings.push(Reading { field, value: value.clone() });
    }

    fn close(&mut self, object: &Obj, sort: Sort, layer: usize) {
        let readings = self.things.last().map_or(0, |last| last.readings.end)..self.readings.len();
        self.things.push(Thing { object: object.clone(), sort, layer, readings });
    }
}
