//! Scripts whose output was observed on the engine's real bridge.

use crate::support::Sandbox;

#[test]
fn every_probe_prints_what_the_real_bridge_printed() {
    let sandbox = Sandbox::copy_of("tests/probes");
    let entries = std::fs::read_dir(sandbox.path("")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let probes: Vec<_> = names.filter(|name| name.ends_with(".lscript")).collect();
    assert_eq!(probes.len(), 40);
    let mut failures = Vec::new();
    for probe in probes {
        let observed = sandbox.read(&probe.replace(".lscript", ".out"));
        for fps in ["30", "60", "144"] {
            let run =
                sandbox.run(&["run", &probe, "--seconds", "6", "--fps", fps, "--format", "json"]);
            let printed = run.messages("print");
            if printed != observed.lines().collect::<Vec<_>>() {
                failures
                    .push(format!("{probe} at {fps} fps: {printed:?} {:?}", run.messages("error")));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
