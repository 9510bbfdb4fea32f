//! What kind of file is being written, and so what its code can reach.

use super::helpers;
use super::ir::{Expr, Root};
use super::reason::{LowerResult, ReasonKind, refuse};
use super::template;
use crate::analysis::{Namespace, Ty};
use crate::catalog::{self, Dialect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub dialect: Dialect,
    /// A scripted menu, and not a song.
    pub is_state: bool,
}

impl Target {
    pub fn is_lscript(self) -> bool {
        self.dialect == Dialect::LScript
    }

    pub fn game(self) -> &'static str {
        if self.is_lscript() { "game" } else { "this" }
    }

    /// A registry as a global, or else as a field of the game.
    pub fn registry(self, kind: Namespace) -> Expr {
        Expr::GAME.field(match kind {
            Namespace::Sprite => "modchartSprites",
            Namespace::Text => "modchartTexts",
            Namespace::Sound => "modchartSounds",
            _ if self.is_lscript() => return Expr::Global("global"),
            _ => "variables",
        })
    }

    /// Gives a state its own cameras, and refuses what the target cannot reach.
    /// The author's own expressions have been fitted already.
    pub fn fit(self, expr: &mut Expr) -> LowerResult<()> {
        if let Expr::Field(owner, name) = expr
            && (self.is_state, self.dialect, &**owner) == (true, Dialect::LScript, &Expr::GAME)
        {
            match name.as_str() {
                "camHUD" | "camOther" => *expr = template::expression("hudCamera"),
                "camGame" | "camVideo" => *expr = template::expression("FlxG.camera"),
                _ => {}
            }
        }
        match &*expr {
            Expr::Source(_) => return Ok(()),
            Expr::Helper(_) | Expr::Root(Root::Class(_)) if !self.is_lscript() => return lacks(),
            Expr::Global(name) if !self.is_lscript() && !is_luau(name) => return lacks(),
            _ if !self.is_state => {}
            Expr::Root(Root::Registry(_)) => return needs_song("tags"),
            Expr::Helper(name) if helpers::needs_song(name) => {
                return needs_song("tags and tweens");
            }
            Expr::Field(owner, name) | Expr::Method(owner, name, _)
                if **owner == Expr::GAME && self.state_type().member(name).is_none() =>
            {
                return needs_song(&format!("`{name}`"));
            }
            _ => {}
        }
        expr.children_mut().into_iter().try_for_each(|child| self.fit(child))
    }

    fn state_type(self) -> Ty {
        Ty::instance(match self.dialect {
            Dialect::Lua => "psych.script.LuaSState",
            Dialect::LScript => "script.LScriptSState",
        })
    }
}

/// `print` is Luau's in a `.lua`, and the engine's in a `.lscript`.
fn is_luau(name: &str) -> bool {
    name != "print" && catalog::words("luau").contains(&name)
}

fn lacks() -> LowerResult<()> {
    refuse(ReasonKind::NoCounterpart, "a .lua has no classes and no helpers")
}

fn needs_song(what: &str) -> LowerResult<()> {
    refuse(ReasonKind::StateScript, format!("it needs the song's {what}, which a state lacks"))
}
