//! Tweens that fail inside the engine's own update, where nothing catches the error.

use crate::analysis::{Access, PsychCall, Root, Ty, Types, Usage};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::check::suggest::nearest;
use crate::source::Span;
use crate::source::ast::{ExprId, TableKey};

pub fn check_psych(cx: &Context, out: &mut Findings, call: &PsychCall) {
    let (Some(target), [access]) = (call.arg(Meaning::Tweened), cx.accesses_of(call.expr)) else {
        return;
    };
    let ty = cx.with_foreign_type(access).ty();
    match call.function.name.strip_prefix("doTween") {
        // An object that is missing when the call is made is only warned about.
        Some(field)
            if access.root != Root::Game
                || cx.moments(call.expr).0 >= crate::catalog::Moment::Hud =>
        {
            check_field(out, ty, &field.to_lowercase(), cx.span(target))
        }
        Some(_) => {}
        None => call.args.get(2).into_iter().for_each(|&values| check_fields(cx, out, ty, values)),
    }
}

pub fn check_proxy(cx: &Context, out: &mut Findings, access: &Access) {
    let is_tween =
        access.steps.last().and_then(|step| step.member).is_some_and(|method| {
            method.owner == "flixel.tweens.FlxTween" && method.name == "tween"
        });
    let (Usage::Call(call), true) = (access.usage, is_tween) else { return };
    let &[target, values, ref rest @ ..] = cx.ast.args(call) else { return };
    if cx.types(target) == Types::NIL {
        out.add(cx.span(target), "a tween of nil crashes the game on the next frame")
            .help("pass the object to move");
    } else if cx.types(target) == Types::TABLE {
        out.warn(
            cx.span(target),
            "the engine gets a copy of this table, so the tween changes nothing",
        )
        .help("use `FlxTween.num`, and read its `value` in `onUpdate`");
    } else if let Some(&duration) =
        rest.first().filter(|&&duration| cx.constant_number(duration) == Some(0.0))
    {
        out.warn(
            cx.span(duration),
            "a tween of duration 0 never applies its values and never finishes",
        )
        .help("assign the values directly");
    } else if cx.table_of(values).is_some_and(<[_]>::is_empty)
        && cx.ast.code(values).starts_with('{')
    {
        out.add(cx.span(values), "a tween of no fields crashes the game on the next frame")
            .help("name the fields to change: `{ alpha = 0 }`");
    } else {
        check_fields(cx, out, cx.engine_type(target), values);
    }
}

fn check_fields(cx: &Context, out: &mut Findings, target: Ty, values: ExprId) {
    for field in cx.table_of(values).into_iter().flatten() {
        match field.key {
            TableKey::Name(name) => check_field(out, target, cx.ast.text(name), name),
            TableKey::Computed(key) => cx
                .ast
                .string(key)
                .into_iter()
                .for_each(|path| check_field(out, target, path, cx.span(key))),
            TableKey::Positional => {}
        }
    }
}

fn check_field(out: &mut Findings, target: Ty, path: &str, span: Span) {
    let mut owner = target;
    for name in path.split('.') {
        let Some((_, ty)) = owner.member(name) else {
            let what = match owner {
                Ty::Object(class, _) if owner.surely_lacks(name) => {
                    format!("`{}`", class.short_name())
                }
                _ if owner.is_number() => "a number".into(),
                _ => return,
            };
            let near = nearest(name, owner.members().map(|member| member.name));
            out.add(
                span,
                format!("{what} has no `{name}` to tween, so the game crashes on the next frame"),
            )
            .help(match near {
                Some(near) => format!("did you mean `{near}`?"),
                None if owner.is_number() => {
                    "name the object and not its field, as in `'dad'` for `'dad.alpha'`".into()
                }
                None => "tween an object that has this field".into(),
            });
            return;
        };
        owner = ty;
    }
    if owner.is_a("flixel.math.FlxBasePoint") {
        out.add(span, format!("`{path}` is a point and no number, so this tween crashes the game"))
            .help(format!("write `['{path}.x']` and `['{path}.y']`"));
    }
}
