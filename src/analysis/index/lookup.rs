//! Where a Psych function finds the first name of a path, given what all scripts of the song make.

use super::ScriptContext;
use crate::analysis::{Analysis, Namespace, Pattern, Step, Ty};
use crate::catalog::Meaning;

/// Where a function looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Search {
    sprites: bool,
    texts: bool,
    variables: bool,
    pub state: bool,
}

impl Search {
    pub const ALL: Self = Self { sprites: true, texts: true, variables: true, state: true };
    /// For a path with no dot, and for a name with an index after it.
    pub const NO_TAGS: Self = Self { sprites: false, texts: false, ..Self::ALL };
    const NONE: Self = Self { sprites: false, texts: false, variables: false, state: false };

    pub fn of(meaning: Meaning) -> Self {
        match meaning {
            Meaning::NameNoText => Self { texts: false, ..Self::ALL },
            Meaning::Text => Self { texts: true, state: true, ..Self::NONE },
            Meaning::Sprite | Meaning::ShowSprite => Self { sprites: true, ..Self::NONE },
            Meaning::TextTag | Meaning::ShowText => Self { texts: true, ..Self::NONE },
            _ => Self::ALL,
        }
    }

    pub fn covers(self, kind: Namespace) -> bool {
        match kind {
            Namespace::Sprite => self.sprites,
            Namespace::Text => self.texts,
            _ => self.variables,
        }
    }
}

/// What holds the object of a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    /// A field of the song or the scripted state.
    State,
    Registry(Namespace),
    /// Any registry that `getLuaObject` searches.
    AnyTag,
    /// That registry, or else a field of the state.
    RegistryOrState(Namespace),
    /// Only playing can tell.
    Unknown,
}

impl<'a> ScriptContext<'a> {
    /// The analyses of this script and of those that can run beside it.
    pub fn everyone(self) -> impl Iterator<Item = &'a Analysis<'a>> {
        std::iter::once(self).chain(self.beside()).map(Self::analysis)
    }

    /// Whether one of those scripts makes something of this kind whose name passes the test.
    pub fn anyone_makes(
        self,
        kind: Namespace,
        name: &Pattern,
        test: impl Fn(&Pattern) -> bool,
    ) -> bool {
        self.everyone().any(|analysis| analysis.summary.made(kind, name).any(&test))
    }

    pub fn holder(self, first: &Step, search: Search) -> Holder {
        use Namespace::{Sprite, Text, Variable, Video};
        let analysis = self.analysis();
        let names = analysis.patterns_of(&first.pieces());
        // A text function finds no field that holds something else, such as `songLength`.
        let fits = |ty: Ty| search != Search::of(Meaning::Text) || ty.is_a("flixel.text.FlxText");
        let is_field = |name: &Pattern| match (name.exact(), analysis.game_type()) {
            (Some(name), state) => state.member(name).is_some_and(|(_, ty)| fits(ty)),
            (None, Ty::Object(state, _)) => {
                state.instance_members().any(|it| name.matches(it.name))
            }
            _ => false,
        };
        let may_be_field = search.state && names.iter().any(is_field);
        let is_made = |kind, counts: &dyn Fn(&Pattern) -> bool| {
            search.covers(kind) && names.iter().any(|name| self.anyone_makes(kind, name, counts))
        };
        let mut kinds = vec![Sprite, Text, Video, Variable];
        kinds.retain(|&kind| is_made(kind, &|made| !made.is_anything()));
        let is_from_haxe =
            |name: &Pattern| name.exact().is_some_and(|it| self.is_quoted_in_haxe(it));
        let has_tags = search.sprites || search.texts;
        let is_sure_field = names.iter().all(|name| name.exact().is_some() && is_field(name));
        match (&kinds[..], may_be_field) {
            ([], true) if is_sure_field || !has_tags => Holder::State,
            (_, false) if !search.variables => {
                Holder::Registry(if search.sprites { Sprite } else { Text })
            }
            (_, false) if !has_tags => Holder::Registry(Variable),
            ([kind @ (Sprite | Text | Variable)], false) => Holder::Registry(*kind),
            ([kind @ (Sprite | Text | Variable)], true) => Holder::RegistryOrState(*kind),
            // `getLuaObject` gives a variable only if it is a sprite.
            ([], false) if names.iter().any(is_from_haxe) => Holder::Unknown,
            (_, false) if !is_made(Variable, &|_| true) => Holder::AnyTag,
            _ => Holder::Unknown,
        }
    }
}
