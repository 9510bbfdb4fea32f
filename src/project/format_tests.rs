//! Atlases and JSON, against what Flixel 5.8.0 and Haxe 4 make of them.

use super::tests::in_memory;
use super::*;

const BOX: &str = r#"x="1" y="2" width="3" height="4""#;

fn sparrow(xml: impl AsRef<[u8]>) -> Result<Vec<Frame>> {
    let game_mod = in_memory(&[("images/a.xml", xml.as_ref())]);
    game_mod.files().sparrow_atlas("a").unwrap().map(|atlas| atlas.frames.clone())
}

/// The frames of an atlas with one `SubTexture` for each list of attributes, from line 2 on.
fn frames(attributes: &[&str]) -> Result<Vec<Frame>> {
    let tags =
        attributes.iter().map(|it| format!("  <SubTexture {}/>\r\n", it.replace("BOX", BOX)));
    sparrow(format!("\u{feff}<TextureAtlas>\r\n{}</TextureAtlas>", String::from_iter(tags)))
}

#[track_caller]
fn assert_error(error: Error, (line, column): (usize, usize), cause: &str) {
    assert_eq!(error.position, Some(Position { line, column }), "{error}");
    assert!(error.cause.contains(cause), "{error}");
}

#[test]
fn a_repeated_frame_name_is_dropped_unless_the_frame_is_empty() {
    let empty = r#"name="a" x="5" y="5" width="0" height="9""#;
    let other = r#"name="a" x="0" y="0" width="8" height="8""#;
    let found = frames(&[empty, r#"name="a" BOX"#, other, empty]).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.size)), [[1.0; 2], [3.0, 4.0], [1.0; 2]]);
    assert_eq!(found[0].region, [0.0; 4]);
}

#[test]
fn a_frame_has_its_flips_and_whole_trim_numbers() {
    let trimmed = r#"name="a" x="1.5px" y="2" width="3" height="4" flipY="true" flipX="True"
        frameX="-5.9" frameY="none" frameWidth="9.9" frameHeight="0x10""#;
    let frame = &frames(&[trimmed]).unwrap()[0];
    assert_eq!((frame.region[0], frame.offset, frame.size), (1.5, [5.0, 0.0], [9.0, 16.0]));
    assert_eq!(frame.flipped, [false, true]);
}

#[test]
fn xml_that_only_haxe_accepts_is_read() {
    let xml = format!(
        r#"loose & text <?xml version="1.0"?><!-- a -- b --><a>
            < SubTexture name='&#65;&#x42;&amp;&nbsp;& <c>'{BOX}></ SubTexture >
            <group><SubTexture name="nested" {BOX}/></group>
        </a><b><SubTexture name="second root" {BOX}/></b> more{}<"#,
        '\0'
    );
    let names = Vec::from_iter(sparrow(xml).unwrap().into_iter().map(|frame| frame.name));
    assert_eq!(names, ["AB&&nbsp;& <c>"]);
    assert_eq!(frames(&[]).unwrap(), []);
}

#[test]
fn an_atlas_that_makes_the_game_throw_is_an_error_with_its_place() {
    for (attributes, column, cause) in [
        (r#"name="b" x="0" y="0" w="1" h="1""#, 3, "Sparrow v1"),
        ("BOX", 3, "no `name`"),
        (r#"name="b" BOX frameX="0""#, 3, "no `frameY`"),
        (r#"name="b" name="c""#, 24, "twice"),
        ("name=b", 20, "quotes"),
        (r#"name="b", BOX"#, 25, "`=`"),
    ] {
        assert_error(frames(&[r#"name="a" BOX"#, attributes]).unwrap_err(), (3, column), cause);
    }
    for (xml, place, cause) in [
        (&b"\n<a>\n<b/>"[..], (2, 1), "<a> is never closed"),
        (b"<a>\n <b>\n</a>", (3, 1), "expected </b>"),
        (b"<a/></a>", (1, 5), "closes nothing"),
        (b"<a>\n<b x=\"1", (2, 1), "not valid XML"),
        (b"<a x=\"caf\xE9\"/>", (1, 1), "not UTF-8"),
        (b"", (1, 1), "no tag"),
        (b"\xFF\xFE<\0a\0/\0>\0", (1, 1), "UTF-16"),
    ] {
        assert_error(sparrow(xml).unwrap_err(), place, cause);
    }
}

#[test]
fn a_packer_atlas_has_whole_numbers_and_no_repeated_name() {
    let game_mod = in_memory(&[("images/a.txt", b"a = 0 0 7.9 6\r\na = 0 0 1 1\r\nb = 1 2 3\r\n")]);
    let atlas = game_mod.files().packer_atlas("a").unwrap().unwrap();
    assert_eq!(Vec::from_iter(atlas.frames.iter().map(|it| it.size)), [[7.0, 6.0], [3.0, 0.0]]);
}

#[test]
fn json_that_only_haxe_accepts_is_read() {
    let text = "[\"a\tb\nc\\\\\", \"\\ud83d \\ud83d\\ude00 \\\\ud83d\"]\r\n\0junk";
    assert_eq!(parse_json(text).unwrap(), serde_json::json!(["a\tb\nc\\", "\u{fffd} 😀 \\ud83d"]));
}

#[test]
fn json_that_makes_the_game_throw_is_an_error_with_its_place() {
    for (text, place, cause) in [
        ("{}\r\n junk", (2, 2), "text after its end"),
        ("{\"a\": \"你\t\n\t好\", oops}", (2, 6), "key must be a string"),
        ("{\n\"a\": 1,\n}", (3, 1), "trailing comma"),
        ("{\n// note\n}", (2, 1), "not valid JSON"),
        ("{\"a\": [1\n", (1, 9), "ends before"),
        ("\u{feff}{}", (1, 1), "byte order mark"),
        (" ", (1, 1), "empty"),
    ] {
        let bytes = text.as_bytes();
        let game_mod = in_memory(&[("characters/a.json", bytes), ("stages/a.json", bytes)]);
        assert_error(game_mod.files().character("a").unwrap().unwrap_err(), place, cause);
        assert_error(game_mod.files().stage("a").unwrap_err(), place, cause);
    }
}

#[test]
fn a_chart_is_cut_back_to_its_last_brace() {
    let chart = r#"{"song": {"song": "a", "bpm": 90, "notes": []}}"#;
    assert!(Chart::parse(&format!("{chart} junk\0")).is_ok());
    assert!(Chart::parse(&format!("{chart} junk}}")).unwrap_err().cause.contains("after its end"));
    let game_mod = in_memory(&[("data/a/a.json", format!("\u{feff}{chart}").as_bytes())]);
    let marked = game_mod.files().chart(&game_mod.songs()[0].charts[0].1).unwrap();
    assert!(
        marked
            .encoding_fault
            .as_ref()
            .unwrap()
            .to_string()
            .contains("a.json:1:1: the game cannot read JSON that starts")
    );
}

proptest::proptest! {
    #[test]
    fn no_text_panics_a_reader(text in r#"(<|>|/|a|=|"|&|;| |é|\\|\\ud83d|\n|\{|\[|!|-|\?|\x{feff}){0,24}"#) {
        let _ = (parse_json(&text), sparrow(&text));
    }
}
