//! `migrate --out`: a migrated copy, made aside and moved into place when it is whole.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::catalog::Dialect;
use crate::check::Ported;
use crate::cli::rewrite::{Change, Manifest, is_taken, move_file};
use crate::cli::{atomic, note_line};
use crate::project::{Selection, walk};
use crate::source::ShowPath;

/// What the copy gets at one path.
enum Item<'a> {
    Folder,
    /// A copy of the mod's file at this path below it.
    File(PathBuf),
    /// A link to this target.
    Link(PathBuf),
    /// A rewritten file, and the path below the mod of its source, whose file mode it gets.
    Output(&'a [u8], Option<PathBuf>),
}

/// By path below the mod.
type Items<'a> = BTreeMap<PathBuf, Item<'a>>;

/// Gives the folder that stands for the mod's. A whole mod is copied with all its files; of a part
/// of one, only the scripts are.
pub(super) fn write(
    selection: &Selection,
    manifest: &Manifest,
    (changes, ported): (&[Change], &Ported),
    paths: &[PathBuf],
    out: &Path,
) -> anyhow::Result<PathBuf> {
    let folder = &manifest.folder.real;
    let given: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let above = given.iter().find(|path| folder.starts_with(path));
    let root = match above {
        Some(path) if given.len() == 1 => out.join(folder.strip_prefix(path)?),
        Some(path) => out.join(folder.strip_prefix(path.parent().unwrap_or(path))?),
        None => out.to_owned(),
    };
    std::fs::create_dir_all(out)
        .with_context(|| format!("{}: cannot make this folder", out.shown()))?;
    let items = match above.is_some() && !selection.game_mod.is_lone() {
        true => whole_mod(manifest, changes, &out.canonicalize()?)?,
        false => {
            let on_disk = selection.scripts.iter().filter(|script| script.path.exists());
            let below = on_disk
                .filter_map(|script| script.path.strip_prefix(selection.game_mod.folder()).ok());
            below.map(|path| (path.to_owned(), Item::File(path.to_owned()))).collect()
        }
    };
    let respelt = |below: PathBuf| match below.to_str().filter(|_| !ported.folders.is_empty()) {
        Some(_) => path_of(&ported.in_respelt_folder(&below.shown())),
        None => below,
    };
    let mut items: Items = items.into_iter().map(|(below, item)| (respelt(below), item)).collect();
    for Change { old, new } in changes {
        let source = match old.as_ref().and_then(|old| items.remove(&path_of(&old.key))) {
            Some(Item::File(source)) => Some(source),
            _ => None,
        };
        items.insert(path_of(&new.key), Item::Output(&new.bytes, source));
    }
    ensure_room(&root, &items)?;
    let failed = |below: &Path| format!("{}: cannot write it", root.join(below).shown());
    let staging = tempfile::Builder::new().prefix(".lscriptc-").tempdir_in(out);
    let staging = staging.with_context(|| failed(Path::new("")))?;
    let staged = |index: usize| staging.path().join(index.to_string());
    for (index, (below, item)) in items.iter().enumerate() {
        stage(item, folder, below, &staged(index)).with_context(|| failed(below))?;
    }
    for (index, (below, item)) in items.iter().enumerate() {
        match item {
            Item::Folder => {
                std::fs::create_dir_all(root.join(below)).with_context(|| failed(below))?
            }
            _ if is_taken(&staged(index)) => move_file(&staged(index), &root.join(below))?,
            _ => {}
        }
    }
    Ok(root)
}

fn path_of(key: &str) -> PathBuf {
    key.split('/').collect()
}

/// Everything but lscriptc's own files and the copy itself. What a link leads to is copied if it is
/// in the mod or holds a migrated script. Any other link stays a link, so that a stranger's mod
/// cannot pull the user's files into the copy.
fn whole_mod<'a>(manifest: &Manifest, changes: &[Change], out: &Path) -> anyhow::Result<Items<'a>> {
    let folder = &manifest.folder.real;
    let below = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let (mut items, mut links) = (Items::new(), Items::new());
    let keeps = |entry: &walkdir::DirEntry| {
        let path = below(entry.path());
        if entry.path() == out || manifest.is_bookkeeping(&path) {
            return false;
        }
        let target = entry.path_is_symlink().then(|| entry.path().canonicalize().ok()).flatten();
        let holds_output = |change: &Change| path_of(&change.new.key).starts_with(&path);
        match target.filter(|it| !it.starts_with(folder) && !changes.iter().any(holds_output)) {
            Some(target) => _ = links.insert(path, Item::Link(target)),
            None => return true,
        }
        false
    };
    for entry in walk::entries_below(folder, keeps) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                _ = items.insert(below(entry.path()), Item::Folder)
            }
            Ok(entry) if entry.file_type().is_file() => {
                _ = items.insert(below(entry.path()), Item::File(below(entry.path())))
            }
            Ok(entry) => note_left_out(entry.path(), "it is not a plain file"),
            // A link that leads nowhere, or to a folder above it.
            Err(error) => {
                match error.path().and_then(|path| Some((path, path.read_link().ok()?))) {
                    Some((path, target)) => _ = items.insert(below(path), Item::Link(target)),
                    None => {
                        let path = error.path().unwrap_or(folder).shown();
                        let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                        return Err(cause).context(format!("{path}: cannot copy it"));
                    }
                }
            }
        }
    }
    items.extend(links);
    Ok(items)
}

fn note_left_out(path: &Path, why: &str) {
    note_line(&format!("warning: {} is not in the copy: {why}", path.shown()));
}

fn ensure_room(root: &Path, items: &Items) -> anyhow::Result<()> {
    for (below, item) in items {
        let path = root.join(below);
        let is_free = !is_taken(&path) || matches!(item, Item::Folder) && path.is_dir();
        ensure!(is_free, "{}: it exists, and is not overwritten", path.shown());
        let twin = Dialect::of_path(below).map(|dialect| match dialect {
            Dialect::Lua => path.with_extension("lscript"),
            Dialect::LScript => path.with_extension("lua"),
        });
        if let Some(twin) = twin {
            ensure!(
                !is_taken(&twin),
                "{}: it exists, and the game would run both it and {}; choose an empty folder for --out",
                twin.shown(),
                path.shown()
            );
        }
    }
    Ok(())
}

fn stage(item: &Item, folder: &Path, below: &Path, staged: &Path) -> io::Result<()> {
    match item {
        Item::Folder => {}
        Item::File(source) => _ = std::fs::copy(folder.join(source), staged)?,
        Item::Output(bytes, source) => {
            atomic::write(staged, bytes)?;
            if let Some(source) = source {
                std::fs::set_permissions(staged, folder.join(source).metadata()?.permissions())?;
            }
        }
        // Windows lets only some users make links.
        Item::Link(target) => {
            let original = &folder.join(below);
            if let Err(cause) = make_link(target, staged, original.is_dir()) {
                note_left_out(original, &format!("it is a link, and none can be made: {cause}"));
            }
        }
    }
    Ok(())
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path, _is_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn make_link(target: &Path, link: &Path, is_folder: bool) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }
}
