//! `WeekData`, `StageData` and `Song`: the engine's data files, as scripts load them.

use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Thrown, Value};
use crate::project::song_path;

const WEEK_DATA: &str = "backend.game.WeekData";

fn load_weeks(host: &Host, class: &Obj) -> Outcome {
    class.store("weeksList", host.array([]));
    class.store("weeksLoaded", host.map());
    let files = host.files();
    for (root, folder) in
        [("assets".into(), ""), (format!("mods/{}", files.current_mod()), files.current_mod())]
    {
        for entry in files.list(&format!("{root}/weeks")) {
            let Some(name) = entry.name.strip_suffix(".json") else { continue };
            // A broken week file is skipped, since the song may not need it.
            let text = host.read_file(&format!("{root}/weeks/{}", entry.name));
            if let Ok(file @ Value::Object(_)) = text.and_then(|text| host.parse_json(&text)) {
                add_week(host, class, name, file)?.store("folder", folder);
            }
        }
    }
    Ok(())
}

fn add_week(host: &Host, class: &Obj, name: &str, file: Value) -> Outcome<Obj> {
    let week = host.construct(WEEK_DATA, &[file, name.into()])?;
    let loaded = class.child("weeksLoaded")?;
    if loaded.entry(name).is_none() {
        class.child("weeksList")?.push(name);
    }
    loaded.set_entry(name, &week);
    Ok(week)
}

fn has_song(week: &Value, song: &str) -> bool {
    let songs = week.as_object().and_then(|week| week.try_child("songs"));
    songs.is_some_and(|songs| {
        songs.objects().iter().any(|entry| song_path(&entry.item(0).text()) == song)
    })
}

impl Host {
    /// Points `PlayState.storyWeek` at the week that lists a song, or at a new one made for it.
    pub fn enter_week(&self, title: &str) -> Outcome {
        let (class, song) = (self.class(WEEK_DATA), song_path(title));
        let weeks = class.child("weeksLoaded")?.entries();
        let index = weeks.iter().position(|(_, week)| has_song(week, &song));
        if index.is_none() {
            let songs = self.array_of([self.array_of([title, "dad"])]);
            add_week(
                self,
                &class,
                "custom",
                self.anonymous([("songs", songs.into()), ("weekName", title.into())]).into(),
            )?;
        }
        self.class(PLAY_STATE).store("storyWeek", index.unwrap_or(weeks.len()));
        Ok(())
    }
}

fn current_week_name(host: &Host, class: &Obj) -> Outcome<Value> {
    Ok(class.child("weeksList")?.item(host.class(PLAY_STATE).int("storyWeek") as usize))
}

fn load_song(host: &Host, name: &str, folder: &str) -> Outcome<Value> {
    let (files, key) =
        (host.files(), format!("data/{}/{}.json", song_path(folder), song_path(name)));
    let file = files
        .find(&key)
        .ok_or_else(|| Thrown::exception(format!("[file_contents,assets/{key}]")))?;
    let chart = files.chart(&file).map_err(|error| Thrown::exception(error.to_string()))?;
    host.spend(1_000_000).map(|()| host.json_value(&chart.raw()))
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(WEEK_DATA).constructor(|host, this, args| {
        let known = args
            .object(0)?
            .entries()
            .into_iter()
            .filter(|(name, _)| this.shape().member(name).is_some());
        known.into_iter().try_for_each(|(name, value)| host.set(this, &name, value))?;
        host.set(this, "fileName", &args[1])
    });
    classes
        .statics(WEEK_DATA)
        .init(load_weeks)
        // A run has one current mod.
        .no_effect(&["reloadWeekFiles", "setDirectoryFromWeek", "loadTheFirstEnabledMod"])
        .method("getWeekFileName", |host, this, _| current_week_name(host, this))
        .method("getCurrentWeek", |host, this, _| {
            Ok(this.child("weeksLoaded")?.entry(&current_week_name(host, this)?.text()))
        });
    classes.statics("backend.game.StageData").no_effect(&["loadDirectory"]).method(
        "getStageFile",
        |host, _, args| {
            let file = host.files().find(&format!("stages/{}.json", args.str(0)));
            file.map(|file| host.parse_json(&host.read_file(&file.path)?)).transpose()
        },
    );
    classes
        .statics("backend.songs.Song")
        .method("loadFromJson", |host, _, args| load_song(host, args.str(0), args.str(1)))
        .method("parseJSONshit", |host, _, args| {
            let song = host.parse_json(args.str(0))?.object()?.child("song")?;
            song.set_entry("validScore", true);
            Ok(song)
        });
}
