use crate::analysis::{Form, Key, Step, Ty, Types, Usage};
use crate::check::context::{Context, Findings};
use crate::source::ast::{ExprId, ExprKind, StmtKind, UnaryOp};
use crate::source::{Edit, Safety};

rule! {
    /// A proxy that is used as if it were a Lua table or a Haxe collection.
    ///
    /// A proxy is an empty table that forwards reads and writes, so `ipairs`, `pairs` and
    /// `table.*` find nothing in it.
    ///
    /// | Kind | Write |
    /// |---|---|
    /// | Array | `for i = 1, #array do`, `array[i]`, `array:push(value)` |
    /// | Group | `group.members[i]`, `#group.members` |
    /// | Map | `map.key`, `map[key] = value` |
    "proxy-collection": Error
}

fn check(cx: &Context, out: &mut Findings) {
    for expr in cx
        .ast
        .exprs()
        .filter(|&expr| cx.engine_type(expr).is_proxy() && cx.types(expr).is(Types::PROXY))
    {
        check_use(cx, out, expr);
    }
    for access in &cx.accesses {
        let is_suspect = |step: &&Step| step.owner.is_group() || matches!(step.owner, Ty::Map(_));
        for step in access.steps.iter().filter(|step| access.form != Form::Path && is_suspect(step))
        {
            check_step(
                cx,
                out,
                step,
                matches!(access.usage, Usage::Call(_)) && step.expr == Some(access.expr),
            );
        }
    }
}

fn walking_advice(cx: &Context, proxy: ExprId) -> String {
    let code = cx.show(proxy);
    match cx.engine_type(proxy) {
        Ty::Array(_) => format!(
            "walk it with `for i = 1, #{code} do`, and change it with its own methods, such as `push`"
        ),
        ty if ty.is_group() => format!("walk it with `for i = 1, #{code}.members do`"),
        Ty::Map(_) => "a map cannot be walked; keep its keys in a Lua table".into(),
        _ => "read its fields by name".into(),
    }
}

fn check_use(cx: &Context, out: &mut Findings, proxy: ExprId) {
    let (ast, ty) = (cx.ast, cx.engine_type(proxy));
    let user = match ast[proxy].parent.map(|parent| &ast[parent].kind) {
        Some(ExprKind::Unary { op: UnaryOp::Length, .. }) if !matches!(ty, Ty::Array(_)) => {
            let finding = out.add(
                cx.span(proxy),
                format!("`#{}` is always 0: only an array proxy has a length", cx.show(proxy)),
            );
            finding.help(walking_advice(cx, proxy));
            let edits = ty
                .is_group()
                .then(|| Edit::insert(cx.span(proxy).end(), ".members"))
                .into_iter()
                .collect();
            finding.fix(Safety::Safe, "`.members` is added, so the length is the group's", edits);
            return;
        }
        Some(ExprKind::Call { callee, args, .. }) if args.first() == Some(&proxy) => {
            let library = cx.scopes.outside_name(ast.object_of(*callee).unwrap_or(*callee));
            let is_own = matches!(ast[*callee].kind, ExprKind::Field { name, .. } if cx.scopes.writes_field(ast.text(name)));
            if is_own || !matches!(library, Some("ipairs" | "pairs" | "next" | "unpack" | "table"))
            {
                return;
            }
            format!("`{}`", cx.show(*callee))
        }
        None if matches!(&ast[ast[proxy].stmt].kind, StmtKind::GenericFor { values, .. } if values[..] == [proxy]) => {
            "a `for ... in` loop".into()
        }
        _ => return,
    };
    out.add(
        cx.span(proxy),
        format!("{user} sees none of the elements of the proxy `{}`", cx.show(proxy)),
    )
    .help(walking_advice(cx, proxy));
}

fn check_step(cx: &Context, out: &mut Findings, step: &Step, is_called: bool) {
    let Some(owner) = step.expr.and_then(|expr| cx.ast.object_of(expr)) else { return };
    // A helper for both arrays and groups asks which it has.
    if cx.is_guarded_by(owner, |part| {
        cx.ast.object_of(part).is_some_and(|object| cx.ast.code(object) == cx.ast.code(owner))
            && cx.ast.code(part).ends_with(".members")
            && cx.is_tested(part)
    }) {
        return;
    }
    match (&step.key, step.owner) {
        (Key::Computed(Some(key)), group)
            if group.is_group() && cx.types(*key).is(Types::NUMBER) =>
        {
            out.add(
                step.span,
                format!("a group cannot be indexed, so `{}[...]` is nil", cx.show(owner)),
            )
            .help(format!("write `{}.members[...]`, which counts from 1", cx.show(owner)))
            .fix(
                Safety::Unsafe,
                "`.members` is added, so the index finds an element",
                vec![Edit::insert(cx.span(owner).end(), ".members")],
            );
        }
        (Key::Name(method), Ty::Map(_))
            if is_called
                && matches!(
                    &method[..],
                    "get" | "set" | "exists" | "remove" | "keys" | "clear"
                ) =>
        {
            let map = cx.show(owner);
            out.add(step.span, format!("a map proxy has no methods, so calling `{method}` stops the script with an error"))
                .help(format!("read `{map}[key]` and write `{map}[key] = value`; to delete, call `Reflect.field({map}, 'remove')(key)`"));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn a_proxy_may_be_an_element_of_a_table_but_is_none() {
        expect(
            "data/a/a.lscript",
            "
            local list = {}
            table.insert(list, game.dad)
            table.insert(game.unspawnNotes, list[1]) -- expect: proxy-collection `push`
            for _ in game.notes do end -- expect: proxy-collection .members
            print(global:get('a')) -- expect: proxy-collection no methods
            print(global.get, #game.notes.members)
            local function first(list) if not list.members then return list[1] end end
            first(game.notes)
        ",
        );
    }
}
