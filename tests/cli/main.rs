//! End-to-end tests of the binary, in one test program so that it links once.

mod haxe;
mod modchart;
mod probes;
mod sandbox;
mod psych;
mod states;
mod support;
