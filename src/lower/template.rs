//! A call's new form written as Luau with places for its arguments.
//!
//! - `$2` is the second argument, converted by its type and its meaning in the catalog. An object
//!   that may be missing puts a guard around the whole form.
//! - `$2?` is left out, with its comma, if the call ends before it.
//! - `$2<how>` picks another conversion, or the name of a [`Choice`].
//! - A line that starts with `?2 ` runs only if that argument is true.
//! - `= value | missing` is a result, with what it is when the object is missing.
//!
//! Helpers and classes are found by their names.

use super::arguments::Flag;
use super::choices::Choice;
use super::code::{Binding, Code, Lowering, Lowers, Steps, is_word_char};
use super::helpers::is_helper_name;
use super::places::Place;
use super::writer::Writer;
use crate::analysis::{PsychCall, Types};
use crate::catalog::{self, Meaning};

struct Slot<'t> {
    index: usize,
    how: &'t str,
    is_optional: bool,
    /// The text up to the next slot.
    rest: &'t str,
}

fn slots(template: &str) -> (&str, Vec<Slot<'_>>) {
    let mut pieces = template.split('$');
    let start = pieces.next().unwrap_or_default();
    let slots = pieces.map(|piece| {
        let (digit, rest) = piece.split_at(1);
        let (how, rest) =
            rest.strip_prefix('<').and_then(|rest| rest.split_once('>')).unwrap_or(("", rest));
        let index = digit.parse::<usize>().unwrap_or(1) - 1;
        Slot { index, how, is_optional: rest.starts_with('?'), rest: rest.trim_start_matches('?') }
    });
    (start, slots.collect())
}

impl<'a> Writer<'a> {
    pub fn expand(&mut self, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
        let subject = slots(template)
            .1
            .into_iter()
            .find(|slot| slot.how.is_empty() && names_object(call, slot.index));
        let place = subject.map(|slot| self.object(call, slot.index)).transpose()?;
        self.expand_on(call, template, place)
    }

    /// `place` is the object of the call if it has one, and `Some(None)` if that cannot exist.
    pub fn expand_on(
        &mut self,
        call: &PsychCall<'a>,
        template: &str,
        place: Option<Option<Place>>,
    ) -> Lowers<Lowering> {
        let value = template
            .strip_prefix("= ")
            .map(|value| value.split_once(" | ").unwrap_or((value, "0")));
        let place = match (place, value) {
            (Some(None), Some((_, missing))) => {
                return Ok(Lowering::Value(Code::written(self.own_code(missing))));
            }
            (Some(None), None) => return Ok(Lowering::Steps(Steps::default())),
            (place, _) => place.flatten(),
        };
        if let Some((value, missing)) = value {
            let binding = Code::written(value).binding;
            let code = self.fill(call, value, place.as_ref())?;
            let code =
                if slots(value).1.len() == 1 && value.starts_with('$') && value.ends_with('>') {
                    code
                } else {
                    Code::new(code.text, binding)
                };
            let missing = self.own_code(missing);
            place.iter().for_each(|place| self.note_lookup(call, place));
            return Ok(Lowering::Value(self.or_else(
                place.map(|place| place.unsure).unwrap_or_default(),
                code,
                &missing,
            )));
        }
        let mut steps =
            place.as_ref().map(|place| self.guarded_by(call, place)).unwrap_or_default();
        for line in template.lines() {
            let Some((digit, line)) = line.strip_prefix('?').and_then(|line| line.split_once(' '))
            else {
                steps.lines.push(self.fill(call, line, place.as_ref())?.text);
                continue;
            };
            match self.flag(call, digit.parse::<usize>().unwrap_or(1) - 1) {
                Flag::Known(false) => {}
                Flag::Known(true) => steps.lines.push(self.fill(call, line, place.as_ref())?.text),
                Flag::Computed(test) => steps
                    .lines
                    .push(format!("if {test} then {} end", self.fill(call, line, place.as_ref())?)),
            }
        }
        Ok(Lowering::Steps(steps))
    }

    /// One line with its slots filled. The binding is that of the last slot's code.
    pub fn fill(
        &mut self,
        call: &PsychCall<'a>,
        line: &str,
        place: Option<&Place>,
    ) -> Lowers<Code> {
        let (start, slots) = slots(line);
        let mut filled = Code::prefix(self.own_code(start));
        for slot in slots {
            let is_linear = call.meanings.get(slot.index) == Some(&Meaning::Ease)
                && self.known_ease(call, slot.index) == Some("linear");
            if slot.is_optional && (slot.index >= call.args.len() || is_linear) {
                filled
                    .text
                    .truncate(filled.text.strip_suffix(", ").map_or(filled.text.len(), str::len));
            } else {
                let code = self.slot(call, &slot, place)?;
                let opens = filled.text.is_empty()
                    || filled.text.ends_with(['(', '[', '{'])
                    || [", ", "= ", "{ "].iter().any(|end| filled.text.ends_with(end));
                let closes = slot.rest.is_empty()
                    || slot.rest.starts_with([')', ']', '}', ','])
                    || slot.rest.starts_with(" }");
                let needed = match slot.rest.starts_with(['.', ':', '(', '[']) {
                    true => Binding::Prefix,
                    false if opens && closes => Binding::Conditional,
                    false => Binding::Product,
                };
                filled = Code::new(filled.text + &code.at_least(needed), code.binding);
            }
            filled.text.push_str(&self.own_code(slot.rest));
        }
        Ok(filled)
    }

    fn slot(&mut self, call: &PsychCall<'a>, slot: &Slot, place: Option<&Place>) -> Lowers<Code> {
        let (index, meaning) =
            (slot.index, call.meanings.get(slot.index).copied().unwrap_or(Meaning::Plain));
        let how = match (slot.how, meaning) {
            ("", Meaning::Color) => "color",
            ("", Meaning::Ease) => "ease",
            ("", Meaning::Camera) => "cameraNamed",
            ("", Meaning::Blend) => "blendNamed",
            ("", Meaning::Alignment) => "alignmentNamed",
            ("", Meaning::Strum) => "strum",
            ("", Meaning::NewTween | Meaning::Tween | Meaning::NewTimer | Meaning::Timer) => "tag",
            (how, _) => how,
        };
        Ok(match (how, place) {
            ("it", Some(place)) => Code::prefix(&place.code),
            ("", Some(place)) if names_object(call, index) => Code::prefix(&place.code),
            ("maybe", _) => self.object(call, index)?.map_or(Code::literal("nil"), |place| {
                self.note_lookup(call, &place);
                self.or_nil(&place)
            }),
            ("color", _) => self.color(call, index),
            ("ease", _) => self.ease(call, index),
            ("number", _) => self.number(call, index),
            ("int", _) => self.integer(call, index),
            ("text", _) => self.text(call, index),
            ("strum", _) => self.strum(call, index),
            ("goal", _) => call.args.get(index).map_or(Code::literal("0"), |&it| self.goal(it)),
            // Where the engine would show or pass on the 0 that nil becomes.
            ("shown", _) => match call.args.get(index).filter(|&&it| self.literal(it).is_none()) {
                Some(&arg) if self.analysis.types(arg) == Types::ANY => self.goal(arg),
                _ => self.argument(call, index),
            },
            ("raw", _) => call.args.get(index).map_or(Code::literal("nil"), |&arg| self.code(arg)),
            // A proxy drops an empty key.
            ("tag", _) if self.word(call, index).is_some_and(|tag| tag.trim().is_empty()) => {
                Code::literal(self.quoted("untagged"))
            }
            _ => match Choice::named(how) {
                Some(choice) => self.chosen(choice, call, index),
                None => self.argument(call, index),
            },
        })
    }

    /// Our own code as this script must spell it: its quotes, and its names for helpers and classes.
    pub fn own_code(&mut self, code: &str) -> String {
        let code = self.map_names(code, |writer, name, after| {
            (after.starts_with('(') && is_helper_name(name)).then(|| writer.helper(name))
        });
        self.with_imports(&code).replace('\'', &self.mark.to_string())
    }

    pub fn with_imports(&mut self, code: &str) -> String {
        self.map_names(code, |writer, name, after| {
            let is_class = name.starts_with(char::is_uppercase) && after.starts_with(['.', ':']);
            let path = (is_class && catalog::lscript_global(name).is_none())
                .then(|| catalog::parker_class_for(name));
            Some(writer.class(path??))
        })
    }

    /// Offers each name that is no field, with the text after it, for replacement.
    fn map_names(
        &mut self,
        code: &str,
        replace: impl Fn(&mut Self, &str, &str) -> Option<String>,
    ) -> String {
        let (mut result, mut rest) = (String::new(), code);
        while let Some(start) = rest.find(is_word_char) {
            let length = rest[start..].find(|c| !is_word_char(c)).unwrap_or(rest.len() - start);
            let (before, name, after) =
                (&rest[..start], &rest[start..start + length], &rest[start + length..]);
            let replacement =
                if before.ends_with(['.', ':', '\'']) { None } else { replace(self, name, after) };
            result.extend([before, replacement.as_deref().unwrap_or(name)]);
            rest = after;
        }
        result + rest
    }
}

pub fn names_object(call: &PsychCall, index: usize) -> bool {
    use Meaning::*;
    let objects = [
        Object, Tweened, Shaded, Name, NameNoText, Text, Sprite, TextTag, Show, ShowSprite,
        ShowText,
    ];
    call.meanings.get(index).is_some_and(|meaning| objects.contains(meaning))
}
