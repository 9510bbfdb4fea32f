use rustc_hash::FxHashSet;

use crate::analysis::{Access, Act, Mention, Namespace, Pattern, Root, Step, Ty, Usage};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::check::suggest::{
    MAX_CANDIDATES, alternatives, are_siblings, nearest, safety_of_renaming,
};
use crate::project::Role;
use crate::source::ast::ExprId;
use crate::source::{Diagnostic, Edit, Safety, Severity, Span};

rule! {
    /// An object, animation, tween, timer or sound tag that nothing in the mod creates.
    ///
    /// A call with such a tag does nothing, and `onTweenCompleted` and the like never get it. Tags
    /// are shared by all scripts of a song and are case-sensitive. Texts and sprites are kept
    /// apart, so `addLuaSprite` does not find a text. A character's animations are those of its
    /// JSON. Each tag is reported once in a file. It is only a note if it looks like a leftover:
    /// the script only hides it, stops it or waits for it, and no existing tag is spelt nearly the
    /// same.
    "unknown-tag": Warning | Note
}

/// What authors write for the state's own objects.
const NICKNAMES: [(&str, &str); 7] = [
    ("bf", "boyfriend"),
    ("opponent", "dad"),
    ("girlfriend", "gf"),
    ("hud", "camHUD"),
    ("game", "camGame"),
    ("other", "camOther"),
    ("player", "boyfriend"),
];

fn check(cx: &Context, out: &mut Findings) {
    if !cx.in_a_mod() {
        return;
    }
    check_lookups(cx, out);
    if !cx.is_lua() {
        return;
    }
    let mut seen = FxHashSet::default();
    for access in cx.accesses.iter().filter(|access| access.is_certain) {
        let (Root::Tag(name), Some(call)) = (&access.root, cx.psych_call(access.expr)) else {
            continue;
        };
        let only = match call.meanings[0] {
            Meaning::Sprite | Meaning::ShowSprite => Some(Namespace::Sprite),
            Meaning::Text | Meaning::TextTag | Meaning::ShowText => Some(Namespace::Text),
            Meaning::Property if access.steps.is_empty() => continue,
            Meaning::Group => continue,
            _ => None,
        };
        if is_checkable(name) && !seen.contains(&(name, only)) && !is_guarded(cx, access) {
            seen.insert((name, only));
            check_object(cx, out, access, name, only);
        }
    }
    let mut seen = FxHashSet::default();
    for used in cx.summary.mentions.iter().filter(|it| matches!(it.act, Act::Use | Act::Listen)) {
        let check = match used.namespace {
            Namespace::Tween | Namespace::Timer | Namespace::Sound => check_activity,
            Namespace::Animation => check_animation,
            _ => continue,
        };
        let key = (used.namespace, &used.name, &used.owner);
        if !seen.contains(&key) && is_checkable(&used.name) && cx.patterns(used.expr).len() == 1 {
            seen.insert(key);
            check(cx, out, used);
        }
    }
}

/// `game:getLuaObject(tag)`, `game.modchartSprites[tag]` and `game.modchartTexts[tag]`.
fn check_lookups(cx: &Context, out: &mut Findings) {
    let lookups = cx.summary.mentions.iter().filter(|used| {
        used.act == Act::Use
            && matches!(used.namespace, Namespace::Sprite | Namespace::Text | Namespace::Object)
            && cx.psych_call(used.expr).is_none()
            && is_checkable(&used.name)
    });
    let lookups: Vec<_> = lookups.collect();
    // A tag that is compared with nil may be missing on purpose.
    let is_probe = |used: &&&Mention| {
        let call = cx.ast[used.expr].parent.filter(|_| used.namespace == Namespace::Object);
        cx.compared_with(call.unwrap_or(used.expr)).is_some()
    };
    let mut seen: FxHashSet<_> = lookups.iter().filter(is_probe).map(|used| &used.name).collect();
    for used in &lookups {
        let name = &used.name;
        if !seen.insert(name)
            || name.exact().is_some_and(|name| cx.game_type().member(name).is_some())
            || may_exist(cx, name, Namespace::holds_objects)
        {
            continue;
        }
        let message = format!("nothing in this mod makes an object `{name}`, so this is nil");
        let meant = near_tag(cx, name, Namespace::holds_objects);
        let help = "make it first, or remove the code that uses it";
        suggest(cx, out.add(used.span, message), (name, used.span), meant, help);
    }
}

/// All of the name is known, or all but a number at its end.
fn is_checkable(name: &Pattern) -> bool {
    !name.prefix().is_empty()
        && !name.has_open_hole()
        && name.known_parts().skip(1).all(str::is_empty)
}

fn is_guarded(cx: &Context, access: &Access) -> bool {
    let is_probe =
        |part| cx.psych_call(part).is_some_and(|call| call.arg(Meaning::Probe).is_some());
    cx.is_guarded_by(access.expr, is_probe) || cx.is_behind_version_check(access.expr)
}

/// The script's own tag that is nearly this name.
fn near_tag<'a>(
    cx: &Context<'a>,
    name: &Pattern,
    wanted: impl Fn(Namespace) -> bool,
) -> Option<&'a str> {
    let made = cx
        .analysis
        .summary
        .mentions
        .iter()
        .take(MAX_CANDIDATES)
        .filter(|made| made.act == Act::Make && wanted(made.namespace));
    nearest(name.exact()?, made.filter_map(|made| made.name.exact()))
        .filter(|near| !are_siblings(near, name.prefix()))
}

/// A maker whose tag is wholly unknown counts, unless the name is plainly a slip for a known tag.
fn may_exist(cx: &Context, name: &Pattern, wanted: impl Fn(Namespace) -> bool + Copy) -> bool {
    cx.in_mod(name, |made| made.makes_by_name() && wanted(made.namespace)).is_some()
        || (wanted(Namespace::Variable) && cx.script.index.charts().videos.contains(name.prefix()))
        || cx.is_in_haxe(name.prefix())
        || cx.may_be_made_unseen(name.prefix())
        || (cx.is_made(name, wanted) && near_tag(cx, name, wanted).is_none())
}

fn suggest(
    cx: &Context,
    finding: &mut Diagnostic,
    (name, span): (&Pattern, Span),
    meant: Option<&str>,
    otherwise: &str,
) {
    let (Some(meant), Some(name)) = (meant, name.exact()) else {
        finding.help(otherwise);
        return;
    };
    let code = cx.ast.text(span);
    let inner = if code.starts_with(['\'', '"']) {
        Span::new(span.start() + 1, span.end() - 1)
    } else {
        span
    };
    finding.help(format!("did you mean `{meant}`?"));
    finding.fix(
        safety_of_renaming(name, meant),
        format!("`{name}` becomes `{meant}`, so the tag is found"),
        cx.rename(inner, name, meant),
    );
}

fn check_object(
    cx: &Context,
    out: &mut Findings,
    access: &Access,
    name: &Pattern,
    only: Option<Namespace>,
) {
    let is_shaded =
        cx.psych_call(access.expr).is_some_and(|call| call.meanings[0] == Meaning::Shaded);
    let any_object = |namespace: Namespace| {
        namespace.holds_objects() || (is_shaded && namespace == Namespace::Shader)
    };
    if may_exist(cx, name, |namespace| only.map_or(any_object(namespace), |only| namespace == only))
    {
        return;
    }
    let makes_it = |made: &Mention| made.makes_by_name() && made.namespace < Namespace::Video;
    if let Some(only) = only.filter(|_| cx.in_mod(name, makes_it).is_some()) {
        return report_other_kind(cx, out, access, name, only);
    }
    let text = name.exact().unwrap_or_default();
    if Ty::instance("substates.game.GameOverSubstate").member(text).is_some()
        && cx.game_type().member(text).is_none()
    {
        return;
    }
    if cx.game_type().member(text).is_some() {
        out.add(access.root_span, format!("this function finds only what a script made, and `{name}` belongs to the engine, so it does nothing"))
            .help("use `setProperty`, or a function that takes any object");
        return;
    }
    let nickname = NICKNAMES
        .iter()
        .find(|(nickname, _)| nickname.eq_ignore_ascii_case(text) && only.is_none())
        .map(|(_, meant)| *meant);
    let finding = out.add(
        access.root_span,
        format!("nothing in this mod makes an object `{name}`, so calls with it do nothing"),
    );
    let meant = near_tag(cx, name, any_object).or(nickname);
    let mut uses = cx.accesses.iter().filter(|other| other.root == access.root);
    if meant.is_none() && uses.all(|other| only_hides(cx, other)) {
        finding.severity(Severity::Note);
    }
    suggest(
        cx,
        finding,
        (name, access.root_span),
        meant,
        "make it first, with `makeLuaSprite` or `makeLuaText`, or remove the line",
    );
}

/// What is not there is out of sight already.
fn only_hides(cx: &Context, access: &Access) -> bool {
    let Some(call) = cx.psych_call(access.expr) else { return false };
    let is = |value: Option<&ExprId>, code: &str| value.is_some_and(|&it| cx.ast.code(it) == code);
    match (access.usage, access.steps.last().and_then(Step::name)) {
        (Usage::Write(_), Some("visible")) => is(call.args.last(), "false"),
        (Usage::Write(_), Some("alpha")) => is(call.args.last(), "0"),
        _ if call.function.name == "doTweenAlpha" => is(call.args.get(2), "0"),
        _ => call.function.name.starts_with("remove"),
    }
}

fn report_other_kind(
    cx: &Context,
    out: &mut Findings,
    access: &Access,
    name: &Pattern,
    wanted: Namespace,
) {
    let Some(call) = cx.psych_call(access.expr) else { return };
    let (function, is) =
        (call.function.name, if wanted == Namespace::Sprite { "text" } else { "sprite" });
    let twin = if wanted == Namespace::Sprite {
        function.replace("Sprite", "Text")
    } else {
        function.replace("Text", "Sprite")
    };
    let finding =
        out.add(access.root_span, format!("`{name}` is a {is}, which `{function}` does not find"));
    if crate::catalog::function(&twin).is_some() && twin != function {
        finding.help(format!("use `{twin}`")).fix(
            Safety::Unsafe,
            format!("`{function}` becomes `{twin}`, which finds the {is}"),
            vec![Edit::replace(cx.span(call.callee), &twin)],
        );
    } else {
        finding.help(format!("use a function for a {is}, or `setProperty`"));
    }
}

fn check_activity(cx: &Context, out: &mut Findings, used: &Mention) {
    let same = |namespace| namespace == used.namespace;
    if used.act == Act::Listen && is_only_for_start_tween(cx, used) {
        let message = "`startTween` never calls `onTweenCompleted`, so this never matches";
        out.add(used.span, message)
            .help("name a function in its options, as in `{onComplete = 'afterFade'}`");
        return;
    }
    if may_exist(cx, &used.name, same) {
        return;
    }
    let kind = format!("{:?}", used.namespace).to_lowercase();
    let effect =
        if used.act == Act::Listen { "this never matches" } else { "this call does nothing" };
    let finding = out.add(
        used.span,
        format!("nothing in this mod starts a {kind} `{}`, so {effect}", used.name),
    );
    let is_other_kind = cx.summary.matching(&used.name).any(|made| {
        made.act == Act::Make && matches!(made.namespace, Namespace::Tween | Namespace::Timer)
    });
    let help = if is_other_kind {
        "tweens and timers have separate tags, callbacks and cancel functions".into()
    } else {
        format!("use the tag that the {kind} was started with")
    };
    let meant = near_tag(cx, &used.name, same);
    if meant.is_none() && !is_other_kind {
        finding.severity(Severity::Note);
    }
    suggest(cx, finding, (&used.name, used.span), meant, &help);
}

fn is_only_for_start_tween(cx: &Context, used: &Mention) -> bool {
    let makes = |made: &Mention| made.act == Act::Make && made.namespace == Namespace::Tween;
    let is_start_tween = |made: &Mention| {
        cx.psych_argument(made.expr).is_some_and(|(call, _)| call.function.name == "startTween")
    };
    let mut makers = cx.summary.matching(&used.name).filter(|made| makes(made)).peekable();
    used.namespace == Namespace::Tween
        && makers.peek().is_some()
        && makers.all(is_start_tween)
        && cx.in_other_scripts(&used.name, makes).is_none()
}

/// The animations of every character that can stand in this place while the script runs.
fn character_animations(cx: &Context, place: &str) -> Option<Vec<String>> {
    let mut changers = cx.script.scripts_quoting("Change Character");
    if !matches!(cx.role, Role::Song(_) | Role::Stage(_) | Role::Global)
        || changers.any(|other| cx.script.can_meet(other))
    {
        return None;
    }
    let (files, mut names) = (cx.game_mod().files(), FxHashSet::default());
    for chart in cx.script.index.charts_for(&cx.role) {
        names.insert(match place {
            "dad" => chart.player2.clone(),
            "gf" => chart.gf_version.clone(),
            _ => chart.player1.clone(),
        });
        let changes = files.events(&chart).ok()?.into_iter();
        names.extend(changes.filter(|it| it.name == "Change Character").map(|it| it.value2));
    }
    let mut animations = Vec::new();
    for name in &names {
        match files.character(name) {
            Some(own) => animations.extend(own.ok()?.animations.iter().map(|it| it.name.clone())),
            None => {
                let base = crate::catalog::base_character(name)?;
                animations.extend(base.animations.iter().map(|it| it.name.to_owned()));
            }
        }
    }
    animations.sort();
    animations.dedup();
    Some(animations).filter(|all| !all.is_empty())
}

fn check_character_animation(cx: &Context, out: &mut Findings, used: &Mention, place: &str) {
    let Some(name) = used.name.exact() else { return };
    let Some(known) = character_animations(cx, place) else { return };
    // A test of the character's name may be for a song of another mod.
    let asks_who =
        |part| cx.ast.code(part).ends_with("Name") || cx.ast.code(part).contains("curCharacter");
    if known.iter().any(|it| it == name)
        || may_exist(cx, &used.name, |namespace| namespace == Namespace::Animation)
        || cx.is_surely_made(place)
        || cx.is_guarded_by(used.expr, asks_who)
    {
        return;
    }
    let message = format!(
        "no character that is `{place}` here has an animation `{name}`, so this plays nothing"
    );
    let names = || known.iter().map(String::as_str);
    let help = format!("add it to the character's JSON, or play {}", alternatives(names().take(6)));
    suggest(
        cx,
        out.add(used.span, message),
        (&used.name, used.span),
        nearest(name, names()),
        &help,
    );
}

fn check_animation(cx: &Context, out: &mut Findings, used: &Mention) {
    if let Some(place @ ("dad" | "boyfriend" | "gf")) = used.owner.as_ref().and_then(Pattern::exact)
    {
        return check_character_animation(cx, out, used, place);
    }
    let Some(owner) = used
        .owner
        .as_ref()
        .filter(|owner| owner.exact().is_some_and(|owner| cx.game_type().member(owner).is_none()))
    else {
        return;
    };
    let adds = |made: &Mention| {
        made.act == Act::Make
            && made.namespace == Namespace::Animation
            && made.owner.as_ref().is_some_and(|other| other.may_equal(owner))
    };
    let is_sprite = cx
        .in_mod(owner, |made| made.makes_by_name() && made.namespace == Namespace::Sprite)
        .is_some();
    let is_unseen = || {
        cx.is_in_haxe(owner.prefix())
            || cx.is_quoted_loosely(used.name.prefix())
            || cx.is_made(owner, |namespace| namespace == Namespace::Variable)
    };
    if cx.in_mod(&used.name, adds).is_some() || !is_sprite || is_unseen() {
        return;
    }
    let known = cx
        .summary
        .mentions
        .iter()
        .take(MAX_CANDIDATES)
        .filter(|made| adds(made))
        .filter_map(|made| made.name.exact());
    let finding = out.add(
        used.span,
        format!("nothing gives `{owner}` an animation `{}`, so this plays nothing", used.name),
    );
    let meant = used.name.exact().and_then(|name| nearest(name, known));
    suggest(
        cx,
        finding,
        (&used.name, used.span),
        meant,
        "use the name from `addAnimationByPrefix`: its second argument, not the prefix",
    );
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn each_kind_of_tag_is_its_own() {
        expect(
            "data/a/a.lua",
            "
            makeLuaText('title', 'hi', 0, 0, 0)
            addLuaSprite('title') -- expect: unknown-tag `addLuaText`
            setProperty('titel.x', 1) -- expect: unknown-tag `title`
            setProperty('titel.y', 1)
            doTweenZoom('zoom', 'hud', 1, 1) -- expect: unknown-tag `camHUD`
            function onTimerCompleted(tag)
                debugPrint(tag == 'zoom') -- expect: unknown-tag separate
            end
            if luaSpriteExists('other') then removeLuaSprite('other') end
        ",
        );
    }

    #[test]
    fn a_maker_of_unknown_tags_does_not_turn_a_slip_into_a_text() {
        expect(
            "data/a/a.lua",
            "
            makeLuaSprite('lantern') makeLuaSprite(getVar('extra'))
            addLuaSprite('lanterm') -- expect: unknown-tag `lantern`
        ",
        );
    }

    #[test]
    fn the_helpers_of_a_migrated_script_make_their_tags() {
        let migrated = "
            local function newSprite(tag)
                tag = string.gsub(tag, '%.', '')
                game.modchartSprites[tag] = FlxSprite:new()
            end
            local function newText(tag)
                tag = string.gsub(tag, '%.', '')
                game.modchartTexts[tag] = FlxText:new()
            end
            function onCreate() newSprite('lanterns') newText('captions') end
        ";
        let kept = "
            makeLuaSprite('lantern') makeLuaText('caption', 'hi', 0, 0, 0) addLuaText('caption')
            addLuaSprite('lanterns') addLuaText('captions')
            addLuaSprite('lanterm') -- expect: unknown-tag `lantern`
        ";
        expect_in(&[("data/a/a.lua", kept), ("stages/b.lscript", migrated)]);
    }

    #[test]
    fn a_proxy_can_add_an_animation() {
        let migrated = "
            function onCreatePost()
                local lantern = game.modchartSprites.lantern
                lantern.animation:addByPrefix('glow', 'Glow', 24, true)
                local controller = lantern.animation
                controller:add('dim', {0, 1})
                game.notes:add('swing')
            end
        ";
        let kept = "
            makeAnimatedLuaSprite('lantern') addLuaSprite('lantern')
            playAnim('lantern', 'glow') playAnim('lantern', 'dim')
            playAnim('lantern', 'swing') -- expect: unknown-tag an animation `swing`
        ";
        expect_in(&[("data/a/a.lua", kept), ("stages/b.lscript", migrated)]);
    }

    #[test]
    fn computed_tags_haxe_and_hscript_can_make_an_object() {
        expect_in(&[
            (
                "data/a/a.lua",
                "
                setProperty('post3.x', 1) setProperty('glow.x', 1) setProperty('mist.x', 1)
                for i = 1, 3 do setProperty('lamp' .. i .. '.x', 1) end
                for i = 1, 3 do setProperty('pots' .. i .. '.x', 1) end -- expect: unknown-tag
            ",
            ),
            (
                "stages/b.lua",
                "for i = 1, 4 do makeLuaSprite('post' .. i) end runHaxeCode('setVar(\"glow\", 1);')",
            ),
            ("stages/c.lua", "makeLuaSprite('lamp1')"),
            ("stages/b.hx", "setVar('mist', new FlxSprite());"),
        ]);
    }
}
