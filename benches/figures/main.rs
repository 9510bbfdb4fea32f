//! Measures the figures of `docs/figures.md` by running the binary, as a user would.
//!
//! `cargo bench -- [FOLDER] [--only PART] [--every N]`

#![allow(clippy::disallowed_methods, reason = "users see none of these paths")]

mod checking;
mod editing;
mod measure;
mod scaling;
mod testing;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, ValueEnum};
use measure::{Cost, lscriptc, median, once};

/// A song that stops sooner than this many seconds would measure only the start-up.
const SHORTEST_PLAY: f64 = 10.0;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Check,
    Run,
    Test,
    Migrate,
    Scaling,
    Editing,
}

#[derive(Parser)]
struct Arguments {
    /// A folder of mods
    #[arg(default_value = "examples")]
    folder: PathBuf,
    /// [default: all]
    #[arg(long, value_enum)]
    only: Vec<Part>,
    /// Play and migrate only every Nth song and mod
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let (folder, every) = (std::path::absolute(&arguments.folder)?, arguments.every.get());
    let parts = if arguments.only.is_empty() { Part::value_variants() } else { &arguments.only };
    parts.iter().try_for_each(|part| match part {
        Part::Check => checking::measure(&folder),
        Part::Run => run(&folder, every),
        Part::Test => testing::measure(mods(&folder).into_iter().step_by(every)),
        Part::Migrate => migrate(&folder, every),
        Part::Scaling => scaling::measure(),
        Part::Editing => editing::measure(),
    })
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let paths =
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

/// Each `data/<song>` that holds a chart named after it.
fn songs(folder: &Path) -> BTreeSet<PathBuf> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let song_of = |chart: PathBuf| {
        let song = chart.parent()?;
        (name(song.parent()?) == "data" && name(&chart).starts_with(&name(song)))
            .then(|| song.to_owned())
    };
    files(folder, "json").into_iter().filter_map(song_of).collect()
}

fn run(folder: &Path, every: usize) -> Result<()> {
    let mut speeds = Vec::new();
    for song in songs(folder).into_iter().step_by(every) {
        let (cost, output) = once(lscriptc(["run", "--format", "json"]).arg(&song))?;
        let report: serde_json::Value = serde_json::from_slice(&output).unwrap_or_default();
        match report["seconds"].as_f64() {
            Some(seconds) if seconds >= SHORTEST_PLAY => speeds.push((seconds / cost.cpu, song)),
            Some(seconds) => println!("run: {} stopped after {seconds:.1} s", song.display()),
            None => println!("run: {} did not start", song.display()),
        }
    }
    speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((slowest, song)) = speeds.first() {
        let middle = median(speeds.iter().map(|(speed, _)| *speed));
        println!(
            "run, {} songs, times real time: median {middle:.0}, slowest {slowest:.1} ({})",
            speeds.len(),
            song.display()
        );
    }
    Ok(())
}

/// Each mod that has a song.
fn mods(folder: &Path) -> BTreeSet<PathBuf> {
    songs(folder).iter().filter_map(|song| Some(song.ancestors().nth(2)?.to_owned())).collect()
}

fn migrate(folder: &Path, every: usize) -> Result<()> {
    let cost = |game_mod: &PathBuf| {
        once(lscriptc(["migrate", "--diff"]).arg(game_mod)).map(|(cost, _)| cost)
    };
    let costs: Vec<Cost> = mods(folder).iter().step_by(every).map(cost).collect::<Result<_>>()?;
    let longest = costs.iter().map(|cost| cost.cpu).fold(0.0, f64::max);
    println!(
        "migrate, {} mods, CPU time: median {:.1} s, longest {longest:.1} s",
        costs.len(),
        median(costs.iter().map(|cost| cost.cpu))
    );
    Ok(())
}
