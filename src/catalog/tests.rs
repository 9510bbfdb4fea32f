//! A typo in the catalog fails here. Loading a table already refuses an unknown word.

use super::*;

#[test]
fn the_functions_name_what_exists() {
    let groups = "animation camera character debug deprecated es-alias es-menu es-object es-shader \
        es-strum es-text es-variable es-window file haxe input modchart object platform precache \
        property reflection require save score script shader song sound sprite substate text timer \
        tween util video";
    let platforms = "any defined:android defined:menu defined:song works:VIDEOS_ALLOWED \
        works:android works:desktop works:windows";
    let is_in = |list: &str, word| list.split_whitespace().any(|known| known == word);
    for it in functions() {
        assert!(is_in(groups, it.group) && is_in(platforms, it.platform), "{}", it.name);
        assert!(is_in("psych modchart es", it.origin), "{}", it.name);
        assert!(it.deprecated_for.is_none_or(|newer| function(newer).is_some()), "{}", it.name);
    }
}

#[test]
fn the_globals_and_lists_name_real_callbacks() {
    let refreshes = lua_globals().filter_map(|global| global.refresh);
    let refreshes = refreshes.map(|(Refresh::Before(name) | Refresh::After(name))| name);
    let lists = "stops.lua stops.lscript stops.together stops.state.lua stops.state.lscript state.lua state.lscript";
    assert!(lists.split(' ').all(|list| !words(list).is_empty()));
    for name in refreshes.chain(lists.split(' ').flat_map(words).copied()) {
        assert!(callback(name).is_some(), "{name}");
    }
}

#[test]
fn the_classes_and_newer_names_are_well_formed() {
    for member in classes().flat_map(|class| &class.members) {
        assert!(!member.is_never_nil || member.is_field(), "{}", member.name);
    }
    for newer in newer_names() {
        let kinds = ["function", "global", "callback", "class-path"];
        assert!(kinds.contains(&newer.kind), "{}", newer.name);
    }
    assert_eq!((tween_type(" PingPong"), tween_type("oneshot")), (Some(4), None));
}

#[test]
#[should_panic(expected = "unknown word `yse`")]
fn an_unknown_word_is_refused() {
    table::choice("yse", &[("yes", true), ("no", false)]);
}
