use crate::check::files::inventory::Usage;
use crate::check::files::places::{Place, json_string, set_key};
use crate::check::files::references::exists;
use crate::check::files::songs::{Week, chart_key};
use crate::check::files::{Effect, Findings, Inventory, SongEntry, near_miss};
use crate::check::suggest::{alternatives, nearest};
use crate::project::song_path;
use crate::source::Safety;

rule! {
    /// A song or a difficulty that a week lists, and that has no chart.
    ///
    /// The game crashes when the player picks it. A week with no `difficulties` offers Easy, Normal
    /// and Hard. The chart with no difficulty in its name, such as `song.json`, belongs to `Normal`
    /// with a capital N; Psych 1.0 takes `normal` too. `--fix` makes the week offer only the
    /// difficulties that all its songs have. If that would hide a chart that can be played now, it
    /// needs `--unsafe`.
    "missing-chart": Error
}

fn check(inventory: &Inventory, out: &mut Findings) {
    for (place, week) in inventory.weeks.iter().enumerate() {
        let lacking =
            |(_, song): &(usize, &SongEntry)| song.weeks.contains(&place) && song.lacks_chart();
        let lacking: Vec<_> = inventory.songs.iter().enumerate().filter(lacking).collect();
        let mut charted = Vec::new();
        for (at, title) in &week.titles {
            let own = lacking.iter().filter(|(_, song)| song.name == song_path(title));
            let own = Usage::of_songs(own.map(|(place, _)| *place));
            let offered = offered(inventory, title);
            if !offered.is_empty() {
                charted.push((title.as_str(), offered));
            } else if !own.songs.is_empty() {
                let message = format!(
                    "the song `{title}` has no chart, so the game crashes when it is picked"
                );
                out.add(&week.file, &Place::pointer(format!("/songs/{at}/0")), message)
                    .help(advice(inventory, title, &chart_key(title, &week.difficulties[0])))
                    .usage(&own)
                    .effect(Effect::CannotLoad);
            }
        }
        let is_charted =
            |song: &SongEntry| charted.iter().any(|(title, _)| song_path(title) == song.name);
        let lacking: Vec<_> = lacking.into_iter().filter(|(_, song)| is_charted(song)).collect();
        if !lacking.is_empty() {
            add_difficulties(inventory, out, week, &charted, &lacking);
        }
    }
}

/// The names under which a week could list the song's charts.
fn offered(inventory: &Inventory, title: &str) -> Vec<String> {
    let song = inventory.index.game_mod().song(&song_path(title));
    let charts = song.into_iter().flat_map(|song| song.charts);
    let charts = charts.filter(|(_, file)| {
        inventory.used.get(&file.path).is_some_and(|it| !it.usage.songs.is_empty())
    });
    let own = charts.flat_map(|(name, _)| [capitalised(&name), name]);
    let mut names: Vec<String> = Vec::new();
    for name in ["Easy", "Normal", "Hard"].map(String::from).into_iter().chain(own) {
        let key = chart_key(title, &name);
        if exists(inventory.files(), &key) && names.iter().all(|it| chart_key(title, it) != key) {
            names.push(name);
        }
    }
    names
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn advice(inventory: &Inventory, title: &str, key: &str) -> String {
    let (name, songs) = (song_path(title), inventory.index.game_mod().songs());
    let folders = || songs.iter().map(|song| song.name.as_str());
    let in_folder = |other: &&String| other.to_lowercase().starts_with(&format!("data/{name}/"));
    let is_chart = |other: &&String| {
        let file = inventory.own_file(other).filter(|_| other.ends_with(".json"));
        file.is_some_and(|file| {
            inventory.files().chart(&file).is_ok_and(|it| !it.sections.is_empty())
        })
    };
    if let Some(folder) = folders().find(|folder| song_path(folder) == name) {
        format!("rename `data/{folder}` and its charts: the game looks for `{key}`")
    } else if let Some(other) = inventory.keys.iter().filter(in_folder).find(is_chart) {
        format!("the game looks for `{key}`; rename `{other}`")
    } else if let Some(near) = nearest(&name, folders()) {
        format!("the game looks for `{key}`; did you mean the song `{near}`?")
    } else {
        near_miss::advice(inventory, key)
            .unwrap_or(format!("add `{key}`, or remove the song from the week"))
    }
}

fn add_difficulties(
    inventory: &Inventory,
    out: &mut Findings,
    week: &Week,
    charted: &[(&str, Vec<String>)],
    lacking: &[(usize, &SongEntry)],
) {
    let has = |title: &str, name: &str| exists(inventory.files(), &chart_key(title, name));
    let all_have = |name: &String| charted.iter().all(|(title, _)| has(title, name));
    let respelt = |name: &String| {
        let spellings = [
            name.clone(),
            name.trim().into(),
            capitalised(&name.trim().to_lowercase()),
            name.trim().to_lowercase(),
        ];
        spellings.into_iter().find(all_have)
    };
    let mut names: Vec<_> = week.difficulties.iter().filter_map(respelt).collect();
    if names.is_empty() {
        names = charted[0].1.iter().filter(|name| all_have(name)).cloned().collect();
    }
    let is_kept = |title: &str, old: &str| {
        names.iter().any(|it| chart_key(title, it) == chart_key(title, old))
    };
    let hides_a_chart = charted.iter().any(|(title, _)| {
        week.difficulties.iter().any(|old| has(title, old) && !is_kept(title, old))
    });
    let asked = week.difficulties.iter().filter(|name| !all_have(name));
    let others =
        if lacking.len() > 1 { format!(" and {} more", lacking.len() - 1) } else { String::new() };
    let message = format!(
        "`{}`{others} cannot be found, so the game crashes when the player picks {}",
        lacking[0].1.key,
        alternatives(asked.map(String::as_str))
    );
    let finding = out.add(&week.file, &Place::pointer("/difficulties"), message);
    finding
        .usage(&Usage::of_songs(lacking.iter().map(|(place, _)| *place)))
        .effect(Effect::CannotLoad);
    if names.is_empty() {
        finding.help("add the charts, or give songs with other difficulties a week of their own");
        return;
    }
    let list = json_string(&names.join(", "));
    let edit = set_key(&finding.source.text, "difficulties", &list);
    let safety = if hides_a_chart { Safety::Unsafe } else { Safety::Safe };
    finding.help(format!("write `\"difficulties\": {list}`, or add the charts"));
    finding.fix(safety, format!("the week offers {list}, which all its songs have"), edit);
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;
    use crate::source::Safety;

    #[test]
    fn a_week_gets_the_difficulties_that_its_songs_have() {
        let files: TestFiles = &[(WEEK, &week(r#""weekName": """#))];
        expect(files, CannotLoad, &["error … `data/a/a-easy.json` and 1 more … `Easy` or `Hard`"]);
        assert!(fixed(files, WEEK).starts_with(r#"{"difficulties": "Normal","songs""#));
    }

    #[test]
    fn normal_is_spelt_for_the_file_that_exists() {
        let lower: TestFiles = &[(WEEK, &week(r#""difficulties": "normal""#))];
        assert!(fixed(lower, WEEK).contains(r#""difficulties": "Normal""#));
        let suffixed: TestFiles = &[(CHART, ABSENT), ("data/a/a-normal.json", &chart(""))];
        assert!(fixed(suffixed, WEEK).contains(r#""difficulties": "normal""#));
    }

    #[test]
    fn hiding_a_chart_that_plays_is_unsafe() {
        let week = br#"{"songs": [["A"], ["Fresh"]], "hideStoryMode": true, "difficulties": "Normal, Hard"}"#;
        expect(&[(WEEK, week)], Playable, &["`data/a/a-hard.json` cannot be found"]);
        assert_eq!(ported(&[(WEEK, week)], Safety::Unsafe).repairs.len(), 1);
        assert!(has_no_safe_fix(&[(WEEK, week)]));
    }

    #[test]
    fn a_chart_under_another_name_is_pointed_out() {
        let files: TestFiles = &[(CHART, ABSENT), ("data/a/chart.json", &chart(""))];
        expect(files, CannotLoad, &["at \"A\": … rename `data/a/chart.json`"]);
    }
}
