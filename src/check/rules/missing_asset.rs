use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Act, Assigned, Namespace, PsychCall, Step, Usage};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::check::game_over::Choice;
use crate::check::suggest::nearest;
use crate::project::is_base_asset;
use crate::source::ast::{ExprId, ExprKind};
use crate::source::{Safety, Severity};

rule! {
    /// An image, sound, font, shader, script or atlas prefix that is neither in the mod nor in the
    /// base game.
    ///
    /// The character and the sounds that a script chooses for the death screen count too. Names
    /// leave out the folder and the extension: `'pier/sky'` is `images/pier/sky.png`. A name that
    /// matches only when letter case is ignored, or that has a backslash, works on Windows and
    /// fails on Android and Linux. Each asset is reported once in a file. It is only a note if the
    /// script just precaches the asset.
    "missing-asset": Warning | Note
}

pub struct Kind {
    what: &'static str,
    pub folder: &'static str,
    /// Any one of them will do.
    pub extensions: &'static [&'static str],
}

/// Where the file is that such an argument names.
pub fn kind(meaning: Meaning) -> Option<Kind> {
    let (what, folder, extensions): (_, _, &[&str]) = match meaning {
        Meaning::Image | Meaning::Atlas => ("image", "images/", &[".png", ".astc.ktx", ".astc"]),
        Meaning::Sound => ("sound", "sounds/", &[".ogg"]),
        Meaning::Music => ("music", "music/", &[".ogg"]),
        Meaning::Font => ("font", "fonts/", &["", ".ttf", ".otf"]),
        Meaning::Shader => ("shader", "shaders/", &[".frag", ".vert"]),
        Meaning::NewScript => ("script", "", &[".lua", ""]),
        _ => return None,
    };
    Some(Kind { what, folder, extensions })
}

const ATLAS: Kind = Kind { what: "atlas", folder: "images/", extensions: &[".xml"] };

fn check(cx: &Context, out: &mut Findings) {
    // In a game's source tree, `assets/preload` keeps its art in the libraries beside it.
    if !cx.in_a_mod() || cx.game_mod().name() == "preload" {
        return;
    }
    let mut seen = FxHashSet::default();
    let mut look_for = |meaning: Meaning, arg: ExprId, is_sparrow: bool| {
        let Some(kind) = kind(meaning) else { return };
        for (literal, name) in names(cx, arg) {
            if seen.insert((kind.folder, name.clone()))
                && check_file(cx, out, &kind, (literal, &name))
                && is_sparrow
            {
                check_file(cx, out, &ATLAS, (literal, &name));
            }
        }
    };
    let repainted = repainted_tags(cx);
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua()) {
        let is_placeholder =
            call.arg(Meaning::NewSprite).is_some_and(|tag| repainted.contains(cx.ast.code(tag)));
        for (meaning, arg) in call.meaningful().filter(|&(meaning, _)| {
            !is_placeholder && (meaning != Meaning::Atlas || is_sparrow(cx, call))
        }) {
            if !is_found_elsewhere(cx, call, meaning, arg) {
                look_for(meaning, arg, meaning == Meaning::Atlas);
            }
        }
    }
    for access in &cx.accesses {
        let Some(method) = access.steps.last().and_then(|step| step.member) else { continue };
        let outer = cx.ast.call_of(access.expr).and_then(|call| cx.ast[call].parent);
        let loader = outer.and_then(|outer| receiver_of(cx, outer));
        if loader.is_some_and(|sprite| repainted.contains(sprite)) {
            continue;
        }
        for (param, arg) in cx.proxy_arguments(access) {
            method
                .meaning_of(&param)
                .inspect(|&meaning| look_for(meaning, arg, meaning == Meaning::Atlas));
        }
    }
    for access in &cx.accesses {
        if let Usage::Write(Assigned::Expr(value)) = access.usage
            && let Some("texture" | "noteSplashTexture") = access.steps.last().and_then(Step::name)
            && let Some(name) = cx.ast.string(value)
        {
            has_backslash(cx, out, (value, name));
        }
    }
    check_prefixes(cx, out);
    for choice in cx.accesses.iter().filter_map(|it| Choice::made_by(cx, cx.game_mod().files(), it))
    {
        let Some(file) = choice.missing.filter(|file| seen.insert(("", file.clone()))) else {
            continue;
        };
        out.add(
            cx.span(choice.value),
            format!(
                "the death screen needs `{file}`, which is neither in this mod nor in the base game"
            ),
        )
        .help("add the file, correct the name, or remove the line");
    }
}

/// `playSound` also looks in `music/`, and `setSpriteShader` among the tags of `makeShader`.
fn is_found_elsewhere(cx: &Context, call: &PsychCall, meaning: Meaning, arg: ExprId) -> bool {
    let any_name =
        |is_there: &dyn Fn(&str) -> bool| names(cx, arg).iter().any(|it| is_there(&it.1));
    match (call.function.name, meaning) {
        ("playSound", Meaning::Sound) => any_name(&|name| {
            let key = format!("music/{name}.ogg");
            is_base_asset(&key) || cx.game_mod().files().find_asset(&key).is_some()
        }),
        ("setSpriteShader", Meaning::Shader) => any_name(&|name| {
            cx.analysis.names(Namespace::Shader, Act::Make).any(|tag| tag.matches(name))
        }),
        _ => false,
    }
}

/// The name, if it is fixed; or each name that is handed to a helper.
fn names(cx: &Context, arg: ExprId) -> Vec<(ExprId, String)> {
    if let [only] = &cx.patterns(arg)[..] {
        return only.exact().map(|name| (arg, name.to_owned())).into_iter().collect();
    }
    let is_passed = |&origin: &ExprId| {
        cx.ast[origin].parent.is_some_and(|call| cx.graph.target(call).is_some())
    };
    let literals =
        cx.origins(arg).into_iter().filter(is_passed).filter(|_| cx.conditions(arg).is_empty());
    literals.filter_map(|origin| Some((origin, cx.ast.string(origin)?.to_owned()))).collect()
}

/// Sprites whose first image is replaced, or which only hold a shader.
fn repainted_tags<'a>(cx: &Context<'a>) -> FxHashSet<&'a str> {
    let repaints = |name: &str| name.ends_with("Graphic") || name == "loadFrames";
    let is_hidden = |tag: ExprId| {
        cx.patterns(tag)
            .iter()
            .all(|tag| cx.summary.matching(tag).all(|mention| mention.act != Act::Show))
    };
    let paints = |callee: &ExprId| matches!(cx.ast[*callee].kind, ExprKind::Field { name, .. } if cx.ast.text(name) == "makeGraphic");
    let by_proxy =
        cx.ast.exprs().filter(paints).filter_map(|callee| receiver_of(cx, cx.ast.call_of(callee)?));
    let calls = cx.psych_calls.iter().filter(|call| !call.args.is_empty());
    calls
        .filter(|call| {
            repaints(call.function.name)
                || (call.function.name == "setSpriteShader" && is_hidden(call.args[0]))
        })
        .map(|call| cx.ast.code(call.args[0]))
        .chain(by_proxy)
        .collect()
}

/// The `sprite` in `sprite:method(...)`.
fn receiver_of<'a>(cx: &Context<'a>, call: ExprId) -> Option<&'a str> {
    let ExprKind::Call { callee, .. } = cx.ast[call].kind else { return None };
    Some(cx.ast.code(cx.ast.object_of(callee)?))
}

fn is_sparrow(cx: &Context, call: &PsychCall) -> bool {
    let position = call.function.params.iter().position(|param| param.name == "spriteType");
    let given = position.and_then(|position| call.args.get(position));
    given.is_none_or(|&given| {
        cx.patterns(given).iter().all(|ty| {
            ty.to_lowercase()
                .exact()
                .is_some_and(|ty| !ty.starts_with("tex") && !ty.starts_with("pac"))
        })
    })
}

/// True if the file is there under exactly this name.
fn check_file(cx: &Context, out: &mut Findings, kind: &Kind, (arg, name): (ExprId, &str)) -> bool {
    let Kind { what, folder, extensions } = kind;
    // Without an extension a font may be one of the system's, and some paths start at the game folder.
    if name.trim().is_empty()
        || (*what == "font" && !name.contains('.'))
        || name.starts_with("mods/")
        || name.contains("..")
        || has_backslash(cx, out, (arg, name))
    {
        return false;
    }
    let files = cx.game_mod().files();
    let keys: Vec<String> =
        extensions.iter().map(|extension| format!("{folder}{name}{extension}")).collect();
    if let Some((file, extension)) = keys
        .iter()
        .zip(*extensions)
        .find_map(|(key, extension)| Some((files.find_asset(key)?, extension)))
    {
        let stem = file.path.get(..file.path.len() - extension.len()).unwrap_or_default();
        let spelt = stem
            .get(stem.len().saturating_sub(name.len())..)
            .filter(|spelt| *spelt != name && spelt.eq_ignore_ascii_case(name));
        let Some(spelt) = spelt else { return true };
        let edits = cx.ast.string(arg).map(|_| cx.requote(arg, spelt)).into_iter().collect();
        out.add(
            cx.span(arg),
            format!(
                "the {what} is spelt `{spelt}`; Windows finds it, but Android and Linux do not"
            ),
        )
        .help(format!("write `{spelt}`"))
        .fix(
            Safety::Safe,
            format!("`{name}` becomes `{spelt}`, so Android finds the file too"),
            edits,
        );
        return false;
    }
    let asks_first =
        |part| cx.psych_call(part).is_some_and(|call| call.function.name == "checkFileExists");
    if keys.iter().any(|key| is_base_asset(key)) || cx.is_guarded_by(arg, asks_first) {
        return true;
    }
    let only_precaches = |other: ExprId| {
        cx.psych_argument(other).is_some_and(|(call, _)| call.function.name.starts_with("precache"))
    };
    let mut uses =
        cx.ast.exprs().filter(|&other| other == arg || cx.ast.string(other) == Some(name));
    out.add(
        cx.span(arg),
        format!("the {what} `{}` is neither in this mod nor in the base game", keys[0]),
    )
    .severity(if only_precaches(arg) && uses.all(only_precaches) {
        Severity::Note
    } else {
        Severity::Warning
    })
    .help(advice(cx, kind, name));
    false
}

/// Reports it, if so.
fn has_backslash(cx: &Context, out: &mut Findings, (arg, name): (ExprId, &str)) -> bool {
    if !name.contains('\\') {
        return false;
    }
    let meant = name.replace('\\', "/");
    let edits = cx.ast.string(arg).map(|_| cx.requote(arg, &meant)).into_iter().collect();
    out.add(cx.span(arg), "only Windows takes a backslash in a path, so Android misses this file")
        .help(format!("write `{meant}`"))
        .fix(Safety::Safe, "the backslash becomes `/`, so Android finds the file too", edits);
    true
}

fn advice(cx: &Context, kind: &Kind, name: &str) -> String {
    let extension = kind.extensions[0];
    if let Some(bare) = name.strip_suffix(extension).filter(|_| !extension.is_empty()) {
        return format!("the engine adds the extension itself: write `{bare}`");
    }
    if let Some(bare) = name.strip_prefix(kind.folder).filter(|_| !kind.folder.is_empty()) {
        return format!("the engine adds the folder itself: write `{bare}`");
    }
    let (below, file) = name.rsplit_once('/').unwrap_or(("", name));
    let game_mod = cx.game_mod();
    let entries = game_mod.files().list(&game_mod.engine_path(&format!("{}{below}", kind.folder)));
    match nearest(file, entries.iter().filter_map(|entry| entry.name.strip_suffix(extension))) {
        Some(near) => format!("did you mean `{}{near}`?", &name[..name.len() - file.len()]),
        None => "add the file, or correct its name and folder".into(),
    }
}

/// Prefixes on sprites that this script makes from one atlas of the mod.
fn check_prefixes(cx: &Context, out: &mut Findings) {
    let mut atlases = FxHashMap::<&str, Option<&str>>::default();
    for call in cx
        .psych_calls
        .iter()
        .filter(|call| call.arg(Meaning::Atlas).or(call.arg(Meaning::Image)).is_some())
    {
        let image = call
            .arg(Meaning::Atlas)
            .filter(|_| is_sparrow(cx, call))
            .and_then(|image| cx.known_string(image));
        if let Some(tag) = cx.known_string(call.args[0]) {
            atlases
                .entry(tag)
                .and_modify(|known| *known = known.filter(|_| *known == image))
                .or_insert(image);
        }
    }
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua()) {
        let Some((arg, prefix)) =
            call.arg(Meaning::Prefix).and_then(|arg| Some((arg, cx.known_string(arg)?)))
        else {
            continue;
        };
        let Some(image) = cx.known_string(call.args[0]).and_then(|tag| *atlases.get(tag)?) else {
            continue;
        };
        let Some(Ok(atlas)) = cx.game_mod().files().sparrow_atlas(image) else {
            continue;
        };
        if atlas.frames.is_empty()
            || atlas.frames.iter().any(|frame| frame.name.starts_with(prefix))
        {
            continue;
        }
        let mut prefixes: Vec<_> = atlas
            .frames
            .iter()
            .map(|frame| frame.name.trim_end_matches(|c: char| c.is_ascii_digit()))
            .collect();
        prefixes.dedup();
        let help = match nearest(prefix, prefixes.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "its frames start with {}",
                crate::check::suggest::alternatives(prefixes.into_iter().take(5))
            ),
        };
        out.add(cx.span(arg), format!("no frame in `images/{image}.xml` starts with `{prefix}`, so the animation is not added")).help(help);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect_in;

    #[test]
    fn a_proxy_placeholder_is_no_missing_image() {
        let script = "
            game.dad:loadGraphic(Paths.image('empty')) game.dad:makeGraphic(1, 1)
            game.gf:loadGraphic(Paths.image('gone')) -- expect: missing-asset
        ";
        expect_in(&[("data/a/a.lscript", script)]);
    }

    #[test]
    fn files_prefixes_and_letter_case_are_checked() {
        let script = "
            makeAnimatedLuaSprite('gull', 'pier/gull') addLuaSprite('gull')
            addAnimationByPrefix('gull', 'fly', 'gull fly')
            addAnimationByPrefix('gull', 'sit', 'gull sit') -- expect: missing-asset `gull fly`
            precacheImage('Pier/Sky') -- expect: missing-asset Android
            playSound('bell.ogg') -- expect: missing-asset extension
            makeLuaSprite('box', 'none') makeGraphic('box', 1, 1, 'FFFFFF') addLuaSprite('box')
        ";
        let atlas = r#"<TextureAtlas><SubTexture name="gull fly0001" x="0" y="0" width="1" height="1"/></TextureAtlas>"#;
        expect_in(&[
            ("stages/a.lua", script),
            ("images/pier/gull.png", ""),
            ("images/pier/gull.xml", atlas),
            ("images/pier/sky.png", ""),
        ]);
    }
}
