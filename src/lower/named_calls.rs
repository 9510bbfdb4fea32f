//! `callOnLuas` between scripts that migrate together, which goes through the relay.

use super::company::Company;
use super::completions::ADVANCE;
use super::facts::Facts;
use super::helpers::is_helper_name;
use super::writer::Writer;
use crate::analysis::{Act, Analysis, Constant, Namespace, PsychCall, Types};
use crate::catalog::{self, Dialect};
use crate::source::ast::{Ast, ExprId, ExprKind, TableKey};

pub const BROADCAST: &str = "callOnLuas";
/// The helper that it becomes.
pub const RELAYED: &str = "callOthers";

/// A broadcast whose name and arguments are written out.
pub struct NamedCall<'a> {
    pub name: &'a str,
    pub arguments: Vec<ExprId>,
    pub includes_caller: bool,
}

impl<'a> NamedCall<'a> {
    pub fn of(analysis: &Analysis<'a>, call: &PsychCall) -> Option<Self> {
        let is_plain = call.function.name == BROADCAST && call.args.len() <= 4;
        let ast = analysis.ast;
        let name = ast.string(*call.args.first().filter(|_| is_plain)?)?;
        let arguments = match call.args.get(1).map(|&list| &ast[list].kind) {
            Some(ExprKind::Table(fields)) => &fields[..],
            None => &[],
            Some(_) => return None,
        };
        let includes_caller = match call.args.get(3).map(|&flag| analysis.constant(flag)) {
            Some(Some(Constant::Bool(ignores_caller))) => !ignores_caller,
            None => false,
            Some(_) => return None,
        };
        // A callback takes other arguments in a .lscript, and the schedulers use the relay too.
        let is_free = catalog::callback(name).is_none() && name != ADVANCE && !is_helper_name(name);
        let is_list = arguments.iter().all(|it| matches!(it.key, TableKey::Positional));
        let arguments = arguments.iter().map(|it| it.value).collect();
        (is_free && is_list).then_some(Self { name, arguments, includes_caller })
    }
}

/// The calls of a function whose first argument is a string, as that and the other arguments.
fn written_calls<'a>(
    ast: &'a Ast,
    function: &'static str,
) -> impl Iterator<Item = (&'a str, &'a [ExprId])> {
    ast.exprs().filter_map(move |expr| match &ast[expr].kind {
        ExprKind::Call { callee, args, .. } if ast.code(*callee) == function => {
            Some((ast.string(*args.first()?)?, &args[1..]))
        }
        _ => None,
    })
}

/// Those of a `.lua`, and those that an earlier migration wrote into a `.lscript`.
pub fn named_calls<'a>(analysis: &Analysis<'a>) -> Vec<NamedCall<'a>> {
    let calls = analysis.psych_calls.iter().filter_map(move |call| NamedCall::of(analysis, call));
    let is_migrated = analysis.dialect == Dialect::LScript;
    let migrated = is_migrated.then(|| written_calls(analysis.ast, RELAYED)).into_iter().flatten();
    let migrated = migrated.map(|(name, arguments)| NamedCall {
        name,
        arguments: arguments.to_vec(),
        includes_caller: true,
    });
    calls.chain(migrated).collect()
}

fn calls_of<'f>(facts: &'f Facts, name: &'f str) -> impl Iterator<Item = &'f NamedCall<'f>> {
    facts.named_calls.iter().filter(move |call| call.name == name)
}

impl<'a> Company<'a> {
    /// Whether this script, once migrated, can get all of the caller's calls of `name`.
    pub fn can_relay(&self, caller: &Facts, name: &str) -> bool {
        let uses = caller.names(Namespace::Function, Act::Use);
        let uses = uses.filter(|called| called.matches(name) && !called.is_anything());
        // The relay cannot leave out a script, be it the caller, a closed one, or those after a stop.
        let mentions = |facts: &Facts, global| facts.analysis.scopes.global(global).is_some();
        let is_left_out = calls_of(self.own, name).any(|call| !call.includes_caller)
            || mentions(self.own, "close")
            || self.everyone().any(|facts| mentions(facts, "Function_StopLua"));
        let is_relayed = match caller.script.dialect {
            Dialect::Lua => uses.count() == calls_of(caller, name).count(),
            Dialect::LScript => written_calls(caller.analysis.ast, RELAYED).any(|it| it.0 == name),
        };
        is_relayed && !is_left_out && !self.own.analysis.is_state()
    }

    /// Whether another script that is being migrated has a function of this name.
    pub fn has_migrating(&self, name: &str) -> bool {
        let moving = self.others.iter().filter(|it| it.moves).map(|it| it.facts);
        let mut lua = moving.filter(|facts| facts.script.dialect == Dialect::Lua);
        lua.any(|it| it.names(Namespace::Function, Act::Make).any(|made| made.matches(name)))
    }
}

impl<'a> Writer<'a> {
    /// Its functions that migrated scripts call by name, each with the statement that answers.
    pub fn called_functions(&mut self) -> Vec<(&'a str, String)> {
        let (company, analysis) = (self.company, self.analysis);
        let functions = analysis.summary.all(Namespace::Function, Act::Make);
        let mut answers = Vec::new();
        for function in functions.filter(|_| analysis.dialect == Dialect::Lua) {
            let Some(name) = function.name.exact() else { continue };
            let calls = company.everyone().flat_map(|caller| {
                let is_own = caller.script.key == company.own.script.key;
                let heard = calls_of(caller, name).filter(move |it| it.includes_caller || !is_own);
                heard.map(move |call| (caller.analysis, call))
            });
            let calls: Vec<_> = calls.collect();
            if calls.is_empty() {
                continue;
            }
            let may_get_table = calls.iter().any(|(caller, call)| {
                call.arguments.iter().any(|&it| caller.types(it).may_be(Types::TABLE))
            });
            let arguments =
                self.own_code(if may_get_table { "plainArguments(...)" } else { "..." });
            let own = self.code(function.expr);
            answers.push((name, self.if_defined(name, &own.text, format!("{own}({arguments})"))));
        }
        answers
    }
}
