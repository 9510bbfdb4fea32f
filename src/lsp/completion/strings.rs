//! Completion inside a string: paths, tags, words such as eases, and the names of files.

use super::{Choice, Choices, Kind, MARK};
use crate::analysis::{Mention, Namespace, Ty};
use crate::catalog::{self, Dialect, Meaning, Member, Reflect};
use crate::check;
use crate::lsp::cursor::{Cursor, Segment, Site};
use crate::lsp::tag_sources::{TagSource, serves, sources};

/// `opening` is where the string's first quote stands.
pub fn complete(site: &Site, opening: usize) -> Option<Choices> {
    let start = opening + 1;
    let after_dot = site.text[start..site.offset].rfind('.').map_or(start, |dot| start + dot + 1);
    site.examine(site.offset, (site.offset, MARK), |cursor| {
        let meaning = cursor.meaning().unwrap_or(Meaning::Plain);
        let (start, choices) = match cursor.segment() {
            Some(Segment::First(_)) => (start, path_starts(cursor, meaning)),
            Some(Segment::Later(owner, ..)) => {
                (after_dot, path_members(owner, meaning).map(Choice::member).collect())
            }
            None => {
                let mut choices =
                    cursor.mention().map(|used| made_for(cursor, used)).unwrap_or_default();
                choices.extend(words(meaning).chain(files(cursor, meaning)));
                // A whole name does not fit a string that is only a part of its argument.
                let is_whole =
                    cursor.argument().is_none_or(|(_, whole)| Some(whole) == cursor.expr());
                (start, Some(choices).filter(|_| is_whole)?)
            }
        };
        Some(Choices { start, choices })
    })
}

/// The names that some script makes, of the kind that `used` asks for.
pub fn made_for(cursor: &Cursor, used: &Mention) -> Vec<Choice> {
    made(cursor, sources(cursor, |made| serves(made, used)))
}

fn made(cursor: &Cursor, sources: Vec<TagSource>) -> Vec<Choice> {
    let choice = |source: &TagSource| {
        let detail = format!("{} of {}", source.kind(), source.script_name(cursor));
        Some(Choice::new(source.mention.name.exact()?, Kind::Reference, detail))
    };
    sources.iter().filter_map(choice).collect()
}

/// The tags and the fields of the state that such an argument can start with.
fn path_starts(cursor: &Cursor, meaning: Meaning) -> Vec<Choice> {
    use Meaning::*;
    let takes_tag = |made: &Mention| match meaning {
        Sprite | ShowSprite => made.namespace == Namespace::Sprite,
        Text | TextTag | ShowText => made.namespace == Namespace::Text,
        NameNoText => made.namespace.holds_objects() && made.namespace != Namespace::Text,
        Group => made.namespace == Namespace::Variable,
        _ => made.namespace.holds_objects(),
    };
    let takes_field = |ty: Ty| match meaning {
        Sprite | ShowSprite | TextTag | ShowText => false,
        Text => ty.is_a("flixel.text.FlxText"),
        Group => ty.is_group() || matches!(ty, Ty::Array(_)),
        Property | Method => true,
        _ => ty.is_proxy(),
    };
    let game = cursor.analysis.game_type();
    let fields = path_members(game, meaning)
        .filter(|field| game.member(field.name).is_some_and(|(_, ty)| takes_field(ty)));
    made(cursor, sources(cursor, takes_tag)).into_iter().chain(fields.map(Choice::member)).collect()
}

/// Paths go through `Reflect.getProperty`, which reaches more statics than a proxy does.
fn path_members(owner: Ty, meaning: Meaning) -> impl Iterator<Item = &'static Member> {
    owner.members().filter(move |member| {
        member.reflect != Reflect::No
            && !member.android_only
            && (member.is_field() || meaning == Meaning::Method)
    })
}

fn words(meaning: Meaning) -> impl Iterator<Item = Choice> {
    let (kind, words) = match meaning {
        Meaning::Class => (Kind::Class, catalog::class_paths().collect()),
        Meaning::Character => (Kind::EnumMember, catalog::words("exists.characters").to_vec()),
        _ => (Kind::EnumMember, check::words_for(meaning)),
    };
    words.into_iter().flat_map(move |word| {
        let lanes = if word.contains('#') { &["0", "1", "2", "3"][..] } else { &[""] };
        lanes.iter().map(move |lane| Choice::new(word.replace('#', lane), kind, ""))
    })
}

fn files(cursor: &Cursor, meaning: Meaning) -> Vec<Choice> {
    let game_mod = cursor.site.situation.index.game_mod();
    let below = |folder: &str, extensions: &[&str]| -> Vec<String> {
        let bare = |name: String| {
            extensions.iter().find_map(|end| Some(name.strip_suffix(end)?.to_owned()))
        };
        game_mod.files().names_below(folder).into_iter().filter_map(bare).collect()
    };
    let names = match meaning {
        Meaning::Script | Meaning::NewScript => {
            let scripts = game_mod.scripts().iter().filter(|script| script.dialect == Dialect::Lua);
            scripts.filter_map(|script| Some(script.key.strip_suffix(".lua")?.to_owned())).collect()
        }
        Meaning::Event => below("custom_events/", &[".lua", ".lscript", ".txt"]),
        Meaning::Atlas => below("images/", &[".xml", ".txt"]),
        Meaning::Prefix => return frame_prefixes(cursor).unwrap_or_default(),
        _ => check::asset_kind(meaning)
            .map(|kind| below(kind.folder, kind.extensions))
            .unwrap_or_default(),
    };
    names.into_iter().map(|name| Choice::new(name, Kind::File, "")).collect()
}

/// The animations in the atlas that this script gives the call's sprite.
fn frame_prefixes(cursor: &Cursor) -> Option<Vec<Choice>> {
    let (analysis, ast) = (cursor.analysis, cursor.analysis.ast);
    let tag = ast.code(*ast.args(cursor.argument()?.0).first()?);
    let mut same_tag = analysis
        .psych_calls
        .iter()
        .filter(|call| call.args.first().is_some_and(|&first| ast.code(first) == tag));
    let image = same_tag.find_map(|call| analysis.known_string(call.arg(Meaning::Atlas)?))?;
    let atlas = cursor.site.situation.index.game_mod().files().sparrow_atlas(image)?.ok()?;
    let prefixes = atlas.frames.iter().map(|frame| without_frame_number(&frame.name));
    Some(prefixes.map(|prefix| Choice::new(prefix, Kind::EnumMember, image)).collect())
}

/// Animate numbers frames with four digits, so `idle20003` is a frame of `idle2`.
fn without_frame_number(name: &str) -> &str {
    let digits = name.bytes().rev().take(4).take_while(u8::is_ascii_digit).count();
    &name[..name.len() - digits]
}
