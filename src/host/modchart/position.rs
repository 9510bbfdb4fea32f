//! Where the modifiers put an arrow.

use std::f64::consts::FRAC_PI_2;
use std::sync::LazyLock;

use super::values::{Family, Lane};
use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH, lerp};
use crate::host::library::math::{fast_cos, fast_sin};
use crate::host::song::LANE_WIDTH;

const TOP: f64 = 50.0;
const BOTTOM: f64 = SCREEN_HEIGHT - 150.0;
/// Where an arrow's corner is when the arrow is in the middle of the screen.
const MIDDLE: (f64, f64) = ((SCREEN_WIDTH - LANE_WIDTH) / 2.0, (SCREEN_HEIGHT - LANE_WIDTH) / 2.0);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// The song at one moment.
#[derive(Clone, Copy)]
pub struct SongTime {
    /// In milliseconds.
    pub position: f64,
    pub beat: f64,
    pub downscroll: bool,
}

/// How far an arrow is from being hit. All 0 for a receptor.
#[derive(Clone, Copy, Default)]
pub struct NoteDistance {
    pub pixels: f64,
    pub milliseconds: f64,
    /// What a fully reversed sustain piece is moved down by.
    pub sustain_shift: f64,
}

pub fn base_x(lane: f64, player: i32) -> f64 {
    let side = match player {
        0 => 316.0,
        1 => -316.0,
        _ => 0.0,
    };
    418.0 + side + LANE_WIDTH * lane
}

pub fn pixels_away(milliseconds: f64, speed: f64) -> f64 {
    0.45 * milliseconds * speed
}

impl Lane<'_> {
    fn base_x(&self) -> f64 {
        base_x(self.index as f64, self.player as i32)
    }

    /// 0 scrolls up and 1 down.
    pub fn reversal(&self, song_time: SongTime) -> f64 {
        let mut amount = 0.0;
        if self.is_active(Family::Reverse) {
            let parts = [
                ("split", self.index >= 2),
                ("alternate", self.index % 2 == 1),
                ("cross", matches!(self.index, 1 | 2)),
            ];
            amount = parts
                .iter()
                .filter(|(_, applies)| *applies)
                .map(|(name, _)| self.value(name))
                .sum::<f64>()
                + self.sum(&["reverse", "reverse#"]);
            if self.value("unboundedReverse") == 0.0 {
                amount %= 2.0;
                amount = if amount > 1.0 { 2.0 - amount } else { amount };
            }
        }
        if song_time.downscroll { 1.0 - amount } else { amount }
    }

    /// The result's `z` is the perspective's divisor, 1 at rest.
    pub fn position(&self, song_time: SongTime, approach: NoteDistance) -> Position {
        let reversal = self.reversal(song_time);
        let mut line = lerp(TOP, BOTTOM, reversal);
        if self.is_active(Family::Reverse) {
            line = lerp(line, MIDDLE.1, self.value("centered"));
        }
        let y = line
            + approach.pixels * (1.0 - 2.0 * reversal)
            + approach.sustain_shift * reversal.max(0.0);
        self.apply_modifiers(y, song_time, approach)
    }

    /// As if the song scrolled up, which is how `stealth` measures.
    pub fn unreversed_y(&self, song_time: SongTime, approach: NoteDistance) -> f64 {
        self.apply_modifiers(TOP + approach.pixels, song_time, approach).y
    }

    fn apply_modifiers(&self, y: f64, song_time: SongTime, approach: NoteDistance) -> Position {
        let mut at = Position { x: self.base_x(), y, z: 0.0 };
        for family in self.active() {
            self.apply(*family, &mut at, song_time, approach);
        }
        if at.z == 0.0 {
            return Position { z: 1.0, ..at };
        }
        let (depth, centre) = ((1.0 - at.z).max(0.0), (SCREEN_WIDTH / 2.0, SCREEN_HEIGHT / 2.0));
        Position {
            x: centre.0 + (at.x - centre.0) / depth,
            y: centre.1 + (at.y - centre.1) / depth,
            z: depth,
        }
    }

    fn apply(
        &self,
        family: Family,
        at: &mut Position,
        song_time: SongTime,
        approach: NoteDistance,
    ) {
        let (lane, player) = (self.index as f64, self.player as i32);
        match family {
            Family::Flip => at.x += 2.0 * LANE_WIDTH * (1.5 - lane) * self.value("flip"),
            Family::Invert => {
                at.x += LANE_WIDTH * (1.0 - 2.0 * (lane % 2.0)) * self.value("invert")
            }
            Family::OpponentSwap => {
                at.x += (base_x(lane, 1 - player) - self.base_x()) * self.value("opponentSwap")
            }
            // The engine passes this modifier the beat as a whole number, so it never pulses.
            Family::Beat if song_time.beat >= 0.0 => {
                at.x -= 40.0 * self.value("beat") * fast_sin(approach.pixels / 30.0 + FRAC_PI_2);
            }
            Family::Transform => {
                at.x += self.sum(&["transformX", "transform#X", "transformX-a", "transform#X-a"]);
                at.y += self.sum(&["transformY", "transform#Y", "transformY-a", "transform#Y-a"]);
                at.z += self.sum(&["transformZ", "transform#Z", "transformZ-a", "transform#Z-a"]);
            }
            Family::Drunk => self.apply_drunk(at, song_time.position / 1000.0, approach.pixels),
            Family::Rotate => self.rotate(at, self.base_x(), ["rotateX", "rotateY", "rotateZ"]),
            Family::CentreRotate => {
                self.rotate(at, MIDDLE.0, ["centerrotateX", "centerrotateY", "centerrotateZ"])
            }
            Family::LocalRotate => self.rotate(
                at,
                base_x(1.5, player),
                ["localrotateX", "localrotateY", "localrotateZ"],
            ),
            Family::Infinite => {
                if let Some((x, y)) = on_figure_of_eight(approach.milliseconds / 1850.0) {
                    let pull = self.value("infinite");
                    *at = Position {
                        x: lerp(at.x, x, pull),
                        y: lerp(at.y, y, pull),
                        z: lerp(at.z, 0.0, pull),
                    };
                }
            }
            _ => {}
        }
    }

    fn apply_drunk(&self, at: &mut Position, seconds: f64, pixels: f64) {
        let (lane, more) = (self.index as f64, |name| 1.0 + self.value(name));
        let drunk = seconds * more("drunkSpeed")
            + 0.2 * lane * more("drunkOffset")
            + 10.0 * pixels * more("drunkPeriod") / SCREEN_HEIGHT;
        at.x += 0.5 * LANE_WIDTH * self.value("drunk") * fast_cos(drunk);
        let tipsy = 1.2 * seconds * more("tipsySpeed") + 1.8 * lane * more("tipsyOffset");
        at.y += 0.4 * LANE_WIDTH * self.value("tipsy") * fast_cos(tipsy);
        let tip = 1.2 * seconds * more("tipZSpeed") + lane * (3.2 + 1.8 * self.value("tipZOffset"));
        at.z += 0.15 * self.value("tipZ") * fast_cos(tip);
        if self.value("bumpy") != 0.0 {
            let bump = (pixels + 100.0 * self.value("bumpyOffset")) / (16.0 * more("bumpyPeriod"));
            at.z += 0.16 * self.value("bumpy") * fast_sin(bump);
        }
    }

    fn rotate(&self, at: &mut Position, origin_x: f64, [about_x, about_y, about_z]: [&str; 3]) {
        let turn = |a: f64, b: f64, name| {
            let (sin, cos) = self.value(name).sin_cos();
            (a * cos - b * sin, a * sin + b * cos)
        };
        let (x, y) = turn(at.x - origin_x, at.y - MIDDLE.1, about_z);
        let (z, y) = turn(at.z * SCREEN_HEIGHT, y, about_x);
        let (x, z) = turn(x, z, about_y);
        *at = Position { x: x + origin_x, y: y + MIDDLE.1, z: z / SCREEN_HEIGHT };
    }
}

/// The point at a fraction of the path's length. There is none past its end.
fn on_figure_of_eight(fraction: f64) -> Option<(f64, f64)> {
    /// Each corner as x, y and the distance from the first.
    static PATH: LazyLock<Vec<[f64; 3]>> = LazyLock::new(|| {
        let mut path: Vec<[f64; 3]> = Vec::new();
        for angle in (0..360).step_by(15).map(|degrees| f64::from(degrees).to_radians()) {
            let (x, y) = (
                MIDDLE.0 + 600.0 * fast_sin(angle),
                MIDDLE.1 + 600.0 * fast_sin(angle) * fast_cos(angle),
            );
            // The engine moves each corner by half a lane only after it has measured the side that ends there.
            let side = |last: &[f64; 3]| {
                (x + LANE_WIDTH / 2.0 - last[0]).hypot(y + LANE_WIDTH / 2.0 - last[1])
            };
            path.push([x, y, path.last().map_or(0.0, |last| last[2] + side(last))]);
        }
        path
    });
    let distance = fraction * PATH.last()?[2];
    if distance <= 0.0 {
        return Some(MIDDLE);
    }
    let side = PATH.windows(2).find(|side| side[0][2] < distance && distance < side[1][2])?;
    let along = (distance - side[0][2]) / (side[1][2] - side[0][2]);
    Some((lerp(side[0][0], side[1][0], along), lerp(side[0][1], side[1][1], along)))
}
