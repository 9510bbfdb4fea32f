//! `run` on atlases and JSON that the game cannot read, and `--game`.

use serde_json::json;

use crate::support::{Sandbox, chart};

const DAD: &str = r#"{"image": "dad", "position": [0, 0], "camera_position": [0, 0], "animations": [{"anim": "idle", "name": "idle", "fps": 24}]}"#;
const ATLAS: &str = r#"<TextureAtlas>
<SubTexture name="idle0" x="0" y="0" width="2" height="1" flipX="true"/>
</TextureAtlas>"#;

/// A black pixel, then a white one.
fn image() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 2, 1).write_header().unwrap();
    writer.write_image_data(&[0, 255]).unwrap();
    writer.finish().unwrap();
    bytes
}

fn playable_mod() -> Sandbox {
    let sandbox = Sandbox::with(&[
        (
            "m/data/a/a.json",
            &(chart("a", json!([{"sectionNotes": [[0, 0, 0]]}]), json!([])) + "junk"),
        ),
        ("m/characters/dad.json", DAD),
        (
            "m/stages/pier.json",
            r#"{"boyfriend": [0, 0], "girlfriend": [0, 0], "opponent": [0, 0]}"#,
        ),
        ("m/images/dad.xml", ATLAS),
    ]);
    sandbox.write("m/images/dad.png", image());
    sandbox
}

#[test]
fn a_run_crashes_where_the_game_would_and_names_the_place() {
    assert_eq!(playable_mod().run(&["run", "m", "--seconds", "0.1"]).code, 0);
    for (file, text, place) in [
        ("characters/dad.json", format!("{DAD}\njunk"), "dad.json:2:1"),
        ("characters/dad.json", format!("\u{feff}{DAD}"), "dad.json:1:1"),
        ("stages/pier.json", "{} }".into(), "pier.json:1:4"),
        ("images/dad.xml", ATLAS.replace("width", "w"), "dad.xml:2:1"),
        ("images/dad.xml", ATLAS.replace("/>", ">"), "dad.xml:3:1"),
    ] {
        let sandbox = playable_mod();
        sandbox.write(format!("m/{file}"), text);
        let run = sandbox.run(&["run", "m", "--seconds", "0.1", "--format", "json"]);
        assert_eq!((run.code, &run.json()["end"]), (1, &json!("crash")), "{}", run.stdout);
        assert!(run.stdout.contains(place), "{}", run.stdout);
    }
}

#[test]
fn an_atlas_without_frames_is_no_crash() {
    let sandbox = playable_mod();
    sandbox.write("m/images/dad.xml", "<TextureAtlas/>");
    let run = sandbox.run(&["run", "m", "--seconds", "0.1", "--screenshot", "0=shot.png"]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_flipped_frame_is_drawn_mirrored() {
    let sandbox = playable_mod();
    sandbox.write(
        "m/scripts/a.lua",
        "function onCreatePost()
            makeAnimatedLuaSprite('wall', 'dad', 0, 0)
            scaleObject('wall', 640, 720)
            setObjectCamera('wall', 'other')
            addLuaSprite('wall', true)
        end",
    );
    sandbox.run(&["run", "m", "--seconds", "0.1", "--screenshot", "0=shot.png"]);
    let shot = std::io::Cursor::new(std::fs::read(sandbox.path("shot.png")).unwrap());
    let mut reader = png::Decoder::new(shot).read_info().unwrap();
    let top_row = reader.next_row().unwrap().unwrap().data().to_vec();
    assert_eq!([top_row[0], top_row[top_row.len() - 2]], [255, 0]);
}

#[test]
fn a_folder_that_is_no_game_is_refused() {
    let sandbox = playable_mod();
    ["game/assets/a.txt", "game/mods/a.txt"].iter().for_each(|path| sandbox.write(path, ""));
    for command in ["check m", "check -", "run m", "migrate m", "report m", "lsp"] {
        let arguments = Vec::from_iter(command.split(' ').chain(["--game", "game/mods"]));
        let refused = sandbox.run(&arguments);
        assert_eq!(refused.code, 2, "{command}");
        assert!(
            refused.stderr.contains("mods: not a game folder")
                && refused.stderr.contains("did you mean")
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs the right to make links")]
fn a_named_game_may_have_its_assets_behind_a_link() {
    let sandbox = playable_mod();
    sandbox.write(
        "m/scripts/a.lua",
        "function onCreate() makeLuaSprite('a', 'logo2') addLuaSprite('a') end",
    );
    sandbox.write("m/pack.json", "{}");
    sandbox.write("elsewhere/shared/images/logo2.png", image());
    sandbox.write("game/modsList.txt", "");
    sandbox.link("game/assets", "../elsewhere");
    assert!(sandbox.run(&["check", "m"]).stdout.contains("missing-asset"));
    assert_eq!(sandbox.run(&["check", "m/scripts", "--game", "game"]).stdout, "");
}
