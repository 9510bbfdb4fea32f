//! Finding the first difference between the two sides of one frame.

use super::capture::Category;
use super::names;
use super::scene::{Reading, Scene, SceneObject};
use crate::host::{Host, Value};

/// Relative: what a number loses on its way through text, with room to add up over a song.
const TOLERANCE: f64 = 1e-9;

/// Two scenes that differ, in words, and what to watch to learn why.
pub(super) struct SceneMismatch {
    pub object: String,
    pub field: String,
    pub values: [String; 2],
    pub watches: [Option<Watch>; 2],
}

/// One reading of one object.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub id: u32,
    pub category: Category,
    /// `None` where the object itself is out of place.
    pub field: Option<&'static str>,
}

#[inline]
pub(super) fn same(a: &Reading, b: &Reading) -> bool {
    match (&a.value, &b.value) {
        (Value::Number(a), Value::Number(b)) => same_number(a.get(), b.get()),
        (a, b) => a == b,
    }
}

#[inline]
pub(super) fn same_number(a: f64, b: f64) -> bool {
    a == b
        || (a - b).abs() <= TOLERANCE * a.abs().min(b.abs()).max(1.0)
        || (a.is_nan() && b.is_nan())
}

fn first_unequal(a: &[Reading], b: &[Reading]) -> Option<usize> {
    let unequal = a.iter().zip(b).position(|(a, b)| !same(a, b));
    unequal.or((a.len() != b.len()).then(|| a.len().min(b.len())))
}

fn category_at(scene: &Scene, index: usize) -> Option<Category> {
    scene.objects.get(index).map(|shown| shown.category)
}

/// Whether the objects at two places of the scenes look alike.
fn match_at([a, b]: [&Scene; 2], [i, j]: [usize; 2]) -> bool {
    category_at(a, i) == category_at(b, j)
        && (i >= a.objects.len() || first_unequal(a.readings(i), b.readings(j)).is_none())
}

fn first_unlike(scenes @ [a, b]: [&Scene; 2]) -> Option<usize> {
    (0..a.objects.len().max(b.objects.len())).find(|&index| !match_at(scenes, [index, index]))
}

pub(super) fn scenes(hosts: [&Host; 2], [a, b]: [&mut Scene; 2]) -> Option<SceneMismatch> {
    let index = first_unlike([a, b])?;
    // Once sorted, an object on the wrong camera would only seem out of place.
    let is_in_both = index < a.objects.len().min(b.objects.len());
    let on_other_camera =
        is_in_both.then(|| unequal_field([a, b], index)).flatten() == Some("camera");
    let by_camera = on_other_camera.then(|| field(hosts, [a, b], index));
    a.sort_by_camera();
    b.sort_by_camera();
    let index = first_unlike([a, b])?;
    Some(by_camera.unwrap_or_else(|| describe(hosts, [a, b], index)))
}

fn unequal_field(scenes: [&Scene; 2], index: usize) -> Option<&'static str> {
    let [a, b] = scenes.map(|scene| scene.readings(index));
    let at = first_unequal(a, b)?;
    a.get(at).or(b.get(at)).map(|reading| reading.field)
}

fn describe(hosts: [&Host; 2], scenes @ [a, b]: [&Scene; 2], index: usize) -> SceneMismatch {
    let length = a.objects.len().max(b.objects.len());
    let has_moved = |place: &dyn Fn(usize) -> [usize; 2]| {
        (index + 1..length)
            .any(|other| match_at(scenes, place(other)) && !match_at(scenes, [other; 2]))
    };
    let count = |scene: &Scene| {
        scene.objects.iter().filter(|it| Some(it.category) == category_at(a, index)).count()
    };
    let is_out_of_place = category_at(a, index) != category_at(b, index)
        || count(a) != count(b)
        || has_moved(&|other| [index, other]) && has_moved(&|other| [other, index]);
    // Two objects that trade their looks, such as receptors their x, have kept their places.
    let [name_before, name_after] = [0, 1].map(|side| {
        names::known_name(hosts[side], scenes[side].objects.get(index)?)
            .zip(category_at(scenes[side], index))
    });
    if is_out_of_place && (name_before.is_none() || name_before != name_after) {
        order(hosts, scenes, index)
    } else {
        field(hosts, scenes, index)
    }
}

fn watch(shown: &SceneObject, field: Option<&'static str>) -> Watch {
    Watch { id: shown.object.id(), category: shown.category, field }
}

fn order(hosts: [&Host; 2], scenes: [&Scene; 2], index: usize) -> SceneMismatch {
    let objects = scenes.map(|scene| scene.objects.get(index));
    let has =
        |test: fn(Category) -> bool| objects.iter().flatten().any(|shown| test(shown.category));
    let (object, belongs): (_, fn(Category) -> bool) = match () {
        () if has(|category| category == Category::Song) => {
            ("song", |category| category == Category::Song)
        }
        () if has(Category::is_drawn) => ("draw order", Category::is_drawn),
        () if has(|category| category == Category::Camera) => {
            ("cameras", |category| category == Category::Camera)
        }
        () if has(|category| category == Category::Sound) => {
            ("sounds", |category| category == Category::Sound)
        }
        () => ("saves", |category| category == Category::Save),
    };
    let objects = objects.map(|shown| shown.filter(|shown| belongs(shown.category)));
    let place =
        scenes[0].objects.iter().take(index).filter(|shown| belongs(shown.category)).count();
    let name =
        |side: usize| objects[side].map_or("nothing".into(), |it| names::name(hosts[side], it));
    SceneMismatch {
        object: object.to_owned(),
        field: format!("[{}]", place + 1),
        values: [name(0), name(1)],
        watches: objects.map(|shown| shown.map(|shown| watch(shown, None))),
    }
}

fn field(hosts: [&Host; 2], scenes: [&Scene; 2], index: usize) -> SceneMismatch {
    let objects = scenes.map(|scene| &scene.objects[index]);
    let readings = scenes.map(|scene| scene.readings(index));
    let at = first_unequal(readings[0], readings[1]).unwrap_or(0);
    let longer = if readings[0].len() >= readings[1].len() { readings[0] } else { readings[1] };
    let field = unequal_field(scenes, index);
    let known = (0..2).find_map(|side| names::known_name(hosts[side], objects[side]));
    SceneMismatch {
        object: known.unwrap_or_else(|| names::description(objects[0])),
        field: names::field(longer, at),
        values: readings.map(|readings| names::value(readings.get(at))),
        watches: objects.map(|shown| Some(watch(shown, field))),
    }
}

/// The first entry of one list that the other lacks, on each side. Order does not count,
/// since the engine calls every `.lua` before any `.lscript`.
pub(super) fn unmatched<T, K: Ord>(lists: [Vec<T>; 2], key: impl Fn(&T) -> K) -> [Option<T>; 2] {
    let [mut a, mut b] = lists.map(|mut list| {
        list.sort_by_cached_key(&key);
        list.into_iter().peekable()
    });
    let mut first = [None, None];
    loop {
        let (side, entry) = match (a.peek().map(&key), b.peek().map(&key)) {
            (None, None) => return first,
            (Some(x), Some(y)) if x == y => {
                a.next();
                b.next();
                continue;
            }
            (Some(x), y) if y.as_ref().is_none_or(|y| x < *y) => (0, a.next()),
            _ => (1, b.next()),
        };
        first[side] = first[side].take().or(entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_is_tolerated() {
        let is_same = |a: f64, b: f64| {
            let [a, b] = [a, b].map(|number| Reading { field: "x", value: number.into() });
            same(&a, &b)
        };
        assert!(is_same(0.1 + 0.2, 0.3) && is_same(f64::NAN, f64::NAN));
        assert!(!is_same(640.0, 640.0001) && !is_same(0.0, 1e-6) && !is_same(f64::INFINITY, 1e300));
    }

    #[test]
    fn lists_match_in_any_order_but_not_in_any_number() {
        assert_eq!(unmatched([vec![2, 1], vec![1, 2]], |n| *n), [None, None]);
        assert_eq!(unmatched([vec![1, 1, 2], vec![2, 3, 1]], |n| *n), [Some(1), Some(3)]);
    }
}
