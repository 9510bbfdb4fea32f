//! `Conductor`: tempo changes, and the way from milliseconds to steps.

use crate::host::{CONDUCTOR, Definitions, Host, Obj, Outcome};

/// A stretch of the song at one tempo.
#[derive(Clone, Copy)]
pub(super) struct Tempo {
    pub first_step: f64,
    pub start_time: f64,
    pub step_length: f64,
}

fn beat_length(bpm: f64) -> f64 {
    60.0 / bpm * 1000.0
}

pub(super) fn change_bpm(conductor: &Obj, bpm: f64) {
    conductor.store("bpm", bpm);
    conductor.store("crochet", beat_length(bpm));
    conductor.store("stepCrochet", beat_length(bpm) / 4.0);
}

/// The last tempo change whose `field` is at or before `limit`. If there is none, the engine uses
/// the current tempo, not the song's first.
fn last_change(host: &Host, field: &'static str, limit: f64) -> Option<Obj> {
    let changes = host.conductor().try_child("bpmChangeMap")?;
    let changes = changes.items();
    changes
        .iter()
        .rev()
        .filter_map(|change| change.as_object())
        .find(|change| change.num(field) <= limit)
        .cloned()
}

fn tempo(host: &Host, change: Option<Obj>) -> Tempo {
    match change {
        Some(it) => Tempo {
            first_step: it.num("stepTime"),
            start_time: it.num("songTime"),
            step_length: it.num("stepCrochet"),
        },
        None => Tempo {
            first_step: 0.0,
            start_time: 0.0,
            step_length: host.conductor().num("stepCrochet"),
        },
    }
}

pub(super) fn tempo_at(host: &Host, time: f64) -> Tempo {
    tempo(host, last_change(host, "songTime", time))
}

impl Tempo {
    pub fn step_at(self, time: f64) -> f64 {
        self.first_step + (time - self.start_time) / self.step_length
    }
}

fn change_object(host: &Host, tempo: Tempo, bpm: f64) -> Obj {
    let fields = [
        ("stepTime", tempo.first_step),
        ("songTime", tempo.start_time),
        ("bpm", bpm),
        ("stepCrochet", tempo.step_length),
    ];
    host.anonymous(fields.map(|(name, number)| (name, number.into())))
}

pub(super) fn map_tempo_changes(host: &Host, chart: &Obj) -> Outcome {
    let changes = host.array([]);
    let (mut bpm, mut first_step, mut start_time) = (chart.num("bpm"), 0.0, 0.0);
    for section in chart.child("notes")?.objects() {
        if section.flag("changeBPM") && section.num("bpm") != bpm {
            bpm = section.num("bpm");
            changes.push(change_object(
                host,
                Tempo { first_step, start_time, step_length: beat_length(bpm) / 4.0 },
                bpm,
            ));
        }
        let beats = section.field("sectionBeats");
        let steps = if beats.is_null() { 16.0 } else { (beats.number() * 4.0).round() };
        first_step += steps;
        start_time += beat_length(bpm) / 4.0 * steps;
    }
    host.conductor().store("bpmChangeMap", changes);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    let conductor = classes.statics(CONDUCTOR);
    for (name, field) in [("getBPMFromSeconds", "songTime"), ("getBPMFromStep", "stepTime")] {
        conductor.method(name, move |host, this, args| {
            Ok(last_change(host, field, args.num(0))
                .unwrap_or_else(|| change_object(host, tempo(host, None), this.num("bpm"))))
        });
    }
    type Conversion = fn(Tempo, f64) -> f64;
    let conversions: [(&str, Conversion); 5] = [
        ("getCrotchetAtTime", |tempo, _| tempo.step_length * 4.0),
        ("getStep", Tempo::step_at),
        ("getStepRounded", |tempo, time| {
            tempo.first_step + (time - tempo.start_time).floor() / tempo.step_length
        }),
        ("getBeat", |tempo, time| tempo.step_at(time) / 4.0),
        ("getBeatRounded", |tempo, time| (tempo.step_at(time) / 4.0).floor()),
    ];
    for (name, convert) in conversions {
        conductor.method(name, move |host, _, args| {
            Ok(convert(tempo_at(host, args.num(0)), args.num(0)))
        });
    }
    conductor
        .init(|_, this| {
            change_bpm(this, 100.0);
            this.store("safeZoneOffset", 10.0 / 60.0 * 1000.0);
            Ok(())
        })
        .action("changeBPM", |_, this, args| change_bpm(this, args.num(0)))
        .method("calculateCrochet", |_, _, args| Ok(beat_length(args.num(0))))
        .method("mapBPMChanges", |host, _, args| map_tempo_changes(host, &args.object(0)?))
        .method("judgeNote", |host, _, args| super::score::judge(&host.game()?, args.num(1)))
        .method("beatToSeconds", |host, _, args| {
            let step = args.num(0) * 4.0;
            let tempo = tempo(host, last_change(host, "stepTime", step));
            Ok(tempo.start_time + (step - tempo.first_step) * tempo.step_length)
        });
}
