//! The cost of `check`: on whole mods, on one script, and against selene.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::files;
use crate::measure::{best_of, lscriptc};

const RUNS: usize = 5;

/// The size of a large collection of loose scripts.
const SCRIPTS_IN_ONE_FOLDER: usize = 1_400;

/// Printing their findings would slow selene down.
const SELENE_SETTINGS: &str = "std = \"luau\"\n[lints]\nundefined_variable = \"allow\"\n\
                               unused_variable = \"allow\"\nunscoped_variables = \"allow\"\n";

fn checking(path: &Path) -> Command {
    let mut command = lscriptc(["check", "--format", "concise"]);
    command.arg(path);
    command
}

pub fn measure(folder: &Path) -> Result<()> {
    let scripts = files(folder, "lua");
    let mut on_one_core = checking(folder);
    on_one_core.env("RAYON_NUM_THREADS", "1");
    let [all, single_core] = best_of(RUNS, [&mut checking(folder), &mut on_one_core])?;
    println!("check, {} .lua files with their charts and art: {all}", scripts.len());
    println!("check, all cores against one: {:.2} times as fast", single_core.wall / all.wall);
    against_selene("in their own folders", &in_own_folders(folder, &scripts)?)?;
    against_selene("in one `scripts` folder", &in_one_folder(&scripts)?)?;
    one_script(&scripts)
}

/// Scripts, each with its path in a new folder.
type Layout = Vec<(PathBuf, Vec<u8>)>;

fn in_own_folders(folder: &Path, scripts: &[PathBuf]) -> Result<Layout> {
    scripts.iter().map(|it| Ok((it.strip_prefix(folder)?.to_owned(), fs::read(it)?))).collect()
}

/// Distinct scripts, picked evenly from all the mods. Here every script can run beside every other.
fn in_one_folder(scripts: &[PathBuf]) -> Result<Layout> {
    let mut texts = scripts.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let mut seen = HashSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    let count = texts.len().min(SCRIPTS_IN_ONE_FOLDER);
    let script =
        |n: usize| (format!("scripts/{n}.lua").into(), texts[n * texts.len() / count].clone());
    Ok((0..count).map(script).collect())
}

/// selene reads only scripts, so both get a folder that holds nothing else.
fn against_selene(arrangement: &str, layout: &Layout) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("only-scripts");
    for (path, text) in layout {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().context("a script has no folder")?)?;
        fs::write(path, text)?;
    }
    fs::write(scratch.path().join("selene.toml"), SELENE_SETTINGS)?;
    let mut selene = Command::new("selene");
    selene.current_dir(&scratch).args(["--display-style", "quiet"]).arg(&folder);
    let subject = format!("{} scripts {arrangement}", layout.len());
    match best_of(RUNS, [&mut selene, &mut checking(&folder)]) {
        Ok([selene, check]) => println!(
            "check, {subject}: {:.2} of selene's CPU time ({check}; selene: {selene})",
            check.cpu / selene.cpu
        ),
        Err(error) => println!("selene was not measured on {subject}: {error}"),
    }
    Ok(())
}

/// A stage script of the mod that has the most scripts.
fn one_script(scripts: &[PathBuf]) -> Result<()> {
    let size = |script: &PathBuf| {
        let game_mod = script.ancestors().nth(2).unwrap_or(script);
        scripts.iter().filter(|other| other.starts_with(game_mod)).count()
    };
    let is_stage = |script: &&PathBuf| script.parent().is_some_and(|it| it.ends_with("stages"));
    if let Some(script) = scripts.iter().filter(is_stage).max_by_key(|script| size(script)) {
        let [cost] = best_of(RUNS, [&mut checking(script)])?;
        println!("check, one stage script in a mod of {}: {cost}", size(script));
    }
    Ok(())
}
