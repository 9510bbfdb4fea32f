//! What the engine makes of the words that scripts pass: colours, eases and blend modes.

use super::Call;
use crate::catalog;
use crate::host::Value;
use crate::host::flixel::ease;
use crate::host::model::parse_int;

const BLEND_MODE: &str = "openfl.display.BlendMode";
const NORMAL_BLEND: i32 = 10;

fn is_hex(text: &str, lengths: &[usize]) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Trimmed and in lower case, as most words are compared.
pub fn normalised(word: &str) -> String {
    word.trim().to_lowercase()
}

/// Parses a colour as the engine does: `0xAARRGGBB` as it is, and anything else with `0xff` put in front.
pub fn colour(text: &str) -> i32 {
    let prefix = if text.starts_with("0x") { "" } else { "0xff" };
    parse_int(&format!("{prefix}{text}")).unwrap_or(0)
}

impl Call<'_> {
    /// [`colour`], with a warning for a text such as '#FF0000' or 'red', which the engine misreads.
    pub(super) fn colour(&self, text: &str) -> i32 {
        let colour = colour(text);
        let is_valid =
            text.strip_prefix("0x").map_or(is_hex(text, &[6]), |digits| is_hex(digits, &[6, 8]));
        if !is_valid {
            self.warn(format_args!("the colour '{text}' is read as 0x{colour:08X}: write six hex digits, as in 'FF8800'"));
        }
        colour
    }

    /// The ease that an argument names.
    pub(super) fn ease(&self, name: &str) -> Value {
        // An undefined global arrives as '0'.
        if ease_name(name).is_none() && !matches!(name, "" | "0") {
            self.warn(format_args!("there is no ease '{name}', so the tween is linear"));
        }
        ease_function(name)
    }
}

fn ease_name(word: &str) -> Option<&'static str> {
    match catalog::eases().find(|name| name.eq_ignore_ascii_case(word.trim()))? {
        // A bug in the engine's table of eases.
        "smoothStepOut" => Some("smoothStepInOut"),
        name => Some(name),
    }
}

/// `getFlxEaseByString`.
pub fn ease_function(word: &str) -> Value {
    ease::by_name(ease_name(word).unwrap_or("linear")).map(ease::function).into()
}

/// `blendModeFromString`.
pub fn blend_mode(word: &str) -> i32 {
    let mut modes = catalog::class(BLEND_MODE).into_iter().flat_map(|class| &class.members);
    let mode = modes.find(|mode| mode.name.eq_ignore_ascii_case(word.trim()));
    mode.and_then(|mode| mode.default?.parse().ok()).unwrap_or(NORMAL_BLEND)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_trimmed_and_take_any_case() {
        assert_eq!([" ADD", "multiply", "Subtract", "glow"].map(blend_mode), [0, 9, 14, 10]);
        let eases = ["QUADOUT ", "smoothstepout", "cubicOut"].map(ease_name);
        assert_eq!(eases, [Some("quadOut"), Some("smoothStepInOut"), None]);
    }
}
