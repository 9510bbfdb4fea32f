//! What a fix brings to life. A fix is safe only if all of that ends with the song.
//!
//! The search starts at the function that holds the fix. From each function that it reaches, it goes on to
//! - the functions that this one calls or hands over, and every stored function if it makes an unknown call;
//! - the functions that read a variable or a field that it writes, and their callers;
//! - the callbacks for its timers, tweens, sounds and events, and the functions and scripts that it names,
//!   in any script of the song.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::game_over::Choice;
use super::persistent_effects::{has_persistent_haxe, is_persistent_access};
use super::suspects::Suspects;
use crate::analysis::{
    Access, Act, Analysis, COMPLETIONS, Mention, Namespace, PsychCall, Root, ScriptContext, Types,
    Usage, Variable,
};
use crate::catalog::{self, Changes, Meaning};
use crate::source::ast::{ExprId, ExprKind, FuncId, StmtKind};
use crate::source::{Diagnostic, Safety, Severity, Span, apply_edits};

/// Code that may now run, or run in another way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Code {
    Script,
    /// A call, or a function that is inside no other.
    Runs(ExprId),
    /// A function that may now end or return in another way, which its callers notice.
    Changes(ExprId),
}

type Woken<'a> = (ScriptContext<'a>, Code);
/// Code, with its script's engine path.
type Places<'a> = FxHashSet<(&'a str, Code)>;

/// Makes each safe fix unsafe that may bring to life a persistent effect or a broken death screen.
pub fn grade(cx: &Context, findings: &mut [Diagnostic]) {
    // A note is about code that works. So is a file's name in the wrong letter case, on Windows.
    let wakes_code = |it: &&mut Diagnostic| {
        it.severity > Severity::Note
            && it.rule != "missing-asset"
            && it.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe)
    };
    let waking: Vec<_> = findings.iter_mut().filter(wakes_code).collect();
    if waking.is_empty() {
        return;
    }
    // Only the fixed text shows what a mended name does, as when `SaveFile` becomes `saveFile`.
    let renaming = waking.iter().filter(|finding| !mends_a_value(finding));
    let mut edits: Vec<_> =
        renaming.flat_map(|it| &it.fix).flat_map(|fix| fix.edits.clone()).collect();
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by(|next, kept| next.span.start() < kept.span.end());
    let fixed = apply_edits(&cx.ast.source, &edits).filter(|_| !edits.is_empty());
    let index = fixed.map(|text| cx.script.index.with_texts([(&cx.input.script, &*text)]));
    let script = index.as_ref().and_then(|it| it.get(&cx.input.script)).unwrap_or(cx.script);
    let (suspects, mut harmless, mut verdicts) =
        (Suspects::beside(script), Places::default(), FxHashMap::default());
    for finding in waking {
        let earlier = edits.iter().take_while(|edit| edit.span.start() < finding.span.start());
        let at = earlier.fold(finding.span.start(), |at, it| {
            (at + it.text.len()).saturating_sub(it.span.range().len())
        });
        let code = if cx.syntax_error.is_some() {
            Code::Script
        } else {
            woken_at(script.analysis(), at, mends_a_value(finding))
        };
        let harms = *verdicts
            .entry(code)
            .or_insert_with(|| reaches_harm((script, code), &suspects, &mut harmless));
        finding.fix.iter_mut().filter(|_| harms).for_each(|fix| fix.safety = Safety::Unsafe);
    }
}

/// Whether the fix only mends a value in a call that did not end its callback.
fn mends_a_value(finding: &Diagnostic) -> bool {
    match finding.rule {
        "unknown-class" | "unsigned-color" => true,
        "bad-argument" | "nil-becomes-zero" => finding.severity == Severity::Warning,
        _ => false,
    }
}

/// The code that a fix at this offset changes.
fn woken_at(analysis: &Analysis, at: usize, mends_a_value: bool) -> Code {
    let ast = analysis.ast;
    let stmts = &ast[ast[FuncId::MAIN].body].stmts;
    let top = stmts.get(stmts.partition_point(|&it| ast[it].span.end() <= at));
    // The finding may be on the function's name, so the whole statement counts.
    let function = top.and_then(|&top| match &ast[top].kind {
        StmtKind::Function { value, .. } => Some(*value),
        StmtKind::Local { values, .. } | StmtKind::Assign { values, .. } if values.len() == 1 => {
            Some(values[0]).filter(|&it| matches!(ast[it].kind, ExprKind::Function(_)))
        }
        _ => None,
    });
    let next = analysis.psych_calls.partition_point(|it| ast[it.expr].span.end() <= at);
    let call = analysis
        .psych_calls
        .get(next)
        .filter(|it| mends_a_value && ast[it.expr].span.start() <= at);
    match call {
        Some(call) if call.function.name == "addHaxeLibrary" => Code::Script,
        Some(call) if matches!(ast[ast[call.expr].stmt].kind, StmtKind::Call(it) if it == call.expr) => {
            Code::Runs(call.expr)
        }
        _ => function.map_or(Code::Script, Code::Changes),
    }
}

fn reaches_harm<'a>(start: Woken<'a>, suspects: &Suspects<'a>, harmless: &mut Places<'a>) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![start]);
    while let Some((script, code)) = pending.pop() {
        let place = (&*script.script().engine_path, code);
        if harmless.contains(&place) || !seen.insert(place) {
            continue;
        }
        let mut search =
            Search { script, analysis: script.analysis(), suspects, pending: &mut pending };
        if search.follow(code) {
            return true;
        }
    }
    harmless.extend(seen);
    false
}

/// One step of the search, in one script.
struct Search<'s, 'a> {
    script: ScriptContext<'a>,
    analysis: &'a Analysis<'a>,
    suspects: &'s Suspects<'a>,
    pending: &'s mut Vec<Woken<'a>>,
}

/// The outermost function around an expression; `None` at the top level.
fn function_around(analysis: &Analysis, expr: ExprId) -> Option<ExprId> {
    let outer = |&expr: &ExprId| analysis.ast[analysis.ast.func_of(expr)].expr;
    std::iter::successors(outer(&expr), outer).last()
}

impl<'a> Search<'_, 'a> {
    /// Tells whether the code is harmful itself, and else notes what it sets off.
    fn follow(&mut self, code: Code) -> bool {
        let (analysis, ast) = (self.analysis, self.analysis.ast);
        let (exprs, span): (Vec<_>, _) = match code {
            Code::Script => (ast.exprs().collect(), Span::new(0, ast.source.len())),
            Code::Runs(root) => (ast.descendants(root).collect(), ast[root].span),
            Code::Changes(function) => {
                self.wake_callers(function);
                self.pending.push((self.script, Code::Runs(function)));
                return false;
            }
        };
        let calls = || exprs.iter().filter_map(|&expr| analysis.psych_call(expr));
        let accesses = || exprs.iter().flat_map(|&expr| analysis.accesses_of(expr));
        let files = self.script.index.game_mod().files();
        let is_harmful = calls().any(|call| self.is_harmful_call(call))
            || accesses().any(|access| {
                is_persistent_access(analysis, access)
                    || Choice::made_by(analysis, files, access).is_some_and(|it| !it.surely_works())
            });
        if is_harmful {
            return true;
        }
        let mentions = analysis.summary.mentions.iter().filter(|it| span.contains(it.span));
        mentions.for_each(|mention| self.follow_mention(mention));
        calls().for_each(|call| self.follow_psych_call(call));
        if code != Code::Script {
            self.follow_variables(&exprs, span);
            self.follow_fields(accesses());
            if exprs.iter().any(|&expr| is_unknown_call(analysis, expr)) {
                let stored = ast.funcs().filter(|&func| analysis.graph.is_open(func));
                stored.filter_map(|func| ast[func].expr).for_each(|it| self.run(self.script, it));
            }
        }
        false
    }

    fn is_harmful_call(&self, call: &PsychCall) -> bool {
        let mut haxe_changes = self.analysis.haxe_words().changes();
        call.function.changes == Changes::Persistent
            || call.arg(Meaning::Haxe).is_some()
                && (has_persistent_haxe(self.analysis)
                    || haxe_changes.any(|(class, ..)| class == "GameOverSubstate"))
    }

    fn run(&mut self, script: ScriptContext<'a>, function: ExprId) {
        let outermost = function_around(script.analysis(), function).unwrap_or(function);
        self.pending.push((script, Code::Runs(outermost)));
    }

    /// A value that this expression reads may have changed. The top level has already read it.
    fn wake_reader(&mut self, script: ScriptContext<'a>, read: ExprId) {
        let function = function_around(script.analysis(), read);
        self.pending.extend(function.map(|function| (script, Code::Changes(function))));
    }

    fn run_variable(&mut self, script: ScriptContext<'a>, variable: &Variable) {
        let ast = script.analysis().ast;
        for value in variable.writes.iter().filter_map(|write| write.value.expr()) {
            if matches!(ast[value].kind, ExprKind::Function(_)) {
                self.run(script, value);
            }
        }
    }

    /// Runs a global function. One that is not written out where it is assigned may be any.
    fn run_global(&mut self, script: ScriptContext<'a>, name: &str) {
        let analysis = script.analysis();
        let Some(global) = analysis.scopes.global(name).filter(|_| self.meets(script)) else {
            return;
        };
        let mut values = global.writes.iter().filter_map(|write| write.value.expr());
        match values.all(|it| matches!(analysis.ast[it].kind, ExprKind::Function(_))) {
            true => self.run_variable(script, global),
            false => self.pending.push((script, Code::Script)),
        }
    }

    fn meets(&self, other: ScriptContext<'a>) -> bool {
        other == self.script || self.script.can_meet(other)
    }

    fn wake_callers(&mut self, function: ExprId) {
        let (analysis, ast) = (self.analysis, self.analysis.ast);
        let funcs = ast.descendants(function).filter_map(|expr| match ast[expr].kind {
            ExprKind::Function(func) => Some(func),
            _ => None,
        });
        let funcs: Vec<_> = funcs.collect();
        let mut calls: Vec<_> =
            funcs.iter().flat_map(|&it| analysis.graph.callers(it)).copied().collect();
        if funcs.iter().any(|&func| analysis.graph.is_open(func)) {
            calls.extend(ast.exprs().filter(|&expr| is_unknown_call(analysis, expr)));
        }
        let callers = calls.into_iter().map(|call| function_around(analysis, call));
        self.pending
            .extend(callers.map(|it| (self.script, it.map_or(Code::Script, Code::Changes))));
    }

    fn follow_variables(&mut self, exprs: &[ExprId], span: Span) {
        let (analysis, ast) = (self.analysis, self.analysis.ast);
        let (mut used, mut written) = (FxHashSet::default(), FxHashSet::default());
        for &expr in exprs {
            let Some(id) = analysis.scopes.id_of(expr) else { continue };
            let variable = &analysis.scopes[id];
            // `_G[name] = value` may set any global.
            if variable.name == "_G" && may_be_changed(analysis, expr) {
                return self.pending.push((self.script, Code::Script));
            }
            if variable.writes.is_empty()
                || variable.declaration.is_some_and(|it| span.contains(ast[it].span))
            {
                continue;
            }
            if used.insert(id) {
                self.run_variable(self.script, variable);
            }
            if may_be_changed(analysis, expr) && written.insert(id) {
                variable.reads.iter().for_each(|&read| self.wake_reader(self.script, read));
            }
        }
    }

    /// A field of the engine can be a flag too.
    fn follow_fields(&mut self, accesses: impl Iterator<Item = &'a Access>) {
        let field = |access: &'a Access| match (&access.steps[..], &access.root) {
            ([.., last], _) => last.name(),
            (_, Root::Tag(name)) => name.exact(),
            _ => None,
        };
        let writes = accesses.filter(|access| matches!(access.usage, Usage::Write(_)));
        let written: FxHashSet<_> = writes.filter_map(field).collect();
        let reads = self.analysis.accesses.iter().filter(|access| access.usage == Usage::Read);
        for read in reads.filter(|read| field(read).is_some_and(|name| written.contains(name))) {
            self.wake_reader(self.script, read.expr);
        }
    }

    fn follow_psych_call(&mut self, call: &PsychCall) {
        let function = call.function;
        if call.arg(Meaning::Haxe).is_some() {
            let own =
                self.analysis.names(Namespace::Function, Act::Make).filter_map(|it| it.exact());
            own.filter(|name| self.analysis.haxe_words().quotes(name))
                .for_each(|name| self.run_global(self.script, name));
        }
        // Ending the song, or opening a dialogue or a substate, sends callbacks of its own.
        if matches!(function.group, "song" | "substate" | "video")
            && function.changes != Changes::Nothing
            && call.arg(Meaning::Event).is_none()
        {
            self.pending.push((self.script, Code::Script));
            let names = catalog::callbacks()
                .map(|it| it.name)
                .filter(|name| name.starts_with("onCustomSubstate"));
            for name in names.filter(|_| function.group == "substate") {
                self.script.scripts_with_word(name).for_each(|other| self.run_global(other, name));
            }
        }
    }

    fn follow_mention(&mut self, mention: &'a Mention) {
        let (own, name) = (self.script, &mention.name);
        let completion =
            COMPLETIONS.into_iter().find(|(namespace, _)| *namespace == mention.namespace);
        // A script that does not hold the name can still react to it, but matters only if it can do harm.
        let others = |word: &'static str| {
            let naming = own.scripts_with_word(name.prefix()).filter(|&it| it != own);
            let mut others = self.suspects.with_word(word);
            others.extend(naming.filter(|it| it.has_word(word)));
            others
        };
        match (mention.namespace, mention.act, completion) {
            (namespace, Act::Make, Some((_, callback))) => {
                let waits = |it: &ScriptContext| {
                    it.analysis()
                        .waits()
                        .iter()
                        .any(|it| it.namespace == namespace && it.tag.may_equal(name))
                };
                let listeners = others(callback).into_iter().filter(waits);
                listeners.chain([own]).for_each(|script| self.run_global(script, callback));
                self.run_global(own, "onTweenUpdateNum");
            }
            (Namespace::Event, Act::Use, _) => {
                let hears = |it: &ScriptContext| {
                    name.exact().is_none_or(|name| it.has_word(name))
                        || !tests_event_name(it.analysis())
                };
                let listeners = others("onEvent").into_iter().filter(hears);
                listeners.chain([own]).for_each(|script| self.run_global(script, "onEvent"));
            }
            (Namespace::Function, Act::Use, _) => match name.exact() {
                Some(name) => own.scripts_with_word(name).for_each(|it| self.run_global(it, name)),
                None => self.run_scripts(self.suspects.all().chain([own])),
            },
            (Namespace::Script, Act::Make, _) => {
                self.pending.extend(own.scripts_named(mention).map(|it| (it, Code::Script)));
            }
            (Namespace::Variable | Namespace::Global, Act::Make, _) if name.exact().is_none() => {
                self.run_scripts(self.suspects.all().chain([own]))
            }
            (Namespace::Variable | Namespace::Global, Act::Make, _) => {
                for script in own.scripts_with_word(name.prefix()) {
                    let analysis = script.analysis();
                    let uses = analysis
                        .summary
                        .mentions
                        .iter()
                        .filter(|it| it.act == Act::Use && it.name == *name);
                    let global = analysis
                        .scopes
                        .global(name.prefix())
                        .filter(|_| mention.namespace == Namespace::Global);
                    let reads = uses
                        .map(|it| it.expr)
                        .chain(global.into_iter().flat_map(|it| it.reads.iter().copied()));
                    let reads: Vec<_> = reads.collect();
                    if !reads.is_empty() && self.meets(script) {
                        reads.into_iter().for_each(|read| self.wake_reader(script, read));
                    }
                }
            }
            _ => {}
        }
    }

    fn run_scripts(&mut self, scripts: impl Iterator<Item = ScriptContext<'a>>) {
        let beside: Vec<_> = scripts.filter(|&it| self.meets(it)).collect();
        self.pending.extend(beside.into_iter().map(|script| (script, Code::Script)));
    }
}

/// Whether every `onEvent` of the script looks at the event's name.
fn tests_event_name(analysis: &Analysis) -> bool {
    let is_handler =
        |&func: &FuncId| analysis.graph.callback(func).is_some_and(|it| it.name == "onEvent");
    analysis.ast.funcs().filter(is_handler).all(|func| {
        let name =
            analysis.ast[func].params.first().and_then(|&it| analysis.scopes.variable_of(it));
        name.is_some_and(|name| !name.reads.is_empty())
    })
}

/// Whether the variable is assigned here, or its table may be changed from here on.
fn may_be_changed(analysis: &Analysis, name: ExprId) -> bool {
    let ast = analysis.ast;
    let outer = |&inner: &ExprId| ast[inner].parent.filter(|&it| ast.object_of(it) == Some(inner));
    let whole = std::iter::successors(Some(name), outer).last().unwrap_or(name);
    let is_only_read = ast[whole].parent.is_some_and(|user| {
        matches!(ast[user].kind, ExprKind::Unary { .. })
            || matches!(ast[user].kind, ExprKind::Binary { op, .. } if op.is_arithmetic() || op.is_equality() || op.is_ordering())
            || analysis.psych_call(user).is_some()
    });
    analysis.scopes.assigned_to(whole).is_some()
        || (analysis.types(whole).may_be(Types::TABLE) && !is_only_read)
}

/// Whether this is a call that may run any function that the script has stored, as `actions[name]()` does.
fn is_unknown_call(analysis: &Analysis, call: ExprId) -> bool {
    let ExprKind::Call { callee, ref args, .. } = analysis.ast[call].kind else { return false };
    let is_engines = analysis.psych_call(call).is_some()
        || analysis
            .accesses_of(callee)
            .iter()
            .any(|it| it.steps.last().is_some_and(|it| it.member.is_some()));
    if is_engines || analysis.graph.target(call).is_some() || analysis.is_pure_call(call) {
        return false;
    }
    // Luau's own functions call only what they are handed, and a global that nothing sets calls nothing.
    let library = analysis.scopes.outside_name(analysis.ast.object_of(callee).unwrap_or(callee));
    library.is_none_or(|name| name == "_G")
        || args.iter().any(|&it| analysis.types(it).may_be(Types::FUNCTION))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed_in;
    use crate::source::Safety::{Safe, Unsafe};

    const SAVE: &str = "saveFile('a', 'b')";

    /// Whether `--fix` renames `onsongstart`. `@` stands for the effect.
    fn is_safe(body: &str, rest: &str, other: (&str, &str), effect: &str) -> bool {
        let own = format!("function onsongstart() {body} end {rest}").replace('@', effect);
        let files = [("data/a/a.lua", &*own), (other.0, &other.1.replace('@', effect))];
        assert!(fixed_in(&files, Unsafe).0.contains("onSongStart"), "{own}");
        fixed_in(&files, Safe).0.contains("onSongStart")
    }

    #[test]
    fn a_fix_is_unsafe_if_its_code_can_set_off_a_persistent_effect() {
        for (body, rest, other) in [
            ("runTimer('t', 1)", "function onTimerCompleted() @ end", ""),
            (
                "doTweenX('t', 'dad', 1, 1)",
                "function onTweenCompleted(tag) if tag == 't' then @ end end",
                "",
            ),
            ("armed = true", "function onUpdate() if armed then @ end end", ""),
            (
                "state.on = true",
                "state = {} function isOn() return state.on end function onUpdate() if isOn() then @ end end",
                "",
            ),
            (
                "table.insert(queue, 1)",
                "queue = {} function onUpdate() if #queue > 0 then @ end end",
                "",
            ),
            ("_G['arm' .. 1] = true", "function onUpdate() if arm1 then @ end end", ""),
            (
                "setProperty('dad.alpha', 0)",
                "function onUpdate() if getProperty('dad.alpha') == 0 then @ end end",
                "",
            ),
            ("actions[curStep]()", "actions = { function() @ end }", ""),
            ("pcall(actions.go)", "actions = {} function actions.go() @ end", ""),
            ("endSong()", "function onEndSong() @ end", ""),
            ("runTimer('t', 1)", "", "function onTimerCompleted() @ end"),
            (
                "triggerEvent('Go', '', '')",
                "",
                "function onEvent(name) if name == 'Go' then @ end end",
            ),
            ("callOnLuas('go', {})", "", "function go() @ end"),
            (
                "setVar('armed', true)",
                "",
                "function onUpdate() if getVar('armed') == true then @ end end",
            ),
        ] {
            assert!(!is_safe(body, rest, ("scripts/b.lua", other), SAVE), "{body}");
            assert!(is_safe(body, rest, ("scripts/b.lua", other), "debugPrint(1)"), "{body}");
        }
        assert!(!is_safe("addLuaScript('lib/b')", "", ("lib/b.lua", "@"), SAVE));
    }

    #[test]
    fn an_effect_that_the_fix_cannot_reach_does_not_count() {
        for (rest, other) in [
            ("function onDestroy() @ end", ("scripts/b.lua", "@")),
            ("", ("scripts/b.lua", "function onTimerCompleted(tag) if tag == 'u' then @ end end")),
            ("", ("data/b/b.lua", "function onTimerCompleted() @ end")),
        ] {
            assert!(is_safe("runTimer('t', 1) x = 1", rest, other, SAVE), "{rest} {other:?}");
        }
    }

    #[test]
    fn each_kind_of_effect_is_known() {
        for (effect, expected) in [
            ("setPropertyFromClass('backend.ClientPrefs', 'downScroll', true)", false),
            (
                "local class = 'backend.ClientPrefs' setPropertyFromClass(class, 'downScroll', true)",
                false,
            ),
            ("setPropertyFromClass(getVar('class'), 'downScroll', true)", false),
            ("runHaxeCode('ClientPrefs.downScroll = true;')", false),
            ("runHaxeCode('FlxG.save.flush();')", false),
            ("runHaxeCode(getTextFromFile('a.txt'))", false),
            (
                "setPropertyFromClass('substates.game.GameOverSubstate', 'deathSoundName', 'thud')",
                false,
            ),
            (
                "runHaxeCode('game.dad.antialiasing = ClientPrefs.globalAntialiasing; // FlxG.save')",
                true,
            ),
        ] {
            assert_eq!(is_safe("@", "", ("scripts/b.lua", ""), effect), expected, "{effect}");
        }
    }

    #[test]
    fn what_a_mended_name_does_counts() {
        for text in [
            "function onSongStart() SaveFile('a', 'b') end",
            "function onSongStart() RunTimer('t', 1) end function onTimerCompleted() saveFile('a', 'b') end",
        ] {
            let changes = |safety| fixed_in(&[("data/a/a.lua", text)], safety).0 != text;
            assert_eq!((changes(Safe), changes(Unsafe)), (false, true), "{text}");
        }
    }

    #[test]
    fn a_mended_helper_wakes_the_rest_of_its_caller() {
        let text = format!(
            "local function dim() SetProperty('dad.alpha', 0) end function onSongStart() dim() {SAVE} end"
        );
        assert_eq!(fixed_in(&[("data/a/a.lua", &text)], Safe).0, text);
    }
}
