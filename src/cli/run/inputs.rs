//! The file of `--inputs`: `TIME KEY [SECONDS HELD]` on each line, and `#` comments.

use std::path::Path;

use anyhow::{Context, anyhow};

use crate::host::{Input, Time};
use crate::project::File;
use crate::source::ShowPath;

fn seconds(text: &str) -> Result<f64, String> {
    match text.parse() {
        Ok(Time::Run(seconds)) => Ok(seconds),
        _ => Err(format!("`{text}` is not `down`, `up` or a number of seconds, such as 2.5")),
    }
}

pub(super) fn read(path: &Path) -> anyhow::Result<Vec<Input>> {
    let text = File::outside(path).read_text()?.replace("\r\n", "\n");
    let mut inputs = Vec::new();
    for (index, line) in text.split(['\n', '\r']).enumerate() {
        let parsed = parse_line(line).map_err(|cause| anyhow!(cause));
        inputs.extend(parsed.with_context(|| format!("{}:{}", path.shown(), index + 1))?);
    }
    Ok(inputs)
}

fn parse_line(line: &str) -> Result<Vec<Input>, String> {
    let words: Vec<_> = line.split('#').next().unwrap_or("").split_whitespace().collect();
    let (time, name, rest) = match words[..] {
        [] => return Ok(Vec::new()),
        [time, name] => (time, name, None),
        [time, name, rest] => (time, name, Some(rest)),
        _ => return Err("write the time and a key, such as `4.5 SPACE`".into()),
    };
    let (time, song_time) = match time.parse()? {
        Time::Run(seconds) => (seconds, None),
        Time::Song(seconds) => (0.0, Some(seconds)),
    };
    let key = Input::key_named(name).ok_or_else(|| {
        format!("there is no key `{name}`; use Flixel's names, such as SPACE, LEFT, A or ONE")
    })?;
    Ok(match rest.map(str::to_lowercase).as_deref() {
        Some(edge @ ("down" | "up")) => {
            vec![Input { time, song_time, key, is_down: edge == "down" }]
        }
        held => Input::hold(time, key, held.map(seconds).transpose()?)
            .map(|input| Input { song_time, ..input })
            .into(),
    })
}
