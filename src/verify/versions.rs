//! Making a pair from two scripts or two mods on disk.

use std::collections::BTreeMap;

use super::Pair;
use crate::project::{Mod, Overlay, Result, Script, Selection};

/// Deeper folders hold nothing that the engine reads, and links can loop.
const MAX_DEPTH: usize = 12;
/// Files other than scripts that can change a run. Pixels and samples are never read.
const DATA_ENDINGS: [&str; 6] = ["json", "xml", "txt", "png", "frag", "vert"];

type Replacement = (String, String, Option<Vec<u8>>);

fn stem(key: &str) -> &str {
    key.rsplit_once('.').map_or(key, |(stem, _)| stem)
}

/// One named script takes the other's place, in the mod around `before`. Of two mods, the second's
/// scripts replace all of the first's, and its other files lie over the first's.
pub fn pair_of(before: &Selection, after: &Selection) -> Result<Pair> {
    let (mut replacements, mut others) = (Vec::new(), Overlay::default());
    if let ([old], [new]) = (&before.scripts[..], &after.scripts[..])
        && (before.game_mod.is_lone() || after.game_mod.is_lone() || !before.named.is_empty())
    {
        before.game_mod.read(old)?;
        let key = format!("{}.{}", stem(&old.key), new.dialect.extension());
        replacements.push((old.key.clone(), key, Some(after.game_mod.read(new)?)));
        return Ok(Pair::new(without_rival(&before.game_mod, old, new), replacements, others));
    }
    replacements = changed_scripts(before, after)?;
    overlay_data(&before.game_mod, &after.game_mod, "", &mut others)?;
    Ok(Pair::new(before.game_mod.clone(), replacements, others))
}

/// Two versions that lie side by side in one mod must not both run.
fn without_rival(game_mod: &Mod, old: &Script, new: &Script) -> Mod {
    let mut overlay = Overlay::default();
    let is_new = |script: &&Script| {
        script.key != old.key && script.path.canonicalize().ok() == new.path.canonicalize().ok()
    };
    game_mod.scripts().iter().filter(is_new).for_each(|script| overlay.hide(&script.engine_path));
    game_mod.with_overlay(&overlay)
}

fn changed_scripts(before: &Selection, after: &Selection) -> Result<Vec<Replacement>> {
    let read = |side: &Selection| -> Result<BTreeMap<_, _>> {
        side.scripts
            .iter()
            .map(|script| Ok((script.key.clone(), side.game_mod.read(script)?)))
            .collect()
    };
    let (old, mut new) = (read(before)?, read(after)?);
    let mut replacements = Vec::new();
    for (name, bytes) in &old {
        let renamed = || new.keys().find(|key| stem(key) == stem(name) && !old.contains_key(*key));
        let key = Some(name)
            .filter(|name| new.contains_key(*name))
            .or_else(renamed)
            .unwrap_or(name)
            .clone();
        let contents = new.remove(&key);
        if key != *name || contents.as_ref() != Some(bytes) {
            replacements.push((name.clone(), key, contents));
        }
    }
    replacements.extend(new.into_iter().map(|(key, bytes)| (key.clone(), key, Some(bytes))));
    Ok(replacements)
}

fn overlay_data(before: &Mod, after: &Mod, folder: &str, overlay: &mut Overlay) -> Result<()> {
    for entry in after.files().list(&after.engine_path(folder)) {
        let key = format!("{folder}{}", entry.name);
        let is_data = key
            .rsplit_once('.')
            .is_some_and(|(_, ending)| DATA_ENDINGS.contains(&&*ending.to_lowercase()));
        if entry.is_folder && !entry.name.starts_with('.') && key.matches('/').count() < MAX_DEPTH {
            overlay_data(before, after, &format!("{key}/"), overlay)?;
        } else if let Some(file) = after.files().file(&after.engine_path(&key)).filter(|_| is_data)
        {
            let (path, bytes) = (before.engine_path(&key), file.read()?);
            if before.files().file(&path).map(|old| old.read()).transpose()?.as_ref()
                != Some(&bytes)
            {
                overlay.write(&path, bytes);
            }
        }
    }
    Ok(())
}
