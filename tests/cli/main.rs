//! End-to-end tests of the binary, in one test program so that it links once.

mod haxe;
mod modchart;
mod probes;
mod psych;
mod sandbox;
mod states;
mod support;
