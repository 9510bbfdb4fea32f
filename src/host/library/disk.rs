//! `File` and `FileSystem`. Reads stay below the game folder, and changes stay in memory.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use crate::host::limits::{self, Limit};
use crate::host::{Definitions, Host, Outcome, Thrown, Value};
use crate::project::{Overlay, normalize_path};

/// Where scripts are told that the game is installed.
pub(super) const GAME_FOLDER: &str = "C:/Game/";

#[derive(Default)]
struct Changes {
    /// The folders that were made (true) or deleted (false), by lower-case path.
    folders: RefCell<BTreeMap<String, bool>>,
    count: Cell<u64>,
    bytes: Cell<usize>,
}

/// The engine path of what a script names, unless that is outside the game folder.
fn inside(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    normalize_path(path.strip_prefix(GAME_FOLDER).unwrap_or(&path))
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// In the words of hxcpp.
fn failure(operation: &str, path: &str) -> Thrown {
    Thrown::exception(format!("[{operation},{path}]"))
}

impl Host {
    fn is_file(&self, path: &str) -> bool {
        inside(path).is_some_and(|path| self.files().file(&path).is_some())
    }

    fn is_folder(&self, path: &str) -> bool {
        inside(path).is_some_and(|path| {
            let changed =
                self.state::<Changes>().folders.borrow().get(&path.to_lowercase()).copied();
            changed.unwrap_or_else(|| path.is_empty() || self.files().is_folder(&path))
        })
    }

    pub(super) fn read_bytes(&self, path: &str) -> Outcome<Vec<u8>> {
        let file = inside(path).and_then(|path| self.files().file(&path));
        let bytes =
            file.and_then(|file| file.read().ok()).ok_or_else(|| failure("file_contents", path))?;
        self.spend(bytes.len() as u64 / 8).map(|()| bytes)
    }

    /// `File.getContent`.
    pub fn read_file(&self, path: &str) -> Outcome<String> {
        Ok(String::from_utf8_lossy(&self.read_bytes(path)?).into_owned())
    }

    /// The engine path to change. A change outside the game folder is only recorded.
    fn changeable(&self, operation: &str, path: &str) -> Outcome<Option<String>> {
        let changes = self.state::<Changes>();
        // Each change copies the list of earlier changes, so its cost grows with their number.
        changes.count.set(changes.count.get() + 1);
        self.spend(changes.count.get().min(100_000) + path.len() as u64)?;
        let inside = inside(path);
        match inside {
            Some(_) => self.record(operation, &[path.into()]),
            None => self.not_simulated(
                &format!("{operation} outside the game folder"),
                &[path.into()],
                false,
            ),
        }
        Ok(inside)
    }

    fn change_files(&self, change: impl FnOnce(&mut Overlay)) {
        let mut overlay = Overlay::default();
        change(&mut overlay);
        self.files.replace(self.files().with_overlay(&overlay));
    }

    fn write_file(&self, path: &str, contents: Vec<u8>) -> Outcome {
        let Some(target) = self.changeable("File.saveContent", path)? else { return Ok(()) };
        // Without a game folder, the base game's own folders are not there to be seen.
        let has_folder = self.is_folder(parent(&target)) || target.starts_with("assets/");
        if !has_folder || self.is_folder(&target) {
            return Err(failure("file_open", path));
        }
        let changes = self.state::<Changes>();
        let replaced = self.files().file(&target).filter(|file| file.disk_path().is_none());
        let freed = replaced.and_then(|file| file.read().ok()).map_or(0, |bytes| bytes.len());
        changes.bytes.set(changes.bytes.get().saturating_sub(freed) + contents.len());
        if changes.bytes.get() > limits::SCRIPT_MEMORY {
            self.exceed(Limit::Memory);
        }
        self.spend(contents.len() as u64 / 8)?;
        self.change_files(|overlay| overlay.write(&target, contents));
        Ok(())
    }

    fn delete_file(&self, path: &str) -> Outcome {
        let Some(target) = self.changeable("FileSystem.deleteFile", path)? else { return Ok(()) };
        if !self.is_file(&target) {
            return Err(failure("file_delete", path));
        }
        self.change_files(|overlay| overlay.hide(&target));
        Ok(())
    }

    fn create_folder(&self, path: &str) -> Outcome {
        let Some(target) = self.changeable("FileSystem.createDirectory", path)? else {
            return Ok(());
        };
        let ancestors = std::iter::successors(Some(&*target), |folder| Some(parent(folder)));
        for folder in ancestors.take_while(|folder| !self.is_folder(folder) && !folder.is_empty()) {
            self.spend(folder.len() as u64)?;
            self.state::<Changes>().folders.borrow_mut().insert(folder.to_lowercase(), true);
        }
        Ok(())
    }

    fn delete_folder(&self, path: &str) -> Outcome {
        let Some(target) = self.changeable("FileSystem.deleteDirectory", path)? else {
            return Ok(());
        };
        if self.list_folder(&target).is_none_or(|names| !names.is_empty()) {
            return Err(failure("sys_remove_dir", path));
        }
        self.state::<Changes>().folders.borrow_mut().insert(target.to_lowercase(), false);
        Ok(())
    }

    fn list_folder(&self, path: &str) -> Option<Vec<String>> {
        let folder = inside(path).filter(|folder| self.is_folder(folder))?;
        let by_name = |name: &str| (name.to_uppercase(), name.to_owned());
        let mut names: BTreeMap<_, _> =
            self.files().list(&folder).iter().map(|entry| by_name(&entry.name)).collect();
        let (changes, folder) = (self.state::<Changes>(), folder.to_lowercase());
        for (changed, &exists) in
            changes.folders.borrow().iter().filter(|(path, _)| parent(path) == folder)
        {
            let (key, name) = by_name(changed.rsplit('/').next().unwrap_or_default());
            if exists {
                names.entry(key).or_insert(name);
            } else {
                names.remove(&key);
            }
        }
        Some(names.into_values().collect())
    }
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .statics("sys.io.File")
        .method("getContent", |host, _, args| host.read_file(args.str(0)))
        .method("saveContent", |host, _, args| host.write_file(args.str(0), args.str(1).into()))
        .method("copy", |host, _, args| {
            host.write_file(args.str(1), host.read_bytes(args.str(0))?)
        });
    let file_system = classes.statics("sys.FileSystem");
    for name in ["fullPath", "absolutePath"] {
        file_system.pure(name, |args| {
            inside(args.str(0))
                .map_or(args[0].clone(), |path| (GAME_FOLDER.to_owned() + &path).into())
        });
    }
    file_system
        .method("exists", |host, _, args| {
            Ok(host.is_file(args.str(0)) || host.is_folder(args.str(0)))
        })
        .method("isDirectory", |host, _, args| Ok(host.is_folder(args.str(0))))
        .method("createDirectory", |host, _, args| host.create_folder(args.str(0)))
        .method("deleteDirectory", |host, _, args| host.delete_folder(args.str(0)))
        .method("deleteFile", |host, _, args| host.delete_file(args.str(0)))
        .method("readDirectory", |host, _, args| {
            let names = host.list_folder(args.str(0));
            host.spend(names.as_ref().map_or(0, Vec::len) as u64 * 16)?;
            Ok(names.map(|names| host.array_of(names)))
        })
        .method("rename", |host, _, args| {
            host.write_file(args.str(1), host.read_bytes(args.str(0))?)?;
            host.delete_file(args.str(0))
        })
        .method("stat", |host, _, args| {
            let size =
                if host.is_folder(args.str(0)) { 0 } else { host.read_bytes(args.str(0))?.len() };
            Ok(host.anonymous([("size", Value::from(size))]))
        });
}
