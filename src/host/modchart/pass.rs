//! Applies the modifiers to receptors and notes in each frame. Modifiers whose values are all 0 are
//! skipped.

use super::composition::{WriteMode, reset_composition};
use super::position::{NoteDistance, Position, SongTime, base_x, pixels_away};
use super::values::{Family, Lane, Modifiers};
use super::{MANAGER, Manager};
use crate::host::flixel::each_alive;
use crate::host::flixel::sprite::{
    centre_offsets, centre_origin, frame_size, set_point, update_hitbox,
};
use crate::host::library::math::round;
use crate::host::song::{LANE_WIDTH, sustain_shift};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE};

/// A sustain piece points at where it will be this many milliseconds later.
const LOOK_AHEAD: f64 = 75.0;
const VECTOR: &str = "math.Vector3";

/// What all arrows of one frame share.
pub struct Pass<'a> {
    host: &'a Host,
    game: &'a Obj,
    manager: Obj,
    song_time: SongTime,
    chart: Obj,
}

fn lane_of<'a>(stack: &'a Modifiers, arrow: &Obj, player: usize) -> Lane<'a> {
    Lane { stack, player, index: arrow.int("noteData") as usize }
}

fn song_time(host: &Host, game: &Obj) -> SongTime {
    SongTime {
        position: host.song_position(),
        beat: game.num("curBeat"),
        downscroll: host.prefs().flag("downScroll"),
    }
}

impl<'a> Pass<'a> {
    pub fn new(host: &'a Host, game: &'a Obj) -> Outcome<Self> {
        let (manager, chart) = (game.child("modManager")?, host.class(PLAY_STATE).child("SONG")?);
        Ok(Self { host, game, manager, song_time: song_time(host, game), chart })
    }

    /// The opponent's receptors, and then the player's.
    pub fn place_receptors(&self) -> Outcome {
        for (group, player) in [("opponentStrums", 1), ("playerStrums", 0)] {
            each_alive(&self.game.child(group)?, |receptor| self.place_receptor(receptor, player))?;
        }
        Ok(())
    }

    fn place_receptor(&self, receptor: &Obj, player: usize) -> Outcome {
        if receptor.flag("active") {
            let (manager, mode) = (Manager::of(&self.manager), WriteMode::of(&self.manager));
            let stack = manager.stack.borrow();
            let lane = lane_of(&stack, receptor, player);
            let at = lane.position(self.song_time, NoteDistance::default());
            self.resize(receptor, mode, lane.scale(), at)?;
            receptor.child("colorSwap")?.store("daAlpha", lane.opacity(["dark", "dark#"]));
            mode.angle(receptor, lane.angle("receptor#Angle"));
            mode.position(receptor, at.x, at.y);
        }
        centre_origin(self.host, receptor)?;
        centre_offsets(self.host, receptor)
    }

    /// The engine applies the perspective after it has remembered the scale, so the next frame
    /// mistakes that change for a script's.
    fn resize(&self, arrow: &Obj, mode: WriteMode, factors: (f64, f64), at: Position) -> Outcome {
        let normal = arrow.child("defScale")?.xy();
        let (x, y) = mode.scale(arrow, (normal.0 * factors.0, normal.1 * factors.1))?;
        arrow.child("scale").map(|scale| scale.store_xy(x / at.z, y / at.z))
    }

    /// Runs before the note is placed relative to its receptor.
    pub fn place_note(&self, note: &Obj) -> Outcome {
        if !note.flag("active") {
            return Ok(());
        }
        let manager = Manager::of(&self.manager);
        let stack = manager.stack.borrow();
        let lane = lane_of(&stack, note, usize::from(!note.flag("mustPress")));
        let is_sustain = note.flag("isSustainNote");
        let sustain_shift = if is_sustain && lane.reversal(self.song_time) > 0.0 {
            sustain_shift(self.host, self.game, note, 0.0)?
        } else {
            0.0
        };
        let (time_left, speed) =
            (note.num("strumTime") - self.song_time.position, self.chart.num("speed"));
        let position = |milliseconds| {
            lane.position(
                self.song_time,
                NoteDistance {
                    pixels: pixels_away(milliseconds, speed),
                    milliseconds,
                    sustain_shift,
                },
            )
        };
        let at = position(time_left);

        // A note that follows its receptor loses every change that a script made, even to its
        // scale.
        let follows = note.flag("copyX") && note.flag("copyY");
        let mode = if follows && !note.flag("modchartTouched") {
            WriteMode::Plain
        } else {
            WriteMode::of(&self.manager)
        };
        self.apply_appearance(note, lane, mode, at)?;
        mode.position(note, at.x + note.num("offsetX"), at.y + note.num("offsetY"));
        if follows && mode != WriteMode::Plain {
            reset_composition(note);
        }
        if is_sustain {
            let next = position(time_left - LOOK_AHEAD);
            let direction = (next.y - at.y).atan2(next.x - at.x).to_degrees();
            note.store("mAngle", if direction == 0.0 { 0.0 } else { direction + 90.0 });
        }
        Ok(())
    }

    fn apply_appearance(&self, note: &Obj, lane: Lane, mode: WriteMode, at: Position) -> Outcome {
        let scale = lane.scale();
        if note.flag("isSustainNote") {
            self.resize(note, mode, (scale.0, 1.0), at)?;
            self.clip_sustain(note, lane, at.y + note.num("offsetY"))?;
            if note.num("mAngle") != 0.0 {
                mode.angle(note, note.num("mAngle"));
            }
        } else {
            self.resize(note, mode, scale, at)?;
            mode.angle(note, lane.angle("note#Angle"));
        }
        let mut visibility = 1.0;
        if lane.is_active(Family::Stealth) {
            let milliseconds = note.num("strumTime") - self.song_time.position;
            let pixels = pixels_away(milliseconds, self.game.num("songSpeed"));
            visibility = lane.visibility(lane.unreversed_y(
                self.song_time,
                NoteDistance { pixels, milliseconds, sustain_shift: 0.0 },
            ));
        }
        let shader = note.child("colorSwap")?;
        shader.store(
            "daAlpha",
            (2.0 * visibility).min(1.0) * lane.opacity(["noteAlpha", "noteAlpha#"]),
        );
        shader.store("flash", (2.6 * (1.0 - visibility)).min(1.0));
        update_hitbox(self.host, note)?;
        let shift = (note.num("typeOffsetX"), note.num("typeOffsetY"));
        if shift == (0.0, 0.0) {
            return Ok(());
        }
        let offset = note.child("offset")?.xy();
        set_point(self.host, note, "offset", offset.0 + shift.0, offset.1 + shift.1)
    }

    /// Hides the part of a held piece that has passed its receptor.
    fn clip_sustain(&self, note: &Obj, lane: Lane, y: f64) -> Outcome {
        let follows_a_hit =
            || note.try_child("prevNote").is_some_and(|previous| previous.flag("wasGoodHit"));
        let (group, is_held) = match lane.player {
            0 => (
                "playerStrums",
                note.flag("wasGoodHit") || (!note.flag("canBeHit") && follows_a_hit()),
            ),
            _ => ("opponentStrums", !note.flag("ignoreNote")),
        };
        if !is_held {
            return Ok(());
        }
        let receptor = self.game.child(group)?.child("members")?.item(lane.index).object()?;
        let (centre, scale) = (receptor.num("y") + LANE_WIDTH / 2.0, note.child("scale")?.num("y"));
        let (lead, (width, height)) = (note.child("offset")?.num("y") * scale, frame_size(note));
        let passed = (centre - y) / scale;
        let shown = match lane.reversal(self.song_time) >= 0.5 {
            true if y - lead + note.num("height") >= centre => passed,
            false if y + lead <= centre => height - passed,
            _ => return Ok(()),
        };
        if receptor.flag("sustainReduce") {
            let clip =
                note.child("clipRect").or_else(|_| self.host.allocate("flixel.math.FlxRect"))?;
            clip.store_xy(0.0, round(height - shown));
            clip.store("width", width);
            clip.store("height", round(shown));
            note.store("clipRect", clip);
        }
        Ok(())
    }
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(VECTOR).constructor(|_, this, args| {
        ["x", "y", "z"]
            .into_iter()
            .zip(args.all())
            .for_each(|(axis, value)| this.store(axis, value));
        Ok(())
    });
    classes
        .class(MANAGER)
        .pure("getBaseX", |args| base_x(args.num(0), args.int(1)))
        .pure("getVisPos", |args| pixels_away(args.num(1) - args.num(0), args.num(2)))
        .method("getPos", |host, this, args| {
            let manager = Manager::of(this);
            let lane = Lane {
                stack: &manager.stack.borrow(),
                player: usize::from(args.int(5) != 0),
                index: args.int(4) as usize,
            };
            let approach =
                NoteDistance { pixels: args.num(1), milliseconds: args.num(2), sustain_shift: 0.0 };
            let at = lane.position(song_time(host, &host.game()?), approach);
            host.construct(VECTOR, &[at.x, at.y, at.z].map(Into::into))
        });
}
