//! Simulated input: a perfect player, a list of timed inputs, and key presses for a script that
//! waits for one.

use super::flixel::input::{MOUSE_BUTTONS, Polled, Status};
use super::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH};
use super::song::keys::{LANE_ACTIONS, is_hittable, key_event};
use super::{Host, Obj, Outcome, Time};
use crate::catalog;

/// Seconds that a tapped key stays down.
const TAP: f64 = 0.08;
/// While a script keeps the song waiting, a key is pressed this often.
const SECONDS_BETWEEN_PRESSES: f64 = 1.0;
/// Keys that would end the run: they leave a menu, kill the player or open an editor.
const NEVER_PRESSED: [&str; 5] = ["ESCAPE", "BACKSPACE", "R", "SEVEN", "EIGHT"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Play {
    /// Hit every note on time, and avoid the harmful ones.
    #[default]
    Perfect,
    /// Turn the game's botplay on.
    Botplay,
    /// Press no note key.
    Miss,
}

/// A key or mouse button going down or up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// Seconds since the first frame, or since the song reached `song_time`.
    pub time: f64,
    pub song_time: Option<f64>,
    pub key: &'static str,
    pub is_down: bool,
}

impl Input {
    /// A key by Flixel's name, a mouse button, or the default key of `pause`, `accept`, `back` or `reset`.
    pub fn key_named(name: &str) -> Option<&'static str> {
        let actions = [
            ("pause", "ENTER"),
            ("accept", "SPACE"),
            ("back", "BACKSPACE"),
            ("reset", "R"),
            ("click", MOUSE_BUTTONS[0]),
        ];
        let keys = catalog::keys().map(|(key, _)| key).chain(MOUSE_BUTTONS).map(|key| (key, key));
        keys.chain(actions).find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, key)| key)
    }

    /// A press, and a release after `seconds` or else a moment.
    pub fn hold(time: f64, key: &'static str, seconds: Option<f64>) -> [Self; 2] {
        [
            Self { time, song_time: None, key, is_down: true },
            Self { time: time + seconds.unwrap_or(TAP), song_time: None, key, is_down: false },
        ]
    }
}

pub(super) struct Player {
    /// Latest first.
    pending: Vec<Input>,
    /// Those whose `song_time` has not come yet.
    later: Vec<Input>,
    /// When the perfect player pressed each lane that it still holds.
    pressed_at: [Option<f64>; 4],
    presses_while_waiting: usize,
}

fn send(host: &Host, key: &'static str, is_down: bool) -> Outcome {
    let buttons = host.buttons();
    if buttons.is(key, Status::Pressed) == is_down {
        return Ok(());
    }
    buttons.set(key, is_down);
    key_event(host, key, is_down)
}

fn send_lane(host: &Host, lane: usize, is_down: bool) -> Outcome {
    host.keys_for(LANE_ACTIONS[lane]).last().map_or(Ok(()), |key| send(host, key, is_down))
}

/// The nth place to click. The sequence spreads evenly over the screen.
fn click_position(number: usize) -> (f64, f64) {
    let share = |step: f64| (0.5 + step * number as f64).fract();
    (SCREEN_WIDTH * share(0.754_877_67), SCREEN_HEIGHT * share(0.569_840_29))
}

impl Player {
    pub fn new(inputs: &[Input]) -> Self {
        let (later, timed) = inputs.iter().partition(|input| input.song_time.is_some());
        let mut player =
            Self { pending: Vec::new(), later, pressed_at: [None; 4], presses_while_waiting: 0 };
        player.schedule(timed);
        player
    }

    /// Inputs of the same time keep their order.
    fn schedule(&mut self, inputs: Vec<Input>) {
        if !inputs.is_empty() {
            self.pending.splice(..0, inputs.into_iter().rev());
            self.pending.sort_by(|a, b| b.time.total_cmp(&a.time));
        }
    }

    pub fn has_inputs_left(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Sends the key events that arrive before the next frame.
    pub fn press_keys(&mut self, host: &Host) -> Outcome {
        let is_due =
            |input: &mut Input| input.song_time.is_some_and(|at| host.has_reached(Time::Song(at)));
        let due = self.later.extract_if(.., is_due);
        let due = due.map(|input| Input { time: host.time() + input.time, ..input }).collect();
        self.schedule(due);
        while let Some(input) = self.pending.pop_if(|input| input.time <= host.time() + 1e-9) {
            send(host, input.key, input.is_down)?;
        }
        match host.game() {
            Ok(game)
                if host.options.play == Play::Perfect
                    && !game.flag("cpuControlled")
                    && !game.flag("paused") =>
            {
                self.play_notes(host, &game)
            }
            _ => Ok(()),
        }
    }

    fn play_notes(&mut self, host: &Host, game: &Obj) -> Outcome {
        let horizon = host.song_position() + 500.0 / f64::from(host.options.fps);
        let (mut taps, mut holds) = ([false; 4], [false; 4]);
        for note in game
            .child("notes")?
            .child("members")?
            .items()
            .iter()
            .filter_map(|note| note.as_object())
        {
            if !note.flag("mustPress") || note.flag("ignoreNote") || note.flag("hitCausesMiss") {
                continue;
            }
            let lane = note.int("noteData").unsigned_abs() as usize % 4;
            if note.flag("isSustainNote") {
                holds[lane] |= is_hittable(game, note)
                    || (!note.flag("tooLate")
                        && note.try_child("parent").is_some_and(|head| head.flag("wasGoodHit")));
            } else {
                taps[lane] |= note.num("strumTime") <= horizon && is_hittable(game, note);
            }
        }
        for (lane, pressed_at) in self.pressed_at.iter_mut().enumerate() {
            if pressed_at
                .take_if(|at| taps[lane] || (!holds[lane] && host.time() - *at >= TAP))
                .is_some()
            {
                send_lane(host, lane, false)?;
            }
            if taps[lane] || (holds[lane] && pressed_at.is_none()) {
                *pressed_at = Some(host.time());
                send_lane(host, lane, true)?;
            }
        }
        Ok(())
    }

    /// While the song waits, taps in turn the keys that its scripts ask about, and clicks around.
    pub fn press_if_waiting(&mut self, host: &Host, waited: f64) {
        if waited < SECONDS_BETWEEN_PRESSES {
            self.presses_while_waiting = 0;
        }
        if self.has_inputs_left()
            || waited < SECONDS_BETWEEN_PRESSES * (self.presses_while_waiting + 1) as f64
        {
            return;
        }
        let mut keys = host.state::<Polled>().0.borrow().clone();
        keys.retain(|key| !NEVER_PRESSED.contains(key) && *key != "SPACE");
        keys.sort_by_key(|key| *key != "ENTER");
        keys.insert(0, "SPACE");
        let (key, round) = (
            keys[self.presses_while_waiting % keys.len()],
            self.presses_while_waiting / keys.len(),
        );
        if MOUSE_BUTTONS.contains(&key) && round > 0 {
            host.move_pointer(click_position(round));
        }
        self.pending.extend(Input::hold(host.time(), key, None).into_iter().rev());
        self.presses_while_waiting += 1;
    }
}
