//! `FlxTypeText`, which shows its text letter by letter. It makes no sound and never erases.

use super::text;
use crate::host::{Args, Definitions, Host, Obj, Outcome};

fn letter_count(this: &Obj) -> f64 {
    this.text("_finalText").chars().count() as f64
}

fn reset(host: &Host, this: &Obj, full_text: &str) -> Outcome {
    this.store("_finalText", full_text);
    this.store("_length", 0);
    this.store("_typing", false);
    this.store("paused", false);
    host.set(this, "text", this.field("prefix"))
}

fn start(_: &Host, this: &Obj, args: &Args) {
    for (field, index) in [("delay", 0), ("autoErase", 2), ("skipKeys", 3), ("completeCallback", 4)]
    {
        if !args[index].is_null() {
            this.store(field, &args[index]);
        }
    }
    if args.flag(1) {
        this.store("_length", 0);
    }
    this.store("_typing", true);
    this.store("paused", false);
}

fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    let (total, delay) = (letter_count(this), this.num("delay").max(f64::EPSILON));
    if this.flag("_typing") && !this.flag("paused") {
        let waited = this.num("_timer") + elapsed;
        this.store("_length", (this.num("_length") + (waited / delay).floor()).min(total));
        this.store("_timer", waited % delay);
    }
    let typed: String =
        this.text("_finalText").chars().take(this.num("_length") as usize).collect();
    let shown = format!("{}{typed}", this.text("prefix"));
    if *shown != *this.text("text") {
        host.set(this, "text", shown)?;
        if this.flag("_typing") && this.num("_length") >= total {
            this.store("_typing", false);
            this.store("_timer", 0);
            host.notify(this, "completeCallback", &[])?;
        }
    }
    text::update(host, this, elapsed)
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class("flixel.addons.text.FlxTypeText")
        .constructor(|host, this, args| {
            this.store_xy(args.num(0), args.num(1));
            host.set(this, "fieldWidth", &args[2])?;
            host.set(this, "size", &args[4])?;
            reset(host, this, args.str(3))
        })
        .update(update)
        .action("start", start)
        .method("resetText", |host, this, args| reset(host, this, args.str(0)))
        .action("skip", |_, this, _| {
            if this.flag("_typing") {
                this.store("_length", letter_count(this));
            }
        });
}
