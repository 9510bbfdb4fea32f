//! Death, and the game-over screen, which calls `.lua` scripts only.

use super::{beats, camera, character, conductor, health, pause, score, store_all};
use crate::host::flixel::input::Status;
use crate::host::flixel::{OBJECT, current_animation, default_camera, screen_position, sprite};
use crate::host::{Args, Definitions, End, Host, Obj, Outcome, PLAY_STATE, Value};

const GAME_OVER: &str = "substates.game.GameOverSubstate";

impl Host {
    /// Records the death if the health is gone and only a script's `onGameOver` keeps the game's
    /// own screen away, as a script does that draws its own.
    pub(in crate::host) fn record_held_death(&self) {
        if let Ok(game) = self.game()
            && game.num("health") <= 0.0
            && !(game.flag("practiceMode") || game.flag("isDead"))
        {
            health::record_death(self, &game);
        }
    }
}

/// `doDeathCheck`. Tells whether the player has just died.
pub(super) fn check(host: &Host, game: &Obj, after_miss: bool) -> Outcome<bool> {
    let is_fatal = (after_miss && game.flag("instakillOnMiss")) || game.num("health") <= 0.0;
    if !is_fatal
        || game.flag("practiceMode")
        || game.flag("isDead")
        || score::count_stops(host, "onGameOver") > 0
    {
        return Ok(false);
    }
    let boyfriend = game.child("boyfriend")?;
    boyfriend.store("stunned", true);
    host.class(PLAY_STATE).increase("deathCounter", 1.0);
    store_all(
        game,
        [
            ("paused", true.into()),
            ("persistentUpdate", false.into()),
            ("persistentDraw", false.into()),
        ],
    );
    host.on_vocals(game, "stop")?;
    host.invoke(&host.music()?, "stop", &[])?;
    health::record_death(host, game);
    let ((x, y), own) = (
        screen_position(host, &boyfriend, &Value::Null)?,
        camera::pair(&boyfriend, "positionArray")?,
    );
    let screen = host.construct(GAME_OVER, &[(x - own.0).into(), (y - own.1).into()])?;
    pause::open_substate(host, game, screen.into())?;
    game.store("isDead", true);
    Ok(true)
}

impl Host {
    pub fn finish_in_game_over(&self) {
        let cause = self.death().map(|death| death.to_string());
        self.finish(End::GameOver, cause.unwrap_or_else(|| "a script set `isDead`".into()));
    }
}

fn construct(host: &Host, this: &Obj, args: &Args) -> Outcome {
    let statics = host.class(GAME_OVER);
    host.set_on_luas("inGameOver", true);
    host.conductor().store("songPosition", 0);
    let boyfriend = host.construct(
        character::BOYFRIEND,
        &[args[0].clone(), args[1].clone(), statics.field("characterName")],
    )?;
    character::place(this, &boyfriend, false)?;
    host.add(this, &boyfriend)?;
    host.play_sound(&statics.text("deathSoundName"), 1.0)?;
    conductor::change_bpm(&host.conductor(), 100.0);
    let ((x, y), camera) = (sprite::graphic_midpoint(&boyfriend)?, default_camera(host)?);
    camera.child("scroll")?.store_xy(0.0, 0.0);
    camera.store("target", Value::Null);
    character::play(host, &boyfriend, "firstDeath", false)?;
    let [centre_x, centre_y] = ["width", "height"].map(|side| (camera.num(side) / 2.0).into());
    let target = host.construct(OBJECT, &[centre_x, centre_y, 1.into(), 1.into()])?;
    store_all(
        this,
        [
            ("boyfriend", boyfriend.into()),
            ("camFollow", host.point(x, y)?.into()),
            ("camFollowPos", (&target).into()),
        ],
    );
    host.add(this, &target)
}

fn music_named(host: &Host, field: &'static str) -> Value {
    host.audio(&format!("music/{}.ogg", host.class(GAME_OVER).text(field))).into()
}

fn retry(host: &Host, this: &Obj) -> Outcome {
    if !this.flag("isEnding") {
        this.store("isEnding", true);
        character::play(host, &this.child("boyfriend")?, "deathConfirm", true)?;
        host.invoke(&host.music()?, "stop", &[])?;
        host.invoke(&host.sounds()?, "play", &[music_named(host, "endSoundName")])?;
        host.start_timer(0.7, 1, |host, _| {
            host.invoke(
                &default_camera(host)?,
                "fade",
                &[crate::host::flixel::BLACK.into(), 2.into()],
            )
            .map(drop)
        })?;
        host.call_on_luas("onGameOverConfirm", &[true.into()]);
    }
    Ok(())
}

fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    beats::update_music_beat_state(host, this, elapsed)?;
    host.call_on_luas("onUpdate", &[elapsed.into()]);
    if this.flag("updateCamera") {
        camera::follow(this, elapsed * 0.6)?;
    }
    if host.control("accept", Status::JustPressed) {
        retry(host, this)?;
    }
    if host.control("back", Status::JustPressed) {
        host.finish_in_game_over();
        host.call_on_luas("onGameOverConfirm", &[false.into()]);
    }
    let boyfriend = this.child("boyfriend")?;
    if let Some((dying, _)) =
        current_animation(&boyfriend).filter(|(_, name)| &**name == "firstDeath")
    {
        if dying.int("curFrame") >= 12 && !this.flag("updateCamera") {
            this.store("updateCamera", true);
            host.invoke(
                &default_camera(host)?,
                "follow",
                &[this.field("camFollowPos"), Value::Null, 1.into()],
            )?;
        }
        if dying.flag("finished") && !boyfriend.flag("startedDeath") {
            boyfriend.store("startedDeath", true);
            host.invoke(&host.sounds()?, "playMusic", &[music_named(host, "loopSoundName")])?;
        }
    }
    host.music()
        .ok()
        .filter(|music| music.flag("playing"))
        .inspect(|music| host.conductor().store("songPosition", music.field("time")));
    host.call_on_luas("onUpdatePost", &[elapsed.into()]);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("doDeathCheck", |host, this, args| check(host, this, args.flag(0)));
    classes
        .class(GAME_OVER)
        .constructor(construct)
        .update(update)
        .method("endBullshit", |host, this, _| retry(host, this))
        .action("create", |host, this, _| {
            host.class(GAME_OVER).store("instance", this);
            host.call_on_luas("onGameOverStart", &[]);
        });
}
