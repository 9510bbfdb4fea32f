//! Makes the functions work that a hand-written `.lscript` gives the engine: a tween's ease and
//! handlers, a timer's callback, and the like. They stay where they are, and the object that gets
//! them is wrapped: `withCallbacks(FlxTimer:new()):start(1, function() … end)`.

use crate::lower::build::Builder;
use crate::lower::ir::Expr;
use crate::lower::template;
use crate::source::ast::ExprKind;

impl Builder<'_> {
    /// Haxe has no way to reach a scripted state's Lua code.
    pub(super) fn plan_handed_functions(&mut self) {
        let (ast, analysis) = (self.ast, self.analysis);
        for handed in analysis.handed_functions().into_iter().filter(|_| !analysis.is_state()) {
            let value = match (ast.object_of(handed.through), ast.code(handed.through)) {
                (Some(owner), _) => {
                    self.plan.wrapped.insert(owner);
                    None
                }
                (_, "setGlobalFunc") => Some("withCallbacks(global).set"),
                _ => Some("withCallbacks(sharing).createGlobalCallback"),
            };
            self.plan.replaced.extend(value.map(|it| (handed.through, template::expression(it))));
            // By its name, an ease of the engine's needs no call back into Lua on each frame.
            if let ExprKind::Field { object, name, .. } = ast[handed.value].kind
                && handed.is_ease
                && analysis.scopes.outside_name(object) == Some("FlxEase")
            {
                self.plan.replaced.insert(handed.value, Expr::string(ast.text(name)));
            }
        }
    }
}
