//! Keeps two runs of lscriptc from changing one mod at the same time.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use crate::cli::note_line;
use crate::project::or_working_folder;
use crate::source::ShowPath;

pub(super) const NAME: &str = ".lscriptc-lock";

/// The system's lock on an empty file in the mod. It ends with the process, so a run that is
/// killed blocks no later one.
pub(super) struct Lock {
    path: PathBuf,
    file: Option<File>,
}

impl Lock {
    /// Waits while another run holds the lock.
    pub fn take(folder: &Path) -> anyhow::Result<Self> {
        let folder = or_working_folder(folder);
        Self::wait_for(folder)
            .with_context(|| format!("{}: cannot write to this folder", folder.shown()))
    }

    fn wait_for(folder: &Path) -> io::Result<Self> {
        let path = folder.join(NAME);
        loop {
            let file = open(&path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    note_line(&format!("Waiting for another lscriptc in {}", folder.shown()));
                    file.lock()?;
                }
            }
            if is_linked(&file)? {
                return Ok(Self { path, file: Some(file) });
            }
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other(format!("{NAME} is not a plain file; delete it")));
    }
    let mut options = File::options();
    options.write(true).create(true).truncate(false);
    // Others may read and write the file while it is open, but not delete it.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b11);
    // Windows refuses to open a file at the moment when another run deletes it.
    let mut retries = if cfg!(windows) { 20 } else { 0 };
    loop {
        match options.open(path) {
            Err(_) if retries > 0 => retries -= 1,
            outcome => return outcome,
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// On Unix, the run before may have deleted the file while this one waited for it. A lock on a
/// deleted file keeps nobody out.
#[cfg(unix)]
fn is_linked(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 0)
}

#[cfg(not(unix))]
fn is_linked(_: &File) -> io::Result<bool> {
    Ok(true)
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Windows deletes the file only once no run has it open, so the last run deletes it.
        // Unix must delete it while it is still locked.
        if cfg!(windows) {
            self.file.take();
        }
        let _ = std::fs::remove_file(&self.path);
    }
}
