//! The time and memory that a command takes.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// Seconds.
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{:.0} ms, {:.0} ms of CPU, {:.0} MB",
            self.wall * 1e3,
            self.cpu * 1e3,
            self.megabytes
        )
    }
}

/// The binary of this build, or the one that `LSCRIPTC` names.
pub fn lscriptc<const N: usize>(arguments: [&str; N]) -> Command {
    let mut command =
        Command::new(std::env::var_os("LSCRIPTC").unwrap_or(env!("CARGO_BIN_EXE_lscriptc").into()));
    command.args(arguments);
    command
}

/// The cost of one run, and its standard output.
pub fn once(command: &mut Command) -> Result<(Cost, Vec<u8>)> {
    let mut sink = tempfile::tempfile()?;
    let start = Instant::now();
    let usage = command.stdout(sink.try_clone()?).stderr(Stdio::null()).spawn()?.wait4()?;
    let wall = start.elapsed().as_secs_f64();
    ensure!(matches!(usage.status.code(), Some(0..=2)), "{command:?} ended with {}", usage.status);
    let mut output = Vec::new();
    sink.rewind()?;
    sink.read_to_end(&mut output)?;
    let cpu = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    Ok((Cost { wall, cpu, megabytes: usage.rusage.maxrss as f64 / 1e6 }, output))
}

/// The least times of several runs of each command, which are those least disturbed by the machine.
/// The commands take turns, so that a slow spell falls on all of them.
pub fn best_of<const N: usize>(runs: usize, mut commands: [&mut Command; N]) -> Result<[Cost; N]> {
    let mut best = [Cost { wall: f64::INFINITY, cpu: f64::INFINITY, megabytes: 0.0 }; N];
    for _ in 0..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let (cost, _) = once(command)?;
            *best = Cost { wall: best.wall.min(cost.wall), cpu: best.cpu.min(cost.cpu), ..cost };
        }
    }
    Ok(best)
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
