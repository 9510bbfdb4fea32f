//! What the catalog and the rules say about a name, as Markdown that also reads well as plain text.

mod example;
mod migration;
mod modchart;

use crate::catalog::{self, Callback, Class, Dialect, Function, Member, Reach, Reflect};
use crate::check::{self, RULES, Rule, nearest};
pub use modchart::page as modifier_page;

/// Everything that goes by this name, or a message that suggests another.
pub fn explain(name: &str) -> Result<String, String> {
    let sections = [
        (name == "rules").then(rule_list),
        check::rule(name).ok().map(|rule| rule_page(rule, "#")),
        migration::page(name),
        catalog::function(name).map(function_page),
        catalog::callback(name).filter(|_| catalog::newer_name(name).is_none()).map(callback_page),
        lua_global_page(name),
        lscript_global_page(name),
        newer_page(name),
        modifier_page(name),
        find_class(name).map(class_page),
        member_page(name),
    ];
    let found: Vec<String> = sections.into_iter().flatten().collect();
    if !found.is_empty() {
        return Ok(found.join("\n"));
    }
    Err(match nearest(name, all_names()) {
        Some(meant) => format!("nothing is called `{name}`; did you mean `{meant}`?"),
        None => {
            format!("no rule, function, callback, global, class or modifier is called `{name}`")
        }
    })
}

/// The one page for a global name in a script of this dialect.
pub fn describe(name: &str, dialect: Dialect) -> Option<String> {
    let of_lua = || catalog::function(name).map(function_page).or_else(|| lua_global_page(name));
    let of_lscript = || lscript_global_page(name).or_else(|| find_class(name).map(class_page));
    let given = match dialect {
        Dialect::Lua => of_lua().or_else(of_lscript),
        Dialect::LScript => of_lscript().or_else(of_lua),
    };
    given.or_else(|| newer_page(name)).or_else(|| catalog::callback(name).map(callback_page))
}

fn all_names() -> impl Iterator<Item = &'static str> {
    let rules = RULES.iter().map(|rule| rule.name);
    rules
        .chain(migration::names())
        .chain(catalog::modifiers().map(|modifier| modifier.name).chain([modchart::LIST]))
        .chain(catalog::functions().map(|function| function.name))
        .chain(catalog::callbacks().map(|callback| callback.name))
        .chain(catalog::newer_names().map(|newer| newer.name))
        .chain(catalog::lua_globals().map(|global| global.name))
        .chain(catalog::lscript_globals().map(|global| global.name))
        .chain(catalog::classes().flat_map(|class| [class.short_name(), class.path]))
}

fn levels(rule: &Rule) -> String {
    rule.levels.iter().map(|level| level.name()).collect::<Vec<_>>().join(", ")
}

fn sorted_rules() -> Vec<&'static Rule> {
    let mut rules: Vec<_> = RULES.iter().collect();
    rules.sort_by_key(|rule| rule.name);
    rules
}

fn rule_list() -> String {
    sorted_rules().iter().map(|rule| format!("{:22}{}\n", rule.name, rule.summary())).collect()
}

fn rule_page(rule: &Rule, heading: &str) -> String {
    format!("{heading} {}\n\nLevel: {}.\n\n{}", rule.name, levels(rule), rule.documentation())
}

/// The text of `docs/rules.md`.
pub fn rule_reference() -> String {
    let rules = sorted_rules();
    let rows: String = rules
        .iter()
        .map(|rule| {
            format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.name, levels(rule), rule.summary())
        })
        .collect();
    let pages: Vec<_> = rules.iter().map(|rule| rule_page(rule, "##")).collect();
    format!(
        "# Rules\n\n<!-- Generated from src/check/rules: `lscriptc explain --reference > docs/rules.md` -->\n\n\
         An **error** fails whenever it is reached, a **warning** is very likely a mistake, and a **note** is advice.\n\
         See [check.md](check.md) for how to choose and silence rules.\n\n\
         | Word | Meaning |\n|---|---|\n\
         | Callback | A function of yours that the game calls, such as `onCreate` |\n\
         | Dialect | One of the two kinds of script: `.lua` or `.lscript` |\n\
         | Tag | The name that a script gives to a sprite, text, tween, timer or sound |\n\
         | Proxy | One of the game's objects as a script sees it, such as `game.dad` |\n\
         | Member | A field or a method of an object |\n\
         | Atlas, prefix | A sprite sheet with its `.xml`, and the start of the names of one animation's frames |\n\
         | Receptor | One of the grey arrows that the notes move to |\n\n\
         | Rule | Level | Finds |\n|---|---|---|\n{rows}\n{}",
        pages.join("\n")
    )
}

/// The catalog's shorthand in capitals, spelt out where a function's text uses it.
const TERMS: [(&str, &str); 13] = [
    (
        "PATH",
        "a tag or a field of the state, then fields with dots and array positions from 0: `dad.scale.x`",
    ),
    ("MEMBER", "fields with dots, starting at the element"),
    ("NAME", "a tag or a field of the state, without dots"),
    ("NAME-NOTEXT", "a field of the state, or any tag but a text's, without dots"),
    ("ES-NAME", "any tag, variable or field of the state, without dots"),
    ("TEXT", "a text's tag, or a text of the state such as `scoreTxt`"),
    ("EASE", "`linear`, or a family such as `quad` or `sine` followed by `In`, `Out` or `InOut`"),
    ("COLOUR", "`'RRGGBB'` or `'0xAARRGGBB'`; not `#` and not a colour's name"),
    ("CAMERA", "`hud`, `other` or `video`; anything else is the game camera"),
    ("STRUM", "0 to 3 for the opponent's receptors, 4 to 7 for the player's"),
    ("SCRIPT", "a script's path below the mod, with or without `.lua`"),
    ("aborts", "the callback ends, with nothing on screen"),
    ("warns", "`lscriptc run` shows a warning; the game shows nothing"),
];

fn parameter_list(params: &[catalog::Param]) -> String {
    let params = params.iter().map(|param| {
        format!(
            "{}: {}{}",
            param.name,
            param.ty,
            param.default.map(|value| format!(" = {value}")).unwrap_or_default()
        )
    });
    params.collect::<Vec<_>>().join(", ")
}

fn function_page(function: &Function) -> String {
    let result =
        if function.returns == "none" { String::new() } else { format!(": {}", function.returns) };
    let mut page = format!(
        "# {}({}){result}\n\nA function of `.lua` scripts.",
        function.name,
        parameter_list(&function.params)
    );
    page.extend(function.is_android_only().then_some(" It exists only on Android."));
    page.extend(function.deprecated_for.map(|newer| format!(" Deprecated: use `{newer}`.")));
    format!("{page}\n\n{}\n{}", function_effect(function), example::proxy_form(function))
}

/// What a function does, with the shorthand in that text spelt out.
pub fn function_effect(function: &Function) -> String {
    let mut page = function.effect.replace(" [R]", "") + "\n";
    page.extend(catalog::form(function.name).map(|form| {
        format!(
            "\nThe {} form is `{}({})`. {}\n",
            form.name,
            function.name,
            parameter_list(&form.params),
            form.effect
        )
    }));
    let uses =
        |term: &str| function.effect.split([' ', ',', '.', ';', '(', ')']).any(|word| word == term);
    let terms: String = TERMS
        .iter()
        .filter(|(term, _)| uses(term))
        .map(|(term, meaning)| format!("- {term}: {meaning}\n"))
        .collect();
    if !terms.is_empty() {
        page += &format!("\n{terms}");
    }
    if catalog::meanings(function.name).contains(&catalog::Meaning::Modifier) {
        page += "\n`lscriptc explain modifiers` lists the modifiers.\n";
    }
    page
}

fn callback_page(callback: &Callback) -> String {
    let line = |dialect: Dialect| {
        let arguments = callback.arguments_text(dialect).replace("()", "no arguments");
        let reach = match callback.reaches(dialect) {
            Reach::Yes => arguments,
            Reach::No => "never called".into(),
            Reach::StateOnly => format!("only in a scripted state; {arguments}"),
            Reach::RepeatOnly => "not called in an ordinary song".into(),
        };
        format!("- `.{}`: {reach}\n", dialect.extension())
    };
    let mut page = format!(
        "# {}\n\nA callback. {}\n\n{}{}",
        callback.name,
        callback.when,
        line(Dialect::Lua),
        line(Dialect::LScript)
    );
    page += &format!("- `Function_Stop` blocks it: {}\n", callback.stoppable);
    if callback.lscript_alternative != "-" {
        page += &format!("\nInstead, in a `.lscript`: {}\n", callback.lscript_alternative);
    }
    page
}

fn lua_global_page(name: &str) -> Option<String> {
    let global = catalog::lua_global(name)?;
    let live = global.lscript.map_or("no equivalent".into(), |live| format!("`{live}`"));
    let text = format!("A global of `.lua` scripts. {}", global.note);
    Some(format!(
        "# {name}: {}\n\n{}\n\n- At load: {}\n- Updated: {}\n- In a `.lscript`: {live}\n",
        global.ty,
        text.trim_end(),
        global.initial,
        global.updated
    ))
}

fn lscript_global_page(name: &str) -> Option<String> {
    use catalog::LScriptGlobalKind::*;
    let global = catalog::lscript_global(name)?;
    let title = match global.kind {
        Function => format!("{name}({})", global.ty.replace(',', ", ").replace(':', ": ")),
        Constant => format!("{name} = '{}'", global.ty),
        Table => format!("{name} = {{{}}}", global.ty.replace(',', ", ")),
        Object | Snapshot => format!("{name}: {}", global.ty),
        Class => return None,
    };
    Some(format!(
        "# {title}\n\n{}\n",
        format!("A global of `.lscript` scripts. {}", global.note).trim_end()
    ))
}

fn newer_page(name: &str) -> Option<String> {
    let newer = catalog::newer_name(name)?;
    Some(format!(
        "# {name}\n\nA {} of Psych Engine {} that Parker lacks.\n\nOn Parker: {}\n",
        newer.kind.replace('-', " "),
        newer.since,
        newer.parker_equivalent
    ))
}

fn find_class(name: &str) -> Option<&'static Class> {
    let given = catalog::lscript_global(name)
        .filter(|global| global.kind == catalog::LScriptGlobalKind::Class);
    let by_short_name =
        || catalog::classes().find(|class| class.short_name() == name).map(|class| class.path);
    catalog::class(name)
        .or_else(|| catalog::class(given.map(|global| global.ty).or_else(by_short_name)?))
}

pub fn member_line(member: &Member) -> String {
    let remark = match member.reflect {
        Reflect::StaticAccessor | Reflect::No => " (not reachable from a script)",
        _ if member.is_field() && !member.is_writable() => " (read-only)",
        _ if member.private => " (private)",
        _ => "",
    };
    format!(
        "{}{}{}{}{remark}",
        if member.is_static() { "static " } else { "" },
        member.name,
        if member.is_field() { ": " } else { "" },
        member.ty
    )
}

fn class_page(class: &'static Class) -> String {
    let given = catalog::lscript_globals()
        .find(|global| global.kind == catalog::LScriptGlobalKind::Class && global.ty == class.path);
    let access = match given {
        Some(global) => format!("A class. A `.lscript` has it as `{}`.", global.name),
        None if catalog::is_importable(class.path) => {
            format!("A class. A `.lscript` gets it with `import('{}')`.", class.path)
        }
        None => "A type that a script cannot import.".into(),
    };
    let mut page = format!("# {}\n\n{access}\n", class.path);
    for owner in class.lineage() {
        let is_own = owner.path == class.path;
        let shown = owner.members.iter().filter(|member| {
            is_own || !(member.private || member.is_static() || member.name == "new")
        });
        page += &format!(
            "\n## {}\n\n",
            if is_own { "Members".into() } else { format!("From {}", owner.short_name()) }
        );
        page.extend(shown.map(|member| format!("    {}\n", member_line(member))));
    }
    page
}

/// `Character.playAnim`.
fn member_page(name: &str) -> Option<String> {
    let (class, member) = name.rsplit_once('.')?;
    let class = find_class(class)?;
    let member = class.member(member).or_else(|| class.static_member(member))?;
    Some(format!("# {name}\n\n    {}\n\nA member of `{}`.\n", member_line(member), member.owner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_a_page() {
        for name in all_names().filter(|name| {
            catalog::class(name).is_some()
                || !catalog::classes()
                    .any(|class| class.short_name() == *name || class.path == *name)
        }) {
            assert!(explain(name).is_ok_and(|page| page.starts_with("# ")), "{name}");
        }
    }

    #[test]
    fn a_modifier_lists_its_submodifiers_and_a_lane_is_understood() {
        let has = |name: &str, words: &str| explain(name).is_ok_and(|page| page.contains(words));
        assert!(has("drunk", "- `tipsy`: Bobs") && has("modifiers", "\n  - `tipsy`: Bobs"));
        assert!(has("dark2", "`stealth`") && has("dark2", "setValue('dark2', 1)"));
        assert!(has("drunkZ", "Does nothing") && has("queueEase", "explain modifiers"));
        assert!(explain("dark4").is_err());
        assert!(explain("tipsey").unwrap_err().contains("`tipsy`"));
    }

    #[test]
    fn the_reference_is_current() {
        let committed =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md")).unwrap();
        assert!(
            committed == rule_reference(),
            "run `cargo run -- explain --reference > docs/rules.md`"
        );
    }
}
