//! `--screenshot`, `--scene` and `--report`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use indexmap::IndexSet;

use super::output;
use crate::cli::note;
use crate::host::{Host, Report, Session, Time};
use crate::render::listing::Listing;
use crate::render::report::{Page, Recording};
use crate::render::{Canvas, Omissions, Renderer, side_by_side};
use crate::source::{ShowPath, printable};

#[derive(Clone)]
struct Screenshot {
    time: Time,
    path: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct Requests {
    /// Draw the screen at this time, written as for --seconds; may be repeated
    #[arg(long = "screenshot", value_name = "TIME=FILE.png", allow_hyphen_values = true, value_parser = screenshot)]
    screenshots: Vec<Screenshot>,
    /// List what is on the screen at this time, and why an object cannot be seen; may be repeated
    #[arg(long = "scene", value_name = "TIME", allow_hyphen_values = true)]
    scenes: Vec<Time>,
    /// Write a page with the run's timeline, plots and frames
    #[arg(long, value_name = "FILE.html", value_parser = html_path)]
    report: Option<PathBuf>,
}

fn screenshot(text: &str) -> Result<Screenshot, String> {
    let (time, path) =
        text.split_once('=').ok_or("write a time and a file, such as 12=stage.png")?;
    Ok(Screenshot { time: time.parse()?, path: png_path(path)? })
}

pub fn png_path(text: &str) -> Result<PathBuf, String> {
    output_path(text, &["png"])
}

fn html_path(text: &str) -> Result<PathBuf, String> {
    output_path(text, &["html", "htm"])
}

/// The extension is required, so that a slip cannot overwrite a script.
fn output_path(text: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let extension = path.extension().unwrap_or_default();
    if !extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)) {
        return Err(format!("the file's name must end in .{}", extensions[0]));
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("there is no folder {}", folder.shown())),
        None => Ok(path),
    }
}

fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    crate::cli::atomic::write(path, bytes)
        .with_context(|| format!("cannot write {}", path.shown()))?;
    note(&format!("Wrote {}\n", printable(&path.shown())));
    Ok(())
}

fn save_png(path: &Path, frame: &Canvas) -> anyhow::Result<()> {
    save(path, &frame.to_png()?)
}

/// The latest frames of a run before a change and one after it.
pub fn save_both(path: &Path, sessions: &[Session; 2]) -> anyhow::Result<()> {
    // A renderer each, since the two may have different images under one name.
    let [before, after] = sessions.each_ref().map(|session| {
        let mut renderer = Renderer::default();
        (renderer.draw(session.host()), renderer.omissions)
    });
    save_png(path, &side_by_side([("before", &before.0), ("after", &after.0)]))?;
    note_omissions([&before.1, &after.1]);
    Ok(())
}

fn note_omissions<const N: usize>(omissions: [&Omissions; N]) {
    let sentences: IndexSet<_> = omissions.into_iter().flat_map(Omissions::sentences).collect();
    for sentence in sentences {
        note(&format!("{}\n", printable(&sentence).replace('\n', " ")));
    }
}

fn note_early_end(host: &Host, wanted: Time) {
    let end = match wanted {
        Time::Run(_) => format!("{:.2} s", host.time()),
        Time::Song(_) => Time::Song(host.song_seconds()).to_string(),
    };
    note(&format!("The run ended at {end}, so its last frame stands for {wanted}\n"));
}

impl Requests {
    pub fn lists_scenes(&self) -> bool {
        !self.scenes.is_empty()
    }

    /// Plays the session to its end, and writes the pictures that were asked for.
    pub fn play(
        &self,
        mut session: Session,
        description: &str,
    ) -> anyhow::Result<(Report, Vec<Listing>)> {
        let mut renderer = Renderer::default();
        let mut recording = self.report.as_ref().map(|path| (path, Recording::default()));
        let mut waiting: Vec<_> = self.screenshots.iter().collect();
        let (mut waiting_scenes, mut scenes) = (self.scenes.clone(), Vec::new());
        loop {
            let host = session.host();
            for shot in waiting.extract_if(.., |shot| host.has_reached(shot.time)) {
                save_png(&shot.path, &renderer.draw(host))?;
            }
            let due = waiting_scenes.extract_if(.., |time| host.has_reached(*time));
            scenes.extend(due.map(|_| renderer.list(host)));
            recording.iter_mut().for_each(|(_, it)| it.observe(&session, &mut renderer));
            if !session.step() {
                break;
            }
        }
        let host = session.host();
        for shot in waiting {
            note_early_end(host, shot.time);
            save_png(&shot.path, &renderer.draw(host))?;
        }
        for time in waiting_scenes {
            note_early_end(host, time);
            scenes.push(renderer.list(host));
        }
        recording.iter_mut().for_each(|(_, it)| it.end(host, &mut renderer));
        let report = session.finish();
        if let Some((path, recording)) = &recording {
            let summary = output::summary(&report);
            let remarks = summary.lines().map(str::to_owned).chain(renderer.omissions.sentences());
            let page =
                Page { title: description, remarks: remarks.collect(), report: &report, recording };
            save(path, page.to_html()?.as_bytes())?;
        }
        note_omissions([&renderer.omissions]);
        Ok((report, scenes))
    }
}
