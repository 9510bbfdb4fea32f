//! Who wrote a value. Runs repeat exactly, so a second one can watch the object that differed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexSet;

use super::capture::{Capture, LazyObjects};
use super::compare::{Watch, same};
use super::pair::{Pair, Side};
use super::scenario::Scenario;
use super::scene::{Reading, Scene};
use super::{Difference, Place};
use crate::host::flixel::tween::TWEEN;
use crate::host::{Edge, Host, Location, Obj, Trace};

/// A script's line that had a hand in the watched object.
struct Touch {
    place: Place,
    time: f64,
}

struct Watcher {
    watch: Watch,
    /// From when the object's place in the draw order is followed, which is slow.
    last_moments: f64,
    object: Option<Obj>,
    newest_id: u32,
    capture: Capture<Scene>,
    seen: Vec<Reading>,
    /// The last of each script, oldest first.
    touches: Vec<(Location, f64)>,
}

impl Watcher {
    fn observe(&mut self, host: &Host, edge: Edge) {
        let mut is_touched = false;
        if self.newest_id != host.newest_id() && host.newest_id() >= self.watch.id {
            for made in host.objects_after(self.newest_id.max(self.watch.id - 1)) {
                is_touched |= made.id() == self.watch.id || self.is_tweened_by(&made);
                if made.id() == self.watch.id {
                    self.object = Some(made);
                }
            }
        }
        self.newest_id = host.newest_id();
        let is_write = self.has_changed(host);
        if matches!(edge, Edge::Leaving) && (is_write || is_touched) {
            let location = host.location();
            self.touches.retain(|(earlier, ..)| earlier.script != location.script);
            self.touches.push((location, host.time()));
        }
    }

    fn is_tweened_by(&self, tween: &Obj) -> bool {
        let Some(object) = self.object.as_ref().filter(|_| tween.is_a(TWEEN)) else { return false };
        let target = tween.try_child("_object").or_else(|| tween.try_child("sprite"));
        target.is_some_and(|target| target == *object || Some(target) == object.try_child("scale"))
    }

    fn read(&mut self, host: &Host) -> Option<Vec<Reading>> {
        let object = self.object.as_ref()?;
        Some(match self.watch.field {
            Some(field) => {
                let readings =
                    self.capture.capture_one(host, object, self.watch.category).readings(0).iter();
                readings.filter(|reading| reading.field == field).cloned().collect()
            }
            None if host.time() >= self.last_moments => place_in_draw_order(host, object),
            None => return None,
        })
    }

    fn has_changed(&mut self, host: &Host) -> bool {
        let Some(now) = self.read(host) else { return false };
        let is_same =
            now.len() == self.seen.len() && now.iter().zip(&self.seen).all(|(a, b)| same(a, b));
        self.seen = now;
        !is_same
    }
}

fn place_in_draw_order(host: &Host, object: &Obj) -> Vec<Reading> {
    let members = host.current_state().and_then(|state| state.child("members"));
    let place = members.ok().and_then(|members| members.index_of(&object.into()));
    let values = [place.into(), object.field("exists"), object.field("playing")];
    values.map(|value| Reading { field: "place", value }).into()
}

/// Latest first.
fn touches(pair: &Pair, scenario: &Scenario, side: Side, watch: Watch, time: f64) -> Vec<Touch> {
    let watcher = Rc::new(RefCell::new(Watcher {
        watch,
        last_moments: time - 1.5 / f64::from(scenario.options.fps),
        object: None,
        newest_id: 0,
        capture: Capture::default(),
        seen: Vec::new(),
        touches: Vec::new(),
    }));
    let observer = watcher.clone();
    let trace = Trace::observed_by(move |host, edge| observer.borrow_mut().observe(host, edge));
    let mut session = scenario.start(pair, side, trace);
    LazyObjects::of(session.host());
    while session.host().time() < time && session.step() {}
    let touches = std::mem::take(&mut watcher.borrow_mut().touches).into_iter().rev();
    touches.filter_map(|(at, time)| Some(Touch { place: pair.place(&at)?, time })).collect()
}

pub(super) struct Blame {
    /// The changed scripts that touched the object, latest first.
    pub suspects: IndexSet<String>,
    /// The scripts that touched it and are `.lua` afterwards.
    pub partners: BTreeSet<String>,
    /// The line at which each script last touched it on the side before.
    pub lines: BTreeMap<String, usize>,
}

/// Also tells the difference where each side wrote it.
pub(super) fn blame(
    pair: &Pair,
    scenario: &Scenario,
    difference: &mut Difference,
    watches: [Option<Watch>; 2],
) -> Blame {
    let time = difference.time;
    let find = |side: Side, written: &mut Option<Place>| {
        let found = match watches[side as usize] {
            Some(watch) => touches(pair, scenario, side, watch, time),
            None => Vec::from_iter(written.take().map(|place| Touch { place, time })),
        };
        *written = found.first().map(|touch| touch.place.clone());
        let named = |it: Touch| (pair.name_of(&it.place.script, side).to_owned(), it);
        found.into_iter().map(named).collect::<Vec<_>>()
    };
    let (mut all, after) = rayon::join(
        || find(Side::Before, &mut difference.written_before),
        || find(Side::After, &mut difference.written_after),
    );
    let lines = all.iter().map(|(name, touch)| (name.clone(), touch.place.line)).collect();
    all.extend(after);
    all.sort_by(|(_, a), (_, b)| b.time.total_cmp(&a.time));
    let names = || all.iter().map(|(name, _)| name.clone());
    let is_lua =
        |name: &String| pair.changes.get(name).map_or(name, |it| &it.key_after).ends_with(".lua");
    Blame {
        suspects: names().filter(|name| pair.has_changed(name)).collect(),
        partners: names().filter(is_lua).collect(),
        lines,
    }
}
