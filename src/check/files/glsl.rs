//! The faults of a shader that its tokens show, as `FlxRuntimeShader` compiles it: GLSL ES 1.00.

use pp_rs::pp::Preprocessor;
use pp_rs::token::{Location, PreprocessorError, Punct, TokenValue};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::Span;

/// Macros can multiply a text without end.
const MAX_TOKENS: usize = 200_000;
const HEADER: &str = "#pragma header";

const HEADER_FLOATS: &str = "openfl_Alphav openfl_ColorMultiplierv openfl_ColorOffsetv openfl_TextureCoordv openfl_TextureSize";
const HEADER_OF_FRAGMENT: &str =
    "openfl_HasColorTransform bitmap hasTransform hasColorTransform flixel_texture2D";
const HEADER_OF_VERTEX: &str = "openfl_HasColorTransform openfl_Alpha openfl_ColorMultiplier openfl_ColorOffset openfl_Position openfl_TextureCoord openfl_Matrix";
const KEYWORDS: &str = "attribute const uniform varying break continue do for while if else in out inout discard return \
    struct lowp mediump highp precision invariant switch case default layout flat smooth centroid";
const FUNCTIONS: &str = "true false radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign \
    floor ceil fract mod min max clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract \
    matrixCompMult lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not texture2D texture2DProj \
    texture2DLod texture2DProjLod textureCube textureCubeLod dFdx dFdy fwidth texture2DLodEXT texture2DGradEXT location";
/// Later versions of GLSL have these.
const LATER: &str = "texture textureLod textureSize textureGrad textureOffset textureProj texelFetch round roundEven trunc modf \
    sinh cosh tanh asinh acosh atanh isnan isinf transpose inverse determinant outerProduct floatBitsToInt floatBitsToUint \
    intBitsToFloat uintBitsToFloat fma uint uvec2 uvec3 uvec4 switch layout";
const SHADERTOY: &str = "iChannel0 iChannel1 iChannel2 iChannel3 iResolution iTime iTimeDelta iFrame iMouse iDate fragCoord fragColor";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Everywhere,
    /// Also PCs whose drivers hold to the version.
    Phones,
}

#[derive(Debug)]
pub struct Fault {
    pub span: Span,
    pub reach: Reach,
    pub cause: String,
    pub help: String,
}

fn fault(
    reach: Reach,
    span: Span,
    cause: impl Into<String>,
    help: impl Into<String>,
) -> Option<Fault> {
    Some(Fault { span, reach, cause: cause.into(), help: help.into() })
}

fn has(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

fn is_float_type(word: &str) -> bool {
    word == "float" || ["vec", "mat"].iter().any(|it| is_sized(word, it))
}

fn is_sized(word: &str, start: &str) -> bool {
    word.strip_prefix(start).is_some_and(|size| {
        matches!(size.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4'])
    })
}

fn is_basic_type(word: &str) -> bool {
    is_float_type(word)
        || has("void int uint bool double sampler2D sampler3D samplerCube", word)
        || ["ivec", "bvec", "uvec"].iter().any(|it| is_sized(word, it))
}

struct Shader<'t> {
    text: &'t str,
    tokens: Vec<(TokenValue, Span)>,
    structs: FxHashSet<String>,
    /// Each declared name, and whether all its declarations are of a float type.
    declared: FxHashMap<String, bool>,
    is_vertex: bool,
}

/// The first fault that fails everywhere, or else the first that fails on phones.
pub fn first_fault(text: &str, is_vertex: bool) -> Option<Fault> {
    let span = |at: Location| {
        let [start, end] = [at.start, at.end].map(|it| {
            (0..=text.len().min(it as usize)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
        });
        Span::new(start, end.max(start))
    };
    let mut preprocessor = Preprocessor::new(text);
    preprocessor.add_define("GL_ES", "1").ok()?;
    let mut tokens = Vec::new();
    for token in preprocessor.take(MAX_TOKENS) {
        match token {
            Ok(token) => tokens.push((token.value, span(token.location))),
            Err((error, at)) => return preprocessor_fault(&error, span(at)),
        }
    }
    let version = tokens.iter().find(|(it, _)| matches!(it, TokenValue::Version(_))).map(|it| it.1);
    let is_cut_short = tokens.len() == MAX_TOKENS;
    tokens.retain(|(it, _)| {
        !matches!(it, TokenValue::Version(_) | TokenValue::Extension(_) | TokenValue::Pragma(_))
    });
    let (structs, declared) = Default::default();
    let mut shader = Shader { text, tokens, structs, declared, is_vertex };
    shader.find_declarations();
    let everywhere = || {
        (shader.missing_main())
            .or_else(|| shader.misplaced_header(version))
            .or_else(|| shader.unpaired_bracket())
            .or_else(|| shader.first(Shader::undeclared_name))
            .or_else(|| shader.first(Shader::missing_semicolon))
    };
    let on_phones = || {
        shader
            .first(Shader::later_feature)
            .or_else(|| shader.first(Shader::whole_number_as_float))
            .or_else(|| shader.varying_global())
    };
    if is_cut_short { None } else { everywhere().or_else(on_phones) }
}

/// Drivers differ on the other errors, such as a macro that is defined twice.
fn preprocessor_fault(error: &PreprocessorError, span: Span) -> Option<Fault> {
    use PreprocessorError::*;
    let (cause, help) = match error {
        UnexpectedCharacter => ("GLSL has no such character", "remove it, or put it in a comment"),
        UnfinishedBlock => ("this `#if` has no `#endif`", "add `#endif`"),
        EndifOutsideOfBlock | ElseOutsideOfBlock | ElifOutsideOfBlock => {
            ("this line has no `#if`", "remove it")
        }
        UnknownDirective => ("GLSL has no such `#` line", "remove it; a comment starts with `//`"),
        _ => return None,
    };
    fault(Reach::Everywhere, span, cause, help)
}

impl Shader<'_> {
    fn word(&self, at: usize) -> Option<&str> {
        match self.tokens.get(at) {
            Some((TokenValue::Ident(word), _)) => Some(word),
            _ => None,
        }
    }

    fn mark(&self, at: usize) -> Option<Punct> {
        match self.tokens.get(at) {
            Some((TokenValue::Punct(mark), _)) => Some(*mark),
            _ => None,
        }
    }

    fn is_type(&self, at: usize) -> bool {
        self.word(at).is_some_and(|word| is_basic_type(word) || self.structs.contains(word))
    }

    fn first(&self, find: fn(&Self, usize) -> Option<Fault>) -> Option<Fault> {
        (0..self.tokens.len()).find_map(|at| find(self, at))
    }

    /// Scopes are ignored, so a name counts as declared everywhere.
    fn find_declarations(&mut self) {
        // For each open bracket, whether a declaration is going on in it, and if that is of floats.
        let mut open: Vec<Option<bool>> = vec![None];
        for at in 0..self.tokens.len() {
            let before = at.wrapping_sub(1);
            match self.mark(at) {
                Some(Punct::LeftParen | Punct::LeftBracket | Punct::LeftBrace) => open.push(None),
                Some(Punct::RightParen | Punct::RightBracket | Punct::RightBrace)
                    if open.len() > 1 =>
                {
                    _ = open.pop()
                }
                Some(Punct::Semicolon) => open.last_mut().into_iter().for_each(|it| *it = None),
                _ => {}
            }
            let Some(word) = self.word(at).map(str::to_owned) else { continue };
            let current = open.len() - 1;
            let is_float = match self.mark(before) {
                _ if self.word(before) == Some("struct") => {
                    self.structs.insert(word);
                    open[current] = Some(false);
                    continue;
                }
                _ if self.is_type(before) => self.word(before).map(is_float_type),
                _ if self.is_type(at) || has(KEYWORDS, &word) => None,
                Some(Punct::Comma) => open[current],
                // `float[2] a` and `struct A { … } a`.
                Some(Punct::RightBracket) => Some(false),
                Some(Punct::RightBrace)
                    if matches!(self.mark(at + 1), Some(Punct::Semicolon | Punct::Comma)) =>
                {
                    Some(false)
                }
                _ => None,
            };
            if let Some(is_float) = is_float {
                open[current] = Some(is_float);
                *self.declared.entry(word).or_insert(true) &= is_float;
            }
        }
    }

    fn missing_main(&self) -> Option<Fault> {
        let named = |name| (0..self.tokens.len()).find(|&at| self.word(at) == Some(name));
        match (named("main"), named("mainImage")) {
            (Some(_), _) => None,
            (None, Some(at)) => fault(
                Reach::Everywhere,
                self.tokens[at].1,
                "this is a Shadertoy shader, with no `main`",
                "add `#pragma header`, write `void main()` with `gl_FragColor`, and replace `iChannel0` and `iResolution` with `bitmap` and `openfl_TextureSize`",
            ),
            (None, None) => fault(
                Reach::Everywhere,
                Span::default(),
                "there is no `main`",
                "add `void main() { ... }`",
            ),
        }
    }

    /// The header starts with `#version`, which must come first and only once.
    fn misplaced_header(&self, version: Option<Span>) -> Option<Fault> {
        let mut headers =
            self.text.match_indices(HEADER).map(|(at, _)| Span::new(at, at + HEADER.len()));
        let header = headers.next()?;
        if let Some(second) = headers.next() {
            return fault(
                Reach::Everywhere,
                second,
                "`#pragma header` is here twice, and counts even in a comment",
                "remove one",
            );
        }
        if let Some(version) = version {
            return fault(
                Reach::Everywhere,
                version,
                "`#pragma header` brings a `#version` of its own",
                "remove this line",
            );
        }
        let early = self.tokens.first().filter(|(_, span)| span.start() < header.start())?;
        fault(
            Reach::Phones,
            early.1,
            "there is code before `#pragma header`",
            "make `#pragma header` the first line",
        )
    }

    fn unpaired_bracket(&self) -> Option<Fault> {
        let mut open = Vec::new();
        for (at, (_, span)) in self.tokens.iter().enumerate() {
            match self.mark(at) {
                Some(Punct::LeftParen) => open.push((Punct::RightParen, *span)),
                Some(Punct::LeftBracket) => open.push((Punct::RightBracket, *span)),
                Some(Punct::LeftBrace) => open.push((Punct::RightBrace, *span)),
                Some(closer @ (Punct::RightParen | Punct::RightBracket | Punct::RightBrace)) => {
                    match open.last() {
                        Some((wanted, _)) if *wanted == closer => _ = open.pop(),
                        Some((wanted, _)) if *wanted != Punct::RightBrace => break,
                        _ => {
                            return fault(
                                Reach::Everywhere,
                                *span,
                                "this bracket closes nothing",
                                "remove it",
                            );
                        }
                    }
                }
                _ => {}
            }
        }
        fault(
            Reach::Everywhere,
            open.pop()?.1,
            "this bracket is never closed",
            "add the closing bracket",
        )
    }

    fn undeclared_name(&self, at: usize) -> Option<Fault> {
        let word = self.word(at).filter(|_| self.mark(at.wrapping_sub(1)) != Some(Punct::Dot))?;
        let own_header = if self.is_vertex { HEADER_OF_VERTEX } else { HEADER_OF_FRAGMENT };
        let is_in_header = || has(HEADER_FLOATS, word) || has(own_header, word);
        let is_known = self.declared.contains_key(word)
            || self.is_type(at)
            || word.starts_with("gl_")
            || [KEYWORDS, FUNCTIONS, LATER].iter().any(|words| has(words, word))
            || is_in_header() && self.text.contains(HEADER)
            || word == "color" && self.text.contains("#pragma body");
        let help = match word {
            _ if is_known => return None,
            _ if is_in_header() => "add `#pragma header` as the first line".into(),
            "iChannel0" => "this is Shadertoy's name; write `bitmap`".into(),
            "iResolution" => "this is Shadertoy's name; write `openfl_TextureSize`".into(),
            "iTime" => "add `uniform float iTime;`, and set it with `setShaderFloat`".into(),
            "fragColor" => "this is Shadertoy's name; write `gl_FragColor`".into(),
            _ if has(SHADERTOY, word) => {
                "this is Shadertoy's name, and the game lacks it; declare it".into()
            }
            _ => {
                let mut names: Vec<_> = self.declared.keys().map(String::as_str).collect();
                names.sort_unstable();
                names.extend(
                    [FUNCTIONS, HEADER_FLOATS, own_header]
                        .into_iter()
                        .flat_map(str::split_whitespace),
                );
                let near = crate::check::nearest(word, names);
                near.map_or("declare it, or correct its name".into(), |near| {
                    format!("did you mean `{near}`?")
                })
            }
        };
        fault(Reach::Everywhere, self.tokens[at].1, format!("`{word}` is not declared"), help)
    }

    /// A value that is followed by a name, a number or `}`.
    fn missing_semicolon(&self, at: usize) -> Option<Fault> {
        let ends_a_value = match &self.tokens[at].0 {
            TokenValue::Ident(word) => !self.is_type(at) && !has(KEYWORDS, word),
            TokenValue::Integer(_) | TokenValue::Float(_) => true,
            TokenValue::Punct(Punct::RightParen) => !self.closes_a_head(at),
            _ => false,
        };
        let next = &self.tokens.get(at + 1)?.0;
        // `{1.0, 2.0}` is a list of values in later versions.
        let ends_a_block = self.mark(at + 1) == Some(Punct::RightBrace)
            && !matches!(
                self.mark(at + 2),
                Some(Punct::Semicolon | Punct::Comma | Punct::RightBrace)
            );
        let is_missing = ends_a_value && (ends_a_block || !matches!(next, TokenValue::Punct(_)));
        is_missing.then(|| {
            fault(
                Reach::Everywhere,
                self.tokens[at].1,
                "a `;` or an operator is missing after this",
                "add it",
            )
        })?
    }

    /// Whether this `)` ends the head of an `if`, a loop or the like.
    fn closes_a_head(&self, at: usize) -> bool {
        if self.mark(at + 1).is_some_and(|next| next != Punct::RightBrace) {
            return false;
        }
        let mut depth = 0;
        let opener = (0..=at).rev().find(|&at| {
            depth += i32::from(self.mark(at) == Some(Punct::RightParen))
                - i32::from(self.mark(at) == Some(Punct::LeftParen));
            depth == 0
        });
        opener.and_then(|at| self.word(at.wrapping_sub(1))).is_some_and(|word| has(KEYWORDS, word))
    }

    fn later_feature(&self, at: usize) -> Option<Fault> {
        use Punct::*;
        let (token, span) = &self.tokens[at];
        let code = &self.text[span.range()];
        let (cause, help) = match token {
            TokenValue::Ident(word) if self.declared.contains_key(word) => {
                let is_uniform =
                    (2..=3).any(|back| self.word(at.wrapping_sub(back)) == Some("uniform"));
                if !is_uniform || self.mark(at + 1) != Some(Equal) {
                    return None;
                }
                (
                    format!("the uniform `{word}` has a starting value"),
                    "remove the value and set it with `setShaderFloat`, or make it `const`",
                )
            }
            TokenValue::Ident(word)
                if has(LATER, word) && self.mark(at.wrapping_sub(1)) != Some(Dot) =>
            {
                let help = match word.as_str() {
                    "texture" | "textureLod" => {
                        "write `texture2D` or `flixel_texture2D`, with two arguments"
                    }
                    "round" => "write `floor(x + 0.5)`",
                    _ => "write it another way, or as a function of your own",
                };
                (format!("GLSL ES 1.00 has no `{word}`"), help)
            }
            TokenValue::Float(_) if code.ends_with(['f', 'F']) => {
                (format!("`{code}` ends in `f`"), "remove the `f`")
            }
            TokenValue::Punct(Percent | ModAssign) => {
                ("GLSL ES 1.00 has no `%`".into(), "write `mod(a, b)`, with floats")
            }
            TokenValue::Punct(LeftShift | RightShift | Ampersand | Pipe | Caret | Tilde) => {
                (format!("GLSL ES 1.00 has no `{code}`"), "work it out with floats")
            }
            TokenValue::Punct(LeftParen) if self.mark(at.wrapping_sub(1)) == Some(RightBracket) => {
                ("GLSL ES 1.00 cannot make an array from a list".into(), "assign each element")
            }
            _ => return None,
        };
        fault(Reach::Phones, *span, cause, help)
    }

    /// A variable outside any function whose starting value is not known until the shader runs.
    fn varying_global(&self) -> Option<Fault> {
        let (mut depth, mut is_in_value, mut inputs) = (0, false, FxHashSet::default());
        for (at, (_, span)) in self.tokens.iter().enumerate() {
            match self.mark(at) {
                Some(Punct::LeftBrace) => depth += 1,
                Some(Punct::RightBrace) => depth -= 1,
                Some(Punct::Equal) => is_in_value = depth == 0,
                Some(Punct::Semicolon) => is_in_value = false,
                _ => {}
            }
            let Some(word) = self.word(at) else { continue };
            if matches!(self.word(at.wrapping_sub(2)), Some("uniform" | "varying")) {
                inputs.insert(word);
            } else if is_in_value && (inputs.contains(word) || has(HEADER_FLOATS, word)) {
                let cause = format!("a variable outside `main` starts from `{word}`");
                return fault(
                    Reach::Phones,
                    *span,
                    cause,
                    "give the variable its value at the top of `main`",
                );
            }
        }
        None
    }

    /// Whether a float literal, a float variable or a part of one starts or ends at this token.
    fn is_float(&self, at: usize) -> bool {
        let is_variable = |at: usize| {
            self.word(at).is_some_and(|word| {
                self.declared.get(word).copied().unwrap_or(has(HEADER_FLOATS, word))
            })
        };
        let is_field = self.mark(at.wrapping_sub(1)) == Some(Punct::Dot);
        matches!(self.tokens.get(at), Some((TokenValue::Float(_), _)))
            || is_variable(if is_field { at.wrapping_sub(2) } else { at })
    }

    fn whole_number_as_float(&self, at: usize) -> Option<Fault> {
        use Punct::*;
        let (TokenValue::Integer(number), span) = &self.tokens[at] else { return None };
        let joins = |at: usize| {
            matches!(
                self.mark(at),
                Some(
                    Plus | Minus
                        | Star
                        | Slash
                        | Equal
                        | AddAssign
                        | SubAssign
                        | MulAssign
                        | DivAssign
                        | LeftAngle
                        | RightAngle
                        | LessEqual
                        | GreaterEqual
                        | EqualEqual
                        | NotEqual
                )
            )
        };
        let before = at.wrapping_sub(1);
        // In `a = 1 < b ? …` the number belongs to the comparison.
        let is_compared = matches!(
            self.mark(at + 1),
            Some(LeftAngle | RightAngle | LessEqual | GreaterEqual | EqualEqual | NotEqual)
        );
        let is_mixed = joins(before) && self.is_float(at.wrapping_sub(2)) && !is_compared
            || joins(at + 1) && self.is_float(at + 2);
        let value = number.value;
        is_mixed.then(|| {
            fault(
                Reach::Phones,
                *span,
                format!("the whole number `{value}` is used as a float"),
                format!("write `{value}.0`, here and wherever a float is meant"),
            )
        })?
    }
}

#[cfg(test)]
mod tests {
    use super::Reach::*;
    use super::*;

    fn fault_in(code: &str) -> Option<(Reach, String)> {
        let text = format!("// Tint\n{HEADER}\n{code}");
        first_fault(&text, false).map(|fault| (fault.reach, text[fault.span.range()].to_owned()))
    }

    #[test]
    fn valid_code_has_no_fault() {
        let code = "#define texture flixel_texture2D\n#define entry main
            uniform float a, b; struct Light { vec3 at; int count; } sun;
            float round(in float x) { return floor(x + 0.5); }
            void entry() { for (int i = 0; i < 2; i++) if (sun.count > 1) discard; else sun.at[i] = round(b);
                gl_FragColor = texture(bitmap, openfl_TextureCoordv) * float(sun.count * 2); }";
        assert_eq!(fault_in(code), None);
    }

    #[test]
    fn each_fault_has_its_place() {
        for (code, reach, at) in [
            ("void mainImage() {}", Everywhere, "mainImage"),
            ("void main() { float a = iTime; }", Everywhere, "iTime"),
            ("void main() { float a = 1.0\n a = 2.0; }", Everywhere, "1.0"),
            ("void main() { float a = sin(1.0; }", Everywhere, "("),
            ("uniform float a = 1.0; void main() {}", Phones, "a"),
            ("void main() { vec2 a; a.x = a.y * 2; }", Phones, "2"),
            ("vec2 a = openfl_TextureSize; void main() {}", Phones, "openfl_TextureSize"),
            ("void main() { float a = 1.0f; }", Phones, "1.0f"),
            ("void main() { float a = round(1.5); }", Phones, "round"),
        ] {
            assert_eq!(fault_in(code), Some((reach, at.to_owned())), "{code}");
        }
        assert!(first_fault("void main() { bitmap; }", false).unwrap().help.contains(HEADER));
    }
}
