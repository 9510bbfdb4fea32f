use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{add_library, shared};
use crate::host::{Host, Options};
use crate::project::{Mod, Overlay};

/// A host with no song, whose mod `m` holds `files`.
pub fn host_with(files: &[(&str, &str)]) -> Rc<Host> {
    let mut overlay = Overlay::default();
    files.iter().for_each(|(path, text)| overlay.write(path, *text));
    let host =
        Host::new(Mod::in_memory("m").files().with_overlay(&overlay), Options::default(), None);
    add_library(&host, "Type", "").unwrap();
    host
}

/// The text of the code's result, or of its exception after a `!`.
pub fn evaluate_in(host: &Host, code: &str) -> String {
    host.budget.renew();
    let result = shared::execute(host, &host.shared_interpreter().unwrap(), &code.into());
    result.map_or_else(|thrown| format!("!{thrown}"), |value| value.to_string())
}

/// Runs each piece of code in turn, in one interpreter.
#[track_caller]
fn assert_results(cases: &[(&str, &str)]) {
    let host = host_with(&[]);
    for (code, expected) in cases {
        assert_eq!(evaluate_in(&host, code), *expected, "{code}");
    }
}

#[test]
fn operators_work_on_dynamic_values() {
    assert_results(&[
        (
            "[1 + 2 * 3, 7 / 2, -7 % 3, 1 << 31, -1 >>> 28, ~0, 6 & 3 | 8]",
            "[7,3.5,-1,-2147483648,15,-1,10]",
        ),
        ("1 + 2 + 'a' + 1 + null + true", "3a1nulltrue"),
        (
            "['a' < 'b', 2 >= 2, null == 0, null < 1, '1' == 1, '1' != 1]",
            "[true,true,false,false,false,false]",
        ),
        ("var n = 1; var o = {a: [5]}; o.a[0] *= 2; [n++, ++n, n--, n, o.a[0]]", "[1,3,3,2,10]"),
        ("var n = 2; '$n ${n}'", "$n ${n}"),
        ("var o = null; [o?.a.b, {a: 1}?.a]", "[null,1]"),
    ]);
}

#[test]
fn only_true_is_true() {
    assert_results(&[(
        "[for (v in [true, 1, 2, 'a', {}, null]) if (v) 'y' else 'n'].join('')",
        "yynnnn",
    )]);
}

#[test]
fn loops_and_branches_give_values() {
    assert_results(&[
        ("var s = 0; for (i in 0...9) { if (i == 1) continue; if (i == 4) break; s += i; } s", "5"),
        ("var i = 5; do i++ while (i < 3); while (i < 8) i++; i", "8"),
        ("[for (k => v in [2 => 'b', 3 => 'c']) k + 1 + v]", "[3b,4c]"),
        ("[for (i => v in ['x', 'y']) v + i]", "[x0,y1]"),
        ("switch (2) { case 1: 'a'; case 2, 3: 'b'; default: 'c'; }", "b"),
        ("for (i in 0...3) if (i == 2) return i; 9", "2"),
        ("var a = [1]; a[3] = 4; a[-1] = 0; a", "[1,null,null,4]"),
        ("for (x in 5) {}", "!EInvalidIterator(5)"),
        ("break;", "!Invalid break"),
    ]);
}

#[test]
fn globals_outlive_a_run_and_locals_do_not() {
    assert_results(&[
        ("var a = 1; b = 2; function f() { function g() {} return a + b; } f()", "3"),
        ("b = 5; f()", "6"),
        ("a", "!EUnknownVariable(a)"),
        ("g", "!EUnknownVariable(g)"),
    ]);
}

#[test]
fn closures_share_the_variables_declared_before_them() {
    assert_results(&[
        ("var n = 0; var up = () -> ++n; up(); up(); n", "2"),
        ("var f = () -> late; var late = 1; f()", "!EUnknownVariable(late)"),
        ("[for (i in 0...3) () -> i].map(f -> f())", "[0,1,2]"),
        (
            "function outer() { function f(n) return n < 2 ? 1 : n * f(n - 1); return f(5); } outer()",
            "120",
        ),
        ("function f(?a, b) return [a, b]; [f(1), f(1, 2), f(1, 2, 3)]", "[[null,1],[1,2],[1,2]]"),
        (
            "function f(a = 1) {} f()",
            "!ECustom(Invalid number of parameters. Got 0, required 1 for function 'f')",
        ),
    ]);
}

#[test]
fn exceptions_are_caught_or_end_the_run() {
    assert_results(&[
        ("try throw {code: 7} catch (e:Dynamic) e.code", "7"),
        ("try null.x catch (e:String) 'caught ' + e", "caught EInvalidAccess(x)"),
        ("ran = 1; new FlxSprite().nope = 1; ran = 2;", "!Invalid field:nope"),
        ("ran = 3;\nran = ;", "!EUnexpected(;) (in line 2 of the Haxe code, none of which runs)"),
        ("ran", "1"),
    ]);
}

#[test]
fn classes_come_from_presets_paths_and_libraries() {
    assert_results(&[
        (
            "var s = new FlxSprite(3, 4); s.color = 0xFFFF0000; s.alpha = 2; [s.y, s.color, s.alpha]",
            "[4,-65536,1]",
        ),
        ("new flixel.text.FlxText(0, 0, 0, 'hi') is FlxSprite", "true"),
        ("new FlxText()", "!EUnknownVariable(FlxText)"),
        ("Math.PI", "!EUnknownVariable(Math)"),
    ]);
    let host = host_with(&[]);
    add_library(&host, "ClientPrefs", "").unwrap();
    assert_eq!(evaluate_in(&host, "ClientPrefs.downScroll"), "!EInvalidAccess(downScroll)");
    assert!(host.log.messages.borrow()[0].text.ends_with("it is backend.ClientPrefs here"));
}

#[test]
fn runaway_code_is_stopped_and_cannot_catch_that() {
    let check = || {
        let host = host_with(&[]);
        for (code, reason) in [
            ("while (true) try { while (true) {} } catch (e:Dynamic) {}", "loop forever"),
            ("function f() return f(); f()", "Stack Overflow"),
            ("var s = 'x'; while (true) s += s;", "memory"),
            ("var a = [0]; while (true) a = a.concat(a);", "memory"),
            ("[][2000000000] = 1;", "memory"),
            (
                "var f = null; for (i in 0...200000) { var g = f; f = () -> g; } throw 'freed';",
                "freed",
            ),
        ] {
            let result = evaluate_in(&host, code);
            assert!(result.starts_with('!') && result.contains(reason), "{code}: {result}");
        }
    };
    std::thread::Builder::new().stack_size(16 << 20).spawn(check).unwrap().join().unwrap();
}

fn program() -> impl Strategy<Value = String> {
    let leaves =
        "a b null true 0 -1 2.5 0x80000000 1e300 'é' '' [] {} [1=>2] Type FlxEase break continue";
    let forms = [
        "(A + B)",
        "(A % B)",
        "(A >>> B)",
        "(A < B)",
        "(A is B)",
        "(A && B)",
        "(a = A)",
        "(b[A] = B)",
        "(A)[B]",
        "(A).length",
        "(A).x++",
        "(A)(B)",
        "(A).push(B)",
        "(A).substr(B)",
        "[A, B]",
        "[A => B]",
        "({x: A})",
        "(b -> A)",
        "({ var a = A; B; })",
        "(if (A) B)",
        "(for (b in A) B)",
        "(for (a => b in A) B)",
        "(0...3)",
        "(try A catch (a:Dynamic) B)",
        "(throw A)",
        "(return A)",
        "(switch (A) { case B: 1; })",
        "(new FlxSprite(A))",
    ];
    let leaf = prop::sample::select(leaves.split(' ').map(String::from).collect::<Vec<_>>());
    leaf.prop_recursive(5, 32, 2, move |inner| {
        (prop::sample::select(forms.to_vec()), inner.clone(), inner).prop_map(|(form, a, b)| {
            form.replace('A', &format!("({a})")).replace('B', &format!("({b})"))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_program_ends_the_same_way_twice(program in program()) {
        let code = format!("a = 'text'; b = [1, 2]; {program};");
        prop_assert!(crate::hscript::parse(&code).is_ok());
        prop_assert_eq!(evaluate_in(&host_with(&[]), &code), evaluate_in(&host_with(&[]), &code));
    }
}
