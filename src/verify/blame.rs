//! Who wrote a value. Runs repeat exactly, so a second one can watch the object that differed.

use std::cell::RefCell;
use std::rc::Rc;

use super::compare::{Watch, same};
use super::pair::{Pair, SIDES, Side};
use super::scenario::Scenario;
use super::scene::{Reading, Scene};
use super::survey::{Fixtures, Survey};
use super::{Difference, Place};
use crate::host::flixel::tween::TWEEN;
use crate::host::{Edge, Host, Location, Obj, Trace};

/// A script's line that had a hand in the watched object.
struct Touch {
    place: Place,
    time: f64,
    /// It changed the watched field, rather than made or tweened the object.
    is_write: bool,
}

struct Watcher {
    watch: Watch,
    /// From when the object's place in the draw order is followed, which is slow.
    last_moments: f64,
    object: Option<Obj>,
    newest_id: u32,
    survey: Survey<Scene>,
    seen: Vec<Reading>,
    /// The last of each script, oldest first.
    touches: Vec<(Location, f64, bool)>,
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
        if edge == Edge::Leaving && (is_write || is_touched) {
            let location = host.location();
            self.touches.retain(|(earlier, ..)| earlier.script != location.script);
            self.touches.push((location, host.time(), is_write));
        }
    }

    fn is_tweened_by(&self, tween: &Obj) -> bool {
        let Some(object) = self.object.as_ref().filter(|_| tween.is_a(TWEEN)) else { return false };
        let target = tween.try_child("_object").or_else(|| tween.try_child("sprite"));
        target.is_some_and(|target| target == *object || Some(target) == object.try_child("scale"))
    }

    fn has_changed(&mut self, host: &Host) -> bool {
        let Some(object) = &self.object else { return false };
        let now: Vec<_> = match self.watch.field {
            Some(field) => {
                let readings =
                    self.survey.capture_one(host, object, self.watch.sort).readings(0).iter();
                readings.filter(|reading| reading.field == field).cloned().collect()
            }
            None if host.time() >= self.last_moments => whereabouts(host, object),
            None => return false,
        };
        let is_same =
            now.len() == self.seen.len() && now.iter().zip(&self.seen).all(|(a, b)| same(a, b));
        self.seen = now;
        !is_same
    }
}

fn whereabouts(host: &Host, object: &Obj) -> Vec<Reading> {
    let members = host.current_state().and_then(|state| state.child("members"));
    let place = members.ok().and_then(|members| members.index_of(&object.into()));
    let values = [place.into(), object.field("exists"), object.field("playing")];
    values.map(|value| Reading { field: "place", value }).into()
}

/// The scripts that touched the watched object up to `time`, latest first.
fn touches(pair: &Pair, scenario: &Scenario, side: Side, watch: Watch, time: f64) -> Vec<Touch> {
    let watcher = Rc::new(RefCell::new(Watcher {
        watch,
        last_moments: time - 1.5 / f64::from(scenario.options.fps),
        object: None,
        newest_id: 0,
        survey: Survey::default(),
        seen: Vec::new(),
        touches: Vec::new(),
    }));
    let observer = watcher.clone();
    let trace = Trace::observed_by(move |host, edge| observer.borrow_mut().observe(host, edge));
    let mut session = scenario.start(pair, side, trace);
    Fixtures::of(session.host());
    while session.host().time() < time && session.step() {}
    let touches = std::mem::take(&mut watcher.borrow_mut().touches);
    let touch = |(location, time, is_write)| {
        Some(Touch { place: pair.place(&location, side)?, time, is_write })
    };
    touches.into_iter().rev().filter_map(touch).collect()
}

pub(super) struct Blame {
    /// The changed scripts that touched the object, latest first.
    pub suspects: Vec<String>,
    /// The first suspect, and no other, wrote the value in that very frame.
    pub is_certain: bool,
}

/// Also tells the difference where each side wrote it.
pub(super) fn blame(
    pair: &Pair,
    scenario: &Scenario,
    difference: &mut Difference,
    watches: [Option<Watch>; 2],
) -> Blame {
    let time = difference.time;
    let find = |side: usize, written: &mut Option<Place>| {
        let found = match watches[side] {
            Some(watch) => touches(pair, scenario, SIDES[side], watch, time),
            None => {
                Vec::from_iter(written.take().map(|place| Touch { place, time, is_write: true }))
            }
        };
        *written = found.first().map(|touch| touch.place.clone());
        let name = |touch: &Touch| pair.name_of(&touch.place.script, SIDES[side]).to_owned();
        found.into_iter().map(|touch| (name(&touch), touch)).collect::<Vec<_>>()
    };
    let (mut touches, after) = rayon::join(
        || find(0, &mut difference.written_before),
        || find(1, &mut difference.written_after),
    );
    touches.extend(after);
    touches.retain(|(name, _)| pair.changes.contains_key(name));
    touches.sort_by(|(_, a), (_, b)| b.time.total_cmp(&a.time));
    // The creation counts as part of the first frame.
    let is_fresh = |touch: &Touch| {
        touch.is_write && touch.time >= time - 1.5 / f64::from(scenario.options.fps)
    };
    let mut writers = touches.iter().filter(|(_, touch)| is_fresh(touch)).map(|(name, _)| name);
    let is_certain = writers
        .next()
        .is_some_and(|first| *first == touches[0].0 && writers.all(|other| other == first));
    Blame { suspects: touches.into_iter().map(|(name, _)| name).collect(), is_certain }
}
