//! The commands that the page suggests.

use std::path::PathBuf;

use super::page::Page;
use crate::cli::archive::is_in_zip;
use crate::cli::quotes::quoted;
use crate::cli::words::counted;
use crate::source::ShowPath;

impl Page<'_> {
    /// Each with what it is for.
    pub(super) fn next_steps(&self) -> Vec<(String, String)> {
        let paths = &self.arguments.paths;
        let word = |path: &PathBuf| quoted(&path.shown()).unwrap_or_else(|| "PATH".into());
        let mut given = paths.iter().map(word).collect::<Vec<_>>().join(" ");
        given.extend(self.arguments.game.iter().map(|game| format!(" --game {}", word(game))));
        let is_zip = paths.iter().any(|path| is_in_zip(path));
        let mut steps = Vec::new();
        if self.findings.fixable > 0 {
            let fixable = counted(self.findings.fixable, "finding");
            steps.push(match is_zip {
                true => (
                    format!("See the repairs for {fixable}. To make them, unpack the zip, and use `--fix` on its folder."),
                    format!("lscriptc check {given} --diff"),
                ),
                false => (
                    format!("Repair {fixable}. With `--undo` in place of `--fix`, you get the old files back."),
                    format!("lscriptc check {given} --fix"),
                ),
            });
        }
        steps.push((
            "Play all songs again after a change.".into(),
            format!("lscriptc test {given}"),
        ));
        let mut pictures = self.results.charts.iter().flat_map(|chart| &chart.picture);
        if self.arguments.game.is_none() && pictures.any(|picture| picture.has_stand_ins) {
            steps.push((
                "Boxes and simple shapes in the pictures stand for images that the mod does not have. \
                 Name your game's folder to see the game's own art."
                    .into(),
                format!("lscriptc {given} --game \"FOLDER OF THE GAME\""),
            ));
        }
        if self.findings.has_lua {
            steps.push((
                "See how the .lua scripts would look as .lscript. This changes no file.".into(),
                format!("lscriptc migrate {given} --diff"),
            ));
        }
        steps
    }
}
