//! Where tags and other shared names are made, in this script and in those that run beside it.

use std::sync::Arc;

use gen_lsp_types::Location;
use rayon::prelude::*;

use super::cursor::Cursor;
use super::position::Positions;
use crate::analysis::{Act, Mention, Namespace, Summary};
use crate::check::Neighbour;
use crate::project::Role;
use crate::source::LineIndex;

pub struct Maker {
    pub mention: Mention,
    /// `None` for the script that is being edited.
    script: Option<Arc<Neighbour>>,
}

/// The makers that `is_wanted` picks, this script's first.
pub fn makers(cursor: &Cursor, is_wanted: impl Fn(&Mention) -> bool + Sync) -> Vec<Maker> {
    let made_in = |summary: &Summary, script: Option<&Arc<Neighbour>>| -> Vec<Maker> {
        let made = summary
            .mentions
            .iter()
            .filter(|mention| mention.act == Act::Make && is_wanted(mention));
        made.map(|mention| Maker { mention: mention.clone(), script: script.cloned() }).collect()
    };
    let situation = &cursor.site.situation;
    let mut others =
        situation.neighbours.read(&situation.game_mod, [situation.script.engine_path.as_str()]);
    others.retain(|other| can_meet(&situation.script.role, &other.role));
    let mut found = made_in(&cursor.analysis.summary, None);
    found
        .par_extend(others.par_iter().flat_map_iter(|other| made_in(other.summary(), Some(other))));
    found
}

/// The makers of the name that `used` stands for. Names put together at run time count only if no other fits.
pub fn makers_of(cursor: &Cursor, used: &Mention) -> Vec<Maker> {
    let fits = |made: &Mention| {
        serves(made, used) && !made.name.is_anything() && made.name.may_equal(&used.name)
    };
    let mut found = makers(cursor, fits);
    if found.iter().any(|maker| maker.mention.name == used.name) {
        found.retain(|maker| maker.mention.name == used.name);
    }
    found
}

/// Whether what is made is of the kind that is used, whatever its name.
pub fn serves(made: &Mention, used: &Mention) -> bool {
    let is_object = used.namespace == Namespace::Object && made.namespace.holds_objects();
    let owners = made.owner.as_ref().zip(used.owner.as_ref());
    (made.namespace == used.namespace || is_object) && owners.is_none_or(|(a, b)| a.may_equal(b))
}

/// Whether both can be loaded at one time.
fn can_meet(a: &Role, b: &Role) -> bool {
    match (a, b) {
        (Role::NeverLoaded(_), _) | (_, Role::NeverLoaded(_)) => true,
        (Role::Song(_), Role::Song(_)) | (Role::Stage(_), Role::Stage(_)) => a == b,
        (Role::State(_), _) | (_, Role::State(_)) => a == b,
        _ => true,
    }
}

impl Maker {
    /// `sprite`, `timer`, ...
    pub fn kind(&self) -> String {
        format!("{:?}", self.mention.namespace).to_lowercase()
    }

    /// The script's path below its mod, or `this file`.
    pub fn script_name(&self, cursor: &Cursor<'_>) -> &str {
        let own_mod = cursor.site.situation.game_mod.engine_path("");
        let path = self.script.as_ref().map_or("this file", |script| &script.engine_path);
        path.strip_prefix(&own_mod).unwrap_or(path)
    }

    pub fn line(&self, cursor: &Cursor) -> usize {
        match &self.script {
            Some(script) => LineIndex::new(&script.text).line(self.mention.span.start()),
            None => cursor.range(self.mention.span).start.line as usize + 1,
        }
    }

    pub fn location(&self, cursor: &Cursor) -> Option<Location> {
        let (site, span) = (cursor.site, self.mention.span);
        let Some(script) = &self.script else {
            return Some(Location::new(site.uri.clone(), cursor.range(span)));
        };
        let uri = site.workspace.address(&site.situation.game_mod, &script.engine_path)?;
        Some(Location::new(uri, Positions::new(&script.text, site.unit).range(span)))
    }
}
