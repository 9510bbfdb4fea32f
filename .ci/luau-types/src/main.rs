//! Runs Luau's own type checker, in strict mode, on `runtime/`. No registry has it as a program.

#![allow(clippy::disallowed_methods, reason = "users see none of these paths")]

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use luau_analyze::Checker;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn sources(folder: &str, extension: &str) -> Result<Vec<(PathBuf, String)>> {
    let paths: BTreeSet<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    let wanted = paths.into_iter().filter(|it| it.extension().is_some_and(|it| it == extension));
    wanted.map(|path| Ok((path.clone(), fs::read_to_string(path)?))).collect()
}

/// The name that a top-level line declares or imports.
fn declared(line: &str) -> Option<&str> {
    let name = match line.strip_prefix("import(") {
        Some(path) => path.rsplit('.').next()?,
        None => line.strip_prefix("local ")?.trim_start_matches("function "),
    };
    name.split(|c: char| !c.is_alphanumeric()).next()
}

fn count_errors(checker: &mut Checker, files: &[(PathBuf, String)]) -> Result<usize> {
    let mut count = 0;
    for (path, code) in files {
        for error in checker.check(code)?.errors() {
            eprintln!("{}:{}: {}", path.display(), error.line + 1, error.message);
            count += 1;
        }
    }
    Ok(count)
}

fn main() -> Result<ExitCode> {
    let mut checker = Checker::new()?;
    let mut errors = count_errors(&mut checker, &sources("runtime/bridge", "luau")?)?;

    let helpers = sources("runtime/helpers", "luau")?;
    // A Haxe helper becomes a local that is named after its file.
    let haxe = sources("runtime/helpers", "hx")?;
    let from_haxe = haxe.iter().filter_map(|(path, _)| path.file_stem()?.to_str());
    let catalog = fs::read_to_string("runtime/catalog/lscript-globals.tsv")?;
    let given = catalog.lines().skip(1).filter_map(|row| row.split('\t').next());
    let shared = helpers.iter().flat_map(|(_, code)| code.lines().filter_map(declared));
    let globals: BTreeSet<_> = given.chain(shared).chain(from_haxe).collect();
    checker.add_definitions(&String::from_iter(
        globals.iter().map(|name| format!("declare {name}: any\n")),
    ))?;
    errors += count_errors(&mut checker, &helpers)?;
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
