use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::catalog::Moment;
use crate::source::ast::{ExprId, ExprKind};
use crate::source::parse;

/// Analyses a stage script, and hands over the argument of its last `probe(...)`.
fn probe<T>(dialect: Dialect, text: &str, ask: impl FnOnce(&Analysis, ExprId) -> T) -> T {
    let ast = parse(text).unwrap();
    let call = ast.exprs().rfind(|&expr| ast.code(expr).starts_with("probe(")).unwrap();
    ask(&Analysis::new(&ast, dialect, &Role::Stage("pier".into())), ast.args(call)[0])
}

fn strings(text: &str) -> String {
    let patterns = probe(Dialect::Lua, text, |analysis, expr| analysis.patterns(expr));
    patterns.iter().map(Pattern::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_local_is_not_visible_in_its_own_value() {
    let is_global =
        |text| probe(Dialect::Lua, text, |a, expr| a.scopes.outside_name(expr).is_some());
    assert!(is_global("local x = probe(x)"));
    assert!(is_global("do local x end probe(x)"));
    assert!(!is_global("local function x() probe(x) end"));
    assert!(!is_global("repeat local x until probe(x)"));
    assert!(!is_global("probe(x) _G.x = 1"));
}

#[test]
fn strings_are_followed_through_parameters_loops_and_tables() {
    assert_eq!(strings("function f(tag) probe(tag .. '.x') end f('a') f('b')"), "a.x b.x");
    assert_eq!(strings("for i = 1, 3 do probe(`post{i}`) end"), "post*");
    assert_eq!(strings("for _, row in ipairs({{'a', 1}, {'b', 2}}) do probe(row[1]) end"), "a b");
    assert_eq!(strings("local t = {'a'} table.insert(t, 'b') probe(t[n])"), "*");
    assert_eq!(strings("function onEvent(name) probe('on' .. name) end"), "on*");
}

#[test]
fn constants_fold_through_unchanged_locals() {
    let number = |text| probe(Dialect::Lua, text, |a, expr| a.constant_number(expr));
    assert_eq!(number("local n = 2 ^ 3 probe(-n + 1)"), Some(-7.0));
    assert_eq!(number("local n = 1 n += 1 probe(n)"), None);
}

#[test]
fn both_dialects_give_the_same_access() {
    for (dialect, text) in [
        (Dialect::Lua, "setProperty('dad.scale.x', 1) probe(0)"),
        (Dialect::Lua, "this.dad.scale.x = 1 probe(0)"),
        (Dialect::LScript, "dad.scale.x = 1 probe(0)"),
    ] {
        probe(dialect, text, |analysis, _| {
            let [access] = &analysis.accesses[..] else { panic!("{text}") };
            let steps: Vec<_> =
                access.steps.iter().map(|s| (analysis.ast.text(s.span), s.may_be_nil)).collect();
            assert_eq!(steps, [("dad", true), ("scale", false), ("x", false)]);
            assert_eq!((&access.root, access.ty()), (&Root::Game, Ty::Float));
            assert!(matches!(access.usage, Usage::Write(_)));
        });
    }
}

#[test]
fn types_flow_through_helpers_and_callbacks() {
    let text =
        "local function fade(n) probe(n.prevNote) end function goodNoteHit(note) fade(note) end";
    assert!(probe(Dialect::LScript, text, |a, expr| a.engine_type(expr).is_a("obj.Note")));
    let types = |text| probe(Dialect::Lua, text, |a, expr| a.types(expr));
    assert_eq!(types("probe(getPropertyFromGroup('notes', 0, 'x'))"), Types::NUMBER);
    assert_eq!(
        types("function onEvent(_, v) probe(v == '' and 1 or v) end"),
        Types::NUMBER | Types::STRING
    );
}

#[test]
fn a_helper_runs_when_its_callers_do() {
    let moments = |text| probe(Dialect::Lua, text, |a, expr| a.moments(expr));
    assert_eq!(
        moments("function f() probe(0) end function onCreate() f() end"),
        (Moment::Scenery, Moment::Scenery)
    );
    assert_eq!(
        moments("function f() probe(0) end f() function onUpdate() f() end").1,
        Moment::Complete
    );
}

#[test]
fn the_summary_lists_tags() {
    let text =
        "makeLuaSprite('a.b') addLuaSprite('c') function onTimerCompleted(t) probe(t == 'd') end";
    let mentions = probe(Dialect::Lua, text, |a, _| a.summary.mentions.clone());
    let found: Vec<_> =
        mentions.iter().map(|m| format!("{:?} {:?} {}", m.act, m.namespace, m.name)).collect();
    assert_eq!(
        found,
        ["Make Sprite ab", "Make Function onTimerCompleted", "Listen Timer d", "Show Object c"]
    );
}

const ANY_TOKENS: &str = concat!(
    "((function|local|if|then|else|elseif|end|for|in|do|while|repeat|until|return|type|continue|",
    r#"a|setProperty|1|'é.x'|\.\.|\+=|::|--|[-(){}\[\],;:.=<>`'@\\\n]) ?){0,30}"#
);

proptest::proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_a_sound_tree(text in ANY_TOKENS) {
        let (ast, error) = crate::source::parse_tolerant(&text);
        let analysis = Analysis::new(&ast, Dialect::Lua, &Role::Global);
        for expr in ast.exprs() {
            assert!(ast[expr].parent.is_none_or(|up| ast[up].span.contains(ast[expr].span)));
            assert!(ast[ast[expr].stmt].span.contains(ast[expr].span));
            let is_variable = matches!(ast[expr].kind, ExprKind::Name | ExprKind::Declared);
            assert_eq!(analysis.scopes.id_of(expr).is_some(), is_variable);
        }
        assert!(error.is_none_or(|error| error.rejected_by_luau));
    }
}
