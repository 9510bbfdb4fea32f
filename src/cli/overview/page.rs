//! The page: whether each song plays, the findings, and what to run next.

use std::cmp::Reverse;
use std::fmt::Write;

use indexmap::IndexMap;

use super::Arguments;
use super::source_lines::SourceLines;
use crate::cli::check::Findings;
use crate::cli::test::text::{label, moment};
use crate::cli::test::{Results, replay_command};
use crate::cli::words::counted;
use crate::host::{Options, Time};
use crate::playtest::{ChartResult, Problem, Status};
use crate::project;
use crate::render::html::{self, escape};
use crate::source::{Severity, ShowPath};

const MOST_PROBLEMS_OF_A_SONG: usize = 4;
const MOST_FINDINGS: usize = 300;
/// The rest are folded.
const OPEN_FINDINGS: usize = 10;

pub(super) struct Page<'a> {
    pub arguments: &'a Arguments,
    pub findings: &'a Findings,
    pub results: &'a Results,
    pub failures: Vec<&'a project::Error>,
    pub sources: SourceLines,
}

/// The difficulties of one song.
type Song<'a> = Vec<&'a ChartResult>;

fn songs(charts: &[ChartResult]) -> Vec<Song<'_>> {
    let mut songs = IndexMap::<_, Song>::new();
    for chart in charts {
        songs.entry((&chart.mod_folder, &chart.song)).or_default().push(chart);
    }
    songs.into_values().collect()
}

fn status_of(song: &Song) -> Status {
    song.iter().map(|chart| chart.status()).max().unwrap_or(Status::Passed)
}

/// A sentence as HTML, with what stands between backticks as code.
fn prose(text: &str) -> String {
    let text = escape(text);
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let parts = text.split('`').enumerate();
    parts
        .map(|(at, it)| if at % 2 == 1 { format!("<code>{it}</code>") } else { it.into() })
        .collect()
}

/// The style sheet's class.
fn class(status: Status) -> &'static str {
    match status {
        Status::Passed => "good",
        Status::Skipped => "note",
        _ if status.is_failure() => "error",
        _ => "warning",
    }
}

fn verdict(status: Status) -> &'static str {
    match status {
        Status::Skipped => "Not played",
        Status::Passed => "Plays",
        Status::Warning => "Plays, with warnings",
        Status::GameOver => "The player dies",
        Status::NotPlayable => "Not playable",
        Status::Error => "Plays, but a script fails",
        Status::Hang => "Hangs",
        Status::Crash => "Crashes the game",
        Status::CannotLoad => "Cannot load",
    }
}

impl Page<'_> {
    pub fn to_html(&self) -> anyhow::Result<String> {
        let names = self.arguments.paths.iter().map(|path| {
            let whole = std::path::absolute(path).unwrap_or_else(|_| path.clone());
            whole.file_name().map_or_else(|| path.shown(), |it| it.to_string_lossy().into())
        });
        let title = names.collect::<Vec<_>>().join(", ");
        let mut page = html::start(&title, include_str!("style.css"));
        self.write_headline(&mut page)?;
        for charts in self.results.by_mod() {
            writeln!(page, "<h2>Songs of {}</h2>", escape(&charts[0].mod_folder))?;
            let mut songs = songs(charts);
            songs.sort_by_key(|song| !status_of(song).is_failure());
            songs.iter().try_for_each(|song| self.write_song(&mut page, song))?;
        }
        self.write_findings(&mut page)?;
        writeln!(page, "<h2 id=\"next\">What to run next</h2>")?;
        page += "<p>Type these in a terminal, in the folder that holds lscriptc. \
                 In PowerShell, start with <code>.\\lscriptc</code>.</p>\n";
        for (purpose, command) in self.next_steps() {
            writeln!(page, "<p>{}</p><pre>{}</pre>", prose(&purpose), escape(&command))?;
        }
        Ok(page
            + "<footer>lscriptc played the songs in its model of Parker Engine 0.2.8, hitting every \
               note, and changed no file. Shaders and videos are not drawn.</footer>\n</html>\n")
    }

    fn write_headline(&self, page: &mut String) -> std::fmt::Result {
        let mut songs = songs(&self.results.charts);
        songs.retain(|song| song[0].song.is_some() && status_of(song) != Status::Skipped);
        let failed = songs.iter().filter(|song| status_of(song).is_failure()).count();
        let worst = self.results.charts.iter().map(ChartResult::status).max();
        let headline = match (failed, songs.len()) {
            (_, 0) => "No song was played".into(),
            (0, 1) => "The song plays".into(),
            (0, all) => format!("All {all} songs play"),
            (_, 1) => "The song has a problem".into(),
            (1, all) => format!("1 of {all} songs has a problem"),
            (_, all) => format!("{failed} of {all} songs have a problem"),
        };
        let class = class(worst.unwrap_or(Status::Skipped));
        writeln!(page, "<p class=\"headline {class}\">{headline}</p>")?;
        writeln!(
            page,
            "<p>{} <a href=\"#findings\">Findings</a> · <a href=\"#next\">What to run next</a></p>",
            escape(&self.findings.summary)
        )?;
        for failure in &self.failures {
            writeln!(page, "<p class=\"error\"><b>Error:</b> {}</p>", prose(&failure.to_string()))?;
        }
        Ok(())
    }

    fn write_song(&self, page: &mut String, song: &Song) -> anyhow::Result<()> {
        let status = status_of(song);
        let name = song[0].song.as_deref().unwrap_or("The scripts, on a built-in chart");
        writeln!(page, "<section class=\"song {}\">\n<figure>", class(status))?;
        match song.iter().find_map(|chart| chart.picture.as_ref()) {
            Some(picture) => {
                let time = Time::Song(picture.song_time);
                *page += &html::image(&picture.frame, &format!("{name} at {time}"))?;
                writeln!(page, "<figcaption>at {time}</figcaption>")?;
            }
            None => writeln!(page, "<div class=\"blank\">The song does not start</div>")?,
        }
        let week = if song[0].is_listed || song[0].song.is_none() {
            ""
        } else {
            " <small>in no week</small>"
        };
        writeln!(page, "</figure>\n<div>\n<h3>{}{week}</h3>\n<ul>", escape(name))?;
        for chart in song {
            let (status, difficulty) = (chart.status(), escape(&chart.difficulty));
            writeln!(
                page,
                "<li class=\"{}\">{difficulty}: <b>{}</b>",
                class(status),
                verdict(status)
            )?;
        }
        writeln!(page, "</ul>")?;
        self.write_problems(page, song)?;
        Ok(writeln!(page, "</div>\n</section>")?)
    }

    /// A problem that several difficulties share is shown once.
    fn write_problems(&self, page: &mut String, song: &Song) -> std::fmt::Result {
        let mut problems = IndexMap::<_, (&Problem, Vec<&str>)>::new();
        for chart in song {
            for problem in &chart.problems {
                let entry = problems.entry((&problem.location, &problem.text));
                entry.or_insert((problem, Vec::new())).1.push(&chart.difficulty);
            }
        }
        // Of equally grave ones, those of few difficulties are the easiest to overlook in the game.
        problems.sort_by_key(|_, (problem, charts)| (Reverse(problem.status), charts.len()));
        for (problem, difficulties) in problems.values().take(MOST_PROBLEMS_OF_A_SONG) {
            let only = (difficulties.len() < song.len())
                .then(|| format!("on {}", difficulties.join(", ")));
            // The heading names the mod's folder.
            let file = problem.location.to_string();
            let file = file.strip_prefix(&format!("{}/", song[0].mod_folder)).unwrap_or(&file);
            let place = [file.to_owned(), moment(problem), only.unwrap_or_default()];
            let (class, label) = (class(problem.status), label(problem.status));
            write!(
                page,
                "<div class=\"problem {class}\"><b>{label}:</b> {}",
                prose(&problem.text)
            )?;
            page.extend(problem.explanation.iter().map(|it| format!("<br>{}", prose(it))));
            write!(page, "<br><small>{}</small>", escape(&place.join(" ")))?;
            page.extend(
                self.sources
                    .at(&problem.location)
                    .map(|line| format!("<pre>{}</pre>", escape(&line))),
            );
            writeln!(page, "</div>")?;
        }
        if problems.len() > MOST_PROBLEMS_OF_A_SONG {
            writeln!(page, "<p>And {} more.</p>", problems.len() - MOST_PROBLEMS_OF_A_SONG)?;
        }
        let mut gravest_first = song.clone();
        gravest_first.sort_by_key(|chart| Reverse(chart.status()));
        let game = self.arguments.game.as_deref();
        let command =
            gravest_first.iter().find_map(|it| replay_command(it, &Options::default(), game));
        command.map_or(Ok(()), |it| {
            writeln!(page, "<p><small>To see it all: <code>{}</code></small></p>", escape(&it))
        })
    }

    fn write_findings(&self, page: &mut String) -> std::fmt::Result {
        let Findings { causes, hidden, .. } = self.findings;
        writeln!(page, "<h2 id=\"findings\">Findings</h2>")?;
        if causes.is_empty() {
            writeln!(page, "<p>Reading the files showed no mistake to mend.</p>")?;
        }
        let mut causes: Vec<_> = causes.iter().collect();
        causes.sort_by_key(|(severity, _)| *severity != Severity::Error);
        for (index, (severity, text)) in causes.iter().enumerate().take(MOST_FINDINGS) {
            let text = anstream::adapter::strip_str(text).to_string();
            let (heading, excerpt) = text.split_once('\n').unwrap_or((&text, ""));
            let (rule, message) = heading.split_once(": ").unwrap_or(("", heading));
            let open = if index < OPEN_FINDINGS { " open" } else { "" };
            write!(page, "<details class=\"{}\"{open}>", severity.name())?;
            write!(page, "<summary><b>{}</b> {}</summary>", escape(rule), prose(message))?;
            writeln!(page, "<pre>{}</pre></details>", escape(excerpt.trim_end()))?;
        }
        match hidden + causes.len().saturating_sub(MOST_FINDINGS) {
            0 => Ok(()),
            rest => writeln!(
                page,
                "<p><code>lscriptc check PATH --all</code> shows {}.</p>",
                counted(rest, "more finding")
            ),
        }
    }
}
