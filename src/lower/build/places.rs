//! From the steps of an access to proxy code, with a mark on each object that may be missing.

use super::Builder;
use super::arguments::{leading_number, to_int};
use crate::analysis::{
    Holder, Key, Namespace, Pattern, Piece, PsychCall, Search, Step, Ty, exact_text, path_steps,
};
use crate::catalog::{self, Meaning, Member, Moment, Reflect};
use crate::lower::ir::{Expr, Lookup, Missing, Root};
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::lower::{names, template};
use crate::source::Span;
use crate::source::ast::BinaryOp;

/// The callbacks that a `.lua` still gets on the game-over screen.
const AFTER_DEATH: [&str; 7] = [
    "onUpdate",
    "onUpdatePost",
    "onTweenCompleted",
    "onTimerCompleted",
    "onSoundFinished",
    "onGameOverStart",
    "onGameOverConfirm",
];

/// An engine value, as code that reaches it.
#[derive(Clone, Debug)]
pub struct Place {
    pub expr: Expr,
    pub ty: Ty,
    /// The field that the last step read.
    pub member: Option<&'static Member>,
}

impl Place {
    pub fn new(expr: Expr) -> Self {
        Self { expr, ty: Ty::Unknown, member: None }
    }

    /// An object that may be missing. `noun` names a local for it.
    pub fn lookup(value: Expr, ty: Ty, noun: &str) -> Self {
        let lookup = Lookup {
            value,
            may_be_nil: true,
            noun: noun.into(),
            tags: Vec::new(),
            is_volatile: true,
        };
        Self { expr: Expr::Lookup(lookup.into()), ty, member: None }
    }

    /// One that only making or destroying one of these tags replaces.
    pub fn stable(mut self, tags: Vec<Pattern>) -> Self {
        if let Expr::Lookup(lookup) = &mut self.expr {
            (lookup.tags, lookup.is_volatile) = (tags, false);
        }
        self
    }

    pub fn sure_if(mut self, is_sure: bool) -> Self {
        if let Expr::Lookup(lookup) = &mut self.expr {
            lookup.may_be_nil &= !is_sure;
        }
        self
    }

    pub fn field(self, name: &str, moment: Moment) -> Self {
        let mut step = Step::new(Key::Name(name.to_owned()), Span::default(), None);
        step.resolve(self.ty, moment);
        let (member, is_of_game) = (step.member, self.expr == Expr::GAME);
        let place = match member.map(|member| member.reflect) {
            Some(Reflect::StaticAccessor) => {
                let getter = template::class("Reflect").field("getProperty");
                Self::lookup(getter.call([self.expr, Expr::string(name)]), step.ty, name)
            }
            _ if !step.may_be_nil => Self { ty: step.ty, ..Self::new(self.expr.field(name)) },
            _ => Self::lookup(self.expr.field(name), step.ty, &names::for_tag(name, "field")),
        };
        let place = if is_of_game { place.stable(Vec::new()) } else { place };
        Self { member, ..place.sure_if(!step.may_be_nil) }
    }
}

impl<'a> Builder<'a> {
    /// The earliest moment at which a call can run.
    pub fn moment(&self, call: &PsychCall) -> Moment {
        self.analysis.moments(call.expr).0
    }

    pub fn game(&self) -> Place {
        Place { ty: self.analysis.game_type(), ..Place::new(Expr::GAME) }
    }

    pub fn steps(&self, call: &PsychCall, index: usize) -> Vec<Step> {
        path_steps(&self.pieces(call, index), Span::default())
    }

    /// The object that an argument names; `None` if the function cannot act on anything of that name.
    pub fn object(&mut self, call: &PsychCall<'a>, index: usize) -> LowerResult<Option<Place>> {
        use Meaning::{Object, Shaded, Show, Tweened};
        let meaning = call.meanings[index];
        let steps = match meaning {
            Object | Tweened | Shaded | Show => self.steps(call, index),
            _ => vec![Step::named(self.pieces(call, index), Span::default())],
        };
        let wanted = match (meaning, call.function.name) {
            (Tweened, _) => None,
            (Show, _) | (_, "getObjectOrder" | "getOrder") => Some("flixel.FlxBasic"),
            (Meaning::Text, _) => Some("flixel.text.FlxText"),
            (_, "setScrollFactor") => Some("flixel.FlxObject"),
            _ => Some("flixel.FlxSprite"),
        };
        let place = self.path(call, &steps, Search::of(meaning))?;
        Ok(Some(place)
            .filter(|it| it.ty == Ty::Unknown || wanted.is_none_or(|class| it.ty.is_a(class))))
    }

    /// The value at the end of a path that starts from a tag or from the game.
    pub fn path(
        &mut self,
        call: &PsychCall<'a>,
        steps: &[Step],
        search: Search,
    ) -> LowerResult<Place> {
        let is_indexed = matches!(steps.get(1).map(|step| &step.key), Some(Key::Index(_)));
        let first =
            self.first(call, &steps[0], if is_indexed { Search::NO_TAGS } else { search })?;
        self.follow(call, first, &steps[1..])
    }

    fn first(&mut self, call: &PsychCall<'a>, step: &Step, search: Search) -> LowerResult<Place> {
        let (name, game) = (step.pieces(), self.game());
        let (tags, noun) = (self.analysis.patterns_of(&name), noun_for(&name, "object"));
        let holder = match search.state && self.analysis.may_hold_path(step) {
            true => Holder::Unknown,
            false => *(self.holders.entry((tags.clone(), search)))
                .or_insert_with(|| self.script.holder(step, search)),
        };
        Ok(match holder {
            Holder::State => {
                self.check_game_over(call, &tags)?;
                self.member(call, game, step)?
            }
            Holder::Registry(kind) => self.tagged(call, kind, &name)?,
            Holder::AnyTag => {
                let no_texts = (!search.covers(Namespace::Text)).then_some(Expr::bool(false));
                let arguments = [self.joined(&name)].into_iter().chain(no_texts).collect();
                let found = Expr::Method(Expr::GAME.into(), "getLuaObject".into(), arguments);
                Place::lookup(found, Ty::Unknown, &noun).stable(tags)
            }
            Holder::RegistryOrState(Namespace::Variable) if step.name().is_some() => {
                return refuse(
                    ReasonKind::VariableHidesField,
                    format!("a variable named `{}` may hide the song's field", tags[0]),
                );
            }
            Holder::RegistryOrState(kind) => {
                self.check_game_over(call, &tags)?;
                let tagged = self.tagged(call, kind, &name)?.expr.unmarked();
                let either = tagged.binary(BinaryOp::Or, Expr::GAME.index(self.joined(&name)));
                Place::lookup(either, Ty::Unknown, &noun).stable(tags)
            }
            Holder::Unknown => Place::lookup(
                Expr::Helper("objectAt").call([self.joined(&name)]),
                Ty::Unknown,
                &noun,
            ),
        })
    }

    /// After a death, paths start from the game-over screen, while `this` is still the song.
    pub fn check_game_over(&self, call: &PsychCall, names: &[Pattern]) -> LowerResult<()> {
        let (entries, screen) =
            (self.analysis.entries(call.expr), Ty::instance("substates.game.GameOverSubstate"));
        let runs_in =
            |callbacks: &[&str]| entries.callbacks().any(|it| callbacks.contains(&it.name));
        // The screen has its own `boyfriend`, and shows through the song's cameras.
        let is_shown = |name: &Pattern| {
            name.exact().is_none_or(|name| {
                name.starts_with("cam") && name != "camZooming" || screen.member(name).is_some()
            })
        };
        let differs = runs_in(&AFTER_DEATH[5..])
            || runs_in(&AFTER_DEATH[..2]) && names.iter().any(is_shown)
            || self.plan.watches_game_over && (runs_in(&AFTER_DEATH) || entries.has_unknown());
        match differs && !self.target.is_lscript() && !self.target.is_state {
            true => refuse(
                ReasonKind::Path,
                "after a death, this path starts from the game-over screen",
            ),
            false => Ok(()),
        }
    }

    /// The entry of a registry, or the script's own variable for it.
    pub fn tagged(
        &mut self,
        call: &PsychCall,
        kind: Namespace,
        name: &[Piece],
    ) -> LowerResult<Place> {
        let own =
            exact_text(name).and_then(|tag| self.plan.tags.get(&tag)).filter(|it| it.kind == kind);
        let is_sure = own.is_some_and(|tag| tag.sure_calls.contains(&call.expr));
        let value = match own.and_then(|tag| tag.local.clone()) {
            Some(local) => Expr::Local(local),
            None => Expr::Root(Root::Registry(kind)).index(self.key(call, kind, name)?),
        };
        let noun = match kind {
            Namespace::Sprite => "sprite",
            Namespace::Text => "label",
            Namespace::Sound => "sound",
            _ => "variable",
        };
        let place =
            Place::lookup(value, kind.object_type(), &noun_for(name, noun)).sure_if(is_sure);
        Ok(if kind == Namespace::Sound {
            place
        } else {
            place.stable(self.analysis.patterns_of(name))
        })
    }

    /// A proxy trims a key, and drops a blank one. A Psych function does neither.
    fn key(&mut self, call: &PsychCall, kind: Namespace, name: &[Piece]) -> LowerResult<Expr> {
        let is_odd = |tag: &str| tag.is_empty() || tag.trim() != tag;
        let may_be_odd = match name {
            [Piece::Hole(hole)] => self.analysis.is_engine_text(*hole),
            _ => exact_text(name).is_some_and(|tag| is_odd(&tag)),
        };
        let is_made_so = |made: &Pattern| made.exact().map_or(made.is_anything(), is_odd);
        if may_be_odd
            && self
                .analysis
                .patterns_of(name)
                .iter()
                .any(|it| self.script.anyone_makes(kind, it, is_made_so))
        {
            let message = format!(
                "the tag of `{}` may be blank or start with a space, which a proxy cannot look up",
                call.function.name
            );
            return refuse(ReasonKind::Path, message);
        }
        Ok(self.joined(name))
    }

    pub fn follow(
        &mut self,
        call: &PsychCall<'a>,
        mut place: Place,
        steps: &[Step],
    ) -> LowerResult<Place> {
        for step in steps {
            let is_hidden = |name: &&str| {
                !call.meanings.contains(&Meaning::Index)
                    && self.script.anyone_makes(
                        Namespace::Variable,
                        &Pattern::exactly(*name),
                        |it| it.exact().is_some(),
                    )
            };
            if let Some(name) = step.name().filter(is_hidden) {
                return refuse(
                    ReasonKind::VariableHidesField,
                    format!("once the variable `{name}` is set, it hides every field of that name"),
                );
            }
            place = match step.key {
                Key::Index(_) => self.indexed(place, &step.written),
                _ if self.analysis.may_hold_path(step) => {
                    let owner = place.expr.read(Missing::Nil);
                    Place::lookup(
                        Expr::Helper("fieldAt").call([owner, self.joined(&step.written)]),
                        Ty::Unknown,
                        "object",
                    )
                }
                _ => self.member(call, place, step)?,
            };
        }
        Ok(place)
    }

    pub fn member(
        &mut self,
        call: &PsychCall<'a>,
        owner: Place,
        step: &Step,
    ) -> LowerResult<Place> {
        let moment = self.moment(call);
        if let Some(name) = step.name() {
            if matches!(owner.ty, Ty::Map(_)) || name.trim() != name {
                return refuse(
                    ReasonKind::Path,
                    format!("a proxy would find `{name}`, which the path does not"),
                );
            }
            if owner.ty != Ty::Unknown
                && !owner.ty.is_proxy()
                && (owner.ty, name) != (Ty::String, "length")
            {
                return refuse(
                    ReasonKind::Fails,
                    format!("`{name}` is looked up in a value that is no object"),
                );
            }
            return Ok(owner.field(name, moment));
        }
        let names = self.analysis.patterns_of(&step.written);
        let fields: Option<Vec<_>> =
            names.iter().map(|name| Some(owner.clone().field(name.exact()?, moment))).collect();
        let fields = fields.unwrap_or_default();
        let ty = fields.first().map(|it| it.ty).filter(|&ty| fields.iter().all(|it| it.ty == ty));
        let is_sure = !fields.is_empty() && fields.iter().all(|it| !it.expr.may_be_nil());
        let value = owner.expr.index(self.joined(&step.written));
        Ok(Place::lookup(value, ty.unwrap_or(Ty::Unknown), "object").sure_if(is_sure))
    }

    fn indexed(&mut self, list: Place, index: &[Piece]) -> Place {
        let known = exact_text(index).map(|text| leading_number(&text).trunc());
        let position = match (known, index) {
            (Some(number), _) => Expr::number(number + 1.0),
            (_, [Piece::Hole(hole)]) => self.one_based(*hole),
            _ => to_int(self.joined(index)).binary(BinaryOp::Add, Expr::number(1.0)),
        };
        let fixed_length = match list.member.map_or("", |member| member.name) {
            "healthColorArray" => 3.0,
            "cameraPosition" | "positionArray" => 2.0,
            name if name.ends_with("CameraOffset") => 2.0,
            _ => 0.0,
        };
        let place = Place::lookup(list.expr.index(position), list.ty.element(), "element");
        place.sure_if(known.is_some_and(|number| (0.0..fixed_length).contains(&number)))
    }

    /// The class whose path is an argument; `None` if there is no such class.
    pub fn class_place(&mut self, call: &PsychCall<'a>, index: usize) -> Option<Place> {
        let word = self.word(call, index);
        if let Some(path) = catalog::class_paths().find(|path| Some(*path) == word.as_deref()) {
            let ty = catalog::class(path).map_or(Ty::Unknown, Ty::Class);
            return Some(Place { ty, ..Place::new(Expr::Root(Root::Class(path))) });
        }
        // The engine's libraries hold classes that the catalog does not list.
        word.is_none_or(|path| catalog::may_resolve(&path)).then(|| {
            let found =
                template::class("Type").field("resolveClass").call([self.source(call.args[index])]);
            Place::lookup(found, Ty::Unknown, "class").stable(Vec::new())
        })
    }
}

/// `lamp` for the tag `lamp`, and also for `'lamp' .. i`.
fn noun_for(name: &[Piece], otherwise: &str) -> String {
    let texts: Vec<_> = name.iter().filter(|piece| piece.hole().is_none()).cloned().collect();
    names::for_tag(&exact_text(&texts).unwrap_or_default(), otherwise)
}
