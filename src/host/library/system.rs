//! `Sys`, as on a made-up Windows machine. It starts no process and sees nothing of the real one.

use super::disk::GAME_FOLDER;
use crate::host::{Definitions, EPOCH_SECONDS, End, Host, Obj};

const ENVIRONMENT: [(&str, &str); 7] = [
    ("APPDATA", "C:\\Users\\Player\\AppData\\Roaming"),
    ("COMPUTERNAME", "PC"),
    ("OS", "Windows_NT"),
    ("PROCESSOR_ARCHITECTURE", "AMD64"),
    ("TEMP", "C:\\Users\\Player\\AppData\\Local\\Temp"),
    ("USERNAME", "Player"),
    ("USERPROFILE", "C:\\Users\\Player"),
];

/// A map, kept as the state of the class object.
fn environment(host: &Host, class: &Obj) -> Obj {
    let known = class.native::<Obj>().unwrap_or_else(|| {
        let variables = host.map();
        ENVIRONMENT.iter().for_each(|(name, value)| variables.set_entry(name, *value));
        variables.into()
    });
    class.set_native(known.clone());
    Obj::clone(&known)
}

impl Host {
    pub(super) fn close_game(&self) {
        self.finish(End::StateSwitch, "a script closed the game");
    }
}

pub(super) fn define(classes: &mut Definitions) {
    let system = classes.statics("Sys");
    for name in ["executablePath", "programPath"] {
        system.pure(name, |_| format!("{GAME_FOLDER}ParkerEngine.exe"));
    }
    system
        // The console is not on screen, and a wait only stalls the frame.
        .no_effect(&["print", "println", "sleep"])
        .pure("getCwd", |_| GAME_FOLDER)
        .method("systemName", |host, _, _| {
            Ok(if host.is_android() { "Android" } else { "Windows" })
        })
        .method("args", |host, _, _| Ok(host.array([])))
        .method("time", |host, _, _| Ok(EPOCH_SECONDS + host.read_clock()))
        .method("cpuTime", |host, _, _| Ok(host.read_clock()))
        .method("getEnv", |host, this, args| {
            Ok(environment(host, this).entry(&args.str(0).to_uppercase()))
        })
        .action("putEnv", |host, this, args| {
            environment(host, this).set_entry(&args.str(0).to_uppercase(), &args[1])
        })
        .method("environment", |host, this, _| host.invoke(&environment(host, this), "copy", &[]))
        .action("exit", |host, _, _| host.close_game())
        .method("command", |host, _, args| {
            const FAILED: i32 = 1;
            host.not_simulated("Sys.command", args.all(), true);
            Ok(FAILED)
        });
}
