//! Making, showing and changing sprites.

use super::{lua_only, on_same_object};
use crate::analysis::{Namespace, PsychCall, exact_text};
use crate::lower::build::Form::{LuaOnly, Special, Template};
use crate::lower::build::{Builder, Family, Lowering, Place};
use crate::lower::ir::{Expr, Literal, Missing, Root, Stmt};
use crate::lower::plan::{Declared, Tag};
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::lower::template;
use crate::project::is_base_asset;
use crate::source::ast::BinaryOp;

pub const FORMS: Family = &[
    ("makeLuaSprite", Special(make_still)),
    ("makeAnimatedLuaSprite", Special(|b, call| {
        check_atlas_kind(b, call, 4)?;
        make(b, call, SPRITE, if is_nil_image(b, call) { "" } else { "$it.frames = $5<atlasLoader>($2)" })
    })),
    ("loadGraphic", Special(load_graphic)),
    ("loadFrames", Special(|b, call| check_atlas_kind(b, call, 2).and_then(|()| b.expand(call, "$1.frames = $3<atlasLoader>($2)")))),
    ("makeGraphic luaSpriteMakeGraphic", Template("$1:makeGraphic($2, $3, $4)")),
    ("addLuaSprite addLuaText", Special(show)),
    ("removeLuaSprite removeLuaText", Special(remove)),
    ("luaSpriteExists", Special(|b, call| exists(b, call, Namespace::Sprite))),
    ("luaTextExists", Special(|b, call| exists(b, call, Namespace::Text))),
    ("luaSoundExists", Special(|b, call| exists(b, call, Namespace::Sound))),
    ("setScrollFactor setLuaSpriteScrollFactor scroll", Template("$1.scrollFactor:set($2, $3)")),
    ("setGraphicSize", Special(|b, call| resize(b, call, "$1:setGraphicSize($2<int>, $3<int>?)"))),
    ("scaleObject scale", Special(|b, call| resize(b, call, "$1.scale:set($2, $3)"))),
    ("scaleLuaSprite", Template("$1.scale:set($2, $3) $1:updateHitbox()")),
    ("updateHitbox", Template("$1:updateHitbox()")),
    ("setObjectCamera", Special(|b, call| match b.target.is_state {
        true => lua_only(call, "does not exist in a state"),
        false => b.expand(call, "$1.cameras = { $2 }"),
    })),
    ("setLuaSpriteCamera setCam", Template("$1.cameras = { $2 }")),
    ("setBlendMode", Template("$1.blend = $2")),
    ("screenCenter", Template("$1:screenCenter($2<axesNamed>?)")),
    ("getObjectOrder getOrder", Template("= game.members:indexOf($1) | -1")),
    ("setObjectOrder setOrder", Template("moveToLayer($1<maybe>, $2)")),
    ("objectsOverlap", Special(overlap)),
    ("getPixelColor", LuaOnly("reads pixels, which a replay cannot follow through a proxy")),
    ("getMidpointX", Template("= $1:getMidpoint().x")),
    ("getMidpointY", Template("= $1:getMidpoint().y")),
    ("getGraphicMidpointX", Template("= $1:getGraphicMidpoint().x")),
    ("getGraphicMidpointY", Template("= $1:getGraphicMidpoint().y")),
    ("getScreenPositionX", Template("= $1:getScreenPosition().x")),
    ("getScreenPositionY", Template("= $1:getScreenPosition().y")),
    ("getColorFromHex", Template("= $1<color>")),
    ("precacheImage", Template("Paths.image($1, $2?, $3?)")),
    ("initLuaShader", Template("= game:initLuaShader($1)")),
    ("setSpriteShader", Special(|b, call| {
        on_shader(b, call)?;
        b.expand(call, "if game:initLuaShader($2) then $1.shader = game:createRuntimeShader($2) end")
    })),
    ("removeSpriteShader", Template("$1.shader = nil")),
    (
        "setShaderBool setShaderBoolArray setShaderInt setShaderIntArray setShaderFloat setShaderFloatArray setShaderSampler2D
         getShaderBool getShaderBoolArray getShaderInt getShaderIntArray getShaderFloat getShaderFloatArray",
        Special(uniform),
    ),
    (
        "makeLuaVideoSprite playVideo pauseVideo resumeVideo stopVideo EndVideo",
        LuaOnly("is for a video that reports only to .lua scripts"),
    ),
];

/// How a tagged object is constructed without a tag, and with one.
pub type Constructor = (Namespace, &'static str, &'static str);

const SPRITE: Constructor =
    (Namespace::Sprite, "ModchartSprite:new($3?, $4?)", "newSprite($a, $3?, $4?)");

/// Makes a sprite or a text, and then does `setup` to it.
pub fn make<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    (kind, private, tagged): Constructor,
    setup: &'static str,
) -> LowerResult<Lowering> {
    let (name, place) = b.new_tag(call, kind)?;
    let plan = own_tag(b, call, kind).cloned();
    let construction = b.filled(
        call,
        if plan.as_ref().is_some_and(|it| it.is_private) { private } else { tagged },
        &[name],
    )?;
    let mut stmts = match plan {
        Some(Tag { local: Some(local), declared: Declared::ByMake, .. }) => {
            vec![Stmt::Local(vec![local], Some(construction))]
        }
        Some(Tag { local: Some(local), is_private, replacing_calls, .. }) => {
            let discard = Stmt::Call(Expr::Helper("discard").call([Expr::Local(local.clone())]));
            let discard = (is_private && replacing_calls.contains(&call.expr)).then_some(discard);
            discard
                .into_iter()
                .chain([Stmt::Assign(Expr::Local(local), None, construction)])
                .collect()
        }
        _ => vec![Stmt::Make { lookup: place.expr.clone(), call: construction }],
    };
    stmts.extend(b.fill(call, template::statements(setup), &place.expr, &[])?);
    Ok(Lowering::of(stmts))
}

fn own_tag<'b>(b: &'b Builder, call: &PsychCall, kind: Namespace) -> Option<&'b Tag> {
    let tag = exact_text(&b.pieces(call, 0))?;
    let is_made = call.function.name.starts_with("make");
    b.plan.tags.get(&if is_made { tag.replace('.', "") } else { tag }).filter(|it| it.kind == kind)
}

/// nil arrives as the name `0`.
fn is_nil_image(b: &Builder, call: &PsychCall) -> bool {
    b.word(call, 1).as_deref() == Some("0")
        && b.script.index.game_mod().files().find_asset("images/0.png").is_none()
}

/// `makeLuaSprite` loads an atlas if one lies beside the image.
fn make_still<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    if b.target.is_state && call.args.len() > 4 {
        return refuse(
            ReasonKind::StateScript,
            "`makeLuaSprite` takes a scroll factor only in a .lua state",
        );
    }
    let game_mod = b.script.index.game_mod();
    let has_atlas = |image: &str| {
        let key = format!("images/{image}.xml");
        let is_found = [game_mod.engine_path(&key), format!("mods/{key}")]
            .iter()
            .any(|it| game_mod.files().file(it).is_some());
        (is_found || !is_base_asset(&key) && !game_mod.is_lone()).then_some(is_found)
    };
    let answers: Vec<_> = b
        .patterns(call, 1)
        .iter()
        .map(|it| has_atlas(it.exact().filter(|it| !it.is_empty())?))
        .collect();
    let setup = match answers[0].filter(|_| answers.iter().all(|answer| *answer == answers[0])) {
        _ if b.word(call, 1).as_deref() == Some("") || is_nil_image(b, call) => "",
        Some(true) => "$it.frames = Paths.getSparrowAtlas($2)",
        Some(false) => "$it:loadGraphic(Paths.image($2))",
        None => "loadImage($it, $2<raw>)",
    };
    make(b, call, SPRITE, setup)
}

fn check_atlas_kind(b: &Builder, call: &PsychCall, kind: usize) -> LowerResult<()> {
    match b.word(call, kind).is_some_and(|kind| kind.to_lowercase().contains("_noaa")) {
        true => {
            refuse(ReasonKind::AtlasKind, "a texture atlas without antialiasing is not translated")
        }
        false => Ok(()),
    }
}

fn load_graphic<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let has_size = |index| {
        b.word(call, index).is_some_and(|size| size.parse::<f64>().is_ok_and(|size| size >= 1.0))
    };
    let template = match (b.word(call, 1).as_deref(), call.args.len()) {
        (Some(""), _) => "",
        (_, ..=2) => "$1:loadGraphic(Paths.image($2))",
        _ if has_size(2) || has_size(3) => "$1:loadGraphic(Paths.image($2), true, $3, $4)",
        _ => "$1:loadGraphic(Paths.image($2), $3<int> ~= 0 or $4<int> ~= 0, $3, $4)",
    };
    b.expand(call, template)
}

fn show<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let kind = if call.function.name == "addLuaText" { Namespace::Text } else { Namespace::Sprite };
    // Nothing reads `wasAdded` of an object that only this script has and never takes away.
    let stays = own_tag(b, call, kind).is_some_and(|tag| tag.is_private && tag.stays);
    let in_front =
        if kind == Namespace::Text || b.target.is_state { Some(true) } else { b.flag(call, 1) };
    let keeps_layers =
        in_front != Some(true) && !b.script.everyone().any(|it| it.reorders_characters());
    let template = match (in_front, keeps_layers) {
        (Some(true), _) if stays => "game:add($1)",
        (Some(false), true) if stays => "game:addBehindGF($1)",
        (Some(true), _) => "show($1<maybe>)",
        (Some(false), true) => "showBehindGF($1<maybe>)",
        (Some(false), false) => "showBehindCharacters($1<maybe>)",
        (None, true) => "if $2 then show($1<maybe>) else showBehindGF($1<maybe>) end",
        (None, false) => "if $2 then show($1<maybe>) else showBehindCharacters($1<maybe>) end",
    };
    b.expand(call, template)
}

fn remove<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let kind =
        if call.function.name == "removeLuaText" { Namespace::Text } else { Namespace::Sprite };
    let place = b.tagged(call, kind, &b.pieces(call, 0))?.sure_if(true);
    let local = own_tag(b, call, kind).filter(|tag| tag.local.is_some()).map(|tag| tag.is_private);
    let template = match local {
        Some(true) => "if $2 then discard($it) $it = nil else hide($it) end",
        Some(false) => "if $2 then destroyTagged($a, $1<text>) $it = nil else hide($it) end",
        None => "if $2 then destroyTagged($a, $1<text>) else hide($it) end",
    };
    b.expand_on(call, template, Some(place), &[Expr::Root(Root::Registry(kind))])
}

fn exists<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>, kind: Namespace) -> LowerResult<Lowering> {
    let place = b.tagged(call, kind, &b.pieces(call, 0))?;
    Ok(Lowering::Value(place.expr.binary(BinaryOp::NotEqual, Expr::NIL)))
}

fn resize<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let mut lowering = b.expand(call, template)?;
    if let (Lowering::Steps { stmts, .. }, Some(object)) = (&mut lowering, b.object(call, 0)?)
        && on_same_object(b, call, 1).is_none_or(|next| next.function.name != "updateHitbox")
    {
        stmts.extend(b.fill(
            call,
            template::statements("if $4 then $it:updateHitbox() end"),
            &object.expr,
            &[],
        )?);
    }
    Ok(lowering)
}

fn overlap<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let (Some(first), Some(second)) = (b.object(call, 0)?, b.object(call, 1)?) else {
        return Ok(Lowering::Value(Expr::bool(false)));
    };
    let guards = [first.expr.guards_and_self(), second.expr.guards_and_self()].concat();
    let test = b.filled(call, "FlxG.overlap($a, $b)", &[first.expr, second.expr])?;
    b.guarded_value(test, &guards, Missing::Value(Literal::Bool(false))).map(Lowering::Value)
}

fn on_shader(b: &Builder, call: &PsychCall) -> LowerResult<()> {
    match b.calls_any("makeShader") {
        true => lua_only(call, "may name a shader that the ES layer keeps for a .lua"),
        false => Ok(()),
    }
}

fn uniform<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    on_shader(b, call)?;
    let (moment, method) = (b.moment(call), call.function.name.replace("Shader", ""));
    let shader = b.object(call, 0)?.map(|sprite| sprite.field("shader", moment));
    let of = |shader: &Place, arguments| {
        Expr::Method(shader.expr.clone().into(), method.clone(), arguments)
    };
    match (&shader, method.starts_with("get")) {
        (Some(_), _) if method == "setSampler2D" => b.expand_on(
            call,
            "if Paths.image($3) then $it:setSampler2D($2, Paths.image($3).bitmap) end",
            shader,
            &[],
        ),
        (Some(place), false) => {
            let step = Stmt::Call(of(place, vec![b.argument(call, 1), b.argument(call, 2)]));
            Ok(Lowering::Steps { guards: place.expr.guards_and_self(), stmts: vec![step] })
        }
        (Some(place), true) => {
            let value = of(place, vec![b.argument(call, 1)]);
            b.expand_on(call, "= plain($a)", shader, &[value])
        }
        (None, true) => b.finds_nothing(call).map(Lowering::Value),
        (None, false) => Ok(Lowering::Nothing),
    }
}
