//! The two clocks of a run: seconds from its first frame, and the song's position.

use std::fmt;
use std::str::FromStr;

use super::Host;

/// Messages show hundredths, so a time that is copied from one may lie this far after its frame.
const ROUNDING: f64 = 0.005;

/// A moment of a run, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// From the first frame, countdown included. It is written as a plain number.
    Run(f64),
    /// The song's position, negative in the countdown. It is written as `1:20`.
    Song(f64),
}

fn song_seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (minutes, seconds) = text.split_once(':')?;
    let whole = seconds.split('.').next()?;
    let has_two_digits = whole.len() == 2 && whole.bytes().all(|byte| byte.is_ascii_digit());
    let seconds = seconds.parse::<f64>().ok().filter(|it| has_two_digits && *it < 60.0)?;
    Some(sign * (f64::from(minutes.parse::<u16>().ok()?) * 60.0 + seconds))
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
        plain.map(Self::Run).or_else(|| song_seconds(text).map(Self::Song)).ok_or_else(|| {
            format!(
                "`{text}` is not a number of seconds, such as 2.5, nor a time in the song, such as 1:05"
            )
        })
    }
}

/// `2.5 s`, `1:05.25`, or `-0:02.40` in the countdown.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match *self {
            Self::Run(seconds) => format!("{} s", (seconds * 100.0).round() / 100.0),
            Self::Song(seconds) => {
                let ticks = (seconds.abs() * 100.0).round() as u64;
                let sign = if seconds < 0.0 && ticks > 0 { "-" } else { "" };
                format!("{sign}{}:{:02}.{:02}", ticks / 6000, ticks / 100 % 60, ticks % 100)
            }
        })
    }
}

impl Host {
    /// A menu has no song, so there both kinds of time count from the first frame.
    pub fn has_reached(&self, time: Time) -> bool {
        match (time, self.game()) {
            // The game-over screen starts the song's position anew, for its own music.
            (Time::Song(seconds), Ok(game)) => {
                !game.flag("isDead") && self.song_position() / 1000.0 >= seconds - ROUNDING
            }
            (Time::Run(seconds) | Time::Song(seconds), _) => self.time() >= seconds,
        }
    }

    /// The song's position. It stays at a death or at the song's end, where the game's own starts anew.
    pub fn song_seconds(&self) -> f64 {
        let ended = self.game().ok().filter(|game| game.flag("transitioning"));
        let position = ended.map_or(self.song_position(), |game| game.num("songLength"));
        self.death().map_or(position / 1000.0, |death| death.song_time)
    }
}

#[cfg(test)]
mod tests {
    use super::Time;

    #[test]
    fn a_colon_makes_it_the_songs_time() {
        for (text, time) in [
            ("80", Time::Run(80.0)),
            ("1:20", Time::Song(80.0)),
            ("12:05.25", Time::Song(725.25)),
            ("-0:01.50", Time::Song(-1.5)),
        ] {
            assert_eq!(text.parse(), Ok(time));
        }
        assert_eq!(Time::Song(725.25).to_string(), "12:05.25");
        for wrong in ["", "-1", "inf", "1:5", "1:60", ":20", "1:20:00", "1:-5", "1:+5", "a:00"] {
            assert!(wrong.parse::<Time>().is_err(), "{wrong}");
        }
    }
}
