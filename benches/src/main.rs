//! Runs the Java benchmarks on Merapi and on HotSpot in alternation, and prints the ratios as Markdown tables.

mod measure;
mod modes;
mod report;

use anyhow::{Result, ensure};
use clap::Parser;
use measure::Runner;
use merapi_driver::{Jdk, Merapi, compile_changed, java_sources, workspace};
use modes::{Job, Mode};
use report::Row;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Times Java benchmarks on Merapi and on HotSpot, with one JDK, and prints Merapi's figures over HotSpot's.
#[derive(Parser)]
#[command(name = "merapi-bench")]
struct Options {
    /// Run only the programs whose name contains one of these, in either case
    filters: Vec<String>,
    /// The modes to time, separated by commas
    #[arg(long, value_delimiter = ',', default_value = "startup,once,int,template,default")]
    modes: Vec<Mode>,
    /// How many processes of each VM to run for each row; the table has the medians
    #[arg(long, default_value = "1")]
    runs: NonZeroUsize,
    /// For how long HotSpot iterates; Merapi then does as many iterations, and at least two
    #[arg(long, value_name = "MILLISECONDS", default_value = "1500")]
    budget: u32,
    /// When a process is killed and counted as failed
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    time_limit: u32,
    /// The VM to time [default: MERAPI_VM, else the workspace's, built in this program's profile]
    #[arg(long, value_name = "PATH")]
    merapi: Option<PathBuf>,
    /// The JDK for both VMs [default: JAVA_HOME, else the newest; one is installed if there is none]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
}

impl Options {
    fn selects(&self, job: &Job) -> bool {
        let name = job.class.to_lowercase();
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(&filter.to_lowercase()))
    }
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let benches = workspace::root().join("benches");
    let programs = java_sources(&benches.join("programs"))?;
    let selected = |mode: Mode| Vec::from_iter(mode.jobs(&programs).into_iter().filter(|job| options.selects(job)));
    let tables: Vec<_> = options.modes.iter().map(|&mode| (mode, selected(mode))).collect();
    let total: usize = tables.iter().map(|(_, jobs)| jobs.len()).sum();
    ensure!(total > 0, "no program's name contains {}", options.filters.join(" or "));

    let jdk = options.java_home.as_deref().map_or_else(Jdk::find_or_install, Jdk::at)?;
    let merapi = options.merapi.as_deref().map_or_else(Merapi::find_or_build, Merapi::at)?;
    let classes = workspace::java_dir()?.join(format!("benches-{}", jdk.version));
    compile_changed(&jdk, &java_sources(&benches)?, &classes)?;
    println!("Merapi over HotSpot on JDK {}: a ratio below 1 is in Merapi's favour.", jdk.version);

    let time_limit = Duration::from_secs(options.time_limit.into());
    let runner = Runner { jdk, merapi, classes, runs: options.runs.get(), budget_millis: options.budget, time_limit };
    let (mut done, mut all_ran) = (0, true);
    for (mode, jobs) in tables.into_iter().filter(|(_, jobs)| !jobs.is_empty()) {
        let mut rows = Vec::new();
        for job in jobs {
            done += 1;
            eprint!("[{done}/{total}] {mode:?} {}: ", job.label);
            let row = Row { outcome: runner.compare(&job), label: job.label };
            eprintln!("{}", row.progress());
            all_ran &= row.outcome.is_ok();
            rows.push(row);
        }
        println!("\n### {}\n\n{}", mode.title(), report::table(&rows));
    }
    Ok(if all_ran { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
