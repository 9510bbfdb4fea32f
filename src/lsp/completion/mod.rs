//! Completion. A mark is put at the cursor, so that the analysis finds a name there and tells what
//! it is a member of, or which argument it is in.

mod names;
mod strings;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionItemTag, InsertTextFormat, TextEdit,
};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::cursor::Site;
use super::{hover, markdown};
use crate::catalog::{Dialect, Member};
use crate::explain::member_line;
use crate::source::tokens::{Token, TokenKind, tokens};
use crate::source::{Span, quote};

const MARK: &str = "_";

#[derive(Clone, Copy)]
pub struct Style {
    pub has_snippets: bool,
    /// The editor asks because of a character that was typed, such as a dot or a quote.
    pub is_triggered: bool,
}

/// Earlier choices win over later ones of the same name.
struct Choice {
    name: String,
    kind: Kind,
    detail: String,
    /// Deprecated or private, and so listed last.
    is_discouraged: bool,
    is_deprecated: bool,
    snippet: Option<String>,
}

impl Choice {
    fn new(name: impl Into<String>, kind: Kind, detail: impl Into<String>) -> Self {
        let (name, detail) = (name.into(), detail.into());
        Self { name, kind, detail, is_discouraged: false, is_deprecated: false, snippet: None }
    }

    fn member(member: &Member) -> Self {
        let kind = if member.is_field() { Kind::Field } else { Kind::Method };
        Self { is_discouraged: member.private, ..Self::new(member.name, kind, member_line(member)) }
    }
}

/// What can stand from `start` to the cursor.
struct Choices {
    start: usize,
    choices: Vec<Choice>,
}

pub fn complete(site: &Site, style: Style) -> Option<Vec<CompletionItem>> {
    let before: Vec<Token> = tokens(&site.text[..site.offset]).collect();
    let touching = before.last().filter(|token| token.span.end() == site.offset);
    let mark =
        touching.and_then(|token| token.text.chars().next()).filter(|c| matches!(c, '\'' | '"'));
    let found = match touching.map(|token| (token.kind, token)) {
        Some((TokenKind::Unclosed, string)) if mark.is_some() => {
            strings::complete(site, string.span.start())
        }
        Some((TokenKind::Name | TokenKind::Keyword, word)) => {
            names::complete(site, word.span.start(), &before[..before.len() - 1], style)
        }
        Some((TokenKind::Symbol, _)) | None => names::complete(site, site.offset, &before, style),
        Some(_) => None,
    }?;
    Some(items(site, found, mark, style))
}

fn items(
    site: &Site,
    Choices { start, mut choices }: Choices,
    mark: Option<char>,
    style: Style,
) -> Vec<CompletionItem> {
    let (range, mut seen) =
        (site.positions.range(Span::new(start, site.offset)), FxHashSet::default());
    choices.retain(|choice| seen.insert(choice.name.clone()));
    let item = |choice: Choice| {
        let snippet = choice.snippet.filter(|_| style.has_snippets);
        let written = mark.map_or(choice.name.clone(), |mark| {
            let literal = quote(&choice.name, mark);
            literal[1..literal.len() - 1].to_owned()
        });
        let has_page =
            matches!(choice.kind, Kind::Function | Kind::Event | Kind::Constant | Kind::Class);
        CompletionItem {
            kind: Some(choice.kind),
            tags: choice.is_deprecated.then(|| vec![CompletionItemTag::Deprecated]),
            detail: Some(choice.detail).filter(|detail| !detail.is_empty()),
            sort_text: choice.is_discouraged.then(|| format!("zz{}", choice.name)),
            insert_text_format: snippet.as_ref().map(|_| InsertTextFormat::Snippet),
            text_edit: Some(TextEdit::new(range, snippet.unwrap_or(written)).into()),
            data: has_page.then(|| json!(site.situation.script.dialect.extension())),
            label: choice.name,
            ..Default::default()
        }
    };
    choices.into_iter().map(item).collect()
}

/// Adds the catalog's page to the item that the user looks at.
pub fn resolve(mut item: CompletionItem) -> CompletionItem {
    let is_named = |dialect: &Dialect| item.data == Some(json!(dialect.extension()));
    let dialect = [Dialect::Lua, Dialect::LScript].into_iter().find(is_named);
    let page = dialect.and_then(|dialect| hover::describe(&item.label, dialect));
    item.documentation = page.map(|page| markdown(page).into());
    item
}
