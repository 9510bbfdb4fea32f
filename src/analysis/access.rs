//! The canonical form of an engine access: `setProperty('dad.x', 1)`, `this.dad.x = 1` and
//! `dad.x = 1` all become the root `Game`, the steps `dad` and `x`, and a write.

use std::sync::LazyLock;

use super::{Analysis, Assigned, Pattern, Piece, Ty};
use crate::catalog::{self, Dialect, Member, Moment, Param};
use crate::source::Span;
use crate::source::ast::ExprId;

#[derive(Clone, Debug)]
pub struct Access {
    /// The Psych call, or the whole proxy chain.
    pub expr: ExprId,
    pub form: Form,
    pub root: Root,
    pub root_span: Span,
    pub root_type: Ty,
    pub steps: Vec<Step>,
    pub usage: Usage,
    /// False if this is one of several paths that the call may be given.
    pub is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Strings handed to a Psych function.
    Path,
    Proxy,
    /// A proxy chain whose first step is a global such as `dad`, bound when a script loaded.
    Injected,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Root {
    /// The song, or the scripted state.
    Game,
    /// A class; `root_type` is unknown if it does not resolve.
    Class,
    /// A name that is no field of the state: a tag, a variable or a typo.
    Tag(Pattern),
    /// A proxy from a variable or a call.
    Value(ExprId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Name(String),
    /// A position in an array, with its expression unless it is inside a string.
    Index(Option<ExprId>),
    /// A name that is worked out when the script runs.
    Computed(Option<ExprId>),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub key: Key,
    /// A computed name, or a position, as the path spells it.
    pub written: Vec<Piece>,
    /// The key's own text where it can be found, else the argument that holds it.
    pub span: Span,
    /// The proxy expression that ends with this step.
    pub expr: Option<ExprId>,
    pub owner: Ty,
    pub member: Option<&'static Member>,
    pub ty: Ty,
    pub may_be_nil: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Read,
    Write(Assigned),
    /// A method is called; this is the call expression.
    Call(ExprId),
    /// A Psych function acts on the object that this argument names.
    Object(ExprId),
}

impl Step {
    /// Fills in the type from the owner's, for code that runs from `moment` on.
    pub fn resolve(&mut self, owner: Ty, moment: Moment) {
        (self.owner, self.member, self.ty) = (owner, None, Ty::Unknown);
        match self.name().and_then(|name| owner.member(name)) {
            Some((member, ty)) => (self.member, self.ty) = (Some(member), ty),
            None if self.name().is_none() || matches!(owner, Ty::Map(_)) => {
                self.ty = owner.element()
            }
            None => {}
        }
        self.may_be_nil = !is_always_set(self, moment);
    }

    pub fn new(key: Key, span: Span, expr: Option<ExprId>) -> Self {
        Self {
            key,
            written: Vec::new(),
            span,
            expr,
            owner: Ty::Unknown,
            member: None,
            ty: Ty::Unknown,
            may_be_nil: true,
        }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.key {
            Key::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_index(&self) -> bool {
        matches!(self.key, Key::Index(_))
    }

    /// The name, if this step reads a field of the song's state.
    pub fn song_field(&self) -> Option<&str> {
        self.name()
            .filter(|_| matches!(self.owner, Ty::Object(class, _) if class.path == SONG_STATE))
    }
}

const SONG_STATE: &str = "states.game.PlayState";

impl Access {
    /// The type at the end of the path.
    pub fn ty(&self) -> Ty {
        self.steps.last().map_or(self.root_type, |step| step.ty)
    }

    /// Whether something before the last step may be missing.
    pub fn parent_may_be_nil(&self) -> bool {
        let is_sure =
            matches!(self.root, Root::Game | Root::Class) && self.root_type != Ty::Unknown;
        !is_sure || self.steps.iter().rev().skip(1).any(|step| step.may_be_nil)
    }

    /// Fills in the steps' types from the root's, for code that runs from `moment` on.
    pub fn resolve(&mut self, root_type: Ty, moment: Moment) {
        self.root_type = root_type;
        let mut owner = root_type;
        for step in &mut self.steps {
            step.resolve(owner, moment);
            owner = step.ty;
        }
    }
}

fn is_always_set(step: &Step, moment: Moment) -> bool {
    let Some(member) = step.member else { return false };
    if step.ty.is_number() || matches!(step.ty, Ty::Bool | Ty::Method(..)) {
        return true;
    }
    match step.song_field() {
        // A stage can hide the girlfriend.
        Some("gf") => false,
        // A character's script runs before the next character exists.
        Some("dad" | "boyfriend") => moment > Moment::Characters,
        Some(field) => catalog::exists_from(field).map_or(member.is_never_nil, |it| it <= moment),
        None => member.is_never_nil,
    }
}

impl Analysis<'_> {
    /// The type of `game` and `this`.
    pub fn game_type(&self) -> Ty {
        static SONG: LazyLock<Ty> = LazyLock::new(|| Ty::instance(SONG_STATE));
        Ty::instance(match (self.is_state(), self.dialect) {
            (false, _) => return *SONG,
            (true, Dialect::Lua) => "psych.script.LuaSState",
            (true, Dialect::LScript) => "script.LScriptSState",
        })
    }

    /// The arguments of a call through a proxy, each with its parameter.
    pub fn proxy_arguments(&self, access: &Access) -> impl Iterator<Item = (Param, ExprId)> {
        let (params, mut args) = match (access.usage, access.ty()) {
            (Usage::Call(call), Ty::Method(method, _)) if access.form != Form::Path => {
                (method.signature().0, self.ast.args(call))
            }
            _ => (Vec::new(), &[][..]),
        };
        // In `sprite.kill(sprite)` the bridge drops the first argument.
        let owner = self.ast.object_of(access.expr).map(|owner| self.ast.code(owner));
        if let [first, rest @ ..] = args
            && Some(self.ast.code(*first)) == owner
        {
            args = rest;
        }
        params.into_iter().zip(args.iter().copied())
    }

    /// The accesses of a Psych call, or the one of a whole proxy chain.
    pub fn accesses_of(&self, expr: ExprId) -> &[Access] {
        let start = self.accesses.partition_point(|access| access.expr < expr);
        let count = self.accesses[start..].iter().take_while(|access| access.expr == expr).count();
        &self.accesses[start..start + count]
    }
}
