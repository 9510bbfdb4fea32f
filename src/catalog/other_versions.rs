//! Names from other Psych Engine versions, and what Parker has in their place.

use std::sync::LazyLock;

use super::classes::class_paths;
use super::table::{ByName, non_empty, rows};

/// A name of Psych 0.7 or 1.0 that Parker lacks.
#[derive(Debug)]
pub struct NewerName {
    pub name: &'static str,
    /// `function`, `global`, `callback` or `class-path`.
    pub kind: &'static str,
    pub since: &'static str,
    /// Advice in words.
    pub parker_equivalent: &'static str,
    /// Parker's name for it, or `.lua` code in which `$1` stands for the first argument.
    pub rewrite: Option<&'static str>,
}

static NEWER: LazyLock<ByName<NewerName>> = LazyLock::new(|| {
    rows(include_str!("../../runtime/catalog/newer-psych.tsv"))
        .map(|[name, kind, since, parker_equivalent, rewrite]| {
            (name, NewerName { name, kind, since, parker_equivalent, rewrite: non_empty(rewrite) })
        })
        .collect()
});

pub fn newer_name(name: &str) -> Option<&'static NewerName> {
    NEWER.get(name)
}

pub fn newer_names() -> impl Iterator<Item = &'static NewerName> {
    NEWER.values()
}

/// Parker's path for a class that Psych 0.6 or 0.7 keeps in another package.
pub fn parker_class_for(path: &str) -> Option<&'static str> {
    /// `None` for a name that two classes have.
    static BY_SHORT_NAME: LazyLock<ByName<Option<&str>>> = LazyLock::new(|| {
        let mut classes = ByName::default();
        for path in class_paths() {
            let name = path.rsplit('.').next().unwrap_or(path);
            classes.entry(name).and_modify(|known| *known = None).or_insert(Some(path));
        }
        classes
    });
    *BY_SHORT_NAME.get(path.rsplit('.').next()?)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_found_by_their_short_name() {
        assert_eq!(parker_class_for("ClientPrefs"), Some("backend.ClientPrefs"));
        assert_eq!(parker_class_for("states.PlayState"), Some("states.game.PlayState"));
        assert_eq!(parker_class_for("Nothing"), None);
    }
}
