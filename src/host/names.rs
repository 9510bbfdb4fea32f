//! The names by which scripts reach objects.

use rustc_hash::FxHashMap;

use super::library::reflection::property;
use super::model::parse_int;
use super::{Host, Kind, Obj, Value, psych};

impl Host {
    /// By id: a field of the state, else a tag, else a place in one of the state's groups.
    pub fn names(&self) -> FxHashMap<u32, String> {
        let mut names = FxHashMap::default();
        let Ok(state) = self.current_state() else { return names };
        let mut add = |value: Value, name: String| {
            if let Some(object) = value.as_object() {
                names.entry(object.id()).or_insert(name);
            }
        };
        let fields = state.shape().members().filter(|member| member.is_field());
        let fields: Vec<_> =
            fields.filter_map(|it| Some((it.name, state.try_child(it.name)?))).collect();
        fields.iter().for_each(|(name, held)| add(held.into(), (*name).to_owned()));
        let maps = psych::tag_maps(self).into_iter().chain(fields.iter().map(|it| it.1.clone()));
        maps.flat_map(|map| map.entries()).for_each(|(tag, value)| add(value, tag.to_string()));
        for (name, group) in &fields {
            let members = group.field("members").elements().into_iter().enumerate();
            members.for_each(|(index, member)| add(member, format!("{name}.members[{index}]")));
        }
        names
    }

    /// A tag, a variable or a field of the state, in `getProperty`'s order.
    fn named(&self, name: &str) -> Option<Value> {
        psych::tag_maps(self).iter().find_map(|map| map.entry(name)).or_else(|| {
            let mut states = [self.stage(), self.current_state()].into_iter().flatten();
            self.get(&states.find(|state| state.shape().member(name).is_some())?, name).ok()
        })
    }

    /// What a path such as `playerStrums.members[0].x` leads to. `None` if nothing has its first name.
    pub(super) fn value_at(&self, path: &str) -> Option<Value> {
        let mut steps = path.split(['.', '[']);
        let root = self.named(steps.next()?)?;
        Some(steps.fold(root, |parent, step| match (parent.as_object(), step.strip_suffix(']')) {
            (Some(map), None) if map.kind() == Kind::Map => map.entry(step).into(),
            (_, None) => property(self, &parent, step).unwrap_or_default(),
            (list, Some(index)) => {
                let index = parse_int(index).and_then(|index| usize::try_from(index).ok());
                list.zip(index).map(|(list, index)| Obj::item(list, index)).into()
            }
        }))
    }
}

/// Whether the text has the form of a path. A tag may be more than a name, such as `bg-left`.
pub fn is_path(text: &str) -> bool {
    let is_word = |word: &str, also: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || also.contains(c))
    };
    text.split('.').enumerate().all(|(index, segment)| {
        let mut parts = segment.split('[');
        let is_index =
            |part: &str| part.strip_suffix(']').is_some_and(|it| it.parse::<u32>().is_ok());
        let also = if index == 0 && text.contains('.') { "_-/ " } else { "_" };
        parts.next().is_some_and(|name| is_word(name, also)) && parts.all(is_index)
    })
}
