//! Random numbers, saves, files and the platform.

use super::Family;
use super::Form::{Impossible, Special, Template};
use crate::analysis::{PsychCall, Ty};
use crate::lower::ReasonKind;
use crate::lower::arguments::Flag;
use crate::lower::code::{Lowering, Lowers, refuse};
use crate::lower::places::Place;
use crate::lower::writer::Writer;

pub const FORMS: Family = &[
    ("getRandomInt", Special(random_int)),
    (
        "getRandomFloat",
        Special(|w, call| {
            w.expand(
                call,
                if call.args.len() > 2 {
                    "= FlxG.random:float($1, $2, numberList($3))"
                } else {
                    "= FlxG.random:float($1, $2?)"
                },
            )
        }),
    ),
    ("getRandomBool", Template("= FlxG.random:bool($1?)")),
    ("initSaveData", Template("openSave($1, $2?)")),
    ("flushSaveData", Special(|w, call| on_save(w, call, "$1<it>:flush()"))),
    ("setDataFromSave", Special(|w, call| on_save(w, call, "$1<it>.data[$2] = $3<raw>"))),
    ("getDataFromSave", Template("= savedValue($1, $2, $3<raw>?)")),
    (
        "checkFileExists",
        Special(|w, call| {
            by_flag(
                w,
                call,
                1,
                "= FileSystem.exists($1)",
                "= FileSystem.exists(Paths.modFolders($1))",
            )
        }),
    ),
    (
        "saveFile",
        Special(|w, call| {
            by_flag(w, call, 2, "File.saveContent($1, $2)", "File.saveContent(Paths.mods($1), $2)")
        }),
    ),
    (
        "deleteFile",
        Special(|w, call| {
            by_flag(
                w,
                call,
                1,
                "",
                "if FileSystem.exists(Paths.modFolders($1)) then FileSystem.deleteFile(Paths.modFolders($1)) end",
            )
        }),
    ),
    ("getTextFromFile", Template("= Paths.getTextFromFile($1, $2?) or 0")),
    ("directoryFileList", Template("= fileNames($1)")),
    ("changePresence", Template("DiscordClient.changePresence($1, $2?, $3?, $4?, $5?)")),
    ("addTouchPad", Template("addTouchPad($1, $2)")),
    ("vibration", Impossible("needs a class that only Android builds have")),
];

/// Without a list of numbers to leave out, the engine leaves out 0.
fn random_int<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let bounds =
        [0, 1].map(|index| call.args.get(index).and_then(|&arg| w.analysis.constant_number(arg)));
    w.expand(
        call,
        match w.word(call, 2).as_deref() {
            Some("") if bounds.iter().all(|bound| bound.is_some_and(|bound| bound >= 1.0)) => {
                "= FlxG.random:int($1, $2)"
            }
            Some("") => "= FlxG.random:int($1, $2, { 0 })",
            _ => "= FlxG.random:int($1, $2, numberList($3))",
        },
    )
}

fn on_save<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    let name = w.pieces(call, 0);
    let save = Place::maybe(w.keyed("game.modchartSaves", &name), Ty::Unknown, "save");
    w.expand_on(call, template, Some(Some(save)))
}

fn by_flag<'a>(
    w: &mut Writer<'a>,
    call: &PsychCall<'a>,
    flag: usize,
    if_set: &str,
    if_clear: &str,
) -> Lowers<Lowering> {
    match w.flag(call, flag) {
        Flag::Known(is_set) => w.expand(call, if is_set { if_set } else { if_clear }),
        Flag::Computed(_) => refuse(
            ReasonKind::Path,
            "which folder the path starts from is only known while playing",
        ),
    }
}
