//! Scripts that a link shares. Renaming such a script would break the link or end the sharing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::cli::rewrite::ModFolder;
use crate::project::{Mod, Script, or_working_folder, walk};
use crate::source::ShowPath;

/// A link's real target, and the link.
pub(super) type Link = (PathBuf, PathBuf);

/// The links in each folder that was searched. All mods of a `mods` folder share one search.
#[derive(Default)]
pub(super) struct Links(BTreeMap<PathBuf, Vec<Link>>);

impl Links {
    /// The links that lead into a mod, from the mod itself or from the rest of its `mods` folder.
    pub fn leading_into(&mut self, game_mod: &Mod, folder: &ModFolder) -> Vec<Link> {
        let own = or_working_folder(&folder.path);
        let is_mods = |it: &&Path| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case("mods"));
        let mods = [own.parent(), folder.real.parent()].into_iter().flatten().find(is_mods);
        let links = self.0.entry(mods.unwrap_or(own).to_owned()).or_insert_with_key(|top| {
            // The folder of a script outside any mod may hold anything, so it is not searched deeply.
            let is_deep = !game_mod.is_lone() || mods.is_some();
            let enters = |entry: &walkdir::DirEntry| {
                !entry.file_type().is_dir() || is_deep && !walk::is_hidden(entry)
            };
            let links =
                walk::entries_below(top, enters).flatten().filter(|it| it.path_is_symlink());
            links.filter_map(|it| Some((it.path().canonicalize().ok()?, it.into_path()))).collect()
        });
        let is_inside = |target: &Path| target.starts_with(&folder.real) && target != folder.real;
        links.iter().filter(|(target, _)| is_inside(target)).cloned().collect()
    }
}

/// Why a script cannot be migrated in place, if a link is the reason.
pub(super) fn refusal(script: &Script, folder: &ModFolder, links: &[Link]) -> Option<String> {
    let real = script.path.canonicalize().ok()?;
    let mut below_mod = script.path.ancestors().take(script.key.split('/').count());
    let link = below_mod.find(|path| path.is_symlink()).or_else(|| {
        let leads_here = |(target, _): &&Link| real.starts_with(target);
        links.iter().find(leads_here).map(|(_, link)| link.as_path())
    })?;
    Some(format!(
        "it is shared through the link {}; replace the link with a copy, or use --out",
        link.strip_prefix(&folder.real).unwrap_or(link).shown()
    ))
}
