//! A script as text: decoding, parsing, positions, edits and diagnostics.

pub mod ast;
mod diagnostic;
mod edit;
mod encoding;
pub mod haxe_numbers;
mod literal;
mod parse;
mod parser;
mod path;
mod span;
mod terminal;
pub mod tokens;
pub mod uri;

pub use diagnostic::{Diagnostic, Fix, Safety, Severity};
pub use edit::{Edit, apply_edits};
pub use encoding::{MAX_SCRIPT_BYTES, Source, engine_text, read_limited, read_script};
pub use literal::{KEYWORDS, is_identifier, quote};
pub use parse::{SyntaxError, closer_of, compile_error, contain_panic, parse, parse_tolerant};
pub use path::{ShowPath, show_as};
pub use span::{LineIndex, Position, Span};
pub use terminal::{clip, one_line, printable};
