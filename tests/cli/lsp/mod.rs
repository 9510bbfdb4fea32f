//! `lscriptc lsp`, over the protocol.

mod actions;
mod capabilities;
mod cursor;
mod diagnostics;
mod editor;
mod protocol;
