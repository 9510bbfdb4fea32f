//! `PlayState.create`, in the engine's order: what exists when each kind of script loads.

use std::cell::RefCell;
use std::sync::Arc;

use super::{
    CHARACTER_FIELDS, camera, character, conductor, countdown, events, generate, hud, score,
    small_sprites, store_all, strings,
};
use crate::catalog::{self, Dialect};
use crate::host::flixel::{self, CAMERA, GROUP, OBJECT, SPRITE_GROUP, sprite};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Thrown, Value};
use crate::project::{Chart, ChartEvent, File, StageData};

const DIFFICULTIES: [&str; 3] = ["Easy", "Normal", "Hard"];

/// A song to play.
#[derive(Clone)]
pub struct Song {
    pub chart: Arc<Chart>,
    /// Those of `events.json`, then the chart's.
    pub events: Vec<ChartEvent>,
    pub difficulty: String,
    /// A script that runs even if the song would not load it.
    pub focus: Option<(File, Dialect)>,
    /// No other script loads.
    pub alone: bool,
}

/// The engine path of the only script that may load.
#[derive(Default)]
struct Only(RefCell<Option<String>>);

pub(super) fn load_song_script(host: &Host, file: &File, dialect: Dialect) -> Outcome {
    let is_allowed = host.state::<Only>().0.borrow().as_ref().is_none_or(|only| *only == file.path);
    if is_allowed { host.load_script(file, dialect) } else { Ok(()) }
}

fn load_all(host: &Host, scripts: Vec<(File, Dialect)>) -> Outcome {
    scripts.iter().try_for_each(|(file, dialect)| load_song_script(host, file, *dialect))
}

fn load_named<'a>(host: &Host, folder: &str, names: impl IntoIterator<Item = &'a str>) -> Outcome {
    names
        .into_iter()
        .try_for_each(|name| load_all(host, host.files().find_scripts(&format!("{folder}/{name}"))))
}

fn load_folder(host: &Host, folder: &str) -> Outcome {
    let files = host.files();
    for entry in files.list(&format!("mods/{}/{folder}", files.current_mod())) {
        let language = match entry.name.rsplit_once('.') {
            Some((_, "hx" | "hscript" | "hsc" | "hxs")) => "HScript",
            Some((_, "py")) => "Python",
            _ => continue,
        };
        host.not_simulated(&format!("{language} file"), &[entry.name.as_str().into()], false);
    }
    load_all(host, files.scan_scripts(folder))
}

pub fn create(host: &Host, song: &Song) -> Outcome {
    let focus_path = song.focus.as_ref().map(|(file, _)| file.path.clone());
    host.state::<Only>().0.replace(focus_path.clone().filter(|_| song.alone));
    super::loading::load_charts(host, song)?;
    let game = &enter(host, song)?;
    let stage = set_stage(host, game, &song.chart.stage)?;
    load_folder(host, "scripts")?;
    load_named(host, "stages", [&*host.class(PLAY_STATE).text("curStage")])?;
    let camera_start = create_characters(host, game, &stage)?;
    hud::create_time_bar(host, game)?;
    create_arrow_groups(host, game)?;
    generate::generate(host, game, song)?;
    game.store("modManager", host.construct("modchart.ModManager", &[game.into()])?);
    host.set_default_global("modManager", game.field("modManager"));
    load_named(host, "custom_notetypes", song.chart.note_types())?;
    create_camera_target(host, game, camera_start)?;
    hud::create_health_bar(host, game)?;
    game.store("startingSong", true);
    load_named(host, "custom_notetypes", song.chart.note_types())?;
    let event_names: indexmap::IndexSet<&str> =
        song.events.iter().map(|event| event.name.as_str()).collect();
    load_named(host, "custom_events", event_names)?;
    events::trigger_early(host, game)?;
    load_folder(host, &format!("data/{}", song.chart.path()))?;
    for (file, dialect) in song.focus.iter().chain(&host.options.extra_scripts) {
        if host.scripts(*dialect).iter().all(|script| script.engine_path != file.path) {
            host.load_script(file, *dialect)?;
        }
    }
    countdown::start(host, game)?;
    let statics = host.class(PLAY_STATE);
    statics.store("seenCutscene", statics.flag("seenCutscene") || statics.flag("isStoryMode"));
    score::recalculate(host, game, false)?;
    host.call_on_all("onCreatePost", &[]);
    host.call_on_lscripts("onLoad", &[]);
    host.call_on_luas("onLoad", &[]);
    // `FlxUIState.create` adds an empty `FlxUI`, which is a sprite group.
    let ui = host.allocate(SPRITE_GROUP)?;
    game.store("_ui", &ui);
    host.add(game, &ui)?;
    super::transition::enter(host, game)
}

fn choose_difficulty(host: &Host, name: &str) {
    let standard = DIFFICULTIES.iter().position(|known| known.eq_ignore_ascii_case(name));
    let names = strings(host, &DIFFICULTIES);
    if standard.is_none() {
        let mut letters = name.chars();
        names.push(
            letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .collect::<String>(),
        );
    }
    host.class("backend.CoolUtil").store("difficulties", names);
    host.class(PLAY_STATE).store("storyDifficulty", standard.unwrap_or(DIFFICULTIES.len()));
}

fn enter(host: &Host, song: &Song) -> Outcome<Obj> {
    let (game, statics) = (host.allocate(PLAY_STATE)?, host.class(PLAY_STATE));
    let chart = host.json_value(&song.chart.raw()).object()?;
    for (field, name) in
        [("song", &song.chart.song), ("stage", &song.chart.stage), ("player2", &song.chart.player2)]
    {
        chart.store(field, name.as_str());
    }
    store_all(
        &statics,
        [
            ("instance", (&game).into()),
            ("SONG", (&chart).into()),
            ("curStage", chart.field("stage")),
        ],
    );
    statics.store("isStoryMode", host.options.story);
    statics.store("songIsModcharted", host.gameplay_setting("modchart"));
    choose_difficulty(host, &song.difficulty);
    host.enter_week(&chart.text("song"))?;
    flixel::enter_state(host, &game)?;
    // The menu's music is still loaded, and stopped.
    host.sounds()?.store("music", host.allocate(flixel::sound::SOUND)?);
    for (field, setting) in [
        ("playbackRate", "songspeed"),
        ("healthGain", "healthgain"),
        ("healthLoss", "healthloss"),
        ("instakillOnMiss", "instakill"),
        ("practiceMode", "practice"),
        ("cpuControlled", "botplay"),
    ] {
        host.set(&game, field, host.gameplay_setting(setting))?;
    }
    game.store("persistentUpdate", true);
    game.store("singAnimations", strings(host, &["singLEFT", "singDOWN", "singUP", "singRIGHT"]));
    game.store("controlArray", strings(host, &["NOTE_LEFT", "NOTE_DOWN", "NOTE_UP", "NOTE_RIGHT"]));
    game.store("grpNoteSplashes", host.allocate(GROUP)?);
    score::create_ratings(host, &game)?;

    let cameras = host.get(&host.class(crate::host::FLX_G), "cameras")?.object()?;
    game.store("camGame", flixel::default_camera(host)?);
    for field in ["camVideo", "camHUD", "camOther"] {
        let camera = host.allocate(CAMERA)?;
        camera.store("bgColor", 0);
        game.store(field, host.invoke(&cameras, "add", &[camera.into(), false.into()])?);
    }
    conductor::map_tempo_changes(host, &chart)?;
    conductor::change_bpm(&host.conductor(), chart.num("bpm"));
    Ok(game)
}

/// A stage's JSON. Without a game folder, a base stage's values come from the catalog.
fn stage_data(host: &Host, name: &str) -> Outcome<StageData> {
    let files = host.files();
    let mut stage = files.stage(name).map_err(|error| Thrown::exception(error.to_string()))?;
    if let Some(base) =
        catalog::base_stage(name).filter(|_| files.find(&format!("stages/{name}.json")).is_none())
    {
        (stage.default_zoom, stage.is_pixel_stage) = (base.zoom, base.is_pixel);
        [stage.boyfriend, stage.girlfriend, stage.opponent] = base.positions;
        [stage.camera_boyfriend, stage.camera_girlfriend, stage.camera_opponent] =
            base.camera_offsets;
    }
    host.files.replace(files.with_library(&stage.directory));
    Ok(stage)
}

fn add_scenery(host: &Host, game: &Obj, stage: &str) -> Outcome {
    for piece in catalog::base_scenery(stage)
        .filter(|piece| !piece.is_detail || !host.prefs().flag("lowQuality"))
    {
        let animations = piece.animation.map(|name| strings(host, &[name]));
        let numbers = [piece.position, piece.scroll].concat().into_iter().map(Value::from);
        let arguments: Vec<Value> =
            [piece.image.into()].into_iter().chain(numbers).chain([animations.into()]).collect();
        let scenery = host.construct(small_sprites::SCENERY, &arguments)?;
        sprite::scale_by(host, &scenery, piece.scale)?;
        sprite::update_hitbox(host, &scenery)?;
        piece.field.inspect(|field| game.store(field, &scenery));
        host.add(game, &scenery)?;
    }
    Ok(())
}

fn set_stage(host: &Host, game: &Obj, name: &str) -> Outcome<StageData> {
    let stage = stage_data(host, name)?;
    super::loading::require_lists(
        host,
        &format!("stages/{name}.json"),
        &crate::project::STAGE_POSITIONS,
    )?;
    host.class(PLAY_STATE).store("isPixelStage", stage.is_pixel_stage);
    store_all(
        game,
        [("defaultCamZoom", stage.default_zoom.into()), ("cameraSpeed", stage.camera_speed.into())],
    );
    add_scenery(host, game, name)?;
    for ([x_field, y_field, offset_field, group], [x, y], offset) in [
        (
            ["GF_X", "GF_Y", "girlfriendCameraOffset", "gfGroup"],
            stage.girlfriend,
            stage.camera_girlfriend,
        ),
        (
            ["DAD_X", "DAD_Y", "opponentCameraOffset", "dadGroup"],
            stage.opponent,
            stage.camera_opponent,
        ),
        (
            ["BF_X", "BF_Y", "boyfriendCameraOffset", "boyfriendGroup"],
            stage.boyfriend,
            stage.camera_boyfriend,
        ),
    ] {
        store_all(
            game,
            [(x_field, x.into()), (y_field, y.into()), (offset_field, host.floats(&offset).into())],
        );
        game.store(group, host.construct(SPRITE_GROUP, &[x.into(), y.into()])?);
        host.add(game, &game.child(group)?)?;
    }
    let debug_texts = host.allocate(GROUP)?;
    debug_texts.store("_cameras", host.array([game.field("camOther")]));
    game.store("luaDebugGroup", &debug_texts);
    host.add(game, &debug_texts).map(|()| stage)
}

/// Returns where the camera starts.
fn create_characters(host: &Host, game: &Obj, stage: &StageData) -> Outcome<(f64, f64)> {
    let slots = [(2, "gfVersion"), (1, "player2"), (0, "player1")]
        .into_iter()
        .skip(usize::from(stage.hide_girlfriend));
    for (slot, chart_field) in slots {
        let ([who, group, _], name) = (CHARACTER_FIELDS[slot], host.chart()?.text(chart_field));
        let character = character::make(host, slot, &name)?;
        game.store(who, &character);
        character::place(game, &character, who == "dad")?;
        host.add(&game.child(group)?, &character)?;
        character::load_script(host, &name)?;
    }
    let (mut start, gf, dad) =
        (camera::pair(game, "girlfriendCameraOffset")?, game.try_child("gf"), game.child("dad")?);
    if let Some(gf) = &gf {
        let (middle, own) = (sprite::graphic_midpoint(gf)?, camera::pair(gf, "cameraPosition")?);
        start = (start.0 + middle.0 + own.0, start.1 + middle.1 + own.1);
    }
    if dad.text("curCharacter").starts_with("gf") {
        dad.store_xy(game.num("GF_X"), game.num("GF_Y"));
        gf.inspect(|gf| gf.store("visible", false));
    }
    // The engine sets it to -5000 divided by the menu music's position, which is a small negative
    // number.
    host.conductor().store("songPosition", -1);
    Ok(start)
}

fn create_arrow_groups(host: &Host, game: &Obj) -> Outcome {
    for field in ["strumLineNotes", "opponentStrums", "playerStrums"] {
        game.store(field, host.allocate(GROUP)?);
    }
    host.add(game, &game.child("strumLineNotes")?)?;
    let (splashes, first) = (
        game.child("grpNoteSplashes")?,
        host.construct(small_sprites::SPLASH, &[100.into(), 100.into()])?,
    );
    first.store("alpha", 0);
    host.add(&splashes, &first)?;
    host.add(game, &splashes)
}

fn create_camera_target(host: &Host, game: &Obj, (x, y): (f64, f64)) -> Outcome {
    let (target, camera) = (
        host.construct(OBJECT, &[x.into(), y.into(), 1.into(), 1.into()])?,
        flixel::default_camera(host)?,
    );
    store_all(game, [("camFollow", host.point(x, y)?.into()), ("camFollowPos", (&target).into())]);
    host.add(game, &target)?;
    host.invoke(&camera, "follow", &[target.into(), Value::Null, 1.into()])?;
    host.set(&camera, "zoom", game.field("defaultCamZoom"))?;
    host.invoke(&camera, "focusOn", &[game.field("camFollow")])?;
    camera::focus_on_section(host, game)
}

pub(super) fn define(classes: &mut Definitions) {
    let game = classes.class(PLAY_STATE);
    for (name, group) in [
        ("addBehindGF", "gfGroup"),
        ("addBehindBF", "boyfriendGroup"),
        ("addBehindDad", "dadGroup"),
    ] {
        game.method(name, move |host, this, args| {
            args[0].as_object().map_or(Ok(()), |it| host.insert_before(this, group, it))
        });
    }
    game.method("getInstance", |host, _, _| host.stage());
}
