//! What a report gathers while the run goes on.

use crate::host::{Fired, Host, Session};
use crate::render::{Canvas, Renderer};

/// How many pictures the strip aims for. At twice as many, every second one is dropped.
const STRIP_LENGTH: usize = 12;
/// Seconds between pictures while the run's length is unknown, as in the countdown.
const EARLY_SECONDS: f64 = 4.0;
const MAX_EVENTS: usize = 100_000;

/// A value over time, with a point at each change. NaN marks a time when it had no value.
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

#[derive(Default)]
pub struct Recording {
    pub(super) health: Option<Series>,
    pub(super) watched: Vec<Series>,
    pub(super) events: Vec<Fired>,
    /// The strip's pictures at half size, each with its time.
    pub(super) frames: Vec<(f64, Canvas)>,
    least_gap: f64,
}

impl Series {
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), points: Vec::new() }
    }

    fn add(&mut self, time: f64, value: f64) {
        let value = if value.is_finite() { value } else { f64::NAN };
        if self.points.last().is_none_or(|(_, last)| last.to_bits() != value.to_bits()) {
            self.points.push((time, value));
        }
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = f64> {
        self.points.iter().map(|(_, value)| *value).filter(|value| !value.is_nan())
    }
}

pub(super) fn number_in(text: &str) -> Option<f64> {
    let number = text.parse().ok().or_else(|| text.parse::<bool>().ok().map(f64::from));
    number.filter(|number| number.is_finite())
}

impl Recording {
    /// To be called before the first frame, and after each.
    pub fn observe(&mut self, session: &Session, renderer: &mut Renderer) {
        let (host, time) = (session.host(), session.host().time());
        if let Ok(game) = host.game() {
            self.health
                .get_or_insert_with(|| Series::named("health"))
                .add(time, game.num("health"));
        }
        for (index, (expression, text)) in session.watched().enumerate() {
            if index == self.watched.len() {
                self.watched.push(Series::named(expression));
            }
            self.watched[index].add(time, text.and_then(number_in).unwrap_or(f64::NAN));
        }
        let room = MAX_EVENTS - self.events.len();
        self.events.extend(host.take_events().into_iter().take(room));
        let last = self.frames.last().map_or(0.0, |(time, _)| *time);
        if time > last && time - last >= self.gap(host) - 1e-9 {
            self.add_frame(host, renderer);
        }
    }

    /// To be called after the last frame, before the state is left.
    pub fn end(&mut self, host: &Host, renderer: &mut Renderer) {
        if self.frames.last().is_none_or(|(time, _)| *time < host.time()) {
            self.add_frame(host, renderer);
        }
    }

    fn gap(&self, host: &Host) -> f64 {
        let song = host.game().map_or(0.0, |game| game.num("songLength") / 1000.0);
        let gap = if song > 0.0 { song / STRIP_LENGTH as f64 } else { EARLY_SECONDS };
        let limit = host.options.seconds.or(host.options.song_seconds.filter(|it| *it > 0.0));
        let limit = limit.unwrap_or(f64::INFINITY);
        gap.min(limit / STRIP_LENGTH as f64).max(self.least_gap)
    }

    fn add_frame(&mut self, host: &Host, renderer: &mut Renderer) {
        if self.frames.len() >= 2 * STRIP_LENGTH {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.least_gap = host.time() / STRIP_LENGTH as f64;
        }
        self.frames.push((host.time(), renderer.draw(host).halved()));
    }
}
