//! Random numbers, saves, files and the platform.

use super::lua_only;
use crate::analysis::{PsychCall, Ty};
use crate::lower::build::Form::{LuaOnly, Special, Template};
use crate::lower::build::{Builder, Family, Lowering, Place};
use crate::lower::reason::LowerResult;

pub const FORMS: Family = &[
    ("getRandomInt", Special(random_int)),
    (
        "getRandomFloat",
        Special(|b, call| match call.args.len() {
            ..=2 => b.expand(call, "= FlxG.random:float($1, $2?)"),
            _ => b.expand(call, "= FlxG.random:float($1, $2, numberList($3))"),
        }),
    ),
    ("getRandomBool", Template("= FlxG.random:bool($1?)")),
    ("initSaveData", Template("openSave($1, $2)")),
    ("flushSaveData", Special(|b, call| on_save(b, call, "$it:flush()"))),
    ("setDataFromSave", Special(|b, call| on_save(b, call, "$it.data[$2] = $3<raw>"))),
    ("getDataFromSave", Template("= savedValue($1, $2, $3<raw>?)")),
    (
        "checkFileExists",
        Special(|b, call| {
            by_flag(
                b,
                call,
                1,
                ["= FileSystem.exists(Paths.modFolders($1))", "= FileSystem.exists($1)"],
            )
        }),
    ),
    (
        "saveFile",
        Special(|b, call| {
            by_flag(
                b,
                call,
                2,
                ["File.saveContent(Paths.mods($1), $2)", "File.saveContent($1, $2)"],
            )
        }),
    ),
    (
        "deleteFile",
        Special(|b, call| {
            by_flag(
                b,
                call,
                1,
                [
                    "if FileSystem.exists(Paths.modFolders($1)) then FileSystem.deleteFile(Paths.modFolders($1)) end",
                    "",
                ],
            )
        }),
    ),
    ("getTextFromFile", Template("= Paths.getTextFromFile($1, $2?) or 0")),
    (
        "directoryFileList",
        Template("= if FileSystem.exists($1) then plain(FileSystem.readDirectory($1)) else {}"),
    ),
    ("changePresence", Template("DiscordClient.changePresence($1, $2?, $3?, $4?, $5?)")),
    ("addTouchPad", Template("addTouchPad($1, $2)")),
    ("vibration", LuaOnly("needs a class that only Android builds have")),
];

/// Without a list of numbers to leave out, the engine leaves out 0.
fn random_int<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let is_positive = |index| {
        call.args
            .get(index)
            .and_then(|&it| b.analysis.constant_number(it))
            .is_some_and(|it| it >= 1.0)
    };
    let template = match b.word(call, 2).as_deref() {
        Some("") if is_positive(0) && is_positive(1) => "= FlxG.random:int($1, $2)",
        Some("") => "= FlxG.random:int($1, $2, { 0 })",
        _ => "= FlxG.random:int($1, $2, numberList($3))",
    };
    b.expand(call, template)
}

fn on_save<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let save = Place::lookup(b.filled(call, "game.modchartSaves[$1]", &[])?, Ty::Unknown, "save");
    b.expand_on(call, template, Some(save), &[])
}

/// The templates are for false and for true.
fn by_flag<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    flag: usize,
    templates: [&'static str; 2],
) -> LowerResult<Lowering> {
    match b.flag(call, flag) {
        Some(is_set) => b.expand(call, templates[usize::from(is_set)]),
        None => lua_only(call, "starts from a folder that is only known while playing"),
    }
}
