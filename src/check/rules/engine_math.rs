use crate::analysis::{Form, Ty};
use crate::catalog;
use crate::check::context::{Context, Findings};
use crate::source::{Edit, Safety};

rule! {
    /// A function of Haxe's `Math` that Luau's `math` has too.
    ///
    /// `Math.sin` is a slow call into the engine, and some builds of the game may lack some
    /// functions of `Math`. `math.sin` is faster and always there.
    "engine-math": Note
}

fn check(cx: &Context, out: &mut Findings) {
    let is_math = |ty: Ty| matches!(ty, Ty::Class(class) if class.path == "Math");
    for access in
        cx.accesses.iter().filter(|access| access.form == Form::Proxy && is_math(access.root_type))
    {
        let step = &access.steps[0];
        let Some((name, expr)) =
            step.name().filter(|name| catalog::words("luau.math").contains(name)).zip(step.expr)
        else {
            continue;
        };
        // The two round -0.5 in different directions.
        let safety = if name == "round" { Safety::Unsafe } else { Safety::Safe };
        out.add(step.span, format!("`Math.{name}` crosses the bridge on every call"))
            .help(format!("write `math.{name}`"))
            .fix(
                safety,
                format!("`Math.{name}` becomes `math.{name}`"),
                vec![Edit::replace(cx.span(expr), format!("math.{name}"))],
            );
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect_fix;
    use crate::source::Safety::Safe;

    #[test]
    fn either_call_style_becomes_luau() {
        expect_fix(
            "scripts/a.lscript",
            Safe,
            "x = Math.sin(1) + Math:abs(2)",
            "x = math.sin(1) + math.abs(2)",
        );
    }
}
