//! Quotes on the command line: those that the user forgot, and those in commands that we suggest.

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The most words that a path is looked for in.
const MOST_WORDS: usize = 12;

/// The word as cmd, PowerShell and sh all take it. `None` if one of them would run a part of it,
/// since a mod's names end up in commands that the user pastes.
pub(super) fn quoted(word: &str) -> Option<String> {
    let has_only = |signs: &str| word.chars().all(|c| c.is_alphanumeric() || signs.contains(c));
    match () {
        () if word.starts_with('-') => None,
        () if has_only("_-./:=") && !word.is_empty() => Some(word.to_owned()),
        () => has_only("_-./:= ()[]{}+,'&#@~;^").then(|| format!("\"{word}\"")),
    }
}

/// Advice for a path that the shell has split at its spaces.
pub(super) fn hint(arguments: &[OsString]) -> Option<String> {
    let exists = |path: &OsStr| Path::new(path).exists();
    let lengths = (2..=MOST_WORDS).rev();
    let runs = lengths.flat_map(|length| arguments.windows(length));
    let split = runs.filter(|words| !words.iter().all(|word| exists(word)));
    let path = split.map(|words| words.join(OsStr::new(" "))).find(|path| exists(path))?;
    Some(format!("hint: a path with a space needs quotes: \"{}\"", path.to_string_lossy()))
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_name_that_a_shell_would_run_gets_no_command() {
        assert_eq!(quoted("mods/低潮").unwrap(), "mods/低潮");
        assert_eq!(quoted("Tom & Jerry (v2)").unwrap(), "\"Tom & Jerry (v2)\"");
        for name in ["$(x)", "`x`", "a\"b", "%PATH%", "a\nb", "“x”", "!!", "--fix"] {
            assert_eq!(quoted(name), None, "{name}");
        }
    }
}
