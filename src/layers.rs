//! Holds the edges of the diagram in `docs/architecture.md`.

use std::path::Path;

use crate::source::ShowPath;
use crate::source::tokens::{TokenKind, tokens};

/// Each layer, and the layers that it must not name.
const FORBIDDEN: [(&str, &[&str]); 7] = [
    ("catalog", &["source", "project", "analysis", "check", "lower", "host", "verify", "migrate"]),
    ("source", &["project", "analysis", "check", "lower", "host", "verify", "migrate"]),
    ("project", &["analysis", "check", "lower", "host", "verify", "migrate"]),
    ("analysis", &["check", "lower", "host", "verify", "migrate"]),
    ("check", &["lower", "host", "verify", "migrate", "explain"]),
    ("lower", &["check", "host", "verify", "migrate", "explain"]),
    ("host", &["check", "lower", "verify", "migrate", "explain"]),
];

/// The first name of each path that starts at `crate::` or `super::`, also within `crate::{a, b}`.
fn modules_named(line: &str) -> Vec<&str> {
    let code = line.split("//").next().unwrap_or(line);
    let paths = ["crate::", "super::"].into_iter().flat_map(|root| code.split(root).skip(1));
    let firsts = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split(',').collect(),
        None => vec![path],
    });
    let names = firsts.filter_map(|path| tokens(path).next());
    names.filter(|it| it.kind == TokenKind::Name).map(|it| it.text).collect()
}

#[test]
fn no_layer_names_one_that_it_must_not() {
    assert_eq!(modules_named("use crate::{host::Obj, lower}; // crate::check"), ["host", "lower"]);
    for (layer, forbidden) in FORBIDDEN {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer);
        let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            // A `use` may go over several lines.
            let text = text.replace("{\n", "{").replace(",\n", ",");
            for name in text.lines().flat_map(modules_named) {
                assert!(!forbidden.contains(&name), "{} names `{name}`", file.path().shown());
            }
        }
    }
}
