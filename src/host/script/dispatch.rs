//! Loading a song's scripts, and sending them callbacks and globals.

use std::rc::Rc;

use super::{NameHash, Script, ScriptSource, is_dispatchable, lscript_globals};
use crate::catalog::Dialect;
use crate::host::log::{Location, MessageKind};
use crate::host::{Host, Obj, Outcome, Value};
use crate::project::{Error, File};
use crate::source;
use crate::source::ShowPath;

pub const STOP: &str = "FUNC_STOP";
pub const CONTINUE: &str = "FUNC_CONT";
pub const STOP_LUA: &str = "##PSYCHLUA_FUNCTIONSTOPLUA";

/// `Function_Stop` from one of these holds the song until a script lets it go on.
const HOLDING_CALLBACKS: [&str; 2] = ["onStartCountdown", "onEndSong"];

#[derive(Default)]
struct HeldBy(std::cell::RefCell<Option<String>>);

/// Options for sending a callback to all scripts of a dialect.
#[derive(Clone, Copy, Default)]
pub struct Broadcast<'a> {
    /// `Function_StopLua` keeps the callback from the remaining `.lua` files, and `Function_Stop` from the remaining `.lscript` files.
    pub honours_stops: bool,
    /// Script names to leave out.
    pub exclusions: &'a [Value],
}

impl Broadcast<'_> {
    pub const HONOURING_STOPS: Self = Self { honours_stops: true, exclusions: &[] };
}

impl ScriptSource {
    /// Reads a file. If it cannot be read, the run reports that and goes on without it.
    pub fn read(host: &Host, file: &File, dialect: Dialect) -> Option<Self> {
        let shown_path = file.disk_path().map_or(file.path.clone(), |path| path.shown());
        let location = Location { script: Some(shown_path.clone()), line: None };
        host.note_letter_case(file);
        let bytes = file.read_script().map_err(|Error { cause, .. }| {
            host.report(
                MessageKind::Error,
                location,
                format!("Failed to read script at {}: {cause}", file.path),
            );
        });
        let bytes = source::engine_text(&bytes.ok()?).as_bytes().to_vec();
        Some(Self { dialect, shown_path, engine_path: file.path.clone(), bytes })
    }
}

impl Host {
    fn script_list(&self, dialect: Dialect) -> Outcome<Obj> {
        self.game()?.child(if dialect == Dialect::Lua { "luaArray" } else { "lscriptArray" })
    }

    /// The script that last held back the countdown or the song's end.
    pub fn held_by(&self) -> Option<String> {
        self.state::<HeldBy>().0.borrow().clone()
    }

    /// The song's scripts of one dialect, in load order.
    pub fn scripts(&self, dialect: Dialect) -> Vec<Rc<Script>> {
        let list = self.script_list(dialect).map(|list| list.objects()).unwrap_or_default();
        list.iter().filter_map(Script::of).collect()
    }

    /// Runs a script's body and `onCreate`, and adds it to the song's list: a `.lscript` before they run, a `.lua` after.
    pub fn load_script(&self, file: &File, dialect: Dialect) -> Outcome {
        let Some(source) = ScriptSource::read(self, file, dialect) else { return Ok(()) };
        let script = Script::new(self, source, false)?;
        if dialect == Dialect::LScript {
            self.script_list(dialect)?.push(&script.object);
            lscript_globals::push_song_globals(self)?;
        }
        script.run_body(self);
        script.call(self, "onCreate", &[]);
        match dialect {
            Dialect::Lua => self.script_list(dialect)?.push(&script.object),
            Dialect::LScript => script.set_parent(self, &self.game()?)?,
        }
        Ok(())
    }

    /// The last result that is not `Function_Continue`, or null.
    pub fn broadcast(
        &self,
        dialect: Dialect,
        name: &str,
        arguments: &[Value],
        how: Broadcast,
    ) -> Value {
        let Ok(list) = self.script_list(dialect) else { return Value::Null };
        let stop = if dialect == Dialect::Lua { STOP_LUA } else { STOP };
        let (mut result, hash) = (Value::Null, NameHash::of(name));
        // A name that the dialect refuses is an error in every script, so then none is skipped.
        let may_skip = list.len() > 0 && is_dispatchable(dialect, name);
        // By index, because a callback may load or remove scripts.
        let in_order = || {
            let indices = (0..).take_while(|&index| index < list.len());
            indices.filter_map(|index| list.item(index).as_object().and_then(Script::of))
        };
        let last = &self.options.called_last;
        let is_last = |script: &Rc<Script>| {
            last.iter().any(|path| path.eq_ignore_ascii_case(&script.engine_path))
        };
        let late = in_order().take(if last.is_empty() { 0 } else { usize::MAX }).filter(is_last);
        for script in in_order().filter(|script| !is_last(script)).chain(late) {
            if may_skip && !script.used_names.has(hash) {
                continue;
            }
            let is_excluded =
                how.exclusions.iter().any(|name| *name == script.object.field("scriptName"));
            if script.is_paused() || is_excluded {
                continue;
            }
            let returned = script.call(self, name, arguments);
            if returned.as_str() == Some(STOP) && HOLDING_CALLBACKS.contains(&name) {
                self.state::<HeldBy>().0.replace(Some(script.shown_path.clone()));
            }
            match returned {
                value if how.honours_stops && value.as_str() == Some(stop) => break,
                Value::Number(early) if name == "eventEarlyTrigger" && early.get() != 0.0 => {
                    let text = "the game ignores a number that eventEarlyTrigger returns; return it as a string, such as '500'";
                    self.report(
                        MessageKind::Warning,
                        Location { script: Some(script.shown_path.clone()), line: None },
                        text.into(),
                    );
                }
                // The engine keeps a result if it is `!= Function_Continue`, which is a string.
                Value::Null => {}
                value if !value.differs_from(&CONTINUE.into()) => {}
                value => result = value,
            }
        }
        result
    }

    pub fn call_on_luas(&self, name: &str, arguments: &[Value]) -> Value {
        self.broadcast(Dialect::Lua, name, arguments, Broadcast::default())
    }

    pub fn call_on_lscripts(&self, name: &str, arguments: &[Value]) -> Value {
        self.broadcast(Dialect::LScript, name, arguments, Broadcast::default())
    }

    /// Every `.lua`, then every `.lscript`.
    pub fn call_on_all(&self, name: &str, arguments: &[Value]) {
        self.call_on_luas(name, arguments);
        self.call_on_lscripts(name, arguments);
    }

    pub fn set_on(&self, dialect: Dialect, name: &str, value: impl Into<Value>) {
        let value = value.into();
        let Ok(list) = self.script_list(dialect) else { return };
        let scripts =
            (0..list.len()).filter_map(|index| list.item(index).as_object().and_then(Script::of));
        // Nothing but its own code can read a global of a .lua.
        let hash = NameHash::of(name);
        let may_read =
            |script: &Rc<Script>| dialect == Dialect::LScript || script.used_names.has(hash);
        scripts.filter(may_read).for_each(|script| script.set(self, name, &value));
    }

    pub fn set_on_luas(&self, name: &str, value: impl Into<Value>) {
        self.set_on(Dialect::Lua, name, value);
    }

    /// Pauses or resumes the scripts that have `tag` as name or file name, and tells whether there are any.
    pub fn set_script_paused(&self, tag: &str, paused: bool) -> bool {
        let scripts = [Dialect::Lua, Dialect::LScript].into_iter().flat_map(|d| self.scripts(d));
        let matching: Vec<_> = scripts.filter(|script| script.matches_tag(tag)).collect();
        matching.iter().for_each(|script| script.object.store("paused", paused));
        !matching.is_empty()
    }

    /// Warns of a file that was found only because Windows ignores letter case.
    pub fn note_letter_case(&self, file: &File) {
        if file.case_differs {
            self.warn(format!(
                "{} is asked for in another letter case, so Android will not find it",
                file.path
            ));
        }
    }
}

impl Script {
    pub fn matches_tag(&self, tag: &str) -> bool {
        let file_name = self.engine_path.rsplit('/').next().unwrap_or_default();
        &*self.object.text("scriptName") == tag
            || file_name.rsplit_once('.').is_some_and(|(stem, _)| stem == tag)
    }
}
