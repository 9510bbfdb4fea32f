//! A `.zip` in place of a folder. It is unpacked to a temporary folder while the command runs.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use super::note_line;
use super::progress::Progress;
use crate::project::{DiskNames, normalize_path};
use crate::source::{ShowPath, Source, show_as};

/// Enough for a mod that comes with a whole game.
const MAX_BYTES: u64 = 4 << 30;
const MAX_FILES: usize = 100_000;

/// The folder of each unpacked zip. They are deleted with this.
#[derive(Default)]
pub(super) struct Archives(Vec<Unpacked>);

struct Unpacked {
    zip: PathBuf,
    folder: PathBuf,
    _temporary: TempDir,
}

/// The zip file that `path` is or leads into.
fn zip_around(path: &Path) -> Option<&Path> {
    let is_zip = |path: &&Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
    path.ancestors().filter(is_zip).find(|path| path.is_file())
}

pub(super) fn is_in_zip(path: &Path) -> bool {
    zip_around(path).is_some()
}

/// For commands that change or watch files. `instead` says what works on a zip.
pub(super) fn refuse(paths: &[PathBuf], instead: &str) -> anyhow::Result<()> {
    paths.iter().find_map(|path| zip_around(path)).map_or(Ok(()), |zip| {
        Err(anyhow!("{}: files in a zip cannot change. Unpack it, or {instead}", zip.shown()))
    })
}

impl Archives {
    /// Where the path is on disk: in an unpacked folder if it is a zip or leads into one.
    pub fn unpack(&mut self, path: &Path) -> anyhow::Result<PathBuf> {
        let Some(zip) = zip_around(path) else { return Ok(path.to_owned()) };
        let folder = match self.0.iter().find(|known| known.zip == zip) {
            Some(known) => known.folder.clone(),
            None => self.add(zip).with_context(|| zip.shown())?,
        };
        Ok(folder.iter().chain(path.strip_prefix(zip)?).collect())
    }

    pub fn unpack_all(&mut self, paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
        paths.iter().map(|path| self.unpack(path)).collect()
    }

    fn add(&mut self, zip: &Path) -> anyhow::Result<PathBuf> {
        let temporary = tempfile::Builder::new().prefix("lscriptc-").tempdir();
        let temporary = temporary.context("cannot make a temporary folder")?;
        // A mod without a folder of its own gets the zip's name, as it does from "Extract All".
        let name = zip.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let name = Some(name.trim_matches(['.', ' '])).filter(|it| !it.is_empty()).unwrap_or("mod");
        // Mods are found by the disk's own names, and `%TEMP%` often has one such as `JOHNSM~1`.
        let top = DiskNames::default().spell(temporary.path());
        let folder = top.join(name);
        std::fs::create_dir(&folder)?;
        // On Windows, only below a canonical path is a name such as `COM1` a plain file's.
        extract(zip, &folder.canonicalize()?)?;
        show_as(&folder, zip);
        show_as(&top, zip);
        self.0.push(Unpacked { zip: zip.into(), folder: folder.clone(), _temporary: temporary });
        Ok(folder)
    }
}

fn extract(zip: &Path, folder: &Path) -> anyhow::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?))
        .context("it is no zip file, or its download is not complete")?;
    ensure!(archive.len() <= MAX_FILES, "it has more than the limit of {MAX_FILES} files");
    let (mut names, mut bytes) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        ensure!(!entry.encrypted(), "it needs a password, so unpack it first");
        names.push(entry.name_raw().to_vec());
        bytes = bytes.saturating_add(entry.size());
    }
    ensure!(bytes <= MAX_BYTES, "unpacked, it is larger than the limit of {} GB", MAX_BYTES >> 30);
    // Windows writes the names in its own language's encoding. All of them make a better guess.
    let encoding = Source::decode(&names.join(&b'\n')).encoding;
    let progress = Progress::new(names.len());
    progress.begin("Unpacking");
    for (index, name) in names.iter().enumerate() {
        let name = str::from_utf8(name).map_or_else(|_| encoding.decode(name).0, Into::into);
        let mut entry = archive.by_index(index).with_context(|| format!("cannot read {name}"))?;
        let leave_out =
            |why| note_line(&format!("warning: {}: {name} is left out: {why}", zip.shown()));
        match normalize_path(&name) {
            None => leave_out("its name leads out of the zip, or has a `:`"),
            Some(_) if entry.is_symlink() => leave_out("it is a link"),
            // macOS adds a `._` file of Finder data for each file.
            Some(key) if key.split('/').any(|it| it == "__MACOSX" || it.starts_with("._")) => {}
            Some(key) => {
                let path: PathBuf =
                    folder.iter().chain(key.split('/').map(AsRef::as_ref)).collect();
                let size = entry.size();
                let written = match name.ends_with(['/', '\\']) {
                    true => std::fs::create_dir_all(path),
                    false => write(&mut entry, size, &path),
                };
                match written {
                    Err(error) if error.kind() == ErrorKind::InvalidFilename => {
                        leave_out("this system allows no such name")
                    }
                    written => written.with_context(|| format!("cannot unpack {name}"))?,
                }
            }
        }
        progress.advance();
    }
    Ok(())
}

/// The limit on the size holds only if no file is larger than the zip says.
fn write(entry: &mut impl Read, size: u64, path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    let written = io::copy(&mut entry.take(size + 1), &mut File::create(path)?)?;
    if written == size {
        Ok(())
    } else {
        Err(io::Error::other("its size is not what the zip says"))
    }
}
