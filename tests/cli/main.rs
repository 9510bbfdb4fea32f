//! End-to-end tests of the binary, in one test program so that it links once.

mod bridge;
mod check;
mod check_input;
mod engine;
mod formats;
mod haxe;
mod later_runs;
mod lost_work;
mod lowering;
mod lsp;
mod migrate;
mod modchart;
mod pictures;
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
