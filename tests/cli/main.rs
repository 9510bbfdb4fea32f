//! End-to-end tests of the binary, in one test program so that it links once.

#![allow(clippy::disallowed_methods, reason = "users see none of these paths")]

mod bridge;
mod characters;
mod check;
mod check_input;
mod engine;
mod first_contact;
mod fixes;
mod formats;
mod full_format;
mod haxe;
mod later_runs;
mod limits;
mod lost_work;
mod lowering;
mod lsp;
mod migrate;
mod modchart;
mod paths;
mod pictures;
mod playtest;
mod probes;
mod proof;
mod psych;
mod rewrite_cases;
mod run;
mod sandbox;
mod scenarios;
mod song;
mod states;
mod support;
mod targets;
mod together;
mod verify;
mod whole_mod;
