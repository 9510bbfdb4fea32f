use crate::analysis::{Types, VarKind};
use crate::catalog;
use crate::check::context::{Context, Findings};

rule! {
    /// A write to a global that the engine itself needs.
    ///
    /// The globals that start with `__pklua_` or `__lscript_` connect proxies to the engine. The
    /// engine also uses the script's own `type`, `rawget`, `setmetatable` and `table.remove`, so
    /// after `type = 'left'` every method call on a proxy fails. Make the variable `local`, or give
    /// it another name.
    "reserved-name": Error
}

fn check(cx: &Context, out: &mut Findings) {
    let uses_proxies =
        !cx.is_lua() || cx.scopes.global("this").is_some_and(|this| this.writes.is_empty());
    for global in cx.scopes.variables().filter(|variable| variable.kind == VarKind::Global) {
        let name = global.name;
        let is_private = name.starts_with("__pklua_") || name.starts_with("__lscript_");
        let is_needed = uses_proxies && catalog::words("bridge.needs").contains(&name);
        for write in global.writes.iter().filter(|_| is_private || is_needed) {
            let may_still_work =
                write.value.expr().is_some_and(|value| cx.types(value).may_be(Types::FUNCTION));
            if is_private || !may_still_work {
                out.add(cx.span(write.target), format!("the engine's bridge needs the global `{name}`, so this breaks the script's proxies"))
                    .help("make it `local`, or give it another name");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn library_names_matter_only_with_proxies() {
        expect("scripts/a.lscript", "type = 'left' -- expect: reserved-name");
        expect("scripts/a.lua", "type = 'left' local __pklua_wrap = 1");
    }
}
