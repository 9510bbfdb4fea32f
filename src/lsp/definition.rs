//! Go to where a tag was made, a variable was declared, or an asset lies.

use gen_lsp_types::{Location, Range};

use super::cursor::{Cursor, Site};
use super::tag_sources::sources_of;

pub fn find(site: &Site) -> Option<Vec<Location>> {
    site.examine_word(|cursor| asset(cursor).or_else(|| tag(cursor)).or_else(|| variable(cursor)))
}

fn asset(cursor: &Cursor) -> Option<Vec<Location>> {
    let uri =
        cursor.site.workspace.address(cursor.site.situation.index.game_mod(), &cursor.asset()?)?;
    Some(vec![Location::new(uri, Range::default())])
}

fn tag(cursor: &Cursor) -> Option<Vec<Location>> {
    let sources = sources_of(cursor, cursor.mention()?);
    let mut places: Vec<_> = sources.iter().filter_map(|source| source.location(cursor)).collect();
    places.dedup();
    (!places.is_empty()).then_some(places)
}

fn variable(cursor: &Cursor) -> Option<Vec<Location>> {
    let variable = cursor.analysis.scopes.variable_of(cursor.expr()?)?;
    let first = variable.declaration.or(variable.writes.first().map(|write| write.target))?;
    let range = cursor.range(cursor.analysis.ast[first].span);
    Some(vec![Location::new(cursor.site.uri.clone(), range)])
}
