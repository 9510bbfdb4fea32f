//! The functions that the engine looks up in a script.

use std::sync::LazyLock;

use super::Dialect;
use super::table::{ByName, choice, rows};

/// Whether the engine sends a callback to a dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Yes,
    No,
    /// Only in a scripted state.
    StateOnly,
    /// Only when `startCountdown` runs a second time.
    RepeatOnly,
}

#[derive(Debug)]
pub struct Callback {
    pub name: &'static str,
    /// A `.lscript` refuses every name that is not whitelisted.
    pub whitelisted: bool,
    /// What `Function_Stop` achieves, in words.
    pub stoppable: &'static str,
    pub when: &'static str,
    /// What a `.lscript` can do instead, in words; `-` when nothing is needed.
    pub lscript_alternative: &'static str,
    reaches_lscript: Reach,
    reaches_lua: Reach,
    lua_arguments: &'static str,
    lscript_arguments: &'static str,
}

impl Callback {
    pub fn reaches(&self, dialect: Dialect) -> Reach {
        match dialect {
            Dialect::Lua => self.reaches_lua,
            Dialect::LScript => self.reaches_lscript,
        }
    }

    /// The arguments with their remarks, for people.
    pub fn arguments_text(&self, dialect: Dialect) -> &'static str {
        match dialect {
            Dialect::Lua => self.lua_arguments,
            Dialect::LScript => self.lscript_arguments,
        }
    }

    /// Name and Haxe type of each argument that the dialect is passed in a song.
    pub fn arguments(&self, dialect: Dialect) -> Vec<(&'static str, &'static str)> {
        let word = |text: &'static str| text.split([' ', ';']).next().unwrap_or(text);
        self.arguments_text(dialect)
            .split(", ")
            .filter_map(|argument| argument.split_once(':'))
            .map(|(name, ty)| (name, word(ty)))
            .collect()
    }
}

fn reach(cell: &str) -> Reach {
    use Reach::*;
    choice(
        cell,
        &[("yes", Yes), ("no", No), ("state-only", StateOnly), ("repeat-only", RepeatOnly)],
    )
}

static CALLBACKS: LazyLock<ByName<Callback>> = LazyLock::new(|| {
    rows::<9>(include_str!("../../runtime/catalog/callbacks.tsv"))
        // Rows in angle brackets stand for names that the script chooses.
        .filter(|row| !row[0].starts_with('<'))
        .map(|row| {
            let callback = Callback {
                name: row[0],
                whitelisted: choice(row[1], &[("yes", true), ("no", false)]),
                reaches_lscript: reach(row[2]),
                reaches_lua: reach(row[3]),
                lua_arguments: row[4],
                lscript_arguments: row[5],
                stoppable: row[6],
                when: row[7],
                lscript_alternative: row[8],
            };
            (callback.name, callback)
        })
        .collect()
});

pub fn callback(name: &str) -> Option<&'static Callback> {
    CALLBACKS.get(name)
}

pub fn callbacks() -> impl Iterator<Item = &'static Callback> {
    CALLBACKS.values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whitelist_has_47_names() {
        assert_eq!(callbacks().filter(|c| c.whitelisted).count(), 47);
    }

    #[test]
    fn arguments_differ_by_dialect() {
        let focus = callback("onMoveCamera").unwrap();
        assert_eq!(focus.arguments(Dialect::Lua), [("focus", "String")]);
        assert_eq!(focus.arguments(Dialect::LScript), [("character", "Character")]);
        assert_eq!(callback("goodNoteHit").unwrap().arguments(Dialect::Lua).len(), 4);
    }
}
