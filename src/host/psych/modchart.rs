//! The functions that pass straight on to `modManager`.

use super::Functions;
use crate::catalog;

pub(super) fn register(functions: &mut Functions) {
    let passed_on = catalog::functions()
        .filter(|entry| entry.origin == "modchart" && entry.name != "addBlankMod");
    for entry in passed_on {
        functions.add(entry.name, move |host, call| {
            let result = host.invoke(&host.game()?.child("modManager")?, entry.name, call.all())?;
            Ok((entry.returns != "none").then_some(result))
        });
    }
    functions.void("addBlankMod", |host, call| {
        let manager = host.game()?.child("modManager")?;
        let modifier =
            host.construct("modchart.SubModifier", &[call[0].clone(), (&manager).into()])?;
        host.invoke(&manager, "quickRegister", &[modifier.into()])?;
        // The engine drops the player argument.
        host.invoke(&manager, "setValue", &call.all()[..2])
    });
}
