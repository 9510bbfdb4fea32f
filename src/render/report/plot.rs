//! The time axis and the plots along it, as SVG.

use std::fmt::{Result, Write};

use super::recording::Series;
use crate::render::html::escape;

/// A plot's width in SVG units. The page stretches the plot to fit.
const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 100.0;

/// The time axis, from the first frame to the last.
#[derive(Clone, Copy)]
pub struct Axis {
    pub seconds: f64,
}

impl Axis {
    pub fn percent(self, time: f64) -> f64 {
        if self.seconds > 0.0 { 100.0 * time / self.seconds } else { 0.0 }
    }

    /// The times that get a tick: about ten round numbers.
    fn ticks(self) -> impl Iterator<Item = f64> {
        let steps = [0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0];
        let step = steps.into_iter().find(|step| self.seconds / step <= 10.0);
        let step = step.unwrap_or((self.seconds / 600.0).ceil() * 60.0);
        (0..)
            .map(move |index| f64::from(index) * step)
            .take_while(move |time| *time <= self.seconds)
    }

    pub fn write_scale(self, page: &mut String) -> Result {
        page.push_str("<div></div><div class=\"scale\">");
        for time in self.ticks() {
            write!(page, "<span style=\"left:{:.2}%\">{time} s</span>", self.percent(time))?;
        }
        writeln!(page, "</div>")
    }

    /// The vertical axis covers `range`, and grows if the values leave it.
    pub fn write_plot(
        self,
        page: &mut String,
        series: &Series,
        range: Option<(f64, f64)>,
    ) -> Result {
        let name = escape(&series.name);
        let Some(first) = series.numbers().next() else {
            return writeln!(
                page,
                "<div class=\"name\"><code>{name}</code></div><p>Never a number: its values are among the messages.</p>"
            );
        };
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = series.numbers().fold(range.unwrap_or((first, first)), widen);
        let [from, to] = [low, high].map(short);
        write!(
            page,
            "<div class=\"name\"><small>{to}</small><code>{name}</code><small>{from}</small></div>"
        )?;
        write!(
            page,
            "<svg viewBox=\"0 -4 {WIDTH} {}\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"{name}, from {from} to {to}\"><path class=\"grid\" d=\"",
            HEIGHT + 8.0
        )?;
        self.ticks()
            .try_for_each(|time| write!(page, "M{:.1} -4v{}", self.x(time), HEIGHT + 8.0))?;
        // Halved first, since the difference of two finite numbers may not be finite.
        let share = |value: f64| (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
        let y = |value| HEIGHT * if high > low { 1.0 - share(value) } else { 0.5 };
        writeln!(page, "\"/><path class=\"line\" d=\"{}\"/></svg>", self.steps(series, y))
    }

    fn x(self, time: f64) -> f64 {
        self.percent(time) / 100.0 * WIDTH
    }

    /// The SVG path of a step plot. Where many changes fall within one unit of width, only the
    /// lowest, the highest and the last are drawn.
    fn steps(self, series: &Series, y: impl Fn(f64) -> f64) -> String {
        let (mut path, mut is_drawing) = (String::new(), false);
        let column = |(time, _): &(f64, f64)| self.x(*time).round();
        for changes in series.points.chunk_by(|a, b| column(a) == column(b)) {
            let (x, last) = (column(&changes[0]), changes[changes.len() - 1].1);
            let extreme = |pick| changes.iter().map(|(_, value)| *value).fold(f64::NAN, pick);
            let mut values = vec![extreme(f64::min as fn(_, _) -> _), extreme(f64::max), last];
            values.retain(|value| !value.is_nan());
            values.dedup();
            if is_drawing {
                path += &format!("H{x}");
            } else if let Some(first) = values.first() {
                path += &format!("M{x} {:.1}", y(*first));
            }
            path.extend(values.iter().map(|value| format!("V{:.1}", y(*value))));
            is_drawing = !last.is_nan();
        }
        if is_drawing { format!("{path}H{WIDTH}") } else { path }
    }
}

fn short(number: f64) -> String {
    if number.abs() >= 1e7 {
        format!("{number:.2e}")
    } else {
        ((number * 1e3).round() / 1e3 + 0.0).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(points: &[(f64, f64)]) -> String {
        Axis { seconds: 10.0 }.steps(&Series { name: String::new(), points: points.into() }, |y| y)
    }

    #[test]
    fn a_value_holds_until_it_changes_and_a_missing_one_leaves_a_gap() {
        let points = [(0.0, 1.0), (2.0, 3.0), (4.0, f64::NAN), (6.0, 2.0)];
        assert_eq!(steps(&points), "M0 1.0V1.0H200V3.0H400M600 2.0V2.0H1000");
    }

    #[test]
    fn a_spike_of_one_frame_is_kept() {
        let points = [(0.0, 1.0), (5.0, 2.0), (5.001, 9.0), (5.002, 4.0), (5.003, 3.0)];
        assert_eq!(steps(&points), "M0 1.0V1.0H500V2.0V9.0V3.0H1000");
    }
}
