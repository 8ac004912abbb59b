//! Runs one job on both VMs.
//!
//! HotSpot's first process iterates until its time budget is spent. Every later process, of either VM, does the same
//! number of iterations, so whole-run times cover the same work.

use crate::modes::{Job, Length};
use anyhow::{Context, Result, bail, ensure};
use merapi_driver::{Jdk, Merapi, run};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

const MIN_ITERATIONS: usize = 2;

/// Short runs are noisy, so each is several processes.
fn processes(length: Length) -> usize {
    match length {
        Length::Fixed => 7,
        Length::OneIteration => 3,
        Length::Budget => 1,
    }
}

/// The figures of one process, or the medians of several.
#[derive(Clone, Copy)]
pub struct Figures {
    pub whole_millis: f64,
    /// The median of the later half of the iterations; none for a short run.
    pub steady_millis: Option<f64>,
    pub peak_mib: f64,
}

impl Figures {
    fn median_of(all: &[Figures]) -> Option<Figures> {
        Some(Figures {
            whole_millis: median(all.iter().map(|figures| figures.whole_millis))?,
            steady_millis: median(all.iter().filter_map(|figures| figures.steady_millis)),
            peak_mib: median(all.iter().map(|figures| figures.peak_mib))?,
        })
    }
}

pub struct Pair {
    pub merapi: Figures,
    pub hotspot: Figures,
}

pub struct Runner {
    pub jdk: Jdk,
    pub merapi: Merapi,
    pub classes: PathBuf,
    pub runs: usize,
    pub budget_millis: u32,
    pub time_limit: Duration,
}

impl Runner {
    pub fn compare(&self, job: &Job) -> Result<Pair> {
        let (mut merapi, mut hotspot) = (Vec::new(), Vec::new());
        let mut iterations = (job.length == Length::OneIteration).then_some(1);
        // No timed run should be the one that makes the snapshot.
        run(self.merapi.on(&self.jdk).args(job.flag).arg("-version"), self.time_limit)?;
        for _ in 0..self.runs.saturating_mul(processes(job.length)) {
            let mut sample = |vm: &mut Command| -> Result<Figures> {
                let (figures, done) = self.sample(vm, job, iterations)?;
                iterations = Some(done);
                Ok(figures)
            };
            hotspot.push(sample(self.jdk.tool("java").args(job.flag)).context("HotSpot")?);
            merapi.push(sample(self.merapi.on(&self.jdk).args(job.flag)).context("Merapi")?);
        }
        let median_of = |all| Figures::median_of(all).context("nothing ran");
        Ok(Pair { merapi: median_of(&merapi)?, hotspot: median_of(&hotspot)? })
    }

    /// Runs one process for `iterations`, or else for the budget, and tells how many it did.
    fn sample(&self, vm: &mut Command, job: &Job, iterations: Option<usize>) -> Result<(Figures, usize)> {
        vm.arg("-cp").arg(&self.classes).arg(&job.class);
        if job.length != Length::Fixed {
            let budget_millis = if iterations.is_some() { 0 } else { self.budget_millis };
            vm.arg(iterations.unwrap_or(MIN_ITERATIONS).to_string()).arg(budget_millis.to_string());
        }
        let finished = run(vm, self.time_limit)?;
        if !finished.succeeded() {
            bail!("{}\n{}", finished.exit, finished.stderr.lines().take(5).collect::<Vec<_>>().join("\n"));
        }
        let times = iteration_millis(&finished.stdout);
        let is_complete = job.length == Length::Fixed || iterations.is_none_or(|count| count == times.len());
        ensure!(is_complete && !finished.stdout.is_empty(), "ended early, with exit code 0");
        let figures = Figures {
            whole_millis: finished.elapsed.as_secs_f64() * 1000.0,
            steady_millis: steady(&times).filter(|_| job.length == Length::Budget),
            peak_mib: finished.peak_resident_kib as f64 / 1024.0,
        };
        Ok((figures, times.len()))
    }
}

/// Reads the harness's lines, such as `iteration 3: 21.5 ms`.
fn iteration_millis(stdout: &str) -> Vec<f64> {
    let parse = |line: &str| line.strip_prefix("iteration ")?.split_whitespace().nth(1)?.parse().ok();
    stdout.lines().filter_map(parse).collect()
}

fn steady(times: &[f64]) -> Option<f64> {
    median(times[times.len() / 2..].iter().copied())
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_time_leaves_out_the_warm_up() {
        let stdout =
            "iteration 1: 900.0 ms\niteration 2: 80.5 ms\niteration 3: 22.0 ms\niteration 4: 20.0 ms\nresult 7\n";
        assert_eq!(iteration_millis(stdout), [900.0, 80.5, 22.0, 20.0]);
        assert_eq!(steady(&iteration_millis(stdout)), Some(21.0));
        assert_eq!(steady(&[]), None);
    }
}
