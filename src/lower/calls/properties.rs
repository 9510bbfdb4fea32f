//! Reading and writing fields, and calling methods, by path.

use super::lua_only;
use crate::analysis::{Key, Namespace, Pattern, PsychCall, Search, Step, Ty, Types};
use crate::catalog::{self, ClassKind, Meaning, Reflect};
use crate::lower::build::Form::{LuaOnly, Special};
use crate::lower::build::{Builder, Family, Lowering, Place};
use crate::lower::ir::{Expr, Missing, Stmt};
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, TableKey};
use crate::source::is_identifier;

pub const FORMS: Family = &[
    (
        "getProperty getPropertyFromGroup getPropertyFromClass getPropertyLuaSprite get",
        Special(read),
    ),
    (
        "setProperty setPropertyFromGroup setPropertyFromClass setPropertyLuaSprite set",
        Special(write),
    ),
    ("getVar", Special(read_variable)),
    ("setVar", Special(|b, call| store(b, call, "$it = $2<raw>"))),
    ("removeFromGroup", Special(remove_element)),
    (
        "updateHitboxFromGroup",
        Special(|b, call| {
            b.element(call).and_then(|it| b.expand_on(call, "$it:updateHitbox()", it, &[]))
        }),
    ),
    ("callMethod callMethodFromClass", Special(call_method)),
    ("createInstance addInstance instanceArg", LuaOnly("passes objects by their names")),
];

fn read_variable<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let place = b.tagged(call, Namespace::Variable, &b.pieces(call, 0))?;
    b.value(call, place).map(Lowering::Value)
}

/// Expands a template that assigns to the variable that the first argument names.
pub fn store<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let place = b.tagged(call, Namespace::Variable, &b.pieces(call, 0))?;
    b.expand_on(call, template, Some(place.sure_if(true)), &[])
}

fn remove_element<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let group = b.word(call, 0).and_then(|name| b.game().ty.member(&name));
    match group.map(|(_, ty)| ty) {
        Some(Ty::Array(_)) => b.expand(call, "game[$1<text>]:remove(game[$1<text>][$2<position>])"),
        Some(ty) if ty.is_a("flixel.group.FlxTypedGroup") && b.flag(call, 2) == Some(false) => {
            b.expand(call, "destroyMember(game[$1<text>], $2<position>)")
        }
        _ => lua_only(
            call,
            "has a form only for an array of the song, or to destroy a member of a group",
        ),
    }
}

/// The owner of the last step of a property function's path, and that step.
/// With no owner, the function finds nothing; with no step, the place is all of the path.
fn owner_and_last<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
) -> LowerResult<(Option<Place>, Option<Step>)> {
    let member = call.meanings.iter().position(|&meaning| meaning == Meaning::Member);
    let mut steps = b.steps(call, member.unwrap_or(0));
    let start = match call.meanings[0] {
        Meaning::Group
            if b.analysis.types(call.args[call.args.len().min(3) - 1]) == Types::NUMBER =>
        {
            // A number in place of the field is a position in the element.
            let (element, position) =
                (b.element(call)?, b.one_based(call.args[call.args.len().min(3) - 1]));
            return Ok((
                element.map(|it| Place::lookup(it.expr.index(position), Ty::Unknown, "element")),
                None,
            ));
        }
        Meaning::Group if steps.iter().any(|step| matches!(step.key, Key::Index(_))) => {
            return lua_only(call, "reads no index in the name of a field");
        }
        Meaning::Group => b.element(call)?,
        Meaning::Class => b.class_place(call, 0),
        Meaning::Sprite => b.object(call, 0)?,
        _ if steps.len() == 1 => return Ok((Some(b.path(call, &steps, Search::NO_TAGS)?), None)),
        _ => {
            let last = steps.pop();
            let is_bare =
                steps.len() == 1 && matches!(last.as_ref().map(|it| &it.key), Some(Key::Index(_)));
            return Ok((
                Some(b.path(call, &steps, if is_bare { Search::NO_TAGS } else { Search::ALL })?),
                last,
            ));
        }
    };
    let last = steps.pop();
    Ok((start.map(|start| b.follow(call, start, &steps)).transpose()?, last))
}

fn read<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    if call.args.is_empty() {
        return lua_only(call, "fails without arguments");
    }
    let (Some(owner), last) = owner_and_last(b, call)? else {
        return Ok(Lowering::Value(b.finds_nothing(call)?));
    };
    let place = match (last.as_ref().and_then(Step::name), owner.expr.clone().unmarked()) {
        (Some("length"), _) if owner.ty == Ty::String => {
            return b.expand_on(call, "= utf8.len($it)", Some(owner), &[]);
        }
        // `animation.name` is the same, and needs no guard while nothing plays.
        (Some("name"), Expr::Field(controller, field)) if field == "curAnim" => {
            Place::lookup(controller.field("name"), Ty::String, "name")
        }
        _ => b.follow(call, owner, last.as_slice())?,
    };
    b.value(call, place).map(Lowering::Value)
}

fn write<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let Some(&value) = call.args.get(call.meanings.len() - 1) else {
        return lua_only(call, "has no value to write");
    };
    if b.analysis.types(value).is(Types::PROXY) && b.analysis.dialect == catalog::Dialect::Lua {
        return lua_only(call, "does not restore the object of a proxy");
    }
    let steps = b.steps(call, call.meanings.len() - 2);
    let is_open = steps.last().is_some_and(|last| b.analysis.may_hold_path(last));
    if is_open && call.function.name == "set" {
        return lua_only(call, "may make a variable of a name that is only known while playing");
    }
    let given = [b.source(value), b.joined(&steps[steps.len() - 1].pieces())];
    if is_open && steps.len() == 1 && call.meanings[0] == Meaning::Property {
        return b.expand_on(call, "writePath($b, $a)", Some(Place::new(Expr::NIL)), &given);
    }
    let (Some(owner), last) = owner_and_last(b, call)? else { return Ok(Lowering::Nothing) };
    if is_open && last.is_some() {
        return b.expand_on(call, "writeField($it, $b, $a)", Some(owner), &given);
    }
    let place = b.follow(call, owner.clone(), last.as_slice())?;
    match (steps.last().and_then(Step::name), place.member) {
        (_, Some(member)) if member.reflect == Reflect::StaticAccessor => {
            return b.expand_on(call, "Reflect.setProperty($it, $b, $a)", Some(owner), &given);
        }
        (Some(name), member)
            if member.map_or_else(
                || is_unknown(b, call, &owner, name, last.is_none()),
                |it| !it.is_writable(),
            ) =>
        {
            return refuse(
                ReasonKind::Fails,
                format!("`{name}` cannot be written here, which ends the callback only in a .lua"),
            );
        }
        _ => {}
    }
    if place.expr.may_be_nil() && matches!(last.map(|it| it.key), Some(Key::Index(_))) {
        return lua_only(call, "may write past the end of a list, where a proxy leaves no gap");
    }
    if let Some(step) = compound(b, &place, value) {
        return Ok(Lowering::Steps { guards: place.expr.guards(), stmts: vec![step] });
    }
    b.expand_on(call, "$it = $a", Some(place.sure_if(true)), &given)
}

/// `dad.x -= 5` for `setProperty('dad.x', getProperty('dad.x') - 5)`.
fn compound(b: &mut Builder, place: &Place, value: ExprId) -> Option<Stmt> {
    use BinaryOp::{Add, Divide, Multiply, Subtract};
    let ExprKind::Binary { op: op @ (Add | Subtract | Multiply | Divide), left, right } =
        b.ast[value].kind
    else {
        return None;
    };
    let is_plain = place.ty.is_number()
        && !place.expr.may_be_nil()
        && !b.invalidation.of_expr(value).is_observable();
    let Expr::Read(read, Missing::Zero) =
        b.replacement(b.analysis.psych_call(left).filter(|_| is_plain)?.expr)?
    else {
        return None;
    };
    (*read == place.expr && b.analysis.is_pure(left))
        .then(|| Stmt::Assign(read.unmarked(), Some(op), b.source(right)))
}

/// Whether no object in the owner's place has a field of this name.
fn is_unknown(b: &Builder, call: &PsychCall, owner: &Place, name: &str, is_on_state: bool) -> bool {
    let is_variable = || {
        b.script.anyone_makes(Namespace::Variable, &Pattern::exactly(name), |_| true)
            || b.script.is_quoted_in_haxe(name)
    };
    // A field of a general class may hold an object of a special one.
    let none_has_it =
        |class: &str| !catalog::classes().any(|it| it.is_a(class) && it.member(name).is_some());
    match (owner.ty, owner.expr.clone().unmarked()) {
        _ if is_on_state => call.function.name != "set" && !is_variable(),
        (Ty::Object(class, _), _) => class.kind == ClassKind::Class && none_has_it(class.path),
        (Ty::Unknown, Expr::Method(..)) => none_has_it("flixel.FlxSprite"),
        _ => false,
    }
}

fn call_method<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let at = usize::from(call.meanings[0] == Meaning::Class);
    let mut steps = b.steps(call, at);
    let method =
        steps.pop().and_then(|last| last.name().filter(|it| is_identifier(it)).map(String::from));
    let owner = match at {
        1 => b.class_place(call, 0).map(|class| b.follow(call, class, &steps)).transpose()?,
        _ if steps.is_empty() => Some(b.game()),
        _ => Some(b.path(call, &steps, Search::NO_TAGS)?),
    };
    let known =
        owner.zip(method).and_then(|(owner, name)| Some((owner.ty.member(&name)?.1, owner, name)));
    let Some((ty @ Ty::Method(..), owner, name)) = known else {
        return lua_only(call, "has a form only for a method that is known to exist");
    };
    let fields = match call.args.get(at + 1).map(|&list| &b.ast[list].kind) {
        Some(ExprKind::Table(fields)) if !fields.is_empty() => &fields[..],
        _ => return lua_only(call, "has a form only with a list of arguments that is written out"),
    };
    // The engine takes a text with `::` in it for the path of an object.
    let is_plain = |value: ExprId| {
        let types = b.analysis.types(value);
        b.analysis.gives_one_value(value)
            && !types.may_be(Types::PROXY)
            && b.analysis.psych_call(value).is_none_or(|it| it.function.name != "instanceArg")
            && !b
                .analysis
                .patterns(value)
                .iter()
                .any(|it| it.known_parts().any(|part| part.contains("::")))
    };
    if !fields
        .iter()
        .all(|field| matches!(field.key, TableKey::Positional) && is_plain(field.value))
    {
        return lua_only(call, "may be given an object by its name");
    }
    let result =
        Expr::Method(owner.expr.into(), name, fields.iter().map(|it| b.source(it.value)).collect());
    match (b.is_statement(call), result.guards()) {
        (true, guards) => Ok(Lowering::Steps { guards, stmts: vec![Stmt::Call(result)] }),
        (false, guards) if guards.is_empty() => {
            b.value(call, Place::lookup(result, ty.result(), "result")).map(Lowering::Value)
        }
        _ => lua_only(call, "gives a result from an object that may be missing"),
    }
}
