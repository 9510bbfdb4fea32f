use crate::analysis::VarKind;
use crate::catalog::{self, Callback, Dialect, Reach};
use crate::check::context::{Context, Definition, Findings};
use crate::project::Role;
use crate::source::ast::{FuncId, StmtKind};
use crate::source::{Edit, Safety, Span};

rule! {
    /// A real callback that this script never gets.
    ///
    /// Many callbacks go to `.lua` scripts only, among them `onTweenCompleted`,
    /// `onTimerCompleted`, `onKeyPress` and `onStartCountdown`. `popUpScore` goes to `.lscript`
    /// only, `onDestroyPost` to scripted states only, and a `local` function is invisible to the
    /// engine. `lscriptc explain onKeyPress` says what to do instead. A function that the mod
    /// itself calls or sends is fine, and so is an empty one.
    "unreachable-callback": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for definition in cx.definitions().filter(|definition| definition.variable.reads.is_empty()) {
        let Some(callback) =
            catalog::callback(definition.variable.name).filter(|_| !cx.is_stub(definition.func))
        else {
            continue;
        };
        if definition.variable.kind == VarKind::Local {
            report_local(cx, out, &definition);
        } else if let Some((reason, help)) =
            obstacle(cx, callback).filter(|_| definition.variable.kind == VarKind::Global)
            && !(cx.is_sent(callback.name) && (cx.is_lua() || callback.whitelisted))
            && !hands_calls_on(cx, &definition, callback)
        {
            out.add(
                cx.span(definition.target),
                format!("`{}` never runs: {reason}", callback.name),
            )
            .help(help);
        }
    }
}

/// Scripts and Haxe code can call any whitelisted callback of a `.lscript`. One that takes a name
/// and `...` is there to hand their calls on.
fn hands_calls_on(cx: &Context, definition: &Definition, callback: &Callback) -> bool {
    let func = &cx.ast[definition.func];
    !cx.is_lua() && callback.whitelisted && func.is_vararg && !func.params.is_empty()
}

fn report_local(cx: &Context, out: &mut Findings, definition: &Definition) {
    let (name, stmt) = (definition.variable.name, &cx.ast[cx.ast[definition.target].stmt]);
    let finding = out.add(
        cx.span(definition.target),
        format!("`{name}` never runs: the engine cannot see a `local` function"),
    );
    finding.help("remove `local`");
    if let StmtKind::Function { value, .. } = stmt.kind
        && stmt.block == cx.ast[FuncId::MAIN].body
        && cx.scopes.global(name).is_none()
        && cx.scopes.variables().filter(|variable| variable.name == name).count() == 1
    {
        let keyword = Span::new(stmt.span.start(), cx.span(value).start());
        finding.fix(
            Safety::Unsafe,
            format!("`{name}` becomes global, so it runs"),
            vec![Edit::delete(keyword)],
        );
    }
}

fn obstacle(cx: &Context, callback: &Callback) -> Option<(&'static str, String)> {
    let in_states =
        catalog::words(&format!("state.{}", cx.dialect.extension())).contains(&callback.name);
    let instead = || match callback.lscript_alternative {
        "-" => "remove it".into(),
        advice if advice.starts_with("None") => "keep this part in a `.lua` script".into(),
        advice => format!("instead: {advice}"),
    };
    let loads_late = matches!(cx.role, Role::Song(_));
    match callback.reaches(cx.dialect) {
        _ if cx.is_state() && in_states => None,
        Reach::No if cx.is_lua() => {
            Some(("only a `.lscript` gets it", "move this part to a `.lscript`".into()))
        }
        Reach::No if callback.reaches(Dialect::Lua) == Reach::No => None,
        Reach::No => Some(("only a `.lua` script gets it", instead())),
        _ if cx.is_state() => {
            Some(("a scripted state does not get it", "move this part to a song's script".into()))
        }
        Reach::RepeatOnly if !cx.scopes.writes_field("startedCountdown") => Some((
            "a song sends it to `.lua` scripts only",
            "use `preModifierRegister`, which comes as the countdown starts".into(),
        )),
        Reach::StateOnly if !cx.is_module() => Some((
            "only a scripted state gets it",
            format!(
                "use `{}`",
                if callback.name == "onDestroyPost" { "onDestroy" } else { "onUpdate" }
            ),
        )),
        _ if callback.name == "eventEarlyTrigger" && loads_late => Some((
            "it is sent before a song's own scripts load",
            "move it to the event's script in `custom_events`".into(),
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn each_dialect_and_role_has_its_own_callbacks() {
        expect(
            "data/a/a.lua",
            "
            function popUpScore() x = 1 end -- expect: unreachable-callback `.lscript`
            function onDestroyPost() x = 1 end -- expect: unreachable-callback state
            function eventEarlyTrigger() return 1 end -- expect: unreachable-callback before
            local function onBeatHit() x = 1 end -- expect: unreachable-callback `local`
        ",
        );
        expect(
            "states/Title.lscript",
            "
            function onDestroyPost() x = 1 end
            function onSongStart() x = 1 end -- expect: unreachable-callback scripted state
        ",
        );
        expect(
            "scripts/a.lscript",
            "
            function onKeyPress() end
            function onEventSet(name, ...) if name == 'onTimerCompleted' then onTimerCompleted(...) end end
            function onTimerCompleted(tag) print(tag) end
            function onUpdate() onTimerCompleted('a') end
        ",
        );
    }
}
