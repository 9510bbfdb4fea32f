//! From tags and paths to proxy code, with what may be missing on the way.

use super::ReasonKind;
use super::code::{Binding, Code, Lowers, Steps, refuse};
use super::paths::{Segment, exact, segments};
use super::writer::Writer;
use crate::analysis::{Act, Key, Namespace, Pattern, Piece, PsychCall, Step, Ty};
use crate::catalog::{self, Meaning, Member, Moment, Reflect};
use crate::source::{Span, is_identifier};

const SPRITE: &str = "flixel.FlxSprite";

/// An engine value, as code that reaches it.
#[derive(Clone, Debug)]
pub struct Place {
    pub code: String,
    pub ty: Ty,
    /// The starts of `code` that may be nil, shortest first. The last may be all of it.
    pub unsure: Vec<String>,
    /// A name for a local that holds the first of them.
    pub noun: &'static str,
    /// The field that the last step read.
    pub member: Option<&'static Member>,
}

/// Where a function looks for the first name of a path.
#[derive(Clone, Copy)]
pub struct Scope {
    pub sprites: bool,
    pub texts: bool,
    pub variables: bool,
    pub state: bool,
}

impl Scope {
    pub const ALL: Self = Self { sprites: true, texts: true, variables: true, state: true };
    pub const NO_TAGS: Self = Self { sprites: false, texts: false, ..Self::ALL };
    const NONE: Self = Self { sprites: false, texts: false, variables: false, state: false };

    fn of(meaning: Meaning) -> Self {
        match meaning {
            Meaning::NameNoText => Self { texts: false, ..Self::ALL },
            Meaning::Text => Self { texts: true, state: true, ..Self::NONE },
            Meaning::Sprite | Meaning::ShowSprite => Self { sprites: true, ..Self::NONE },
            Meaning::TextTag | Meaning::ShowText => Self { texts: true, ..Self::NONE },
            _ => Self::ALL,
        }
    }

    fn covers(self, kind: Namespace) -> bool {
        match kind {
            Namespace::Sprite => self.sprites,
            Namespace::Text => self.texts,
            _ => self.variables,
        }
    }
}

impl Place {
    pub fn sure(code: impl Into<String>, ty: Ty) -> Self {
        Self { code: code.into(), ty, unsure: Vec::new(), noun: "object", member: None }
    }

    pub fn maybe(code: impl Into<String>, ty: Ty, noun: &'static str) -> Self {
        let code = code.into();
        Self { unsure: vec![code.clone()], noun, ..Self::sure(code, ty) }
    }

    pub fn step(mut self, code: String, ty: Ty, may_be_nil: bool) -> Self {
        self.unsure.extend(may_be_nil.then(|| code.clone()));
        Self { code, ty, member: None, ..self }
    }

    /// What must be there for the last step to be taken.
    pub fn parents(&self) -> Vec<String> {
        self.unsure.iter().filter(|start| **start != self.code).cloned().collect()
    }

    pub fn is_sure(&self) -> bool {
        self.unsure.is_empty()
    }

    pub fn assured(self) -> Self {
        Self { unsure: self.parents(), ..self }
    }

    /// `quoted` is the name as a string literal.
    pub fn field(self, name: &str, quoted: &str, moment: Moment) -> Self {
        let mut step = Step::new(Key::Name(name.to_owned()), Span::default(), None);
        step.resolve(self.ty, moment);
        let code = match step.member.is_some_and(|member| member.reflect == Reflect::StaticAccessor)
        {
            true => format!("Reflect.getProperty({}, {quoted})", self.code),
            false if is_identifier(name) => format!("{}.{name}", self.code),
            false => format!("{}[{quoted}]", self.code),
        };
        Self { member: step.member, ..self.step(code, step.ty, step.may_be_nil) }
    }
}

impl<'a> Writer<'a> {
    /// The earliest moment at which a call can run.
    pub fn moment(&self, call: &PsychCall) -> Moment {
        self.analysis.moments(call.expr).0
    }

    pub fn game(&self) -> Place {
        Place::sure("game", self.analysis.game_type())
    }

    /// The object that an argument names; `None` if the function cannot find any by that name.
    pub fn object(&mut self, call: &PsychCall<'a>, index: usize) -> Lowers<Option<Place>> {
        use Meaning::{Object, Shaded, Show, Tweened};
        let (meaning, pieces) = (call.meanings[index], self.pieces(call, index));
        let path = match meaning {
            Object | Tweened | Shaded | Show => segments(pieces),
            _ => vec![Segment { name: pieces, indices: Vec::new() }],
        };
        let wanted = match (meaning, call.function.name) {
            (Tweened, _) | (_, "remove") => None,
            (Show, _) | (_, "getObjectOrder" | "getOrder") => Some("flixel.FlxBasic"),
            (Meaning::Text, _) => Some("flixel.text.FlxText"),
            (_, "setScrollFactor") => Some("flixel.FlxObject"),
            _ => Some(SPRITE),
        };
        let place = self.path(call, index, &path, Scope::of(meaning))?;
        Ok(place.filter(|place| {
            place.ty == Ty::Unknown || wanted.is_none_or(|class| place.ty.is_a(class))
        }))
    }

    /// The value at the end of a path that the argument at `index` gave.
    pub fn path(
        &mut self,
        call: &PsychCall<'a>,
        index: usize,
        path: &[Segment],
        scope: Scope,
    ) -> Lowers<Option<Place>> {
        let held = call
            .args
            .get(index)
            .and_then(|&arg| self.tags.held(arg))
            .filter(|(kind, _)| scope.covers(*kind));
        let is_open = |at: &usize| {
            (*at > 0 || held.is_none()) && scope.state && self.may_hold_path(&path[*at])
        };
        if let Some(last) =
            (0..path.len()).rfind(is_open).filter(|&last| last == 0 || held.is_none())
        {
            let code = format!("{}({})", self.helper("objectAt"), self.rejoined(&path[..=last]));
            return self
                .follow(call, Place::maybe(code, Ty::Unknown, "object"), &path[last + 1..])
                .map(Some);
        }
        let scope = if path[0].indices.is_empty() { scope } else { Scope::NO_TAGS };
        let root = match held {
            Some((_, place)) => Some(place),
            None => self.root(call, &path[0].name, scope)?,
        };
        let is_made = call.args.get(index).is_some_and(|&arg| self.tags.is_sure(arg));
        let Some(root) =
            root.map(|root| if is_made && root.noun != "object" { root.assured() } else { root })
        else {
            return Ok(None);
        };
        let root = self.indexed(root, &path[0].indices);
        self.follow(call, root, &path[1..]).map(Some)
    }

    /// The kinds of object that some script makes under one of these names.
    fn made_as(
        &self,
        names: &[Pattern],
        scope: Scope,
        counts: impl Fn(&Pattern) -> bool,
    ) -> Vec<Namespace> {
        let kinds = [Namespace::Sprite, Namespace::Text, Namespace::Video, Namespace::Variable];
        let is_made = |kind: &Namespace| {
            let mut made = self.company.everyone().flat_map(|facts| facts.names(*kind, Act::Make));
            made.any(|made| counts(made) && names.iter().any(|name| name.may_equal(made)))
        };
        kinds.into_iter().filter(|&kind| scope.covers(kind)).filter(is_made).collect()
    }

    fn root(
        &mut self,
        call: &PsychCall<'a>,
        name: &[Piece],
        scope: Scope,
    ) -> Lowers<Option<Place>> {
        let (names, game) = (self.patterns_of(name), self.game());
        let Ty::Object(state, _) = game.ty else { return Ok(None) };
        let is_field = |name: &Pattern| match name.exact() {
            Some(name) => state.member(name).is_some(),
            None => state.instance_members().any(|member| name.matches(member.name)),
        };
        let may_be_field = scope.state && names.iter().any(is_field);
        let mut kinds = self.made_as(&names, scope, |made| !made.is_anything());
        let is_from_haxe = |name: &Pattern| {
            name.exact().is_some_and(|name| self.company.everyone().any(|f| f.haxe_mentions(name)))
        };
        if kinds.is_empty() && !may_be_field && scope.variables && names.iter().any(is_from_haxe) {
            kinds = vec![Namespace::Sprite, Namespace::Variable];
        }
        kinds.retain(|&kind| scope.covers(kind));
        let has_tags = scope.sprites || scope.texts;
        Ok(Some(match (&kinds[..], may_be_field) {
            ([], true)
                if names.iter().all(|name| name.exact().is_some() && is_field(name))
                    || !has_tags =>
            {
                self.member(call, game, name)?
            }
            _ if !scope.variables && !may_be_field => self
                .registered(if scope.sprites { Namespace::Sprite } else { Namespace::Text }, name),
            ([kind @ (Namespace::Sprite | Namespace::Text | Namespace::Variable)], false) => {
                self.registered(*kind, name)
            }
            (_, false) if !has_tags => self.registered(Namespace::Variable, name),
            (_, false)
                if !kinds.contains(&Namespace::Variable)
                    && self.made_as(&names, scope, |_| true).last()
                        != Some(&Namespace::Variable) =>
            {
                let no_texts = if scope.texts { "" } else { ", false" };
                Place::maybe(
                    format!("game:getLuaObject({}{no_texts})", self.joined(name)),
                    Ty::Unknown,
                    "object",
                )
            }
            ([Namespace::Variable], true) if exact(name).is_some() => {
                return refuse(
                    ReasonKind::VariableHidesField,
                    format!("a variable named `{}` may hide the song's field", names[0]),
                );
            }
            _ => Place::maybe(
                format!("{}({})", self.helper("objectAt"), self.joined(name)),
                Ty::Unknown,
                "object",
            ),
        }))
    }

    /// The entry of a registry.
    pub fn registered(&mut self, kind: Namespace, name: &[Piece]) -> Place {
        let (registry, noun) = match kind {
            Namespace::Sprite => ("game.modchartSprites", "sprite"),
            Namespace::Text => ("game.modchartTexts", "label"),
            Namespace::Sound => ("game.modchartSounds", "sound"),
            _ => ("global", "variable"),
        };
        Place::maybe(self.keyed(registry, name), kind.object_type(), noun)
    }

    /// `owner.name`, or `owner[name]`.
    pub fn keyed(&mut self, owner: &str, name: &[Piece]) -> String {
        match exact(name).filter(|name| is_identifier(name)) {
            Some(name) => format!("{owner}.{name}"),
            None => format!("{owner}[{}]", self.joined(name)),
        }
    }

    pub fn follow(
        &mut self,
        call: &PsychCall<'a>,
        mut place: Place,
        mut path: &[Segment],
    ) -> Lowers<Place> {
        if let Some(last) = path.iter().rposition(|segment| self.may_hold_path(segment)) {
            let code = format!(
                "{}({}, {})",
                self.helper("objectAt"),
                self.rejoined(&path[..=last]),
                place.code
            );
            (place, path) = (place.step(code, Ty::Unknown, true), &path[last + 1..]);
        }
        for segment in path {
            let mut variables = self
                .company
                .everyone()
                .flat_map(|facts| facts.names(Namespace::Variable, Act::Make));
            let hidden = exact(&segment.name)
                .filter(|name| variables.any(|variable| variable.exact() == Some(name)));
            if let Some(name) = hidden.filter(|_| !call.function.name.ends_with("Group")) {
                return refuse(
                    ReasonKind::VariableHidesField,
                    format!("once the variable `{name}` is set, it hides every field of that name"),
                );
            }
            place = self.member(call, place, &segment.name)?;
            place = self.indexed(place, &segment.indices);
        }
        Ok(place)
    }

    pub fn member(&mut self, call: &PsychCall<'a>, owner: Place, name: &[Piece]) -> Lowers<Place> {
        let moment = self.moment(call);
        if let Some(name) = exact(name) {
            if matches!(owner.ty, Ty::Map(_)) || name.trim() != name {
                return refuse(
                    ReasonKind::Path,
                    format!("a proxy would find `{name}`, which the path does not"),
                );
            }
            return Ok(owner.field(&name, &self.quoted(&name), moment));
        }
        let fields: Vec<_> = self
            .patterns_of(name)
            .iter()
            .map(|name| Some(owner.clone().field(name.exact()?, "", moment)))
            .collect();
        let is_sure = fields
            .iter()
            .all(|field| field.as_ref().is_some_and(|field| field.unsure == owner.unsure));
        let mut types =
            fields.iter().map(|field| field.as_ref().map_or(Ty::Unknown, |field| field.ty));
        let ty =
            types.next().filter(|&first| types.all(|other| other == first)).unwrap_or(Ty::Unknown);
        let code = self.keyed(&owner.code, name);
        Ok(owner.step(code, ty, !is_sure))
    }

    fn indexed(&mut self, place: Place, indices: &[Vec<Piece>]) -> Place {
        indices.iter().fold(place, |place, index| {
            let known = exact(index).map(|text| text.trim().parse::<i64>().unwrap_or(0));
            let position = match (known, &index[..]) {
                (Some(number), _) => number.saturating_add(1).to_string(),
                (_, [Piece::Hole(hole)]) => self.one_based(*hole),
                _ => format!("{} + 1", self.joined(index).at_least(Binding::Sum)),
            };
            let fixed_length = match place.member.map(|member| member.name) {
                Some("healthColorArray") => 3,
                Some(name)
                    if name.ends_with("CameraOffset")
                        || matches!(name, "cameraPosition" | "positionArray") =>
                {
                    2
                }
                _ => 0,
            };
            let (code, ty) = (format!("{}[{position}]", place.code), place.ty.element());
            place.step(code, ty, !known.is_some_and(|number| (0..fixed_length).contains(&number)))
        })
    }

    /// A class by the path in the call's first argument; `None` if there is no such class.
    pub fn class_place(&mut self, call: &PsychCall<'a>, index: usize) -> Option<Place> {
        let Some(word) = self.word(call, index) else {
            let code = format!("Type.resolveClass({})", self.code(call.args[index]));
            return Some(Place::maybe(code, Ty::Unknown, "class"));
        };
        match catalog::class_paths().find(|path| *path == word) {
            Some(path) => Some(Place::sure(
                self.class(path),
                catalog::class(path).map_or(Ty::Unknown, Ty::Class),
            )),
            // The engine's libraries hold classes that the catalog does not list.
            None if ["flixel.", "openfl.", "lime.", "haxe.", "sys."]
                .iter()
                .any(|library| word.starts_with(library)) =>
            {
                Some(Place::maybe(
                    format!("Type.resolveClass({})", self.quoted(&word)),
                    Ty::Unknown,
                    "class",
                ))
            }
            None => None,
        }
    }

    /// The steps of a statement on `place`, with its guards and no lines yet.
    pub fn guarded_by(&mut self, call: &PsychCall, place: &Place) -> Steps {
        if self.effects(call).is_empty() {
            self.present.clone_from(&place.unsure);
        }
        Steps { guards: place.unsure.clone(), noun: place.noun, ..Steps::default() }
    }

    /// The guards that the statement in hand does not have yet.
    pub fn untested(&self, guards: Vec<String>) -> Vec<String> {
        guards.into_iter().filter(|guard| !self.present.contains(guard)).collect()
    }

    fn needed(&self, guards: Vec<String>) -> Option<String> {
        let guards = self.untested(guards);
        (!guards.is_empty()).then(|| guards.join(" and "))
    }

    /// The value, or nil if something on the way to it is missing.
    pub fn or_nil(&self, place: &Place) -> Code {
        match self.needed(place.parents()) {
            Some(guard) => Code::new(format!("{guard} and {}", place.code), Binding::And),
            None => Code::prefix(&place.code),
        }
    }

    /// `value` if the guards hold, or else `missing`.
    pub fn or_else(&self, guards: Vec<String>, value: Code, missing: &str) -> Code {
        match self.needed(guards) {
            Some(guard) => {
                Code::new(format!("if {guard} then {value} else {missing}"), Binding::Conditional)
            }
            None => value,
        }
    }
}
