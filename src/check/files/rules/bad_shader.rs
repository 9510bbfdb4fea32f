use crate::check::files::glsl::{self, Reach};
use crate::check::files::inventory::{Kind, Usage};
use crate::check::files::places::Place;
use crate::check::files::{Effect, Findings, Inventory};

rule! {
    /// A shader that does not compile, or compiles only on some PCs.
    ///
    /// The game crashes when such a shader is first drawn. Shaders must be written in GLSL ES 1.00.
    /// Phones are strict about that, while some PCs accept more. In that language a float is
    /// written `1.0` and not `1`, a uniform cannot have a starting value, and `texture`, `round`
    /// and `%` do not exist. A shader from Shadertoy must be converted. The rule checks names,
    /// brackets and numbers, but does not compile the shader.
    "bad-shader": Error | Warning | Note
}

fn check(inventory: &Inventory, out: &mut Findings) {
    for used in inventory.of_kind(Kind::Shader) {
        let source = inventory.source(&used.file);
        let is_vertex = used.file.name().to_lowercase().ends_with(".vert");
        let Some(fault) = glsl::first_fault(&source.text, is_vertex) else { continue };
        let outcome = match fault.reach {
            Reach::Everywhere => "so the shader does not compile in the game",
            Reach::Phones => "so the shader does not compile on many phones and some PCs",
        };
        let finding =
            out.add(&used.file, &Place::Span(fault.span), format!("{}, {outcome}", fault.cause));
        finding.help(fault.help);
        let drawn = songs_drawing(inventory, inventory.name_of(&used.file));
        if fault.reach == Reach::Everywhere && !drawn.is_empty() {
            finding.usage(&Usage { songs: drawn, ..used.usage.clone() }).effect(Effect::Crash);
        }
    }
}

/// The songs with a script that gives the shader to a sprite on screen, whatever else happens.
fn songs_drawing(inventory: &Inventory, key: &str) -> std::collections::BTreeSet<usize> {
    let name =
        key.split_once('/').and_then(|(_, name)| name.rsplit_once('.')).map_or("", |it| it.0);
    let scripts = inventory.scripts_quoting(name).filter(|script| {
        let analysis = script.analysis();
        analysis.psych_calls.iter().any(|call| {
            call.function.name == "setSpriteShader"
                && call.args.get(1).and_then(|&arg| analysis.known_string(arg)) == Some(name)
                && analysis.conditions(call.expr).is_empty()
        })
    });
    let paths: Vec<_> = scripts.map(|script| &script.script().engine_path).collect();
    let loads =
        |song: &usize| paths.iter().any(|path| inventory.songs[*song].scripts.contains(*path));
    (0..inventory.songs.len()).filter(loads).collect()
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn only_a_shader_that_fails_everywhere_and_is_drawn_is_an_error() {
        let script = ("scripts/a.lua", &b"setSpriteShader('dad', 'b')"[..]);
        let broken =
            ("shaders/b.frag", &b"#pragma header\nvoid main() { gl_FragColor = tint; }"[..]);
        let loose = ("shaders/b.frag", &b"#pragma header\nvoid main() { float a = 1; }"[..]);
        expect(&[broken], Playable, &["note[bad-shader] at tint"]);
        expect(&[broken, script], NotPlayable, &["error[bad-shader] at tint"]);
        expect(&[loose, script], Playable, &["warning[bad-shader] at 1: … phones"]);
    }
}
