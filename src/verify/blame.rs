//! Who wrote a value. Runs repeat exactly, so a second one can watch the object that differed.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::compare::{Watch, same, same_number};
use super::pair::{Pair, SIDES, Side};
use super::scenario::Scenario;
use super::scene::{Reading, Scene};
use super::survey::{Fixtures, Survey};
use super::{Difference, Place};
use crate::host::flixel::tween::{self, TWEEN};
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
    /// What each tween of the field wrote in the last frame.
    bids: Vec<f64>,
}

/// What one side did to the watched object.
#[derive(Default)]
struct History {
    /// Latest first.
    touches: Vec<Touch>,
    bids: Vec<f64>,
    outcome: Option<f64>,
}

impl Watcher {
    fn observe(&mut self, host: &Host, edge: Edge) {
        if let Edge::Moved(tween) = edge {
            return self.note_bid(host, tween);
        }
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
            self.touches.push((location, host.time(), is_write));
        }
    }

    fn note_bid(&mut self, host: &Host, tween: &Obj) {
        let watched = self.object.as_ref().zip(self.watch.field);
        if watched.is_some_and(|(object, field)| tween::writes(tween, object, field)) {
            let now = self.number(host);
            self.bids.extend(now);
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
                    self.survey.capture_one(host, object, self.watch.sort).readings(0).iter();
                readings.filter(|reading| reading.field == field).cloned().collect()
            }
            None if host.time() >= self.last_moments => whereabouts(host, object),
            None => return None,
        })
    }

    fn number(&mut self, host: &Host) -> Option<f64> {
        Some(self.read(host)?.first()?.value.number())
    }

    fn has_changed(&mut self, host: &Host) -> bool {
        let Some(now) = self.read(host) else { return false };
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

fn history(pair: &Pair, scenario: &Scenario, side: Side, watch: Watch, time: f64) -> History {
    let watcher = Rc::new(RefCell::new(Watcher {
        watch,
        last_moments: time - 1.5 / f64::from(scenario.options.fps),
        object: None,
        newest_id: 0,
        survey: Survey::default(),
        seen: Vec::new(),
        touches: Vec::new(),
        bids: Vec::new(),
    }));
    let observer = watcher.clone();
    let trace = Trace::observed_by(move |host, edge| observer.borrow_mut().observe(host, edge));
    let mut session = scenario.start(pair, side, trace);
    Fixtures::of(session.host());
    while session.host().time() < time {
        watcher.borrow_mut().bids.clear();
        if !session.step() {
            break;
        }
    }
    let mut watcher = watcher.borrow_mut();
    let touch = |(location, time, is_write)| {
        Some(Touch { place: pair.place(&location, side)?, time, is_write })
    };
    History {
        touches: watcher.touches.drain(..).rev().filter_map(touch).collect(),
        bids: std::mem::take(&mut watcher.bids),
        outcome: watcher.number(session.host()),
    }
}

pub(super) struct Blame {
    /// The changed scripts that touched the object, latest first.
    pub suspects: Vec<String>,
    /// The unchanged scripts that did.
    pub partners: BTreeSet<String>,
    /// The first suspect, and no other, wrote the value in that very frame.
    pub is_certain: bool,
    /// Several tweens wrote the value in that frame, and the side after shows one that lost before.
    pub has_other_winner: bool,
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
            Some(watch) => history(pair, scenario, SIDES[side], watch, time),
            None => {
                let touch = written.take().map(|place| Touch { place, time, is_write: true });
                History { touches: Vec::from_iter(touch), ..History::default() }
            }
        };
        *written = found.touches.first().map(|touch| touch.place.clone());
        found
    };
    let (before, after) = rayon::join(
        || find(0, &mut difference.written_before),
        || find(1, &mut difference.written_after),
    );
    let mut lost = before.bids.iter().rev().skip(1);
    let has_other_winner = after.outcome.is_some_and(|won| lost.any(|&bid| same_number(bid, won)));
    let named = |(history, side): (History, Side)| {
        let name = move |touch: &Touch| pair.name_of(&touch.place.script, side).to_owned();
        history.touches.into_iter().map(move |touch| (name(&touch), touch))
    };
    let touches = [before, after].into_iter().zip(SIDES).flat_map(named);
    let (mut touches, others): (Vec<_>, _) =
        touches.partition(|(name, _)| pair.changes.contains_key(name));
    let partners = others.into_iter().map(|(name, _)| name).collect();
    touches.sort_by(|(_, a), (_, b)| b.time.total_cmp(&a.time));
    // The creation counts as part of the first frame.
    let is_fresh = |touch: &Touch| {
        touch.is_write && touch.time >= time - 1.5 / f64::from(scenario.options.fps)
    };
    let mut writers = touches.iter().filter(|(_, touch)| is_fresh(touch)).map(|(name, _)| name);
    let is_certain = writers
        .next()
        .is_some_and(|first| *first == touches[0].0 && writers.all(|other| other == first));
    let suspects = touches.into_iter().map(|(name, _)| name).collect();
    Blame { suspects, partners, is_certain, has_other_winner }
}
