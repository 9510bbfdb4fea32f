//! Short lists of names that the engine or Luau knows.

use std::sync::LazyLock;

use super::table::{ByName, rows};
use super::{MemberKind, class, modifiers};

static LISTS: LazyLock<ByName<Vec<&str>>> = LazyLock::new(|| {
    rows(include_str!("../../runtime/catalog/words.tsv"))
        .map(|[list, words]| (list, words.split(' ').collect()))
        .chain([("modifier", modifiers().map(|modifier| modifier.name).collect())])
        .collect()
});

/// A list of `words.tsv`; empty if there is none. `modifier` lists the names of [`modifiers`].
pub fn words(list: &str) -> &'static [&'static str] {
    LISTS.get(list).map_or(&[], Vec::as_slice)
}

/// Flixel's number for the `type` of a `startTween`; `None` for a word that means one shot.
pub fn tween_type(word: &str) -> Option<i32> {
    let mut types = words("tween-type").iter().filter_map(|entry| entry.split_once('='));
    types.find(|(name, _)| name.eq_ignore_ascii_case(word.trim()))?.1.parse().ok()
}

/// The names of `FlxEase`'s functions.
pub fn eases() -> impl Iterator<Item = &'static str> {
    let members = class("flixel.tweens.FlxEase").into_iter().flat_map(|class| &class.members);
    members.filter(|m| m.kind == MemberKind::StaticMethod && !m.private).map(|member| member.name)
}

/// How far the creation of a song has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// Global and stage scripts load.
    Scenery,
    /// The characters are being made, each followed by its script.
    Characters,
    /// Note-type scripts load for the first time.
    Notes,
    /// Event and song scripts load.
    Hud,
    /// The receptors exist, the modifiers do not.
    Receptors,
    Complete,
}

static FIELDS: LazyLock<ByName<Moment>> = LazyLock::new(|| {
    let lists = [
        ("exists.scenery", Moment::Scenery),
        ("exists.characters", Moment::Characters),
        ("exists.notes", Moment::Notes),
        ("exists.hud", Moment::Hud),
    ];
    lists
        .into_iter()
        .flat_map(|(list, moment)| words(list).iter().map(move |&field| (field, moment)))
        .collect()
});

/// When a field of the song's state gets its object. `None` for one that may never have any.
pub fn exists_from(field: &str) -> Option<Moment> {
    FIELDS.get(field).copied()
}

/// The fields that [`exists_from`] knows: the song's main objects.
pub fn timed_fields() -> impl Iterator<Item = &'static str> {
    FIELDS.keys().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_timed_field_belongs_to_the_song() {
        let state = class("states.game.PlayState").unwrap();
        for (_, fields) in LISTS.iter().filter(|(list, _)| list.starts_with("exists.")) {
            for field in fields {
                assert!(state.member(field).is_some() && exists_from(field).is_some(), "{field}");
            }
        }
    }

    #[test]
    fn there_are_twelve_families_of_eases_and_linear() {
        assert_eq!(eases().count(), 12 * 3 + 1);
    }
}
