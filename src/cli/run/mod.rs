//! `lscriptc run`.

mod choose;
mod fold;
mod inputs;
mod lower;
mod output;
pub(super) mod pictures;
mod scene;

use std::path::PathBuf;

use anyhow::bail;

use super::{Exit, Format, note, print};
use crate::host::{
    MessageKind, Options, Platform, Play, Preference, Report, Session, Time, can_watch,
};
use crate::render::listing::Listing;
use crate::source::{self, ShowPath};

const EXAMPLES: &str = "\
Examples:
  lscriptc run mods/MyMod --song low-tide --difficulty hard
  lscriptc run mods/MyMod/stages/pier.lua --seconds 20 --print dad.x
  lscriptc run mods/MyMod --seconds 1:20 --scene 1:20
  lscriptc run song.lscript --play miss --set downscroll=true
  lscriptc run mods/MyMod --screenshot 12=stage.png --report run.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A script, a song's folder, a mod or a zip file
    #[arg(value_parser = super::typed::one_path())]
    path: PathBuf,
    /// The song to play [default: the one that the script belongs to, or the mod's first]
    #[arg(long, value_name = "NAME")]
    song: Option<String>,
    /// [default: normal, or the first that the song has]
    #[arg(long, value_name = "D")]
    difficulty: Option<String>,
    /// Play this chart
    #[arg(long, value_name = "FILE", conflicts_with = "song", value_parser = super::typed::one_path())]
    chart: Option<PathBuf>,
    /// Run the script in states/ that replaces this menu, for 10 seconds unless --seconds is given
    #[arg(long, value_name = "NAME", conflicts_with_all = ["song", "chart", "difficulty"])]
    state: Option<String>,
    /// An installed game, for its assets and global mods
    #[arg(long, value_name = "DIR", value_parser = super::typed::one_path())]
    game: Option<PathBuf>,
    /// Load no script but the one named
    #[arg(long)]
    alone: bool,
    /// Migrate the scripts in memory, and play the result
    #[arg(long)]
    lower: bool,
    /// Stop at this time: 80 counts seconds from the first frame, and 1:20 is the song's time
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    seconds: Option<Time>,
    /// Frames in a second
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1000))]
    fps: u32,
    /// Seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Who plays the notes [default: perfect]
    #[arg(long, value_enum)]
    play: Option<Play>,
    /// Timed keys, one a line: `4.5 SPACE`, `1:20 SPACE`, or `6 LEFT 0.5` to hold it
    #[arg(long, value_name = "FILE", value_parser = super::typed::one_path())]
    inputs: Option<PathBuf>,
    /// Change a preference or gameplay setting, such as downscroll=true
    #[arg(long = "set", value_name = "PREF=VALUE")]
    preferences: Vec<Preference>,
    /// The build of the game to simulate
    #[arg(long, value_enum, default_value_t = Platform::Windows)]
    platform: Platform,
    /// Play in story mode
    #[arg(long)]
    story: bool,
    /// Show a value whenever it changes, and the line that changed it: `health`, `lamp.x`, `playerStrums.members[0].x`
    #[arg(long = "print", value_name = "EXPR")]
    watched: Vec<String>,
    #[command(flatten)]
    pictures: pictures::Requests,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Arguments {
    fn options(&self) -> anyhow::Result<Options> {
        for expression in &self.watched {
            if !can_watch(expression) {
                bail!(
                    "--print {expression}: this is not a Luau expression, nor a path such as dad.x"
                );
            }
        }
        Ok(Options {
            fps: self.fps,
            seed: self.seed,
            play: self.play.unwrap_or_default(),
            inputs: self.inputs.as_deref().map(inputs::read).transpose()?.unwrap_or_default(),
            preferences: self.preferences.clone(),
            story: self.story,
            platform: self.platform,
            watched: self.watched.clone(),
            keeps_history: self.pictures.lists_scenes(),
            ..Options::default().until(self.seconds)
        })
    }
}

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    scenes: &'a [Listing],
}

pub fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    let mut archives = super::archive::Archives::default();
    let arguments = &Arguments { path: archives.unpack(&arguments.path)?, ..arguments };
    let options = arguments.options()?;
    let mut choice = choose::choose(arguments)?;
    if arguments.lower {
        lower::apply(&mut choice);
    }
    note(&format!("{}\n", source::printable(&choice.description)));
    super::check::note_errors(&choice.game_mod, &choice.scripts());
    let session = Session::start(choice.game_mod.files().clone(), &choice.subject, options);
    let (report, scenes) = arguments.pictures.play(session, &choice.description)?;
    print(&match arguments.format {
        Format::Text => output::text(&report, &scenes, &choice.game_mod.folder().shown()),
        Format::Json => super::versioned_json(&Json { report: &report, scenes: &scenes })?,
    })?;
    note(&output::unknown_paths(&report, &arguments.watched));
    Ok(if report.count(MessageKind::Error) > 0 { Exit::Findings } else { Exit::Fine })
}
