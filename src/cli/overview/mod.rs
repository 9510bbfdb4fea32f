//! `lscriptc PATH`, which a drag onto the program runs: `check`, `test`, and a page about both.

mod next_steps;
mod page;
mod source_lines;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use super::archive::Archives;
use super::test::{Results, text};
use super::{Exit, check, explorer, note, note_error, print};
use crate::host::Options;
use crate::project::{self, discover};
use crate::source::{ShowPath, one_line};
use page::Page;
use source_lines::SourceLines;

#[derive(clap::Args)]
pub struct Arguments {
    /// Mods, folders above them, zip files or scripts
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    let arguments = &Arguments { paths: super::typed::paths(&arguments.paths)?, ..arguments };
    let mut archives = Archives::default();
    let paths = archives.unpack_all(&arguments.paths)?;
    let selections = discover(&paths, arguments.game.as_deref())?;
    if selections.is_empty() {
        let cause =
            "there is no mod here. A mod has a pack.json, or a folder such as `data` or `scripts`";
        return Err(project::Error::new(&arguments.paths[0], cause).into());
    }
    let sources = SourceLines::of(&selections);
    let findings = check::Findings::of(paths, arguments.game.clone())?;
    let results = Results::of(selections, &Options::default(), true);
    let mut failures: Vec<_> = findings.failures.iter().chain(&results.failures).collect();
    failures.sort_by_key(|failure| &failure.path);
    failures.dedup();
    print(&text::rows(&results))?;
    failures.iter().for_each(note_error);
    if !results.charts.is_empty() {
        note(&text::summary(&results));
    }
    note(&format!("{}\n", findings.summary));
    let page = Page { arguments, findings: &findings, results: &results, failures, sources };
    let path = save(&page.to_html()?).context("cannot write the page to the temporary folder")?;
    print(&format!("The page with pictures and details: {}\n", one_line(&path.shown())))?;
    explorer::open(&path);
    Ok(results.exit().max(findings.exit))
}

fn save(html: &str) -> anyhow::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix("lscriptc-").suffix(".html").tempfile()?;
    file.write_all(html.as_bytes())?;
    Ok(file.keep()?.1)
}
