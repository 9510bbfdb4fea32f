//! One script among the others of its mod.

use rustc_hash::FxHashSet;

use super::parsed::Parsed;
use super::{Entry, ModIndex};
use crate::analysis::words::LONGEST_NAME;
use crate::analysis::{Act, Analysis, Mention, Namespace, Pattern};
use crate::catalog;
use crate::project::{Role, Script};
use crate::source::SyntaxError;

#[derive(Clone, Copy)]
pub struct ScriptContext<'a> {
    pub index: &'a ModIndex,
    pub(super) place: usize,
}

impl PartialEq for ScriptContext<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl<'a> ScriptContext<'a> {
    pub(super) fn entry(self) -> &'a Entry {
        &self.index.scripts[self.place]
    }

    pub(super) fn parsed(self) -> &'a Parsed {
        &self.entry().parsed
    }

    pub fn script(self) -> &'a Script {
        &self.parsed().script
    }

    pub fn text(self) -> &'a str {
        &self.parsed().text
    }

    /// Whether the word is in its code or its strings. This needs no parsing.
    pub fn has_word(self, word: &str) -> bool {
        self.parsed().has_word(word)
    }

    /// With one, the analysis is of as much as could be parsed.
    pub fn syntax_error(self) -> Option<&'a SyntaxError> {
        self.parsed().syntax_error()
    }

    pub fn analysis(self) -> &'a Analysis<'a> {
        let with_callers = self.entry().with_callers.get_or_init(|| {
            let called = self.functions_called_by_name();
            (!called.is_empty()).then(|| self.parsed().with_callers(called))
        });
        with_callers.as_ref().map_or_else(|| self.parsed().alone(), |it| it.analysis())
    }

    /// Its own calls of such a function, as in `callOnLuas('dim')`, do not give all of its arguments.
    fn functions_called_by_name(self) -> Vec<String> {
        let own = self.parsed().alone();
        let functions = own.names(Namespace::Function, Act::Make).filter_map(Pattern::exact);
        let is_called_here = |name: &&str| {
            catalog::callback(name).is_none()
                && own.scopes.global(name).is_some_and(|global| !global.reads.is_empty())
        };
        let is_called_by_name = |name: &&str| {
            self.scripts_quoting(name).any(|caller| {
                let mut calls = caller.parsed().alone().names(Namespace::Function, Act::Use);
                calls.any(|called| called.exact() == Some(name))
            })
        };
        functions.filter(is_called_here).filter(is_called_by_name).map(String::from).collect()
    }

    /// A file that nothing loads counts for nothing. But to such a file, which could be moved
    /// anywhere, every script counts.
    pub(super) fn counts(self, other: Self) -> bool {
        other == self || other.is_loaded() || !self.is_loaded()
    }

    /// The scripts of any song that have this word in their code or strings, this one included.
    pub fn scripts_with_word(self, word: &str) -> impl Iterator<Item = Self> {
        self.index.holding(&[word]).filter(move |&it| self.counts(it))
    }

    /// The scripts of any song that quote this very name, this one included.
    pub fn scripts_quoting(self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.index.quoting(name).filter(move |&other| self.counts(other))
    }

    /// The other scripts of any song that quote the name, or a start or an end from which it could
    /// be joined. To be sure of every script, use [`Self::beside`].
    pub fn others_naming(self, name: &Pattern) -> impl Iterator<Item = Self> {
        let text = name.prefix();
        let cuts = text.char_indices().rev().take(LONGEST_NAME).filter(|&(at, _)| at > 0);
        let parts = [text].into_iter().chain(cuts.flat_map(|(at, _)| [&text[..at], &text[at..]]));
        let mut seen = FxHashSet::from_iter([self.place]);
        let others = parts.flat_map(move |part| self.scripts_quoting(part));
        others.filter(move |other| seen.insert(other.place))
    }

    /// What [`Self::others_naming`] do with the name.
    pub fn mentions_elsewhere(self, name: &Pattern) -> impl Iterator<Item = (Self, &'a Mention)> {
        self.others_naming(name).flat_map(move |other| {
            other.analysis().summary.matching(name).map(move |mention| (other, mention))
        })
    }

    /// Whether embedded Haxe, or an HScript or Python file, has this name in quotes.
    pub fn is_quoted_in_haxe(self, name: &str) -> bool {
        let quotes = |it: Self| it.may_have_haxe() && it.analysis().haxe_words().quotes(name);
        self.index.other_languages().quotes(name) || self.scripts_quoting(name).any(quotes)
    }

    pub(super) fn may_have_haxe(self) -> bool {
        ["runHaxeCode", "hscript"].iter().any(|word| self.has_word(word))
    }

    /// Whether a script may put this name into the Haxe interpreter, which all scripts share.
    pub fn is_given_to_haxe(self, name: &str) -> bool {
        const WORDS: [&str; 3] = ["runHaxeCode", "hscript", "addHaxeLibrary"];
        let uses_haxe = |it: &Self| WORDS.iter().any(|word| it.has_word(word));
        let gives = |it: Self| {
            let analysis = it.analysis();
            analysis.quotes_class(name)
                || analysis.haxe_words().quotes(name)
                || analysis.haxe_words().defines(name)
                || analysis.names(Namespace::Haxe, Act::Use).any(Pattern::is_anything)
        };
        let likeliest_first =
            self.index.quoting(name).filter(uses_haxe).chain(self.index.holding(&WORDS));
        likeliest_first.filter(|&it| self.counts(it)).any(gives)
    }

    /// Whether a script that shares its globals through `require` may assign this one.
    pub fn is_global_shared(self, name: &str) -> bool {
        let shares = |it: &Self| {
            matches!(it.script().role, Role::NeverLoaded(_))
                || ["require", "dofile"].iter().any(|word| it.has_word(word))
        };
        let assigns = |it: Self| {
            let scopes = &it.analysis().scopes;
            scopes.defines(name) || !scopes.computed_globals.is_empty()
        };
        self.scripts_with_word(name).chain(self.scripts_with_word("_G")).filter(shares).any(assigns)
    }
}
