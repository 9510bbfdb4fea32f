//! `file:` URIs, as editors and SARIF reports name files.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `None` for a URI that names no file.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    decode(uri, cfg!(windows)).map(PathBuf::from)
}

/// A relative path gives a relative URI.
pub fn from_path(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

fn decode(uri: &str, on_windows: bool) -> Option<String> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(whole) => whole.split_at(whole.find('/')?),
        None => ("", &*rest),
    };
    match (host, on_windows) {
        ("" | "localhost", false) => Some(path.to_owned()).filter(|path| path.starts_with('/')),
        ("" | "localhost", true) => Some(path.strip_prefix('/')?.replace('/', "\\")),
        (_, true) => Some(rest.replace('/', "\\")),
        (_, false) => None,
    }
}

fn encode(path: &str, on_windows: bool) -> String {
    let path = if on_windows { super::path::from_windows(path) } else { path.to_owned() };
    let escaped = utf8_percent_encode(&path, ESCAPED).to_string();
    let has_drive = on_windows && path.get(1..3) == Some(":/");
    match escaped {
        _ if has_drive => format!("file:///{escaped}"),
        _ if on_windows && path.starts_with("//") => format!("file:{escaped}"),
        _ if path.starts_with('/') => format!("file://{escaped}"),
        // A colon would make the start of a relative path read as a scheme.
        _ => escaped.replace(':', "%3A"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_both_systems_go_there_and_back() {
        for (uri, path, on_windows) in [
            ("file:///mods/My%20Mod/%E4%BD%A0%23.lua", "/mods/My Mod/你#.lua", false),
            ("file:///C:/My%20Mod/a.lua", r"C:\My Mod\a.lua", true),
            ("file://nas/mods/a.lua", r"\\nas\mods\a.lua", true),
        ] {
            assert_eq!(decode(uri, on_windows).unwrap(), path);
            assert_eq!(encode(path, on_windows), uri);
        }
        assert_eq!(decode("file:///c%3A/a.lua", true).unwrap(), r"c:\a.lua");
        assert_eq!(encode("a:b/c d.lua", false), "a%3Ab/c%20d.lua");
        assert_eq!(decode("untitled:Untitled-1", false), None);
    }
}
