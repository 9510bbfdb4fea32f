use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Dialect, Expr, ExprKind, parse, parse_as};

/// The code with each operator's operands in brackets.
fn bracketed(code: &str) -> String {
    fn show(expr: &Expr, code: &str) -> String {
        let parts: Vec<_> = expr.children().iter().map(|child| show(child, code)).collect();
        match &expr.kind {
            ExprKind::Binary(operator, ..) => format!("[{}]", parts.join(&format!(" {operator} "))),
            ExprKind::Prefix(operator, _) => format!("[{operator}{}]", parts[0]),
            ExprKind::Ternary(..) => format!("[{} ? {} : {}]", parts[0], parts[1], parts[2]),
            ExprKind::Block(_) => parts.join("; "),
            ExprKind::Number(number) => number.to_string(),
            _ => code[expr.span.range()].to_owned(),
        }
    }
    show(&parse(code).unwrap(), code)
}

#[test]
fn operators_bind_as_in_hscript() {
    assert_eq!(bracketed("a - b - c * d % e"), "[[a - b] - [c * [d % e]]]");
    assert_eq!(bracketed("a = b = !c && -d.x < f(1)"), "[a = [b = [[!c] && [[-d.x] < f(1)]]]]");
    assert_eq!(bracketed("x += a & 1 == 0 ? -1 : 2"), "[x += [[[a & 1] == 0] ? -1 : 2]]");
    assert_eq!(bracketed("0...n + 1"), "[0 ... [n + 1]]");
}

#[test]
fn numbers_are_read_as_haxe_reads_them() {
    assert_eq!(
        bracketed("0xFFFF0000; .5; 2.; 15e-1; 4294967296"),
        "-65536; 0.5; 2; 1.5; 4294967296"
    );
}

#[test]
fn no_preprocessor_flag_is_set() {
    assert_eq!(bracketed("#if desktop a; #elseif (!sys && !web) b; #else c; #end d"), "b; d");
}

#[test]
fn accepts_what_the_engine_accepts() {
    for code in [
        "",
        "var a:Array<Array<Int>>=[], b = [1, 2,], c; // note",
        "if (a) b(); else if (c) { d(); } else e()",
        "function f(?a:Int, b = 2):Void->Int { return; } f(1)",
        "tween(a, {x: 1,}, 1, {onComplete: function(t:FlxTween) { a.kill(); }});",
        "f(() -> 1, x -> x, (x:Int) -> x, (x, y:Float) -> { x + y; });",
        "switch (a) { case 1, 2: b(); c(); case 'x': default: d(); }",
        "for (k => v in new haxe.ds.StringMap<Int>()) try { a?.b.c(); } catch (e:Dynamic) {}",
        "var f:(a:Int, b:{x:Int, y:Int})->Void = cast g; do i++ while (i < 3);",
    ] {
        assert_eq!(parse(code).err(), None, "{code}");
    }
}

#[test]
fn rejects_what_the_engine_rejects() {
    for (code, message) in [
        ("import flixel.FlxG;", "EUnexpected(flixel)"),
        ("a = 1\nb = 2", "EUnexpected(b)"),
        ("if (a) { b() }", "EUnexpected(})"),
        ("a();;", "EUnexpected(;)"),
        ("f(1,);", "EUnexpected())"),
        ("try { a(); } catch (e) {}", "EUnexpected())"),
        ("cast(a, Note).x = 1;", "EUnexpected())"),
        ("a = {'scale.x': 1};", "EUnexpected(:)"),
        ("@:privateAccess a.b;", "EUnexpected(@:privateAccess)"),
        ("'a' .. b", "EInvalidChar(32)"),
        ("'\\d'", "EInvalidChar(100)"),
        ("'open", "EUnterminatedString"),
        ("/* open", "EUnterminatedComment"),
        ("#if sys a;", "EInvalidPreprocessor(Unclosed)"),
    ] {
        assert_eq!(parse(code).unwrap_err().message, message, "{code}");
    }
}

#[test]
fn the_parser_switches_widen_the_language() {
    let code = "@:keep a = {'b': '\\u0041'};";
    assert!(parse_as(code, Dialect { json: true, metadata: true, types: false }).is_ok());
    assert!(parse_as("var a:Int;", Dialect::default()).is_err());
}

#[test]
fn deep_nesting_is_refused() {
    let check = || {
        for piece in
            ["(", "[", "{", "-", "a+", "a.", "a?.", "x->", "if(a)", "(a:", "#if !", "a in "]
        {
            let code = piece.repeat(20_000).replace("!#if ", "!") + "a";
            assert!(parse(&code).is_err(), "{piece}");
        }
        assert!(parse(&("a+".repeat(300) + "a")).is_ok());
    };
    // Without optimisation, the allowed depth needs more stack than a test's thread has.
    std::thread::Builder::new().stack_size(100 << 20).spawn(check).unwrap().join().unwrap();
}

const PIECES: &str = "( ) [ ] { } , ; : . ?. ? -> => = + - ++ < >> ... a b 1 1. 0x 'é' \" \\ é @ #if #else #end \
    var if else for in while do function return new try catch switch case default cast /* //";

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_a_tree_or_an_error_inside_it(
        pieces in prop::collection::vec(
            (prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()), " ?"), 0..12)
    ) {
        let code: String = pieces.iter().flat_map(|(piece, gap)| [*piece, gap]).collect();
        let span = parse(&code).map_or_else(|error| error.span, |tree| tree.span);
        prop_assert!(code.get(span.range()).is_some());
    }
}
