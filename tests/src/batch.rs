//! Holds many small programs against HotSpot in one process of each VM, which saves their start-up and warm-up.
//!
//! The programs share their flags, exit normally, and keep no state outside their own classes. One that differs is run
//! again alone, for a short command to debug with.

use crate::compare::{Comparison, Expected, HOTSPOT_FLAGS, HOTSPOT_LIMIT, describe_difference, shell_text, shorten};
use crate::modes::Mode;
use crate::program::Program;
use anyhow::{Result, ensure};
use merapi_driver::{Exit, Finished, Jdk, Merapi, compile_changed, run, workspace};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// What `Batch.java` prints after each program.
const END: &str = "-- end\n";
/// HotSpot's quickest way through code that is hot only briefly.
const CHEAP_HOTSPOT_FLAGS: &[&str] = &["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
/// How many programs share one program's time limit.
const PROGRAMS_PER_LIMIT: usize = 10;

/// Compiled programs, with HotSpot's answers on one JDK.
pub struct Batch<'a> {
    programs: &'a [Program],
    jdk: &'a Jdk,
    dir: &'a Path,
    classes: PathBuf,
    answers: Vec<Expected>,
}

impl<'a> Batch<'a> {
    /// The classes and the answers are kept in `dir`, until a program or a JDK changes.
    pub fn prepare(programs: &'a [Program], compiler: &Jdk, jdk: &'a Jdk, dir: &'a Path) -> Result<Batch<'a>> {
        let mut batch = Batch { programs, jdk, dir, classes: dir.join("classes"), answers: Vec::new() };
        let mut sources = vec![workspace::root().join("tests/src/Batch.java")];
        sources.extend(programs.iter().map(|program| program.path.clone()));
        compile_changed(compiler, &sources, &batch.classes)?;

        let mut hasher = DefaultHasher::new();
        (jdk, Vec::from_iter(programs.iter().map(|program| &program.source))).hash(&mut hasher);
        let path = dir.join(format!("expected-{:x}.txt", hasher.finish()));
        let mut output = fs::read_to_string(&path).unwrap_or_default();
        if output.matches(END).count() != programs.len() {
            let mut hotspot = jdk.tool("java");
            let finished = batch.launch(hotspot.args(HOTSPOT_FLAGS).args(CHEAP_HOTSPOT_FLAGS), 0, HOTSPOT_LIMIT)?;
            ensure!(
                finished.succeeded(),
                "{} on HotSpot: {}\n{}",
                dir.display(),
                finished.exit,
                shorten(&finished.stderr)
            );
            output = finished.stdout;
            fs::write(&path, &output)?;
        }
        batch.answers =
            output.split_inclusive(END).map(|text| Expected { exit_code: 0, stdout: text.into() }).collect();
        Ok(batch)
    }

    /// The index of each program on which Merapi differs in `mode`, with a report.
    pub fn differences(&self, merapi: &Merapi, mode: &Mode) -> Result<Vec<(usize, String)>> {
        let mut reports = Vec::new();
        let mut next = 0;
        // A process that dies leaves the remaining programs to a new one.
        while next < self.programs.len() {
            let mut command = mode.command(merapi, self.jdk);
            let finished = self.launch(&mut command, next, mode.time_limit()?)?;
            for actual in split(&finished, self.programs.len() - next) {
                if let Some(report) = describe_difference(&self.answers[next], &actual) {
                    let in_company = || format!("It passes alone.\n{report}command: {}", shell_text(&command));
                    reports.push((next, self.difference_alone(next, merapi, mode)?.unwrap_or_else(in_company)));
                }
                next += 1;
            }
        }
        Ok(reports)
    }

    fn difference_alone(&self, index: usize, merapi: &Merapi, mode: &Mode) -> Result<Option<String>> {
        let program = &self.programs[index];
        let comparison = Comparison { program, jdk: self.jdk, classes: &self.classes, scratch: self.dir };
        comparison.difference(merapi, mode, &comparison.expected()?)
    }

    /// Runs the programs from `first` on.
    fn launch(&self, vm: &mut Command, first: usize, limit_of_one: Duration) -> Result<Finished> {
        let programs = &self.programs[first..];
        vm.current_dir(self.dir).args(&programs[0].flags).arg("-cp").arg(&self.classes).arg("Batch");
        vm.args(programs.iter().map(|program| &program.main_class));
        run(vm, limit_of_one * programs.len().div_ceil(PROGRAMS_PER_LIMIT) as u32)
    }
}

/// The share of each of the `count` programs that began. The last of them answers for how the process ended.
fn split(process: &Finished, count: usize) -> Vec<Finished> {
    let mut outputs: Vec<_> = process.stdout.splitn(count, END).map(String::from).collect();
    let last = Finished { stdout: outputs.pop().unwrap_or_default(), ..process.clone() };
    let whole = |output| Finished { exit: Exit::Code(0), stdout: output + END, ..process.clone() };
    outputs.into_iter().map(whole).chain([last]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_is_charged_to_the_program_that_was_running() {
        let shares = |stdout: &str, count| {
            let (stdout, stderr) = (stdout.into(), String::new());
            let process =
                Finished { exit: Exit::Signal(11), stdout, stderr, elapsed: Duration::ZERO, peak_resident_kib: 0 };
            Vec::from_iter(split(&process, count).into_iter().map(|share| (share.exit, share.stdout)))
        };
        let first = (Exit::Code(0), format!("a\n{END}"));
        assert_eq!(shares("", 3), [(Exit::Signal(11), String::new())]);
        assert_eq!(shares(&format!("a\n{END}b\n"), 3), [first.clone(), (Exit::Signal(11), "b\n".into())]);
        assert_eq!(shares(&format!("a\n{END}b\n{END}"), 2), [first, (Exit::Signal(11), format!("b\n{END}"))]);
    }
}
