//! Writing the fixes of `check --fix`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};

use super::Arguments;
use super::report::FileReport;
use super::whole_mod::ModReport;
use crate::check::{self, Fixed, Input, Ported};
use crate::cli::game_guard::GameGuard;
use crate::cli::rewrite::{Change, Command, Manifest, ModFolder, Version, Writer};
use crate::project::{self, Mod};
use crate::source::Source;

/// Saves each fixed file that can be saved. Any other is reported as a failure, and with the
/// findings that it still has on disk.
pub(super) fn save_fixes(reports: &mut [ModReport], arguments: &Arguments, guard: &mut GameGuard) {
    for report in reports.iter_mut() {
        if let Some((ported, job)) = report.ported.take()
            && let Some((game_mod, inputs)) = report.fixed.take()
            && let Err(failure) = save_with_port(&game_mod, &ported, &inputs, guard)
        {
            *report = job.run(arguments, false);
            report.failures.push(failure);
        }
    }
    // Scripts outside any mod share their folder's manifest, and are one run in it.
    let mut by_folder = BTreeMap::<&Path, Vec<&Input>>::new();
    for report in reports.iter() {
        if let Some((game_mod, inputs)) = &report.fixed
            && guard.allow(game_mod).is_ok()
        {
            let files = inputs.iter().zip(&report.scripts);
            let fixed = files.filter(|(_, file)| !file.repairs.is_empty()).map(|(input, _)| input);
            by_folder.entry(game_mod.folder()).or_default().extend(fixed);
        }
    }
    let mut causes = BTreeMap::new();
    for (folder, inputs) in by_folder {
        let unsaved = save_in(folder, &inputs).into_iter();
        causes.extend(unsaved.map(|(input, cause)| (input.script.path.clone(), cause)));
    }
    for report in reports {
        let Some((game_mod, mut inputs)) = report.fixed.take() else { continue };
        let refusal = guard.allow(&game_mod).err();
        let mut unsaved = Vec::new();
        for (index, input) in inputs.iter_mut().enumerate() {
            if report.scripts[index].repairs.is_empty() {
                continue;
            }
            // A link's target may have got the same fixes under its own name, or from another run.
            let cause = causes.remove(&input.script.path).filter(|_| !is_on_disk(input));
            let failure = cause.map(|cause| {
                project::Error::new(&input.script.path, format!("cannot save the fixes: {cause}"))
            });
            match refusal.clone().or(failure) {
                Some(failure) => {
                    report.failures.push(failure);
                    input.source = Source::decode(input.source.saved_bytes());
                    unsaved.push(index);
                }
                None => guard.record_write(&game_mod),
            }
        }
        if !unsaved.is_empty() {
            let mut findings = check::check(&game_mod, &inputs);
            for index in unsaved {
                let remaining = std::mem::take(&mut findings[index]);
                let unfixed = Fixed { remaining, repairs: Vec::new() };
                report.scripts[index] = FileReport::new(
                    &inputs[index].script.path,
                    &inputs[index].source.text,
                    unfixed,
                    None,
                    arguments,
                );
            }
        }
    }
}

/// A port can move things from one file to another, so the mod gets all its fixes or none.
fn save_with_port(
    game_mod: &Mod,
    ported: &Ported,
    inputs: &[Input],
    guard: &mut GameGuard,
) -> project::Result<()> {
    guard.allow(game_mod)?;
    let folder = game_mod.folder();
    let write = || {
        let fixed = inputs
            .iter()
            .filter(|it| it.source.text != Source::decode(it.source.saved_bytes()).text);
        let scripts = fixed.map(|input| change_of(folder, input)).collect::<anyhow::Result<_>>()?;
        for (key, _) in ported.changes.iter().flat_map(|change| &change.old) {
            let is_read_only =
                game_mod.path_of(key).metadata().is_ok_and(|it| it.permissions().readonly());
            ensure!(!is_read_only, "{key} is read-only");
        }
        let changes = crate::cli::port::changes(ported, scripts);
        Writer::open(folder)?.apply_with_folders(Command::Check, &ported.folders, &changes)
    };
    write().map_err(|cause| {
        project::Error::new(
            project::or_working_folder(folder),
            format!("cannot save the fixes: {cause:#}"),
        )
    })?;
    guard.record_write(game_mod);
    Ok(())
}

fn is_on_disk(input: &Input) -> bool {
    let on_disk = crate::source::read_script(&input.script.path);
    on_disk.is_ok_and(|bytes| Some(bytes) == input.source.encode(&input.source.text))
}

/// Gives the files that were not saved, each with the cause.
fn save_in<'a>(folder: &Path, inputs: &[&'a Input]) -> Vec<(&'a Input, String)> {
    let (mut unsaved, mut accepted) = (Vec::new(), Vec::new());
    for &input in inputs {
        match change_of(folder, input) {
            Ok(change) => accepted.push((input, change)),
            Err(cause) => unsaved.push((input, format!("{cause:#}"))),
        }
    }
    if accepted.is_empty() {
        return unsaved;
    }
    let mut pending: Vec<_> = accepted.iter().map(|(input, _)| *input).collect();
    // Reading first keeps `--watch` from seeing the lock file come and go without end.
    let writer = Manifest::read(folder).and_then(|_| Writer::open(folder));
    let outcome = writer.and_then(|mut writer| {
        let mut changes = Vec::<Change>::new();
        pending.clear();
        for (input, change) in accepted {
            let is_repeat = changes.iter().any(|other| other.new.key == change.new.key);
            match change.check(&writer.manifest.folder) {
                Err(cause) => unsaved.push((input, cause.to_string())),
                Ok(()) if is_repeat => {
                    unsaved.push((input, "it is linked to a script that gets other fixes".into()));
                }
                Ok(()) => {
                    pending.push(input);
                    changes.push(change);
                }
            }
        }
        writer.apply(Command::Check, &changes)
    });
    if let Err(cause) = outcome {
        unsaved.extend(pending.into_iter().map(|input| (input, format!("{cause:#}"))));
    }
    unsaved
}

/// A linked script is fixed where it really lies, so that the link stays a link.
fn change_of(folder: &Path, Input { script, source, .. }: &Input) -> anyhow::Result<Change> {
    let key = ModFolder::new(folder)?.real_key(&script.path)?;
    ensure!(!script.path.metadata()?.permissions().readonly(), "the file is read-only");
    let bytes = source.encode(&source.text).context("its encoding cannot hold them")?;
    let old = Version { key: key.clone(), bytes: source.saved_bytes().to_vec() };
    Ok(Change { old: Some(old), new: Version { key, bytes } })
}
