use super::{MAX_DEPTH, parse_tree};
use crate::source::ast::{Ast, ExprId, ExprKind, FuncId};
use crate::source::parse;

/// The expression with parentheses around each operation.
fn grouped(ast: &Ast, expr: ExprId) -> String {
    match ast[expr].kind {
        ExprKind::Binary { op, left, right } => {
            format!("({} {op:?} {})", grouped(ast, left), grouped(ast, right))
        }
        ExprKind::Unary { op, operand } => format!("({op:?} {})", grouped(ast, operand)),
        _ => ast.code(expr).to_owned(),
    }
}

fn top_level(ast: &Ast) -> Vec<&str> {
    ast[ast[FuncId::MAIN].body].stmts.iter().map(|&stmt| ast.text(ast[stmt].span)).collect()
}

#[test]
fn spans_cover_exactly_their_code() {
    let statements = [
        "local a: number",
        "a.b[1]:c('é') { d = -(2) }",
        "x ..= `你{1}b{2}` .. `c`",
        "function t.u:v(w, ...) end",
        "if a then elseif b then else end",
        "for i = 1, 2 do end",
        "repeat until f 'x'",
        "return if a then b else c :: any",
    ];
    let ast = parse(&statements.join(" ; -- note\r\n")).unwrap();
    let top = &ast[ast[FuncId::MAIN].body].stmts;
    assert_eq!(top.iter().map(|&stmt| ast.text(ast[stmt].span)).collect::<Vec<_>>(), statements);
    assert!(ast.comments.iter().all(|&comment| ast.text(comment) == "-- note"));
    assert_eq!(ast.comments.len(), statements.len() - 1);
    let texts = ast.exprs().find_map(|expr| match &ast[expr].kind {
        ExprKind::Interpolated { texts, .. } => Some(texts.join("|")),
        _ => None,
    });
    assert_eq!(texts.unwrap(), "你|b|");
}

#[test]
fn descendants_include_nested_functions() {
    let ast = parse("z = 0 f(a, function(p) return b end)").unwrap();
    let names = ast.descendants(ast.exprs().next_back().unwrap()).map(|expr| ast.code(expr));
    assert_eq!(names.filter(|code| code.len() == 1).collect::<String>(), "fapb");
}

#[test]
fn operators_group_as_in_luau() {
    for (code, expected) in [
        ("a - b - c * d", "((a Subtract b) Subtract (c Multiply d))"),
        ("a .. b .. c + 1", "(a Concat (b Concat (c Add 1)))"),
        ("-a ^ b ^ -c", "(Negate (a Power (b Power (Negate c))))"),
        ("not a == b or c and #d < 2", "(((Not a) Equal b) Or (c And ((Length d) Less 2)))"),
        ("1e-3-.5", "(1e-3 Subtract .5)"),
        ("0xE-1", "(0xE Subtract 1)"),
        ("0xff..'a'", "(0xff Concat 'a')"),
        ("a :: number // 2", "(a :: number FloorDivide 2)"),
    ] {
        let ast = parse(&format!("x = {code}")).unwrap();
        assert_eq!(grouped(&ast, ast.exprs().next_back().unwrap()), expected);
    }
}

#[test]
fn types_and_words_that_are_no_keywords_end_where_luau_ends_them() {
    let statements = [
        "type Pair<K, V = string, T... = ...number> = { [K]: V, next: (T...) -> ...any }?",
        "export type Mode = | 'on' | 'off' | nil",
        "type Maker = <T>(first: T, ...T) -> (T) -> Box<Box<T>> & typeof(1 < 2)",
        "type function same(t) if t then return t end end",
        "local function f<T, U...>(a: T, b: m.List<T>?, ...: U...): (T, U...) end",
        "for i: number, v: { number } in t do continue end",
        "type = type(export)",
        "continue.x, t[1] = 1, 2",
        "s = `a{`b{ {1} }`}\\u{41}{'`'}--`",
        "t = { a; b = 1, [c] = d == e, }",
    ];
    let ast = parse(&statements.join("\n")).unwrap();
    assert_eq!(top_level(&ast), statements);
    assert_eq!((ast.funcs().len(), ast.comments.len()), (2, 0));
    assert_eq!(top_level(&parse("@native function f() end").unwrap()), ["function f() end"]);
}

#[test]
fn a_broken_script_keeps_the_statements_around_its_faults() {
    let text = "a(1) end b.c goto d; e(2, f = ) if g != 3 then h() end";
    let (ast, error) = parse_tree(text, text);
    assert_eq!(top_level(&ast), ["a(1)", "e(2, f", "if g != 3 then h() end"]);
    assert_eq!(error, text.find("end"));
}

#[test]
fn nesting_is_bounded() {
    let check = || {
        for piece in ["(", "{", "- ", "a..", "a+", "a.", "f(function() ", "do ", "`{"] {
            let text = format!("x = ) y = {}", piece.repeat(100_000));
            let (ast, _) = parse_tree(&text, &text);
            assert!(ast.exprs().len() + ast.stmts().len() < 4 * MAX_DEPTH, "{piece}");
        }
        assert!(parse(&"f(a.b + 1) if x then y = 2 end\n".repeat(2000)).is_ok());
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}
