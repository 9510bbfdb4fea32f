//! `file:` addresses and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// `None` for a text that is no file, such as a new buffer.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    decode(&uri.0, cfg!(windows)).map(PathBuf::from)
}

pub fn uri_of(path: &Path) -> Uri {
    Uri(encode(&path.to_string_lossy(), cfg!(windows)))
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
    let rest = match path.strip_prefix("\\\\") {
        _ if !on_windows => path.to_owned(),
        Some(share) => share.replace('\\', "/"),
        None => format!("/{}", path.replace('\\', "/")),
    };
    format!("file://{}", utf8_percent_encode(&rest, ESCAPED))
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
        assert_eq!(decode("untitled:Untitled-1", false), None);
    }
}
