//! The modchart's built-in modifiers.

use super::table::{non_empty, rows};

#[derive(Clone, Copy)]
pub struct Modifier {
    /// `#` stands for a lane, 0 to 3.
    pub name: &'static str,
    /// Of a submodifier.
    pub parent: Option<&'static str>,
    pub effect: &'static str,
}

/// Each main modifier is followed by its submodifiers.
pub fn modifiers() -> impl Iterator<Item = Modifier> {
    rows(include_str!("../../runtime/catalog/modifiers.tsv"))
        .map(|[name, parent, effect]| Modifier { name, parent: non_empty(parent), effect })
}

/// By the name that a script writes, such as `dark2`, or by the catalog's `dark#`.
pub fn modifier(name: &str) -> Option<Modifier> {
    let pattern = name.replace(['0', '1', '2', '3'], "#");
    modifiers().find(|modifier| modifier.name == pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_submodifier_follows_its_parent() {
        let mut main = "";
        for Modifier { name, parent, .. } in modifiers() {
            match parent {
                Some(parent) => assert_eq!(parent, main, "{name}"),
                None => main = name,
            }
        }
    }
}
