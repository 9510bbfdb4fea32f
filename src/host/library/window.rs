//! The application, its window and OpenFL's display list, as stored state on a 1920 x 1080 screen.

use std::cell::RefCell;

use super::signal::SIGNAL;
use crate::catalog;
use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::host::song::store_all;
use crate::host::{Definitions, FLX_G, Host, Obj, Outcome, Value};

const APPLICATION: &str = "lime.app.Application";
const WINDOW: &str = "lime.ui.Window";
const IMAGE: &str = "lime.graphics.Image";
const STAGE: &str = "openfl.display.Stage";
const DESKTOP_WIDTH: f64 = 1920.0;
const DESKTOP_HEIGHT: f64 = 1080.0;
const TITLE: &str = "Friday Night Funkin': Parker Engine";

#[derive(Default)]
struct Children(RefCell<Vec<Obj>>);

impl Host {
    fn application(&self) -> Outcome<Obj> {
        self.get(&self.class(APPLICATION), "current")?.object()
    }

    pub fn window(&self) -> Outcome<Obj> {
        self.get(&self.application()?, "window")?.object()
    }

    pub(super) fn display_stage(&self) -> Outcome<Obj> {
        self.get(&self.window()?, "stage")?.object()
    }
}

fn display(host: &Host) -> Obj {
    let size = [("width", DESKTOP_WIDTH.into()), ("height", DESKTOP_HEIGHT.into())];
    let bounds = host.anonymous([("x", 0.into()), ("y", 0.into())].into_iter().chain(size.clone()));
    let mode = host.anonymous(size.into_iter().chain([("refreshRate", 60.into())]));
    host.anonymous([
        ("id", 0.into()),
        ("dpi", 96.into()),
        ("bounds", bounds.into()),
        ("currentMode", mode.into()),
    ])
}

fn open_window(host: &Host, window: &Obj) -> Outcome {
    window.store_xy((DESKTOP_WIDTH - SCREEN_WIDTH) / 2.0, (DESKTOP_HEIGHT - SCREEN_HEIGHT) / 2.0);
    let display = display(host);
    store_all(
        window,
        [
            ("width", SCREEN_WIDTH.into()),
            ("height", SCREEN_HEIGHT.into()),
            ("title", TITLE.into()),
            ("frameRate", f64::from(host.options.fps).into()),
            ("opacity", 1.into()),
            ("scale", 1.into()),
            ("resizable", true.into()),
            ("visible", true.into()),
            ("displayMode", display.entry("currentMode").into()),
            ("display", display.into()),
        ],
    );
    Ok(())
}

/// `Image.fromFile`, with which mods load a window icon. Null if the file is no image.
fn load_icon(host: &Host, path: &str) -> Outcome<Option<Obj>> {
    let size = host.read_bytes(path).ok().and_then(|bytes| imagesize::blob_size(&bytes).ok());
    let Some(size) = size else { return Ok(None) };
    let image = host.allocate(IMAGE)?;
    store_all(&image, [("width", size.width.into()), ("height", size.height.into())]);
    Ok(Some(image))
}

/// A field that the class also offers through its `get_` method.
fn static_property(
    classes: &mut Definitions,
    class: &'static str,
    getter: &'static str,
    read: fn(&Host) -> Outcome<Value>,
) {
    classes
        .statics(class)
        .method(getter, move |host, _, _| read(host))
        .getter(&getter["get_".len()..], move |host, _| read(host));
}

pub(super) fn define(classes: &mut Definitions) {
    define_window(classes);
    define_display_list(classes);
    const CAPABILITIES: &str = "openfl.system.Capabilities";
    static_property(classes, CAPABILITIES, "get_screenResolutionX", |_| Ok(DESKTOP_WIDTH.into()));
    static_property(classes, CAPABILITIES, "get_screenResolutionY", |_| Ok(DESKTOP_HEIGHT.into()));
    static_property(classes, CAPABILITIES, "get_screenDPI", |_| Ok(72.into()));
    static_property(classes, CAPABILITIES, "get_pixelAspectRatio", |_| Ok(1.into()));
    static_property(classes, CAPABILITIES, "get_language", |_| Ok("en".into()));
    static_property(classes, CAPABILITIES, "get_os", |_| Ok("Windows 10".into()));
    static_property(classes, CAPABILITIES, "get_manufacturer", |_| Ok("OpenFL Windows".into()));
    static_property(classes, CAPABILITIES, "get_cpuArchitecture", |_| Ok("x86".into()));
    static_property(classes, "openfl.Lib", "get_application", |host| {
        Ok(host.application()?.into())
    });
    static_property(classes, FLX_G, "get_stage", |host| Ok(host.display_stage()?.into()));
    static_property(classes, FLX_G, "get_fullscreen", |host| {
        Ok(host.window()?.field("fullscreen"))
    });
    static_property(classes, FLX_G, "get_onMobile", |_| Ok(false.into()));
    classes
        .statics("openfl.Lib")
        .part("current", "openfl.display.Sprite")
        .method("get_current", |host, this, _| host.get(this, "current"))
        .method("getTimer", |host, _, _| Ok((host.read_clock() * 1000.0).floor()));
    classes
        .statics(FLX_G)
        .setter("fullscreen", |host, _, value| host.set(&host.window()?, "fullscreen", value))
        .method("resizeWindow", |host, _, args| host.invoke(&host.window()?, "resize", args.all()));
    classes.statics("Main").part("fpsVar", "backend.obj.FPSCounter");
    classes
        .class("backend.obj.FPSCounter")
        .getter("currentFPS", |host, _| Ok(f64::from(host.options.fps)));
}

fn define_window(classes: &mut Definitions) {
    classes.statics(IMAGE).method("fromFile", |host, _, args| load_icon(host, args.str(0)));
    classes.statics(APPLICATION).part("current", "openfl.display.Application");
    classes
        .class(APPLICATION)
        .part("window", "openfl.display.Window")
        .getter("windows", |host, _| Ok(host.array_of([host.window()?])));
    // Lime's events take listeners as Flixel's signals do. Without a real window none fires.
    for class in [APPLICATION, WINDOW].into_iter().filter_map(catalog::class) {
        for event in class
            .members
            .iter()
            .filter(|member| member.is_field() && member.ty.starts_with("Event<"))
        {
            classes.class(class.path).part(event.name, SIGNAL);
        }
    }
    classes
        .class(WINDOW)
        .init(open_window)
        .part("stage", STAGE)
        .no_effect(&["focus"])
        .getter("application", |host, _| host.application())
        .action("move", |_, this, args| this.store_xy(args.num(0), args.num(1)))
        .action("resize", |_, this, args| {
            store_all(this, [("width", args[0].clone()), ("height", args[1].clone())])
        })
        .action("close", |host, _, _| host.close_game());
}

fn define_display_list(classes: &mut Definitions) {
    classes
        .class("openfl.display.DisplayObject")
        .init(|_, this| {
            store_all(
                this,
                [
                    ("alpha", 1.into()),
                    ("scaleX", 1.into()),
                    ("scaleY", 1.into()),
                    ("visible", true.into()),
                ],
            );
            Ok(())
        })
        .getter("stage", |host, _| host.display_stage());
    classes
        .class(STAGE)
        .getter("window", |host, _| host.window())
        .getter("application", |host, _| host.application())
        .getter("stageWidth", |host, _| Ok(host.window()?.field("width")))
        .getter("stageHeight", |host, _| Ok(host.window()?.field("height")))
        .getter("fullScreenWidth", |_, _| Ok(DESKTOP_WIDTH))
        .getter("fullScreenHeight", |_, _| Ok(DESKTOP_HEIGHT))
        .getter("frameRate", |host, _| Ok(host.window()?.field("frameRate")))
        .setter("frameRate", |host, _, rate| host.set(&host.window()?, "frameRate", rate));
    let children = |parent: &Obj| parent.native_or_default::<Children>();
    let remove = move |parent: &Obj, child: &Obj| {
        children(parent).0.borrow_mut().retain(|known| known != child)
    };
    classes
        .class("openfl.display.DisplayObjectContainer")
        .getter("numChildren", move |_, this| Ok(children(this).0.borrow().len()))
        .method("getChildAt", move |_, this, args| {
            Ok(children(this).0.borrow().get(args.int(0) as usize).cloned())
        })
        .method("contains", move |_, this, args| {
            Ok(children(this).0.borrow().contains(&args.object(0)?))
        })
        .method("removeChild", move |_, this, args| {
            args.object(0).inspect(|child| remove(this, child))
        })
        .method("addChild", move |_, this, args| {
            let child = args.object(0)?;
            remove(this, &child);
            children(this).0.borrow_mut().push(child.clone());
            child.store("parent", this);
            Ok(child)
        });
}
