//! The Luau in `runtime/helpers`, and which of it a script needs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;

use super::code::{has_word, is_word_char, replace_word};
use super::writer::Writer;
use crate::catalog;

pub const BLOCK_START: &str = "-- lscriptc helpers";
pub const BLOCK_END: &str = "-- end of lscriptc helpers";

/// Stands where a scheduler announces an end.
const COMPLETED: &str = "COMPLETED";

type Test = fn(&Writer) -> bool;

/// A line that ends in one of these marks is there only if the script passes the test.
const OPTIONAL: [(&str, Test); 3] = [
    (" --[[IF_HOLDS_OTHERS]]", |w| !w.due_tests().is_empty()),
    (" --[[IF_HELD]]", |w| w.holds_ended_tweens()),
    (" --[[IF_FREE]]", |w| w.meets_free_tweens()),
];

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime/helpers");

struct Helper {
    imports: Vec<&'static str>,
    code: &'static str,
    /// The names that it declares at the top level.
    exports: Vec<&'static str>,
}

static HELPERS: LazyLock<Vec<Helper>> = LazyLock::new(|| {
    FILES.files().filter_map(|file| file.contents_utf8()).map(Helper::parse).collect()
});

impl Helper {
    fn parse(mut code: &'static str) -> Self {
        let mut imports = Vec::new();
        while let Some((path, rest)) =
            code.strip_prefix("import('").and_then(|rest| rest.split_once("')\n"))
        {
            imports.push(path);
            code = rest;
        }
        let declarations = code.lines().filter_map(|line| line.strip_prefix("local "));
        let exports = declarations.filter_map(|rest| {
            rest.trim_start_matches("function ").split(|c| !is_word_char(c)).next()
        });
        Self { imports, code, exports: exports.collect() }
    }
}

fn uses(code: &str, name: &str) -> bool {
    code.lines().any(|line| has_word(line.split("--").next().unwrap_or(line), name))
}

/// Whether some helper declares this name.
pub fn is_helper_name(name: &str) -> bool {
    HELPERS.iter().any(|helper| helper.exports.contains(&name))
}

/// What one script's helper block holds so far.
#[derive(Default)]
pub struct Block {
    /// By first export, each after those that it uses.
    pub parts: IndexMap<&'static str, String>,
    /// Class paths with the names that they get.
    pub imports: BTreeSet<(&'static str, String)>,
}

impl Writer<'_> {
    /// Inlines the helper that declares `name`, and gives what the script calls it.
    pub fn helper(&mut self, name: &str) -> String {
        self.used_helper = true;
        if let Some(helper) = HELPERS.iter().find(|helper| helper.exports.contains(&name)) {
            self.inline(helper);
        }
        self.names.shared(name)
    }

    pub fn has_helper(&self, first_export: &str) -> bool {
        self.block.parts.contains_key(first_export)
    }

    fn inline(&mut self, helper: &'static Helper) {
        if self.has_helper(helper.exports[0]) {
            return;
        }
        let needed = helper.code.lines().filter_map(|line| {
            let marked =
                OPTIONAL.iter().find_map(|(mark, test)| Some((line.strip_suffix(mark)?, test)));
            marked.map_or(Some(line), |(line, test)| test(self).then_some(line))
        });
        let needed = needed.collect::<Vec<_>>().join("\n");
        let mut code = needed.clone();
        for other in HELPERS.iter() {
            for name in other.exports.iter().filter(|name| uses(&needed, name)) {
                if !std::ptr::eq(other, helper) {
                    self.inline(other);
                }
                code = replace_word(&code, name, &self.names.shared(name));
            }
        }
        for path in &helper.imports {
            code = replace_word(&code, path.rsplit('.').next().unwrap_or(path), &self.class(path));
        }
        let lines = code.lines().flat_map(|line| match line.split_once(COMPLETED) {
            Some((indentation, arguments)) => {
                let announcement =
                    self.announcement(helper.exports[0], arguments.trim_matches(['(', ')']));
                announcement.iter().map(|step| format!("{indentation}{step}")).collect()
            }
            None => vec![line.to_owned()],
        });
        let code = lines.collect::<Vec<_>>().join("\n");
        self.block.parts.insert(helper.exports[0], code);
    }

    /// The global that holds a class, imported if the engine does not give it.
    pub fn class(&mut self, path: &'static str) -> String {
        let is_class = |global: &&catalog::LScriptGlobal| {
            global.kind == catalog::LScriptGlobalKind::Class && global.ty == path
        };
        if let Some(given) = catalog::lscript_globals().find(is_class) {
            return given.name.to_owned();
        }
        if let Some((_, name)) = self.block.imports.iter().find(|(known, _)| *known == path) {
            return name.clone();
        }
        let short = path.rsplit('.').next().unwrap_or(path);
        let name = self.names.fresh(&[short, &format!("{short}Class")]);
        self.block.imports.insert((path, name.clone()));
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_helper_compiles_and_imports_known_classes() {
        for helper in HELPERS.iter() {
            assert!(crate::source::compile_error(helper.code).is_none(), "{}", helper.exports[0]);
            assert!(
                helper.imports.iter().all(|path| catalog::is_importable(path)),
                "{}",
                helper.exports[0]
            );
        }
    }
}
