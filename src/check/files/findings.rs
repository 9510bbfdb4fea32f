//! A finding in a file, what it does to the songs that load that file, and so its level.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::inventory::{Inventory, Reach, Usage};
use super::places::Place;
use crate::check::Settings;
use crate::project::File;
use crate::source::{Diagnostic, Edit, Fix, Safety, Severity, Source};

/// What a fault does to a song.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It plays, though something looks or sounds wrong.
    None,
    /// A file that it needs is a placeholder in this copy of the mod.
    Unknown,
    /// It runs, but with no music, no arrows or the wrong notes.
    Unplayable,
    /// The game crashes in a menu on the way to it, or in the middle of it.
    Crash,
    CannotLoad,
}

/// What a fix does besides the edits in its finding's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extra {
    /// Creates a script, or puts code before that of an existing one.
    Prepend { key: String, code: String },
    /// Gives a file and the folders around it the letter case of `to`.
    Respell { from: String, to: String },
    /// Saves the finding's file as UTF-8 with no byte order mark.
    SaveAsUtf8,
}

impl Extra {
    /// By its old key and its new one.
    pub fn outermost_respelt_folder(&self) -> Option<[String; 2]> {
        let Self::Respell { from, to } = self else { return None };
        let folders =
            |key: &str| Vec::from_iter(key.match_indices('/').map(|(at, _)| key[..at].to_owned()));
        folders(from).into_iter().zip(folders(to)).find(|(old, new)| old != new).map(Into::into)
    }
}

pub struct Finding {
    pub file: File,
    pub source: Arc<Source>,
    pub diagnostic: Diagnostic,
    pub effect: Effect,
    pub extra: Option<Extra>,
    pub(super) usage: Usage,
    is_shared: bool,
}

impl Finding {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.diagnostic.help(help);
        self
    }

    /// A crash is an error.
    pub fn effect(&mut self, effect: Effect) -> &mut Self {
        self.effect = effect;
        if effect >= Effect::Crash {
            self.diagnostic.severity = Severity::Error;
        }
        self
    }

    pub fn note(&mut self) -> &mut Self {
        self.diagnostic.severity = Severity::Note;
        self
    }

    /// Narrows or widens the finding from all that uses its file.
    pub(super) fn usage(&mut self, usage: &Usage) -> &mut Self {
        self.usage = usage.clone();
        self
    }

    /// The message names its subject, so it is told once however many files have it.
    pub fn shared(&mut self) -> &mut Self {
        self.is_shared = true;
        self
    }

    pub fn fix(
        &mut self,
        safety: Safety,
        summary: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        self.diagnostic.fix(safety, summary, edits.into_iter().collect());
        self
    }

    pub fn fix_with(
        &mut self,
        safety: Safety,
        summary: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
        extra: Extra,
    ) -> &mut Self {
        let edits = edits.into_iter().collect();
        self.diagnostic.fix = Some(Fix { safety, summary: summary.into(), edits });
        self.extra = Some(extra);
        self
    }

    /// Replaces the JSON string that the finding points at, if that is `old`.
    pub fn fix_string(&mut self, old: &str, new: &str, summary: impl Into<String>) -> &mut Self {
        let span = self.diagnostic.span;
        let written = serde_json::from_str::<String>(&self.source.text[span.range()]);
        let edit = Edit::replace(span, super::places::json_string(new));
        self.fix(Safety::Safe, summary, written.is_ok_and(|it| it == old).then_some(edit))
    }

    /// Whether the song at this place in the inventory has the fault.
    pub fn is_about(&self, song: usize) -> bool {
        self.usage.songs.contains(&song)
    }

    /// Gives it its configured level. False if its rule is off or its file is excluded.
    pub fn is_admitted(&mut self, inventory: &Inventory, settings: &Settings) -> bool {
        settings.admit(&mut self.diagnostic) && !settings.excludes(&inventory.disk_path(&self.file))
    }
}

pub struct Findings<'a> {
    rule: &'static str,
    inventory: &'a Inventory<'a>,
    list: &'a mut Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(
        rule: &'static str,
        inventory: &'a Inventory<'a>,
        list: &'a mut Vec<Finding>,
    ) -> Self {
        Self { rule, inventory, list }
    }

    /// Adds a warning about everything that uses the file.
    pub fn add(&mut self, file: &File, place: &Place, message: impl Into<String>) -> &mut Finding {
        let source = self.inventory.source(file);
        let span = place.span_in(&source.text);
        self.list.push(Finding {
            diagnostic: Diagnostic::new(self.rule, Severity::Warning, span, message),
            usage: self.inventory.usage_of(file),
            file: file.clone(),
            source,
            effect: Effect::None,
            extra: None,
            is_shared: false,
        });
        let last = self.list.len() - 1;
        &mut self.list[last]
    }
}

/// Gives each finding the level that its use earns.
pub(super) fn graded(inventory: &Inventory, mut found: Vec<Finding>) -> Vec<Finding> {
    found.retain(|it| inventory.key_of(&it.file).is_some() || it.effect > Effect::None);
    for finding in &mut found {
        let Finding { diagnostic, usage, effect, file, .. } = finding;
        let is_listed = usage.songs.iter().any(|&song| inventory.songs[song].is_listed);
        diagnostic.severity = level(inventory, usage, diagnostic.severity);
        diagnostic.breaks_song = is_listed && *effect >= Effect::Unplayable;
        diagnostic.fix.take_if(|_| inventory.key_of(file).is_none());
    }
    found
}

/// Tells each shared finding once, where it is gravest. One with edits stays in its own file.
pub(super) fn merged(mut found: Vec<Finding>) -> Vec<Finding> {
    found.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
    let (mut kept, mut first) = (Vec::<(Finding, usize)>::new(), FxHashMap::default());
    for finding in found {
        let subject = finding.diagnostic.message.clone();
        let can_merge =
            finding.is_shared && finding.diagnostic.fix.iter().all(|fix| fix.edits.is_empty());
        let at = if can_merge { *first.entry(subject).or_insert(kept.len()) } else { kept.len() };
        match kept.get_mut(at) {
            Some((earlier, others)) => {
                earlier.diagnostic.breaks_song |= finding.diagnostic.breaks_song;
                *others += usize::from(earlier.file.path != finding.file.path);
            }
            None => kept.push((finding, 0)),
        }
    }
    let with_count = |(mut finding, others): (Finding, usize)| {
        match others {
            0 => {}
            1 => finding.diagnostic.help += " (1 other file has this too)",
            _ => finding.diagnostic.help += &format!(" ({others} other files have this too)"),
        }
        finding
    };
    kept.into_iter().map(with_count).collect()
}

/// Only what a player can reach from the menus is an error.
fn level(inventory: &Inventory, usage: &Usage, level: Severity) -> Severity {
    let has_weeks = inventory.songs.iter().any(|song| song.is_listed);
    let is_offered = usage.songs.iter().any(|&song| inventory.songs[song].is_listed || !has_weeks);
    match level {
        _ if is_offered || usage.reach == Reach::Menu => level,
        // A mod without songs is a pack of parts for other mods.
        _ if usage.reach == Reach::Script || inventory.songs.is_empty() => {
            level.min(Severity::Warning)
        }
        Severity::Error if !usage.songs.is_empty() => Severity::Warning,
        _ => Severity::Note,
    }
}
