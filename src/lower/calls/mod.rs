//! The new form of each Psych function, one file for each family.

mod animations;
mod data;
mod es;
mod haxe;
mod properties;
mod scripts;
mod song;
mod sounds;
mod sprites;
mod texts;
mod tweens;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::build::{Builder, Family, Form, Lowering};
use super::reason::{LowerResult, ReasonKind, refuse};
use crate::analysis::PsychCall;
use crate::catalog::{self, Meaning, Moment};

const FAMILIES: [Family; 10] = [
    properties::FORMS,
    sprites::FORMS,
    animations::FORMS,
    texts::FORMS,
    tweens::FORMS,
    sounds::FORMS,
    song::FORMS,
    data::FORMS,
    scripts::FORMS,
    es::FORMS,
];

static FORMS: LazyLock<FxHashMap<&str, &Form>> = LazyLock::new(|| {
    let forms = FAMILIES.into_iter().flatten();
    forms.flat_map(|(names, form)| names.split_whitespace().map(move |name| (name, form))).collect()
});

pub fn lower<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let name = call.function.name;
    let may_spread = call.args.last().is_some_and(|&last| !b.analysis.gives_one_value(last));
    if may_spread && (call.args.len() < call.params().len() || !call.is_form_certain) {
        return refuse(
            ReasonKind::SpreadArguments,
            format!("the arguments of `{name}` are only known while playing"),
        );
    }
    let needs = match call.meanings.first() {
        Some(Meaning::Group) => b.word(call, 0).and_then(|list| catalog::exists_from(&list)),
        _ if call.function.origin == "modchart" || call.arg(Meaning::Strum).is_some() => {
            Some(Moment::Receptors)
        }
        _ => None,
    };
    if needs.is_some_and(|moment| b.analysis.moments(call.expr).1 < moment) {
        return refuse(
            ReasonKind::Fails,
            format!("`{name}` comes too early here, which ends the callback only in a .lua"),
        );
    }
    match FORMS.get(name) {
        Some(Form::Template(template)) => b.expand(call, template),
        Some(Form::Special(lower)) => lower(b, call),
        Some(Form::LuaOnly(why)) => lua_only(call, why),
        None => lua_only(call, "has no form in a .lscript"),
    }
}

/// `why` follows the function's name.
fn lua_only<T>(call: &PsychCall, why: &str) -> LowerResult<T> {
    refuse(ReasonKind::Function(call.function.name), format!("`{}` {why}", call.function.name))
}

/// The call in the next or the previous statement, if it names the same object in the same words.
fn on_same_object<'a>(b: &Builder<'a>, call: &PsychCall, step: isize) -> Option<&'a PsychCall<'a>> {
    let stmt = b.ast[call.expr].stmt;
    let stmts = &b.ast[b.ast[stmt].block].stmts;
    let position = stmts.binary_search(&stmt).ok()?.checked_add_signed(step)?;
    let other = b.psych_statement(*stmts.get(position)?)?;
    let object = |it: &PsychCall| {
        let is_plain = b.is_statement(it) && it.args.iter().all(|&arg| b.analysis.is_pure(arg));
        let has_dot =
            b.patterns(it, 0).iter().any(|name| name.known_parts().any(|it| it.contains('.')));
        it.args.first().filter(|_| is_plain && !has_dot).map(|&first| b.ast.code(first))
    };
    object(call).is_some_and(|it| Some(it) == object(other)).then_some(other)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_function_has_a_form_or_a_reason_and_every_form_a_function() {
        let functions: BTreeSet<_> = crate::catalog::functions().map(|it| it.name).collect();
        assert_eq!(functions, super::FORMS.keys().copied().collect());
    }
}
