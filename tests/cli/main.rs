//! End-to-end tests of the binary, in one test program so that it links once.

mod probes;
mod support;
