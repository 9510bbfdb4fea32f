//! `lscriptc migrate`.

mod apply;
mod copy;
mod kept;
mod manifest;
mod output;
mod undo;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

use super::progress::Progress;
use super::{Exit, Format, note, print};
use crate::lower::{Reason, ReasonKind};
use crate::migrate::{self, FileOutcome, Options, Standing, Status};
use crate::project::{Script, Selection, discover};
use crate::source::{contain_panic, printable};
use crate::verify::Verdict;
use kept::Kept;
use manifest::Manifest;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lscriptc migrate \"mods/My Mod\" --diff
  lscriptc migrate \"mods/My Mod\"
  lscriptc migrate \"mods/My Mod\" --undo")]
pub struct Arguments {
    /// Scripts, mods, or folders above them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print what would change, and write nothing
    #[arg(long)]
    diff: bool,
    /// Write a migrated copy to this folder, and leave the originals alone
    #[arg(long, value_name = "DIR", conflicts_with = "diff")]
    out: Option<PathBuf>,
    /// Do not apply the checker's fixes first
    #[arg(long)]
    no_repair: bool,
    /// Also use repairs that guess, and workarounds that were never run in the game
    #[arg(long = "unsafe")]
    is_unsafe: bool,
    /// Skip the replay; every verdict is then `unproven`
    #[arg(long)]
    no_verify: bool,
    /// Write a file even if its replay differs
    #[arg(long)]
    force: bool,
    /// Put the originals back
    #[arg(long, conflicts_with_all = ["diff", "out", "no_repair", "is_unsafe", "no_verify", "force"])]
    undo: bool,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Arguments {
    fn is_in_place(&self) -> bool {
        !self.diff && self.out.is_none()
    }
}

/// A file's outcome, and where its output goes.
struct Row {
    file: FileOutcome,
    destination: Option<PathBuf>,
}

#[derive(Default)]
struct Table {
    rows: Vec<Row>,
    scenarios: usize,
    has_lone_script: bool,
    is_late_after_pause: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    if arguments.undo {
        return undo::run(&arguments.paths, arguments.format);
    }
    if arguments.is_in_place() {
        undo::mend_interrupted(&arguments.paths)?;
    }
    let selections = discover(&arguments.paths, arguments.game.as_deref())?;
    if selections.iter().all(|selection| selection.scripts.is_empty()) {
        bail!("{}: there is no script here", arguments.paths[0].display());
    }
    let (mut table, mut errors) = (Table::default(), Vec::new());
    let progress = Progress::new(selections.len());
    for selection in &selections {
        progress.begin(selection.game_mod.name());
        errors.extend(selection.unreadable.iter().map(|error| anyhow!(error.clone())));
        errors.extend(migrate_mod(selection, arguments, &progress, &mut table).err());
        progress.advance();
    }
    drop(progress);
    output::show(&table, arguments)?;
    let reasons =
        table.rows.iter().flat_map(|row| row.file.reasons.iter().map(move |reason| (row, reason)));
    let unreadable = reasons.filter(|(_, reason)| reason.kind == ReasonKind::Unreadable);
    errors.extend(
        unreadable.map(|(row, why)| anyhow!("{}: {}", row.file.script.path.display(), why.message)),
    );
    errors.iter().for_each(|error| note(&printable(&format!("error: {error:#}\n"))));
    let falls_short =
        |row: &Row| row.file.status == Status::Kept || row.file.verdict == Verdict::Differs;
    Ok(match table.rows.iter().any(falls_short) {
        _ if !errors.is_empty() => Exit::CouldNotRun,
        true => Exit::Findings,
        false => Exit::Fine,
    })
}

fn migrate_mod(
    selection: &Selection,
    arguments: &Arguments,
    progress: &Progress,
    table: &mut Table,
) -> anyhow::Result<()> {
    let folder = selection.game_mod.folder();
    let mut manifest = Manifest::read(folder)?;
    let options = Options {
        repair: !arguments.no_repair,
        allow_unsafe: arguments.is_unsafe,
        verify: !arguments.no_verify,
        force: arguments.force,
    };
    // A lone script's folder is no mod, and may hold anything.
    let state = || {
        let flags = format!("{options:?} {:?}", arguments.game);
        (!selection.game_mod.is_lone()).then(|| kept::state_of(folder, &flags))
    };
    let kept = manifest.kept(state);
    let standing = |script: &Script| standing(script, &manifest, kept, arguments.out.is_none());
    let migration = contain_panic(|| {
        migrate::migrate(selection, options, &standing, &|name| progress.tell(name))
    });
    let migration =
        migration.map_err(|cause| anyhow!("{}: a fault in lscriptc: {cause}", folder.display()))?;
    let root = match &arguments.out {
        Some(out) => copy::write(selection, &migration.files, &arguments.paths, out)?,
        None => folder.to_owned(),
    };
    if arguments.is_in_place() {
        apply::in_place(&mut manifest, &migration.files, state)?;
    }
    table.scenarios += migration.evidence.scenarios().len();
    table.is_late_after_pause |= migration.is_late_after_pause;
    table.has_lone_script |= selection.game_mod.is_lone();
    table.rows.extend(migration.files.into_iter().map(|file| Row {
        destination: file.output.as_ref().map(|output| below(&root, &output.script.key)),
        file,
    }));
    Ok(())
}

fn standing(
    script: &Script,
    manifest: &Manifest,
    kept: Option<&Kept>,
    needs_backup: bool,
) -> Standing {
    if manifest.wrote(&script.key) {
        return Standing::Done;
    }
    let output =
        Some(script.path.with_extension("lscript")).filter(|output| *output != script.path);
    let backup = needs_backup.then(|| with_ending(&script.path, manifest::BACKUP_ENDING));
    match output.into_iter().chain(backup).find(|path| is_taken(path)) {
        Some(path) => {
            let message = format!("{} exists, and is not overwritten", path.display());
            Standing::Refused(Reason { line: 1, kind: ReasonKind::Exists, message })
        }
        None => {
            kept.and_then(|it| it.reason(&script.key)).map_or(Standing::Open, Standing::KeptBefore)
        }
    }
}

/// A link that leads nowhere counts too.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(ending);
    longer.into()
}

fn below(folder: &Path, key: &str) -> PathBuf {
    key.split('/').fold(folder.to_owned(), |path, name| path.join(name))
}
