use rustc_hash::FxHashSet;

use crate::analysis::{Access, Act, Analysis, Form, Mention, Namespace, Step, Usage, Variable};
use crate::catalog::{self, Meaning, Moment};
use crate::check::context::{Context, Findings};
use crate::project::Role;
use crate::source::ast::{ExprId, FuncId};

rule! {
    /// Something that is used, or kept in a variable, before it exists.
    ///
    /// The code outside a script's functions, and `onCreate`, run while the song is still being
    /// built. What exists by then depends on the script's folder; in `onCreatePost` everything
    /// does.
    ///
    /// | In `onCreate` of | Missing |
    /// |---|---|
    /// | `scripts`, `stages` | characters, notes, `modManager`, the HUD, receptors, modifiers |
    /// | `characters` | notes, `modManager`, the HUD, receptors, modifiers |
    /// | `custom_notetypes` | the HUD at the first of two loads, receptors, modifiers |
    /// | `custom_events`, `data/<song>` | receptors, modifiers |
    ///
    /// While an object is missing, `getProperty` gives 0 for its fields and `setProperty` does
    /// nothing. A path with an index, such as `[0]`, raises an error, and so does direct code such
    /// as `game.dad.x`. `onStartCountdown` runs before `onCreatePost`.
    "too-early": Error | Warning
}

const LATER: &str = "move this to `onCreatePost`";

fn check(cx: &Context, out: &mut Findings) {
    if cx.is_state() {
        return;
    }
    for access in cx.accesses.iter().filter(|access| cx.is_lua() || access.form != Form::Path) {
        let (earliest, latest) = cx.moments(access.expr);
        // A note type's `onCreate` is sure to run at its earliest moment too.
        let is_sure = matches!(cx.role, Role::NoteType(_))
            && access.form != Form::Path
            && cx.runs_only_at_load(access.expr);
        check_access(cx, out, access, if is_sure { earliest } else { latest });
    }
    for call in cx
        .psych_calls
        .iter()
        .filter(|call| cx.is_lua() && cx.moments(call.expr).1 < Moment::Complete)
    {
        if call.arg(Meaning::Strum).is_some() && cx.moments(call.expr).1 < Moment::Receptors {
            let fails = call.arg(Meaning::NewTween).is_some();
            let effect = if fails { "ends the callback without a message" } else { "does nothing" };
            out.error_if(
                fails,
                cx.span(call.callee),
                format!(
                    "the receptors do not exist until the countdown starts, so this call {effect}"
                ),
            )
            .help(LATER);
        } else if let Some(name) = call.arg(Meaning::Modifier) {
            check_modifier(cx, out, name);
        }
    }
    check_globals(cx, out);
    check_own_tags(cx, out);
    check_late_flags(cx, out);
}

fn place(cx: &Context) -> &'static str {
    match cx.role {
        Role::Global => "a global script",
        Role::Stage(_) => "a stage script",
        Role::Character(_) => "a character script",
        Role::NoteType(_) => "a note-type script first",
        _ => "this script",
    }
}

fn check_access(cx: &Context, out: &mut Findings, access: &Access, moment: Moment) {
    let Some(at) = access
        .steps
        .iter()
        .position(|step| step.song_field().is_some())
        .filter(|_| moment < Moment::Complete)
    else {
        return;
    };
    let (step, rest) = (&access.steps[at], &access.steps[at + 1..]);
    let field = step.name().unwrap_or_default();
    let is_guarded =
        || step.expr.is_some_and(|expr| cx.is_tested(expr) || cx.is_known_present(expr));
    let is_hidden = || access.form == Form::Path && cx.is_surely_made(field);
    let names_rest = |name: &str| rest.first().and_then(Step::name) == Some(name);
    if catalog::exists_from(field).is_some_and(|from| moment < from) {
        if !is_guarded() && !is_hidden() {
            report_missing(cx, out, access, step, !rest.is_empty());
        }
    } else if field.contains("Strums") || field == "strumLineNotes" {
        if moment < Moment::Receptors && rest.iter().any(Step::is_index) {
            let fails = access.form != Form::Path
                && rest.last().is_some_and(|last| !last.is_index())
                && !is_in_a_branch(cx, access.expr);
            out.error_if(fails, step.span, format!("`{field}` is empty until the countdown starts, so there is no such receptor yet")).help(LATER);
        }
    } else if field == "unspawnNotes"
        && moment < Moment::Notes
        && (names_rest("length")
            || (access.form != Form::Path
                && step
                    .expr
                    .is_some_and(|expr| cx.fails_on_nil(expr) == Some("taking its length"))))
    {
        out.warn(step.span, format!("`unspawnNotes` is still empty when {} loads", place(cx)))
            .help(LATER);
    } else if field == "camGame"
        && names_rest("zoom")
        && moment < Moment::Notes
        && matches!(access.usage, Usage::Write(_))
    {
        out.warn(
            step.span,
            format!(
                "the engine sets the camera's zoom after {} loads, so this write is lost",
                place(cx)
            ),
        )
        .help(format!("set `defaultCamZoom`, or {LATER}"));
    } else if field == "modManager" {
        check_mod_manager(cx, out, access, step);
    }
}

/// Inside a loop or an `if`, the code may well not be reached while the group is empty.
fn is_in_a_branch(cx: &Context, expr: ExprId) -> bool {
    cx.ast.enclosing(cx.ast[expr].stmt).nth(1).is_some()
}

fn report_missing(cx: &Context, out: &mut Findings, access: &Access, step: &Step, goes_on: bool) {
    let field = step.name().unwrap_or_default();
    if !goes_on && matches!(access.usage, Usage::Write(_)) {
        return;
    }
    let (fails, effect) = match (access.form, access.usage) {
        (Form::Path, _) if access.steps.iter().any(Step::is_index) => {
            (true, "this call stops the script with an error")
        }
        (Form::Path, Usage::Read) => (false, "this reads 0"),
        (Form::Path, _) => (false, "this call does nothing"),
        // The global may still hold the previous song's manager.
        _ if goes_on => (
            field != "modManager" || access.form != Form::Injected,
            "this line stops the script with an error",
        ),
        _ => (false, "this is nil"),
    };
    out.error_if(
        fails,
        step.span,
        format!("`{field}` does not exist yet when {} loads, so {effect}", place(cx)),
    )
    .help(LATER);
}

fn check_mod_manager(cx: &Context, out: &mut Findings, access: &Access, step: &Step) {
    let named = cx.proxy_arguments(access).find(|(param, _)| param.name == "modName");
    let registers = access.steps.last().and_then(Step::name) == Some("registerMod");
    if let Some((_, name)) = named.filter(|_| !registers) {
        check_modifier(cx, out, name);
    } else if cx.ast.func_of(access.expr) == FuncId::MAIN {
        out.warn(step.span, "`modManager` is not ready at the top level: it has no modifiers yet, and in global and stage scripts it is nil")
            .help("use it by name inside `postModifierRegister` or a later callback");
    }
}

fn check_modifier(cx: &Context, out: &mut Findings, name: ExprId) {
    let is_own = cx
        .patterns(name)
        .iter()
        .any(|name| cx.is_made(name, |namespace| namespace == Namespace::Modifier));
    if !is_own || cx.moments(name).1 < Moment::Notes {
        out.warn(cx.span(name), "the modifiers are registered when the countdown starts; until then setting one fails and what is queued is lost")
            .help("move this to `postModifierRegister`");
    }
}

/// Globals of a `.lua` that get their value late.
fn check_globals(cx: &Context, out: &mut Findings) {
    for global in cx
        .scopes
        .variables()
        .filter(|global| cx.is_lua() && global.writes.is_empty() && global.declaration.is_none())
    {
        let mut reads = global.reads.iter().copied();
        if global.name.contains("Strum") && catalog::lua_global(global.name).is_some() {
            if let Some(read) = reads.find(|&read| cx.moments(read).1 < Moment::Receptors) {
                out.warn(
                    cx.span(read),
                    format!("`{}` is 0 until the countdown starts", global.name),
                )
                .help(LATER);
            }
        } else if global.name == "curSection" {
            let comes_first = |read: ExprId| {
                let early = |name: &str| {
                    name.starts_with("onCreate")
                        || name.starts_with("onUpdate")
                        || matches!(name, "onBeatHit" | "onStepHit" | "onSongStart")
                };
                cx.entries(read).has_top_level()
                    || cx.entries(read).callbacks().any(|callback| early(callback.name))
            };
            if let Some(read) = reads.find(|&read| {
                cx.fails_on_nil(read).is_some() && comes_first(read) && !cx.is_known_present(read)
            }) {
                out.error_if(cx.conditions(read).is_empty(), cx.span(read), "`curSection` is nil until the second section starts, and until then this line stops the callback with an error")
                    .help("write `(curSection or 0)`")
                    .fix(crate::source::Safety::Safe, "`curSection` counts as 0 in the first section, so the line no longer fails", vec![crate::source::Edit::replace(cx.span(read), "(curSection or 0)")]);
            }
        }
    }
}

/// A tag that is used during creation, and made only after that.
fn check_own_tags(cx: &Context, out: &mut Findings) {
    let is_maker =
        |mention: &Mention| mention.act == Act::Make && mention.namespace.holds_objects();
    let order = |expr: ExprId| {
        let func = cx.ast.func_of(expr);
        let callback = cx
            .graph
            .callback(func)
            .filter(|_| cx.graph.callers(func).is_empty())
            .map(|callback| callback.name);
        let phase = if func == FuncId::MAIN {
            Some(0)
        } else {
            ["onCreate", "onCreatePost"]
                .iter()
                .position(|&name| Some(name) == callback)
                .map(|at| at + 1)
        };
        phase.map(|phase| (phase, expr))
    };
    let mut seen = FxHashSet::default();
    let uses = cx
        .summary
        .mentions
        .iter()
        .filter(|m| m.namespace == Namespace::Object && matches!(m.act, Act::Use | Act::Show));
    for used in uses.filter(|used| cx.is_lua() && used.name.exact().is_some()) {
        let Some(when) = order(used.expr).filter(|_| seen.insert(&used.name)) else { continue };
        let is_harmless = cx.psych_call(used.expr).is_none_or(|call| {
            call.function.name.starts_with("remove")
                || cx.ast.enclosing(cx.ast[used.expr].stmt).nth(1).is_some()
        });
        let mut makers =
            cx.summary.matching(&used.name).filter(|mention| is_maker(mention)).peekable();
        let Some(first) = makers.peek().map(|maker| maker.span).filter(|_| !is_harmless) else {
            continue;
        };
        if makers.all(|maker| order(maker.expr).is_some_and(|made| made > when))
            && cx.in_other_scripts(&used.name, is_maker).is_none()
        {
            out.warn(
                used.span,
                format!("`{}` has not been made yet, so this call does nothing", used.name),
            )
            .related(first, "it is made here, later")
            .help("move this line below the one that makes it");
        }
    }
}

/// A variable that `onCreatePost` sets for `onStartCountdown`, which has run by then.
fn check_late_flags(cx: &Context, out: &mut Findings) {
    let only_in = |analysis: &Analysis, expr: ExprId, name: &str| {
        let func = analysis.ast.func_of(expr);
        analysis.graph.callback(func).is_some_and(|callback| callback.name == name)
            && analysis.graph.callers(func).is_empty()
    };
    let is_read_before = |analysis: &Analysis, variable: &Variable| {
        !variable.reads.is_empty()
            && variable.reads.iter().all(|&read| only_in(analysis, read, "onStartCountdown"))
            && !analysis.blocks_countdown()
    };
    let mut report = |expr: ExprId, name: &str, reader: &str| {
        let message = format!(
            "`onStartCountdown` runs before `onCreatePost`, so {reader} has read `{name}` before this sets it"
        );
        out.warn(cx.span(expr), message)
            .help("set it in `onCreate`, or read it later, as in `onCountdownStarted`");
    };
    let is_late = |expr: ExprId| cx.is_lua() && only_in(cx.analysis, expr, "onCreatePost");
    for variable in cx.scopes.variables() {
        if let Some(write) = variable.writes.iter().find(|write| is_late(write.target))
            && is_read_before(cx.analysis, variable)
        {
            report(write.target, variable.name, "this script");
        }
    }
    for set in cx.summary.all(Namespace::Global, Act::Make).filter(|set| is_late(set.expr)) {
        let Some(name) = set.name.exact() else { continue };
        let readers = cx.script.scripts_with_word(name).filter_map(|script| {
            let global = script.analysis().scopes.global(name).filter(|it| !it.reads.is_empty())?;
            Some((script, is_read_before(script.analysis(), global)))
        });
        let readers: Vec<_> = readers.collect();
        if let Some((script, _)) = readers.first().filter(|_| readers.iter().all(|it| it.1)) {
            report(set.expr, name, &format!("`{}`", script.script().key));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn the_role_decides_what_exists() {
        let script = "function onCreate() setProperty('scoreTxt.alpha', 0) end";
        expect("stages/a.lua", &format!("{script} -- expect: too-early warning"));
        expect("data/a/a.lua", script);
        expect("custom_notetypes/a.lua", script);
    }

    #[test]
    fn helpers_and_cached_objects_are_followed() {
        expect(
            "scripts/a.lscript",
            "
            local bf = game.boyfriend -- expect: too-early this is nil
            local function hide() game.dad.alpha = 0 end -- expect: too-early error
            local function show() game.dad.alpha = 1 end
            function onCreate() hide() show() if game.gf then game.gf.x = 0 end end
            function onSongStart() show() end
        ",
        );
        expect(
            "data/a/a.lscript",
            "
            local manager = modManager -- expect: too-early top level
            function onCreate() modManager:setValue('drunk', 1) end -- expect: too-early registered
            function postModifierRegister() modManager:setValue('drunk', 1) end
        ",
        );
    }

    #[test]
    fn a_tag_must_be_made_first() {
        expect(
            "data/a/a.lua",
            "function onCreate()
            setTextSize('a', 20) -- expect: too-early not been made
            makeLuaText('a', 'hi', 0, 0, 0)
            addLuaText('a')
        end",
        );
    }
}
