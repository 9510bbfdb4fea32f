use serde_json::Value;

use super::failure_of;
use crate::check::files::inventory::{Kind, Used};
use crate::check::files::places::{Place, set_key};
use crate::check::files::references::{Found, Reference, Wanted, chart_place, exists, name};
use crate::check::files::{Effect, Extra, Findings, Inventory};
use crate::check::port;
use crate::project::{Chart, File};
use crate::source::Safety;

rule! {
    /// A chart, stage, character or note skin in a form of Psych 0.7 or 1.0 that Parker lacks.
    ///
    /// `--fix` converts a Psych 1.0 chart or `events.json`, and keeps every note on the right
    /// singer's side. It moves a stage's `objects` into the stage's script, in their draw order,
    /// and replaces Psych's own note skins with Parker's. An RGB note skin, a character with
    /// several sheets, and a chart's `offset` and game-over keys cannot be ported; their findings
    /// say what to do.
    "newer-format": Error | Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    for used in inventory.of_kind(Kind::Chart).chain(inventory.of_kind(Kind::Events)) {
        check_format(inventory, out, used);
    }
    for song in &inventory.songs {
        if let (Some(file), Some(chart)) = (&song.file, &song.chart) {
            check_chart_keys(inventory, out, file, chart);
        }
    }
    for (file, stage) in inventory.json_files(Kind::Stage) {
        check_stage(inventory, out, file, &stage);
    }
    for reference in inventory.wanting(Wanted::Sheet).filter(|it| it.is_missing() && explains(it)) {
        let message =
            "Parker takes one sheet for a character, so the Flixel logo is shown in its place";
        out.add(&reference.from, &reference.place, message)
            .help("pack the sheets into one, or make a character for each sheet and switch with `Change Character`");
    }
    for reference in inventory.wanting(Wanted::Skin) {
        if let Found::File(_, file) = &reference.found
            && !reference.name.ends_with("ENDS")
            && reference.name.contains("noteSkins/")
            && reference
                .usage
                .songs
                .iter()
                .flat_map(|&it| &inventory.songs[it].chart)
                .any(|it| !it.newer_keys.disables_rgb)
        {
            let message = format!(
                "`{}` is a note skin of Psych 0.7, and Parker does not colour it: if it is drawn in red, green and blue, so are the arrows",
                inventory.name_of(file)
            );
            out.add(&reference.from, &reference.place, message)
                .help("paint each lane's arrows in their final colours, or write `\"arrowSkin\": \"\"`")
                .usage(&reference.usage)
                .shared();
        }
    }
}

/// Whether this rule tells why the file is missing.
pub(super) fn explains(reference: &Reference) -> bool {
    match reference.wanted {
        Wanted::Sheet => reference.name.contains(','),
        Wanted::Splash => is_psych_skin(&reference.name),
        _ => false,
    }
}

/// Whether Psych 0.7 or 1.0 ships a note or splash skin of this name.
pub(super) fn is_psych_skin(name: &str) -> bool {
    let with_style = |skin: &str, styles: &[&str]| {
        name.strip_prefix(skin).is_some_and(|it| styles.contains(&it))
    };
    with_style("noteSkins/NOTE_assets", &["", "-chip", "-future"])
        || with_style(
            "noteSplashes/noteSplashes",
            &["", "-vanilla", "-sparkles", "-electric", "-diamond"],
        )
}

fn check_format(inventory: &Inventory, out: &mut Findings, Used { file, kind, .. }: &Used) {
    let (format, is_swapped) = match kind {
        Kind::Chart => {
            let Ok(chart) = inventory.files().chart(file) else { return };
            (chart.format, chart.sections.iter().any(|it| !it.must_hit && !it.notes.is_empty()))
        }
        _ => match inventory.files().event_list(file) {
            Ok(list) => (list.format, false),
            Err(_) => return,
        },
    };
    let what = if *kind == Kind::Chart { "chart" } else { "event file" };
    let (outcome, effect) = match format.is_wrapped {
        false => failure_of(inventory, file),
        true if format.is_psych_v1 && is_swapped => {
            ("the two sides swap notes wherever the camera is on the opponent", Effect::Unplayable)
        }
        true => return,
    };
    let (cause, place) = match format.is_psych_v1 {
        true => (
            format!("this is a Psych 1.0 {what}"),
            Place::pointer(if format.is_wrapped { "/song/format" } else { "/format" }),
        ),
        false => (format!("this {what} is not inside a `song` object"), Place::Start),
    };
    let finding = out.add(file, &place, format!("{cause}, so {outcome}")).effect(effect);
    let edits = port::chart::legacy_edits(&finding.source.text, format).unwrap_or_default();
    finding.help("convert it to the old format: inside `{\"song\": ...}`, with lanes relative to `mustHitSection`");
    finding.fix(Safety::Safe, format!("the {what} is converted to Parker's format"), edits);
}

fn check_chart_keys(inventory: &Inventory, out: &mut Findings, file: &File, chart: &Chart) {
    let folder = if inventory.stage_of(chart).is_pixel { "pixelUI/" } else { "" };
    for (key, folder, skin) in
        [("arrowSkin", folder, &chart.arrow_skin), ("splashSkin", "", &chart.splash_skin)]
    {
        if is_psych_skin(skin) && !exists(inventory.files(), &format!("images/{folder}{skin}.png"))
        {
            let (what, effect) = if key == "arrowSkin" {
                ("arrows", Effect::Unplayable)
            } else {
                ("note splashes", Effect::None)
            };
            let message = format!(
                "`{skin}` comes with Psych 0.7 and not with Parker, so the {what} have no picture"
            );
            out.add(file, &chart_place(chart, key), message)
                .help("write `\"\"` for the game's own")
                .fix_string(skin, "", format!("the chart gets the game's own {what}"))
                .effect(effect);
        }
    }
    if chart.newer_keys.offset != 0.0 {
        let offset = chart.newer_keys.offset;
        let message = format!(
            "Parker ignores a chart's `offset`, so the notes are {} ms off the music",
            offset.abs()
        );
        let cure = if offset > 0.0 { "add that much silence to" } else { "cut that much from" };
        out.add(file, &chart_place(chart, "offset"), message)
            .help(format!("{cure} the start of the song's audio, and remove `offset`"))
            .shared();
    }
    if let Some((key, field, value)) = &chart.newer_keys.game_over {
        let message = format!(
            "Parker ignores a chart's `{key}`, so the game-over screen does not use `{value}`"
        );
        let call = format!(
            "setPropertyFromClass('substates.game.GameOverSubstate', '{field}', {})",
            crate::source::quote(value, '\'')
        );
        out.add(file, &chart_place(chart, key), message)
            .help(format!("call `{call}` in a script's `onCreate`, and remove the key"))
            .shared();
    }
}

fn check_stage(inventory: &Inventory, out: &mut Findings, file: &File, stage: &Value) {
    let is_pixel =
        name(&stage["stageUI"]).is_some_and(|it| it == "pixel" || it.ends_with("-pixel"));
    if is_pixel && stage["isPixelStage"] != true {
        let finding = out.add(
            file,
            &Place::pointer("/stageUI"),
            "Parker ignores `stageUI`, so this stage gets the normal arrows",
        );
        let edit = set_key(&finding.source.text, "isPixelStage", "true");
        finding.help("add `\"isPixelStage\": true`").fix(
            Safety::Safe,
            "the stage becomes a pixel stage",
            edit,
        );
    }
    let Some(scenery) = port::stage::Scenery::of(stage) else { return };
    let stem = format!("stages/{}", file.name().rsplit_once('.').map_or("", |it| it.0));
    let finding = out.add(
        file,
        &Place::pointer("/objects"),
        "Parker ignores a stage's `objects`, so this scenery is missing",
    );
    finding.help(format!("make the objects in `{stem}.lua` with `makeLuaSprite`"));
    // A `.lua` beside a `.lscript` would be a second script for one stage.
    if inventory.own_file(&format!("{stem}.lscript")).is_none() {
        let script = inventory.own_file(&format!("{stem}.lua"));
        let key =
            script.as_ref().map_or(format!("{stem}.lua"), |it| inventory.name_of(it).to_owned());
        let code = scenery.script(script.is_some());
        let edit = port::stage::remove_objects(&finding.source.text);
        finding.fix_with(
            Safety::Safe,
            format!("the objects move to `{key}`"),
            edit,
            Extra::Prepend { key, code },
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn a_wrapped_psych_1_chart_loads_with_its_sides_swapped() {
        let files: TestFiles = &[(CHART, &chart(r#""format": "psych_v1""#))];
        expect(files, NotPlayable, &["warning[newer-format] at \"psych_v1\" … swap"]);
        assert!(fixed(files, CHART).ends_with("[[0, 4, 600]]}]}}"));
    }

    #[test]
    fn an_event_file_is_wrapped() {
        let files: TestFiles =
            &[("data/a/events.json", br#"{"events": [], "format": "psych_v1"}"#)];
        expect(files, CannotLoad, &["error … Psych 1.0 event file"]);
        assert_eq!(fixed(files, "data/a/events.json"), r#"{"song": {"events": []}}"#);
    }

    #[test]
    fn psychs_own_skins_become_the_games() {
        let chart = chart(
            r#""arrowSkin": "noteSkins/NOTE_assets", "splashSkin": "noteSplashes/noteSplashes""#,
        );
        assert!(fixed(&[(CHART, &chart)], CHART).contains(r#""arrowSkin": "", "splashSkin": """#));
    }

    #[test]
    fn what_cannot_be_ported_gets_advice() {
        let files: TestFiles = &[
            (CHART, &chart(r#""gfVersion": "crow", "offset": -20, "gameOverChar": "ghost""#)),
            ("characters/crow.json", &character(r#""image": "crow, crow2""#)),
        ];
        expect(files, Playable, &["one sheet", "20 ms … cut", "'characterName', 'ghost'"]);
    }
}
