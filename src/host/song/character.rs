//! `Character` and `Boyfriend`: loading, singing and dancing, and the song's cast.

use std::sync::Arc;

use super::camera::pair;
use super::{CHARACTER_FIELDS, store_all};
use crate::catalog::{self, Dialect};
use crate::host::flixel::{current_animation, has_animation, midpoint, sprite};
use crate::host::model::Slot;
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Thrown, Value};
use crate::project::{CharacterAnimation, CharacterData};

pub const CHARACTER: &str = "obj.Character";
pub(super) const BOYFRIEND: &str = "obj.Boyfriend";

/// The engine hides a character without unloading it.
pub(super) const HIDDEN_ALPHA: f64 = 0.00001;

fn stand_in(name: &str) -> Option<CharacterData> {
    let base = catalog::base_character(name)?;

    Some(CharacterData {
        image: base.image.to_owned(),
        scale: base.scale,
        axis_scales: [base.scale; 2],
        angle: 0.0,
        sing_duration: base.sing_duration,
        health_icon: base.icon.to_owned(),
        position: base.position,
        camera_position: base.camera_position,
        flip_x: base.flip_x,
        flip_y: false,
        no_antialiasing: base.no_antialiasing,
        healthbar_colors: base.health_colour,
        vocals_file: String::new(),
        animations: base
            .animations
            .into_iter()
            .map(|animation| CharacterAnimation {
                name: animation.name.to_owned(),
                prefix: animation.prefix.to_owned(),
                fps: animation.fps,
                looped: animation.loops,
                indices: animation.indices,
                offsets: animation.offsets,
            })
            .collect(),
    })
}

/// A character's data. The game loads `bf` for a character that has no file.
fn find_data(host: &Host, name: &str) -> Outcome<Arc<CharacterData>> {
    if let Some(data) = host.files().character(name) {
        return data.map_err(|error| Thrown::exception(error.to_string()));
    }
    match stand_in(name) {
        Some(data) => Ok(Arc::new(data)),
        None if name == "bf" => Err(Thrown::exception("characters/bf.json does not exist")),
        None => {
            host.warn(format!("characters/{name}.json does not exist, so bf takes the part"));
            find_data(host, "bf")
        }
    }
}

fn find_frames(host: &Host, image: &str) -> Outcome<Option<Obj>> {
    let has = |suffix: &str| host.has_asset(&format!("images/{image}{suffix}"));
    match (has(".xml"), has(".txt")) {
        (false, true) => host.atlas(image, "txt"),
        (false, _) if has("/Animation.json") => host.animate_atlas(image),
        (false, _) if has(".json") => host.texture_packer_atlas(image, "json"),
        _ => host.atlas(image, "xml"),
    }
}

fn add_animation(host: &Host, character: &Obj, animation: &CharacterAnimation) -> Outcome {
    let (name, prefix): (Value, Value) =
        (animation.name.as_str().into(), animation.prefix.as_str().into());
    let indices =
        host.typed_array(Slot::Int, animation.indices.iter().map(|&index| index.into()).collect());
    let (fps, looped, offsets) =
        (animation.fps.into(), animation.looped.into(), host.floats(&animation.offsets));
    let entry = [
        ("anim", &name),
        ("name", &prefix),
        ("fps", &fps),
        ("loop", &looped),
        ("indices", &(&indices).into()),
        ("offsets", &(&offsets).into()),
    ];
    character
        .child("animationsArray")?
        .push(host.anonymous(entry.map(|(field, value)| (field, value.clone()))));
    character.child("animOffsets")?.set_entry(&animation.name, offsets);
    let controller = character.child("animation")?;
    match animation.indices.is_empty() {
        true => host.invoke(&controller, "addByPrefix", &[name, prefix, fps, looped]).map(drop),
        false => host
            .invoke(
                &controller,
                "addByIndices",
                &[name, prefix, indices.into(), "".into(), fps, looped],
            )
            .map(drop),
    }
}

fn load(host: &Host, this: &Obj, place: &[Value], is_player: bool) -> Outcome {
    let name = place[2].text();
    let data = find_data(host, &name)?;
    // A character without `camera_position` crashes only when the camera turns to it.
    super::loading::require_lists(host, &format!("characters/{name}.json"), &["position"])?;
    let frames = find_frames(host, &data.image).map_err(|thrown| {
        Thrown::exception(format!("{thrown} (the image of characters/{name}.json)"))
    })?;
    this.store_xy(place[0].number(), place[1].number());
    sprite::set_frames(host, this, frames)?;
    if data.scale != 1.0 {
        sprite::scale_by(host, this, data.scale)?;
        sprite::update_hitbox(host, this)?;
    }
    if data.axis_scales != [data.scale; 2] {
        let size = |side, scale: f64| (this.num(side) * scale).trunc().into();
        let [x, y] = data.axis_scales;
        host.invoke(this, "setGraphicSize", &[size("frameWidth", x), size("frameHeight", y)])?;
        sprite::update_hitbox(host, this)?;
    }
    let is_animate = host.has_asset(&format!("images/{}/Animation.json", data.image));
    store_all(
        this,
        [
            ("animateAtlas", is_animate.then(|| host.anonymous([])).into()),
            ("jsonScaleX", data.axis_scales[0].into()),
            ("jsonScaleY", data.axis_scales[1].into()),
            ("jsonAngle", data.angle.into()),
            ("angle", data.angle.into()),
            ("curCharacter", name.into()),
            ("isPlayer", is_player.into()),
            ("imageFile", data.image.as_str().into()),
            ("jsonScale", data.scale.into()),
            ("positionArray", host.floats(&data.position).into()),
            ("cameraPosition", host.floats(&data.camera_position).into()),
            ("healthIcon", data.health_icon.as_str().into()),
            ("singDuration", data.sing_duration.into()),
            ("originalFlipX", data.flip_x.into()),
            ("flipX", (data.flip_x != is_player).into()),
            ("flipY", data.flip_y.into()),
            ("noAntialiasing", data.no_antialiasing.into()),
            (
                "antialiasing",
                (!data.no_antialiasing && host.prefs().flag("globalAntialiasing")).into(),
            ),
            (
                "healthColorArray",
                host.typed_array(Slot::Int, data.healthbar_colors.map(Value::from).into()).into(),
            ),
            ("vocalsFile", data.vocals_file.as_str().into()),
        ],
    );
    data.animations
        .iter()
        .try_for_each(|animation| host.nested(|| add_animation(host, this, animation)))?;
    let misses = ["singLEFTmiss", "singDOWNmiss", "singUPmiss", "singRIGHTmiss"];
    this.store("hasMissAnimations", misses.iter().any(|name| has_offsets(this, name)));
    recalculate_dance(this);
    dance(host, this)
}

/// `getMidpoint`. For a character on an Adobe Animate atlas, it is the position itself.
pub(super) fn middle(host: &Host, this: &Obj) -> Outcome<(f64, f64)> {
    if this.lacks("animateAtlas") { midpoint(host, this) } else { Ok(this.xy()) }
}

pub(super) fn has_offsets(character: &Obj, animation: &str) -> bool {
    character.try_child("animOffsets").is_some_and(|offsets| offsets.entry(animation).is_some())
}

pub(super) fn recalculate_dance(this: &Obj) {
    let suffix = this.text("idleSuffix");
    let alternates = ["danceLeft", "danceRight"]
        .iter()
        .all(|name| has_animation(this, &format!("{name}{suffix}")));
    let beats = match (this.flag("settingCharacterUp"), this.flag("danceIdle"), alternates) {
        (true, _, _) => {
            if alternates {
                1.0
            } else {
                2.0
            }
        }
        (_, false, true) => (this.num("danceEveryNumBeats") / 2.0).max(1.0).round(),
        (_, true, false) => this.num("danceEveryNumBeats") * 2.0,
        _ => this.num("danceEveryNumBeats"),
    };
    store_all(
        this,
        [
            ("danceIdle", alternates.into()),
            ("danceEveryNumBeats", beats.into()),
            ("settingCharacterUp", false.into()),
        ],
    );
}

fn play_with(host: &Host, this: &Obj, arguments: &[Value]) -> Outcome {
    let name = arguments[0].text();
    this.store("specialAnim", false);
    host.invoke(&this.child("animation")?, "play", arguments)?;
    this.store("holdTimer", 0);
    let offsets = this.child("animOffsets")?.entry(&name).unwrap_or_default();
    let offset = |index| offsets.as_object().map_or(0.0, |offsets| offsets.item(index).number());
    sprite::set_point(host, this, "offset", offset(0), offset(1))?;
    match &*name {
        _ if !this.text("curCharacter").starts_with("gf") => {}
        "singLEFT" | "singRIGHT" => this.store("danced", &*name == "singLEFT"),
        "singUP" | "singDOWN" => this.store("danced", !this.flag("danced")),
        _ => {}
    }
    Ok(())
}

pub(super) fn play(host: &Host, this: &Obj, name: &str, force: bool) -> Outcome {
    play_with(host, this, &[name.into(), force.into()])
}

/// An animation that dancing does not interrupt; with `seconds`, for that long.
pub(super) fn play_special(host: &Host, this: &Obj, name: &str, seconds: Option<f64>) -> Outcome {
    play(host, this, name, true)?;
    this.store("specialAnim", true);
    seconds.inspect(|&seconds| this.store("heyTimer", seconds));
    Ok(())
}

pub(super) fn dance(host: &Host, this: &Obj) -> Outcome {
    if ["debugMode", "skipDance", "specialAnim", "voicelining"]
        .into_iter()
        .any(|field| this.flag(field))
    {
        return Ok(());
    }
    let alternates = this.flag("danceIdle");
    this.store("danced", this.flag("danced") != alternates);
    let name = if !alternates {
        "idle"
    } else if this.flag("danced") {
        "danceRight"
    } else {
        "danceLeft"
    };
    let name = format!("{name}{}", this.text("idleSuffix"));
    if alternates || has_animation(this, &name) { play(host, this, &name, false) } else { Ok(()) }
}

pub(super) fn dance_on_beat(host: &Host, game: &Obj, beat: i32) -> Outcome {
    for (who, speed) in [("gf", game.int("gfSpeed")), ("boyfriend", 1), ("dad", 1)] {
        let Some(character) = game.try_child(who) else { continue };
        let period = speed.saturating_mul(character.int("danceEveryNumBeats"));
        let phase = beat.checked_rem(period).ok_or_else(|| {
            host.blame_change(character.id(), &["danceEveryNumBeats"]);
            if speed == 0 {
                host.blame_change(game.id(), &["gfSpeed"]);
            }
            Thrown::exception(format!("Mod by 0 Error: {who} dances every 0 beats"))
        })?;
        let is_free =
            current_animation(&character).is_some_and(|(_, name)| !name.starts_with("sing"));
        if phase == 0 && is_free && !character.flag("stunned") {
            dance(host, &character)?;
        }
    }
    Ok(())
}

/// Seconds that a character holds a singing pose. The player's factor is larger, except in botplay.
pub(super) fn hold_time(host: &Host, character: &Obj, is_played: bool) -> f64 {
    let pitch = host.music().map_or(1.0, |music| music.num("pitch"));
    host.conductor().num("stepCrochet")
        * (if is_played { 0.0025 } else { 0.0011 } / pitch)
        * character.num("singDuration")
}

fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    if let Some((animation, name)) = current_animation(this).filter(|_| !this.flag("debugMode")) {
        let special_is_over = if this.num("heyTimer") > 0.0 {
            let rate = host.game().map_or(1.0, |game| game.num("playbackRate"));
            this.store("heyTimer", (this.num("heyTimer") - elapsed * rate).max(0.0));
            this.num("heyTimer") == 0.0
                && ((this.flag("specialAnim") && &*name == "hey") || &*name == "cheer")
        } else {
            this.flag("specialAnim") && animation.flag("finished")
        };
        if special_is_over {
            this.store("specialAnim", false);
            dance(host, this)?;
        }
        if current_animation(this).is_some_and(|(_, name)| name.starts_with("sing")) {
            this.increase("holdTimer", elapsed);
        }
        if this.num("holdTimer") > 0.0
            && this.num("holdTimer") >= hold_time(host, this, this.flag("isPlayer"))
        {
            dance(host, this)?;
            this.store("holdTimer", 0);
        }
        let looping = current_animation(this)
            .filter(|(it, _)| it.flag("finished"))
            .map(|(_, name)| [&name, "-loop"].concat());
        looping
            .filter(|name| has_animation(this, name))
            .map_or(Ok(()), |name| play(host, this, &name, false))?;
    }
    sprite::update(host, this, elapsed)
}

fn update_boyfriend(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    if let Some((animation, name)) = current_animation(this).filter(|_| !this.flag("debugMode")) {
        this.store(
            "holdTimer",
            if name.starts_with("sing") { this.num("holdTimer") + elapsed } else { 0.0 },
        );
        if animation.flag("finished") && name.ends_with("miss") {
            play_with(host, this, &["idle".into(), true.into(), false.into(), 10.into()])?;
        } else if animation.flag("finished") && &*name == "firstDeath" && this.flag("startedDeath")
        {
            play(host, this, "deathLoop", false)?;
        }
    }
    update(host, this, elapsed)
}

/// Moves a character by its own offset. An opponent who is a `gf` first goes to her spot.
pub(super) fn place(game: &Obj, character: &Obj, may_be_gf: bool) -> Outcome {
    if may_be_gf && character.text("curCharacter").starts_with("gf") {
        character.store_xy(game.num("GF_X"), game.num("GF_Y"));
        character.child("scrollFactor")?.store_xy(0.95, 0.95);
        character.store("danceEveryNumBeats", 2);
    }
    let (x, y) = pair(character, "positionArray")?;
    character.store_xy(character.num("x") + x, character.num("y") + y);
    Ok(())
}

pub(super) fn make(host: &Host, slot: usize, name: &str) -> Outcome<Obj> {
    host.construct(
        if slot == 0 { BOYFRIEND } else { CHARACTER },
        &[0.into(), 0.into(), name.into()],
    )
}

/// A character has a `.lua` or no script, and each file loads once.
pub(super) fn load_script(host: &Host, name: &str) -> Outcome {
    let file = host.files().find(&format!("characters/{name}.lua"));
    let is_new =
        |path: &str| host.scripts(Dialect::Lua).iter().all(|script| script.engine_path != path);
    file.filter(|file| is_new(&file.path))
        .map_or(Ok(()), |file| super::create::load_song_script(host, &file, Dialect::Lua))
}

/// The hidden character that a change to `name` brings on, loaded if need be.
pub(super) fn preload(host: &Host, game: &Obj, slot: usize, name: &str) -> Outcome<Option<Obj>> {
    let Some(&[who, group, cache]) = CHARACTER_FIELDS.get(slot) else { return Ok(None) };
    let cache = game.child(cache)?;
    if cache.entry(name).is_none() && (who != "gf" || !game.lacks("gf")) {
        let character = make(host, slot, name)?;
        cache.set_entry(name, &character);
        host.add(&game.child(group)?, &character)?;
        place(game, &character, who == "dad")?;
        character.store("alpha", HIDDEN_ALPHA);
        load_script(host, name)?;
    }
    Ok(cache.entry(name).and_then(|character| character.as_object().cloned()))
}

pub(super) fn define(classes: &mut Definitions) {
    for (class, field) in [(CHARACTER, "danceEveryNumBeats"), (PLAY_STATE, "gfSpeed")] {
        classes.class(class).setter(field, move |host, this, beats| {
            host.record_change(this, field);
            this.store(field, beats);
            Ok(())
        });
    }
    classes
        .class(CHARACTER)
        .constructor(|host, this, args| load(host, this, args.all(), args.flag(3)))
        .update(update)
        .method("getMidpoint", |host, this, args| {
            let (x, y) = middle(host, this)?;
            let Some(point) = args[0].as_object() else { return host.point(x, y) };
            point.store_xy(x, y);
            Ok(point.clone())
        })
        .method("dance", |host, this, _| dance(host, this))
        .method("playAnim", |host, this, args| play_with(host, this, args.all()))
        .action("recalculateDanceIdle", |_, this, _| recalculate_dance(this))
        .method("addOffset", |host, this, args| {
            this.child("animOffsets").map(|offsets| {
                offsets.set_entry(args.str(0), host.floats(&[args.num(1), args.num(2)]))
            })
        })
        .method("quickAnimAdd", |host, this, args| {
            host.invoke(
                &this.child("animation")?,
                "addByPrefix",
                &[args[0].clone(), args[1].clone(), 24.into(), false.into()],
            )
        });
    classes
        .class(BOYFRIEND)
        .constructor(|host, this, args| load(host, this, args.all(), true))
        .update(update_boyfriend);
    classes
        .class(PLAY_STATE)
        .method("addCharacterToList", |host, this, args| {
            preload(host, this, args.int(1) as usize, args.str(0)).map(drop)
        })
        .method("startCharacterPos", |_, this, args| place(this, &args.object(0)?, args.flag(1)))
        .method("startCharacterLua", |host, _, args| load_script(host, args.str(0)));
}
