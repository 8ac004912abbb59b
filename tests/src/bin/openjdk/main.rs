//! Runs the plain `main` tests of OpenJDK's own suite on Merapi, and asks HotSpot about those that fail.

mod description;
mod exclusions;
mod requirements;
mod suite;

use anyhow::{Result, ensure};
use clap::Parser;
use description::Test;
use merapi_driver::{Jdk, Merapi, java_sources, workspace};
use merapi_tests::known_failures::KnownFailure;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use suite::{CRASHED, PASSED, Suite, TIMED_OUT};

const DEFAULT_FOLDERS: [&str; 4] =
    ["jdk/java/lang", "jdk/java/util", "hotspot/jtreg/compiler", "hotspot/jtreg/runtime"];

/// Runs OpenJDK's plain main tests on Merapi. JAVA_HOME chooses the JDK, and MERAPI_VM the executable.
#[derive(Parser)]
#[command(name = "scripts/openjdk-tests", bin_name = "scripts/openjdk-tests")]
struct Options {
    /// Folders or single tests, as paths below OpenJDK's `test` folder
    #[arg(default_values = DEFAULT_FOLDERS)]
    tests: Vec<String>,
    /// Keeps the verdicts of tests that passed last time, and runs only the rest
    #[arg(long)]
    resume: bool,
    /// The processor time that each process may take
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// A flag for Merapi, such as -Xcomp
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    /// Where the tests were fetched to
    #[arg(long, hide = true)]
    dir: PathBuf,
}

/// How many tests ended in each way.
#[derive(Default)]
struct Tally(BTreeMap<String, usize>);

impl Tally {
    fn add(&mut self, outcome: impl ToString) {
        *self.0.entry(outcome.to_string()).or_default() += 1;
    }

    fn admit<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|reason| self.add(format!("left out: {reason}"))).ok()
    }
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let suite = Suite { dir: options.dir.canonicalize()?, jdk: Jdk::find_or_install()?, seconds: options.seconds };
    let known = fs::read_to_string(workspace::root().join("tests/openjdk/known-failures.txt"))?;
    let known = KnownFailure::parse_list(&known)?;
    let printed_home = Merapi::find_or_build()?.on(&suite.jdk).arg("--print-home").output()?;
    ensure!(printed_home.status.success(), "Merapi does not start");
    let home = PathBuf::from(String::from_utf8(printed_home.stdout)?.trim_end());

    let mut tally = Tally::default();
    let mut tests = find_tests(&suite, &options.tests, &mut tally)?;
    eprintln!("Compiling {} tests; each one's output will be in {}/results", tests.len(), suite.dir.display());
    suite.compile(&tests)?;
    tests.retain(|test| tally.admit(suite.check_classes(test)).is_some());

    let mut surprises = 0;
    for test in &tests {
        let kept = suite.last_verdict(test, "merapi").filter(|verdict| options.resume && verdict == PASSED);
        let verdict = kept.map_or_else(|| suite.run(test, "merapi", &home, &options.flag), Ok)?;
        let listed = known.iter().find(|failure| failure.covers(&test.name, suite.jdk.version, None));
        if verdict == PASSED {
            listed.inspect(|_| println!("{}: passed, though it is a known failure", test.name));
            tally.add(PASSED);
        } else if verdict != CRASHED && !passes_on_hotspot(&suite, test)? {
            tally.add("left out: does not pass on HotSpot either");
        } else if listed.is_some() && verdict != CRASHED {
            tally.add("failed for a known reason");
        } else {
            println!("{}: {verdict}", test.name);
            tally.add(verdict);
            surprises += 1;
        }
    }
    tally.0.iter().for_each(|(outcome, count)| println!("{count:6} {outcome}"));
    Ok(if surprises == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn find_tests(suite: &Suite, names: &[String], tally: &mut Tally) -> Result<Vec<Test>> {
    let root = suite.dir.join("test");
    let mut tests = Vec::new();
    for name in names {
        let single = root.join(name).with_extension("java");
        for file in if single.is_file() { vec![single] } else { java_sources(&root.join(name))? } {
            let source = fs::read(&file)?;
            if let Some(tags) = description::tags(&String::from_utf8_lossy(&source)) {
                let test = exclusions::check(&source).and_then(|()| Test::new(&root, &file, &tags, suite.jdk.version));
                tests.extend(tally.admit(test));
            }
        }
    }
    Ok(tests)
}

/// HotSpot is asked once, unless it ran out of time.
fn passes_on_hotspot(suite: &Suite, test: &Test) -> Result<bool> {
    let kept = suite.last_verdict(test, "hotspot").filter(|verdict| verdict != TIMED_OUT);
    Ok(kept.map_or_else(|| suite.run(test, "hotspot", &suite.jdk.home, &[]), Ok)? == PASSED)
}
