//! A Psych 1.0 chart or event file, to the format that Parker reads.
//!
//! In Psych 1.0, lanes 0 to 3 are always the player's. In Parker they belong to whoever the section
//! focuses. Only the lanes, the wrapper and `format` change, so the file keeps its layout.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use crate::check::files::places::{member, remove_key, span_of, tree};
use crate::project::{ChartFormat, relative_lane};
use crate::source::Edit;

pub fn legacy_edits(text: &str, format: ChartFormat) -> Option<Vec<Edit>> {
    let root = tree(text)?;
    let root = root.as_object()?;
    let song = if format.is_wrapped { member(root, "song")?.as_object()? } else { root };
    let mut edits = Vec::new();
    if !format.is_wrapped {
        edits.extend([Edit::insert(root.start(), "{\"song\": "), Edit::insert(root.end(), "}")]);
    }
    if format.is_psych_v1 {
        // Without `format`, Psych 1.0 too reads the lanes the old way.
        edits.extend(remove_key(song, "format"));
        let sections = elements(song, "notes").filter_map(Value::as_object);
        let notes =
            sections.filter(|it| !focuses_player(it)).flat_map(|it| elements(it, "sectionNotes"));
        edits.extend(notes.filter_map(|note| {
            let lane = note.as_array()?.elements.get(1)?.as_number_lit()?;
            Some(Edit::replace(span_of(lane), relative_lane(lane.value.parse().ok()?)?.to_string()))
        }));
    }
    Some(edits)
}

fn elements<'v, 't>(
    object: &'v Object<'t>,
    key: &str,
) -> impl Iterator<Item = &'v Value<'t>> + use<'v, 't> {
    member(object, key).and_then(Value::as_array).into_iter().flat_map(|list| &list.elements)
}

fn focuses_player(section: &Object) -> bool {
    match member(section, "mustHitSection") {
        Some(Value::BooleanLit(flag)) => flag.value,
        Some(Value::NumberLit(number)) => number.value.parse() != Ok(0.0),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::project::Chart;
    use crate::source::apply_edits;

    #[test]
    fn every_note_stays_on_its_side() {
        let text = r#"{"format": "psych_v1", "song": "A", "bpm": 90, "notes": [
            {"mustHitSection": true, "sectionNotes": [[0, 1, 0], [1, 6, 0, "Hey!"]]},
            {"sectionNotes": [[2, 1, 0], [3, 6.0, 0], [4, 9, 0]], "mustHitSection": false}]} "#;
        let edits = super::legacy_edits(text, Chart::parse(text).unwrap().format).unwrap();
        let chart = Chart::parse(&apply_edits(text, &edits).unwrap()).unwrap();
        assert!(chart.format.is_wrapped && !chart.format.is_psych_v1);
        let sides = chart.sections.iter().flat_map(|section| {
            section.notes.iter().map(|note| (section.must_hit != (note.lane > 3), note.lane % 4))
        });
        assert_eq!(
            sides.collect::<Vec<_>>(),
            [(true, 1), (false, 2), (true, 1), (false, 2), (false, 1)]
        );
    }
}
