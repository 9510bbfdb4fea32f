//! Throwaway mods, and running the binary on them.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A temporary folder that commands run in.
pub struct Sandbox(tempfile::TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().expect("lscriptc was killed by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// The texts of the messages of one kind, from `run --format json`.
    pub fn messages(&self, kind: &str) -> Vec<String> {
        let json = self.json();
        let messages = json["messages"].as_array().unwrap().iter();
        messages
            .filter(|message| message["kind"] == kind)
            .map(|message| message["text"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Sandbox {
    /// A folder holding `files`, as (relative path, text).
    pub fn with(files: &[(&str, &str)]) -> Self {
        // Commands show real names, and a temporary folder may have a short one such as `RUNNER~1`.
        let parent = std::env::temp_dir().canonicalize().unwrap();
        let parent = parent.to_str().unwrap().trim_start_matches(r"\\?\");
        let sandbox = Self(tempfile::tempdir_in(parent).unwrap());
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// A copy of a folder of the repository.
    pub fn copy_of(folder: &str) -> Self {
        let (sandbox, source) = (Self::with(&[]), repository().join(folder));
        for entry in walkdir::WalkDir::new(&source) {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                let relative = entry.path().strip_prefix(&source).unwrap();
                sandbox.write(relative, std::fs::read(entry.path()).unwrap());
            }
        }
        sandbox
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// A symbolic link. Windows lets only some users make one, and Wine nobody, so a test that
    /// needs one is ignored there unless `--include-ignored` is given.
    pub fn link(&self, relative: &str, target: &str) {
        let path = self.path(relative);
        let folder = path.parent().unwrap();
        std::fs::create_dir_all(folder).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, &path).unwrap();
        #[cfg(windows)]
        {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            let target = target.replace('/', "\\");
            let make = if folder.join(&target).is_dir() { symlink_dir } else { symlink_file };
            make(&target, &path).unwrap();
        }
    }

    pub fn read(&self, relative: &str) -> String {
        std::fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lscriptc"));
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(self.command().args(arguments))
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A chart of 120 BPM, so that a beat is 500 ms and a section 2 s.
pub fn chart(title: &str, sections: serde_json::Value, events: serde_json::Value) -> String {
    let song = serde_json::json!({
        "song": title, "bpm": 120, "speed": 1, "needsVoices": false, "player1": "bf",
        "player2": "dad", "gfVersion": "gf", "stage": "pier", "notes": sections, "events": events,
    });
    serde_json::json!({ "song": song }).to_string()
}

/// Runs one script on the built-in chart, with JSON output.
pub fn run_script(name: &str, code: &str, flags: &[&str]) -> Output {
    Sandbox::with(&[(name, code)]).run(&[&["run", name, "--format", "json"], flags].concat())
}
