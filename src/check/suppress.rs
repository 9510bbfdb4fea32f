//! `-- lscriptc: ignore[rule]` and `-- lscriptc: ignore-file[rule]`.

use rustc_hash::FxHashSet;

use crate::source::ast::Ast;
use crate::source::{Diagnostic, LineIndex, Span};

pub struct Directive<'a> {
    pub comment: Span,
    pub whole_file: bool,
    /// `None` if the comment does not follow the form.
    pub rules: Option<Vec<&'a str>>,
}

pub fn directives(ast: &Ast) -> impl Iterator<Item = Directive<'_>> {
    ast.comments.iter().filter_map(|&comment| {
        let (before, request) = ast.text(comment).split_once("lscriptc:")?;
        let request = request.trim_start().strip_prefix("ignore")?;
        let list = request
            .trim_start_matches("-file")
            .trim_start()
            .strip_prefix('[')
            .and_then(|list| list.split_once(']'));
        let rules = list.map(|(list, _)| list.split(',').map(str::trim).collect());
        before.trim_end().ends_with(['-', '[']).then_some(Directive {
            comment,
            whole_file: request.starts_with("-file"),
            rules,
        })
    })
}

/// A comment after code covers its own line. One on a line of its own covers the next line of code.
pub fn apply(ast: &Ast, findings: &mut Vec<Diagnostic>) {
    let directives: Vec<_> = directives(ast).collect();
    if directives.is_empty() {
        return;
    }
    let lines = LineIndex::new(&ast.source);
    let mut ignored = FxHashSet::default();
    let mut below = None;
    for directive in directives.into_iter().rev() {
        let (start, own) = (directive.comment.start(), lines.line(directive.comment.start()));
        let stands_alone = ast.source[lines.line_span(own).start()..start].trim().is_empty();
        let next = lines.line(directive.comment.end()) + 1;
        let target = below.filter(|&(line, _)| line == next).map_or(next, |(_, target)| target);
        below = stands_alone.then_some((own, target));
        for rule in directive.rules.into_iter().flatten() {
            ignored.insert((rule, (!directive.whole_file).then_some(own)));
            ignored.extend(stands_alone.then_some((rule, Some(target))));
        }
    }
    let is_ignored = |finding: &Diagnostic, line| ignored.contains(&(finding.rule, line));
    findings.retain(|finding| {
        !is_ignored(finding, None) && !is_ignored(finding, Some(lines.line(finding.span.start())))
    });
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn a_comment_covers_its_line_the_next_or_the_file() {
        expect(
            "scripts/a.lua",
            "
            -- lscriptc: ignore-file[deprecated]
            musicFadeIn(1)
            one() -- lscriptc: ignore[undefined-global] set by a fork
            two() -- expect: undefined-global
            -- lscriptc: ignore[wrong-dialect, undefined-global]
            -- lscriptc: ignore[unknown-tag]
            three()
            four('-- lscriptc: ignore[undefined-global]') -- expect: undefined-global
        ",
        );
    }
}
