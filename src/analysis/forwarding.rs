//! Following a name back through the script's own functions, to the calls that give it.
//!
//! ```lua
//! local function newLamp(tag)
//!     tag = string.gsub(tag, '%.', '')
//!     game.modchartSprites[tag] = FlxSprite:new()
//! end
//! newLamp('left')   -- this call makes the sprite `left`
//! ```

use super::{Analysis, Assigned, VarKind};
use crate::source::ast::{ExprId, ExprKind};

/// How many functions a name is followed through.
const MAX_DEPTH: usize = 3;

impl Analysis<'_> {
    /// The arguments that arrive as `name`; `name` itself if it is no such parameter.
    pub(super) fn forwarded_from(&self, name: ExprId) -> Vec<ExprId> {
        self.follow(name, &|name| name, 0)
    }

    /// The same for the path of a script, which a function such as `Paths.modFolders` may have
    /// made from the script's name.
    pub(super) fn script_names_behind(&self, path: ExprId) -> Vec<ExprId> {
        let name_in = |path: ExprId| {
            let value = match self.scopes.variable_of(path).map(|variable| &variable.writes[..]) {
                Some([only]) => only.value.expr().unwrap_or(path),
                _ => path,
            };
            let is_lookup = match self.ast[value].kind {
                ExprKind::Call { callee, .. } => {
                    self.graph.target(value).is_some() || !self.accesses_of(callee).is_empty()
                }
                _ => false,
            };
            self.ast.args(value).first().copied().filter(|_| is_lookup).unwrap_or(path)
        };
        self.follow(path, &name_in, 0)
    }

    fn follow(&self, name: ExprId, unwrap: &dyn Fn(ExprId) -> ExprId, depth: usize) -> Vec<ExprId> {
        let name = unwrap(name);
        match self.arguments_for(name).filter(|_| depth < MAX_DEPTH) {
            Some(args) => {
                args.into_iter().flat_map(|it| self.follow(it, unwrap, depth + 1)).collect()
            }
            None => vec![name],
        }
    }

    /// What each call passes for a parameter, if all calls are known and the body at most drops its dots.
    fn arguments_for(&self, name: ExprId) -> Option<Vec<ExprId>> {
        let parameter = self.scopes.variable_of(name)?;
        let VarKind::Param { func, index } = parameter.kind else { return None };
        let keeps_name = parameter.writes.iter().all(|write| {
            let text = write.value.expr().and_then(|value| self.text_without_dots(value));
            text.is_some_and(|text| self.scopes.id_of(text) == self.scopes.id_of(name))
        });
        if !keeps_name || self.graph.is_open(func) || self.graph.callback(func).is_some() {
            return None;
        }
        let passed = self.graph.callers(func).iter().map(|&call| self.passed(call, index));
        passed.filter(|&value| value != Assigned::Nil).map(Assigned::expr).collect()
    }

    /// The `text` in `string.gsub(text, '%.', '')` or `text:gsub('%.', '')`, inside any `tostring`.
    pub fn text_without_dots(&self, call: ExprId) -> Option<ExprId> {
        let ast = self.ast;
        let ExprKind::Call { callee, ref args, .. } = ast[ast.unwrapped(call)].kind else {
            return None;
        };
        let ExprKind::Field { object, name, colon } = ast[callee].kind else { return None };
        let (text, pattern, replacement) = match args[..] {
            [pattern, replacement] if colon => (object, pattern, replacement),
            [text, pattern, replacement] if self.scopes.outside_name(object) == Some("string") => {
                (text, pattern, replacement)
            }
            _ => return None,
        };
        let drops_dots = ast.text(name) == "gsub"
            && matches!(ast.string(pattern), Some("%." | "[.]"))
            && ast.string(replacement) == Some("");
        drops_dots.then(|| match ast[text].kind {
            ExprKind::Call { callee, ref args, .. }
                if args.len() == 1 && self.scopes.outside_name(callee) == Some("tostring") =>
            {
                args[0]
            }
            _ => text,
        })
    }
}
