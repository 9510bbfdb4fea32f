use crate::check::context::{Context, Findings};
use crate::project::{NeverLoaded, Role};
use crate::source::Span;
use crate::source::ast::FuncId;

rule! {
    /// A script that nothing loads.
    ///
    /// The engine loads scripts from `scripts`, `stages`, `custom_events`, `custom_notetypes`,
    /// `states` and `data/<song>`, and only `.lua` files from `characters`. It does not look into
    /// subfolders. A song's folder is its title in lower case with dashes for spaces.
    /// A script that another one loads with `addLuaScript` or `require` is fine anywhere. So is one
    /// in a folder whose name says that it is put aside, such as `disabled`, `unused` or `old`.
    /// `lscriptc test` loads the scripts in `tests` and in `tests/<song>`.
    "never-loaded": Warning, about the file: true
}

fn check(cx: &Context, out: &mut Findings) {
    let Role::NeverLoaded(reason) = &cx.role else { return };
    let is_blank = cx.syntax_error.is_none() && cx.ast[cx.ast[FuncId::MAIN].body].stmts.is_empty();
    if is_blank || is_parked(&cx.input.script.key) || cx.script.has_loader() {
        return;
    }
    let help = match reason {
        NeverLoaded::Test(_) => return check_test(cx, out),
        NeverLoaded::CharacterLScript => {
            "write it as a `.lua`, or move its code to a stage or song script".into()
        }
        NeverLoaded::Nested(folder) => {
            format!("move it into `{folder}`, or load it with `addLuaScript`")
        }
        NeverLoaded::MisspeltFolder { meant, .. } => format!("rename the folder to `{meant}`"),
        NeverLoaded::SongFolder(meant) => format!("rename the folder to `{meant}`"),
        NeverLoaded::ExtensionCase | NeverLoaded::TextExtension => {
            format!("make its name end in `.{}`", cx.dialect.extension())
        }
        NeverLoaded::HiddenBy(_) => "keep only one script for this state".into(),
        NeverLoaded::Elsewhere => {
            "move it to `scripts` to run it in every song, or to `data/<song>` for one".into()
        }
    };
    out.add(Span::empty(0), format!("this script is never loaded: {reason}")).help(help);
}

fn check_test(cx: &Context, out: &mut Findings) {
    if let Some(message) = cx.game_mod().why_test_never_runs(&cx.input.script) {
        out.add(Span::empty(0), message)
            .help("give its folder the name of a song's folder in `data`");
    }
}

/// Whether a folder's name says that its scripts are out of use on purpose.
fn is_parked(key: &str) -> bool {
    const STARTS: [&str; 15] = [
        "disable",
        "deactivat",
        "inactive",
        "unused",
        "useless",
        "backup",
        "archive",
        "scrap",
        "removed",
        "deprecated",
        "example",
        "template",
        "optional",
        "trash",
        "activate",
    ];
    let folders = key.rsplit_once('/').map_or("", |(folders, _)| folders).to_ascii_lowercase();
    folders.split(|c: char| !c.is_ascii_alphabetic()).any(|word| {
        matches!(word, "old" | "off" | "bak") || STARTS.iter().any(|start| word.starts_with(start))
    })
}

#[cfg(test)]
mod tests {
    use crate::check::testing::findings;

    #[test]
    fn an_lscript_can_load_one_too() {
        let loader = "import('psych.script.FunkinLua') local function path(name) return Paths.modFolders(name) end FunkinLua:new(path('lib/a.lua'))";
        assert_eq!(findings(&[("lib/a.lua", "x = 1"), ("scripts/main.lscript", loader)]), []);
    }

    #[test]
    fn a_migrated_loader_still_counts() {
        let loader = "local function loadScript(name) game:loadLuaFile(name .. '.lua') end loadScript('lib/a')";
        let count = |key| findings(&[(key, "x = 1"), ("scripts/main.lscript", loader)]).len();
        assert_eq!((count("lib/a.lua"), count("lib/b.lua")), (0, 1));
    }

    #[test]
    fn a_nested_script_needs_a_loader() {
        let count = |loader| {
            findings(&[("scripts/extra/Glow.lua", "x = 1"), ("scripts/main.lua", loader)]).len()
        };
        assert_eq!(count("addLuaScript('scripts/other')"), 1);
        assert_eq!(count("addLuaScript('scripts/extra/glow')"), 0);
        assert_eq!(count("addLuaScript('scripts/extra/' .. songName)"), 0);
        assert_eq!(count("require('mods.' .. currentModDirectory .. '.scripts.extra.Glow')"), 0);
    }
}
