//! The end-to-end suite: one case for each Java program, JDK and mode, and the launcher's cases.
//!
//! Cases are named `gc/HugeArrays::jdk17::int`. `docs/testing.md` tells how to choose among them.

mod launcher;
mod programs;

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::{Arguments, Completion, Trial};
use merapi_driver::{Merapi, workspace};
use merapi_tests::known_failures::KnownFailure;
use merapi_tests::selection;
use std::fs;
use std::process::ExitCode;
use std::sync::LazyLock;

/// Gives a report if Merapi misbehaves. An error is a fault of the test itself, which no known failure excuses.
type Check = Box<dyn FnOnce(&Merapi) -> Result<Option<String>> + Send>;

struct Case {
    program: String,
    jdk: u32,
    mode: Option<&'static str>,
    check: Check,
}

static MERAPI: LazyLock<Result<Merapi>> = LazyLock::new(Merapi::find_or_build);

fn main() -> Result<ExitCode> {
    let arguments = Arguments::from_args();
    let jdks = selection::jdks()?.leak();
    let programs = programs::load()?.leak();
    let mut cases = programs::cases(programs, jdks, &selection::modes()?)?;
    cases.extend(launcher::cases(jdks));

    let known = KnownFailure::parse_list(&fs::read_to_string(workspace::root().join("tests/known-failures.txt"))?)?;
    for KnownFailure { program, .. } in &known {
        let exists = programs.iter().any(|p| p.name == *program) || cases.iter().any(|case| case.program == *program);
        ensure!(exists, "tests/known-failures.txt lists {program}, which does not exist");
    }

    let trials = cases.into_iter().map(|case| trial(case, &known)).collect();
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

fn trial(case: Case, known: &[KnownFailure]) -> Trial {
    let mode = case.mode.map(|mode| format!("::{mode}")).unwrap_or_default();
    let name = format!("{}::jdk{}{mode}", case.program, case.jdk);
    let listed = known.iter().find(|entry| entry.covers(&case.program, case.jdk, case.mode));
    let reason = listed.map(|entry| entry.reason.clone());
    Trial::ignorable_test(name, move || {
        let report = shared(&MERAPI).and_then(case.check).map_err(|error| format!("{error:#}"))?;
        match (report, reason) {
            (None, None) => Ok(Completion::Completed),
            (Some(report), None) => Err(report.into()),
            (Some(_), Some(reason)) => Ok(Completion::ignored_with(format!("known failure: {reason}"))),
            (None, Some(reason)) => Err(format!("passes, but tests/known-failures.txt says: {reason}").into()),
        }
    })
}

/// Lends the outcome of a step that many cases share.
fn shared<T>(outcome: &Result<T>) -> Result<&T> {
    outcome.as_ref().map_err(|error| anyhow!("{error:#}"))
}
