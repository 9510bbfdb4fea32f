//! The `objects` of a Psych 1.0 stage, as a stage script.
//!
//! The list is the draw order, back to front. It has an entry for each character too.

use serde_json::Value;

use crate::check::files::places::{remove_key, tree};
use crate::source::{Edit, quote};

/// In Parker's own draw order.
const GROUPS: [&str; 3] = ["gfGroup", "dadGroup", "boyfriendGroup"];
/// The bits of an object's `filters`.
const LOW_QUALITY: u64 = 1;
const HIGH_QUALITY: u64 = 2;
const STORY_MODE: u64 = 4;
const FREEPLAY: u64 = 8;

enum Layer<'v> {
    Group(&'static str),
    Sprite(&'v Value),
}

pub struct Scenery<'v> {
    layers: Vec<Layer<'v>>,
    /// The characters' groups, back to front.
    groups: Vec<&'static str>,
}

pub fn remove_objects(text: &str) -> Option<Edit> {
    remove_key(tree(text)?.as_object()?, "objects")
}

impl<'v> Scenery<'v> {
    /// `None` if the stage looks the same without its `objects`.
    pub fn of(stage: &'v Value) -> Option<Self> {
        let (mut layers, mut groups) = (Vec::new(), Vec::new());
        for object in stage["objects"].as_array()? {
            let kind = object["type"].as_str().unwrap_or("");
            let group =
                GROUPS.into_iter().find(|it| *it == kind || it.strip_suffix("Group") == Some(kind));
            match group {
                Some(group) if !groups.contains(&group) => {
                    groups.push(group);
                    layers.push(Layer::Group(group));
                }
                None if ["square", "sprite", "animatedSprite"].contains(&kind) => {
                    layers.push(Layer::Sprite(object))
                }
                _ => {}
            }
        }
        let has_sprites = layers.len() > groups.len();
        (has_sprites || !groups.is_sorted_by_key(|group| place(&GROUPS, group)))
            .then_some(Self { layers, groups })
    }

    /// With `joins_script`, code to stand before an existing script, whose `onCreate` may use the objects.
    pub fn script(&self, joins_script: bool) -> String {
        let mut blocks = Vec::new();
        for (at, layer) in self.layers.iter().enumerate() {
            match layer {
                Layer::Group(group) if *group == self.groups[0] => blocks.push(self.order_groups()),
                Layer::Group(_) => {}
                Layer::Sprite(object) => blocks.push(self.sprite(at, object)),
            }
        }
        let unlisted = GROUPS.iter().filter(|group| !self.groups.contains(group));
        blocks
            .push(unlisted.map(|group| format!("setProperty('{group}.visible', false)")).collect());
        blocks.retain(|lines| !lines.is_empty());
        let blocks: Vec<String> = blocks
            .iter()
            .map(|lines| lines.iter().map(|it| format!("\t{it}\n")).collect())
            .collect();
        let (comment, body) = ("-- The stage's scenery, from back to front.", blocks.join("\n"));
        match joins_script {
            true => format!("{comment}\ndo\n{body}end\n\n"),
            false => format!("{comment}\nfunction onCreate()\n{body}end\n"),
        }
    }

    /// `setObjectOrder` takes an object out before it puts it in, so only a move to the back is exact.
    fn order_groups(&self) -> Vec<String> {
        let (mut order, mut lines) = (GROUPS.to_vec(), Vec::new());
        for pair in self.groups.windows(2).rev() {
            let (from, to) = (place(&order, pair[0]), place(&order, pair[1]));
            if from > to {
                order[to..=from].rotate_right(1);
                lines.push(format!("setObjectOrder('{}', getObjectOrder('{}'))", pair[0], pair[1]));
            }
        }
        lines
    }

    /// Of two objects with one name, scripts see the later.
    fn tag(&self, at: usize, object: &Value) -> String {
        let name = object["name"].as_str().unwrap_or("").replace('.', "");
        let is_taken = self.layers[at + 1..]
            .iter()
            .any(|it| matches!(it, Layer::Sprite(later) if later["name"] == object["name"]));
        match name.is_empty() {
            true => format!("object{}", at + 1),
            false if is_taken => format!("{name}_{}", at + 1),
            false => name,
        }
    }

    fn sprite(&self, at: usize, object: &Value) -> Vec<String> {
        let Some(condition) = condition(object) else { return Vec::new() };
        let name = self.tag(at, object);
        let tag = quote(&name, '\'');
        let mut lines = picture(&tag, object);
        if let [x, y] = pair(&object["scale"], 1.0)
            && [x, y] != [1.0; 2]
        {
            lines.push(format!("scaleObject({tag}, {x}, {y})"));
        }
        if let [x, y] = pair(&object["scroll"], 1.0)
            && [x, y] != [1.0; 2]
        {
            lines.push(format!("setScrollFactor({tag}, {x}, {y})"));
        }
        let set = |(field, value): (&str, String)| {
            format!("setProperty({}, {value})", quote(&format!("{name}.{field}"), '\''))
        };
        lines.extend(fields(object).into_iter().map(set));
        let group =
            |layer: &Layer| if let Layer::Group(group) = layer { Some(*group) } else { None };
        let is_in_front = self.layers[..at].iter().any(|layer| group(layer).is_some());
        lines.push(format!("addLuaSprite({tag}, {is_in_front})"));
        if let Some(next) = self.layers[at..].iter().find_map(group).filter(|_| is_in_front) {
            lines.push(format!("setObjectOrder({tag}, getObjectOrder('{next}'))"));
        }
        if condition.is_empty() {
            return lines;
        }
        let inner = lines.into_iter().map(|line| format!("\t{line}"));
        [format!("if {condition} then")].into_iter().chain(inner).chain(["end".into()]).collect()
    }
}

fn place(order: &[&str], group: &str) -> usize {
    order.iter().position(|it| *it == group).unwrap_or(0)
}

fn number(value: &Value, default: f64) -> f64 {
    value.as_f64().unwrap_or(default)
}

fn pair(value: &Value, default: f64) -> [f64; 2] {
    [0, 1].map(|at| number(&value[at], default))
}

fn text(value: &Value) -> String {
    quote(value.as_str().unwrap_or(""), '\'')
}

/// When the object is made, as Lua: empty for always, and `None` for never.
/// Psych looks at the Freeplay bit only if the Story Mode bit is set.
fn condition(object: &Value) -> Option<String> {
    let filters = object["filters"].as_u64().unwrap_or(LOW_QUALITY | HIGH_QUALITY);
    let has = |bit: u64| filters & bit != 0;
    let quality = match (has(LOW_QUALITY), has(HIGH_QUALITY)) {
        (true, true) => None,
        (true, false) => Some("lowQuality"),
        (false, true) => Some("not lowQuality"),
        (false, false) => return None,
    };
    let tests: Vec<_> =
        quality.into_iter().chain(has(STORY_MODE).then_some("isStoryMode")).collect();
    (!(has(STORY_MODE) && has(FREEPLAY))).then(|| tests.join(" and "))
}

fn picture(tag: &str, object: &Value) -> Vec<String> {
    let (image, [x, y]) = (text(&object["image"]), ["x", "y"].map(|key| number(&object[key], 0.0)));
    match object["type"].as_str() {
        Some("square") => vec![
            format!("makeLuaSprite({tag}, '', {x}, {y})"),
            format!("makeGraphic({tag}, 1, 1, 'FFFFFF')"),
        ],
        Some("sprite") => vec![format!("makeLuaSprite({tag}, {image}, {x}, {y})")],
        _ => [format!("makeAnimatedLuaSprite({tag}, {image}, {x}, {y})")]
            .into_iter()
            .chain(animations(tag, object))
            .collect(),
    }
}

fn animations(tag: &str, object: &Value) -> Vec<String> {
    let all = object["animations"].as_array().map_or(&[][..], Vec::as_slice);
    let mut lines = Vec::new();
    for animation in all {
        let (name, prefix) = (text(&animation["anim"]), text(&animation["name"]));
        let (fps, loops) = (number(&animation["fps"], 24.0).trunc(), animation["loop"] == true);
        let indices = animation["indices"].as_array().into_iter().flatten();
        let indices: Vec<_> = indices.map(|index| number(index, 0.0).to_string()).collect();
        lines.push(match (indices.join(","), if loops { "Loop" } else { "" }) {
            (list, _) if list.is_empty() => {
                format!("addAnimationByPrefix({tag}, {name}, {prefix}, {fps}, {loops})")
            }
            (list, looped) => {
                format!("addAnimationByIndices{looped}({tag}, {name}, {prefix}, '{list}', {fps})")
            }
        });
    }
    // With any offset, each animation needs its own, or it would keep that of the one before.
    let has_offsets = all.iter().any(|it| pair(&it["offsets"], 0.0) != [0.0; 2]);
    for animation in all.iter().filter(|_| has_offsets) {
        let [x, y] = pair(&animation["offsets"], 0.0);
        lines.push(format!("addOffset({tag}, {}, {x}, {y})", text(&animation["anim"])));
    }
    let first = all.iter().find(|it| it["anim"] == object["firstAnimation"]).or(all.first());
    lines.extend(first.map(|it| format!("playAnim({tag}, {}, true)", text(&it["anim"]))));
    lines
}

/// The fields that differ from a new sprite's, with their values as Lua.
fn fields(object: &Value) -> Vec<(&'static str, String)> {
    let is_square = object["type"] == "square";
    let mut fields = Vec::new();
    if let Some(colour) = object["color"].as_str().and_then(colour).filter(|it| it != "FFFFFF") {
        fields.push(("color", format!("getColorFromHex('{colour}')")));
    }
    for (field, default) in [("alpha", 1.0), ("angle", 0.0)] {
        let value = number(&object[field], default);
        fields.extend((value != default).then(|| (field, value.to_string())));
    }
    for field in ["flipX", "flipY"] {
        fields.extend((object[field] == true && !is_square).then(|| (field, "true".into())));
    }
    fields.extend(
        (object["antialiasing"] == false || is_square).then(|| ("antialiasing", "false".into())),
    );
    fields
}

/// Six hexadecimal digits for what Psych's `colorFromString` takes.
fn colour(text: &str) -> Option<String> {
    const NAMED: &str = "BLACK 000000 GRAY 808080 RED FF0000 GREEN 008000 LIME 00FF00 BLUE 0000FF \
        YELLOW FFFF00 ORANGE FFA500 PURPLE 800080 BROWN 8B4513 PINK FFC0CB MAGENTA FF00FF CYAN 00FFFF";
    let text = text.trim().to_uppercase();
    let digits = text.trim_start_matches('#').trim_start_matches("0X");
    if matches!(digits.len(), 6 | 8) && digits.bytes().all(|it| it.is_ascii_hexdigit()) {
        return Some(digits[digits.len() - 6..].to_owned());
    }
    NAMED.split_whitespace().skip_while(|word| *word != text).nth(1).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Scenery;

    #[test]
    fn a_list_of_the_characters_in_their_usual_order_needs_no_script() {
        let stage = json!({"objects": [{"type": "gf"}, {"type": "dad"}, {"type": "boyfriend"}]});
        assert!(Scenery::of(&stage).is_none());
    }

    #[test]
    fn objects_keep_their_order_looks_and_filters() {
        let stage = json!({"objects": [
            {"type": "sprite", "name": "sky", "image": "it's", "x": -1.5, "scroll": [0.5, 1], "filters": 2},
            {"type": "dad"},
            {"type": "square", "name": "sky", "scale": [3, 4], "color": "red", "alpha": 0.5},
            {"type": "gf"},
            {"type": "sprite", "name": "never", "filters": 0},
            {"type": "animatedSprite", "name": "a.b", "image": "c", "firstAnimation": "f", "animations": [
                {"anim": "d", "name": "e", "fps": 12}, {"anim": "f", "name": "g", "indices": [1, 2], "loop": true},
            ]},
        ]});
        let expected = r"-- The stage's scenery, from back to front.
function onCreate()
	if not lowQuality then
		makeLuaSprite('sky_1', 'it\'s', -1.5, 0)
		setScrollFactor('sky_1', 0.5, 1)
		addLuaSprite('sky_1', false)
	end

	setObjectOrder('dadGroup', getObjectOrder('gfGroup'))

	makeLuaSprite('sky', '', 0, 0)
	makeGraphic('sky', 1, 1, 'FFFFFF')
	scaleObject('sky', 3, 4)
	setProperty('sky.color', getColorFromHex('FF0000'))
	setProperty('sky.alpha', 0.5)
	setProperty('sky.antialiasing', false)
	addLuaSprite('sky', true)
	setObjectOrder('sky', getObjectOrder('gfGroup'))

	makeAnimatedLuaSprite('ab', 'c', 0, 0)
	addAnimationByPrefix('ab', 'd', 'e', 12, false)
	addAnimationByIndicesLoop('ab', 'f', 'g', '1,2', 24)
	playAnim('ab', 'f', true)
	addLuaSprite('ab', true)

	setProperty('boyfriendGroup.visible', false)
end
";
        assert_eq!(Scenery::of(&stage).unwrap().script(false), expected);
    }
}
