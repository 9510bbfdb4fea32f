use serde_json::Value;

use super::failure_of;
use crate::check::files::inventory::{Kind, Usage};
use crate::check::files::places::Place;
use crate::check::files::references::{chart_place, data_type, items};
use crate::check::files::{Effect, Findings, Inventory};
use crate::project::{self, Chart, ChartFormat, File, LATEST_TIME};

rule! {
    /// A week, chart, character, stage or dialogue that lacks a key which the game needs.
    ///
    /// The game fills in few defaults. A character needs `position` and `camera_position`, and a
    /// stage needs `boyfriend`, `girlfriend` and `opponent`, each as `[x, y]`.
    ///
    /// The rule also finds a chart's numbers that are out of all proportion: a tempo or a held note
    /// past the [limits](limits.md), and a note or event that comes after more than a day.
    "bad-data": Error | Warning | Note
}

const DATA_TYPES: [&str; 5] = ["SPARROW", "PACKER", "JSON", "GENERICXML", "TEXTURE"];

fn check(inventory: &Inventory, out: &mut Findings) {
    check_charts(inventory, out);
    check_weeks(inventory, out);
    check_icons(inventory, out);
    let lists: [(Kind, &[&str]); 5] = [
        (Kind::Stage, &project::STAGE_POSITIONS),
        (Kind::Character, &["position", "camera_position"]),
        (Kind::Portrait, &["position"]),
        (Kind::MenuCharacter, &["position"]),
        (Kind::Dialogue, &["dialogue"]),
    ];
    for (kind, keys) in lists {
        for (file, value) in inventory.json_files(kind) {
            let Some(key) = keys.iter().find(|key| !value[key].is_array()) else { continue };
            let (outcome, effect) = match failure_of(inventory, file) {
                (_, effect) if *key == "camera_position" => (
                    "the game crashes when the camera turns to this character",
                    effect.min(Effect::Crash),
                ),
                failure => failure,
            };
            let example = if kind == Kind::Dialogue { "[...]" } else { "[0, 0]" };
            out.add(
                file,
                &Place::pointer(format!("/{key}")),
                format!("there is no `{key}` list, so {outcome}"),
            )
            .help(format!(
                "add `\"{key}\": {example}`, or save the file again in the game's editor"
            ))
            .effect(effect);
        }
    }
    for (file, character) in inventory.json_files(Kind::Character) {
        let name = data_type(inventory.files(), &character);
        if !DATA_TYPES.contains(&name.as_str()) {
            let (outcome, effect) = failure_of(inventory, file);
            out.add(
                file,
                &Place::pointer("/dataType"),
                format!("there is no `dataType` `{name}`, so {outcome}"),
            )
            .help(format!("write {}", crate::check::suggest::alternatives(DATA_TYPES)))
            .effect(effect);
        }
    }
}

fn check_charts(inventory: &Inventory, out: &mut Findings) {
    let files = inventory.files();
    for used in inventory.of_kind(Kind::Chart).chain(inventory.of_kind(Kind::Events)) {
        let (file, (outcome, effect)) = (&used.file, failure_of(inventory, &used.file));
        let format = match used.kind {
            Kind::Chart => files.chart(file).map(|chart| chart.format),
            _ => files.event_list(file).map(|list| list.format),
        };
        let (place, cause, help) = match format {
            // `invalid-json` tells of these.
            Err(error) if error.position.is_some() || file.read().is_err() => continue,
            Err(error) => {
                (Place::Start, error.cause, "save the chart in Parker's or Psych's chart editor")
            }
            Ok(ChartFormat { broken_section: Some(at), is_wrapped: true, .. }) => (
                Place::pointer(format!("/song/notes/{at}")),
                "this section has no `sectionNotes` list".into(),
                "add `\"sectionNotes\": []`",
            ),
            Ok(ChartFormat { stray_event: Some([section, at]), is_wrapped: true, .. })
                if used.kind == Kind::Chart =>
            {
                (
                    Place::pointer(format!("/song/notes/{section}/sectionNotes/{at}")),
                    "this note has a negative lane in a chart that has an `events` list".into(),
                    "it is an event in an old format: move it to `events`, or remove it",
                )
            }
            Ok(_) => continue,
        };
        out.add(file, &place, format!("{cause}, so {outcome}")).help(help).effect(effect);
    }
    for used in inventory.of_kind(Kind::Chart) {
        let Ok(chart) = files.chart(&used.file) else { continue };
        check_sizes(inventory, out, &used.file, &chart);
        if chart.speed <= 0.0 && chart.notes().next().is_some() {
            let message = "the chart has no `speed` above 0, so its notes do not scroll";
            let finding = out.add(&used.file, &chart_place(&chart, "speed"), message);
            finding.help("write `\"speed\": 2`").effect(Effect::Unplayable);
        }
    }
}

fn check_sizes(inventory: &Inventory, out: &mut Findings, file: &File, chart: &Chart) {
    if let Some(excess) = chart.excess() {
        let effect =
            if excess.is_fatal { failure_of(inventory, file).1 } else { Effect::Unplayable };
        out.add(file, &chart_place(chart, &excess.key), excess.cause)
            .help(excess.help)
            .effect(effect);
    }
    let late_note = chart.notes().find(|(_, note)| note.time >= LATEST_TIME);
    let late_note =
        late_note.map(|(at, note)| (format!("notes/{at}/sectionNotes"), "a note", note.time));
    let late_event = chart.events.iter().find(|event| event.time >= LATEST_TIME);
    let late_event = late_event.map(|event| ("events".to_owned(), "an event", event.time));
    for (key, what, time) in late_note.into_iter().chain(late_event) {
        let message = format!("{what} at {time:e} ms comes after the end of any song");
        out.add(file, &chart_place(chart, &key), message).help("correct its time, or remove it");
    }
}

/// An icon with no name gets no animation, and the health bar needs one in every frame.
fn check_icons(inventory: &Inventory, out: &mut Findings) {
    for (file, character) in inventory.json_files(Kind::Character) {
        let is_it = |name: &String| file.name().eq_ignore_ascii_case(&format!("{name}.json"));
        let charts = inventory
            .songs
            .iter()
            .enumerate()
            .filter_map(|(at, song)| Some((at, song.chart.as_ref()?)));
        let usage = Usage::of_songs(
            charts.filter(|(_, it)| is_it(&it.player1) || is_it(&it.player2)).map(|(at, _)| at),
        );
        if character["healthicon"] == "" && !usage.songs.is_empty() {
            let message = "`healthicon` is empty, so the game crashes as the song starts";
            let finding = out.add(file, &Place::pointer("/healthicon"), message);
            finding.help("name an icon, or write `\"face\"`").usage(&usage).effect(Effect::Crash);
        }
    }
}

fn check_weeks(inventory: &Inventory, out: &mut Findings) {
    for week in inventory.weeks.iter().filter(|week| week.in_story || week.in_freeplay) {
        let Some(value) = inventory.json(&week.file) else { continue };
        let is_song = |song: &Value| song[0].is_string();
        if let Some((at, _)) = items(&value["songs"]).find(|(_, song)| !is_song(song)) {
            let cause = "this song is not a list that starts with its title";
            add_menu_crash(inventory, out, &week.file, format!("/songs/{at}"), cause)
                .help("write it as `[\"Title\", \"icon\", [146, 113, 253]]`");
        } else if !value["songs"].is_array() {
            add_menu_crash(inventory, out, &week.file, "/songs".into(), "there is no `songs` list")
                .help("add `\"songs\": [[\"Title\", \"icon\", [146, 113, 253]]]`");
        }
        if week.in_story && !value["weekCharacters"].is_array() {
            let message =
                "there is no `weekCharacters` list, so the game crashes at this week in Story Mode";
            out.add(&week.file, &Place::pointer("/weekCharacters"), message)
                .help("add `\"weekCharacters\": [\"dad\", \"bf\", \"gf\"]`, or `\"hideStoryMode\": true`")
                .effect(Effect::Crash);
        }
    }
}

fn add_menu_crash<'o>(
    inventory: &Inventory,
    out: &'o mut Findings,
    file: &File,
    pointer: String,
    cause: &str,
) -> &'o mut crate::check::files::Finding {
    let (outcome, effect) = failure_of(inventory, file);
    let all = Usage { songs: (0..inventory.songs.len()).collect(), ..inventory.usage_of(file) };
    out.add(file, &Place::Pointer(pointer), format!("{cause}, so {outcome}"))
        .usage(&all)
        .effect(effect)
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn a_stage_needs_its_three_positions() {
        let stage = br#"{"boyfriend": [0, 0], "girlfriend": 4, "opponent": [0, 0]}"#;
        let files: TestFiles = &[(CHART, &chart(r#""stage": "b""#)), ("stages/b.json", stage)];
        expect(files, CannotLoad, &["error[bad-data] at 4: … `girlfriend`"]);
    }

    #[test]
    fn an_old_event_crashes_only_beside_an_events_list() {
        let notes = r#""notes": [{"sectionNotes": [[0, -1, "Hey!", "", ""]]}]"#;
        expect(&[(CHART, &chart(notes))], CannotLoad, &["at [0, -1, … negative lane"]);
        expect(&[(CHART, &chart(&format!("{notes}, \"events\": null")))], Playable, &[]);
    }

    #[test]
    fn a_chart_needs_a_tempo_and_a_speed() {
        expect(&[(CHART, &chart(r#""bpm": 0"#))], CannotLoad, &["error[bad-data] … `bpm`"]);
        expect(&[(CHART, &chart(r#""speed": 0"#))], NotPlayable, &["warning[bad-data] at 0"]);
    }

    #[test]
    fn an_opponent_needs_an_icons_name() {
        let dad = character(r#""image": "characters/DADDY_DEAREST", "healthicon": """#);
        expect(&[("characters/dad.json", &dad)], NotPlayable, &["error[bad-data] … `healthicon`"]);
    }

    #[test]
    fn a_week_needs_songs() {
        let week = br#"{"songs": ["A"], "hideStoryMode": true}"#;
        expect(&[("weeks/b.json", week)], NotPlayable, &["error[bad-data] at \"A\""]);
    }
}
