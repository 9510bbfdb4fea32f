//! Changes to the IR that keep its meaning. Each is skipped where a fact that it needs is in doubt.

pub mod evaluate_once;
mod guards;
mod lookup_cache;
mod reads;

use super::invalidation::Invalidation;
use super::ir::Block;
use super::names::Names;
use crate::source::ast::Ast;

pub fn run(script: &mut Block, ast: &Ast, invalidation: &Invalidation, names: &mut Names) {
    script.each_function(&mut |body| {
        guards::share(body, ast, invalidation);
        reads::expand(body);
        lookup_cache::reuse(body, ast, invalidation, names);
    });
}
