//! The text of `--scene`.

use std::fmt::Write;

use anstyle::AnsiColor;
use indexmap::IndexMap;

use super::output::{DIM, rounded};
use crate::host::{Time, Writer};
use crate::render::listing::{Camera, Entry, Hidden, Listing, Reason};
use crate::source::{clip, one_line};

/// So many named objects that differ only in a number and in their places share one row.
const LEAST_FOLDED: usize = 4;
const MAX_LETTERS: usize = 30;
const MAX_NAME_WIDTH: usize = 38;

/// Objects that share a row. There is at least one.
type Row<'a> = Vec<&'a Entry>;

/// What alike neighbours have in common: `snow1` and `snow2` from one line, or any two notes.
fn family(entry: &Entry) -> (&str, Option<String>, Option<&Writer>) {
    let stem = entry.name.as_ref().map(|name| name.replace(|c: char| c.is_ascii_digit(), ""));
    (entry.class, stem, entry.made_by.as_ref())
}

/// A note that has not come into view yet, or a rating that has faded.
fn is_routine(entry: &Entry) -> bool {
    let by_engine = entry.hidden.as_ref().filter(|it| it.by.is_none() && entry.made_by.is_none());
    by_engine.is_some_and(|hidden| match hidden.reason {
        Reason::OffScreen => entry.class == "Note",
        Reason::Alpha0 | Reason::Covered | Reason::Blank => entry.name.is_none(),
        _ => false,
    })
}

fn is_below_substate(entry: &Entry) -> bool {
    entry.hidden.as_ref().is_some_and(|it| it.reason == Reason::StateHidden)
}

fn rows(entries: &[Entry]) -> Vec<Row<'_>> {
    let (mut rows, entries): (_, Row) = (
        Vec::new(),
        entries.iter().filter(|it| !is_routine(it) && !is_below_substate(it)).collect(),
    );
    for alike in entries.chunk_by(|a, b| family(a) == family(b)) {
        let mut by_fate = IndexMap::<_, Row>::new();
        alike.iter().for_each(|it| by_fate.entry((&it.hidden, &it.moved_by)).or_default().push(it));
        if alike.len() >= LEAST_FOLDED || alike[0].name.is_none() {
            rows.extend(by_fate.into_values());
        } else {
            rows.extend(alike.iter().map(|entry| vec![*entry]));
        }
    }
    rows
}

fn title(row: &[&Entry]) -> String {
    let (first, count) = (row[0], row.len());
    let shown = first.text.as_ref().or(first.image.as_ref());
    one_line(&match (&first.name, &row[count - 1].name, shown) {
        _ if first.class == "Note" => crate::cli::words::counted(count, "note"),
        (Some(name), ..) if count == 1 => name.clone(),
        (Some(name), Some(last), _) => match last.rfind('[') {
            Some(at) => format!("{name} ... {} ({count})", &last[at..]),
            None => format!("{name} ... {last} ({count})"),
        },
        (.., Some(shown)) if count == 1 => {
            format!("{} '{}'", first.class, clip(shown, MAX_LETTERS))
        }
        (.., Some(shown)) => {
            format!("{} '{}' ... ({count})", first.class, clip(shown, MAX_LETTERS))
        }
        _ if count == 1 => first.class.to_owned(),
        _ => format!("{} ({count})", first.class),
    })
}

/// The lines below a camera or an object.
fn remarks(text: &mut String, moved_by: &[Writer], hidden: Option<&Hidden>) {
    // The reason why it is not seen says more, and names the move if that is the cause.
    let hidden = hidden.filter(|it| it.reason != Reason::CameraHidden);
    if !moved_by.is_empty() && hidden.is_none() {
        let writers: Vec<_> = moved_by.iter().map(Writer::to_string).collect();
        let _ = writeln!(text, "      moved by {}", one_line(&writers.join(" and by ")));
    }
    if let Some(hidden) = hidden {
        let style = AnsiColor::Yellow.on_default();
        let _ = writeln!(text, "      {style}not seen:{style:#} {}", one_line(&hidden.to_string()));
    }
}

fn made_by(writer: Option<&Writer>) -> String {
    let made = writer.map(|it| format!("  {DIM}made by {}{DIM:#}", one_line(&it.to_string())));
    made.unwrap_or_default()
}

fn write_entries(text: &mut String, entries: &[Entry]) {
    let rows: Vec<_> = rows(entries).into_iter().map(|row| (title(&row), row[0])).collect();
    let widths = rows.iter().map(|(title, _)| title.chars().count());
    let width = widths.max().unwrap_or(0).min(MAX_NAME_WIDTH);
    for (title, entry) in rows {
        let place = format!("at {:.0}, {:.0}", entry.x.round() + 0.0, entry.y.round() + 0.0);
        let size = format!("{:.0} x {:.0}", entry.width, entry.height);
        let is_faint = entry.alpha < 1.0 && entry.hidden.is_none();
        let alpha =
            if is_faint { format!("  alpha {}", rounded(entry.alpha)) } else { String::new() };
        let maker = made_by(entry.made_by.as_ref());
        let line = format!("  {title:width$}  {place:15}  {size:11}{alpha}{maker}");
        let _ = writeln!(text, "{}", line.trim_end());
        remarks(text, &entry.moved_by, entry.hidden.as_ref());
    }
}

fn write_camera(text: &mut String, camera: &Camera) {
    let mut facts = format!("zoom {}", rounded(camera.zoom));
    if (camera.x, camera.y) != (0.0, 0.0) {
        let _ = write!(facts, ", at {:.0}, {:.0}", camera.x, camera.y);
    }
    if camera.alpha < 1.0 {
        let _ = write!(facts, ", alpha {}", rounded(camera.alpha));
    }
    let name = one_line(camera.name.as_deref().unwrap_or("A camera"));
    let _ = writeln!(text, "{name} ({facts}){}", made_by(camera.made_by.as_ref()));
    remarks(text, &camera.moved_by, camera.hidden.as_ref());
    write_entries(text, &camera.objects);
}

/// Scripts are named from `folder`, the mod's, to keep the rows short.
pub(super) fn text(scene: &Listing, folder: &str) -> String {
    let (song, run) = (Time::Song(scene.song_time), Time::Run(scene.time));
    let mut text = format!("\nThe scene at {song} ({run} into the run), from back to front:\n");
    if scene.cameras.iter().flat_map(|it| &it.objects).any(is_below_substate) {
        text += "A substate, such as the game-over screen, is drawn in place of everything else.\n";
    }
    let is_used = |camera: &&Camera| !camera.objects.is_empty() || camera.made_by.is_some();
    scene.cameras.iter().filter(is_used).for_each(|camera| write_camera(&mut text, camera));
    if !scene.not_drawn.is_empty() {
        text += "On no camera\n";
        write_entries(&mut text, &scene.not_drawn);
    }
    let mut destroyed = IndexMap::<_, Vec<&str>>::new();
    scene.destroyed.iter().for_each(|it| destroyed.entry(&it.by).or_default().push(&it.name));
    if !destroyed.is_empty() {
        text += "Destroyed\n";
    }
    for (writer, names) in destroyed {
        let names = match names[..] {
            [first, .., last] if names.len() > 2 * LEAST_FOLDED => {
                format!("{first} ... {last} ({})", names.len())
            }
            _ => names.join(", "),
        };
        let _ = writeln!(text, "  {}", one_line(&format!("{names}, by {writer}")));
    }
    let folder = one_line(folder.trim_end_matches('/'));
    let shorten =
        |text: String, word| text.replace(&format!("{word} {folder}/"), &format!("{word} "));
    ["by", "of", "from"].into_iter().filter(|_| !folder.is_empty()).fold(text, shorten) + "\n"
}
