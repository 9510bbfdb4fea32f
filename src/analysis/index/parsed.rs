//! One text of one script, with its tree and its analysis. Each is made once, when first needed.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::summary::registry;
use crate::analysis::words::{each_name_in_string, hash};
use crate::analysis::{Analysis, Pattern};
use crate::project::Script;
use crate::source::ast::Ast;
use crate::source::tokens::{TokenKind, tokens};
use crate::source::{SyntaxError, parse_tolerant};

type Tree = (Ast, Option<SyntaxError>);

self_cell::self_cell!(
    struct Analysed {
        owner: Arc<Tree>,
        #[covariant]
        dependent: Analysis,
    }
);

pub(super) struct Parsed {
    pub script: Script,
    pub text: String,
    /// The hashes of the names in its strings, and of the keys in `game.modchartSprites.key`.
    pub quoted: FxHashSet<u64>,
    /// The hashes of the names in its code.
    pub names: FxHashSet<u64>,
    /// The ways to name the script, below its mod and from any folder above.
    pub own_names: OnceLock<[[Pattern; 2]; 2]>,
    alone: OnceLock<Analysed>,
    /// With the functions that other scripts call, by their names.
    with_callers: OnceLock<(Vec<String>, Arc<WithCallers>)>,
}

/// The analysis of a script some of whose functions are also called by other scripts.
pub(super) struct WithCallers(Analysed);

impl WithCallers {
    pub fn analysis(&self) -> &Analysis<'_> {
        self.0.borrow_dependent()
    }
}

impl Parsed {
    fn new(script: &Script, text: &str) -> Self {
        const TYPICAL_WORDS: usize = 28;
        let set = || FxHashSet::with_capacity_and_hasher(TYPICAL_WORDS, Default::default());
        let (mut quoted, mut names) = (set(), set());
        let mut earlier = ["", ""];
        for token in tokens(text) {
            match token.kind {
                TokenKind::String | TokenKind::Unclosed => {
                    each_name_in_string(token.text, |name| _ = quoted.insert(hash(name)))
                }
                TokenKind::Name => {
                    names.insert(hash(token.text));
                    if let [map, "."] = earlier
                        && (map == "global" || registry(map).is_some())
                    {
                        quoted.insert(hash(token.text));
                    }
                }
                _ => {}
            }
            earlier = [earlier[1], token.text];
        }
        let (own_names, alone, with_callers) = Default::default();
        Self {
            script: script.clone(),
            text: text.to_owned(),
            quoted,
            names,
            own_names,
            alone,
            with_callers,
        }
    }

    /// Whether the word is in its code or its strings. If not, it need not be parsed to know more.
    pub fn has_word(&self, word: &str) -> bool {
        let word = hash(word);
        self.names.contains(&word) || self.quoted.contains(&word)
    }

    fn analysed(&self) -> &Analysed {
        self.alone.get_or_init(|| self.analyse(Arc::new(parse_tolerant(&self.text)), &[]))
    }

    fn analyse(&self, tree: Arc<Tree>, called: &[String]) -> Analysed {
        let Script { dialect, role, .. } = &self.script;
        Analysed::new(tree, |tree| Analysis::with_called(&tree.0, *dialect, role, called))
    }

    /// The analysis as if no other script called its functions.
    pub fn alone(&self) -> &Analysis<'_> {
        self.analysed().borrow_dependent()
    }

    pub fn syntax_error(&self) -> Option<&SyntaxError> {
        self.analysed().borrow_owner().1.as_ref()
    }

    pub fn with_callers(&self, called: Vec<String>) -> Arc<WithCallers> {
        let tree = self.analysed().borrow_owner();
        let analyse = || Arc::new(WithCallers(self.analyse(tree.clone(), &called)));
        match self.with_callers.get_or_init(|| (called.clone(), analyse())) {
            (same, known) if *same == called => known.clone(),
            _ => analyse(),
        }
    }
}

/// The texts that some index still holds, by engine path.
#[derive(Default)]
pub(super) struct Cache(Mutex<FxHashMap<String, Vec<Weak<Parsed>>>>);

impl Cache {
    pub fn get(&self, script: &Script, text: &str) -> Arc<Parsed> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let versions = lock().get(&script.engine_path).cloned().unwrap_or_default();
        let is_same = |known: &Arc<Parsed>| known.text == text && known.script == *script;
        versions.iter().filter_map(Weak::upgrade).find(is_same).unwrap_or_else(|| {
            let parsed = Arc::new(Parsed::new(script, text));
            let mut cache = lock();
            let versions = cache.entry(script.engine_path.clone()).or_default();
            versions.retain(|version| version.strong_count() > 0);
            versions.push(Arc::downgrade(&parsed));
            parsed
        })
    }
}
