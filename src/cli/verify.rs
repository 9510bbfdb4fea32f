//! `lscriptc verify`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use serde_json::json;

use super::progress::Progress;
use super::run::pictures;
use super::words::{LATE, counted, line_list};
use super::{Exit, Format, print};
use crate::project::{Selection, discover};
use crate::source::printable;
use crate::verify::{self, Difference, Objection, Proof, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lscriptc verify sway.lua sway.lscript
  lscriptc verify backup/MyMod mods/MyMod")]
pub struct Arguments {
    /// A script or a mod
    before: PathBuf,
    /// Its new version
    after: PathBuf,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// Draw the two frames of a difference side by side
    #[arg(long, value_name = "FILE.png", value_parser = pictures::png_path)]
    screenshot: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

fn select(path: &Path, game: Option<&Path>) -> anyhow::Result<Selection> {
    let found = <[Selection; 1]>::try_from(discover(&[path.to_owned()], game)?);
    let [selection] = found.map_err(|found| match found.len() {
        0 => anyhow!("{}: there is no mod or script here", path.display()),
        count => anyhow!("{}: it holds {count} mods or lone scripts; name one", path.display()),
    })?;
    Ok(selection)
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let Arguments { before, after, game, screenshot, format } = arguments;
    let sides = [select(before, game.as_deref())?, select(after, game.as_deref())?];
    if before.is_dir() != after.is_dir() {
        bail!("{} and {}: give two scripts or two mods", before.display(), after.display());
    }
    let pair = verify::pair_of(&sides[0], &sides[1])?;
    let progress = Progress::new(1);
    let tell = |scenario: &str| progress.tell(scenario);
    let mut proof = Proof::new(&pair, &tell);
    let found = proof.run(&pair).into_iter().find_map(|objection| match objection {
        Objection::Differs { difference, scenario, .. } => Some((*difference, scenario)),
        Objection::Fails(_) => None,
    });
    let files: Vec<_> = pair.names().map(|name| (name, proof.exercise(name))).collect();
    let is_late = proof.was_late();
    let scenarios: Vec<_> = proof.into_evidence().scenarios().map(str::to_owned).collect();
    drop(progress);
    if let (Some(path), Some((difference, scenario))) = (screenshot, &found) {
        pictures::save_both(path, &scenario.sessions_at(&pair, difference.time))?;
    }
    let difference = found.map(|(difference, _)| difference);
    let weakest =
        files.iter().map(|(_, exercise)| exercise.verdict()).max().unwrap_or(Verdict::Same);
    let verdict = if difference.is_some() { Verdict::Differs } else { weakest };
    let unproven =
        files.iter().filter(|(_, it)| verdict == Verdict::Unproven && it.verdict() == verdict);
    let unproven: Vec<_> =
        unproven.map(|(name, exercise)| (name.as_str(), &exercise.missed_lines[..])).collect();
    print(&match (format, &difference) {
        (Format::Text, Some(difference)) => describe(difference),
        (Format::Text, None) => {
            summary(verdict, scenarios.len(), &unproven) + if is_late { LATE } else { "" }
        }
        (Format::Json, _) => {
            let unproven: Vec<_> = unproven
                .iter()
                .map(|(script, lines)| json!({"script": script, "never_ran": lines}))
                .collect();
            let report = json!({"version": 1, "verdict": verdict, "difference": difference, "scenarios": scenarios, "unproven": unproven, "late_after_pause": is_late});
            format!("{report:#}\n")
        }
    })?;
    Ok(if verdict == Verdict::Differs { Exit::Findings } else { Exit::Fine })
}

fn describe(difference: &Difference) -> String {
    let Difference { scenario, time, what, .. } = difference;
    let mut text = format!("differs: {what}\n  in {scenario} at {time:.2} s\n");
    let sides = [
        ("before:", &difference.before, &difference.written_before),
        ("after: ", &difference.after, &difference.written_after),
    ];
    for (side, value, place) in sides {
        let writer =
            place.as_ref().map_or(String::new(), |it| format!("  ({}:{})", it.script, it.line));
        let _ = writeln!(text, "  {side} {}{writer}", value.replace('\n', " "));
    }
    text.extend(difference.cause.map(|cause| format!("  cause:  {}\n", cause.explanation())));
    printable(&text).into_owned()
}

fn summary(verdict: Verdict, scenarios: usize, unproven: &[(&str, &[usize])]) -> String {
    let mut text =
        format!("{}: no difference in {}\n", verdict.name(), counted(scenarios, "scenario"));
    for (name, lines) in unproven {
        let _ =
            writeln!(text, "  {}: never ran: {}", crate::source::one_line(name), line_list(lines));
    }
    text
}
