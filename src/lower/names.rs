//! Names for what the output adds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::helpers;
use crate::analysis::{Analysis, VarKind};
use crate::catalog;
use crate::source::ast::FuncId;
use crate::source::{Span, is_identifier};

/// Luau allows 200 locals in a function, and needs some of its registers for expressions.
const LOCALS_PER_FUNCTION: usize = 170;
/// The top level also holds the helpers.
const LOCALS_FOR_HELPERS: usize = 30;

pub struct Names {
    taken: FxHashSet<String>,
    /// The name that each wish got, so that one wish always gives one name.
    given: FxHashMap<String, String>,
    locals: FxHashMap<FuncId, usize>,
}

impl Names {
    /// The variables that are declared in `replaced` will not be in the output.
    pub fn new(analysis: &Analysis, replaced: Span) -> Self {
        let (ast, mut taken) = (analysis.ast, FxHashSet::default());
        let mut locals = FxHashMap::from_iter([(FuncId::MAIN, LOCALS_FOR_HELPERS)]);
        let imported: Vec<_> = analysis.imported_names().map(|(name, _)| name).collect();
        for variable in analysis.scopes.variables() {
            let is_outside = variable.kind == VarKind::Global && variable.writes.is_empty();
            let name = variable.name;
            if is_outside && (catalog::function(name).is_some() || imported.contains(&name))
                || variable.declaration.is_some_and(|it| replaced.contains(ast[it].span))
            {
                continue;
            }
            taken.insert(name.to_owned());
            if let Some(declaration) = variable.declaration {
                *locals.entry(ast.func_of(declaration)).or_default() += 1;
            }
        }
        Self { taken, given: FxHashMap::default(), locals }
    }

    /// A name for a variable of the whole script: the first free wish, or the last with a number.
    pub fn fresh(&mut self, wishes: &[&str]) -> String {
        let name = numbered(wishes).find(|name| self.is_free(name)).unwrap_or_default();
        self.taken.insert(name.clone());
        name
    }

    /// The same fresh name for each use of one wish.
    pub fn shared(&mut self, wish: &str) -> String {
        if !self.given.contains_key(wish) {
            let is_ours = helpers::find(wish).is_some() || wish.starts_with(char::is_uppercase);
            let is_free = is_ours && self.taken.insert(wish.to_owned());
            let other = format!("the{}", capitalized(wish));
            let name = if is_free { wish.to_owned() } else { self.fresh(&[wish, &other]) };
            self.given.insert(wish.to_owned(), name);
        }
        self.given[wish].clone()
    }

    /// Makes [`Self::shared`] give the name that a helper already has in the script.
    pub fn adopt(&mut self, wish: &str, name: &str) {
        self.taken.insert(name.to_owned());
        self.given.insert(wish.to_owned(), name.to_owned());
    }

    /// Whether a local of this name would hide nothing.
    pub fn is_free(&self, name: &str) -> bool {
        is_identifier(name)
            && !self.taken.contains(name)
            && helpers::find(name).is_none()
            && catalog::lscript_global(name).is_none()
            && catalog::lua_global(name).is_none()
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

/// The wishes, and then the last of them with 2, 3 and so on.
pub fn numbered<'w>(wishes: &'w [&str]) -> impl Iterator<Item = String> + 'w {
    let last = wishes.last().copied().unwrap_or("value");
    wishes.iter().map(|&wish| wish.to_owned()).chain((2..).map(move |n| format!("{last}{n}")))
}

pub fn capitalized(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(chars).collect()
}

/// A variable's name for a tag: `back-wall 2` gives `backWall2`, and `3d` gives `sprite3d`.
pub fn for_tag(tag: &str, noun: &str) -> String {
    let words = tag.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    let first = words.next_if(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
    words.fold(first.unwrap_or(noun).to_owned(), |name, word| name + &capitalized(word))
}
