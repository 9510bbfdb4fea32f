//! Reading and writing fields, and calling methods, by path.

use super::Family;
use super::Form::{Impossible, Special, Template};
use crate::analysis::{Constant, Namespace, PsychCall, Ty};
use crate::catalog::{Meaning, Reflect};
use crate::lower::ReasonKind;
use crate::lower::code::{Code, Lowering, Lowers, Steps, refuse};
use crate::lower::conditions::GuardedRead;
use crate::lower::paths::{Segment, exact, segments};
use crate::lower::places::{Place, Scope};
use crate::lower::writer::Writer;
use crate::source::ast::{ExprId, ExprKind, TableKey, UnaryOp};

pub const FORMS: Family = &[
    (
        "getProperty getPropertyFromGroup getPropertyFromClass getPropertyLuaSprite get",
        Special(read),
    ),
    ("setProperty setPropertyFromGroup setPropertyFromClass setPropertyLuaSprite", Special(write)),
    ("set", Special(write_or_remember)),
    ("getVar", Special(read_variable)),
    ("setVar", Special(|w, call| store(w, call, "$1<it> = $2<raw>"))),
    ("removeFromGroup", Template("removeElement(game[$1], $2<number>, $3?)")),
    ("updateHitboxFromGroup", Special(update_hitbox)),
    ("callMethod callMethodFromClass", Special(call_method)),
    ("createInstance", Special(create_instance)),
    ("addInstance", Template("showAny(global[$1<text>], $2?)")),
    ("instanceArg", Impossible("can only be translated in the argument list of `callMethod`")),
];

fn variable<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Place {
    let name = w.pieces(call, 0);
    w.registered(Namespace::Variable, &name)
}

fn read_variable<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let place = variable(w, call);
    Ok(Lowering::Value(value(w, call, &place)))
}

/// Expands a template that assigns to the variable that the first argument names.
pub fn store<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    let place = variable(w, call).assured();
    w.expand_on(call, template, Some(Some(place)))
}

fn update_hitbox<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let element = w.element(call)?;
    w.expand_on(call, "$1<it>:updateHitbox()", Some(element))
}

/// What a property function starts from, and the path from there.
/// No path is left if a plain `getProperty` has resolved it all.
fn owner_and_path<'a>(
    w: &mut Writer<'a>,
    call: &PsychCall<'a>,
) -> Lowers<(Option<Place>, Vec<Segment>)> {
    let member = call.meanings.iter().position(|&meaning| meaning == Meaning::Member);
    let mut path = segments(w.pieces(call, member.unwrap_or(0)));
    let owner = match call.meanings[0] {
        Meaning::Group => w.element(call)?,
        Meaning::Class => w.class_place(call, 0),
        Meaning::Sprite => w.object(call, 0)?,
        _ if path.len() > 1 => {
            let last = path.split_off(path.len() - 1);
            return Ok((w.path(call, 0, &path, Scope::ALL)?, last));
        }
        _ => return Ok((w.path(call, 0, &path, Scope::NO_TAGS)?, Vec::new())),
    };
    // A number in place of a Group function's field is a position in the element.
    if let Some(&position) = call.args.get(2).filter(|&&arg| {
        call.meanings[0] == Meaning::Group
            && w.analysis.types(arg) == crate::analysis::Types::NUMBER
    }) {
        let place = owner.map(|owner| {
            let code = format!("{}[{}]", owner.code, w.one_based(position));
            owner.step(code, Ty::Unknown, true)
        });
        return Ok((place, Vec::new()));
    }
    Ok((owner, path))
}

fn read<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let (Some(owner), path) = owner_and_path(w, call)? else {
        return Ok(Lowering::Value(Code::literal("0")));
    };
    let place = w.follow(call, owner.clone(), &path)?;
    let holder = w.follow(call, owner, &path[..path.len().saturating_sub(1)])?;
    if holder.ty == Ty::String && place.code == format!("{}.length", holder.code) {
        let length = Code::prefix(format!("utf8.len({})", holder.code));
        return Ok(Lowering::Value(w.or_else(holder.unsure, length, "0")));
    }
    Ok(Lowering::Value(value(w, call, &by_controller(place))))
}

/// `animation.name` is `animation.curAnim.name`, and needs no guard while nothing plays.
fn by_controller(mut place: Place) -> Place {
    let Some(sprite) = place.code.strip_suffix(".animation.curAnim.name") else { return place };
    let code = format!("{sprite}.animation.name");
    place.unsure.retain(|start| !start.contains(".curAnim"));
    place.step(code, Ty::String, true)
}

/// What `.lua` gets for a value: 0 if it is missing, and a copy of a list.
pub fn value<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, place: &Place) -> Code {
    let (found, whole) = (w.or_nil(place), w.ast.wrapped(call.expr));
    let is_whole = found.text == place.code;
    let compared = w.analysis.compared_with(call.expr).and_then(|other| w.literal(other));
    let is_only_looked_into = w.ast[whole].parent.is_some_and(|up| match w.ast[up].kind {
        ExprKind::Index { object, .. } => {
            object == whole && w.analysis.scopes.assigned_to(up).is_none()
        }
        ExprKind::Unary { op, .. } => op == UnaryOp::Length,
        _ => false,
    });
    let holds_plain_values =
        matches!(place.ty.element(), Ty::Int | Ty::Float | Ty::String | Ty::Bool);
    let is_always_text = place.member.is_some_and(|member| {
        matches!(
            member.name,
            "text" | "noteType" | "curCharacter" | "name" | "song" | "healthIcon" | "ratingName"
        )
    });
    let is_indexed = w.ast[whole].parent.is_some_and(|up| w.ast.object_of(up) == Some(whole));
    let guarded = |is_flag| {
        let guards = w.untested(place.parents());
        (!guards.is_empty()).then(|| GuardedRead { guards, field: place.code.clone(), is_flag })
    };
    let (as_flag, as_operand) = (guarded(true), guarded(false));
    w.note_lookup(call, place);
    match place.ty {
        // Neither nil nor 0 equals such a literal.
        _ if compared
            .is_some_and(|other| other != Constant::Nil && other != Constant::Number(0.0)) =>
        {
            w.guarded_reads.extend(as_operand.map(|read| (call.expr, read)));
            found
        }
        Ty::Array(_) if is_only_looked_into && holds_plain_values => found,
        Ty::Int | Ty::Float | Ty::Color
            if is_whole && (place.member.is_some() || place.is_sure()) =>
        {
            found
        }
        // Indexing 0 fails as indexing nil does.
        Ty::String if is_whole && is_always_text || is_indexed => found,
        Ty::Int | Ty::Float | Ty::Color | Ty::String => found.or("0"),
        Ty::Bool if place.member.is_some() || place.is_sure() => {
            let test = as_flag
                .as_ref()
                .filter(|_| w.only_truth_counts(call.expr))
                .map(GuardedRead::as_test);
            w.guarded_reads.extend(as_flag.map(|read| (call.expr, read)));
            test.unwrap_or_else(|| w.or_else(place.parents(), Code::prefix(&place.code), "0"))
        }
        _ if is_calculated_with(w, whole)
            || place.code.rsplit('.').next().is_some_and(is_numeric_field) =>
        {
            found.or("0")
        }
        _ => Code::prefix(format!("{}({found})", w.helper("plain"))),
    }
}

fn is_calculated_with(w: &Writer, expr: ExprId) -> bool {
    w.ast[expr].parent.is_some_and(|up| match w.ast[up].kind {
        ExprKind::Binary { op, .. } => {
            op.is_arithmetic() || op.is_ordering() || op == crate::source::ast::BinaryOp::Concat
        }
        _ => false,
    })
}

/// Whether a sprite's or a list's field of this name is a number, and so presumably any object's.
fn is_numeric_field(name: &str) -> bool {
    name == "length"
        || Ty::instance("flixel.FlxSprite").member(name).is_some_and(|(_, ty)| ty.is_number())
}

fn write<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let position = call.meanings.len();
    let named_by = position - 1;
    let whole = segments(w.pieces(call, named_by - 1));
    let is_open = whole.last().is_some_and(|last| w.may_hold_path(last));
    if is_open && call.meanings[0] == Meaning::Property {
        return w.expand(call, "writeAt($1<raw>, $2<raw>)");
    }
    let (Some(owner), path) = owner_and_path(w, call)? else {
        return Ok(Lowering::Steps(Steps::default()));
    };
    if is_open && !path.is_empty() {
        return w.expand_on(
            call,
            &format!("writeAt(${named_by}<raw>, ${position}<raw>, $1<it>)"),
            Some(Some(owner)),
        );
    }
    let holder = w.follow(call, owner.clone(), &path[..path.len().saturating_sub(1)])?;
    let place = w.follow(call, owner, &path)?;
    let name =
        whole.last().filter(|last| last.indices.is_empty()).and_then(|last| exact(&last.name));
    match (name, place.member) {
        (Some(_), Some(member)) if member.reflect == Reflect::StaticAccessor => {
            let template = format!("Reflect.setProperty($1<it>, ${named_by}<text>, ${position})");
            return w.expand_on(call, &template, Some(Some(holder)));
        }
        (Some(name), None) if is_unknown_field(w, &holder, &name, path.is_empty()) => {
            return refuse(
                ReasonKind::Fails,
                format!(
                    "`{name}` is no field here: .lua silently gives up the callback, a .lscript would show an error"
                ),
            );
        }
        _ => {}
    }
    w.expand_on(call, &format!("$1<it> = ${position}<raw>"), Some(Some(place.assured())))
}

fn is_unknown_field(w: &Writer, holder: &Place, name: &str, is_on_state: bool) -> bool {
    let is_variable =
        || w.company.everyone().any(|it| it.makes_variable(name) || it.haxe_mentions(name));
    match holder.ty {
        _ if is_on_state => !is_variable(),
        // A field of a general class may hold an object of a special one.
        Ty::Object(class, _) => {
            class.kind == crate::catalog::ClassKind::Class
                && !crate::catalog::classes()
                    .any(|other| other.is_a(class.path) && other.member(name).is_some())
        }
        _ => false,
    }
}

fn write_or_remember<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    match w.word(call, 0).is_none() && segments(w.pieces(call, 0)).len() == 1 {
        true => w.expand(call, "writeOrRemember($1<raw>, $2<raw>)"),
        false => write(w, call),
    }
}

fn call_method<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let at = usize::from(call.meanings[0] == Meaning::Class);
    let mut path = segments(w.pieces(call, at));
    let method = path
        .pop()
        .and_then(|last| exact(&last.name))
        .filter(|name| crate::source::is_identifier(name));
    let Some(method) = method else {
        return refuse(ReasonKind::Path, "the method's name is only known while playing");
    };
    let owner = match at {
        1 => w.class_place(call, 0).map(|class| w.follow(call, class, &path)).transpose()?,
        _ if path.is_empty() => Some(w.game()),
        _ => w.path(call, 0, &path, Scope::NO_TAGS)?,
    };
    let member = owner.as_ref().and_then(|owner| owner.ty.member(&method));
    let may_have_it = |owner: &Place| {
        member.is_some() || matches!(owner.ty, Ty::Unknown | Ty::Map(_) | Ty::String)
    };
    let Some(owner) = owner.filter(may_have_it) else {
        return Ok(if w.is_statement(call) {
            Lowering::Steps(Steps::default())
        } else {
            Lowering::Value(Code::literal("0"))
        });
    };
    // A map's proxy has only its entries. A method found by reflection takes no objects.
    let reflects = match &*method {
        "exists" | "get" => true,
        "set" | "remove" | "clear" => {
            owner.ty != Ty::Unknown && !w.ast.code(call.expr).contains("instanceArg")
        }
        _ => false,
    };
    let function = match owner.ty {
        Ty::Map(_) | Ty::Unknown if reflects => {
            format!("Reflect.field({}, {})", owner.code, w.quoted(&method))
        }
        Ty::Map(_) | Ty::String => {
            return refuse(
                ReasonKind::Path,
                format!("a proxy of a map or a string has no `{method}`"),
            );
        }
        _ => format!("{}:{method}", owner.code),
    };
    let code = format!("{function}({})", argument_list(w, call, at + 1)?);
    let result = owner.step(code, member.map_or(Ty::Unknown, |(_, ty)| ty.result()), true);
    Ok(match w.is_statement(call) {
        true => Lowering::Steps(Steps {
            guards: result.parents(),
            noun: result.noun,
            ..Steps::line(result.code)
        }),
        false => Lowering::Value(value(w, call, &result)),
    })
}

/// The values of a table argument, as the arguments of a call.
fn argument_list<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, index: usize) -> Lowers<String> {
    let values = match call.args.get(index).map(|&arg| (arg, &w.ast[arg].kind)) {
        Some((_, ExprKind::Table(fields)))
            if !fields.is_empty()
                && fields.iter().all(|f| matches!(f.key, TableKey::Positional)) =>
        {
            fields
        }
        None | Some((_, ExprKind::Table(_))) if call.function.name == "createInstance" => {
            return Ok(String::new());
        }
        None | Some((_, ExprKind::Table(_))) => {
            return refuse(
                ReasonKind::Fails,
                "without a list of arguments, .lua silently gives up the callback",
            );
        }
        Some((list, _)) => return Ok(format!("unpack({})", w.code(list))),
    };
    let mut codes = Vec::new();
    for field in values {
        codes.push(
            match w
                .analysis
                .psych_call(field.value)
                .filter(|inner| inner.function.name == "instanceArg" && inner.args.len() == 1)
            {
                Some(inner) => {
                    let path = segments(w.pieces(inner, 0));
                    w.path(inner, 1, &path, Scope::NO_TAGS)?
                        .map_or("nil".to_owned(), |place| w.or_nil(&place).text)
                }
                None => w.code(field.value).text,
            },
        );
    }
    Ok(codes.join(", "))
}

fn create_instance<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let Some(class) = w.class_place(call, 1) else { return Ok(Lowering::Steps(Steps::default())) };
    let slot = variable(w, call).code;
    let line = format!(
        "if {slot} == nil then {slot} = {}:new({}) end",
        class.code,
        argument_list(w, call, 2)?
    );
    Ok(Lowering::Steps(Steps { guards: class.unsure, noun: class.noun, ..Steps::line(line) }))
}
