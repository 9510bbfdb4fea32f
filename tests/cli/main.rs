//! End-to-end tests of the binary, in one test program so that it links once.

mod check;
mod check_input;
mod haxe;
mod migrate;
mod modchart;
mod pictures;
mod bridge;
mod probes;
mod proof;
mod run;
mod song;
mod psych;
mod sandbox;
mod states;
mod support;
mod verify;
