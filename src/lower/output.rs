//! Lowering one script to one target, from its plan to its text.

use std::collections::BTreeSet;

use super::build::Builder;
use super::helper_block::{
    END, EarlierBlock, HelperBlock, RELAY, START, WITH_CALLBACKS, class_name,
};
use super::ir::{Block, Expr, Root, Stmt};
use super::names::Names;
use super::print::Printer;
use super::reason::{ReasonKind, Refusal};
use super::{CallForm, Lowered, LoweredCall, lscript_key, passes};
use crate::analysis::{COMPLETIONS, ScriptContext};
use crate::catalog::Dialect;
use crate::source::ast::FuncId;
use crate::source::tokens::{TokenKind, tokens};
use crate::source::{self, Edit, LineIndex, Span, apply_edits};

/// What the new code of a script names.
#[derive(Default)]
struct Uses {
    helpers: BTreeSet<&'static str>,
    classes: BTreeSet<&'static str>,
    globals: BTreeSet<String>,
}

pub fn write(script: ScriptContext, target: Dialect) -> Result<Lowered, Vec<(Span, Refusal)>> {
    let (analysis, ast) = (script.analysis(), script.analysis().ast);
    let earlier = EarlierBlock::of(analysis);
    let rewritten = earlier.as_ref().filter(|it| it.content.is_some());
    let mut b = Builder::new(
        script,
        target,
        Names::new(analysis, rewritten.map_or(Span::empty(0), |it| it.span)),
    );
    rewritten.iter().flat_map(|it| &it.names).for_each(|(wish, name)| b.names.adopt(wish, name));
    b.plan();
    let mut body = b.block(ast[FuncId::MAIN].body);
    if !b.target.is_lscript() {
        b.refusals.clear();
    }
    body.items
        .retain(|item| rewritten.is_none_or(|it| !it.span.contains(ast[item.statements().0].span)));
    passes::run(&mut body, ast, &b.invalidation, &mut b.names);

    let mut uses = uses(&mut b, &mut body);
    let mut block = rewritten.and_then(|it| it.content.clone()).unwrap_or_default();
    block.used.append(&mut uses.helpers);
    plan_relay(&mut b, &mut block, rewritten.map(|it| it.span));
    let in_helpers =
        block.helpers().iter().flat_map(|helper| helper.globals.iter().cloned()).collect();
    let renames = b.renames(&uses.globals, &in_helpers);
    if !b.refusals.is_empty() {
        return Err(b.refusals);
    }

    uses.classes.append(&mut block.classes());
    let block_lines = block.lines(analysis, &mut b.names);
    let imports = imports(&mut b, &uses.classes, earlier.as_ref().map_or(0, |it| it.span.start()));
    let plan = std::mem::take(&mut b.plan);
    let mut printer = Printer::new(analysis, b.target, &mut b.names, renames);
    let marked =
        |lines: Vec<String>| [vec![START.to_owned()], lines, vec![END.to_owned()]].concat();
    let mut header = vec![printer.statements(&imports)];
    let mut edits = Vec::new();
    match &earlier {
        None => {
            header.extend((!block_lines.is_empty()).then(|| printer.styled(&marked(block_lines))))
        }
        Some(EarlierBlock { span, content: Some(_), .. }) => {
            edits.push(Edit::replace(*span, printer.styled(&marked(block_lines))))
        }
        Some(EarlierBlock { span, .. }) => {
            let lines = [block_lines, vec![END.to_owned()]].concat();
            edits.push(Edit::replace(
                Span::new(span.end() - END.len(), span.end()),
                printer.styled(&lines),
            ));
        }
    }
    let mut below = vec![printer.statements(&plan.declarations)];
    below.extend(
        plan.added_callbacks
            .iter()
            .map(|(name, parameters, body)| printer.function(name, parameters, body)),
    );
    // Declarations may call helpers, so they go below the block.
    let paragraph = printer.styled(&["", "", ""].map(String::from));
    let paragraphs = |texts: Vec<String>| texts.into_iter().filter(|it| !it.is_empty());
    match edits.last_mut() {
        Some(block) => block.text.extend(paragraphs(below).map(|it| format!("{paragraph}{it}"))),
        None => header.append(&mut below),
    }
    edits.insert(
        0,
        Edit::insert(0, paragraphs(header).map(|it| it + &paragraph).collect::<String>()),
    );
    let (edits, line_of) = printer.script(&body, edits);
    let mut text = apply_edits(&ast.source, &edits).unwrap_or_default();
    if text.is_empty() && target != analysis.dialect {
        text = "-- The engine refuses an empty .lscript.\n".to_owned();
    }
    check(script, &text, rewritten.map(|it| it.span)).map_err(|refusal| vec![refusal])?;

    let (lines, own_lines) = (LineIndex::new(&ast.source), LineIndex::new(&text));
    let calls = analysis.psych_calls.iter().map(|call| LoweredCall {
        function: call.function.name,
        source_line: lines.line(ast[call.expr].span.start()),
        output_line: line_of(ast[call.expr].span.start()),
        form: b.forms.get(&call.expr).copied().unwrap_or(if target == Dialect::LScript {
            CallForm::Direct
        } else {
            CallForm::Left
        }),
        is_property: call.function.name.contains("etProperty")
            && !call.function.name.ends_with("LuaSprite"),
    });
    let mut calls: Vec<_> = calls.collect();
    calls.sort_by_key(|call| call.source_line);
    let mark = |text_of_mark| {
        tokens(&text)
            .find(|it| it.text.trim_end() == text_of_mark)
            .map(|it| own_lines.line(it.span.start()))
    };
    let helper_lines = mark(START).zip(mark(END)).map_or(0..0, |(start, end)| start..end + 1);
    let key = if target != analysis.dialect {
        lscript_key(&script.script().key)
    } else {
        script.script().key.clone()
    };
    Ok(Lowered { key, target, reasons: Vec::new(), calls, helper_lines, text })
}

fn uses(b: &mut Builder, body: &mut Block) -> Uses {
    let (mut uses, target) = (Uses::default(), b.target);
    let mut add = |part: &mut Expr| match part {
        Expr::Helper(name) => _ = uses.helpers.insert(name),
        Expr::Root(Root::Class(path)) => _ = uses.classes.insert(path),
        Expr::Root(Root::Registry(kind)) if matches!(target.registry(*kind), Expr::Global(_)) => {
            _ = uses.globals.insert("global".into())
        }
        Expr::Root(_) => _ = uses.globals.insert(target.game().into()),
        Expr::Global(name) => _ = uses.globals.insert((*name).into()),
        _ => {}
    };
    body.rewrite(&mut add);
    let added = b.plan.added_callbacks.iter_mut().flat_map(|(_, _, body)| body);
    b.plan
        .declarations
        .iter_mut()
        .chain(added)
        .flat_map(Stmt::children_mut)
        .for_each(|it| it.rewrite(&mut add));
    uses.globals.extend(uses.classes.iter().map(|path| class_name(path, &mut b.names).0));
    uses
}

/// A script can have only one relay, so one outside the block must already call the functions.
fn plan_relay(b: &mut Builder, block: &mut HelperBlock, rewritten: Option<Span>) {
    let (ast, scopes) = (b.ast, &b.analysis.scopes);
    if block.helpers().iter().any(|helper| helper.name == "tell") {
        COMPLETIONS.iter().for_each(|(_, callback)| b.relay(callback));
    }
    let mut relays = scopes
        .global(RELAY)
        .into_iter()
        .flat_map(|it| &it.writes)
        .map(|write| ast[ast[write.target].stmt].span);
    let Some(own) = relays.find(|&it| rewritten.is_none_or(|block| !block.contains(it))) else {
        return block.relayed.extend(b.plan.relayed.iter().cloned());
    };
    let runner = block.used.contains(WITH_CALLBACKS).then(|| WITH_CALLBACKS.to_owned());
    for function in b.plan.relayed.iter().cloned().chain(runner).collect::<Vec<_>>() {
        if !scopes
            .global(&function)
            .is_some_and(|it| it.reads.iter().any(|&read| own.contains(ast[read].span)))
        {
            let message = format!(
                "the helpers need the name `{RELAY}` to reach `{function}`: rename this function"
            );
            b.refusals.push((own, Refusal { kind: ReasonKind::LuaOnlyCallback, message }));
        }
    }
}

/// The `import` lines for the classes that the script does not have before `position`.
fn imports(b: &mut Builder, classes: &BTreeSet<&str>, position: usize) -> Vec<Stmt> {
    let names: Vec<_> = classes.iter().map(|path| (path, class_name(path, &mut b.names))).collect();
    let is_imported = |path: &str, name: &str| {
        b.analysis
            .imports()
            .any(|(call, it)| it == Some(path) && b.ast[call].span.start() < position)
            && b.analysis.imported_names().any(|it| it == (name, path))
    };
    let missing =
        names.into_iter().filter(|(path, (name, is_given))| !is_given && !is_imported(path, name));
    let lines = missing.map(|(path, (name, _))| {
        let alias = (path.rsplit('.').next() != Some(&name)).then(|| Expr::string(name));
        Stmt::Call(Expr::Call(
            Expr::Global("import").into(),
            [Expr::string(*path)].into_iter().chain(alias).collect(),
        ))
    });
    lines.collect()
}

/// No output is better than one that does not compile, or that has lost a comment.
fn check(
    script: ScriptContext,
    text: &str,
    rewritten: Option<Span>,
) -> Result<(), (Span, Refusal)> {
    let invalid = |span, message| (span, Refusal { kind: ReasonKind::OutputInvalid, message });
    if let Some(error) = source::compile_error(text) {
        return Err(invalid(
            Span::empty(0),
            format!("the output would not compile: {}", error.message),
        ));
    }
    let ast = script.analysis().ast;
    let kept: BTreeSet<_> = tokens(text)
        .filter(|it| it.kind == TokenKind::Comment)
        .map(|it| it.text.trim_end())
        .collect();
    let is_lost = |comment: &&Span| {
        let own = ast.text(**comment).trim_end();
        rewritten
            .is_none_or(|block| block.start() > comment.start() || block.end() < comment.start())
            && !kept.contains(own)
            && !kept.iter().any(|it| it.contains(own))
    };
    ast.comments
        .iter()
        .find(is_lost)
        .map_or(Ok(()), |&it| Err(invalid(it, "this comment would be lost".to_owned())))
}
