use crate::catalog;
use crate::check::files::inventory::Kind;
use crate::check::files::places::Place;
use crate::check::files::{Findings, Inventory};
use crate::check::suggest::nearest;
use crate::hscript::{self, Expr, ExprKind, Import};
use crate::project::File;
use crate::source::{Edit, Safety, Span, clip};

rule! {
    /// An `.hx` script with a syntax error, or with a class, field or callback of Psych 0.7 or 1.0.
    ///
    /// Parker runs these files with HScript Iris. After a syntax error it shows a message box, and runs
    /// none of the file. `--fix` corrects the package of an `import`, and drops the `data` from
    /// `ClientPrefs.data`.
    "hscript-file": Warning | Note
}

/// The packages that Psych has and Parker arranges otherwise.
const PSYCH_PACKAGES: [&str; 8] =
    ["backend", "objects", "states", "substates", "psychlua", "shaders", "cutscenes", "options"];

fn check(inventory: &Inventory, out: &mut Findings) {
    for file in inventory.of_kind(Kind::HScript).map(|used| &used.file) {
        let source = inventory.source(file);
        if let Some(Err(error)) = source.text.is_empty().then(|| file.read_script()) {
            out.add(file, &Place::Start, format!("this script is not checked: {}", error.cause))
                .help("split a large script, or keep its data in a file of its own");
        }
        match hscript::parse_file(&source.text) {
            Ok((imports, body)) => {
                imports.iter().for_each(|import| check_import(out, file, import));
                let has_own_game = body
                    .children()
                    .iter()
                    .any(|it| matches!(&it.kind, ExprKind::Var(name, _) if &**name == "game"));
                check_preferences(out, file, &body);
                check_names(out, file, &body, has_own_game, &mut Vec::new());
            }
            Err(error) => {
                let word = source.text[..error.span.start()].split_whitespace().next_back();
                let help = match word {
                    Some("public" | "private" | "static" | "override") => {
                        "Parker's HScript has no `public`, `private`, `static` or `override`; remove the word"
                    }
                    Some("class") => {
                        "Parker's HScript has no classes; write the functions and variables at the top of the file"
                    }
                    _ => "look for a missing `;`, `,` or bracket just before this place",
                };
                let message = format!("none of this script runs: {}", clip(&error.message, 100));
                out.add(file, &Place::Span(error.span), message).help(help);
            }
        }
    }
}

fn check_import(out: &mut Findings, file: &File, Import { path, span }: &Import) {
    let package = path.split('.').next().unwrap_or(path);
    if !PSYCH_PACKAGES.contains(&package) || path.ends_with('*') || catalog::may_resolve(path) {
        return;
    }
    let finding = out.add(
        file,
        &Place::Span(*span),
        format!("Parker has no class `{path}`, so the import fails"),
    );
    match (catalog::parker_class_for(path), catalog::newer_name(path)) {
        (Some(own), _) => {
            let summary = format!("`{path}` becomes `{own}`");
            finding.help(format!("write `{own}`")).fix(
                Safety::Safe,
                summary,
                [Edit::replace(*span, own)],
            )
        }
        (None, Some(newer)) => finding.help(newer.parker_equivalent),
        (None, None) => finding.help("remove the import and the code that uses it"),
    };
}

fn is_name(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(own) if &**own == name)
}

/// One finding, and one fix, for all of a file's `ClientPrefs.data`.
fn check_preferences(out: &mut Findings, file: &File, body: &Expr) {
    let (mut pending, mut spans) = (vec![body], std::collections::BTreeSet::new());
    while let Some(expr) = pending.pop() {
        if let ExprKind::Field(owner, field) = &expr.kind
            && is_name(owner, "ClientPrefs")
            && &**field == "data"
        {
            spans.insert(Span::new(owner.span.end(), expr.span.end()));
        }
        pending.extend(expr.children());
    }
    if let Some(&first) = spans.first() {
        out.add(file, &Place::Span(first), "`ClientPrefs.data` is from Psych 0.7, and is null on Parker")
            .help("leave out `.data` all through this file: the preferences are fields of `ClientPrefs` itself")
            .fix(Safety::Safe, "`ClientPrefs.data` becomes `ClientPrefs`", spans.into_iter().map(Edit::delete));
    }
}

/// `told` holds the names that have a finding, since each is told once in a file.
fn check_names<'e>(
    out: &mut Findings,
    file: &File,
    expr: &'e Expr,
    has_own_game: bool,
    told: &mut Vec<&'e str>,
) {
    let last = |name: &str| Span::new(expr.span.end().saturating_sub(name.len()), expr.span.end());
    match &expr.kind {
        ExprKind::Field(owner, field)
            if is_name(owner, "game") && !has_own_game && !told.contains(&&**field) =>
        {
            let game = catalog::class("states.game.PlayState");
            if let Some(game) = game.filter(|it| it.member(field).is_none()) {
                told.push(field);
                let near = nearest(field, game.instance_members().map(|member| member.name));
                let help = match near {
                    _ if game.static_member(field).is_some() => format!("write `PlayState.{field}`"),
                    _ if &**field == "triggerEvent" => "write `triggerEventNote`, with three arguments".into(),
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "it may be from newer Psych; `lscriptc explain PlayState` lists Parker's fields".into(),
                };
                out.add(
                    file,
                    &Place::Span(last(field)),
                    format!("Parker's `game` has no `{field}`"),
                )
                .help(help);
            }
        }
        ExprKind::Function(function) => {
            if let Some(newer) = function
                .name
                .as_deref()
                .and_then(catalog::newer_name)
                .filter(|it| it.kind == "callback")
            {
                let head = Span::new(expr.span.start(), function.body.span.start());
                let message = format!(
                    "`{}` is a callback of Psych {}, and Parker never calls it",
                    newer.name, newer.since
                );
                out.add(file, &Place::Span(head), message).help(newer.parker_equivalent);
            }
        }
        _ => {}
    }
    expr.children().into_iter().for_each(|child| check_names(out, file, child, has_own_game, told));
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn iris_takes_more_than_plain_hscript() {
        let script = b"package; import flixel.FlxG as G; using StringTools; enum A { B; C(d:Int); }
            typedef E = { var f:Int; } final g = h ?? {'i': 1}; g ??= 2; @:keep function j() { switch (g) { case k if (k > 1): } }";
        expect(&[("scripts/a.hx", script)], Playable, &[]);
        expect(
            &[("scripts/a.hx", b"var a = 1\nvar b;")],
            Playable,
            &["warning[hscript-file] at var"],
        );
    }

    #[test]
    fn newer_names_are_ported_or_told() {
        let script = b"import objects.Character; var a = ClientPrefs.data.downScroll;";
        assert_eq!(
            fixed(&[("data/a/a.hx", script)], "data/a/a.hx"),
            "import obj.Character; var a = ClientPrefs.downScroll;"
        );
        let script =
            b"function goodNoteHitPre(note) { game.uiGroup.add(game.dad); game.uiGroup.x = 1; }";
        expect(&[("scripts/a.hx", script)], Playable, &["never calls it", "at uiGroup"]);
    }
}
