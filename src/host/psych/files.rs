//! Reading and writing files, through the sandbox's `File` and `FileSystem`.

use super::{Call, Functions, PATHS, asset};
use crate::host::{Host, Outcome, Value};

fn file_system(host: &Host, method: &str, path: &Value) -> Outcome<Value> {
    host.invoke(&host.class("sys.FileSystem"), method, std::slice::from_ref(path))
}

pub fn exists(host: &Host, path: &Value) -> Outcome<bool> {
    Ok(file_system(host, "exists", path)?.flag())
}

/// `saveFile` and `deleteFile` catch the exception of a failed attempt, and return false.
fn succeeded(call: &Call, attempt: Outcome<Value>) -> bool {
    attempt.inspect_err(|thrown| call.warn(format_args!("{}: {thrown}", call.str(0)))).is_ok()
}

fn delete(host: &Host, call: &Call) -> Outcome<bool> {
    let in_mods = (!call.flag(1)).then(|| asset(host, "modFolders", &call[0])).transpose()?;
    for path in in_mods.into_iter().chain([asset(host, "getPreloadPath", &call[0])?]) {
        if exists(host, &path)? {
            return Ok(succeeded(call, file_system(host, "deleteFile", &path)));
        }
    }
    Ok(false)
}

pub(super) fn register(functions: &mut Functions) {
    functions
        // The engine also tries `assets/assets/<name>`, which never exists, so only the mods count.
        .add("checkFileExists", |host, call| match call.flag(1) {
            true => exists(host, &call[0]),
            false => exists(host, &asset(host, "modFolders", &call[0])?),
        })
        .add("saveFile", |host, call| {
            let path = if call.flag(2) { call[0].clone() } else { asset(host, "mods", &call[0])? };
            Ok(succeeded(
                call,
                host.invoke(&host.class("sys.io.File"), "saveContent", &[path, call[1].clone()]),
            ))
        })
        .add("deleteFile", delete)
        .add("getTextFromFile", |host, call| {
            host.invoke(&host.class(PATHS), "getTextFromFile", call.all())
        })
        .add("directoryFileList", |host, call| match exists(host, &call[0])? {
            true => file_system(host, "readDirectory", &call[0]),
            false => Ok(host.array([]).into()),
        });
}
