//! `run --screenshot`, `run --report` and `verify --screenshot`.

use std::io::Cursor;

use crate::support::{Output, Sandbox};

type Rgb = [u8; 3];

const BLACK: Rgb = [0, 0, 0];
const WHITE: Rgb = [255, 255, 255];
const RED: Rgb = [255, 0, 0];
const GREEN: Rgb = [0, 255, 0];
const BLUE: Rgb = [0, 0, 255];

struct Picture {
    size: (usize, usize),
    pixels: Vec<Rgb>,
}

impl Picture {
    fn open(sandbox: &Sandbox, path: &str) -> Self {
        let bytes = std::fs::read(sandbox.path(path)).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut data).unwrap();
        Self {
            size: (info.width as usize, info.height as usize),
            pixels: data.as_chunks().0.into(),
        }
    }

    fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.size.0 + x]
    }

    /// Left, top, width and height of the box around the pixels of one colour.
    fn bounds(&self, colour: Rgb) -> [usize; 4] {
        let found = || (0..self.pixels.len()).filter(|&index| self.pixels[index] == colour);
        let columns = || found().map(|index| index % self.size.0);
        let rows = || found().map(|index| index / self.size.0);
        let (left, top) = (columns().min().expect("no such pixel"), rows().min().unwrap());
        [left, top, columns().max().unwrap() + 1 - left, rows().max().unwrap() + 1 - top]
    }
}

/// 40 by 20: red on the left, green at the top right and blue at the bottom right.
fn flag_png() -> Vec<u8> {
    let pixel = |index: usize| match (index % 40, index / 40) {
        (..20, _) => RED,
        (_, ..10) => GREEN,
        _ => BLUE,
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 40, 20);
    encoder.set_color(png::ColorType::Rgb);
    let data: Vec<u8> = (0..800).flat_map(pixel).collect();
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    bytes
}

/// A mod whose script runs `body` on a black screen, with makers for things on `camOther`.
fn scene(body: &str) -> Sandbox {
    let script = format!(
        "local function show(tag)
            setObjectCamera(tag, 'other')
            setProperty(tag .. '.antialiasing', false)
            addLuaSprite(tag, true)
        end
        local function image(tag, name, x, y) makeLuaSprite(tag, name, x, y) show(tag) end
        local function box(tag, colour, x, y, width, height)
            makeLuaSprite(tag, '', x, y)
            makeGraphic(tag, width, height, colour)
            show(tag)
        end
        local function text(tag, content, width, x, y)
            makeLuaText(tag, content, width, x, y)
            setTextSize(tag, 40)
            setObjectCamera(tag, 'other')
            addLuaText(tag)
        end
        function onCreatePost()
            setProperty('camGame.visible', false)
            setProperty('camHUD.visible', false)
            {body}
        end"
    );
    let sandbox = Sandbox::with(&[("mod/scripts/scene.lua", &script)]);
    sandbox.write("mod/images/flag.png", flag_png());
    sandbox
}

fn shoot(sandbox: &Sandbox) -> (Picture, Output) {
    let output = sandbox.run(&["run", "mod", "--seconds", "0.5", "--screenshot", "0.5=shot.png"]);
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    (Picture::open(sandbox, "shot.png"), output)
}

fn drawn(body: &str) -> Picture {
    shoot(&scene(body)).0
}

#[test]
fn the_example_shows_its_stage_characters_arrows_and_health() {
    let sandbox = Sandbox::copy_of("examples/harbour");
    let shots = ["--screenshot", "13=fog.png", "--screenshot", "3=clear.png"];
    let output = sandbox.run(&[&["run", ".", "--seconds", "13"][..], &shots].concat());
    assert_eq!(output.code, 0, "{}", output.stderr);
    let [clear, fog] = ["clear.png", "fog.png"].map(|path| Picture::open(&sandbox, path));
    assert_eq!(clear.size, (1280, 720));
    for (part, x, y, colour) in [
        ("the sun", 660, 340, [255, 232, 170]),
        ("the pier", 150, 575, [120, 78, 62]),
        ("the crow's breast", 485, 500, [214, 84, 104]),
        ("the gull's breast, flipped to face it", 920, 500, [84, 140, 214]),
        ("a receptor", 1012, 105, [116, 112, 164]),
        ("a note", 495, 306, [250, 110, 116]),
        ("the crow's health", 400, 650, [214, 84, 104]),
        ("the gull's health", 880, 650, [84, 140, 214]),
    ] {
        let seen = clear.at(x, y);
        let is_close = seen.iter().zip(colour).all(|(seen, wanted)| seen.abs_diff(wanted) < 12);
        assert!(is_close, "{part} is {seen:?}");
    }
    assert!(clear.at(20, 20)[1] < 50 && fog.at(20, 20)[1] > 100, "the fog pales the sky");
}

#[test]
fn scale_and_angle_turn_about_the_origin_after_a_flip() {
    let flag = |changes: &str| drawn(&format!("image('a', 'flag', 100, 200) {changes}"));
    assert_eq!(flag("").bounds(GREEN), [120, 200, 20, 10]);
    assert_eq!(flag("setProperty('a.flipX', true)").bounds(GREEN), [100, 200, 20, 10]);
    assert_eq!(flag("setProperty('a.scale.x', 2)").bounds(RED), [80, 200, 40, 20]);
    assert_eq!(flag("scaleObject('a', 2, 3)").bounds(RED), [100, 200, 40, 60]);
    assert_eq!(flag("setProperty('a.offset.y', 30)").bounds(RED), [100, 170, 20, 20]);
    let turned = flag("setProperty('a.angle', 90) setProperty('a.flipY', true)");
    assert_eq!(turned.bounds(GREEN), [110, 210, 10, 20]);
}

#[test]
fn a_rotated_and_trimmed_frame_is_unpacked_and_then_clipped() {
    let sandbox = scene(
        "makeAnimatedLuaSprite('a', 'flag', 100, 100)
        addAnimationByPrefix('a', 'idle', 'turned', 24, true)
        show('a')
        addHaxeLibrary('FlxRect', 'flixel.math')
        runHaxeCode('game.getLuaObject(\"a\").clipRect = new FlxRect(0, 0, 60, 32);')",
    );
    sandbox.write(
        "mod/images/flag.xml",
        r#"<TextureAtlas><SubTexture name="other0000" x="0" y="0" width="5" height="5"/>
        <SubTexture name="turned0000" x="0" y="0" width="40" height="20" rotated="true"
        frameX="-5" frameY="-7" frameWidth="60" frameHeight="60"/></TextureAtlas>"#,
    );
    let (picture, _) = shoot(&sandbox);
    assert_eq!(picture.bounds(GREEN), [105, 107, 10, 20]);
    assert_eq!(picture.bounds(BLUE), [115, 107, 10, 20]);
    assert_eq!(picture.bounds(RED), [105, 127, 20, 5]);
}

#[test]
fn a_camera_scrolls_zooms_turns_and_clips() {
    let seen = |changes: &str| {
        drawn(&format!("box('a', 'FF0000', 700, 300, 40, 20) {changes}")).bounds(RED)
    };
    let scrolled = "setScrollFactor('a', 0.5, 0) setProperty('camOther.scroll.x', 100)";
    assert_eq!(seen(scrolled), [650, 300, 40, 20]);
    assert_eq!(seen("setProperty('camOther.zoom', 2)"), [760, 240, 80, 40]);
    assert_eq!(seen("setProperty('camOther.angle', 90)"), [680, 420, 20, 40]);
    assert_eq!(seen("setProperty('camOther.flashSprite.scaleX', -1)"), [540, 300, 40, 20]);
    let moved = "setProperty('camOther.x', 50) setProperty('camOther.width', 710)";
    assert_eq!(seen(moved), [750, 300, 10, 20]);
}

#[test]
fn a_flash_covers_its_own_camera_and_those_below() {
    let picture = drawn(
        "setProperty('camHUD.visible', true)
        cameraFlash('hud', '0000FF', 1, true)
        box('a', 'FF0000', 0, 0, 10, 10)",
    );
    assert_eq!(picture.at(5, 5), RED);
    assert!(matches!(picture.at(5, 400), [0, 0, 126..=129]), "{:?}", picture.at(5, 400));
    assert_eq!(drawn("cameraFade('other', '00FF00', 0.1, true)").bounds(GREEN), [0, 0, 1280, 720]);
}

#[test]
fn colour_alpha_and_blend_modes_mix_as_on_the_graphics_card() {
    let picture = drawn(
        "box('below', '804020', 0, 0, 100, 10)
        for i, mode in ipairs({'add', 'multiply', 'screen', 'subtract', 'overlay'}) do
            box(mode, '404040', i * 10, 0, 10, 10)
            setBlendMode(mode, mode)
        end
        box('tinted', 'FFFFFF', 60, 0, 10, 10)
        setProperty('tinted.color', 0x00FF00)
        setProperty('tinted.alpha', 0.25)
        box('shifted', '100000', 70, 0, 10, 10)
        setProperty('shifted.colorTransform.blueOffset', 200)",
    );
    assert_eq!(
        [15, 25, 35, 45, 55, 65, 75].map(|x| picture.at(x, 5)),
        [
            [192, 128, 96],
            [32, 16, 8],
            [160, 112, 88],
            [64, 0, 0],
            [64; 3],
            [96, 112, 24],
            [16, 0, 200]
        ]
    );
}

#[test]
fn a_backdrop_repeats_along_its_axes() {
    let picture = drawn(
        "addHaxeLibrary('FlxBackdrop', 'flixel.addons.display')
        runHaxeCode([[
            var row = new FlxBackdrop(Paths.image('flag'), 1, 10, 0);
            row.setPosition(5, 50);
            row.cameras = [game.camOther];
            game.add(row);
        ]])",
    );
    assert_eq!(picture.bounds(RED), [5, 50, 1270, 20]);
    assert_eq!([510, 530, 550].map(|x| picture.at(x, 52)), [RED, GREEN, BLACK]);
}

#[test]
fn a_text_wraps_aligns_and_has_a_border() {
    let picture = drawn(
        "text('a', 'HH HH', 100, 300, 100)
        setTextAlignment('a', 'right')
        setTextColor('a', '00FF00')
        setTextBorder('a', 3, 'FF0000')",
    );
    let ([left, top, width, height], border) = (picture.bounds(GREEN), picture.bounds(RED));
    assert!(left > 350 && (390..400).contains(&(left + width)), "{left} {width}");
    assert!((102..112).contains(&top) && (60..72).contains(&height), "{top} {height}");
    assert_eq!(border[..2], [left - 3, top - 3]);
}

#[test]
fn a_text_is_measured_and_drawn_in_the_mod_s_font() {
    let sandbox = scene(
        "text('a', 'llllllllll', 0, 0, 0)
        setTextFont('a', 'thin.ttf')
        debugPrint(getProperty('a.width') < 130)",
    );
    sandbox.write("mod/fonts/thin.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    let (picture, output) = shoot(&sandbox);
    assert!((80..130).contains(&picture.bounds(WHITE)[2]));
    assert!(output.stdout.contains(": true") && !output.stderr.contains("fallback"));
}

#[test]
fn a_character_that_the_font_lacks_is_faint() {
    // The built-in fallback has this letter, so no installed font is needed.
    let sandbox = scene("text('a', 'H', 0, 0, 0) text('b', 'Г', 0, 600, 0)");
    let (picture, output) = shoot(&sandbox);
    assert!(picture.bounds(WHITE)[0] + picture.bounds(WHITE)[2] < 100);
    assert!((600..640).any(|x| (0..40).any(|y| (120..136).contains(&picture.at(x, y)[0]))));
    assert!(output.stderr.contains("drawn faint; the game leaves them out"), "{}", output.stderr);
}

#[test]
fn damaged_files_are_named_and_their_boxes_hide_nothing() {
    let sandbox = scene(
        "box('floor', '0000FF', 0, 0, 1280, 720)
        image('a', 'torn', 0, 0)
        scaleObject('a', 20, 20)
        text('b', 'words', 0, 900, 600)
        setTextFont('b', 'torn.ttf')",
    );
    sandbox.write("mod/images/torn.png", &flag_png()[..60]);
    sandbox.write("mod/fonts/torn.ttf", "no font");
    let (picture, output) = shoot(&sandbox);
    assert!(matches!(picture.at(400, 200), [1..30, 1..30, 230..=255]), "a faint tint");
    assert!(picture.at(799, 200)[0] > 70, "an outline");
    assert!((4..36).any(|x| (4..16).any(|y| picture.at(x, y)[0] > 180)), "a label");
    assert!(picture.bounds(WHITE)[0] + picture.bounds(WHITE)[2] > 1000, "the fallback font");
    for words in ["torn.png: the image is damaged", "torn.ttf: not a font"] {
        assert!(output.stderr.contains(words), "{}", output.stderr);
    }
}

#[test]
fn absurd_numbers_and_a_group_within_itself_are_survived() {
    let picture = drawn(
        "for i, number in ipairs({0 / 0, 1 / 0, -1 / 0, 1e30, -1e9, 1e-30, 0}) do
            for j, field in ipairs({'x', 'angle', 'scale.x', 'origin.y', 'size', 'borderSize'}) do
                local tag = i .. 'n' .. j
                text(tag, 'a', 0, 600, 300)
                setProperty(tag .. '.' .. field, number)
            end
        end
        box('last', 'FF0000', -1e6, 0, 2e9, 10)
        runHaxeCode('game.grpNoteSplashes.add(game.grpNoteSplashes); game.grpNoteSplashes.active = false;')",
    );
    assert_eq!(picture.at(640, 5), RED);
}

#[test]
fn the_output_says_that_shaders_are_not_drawn() {
    let sandbox =
        scene("box('a', 'FF0000', 0, 0, 9, 9) initLuaShader('glow') setSpriteShader('a', 'glow')");
    sandbox.write("mod/shaders/glow.frag", "void main() {}");
    assert!(shoot(&sandbox).1.stderr.contains("Shaders are not drawn"));
    assert!(!shoot(&scene("box('a', 'FF0000', 0, 0, 9, 9)")).1.stderr.contains("Shaders"));
}

#[test]
fn a_time_after_the_end_gives_the_last_frame_and_says_so() {
    let sandbox = scene("box('a', 'FF0000', 0, 0, 9, 9)");
    let output = sandbox.run(&["run", "mod", "--seconds", "0.1", "--screenshot", "50=late.png"]);
    assert!(output.stderr.contains("The run ended at 0.10 s"), "{}", output.stderr);
    assert_eq!(Picture::open(&sandbox, "late.png").at(4, 4), RED);
}

#[test]
fn a_bad_request_is_refused_before_the_run() {
    let sandbox = scene("");
    for (flag, value, words) in [
        ("--screenshot", "shot.png", "write a time and a file"),
        ("--screenshot", "soon=shot.png", "not a number of seconds"),
        ("--screenshot", "1=mod/scripts/scene.lua", "must end in .png"),
        ("--report", "nowhere/run.html", "there is no folder nowhere"),
    ] {
        let output = sandbox.run(&["run", "mod", flag, value]);
        assert!(output.code == 2 && output.stderr.contains(words), "{}", output.stderr);
    }
}

#[test]
fn a_report_has_frames_plots_and_messages_and_does_not_change_the_run() {
    let sandbox = scene(
        "debugPrint('<script>alert(\"x\")</script>')
        triggerEvent('<b>', 'one', 'two')
        setProperty('health', 1.5)",
    );
    let arguments = ["run", "mod", "--seconds", "1", "--fps", "4", "--print", "dad.x < 5"];
    let with_report = sandbox.run(&[&arguments[..], &["--report", "run.html"]].concat());
    assert_eq!(with_report.stdout, sandbox.run(&arguments).stdout);
    let page = sandbox.read("run.html");
    for part in [
        "<samp>&lt;script&gt;alert(&quot;x&quot;)&lt;/script&gt;</samp>",
        "<td>event<td><td><samp>&lt;b&gt; (&#39;one&#39;, &#39;two&#39;)",
        "<code>dad.x &lt; 5</code>",
        "class=\"line\" d=\"M0 25.0V25.0H1000\"",
        "prints (1)",
    ] {
        assert!(page.contains(part), "{part} is missing");
    }
    assert!(!page.contains("<script") && !page.contains("<b>"));
    assert_eq!(page.matches(" src=").count(), 4);
    assert_eq!(page.matches(" src=\"data:image/png;base64,iVBOR").count(), 4);
}

#[test]
fn verify_draws_both_frames_of_a_difference() {
    let script = |colour| {
        format!(
            "function onCreatePost()
                makeLuaSprite('a', '', 0, 0)
                makeGraphic('a', 50, 50, '{colour}')
                setObjectCamera('a', 'other')
                addLuaSprite('a')
            end"
        )
    };
    let sandbox =
        Sandbox::with(&[("old/a.lua", &script("FF0000")), ("new/a.lua", &script("0000FF"))]);
    let output = sandbox.run(&["verify", "old/a.lua", "new/a.lua", "--screenshot", "both.png"]);
    assert_eq!(output.code, 1, "{}{}", output.stdout, output.stderr);
    let picture = Picture::open(&sandbox, "both.png");
    assert_eq!([picture.bounds(RED), picture.bounds(BLUE)], [[0, 44, 50, 50], [1288, 44, 50, 50]]);
}
