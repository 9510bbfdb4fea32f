//! From a file's bytes to text, and back.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

/// The largest script that is read. Parsing takes over 100 bytes of memory for each byte.
pub const MAX_SCRIPT_BYTES: usize = 2 << 20;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// Reads a script's bytes. Refuses what is too large or not a plain file; the caller names the path.
pub fn read_script(path: &Path) -> io::Result<Vec<u8>> {
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    read_limited(std::fs::File::open(path)?)
}

/// Reads to the end, unless that is past the size limit for a script.
pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    const TYPICAL_BYTES: usize = 8 << 10;
    let mut bytes = Vec::with_capacity(TYPICAL_BYTES);
    reader.take(MAX_SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SCRIPT_BYTES {
        let limit = MAX_SCRIPT_BYTES >> 20;
        return Err(io::Error::other(format!(
            "it is larger than the limit of {limit} MB for a script"
        )));
    }
    Ok(bytes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Gbk,
    /// Windows-1252, which gives every byte a character, so any file survives a rewrite.
    Latin1,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16Le | Self::Utf16Be => "UTF-16",
            Self::Gbk => "GBK",
            Self::Latin1 => "Latin-1",
        }
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    fn codec(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 => encoding_rs::UTF_8,
            Self::Utf16Le => encoding_rs::UTF_16LE,
            Self::Utf16Be => encoding_rs::UTF_16BE,
            Self::Gbk => encoding_rs::GBK,
            Self::Latin1 => encoding_rs::WINDOWS_1252,
        }
    }

    fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            _ => {
                let (bytes, _, lossy) = self.codec().encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}

/// A file's text as its author sees it, and how to write it back.
#[derive(Clone, Debug)]
pub struct Source {
    /// Without the byte order mark. Line ends are untouched.
    pub text: String,
    pub encoding: Encoding,
    bom: Vec<u8>,
    /// Whether encoding `text` gives the file's bytes again.
    exact: bool,
}

impl Source {
    pub fn from_text(text: impl Into<String>) -> Self {
        Self { text: text.into(), encoding: Encoding::Utf8, bom: Vec::new(), exact: true }
    }

    pub fn decode(bytes: &[u8]) -> Self {
        let bom_length = encoding_rs::Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        let (bom, body) = bytes.split_at(bom_length);
        let decode = |encoding: Encoding| {
            let text = encoding.codec().decode_without_bom_handling(body).0.into_owned();
            let exact =
                encoding == Encoding::Utf8 || encoding.encode(&text).as_deref() == Some(body);
            Self { text, encoding, bom: bom.to_vec(), exact }
        };
        match bytes {
            [0xFF, 0xFE, ..] | [1..0x80, 0, 1..0x80, 0, ..] => decode(Encoding::Utf16Le),
            [0xFE, 0xFF, ..] | [0, 1..0x80, 0, 1..0x80, ..] => decode(Encoding::Utf16Be),
            _ if str::from_utf8(body).is_ok() => decode(Encoding::Utf8),
            _ => has_paired_high_bytes(body)
                .then(|| decode(Encoding::Gbk))
                .filter(|source| source.exact)
                .unwrap_or_else(|| decode(Encoding::Latin1)),
        }
    }

    /// `text` in this file's encoding, or `None` if that would lose a character.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let body = self.encoding.encode(text).filter(|_| self.exact)?;
        Some([&self.bom[..], &body].concat())
    }

    /// What the engine would compile if the file held `text`.
    pub fn engine_view(&self, text: &str) -> String {
        self.encode(text).map_or_else(|| text.to_owned(), |bytes| engine_text(&bytes).into_owned())
    }
}

/// Chinese text comes in pairs of high bytes; an accent in Latin-1 mostly stands alone.
fn has_paired_high_bytes(bytes: &[u8]) -> bool {
    let runs = bytes.split(u8::is_ascii).map(<[u8]>::len);
    let (paired, lone) =
        runs.fold((0, 0), |(paired, lone), run| (paired + run / 2, lone + run % 2));
    paired > lone
}

/// The text that the engine hands to Luau: no UTF-8 BOM, nothing after a zero byte, and bad
/// bytes decoded blindly, so that one can swallow the quote or line end after it.
pub fn engine_text(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| decode_blindly(bytes).into(), Cow::Borrowed)
}

fn decode_blindly(bytes: &[u8]) -> String {
    let mut bytes = bytes.iter().map(|&byte| u32::from(byte));
    let mut text = String::new();
    while let Some(lead) = bytes.next() {
        let (mask, following) = match lead {
            0..0x80 => (0x7F, 0),
            0x80..0xE0 => (0x3F, 1),
            0xE0..0xF0 => (0x1F, 2),
            _ => (0x0F, 3),
        };
        let code = (0..following)
            .fold(lead & mask, |code, _| code << 6 | bytes.next().unwrap_or(0) & 0x7F);
        text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_is_recognised() {
        let cases: [(&[u8], Encoding, &str); 5] = [
            (b"\xEF\xBB\xBFx", Encoding::Utf8, "x"),
            (b"\xFF\xFEx\0", Encoding::Utf16Le, "x"),
            (b"\0x\0y", Encoding::Utf16Be, "xy"),
            (b"--\xC4\xE3\xBA\xC3", Encoding::Gbk, "--你好"),
            (b"--caf\xE9s", Encoding::Latin1, "--cafés"),
        ];
        for (bytes, encoding, text) in cases {
            let source = Source::decode(bytes);
            assert_eq!((source.encoding, &source.text[..]), (encoding, text));
            assert_eq!(source.encode(text).unwrap(), bytes);
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_refused() {
        assert_eq!(Source::decode(b"\xE9 ").encode("你"), None);
    }

    #[test]
    fn the_engine_lets_a_bad_byte_swallow_a_quote() {
        assert_eq!(engine_text(b"'caf\xE9')x").matches('\'').count(), 1);
        assert_eq!(engine_text(b"\xEF\xBB\xBFa\0b"), "a");
    }

    proptest::proptest! {
        #[test]
        fn a_rewrite_gives_the_same_bytes_or_is_refused(bytes: Vec<u8>) {
            let source = Source::decode(&bytes);
            match source.encode(&source.text) {
                Some(again) => assert_eq!(again, bytes),
                None => assert!(source.encoding.is_utf16()),
            }
        }
    }
}
