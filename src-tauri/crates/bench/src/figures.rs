//! Taking times, and printing them beside their goals.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// What a ratio should be.
#[derive(Clone, Copy)]
pub enum Goal {
    /// The other's figure is at least so many times ours.
    Faster(f64),
    /// Ours is at most so many times the other's.
    Within(f64),
    /// Ours is at least this share of the other's.
    Reaches(f64),
    None,
}

/// Milliseconds.
pub fn timed<T, E: Into<anyhow::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<f64> {
    let started = Instant::now();
    work().map_err(Into::into)?;
    Ok(since(started))
}

/// Milliseconds.
pub fn since(started: Instant) -> f64 {
    started.elapsed().as_secs_f64() * 1e3
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The median of one sample for each input.
pub fn median_of<T>(inputs: impl IntoIterator<Item = T>, take: impl FnMut(T) -> Result<f64>) -> Result<f64> {
    Ok(median(inputs.into_iter().map(take).collect::<Result<_>>()?))
}

/// Runs a program to its end, and gives what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("{name} didn't start"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn shown(figure: f64, unit: &str) -> String {
    format!("{figure:.*} {unit}", [100.0, 10.0].iter().filter(|&&bound| figure < bound).count())
}

/// Prints a figure that stands alone.
pub fn state(what: &str, figure: f64, unit: &str) {
    println!("{what}: {}", shown(figure, unit));
}

/// Prints our figure, the other's, their ratio, and whether that meets the goal.
pub fn compare(what: &str, ours: f64, unit: &str, (other, theirs): (&str, f64), goal: Goal) {
    let verdict = |is_met| if is_met { "met" } else { "NOT MET" };
    let (ratio, speed_up) = (ours / theirs, theirs / ours);
    let outcome = match goal {
        Goal::Faster(least) => format!("{speed_up:.1}× faster, goal {least}: {}", verdict(speed_up >= least)),
        Goal::Within(most) => format!("{ratio:.2}×, goal at most {most}: {}", verdict(ratio <= most)),
        Goal::Reaches(least) => format!("{ratio:.2}×, goal at least {least}: {}", verdict(ratio >= least)),
        Goal::None => format!("{ratio:.2}×"),
    };
    println!("{what}: {} | {other}: {} | {outcome}", shown(ours, unit), shown(theirs, unit));
}
