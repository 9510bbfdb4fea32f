//! A path such as `'star' .. i .. '.scale.x'`, cut into its steps. The holes stay the script's expressions.

use std::mem::take;

use super::{Analysis, Constant, Key, Pattern, Piece, Step, Types};
use crate::source::Span;

/// More possible names than this count as any name.
const MAX_PATTERNS: usize = 64;

/// The text of pieces that have no hole.
pub fn exact_text(pieces: &[Piece]) -> Option<String> {
    let texts = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => Some(text.as_str()),
        Piece::Hole(_) => None,
    });
    texts.collect()
}

impl Step {
    /// One name, in which dots and brackets mean nothing.
    pub fn named(written: Vec<Piece>, span: Span) -> Self {
        match exact_text(&written) {
            Some(name) => Self::new(Key::Name(name), span, None),
            None => Self { written, ..Self::new(Key::Computed(None), span, None) },
        }
    }

    /// The name or the position as text and holes.
    pub fn pieces(&self) -> Vec<Piece> {
        match &self.key {
            Key::Name(name) => vec![Piece::Text(name.clone())],
            _ => self.written.clone(),
        }
    }
}

/// `a.b[2].c` gives the steps `a`, `b`, `[2]` and `c`. There is always a first one, which is a name.
pub fn path_steps(path: &[Piece], span: Span) -> Vec<Step> {
    let cuts = |piece: &Piece| match piece {
        Piece::Text(text) => text.bytes().filter(|byte| matches!(byte, b'.' | b'[')).count(),
        Piece::Hole(_) => 0,
    };
    // A mod's steps are most of its analysis, so none is reserved in vain.
    let mut steps = Vec::with_capacity(1 + path.iter().map(cuts).sum::<usize>());
    let (mut written, mut is_index) = (Vec::new(), false);
    let mut finish = |written: &mut Vec<Piece>, is_index| {
        let step = match &mut written[..] {
            _ if is_index => {
                Step { written: take(written), ..Step::new(Key::Index(None), span, None) }
            }
            [Piece::Text(name)] => Step::new(Key::Name(take(name)), span, None),
            _ => Step::named(take(written), span),
        };
        written.clear();
        steps.push(step);
    };
    for piece in path {
        let Piece::Text(text) = piece else {
            written.push(piece.clone());
            continue;
        };
        for part in text.split_inclusive(['.', '[']) {
            let word = part.trim_end_matches(['.', '[']);
            let name = if is_index { word.trim_end_matches(']') } else { word };
            written.extend((!name.is_empty()).then(|| Piece::Text(name.to_owned())));
            if word.len() < part.len() {
                finish(&mut written, is_index);
                is_index = part.ends_with('[');
            }
        }
    }
    finish(&mut written, is_index);
    steps
}

impl Analysis<'_> {
    /// Every string that the pieces can make.
    pub fn patterns_of(&self, pieces: &[Piece]) -> Vec<Pattern> {
        pieces.iter().fold(vec![Pattern::default()], |starts, piece| {
            let mut endings = match *piece {
                Piece::Text(ref text) => vec![Pattern::exactly(text)],
                Piece::Hole(hole) => match self.constant(hole) {
                    Some(Constant::String(text)) => vec![Pattern::exactly(text)],
                    _ if self.types(hole).is(Types::NUMBER) => vec![Pattern::number()],
                    _ => self.patterns(hole),
                },
            };
            if starts.len() * endings.len() > MAX_PATTERNS {
                endings = vec![Pattern::anything()];
            }
            Pattern::each_followed_by(starts, &endings)
        })
    }

    /// Whether a name's holes may hold dots or brackets, and so more of the path.
    /// A hole beside known text, as in `'star' .. n`, is taken for a part of the name.
    pub fn may_hold_path(&self, step: &Step) -> bool {
        let is_path = |name: &Pattern| {
            name.is_anything() || name.known_parts().any(|part| part.contains(['.', '[']))
        };
        step.key == Key::Computed(None) && self.patterns_of(&step.written).iter().any(is_path)
    }
}
