//! Following a value back through variables, parameters, results and tables.

use super::{Analysis, Assigned, Pattern, Piece, VarKind, Variable};
use crate::catalog;
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtKind, TableField, TableKey, UnaryOp};

/// How many steps following one value may take. After that it counts as unknown.
const BUDGET: usize = 400;
/// More possible strings than this become a hole.
const MAX_PATTERNS: usize = 64;

impl<'a> Analysis<'a> {
    /// The expressions that the value can come from, `nil` aside.
    /// One that cannot be followed further stands for itself.
    pub fn origins(&self, expr: ExprId) -> Vec<ExprId> {
        self.trace(expr, &mut { BUDGET })
    }

    /// The one expression that the value comes from, or else the expression itself.
    pub fn origin(&self, expr: ExprId) -> ExprId {
        if matches!(self.ast[expr].kind, ExprKind::String(_)) {
            return expr;
        }
        match self.origins(expr)[..] {
            [only] => only,
            _ => expr,
        }
    }

    /// Every string that the value can be; never empty.
    pub fn patterns(&self, expr: ExprId) -> Vec<Pattern> {
        match &self.ast[expr].kind {
            ExprKind::String(text) => vec![Pattern::exactly(text)],
            _ => self.trace_patterns(expr, &mut { BUDGET }, 0),
        }
    }

    /// The one string that the value can be, however it gets there.
    pub fn known_string(&self, expr: ExprId) -> Option<&str> {
        self.ast.string(self.origin(expr))
    }

    /// The fields that a table was first given, also through a variable that is assigned once.
    pub fn table_of(&self, expr: ExprId) -> Option<&'a [TableField]> {
        let value = match self.scopes.variable_of(expr).map(|variable| &variable.writes[..]) {
            Some([only]) => only.value.expr()?,
            _ => expr,
        };
        match &self.ast[value].kind {
            ExprKind::Table(fields) => Some(fields),
            _ => None,
        }
    }

    fn trace(&self, start: ExprId, budget: &mut usize) -> Vec<ExprId> {
        let Some(mut pending) = self.sources(start, budget) else { return vec![start] };
        let (mut seen, mut found) = (vec![start], Vec::new());
        while let Some(expr) = pending.pop() {
            if *budget == 0 {
                return vec![start];
            }
            *budget -= 1;
            if seen.contains(&expr) || matches!(self.ast[expr].kind, ExprKind::Nil) {
                continue;
            }
            seen.push(expr);
            match self.sources(expr, budget) {
                Some(sources) => pending.extend(sources),
                None => found.push(expr),
            }
        }
        found.sort();
        if found.is_empty() { vec![start] } else { found }
    }

    /// The expressions that give this one its value directly; `None` if they are not all known.
    fn sources(&self, expr: ExprId, budget: &mut usize) -> Option<Vec<ExprId>> {
        *budget = budget.checked_sub(1)?;
        match &self.ast[expr].kind {
            ExprKind::Paren(inner) | ExprKind::Binary { op: BinaryOp::And, right: inner, .. } => {
                Some(vec![*inner])
            }
            ExprKind::Binary { op: BinaryOp::Or, left, right } => Some(vec![*left, *right]),
            ExprKind::If { branches, otherwise } => {
                Some(branches.iter().map(|b| b.1).chain([*otherwise]).collect())
            }
            ExprKind::Name => self.variable_sources(self.scopes.variable_of(expr)?, budget),
            ExprKind::Call { .. } => {
                let returns = self.graph.returns(self.graph.target(expr)?);
                (returns.len() < *budget).then(|| returns.iter().flatten().copied().collect())
            }
            ExprKind::Field { object, name, .. } => {
                let name = self.ast.text(*name);
                self.elements(*object, Some(name), budget)
                    .filter(|_| !self.scopes.writes_field(name))
            }
            ExprKind::Index { object, key } => match self.ast[*key].kind {
                ExprKind::Number(position) => self.elements_at(*object, position, budget),
                _ => self.elements(*object, None, budget),
            },
            _ => None,
        }
    }

    fn variable_sources(&self, variable: &Variable, budget: &mut usize) -> Option<Vec<ExprId>> {
        let mut sources = match variable.kind {
            VarKind::Global if variable.writes.is_empty() || self.is_given(variable.name) => {
                return None;
            }
            VarKind::Global | VarKind::Local => Vec::new(),
            VarKind::Receiver => return None,
            VarKind::Param { func, index } => {
                let callers = self.graph.callers(func);
                if self.graph.is_open(func)
                    || self.graph.callback(func).is_some()
                    || callers.len() > *budget
                {
                    return None;
                }
                let passed = callers.iter().map(|&call| self.passed(call, index));
                passed
                    .filter(|&value| value != Assigned::Nil)
                    .map(Assigned::expr)
                    .collect::<Option<_>>()?
            }
            VarKind::Loop { stmt, index } => {
                let StmtKind::GenericFor { values, .. } = &self.ast[stmt].kind else { return None };
                self.elements(
                    self.iterated(*values.first()?).filter(|_| index == 1)?,
                    None,
                    budget,
                )?
            }
        };
        if variable.writes.len() > *budget {
            return None;
        }
        for write in variable.writes.iter().filter(|write| write.value != Assigned::Nil) {
            let value = write.value.expr()?;
            if matches!(self.ast[value].kind, ExprKind::Table(_)) && !self.is_only_read(variable) {
                return None;
            }
            sources.push(value);
        }
        Some(sources)
    }

    /// Whether the engine or Luau gives the script a global of this name.
    pub fn is_given(&self, name: &str) -> bool {
        let by_engine = match self.dialect {
            catalog::Dialect::Lua => {
                catalog::function(name).is_some() || catalog::lua_global(name).is_some()
            }
            catalog::Dialect::LScript => catalog::lscript_global(name).is_some(),
        };
        by_engine || catalog::words("luau").contains(&name)
    }

    /// What a call hands to the parameter at `index`.
    pub fn passed(&self, call: ExprId, index: usize) -> Assigned {
        let args = self.ast.args(call);
        match args.get(index) {
            Some(&arg) => Assigned::Expr(arg),
            None if args.last().is_some_and(|&last| self.ast.is_multiple(last)) => {
                Assigned::Unknown
            }
            None => Assigned::Nil,
        }
    }

    /// The table in `ipairs(table)` or `pairs(table)`.
    pub fn iterated(&self, call: ExprId) -> Option<ExprId> {
        let ExprKind::Call { callee, args, .. } = &self.ast[call].kind else { return None };
        args.first()
            .copied()
            .filter(|_| matches!(self.scopes.outside_name(*callee), Some("ipairs" | "pairs")))
    }

    /// Whether the table in a variable keeps the contents of its constructor.
    fn is_only_read(&self, variable: &Variable) -> bool {
        let ast = self.ast;
        let keeps = |&read: &ExprId| {
            let mut chain = read;
            while let Some(outer) =
                ast[chain].parent.filter(|&outer| ast.object_of(outer) == Some(chain))
            {
                chain = outer;
            }
            let Some(user) = ast[chain].parent else {
                return chain != read && self.scopes.assigned_to(chain).is_none();
            };
            match ast[user].kind {
                ExprKind::Unary { op: UnaryOp::Length, .. } => true,
                ExprKind::Call { callee, .. } if ast.code(callee).starts_with("table.") => {
                    ast.args(user)[0] != chain
                }
                _ => chain != read || self.iterated(user).is_some(),
            }
        };
        variable.reads.len() < BUDGET && variable.reads.iter().all(keeps)
    }

    /// The values under one name, or all values, of tables that are written out.
    fn elements(
        &self,
        table: ExprId,
        name: Option<&str>,
        budget: &mut usize,
    ) -> Option<Vec<ExprId>> {
        self.select(table, budget, |key, _| match (key, name) {
            (TableKey::Name(key), Some(name)) => self.ast.text(key) == name,
            (TableKey::Positional, Some(_)) => false,
            _ => true,
        })
    }

    fn elements_at(&self, table: ExprId, position: f64, budget: &mut usize) -> Option<Vec<ExprId>> {
        self.select(table, budget, |key, place| match key {
            TableKey::Positional => place as f64 == position,
            TableKey::Name(_) => false,
            TableKey::Computed(_) => true,
        })
    }

    /// `wanted` gets each key, and how many positional values there are up to it.
    fn select(
        &self,
        table: ExprId,
        budget: &mut usize,
        wanted: impl Fn(TableKey, usize) -> bool,
    ) -> Option<Vec<ExprId>> {
        let mut values = Vec::new();
        for origin in self.trace(table, budget) {
            let ExprKind::Table(fields) = &self.ast[origin].kind else { return None };
            *budget = budget.checked_sub(fields.len() / 4)?;
            let mut place = 0;
            for field in fields {
                place += usize::from(matches!(field.key, TableKey::Positional));
                values.extend(wanted(field.key, place).then_some(field.value));
            }
        }
        Some(values).filter(|values| !values.is_empty())
    }

    fn trace_patterns(&self, expr: ExprId, budget: &mut usize, depth: usize) -> Vec<Pattern> {
        let origins = self.trace(expr, budget);
        let mut patterns: Vec<_> =
            origins.into_iter().flat_map(|origin| self.spell(origin, budget, depth)).collect();
        patterns.sort();
        patterns.dedup();
        if patterns.len() > MAX_PATTERNS || patterns.iter().any(Pattern::is_anything) {
            return vec![Pattern::anything()];
        }
        patterns
    }

    /// The strings that one concatenation or backtick string can give.
    fn spell(&self, origin: ExprId, budget: &mut usize, depth: usize) -> Vec<Pattern> {
        const MAX_DEPTH: usize = 3;
        if let Some(text) = self.ast.string(origin) {
            return vec![Pattern::exactly(text)];
        }
        let mut patterns = vec![Pattern::default()];
        for piece in self.template(origin) {
            let endings = match piece {
                Piece::Text(text) => vec![Pattern::exactly(text)],
                Piece::Hole(hole) if self.is_counter(hole) => vec![Pattern::number()],
                Piece::Hole(hole) if hole == origin || depth == MAX_DEPTH => {
                    vec![Pattern::anything()]
                }
                Piece::Hole(hole) => self.hole_patterns(hole, budget, depth + 1),
            };
            let too_many = patterns.len() * endings.len() > MAX_PATTERNS;
            let endings = if too_many { vec![Pattern::anything()] } else { endings };
            patterns = Pattern::each_followed_by(patterns, &endings);
        }
        patterns
    }

    fn hole_patterns(&self, hole: ExprId, budget: &mut usize, depth: usize) -> Vec<Pattern> {
        let patterns = self.trace_patterns(hole, budget, depth);
        let is_long =
            |pattern: &Pattern| pattern.known_parts().map(str::len).sum::<usize>() > BUDGET;
        if patterns.len() > 1 && patterns.iter().any(is_long) {
            vec![Pattern::anything()]
        } else {
            patterns
        }
    }

    /// Whether the expression is plainly a number.
    fn is_counter(&self, expr: ExprId) -> bool {
        let calls = |call: ExprId, function| match self.ast[call].kind {
            ExprKind::Call { callee, .. } => self.scopes.outside_name(callee) == Some(function),
            _ => false,
        };
        let expr = self.ast.unwrapped(expr);
        match self.ast[expr].kind {
            ExprKind::Call { ref args, .. } => {
                calls(expr, "tostring") && args.first().is_some_and(|&it| self.is_counter(it))
            }
            ExprKind::Binary { op, .. } => op.is_arithmetic(),
            ExprKind::Unary { op, .. } => op != UnaryOp::Not,
            _ => self.scopes.variable_of(expr).is_some_and(|variable| match variable.kind {
                VarKind::Loop { stmt, index } if variable.writes.is_empty() => {
                    match &self.ast[stmt].kind {
                        StmtKind::GenericFor { values, .. } => {
                            index == 0 && values.first().is_some_and(|&it| calls(it, "ipairs"))
                        }
                        _ => true,
                    }
                }
                _ => false,
            }),
        }
    }
}
