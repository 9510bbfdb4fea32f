//! `lscriptc lsp`, over the protocol.

mod actions;
mod cursor;
mod diagnostics;
mod editor;
mod protocol;
