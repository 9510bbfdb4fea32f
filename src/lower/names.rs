//! Names for what the output adds, and new names for variables that a `.lscript` would disturb.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::is_word_char;
use crate::analysis::{Analysis, VarKind};
use crate::catalog::{self, Given};
use crate::source::ast::FuncId;
use crate::source::is_identifier;

/// Luau allows 200 locals in a function, and needs some of its registers for expressions.
const LOCALS_PER_FUNCTION: usize = 170;
/// The top level also holds the helpers.
const LOCALS_FOR_HELPERS: usize = 60;

pub struct Names {
    taken: FxHashSet<String>,
    /// The name that each wish got, so that one wish always gives one name.
    given: FxHashMap<String, String>,
    locals: FxHashMap<FuncId, usize>,
}

impl Names {
    pub fn new(analysis: &Analysis) -> Self {
        let mut locals = FxHashMap::from_iter([(FuncId::MAIN, LOCALS_FOR_HELPERS)]);
        for declaration in analysis.scopes.variables().filter_map(|variable| variable.declaration) {
            *locals.entry(analysis.ast.func_of(declaration)).or_default() += 1;
        }
        let is_own =
            |name: &str| catalog::function(name).is_none() || analysis.scopes.defines(name);
        let variables =
            analysis.scopes.variables().filter(|v| v.kind != VarKind::Global || is_own(v.name));
        Self {
            taken: variables.map(|v| v.name.to_owned()).collect(),
            given: FxHashMap::default(),
            locals,
        }
    }

    /// The first of the wishes that nothing else has, or the last with a number.
    pub fn fresh(&mut self, wishes: &[&str]) -> String {
        let last = wishes.last().copied().unwrap_or("value");
        let numbered = (2..).map(|number| format!("{last}{number}"));
        let mut candidates = wishes.iter().map(|wish| (*wish).to_owned()).chain(numbered);
        let name = candidates.find(|name| self.is_free(name)).unwrap_or_default();
        self.taken.insert(name.clone());
        name
    }

    /// The same fresh name for each use of one wish.
    pub fn shared(&mut self, wish: &str) -> String {
        self.once(wish, &[wish, &format!("the{}", capitalized(wish))])
    }

    /// The name of a short-lived local for a tag's object. Two ways to look one tag up get two names.
    pub fn for_lookup(&mut self, lookup: &str, tag: &str) -> String {
        self.once(lookup, &[tag, &format!("{tag}Object")])
    }

    fn once(&mut self, key: &str, wishes: &[&str]) -> String {
        let name = self.given.get(key).cloned().unwrap_or_else(|| self.fresh(wishes));
        self.given.insert(key.to_owned(), name.clone());
        name
    }

    fn is_free(&self, name: &str) -> bool {
        is_identifier(name)
            && !self.taken.contains(name)
            && catalog::lscript_global(name).is_none()
            && catalog::callback(name).is_none()
            && catalog::function(name).is_none()
            && !catalog::words("luau").contains(&name)
    }

    /// Claims room for one more local in a function.
    pub fn claim_local(&mut self, func: FuncId) -> bool {
        let used = self.locals.entry(func).or_default();
        *used += 1;
        *used <= LOCALS_PER_FUNCTION
    }
}

/// Whether a `.lua` variable of this name would hide, or be overwritten by, what a `.lscript` is given.
pub fn collides(name: &str, kind: VarKind) -> bool {
    let given = catalog::lscript_global(name);
    if kind == VarKind::Global {
        // The bridge's own Luau code looks the standard functions up on every use.
        let is_only_for_lscript = matches!(name, "popUpScore" | "SkinNoteSplash");
        return given.is_some() || is_only_for_lscript || catalog::words("luau").contains(&name);
    }
    let is_used = |global: &catalog::LScriptGlobal| {
        global.given != Given::Pushed && name.starts_with(char::is_uppercase)
    };
    given.is_some_and(is_used)
        || matches!(name, "game" | "global" | "modManager" | "print" | "tostring" | "string")
}

pub fn capitalized(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(chars).collect()
}

/// `back-wall 2` gives `backWall2`.
pub fn camel_case(text: &str) -> String {
    let words = text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty());
    words
        .enumerate()
        .map(|(at, word)| if at == 0 { word.to_owned() } else { capitalized(word) })
        .collect()
}
