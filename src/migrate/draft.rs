//! A mod's scripts as they are and as repaired, and one attempt at lowering them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Options, To};
use crate::analysis::ModIndex;
use crate::catalog::Dialect;
use crate::check::{self, Input, Repair, SettingsCache};
use crate::lower::{self, Lowered, Outcome, Reason, ReasonKind, Request};
use crate::project::{Mod, Overlay, Script};
use crate::source::{Safety, Source};
use crate::verify::{Change, Pair};

/// By the script's key.
pub(super) type Reasons = BTreeMap<String, Vec<Reason>>;

/// What the lowering may not do, and why.
#[derive(Clone, Default)]
pub(super) struct Limits {
    /// The scripts that stay exactly as they are.
    pub held: Reasons,
    /// The scripts that may not become a `.lscript`.
    pub stay_lua: Reasons,
}

impl Limits {
    /// Rules out what a draft made of a script: a new `.lscript` stays `.lua`, and any other is kept.
    pub fn take_target_away(&mut self, key: &str, draft: &Draft, reasons: Vec<Reason>) {
        let may_stay_lua = draft.changes_dialect(key) && !draft.limits.stay_lua.contains_key(key);
        let limit = if may_stay_lua { &mut self.stay_lua } else { &mut self.held };
        limit.entry(key.to_owned()).or_insert(reasons);
    }
}

pub(super) struct Original {
    pub bytes: Vec<u8>,
    pub source: Source,
    pub repaired: String,
    pub repairs: Vec<Repair>,
    script: Script,
}

pub(super) struct Originals<'a> {
    pub game_mod: &'a Mod,
    /// Every script of the mod that can be read.
    pub scripts: BTreeMap<String, Original>,
    /// Of the scripts as they are.
    pub index: ModIndex,
    repaired_index: ModIndex,
    wanted: BTreeSet<String>,
    unreadable: Reasons,
    to: To,
}

#[derive(Clone)]
pub(super) struct Draft {
    /// With the bytes to write.
    pub outputs: BTreeMap<String, (Lowered, Arc<[u8]>)>,
    /// Why each `.lua` that is not held is no `.lscript`.
    pub why_lua: Reasons,
    pub limits: Limits,
}

impl Draft {
    pub fn changes_dialect(&self, key: &str) -> bool {
        self.outputs.get(key).is_some_and(|(lowered, _)| lowered.key != key)
    }
}

fn reason(kind: ReasonKind, message: impl Into<String>) -> Vec<Reason> {
    vec![Reason { line: 1, kind, message: message.into() }]
}

impl<'a> Originals<'a> {
    pub fn read(game_mod: &'a Mod, wanted: &[&Script], options: Options) -> Self {
        let (mut scripts, mut unreadable) = (BTreeMap::new(), Reasons::new());
        for script in game_mod.scripts().iter().chain(wanted.iter().copied()) {
            match game_mod.read(script) {
                _ if scripts.contains_key(&script.key) => {}
                Ok(bytes) => {
                    let source = Source::decode(&bytes);
                    let (repaired, repairs) = (source.text.clone(), Vec::new());
                    let original =
                        Original { bytes, source, repaired, repairs, script: script.clone() };
                    scripts.insert(script.key.clone(), original);
                }
                Err(error) => {
                    let why = reason(ReasonKind::Unreadable, error.cause);
                    unreadable.insert(script.key.clone(), why);
                }
            }
        }
        let keys = wanted.iter().map(|script| script.key.clone()).collect();
        let index =
            ModIndex::new(game_mod, scripts.values().map(|it| (&it.script, &*it.source.text)));
        let mut originals = Self {
            game_mod,
            repaired_index: index.with_texts([]),
            index,
            scripts,
            wanted: keys,
            unreadable,
            to: options.to,
        };
        if options.repair {
            let safety = if options.unsafe_repairs { Safety::Unsafe } else { Safety::Safe };
            originals.repair(wanted, safety);
        }
        originals
    }

    fn repair(&mut self, wanted: &[&Script], safety: Safety) {
        let mut settings = SettingsCache::default();
        let input = |&script: &&Script| {
            let source = self.scripts.get(&script.key)?.source.clone();
            Some(Input {
                script: script.clone(),
                source,
                settings: settings.for_script(&script.path).unwrap_or_default(),
            })
        };
        let mut inputs: Vec<_> = wanted.iter().filter_map(input).collect();
        let (repairs, repaired_index) = check::repair(&self.index, &mut inputs, safety);
        self.repaired_index = repaired_index;
        for (input, repairs) in inputs.into_iter().zip(repairs) {
            if let Some(original) = self.scripts.get_mut(&input.script.key) {
                (original.repaired, original.repairs) = (input.source.text, repairs);
            }
        }
    }

    /// A script that is kept loses its repairs, so the others are lowered again beside its real text.
    pub fn lower(&self, mut limits: Limits) -> Draft {
        limits.held.extend(self.unreadable.clone());
        loop {
            let kept = limits.held.keys().filter_map(|key| self.scripts.get(key));
            let outcomes = lower::lower(&Request {
                index: &self
                    .repaired_index
                    .with_texts(kept.map(|it| (&it.script, &*it.source.text))),
                wanted: &self.wanted,
                held: &limits.held.keys().cloned().collect(),
                stay_lua: &limits.stay_lua.keys().cloned().collect(),
            });
            let (mut outputs, mut why_lua, mut is_settled) =
                (BTreeMap::new(), Reasons::new(), true);
            for (key, outcome) in outcomes {
                let original = &self.scripts[&key];
                let was_lowered = matches!(outcome, Outcome::Migrated(_));
                let known = limits.stay_lua.get(&key).cloned().unwrap_or_default();
                match original.output(outcome, known, self.to) {
                    Ok((output, reasons)) => {
                        outputs.extend(output.map(|output| (key.clone(), output)));
                        why_lua.insert(key, reasons);
                    }
                    Err(reasons) => {
                        is_settled &= !was_lowered && original.repairs.is_empty();
                        limits.held.insert(key, reasons);
                    }
                }
            }
            if is_settled {
                return Draft { outputs, why_lua, limits };
            }
        }
    }

    /// The repaired originals against the outputs. What changes in a `.lscript` is all repair,
    /// so its output stands on both sides.
    pub fn pair(&self, draft: &Draft) -> Pair {
        let changes = draft.outputs.iter().map(|(key, (lowered, bytes))| {
            let original = &self.scripts[key];
            let before = match original.script.dialect {
                Dialect::LScript => bytes.clone(),
                Dialect::Lua => {
                    let repaired = original.source.encode(&original.repaired);
                    repaired.as_deref().unwrap_or(&original.bytes).into()
                }
            };
            let (name, key_after) = (key.clone(), lowered.key.clone());
            Change { name, before: Some(before), key_after, after: Some(bytes.clone()) }
        });
        Pair::new(self.game_mod.clone(), changes, Overlay::default())
    }
}

type Written = Option<(Lowered, Arc<[u8]>)>;

impl Original {
    /// What is written, if anything, and why it is no `.lscript`; or else why the script is kept.
    fn output(
        &self,
        outcome: Outcome,
        mut why_lua: Vec<Reason>,
        to: To,
    ) -> Result<(Written, Vec<Reason>), Vec<Reason>> {
        let mut lowered = match outcome {
            Outcome::Migrated(lowered) => lowered,
            Outcome::Kept(reasons) => return Err(reasons),
            Outcome::Unchanged(reasons) => Lowered {
                key: self.script.key.clone(),
                target: self.script.dialect,
                text: self.repaired.clone(),
                reasons,
                calls: Vec::new(),
                helper_lines: 0..0,
            },
        };
        why_lua.append(&mut lowered.reasons);
        if to == To::Lscript && lowered.target == Dialect::Lua {
            return Err(why_lua);
        } else if lowered.key == self.script.key && lowered.text == self.source.text {
            return Ok((None, why_lua));
        }
        let encoding = self.source.encoding.name();
        let bytes = self.source.encode(&lowered.text).ok_or_else(|| {
            let message =
                format!("writing it as {encoding} would lose characters; save it as UTF-8");
            reason(ReasonKind::Encoding, message)
        })?;
        Ok((Some((lowered, bytes.into())), why_lua))
    }
}
