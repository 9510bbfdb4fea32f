//! Path strings such as `'star' .. i .. '.scale.x'`, cut into segments.

use super::code::{Binding, Code};
use super::writer::Writer;
use crate::analysis::{Constant, Pattern, Piece, PsychCall, Types};
use crate::source::ast::ExprId;

/// More possible names than this count as any name.
const MAX_PATTERNS: usize = 64;

/// What stands between two dots: `members[2]`.
#[derive(Clone, Debug, Default)]
pub struct Segment {
    pub name: Vec<Piece>,
    pub indices: Vec<Vec<Piece>>,
}

impl Segment {
    /// The segment as pieces again.
    fn pieces(&self) -> Vec<Piece> {
        let text = |text: &str| [Piece::Text(text.to_owned())];
        let indices =
            self.indices.iter().flat_map(|index| [&text("[")[..], index, &text("]")].concat());
        self.name.iter().cloned().chain(indices).collect()
    }
}

/// The text of pieces that have no hole.
pub fn exact(pieces: &[Piece]) -> Option<String> {
    let texts = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => Some(text.as_str()),
        Piece::Hole(_) => None,
    });
    texts.collect()
}

pub fn segments(pieces: Vec<Piece>) -> Vec<Segment> {
    let (mut done, mut segment) = (Vec::new(), Segment::default());
    let add = |segment: &mut Segment, piece| {
        segment.indices.last_mut().unwrap_or(&mut segment.name).push(piece)
    };
    for piece in pieces {
        let Piece::Text(text) = &piece else {
            add(&mut segment, piece);
            continue;
        };
        for part in text.split_inclusive(['.', '[', ']']) {
            let word = part.trim_end_matches(['.', '[', ']']);
            if !word.is_empty() {
                add(&mut segment, Piece::Text(word.to_owned()));
            }
            match &part[word.len()..] {
                "." => done.push(std::mem::take(&mut segment)),
                "[" => segment.indices.push(Vec::new()),
                _ => {}
            }
        }
    }
    done.push(segment);
    done
}

impl Writer<'_> {
    /// A String argument as text and holes.
    pub fn pieces(&self, call: &PsychCall, index: usize) -> Vec<Piece> {
        match self.word(call, index) {
            Some(word) => vec![Piece::Text(word)],
            None => self.analysis.template(call.args[index]),
        }
    }

    /// The string that the pieces make.
    pub fn joined(&mut self, pieces: &[Piece]) -> Code {
        let mut merged: Vec<Piece> = Vec::new();
        for piece in pieces {
            match (merged.last_mut(), piece) {
                (Some(Piece::Text(before)), Piece::Text(text)) => before.push_str(text),
                _ => merged.push(piece.clone()),
            }
        }
        let mut codes: Vec<_> = merged
            .iter()
            .map(|piece| match piece {
                Piece::Text(text) => Code::literal(self.quoted(text)),
                Piece::Hole(hole) => self.code(*hole),
            })
            .collect();
        match codes.len() {
            0 => Code::literal(self.quoted("")),
            1 => codes.remove(0),
            _ => Code::new(
                codes
                    .iter()
                    .map(|code| code.at_least(Binding::Sum))
                    .collect::<Vec<_>>()
                    .join(" .. "),
                Binding::Concat,
            ),
        }
    }

    /// The path that the segments make.
    pub fn rejoined(&mut self, segments: &[Segment]) -> Code {
        let pieces: Vec<_> = segments.iter().map(Segment::pieces).collect();
        self.joined(&pieces.join(&Piece::Text(".".to_owned())))
    }

    /// Every string that the pieces can make.
    pub fn patterns_of(&self, pieces: &[Piece]) -> Vec<Pattern> {
        pieces.iter().fold(vec![Pattern::default()], |starts, piece| {
            let endings = match piece {
                Piece::Text(text) => vec![Pattern::exactly(text)],
                Piece::Hole(hole) => self.hole_patterns(*hole),
            };
            let endings = if starts.len() * endings.len() > MAX_PATTERNS {
                vec![Pattern::anything()]
            } else {
                endings
            };
            starts
                .iter()
                .flat_map(|start| endings.iter().map(|end| start.followed_by(end)))
                .collect()
        })
    }

    fn hole_patterns(&self, hole: ExprId) -> Vec<Pattern> {
        match self.analysis.constant(hole) {
            Some(Constant::String(text)) => vec![Pattern::exactly(text)],
            _ if self.analysis.types(hole).is(Types::NUMBER) => vec![Pattern::number()],
            _ => self.analysis.patterns(hole),
        }
    }

    /// Whether a segment's holes may hold dots or brackets, and so more of the path.
    /// A hole beside known text, as in `'star' .. n`, is taken for a part of the name.
    pub fn may_hold_path(&self, segment: &Segment) -> bool {
        let is_path = |name: &Pattern| {
            name.is_anything() || name.known_parts().any(|part| part.contains(['.', '[']))
        };
        self.patterns_of(&segment.name).iter().any(is_path)
    }
}
