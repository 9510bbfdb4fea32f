//! Making a pair from two scripts or two mods on disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Change, Pair};
use crate::project::{File, Mod, Overlay, Result, Script, Selection, locate};

/// Deeper folders hold nothing that the engine reads, and links can loop.
const MAX_DEPTH: usize = 12;
/// Files other than scripts that can change a run. Pixels and samples are never read.
const DATA_ENDINGS: [&str; 6] = ["json", "xml", "txt", "png", "frag", "vert"];

fn stem(key: &str) -> &str {
    key.rsplit_once('.').map_or(key, |(stem, _)| stem)
}

/// One named script takes the other's place, in the mod around `before`. Of two mods, the second's
/// scripts replace all of the first's, and its other files lie over the first's.
pub fn pair_of(before: &Selection, after: &Selection) -> Result<Pair> {
    let mut data = Overlay::default();
    if let ([old], [new]) = (&before.scripts[..], &after.scripts[..])
        && (before.game_mod.is_lone() || after.game_mod.is_lone() || !before.named.is_empty())
    {
        let change = Change {
            name: old.key.clone(),
            before: Some(before.game_mod.read(old)?.into()),
            key_after: format!("{}.{}", stem(&old.key), new.dialect.extension()),
            after: Some(after.game_mod.read(new)?.into()),
        };
        return Ok(Pair::new(without_duplicate(&before.game_mod, old, new), [change], data));
    }
    overlay_data(&before.game_mod, &after.game_mod, "", &mut data)?;
    Ok(Pair::new(before.game_mod.clone(), changed_scripts(before, after)?, data))
}

/// A backup, such as `a.lua.bak`, as the script at `path` that it once was.
pub fn restored(backup: &Path, path: &Path, game: Option<&Path>) -> Result<Option<Selection>> {
    let Some((game_mod, script)) = locate(path, game) else { return Ok(None) };
    let mut overlay = Overlay::default();
    overlay.write(&script.engine_path, File::outside(backup).read_script()?);
    Ok(Some(Selection {
        parts: Default::default(),
        game_mod: game_mod.with_overlay(&overlay),
        named: [script.key.clone()].into_iter().collect(),
        scripts: vec![script],
        unreadable: Vec::new(),
    }))
}

/// Two versions that lie side by side in one mod must not both run.
fn without_duplicate(game_mod: &Mod, old: &Script, new: &Script) -> Mod {
    let mut overlay = Overlay::default();
    let is_new = |script: &&Script| {
        script.key != old.key && script.path.canonicalize().ok() == new.path.canonicalize().ok()
    };
    game_mod.scripts().iter().filter(is_new).for_each(|script| overlay.hide(&script.engine_path));
    game_mod.with_overlay(&overlay)
}

fn changed_scripts(before: &Selection, after: &Selection) -> Result<Vec<Change>> {
    let read = |side: &Selection| -> Result<BTreeMap<_, _>> {
        side.scripts
            .iter()
            .map(|script| Ok((script.key.clone(), Arc::<[u8]>::from(side.game_mod.read(script)?))))
            .collect()
    };
    let (old, mut new) = (read(before)?, read(after)?);
    let mut changes = Vec::new();
    for (name, bytes) in &old {
        let renamed = || new.keys().find(|key| stem(key) == stem(name) && !old.contains_key(*key));
        let key = Some(name)
            .filter(|name| new.contains_key(*name))
            .or_else(renamed)
            .unwrap_or(name)
            .clone();
        let contents = new.remove(&key);
        if key != *name || contents.as_ref() != Some(bytes) {
            let (name, before) = (name.clone(), Some(bytes.clone()));
            changes.push(Change { name, before, key_after: key, after: contents });
        }
    }
    changes.extend(new.into_iter().map(|(key, bytes)| Change {
        name: key.clone(),
        before: None,
        key_after: key,
        after: Some(bytes),
    }));
    Ok(changes)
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
