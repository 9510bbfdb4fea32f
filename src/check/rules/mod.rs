//! One file for each rule. A rule's doc comment is its page in the manual.

use super::context::{Context, Findings};
use super::files::{self, Inventory, rules as for_files};
use super::suggest::nearest;
use crate::source::Severity;

pub struct Rule {
    pub name: &'static str,
    /// The levels that its findings can have, the highest first.
    pub levels: &'static [Severity],
    /// Whether it also runs on a file that does not parse.
    pub is_about_the_file: bool,
    pub(super) check: Check,
    doc_lines: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    Script(fn(&Context, &mut Findings)),
    /// Runs once for a mod, on its files that are no Luau scripts.
    Files(fn(&Inventory, &mut files::Findings)),
}

impl Rule {
    pub(super) const fn for_files(
        name: &'static str,
        levels: &'static [Severity],
        doc_lines: &'static [&'static str],
        check: fn(&Inventory, &mut files::Findings),
    ) -> Self {
        Self { name, levels, is_about_the_file: true, check: Check::Files(check), doc_lines }
    }

    /// Markdown. The first paragraph says what the rule finds.
    pub fn documentation(&self) -> String {
        self.doc_lines
            .iter()
            .flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"])
            .collect()
    }

    pub fn summary(&self) -> String {
        self.doc_lines
            .iter()
            .take_while(|line| !line.is_empty())
            .copied()
            .collect::<String>()
            .trim()
            .to_owned()
    }
}

/// Declares the file's rule, which its function `check` carries out.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:literal: $($level:ident)|+ $(, about the file: $is_about_the_file:literal)?) => {
        pub(super) const RULE: super::Rule = super::Rule {
            name: $name,
            levels: &[$(crate::source::Severity::$level),+],
            is_about_the_file: false $(|| $is_about_the_file)?,
            check: super::Check::Script(check),
            doc_lines: &[$($doc),+],
        };
    };
}

mod android_only;
mod bad_argument;
mod bad_suppression;
mod callback_arguments;
mod dead_function;
mod deprecated;
mod duplicate_callback;
mod duplicate_script;
mod encoding;
mod endless_stop;
mod engine_math;
mod every_frame;
mod haxe_syntax;
mod hidden_foreground;
mod idle_tween;
mod impossible_comparison;
mod ineffective_stop;
mod missing_asset;
mod missing_character;
mod never_added;
mod never_loaded;
mod newer_psych;
mod nil_becomes_zero;
mod not_preloaded;
mod numeric_version;
mod proxy_collection;
mod proxy_identity;
mod reserved_name;
mod stale_object;
mod stale_snapshot;
mod syntax_error;
mod too_early;
mod unchecked_event;
mod unchecked_tag;
mod undefined_global;
mod unknown_callback;
mod unknown_class;
mod unknown_field;
mod unknown_haxe_field;
mod unknown_haxe_name;
mod unknown_tag;
mod unreachable_callback;
mod unreachable_member;
mod unsigned_color;
mod wrong_dialect;
mod zero_index;

pub use bad_argument::words_for;
pub use missing_asset::kind as asset_kind;

/// In order of precedence: of two findings on the same code, the earlier rule's is kept.
pub static RULES: &[Rule] = &[
    encoding::RULE,
    syntax_error::RULE,
    never_loaded::RULE,
    duplicate_script::RULE,
    bad_suppression::RULE,
    reserved_name::RULE,
    newer_psych::RULE,
    unknown_callback::RULE,
    unreachable_callback::RULE,
    callback_arguments::RULE,
    duplicate_callback::RULE,
    unchecked_event::RULE,
    unchecked_tag::RULE,
    ineffective_stop::RULE,
    endless_stop::RULE,
    unreachable_member::RULE,
    android_only::RULE,
    wrong_dialect::RULE,
    undefined_global::RULE,
    unknown_class::RULE,
    hidden_foreground::RULE,
    zero_index::RULE,
    proxy_collection::RULE,
    dead_function::RULE,
    too_early::RULE,
    stale_snapshot::RULE,
    unknown_field::RULE,
    unknown_tag::RULE,
    stale_object::RULE,
    proxy_identity::RULE,
    unsigned_color::RULE,
    nil_becomes_zero::RULE,
    bad_argument::RULE,
    numeric_version::RULE,
    impossible_comparison::RULE,
    haxe_syntax::RULE,
    unknown_haxe_name::RULE,
    unknown_haxe_field::RULE,
    missing_asset::RULE,
    missing_character::RULE,
    never_added::RULE,
    idle_tween::RULE,
    every_frame::RULE,
    not_preloaded::RULE,
    deprecated::RULE,
    engine_math::RULE,
    for_files::invalid_json::RULE,
    for_files::invalid_atlas::RULE,
    for_files::bad_data::RULE,
    for_files::newer_format::RULE,
    for_files::missing_chart::RULE,
    for_files::missing_file::RULE,
    for_files::android_path::RULE,
    for_files::missing_animation::RULE,
    for_files::note_skin::RULE,
    for_files::stage_event::RULE,
    for_files::unhandled_name::RULE,
    for_files::bad_media::RULE,
    for_files::large_image::RULE,
    for_files::bad_shader::RULE,
    for_files::hscript_file::RULE,
];

/// The rule of this name, or a message that suggests one.
pub fn rule(name: &str) -> Result<&'static Rule, String> {
    RULES.iter().find(|rule| rule.name == name).ok_or_else(|| {
        match nearest(name, RULES.iter().map(|rule| rule.name)) {
            Some(meant) => format!("there is no rule `{name}`; did you mean `{meant}`?"),
            None => format!("there is no rule `{name}`; `lscriptc explain rules` lists them"),
        }
    })
}
