//! Lists the names that the runtime's code has in quotes. A catalogued field whose name is not
//! among them has no behaviour: see `src/host/model/unsimulated.rs`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn collect(path: &Path, names: &mut BTreeSet<String>) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| collect(&entry?.path(), names));
    }
    if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
        let is_name = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        names.extend(fs::read_to_string(path)?.split('"').filter(is_name).map(str::to_owned));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut names = BTreeSet::new();
    for folder in ["src/host", "src/render"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut names)?;
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(output.join("quoted-names.txt"), Vec::from_iter(names).join("\n"))
}
