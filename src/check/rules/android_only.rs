use crate::catalog;
use crate::check::context::{Context, Findings};
use crate::source::ast::ExprId;

rule! {
    /// A call of a function that only Android builds have, such as `addTouchPad`.
    ///
    /// On Windows the function is `nil`, so the call stops the callback. Test for it first:
    /// `if addTouchPad then addTouchPad('FULL', 'A_B') end`. A test of `buildTarget` works too.
    "android-only": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    let given = cx
        .scopes
        .variables()
        .filter(|global| global.writes.is_empty() && global.declaration.is_none());
    for global in given.filter(|global| catalog::is_android_only(cx.dialect, global.name)) {
        let name = global.name;
        for &read in &global.reads {
            if cx.ast.call_of(read).is_some() && !is_guarded(cx, read) {
                out.add(cx.span(read), format!("`{name}` exists only on Android; on Windows this call stops the script with an error"))
                    .help(format!("put it inside `if {name} then ... end`"));
            }
        }
    }
}

fn is_guarded(cx: &Context, read: ExprId) -> bool {
    let asks_platform = |part: ExprId| {
        let code = cx.ast.code(cx.origin(part)).to_lowercase();
        ["buildtarget", "systemname", "android", "mobile"].iter().any(|word| code.contains(word))
    };
    cx.is_known_present(read)
        || cx.is_guarded_by(read, asks_platform)
        || cx.is_behind_version_check(read)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn a_guarded_call_is_fine() {
        expect(
            "data/a/a.lua",
            "
            addTouchPad('FULL', 'A') -- expect: android-only Windows
            if addTouchPad then addTouchPad('FULL', 'A') end
            local onPhone = buildTarget == 'android'
            if onPhone then addTouchPad('FULL', 'A') end
        ",
        );
    }
}
