//! What `lscriptc test` costs and finds, mod by mod.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::measure::{lscriptc, median, once};

pub fn measure(mods: impl Iterator<Item = PathBuf>) -> Result<()> {
    let (mut costs, mut statuses) = (Vec::new(), BTreeMap::<String, usize>::new());
    for game_mod in mods {
        let (cost, output) = once(lscriptc(["test", "--format", "json"]).arg(&game_mod))?;
        let report: serde_json::Value = serde_json::from_slice(&output).unwrap_or_default();
        let charts = report["songs"].as_array().map_or(&[][..], Vec::as_slice);
        for status in charts.iter().filter_map(|chart| chart["status"].as_str()) {
            *statuses.entry(status.to_owned()).or_default() += 1;
        }
        // A mod in which nothing loads would measure only the start-up.
        match charts.iter().any(|chart| chart["seconds"].as_f64() > Some(0.0)) {
            true => costs.push(cost),
            false => println!("test: no chart of {} plays", game_mod.display()),
        }
    }
    println!(
        "test, {} playable mods: median {:.1} s of CPU, longest {:.1} s, at most {:.0} MB",
        costs.len(),
        median(costs.iter().map(|cost| cost.cpu)),
        costs.iter().map(|cost| cost.cpu).fold(0.0, f64::max),
        costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max),
    );
    println!("test, charts: {statuses:?}");
    Ok(())
}
