//! Making, showing and changing sprites.

use super::Family;
use super::Form::{Impossible, Special, Template};
use crate::analysis::{Namespace, PsychCall, Ty};
use crate::lower::ReasonKind;
use crate::lower::arguments::Flag;
use crate::lower::code::{Code, Lowering, Lowers, Steps, refuse};
use crate::lower::places::Place;
use crate::lower::writer::Writer;
use crate::project::is_base_asset;

pub const FORMS: Family = &[
    ("makeLuaSprite", Special(|w, call| make(w, call, "$3?, $4?", image_loading(w, call)))),
    (
        "makeAnimatedLuaSprite",
        Special(|w, call| {
            let setup =
                if is_nil_image(w, call) { "" } else { "$1<it>.frames = $5<atlasLoader>($2)" };
            frames_loading(w, call, 4).and_then(|()| make(w, call, "$3?, $4?", setup))
        }),
    ),
    ("loadGraphic", Special(load_graphic)),
    (
        "loadFrames",
        Special(|w, call| {
            frames_loading(w, call, 2)
                .and_then(|()| w.expand(call, "$1.frames = $3<atlasLoader>($2)"))
        }),
    ),
    ("makeGraphic luaSpriteMakeGraphic", Template("$1:makeGraphic($2, $3, $4)")),
    ("addLuaSprite addLuaText", Special(show)),
    ("removeLuaSprite removeLuaText", Special(remove)),
    ("luaSpriteExists", Special(|w, call| exists(w, call, Namespace::Sprite))),
    ("luaTextExists", Special(|w, call| exists(w, call, Namespace::Text))),
    ("setScrollFactor setLuaSpriteScrollFactor scroll", Template("$1.scrollFactor:set($2, $3)")),
    ("setGraphicSize", Special(|w, call| resize(w, call, "$1:setGraphicSize($2<int>, $3<int>?)"))),
    ("scaleObject scale", Special(|w, call| resize(w, call, "$1.scale:set($2, $3)"))),
    ("scaleLuaSprite", Template("$1.scale:set($2, $3)\n$1:updateHitbox()")),
    ("updateHitbox", Template("$1:updateHitbox()")),
    ("setObjectCamera setLuaSpriteCamera setCam", Template("$1.cameras = { $2 }")),
    ("setBlendMode", Template("$1.blend = $2")),
    ("screenCenter", Template("$1:screenCenter($2<axesNamed>?)")),
    ("getObjectOrder getOrder", Template("= game.members:indexOf($1) | -1")),
    ("setObjectOrder setOrder", Template("moveToLayer($1<maybe>, $2<number>)")),
    ("objectsOverlap", Special(overlap)),
    ("getPixelColor", Template("= $1.pixels:getPixel32($2, $3)")),
    ("getMidpointX", Template("= $1:getMidpoint().x")),
    ("getMidpointY", Template("= $1:getMidpoint().y")),
    ("getGraphicMidpointX", Template("= $1:getGraphicMidpoint().x")),
    ("getGraphicMidpointY", Template("= $1:getGraphicMidpoint().y")),
    ("getScreenPositionX", Template("= $1:getScreenPosition().x")),
    ("getScreenPositionY", Template("= $1:getScreenPosition().y")),
    ("getColorFromHex", Template("= $1<color>")),
    ("precacheImage", Template("Paths.image($1, $2?, $3?)")),
    ("initLuaShader", Template("= game:initLuaShader($1)")),
    ("setSpriteShader", Template("applyShader($1<maybe>, $2)")),
    ("removeSpriteShader", Template("$1.shader = nil")),
    (
        "setShaderBool setShaderBoolArray setShaderInt setShaderIntArray setShaderFloat setShaderFloatArray setShaderSampler2D",
        Special(uniform),
    ),
    (
        "getShaderBool getShaderBoolArray getShaderInt getShaderIntArray getShaderFloat getShaderFloatArray",
        Special(uniform),
    ),
    (
        "makeLuaVideoSprite",
        Impossible(
            "places the video and reports on it through functions, which a .lscript cannot hand over",
        ),
    ),
    ("playVideo", Special(|w, call| video(w, call, "play"))),
    ("pauseVideo", Special(|w, call| video(w, call, "pause"))),
    ("resumeVideo", Special(|w, call| video(w, call, "resume"))),
    ("stopVideo", Special(|w, call| video(w, call, "stop"))),
    ("EndVideo", Special(|w, call| video(w, call, "destroy"))),
];

/// Makes a sprite or text from the constructor's `arguments`, and then does `setup` to it.
pub fn make<'a>(
    w: &mut Writer<'a>,
    call: &PsychCall<'a>,
    arguments: &str,
    setup: &str,
) -> Lowers<Lowering> {
    let plan = call.args.first().map(|&tag| w.tags.make(tag)).unwrap_or_default();
    let (kind, class, helper) = match call.function.name {
        "makeLuaText" => (Namespace::Text, "ModchartText", "newText"),
        _ => (Namespace::Sprite, "ModchartSprite", "newSprite"),
    };
    let mut lines = Vec::new();
    let construction = match plan.is_private {
        true => format!("{class}:new({arguments})"),
        false => format!("{helper}($1<text>, {arguments})"),
    };
    let construction = w.fill(call, &construction, None)?.text;
    let object = match plan.local {
        Some(local) => {
            if plan.is_private && plan.may_replace_one {
                lines.push(format!("{}({local})", w.helper("discard")));
            }
            lines.push(format!(
                "{}{local} = {construction}",
                if plan.is_declared { "" } else { "local " }
            ));
            Place::sure(local, kind.object_type())
        }
        None => {
            lines.push(construction);
            w.registered(kind, &w.pieces(call, 0))
        }
    };
    for line in setup.lines() {
        lines.push(w.fill(call, line, Some(&object))?.text);
    }
    Ok(Lowering::Steps(Steps::of(lines)))
}

/// nil arrives as the name `0`.
fn is_nil_image(w: &Writer, call: &PsychCall) -> bool {
    w.word(call, 1).as_deref() == Some("0")
        && w.company.cast.game_mod.files().find_asset("images/0.png").is_none()
}

/// `makeLuaSprite` loads an atlas if one lies beside the image.
fn image_loading(w: &Writer, call: &PsychCall) -> &'static str {
    let game_mod = w.company.cast.game_mod;
    let has_atlas = |image: &str| {
        let key = format!("images/{image}.xml");
        let is_found = [game_mod.engine_path(&key), format!("mods/{key}")]
            .iter()
            .any(|path| game_mod.files().file(path).is_some());
        (is_found || !is_base_asset(&key) && !game_mod.is_lone()).then_some(is_found)
    };
    let names = w.patterns_of(&w.pieces(call, 1));
    let answers: Vec<_> =
        names.iter().map(|name| has_atlas(name.exact().filter(|name| !name.is_empty())?)).collect();
    match w.word(call, 1).as_deref() {
        Some("") => "",
        _ if is_nil_image(w, call) => "",
        _ if answers.iter().all(|answer| *answer == Some(true)) => {
            "$1<it>.frames = Paths.getSparrowAtlas($2)"
        }
        _ if answers.iter().all(|answer| *answer == Some(false)) => {
            "$1<it>:loadGraphic(Paths.image($2))"
        }
        _ => "loadImage($1<it>, $2<raw>)",
    }
}

fn frames_loading(w: &Writer, call: &PsychCall, kind: usize) -> Lowers<()> {
    match w.word(call, kind).is_some_and(|kind| kind.to_lowercase().contains("_noaa")) {
        true => {
            refuse(ReasonKind::AtlasKind, "a texture atlas without antialiasing is not translated")
        }
        false => Ok(()),
    }
}

fn load_graphic<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let template = match (w.word(call, 1).as_deref(), call.args.len()) {
        (Some(""), _) => "",
        (_, ..=2) => "$1:loadGraphic(Paths.image($2))",
        _ => "$1:loadGraphic(Paths.image($2), $3<int> ~= 0 or $4<int> ~= 0, $3, $4)",
    };
    let has_grid = [2, 3].into_iter().any(|index| {
        w.word(call, index).is_some_and(|size| size.parse::<f64>().is_ok_and(|size| size >= 1.0))
    });
    w.expand(
        call,
        if has_grid { "$1:loadGraphic(Paths.image($2), true, $3, $4)" } else { template },
    )
}

fn show<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let is_direct = call.args.first().is_some_and(|&tag| w.tags.stays(tag) && w.tags.is_sure(tag));
    let keeps_layers = !w.company.everyone().any(|facts| facts.reorders_characters);
    let in_front = if call.function.name == "addLuaText" || w.is_lua_state() {
        Flag::Known(true)
    } else {
        w.flag(call, 1)
    };
    w.expand(
        call,
        match in_front {
            Flag::Known(true) if is_direct => "game:add($1)",
            Flag::Known(false) if is_direct && keeps_layers => "game:addBehindGF($1)",
            Flag::Known(true) => "show($1<maybe>)",
            Flag::Known(false) => "showBehind($1<maybe>)",
            Flag::Computed(_) => "if $2 then show($1<maybe>) else showBehind($1<maybe>) end",
        },
    )
}

fn remove<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let Some((&tag, object)) = call.args.first().zip(w.object(call, 0)?) else {
        return Ok(Lowering::Steps(Steps::default()));
    };
    let is_held = w.tags.held(tag).is_some_and(|(_, held)| held.code == object.code);
    let mut destroy = match (is_held && w.tags.is_private(tag), call.function.name) {
        (true, _) => "discard($1<it>)",
        (_, "removeLuaText") => "destroyText($1<text>)",
        _ => "destroySprite($1<text>)",
    }
    .to_owned();
    if is_held && w.tags.is_declared(tag) {
        destroy.push_str("\n$1<it> = nil");
    }
    let template = match w.flag(call, 1) {
        Flag::Known(true) => destroy,
        Flag::Known(false) => "hide($1<it>)".to_owned(),
        Flag::Computed(_) => {
            format!("if $2 then {} else hide($1<it>) end", destroy.replace('\n', "; "))
        }
    };
    w.expand_on(call, &template, Some(Some(object.assured())))
}

fn exists<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, kind: Namespace) -> Lowers<Lowering> {
    let held =
        call.args.first().and_then(|&tag| w.tags.held(tag)).filter(|(made, _)| *made == kind);
    let place = held.map_or_else(|| w.registered(kind, &w.pieces(call, 0)), |(_, place)| place);
    w.expand_on(call, "= $1<it> ~= nil", Some(Some(place.assured())))
}

fn resize<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    match w.next_on_same_object(call).is_some_and(|next| next.function.name == "updateHitbox") {
        true => w.expand(call, template),
        false => w.expand(call, &format!("{template}\n?4 $1:updateHitbox()")),
    }
}

fn overlap<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let (Some(a), Some(b)) = (w.object(call, 0)?, w.object(call, 1)?) else {
        return Ok(Lowering::Value(Code::literal("false")));
    };
    let test = Code::prefix(format!("FlxG.overlap({}, {})", a.code, b.code));
    [&a, &b].into_iter().for_each(|place| w.note_lookup(call, place));
    let guards = w.untested([a.unsure, b.unsure].concat());
    Ok(Lowering::Value(w.only_if(guards, test, call.expr)))
}

fn uniform<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let moment = w.moment(call);
    let shader = w.object(call, 0)?.map(|sprite| sprite.field("shader", "", moment));
    let template = match call.function.name.replace("Shader", "") {
        method if method == "setSampler2D" => {
            "if Paths.image($3) then $1<it>:setSampler2D($2, Paths.image($3).bitmap) end".to_owned()
        }
        method if method.starts_with("set") => format!("$1<it>:{method}($2, $3)"),
        method => format!("= plain($1<it>:{method}($2))"),
    };
    w.expand_on(call, &template, Some(shader))
}

fn video<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, method: &str) -> Lowers<Lowering> {
    let place = Place::maybe(
        w.fill(call, "game:getLuaVideoObject($1<text>)", None)?.text,
        Ty::Unknown,
        "video",
    );
    w.expand_on(call, &format!("$1<it>:{method}()"), Some(Some(place)))
}
