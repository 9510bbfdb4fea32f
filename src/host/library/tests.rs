use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::catalog;
use crate::host::hscript::add_library;
use crate::host::hscript::tests::{evaluate_in, host_with};
use crate::host::{Host, Value};

const CLASSES: &str = "Std Reflect Type Math StringTools Sys sys.io.File sys.FileSystem flixel.math.FlxMath \
    flixel.math.FlxRect flixel.util.FlxStringUtil flixel.util.FlxSort flixel.util._FlxColor.FlxColor_Impl_ \
    flixel.util.FlxGradient openfl.Lib openfl.system.Capabilities backend.CoolUtil backend.Highscore \
    backend.game.WeekData backend.game.StageData backend.songs.Song lime.graphics.Image";

fn library() -> Rc<Host> {
    let host = host_with(&[
        ("mods/m/data/list.txt", "a \r\nb\n"),
        (
            "mods/m/data/my-song/my-song.json",
            r#"{"song": {"song": "My Song", "bpm": 90, "notes": []}}"#,
        ),
        ("mods/m/stages/roof.json", r#"{"defaultZoom": 0.7}"#),
        ("mods/m/weeks/first.json", r#"{"songs": [["Other", "dad"]]}"#),
        ("mods/m/weeks/second.json", r#"{"songs": [["My Song", "dad"]], "weekName": "Two"}"#),
    ]);
    let mut icon = crate::project::Overlay::default();
    icon.write("mods/m/icon.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x20\0\0\0\x10".to_vec());
    host.files.replace(host.files().with_overlay(&icon));
    for path in CLASSES.split(' ') {
        let (package, name) = path.rsplit_once('.').unwrap_or(("", path));
        add_library(&host, name, package).unwrap();
    }
    let variables = host.get(&host.shared_interpreter().unwrap(), "variables").unwrap();
    variables.object().unwrap().set_entry("Json", super::json_table(&host));
    host
}

/// Each line is Haxe code, ` ==> ` and its result. The lines share an interpreter.
#[track_caller]
fn assert_lines(lines: &str) {
    let host = library();
    for line in lines.trim().lines() {
        let (code, expected) = line.split_once(" ==> ").unwrap();
        assert_eq!(evaluate_in(&host, code), expected, "{code}");
    }
}

#[test]
fn arrays_count_from_zero_and_from_the_end() {
    assert_lines(
        "a = [1, 2, 3]; [a.push(4), a.shift(), a.pop(), a.remove(9), a] ==> [4,1,4,false,[2,3]]
        a.insert(-1, 7); a.insert(99, 8); a.unshift(0); a ==> [0,2,7,3,8]
        [a.slice(1, -1), a.slice(4, 2), a.splice(-2, 9), a] ==> [[2,7,3],[],[3,8],[0,2,7]]
        a = a.concat([2]); [a.indexOf(2), a.indexOf(2, 2), a.lastIndexOf(2), a.indexOf(5)] ==> [1,3,3,-1]
        a.filter(n -> n > 0).map(n -> n * 2).join('-') ==> 4-14-4
        a = ['bb', 'c', 'aa', 'd']; a.sort((x, y) -> x.length - y.length); a ==> [c,d,bb,aa]
        a.sort((x, y) -> -1); a.reverse(); a.resize(5); a ==> [c,d,bb,aa,null]",
    );
}

#[test]
fn an_image_has_its_files_size_or_is_null() {
    assert_lines(
        "icon = Image.fromFile('mods/m/icon.png'); [icon.width, icon.height] ==> [32,16]
        [Image.fromFile('mods/m/none.png'), Image.fromFile('mods/m/data/list.txt')] ==> [null,null]",
    );
}

#[test]
fn maps_keep_keys_of_any_type() {
    assert_lines(
        "m = new haxe.ds.StringMap(); m.set('a', 1); m['b'] = 2; [m.get('b'), m.exists('c'), m.remove('a')] ==> [2,false,true]
        var x = {}; var y = {}; m = [x => 1, y => 2]; [m[y], m.keys().next() == x] ==> [2,true]
        var copy = m.copy(); m.clear(); [[for (v in copy) v], [for (v in m) v]] ==> [[1,2],[]]",
    );
}

#[test]
fn strings_are_cut_by_characters() {
    assert_lines(
        "s = 'añob'; [s.length, s.charAt(1), s.charCodeAt(9), s.indexOf('o'), s.lastIndexOf('a', 2)] ==> [4,ñ,null,2,0]
        [s.substr(-3, 2), s.substring(3, 1), s.toUpperCase(), s.split('ñ'), s.startsWith] ==> [ño,ño,AÑOB,[a,ob],null]
        [StringTools.lpad('7', '0', 3), StringTools.hex(-1), StringTools.replace('a b', ' ', '-')] ==> [007,FFFFFFFF,a-b]
        [FlxStringUtil.formatTime(65.5, true), FlxStringUtil.formatBytes(1536)] ==> [1:05.50,1.5kB]
        [FlxStringUtil.formatMoney(-1234567.5), FlxStringUtil.formatMoney(123, false)] ==> [-1,234,567.50,123]",
    );
}

#[test]
fn numbers_round_and_wrap_as_in_haxe() {
    assert_lines(
        "[Math.round(-2.5), Math.max(1, Math.NaN), Std.int(-1.7), Std.int(4294901760)] ==> [-2,nan,-1,-65536]
        [FlxMath.wrap(-1, 0, 3), FlxMath.bound(9, null, 2), FlxMath.roundDecimal(1.256, 2)] ==> [3,2,1.26]
        [for (x in [-7, -2, 0.5, 4, 10]) Math.abs(FlxMath.fastSin(x) - Math.sin(x)) < 0.002] ==> [true,true,true,true,true]
        [FlxMath.remapToRange(5, 0, 10, 100, 0), FlxSort.byValues(-1, 1, 2), Highscore.floorDecimal(9.876, 1)] ==> [50,-1,9.8]
        r = FlxRect.get(0, 0, 10, 10); r.left = 4; r.intersection(new FlxRect(5, 5, 9, 9)) ==> (x: 5 | y: 5 | w: 5 | h: 5)",
    );
}

#[test]
fn colours_are_signed() {
    assert_lines(
        "C = FlxColor_Impl_; [C.fromRGB(999, 0, 0), C.fromString(' #ff0000'), C.fromString('red')] ==> [-65536,-65536,-65536]
        [C.fromString('FF0000'), C.fromString('fromRGB'), C.fromString('transparent')] ==> [null,null,0]
        [C.fromHSB(120, 1, 1), C.fromHSL(210, 1, 0.5), CoolUtil.colorFromString('00f0f0')].map(C.toWebString) ==> [#00FF00,#0080FF,#00F0F0]",
    );
}

#[test]
fn reflection_reaches_members_and_classes() {
    assert_lines(
        "s = new FlxSprite(); Reflect.setField(s, 'alpha', 2); var raw = s.alpha; Reflect.setProperty(s, 'alpha', 3); [raw, s.alpha] ==> [2,1]
        o = {a: 1, b: 2}; [Reflect.hasField(s, 'x'), Reflect.deleteField(o, 'a'), Reflect.fields(o)] ==> [false,true,[b]]
        Reflect.callMethod(s, Reflect.field(s, 'setPosition'), [4, 5]); s.y ==> 5
        [Type.getClass(s), Type.getSuperClass(FlxSprite), Type.resolveClass('PlayState')] ==> [flixel.FlxSprite,flixel.FlxObject,null]
        [Std.isOfType(1.5, Type.resolveClass('Int')), Std.isOfType('', Type.getClass('a')), Type.typeof(2)] ==> [false,true,TInt]
        Type.enumIndex(Type.createEnum(Type.resolveEnum('flixel.text.FlxTextBorderStyle'), 'OUTLINE')) ==> 2",
    );
}

#[test]
fn json_round_trips() {
    assert_lines(
        r#"Json.stringify({a: [1, 0.1 + 0.2, 0 / 0], f: () -> 1, s: '"'}) ==> {"a":[1,0.3,null],"s":"\""}
        Json.stringify(Json.parse('{"t": "a\tb"}'), null, '--').split('\n') ==> [{,--"t": "a\tb",}]
        try Json.parse('{} x') catch (e:Dynamic) 'refused' ==> refused"#,
    );
}

#[test]
fn a_seeded_generator_gives_flixels_numbers() {
    assert_lines(
        "r = new flixel.math.FlxRandom(1); [r.int(0, 1000000), r.currentSeed, r.int(0, 99), r.int(7, 7)] ==> [22,48271,8,7]
        [for (i in 0...4) FlxG.random.int(3, 1, [1, 3])] ==> [2,2,2,2]
        [r.bool(0), r.bool(100), r.weightedPick([0, 5, 0])] ==> [false,true,1]",
    );
}

#[test]
fn files_change_in_memory() {
    assert_lines(
        "CoolUtil.coolTextFile(Sys.getCwd() + 'mods/M/data/list.txt') ==> [a,b]
        File.saveContent('mods/m/new/a.txt', 'x') ==> ![file_open,mods/m/new/a.txt]
        FileSystem.createDirectory('mods/m/new/deep'); FileSystem.readDirectory('mods/m/new') ==> [deep]
        File.saveContent('mods/m/new/a.txt', 'x'); FileSystem.rename('mods/m/new/a.txt', 'b.txt'); File.getContent('b.txt') ==> x
        FileSystem.deleteDirectory('mods/m/new') ==> ![sys_remove_dir,mods/m/new]
        FileSystem.deleteFile('b.txt'); [FileSystem.exists('b.txt'), FileSystem.exists('mods/m/new/a.txt')] ==> [false,false]
        File.getContent('b.txt') ==> ![file_contents,b.txt]",
    );
}

#[test]
fn saves_signals_and_the_window_keep_their_state() {
    assert_lines(
        "open = () -> { var s = new flixel.util.FlxSave(); s.bind('mine'); s; }; open().data.n = 3; [open().data.n, FlxG.save.data.n] ==> [3,null]
        heard = []; s = FlxG.signals.gameResized; s.addOnce(w -> heard.push(-w)); s.add(heard.push); s.dispatch(1); s.dispatch(2); heard ==> [-1,1,2]
        w = Lib.application.window; w.move(5, 6); FlxG.resizeWindow(800, 600); FlxG.fullscreen = true; [w.y, FlxG.stage.stageWidth, w.fullscreen] ==> [6,800,true]
        [w.display.bounds.width, Capabilities.screenResolutionY] ==> [1920,1080]
        Highscore.saveScore('My Song', 90, 2, 0.5); Highscore.saveScore('My Song', 80, 2); [Highscore.songScores, Highscore.getRating('my-song', 2)] ==> [[my-song-hard => 90],0.5]",
    );
}

#[test]
fn the_mods_data_files_load() {
    assert_lines(
        "[Song.loadFromJson('My Song', 'My Song').bpm, StageData.getStageFile('roof').defaultZoom, StageData.getStageFile('no')] ==> [90,0.7,null]",
    );
    let host = library();
    host.enter_week("my song").unwrap();
    assert_eq!(
        evaluate_in(&host, "[WeekData.getWeekFileName(), WeekData.getCurrentWeek().weekName]"),
        "[second,Two]"
    );
}

const RECEIVERS: [&str; 7] = [
    "[3, 1, 2]",
    "['a' => 1]",
    "new FlxRect()",
    "new flixel.math.FlxRandom()",
    "FlxG.save",
    "FlxG.signals.preUpdate",
    "FlxG.stage",
];

const ARGUMENTS: [&str; 16] = [
    "null",
    "0",
    "-1",
    "3",
    "0x80000000",
    "1e300",
    "0 / 0",
    "''",
    "'añ'",
    "'0xñññ'",
    "'../..'",
    "[1, 'a']",
    "{a: 1}",
    "x -> x",
    "FlxSprite",
    "new FlxSprite()",
];

/// Every method of the library, as Haxe code.
fn methods() -> Vec<String> {
    let host = library();
    let receivers = CLASSES
        .split(' ')
        .filter_map(|path| Some(catalog::class(path)?.short_name()))
        .chain(RECEIVERS);
    let of = |receiver: &str| {
        let code = format!("return {receiver};");
        let object = host
            .invoke(&host.shared_interpreter().unwrap(), "execute", &[Value::from(code)])
            .unwrap();
        let members =
            object.object().unwrap().shape().members().filter(|member| !member.is_field());
        members.map(|member| format!("({receiver}).{}", member.name)).collect::<Vec<_>>()
    };
    let of_strings = ["substr", "substring", "indexOf", "lastIndexOf", "charAt", "split"]
        .map(|name| format!("'añob'.{name}"));
    receivers.flat_map(of).chain(of_strings).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_arguments_give_a_result_or_an_exception(arguments in prop::collection::vec(prop::sample::select(&ARGUMENTS[..]), 3)) {
        let host = library();
        for method in methods() {
            let code = format!("try {method}({}) catch (e:Dynamic) {{}} 'survived'", arguments.join(", "));
            let result = evaluate_in(&host, &code);
            prop_assert!(result == "survived" || host.budget.exceeded().is_some(), "{code}: {result}");
        }
    }
}
