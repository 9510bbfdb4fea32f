//! Skipping type annotations and attributes, which the tree does not hold.

use super::Parser;
use crate::source::tokens::TokenKind;

impl Parser<'_> {
    /// `: Type`, if it is there.
    pub(super) fn skip_annotation(&mut self) {
        if self.take_if(":") {
            self.skip_type();
        }
    }

    /// `<T, U>`, if it is there.
    pub(super) fn skip_generics(&mut self) {
        if self.token.text == "<" {
            self.skip_brackets();
        }
    }

    /// Each `@native` and `@[deprecated]`.
    pub(super) fn skip_attributes(&mut self) {
        while self.take_if("@") {
            match self.token.text {
                "[" => self.skip_brackets(),
                _ => _ = self.name(),
            }
        }
    }

    pub(super) fn skip_type(&mut self) {
        loop {
            while matches!(self.token.text, "|" | "&" | "...") {
                self.take();
            }
            self.skip_generics();
            match self.token.text {
                "(" | "{" => self.skip_brackets(),
                "typeof" if self.peek() == "(" => {
                    self.take();
                    self.skip_brackets();
                }
                "nil" | "true" | "false" => _ = self.take(),
                _ if self.token.kind == TokenKind::String => _ = self.take(),
                _ => {
                    while self.name().is_some() && self.take_if(".") {}
                    self.skip_generics();
                    self.take_if("...");
                }
            }
            while self.take_if("?") {}
            if !self.take_if("->") && !matches!(self.token.text, "|" | "&") {
                return;
            }
        }
    }

    /// From an opening bracket to its partner. Within other brackets, `<` may be a comparison.
    fn skip_brackets(&mut self) {
        let (mut angles, mut others) = (0_usize, 0_usize);
        loop {
            match self.token.text {
                "" => return self.fail(),
                "(" | "[" | "{" => others += 1,
                ")" | "]" | "}" => others = others.saturating_sub(1),
                "<" if others == 0 => angles += 1,
                ">" if others == 0 => angles = angles.saturating_sub(1),
                _ => {}
            }
            self.take();
            if angles + others == 0 {
                return;
            }
        }
    }
}
