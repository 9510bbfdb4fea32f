//! What the cursor stands on, for the requests that ask about one place.

use gen_lsp_types::{Range, Uri};

use super::draft::Draft;
use super::position::{Positions, Unit};
use super::tag_sources::sources;
use super::workspace::{Situation, Workspace};
use crate::analysis::{Access, Act, Analysis, Form, Mention, Namespace, Root, Ty};
use crate::catalog::{Meaning, Moment};
use crate::check;
use crate::source::ast::{BinaryOp, ExprId, ExprKind};
use crate::source::tokens::{Token, TokenKind, tokens};
use crate::source::{Span, parse_tolerant};

/// A place in an open document.
pub struct Site<'a> {
    pub workspace: &'a Workspace,
    pub situation: Situation,
    pub uri: &'a Uri,
    pub text: &'a str,
    pub offset: usize,
    pub positions: Positions<'a>,
    pub unit: Unit,
}

/// A site with the analysis of a [`Draft`] of its script.
pub struct Cursor<'a> {
    pub site: &'a Site<'a>,
    pub draft: &'a Draft,
    pub analysis: &'a Analysis<'a>,
    /// The byte that is asked about.
    at: Span,
}

/// What a name inside a path string is.
pub enum Segment<'a> {
    /// A tag, a variable or a field of the state.
    First(&'a Access),
    /// A member of this type.
    Later(Ty, &'a str, Span),
}

impl Site<'_> {
    /// Hands `job` the byte at `at` of the script, drafted with `filler` at `cut`.
    pub fn examine<T>(
        &self,
        at: usize,
        (cut, filler): (usize, &str),
        job: impl FnOnce(&Cursor) -> Option<T>,
    ) -> Option<T> {
        let draft = &Draft::new(self.text, cut, filler);
        let (ast, script) = (parse_tolerant(&draft.text).0, &self.situation.script);
        let analysis = &Analysis::new(&ast, script.dialect, &script.role);
        job(&Cursor { site: self, draft, analysis, at: Span::new(at, at + 1) })
    }

    /// Hands `job` the name or string that the cursor is on, or just behind.
    pub fn examine_word<T>(&self, job: impl FnOnce(&Cursor) -> Option<T>) -> Option<T> {
        let is_word = |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::String);
        let before = tokens(self.text).take_while(|token| token.span.start() <= self.offset);
        let word = before.filter(is_word).last().filter(|word| self.offset <= word.span.end())?;
        let quote = usize::from(word.kind == TokenKind::String && word.text.len() > 2);
        let at = self.offset.clamp(word.span.start() + quote, word.span.end() - 1 - quote);
        self.examine(at, (word.span.end(), ""), job)
    }
}

impl<'a> Cursor<'a> {
    pub fn covers(&self, span: Span) -> bool {
        span.contains(self.at)
    }

    pub fn range(&self, span: Span) -> Range {
        self.site.positions.range(self.draft.original(span))
    }

    /// The innermost expression.
    pub fn expr(&self) -> Option<ExprId> {
        let ast = self.analysis.ast;
        let around = ast.exprs().filter(|&expr| self.covers(ast[expr].span));
        around.min_by_key(|&expr| ast[expr].span.range().len())
    }

    /// The object and the name, if this is the name after a dot or a colon.
    pub fn field(&self) -> Option<(ExprId, Span)> {
        match self.analysis.ast[self.expr()?].kind {
            ExprKind::Field { object, name, .. } if self.covers(name) => Some((object, name)),
            _ => None,
        }
    }

    pub fn string(&self) -> Option<&'a str> {
        self.analysis.ast.string(self.expr()?)
    }

    /// The call and the argument that this string is, or is joined into.
    pub fn argument(&self) -> Option<(ExprId, ExprId)> {
        let (ast, string) = (self.analysis.ast, self.string().and(self.expr())?);
        let joins = |&up: &ExprId| {
            matches!(
                ast[up].kind,
                ExprKind::Paren(_) | ExprKind::Binary { op: BinaryOp::Concat, .. }
            )
        };
        let whole = ast.ancestors(string).take_while(joins).last().unwrap_or(string);
        Some((ast[whole].parent.filter(|&call| ast.args(call).contains(&whole))?, whole))
    }

    /// What the engine takes this string for.
    pub fn meaning(&self) -> Option<Meaning> {
        let (analysis, (call, argument)) = (self.analysis, self.argument()?);
        if let Some((call, index)) = analysis.psych_argument(argument) {
            return call.meanings.get(index).copied();
        }
        let ExprKind::Call { callee, args, .. } = &analysis.ast[call].kind else { return None };
        if analysis.injected(*callee).is_some_and(|global| global.name == "import") {
            return (args[0] == argument).then_some(Meaning::Class);
        }
        let access = analysis.accesses_of(*callee).first()?;
        let (param, _) =
            analysis.proxy_arguments(access).find(|&(_, passed)| passed == argument)?;
        access.steps.last()?.member?.meaning_of(&param)
    }

    /// The shared name that is used here: a tag, an animation, another script's function.
    pub fn mention(&self) -> Option<&'a Mention> {
        let expr = self.expr()?;
        let is_name = self.string().is_some() || self.field().is_some();
        let is_here = |mention: &&Mention| {
            // A handler that waits for every tag is a mention, too.
            let is_around =
                self.analysis.ast[expr].span != mention.span && mention.name.is_anything();
            mention.act != Act::Make
                && self.covers(mention.span)
                && !is_around
                && mention.namespace != Namespace::Haxe
        };
        self.analysis
            .summary
            .mentions
            .iter()
            .filter(is_here)
            .min_by_key(|mention| mention.span.range().len())
            .filter(|_| is_name)
    }

    /// The part of a path such as `'dad.scale.x'` that this is.
    pub fn segment(&self) -> Option<Segment<'a>> {
        let (call, argument) = self.argument()?;
        let mut accesses =
            self.analysis.accesses_of(call).iter().filter(|access| access.form == Form::Path);
        accesses.find_map(|access| {
            // A name that cannot be found in the text has the span of its whole argument.
            let whole = self.analysis.ast[argument].span;
            let is_named = |span: Span| self.covers(span) && whole.contains(span) && span != whole;
            match access.steps.iter().position(|step| is_named(step.span)) {
                Some(0) if access.root == Root::Game => Some(Segment::First(access)),
                Some(index) => {
                    let step = &access.steps[index];
                    Some(Segment::Later(self.owner_of_step(access, index), step.name()?, step.span))
                }
                None => (matches!(access.root, Root::Tag(_)) && is_named(access.root_span))
                    .then_some(Segment::First(access)),
            }
        })
    }

    /// The analysis knows the types of this script's own tags only.
    fn owner_of_step(&self, access: &Access, index: usize) -> Ty {
        let mut access = access.clone();
        if let (Root::Tag(tag), Ty::Unknown) = (&access.root, access.root_type) {
            let made = sources(self, |made| {
                made.namespace.holds_objects()
                    && made.name.may_equal(tag)
                    && !made.name.is_anything()
            });
            let likely = made.first().map_or(Namespace::Sprite, |source| source.mention.namespace);
            access.resolve(likely.object_type(), Moment::Complete);
        }
        access.steps[index].owner
    }

    /// The engine path of the image, sound or script that this string names.
    pub fn asset(&self) -> Option<String> {
        let (kind, name) = (check::asset_kind(self.meaning()?)?, self.string()?);
        let files = self.site.situation.index.game_mod().files();
        let find = |extension| files.find_asset(&format!("{}{name}{extension}", kind.folder));
        Some(kind.extensions.iter().find_map(find)?.path)
    }
}
