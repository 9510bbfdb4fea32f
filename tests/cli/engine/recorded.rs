//! Scripts whose output was recorded in the real engine: the rows of `tests/recorded/runs.tsv`.

use crate::support::Sandbox;

// The newest source overrules six recordings in one thing: an empty `Camera Follow Pos` now aims the
// camera at once and sends `onMoveCamera`. The test takes both out again, to compare all the rest.
const NEWER_CALLBACK: &str = "onMoveCamera pos=2300 ";
const UNDO_NEWER_AIM: &str = "local x, y
function onUpdate() x, y = getProperty('camFollow.x'), getProperty('camFollow.y') end
function onEvent(name, first)
    if name == 'Camera Follow Pos' and first == '' then
        setProperty('camFollow.x', x) setProperty('camFollow.y', y)
    end
end";

pub struct Recording {
    /// A script or a mod.
    pub path: String,
    pub flags: Vec<String>,
    /// The file that holds what the engine printed.
    pub output: String,
}

/// A copy of the folder, and its rows.
pub fn recordings() -> (Sandbox, Vec<Recording>) {
    let sandbox = Sandbox::copy_of("tests/recorded");
    sandbox.write("scene/scripts/undo-newer-aim.lua", UNDO_NEWER_AIM);
    let table = sandbox.read("runs.tsv");
    let rows = table.lines().skip(1).map(|row| {
        let cells: Vec<_> = row.split('\t').collect();
        let flags = cells[1].split(' ').map(str::to_owned).collect();
        Recording { path: cells[0].to_owned(), flags, output: cells[2].to_owned() }
    });
    (sandbox, rows.collect())
}

impl Recording {
    /// Plays the row, and describes the first print that is not the engine's.
    pub fn difference(&self, sandbox: &Sandbox, extra_flags: &[&str]) -> Option<String> {
        let mut arguments = vec!["run", &self.path, "--format", "json"];
        arguments.extend(self.flags.iter().map(String::as_str).chain(extra_flags.iter().copied()));
        let run = sandbox.run(&arguments);
        let (printed, recorded) = (run.messages("print").join("\n"), sandbox.read(&self.output));
        let (printed, recorded): (Vec<_>, Vec<_>) = (
            printed.lines().filter(|line| !line.starts_with(NEWER_CALLBACK)).collect(),
            recorded.lines().collect(),
        );
        let line = (0..printed.len().max(recorded.len()))
            .find(|&line| printed.get(line) != recorded.get(line))?;
        Some(format!(
            "{}:{}\n  engine: {:?}\n  ours:   {:?}\n  errors: {:?}",
            self.output,
            line + 1,
            recorded.get(line),
            printed.get(line),
            run.messages("error"),
        ))
    }
}

#[test]
fn every_recording_prints_what_the_engine_printed() {
    let (sandbox, rows) = recordings();
    assert_eq!(rows.len(), 35);
    let differences: Vec<_> = rows.iter().filter_map(|row| row.difference(&sandbox, &[])).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn every_recording_prints_the_same_after_migration() {
    for target in ["auto", "lua"] {
        let (sandbox, mut rows) = recordings();
        let paths = std::collections::BTreeSet::from_iter(rows.iter().map(|row| row.path.clone()));
        for path in paths.iter().filter(|path| !path.contains("lscript")) {
            // Only the replay sees that the order of scripts shows, or that a file is missing.
            let needs_replay = ["load-order", "no-atlas.lua"].contains(&path.as_str());
            let mut arguments = vec!["migrate", path, "--to", target, "--no-repair"];
            arguments.extend((!needs_replay).then_some("--no-verify"));
            assert!(sandbox.run(&arguments).code < 2, "{path}");
        }
        for row in rows.iter_mut().filter(|row| !sandbox.path(&row.path).exists()) {
            row.path = row.path.replace(".lua", ".lscript");
        }
        let differences: Vec<_> =
            rows.iter().filter_map(|row| row.difference(&sandbox, &[])).collect();
        assert!(differences.is_empty(), "--to {target}\n{}", differences.join("\n"));
    }
}
