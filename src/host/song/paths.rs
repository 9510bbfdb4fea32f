//! `Paths`: where the engine looks for a mod's files.

use crate::host::{Definitions, Host, Obj, Outcome, Thrown, Value};
use crate::project::song_path;

const PATHS: &str = "backend.Paths";

impl Host {
    /// `Paths.modFolders`: the first hit in the mods, or else a path in the `mods` folder.
    pub fn mod_path(&self, key: &str) -> String {
        let found = self.files().find_in_mods(key).inspect(|file| self.note_letter_case(file));
        found.map_or_else(|| format!("mods/{key}"), |file| file.path)
    }

    pub fn has_asset(&self, key: &str) -> bool {
        self.files().find_asset(key).is_some() || self.files().has_base_asset(key)
    }

    /// The path in the mods if there is one, or else the one in `assets`.
    fn asset_path(&self, key: &str) -> String {
        self.files().find_in_mods(key).map_or_else(|| format!("assets/{key}"), |file| file.path)
    }

    fn audio_or_warning(&self, folder: &str, name: &str) -> Option<Obj> {
        let key = format!("{folder}/{name}.ogg");
        self.audio(&key).or_else(|| {
            self.warn(format!("{key} does not exist"));
            None
        })
    }

    /// Through `sys`, so that what a script wrote in memory is seen.
    fn content_at(&self, path: &str) -> Outcome<Value> {
        match self.invoke(&self.class("sys.FileSystem"), "exists", &[path.into()])?.flag() {
            true => self.invoke(&self.class("sys.io.File"), "getContent", &[path.into()]),
            false => Ok(Value::Null),
        }
    }
}

fn define_names(classes: &mut Definitions) {
    let paths = classes.statics(PATHS);
    for (name, folder, extension) in [
        ("txt", "data/", ".txt"),
        ("xml", "data/", ".xml"),
        ("json", "data/", ".json"),
        ("shaderFragment", "shaders/", ".frag"),
        ("shaderVertex", "shaders/", ".vert"),
        ("lua", "", ".lua"),
        ("file", "", ""),
        ("getPath", "", ""),
        ("getPreloadPath", "", ""),
    ] {
        paths.method(name, move |_, _, args| {
            Ok(format!("assets/{folder}{}{extension}", args.str(0)))
        });
    }
    for (name, folder, extension) in [
        ("modFolders", "", ""),
        ("modsFont", "fonts/", ""),
        ("modsJson", "data/", ".json"),
        ("modsVideo", "videos/", ".mp4"),
        ("modsImages", "images/", ".png"),
        ("modsXml", "images/", ".xml"),
        ("modsJsons", "images/", ".json"),
        ("modsTxt", "images/", ".txt"),
        ("modsShaderFragment", "shaders/", ".frag"),
        ("modsShaderVertex", "shaders/", ".vert"),
    ] {
        paths.method(name, move |host, _, args| {
            Ok(host.mod_path(&format!("{folder}{}{extension}", args.str(0))))
        });
    }
    paths
        .method("mods", |_, _, args| Ok(format!("mods/{}", args.str(0))))
        .method("modsSounds", |host, _, args| {
            Ok(host.mod_path(&format!("{}/{}.ogg", args.str(0), args.str(1))))
        })
        .method(
            "video",
            |host, _, args| Ok(host.asset_path(&format!("videos/{}.mp4", args.str(0)))),
        )
        .method("font", |host, _, args| {
            let name = args.str(0);
            Ok(host.files().font_path(name).unwrap_or(format!("assets/fonts/{name}")))
        })
        // The game gives the family name; the path stands for it here, and is what a screenshot needs.
        .method("fontName", |host, _, args| {
            Ok(host.files().font_path(args.str(0)).map_or(args[0].clone(), Into::into))
        })
        .method("formatToSongPath", |_, _, args| Ok(song_path(args.str(0))));
}

pub(super) fn define(classes: &mut Definitions) {
    define_names(classes);
    let paths = classes.statics(PATHS);
    for (name, folder) in [("sound", "sounds"), ("music", "music")] {
        paths.method(name, move |host, _, args| Ok(host.audio_or_warning(folder, args.str(0))));
    }
    for (name, extension) in [("getSparrowAtlas", "xml"), ("getPackerAtlas", "txt")] {
        paths.method(name, move |host, _, args| host.atlas(args.str(0), extension));
    }
    for (name, extension) in [("getXMLAtlas", "xml"), ("getJSONAtlas", "json")] {
        paths.method(name, move |host, _, args| host.texture_packer_atlas(args.str(0), extension));
    }
    for (name, extension) in [("getShaderFragment", "frag"), ("getShaderVertex", "vert")] {
        paths.method(name, move |host, _, args| {
            host.content_at(&host.asset_path(&format!("shaders/{}.{extension}", args.str(0))))
        });
    }
    paths
        .init(|host, this| {
            this.store("currentModDirectory", host.files().current_mod());
            Ok(())
        })
        .no_effect(&["clearUnusedMemory", "clearStoredMemory", "excludeAsset", "gc", "compress"])
        .action("setCurrentLevel", |_, this, args| this.store("currentLevel", args.str(0).to_lowercase()))
        .method("getGlobalMods", |_, this, _| Ok(this.field("globalMods")))
        .method("image", |host, _, args| Ok(host.image(args.str(0))))
        .method("returnSound", |host, _, args| Ok(host.audio_or_warning(args.str(0), args.str(1))))
        .method("soundRandom", |host, _, args| {
            let random = host.get(&host.class(crate::host::FLX_G), "random")?.object()?;
            let number = host.invoke(&random, "int", &args.all()[1..3])?;
            Ok(host.audio_or_warning("sounds", &format!("{}{number}", args.str(0))))
        })
        .method("inst", |host, _, args| Ok(host.audio(&format!("songs/{}/Inst.ogg", song_path(args.str(0))))))
        .method("voices", |host, _, args| {
            let suffix = args[2].as_str().map_or(String::new(), |postfix| format!("-{postfix}"));
            Ok(host.audio(&format!("songs/{}/Voices{suffix}.ogg", song_path(args.str(0)))))
        })
        .method("fileExists", |host, _, args| Ok(host.has_asset(args.str(0))))
        .method("exists", |host, _, args| host.invoke(&host.class("sys.FileSystem"), "exists", &args.all()[..1]))
        .method("getContent", |host, _, args| host.content_at(args.str(0)))
        .method("getTextFromFile", |host, _, args| {
            let key = args.str(0);
            let in_mods = if args.flag(1) { Value::Null } else { host.content_at(&host.mod_path(key))? };
            let text = if in_mods.is_null() { host.content_at(&format!("assets/{key}"))? } else { in_mods };
            let missing = || Thrown::exception(format!("[lime.utils.Assets] ERROR: There is no TEXT asset with an ID of \"assets/{key}\""));
            if text.is_null() { Err(missing()) } else { Ok(text) }
        });
}
