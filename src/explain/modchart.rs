//! The pages of the modchart's modifiers.

use crate::catalog::{self, Modifier};

pub const LIST: &str = "modifiers";

const IN_GENERAL: &str = "\
Every value starts at 0. Player 0 is the boyfriend, 1 the opponent, and -1, the default, is both.
Modifiers exist from `postModifierRegister` on, and show only while the `modchart` setting is on.
Notes follow their receptor in a straight line, unless a script sets their `copyX` and `copyY` to false.
";
const LANE: &str = "`#` stands for a lane: 0 is left, 1 down, 2 up and 3 right.\n";

pub fn page(name: &str) -> Option<String> {
    if name == LIST {
        return Some(list());
    }
    let modifier = catalog::modifier(name)?;
    let kind = match modifier.parent {
        Some(parent) => format!("A submodifier of the modchart's `{parent}`, set by its own name."),
        None => "A modifier of the modchart.".into(),
    };
    let written = name.replace('#', "0");
    let mut page = format!(
        "# {name}\n\n{kind} {}\n\n```lua\n\
         setValue('{written}', 1)  -- at once, in a .lua\n\
         queueEase(16, 32, '{written}', 1, 'quadOut')  -- from step 16 to step 32\n\
         game.modManager:setValue('{written}', 1)  -- in a .lscript\n```\n\n{IN_GENERAL}",
        modifier.effect
    );
    let submodifiers: String =
        catalog::modifiers().filter(|it| it.parent == Some(name)).map(item).collect();
    if !submodifiers.is_empty() {
        page += &format!("\n## Submodifiers\n\n{submodifiers}");
    }
    if modifier.name.contains('#') || submodifiers.contains('#') {
        page += &format!("\n{LANE}");
    }
    Some(page)
}

fn item(modifier: Modifier) -> String {
    format!("- `{}`: {}\n", modifier.name, modifier.effect)
}

fn list() -> String {
    let indented = |it: Modifier| it.parent.map_or("", |_| "  ").to_owned() + &item(it);
    let items: String = catalog::modifiers().map(indented).collect();
    format!("# The modchart's modifiers\n\n{IN_GENERAL}{LANE}\n{items}")
}
