use crate::analysis::{Access, Form, Root, Ty, Usage};
use crate::catalog::{self, Meaning};
use crate::check::context::{Context, Findings};
use crate::check::game_over::{self, Choice};
use crate::check::persistent_effects::outlasts_song;
use crate::check::suggest::nearest;
use crate::source::ast::ExprId;
use crate::source::{Diagnostic, Safety, Severity};

rule! {
    /// A class name that Parker does not know.
    ///
    /// Parker keeps its classes in other packages than Psych 0.6 and 0.7 do, and takes only the
    /// full, exact path. With any other, a read gives 0, which is true in Lua, and a write does
    /// nothing. `--fix` corrects the path. If the line changes something that lasts after the song,
    /// such as a preference, the fix needs `--unsafe`. There is no fix if the line would give the
    /// game-over screen a character or sound that the mod lacks. Nor is there one if the function
    /// makes the same change for another Psych version too, since it would then be made twice.
    ///
    /// ```lua
    /// getPropertyFromClass('ClientPrefs', 'downScroll')           -- always 0
    /// getPropertyFromClass('backend.ClientPrefs', 'downScroll')   -- works
    /// ```
    "unknown-class": Error | Warning | Note
}

/// Packages of libraries, which hold more classes than the catalog lists.
const LIBRARIES: [&str; 9] =
    ["flixel", "openfl", "lime", "haxe", "sys", "hxvlc", "hscript", "cpp", "llua"];

fn check(cx: &Context, out: &mut Findings) {
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua()) {
        if call.function.name == "addHaxeLibrary" {
            check_haxe_library(cx, out, call.args);
        }
        let Some(arg) = call.arg(Meaning::Class) else { continue };
        let Some(path) = cx
            .known_string(arg)
            .filter(|path| is_missing(path) && !cx.is_behind_version_check(arg))
        else {
            continue;
        };
        let access = cx
            .accesses_of(call.expr)
            .first()
            .filter(|access| access.root == Root::Class && access.form == Form::Path);
        let effect = match access.map(|access| access.usage) {
            Some(Usage::Read) => "this gives 0",
            _ => "this call does nothing",
        };
        let finding = out.add(cx.span(arg), format!("Parker has no class `{path}`, so {effect}"));
        advise(cx, finding, (arg, path), access);
    }
    for (call, path) in cx.imports() {
        let Some((path, &arg)) = path.zip(cx.ast.args(call).first()) else { continue };
        let class = path.strip_suffix(".*").unwrap_or(path);
        let is_package = || {
            class != path
                && !class
                    .rsplit('.')
                    .next()
                    .is_some_and(|last| last.starts_with(char::is_uppercase))
        };
        if is_package() {
            out.add(cx.span(arg), format!("`{path}` is a package, so this import fails"))
                .help("import each class by its full path: `import('flixel.FlxSprite')`");
        } else if is_missing(class) {
            advise(
                cx,
                out.add(
                    cx.span(arg),
                    format!("Parker has no class `{class}`, so this import fails"),
                ),
                (arg, path),
                None,
            );
        }
    }
}

fn is_missing(path: &str) -> bool {
    if catalog::may_resolve(path) {
        return false;
    }
    let in_library = path.split_once('.').is_some_and(|(package, _)| LIBRARIES.contains(&package));
    let is_case_slip = || catalog::class_paths().any(|known| known.eq_ignore_ascii_case(path));
    !in_library || is_compile_time_only(path) || is_case_slip()
}

fn is_compile_time_only(path: &str) -> bool {
    catalog::class(path)
        .is_some_and(|class| class.kind != catalog::ClassKind::Class || class.path != path)
}

fn parker_path(path: &str) -> Option<&'static str> {
    let listed = catalog::newer_name(path)
        .and_then(|newer| newer.parker_equivalent.split([' ', ';']).next());
    let aliased = || catalog::class(path).map(|class| class.path);
    let known = listed.or_else(aliased).filter(|path| catalog::is_importable(path));
    known
        .or_else(|| catalog::parker_class_for(path))
        .or_else(|| catalog::class_paths().find(|known| known.eq_ignore_ascii_case(path)))
}

fn advise(
    cx: &Context,
    finding: &mut Diagnostic,
    (arg, path): (ExprId, &str),
    access: Option<&Access>,
) {
    let Some(meant) = parker_path(path) else {
        let of_song = cx.game_type().member(path).filter(|_| access.is_some()).map(|(_, ty)| ty);
        finding.help(match nearest(path, catalog::class_paths()) {
            _ if of_song.is_some_and(|ty| ty.is_group() || matches!(ty, Ty::Array(_))) => format!("`{path}` is a group of the song: write `getPropertyFromGroup('{path}', index, 'field')`, or `setPropertyFromGroup`"),
            _ if of_song.is_some() => format!("`{path}` belongs to the song: write `getProperty('{path}.field')`, or `setProperty`"),
            Some(near) => format!("did you mean `{near}`?"),
            None if is_compile_time_only(path) => "this type exists only in Haxe source".into(),
            None => "Parker has nothing like it; `lscriptc explain NAME` gives the path of a class that it has".into(),
        });
        return;
    };
    let member = access.and_then(|access| member_of(access, meant));
    if let Some((class, member)) = catalog::class(meant).zip(member).filter(|(class, member)| {
        class.static_member(member).is_none() && *member != "antialiasing"
    }) {
        finding
            .help(format!("Parker's class is `{}`, and it has no static `{member}`", class.path));
        return;
    }
    finding.help(format!("write `{meant}`"));
    let is_read = access.is_none_or(|access| access.usage == Usage::Read);
    let choice = access.zip(member).filter(|_| meant == game_over::CLASS);
    let choice =
        choice.and_then(|(access, field)| Choice::of(cx, cx.game_mod().files(), access, field));
    if let Some(file) = choice.as_ref().and_then(|it| it.missing.as_ref()).filter(|_| cx.in_a_mod())
    {
        finding.help(format!(
            "add `{file}`, without which the death screen would break, and then write `{meant}`"
        ));
        return;
    }
    if let Some(twin) =
        access.filter(|_| !is_read).and_then(|it| other_spelling(cx, it, (path, meant)))
    {
        finding.help(format!(
            "remove this line: with `{meant}` in both, the change would be made twice"
        ));
        finding.related(cx.span(twin), "the same change, for another Psych version");
        return;
    }
    let may_break = choice.is_some_and(|choice| !choice.surely_works());
    let safety = if may_break || (!is_read && outlasts_song(meant, member.unwrap_or_default())) {
        Safety::Unsafe
    } else {
        Safety::Safe
    };
    let effect = if is_read { "it gives the real value" } else { "it takes effect" };
    // A variable may also name the class in calls whose fix is unsafe.
    let edits = cx.ast.string(arg).map(|_| cx.requote(arg, meant)).into_iter().collect();
    finding.fix(safety, format!("`{path}` becomes `{meant}`, so {effect}"), edits);
}

/// The static that an access means. Psych 0.7 has `data` before a preference.
fn member_of<'s>(access: &'s Access, class: &str) -> Option<&'s str> {
    let mut names = access.steps.iter().map(|step| step.name());
    names.find(|&name| name != Some("data") || !class.ends_with("ClientPrefs")).flatten()
}

/// A script for several Psych versions makes one change through each version's class path. Only
/// one of them may work: the one that already does, or else the first. This gives that one.
fn other_spelling(cx: &Context, access: &Access, (path, meant): (&str, &str)) -> Option<ExprId> {
    let last = |access: &Access| access.steps.last().map(|step| step.key.clone());
    let is_same_change = |other: &&Access| {
        other.root == Root::Class
            && other.form == Form::Path
            && other.usage != Usage::Read
            && cx.ast.func_of(other.expr) == cx.ast.func_of(access.expr)
            && (member_of(other, meant), last(other)) == (member_of(access, meant), last(access))
    };
    let classes = cx.accesses.iter().filter(is_same_change).map(|it| cx.ast.args(it.expr)[0]);
    let spellings = classes
        .filter(|&it| !cx.is_behind_version_check(it))
        .filter_map(|it| Some((it, cx.known_string(it)?)));
    let (class, working) = spellings
        .filter(|(_, it)| parker_path(it) == Some(meant))
        .min_by_key(|&(_, it)| it != meant)?;
    (working != path).then_some(class)
}

/// An unknown class stores null in the interpreter, even over a preset of that name.
fn check_haxe_library(cx: &Context, out: &mut Findings, args: &[ExprId]) {
    let texts: Option<Vec<&str>> = args.iter().map(|&arg| cx.ast.string(arg)).collect();
    let (name, package) = match texts.as_deref() {
        Some(&[name]) => (name, ""),
        Some(&[name, package]) => (name, package),
        _ => return,
    };
    let path = if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") };
    let meant =
        parker_path(&path).filter(|_| is_missing(&path) && !cx.is_behind_version_check(args[0]));
    let Some((package, _)) =
        meant.and_then(|meant| meant.rsplit_once('.')).filter(|&(_, class)| class == name)
    else {
        return;
    };
    let edit = match args.get(1) {
        Some(&old) => cx.requote(old, package),
        None => {
            let package = cx.requote(args[0], package).text;
            cx.substitute(args[0], &format!("{}, {package}", cx.ast.code(args[0])))
        }
    };
    let is_used =
        cx.script.scripts_with_word(name).any(|it| it.analysis().haxe_words().mentions(name));
    out.add(
        cx.span(args[0]),
        format!("Parker has no class `{path}`, so `{name}` is null in Haxe code"),
    )
    .severity(if is_used { Severity::Warning } else { Severity::Note })
    .help(format!("its package is `{package}`"))
    .fix(
        if outlasts_song(name, "instance") { Safety::Unsafe } else { Safety::Safe },
        format!("`{name}` is taken from `{package}`, so Haxe code can use it"),
        vec![edit],
    );
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix, fixed, fixed_in};
    use crate::source::Safety::{Safe, Unsafe};

    #[test]
    fn libraries_hold_more_than_the_catalog() {
        expect(
            "scripts/a.lscript",
            "
            import('flixel.addons.text.FlxTypeText')
            import('flixel.tweens.FlxEase.*')
            import('flixel.util.FlxColor') -- expect: unknown-class only in Haxe
            import('objects.HealthIcon') -- expect: unknown-class `obj.HealthIcon`
        ",
        );
    }

    #[test]
    fn a_write_that_outlasts_the_song_is_unsafe() {
        let fixes = |safety, before, after| expect_fix("scripts/a.lua", safety, before, after);
        fixes(
            Safe,
            "x = getPropertyFromClass('ClientPrefs', 'hideHud')",
            "x = getPropertyFromClass('backend.ClientPrefs', 'hideHud')",
        );
        fixes(
            Unsafe,
            "setPropertyFromClass('ClientPrefs', 'hideHud', true)",
            "setPropertyFromClass('backend.ClientPrefs', 'hideHud', true)",
        );
        fixes(
            Safe,
            "setPropertyFromClass(\"GameOverSubstate\", 'characterName', 'bf-pixel-dead')",
            "setPropertyFromClass(\"substates.game.GameOverSubstate\", 'characterName', 'bf-pixel-dead')",
        );
        fixes(Safe, "addHaxeLibrary('Note')", "addHaxeLibrary('Note', 'obj')");
    }

    #[test]
    fn the_death_screen_gets_only_files_that_exist() {
        let sad = ("characters/sad.json", r#"{"image": "sad"}"#);
        let (png, xml) = (("images/sad.png", ""), ("images/sad.xml", ""));
        for (write, files, lowest) in [
            ("'characterName', 'sad'", &[sad, png, xml][..], Some(Safe)),
            ("'characterName', 'sad'", &[sad], None),
            ("'characterName', 'sad'", &[], None),
            ("'deathSoundName', 'thud'", &[("sounds/thud.ogg", "")], Some(Safe)),
            ("'deathSoundName', 'thud'", &[], None),
            ("'loopSoundName', 'thud'", &[("sounds/thud.ogg", "")], None),
            ("'endSoundName', 'gameOverEnd'", &[], Some(Safe)),
            ("'characterName', boyfriendName .. '-dead'", &[], Some(Unsafe)),
        ] {
            let text = format!("setPropertyFromClass('GameOverSubstate', {write})");
            let files = [&[("data/a/a.lua", &*text)], files].concat();
            let fixing = [Safe, Unsafe].into_iter().find(|&it| fixed_in(&files, it).0 != text);
            assert_eq!(fixing, lowest, "{files:?}");
        }
    }

    #[test]
    fn a_change_through_two_spellings_is_made_once() {
        let script = |classes: [&str; 2]| {
            classes.map(|class| {
            format!("setPropertyFromClass('{class}', 'SONG.speed', getProperty('songSpeed') * 2)\n")
        }).concat()
        };
        let right = "states.game.PlayState";
        let after = |classes| fixed("data/a/a.lua", &script(classes), Unsafe).0;
        assert_eq!(after(["PlayState", "states.PlayState"]), script([right, "states.PlayState"]));
        assert_eq!(after(["PlayState", right]), script(["PlayState", right]));
        assert_eq!(after(["PlayState", "PlayState"]), script([right, right]));
    }

    #[test]
    fn a_call_without_parentheses_gains_them_with_its_second_argument() {
        let fixes = |before, after| expect_fix("scripts/a.lua", Safe, before, after);
        fixes("addHaxeLibrary 'Note'", "addHaxeLibrary('Note', 'obj')");
        fixes("addHaxeLibrary\n\"Note\"", "addHaxeLibrary(\"Note\", \"obj\")");
    }
}
