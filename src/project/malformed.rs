//! Text that the game cannot parse, and where in it the game gives up.

use std::fmt;

use encoding_rs::{Encoding, UTF_8};

use super::files::File;
use super::{Error, Result};
use crate::source::{LineIndex, Position, engine_text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    /// `None` if the fault is in no one place, such as a missing key.
    pub position: Option<Position>,
    pub cause: String,
}

pub(super) type Parsed<T> = std::result::Result<T, Malformed>;

impl Malformed {
    pub(super) fn at(text: &str, offset: usize, cause: impl ToString) -> Self {
        let start = (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        let position = Some(LineIndex::new(text).position(start.unwrap_or(0)));
        Self { position, cause: cause.to_string() }
    }
}

impl From<&str> for Malformed {
    fn from(cause: &str) -> Self {
        Self { position: None, cause: cause.to_owned() }
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.position.map_or(Ok(()), |at| write!(f, " at line {} column {}", at.line, at.column))
    }
}

impl File {
    /// Parses the text as the game sees it: UTF-8 that ends at a zero byte, with any byte order
    /// mark still in front.
    pub(super) fn parse_as_game<T>(&self, parse: impl FnOnce(&str) -> Parsed<T>) -> Result<T> {
        let bytes = self.read()?;
        let parsed = match Encoding::for_bom(&bytes) {
            Some((encoding, _)) if encoding != UTF_8 => {
                Err(Malformed::at("", 0, "the game cannot read UTF-16; save the file as UTF-8"))
            }
            Some(_) => parse(&format!("\u{feff}{}", engine_text(&bytes))),
            None => parse(&engine_text(&bytes)),
        };
        parsed.map_err(|mut malformed| {
            if str::from_utf8(&bytes).is_err() && !malformed.cause.contains("UTF-8") {
                malformed.cause += "; the file is not UTF-8, which may be why";
            }
            self.malformed(malformed)
        })
    }

    pub(super) fn malformed(&self, Malformed { position, cause }: Malformed) -> Error {
        Error { position, ..self.error(cause) }
    }
}
