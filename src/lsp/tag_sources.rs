//! Where tags and other shared names are made, in this script and in those that run beside it.

use gen_lsp_types::Location;
use rayon::prelude::*;

use super::cursor::Cursor;
use super::position::Positions;
use crate::analysis::{Act, Mention, Namespace, ScriptContext};
use crate::source::LineIndex;

/// A place where a name is made.
pub struct TagSource<'a> {
    pub mention: &'a Mention,
    /// `None` for the script that is being edited.
    script: Option<ScriptContext<'a>>,
}

/// The places that `is_wanted` picks, this script's first.
pub fn sources<'a>(
    cursor: &Cursor<'a>,
    is_wanted: impl Fn(&Mention) -> bool,
) -> Vec<TagSource<'a>> {
    let made_in = |script: Option<ScriptContext<'a>>| {
        let mentions =
            script.map_or(cursor.analysis, ScriptContext::analysis).summary.mentions.iter();
        mentions
            .filter(|it| it.act == Act::Make && is_wanted(it))
            .map(move |mention| TagSource { mention, script })
    };
    let (index, own) = (&cursor.site.situation.index, &cursor.site.situation.script);
    let meets = |other: &ScriptContext| {
        index.get(own).is_some_and(|own| own != *other && own.may_run_beside(*other))
    };
    let others: Vec<_> = index.scripts().filter(meets).collect();
    others.par_iter().for_each(|other| _ = other.analysis());
    [None].into_iter().chain(others.into_iter().map(Some)).flat_map(made_in).collect()
}

/// Where the name that `used` stands for is made. Names put together at run time count only if no other fits.
pub fn sources_of<'a>(cursor: &Cursor<'a>, used: &Mention) -> Vec<TagSource<'a>> {
    let fits = |made: &Mention| {
        serves(made, used) && !made.name.is_anything() && made.name.may_equal(&used.name)
    };
    let mut found = sources(cursor, fits);
    if found.iter().any(|source| source.mention.name == used.name) {
        found.retain(|source| source.mention.name == used.name);
    }
    found
}

/// Whether what is made is of the kind that is used, whatever its name.
pub fn serves(made: &Mention, used: &Mention) -> bool {
    let is_object = used.namespace == Namespace::Object && made.namespace.holds_objects();
    let owners = made.owner.as_ref().zip(used.owner.as_ref());
    (made.namespace == used.namespace || is_object) && owners.is_none_or(|(a, b)| a.may_equal(b))
}

impl TagSource<'_> {
    /// `sprite`, `timer`, ...
    pub fn kind(&self) -> String {
        format!("{:?}", self.mention.namespace).to_lowercase()
    }

    /// The script's path below its mod, or `this file`.
    pub fn script_name(&self, cursor: &Cursor<'_>) -> &str {
        let own_mod = cursor.site.situation.index.game_mod().engine_path("");
        let path = self.script.map_or("this file", |script| &script.script().engine_path);
        path.strip_prefix(&own_mod).unwrap_or(path)
    }

    pub fn line(&self, cursor: &Cursor) -> usize {
        match &self.script {
            Some(script) => LineIndex::new(script.text()).line(self.mention.span.start()),
            None => cursor.range(self.mention.span).start.line as usize + 1,
        }
    }

    pub fn location(&self, cursor: &Cursor) -> Option<Location> {
        let (site, span) = (cursor.site, self.mention.span);
        let Some(script) = &self.script else {
            return Some(Location::new(site.uri.clone(), cursor.range(span)));
        };
        let uri = site
            .workspace
            .address(site.situation.index.game_mod(), &script.script().engine_path)?;
        Some(Location::new(uri, Positions::new(script.text(), site.unit).range(span)))
    }
}
