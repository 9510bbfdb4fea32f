//! Runtime shaders. Nothing is compiled, but their uniforms hold values.

use super::{Call, Functions, asset, es, object};
use crate::host::flixel::SPRITE;
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

pub const RUNTIME_SHADER: &str = "flixel.addons.display.FlxRuntimeShader";
pub const SHADER_FILTER: &str = "openfl.filters.ShaderFilter";

const UNIFORM_TYPES: [&str; 3] = ["Bool", "Int", "Float"];
/// What `#pragma header` declares.
const HEADER_UNIFORMS: [&str; 5] = [
    "bitmap",
    "hasTransform",
    "hasColorTransform",
    "openfl_HasColorTransform",
    "openfl_TextureSize",
];

pub fn are_enabled(host: &Host) -> bool {
    host.prefs().flag("shaders")
}

/// The fragment and vertex source of a shader.
pub fn sources(host: &Host, name: &str) -> Option<Obj> {
    let Some(files) = host.files().find_shader(name) else {
        host.warn(format!(
            "neither shaders/{name}.frag nor shaders/{name}.vert is in the mod's folder"
        ));
        return None;
    };
    files.iter().flatten().for_each(|file| host.note_letter_case(file));
    Some(host.array_of(files.map(|file| file?.read_text().ok())))
}

/// `initLuaShader`: loads a shader's sources into `runtimeShaders` unless they are there, and returns them.
fn prepare(host: &Host, game: &Obj, name: &str) -> Outcome<Option<Obj>> {
    let known = game.child("runtimeShaders")?;
    match known.entry(name) {
        _ if !are_enabled(host) => Ok(None),
        Some(sources) => sources.object().map(Some),
        None => Ok(sources(host, name).inspect(|sources| known.set_entry(name, sources))),
    }
}

pub fn from_sources(host: &Host, sources: &Obj) -> Outcome<Obj> {
    host.construct(RUNTIME_SHADER, &[sources.item(0), sources.item(1)])
}

/// The shader of the sprite at a path, or else one that `makeShader` tagged.
fn named(call: &Call) -> Outcome<Option<Obj>> {
    let shader = match call.scope.object(call.str(0))?.instance_of(SPRITE) {
        Some(sprite) => call.scope.host.get(&sprite, "shader")?.instance_of(RUNTIME_SHADER),
        None => es::shader(call, call.str(0)),
    };
    if shader.is_none() && are_enabled(call.scope.host) {
        call.warn(format_args!("`{}` has no runtime shader", call.str(0)));
    }
    Ok(shader)
}

fn set_sprite_shader(host: &Host, call: &Call) -> Outcome<bool> {
    let Some(game) = call.song() else { return Ok(false) };
    if !are_enabled(host) {
        return Ok(false);
    }
    let Some(sprite) = object::sprite_at(call)? else { return Ok(false) };
    if let Some(tagged) = es::shader(call, call.str(1)) {
        return host.set(&sprite, "shader", tagged).map(|()| true);
    }
    let Some(sources) = prepare(host, &game, call.str(1))? else { return Ok(false) };
    host.set(&sprite, "shader", from_sources(host, &sources)?).map(|()| true)
}

pub(super) fn register(functions: &mut Functions) {
    for form in UNIFORM_TYPES.into_iter().flat_map(|ty| [ty.to_owned(), format!("{ty}Array")]) {
        let (getter, setter) = (format!("get{form}"), format!("set{form}"));
        functions
            .add(&format!("getShader{form}"), move |host, call| {
                named(call)?
                    .map(|shader| host.invoke(&shader, &getter, &call.all()[1..]))
                    .transpose()
            })
            .on(&format!("setShader{form}"), named, move |host, shader, call| {
                host.invoke(shader, &setter, &call.all()[1..])
            });
    }
    functions
        .add("initLuaShader", |host, call| {
            Ok(call
                .song()
                .map(|game| prepare(host, &game, call.str(0)))
                .transpose()?
                .flatten()
                .is_some())
        })
        .add("setSpriteShader", set_sprite_shader)
        .on("removeSpriteShader", object::sprite_at, |host, sprite, _| {
            host.set(sprite, "shader", Value::Null)
        })
        .on("setShaderSampler2D", named, |host, shader, call| {
            let Value::Object(graphic) = asset(host, "image", &call[2])? else {
                return Ok(Value::Null);
            };
            host.invoke(shader, "setSampler2D", &[call[1].clone(), host.get(&graphic, "bitmap")?])
        });
}

/// The names after `uniform TYPE `, with exactly those spaces, as OpenFL looks for them.
fn declared_uniforms(source: &str) -> impl Iterator<Item = &str> {
    source.split("uniform ").skip(1).filter_map(|declaration| {
        let (ty, rest) = declaration.split_once(' ')?;
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        (!ty.is_empty() && !name.is_empty() && ty.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            .then_some(name)
    })
}

fn uniform(host: &Host, shader: &Obj, name: &str) -> Outcome<Option<Obj>> {
    let uniform =
        shader.child("data")?.entry(name).and_then(|uniform| uniform.as_object().cloned());
    // A shader that is missing or switched off has no source, and needs no further warning.
    if uniform.is_none() && !shader.text("glFragmentSource").is_empty() {
        host.warn(format!("the shader has no uniform `{name}`"));
    }
    Ok(uniform)
}

fn set_uniform(host: &Host, shader: &Obj, name: &str, field: &str, value: Value) -> Outcome {
    uniform(host, shader, name)?.map_or(Ok(()), |uniform| host.set(&uniform, field, value))
}

fn uniform_values(host: &Host, shader: &Obj, name: &str) -> Outcome<Option<Obj>> {
    Ok(uniform(host, shader, name)?.and_then(|uniform| uniform.try_child("value")))
}

fn define_uniforms(classes: &mut Definitions) {
    let shader = classes.class(RUNTIME_SHADER);
    let accessors = [
        ["getBool", "setBool", "getBoolArray", "setBoolArray"],
        ["getInt", "setInt", "getIntArray", "setIntArray"],
        ["getFloat", "setFloat", "getFloatArray", "setFloatArray"],
    ];
    for [get, set, get_array, set_array] in accessors {
        shader
            .method(get, |host, this, args| {
                Ok(uniform_values(host, this, args.str(0))?.map(|values| values.item(0)))
            })
            .method(set, |host, this, args| {
                set_uniform(host, this, args.str(0), "value", host.array([args[1].clone()]).into())
            })
            .method(get_array, |host, this, args| uniform_values(host, this, args.str(0)))
            .method(set_array, |host, this, args| {
                set_uniform(host, this, args.str(0), "value", args[1].clone())
            });
    }
    shader
        .method("setSampler2D", |host, this, args| {
            set_uniform(host, this, args.str(0), "input", args[1].clone())
        })
        .constructor(|host, this, args| {
            let declared = declared_uniforms(args.str(0)).chain(declared_uniforms(args.str(1)));
            let uniforms =
                declared.chain(HEADER_UNIFORMS).map(|name| (name, host.anonymous([]).into()));
            this.store("data", host.anonymous(uniforms));
            this.store("glFragmentSource", &args[0]);
            this.store("glVertexSource", &args[1]);
            Ok(())
        });
}

pub(super) fn define(classes: &mut Definitions) {
    define_uniforms(classes);
    classes
        .class(SHADER_FILTER)
        .no_effect(&["invalidate"])
        .constructor(|host, this, args| host.set(this, "shader", &args[0]));
    classes
        .class(PLAY_STATE)
        .method("initLuaShader", |host, this, args| Ok(prepare(host, this, args.str(0))?.is_some()))
        .method("createRuntimeShader", |host, this, args| {
            from_sources(host, &prepare(host, this, args.str(0))?.unwrap_or_else(|| host.array([])))
        });
}

#[cfg(test)]
mod tests {
    #[test]
    fn uniforms_are_found_as_openfl_finds_them() {
        let source = "uniform float iTime;\nuniform vec2 size = vec2(1.);\nuniform  float spaced;\nuniform float a, b;";
        assert_eq!(super::declared_uniforms(source).collect::<Vec<_>>(), ["iTime", "size", "a"]);
    }
}
