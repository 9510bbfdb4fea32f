use crate::analysis::{Ty, Types, Variable};
use crate::catalog::{self, Callback, Reach};
use crate::check::context::{Context, Definition, Findings};
use crate::check::fix_names::FixNames;
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Edit, Safety, Span};

rule! {
    /// A callback's parameter that is never passed, is in the wrong place, or is used as the wrong type.
    ///
    /// The dialects differ. A `.lua` gets `goodNoteHit(index, lane, type, isSustain)`,
    /// `onMoveCamera('dad')` and `onBeatHit()`. A `.lscript` gets `goodNoteHit(note)`,
    /// `onMoveCamera(character)` and `onBeatHit(beat)`. A parameter that is not passed is `nil`.
    "callback-arguments": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for (definition, callback) in cx.callbacks() {
        if callback.reaches(cx.dialect) == Reach::No || !definition.variable.reads.is_empty() {
            continue;
        }
        let mut passed = callback.arguments(cx.dialect);
        if cx.is_state() && callback.name == "onBeatHit" {
            passed.clear();
        }
        let names: Vec<_> = passed.iter().map(|(name, _)| *name).collect();
        let signature = format!("`{}({})`", callback.name, names.join(", "));
        if let Some((param, meant)) = shifted_parameter(cx, &definition, &names) {
            let message = format!(
                "this parameter of `{}` gets `{meant}`, so the values are shifted",
                callback.name
            );
            out.add(cx.span(param), message).help(format!("write {signature}"));
            continue;
        }
        let params = cx.ast[definition.func].params.iter().enumerate();
        let used = params
            .filter_map(|(index, &param)| Some((index, param, cx.scopes.variable_of(param)?)));
        for (index, param, variable) in
            used.filter(|(.., variable)| variable.writes.is_empty() && !variable.reads.is_empty())
        {
            if let Some(&(_, ty)) = passed.get(index) {
                let Some(misuse) =
                    variable.reads.iter().find(|&&read| is_misused(cx, read, Ty::parse(ty)))
                else {
                    continue;
                };
                let kind = if Ty::parse(ty).is_proxy() {
                    format!("a `{ty}` object")
                } else {
                    format!("a plain `{ty}`")
                };
                out.add(
                    cx.span(*misuse),
                    format!(
                        "in a `.{}`, `{}` is {kind}, so this does not work",
                        cx.dialect.extension(),
                        variable.name
                    ),
                )
                .help(format!("the engine calls {signature}{}", hint(cx, callback)));
            } else if !is_exempt(cx, callback) {
                report_missing(
                    cx,
                    out,
                    &definition,
                    (param, variable),
                    &format!("the engine calls {signature}{}", hint(cx, callback)),
                );
            }
            break;
        }
    }
}

/// A parameter that has the name of a later argument, with the name of the one that it gets.
fn shifted_parameter<'n>(
    cx: &Context,
    definition: &Definition,
    passed: &[&'n str],
) -> Option<(ExprId, &'n str)> {
    let params = &cx.ast[definition.func].params;
    let is_shifted = |&(index, &param): &(usize, &ExprId)| {
        cx.scopes.variable_of(param).is_some_and(|variable| {
            !variable.reads.is_empty() && passed[index + 1..].contains(&variable.name)
        })
    };
    let mut too_few = params.iter().enumerate().filter(|_| params.len() < passed.len());
    too_few.find(is_shifted).map(|(index, &param)| (param, passed[index]))
}

/// An argument without a type in the catalog, or a call by the mod itself, may fill the parameter.
fn is_exempt(cx: &Context, callback: &Callback) -> bool {
    callback.name == "onTweenUpdateNum" || cx.is_sent(callback.name)
}

fn report_missing(
    cx: &Context,
    out: &mut Findings,
    definition: &Definition,
    (param, variable): (ExprId, &Variable),
    help: &str,
) {
    let name = variable.name;
    let finding = out.add(
        cx.span(param),
        format!("`{}` is not passed `{name}`, so it is always nil", definition.variable.name),
    );
    finding.help(help);
    if cx.is_lua()
        && catalog::lua_global(name).is_some()
        && cx.ast[definition.func].params.len() == 1
        && FixNames::new(cx).is_free(name, cx.span(param).start())
    {
        let list = cx.ast[definition.func].param_list;
        finding.help(format!("remove the parameter: it hides the global `{name}`"));
        let edit = Edit::delete(Span::new(list.start() + 1, list.end() - 1));
        finding.fix(
            Safety::Safe,
            format!("the parameter `{name}` is removed, so the code reads the global"),
            vec![edit],
        );
    }
}

fn hint(cx: &Context, callback: &Callback) -> &'static str {
    match (cx.is_lua(), callback.name) {
        (true, "onBeatHit" | "onStepHit" | "onSectionHit") => {
            "; read `curBeat`, `curStep` or `curSection`"
        }
        (true, "onEvent" | "onSpawnNote") => "; only Psych 0.7 and later add the time",
        (false, "onMoveCamera") => {
            "; compare `character.curCharacter`, or test `character.isPlayer`"
        }
        (false, _) if callback.arguments_text(cx.dialect).starts_with("note:") => {
            "; read `note.noteData`, `note.noteType` and `note.isSustainNote`"
        }
        _ => "",
    }
}

fn is_misused(cx: &Context, read: ExprId, ty: Ty) -> bool {
    let parent = cx.ast[read].parent;
    if !ty.is_proxy() {
        let is_field = |&parent: &ExprId| {
            matches!(cx.ast[parent].kind, ExprKind::Field { colon: false, .. })
                && cx.ast.call_of(parent).is_none()
        };
        return ty != Ty::Unknown && parent.filter(is_field).is_some();
    }
    let is_plain = |other: ExprId| {
        [Types::STRING, Types::NUMBER].into_iter().any(|plain| cx.types(other).is(plain))
    };
    let is_operand = parent
        .is_some_and(|parent| matches!(cx.ast[parent].kind, ExprKind::Binary { .. }))
        && cx.fails_on_nil(read).is_some();
    is_operand || cx.compared_with(read).is_some_and(is_plain)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Safe;

    #[test]
    fn each_dialect_has_its_own_arguments() {
        expect("scripts/a.lscript", "
            function onMoveCamera(focus) print(focus == 'dad') end -- expect: callback-arguments `Character`
            function noteMiss(note, unused) print(note.noteData) end
        ");
        expect("scripts/a.lua", "
            function goodNoteHit(note) debugPrint(note.noteData) end -- expect: callback-arguments `Int`
            function onUpdate(elapsed, extra) extra = extra or 1 debugPrint(extra) end
        ");
    }

    #[test]
    fn a_parameter_that_hides_a_global_is_removed() {
        expect_fix(
            "scripts/a.lua",
            Safe,
            "function onBeatHit(curBeat) x = curBeat end",
            "function onBeatHit() x = curBeat end",
        );
    }
}
