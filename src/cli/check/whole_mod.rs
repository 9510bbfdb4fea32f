//! Checking one mod: its scripts, and its other files if the user's paths cover any.

use std::sync::Arc;

use rayon::prelude::*;

use super::Arguments;
use super::report::FileReport;
use super::songs::ModSongs;
use crate::analysis::ModIndex;
use crate::check::{self, Fixed, Input, ModCheck, Ported, Settings};
use crate::cli::port;
use crate::project::{self, Mod, Parts, Script};
use crate::source::{ShowPath, Source};

/// What to check of one mod.
#[derive(Clone)]
pub struct Job {
    pub game_mod: Mod,
    pub scripts: Vec<(Script, Arc<Settings>)>,
    pub parts: Parts,
    /// For the files that are no scripts.
    pub settings: Arc<Settings>,
}

/// The results for one mod.
#[derive(Default)]
pub struct ModReport {
    pub scripts: Vec<FileReport>,
    /// The other files that have findings or fixes.
    pub others: Vec<FileReport>,
    /// How many other files were checked.
    pub other_count: usize,
    pub songs: Option<ModSongs>,
    pub failures: Vec<project::Error>,
    /// If there are fixes to save: the mod, and the fixed text of each of `scripts`.
    pub fixed: Option<(Mod, Vec<Input>)>,
    /// If some of them are outside the scripts: those, and the job to do again should saving fail.
    pub ported: Option<(Ported, Job)>,
}

impl Job {
    /// With `fixes`, fixes the files in memory and reports what is left.
    pub fn run(self, arguments: &Arguments, fixes: bool) -> ModReport {
        let read = self.scripts.par_iter().map(|(it, settings)| Input::read(it, settings.clone()));
        let read: Vec<_> = read.collect();
        let failures = read.iter().filter_map(|input| input.as_ref().err().cloned()).collect();
        let mut inputs: Vec<_> = read.into_iter().flatten().collect();
        let mut report = ModReport { failures, ..self.examine(&mut inputs, arguments, fixes) };
        let has_fixes =
            report.ported.is_some() || report.scripts.iter().any(|it| !it.repairs.is_empty());
        report.fixed = (has_fixes && !arguments.diff).then_some((self.game_mod, inputs));
        report
    }

    pub fn examine(&self, inputs: &mut [Input], arguments: &Arguments, fixes: bool) -> ModReport {
        let before: Vec<_> =
            inputs.iter().filter(|_| arguments.diff).map(|it| it.source.text.clone()).collect();
        let mut index = ModIndex::new(&self.game_mod, inputs.iter().map(Input::text));
        let mut report = ModReport::default();
        if fixes && !self.parts.is_empty() {
            let is_covered = |(key, _): (&str, &_)| self.parts.cover(key);
            let ported;
            (ported, index) = check::port(&index, &self.settings, &is_covered, arguments.safety());
            report.others = self.port_reports(&ported, inputs, arguments);
            inputs.iter_mut().for_each(|input| follow_port(input, &ported, index.game_mod()));
            report.ported = (!ported.is_empty()).then(|| (ported, self.clone()));
        }
        let results = if fixes {
            let results = check::fix_indexed(&index, inputs, arguments.safety());
            index = index.with_texts(inputs.iter().map(Input::text));
            results
        } else {
            let found = check::check_indexed(&index, inputs).into_iter();
            found.map(|remaining| Fixed { remaining, repairs: Vec::new() }).collect()
        };
        let whole = match self.parts.is_empty() {
            true => ModCheck::default(),
            false => check::check_files(&index, &self.settings),
        };
        let scripts =
            inputs.par_iter().zip(results).enumerate().map(|(at, (input, mut result))| {
                whole.mark_breaking(&input.script, &mut result.remaining);
                // A script that the user has named is wanted, used or not.
                let script = index
                    .get(&input.script)
                    .filter(|_| !self.parts.is_empty() && !result.remaining.is_empty());
                let unused = script.map(|script| script.unused_code()).unwrap_or_default();
                let is_unused: Vec<_> = result
                    .remaining
                    .iter()
                    .map(|found| unused.iter().any(|it| it.contains(found.span)))
                    .collect();
                let mut file = FileReport::new(
                    &input.script.path,
                    &input.source.text,
                    result,
                    before.get(at),
                    arguments,
                );
                file.findings
                    .iter_mut()
                    .zip(is_unused)
                    .for_each(|(it, is_unused)| it.is_unused = is_unused);
                file
            });
        report.scripts = scripts.collect();
        self.add_other_files(&mut report, whole, arguments);
        report
    }

    fn add_other_files(&self, report: &mut ModReport, mut whole: ModCheck, arguments: &Arguments) {
        for file in whole.files.into_iter().filter(|file| self.parts.cover(&file.key)) {
            let result = Fixed { remaining: file.findings, repairs: Vec::new() };
            report.others.push(FileReport::new(
                &file.path,
                &file.source.text,
                result,
                None,
                arguments,
            ));
        }
        report.other_count = whole.checked.iter().filter(|key| self.parts.cover(key)).count();
        whole.songs.retain(|song| self.parts.cover(&song.chart_key));
        report.songs =
            Some(ModSongs::new(&self.game_mod, whole.songs)).filter(|it| !it.songs.is_empty());
    }

    /// A script among the inputs shows the port's change in its own diff.
    fn port_reports(
        &self,
        ported: &Ported,
        inputs: &[Input],
        arguments: &Arguments,
    ) -> Vec<FileReport> {
        let of_key = |key: &str| FileReport {
            path: self.game_mod.path_of(key).shown(),
            ..Default::default()
        };
        let repairs = ported
            .repairs
            .iter()
            .map(|(key, it)| FileReport { repairs: vec![it.clone()], ..of_key(key) });
        let changes = ported.changes.iter().filter(|change| {
            arguments.diff && inputs.iter().all(|input| input.script.key != change.key)
        });
        let diffs = changes
            .map(|it| FileReport { diff: port::diff(&self.game_mod, it), ..of_key(&it.key) });
        let folders = ported.folders.iter().filter(|_| arguments.diff).map(|[old, new]| {
            FileReport { diff: port::rename_diff(&self.game_mod, old, new), ..of_key(new) }
        });
        repairs.chain(diffs).chain(folders).collect()
    }
}

fn follow_port(input: &mut Input, ported: &Ported, game_mod: &Mod) {
    input.script = ported.script(game_mod, &input.script);
    if let Some(change) = ported.change_of(&input.script.key) {
        input.source.text = Source::decode(&change.bytes).text;
    }
}
