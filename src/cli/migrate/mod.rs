//! `lscriptc migrate`.

mod copy;
mod links;
mod output;
mod port;
mod summary;

use std::path::PathBuf;

use anyhow::anyhow;

use super::archive::{self, Archives};
use super::game_guard::GameGuard;
use super::progress::Progress;
use super::rewrite::{Change, Command, Manifest, Version, Writer, is_taken, undo};
use super::{Exit, Format, note_error, print};
use crate::catalog::Dialect;
use crate::lower::{Reason, ReasonKind};
use crate::migrate::{self, FileOutcome, Options, Standing, Status, To};
use crate::project::{self, Script, Selection, discover};
use crate::source::{ShowPath, contain_panic};
use crate::verify::Verdict;
use links::Links;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lscriptc migrate \"mods/My Mod\" --diff
  lscriptc migrate \"mods/My Mod\"
  lscriptc migrate \"mods/My Mod\" --undo")]
pub struct Arguments {
    /// Scripts, mods, or folders above them; with --out or --diff, zip files too
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print what would change, and write nothing
    #[arg(long)]
    diff: bool,
    /// Write a migrated copy to this folder, and leave the originals alone
    #[arg(long, value_name = "DIR", conflicts_with = "diff", value_parser = super::typed::one_path())]
    out: Option<PathBuf>,
    /// What a .lua may become
    #[arg(long, value_enum, value_name = "TARGET", default_value_t = To::Auto)]
    to: To,
    /// Do not apply the checker's fixes first
    #[arg(long)]
    no_repair: bool,
    /// Also use repairs that guess
    #[arg(long = "unsafe")]
    is_unsafe: bool,
    /// Skip the replay; every verdict is then `unproven`
    #[arg(long)]
    no_verify: bool,
    /// Write even if the replay differs, or the game is not a recent Parker Engine. With --undo, go
    /// on past files that were edited since, and keep them under another name
    #[arg(long)]
    force: bool,
    /// Put the originals back
    #[arg(long, conflicts_with_all = ["diff", "out", "to", "no_repair", "is_unsafe", "no_verify"])]
    undo: bool,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Arguments {
    fn is_in_place(&self) -> bool {
        !self.diff && self.out.is_none()
    }
}

/// A file's outcome, and where its output and its original go.
struct Row {
    file: FileOutcome,
    destination: Option<PathBuf>,
    backup: Option<PathBuf>,
}

#[derive(Default)]
struct Table {
    rows: Vec<Row>,
    scenarios: usize,
    has_lone_script: bool,
    unreadable_charts: Vec<project::Error>,
    port: port::PortReport,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    let (paths, mut archives) = (super::typed::paths(&arguments.paths)?, Archives::default());
    if arguments.is_in_place() {
        archive::refuse(&paths, "add --out DIR to get a migrated copy")?;
    }
    let arguments = &Arguments { paths: archives.unpack_all(&paths)?, ..arguments };
    if arguments.undo {
        return undo::run(&undo::Request {
            command: Command::Migrate,
            paths: &arguments.paths,
            force: arguments.force,
            wants_json: arguments.format == Format::Json,
        });
    }
    if arguments.is_in_place() {
        undo::revert_interrupted(&arguments.paths);
    }
    let selections = discover(&arguments.paths, arguments.game.as_deref())?;
    if selections.iter().all(|it| it.scripts.is_empty() && it.parts.is_empty()) {
        return Err(project::Error::new(&arguments.paths[0], "there is no script here").into());
    }
    let (mut table, mut errors) = (Table::default(), Vec::new());
    let progress = Progress::new(selections.len());
    let mut guard = GameGuard::new(arguments.game.as_deref(), arguments.force);
    let mut links = Links::default();
    for selection in &selections {
        progress.begin(selection.game_mod.name());
        errors.extend(selection.unreadable.iter().map(|error| anyhow!(error.clone())));
        let outcome =
            migrate_mod(selection, arguments, &progress, &mut guard, &mut links, &mut table);
        errors.extend(outcome.err());
        progress.advance();
    }
    drop(progress);
    output::show(&table, arguments)?;
    guard.note_target();
    let reasons =
        table.rows.iter().flat_map(|row| row.file.reasons.iter().map(move |reason| (row, reason)));
    let unreadable = reasons.filter(|(_, reason)| reason.kind == ReasonKind::Unreadable);
    errors.extend(
        unreadable.map(|(row, why)| anyhow!("{}: {}", row.file.script.path.shown(), why.message)),
    );
    // A game that cannot run the result is named once, not once for each mod.
    errors.dedup_by_key(|error| format!("{error:#}"));
    errors.iter().for_each(note_error);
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
    guard: &mut GameGuard,
    links: &mut Links,
    table: &mut Table,
) -> anyhow::Result<()> {
    let folder = selection.game_mod.folder();
    let mut writer = None;
    if arguments.is_in_place() && !(selection.scripts.is_empty() && selection.parts.is_empty()) {
        guard.allow(&selection.game_mod)?;
        writer = Some(Writer::open(folder)?);
    }
    // Another run may have changed the mod before this one got the lock.
    let (selection, manifest) = (&selection.reloaded(), Manifest::read(folder)?);
    let options = Options {
        repair: !arguments.no_repair,
        to: arguments.to,
        unsafe_repairs: arguments.is_unsafe,
        verify: !arguments.no_verify,
        force: arguments.force,
    };
    let (ported, selection) = port::apply(selection, options, &mut table.port);
    let selection = &selection;
    let links =
        arguments.out.is_none().then(|| links.leading_into(&selection.game_mod, &manifest.folder));
    let standing = |script: &Script| standing(script, &manifest, links.as_deref());
    let migration = contain_panic(|| {
        migrate::migrate(selection, options, &standing, &|name| progress.tell(name))
    });
    let migration =
        migration.map_err(|cause| anyhow!("{}: a fault in lscriptc: {cause}", folder.shown()))?;
    let changes = migration.files.iter().filter_map(change_of).collect();
    let changes = super::port::changes(&ported, changes);
    let root = match &arguments.out {
        Some(out) => copy::write(selection, &manifest, (&changes, &ported), &arguments.paths, out)?,
        None => folder.to_owned(),
    };
    if arguments.diff {
        table.port.diffs += &port::diffs(&selection.game_mod, &ported);
    } else if !(changes.is_empty() && ported.is_empty()) {
        if let Some(writer) = &mut writer {
            writer.apply_with_folders(Command::Migrate, &ported.folders, &changes)?;
        }
        guard.record_write(&selection.game_mod);
    }
    table.scenarios += migration.passes.scenarios().len();
    table.unreadable_charts.extend(migration.unreadable_charts);
    table.has_lone_script |= selection.game_mod.is_lone();
    table.rows.extend(migration.files.into_iter().map(|file| {
        Row {
            destination: file.output.as_ref().map(|output| {
                output.script.key.split('/').fold(root.clone(), |path, name| path.join(name))
            }),
            backup: writer
                .as_ref()
                .filter(|_| file.output.is_some())
                .and_then(|it| it.manifest.latest_backup(&file.script.key)),
            file,
        }
    }));
    Ok(())
}

fn change_of(file: &FileOutcome) -> Option<Change> {
    let output = file.output.as_ref()?;
    Some(Change {
        old: Some(Version { key: file.script.key.clone(), bytes: file.bytes.clone() }),
        new: Version { key: output.script.key.clone(), bytes: output.bytes.clone() },
    })
}

/// `links` is `None` for a copy, which leaves the mod's links as they are.
fn standing(script: &Script, manifest: &Manifest, links: Option<&[links::Link]>) -> Standing {
    // A `.lua` may have become fit for a `.lscript` since it was written.
    if script.dialect == Dialect::LScript && manifest.has_migrated(&script.key) {
        return Standing::Done;
    }
    let output =
        Some(script.path.with_extension("lscript")).filter(|output| *output != script.path);
    if let Some(message) = links.and_then(|it| links::refusal(script, &manifest.folder, it)) {
        return Standing::Refused(Reason { line: 1, kind: ReasonKind::Link, message });
    }
    match output.filter(|path| is_taken(path)) {
        Some(path) => {
            let message = format!("{} exists, and is not overwritten", path.shown());
            Standing::Refused(Reason { line: 1, kind: ReasonKind::Exists, message })
        }
        None => Standing::Open,
    }
}
