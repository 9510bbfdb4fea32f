use std::borrow::Cow;

use crate::analysis::{
    Access, Act, Form, Mention, Namespace, Pattern, Root, Step, Ty, Types, Usage,
};
use crate::catalog::{self, Meaning};
use crate::check::context::{Context, Findings};
use crate::check::game_over::Choice;
use crate::check::persistent_effects::outlasts_song;
use crate::check::suggest::{nearest, safety_of_renaming};
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Diagnostic, Edit, Safety, Span};

rule! {
    /// A field or method that the object does not have, as in `game.dad.alhpa` or `'dad.alhpa'`.
    ///
    /// Reading it gives `nil` through a proxy and 0 through `getProperty`. Writing it with
    /// `setProperty` ends the whole callback without a message. Some fields, such as `SONG` and
    /// `deathCounter`, belong to the class: write `PlayState.SONG`, and not `game.SONG`.
    /// `lscriptc explain Character` lists a class's members.
    "unknown-field": Error | Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for access in cx.accesses.iter().filter(|access| cx.is_lua() || access.form != Form::Path) {
        if let (Root::Tag(name), true) = (&access.root, access.is_certain) {
            check_root(cx, out, access, name);
        }
        let Some((access, at)) = missing_step(cx, access) else { continue };
        // Of several possible paths, each must lack the same field.
        let lacks_it = |other: &Access| {
            missing_step(cx, other)
                .is_some_and(|(it, own)| it.steps[own].name() == access.steps[at].name())
        };
        if access.is_certain || cx.accesses_of(access.expr).iter().all(lacks_it) {
            report(cx, out, &access, at);
        }
    }
}

/// The access with its types, and the first step that its owner surely lacks.
fn missing_step<'s>(cx: &Context, access: &'s Access) -> Option<(Cow<'s, Access>, usize)> {
    let access = cx.with_foreign_type(access);
    let at = access.steps.iter().position(|step| step.member.is_none() && step.name().is_some())?;
    let step = &access.steps[at];
    let is_missing = step.owner.surely_lacks(step.name()?) || enters_plain_value(cx, &access, at);
    (is_missing && !is_excused(cx, &access, step)).then_some((access, at))
}

/// `health.y`, unless `health` is also a tag, which a path looks for first.
fn enters_plain_value(cx: &Context, access: &Access, at: usize) -> bool {
    let owner = access.steps[at].owner;
    let is_tag = |name: &str| {
        cx.is_made(&Pattern::exactly(name), Namespace::holds_objects) || cx.is_in_haxe(name)
    };
    access.form == Form::Path
        && (owner.is_number() || owner == Ty::Bool)
        && !(access.root == Root::Game && access.steps[0].name().is_some_and(is_tag))
}

fn is_excused(cx: &Context, access: &Access, step: &Step) -> bool {
    let name = step.name().unwrap_or_default();
    match step.expr {
        // A `.lua` proxy keeps a script's own fields, and a script may ask whether a field exists.
        Some(expr) => {
            let is_own = cx.is_lua()
                && cx.scopes.writes_field(name)
                && nearest(name, step.owner.members().map(|member| member.name)).is_none();
            let is_probed = cx.is_known_present(expr)
                || cx.is_tested(expr)
                    && nearest(name, step.owner.members().map(|member| member.name)).is_none();
            let asks_for_class = |part| cx.ast.code(part) == "Std.isOfType";
            is_own
                || is_probed
                || cx.is_guarded_by(expr, asks_for_class)
                || is_of_unknown_tag(cx, expr)
        }
        None => {
            cx.is_behind_version_check(access.expr)
                || is_variable(cx, name)
                || hides_a_field(cx, access, name)
        }
    }
}

/// What `getLuaObject` gives for a tag that nothing makes is left to `unknown-tag`, as in a path.
fn is_of_unknown_tag(cx: &Context, field: ExprId) -> bool {
    let Some(owner) = cx.ast.object_of(field).map(|owner| cx.origin(owner)) else { return false };
    let ExprKind::Call { callee, ref args, .. } = cx.ast[owner].kind else { return false };
    let tag = args.first().and_then(|&tag| cx.known_string(tag));
    cx.ast.code(callee).ends_with("getLuaObject") && tag.is_some_and(|tag| !cx.is_surely_made(tag))
}

/// A tag such as `dad` means the state's own object until the sprite is made.
fn hides_a_field(cx: &Context, access: &Access, member: &str) -> bool {
    let Root::Tag(tag) = &access.root else { return false };
    tag.exact()
        .and_then(|tag| cx.game_type().member(tag))
        .is_some_and(|(_, ty)| ty.member(member).is_some())
}

/// A variable of the state stands in for any step of a path.
fn is_variable(cx: &Context, name: &str) -> bool {
    let is_it =
        |mention: &Mention| mention.makes_by_name() && mention.namespace == Namespace::Variable;
    cx.is_named_in_mod(name, is_it) || cx.is_in_haxe(name)
}

fn report(cx: &Context, out: &mut Findings, access: &Access, at: usize) {
    let (step, is_last) = (&access.steps[at], at + 1 == access.steps.len());
    let name = step.name().unwrap_or_default();
    let is_lenient = matches!(step.owner, Ty::Class(_))
        || cx.psych_call(access.expr).is_some_and(|call| call.function.name == "set");
    let (fails, effect) = match (access.form, access.usage) {
        (Form::Path, Usage::Write(_)) if is_last && !is_lenient => {
            (true, "this write ends the callback without a message")
        }
        (Form::Path, _) if access.steps.get(at + 1).is_some_and(Step::is_index) => {
            (true, "this call ends the callback without a message")
        }
        (Form::Path, Usage::Read) => (false, "this reads 0"),
        (Form::Path, _) => (false, "this call does nothing"),
        (_, Usage::Write(_)) if is_last => {
            (!cx.is_lua() && !is_lenient, "this write never reaches the engine")
        }
        _ if step.expr.is_some_and(|expr| cx.fails_on_nil(expr).is_some()) => {
            (true, "this line stops the script with an error")
        }
        _ => (false, "this is nil"),
    };
    let owner = match step.owner {
        Ty::Class(class) | Ty::Object(class, _) => class.short_name(),
        Ty::Array(_) => "Array",
        _ => {
            let message = format!("a number or a flag has no `{name}`, so {effect}");
            let help = format!("end the path before `{name}`, or start it with the object's name");
            out.error_if(fails, step.span, message).help(help);
            return;
        }
    };
    let finding = out.error_if(fails, step.span, format!("`{owner}` has no `{name}`, so {effect}"));
    if owner == "ClientPrefs"
        && name == "data"
        && let Some(next) = access.steps.get(at + 1)
    {
        drop_data(cx, finding, access, (step, next));
    } else {
        advise(cx, finding, access, (step.owner, name, step.span));
    }
}

/// Psych 0.7 keeps the preferences in `ClientPrefs.data`.
fn drop_data(
    cx: &Context,
    finding: &mut Diagnostic,
    access: &Access,
    (data, next): (&Step, &Step),
) {
    let written = next.name().unwrap_or_default();
    let meant = if written == "antialiasing" { "globalAntialiasing" } else { written };
    if data.owner.member(meant).is_none() {
        finding.help(format!("`data` is from Psych 0.7, and Parker has no preference `{written}`"));
        return;
    }
    let safety = if access.usage == Usage::Read { Safety::Safe } else { Safety::Unsafe };
    let edits = cx.rename(data.span.to(next.span), &format!("data.{written}"), meant);
    finding.help(format!("`data` is from Psych 0.7; on Parker write `{meant}`")).fix(
        safety,
        format!("`data.{written}` becomes `{meant}`, the real preference"),
        edits,
    );
}

fn advise(
    cx: &Context,
    finding: &mut Diagnostic,
    access: &Access,
    (owner, name, span): (Ty, &str, Span),
) {
    match owner {
        Ty::Object(class, _) if class.static_member(name).is_some() => {
            finding.help(match access.form {
                Form::Path => format!("it is a static: use `getPropertyFromClass('{}', '{name}')` or `setPropertyFromClass`", class.path),
                _ => format!("it is a static: write `{}.{name}` in a `.lscript`", class.short_name()),
            });
        }
        Ty::Class(class) if class.member(name).is_some() => _ = finding.help(format!("it belongs to an instance of `{}`, not to the class", class.short_name())),
        _ => match meant_member(owner, name) {
            Some((meant, ty)) => {
                let mut is_risky = matches!(owner, Ty::Class(class) if access.usage != Usage::Read && outlasts_song(class.path, &meant));
                is_risky |= Choice::of(cx, cx.game_mod().files(), access, &meant).is_some_and(|it| !it.surely_works());
                let safety = if is_risky { Safety::Unsafe } else { safety_of_renaming(name, &meant) };
                let edits = if suits_its_use(cx, access, span, ty) { cx.rename(span, name, &meant) } else { Vec::new() };
                finding.help(format!("did you mean `{meant}`?")).fix(safety, format!("`{name}` becomes `{meant}`, so it reaches the field"), edits);
            }
            None if name == "hits" && owner.member("ratingMod").is_some() => _ = finding.help("`hits` is from newer Psych; on Parker read the song's `sicks`, `goods`, `bads` or `shits`, as in `getProperty('sicks')`"),
            None if name == "rgbShader" => _ = finding.help("`rgbShader` is from Psych 0.7; Parker's notes have `colorSwap`, with `hue`, `saturation` and `brightness`"),
            None => {
                let class = if let Ty::Class(class) | Ty::Object(class, _) = owner { class.short_name() } else { "Array" };
                finding.help(format!("`lscriptc explain {class}` lists its members; keep values of your own in variables"));
            }
        },
    }
}

/// The member that a misspelt name stands for, and its type. `scaleX` stands for `scale.x`.
fn meant_member(owner: Ty, name: &str) -> Option<(String, Ty)> {
    let of_point = name.strip_suffix(['X', 'Y', 'x', 'y']).and_then(|point| {
        let axis = name[point.len()..].to_ascii_lowercase();
        let (_, ty) = owner.member(point).filter(|(_, ty)| ty.is_a("flixel.math.FlxBasePoint"))?;
        Some((format!("{point}.{axis}"), ty.member(&axis)?.1))
    });
    let near = nearest(name, owner.members().map(|member| member.name));
    let near = near.and_then(|near| Some((near.to_owned(), owner.member(near)?.1)));
    near.clone().filter(|(near, _)| near.eq_ignore_ascii_case(name)).or(of_point).or(near)
}

/// Whether the rest of the access works on a member of this type, in the place of the name at `span`.
fn suits_its_use(cx: &Context, access: &Access, span: Span, ty: Ty) -> bool {
    let next = access.steps.iter().position(|step| step.span == span).map_or(0, |at| at + 1);
    let is_method = matches!(ty, Ty::Method(..));
    match (access.steps.get(next), access.usage) {
        _ if ty == Ty::Unknown => true,
        (Some(next), _) => ty.is_proxy() && next.name().is_none_or(|name| !ty.surely_lacks(name)),
        (None, Usage::Call(_)) => is_method,
        (None, Usage::Object(_)) => ty.is_proxy(),
        // A number in the place of an object crashes the game.
        (None, Usage::Write(value)) if ty.is_proxy() => value.expr().is_some_and(|it| {
            let types = cx.types(it).without(Types::NIL);
            types == Types::PROXY || (types == Types::TABLE && matches!(ty, Ty::Array(_)))
        }),
        (None, _) => !is_method,
    }
}

/// A path's first name that is no tag either. Names that look like tags are left to `unknown-tag`.
fn check_root(cx: &Context, out: &mut Findings, access: &Access, root: &Pattern) {
    let Some((name, call)) =
        root.exact().zip(cx.psych_call(access.expr)).filter(|_| access.root_type == Ty::Unknown)
    else {
        return;
    };
    if cx.summary.matching(root).any(|made| made.act == Act::Make && made.namespace.holds_objects())
    {
        return;
    }
    let (game, meaning) = (cx.game_type(), call.meanings[0]);
    let is_bare =
        (meaning == Meaning::Property && access.steps.is_empty()) || meaning == Meaning::Group;
    let is_static = matches!(game, Ty::Object(class, _) if class.static_member(name).is_some());
    let objects = catalog::timed_fields;
    // `iconP3` and `healthBar2` are tags.
    let may_be_a_slip = name.len() > 4 && !name.ends_with(|c: char| c.is_ascii_digit());
    let sees_state = !matches!(
        meaning,
        Meaning::Sprite | Meaning::TextTag | Meaning::ShowSprite | Meaning::ShowText
    );
    if !sees_state
        || game.member(name).is_some()
        || !(is_bare
            || is_static
            || (may_be_a_slip && nearest(name, objects()).is_some())
            || objects().any(|known| known.eq_ignore_ascii_case(name)))
    {
        return;
    }
    let in_game_over = Ty::instance("substates.game.GameOverSubstate").member(name).is_some();
    let may_be_variable = is_bare
        && !is_static
        && !cx.in_a_mod()
        && nearest(name, game.members().map(|member| member.name)).is_none();
    if in_game_over
        || may_be_variable
        || cx.is_made(root, Namespace::holds_objects)
        || cx.is_in_haxe(name)
        || cx.is_behind_version_check(access.expr)
    {
        return;
    }
    let is_write = matches!(access.usage, Usage::Write(_));
    let (fails, effect) = match access.usage {
        _ if meaning == Meaning::Group && cx.known_string(call.args[0]) == Some(name) => {
            (true, "this call ends the callback without a message")
        }
        _ if is_write && access.steps.is_empty() => {
            (true, "this write ends the callback without a message")
        }
        Usage::Read => (false, "this reads 0"),
        _ => (false, "this call does nothing"),
    };
    let finding = out.error_if(
        fails,
        access.root_span,
        format!(
            "the {} has no `{name}`, so {effect}",
            if cx.is_state() { "state" } else { "song" }
        ),
    );
    advise(cx, finding, access, (game, name, access.root_span));
    if is_static
        && meaning == Meaning::Property
        && access.usage == Usage::Read
        && let Ty::Object(class, _) = game
    {
        let edits = vec![
            Edit::replace(cx.span(call.callee), "getPropertyFromClass"),
            cx.substitute(
                call.args[0],
                &format!("'{}', {}", class.path, cx.ast.code(call.args[0])),
            ),
        ];
        finding.fix(
            Safety::Safe,
            format!("`{name}` is read from the class, so it gives the real value"),
            edits,
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix, expect_in, fixed};
    use crate::source::Safety::{Safe, Unsafe};

    #[test]
    fn a_test_of_the_class_is_respected() {
        expect(
            "data/a/a.lscript",
            "
            local bar = game.healthBar
            if Std.isOfType(bar, Character) then bar:playAnim('a') end
            function onBeatHit() bar:playAnim('a') end -- expect: unknown-field
        ",
        );
    }

    #[test]
    fn a_guarded_slip_is_one_finding_and_no_error() {
        expect(
            "data/a/a.lscript",
            "x = game.dad.flip and game.dad.flip.x -- expect: unknown-field warning",
        );
    }

    #[test]
    fn a_field_that_every_possible_object_lacks_is_found() {
        expect(
            "data/a/a.lua",
            "
            local function dim(who)
                setProperty(who .. '.alhpa', 0) -- expect: unknown-field
                setProperty(who .. '.singDuration', 0)
            end
            function onBeatHit() dim('dad') dim('healthBar') end
        ",
        );
    }

    #[test]
    fn aliases_parameters_and_results_have_types() {
        expect("data/a/a.lscript", "
            local bf = game.boyfriend
            bf.alhpa = 0 -- expect: unknown-field `alpha`
            local function hide(sprite) sprite.visibel = false end -- expect: unknown-field `visible`
            function goodNoteHit(note) hide(note) end
            print(game.SONG.bpm) -- expect: unknown-field static
            print(game.dadGroup.members[1].curCharacter, FlxG.save.data.anything)
        ");
    }

    #[test]
    fn tags_and_variables_of_other_scripts_count() {
        let script = "
            setProperty('sky.alhpa', 1) -- expect: unknown-field `ModchartSprite`
            setProperty('streak', 1)
            setProperty('helth', 1) -- expect: unknown-field error
            this.myFlag = true
        ";
        expect_in(&[
            ("data/a/a.lua", script),
            ("stages/b.lua", "makeLuaSprite('sky') setVar('streak', 0)"),
        ]);
    }

    #[test]
    fn a_number_has_no_fields_but_a_tag_of_its_name_does() {
        expect(
            "data/a/a.lua",
            "
            setProperty('health.y', 1) -- expect: unknown-field error
            debugPrint(getProperty('dad.visible.x')) -- expect: unknown-field reads 0
        ",
        );
        expect_in(&[
            ("data/a/a.lua", "setProperty('health.y', 1)"),
            ("stages/b.lua", "makeLuaSprite('health')"),
        ]);
    }

    #[test]
    fn paths_are_corrected() {
        let fixes = |safety, before, after| expect_fix("data/a/a.lua", safety, before, after);
        fixes(
            Safe,
            "x = getPropertyFromClass('backend.ClientPrefs', 'data.antialiasing')",
            "x = getPropertyFromClass('backend.ClientPrefs', 'globalAntialiasing')",
        );
        fixes(Safe, "doTweenAlpha('a', 'camHud', 0, 1)", "doTweenAlpha('a', 'camHUD', 0, 1)");
        fixes(
            Safe,
            "x = getProperty('SONG.bpm')",
            "x = getPropertyFromClass('states.game.PlayState', 'SONG.bpm')",
        );
        fixes(
            Safe,
            "x = getProperty'SONG.bpm'",
            "x = getPropertyFromClass('states.game.PlayState', 'SONG.bpm')",
        );
        fixes(Unsafe, "setProperty('dad.alhpa', 0)", "setProperty('dad.alpha', 0)");
        fixes(Unsafe, "setProperty('dad.scaleX', 2)", "setProperty('dad.scale.x', 2)");
        fixes(Unsafe, "this.dad.offsety = 2", "this.dad.offset.y = 2");
    }

    #[test]
    fn a_guess_that_does_not_suit_its_use_is_no_fix() {
        for text in [
            "setProperty('dad.Scale', 2)",
            "setProperty('dad.scales', 2)",
            "setProperty('dad.alphas.x', 2)",
            "setProperty('dad.flip', true)",
            "setProperty('dad.playAnims', true)",
        ] {
            assert_eq!(fixed("data/a/a.lua", text, Unsafe).0, text);
        }
    }
}
