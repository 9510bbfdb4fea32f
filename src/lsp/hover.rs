//! What the catalog says about the name under the cursor, or where a tag comes from.

use gen_lsp_types::Hover;

use super::cursor::{Cursor, Segment, Site};
use super::markdown;
use super::tag_sources::{TagSource, sources_of};
use crate::analysis::{Root, Ty, VarKind};
use crate::catalog::{Dialect, Meaning};
use crate::source::{Span, printable};

/// How many places a tag's hover lists.
const MAX_SOURCES: usize = 5;

pub fn hover(site: &Site) -> Option<Hover> {
    site.examine_word(|cursor| {
        let finders = [asset, tag, path_member, class_path, modifier, proxy_member, name];
        let (span, text) = finders.iter().find_map(|find| find(cursor))?;
        Some(Hover::new(markdown(text).into(), Some(cursor.range(span))))
    })
}

/// A global's page of `explain`.
pub fn describe(name: &str, dialect: Dialect) -> Option<String> {
    summary(&crate::explain::describe(name, dialect)?)
}

/// A page with its heading as code.
fn summary(page: &str) -> Option<String> {
    let (heading, rest) = page.split_once('\n')?;
    // A class's page goes on to list all of its members.
    let summary = rest.split("\n## Members").next().unwrap_or(rest);
    Some(code(heading.trim_start_matches("# ")) + summary)
}

fn code(line: &str) -> String {
    format!("```haxe\n{line}\n```\n")
}

/// A stranger's text as inline code, in which no link or picture takes effect.
fn verbatim(text: &str) -> String {
    format!("`{}`", printable(text).replace(['`', '\n'], " "))
}

type Found = Option<(Span, String)>;

fn whole(cursor: &Cursor, text: String) -> Found {
    Some((cursor.analysis.ast[cursor.expr()?].span, text))
}

fn asset(cursor: &Cursor) -> Found {
    whole(cursor, verbatim(&cursor.asset()?))
}

fn tag(cursor: &Cursor) -> Found {
    let used = cursor.mention()?;
    let line = |source: &TagSource| {
        let (name, script) =
            (verbatim(&source.mention.name.to_string()), source.script_name(cursor));
        format!(
            "- {} {name}, made on line {} of {}\n",
            source.kind(),
            source.line(cursor),
            verbatim(script)
        )
    };
    let text: String = sources_of(cursor, used).iter().take(MAX_SOURCES).map(line).collect();
    (!text.is_empty()).then_some((used.span, text))
}

fn member(owner: Ty, name: &str, span: Span) -> Found {
    let (member, _) = owner.member(name)?;
    Some((
        span,
        format!("{}\nA member of `{}`.", code(&crate::explain::member_line(member)), member.owner),
    ))
}

fn path_member(cursor: &Cursor) -> Found {
    match cursor.segment()? {
        Segment::Later(owner, name, span) => member(owner, name, span),
        Segment::First(access) => {
            let step = access.steps.first().filter(|_| access.root == Root::Game)?;
            member(step.owner, step.name()?, step.span)
        }
    }
}

fn class_path(cursor: &Cursor) -> Found {
    let path = cursor.string().filter(|_| cursor.meaning() == Some(Meaning::Class))?;
    whole(cursor, describe(crate::catalog::class(path)?.path, cursor.analysis.dialect)?)
}

fn modifier(cursor: &Cursor) -> Found {
    let name = cursor.string().filter(|_| cursor.meaning() == Some(Meaning::Modifier))?;
    whole(cursor, summary(&crate::explain::modifier_page(name)?)?)
}

fn proxy_member(cursor: &Cursor) -> Found {
    let (analysis, (object, name)) = (cursor.analysis, cursor.field()?);
    member(analysis.engine_type(object), analysis.ast.text(name), name)
}

/// One of the engine's globals or callbacks, or a variable that holds an engine object.
fn name(cursor: &Cursor) -> Found {
    let (analysis, expr) = (cursor.analysis, cursor.expr()?);
    let variable = analysis.scopes.variable_of(expr)?;
    let is_engines = analysis.scopes.outside_name(expr).is_some()
        || (variable.kind == VarKind::Global && crate::catalog::callback(variable.name).is_some());
    let page = is_engines.then(|| describe(variable.name, analysis.dialect)).flatten();
    let typed = || match analysis.engine_type(expr) {
        Ty::Object(class, _) => Some(code(&format!("{}: {}", variable.name, class.path))),
        Ty::Class(class) => describe(class.path, analysis.dialect),
        _ => None,
    };
    whole(cursor, page.or_else(typed)?)
}
