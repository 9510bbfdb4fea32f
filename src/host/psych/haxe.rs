//! Haxe code inside a `.lua`.

use super::Functions;
use crate::host::hscript::{add_library, run_code};

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("runHaxeCode", |host, call| run_code(host, &call[0].text()))
        .add("addHaxeLibrary", |host, call| add_library(host, call.str(0), call.str(1)));
}
