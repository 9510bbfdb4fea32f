use crate::analysis::{Act, COMPLETIONS, Mention};
use crate::check::context::{Context, Findings};

rule! {
    /// A completion callback that never looks at its tag, where more than one tag can arrive.
    ///
    /// Every `.lua` is told of every timer, tween and sound that ends, those of other scripts too.
    ///
    /// ```lua
    /// function onTimerCompleted(tag)
    ///     if tag ~= 'blink' then return end
    /// ```
    "unchecked-tag": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for (definition, callback) in cx.callbacks().filter(|_| cx.is_lua()) {
        let Some(&(kind, _)) = COMPLETIONS.iter().find(|(_, name)| *name == callback.name) else {
            continue;
        };
        let func = &cx.ast[definition.func];
        let tag = func.params.first().and_then(|&tag| cx.scopes.variable_of(tag));
        let takes_any =
            || cx.waits().iter().any(|wait| wait.namespace == kind && wait.tag.is_anything());
        if tag.map_or(func.is_vararg, |tag| !tag.reads.is_empty()) || !takes_any() {
            continue;
        }
        let Some(own) = cx.summary.all(kind, Act::Make).find_map(|made| made.name.exact()) else {
            continue;
        };
        let is_other = |made: &&Mention| made.name.exact().is_some_and(|name| name != own);
        let others = cx.script.beside().filter(|&other| cx.script.shares_a_song(other));
        let mut scripts = [cx.script].into_iter().chain(others);
        let Some(other) =
            scripts.find_map(|it| it.analysis().summary.all(kind, Act::Make).find(is_other))
        else {
            continue;
        };
        let message = format!(
            "this `{}` never looks at its tag, so it runs for `{}` as well as for `{own}`",
            callback.name, other.name
        );
        let tag = tag.map_or("tag", |tag| tag.name);
        out.add(cx.span(definition.target), message).help(format!(
            "take the parameter `{tag}`, and put the code inside `if {tag} == '{own}' then`"
        ));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn it_takes_a_second_tag() {
        let script = "runTimer('a', 1) function onTimerCompleted() addHealth(1) end";
        expect("scripts/a.lua", script);
        let marked = format!("{script} -- expect: unchecked-tag for `b` as well");
        expect_in(&[("scripts/a.lua", &marked), ("scripts/b.lua", "runTimer('b', 1)")]);
    }
}
