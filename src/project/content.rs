//! What a media file really holds, whatever its name.

use std::io::Read;

use super::files::File;

/// Enough for every signature that matters here.
const HEAD_BYTES: u64 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// An empty file or a Git LFS pointer: this copy of the mod lacks the real contents.
    Placeholder,
    /// With the usual extension of its format.
    Known(&'static str),
    Unknown,
}

impl Content {
    /// The engine throws on a sound that does not start as an Ogg file does.
    pub fn is_ogg(self) -> bool {
        matches!(self, Self::Known("ogg" | "opus"))
    }

    /// The engine's player goes by the contents, so any video format will do.
    pub fn is_video(self) -> bool {
        let formats =
            ["mp4", "m4v", "m4a", "mov", "mkv", "webm", "avi", "wmv", "flv", "mpg", "ogg", "gif"];
        matches!(self, Self::Known(extension) if formats.contains(&extension))
    }
}

impl File {
    pub fn content(&self) -> Content {
        let mut head = Vec::new();
        let was_read =
            self.open().is_ok_and(|it| it.take(HEAD_BYTES).read_to_end(&mut head).is_ok());
        if was_read && (head.is_empty() || head.starts_with(b"version https://git-lfs")) {
            return Content::Placeholder;
        }
        let is_mp4 = head.get(4..8) == Some(b"ftyp");
        let known = infer::get(&head).map(|kind| kind.extension()).or(is_mp4.then_some("mp4"));
        known.map_or(Content::Unknown, Content::Known)
    }
}
