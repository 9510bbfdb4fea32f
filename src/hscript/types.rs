//! Type annotations, which are parsed and then dropped.

use super::Parsed;
use super::lexer::Token;
use super::parser::Parser;

impl Parser<'_> {
    /// Skips `: Type` where types are allowed, and tells whether there was one.
    pub fn annotation(&mut self) -> Parsed<bool> {
        let found = self.dialect.types && self.eat(":");
        if found {
            self.skip_type()?;
        }
        Ok(found)
    }

    pub fn skip_type(&mut self) -> Parsed<()> {
        self.nested(|parser| {
            if parser.eat("(") {
                parser.argument_types()?;
            } else if parser.eat("{") {
                parser.field_types()?;
            } else {
                parser.type_path()?;
            }
            if parser.eat("->") { parser.skip_type() } else { Ok(()) }
        })
    }

    /// A dotted name, without its type parameters.
    pub fn type_path(&mut self) -> Parsed<String> {
        let mut path = self.name()?.to_string();
        while self.eat(".") {
            path.push('.');
            path.push_str(&self.name()?);
        }
        if self.eat("<") {
            self.type_parameter()?;
            while self.eat(",") {
                self.type_parameter()?;
            }
            self.closing_angle()?;
        }
        Ok(path)
    }

    fn type_parameter(&mut self) -> Parsed<()> {
        if !matches!(self.ahead(0).0, Token::Number(_) | Token::String(_)) {
            return self.skip_type();
        }
        self.advance();
        Ok(())
    }

    /// Takes one `>` off a token such as `>>` or `>=`.
    fn closing_angle(&mut self) -> Parsed<()> {
        match self.ahead(0).0 {
            Token::Operator(operator) if operator.len() > 1 && operator.starts_with('>') => {
                self.tokens[self.at].0 = Token::Operator(&operator[1..]);
                Ok(())
            }
            _ => self.expect(">"),
        }
    }

    fn argument_types(&mut self) -> Parsed<()> {
        let is_named = self.peek() == ")" || self.ahead(1).0.symbol() == ":";
        let needs_result = match is_named {
            true => self.list(")", false, Self::param).map(|_| true)?,
            false => self.list(")", false, Self::skip_type)?.len() > 1,
        };
        if needs_result && self.peek() != "->" { self.unexpected() } else { Ok(()) }
    }

    fn field_types(&mut self) -> Parsed<()> {
        while !self.eat("}") {
            if matches!(self.ahead(0).0, Token::Metadata(_)) {
                self.advance();
                self.metadata_arguments()?;
                continue;
            }
            let is_declaration = self.eat("var") || self.eat("final");
            self.name()?;
            self.expect(":")?;
            self.skip_type()?;
            if is_declaration {
                self.expect(";")?;
            } else if self.peek() != "}" {
                self.expect(",")?;
            }
        }
        Ok(())
    }
}
