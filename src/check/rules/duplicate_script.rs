use crate::check::context::{Context, Findings};
use crate::project::Role;
use crate::source::Span;

rule! {
    /// `foo.lua` beside `foo.lscript`.
    ///
    /// The engine runs both, so everything that they do happens twice. After porting a script,
    /// delete the `.lua` or rename it to `foo.lua.bak`. The finding is reported on the `.lua`.
    "duplicate-script": Warning, about the file: true
}

fn check(cx: &Context, out: &mut Findings) {
    let loads_both =
        !matches!(cx.role, Role::Character(_) | Role::State(_) | Role::NeverLoaded(_) | Role::Lone);
    let Some((stem, _)) =
        cx.input.script.engine_path.rsplit_once('.').filter(|_| cx.is_lua() && loads_both)
    else {
        return;
    };
    if let Some(twin) = cx.game_mod().files().file(&format!("{stem}.lscript")) {
        out.add(
            Span::empty(0),
            format!("`{}` lies beside this script, and the engine runs both", twin.name()),
        )
        .help("if one replaces the other, delete this file or add `.bak` to its name");
    }
}
