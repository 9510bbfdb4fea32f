//! The faults of a song's files on which the engine throws before the song starts.

use super::Song;
use crate::host::{Host, Outcome, Thrown};
use crate::project::{ChartFormat, Content, read_json};

/// `Song.loadFromJson`, for the chart and for `events.json`.
pub(super) fn load_charts(host: &Host, Song { chart, .. }: &Song) -> Outcome {
    if let Some(fault) = &chart.encoding_fault {
        return Err(Thrown::exception(fault.to_string()));
    }
    chart.ensure_within_limits().map_err(|error| Thrown::exception(error.to_string()))?;
    check_format("chart", chart.format)?;
    if chart.format.stray_event.is_some() {
        return Err(Thrown::null_because("a note of the chart has a negative lane"));
    }
    if chart.format.is_psych_v1 {
        host.warn("this is a Psych 1.0 chart: the game swaps its sides");
    }
    let events =
        host.files().events_file(chart).and_then(|file| host.files().event_list(&file).ok());
    events.map_or(Ok(()), |list| check_format("event file", list.format))
}

fn check_format(what: &str, format: ChartFormat) -> Outcome {
    let cause = match format {
        ChartFormat { is_wrapped: false, is_psych_v1: true, .. } => {
            format!("it cannot load a Psych 1.0 {what}; `lscriptc check --fix` converts it")
        }
        ChartFormat { is_wrapped: false, .. } => {
            format!(
                "the {what} is not inside a `song` object; `lscriptc check --fix` puts it there"
            )
        }
        ChartFormat { broken_section: Some(at), .. } => {
            format!("section {at} of the {what} has no `sectionNotes`")
        }
        _ => return Ok(()),
    };
    Err(Thrown::exception(cause))
}

/// The engine takes an element of each of these lists without asking whether it is there.
pub(super) fn require_lists(host: &Host, key: &str, lists: &[&str]) -> Outcome {
    let value = host.files().find(key).and_then(|file| read_json(&file).ok());
    match value.and_then(|value| lists.iter().find(|list| !value[list].is_array())) {
        Some(list) => Err(Thrown::null_because(format!("{key} has no `{list}` list"))),
        None => Ok(()),
    }
}

/// `Paths.returnSound`. A placeholder is played as silence, since the real file may be fine.
pub(super) fn load_audio(host: &Host, key: &str) -> Outcome {
    match host.files().find_in_mods(key).map(|file| file.content()) {
        Some(content) if !content.is_ogg() && content != Content::Placeholder => {
            Err(Thrown::exception(format!("{key} is not a valid OGG file")))
        }
        _ => Ok(()),
    }
}

/// `eventPushed` uses the scenery of the event's own stage.
pub(super) fn load_events(song: &Song) -> Outcome {
    for event in &song.events {
        if let Some(stage) =
            crate::catalog::stage_of_event(&event.name).filter(|it| *it != song.chart.stage)
        {
            return Err(Thrown::null_because(format!(
                "the event {} needs the stage {stage}",
                event.name
            )));
        }
    }
    Ok(())
}
