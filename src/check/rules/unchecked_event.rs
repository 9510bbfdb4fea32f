use crate::check::context::{Context, Findings};
use crate::project::Role;
use crate::source::quote;

rule! {
    /// An event script whose `onEvent` never looks at the event's name.
    ///
    /// Every script gets every event, so this code also runs for "Hey!", "Add Camera Zoom" and all
    /// others in the song, with their values.
    ///
    /// ```lua
    /// function onEvent(name, value1, value2)
    ///     if name ~= 'Flash' then return end
    /// ```
    "unchecked-event": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    let Role::Event(event) = &cx.role else { return };
    let last = cx.callbacks().filter(|(_, callback)| callback.name == "onEvent").last();
    let Some((definition, _)) = last.filter(|(definition, _)| !cx.is_stub(definition.func)) else {
        return;
    };
    let func = &cx.ast[definition.func];
    let name = func.params.first().and_then(|&name| cx.scopes.variable_of(name));
    // A test of a misspelt parameter is an undefined global, and is reported as one.
    let is_quoted = func.expr.is_some_and(|expr| {
        cx.ast
            .descendants(expr)
            .any(|part| cx.ast.string(part) == Some(event) && cx.compared_with(part).is_some())
    });
    if name.map_or(!func.is_vararg, |name| name.reads.is_empty()) && !is_quoted {
        let test = format!(
            "if {} ~= {} then return end",
            name.map_or("name", |name| name.name),
            quote(event, '\'')
        );
        out.add(cx.span(definition.target), "this `onEvent` never looks at the event's name, so it runs for every event in the song")
            .help(format!("start it with `{test}`"));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn only_event_scripts_must_check() {
        expect(
            "custom_events/Dim.lua",
            "function onEvent(n, v) debugPrint(v) end -- expect: unchecked-event n ~= 'Dim'",
        );
        expect(
            "custom_events/Dim.lua",
            "function onEvent(n, v) if n == 'Dim' then debugPrint(v) end end",
        );
        expect("scripts/log.lua", "function onEvent(n, v) debugPrint(v) end");
    }
}
