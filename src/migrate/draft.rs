//! A mod's scripts as they are and as repaired, and one attempt at lowering them.

use std::collections::{BTreeMap, BTreeSet};

use super::Options;
use crate::analysis::ModIndex;
use crate::catalog::Dialect;
use crate::check::{self, Input, Repair, SettingsCache};
use crate::lower::{self, Lowered, Outcome, Reason, ReasonKind, Request};
use crate::project::{Mod, Overlay, Script};
use crate::source::{MAX_SCRIPT_BYTES, Safety, Source};
use crate::verify::Pair;

/// The scripts that stay as they are, and why.
pub(super) type Held = BTreeMap<String, Vec<Reason>>;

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
    unreadable: Held,
    allow_unsafe: bool,
}

#[derive(Clone)]
pub(super) struct Draft {
    /// With the bytes to write.
    pub outputs: BTreeMap<String, (Lowered, Vec<u8>)>,
    pub held: Held,
    pub in_step: BTreeSet<String>,
}

fn reason(kind: ReasonKind, message: impl Into<String>) -> Vec<Reason> {
    vec![Reason { line: 1, kind, message: message.into() }]
}

impl<'a> Originals<'a> {
    pub fn read(game_mod: &'a Mod, wanted: &[&Script], options: Options) -> Self {
        let (mut scripts, mut unreadable) = (BTreeMap::new(), Held::new());
        for script in game_mod.scripts().iter().chain(wanted.iter().copied()) {
            match game_mod.read(script) {
                _ if scripts.contains_key(&script.key) => {}
                Ok(bytes) if bytes.len() <= MAX_SCRIPT_BYTES => {
                    let source = Source::decode(&bytes);
                    let (repaired, repairs) = (source.text.clone(), Vec::new());
                    let original =
                        Original { bytes, source, repaired, repairs, script: script.clone() };
                    scripts.insert(script.key.clone(), original);
                }
                failed => {
                    let too_large =
                        format!("it is larger than the limit of {} MB", MAX_SCRIPT_BYTES >> 20);
                    let cause = failed.err().map_or(too_large, |error| error.cause);
                    unreadable.insert(script.key.clone(), reason(ReasonKind::Unreadable, cause));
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
            allow_unsafe: options.allow_unsafe,
        };
        if options.repair {
            originals.repair(wanted);
        }
        originals
    }

    fn repair(&mut self, wanted: &[&Script]) {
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
        let safety = if self.allow_unsafe { Safety::Unsafe } else { Safety::Safe };
        let (repairs, repaired_index) = check::repair(&self.index, &mut inputs, safety);
        self.repaired_index = repaired_index;
        for (input, repairs) in inputs.into_iter().zip(repairs) {
            if let Some(original) = self.scripts.get_mut(&input.script.key) {
                (original.repaired, original.repairs) = (input.source.text, repairs);
            }
        }
    }

    /// A script that stays loses its repairs, so the others are lowered again beside its real text.
    pub fn lower(&self, mut held: Held, in_step: &BTreeSet<String>) -> Draft {
        held.extend(self.unreadable.clone());
        loop {
            let kept = held.keys().filter_map(|key| self.scripts.get(key));
            let index =
                self.repaired_index.with_texts(kept.map(|it| (&it.script, &*it.source.text)));
            let outcomes = lower::lower(&Request {
                index: &index,
                wanted: &self.wanted,
                held: &held.keys().cloned().collect(),
                stay_lua: &BTreeSet::new(),
            });
            let (mut outputs, mut is_settled) = (BTreeMap::new(), true);
            for (key, outcome) in outcomes {
                let (original, was_kept) =
                    (&self.scripts[&key], !matches!(outcome, Outcome::Migrated(_)));
                match original.output(&key, outcome) {
                    Ok(output) => outputs.extend(output.map(|output| (key, output))),
                    Err(reasons) => {
                        is_settled &= was_kept && original.repairs.is_empty();
                        held.insert(key, reasons);
                    }
                }
            }
            if is_settled {
                return Draft { outputs, held, in_step: in_step.clone() };
            }
        }
    }

    /// The repaired originals against the outputs. What changes in a `.lscript` is all repair,
    /// so its output stands on both sides.
    pub fn pair(&self, draft: &Draft) -> Pair {
        let (mut repairs, mut replacements) = (Overlay::default(), Vec::new());
        for (key, (lowered, bytes)) in &draft.outputs {
            let (original, path) = (&self.scripts[key], self.game_mod.engine_path(key));
            if original.script.dialect == Dialect::LScript {
                repairs.write(&path, &bytes[..]);
                continue;
            }
            if let Some(repaired) =
                original.source.encode(&original.repaired).filter(|it| *it != original.bytes)
            {
                repairs.write(&path, repaired);
            }
            replacements.push((key.clone(), lowered.key.clone(), Some(bytes.clone())));
        }
        Pair::new(self.game_mod.with_overlay(&repairs), replacements, Overlay::default())
    }
}

impl Original {
    /// `None` for a script that needs no change.
    fn output(
        &self,
        key: &str,
        outcome: Outcome,
    ) -> Result<Option<(Lowered, Vec<u8>)>, Vec<Reason>> {
        let lowered = match outcome {
            Outcome::Migrated(lowered) if lowered.target == Dialect::LScript => lowered,
            Outcome::Migrated(Lowered { reasons, .. }) => return Err(reasons),
            Outcome::Unchanged(reasons) if !reasons.is_empty() => return Err(reasons),
            Outcome::Kept(reasons) => return Err(reasons),
            Outcome::Unchanged(_) if self.repairs.is_empty() => return Ok(None),
            Outcome::Unchanged(reasons) => Lowered {
                target: self.script.dialect,
                reasons,
                key: key.to_owned(),
                text: self.repaired.clone(),
                calls: Vec::new(),

                helper_lines: 0..0,
            },
        };
        let encoding = self.source.encoding.name();
        let bytes = self.source.encode(&lowered.text);
        let bytes = bytes.ok_or_else(|| {
            reason(
                ReasonKind::Encoding,
                format!("writing it as {encoding} would lose characters; save it as UTF-8"),
            )
        })?;
        Ok(Some((lowered, bytes)))
    }
}
