use crate::analysis::{Assigned, VarKind, Variable};
use crate::catalog;
use crate::check::context::{Context, Findings};
use crate::check::globals::{Cause, MissingGlobal, import_advice};
use crate::check::suggest::{MAX_CANDIDATES, are_siblings, nearest, safety_of_renaming};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, FuncId, StmtKind, TableKey};
use crate::source::{Diagnostic, Edit, Safety, Severity};

rule! {
    /// A global that is used and never set.
    ///
    /// Its value is `nil`. Calling it, indexing it or calculating with it stops the callback with
    /// an error; anywhere else it is silently false or 0. The usual causes are a wrong letter
    /// case, missing quotes, and a `local` or a parameter of another function. If the global comes
    /// from somewhere that the checker cannot see, list it under `globals` in `lscriptc.toml`.
    "undefined-global": Error | Warning | Note
}

fn check(cx: &Context, out: &mut Findings) {
    for global in cx.missing_globals() {
        let is_ours = |read: ExprId| match global.cause {
            Cause::Unknown => true,
            Cause::OtherDialect => cx.is_lua() && cx.fails_on_nil(read).is_none(),
            _ => false,
        };
        let (mut failing, quiet): (Vec<ExprId>, Vec<ExprId>) = global
            .reads
            .iter()
            .filter(|&&read| is_ours(read))
            .partition(|&&read| cx.fails_on_nil(read).is_some());
        let meant = meant_name(cx, global);
        // The first error in a function speaks for the rest; with none, the first read does.
        failing.dedup_by_key(|read| cx.ast.func_of(*read));
        for &read in failing.iter().chain(quiet.first().filter(|_| failing.is_empty())) {
            let message = match cx.fails_on_nil(read) {
                Some(action) => format!(
                    "`{}` is never set, so {action} stops the script with an error",
                    global.name
                ),
                None => format!("`{}` is never set, so it is always nil", global.name),
            };
            let finding = out.error_if(!failing.is_empty(), cx.span(read), message);
            if meant.is_none_or(|meant| are_siblings(global.name, meant))
                && global.reads.iter().all(|&read| is_leftover(cx, read))
            {
                finding.severity(Severity::Note);
            }
            let is_first = failing.first().is_none_or(|&first| first == read);
            advise(cx, finding, global, (read, is_first), meant);
        }
    }
    for global in cx.scopes.variables().filter(|global| global.kind == VarKind::Global) {
        if global.writes.is_empty() {
            check_library(cx, out, global);
        } else if let Some(read) = read_before_any_value(cx, global) {
            out.add(
                cx.span(read),
                format!(
                    "`{}` has no value yet, so this line stops the script with an error",
                    global.name
                ),
            )
            .help(format!(
                "give `{}` its first value higher up, at the top level of the script",
                global.name
            ));
        }
    }
}

/// An entry of a list, a spare choice in `x == a or x == b`, or an argument that the function
/// does not take.
fn is_leftover(cx: &Context, read: ExprId) -> bool {
    let is_entry = |parent: ExprId| {
        matches!(&cx.ast[parent].kind, ExprKind::Table(fields) if fields.iter().all(|it| matches!(it.key, TableKey::Positional)))
            && cx.ast[parent].parent.is_none()
    };
    let is_spare_choice = |test: ExprId| {
        let choice = cx.ast[test].parent.map(|choice| &cx.ast[choice].kind);
        matches!(cx.ast[test].kind, ExprKind::Binary { op: BinaryOp::Equal, right, .. } if right == read)
            && matches!(choice, Some(&ExprKind::Binary { op: BinaryOp::Or, right, .. }) if right == test)
    };
    cx.ast[read].parent.is_some_and(|parent| is_entry(parent) || is_spare_choice(parent))
        || cx.psych_argument(read).is_some_and(|(call, index)| index >= call.params().len())
}

fn meant_name<'a>(cx: &Context<'a>, global: &MissingGlobal) -> Option<&'a str> {
    let is_called = cx.ast.call_of(global.reads[0]).is_some();
    let own = cx
        .analysis
        .scopes
        .variables()
        .take(MAX_CANDIDATES)
        .filter(|variable| is_visible(cx, variable, global.reads[0]))
        .map(|variable| variable.name);
    let functions =
        catalog::functions().map(|function| function.name).filter(|_| is_called && cx.is_lua());
    let values =
        catalog::lua_globals().map(|global| global.name).filter(|_| !is_called && cx.is_lua());
    let injected = catalog::lscript_globals().map(|global| global.name).filter(|_| !cx.is_lua());
    nearest(
        global.name,
        own.chain(functions)
            .chain(values)
            .chain(injected)
            .chain(catalog::words("luau").iter().copied())
            .chain(["true", "false", "nil"]),
    )
}

/// Nearly exact: a local counts from its declaration to the end of its block.
fn is_visible(cx: &Context, variable: &Variable, read: ExprId) -> bool {
    let Some(declaration) = variable.declaration else { return !variable.writes.is_empty() };
    let stmt = &cx.ast[cx.ast[declaration].stmt];
    let scope = if variable.kind == VarKind::Local { cx.ast[stmt.block].span } else { stmt.span };
    declaration < read && scope.contains(cx.span(read))
}

fn advise(
    cx: &Context,
    finding: &mut Diagnostic,
    global: &MissingGlobal,
    (read, is_first): (ExprId, bool),
    meant: Option<&str>,
) {
    let name = global.name;
    let replace_all =
        |text: &str| global.reads.iter().map(|&read| Edit::replace(cx.span(read), text)).collect();
    let takes_string = cx.psych_argument(read).is_some_and(|(call, index)| {
        call.params().get(index).is_some_and(|param| param.ty == "String")
    });
    let namesake = cx
        .scopes
        .variables()
        .take(MAX_CANDIDATES)
        .find(|variable| variable.name == name && variable.declaration.is_some());
    if let Some(declaration) = namesake.and_then(|variable| variable.declaration) {
        finding.related(cx.span(declaration), "this one is not visible there");
        finding.help("a `local` or a parameter exists only below its declaration and inside its own block; declare it at the top of the script");
    } else if cx.is_lua() && catalog::lua_global(&format!("{name}0")).is_some() {
        finding
            .help(format!("write `{name}0` to `{name}3`, or `_G['{name}' .. i]` for the lane `i`"));
        finding.fix(
            Safety::Unsafe,
            format!("`{name}` is read for the loop's lane"),
            lane_lookup(cx, read).into_iter().collect(),
        );
    } else if cx.ast.call_of(read).is_some()
        && meant.is_none()
        && cx.words().quotes(name)
        && is_table_key(cx, name)
    {
        finding.help("it is a field of a table; put the table's name and a dot before it");
    } else if let Some(signature) = signature_with(cx, read, name) {
        finding.help(format!("it is a parameter of this callback: write `{signature}`"));
    } else if let Some(help) = import_advice(name).filter(|_| !cx.is_lua()) {
        finding.help(help);
    } else if WAITS.iter().any(|it| it.eq_ignore_ascii_case(name))
        && matches!(cx.fails_on_nil(read), Some("calling it" | "indexing it"))
    {
        finding.help(match cx.is_lua() {
            true => "a script cannot pause; call `runTimer`, and go on in `onTimerCompleted`",
            false => "a script cannot pause; add up `elapsed` in `onUpdate`, and go on from there",
        });
    } else if let Some(meant) = meant {
        finding.help(format!("did you mean `{meant}`?"));
        let safety = safety_of_renaming(name, meant);
        let is_value = |&read: &ExprId| cx.fails_on_nil(read).is_none();
        // One fix renames every read.
        if is_first
            && !are_siblings(name, meant)
            && (crate::source::is_identifier(meant) || global.reads.iter().all(is_value))
        {
            finding.fix(
                safety,
                format!("`{name}` becomes `{meant}`, so it has a value"),
                replace_all(meant),
            );
        }
    } else if takes_string {
        finding.help(format!("if it is a name, put it in quotes: `'{name}'`"));
        finding.fix(
            Safety::Unsafe,
            format!("`{name}` becomes the string `'{name}'`"),
            vec![Edit::replace(cx.span(read), format!("'{name}'"))],
        );
    } else if cx.game_type().member(name).is_some_and(|(member, _)| member.is_field()) {
        finding.help(if cx.is_lua() {
            format!("the song's own value is `getProperty('{name}')`")
        } else {
            format!("the song's own value is `game.{name}`")
        });
    } else if cx.ast.call_of(read).is_some() {
        finding.help("Parker has no function of this name; define it, or remove the call");
    } else {
        finding.help("give it a value first; each script has its own globals");
    }
}

fn is_table_key(cx: &Context, name: &str) -> bool {
    cx.ast.exprs().any(|expr| match &cx.ast[expr].kind {
        ExprKind::Table(fields) => fields
            .iter()
            .any(|field| matches!(field.key, TableKey::Name(key) if cx.ast.text(key) == name)),
        _ => false,
    })
}

/// What other languages, and Roblox, call a pause.
const WAITS: [&str; 6] = ["wait", "sleep", "delay", "task", "setTimeout", "waitFor"];

/// The header of the callback around `read`, if the engine passes it an argument of this name.
fn signature_with(cx: &Context, read: ExprId, name: &str) -> Option<String> {
    let callback = cx.graph.callback(cx.ast.func_of(read))?;
    let names: Vec<_> = callback.arguments(cx.dialect).into_iter().map(|(name, _)| name).collect();
    let is_left_out = cx.ast[cx.ast.func_of(read)].params.len() < names.len();
    (is_left_out && names.contains(&name))
        .then(|| format!("{}({})", callback.name, names.join(", ")))
}

/// `defaultPlayerStrumX + i` in a loop, which means the variable that ends in the number `i`.
fn lane_lookup(cx: &Context, read: ExprId) -> Option<Edit> {
    let sum = cx.ast[read].parent?;
    let ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Concat, left, right } = cx.ast[sum].kind
    else {
        return None;
    };
    let lane = cx
        .scopes
        .variable_of(right)
        .filter(|it| left == read && matches!(it.kind, VarKind::Loop { .. }))?;
    Some(Edit::replace(cx.span(sum), format!("_G['{}' .. {}]", cx.ast.code(read), lane.name)))
}

/// `math.flor`.
fn check_library(cx: &Context, out: &mut Findings, library: &Variable) {
    let known = if matches!(library.name, "math" | "string" | "table" | "os") {
        catalog::words(&format!("luau.{}", library.name))
    } else {
        return;
    };
    for field in library.reads.iter().filter_map(|&read| cx.ast[read].parent) {
        let ExprKind::Field { name: span, .. } = cx.ast[field].kind else { continue };
        let name = cx.ast.text(span);
        let is_luajit = catalog::words("luajit").contains(&cx.ast.code(field));
        if known.contains(&name)
            || is_luajit
            || cx.scopes.writes_field(name)
            || cx.is_tested(field)
            || cx.is_known_present(field)
            || cx.shares_globals()
        {
            continue;
        }
        let finding = out.error_if(
            cx.fails_on_nil(field).is_some(),
            cx.span(field),
            format!("Luau has no `{}`, so it is nil", cx.show(field)),
        );
        match nearest(name, known.iter().copied()) {
            Some(meant) => finding.help(format!("did you mean `{}.{meant}`?", library.name)).fix(
                safety_of_renaming(name, meant),
                format!("`{name}` becomes `{meant}`, so it has a value"),
                cx.rename(span, name, meant),
            ),
            None => finding.help("define it in this script"),
        };
    }
}

/// A read that must fail: every write needs the old value, or the top level reads it too soon.
fn read_before_any_value(cx: &Context, global: &Variable) -> Option<ExprId> {
    let ast = cx.ast;
    let failing = |&read: &ExprId| cx.fails_on_nil(read).is_some() && !cx.is_known_present(read);
    let failing_in = |stmt| {
        let start = global.reads.partition_point(|&read| ast[read].stmt < stmt);
        global.reads[start..]
            .iter()
            .copied()
            .take_while(|&read| ast[read].stmt == stmt)
            .find(failing)
    };
    let needs_itself = |write: &crate::analysis::Write| {
        let is_assignment = matches!(write.value, Assigned::Compound(..))
            || matches!(ast[ast[write.target].stmt].kind, StmtKind::Assign { .. });
        failing_in(ast[write.target].stmt).filter(|_| is_assignment)
    };
    let first_write = global.writes[0].target;
    let too_soon = global.reads.first().filter(|&&read| {
        ast.func_of(read) == FuncId::MAIN
            && ast[ast[read].stmt].block == ast[FuncId::MAIN].body
            && read < first_write
            && failing(&read)
    });
    let read = too_soon.copied().or_else(|| {
        global.writes.iter().map(needs_itself).collect::<Option<Vec<_>>>()?.first().copied()
    })?;
    (!cx.is_given(global.name) && !cx.may_get_global(global.name)).then_some(read)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix, expect_in, fixed};
    use crate::source::Safety::{Safe, Unsafe};

    #[test]
    fn the_help_names_the_likely_cause() {
        expect(
            "data/a/a.lua",
            "
            later() -- expect: undefined-global no value yet
            function later() local speed = 1 end
            function onUpdate(elapsed)
                clock = clock + elapsed -- expect: undefined-global no value yet
                debugPrint(speed) -- expect: undefined-global warning: `speed`
                debugPrint(health * 2) -- expect: undefined-global getProperty('health')
                debugPrint(math.flor(1)) -- expect: undefined-global `math.floor`
                debugPrint(option or 1)
            end
        ",
        );
    }

    #[test]
    fn other_scripts_can_set_a_global() {
        let setter = "setGlobalFromScript('scripts/a', 'one', 1) runHaxeCode([[createGlobalCallback('two', f);]])";
        expect_in(&[("scripts/a.lua", "two(one + 1)"), ("scripts/b.lua", setter)]);
        expect_in(&[
            ("scripts/a.lua", "require('mods.test.lib') three()"),
            ("lib.lua", "function three() end"),
        ]);
    }

    #[test]
    fn no_fix_picks_one_of_several_numbered_names() {
        let script = |x| {
            format!(
                "function onSongStart() for i = 0, 3 do noteTweenX('a', i, {x} + 20, 1) end end"
            )
        };
        expect_fix(
            "data/a/a.lua",
            Unsafe,
            &script("defaultPlayerStrumX + i"),
            &script("_G['defaultPlayerStrumX' .. i]"),
        );
        for text in
            ["x = defaultPlayerStrumX + 5", "x = defaultPlayerStrumX4", "part2 = 1 x = part1"]
        {
            assert_eq!(fixed("data/a/a.lua", text, Unsafe).0, text);
        }
    }

    #[test]
    fn case_is_safe_to_fix_and_quotes_are_a_guess() {
        expect_fix(
            "data/a/a.lua",
            Safe,
            "SetProperty('dad.visible', True)",
            "setProperty('dad.visible', true)",
        );
        expect_fix(
            "data/a/a.lua",
            Unsafe,
            "setObjectCamera('dad', hud)",
            "setObjectCamera('dad', 'hud')",
        );
    }
}
