//! Folds the prints that repeat, and the changes of a value that follow frame after frame.

use rustc_hash::FxHashMap;

use crate::host::{Change, Location, Message, MessageKind, Report};

/// A print that comes again within this many seconds is folded, whatever was printed in between.
const MAX_GAP: f64 = 1.0;

/// The messages that share one line of output, in order. There is at least one.
pub(super) type Fold<'a> = Vec<&'a Message>;

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Print(&'a Location, &'a str),
    Expression(&'a str),
}

fn has_same_writers(a: &Change, b: &Change) -> bool {
    let [lost_a, lost_b] = [a, b].map(|it| it.overwritten.as_ref().map(|lost| &lost.writer));
    a.writer == b.writer && lost_a == lost_b
}

pub(super) fn fold(report: &Report) -> Vec<Fold<'_>> {
    let frame = report.seconds / report.frames.max(1) as f64;
    let (mut folds, mut latest) = (Vec::<Fold>::new(), FxHashMap::default());
    for message in &report.messages {
        let key = match &message.change {
            Some(change) => Key::Expression(&change.expression),
            None => Key::Print(&message.location, &message.text),
        };
        let continues = |&index: &usize| {
            let (first, last) = (folds[index][0], folds[index][folds[index].len() - 1]);
            let gap = message.time - last.time;
            match (&last.change, &message.change) {
                // The value after loading has a line of its own.
                (Some(a), Some(b)) => {
                    last.time > 0.0 && gap < 1.5 * frame && has_same_writers(a, b)
                }
                // What one frame prints keeps its order.
                _ => index + 1 == folds.len() || (gap <= MAX_GAP && first.time < message.time),
            }
        };
        let is_print = message.kind == MessageKind::Print;
        match latest.get(&key).copied().filter(|index| is_print && continues(index)) {
            Some(index) => folds[index].push(message),
            None => {
                latest.extend(is_print.then_some((key, folds.len())));
                folds.push(vec![message]);
            }
        }
    }
    folds
}
