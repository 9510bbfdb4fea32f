//! The names and strings in a piece of code, without its comments.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Act, Analysis, Namespace};
use crate::hscript::{self, Token};
use crate::source::ast::{ExprKind, TableKey};

/// Longer quoted text is no name.
pub(super) const LONGEST_NAME: usize = 80;
/// Stands in Haxe code for a value that Lua joins into it.
const HOLE: &str = "\u{1}";

/// Stands for a word in sets that are too many to keep the words themselves.
pub(super) fn hash(word: &str) -> u64 {
    FxBuildHasher.hash_one(word.as_bytes())
}

#[derive(Debug, Default)]
pub struct Words {
    /// Variables and classes.
    names: FxHashSet<u64>,
    /// What follows a dot, in code or in a path string.
    members: FxHashSet<u64>,
    /// See [`each_name_in_string`].
    strings: FxHashSet<u64>,
    /// Functions, and variables that are assigned without `var`.
    defined: FxHashSet<u64>,
    /// Each call whose first argument is a string: the function, and the string.
    calls: FxHashSet<(String, String)>,
    /// See [`Self::changes`].
    changes: FxHashSet<(String, String, bool)>,
}

impl Words {
    /// Whether a string holds this name.
    pub fn quotes(&self, name: &str) -> bool {
        self.strings.contains(&hash(name))
    }

    /// Whether it is a variable, a class, or in a string.
    pub fn mentions(&self, name: &str) -> bool {
        self.names.contains(&hash(name)) || self.quotes(name)
    }

    /// Whether a field or a method of this name is used, on any object.
    pub fn uses_member(&self, name: &str) -> bool {
        self.members.contains(&hash(name)) || self.names.contains(&hash(name))
    }

    /// Whether the Haxe code leaves this name in the interpreter for later snippets.
    pub fn defines(&self, name: &str) -> bool {
        self.defined.contains(&hash(name))
    }

    /// Whether the Haxe code has `function('first', …)`.
    pub fn calls(&self, function: &str, first: &str) -> bool {
        self.calls.contains(&(function.to_owned(), first.to_owned()))
    }

    /// For each `Class.member…` that Haxe code assigns to or calls: the two names, and whether it is a call.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        self.changes.iter().map(|(class, member, is_call)| (&**class, &**member, *is_call))
    }

    pub(super) fn add_haxe(&mut self, code: &str) {
        let tokens = hscript::readable_tokens(code);
        let symbol = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", Token::symbol);
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (symbol(at.checked_sub(1)), symbol(Some(at + 1)));
            match *token {
                Token::String(ref text) => self.add_string(text),
                Token::Word(word) => {
                    let is_member = matches!(before, "." | "?.");
                    if is_member { &mut self.members } else { &mut self.names }.insert(hash(word));
                    if before == "function" || (after == "=" && !is_member && before != "var") {
                        self.defined.insert(hash(word));
                    }
                    if after == "." && word.starts_with(char::is_uppercase) {
                        let mut rest = (at + 1..).step_by(2).map(|at| symbol(Some(at)));
                        let end = rest.find(|&it| it != ".").unwrap_or_default();
                        let assigns =
                            end.ends_with('=') && !matches!(end, "==" | "!=" | "<=" | ">=");
                        if assigns || matches!(end, "(" | "[" | "++" | "--") {
                            self.changes.insert((
                                word.into(),
                                symbol(Some(at + 2)).into(),
                                end == "(",
                            ));
                        }
                    }
                    if let ("(", Some(Token::String(first))) = (after, tokens.get(at + 2)) {
                        self.calls.insert((word.into(), first.clone()));
                    }
                }
                _ => {}
            }
        }
    }

    fn add_string(&mut self, text: &str) {
        each_name_in_string(text, |name| _ = self.strings.insert(hash(name)));
        if text.len() <= LONGEST_NAME && !text.contains(char::is_whitespace) {
            self.members.extend(text.split(['.', '[']).map(hash));
        }
    }
}

/// The names that a string may stand for, or start. `post12` also gives `post`, `sky.alpha` also
/// gives `sky` and `skyalpha`, and Haxe code gives what it has in quotes.
pub(super) fn each_name_in_string(text: &str, mut found: impl FnMut(&str)) {
    let pieces = text.split(['\'', '"', '`', '\\', '[', ']', '{', '}', '\u{1}']);
    for piece in pieces.filter(|piece| (1..=LONGEST_NAME).contains(&piece.len())) {
        found(piece);
        let stem = piece.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() < piece.len() {
            found(stem);
        }
        if let Some((first, _)) = piece.split_once('.') {
            found(&piece.replace('.', ""));
            found(first);
        }
    }
}

impl Analysis<'_> {
    /// The strings, table keys and members of the script's own code.
    pub fn words(&self) -> &Words {
        self.words.get_or_init(|| {
            let (ast, mut words) = (self.ast, Words::default());
            self.strings().for_each(|text| words.add_string(text));
            for expr in ast.exprs() {
                match &ast[expr].kind {
                    ExprKind::Field { name, .. } => _ = words.members.insert(hash(ast.text(*name))),
                    // `pairs` turns a key into a string.
                    ExprKind::Table(fields) => {
                        words.strings.extend(fields.iter().filter_map(|field| match field.key {
                            TableKey::Name(key) => Some(hash(ast.text(key))),
                            _ => None,
                        }))
                    }
                    _ => {}
                }
            }
            words
        })
    }

    /// Whether the script gives code to the Haxe interpreter.
    pub fn has_haxe(&self) -> bool {
        self.summary.all(Namespace::Haxe, Act::Use).next().is_some()
    }

    /// The words of the Haxe code that the script runs.
    pub fn haxe_words(&self) -> &Words {
        self.haxe_words.get_or_init(|| {
            let mut words = Words::default();
            let mut is_partly_unknown = self.ast.source.contains("hscript")
                && self.words().members.contains(&hash("hscript"));
            for snippet in self.summary.all(Namespace::Haxe, Act::Use) {
                words.add_haxe(&snippet.name.known_parts().collect::<Vec<_>>().join(HOLE));
                is_partly_unknown |= snippet.name.has_open_hole();
            }
            // Any of the script's other strings may be the unknown part. One word alone is a tag.
            let is_code = |text: &&str| text.contains(|c: char| !c.is_alphanumeric() && c != '_');
            for text in self.strings().filter(|_| is_partly_unknown).filter(is_code) {
                words.add_haxe(text);
            }
            words
        })
    }

    /// Whether the script or its Haxe code uses a field or a method of this name.
    pub fn uses_member(&self, name: &str) -> bool {
        self.words().uses_member(name) || self.haxe_words().uses_member(name)
    }

    /// Whether one of its strings lists this name, as `'lib/name.lua'` or `'one, name'` do.
    /// Letter case is ignored.
    pub(super) fn lists_in_a_string(&self, name: &str) -> bool {
        let mut items =
            self.strings().flat_map(|text| text.split(['/', '\\', '.', ',', ';', '|', ':']));
        items.any(|item| item.trim().eq_ignore_ascii_case(name))
    }

    /// Whether one of its strings is this name, alone or after a package.
    pub fn quotes_class(&self, name: &str) -> bool {
        let last_name = |text: &str| hash(text.rsplit('.').next().unwrap_or(text));
        let classes = self.quoted_classes.get_or_init(|| self.strings().map(last_name).collect());
        classes.contains(&hash(name))
    }

    fn strings(&self) -> impl Iterator<Item = &str> {
        let texts = self.ast.exprs().flat_map(|expr| match &self.ast[expr].kind {
            ExprKind::String(text) => std::slice::from_ref(text),
            ExprKind::Interpolated { texts, .. } => texts,
            _ => &[],
        });
        texts.map(String::as_str)
    }
}
