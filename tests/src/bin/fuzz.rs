//! The long run of the program generator: holds Merapi against HotSpot on a range of seeds, and keeps what differs.

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::RangedU64ValueParser;
use merapi_driver::{Jdk, Merapi, compile, workspace};
use merapi_tests::batch::Batch;
use merapi_tests::generator::{self, TESTS_PER_PROGRAM, WarmUp};
use merapi_tests::modes::Mode;
use merapi_tests::program::Program;
use merapi_tests::selection;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{fs, thread};

/// Programs to one run of `javac`, and of each VM.
const BATCH_SIZE: u64 = 50;

/// Runs generated Java programs on HotSpot and on Merapi in every mode, and keeps those on which they differ.
///
/// Batches of seeds take the JDKs in turn. MERAPI_VM, MERAPI_JDKS and MERAPI_MODES work as they do for the tests.
#[derive(Parser)]
#[command(name = "merapi-fuzz")]
struct Options {
    /// The seeds, as FIRST..END (END is left out) or as one number
    #[arg(value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// How many processes to run at once [default: one for each core]
    #[arg(long, short)]
    jobs: Option<NonZeroUsize>,
    /// How many test methods a program has; a smaller program is the start of the larger one
    #[arg(long, value_name = "N", default_value_t = TESTS_PER_PROGRAM, value_parser = RangedU64ValueParser::<usize>::from(1..=200))]
    tests: usize,
    /// Warms up for as long as the default thresholds and a compiler in the background need
    #[arg(long)]
    long: bool,
    /// Where failing programs, their classes and their reports are kept [default: target/java/failures]
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let seeds = match text.split_once("..") {
        Some((first, end)) => first.parse()?..end.parse()?,
        None => text.parse()?..text.parse::<u64>()?.saturating_add(1),
    };
    Some(seeds).filter(|seeds| !seeds.is_empty()).context("the range is empty")
}

struct Fuzzer {
    merapi: Merapi,
    jdks: Vec<Jdk>,
    modes: Vec<&'static Mode>,
    tests: usize,
    warm_up: WarmUp,
    keep: PathBuf,
}

fn main() -> Result<ExitCode> {
    let Options { seeds, jobs, tests, long, keep } = Options::parse();
    let fuzzer = Fuzzer {
        jdks: selection::jdks()?,
        modes: selection::modes()?,
        merapi: Merapi::find_or_build()?,
        tests,
        warm_up: if long { WarmUp::LONG } else { WarmUp::SHORT },
        keep: std::path::absolute(keep.unwrap_or(workspace::java_dir()?.join("failures")))?,
    };
    let jobs = jobs.map_or_else(thread::available_parallelism, Ok)?.get();
    let total = seeds.end - seeds.start;
    let seeds = Mutex::new(seeds);
    // Batches end at round numbers, so that other ranges find them in the cache.
    let next_batch = || {
        let mut left = seeds.lock().expect("no holder panics");
        let batch = left.start..left.end.min(left.start.saturating_add(BATCH_SIZE - left.start % BATCH_SIZE));
        left.start = batch.end;
        Some(batch).filter(|batch| !batch.is_empty())
    };
    let work = || std::iter::from_fn(next_batch).map(|seeds| fuzzer.batch(seeds)).sum();

    let failed: u64 = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| -> Result<u64> { worker.join().expect("a worker panicked") })
            .sum::<Result<_>>()
    })?;
    println!("{} passed, {failed} failed", total - failed);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Fuzzer {
    /// Checks `seeds` in every mode, and returns how many failed.
    fn batch(&self, seeds: Range<u64>) -> Result<u64> {
        let jdk = &self.jdks[(seeds.start / BATCH_SIZE % self.jdks.len() as u64) as usize];
        let dir = workspace::java_dir()?.join(format!("fuzz/{}-{}", seeds.start, seeds.end));
        let write = |seed| generator::write_program(seed, self.tests, self.warm_up, &dir);
        let programs = seeds.clone().map(write).collect::<Result<Vec<_>>>()?;
        let batch = Batch::prepare(&programs, &self.jdks[0], jdk, &dir)?;

        let mut reports = BTreeMap::<usize, String>::new();
        for mode in &self.modes {
            for (index, report) in batch.differences(&self.merapi, mode)? {
                *reports.entry(index).or_default() += &format!("mode {}:\n{report}\n", mode.name);
            }
        }
        for (&index, report) in &reports {
            let kept = self.keep.join(&programs[index].main_class);
            self.keep(&programs[index], report, &kept)?;
            println!("seed {} FAILED, kept in {}\n{report}", seeds.start + index as u64, kept.display());
        }
        println!("seeds {seeds:?} on JDK {}: {} failed", jdk.version, reports.len());
        Ok(reports.len() as u64)
    }

    fn keep(&self, program: &Program, report: &str, dir: &Path) -> Result<()> {
        workspace::fresh_dir(dir)?;
        let source = dir.join(format!("{}.java", program.main_class));
        fs::write(&source, &program.source)?;
        fs::write(dir.join("report.txt"), report)?;
        compile(&self.jdks[0], &[source], dir)
    }
}
