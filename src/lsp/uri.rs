//! The protocol's URIs as paths, and back.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;

use crate::source::uri;

/// `None` for a text that is no file, such as a new buffer.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri::to_path(&uri.0)
}

pub fn uri_of(path: &Path) -> Uri {
    Uri(uri::from_path(path))
}
