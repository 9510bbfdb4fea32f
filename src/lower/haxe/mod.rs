//! Embedded Haxe: translated where it can be, and else run by the engine's interpreter.

mod translate;

use rustc_hash::FxHashMap;

use super::code::{Binding, Code, Lowering, Lowers, Steps, is_word_char, refuse};
use super::facts::Facts;
use super::writer::Writer;
use crate::analysis::{Piece, PsychCall, Types};
use crate::lower::ReasonKind;
use crate::source::ast::ExprId;
use translate::{Hole, SLOT, Snippet, Surroundings, hole_name, translate};

#[derive(Default)]
pub struct Plan {
    /// Each `runHaxeCode` call's translation with its holes, or why it has none.
    snippets: FxHashMap<ExprId, Result<(Snippet, Vec<ExprId>), String>>,
    /// The script's names for Haxe variables.
    variables: FxHashMap<String, String>,
}

/// The short name and the path of each class that a script adds to the interpreter.
fn libraries<'f>(facts: &'f Facts) -> impl Iterator<Item = (&'f str, String)> {
    let calls =
        facts.analysis.psych_calls.iter().filter(|call| call.function.name == "addHaxeLibrary");
    calls.filter_map(|call| {
        let name = facts.analysis.known_string(*call.args.first()?)?;
        let package = call
            .args
            .get(1)
            .and_then(|&package| facts.analysis.known_string(package))
            .filter(|package| !package.is_empty());
        Some((name, package.map_or(name.to_owned(), |package| format!("{package}.{name}"))))
    })
}

impl<'a> Writer<'a> {
    pub fn plan_haxe(&mut self) {
        let calls: Vec<_> = self
            .analysis
            .psych_calls
            .iter()
            .filter(|call| call.function.name == "runHaxeCode")
            .collect();
        let classes: Vec<_> = self.company.everyone().flat_map(libraries).collect();
        let mut snippets: Vec<_> =
            calls.iter().map(|call| (call.expr, self.translated(call, &classes))).collect();
        let translated = || {
            snippets
                .iter()
                .filter_map(|(_, snippet)| snippet.as_ref().ok())
                .map(|(snippet, _)| snippet)
        };
        let assigned: Vec<_> = translated().flat_map(|snippet| snippet.assigned.clone()).collect();
        // The interpreter's own variables become the script's only if nothing else can see them.
        let is_all_translated = translated().count() == snippets.len();
        let is_ours = |name: &String| {
            is_all_translated
                && assigned.contains(name)
                && !self.company.others.iter().any(|other| other.facts.haxe_mentions(name))
        };
        let foreign =
            translated().flat_map(|snippet| &snippet.shared).find(|name| !is_ours(name)).cloned();
        for (_, result) in &mut snippets {
            if let (Some(name), Ok((snippet, _))) = (&foreign, &result)
                && !snippet.shared.is_empty()
            {
                *result = Err(format!("it depends on what the interpreter holds as `{name}`"));
            }
        }
        for name in assigned.iter().filter(|_| foreign.is_none()) {
            if !self.haxe.variables.contains_key(name) {
                let local = self.haxe_variable(name);
                self.declarations.push(format!("local {local} = nil"));
            }
        }
        self.haxe.snippets.extend(snippets);
    }

    fn translated(
        &self,
        call: &PsychCall,
        classes: &[(&str, String)],
    ) -> Result<(Snippet, Vec<ExprId>), String> {
        let (mut source, mut holes) = (String::new(), Vec::new());
        for piece in self.pieces(call, 0) {
            match piece {
                Piece::Text(text) => source.push_str(&text),
                Piece::Hole(hole) => {
                    source.push_str(&hole_name(holes.len()));
                    holes.push(hole);
                }
            }
        }
        let kinds = holes.iter().map(|&hole| self.hole_kind(hole)).collect();
        let surroundings = Surroundings {
            classes,
            holes: kinds,
            game: self.game(),
            moment: self.moment(call),
            mark: self.mark,
        };
        Ok((translate(&source, &surroundings, !self.is_statement(call))?, holes))
    }

    fn hole_kind(&self, hole: ExprId) -> Hole {
        let (types, names) = (self.analysis.types(hole), self.analysis.patterns(hole));
        let is_word = |name: &crate::analysis::Pattern| {
            name.known_parts().any(|part| part.contains(char::is_alphabetic))
        };
        let inner =
            self.ast.args(hole).first().filter(|_| self.ast.code(hole).starts_with("tostring("));
        if types.is(Types::NUMBER) {
            Hole::Number
        } else if inner.is_some_and(|&inner| self.analysis.types(inner).is(Types::BOOLEAN))
            || names.iter().all(|name| matches!(name.exact(), Some("true" | "false")))
        {
            Hole::Boolean
        } else if names.iter().any(is_word)
            || matches!(
                self.ast[self.analysis.origin(hole)].kind,
                crate::source::ast::ExprKind::Call { .. }
            ) && types == Types::STRING
                && inner.is_none()
        {
            Hole::Text
        } else {
            Hole::Numeral
        }
    }

    fn haxe_variable(&mut self, name: &str) -> String {
        let wish = if super::helpers::is_helper_name(name) {
            format!("{name}Value")
        } else {
            name.to_owned()
        };
        self.haxe
            .variables
            .entry(name.to_owned())
            .or_insert_with(|| self.names.fresh(&[&wish, &format!("{wish}Value")]))
            .clone()
    }

    pub fn run_haxe(&mut self, call: &PsychCall<'a>) -> Lowers<Lowering> {
        let (snippet, holes) =
            match self.haxe.snippets.get(&call.expr).cloned().unwrap_or(Err(String::new())) {
                Ok(translation) => translation,
                Err(_) if self.allow_unsafe => {
                    return self.expand(
                        call,
                        if self.is_statement(call) {
                            "haxe():execute($1)"
                        } else {
                            "= plain(haxe():execute($1))"
                        },
                    );
                }
                Err(why) => {
                    return refuse(
                        ReasonKind::Haxe,
                        format!("this Haxe code needs --unsafe: {why}"),
                    );
                }
            };
        let mut filled = |lines: &[String]| {
            lines.iter().map(|line| self.fill_slots(line, &holes)).collect::<Vec<_>>()
        };
        let (lines, guards) = (filled(&snippet.lines), filled(&snippet.guards));
        Ok(match self.is_statement(call) {
            true => Lowering::Steps(Steps {
                guards,
                noun: "object",
                is_absorbed: lines.is_empty(),
                ..Steps::of(lines)
            }),
            false => {
                let value = Code::prefix(format!("{}({})", self.helper("plain"), lines.concat()));
                Lowering::Value(self.or_else(guards, value, "0"))
            }
        })
    }

    fn fill_slots(&mut self, line: &str, holes: &[ExprId]) -> String {
        let pieces = line.split(SLOT).enumerate().map(|(at, piece)| {
            match piece.split_once(':').filter(|_| at % 2 == 1) {
                Some(("hole", number)) => number
                    .parse()
                    .ok()
                    .and_then(|n: usize| holes.get(n))
                    .map_or_else(String::new, |&hole| self.code(hole).at_least(Binding::Literal)),
                Some(("class", path)) => crate::catalog::class_paths()
                    .find(|known| *known == path)
                    .map_or_else(String::new, |path| self.class(path)),
                Some(("helper", name)) => self.helper(name),
                Some((_, name)) => self.haxe_variable(name),
                None => piece.to_owned(),
            }
        });
        pieces.collect()
    }

    /// Translated code imports its classes itself, but Haxe that still runs needs the interpreter to have them.
    pub fn add_haxe_library(&mut self, call: &PsychCall<'a>) -> Lowers<Lowering> {
        let name = self.word(call, 0);
        let added: Vec<_> = libraries(self.company.own).collect();
        let relies_on_it = |facts: &Facts| match &name {
            Some(name) => {
                let adds_the_same = |it: (&str, String)| it.0 == name && added.contains(&it);
                facts.haxe_mentions(name) && !libraries(facts).any(adds_the_same)
            }
            None => facts.analysis.has_haxe(),
        };
        let mut namesakes = self.company.everyone().flat_map(libraries);
        // Another script may have put something else in a preset's place.
        let is_preset = name.is_some()
            && namesakes.all(|(own, path)| {
                Some(own) != name.as_deref()
                    || crate::catalog::words("haxe-preset").contains(&&*format!("{own}={path}"))
            });
        let is_needed =
            self.haxe.snippets.values().any(Result::is_err)
                || self.company.others.iter().any(|other| {
                    (other.stays_lua || self.allow_unsafe) && relies_on_it(other.facts)
                });
        if is_preset || !is_needed {
            return Ok(Lowering::Steps(Steps { is_absorbed: true, ..Steps::default() }));
        }
        self.needs_unsafe(ReasonKind::Haxe, "a class for Haxe code that stays Haxe")?;
        let is_plain = |text: &str| text.chars().all(|it| it == '.' || is_word_char(it));
        match (self.word(call, 1).as_deref(), name.as_deref()) {
            (Some(""), _) => self.expand(call, "addHaxeClass($1, $1)"),
            (Some(package), Some(name)) if is_plain(package) && is_plain(name) => {
                self.expand(call, &format!("addHaxeClass($1, '{package}.{name}')"))
            }
            _ => self.expand(call, "addHaxeClass($1, $2 .. '.' .. $1)"),
        }
    }
}
