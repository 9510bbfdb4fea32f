//! Psych's dialogue box. A run has no reader, so the box moves to its next line on a timer.

use super::{Call, Functions, asset, set_point};
use crate::host::{Args, Definitions, Host, Obj, Outcome, PLAY_STATE, Value};
use crate::project::song_path;

const DIALOGUE_BOX: &str = "psych.cutscenes.DialogueBoxPsych";
const SECONDS_PER_LINE: f64 = 0.5;
const CLOSING_SECONDS: f64 = 1.0;

fn parse(host: &Host, path: &str) -> Outcome<Value> {
    host.parse_json(&host.read_file(path)?)
}

fn line_count(dialogue: &Obj) -> Outcome<usize> {
    Ok(dialogue.child("dialogue")?.len())
}

fn start_from_file(host: &Host, call: &Call) -> Outcome<bool> {
    let (game, song) = (host.game()?, host.class(PLAY_STATE).child("SONG")?.text("song"));
    let key = format!("data/{}/{}.json", song_path(&song), call[0]);
    let Some(file) = host.files().find(&key) else {
        call.warn(format_args!("{key} does not exist, so the song goes on without it"));
        return host.invoke(&game, "startAndEnd", &[]).map(|_| false);
    };
    host.note_letter_case(&file);
    let dialogue = parse(host, &file.path)?;
    if line_count(&dialogue.object()?)? == 0 {
        call.warn(format_args!("{key} has no lines, and nothing starts the song"));
        return Ok(false);
    }
    host.invoke(&game, "startDialogue", &[dialogue, call[1].clone()]).map(|_| true)
}

pub(super) fn register(functions: &mut Functions) {
    functions.add("startDialogue", start_from_file);
}

fn start(host: &Host, game: &Obj, args: &Args) -> Outcome<Value> {
    if !game.lacks("psychDialogue") {
        return Ok(Value::Null);
    }
    if line_count(&args.object(0)?)? == 0 {
        return host.invoke(game, "startAndEnd", &[]);
    }
    let dialogue = host.construct(DIALOGUE_BOX, args.all())?;
    let next = if game.flag("endingSong") { "endSong" } else { "startCountdown" };
    let on_finish = Value::function(move |host, _| {
        host.game()?.store("psychDialogue", Value::Null);
        host.invoke(&host.game()?, next, &[])
    });
    dialogue.store("finishThing", on_finish);
    dialogue.store("nextDialogueThing", host.get(game, "startNextDialogue")?);
    dialogue.store("skipDialogueThing", host.get(game, "skipDialogue")?);
    set_point(host, &dialogue, "scrollFactor", 0.0, 0.0)?;
    host.set(&dialogue, "cameras", host.array([game.field("camHUD")]))?;
    game.store("inCutscene", true);
    game.store("psychDialogue", &dialogue);
    host.invoke(game, "add", &[dialogue.into()])
}

/// How long the box has been showing its line, or closing.
#[derive(Default)]
struct Clock(std::cell::Cell<f64>);

fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    let (clock, is_closing) = (this.native_or_default::<Clock>(), this.flag("dialogueEnded"));
    clock.0.set(clock.0.get() + elapsed);
    if clock.0.get() < if is_closing { CLOSING_SECONDS } else { SECONDS_PER_LINE } {
        return Ok(());
    }
    clock.0.set(0.0);
    if is_closing {
        host.notify(this, "finishThing", &[])?;
        return host.invoke(this, "kill", &[]).map(drop);
    }
    if this.num("currentText") < line_count(&this.child("dialogueList")?)? as f64 {
        this.increase("currentText", 1.0);
        return host.notify(this, "nextDialogueThing", &[]);
    }
    this.store("dialogueEnded", true);
    host.music().map_or(Ok(()), |music| {
        host.invoke(&music, "fadeOut", &[CLOSING_SECONDS.into(), 0.into()]).map(drop)
    })
}

pub(super) fn define(classes: &mut Definitions) {
    classes.statics(DIALOGUE_BOX).method("parseDialogue", |host, _, args| parse(host, args.str(0)));
    classes.class(DIALOGUE_BOX).update(update).constructor(|host, this, args| {
        this.store("dialogueList", &args[0]);
        this.store("currentText", 1);
        if args.str(1).is_empty() {
            return Ok(());
        }
        host.invoke(&host.sounds()?, "playMusic", &[asset(host, "music", &args[1])?, 0.into()])?;
        host.invoke(&host.music()?, "fadeIn", &[2.into(), 0.into(), 1.into()]).map(drop)
    });
    classes
        .class(PLAY_STATE)
        .method("startDialogue", start)
        .action("startNextDialogue", |host, this, _| {
            this.increase("dialogueCount", 1.0);
            host.call_on_luas("onNextDialogue", &[this.field("dialogueCount")]);
        })
        .action("skipDialogue", |host, this, _| {
            drop(host.call_on_luas("onSkipDialogue", &[this.field("dialogueCount")]))
        });
}
