use crate::check::context::{Context, Findings};
use crate::source::ast::ExprKind;
use crate::source::{Edit, Safety};

rule! {
    /// Something that is added to `foreground`.
    ///
    /// A `.lscript` is given this group, but the engine never puts it on screen. `game:add(sprite)`
    /// draws a sprite in front of everything that exists so far.
    "hidden-foreground": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    let Some(group) = cx
        .scopes
        .global("foreground")
        .filter(|group| group.reads.iter().all(|&read| cx.injected(read).is_some()))
    else {
        return;
    };
    let fields = group.reads.iter().map(|&read| match cx.ast[cx.ast[read].parent?].kind {
        ExprKind::Field { name, .. } => Some((read, cx.ast.text(name))),
        _ => None,
    });
    // Any other use may put the group itself on screen.
    let Some(fields) = fields.collect::<Option<Vec<_>>>() else { return };
    for (read, method) in
        fields.into_iter().filter(|(_, method)| matches!(*method, "add" | "insert"))
    {
        let edits =
            (method == "add").then(|| Edit::replace(cx.span(read), "game")).into_iter().collect();
        out.add(cx.span(read), "`foreground` is never drawn, so this stays invisible")
            .help("use `game:add(...)`")
            .fix(Safety::Safe, "`foreground` becomes `game`, so the object is drawn", edits);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn a_script_can_add_the_group_itself() {
        expect("data/a/a.lscript", "foreground:add(game.dad) game:add(foreground)");
        expect("data/a/a.lscript", "foreground:insert(0, game.dad) -- expect: hidden-foreground");
    }
}
