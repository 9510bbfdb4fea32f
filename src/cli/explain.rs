//! `lscriptc explain`.

use super::{Exit, print};
use crate::explain::{explain, rule_reference};
use crate::source::printable;

/// Explain a rule, function, callback, global, class or modifier, or a reason or verdict of `migrate`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lscriptc explain too-early
  lscriptc explain doTweenAlpha
  lscriptc explain Character.playAnim
  lscriptc explain drunk
  lscriptc explain script-order
  lscriptc explain rules")]
pub struct Arguments {
    /// What to explain; `rules` and `modifiers` list those
    #[arg(required_unless_present = "reference")]
    name: Option<String>,
    /// Print the pages of all rules as Markdown
    #[arg(long, conflicts_with = "name")]
    reference: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    let page = match arguments.name {
        Some(name) => {
            explain(&printable(name.trim_end_matches("()"))).map_err(anyhow::Error::msg)?
        }
        None => rule_reference(),
    };
    print(&page)?;
    Ok(Exit::Fine)
}
