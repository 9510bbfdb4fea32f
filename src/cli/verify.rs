//! `lscriptc verify`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use serde_json::json;

use super::progress::Progress;
use super::run::pictures;
use super::words::{counted, line_list};
use super::{Exit, Format, note, print};
use crate::project::{Selection, discover};
use crate::source::{ShowPath, one_line, printable};
use crate::verify::{self, Difference, Verdict, Verifier};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lscriptc verify sway.lua sway.lscript
  lscriptc verify scripts/sway.lua.bak scripts/sway.lscript
  lscriptc verify backup/MyMod mods/MyMod")]
pub struct Arguments {
    /// A script, the backup of one, or a mod
    #[arg(value_parser = super::typed::one_path())]
    before: PathBuf,
    /// Its new version
    #[arg(value_parser = super::typed::one_path())]
    after: PathBuf,
    /// Play every chart of the mod at 60 frames a second, and nothing else
    #[arg(long)]
    every_chart: bool,
    /// The seed of the random numbers, with --every-chart
    #[arg(long, default_value_t = 0, requires = "every_chart")]
    seed: u64,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
    /// Draw the two frames of a difference side by side
    #[arg(long, value_name = "FILE.png", value_parser = pictures::png_path)]
    screenshot: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

/// `a.lua` for `a.lua.bak`, and for a later backup such as `a.lua.2.bak`.
fn backed_up_script(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?.strip_suffix(".bak")?;
    let numbered = name.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok());
    Some(path.with_file_name(numbered.map_or(name, |(name, _)| name)))
}

fn select(path: &Path, game: Option<&Path>) -> anyhow::Result<Selection> {
    if let Some(script) = backed_up_script(path)
        && let Some(selection) = verify::restored(path, &script, game)?
    {
        return Ok(selection);
    }
    let found = <[Selection; 1]>::try_from(discover(&[path.to_owned()], game)?);
    let [selection] = found.map_err(|found| match found.len() {
        0 => anyhow!("{}: there is no mod or script here", path.shown()),
        count => anyhow!("{}: it holds {count} mods or lone scripts; name one", path.shown()),
    })?;
    Ok(selection)
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let Arguments { before, after, every_chart, seed, game, screenshot, format } = arguments;
    let sides = [select(before, game.as_deref())?, select(after, game.as_deref())?];
    if before.is_dir() != after.is_dir() {
        bail!("{} and {}: give two scripts or two mods", before.shown(), after.shown());
    }
    let pair = verify::pair_of(&sides[0], &sides[1])?;
    let progress = Progress::new(1);
    let tell = |scenario: &str| progress.tell(scenario);
    let mut verifier = match every_chart {
        true => Verifier::of_every_chart(&pair, *seed, &tell),
        false => Verifier::new(&pair, &tell),
    };
    let found = verifier.first_difference();
    let files = verifier.exercises();
    let charts: Vec<_> = verifier.unreadable_charts().iter().map(ToString::to_string).collect();
    let scenarios: Vec<_> = verifier.into_passes().scenarios().map(str::to_owned).collect();
    drop(progress);
    if found.is_none() && scenarios.is_empty() && (*every_chart || !charts.is_empty()) {
        let cause = charts.first().map_or("the mod has no chart", String::as_str);
        bail!("nothing could be replayed: {cause}");
    }
    if let (Some(path), Some((difference, scenario))) = (screenshot, &found) {
        pictures::save_both(path, &scenario.sessions_at(&pair, difference.time))?;
    }
    let difference = found.map(|(difference, _)| difference);
    let weakest = files.values().map(|exercise| exercise.verdict()).max().unwrap_or(Verdict::Same);
    let verdict = if difference.is_some() { Verdict::Differs } else { weakest };
    let unproven =
        files.iter().filter(|(_, it)| verdict == Verdict::Unproven && it.verdict() == verdict);
    let unproven: Vec<_> =
        unproven.map(|(name, exercise)| (name.as_str(), &exercise.missed_lines[..])).collect();
    print(&match (format, &difference) {
        (Format::Text, Some(difference)) => describe(difference),
        (Format::Text, None) => summary(verdict, scenarios.len(), &unproven),
        (Format::Json, _) => {
            let unproven: Vec<_> = unproven
                .iter()
                .map(|(script, lines)| json!({"script": script, "never_ran": lines}))
                .collect();
            let report = json!({
                "version": 1, "verdict": verdict, "difference": difference, "scenarios": scenarios,
                "unproven": unproven, "unreadable_charts": charts, "late_after_pause": false,
            });
            super::json::json_text(&report)
        }
    })?;
    charts.iter().for_each(|chart| note(&format!("not replayed: {}\n", one_line(chart))));
    Ok(if verdict == Verdict::Differs { Exit::Findings } else { Exit::Fine })
}

fn describe(difference: &Difference) -> String {
    let Difference { scenario, time, what, .. } = difference;
    let mut text = format!("differs: {what}\n  in {scenario} at {time:.2} s\n");
    let [before, after] = difference.rounded_values();
    let sides = [
        ("before:", before, &difference.written_before),
        ("after: ", after, &difference.written_after),
    ];
    for (side, value, place) in sides {
        let writer =
            place.as_ref().map_or(String::new(), |it| format!("  ({}:{})", it.script, it.line));
        let _ = writeln!(text, "  {side} {value}{writer}");
    }
    text.extend(difference.cause.map(|cause| format!("  cause:  {}\n", cause.explanation())));
    printable(&text).into_owned()
}

fn summary(verdict: Verdict, scenarios: usize, unproven: &[(&str, &[usize])]) -> String {
    let mut text =
        format!("{}: no difference in {}\n", verdict.name(), counted(scenarios, "scenario"));
    for (name, lines) in unproven {
        let _ = writeln!(text, "  {}: never ran: {}", one_line(name), line_list(lines));
    }
    text
}
