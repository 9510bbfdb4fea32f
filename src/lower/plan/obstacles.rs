//! What keeps a script a `.lua`, whatever its own code could become.

use super::is_stub;
use crate::analysis::{Act, Analysis, COMPLETIONS, Namespace, ScriptContext, Wait};
use crate::catalog::{self, Dialect};
use crate::lower::lscript_key;
use crate::lower::reason::{ReasonKind, Refusal};
use crate::project::{Overlay, Role};
use crate::source::Span;

fn refusal(span: Span, kind: ReasonKind, message: String) -> (Span, Refusal) {
    (span, Refusal { kind, message })
}

/// Those that hold whichever other scripts become `.lscript` files.
pub fn fixed(script: ScriptContext) -> Vec<(Span, Refusal)> {
    let mut found =
        Vec::from_iter(in_its_place(script).map(|(kind, why)| refusal(Span::empty(0), kind, why)));
    let own = script.analysis();
    for other in [script].into_iter().chain(script.beside()) {
        let (key, analysis) = (&other.script().key, other.analysis());
        let held = |span, why: &str| refusal(span, ReasonKind::HeldBack, format!("{key} {why}"));
        if other.script().dialect == Dialect::Lua && other != script && script.shares_a_song(other)
        {
            if !is_stub(analysis, "onPlayAnim") {
                found
                    .push(held(Span::empty(0), "has `onPlayAnim`, which fires once for each .lua"));
            }
            if analysis.scopes.global("Function_StopLua").is_some() {
                found.push(held(
                    Span::empty(0),
                    "can keep callbacks from the .lua scripts after it",
                ));
            }
            let countdown =
                own.scopes.global("onStartCountdown").filter(|_| !is_stub(own, "onStartCountdown"));
            if let Some(callback) = countdown.filter(|_| analysis.blocks_countdown()) {
                let span = own.ast[callback.writes[0].target].span;
                found.push(held(span, "may hold back the countdown, and then only a .lua is told that it was to start"));
            }
        }
        for function in own.summary.all(Namespace::Function, Act::Make) {
            if function.name.exact().is_some_and(|name| calls_by_name(other, script, name)) {
                let why = format!(
                    "{key} calls `{}` by name, and such calls reach only .lua",
                    function.name
                );
                found.push(refusal(function.span, ReasonKind::CalledByName, why));
            }
        }
    }
    found
}

fn calls_by_name(caller: ScriptContext, script: ScriptContext, name: &str) -> bool {
    let analysis = caller.analysis();
    let in_haxe = analysis.has_haxe()
        && ["callOnLuas", "call"].iter().any(|it| analysis.haxe_words().calls(it, name));
    // A script's own `callOnLuas` and `startTween` are looked at where they are lowered.
    let in_lua = caller != script
        && match catalog::callback(name) {
            // Many scripts have a callback, so only a sure call of one counts.
            Some(_) => script.shares_a_song(caller) && analysis.calls_on_all(name),
            None => analysis
                .names(Namespace::Function, Act::Use)
                .any(|it| it.matches(name) && !it.is_anything()),
        };
    (in_haxe && catalog::callback(name).is_none() || in_lua) && !is_stub(script.analysis(), name)
}

/// Why the engine would not load a `.lscript` in this script's place.
fn in_its_place(script: ScriptContext) -> Option<(ReasonKind, String)> {
    let file = script.script();
    if let Role::Character(_) = file.role {
        return Some((
            ReasonKind::CharacterScript,
            "the engine loads only .lua for a character".to_owned(),
        ));
    }
    if let Some((namer, _)) =
        script.named_by().find(|(namer, _)| namer.is_loaded() || !script.is_loaded())
    {
        return Some((
            ReasonKind::CalledByName,
            format!("{} finds it by its name, which works only for .lua", namer.script().key),
        ));
    }
    let mut overlay = Overlay::default();
    overlay.hide(&file.engine_path);
    let files = script.index.game_mod().files().with_overlay(&overlay);
    let rival = files.find(&file.key).or_else(|| files.find(&lscript_key(&file.key)))?;
    Some((
        ReasonKind::Shadowing,
        format!("{} has the same name, so a rename changes which scripts load", rival.path),
    ))
}

/// The `.lua` scripts that start a tween, a timer or a sound that this one waits for. If one of
/// them stays a `.lua`, its completions reach no `.lscript`.
pub fn senders(script: ScriptContext<'_>) -> Vec<(ScriptContext<'_>, (Span, Refusal))> {
    let (own, waits) = (script.analysis(), script.analysis().waits());
    let others = script
        .beside()
        .filter(|&it| it != script && it.script().dialect == Dialect::Lua && !waits.is_empty());
    let senders = others.filter_map(|sender| {
        let wait = waits
            .iter()
            .find(|wait| is_sent(wait, own, sender.analysis(), script.shares_a_song(sender)))?;
        let (_, callback) =
            COMPLETIONS.into_iter().find(|(namespace, _)| *namespace == wait.namespace)?;
        let why = format!("`{callback}` waits for {}, which stays .lua", sender.script().key);
        Some((sender, refusal(wait.span, ReasonKind::HeldBack, why)))
    });
    senders.collect()
}

fn is_sent(wait: &Wait, listener: &Analysis, sender: &Analysis, share_a_song: bool) -> bool {
    // A tag that the listener starts itself is not meant for a stranger that only could have it too.
    let is_own = || listener.names(wait.namespace, Act::Make).any(|own| own.may_equal(&wait.tag));
    sender.names(wait.namespace, Act::Make).filter(|sent| sent.may_equal(&wait.tag)).any(|sent| {
        let is_vague = sent.is_anything()
            || wait.tag.has_open_hole() && !sent.with_numbers_only().may_equal(&wait.tag);
        match (share_a_song, is_vague) {
            (true, false) => true,
            (true, true) => wait.tag.is_anything() || !is_own(),
            (false, _) => !is_vague && !wait.tag.is_anything() && !is_own(),
        }
    })
}
