//! From a file's bytes to text, and back.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rustc_hash::FxHashMap;

/// The largest script that is read. Checking takes about 40 bytes of memory for each byte.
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

/// A file's text as its author sees it, and how to write it back.
#[derive(Clone, Debug)]
pub struct Source {
    /// Without the byte order mark. Line ends are untouched.
    pub text: String,
    pub encoding: &'static Encoding,
    /// Whether some bytes are not valid in that encoding. `text` has U+FFFD in their place.
    pub has_invalid_bytes: bool,
    saved: Arc<[u8]>,
}

impl Source {
    pub fn from_text(text: impl Into<String>) -> Self {
        Self { text: text.into(), encoding: UTF_8, has_invalid_bytes: false, saved: Arc::default() }
    }

    pub fn decode(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, encoding, has_invalid_bytes) =
            detector.guess(None, Utf8Detection::Allow).decode(bytes);
        Self { text: text.into_owned(), encoding, has_invalid_bytes, saved: bytes.into() }
    }

    /// The bytes that were decoded, whatever `text` has become since.
    pub fn saved_bytes(&self) -> &[u8] {
        &self.saved
    }

    pub fn is_utf16(&self) -> bool {
        [UTF_16LE, UTF_16BE].contains(&self.encoding)
    }

    /// The file's bytes if it held `text`. A character of the file keeps the bytes that it has
    /// there. `None` if the encoding cannot hold a new character.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let bom_length = Encoding::for_bom(&self.saved).map_or(0, |(_, length)| length);
        let (bom, saved) = self.saved.split_at(bom_length);
        let saved_text = self.encoding.decode_without_bom_handling(saved).0;
        let body = if encode(self.encoding, &saved_text).as_deref() == Some(saved) {
            encode(self.encoding, text)?
        } else {
            encode_as_saved(self.encoding, text, &saved_forms(self.encoding, &saved_text, saved)?)?
        };
        Some([bom, &body].concat())
    }

    /// What the engine would compile if the file held `text`.
    pub fn engine_view(&self, text: &str) -> String {
        self.encode(text).map_or_else(|| text.to_owned(), |bytes| engine_text(&bytes).into_owned())
    }
}

fn encode(encoding: &'static Encoding, text: &str) -> Option<Vec<u8>> {
    // encoding_rs reads UTF-16, but does not write it.
    if [UTF_16LE, UTF_16BE].contains(&encoding) {
        let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Some(text.encode_utf16().flat_map(unit).collect());
    }
    let (bytes, _, is_lossy) = encoding.encode(text);
    (!is_lossy).then(|| bytes.into_owned())
}

/// For each character of a file, its bytes at each place where it stands.
type SavedForms<'a> = FxHashMap<char, Vec<&'a [u8]>>;

/// Some files change when they are decoded and encoded again: Shift-JIS has two codes for `≒`,
/// and every invalid byte becomes U+FFFD. This finds the bytes that each character came from.
fn saved_forms<'a>(
    encoding: &'static Encoding,
    text: &str,
    mut bytes: &'a [u8],
) -> Option<SavedForms<'a>> {
    const MOST_BYTES_IN_CHARACTER: usize = 4;
    let mut forms = SavedForms::default();
    for character in text.chars() {
        let mut splits =
            (1..=MOST_BYTES_IN_CHARACTER).rev().filter_map(|at| bytes.split_at_checked(at));
        let (form, rest) = splits.find(|(form, _)| {
            encoding.decode_without_bom_handling(form).0.chars().eq([character])
        })?;
        forms.entry(character).or_default().push(form);
        bytes = rest;
    }
    bytes.is_empty().then_some(forms)
}

/// A character that was saved in several forms gets them in their old order. That order is
/// unknown if an edit added or removed one, and the result is then `None`.
fn encode_as_saved(encoding: &'static Encoding, text: &str, forms: &SavedForms) -> Option<Vec<u8>> {
    let (mut bytes, mut counts) = (Vec::new(), FxHashMap::<char, usize>::default());
    for character in text.chars() {
        let count = counts.entry(character).or_default();
        match forms.get(&character) {
            Some(forms) => bytes.extend(forms[*count % forms.len()]),
            None => bytes.extend(encode(encoding, character.encode_utf8(&mut [0; 4]))?),
        }
        *count += 1;
    }
    let is_certain = |(character, forms): (&char, &Vec<&[u8]>)| {
        counts.get(character).is_none_or(|&count| count == forms.len())
            || forms.iter().all(|form| *form == forms[0])
    };
    forms.iter().all(is_certain).then_some(bytes)
}

/// The text that the engine hands to Luau. It drops a UTF-8 BOM, stops at a zero byte, and decodes
/// UTF-8 without checking it, so an invalid byte can swallow the quote or line end after it.
pub fn engine_text(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| decode_unchecked(bytes).into(), Cow::Borrowed)
}

fn decode_unchecked(bytes: &[u8]) -> String {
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
        for (name, text) in [
            ("UTF-8", "-- 你好, ação"),
            ("GBK", "-- 这个脚本让镜头跟着角色移动"),
            ("Shift_JIS", "-- カメラをキャラクターに合わせて動かす"),
            ("windows-1252", "-- a animação da câmera não começa"),
            ("windows-1251", "-- камера следует за персонажем"),
        ] {
            let bytes = Encoding::for_label(name.as_bytes()).unwrap().encode(text).0;
            let source = Source::decode(&bytes);
            assert_eq!((source.encoding.name(), &source.text[..]), (name, text));
            assert_eq!(source.encode(text).unwrap(), &*bytes);
        }
        for bytes in [&b"\xEF\xBB\xBFx"[..], b"\xFF\xFEx\0", b"\xFE\xFF\0x"] {
            let source = Source::decode(bytes);
            assert_eq!((&source.text[..], &source.encode("x").unwrap()[..]), ("x", bytes));
        }
    }

    #[test]
    fn an_edit_keeps_bytes_that_the_encoding_would_write_otherwise() {
        let japanese = encoding_rs::SHIFT_JIS.encode("カメラをキャラクターに合わせて動かす").0;
        let both_codes_of_one_sign = [&japanese, &b"\x87\x90 \x81\xE0"[..]].concat();
        for (bom, comment) in
            [(&b""[..], &both_codes_of_one_sign[..]), (UTF8_BOM, b"caf\xE9 \xE2\x82 cr\xE8me")]
        {
            let file = |code: &str| [bom, code.as_bytes(), b" -- ", comment, b"\n"].concat();
            let source = Source::decode(&file("old()"));
            assert_ne!(encode(source.encoding, &source.text).unwrap(), file("old()")[bom.len()..]);
            assert_eq!(source.encode(&source.text.replace("old", "newer")), Some(file("newer()")));
            assert_eq!(source.encode(&source.text.repeat(2)), None);
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_refused() {
        assert_eq!(Source::decode(b"caf\xE9 au lait").encode("你"), None);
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
                None => assert!(source.is_utf16() || source.encoding == encoding_rs::BIG5),
            }
        }
    }
}
