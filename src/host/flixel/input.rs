//! The keyboard, the mouse and the player's controls.

use std::cell::RefCell;

use super::{SCREEN_HEIGHT, SCREEN_WIDTH, camera};
use crate::catalog;
use crate::host::{Definitions, FLX_G, Host, Obj, Outcome, Value};

const KEY_LIST: &str = "flixel.input.keyboard.FlxKeyList";
const CONTROLS: &str = "backend.player.Controls";
pub const MOUSE_BUTTONS: [&str; 3] = ["MOUSE_LEFT", "MOUSE_RIGHT", "MOUSE_MIDDLE"];

/// Flixel's `FlxInputState`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    JustReleased = -1,
    Released = 0,
    Pressed = 1,
    JustPressed = 2,
}

const STATUS_FIELDS: [(&str, Status); 4] = [
    ("justReleased", Status::JustReleased),
    ("released", Status::Released),
    ("pressed", Status::Pressed),
    ("justPressed", Status::JustPressed),
];

/// Keys and mouse buttons by name. Any that is not listed is released.
#[derive(Default)]
pub struct Buttons(RefCell<Vec<(&'static str, Status)>>);

impl Buttons {
    pub fn set(&self, name: &'static str, down: bool) {
        if self.is(name, Status::Pressed) != down {
            let mut buttons = self.0.borrow_mut();
            buttons.retain(|(known, _)| *known != name);
            buttons.push((name, if down { Status::JustPressed } else { Status::JustReleased }));
        }
    }

    pub fn is(&self, name: &str, wanted: Status) -> bool {
        let buttons = self.0.borrow();
        let status = buttons
            .iter()
            .find(|(known, _)| *known == name)
            .map_or(Status::Released, |(_, status)| *status);
        match wanted {
            Status::Pressed => matches!(status, Status::Pressed | Status::JustPressed),
            Status::Released => matches!(status, Status::Released | Status::JustReleased),
            _ => status == wanted,
        }
    }

    /// The keys, not mouse buttons, that have a status.
    pub fn keys(&self, status: Status) -> Vec<&'static str> {
        let names: Vec<_> = self.0.borrow().iter().map(|(name, _)| *name).collect();
        names
            .into_iter()
            .filter(|name| !MOUSE_BUTTONS.contains(name) && self.is(name, status))
            .collect()
    }

    /// Whether a key or button went down or up since the last frame.
    pub fn have_changed(&self) -> bool {
        self.0.borrow().iter().any(|(_, status)| *status != Status::Pressed)
    }

    pub(super) fn end_frame(&self) {
        let mut buttons = self.0.borrow_mut();
        buttons.retain(|(_, status)| *status != Status::JustReleased);
        buttons.iter_mut().for_each(|(_, status)| *status = Status::Pressed);
    }
}

/// The keys that scripts ask about, so that a run can press the one that a script waits for.
#[derive(Default)]
pub struct Polled(pub RefCell<Vec<&'static str>>);

impl Host {
    pub fn buttons(&self) -> std::rc::Rc<Buttons> {
        self.state()
    }

    pub fn move_pointer(&self, (x, y): (f64, f64)) {
        if let Ok(Value::Object(mouse)) = self.get(&self.class(FLX_G), "mouse") {
            mouse.store("_globalScreenX", x.floor());
            mouse.store("_globalScreenY", y.floor());
        }
    }

    fn poll(&self, name: &'static str, status: Status) -> bool {
        let polled = self.state::<Polled>();
        if self.current_script().is_some() && !polled.0.borrow().contains(&name) {
            polled.0.borrow_mut().push(name);
        }
        self.buttons().is(name, status)
    }

    /// The keys that `ClientPrefs.keyBinds` gives an action such as `note_left`.
    pub fn keys_for(&self, action: &str) -> Vec<&'static str> {
        let codes = self
            .prefs()
            .try_child("keyBinds")
            .and_then(|binds| binds.entry(action))
            .unwrap_or_default();
        codes
            .as_object()
            .map_or_else(Vec::new, |codes| codes.items().iter().filter_map(key_name).collect())
    }

    /// Whether any key of an action has a status.
    pub fn control(&self, action: &str, status: Status) -> bool {
        let is_idle = self.buttons().0.borrow().is_empty() && self.current_script().is_none();
        !is_idle
            && self.keys_for(action).into_iter().filter(|key| self.poll(key, status)).count() > 0
    }
}

/// The name of a `FlxKey`, from its code or from the name itself.
fn key_name(key: &Value) -> Option<&'static str> {
    let found = match (key.as_str(), key.int()) {
        (Some(given), _) => catalog::keys().find(|(name, _)| given.eq_ignore_ascii_case(name)),
        (None, given) => catalog::keys().find(|&(_, code)| code == given),
    };
    found.map(|(name, _)| name)
}

fn define_keyboard(classes: &mut Definitions) {
    let status_of = |list: &Obj| {
        STATUS_FIELDS
            .into_iter()
            .map(|(_, s)| s)
            .find(|s| *s as i32 == list.int("status"))
            .unwrap_or(Status::Released)
    };
    for (name, _) in catalog::keys() {
        classes
            .class(KEY_LIST)
            .getter(name, move |host, this| Ok(host.poll(name, status_of(this))));
    }
    classes
        .class(KEY_LIST)
        .getter("ANY", move |host, this| {
            Ok(host.poll("SPACE", status_of(this))
                || !host.buttons().keys(status_of(this)).is_empty())
        })
        .getter("NONE", move |host, this| Ok(host.buttons().keys(status_of(this)).is_empty()));
    let keyboard = classes.class("flixel.input.keyboard.FlxKeyboard");
    for (any, first, status) in [
        ("anyPressed", "firstPressed", Status::Pressed),
        ("anyJustPressed", "firstJustPressed", Status::JustPressed),
        ("anyJustReleased", "firstJustReleased", Status::JustReleased),
    ] {
        keyboard.method(any, move |host, _, args| {
            Ok(args
                .object(0)?
                .items()
                .iter()
                .filter_map(key_name)
                .any(|key| host.poll(key, status)))
        });
        keyboard.method(first, move |host, _, _| {
            let keys = host.buttons().keys(status);
            Ok(catalog::keys().find(|(name, _)| keys.contains(name)).map_or(-1, |(_, code)| code))
        });
    }
    keyboard
        .init(|host, this| {
            STATUS_FIELDS.into_iter().try_for_each(|(field, status)| {
                let list = host.allocate(KEY_LIST)?;
                list.store("status", status as i32);
                this.store(field, list);
                Ok(())
            })
        })
        .no_effect(&["reset"])
        .method("checkStatus", |host, _, args| {
            let status =
                STATUS_FIELDS.into_iter().find(|(_, status)| *status as i32 == args.int(1));
            Ok(key_name(&args[0])
                .zip(status)
                .is_some_and(|(key, (_, status))| host.poll(key, status)))
        });
}

/// Where the pointer is on a camera, scrolled or not.
fn pointer(host: &Host, mouse: &Obj, camera: &Value, scrolled: bool) -> Outcome<(f64, f64)> {
    let camera = camera.object().or_else(|_| camera::default_camera(host))?;
    let ([left, top, ..], zoom) = (camera::view_margins(&camera), camera.num("zoom"));
    let scroll = if scrolled { camera.child("scroll")?.xy() } else { (0.0, 0.0) };
    let along = |field, axis| (mouse.num(field) - camera.num(axis)) / zoom;
    Ok((
        along("_globalScreenX", "x") + left + scroll.0,
        along("_globalScreenY", "y") + top + scroll.1,
    ))
}

fn define_mouse(classes: &mut Definitions) {
    let mouse = classes.class("flixel.input.mouse.FlxMouse");
    let fields = [
        ["justReleased", "released", "pressed", "justPressed"],
        ["justReleasedRight", "releasedRight", "pressedRight", "justPressedRight"],
        ["justReleasedMiddle", "releasedMiddle", "pressedMiddle", "justPressedMiddle"],
    ];
    for (button, fields) in MOUSE_BUTTONS.into_iter().zip(fields) {
        for (field, (_, status)) in fields.into_iter().zip(STATUS_FIELDS) {
            mouse.getter(field, move |host, _| Ok(host.poll(button, status)));
        }
    }
    for (x, y, method, scrolled) in
        [("x", "y", "getWorldPosition", true), ("screenX", "screenY", "getScreenPosition", false)]
    {
        mouse
            .getter(x, move |host, this| Ok(pointer(host, this, &Value::Null, scrolled)?.0.trunc()))
            .getter(y, move |host, this| Ok(pointer(host, this, &Value::Null, scrolled)?.1.trunc()))
            .method(method, move |host, this, args| {
                host.result_point(&args[1], pointer(host, this, &args[0], scrolled)?)
            });
    }
    mouse
        .init(|_, this| {
            this.store("visible", false);
            this.store("_globalScreenX", SCREEN_WIDTH / 2.0);
            this.store("_globalScreenY", SCREEN_HEIGHT / 2.0);
            Ok(())
        })
        .no_effect(&["load", "unload", "reset"])
        .method("overlaps", |host, this, args| {
            let (x, y) = pointer(host, this, &args[1], true)?;
            host.invoke(&args.object(0)?, "overlapsPoint", &[host.point(x, y)?.into()])
        });
}

fn define_controls(classes: &mut Definitions) {
    let members = catalog::class(CONTROLS).into_iter().flat_map(|class| &class.members);
    for member in
        members.filter(|member| member.is_field() && member.name.starts_with(char::is_uppercase))
    {
        let (action, status) = match member.name.rsplit_once('_') {
            Some((action, "P")) => (action, Status::JustPressed),
            Some((action, "R")) => (action, Status::JustReleased),
            None if member.name != "SPACE" => (member.name, Status::JustPressed),
            _ => (member.name, Status::Pressed),
        };
        let action = action.to_lowercase();
        classes.class(CONTROLS).getter(member.name, move |host, _| {
            Ok(if action == "space" {
                host.poll("SPACE", status)
            } else {
                host.control(&action, status)
            })
        });
    }
    for state in ["backend.MusicBeatState", "backend.MusicBeatSubstate"] {
        classes.class(state).part("controls", CONTROLS);
    }
}

pub(super) fn define(classes: &mut Definitions) {
    define_keyboard(classes);
    define_mouse(classes);
    define_controls(classes);
    classes
        .statics(FLX_G)
        .part("keys", "flixel.input.keyboard.FlxKeyboard")
        .part("mouse", "flixel.input.mouse.FlxMouse");
    // No gamepad is plugged in.
    let gamepads = classes.class("flixel.input.gamepad.FlxGamepadManager");
    gamepads.no_effect(&["getByID", "getFirstActiveGamepad"]);
    for name in ["anyPressed", "anyJustPressed", "anyJustReleased", "anyButton", "anyInput"] {
        gamepads.method(name, |_, _, _| Ok(false));
    }
}
