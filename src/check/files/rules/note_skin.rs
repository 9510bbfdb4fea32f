use std::collections::BTreeMap;

use super::missing_animation::{frame_names, prefixes};
use super::newer_format;
use crate::analysis::ScriptContext;
use crate::check::files::inventory::{Reach, Usage};
use crate::check::files::places::Place;
use crate::check::files::references::{DEFAULT_SKIN, Found, Wanted, chart_place, exists, find};
use crate::check::files::{Effect, Findings, Inventory, near_miss};
use crate::project::{Chart, ChartNote, Files, Role};

rule! {
    /// A note skin that is missing, lacks a frame, or has a size that the game cannot cut up.
    ///
    /// The game crashes at the first hold note that has no picture. A skin needs the frames `purple0`,
    /// `purple hold piece` and `purple hold end`, and the same for `blue`, `green` and `red`. The chart's
    /// `arrowSkin` also needs `arrowLEFT`, `left press` and `left confirm` for each direction, and a copy
    /// whose name starts with `HURT` if the chart has Hurt Notes. On a pixel stage the game takes
    /// `pixelUI/NAME.png`, of 4 by 5 tiles, and `pixelUI/NAMEENDS.png`, of 4 by 2.
    "note-skin": Error | Warning | Note
}

const COLOURS: [&str; 4] = ["purple", "blue", "green", "red"];
const DIRECTIONS: [&str; 4] = ["left", "down", "up", "right"];

/// For each lane, the songs that have a note there, and those that have a hold note.
#[derive(Default)]
struct Demand {
    notes: [Usage; 4],
    holds: [Usage; 4],
    /// The songs whose receptors have the skin.
    receptors: Usage,
}

impl Demand {
    fn add(&mut self, song: usize, chart: &Chart, has_skin: impl Fn(&ChartNote) -> bool) {
        let step = 15_000.0 / chart.bpm;
        for note in chart.sections.iter().flat_map(|it| &it.notes).filter(|note| has_skin(note)) {
            let lane = note.lane as usize % 4;
            self.notes[lane].songs.insert(song);
            if note.length >= step {
                self.holds[lane].songs.insert(song);
            }
        }
    }
}

fn union<'u>(usages: impl IntoIterator<Item = &'u Usage>) -> Usage {
    let mut all = Usage::default();
    usages.into_iter().for_each(|usage| all.add(usage));
    all
}

fn check(inventory: &Inventory, out: &mut Findings) {
    // By the skin's name, and whether the stage is a pixel stage.
    let mut demands = BTreeMap::<(String, bool), Demand>::new();
    let scripted = scripted_skins(inventory);
    for (place, song) in inventory.songs.iter().enumerate() {
        let (Some(chart), Some(file)) = (&song.chart, &song.file) else { continue };
        let is_pixel = inventory.stage_of(chart).is_pixel;
        let own: Vec<_> = scripted
            .iter()
            .filter(|(it, _)| song.scripts.contains(&it.script().engine_path))
            .collect();
        for (script, skin) in &own {
            let demand = demands.entry((skin.clone(), is_pixel)).or_default();
            match &script.script().role {
                Role::NoteType(name) => {
                    demand.add(place, chart, |note| note.note_type.eq_ignore_ascii_case(name))
                }
                // Which notes get the skin, and when, is up to the script.
                _ if own
                    .iter()
                    .all(|(it, other)| it.script() != script.script() || other == skin) =>
                {
                    let (words, mut likely) = (script.analysis().words(), Demand::default());
                    likely.add(place, chart, |note| {
                        !words.quotes("noteType")
                            || !note.note_type.is_empty() && words.quotes(&note.note_type)
                    });
                    let lanes = demand.holds.iter_mut().zip(likely.holds);
                    lanes
                        .filter(|(_, likely)| !likely.songs.is_empty())
                        .for_each(|(it, _)| it.reach = Reach::Script);
                }
                _ => {}
            }
        }
        // A script may give every note another skin before any is shown.
        let is_replaced = own.iter().any(|(it, _)| !matches!(it.script().role, Role::NoteType(_)));
        let skin = Some(&*chart.arrow_skin).filter(|it| !it.is_empty()).unwrap_or(DEFAULT_SKIN);
        let (folder, name) = skin.split_at(skin.rfind('/').map_or(0, |at| at + 1));
        for (skin, is_hurt) in [(skin.to_owned(), false), (format!("{folder}HURT{name}"), true)] {
            let mut demand = Demand::default();
            demand.add(place, chart, |note| (note.note_type == "Hurt Note") == is_hurt);
            let [has_notes, has_holds] =
                [&demand.notes, &demand.holds].map(|it| !union(it).songs.is_empty());
            let Some(key) = missing_image(inventory.files(), &skin, is_pixel, has_holds) else {
                if !is_replaced {
                    let demand = demands.entry((skin, is_pixel)).or_default();
                    demand.add(place, chart, |note| (note.note_type == "Hurt Note") == is_hurt);
                    demand.receptors.songs.extend((!is_hurt).then_some(place));
                }
                continue;
            };
            if has_notes && !newer_format::is_psych_skin(&chart.arrow_skin) {
                let (outcome, effect) = match (is_replaced, has_holds && !is_pixel) {
                    (true, _) => {
                        ("the arrows have no picture until a script gives them one", Effect::None)
                    }
                    (_, true) => ("the game crashes at the first hold note", Effect::Crash),
                    (_, false) if is_hurt => ("Hurt Notes have no picture", Effect::None),
                    (_, false) => ("the arrows have no picture", Effect::Unplayable),
                };
                out.add(
                    file,
                    &chart_place(chart, "arrowSkin"),
                    format!("the note skin `{key}` does not exist, so {outcome}"),
                )
                .help(
                    near_miss::advice(inventory, &key).unwrap_or(
                        "add it, or write `\"arrowSkin\": \"\"` for the game's own".into(),
                    ),
                )
                .usage(&Usage::of_songs([place]))
                .effect(effect)
                .shared();
            }
        }
    }
    for ((skin, is_pixel), demand) in &demands {
        match is_pixel {
            true => check_grid(inventory, out, skin, demand),
            false => check_frames(inventory, out, skin, demand),
        }
    }
    check_splashes(inventory, out);
}

/// Each skin that a script gives to notes by name.
fn scripted_skins<'a>(inventory: &Inventory<'a>) -> Vec<(ScriptContext<'a>, String)> {
    let skins_of = |script: ScriptContext<'a>| {
        let analysis = script.analysis();
        let calls =
            analysis.psych_calls.iter().filter(|it| it.function.name == "setPropertyFromGroup");
        calls.filter_map(move |call| {
            let text = |at: usize| analysis.known_string(*call.args.get(at)?);
            let is_skin = matches!(text(0)?, "unspawnNotes" | "notes") && text(2)? == "texture";
            // A name that is worked out may be any skin.
            is_skin.then(|| (script, text(3).unwrap_or(DEFAULT_SKIN).to_owned()))
        })
    };
    inventory.scripts_quoting("texture").flat_map(skins_of).collect()
}

fn missing_image(files: &Files, skin: &str, is_pixel: bool, has_holds: bool) -> Option<String> {
    let keys = match is_pixel {
        true => {
            vec![format!("images/pixelUI/{skin}.png"), format!("images/pixelUI/{skin}ENDS.png")]
        }
        false => vec![format!("images/{skin}.png")],
    };
    keys.into_iter().take(if has_holds { 2 } else { 1 }).find(|key| !exists(files, key))
}

fn check_frames(inventory: &Inventory, out: &mut Findings, skin: &str, demand: &Demand) {
    let files = inventory.files();
    let Found::File(_, file) = find(files, &format!("images/{skin}.xml")) else { return };
    let Some(frames) = frame_names(files, skin, "xml") else { return };
    let has = |prefix: &str| frames.iter().any(|frame| frame.starts_with(prefix));
    let mut needs = Vec::new();
    for (lane, (colour, direction)) in COLOURS.into_iter().zip(DIRECTIONS).enumerate() {
        let holds = &demand.holds[lane];
        let crash = if holds.songs.is_empty() { Effect::None } else { Effect::Crash };
        if !(lane == 0 && has("pruple end hold")) {
            let outcome = format!("the game crashes at the end of a {direction} hold note");
            needs.push((format!("{colour} hold end"), holds, crash, outcome));
        }
        let outcome = format!("{direction} hold notes are drawn with gaps");
        needs.push((format!("{colour} hold piece"), holds, Effect::None, outcome));
        let outcome = format!("{direction} notes show the wrong picture");
        needs.push((format!("{colour}0"), &demand.notes[lane], Effect::None, outcome));
        let outcome = format!("the game crashes at the {direction} receptor");
        needs.push((
            format!("arrow{}", direction.to_uppercase()),
            &demand.receptors,
            Effect::Crash,
            outcome,
        ));
        for state in ["press", "confirm"] {
            let outcome = format!("the {direction} receptor does not light up");
            needs.push((format!("{direction} {state}"), &demand.receptors, Effect::None, outcome));
        }
    }
    needs.retain(|(prefix, usage, ..)| {
        !has(prefix) && (!usage.songs.is_empty() || usage.reach > Reach::None)
    });
    needs.sort_by_key(|(_, _, effect, _)| std::cmp::Reverse(*effect));
    let Some((prefix, _, effect, outcome)) = needs.first() else { return };
    let usage = union(needs.iter().filter(|need| need.2 == *effect).map(|need| need.1));
    let also = if prefix == "purple hold end" { " (or `pruple end hold`)" } else { "" };
    let spare = spare_prefix(&frames, prefix);
    let place = spare.map_or(Place::Start, |spare| {
        let at = inventory.source(&file).text.find(spare).unwrap_or(0);
        Place::Span(crate::source::Span::empty(at))
    });
    let mut help = spare.map_or(format!("add a frame named `{prefix}0000`"), |spare| {
        format!("rename the frame `{spare}` to `{prefix}`, and keep its number")
    });
    if needs.len() > 1 {
        let others: Vec<_> =
            needs[1..].iter().take(4).map(|need| format!("`{}`", need.0)).collect();
        help += &format!(
            "; it also lacks {}{}",
            others.join(", "),
            if needs.len() > 5 { " and more" } else { "" }
        );
    }
    out.add(
        &file,
        &place,
        format!("no frame of this note skin starts with `{prefix}`{also}, so {outcome}"),
    )
    .help(help)
    .usage(&usage)
    .effect(*effect);
}

/// A prefix of the same colour that the game has no use for.
fn spare_prefix<'f>(frames: &'f [String], wanted: &str) -> Option<&'f str> {
    let (colour, _) = wanted.split_once(" hold")?;
    let is_used = |rest: &str| {
        rest.is_empty() || rest.starts_with(" hold end") || rest.starts_with(" hold piece")
    };
    prefixes(frames)
        .into_iter()
        .find(|it| it.strip_prefix(colour).is_some_and(|rest| !is_used(rest)))
}

fn check_grid(inventory: &Inventory, out: &mut Findings, skin: &str, demand: &Demand) {
    for (suffix, rows, lanes) in [("", 5, &demand.notes), ("ENDS", 2, &demand.holds)] {
        let (image, usage) = (format!("pixelUI/{skin}{suffix}"), union(lanes));
        if let Found::File(_, file) = find(inventory.files(), &format!("images/{image}.png"))
            && let Some(Ok([width, height])) = inventory.files().image_size(&image)
            && (width % 4 != 0 || height % rows != 0)
            && !usage.songs.is_empty()
        {
            let message = format!(
                "this pixel skin is {width} by {height} pixels, which is not 4 by {rows} equal tiles, so the arrows are cut wrongly"
            );
            out.add(&file, &Place::Start, message)
                .help(format!(
                    "make the width a multiple of 4, and the height a multiple of {rows}"
                ))
                .usage(&usage);
        }
    }
}

fn check_splashes(inventory: &Inventory, out: &mut Findings) {
    for reference in inventory.wanting(Wanted::Splash) {
        if let Found::File(_, file) =
            find(inventory.files(), &format!("images/{}.xml", reference.name))
            && let Some(frames) = frame_names(inventory.files(), &reference.name, "xml")
            && let Some(prefix) = COLOURS
                .iter()
                .flat_map(|colour| [1, 2].map(|number| format!("note splash {colour} {number}")))
                .find(|prefix| !frames.iter().any(|frame| frame.starts_with(prefix)))
        {
            let name = inventory.name_of(&file);
            let message = format!(
                "no frame of `{name}` starts with `{prefix}`, so that splash sticks on the screen"
            );
            out.add(&file, &Place::Start, message)
                .help("name the frames `note splash purple 1` and `note splash purple 2`, and so for `blue`, `green` and `red`")
                .usage(&reference.usage)
                .shared();
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    const THORN: &[u8] = b"setPropertyFromGroup('unspawnNotes', 0, 'texture', 'thorns')";

    #[test]
    fn a_missing_skin_crashes_only_a_chart_with_a_hold() {
        expect(
            &[(CHART, &chart(r#""arrowSkin": "gone""#))],
            NotPlayable,
            &["error[note-skin] at \"gone\""],
        );
        let taps = chart(r#""arrowSkin": "gone", "notes": [{"sectionNotes": [[0, 0, 0]]}]"#);
        expect(&[(CHART, &taps)], NotPlayable, &["warning[note-skin] … no picture"]);
    }

    #[test]
    fn a_note_types_skin_needs_only_the_lanes_that_it_has() {
        let with_hold_in = |lane: u8, verdict, expected: &[&str]| {
            let files: TestFiles = &[
                (
                    CHART,
                    &chart(&format!(
                        r#""notes": [{{"sectionNotes": [[0, {lane}, 600, "Thorn"]]}}]"#
                    )),
                ),
                ("custom_notetypes/Thorn.lua", THORN),
                ("images/thorns.png", &png(1, 1)),
                (
                    "images/thorns.xml",
                    &atlas(&[
                        "purple0",
                        "purple hold piece0",
                        "pruple end hold0",
                        "red0",
                        "red hold piece0",
                        "red tail0",
                    ]),
                ),
            ];
            expect(files, verdict, expected);
        };
        with_hold_in(0, Playable, &[]);
        with_hold_in(7, NotPlayable, &["error … `red hold end` … rename the frame `red tail`"]);
    }

    #[test]
    fn a_pixel_skin_needs_its_ends_and_whole_tiles() {
        let files = [
            (CHART, &chart(r#""stage": "school", "arrowSkin": "dots""#)[..]),
            ("images/pixelUI/dots.png", &png(68, 68)),
            ("images/pixelUI/dotsENDS.png", &png(28, 12)),
        ];
        expect(&files[..2], NotPlayable, &["`images/pixelUI/dotsENDS.png` does not exist"]);
        expect(&files, Playable, &["dots.png warning … 4 by 5"]);
    }
}
