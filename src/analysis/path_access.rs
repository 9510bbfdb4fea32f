//! Accesses from the path strings of Psych calls.

use super::{
    Access, Act, Analysis, Assigned, Form, Key, Pattern, PsychCall, Root, Step, Ty, Usage,
    path_steps,
};
use crate::catalog::{self, Meaning, Moment};
use crate::source::Span;
use crate::source::ast::ExprId;

/// Where an access starts, and its first steps.
type Start = (Root, Span, Ty, Vec<Step>);

/// The classes of the objects that this script makes, by tag.
type OwnTags<'s> = rustc_hash::FxHashMap<&'s Pattern, Ty>;

impl Analysis<'_> {
    pub(super) fn find_path_accesses(&self) -> Vec<Access> {
        let mut tags = OwnTags::default();
        for made in self
            .summary
            .mentions
            .iter()
            .filter(|m| m.act == Act::Make && m.namespace.holds_objects())
        {
            let ty = made.namespace.object_type();
            tags.entry(&made.name)
                .and_modify(|known| *known = if *known == ty { ty } else { Ty::Unknown })
                .or_insert(ty);
        }
        let finder = Finder { analysis: self, tags, game: self.game_type() };
        let mut accesses = Vec::with_capacity(self.psych_calls.len());
        self.psych_calls.iter().for_each(|call| finder.add_accesses(call, &mut accesses));
        accesses
    }
}

struct Finder<'s, 'a> {
    analysis: &'s Analysis<'a>,
    tags: OwnTags<'s>,
    game: Ty,
}

impl Finder<'_, '_> {
    /// Whether the argument is a word that this function takes in place of an object's name.
    fn is_alias(&self, call: &PsychCall, arg: ExprId) -> bool {
        let is_in = |list, word: &str| catalog::words(list).contains(&word);
        match (call.function.name, self.analysis.ast.string(arg)) {
            ("doTweenZoom", Some(word)) => is_in("zoom-targets", word),
            ("makeTrailSpirit", Some(word)) => is_in("character-aliases", &word.to_lowercase()),
            _ => false,
        }
    }

    fn add_accesses(&self, call: &PsychCall, accesses: &mut Vec<Access>) {
        for (meaning, arg) in call.meaningful().filter(|&(meaning, _)| starts_access(meaning, call))
        {
            if self.is_alias(call, arg) {
                continue;
            }
            let moment = self.analysis.moments(call.expr).0;
            let (paths, members) = (self.analysis.patterns(arg), self.member_paths(call, meaning));
            let is_certain = paths.len() * members.len() == 1;
            let pairs =
                paths.iter().flat_map(|path| members.iter().map(move |member| (path, member)));
            for (path, member) in pairs.take(64) {
                let (root, root_span, root_type, steps) = self.start(meaning, arg, path);
                let usage = usage(call, meaning, arg);
                let mut access = Access {
                    expr: call.expr,
                    form: Form::Path,
                    root,
                    root_span,
                    root_type,
                    steps,
                    usage,
                    is_certain,
                };
                if meaning == Meaning::Group {
                    self.enter_group(&mut access, call, moment);
                }
                access.steps.reserve_exact(member.len());
                access.steps.extend(member.iter().cloned());
                access.resolve(root_type, moment);
                accesses.push(access);
            }
        }
    }

    /// The paths that a further argument adds; one empty path if there is none.
    fn member_paths(&self, call: &PsychCall, first: Meaning) -> Vec<Vec<Step>> {
        let method = call.arg(Meaning::Method).filter(|_| first == Meaning::Class);
        match call.arg(Meaning::Member).or(method) {
            Some(arg) => {
                self.analysis.patterns(arg).iter().map(|path| self.steps(arg, path)).collect()
            }
            None => vec![Vec::new()],
        }
    }

    fn start(&self, meaning: Meaning, arg: ExprId, path: &Pattern) -> Start {
        let span = self.analysis.ast[arg].span;
        if meaning == Meaning::Class {
            let class =
                path.exact().filter(|path| catalog::is_importable(path)).and_then(catalog::class);
            return (Root::Class, span, class.map_or(Ty::Unknown, Ty::Class), Vec::new());
        }
        let mut steps = self.steps(arg, path);
        let first = path.first_name();
        let is_bare = steps.len() == 1 && matches!(meaning, Meaning::Property | Meaning::Group);
        let own = self.tags.get(&first).copied().filter(|&ty| ty == Ty::Unknown || !is_bare);
        let sees_state = !matches!(
            meaning,
            Meaning::Sprite | Meaning::TextTag | Meaning::ShowSprite | Meaning::ShowText
        );
        if own.is_none()
            && sees_state
            && first.exact().is_some_and(|name| self.game.member(name).is_some())
        {
            return (Root::Game, span, self.game, steps);
        }
        let root = steps.remove(0);
        (Root::Tag(first), root.span, own.unwrap_or(Ty::Unknown), steps)
    }

    /// Adds the steps from a group or array to its element.
    fn enter_group(&self, access: &mut Access, call: &PsychCall, moment: Moment) {
        access.resolve(access.root_type, moment);
        let index = call.arg(Meaning::Index);
        let span = self.analysis.ast[index.unwrap_or(call.expr)].span;
        if access.ty().is_a("flixel.group.FlxTypedGroup") {
            access.steps.push(Step::new(Key::Name("members".into()), span, None));
        }
        access.steps.push(Step::new(Key::Index(index), span, None));
    }

    /// Splits `a.b[2].c`, and finds each name in the argument's own text.
    fn steps(&self, arg: ExprId, path: &Pattern) -> Vec<Step> {
        let (whole, code) = (self.analysis.ast[arg].span, self.analysis.ast.code(arg));
        let (mut steps, mut searched) = (path_steps(&path.pieces(arg), whole), 0);
        for step in &mut steps {
            let Some(name) = step.name() else { continue };
            if let Some(at) = find_segment(code, searched, name) {
                searched = at + name.len();
                step.span = Span::new(whole.start() + at, whole.start() + searched);
            }
        }
        steps
    }
}

/// Where `name` stands between quotes or dots.
fn find_segment(code: &str, from: usize, name: &str) -> Option<usize> {
    let is_whole = |at: usize| {
        code[..at].ends_with(['.', '\'', '"', '`'])
            && !code[..at].ends_with("..")
            && code[at + name.len()..].starts_with(['.', '\'', '"', '`', '['])
    };
    // The set-up of `match_indices` takes longer than this whole search.
    let first = *name.as_bytes().first()?;
    (from..code.len())
        .find(|&at| code.as_bytes()[at] == first && code[at..].starts_with(name) && is_whole(at))
}

fn starts_access(meaning: Meaning, call: &PsychCall) -> bool {
    use Meaning::*;
    match meaning {
        Class | Method => call.meanings[0] == meaning,
        Property | Group | Object | Tweened | Shaded | Name | NameNoText | Text | Sprite
        | TextTag | Show | ShowSprite | ShowText => true,
        _ => false,
    }
}

fn usage(call: &PsychCall, meaning: Meaning, arg: ExprId) -> Usage {
    if call.meanings.contains(&Meaning::Value) {
        Usage::Write(call.arg(Meaning::Value).map_or(Assigned::Nil, Assigned::Expr))
    } else if call.meanings.contains(&Meaning::Method) {
        Usage::Call(call.expr)
    } else if meaning == Meaning::Property || call.meanings.contains(&Meaning::Member) {
        Usage::Read
    } else {
        Usage::Object(arg)
    }
}
