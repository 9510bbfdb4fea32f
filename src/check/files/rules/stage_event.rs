use crate::catalog::Dialect;
use crate::check::files::inventory::Usage;
use crate::check::files::places::json_string;
use crate::check::files::references::Wanted;
use crate::check::files::{Effect, Extra, Finding, Findings, Inventory};
use crate::source::{Edit, Safety, Span};

rule! {
    /// An event of the base game on a stage that lacks the scenery for it.
    ///
    /// `Philly Glow` needs the stage `philly`, and `Dadbattle Spotlight` the stage `stage`. On any
    /// other the game crashes while the song loads, even if the mod has a script of that name.
    /// Psych 0.7 leaves such an event to the mod's scripts. If one of your scripts handles the
    /// event, `--fix` renames the event in the chart, and adds a script that sends it to yours
    /// under the old name.
    "stage-event": Error | Warning
}

fn check(inventory: &Inventory, out: &mut Findings) {
    for reference in inventory.wanting(Wanted::Event) {
        let Some(stage) = crate::catalog::stage_of_event(&reference.name) else { continue };
        let is_elsewhere = |song: &usize| {
            inventory.songs[*song].chart.as_ref().is_some_and(|it| it.stage != stage)
        };
        let usage = Usage::of_songs(reference.usage.songs.iter().copied().filter(is_elsewhere));
        if !usage.songs.is_empty() {
            let message = format!(
                "the event `{}` works only on the stage `{stage}`; on this one the game crashes while the song loads",
                reference.name
            );
            let finding = out.add(&reference.from, &reference.place, message);
            finding
                .help("remove the event, or give it another name and a script in `custom_events`");
            finding.usage(&usage).effect(Effect::CannotLoad);
            if usage.songs == reference.usage.songs {
                hand_to_scripts(inventory, finding, &reference.name);
            }
        }
    }
}

fn hand_to_scripts(inventory: &Inventory, finding: &mut Finding, event: &str) {
    let has_script = inventory.own_file(&format!("custom_events/{event}.lua")).is_some();
    let handlers: Vec<_> = inventory.scripts_quoting(event).map(|it| it.script().dialect).collect();
    // `callOnLuas` reaches no other dialect.
    if handlers.is_empty() && !has_script || handlers.contains(&Dialect::LScript) {
        return;
    }
    let (name, old) = (format!("Scripted {event}"), json_string(event));
    let places =
        finding.source.text.match_indices(&old).map(|(at, _)| Span::new(at, at + old.len()));
    let edits: Vec<_> = places.map(|span| Edit::replace(span, json_string(&name))).collect();
    let (key, summary) = (
        format!("custom_events/{name}.lua"),
        format!("`{event}` becomes `{name}`, which the mod's scripts get under its old name"),
    );
    if inventory.own_file(&key).is_some() {
        finding.fix(Safety::Safe, summary, edits);
        return;
    }
    let load = if has_script {
        format!("addLuaScript('custom_events/{event}')\n\n")
    } else {
        String::new()
    };
    let code = format!(
        "-- Parker crashes on a chart that has `{event}` on this stage, so the chart calls it `{name}`.\n\
         {load}function onEvent(name, value1, value2)\n\
         \tif name == '{name}' then\n\
         \t\tcallOnLuas('onEvent', {{'{event}', value1, value2}})\n\
         \tend\n\
         end\n"
    );
    finding.fix_with(Safety::Safe, summary, edits, Extra::Prepend { key, code });
}

#[cfg(test)]
mod tests {
    use crate::check::Verdict::*;
    use crate::check::files::testing::*;

    #[test]
    fn the_event_is_fine_on_its_own_stage() {
        let events = br#"{"song": {"events": [[0, [["Dadbattle Spotlight", "1", ""]]]]}}"#;
        let files = [("data/a/events.json", &events[..]), (CHART, &chart(r#""stage": "philly""#))];
        expect(&files[..1], Playable, &[]);
        expect(&files, CannotLoad, &["data/a/events.json error[stage-event]"]);
    }
}
