//! Checker, migrator and headless runtime for Parker Engine's Luau scripts.
//!
//! The command line is the interface; the library offers only its entry point.

mod analysis;
mod catalog;
mod check;
mod cli;
mod explain;
mod host;
mod hscript;
#[cfg(test)]
mod layers;
mod lower;
mod lsp;
mod migrate;
mod playtest;
mod project;
mod render;
mod report;
mod source;
mod verify;

pub use cli::main;
