//! The long run of the program generator: holds Merapi against HotSpot on a range of seeds, and keeps what differs.

use anyhow::{Context, Result};
use clap::Parser;
use merapi_driver::{Jdk, Merapi, compile, workspace};
use merapi_tests::compare::Comparison;
use merapi_tests::modes::Mode;
use merapi_tests::program::Program;
use merapi_tests::{generator, selection};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{fs, thread};

const MAX_SEEDS_PER_JAVAC: u64 = 20;

/// Runs generated Java programs on HotSpot and on Merapi in every mode, and keeps those on which they differ.
///
/// Seeds take the JDKs in turn. MERAPI_VM, MERAPI_JDKS and MERAPI_MODES work as they do for the tests.
#[derive(Parser)]
#[command(name = "merapi-fuzz")]
struct Options {
    /// The seeds, as FIRST..END (END is left out) or as one number
    #[arg(value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short)]
    jobs: Option<NonZeroUsize>,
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
    keep: PathBuf,
}

fn main() -> Result<ExitCode> {
    let Options { seeds, jobs, keep } = Options::parse();
    let fuzzer = Fuzzer {
        jdks: selection::jdks()?,
        modes: selection::modes()?,
        merapi: Merapi::find_or_build()?,
        keep: std::path::absolute(keep.unwrap_or(workspace::java_dir()?.join("failures")))?,
    };
    let jobs = jobs.map_or_else(thread::available_parallelism, Ok)?.get();
    let total = seeds.end - seeds.start;
    let batch_size = total.div_ceil(jobs as u64).min(MAX_SEEDS_PER_JAVAC) as usize;
    let seeds = Mutex::new(seeds);
    let next_batch = || Vec::from_iter(seeds.lock().expect("no holder panics").by_ref().take(batch_size));
    let work = || std::iter::repeat_with(next_batch).take_while(|b| !b.is_empty()).map(|b| fuzzer.batch(&b)).sum();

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
    /// Checks `seeds` after one run of `javac`, and returns how many failed.
    fn batch(&self, seeds: &[u64]) -> Result<u64> {
        let scratch = workspace::java_dir()?.join(format!("fuzz-{}-{}", std::process::id(), seeds[0]));
        let classes = scratch.join("classes");
        let programs =
            seeds.iter().map(|&seed| generator::write_program(seed, &scratch)).collect::<Result<Vec<_>>>()?;
        let sources: Vec<_> = programs.iter().map(|program| program.path.clone()).collect();
        compile(&self.jdks[0], &sources, &classes)?;

        let mut failed = 0;
        for (seed, program) in seeds.iter().zip(&programs) {
            let jdk = &self.jdks[(seed % self.jdks.len() as u64) as usize];
            let report = self.differences(&Comparison { program, jdk, classes: &classes, scratch: &scratch })?;
            if report.is_empty() {
                println!("seed {seed} on JDK {}: ok", jdk.version);
            } else {
                let kept = self.keep.join(&program.main_class);
                let report = report.replace(&*classes.to_string_lossy(), &kept.to_string_lossy());
                self.keep(program, &report, &kept)?;
                println!("seed {seed} on JDK {}: FAILED, kept in {}\n{report}", jdk.version, kept.display());
                failed += 1;
            }
        }
        fs::remove_dir_all(&scratch)?;
        Ok(failed)
    }

    /// The reports of all modes that differ from HotSpot.
    fn differences(&self, comparison: &Comparison) -> Result<String> {
        let expected = comparison.expected().with_context(|| comparison.program.path.display().to_string())?;
        let mut reports = String::new();
        for mode in &self.modes {
            if let Some(report) = comparison.difference(&self.merapi, mode, &expected)? {
                reports += &format!("mode {}:\n{report}\n", mode.name);
            }
        }
        Ok(reports)
    }

    fn keep(&self, program: &Program, report: &str, dir: &Path) -> Result<()> {
        workspace::fresh_dir(dir)?;
        let source = dir.join(format!("{}.java", program.main_class));
        fs::write(&source, &program.source)?;
        fs::write(dir.join("report.txt"), report)?;
        compile(&self.jdks[0], &[source], dir)
    }
}
