//! The block of helpers at the top of a `.lscript`, and the one that an earlier migration left there.

use std::collections::BTreeSet;

use super::helpers::{self, Helper};
use super::names::Names;
use super::plan::is_always_defined;
use crate::analysis::{Analysis, VarKind};
use crate::catalog::{self, Dialect, LScriptGlobalKind};
use crate::source::ast::{ExprId, FuncId};
use crate::source::{Edit, Span, apply_edits};

pub const START: &str = "-- lscriptc helpers";
pub const END: &str = "-- end of lscriptc helpers";

/// A name that a `.lscript` may be called with, and that the engine never sends to one.
pub const RELAY: &str = "onEventSet";

/// The helper through which a script hands functions to the engine, and the one that the relay runs them with.
pub const WITH_CALLBACKS: &str = "withCallbacks";
const RUN_CALLBACK: &str = "runCallback";

const INTERPRETER: &str = "psych.script.HScripts";

#[derive(Clone, Default)]
pub struct HelperBlock {
    /// The helpers that the script's own code calls.
    pub used: BTreeSet<&'static str>,
    /// The script's functions that the relay calls.
    pub relayed: BTreeSet<String>,
}

/// The global that holds a class. The engine gives some, and the others are imported.
pub fn class_name(path: &str, names: &mut Names) -> (String, bool) {
    let mut given = catalog::lscript_globals().filter(|it| it.kind == LScriptGlobalKind::Class);
    match given.find(|it| it.ty == path) {
        Some(global) => (global.name.to_owned(), true),
        None => (names.shared(path.rsplit('.').next().unwrap_or(path)), false),
    }
}

impl HelperBlock {
    pub fn helpers(&self) -> Vec<&'static Helper> {
        let runner = self.used.contains(WITH_CALLBACKS).then_some(RUN_CALLBACK);
        helpers::with_dependencies(self.used.iter().copied().chain(runner))
    }

    pub fn classes(&self) -> BTreeSet<&'static str> {
        let helpers = self.helpers();
        let interpreter = helpers.iter().any(|helper| helper.is_haxe).then_some(INTERPRETER);
        helpers
            .iter()
            .flat_map(|helper| helper.classes.iter().copied())
            .chain(interpreter)
            .collect()
    }

    /// The lines between the two marks, indented with tabs.
    pub fn lines(&self, analysis: &Analysis, names: &mut Names) -> Vec<String> {
        let (haxe, luau): (Vec<_>, Vec<_>) = self.helpers().into_iter().partition(|it| it.is_haxe);
        let mut lines =
            if haxe.is_empty() { Vec::new() } else { self.haxe_lines(&haxe, &luau, names) };
        for helper in luau {
            let rename = |&(span, name): &(Span, &str)| match helpers::find(name) {
                Some(_) => Edit::replace(span, names.shared(name)),
                None => Edit::replace(span, class_name(name, names).0),
            };
            let mut edits: Vec<_> = helper.names.iter().map(rename).collect();
            edits.sort_by_key(|edit| edit.span);
            edits.dedup();
            lines.extend(
                apply_edits(helper.code, &edits).unwrap_or_default().lines().map(String::from),
            );
        }
        let branches =
            self.relayed.iter().map(|function| match is_always_defined(analysis, function) {
                true => format!("if name == '{function}' then {function}(...) end"),
                false => format!("if name == '{function}' and {function} then {function}(...) end"),
            });
        let runner = self.used.contains(WITH_CALLBACKS).then(|| names.shared(RUN_CALLBACK));
        let runner = runner.map(|it| format!("if name == '{RUN_CALLBACK}' then {it}() end"));
        match &branches.chain(runner).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => lines.push(format!("function {RELAY}(name, ...) {only} end")),
            branches => {
                lines.push(format!("function {RELAY}(name, ...)"));
                lines.extend(branches.iter().map(|branch| format!("\t{branch}")));
                lines.push("end".to_owned());
            }
        }
        lines
    }

    fn haxe_lines(&self, haxe: &[&Helper], luau: &[&Helper], names: &mut Names) -> Vec<String> {
        let (interpreter, native) = (names.shared("haxe"), names.shared("native"));
        let mut lines = vec![
            "-- The engine calls only Haxe functions, so eases and completions go through Haxe."
                .to_owned(),
            format!("local {interpreter} = {}:new()", class_name(INTERPRETER, names).0),
        ];
        for path in BTreeSet::from_iter(haxe.iter().flat_map(|helper| &helper.classes)) {
            let short = path.rsplit('.').next().unwrap_or(path);
            lines.push(format!("{interpreter}.variables.{short} = {}", class_name(path, names).0));
        }
        lines.push(format!("local {native} = {interpreter}:execute([["));
        lines.extend(
            haxe.iter().flat_map(|helper| helper.code.lines()).map(|line| format!("\t{line}")),
        );
        let in_luau = |name| luau.iter().flat_map(|it| &it.names).any(|(_, it)| *it == name);
        let used = haxe.iter().map(|helper| helper.name);
        let used: Vec<_> = used.filter(|&name| self.used.contains(name) || in_luau(name)).collect();
        let list = |spell: &mut dyn FnMut(&str) -> String| {
            used.iter().map(|it| spell(it)).collect::<Vec<_>>().join(", ")
        };
        lines.push(format!("\treturn {{ {} }};", list(&mut |it| format!("{it}: {it}"))));
        lines.push("]])".to_owned());
        lines.push(format!(
            "local {} = {}",
            list(&mut |it| names.shared(it)),
            list(&mut |it| format!("{native}.{it}"))
        ));
        lines
    }
}

/// The block of an earlier migration.
pub struct EarlierBlock {
    /// With both marks.
    pub span: Span,
    /// What the script still uses of it, if the block is just as today's helpers would make it.
    /// A block that was edited, or that an older version wrote, stays, and new helpers join it.
    pub content: Option<HelperBlock>,
    /// Each helper with its name in the script.
    pub names: Vec<(String, String)>,
}

impl EarlierBlock {
    pub fn of(analysis: &Analysis) -> Option<Self> {
        let ast = analysis.ast;
        let mark = |text| ast.comments.iter().copied().find(|&it| ast.text(it).trim_end() == text);
        let (start, end) = mark(START)
            .zip(mark(END))
            .filter(|(start, end)| start < end && analysis.dialect == Dialect::LScript)?;
        let span = Span::new(start.start(), end.start() + END.len());
        let is_inside = |expr: ExprId| span.contains(ast[expr].span);
        let (mut all, mut needed, mut names) =
            (HelperBlock::default(), HelperBlock::default(), Vec::new());
        for variable in analysis.scopes.variables() {
            let is_relayed = |&read: &ExprId| {
                is_inside(read)
                    && ast.call_of(read).is_some_and(|it| ast.code(it).ends_with("(...)"))
            };
            if variable.kind == VarKind::Global && variable.reads.iter().any(is_relayed) {
                all.relayed.insert(variable.name.to_owned());
                needed.relayed.extend(variable.writes.first().map(|_| variable.name.to_owned()));
            }
            if !variable.declaration.is_some_and(|it| {
                is_inside(it)
                    && ast[ast[it].stmt].block == ast[FuncId::MAIN].body
                    && variable.kind == VarKind::Local
            }) {
                continue;
            }
            let wish = wish_behind(variable.name);
            let is_used = !variable.reads.iter().all(|&read| is_inside(read));
            all.used.extend(helpers::find(&wish));
            needed.used.extend(helpers::find(&wish).filter(|_| is_used));
            names.push((wish, variable.name.to_owned()));
        }
        let mut spelling = Names::new(analysis, span);
        names.iter().for_each(|(wish, name)| spelling.adopt(wish, name));
        // Whether the relay tests for a function depends on how the script defines it now.
        let untested = |line: String, name| line.replace(&format!("and{name}then"), "then");
        let squeezed =
            |line: &str| all.relayed.iter().fold(line.split_whitespace().collect(), untested);
        let expected = all
            .lines(analysis, &mut spelling)
            .iter()
            .map(|it| squeezed(it))
            .collect::<BTreeSet<_>>();
        let found = ast.text(Span::new(start.end(), end.start())).split(['\n', '\r']).map(squeezed);
        let is_unchanged =
            found.filter(|line| !line.is_empty()).collect::<BTreeSet<_>>() == expected;
        Some(Self { span, content: is_unchanged.then_some(needed), names })
    }
}

/// A helper whose name was taken got `the` before it, and then a number after it.
fn wish_behind(name: &str) -> String {
    let mut rest = name
        .strip_prefix("the")
        .unwrap_or_default()
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .chars();
    rest.next()
        .map_or(name.to_owned(), |first| format!("{}{}", first.to_ascii_lowercase(), rest.as_str()))
}
