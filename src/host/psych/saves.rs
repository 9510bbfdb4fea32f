//! A mod's own save files.

use super::{Call, Functions, object_at};
use crate::host::{Host, Obj, Outcome};

fn saves(host: &Host) -> Outcome<Obj> {
    host.game()?.child("modchartSaves")
}

fn named(call: &Call) -> Outcome<Option<Obj>> {
    let save = saves(call.scope.host)?.entry(call.str(0));
    if save.is_none() {
        call.warn(format_args!("initSaveData has not opened '{}'", call.str(0)));
    }
    save.map(|save| save.object()).transpose()
}

fn open(host: &Host, call: &Call) -> Outcome {
    if saves(host)?.entry(call.str(0)).is_some() {
        return Ok(());
    }
    let save = host.construct("flixel.util.FlxSave", &[])?;
    let folder = host.invoke(&host.class("backend.CoolUtil"), "getSavePath", &call.all()[1..])?;
    host.invoke(&save, "bind", &[call[0].clone(), folder])?;
    saves(host).map(|saves| saves.set_entry(call.str(0), save))
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("initSaveData", open)
        .on("flushSaveData", named, |host, save, _| host.invoke(save, "flush", &[]))
        // The default covers only a save that is not open, and not a field that it lacks.
        .add("getDataFromSave", |host, call| {
            named(call)?.map_or(Ok(call[2].clone()), |save| {
                host.get(&object_at(host, &save, &["data"])?, call.str(1))
            })
        })
        .on("setDataFromSave", named, |host, save, call| {
            host.set(&object_at(host, save, &["data"])?, call.str(1), &call[2])
        });
}
