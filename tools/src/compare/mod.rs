//! `--compare`: runs a program in fresh processes, in each execution mode by turns.
//!
//! The timed runs only count the VM's compilations and collections. For the JSON and HTML reports, each mode then
//! runs once more under the profiler.

mod charts;
mod hotspot;
mod page;
mod process;
mod statistics;
mod verdict;

use crate::Output;
use crate::profile::recording::{Recording, Totals};
use indicatif::{ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Mode {
    name: &'static str,
    flag: Option<&'static str>,
}

/// Merapi's modes, under their names.
pub const MODES: [(&str, Mode); 4] = {
    const fn entry(name: &'static str, flag: Option<&'static str>) -> (&'static str, Mode) {
        (name, Mode { name, flag })
    }
    [
        entry("int", Some("-Xint")),
        entry("template", Some("-XX:TieredStopAtLevel=1")),
        entry("default", None),
        entry("comp", Some("-Xcomp")),
    ]
};

const HOTSPOT: Mode = Mode { name: "hotspot", flag: None };

const DEFAULT_RUNS: usize = 5;
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

/// What the options ask for.
#[derive(Default, PartialEq)]
pub struct Plan {
    pub runs: Option<usize>,
    pub modes: Vec<Mode>,
    pub with_hotspot: bool,
    pub time_limit: Option<Duration>,
    pub json: Option<PathBuf>,
    pub html: Option<PathBuf>,
}

/// What is run.
pub struct Subject<'a> {
    pub merapi: &'a Path,
    pub jdk: &'a Path,
    /// Options, the program and its arguments, as `java` takes them.
    pub arguments: &'a [OsString],
}

#[derive(Serialize)]
struct Comparison {
    arguments: Vec<String>,
    jdk: String,
    results: Vec<ModeResult>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ModeResult {
    #[serde(flatten)]
    mode: Mode,
    /// Why a run failed. The mode is not run again.
    failure: Option<String>,
    summary: Option<verdict::Summary>,
    runs: Vec<Run>,
    profiled_run: Option<Recording>,
}

#[derive(Serialize)]
struct Run {
    wall_ms: f64,
    peak_memory_mib: f64,
    /// A hash of standard output.
    output: String,
    /// Not known if the VM was kept from reporting them.
    totals: Option<Totals>,
}

/// Reads a recording without keeping its timeline, as a child's peak memory starts from this process's.
#[derive(Deserialize)]
struct OnlyTotals {
    totals: Totals,
}

impl Plan {
    /// Prints the table, and tells whether all modes ran and gave the same output.
    pub fn carry_out(&self, subject: &Subject) -> Result<bool, String> {
        let (json, html) = (Output::create(self.json.as_deref())?, Output::create(self.html.as_deref())?);
        let mut results = self.measure(subject, json.is_some() || html.is_some())?;
        verdict::summarize(&mut results);
        let comparison = Comparison {
            arguments: subject.arguments.iter().map(|argument| argument.to_string_lossy().into()).collect(),
            jdk: subject.jdk.to_string_lossy().into(),
            notes: verdict::notes(&results),
            results,
        };
        let notes: String = comparison.notes.iter().map(|note| format!("\n{note}")).collect();
        vm_core::log_line(format_args!("{}", (verdict::table(&comparison.results).text() + &notes).trim_end()));
        json.iter().try_for_each(|output| output.fill(|file| Ok(serde_json::to_writer_pretty(file, &comparison)?)))?;
        html.iter().try_for_each(|output| output.fill(|file| file.write_all(page::render(&comparison).as_bytes())))?;
        Ok(verdict::is_sound(&comparison.results))
    }

    fn measure(&self, subject: &Subject, profiles: bool) -> Result<Vec<ModeResult>, String> {
        let chosen = if self.modes.is_empty() { MODES.map(|(_, mode)| mode).into() } else { self.modes.clone() };
        let start = |mode| ModeResult { mode, failure: None, summary: None, runs: Vec::new(), profiled_run: None };
        let mut results: Vec<_> = chosen.into_iter().chain(self.with_hotspot.then_some(HOTSPOT)).map(start).collect();
        let (rounds, count) = (self.runs.unwrap_or(DEFAULT_RUNS), results.len());
        let folder = tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let runner = Runner {
            subject,
            record: folder.path().join("record"),
            limit: self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
        };
        results.iter().for_each(|result| runner.fill_caches(result.mode));
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}").expect("the template is valid");
        let progress = ProgressBar::new(((rounds + usize::from(profiles)) * count) as u64).with_style(style);
        for round in 0..rounds + usize::from(profiles) {
            // Each round starts with another mode, so that none always follows the same one.
            for index in (round..round + count).map(|turn| turn % count) {
                let result = &mut results[index];
                progress.set_message(result.mode.name);
                match round < rounds {
                    _ if result.failure.is_some() => {}
                    true => result.failure = runner.timed(result.mode).map(|run| result.runs.push(run)).err(),
                    false => result.profiled_run = runner.profiled(result.mode),
                }
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        Ok(results)
    }
}

struct Runner<'a> {
    subject: &'a Subject<'a>,
    record: PathBuf,
    limit: Duration,
}

impl Runner<'_> {
    fn run(&self, mode: Mode, tool_flags: &[&str]) -> Result<process::Finished, String> {
        let Subject { merapi, jdk, arguments } = *self.subject;
        let mut command = Command::new(if mode == HOTSPOT { jdk.join("bin/java") } else { merapi.into() });
        // A run that leaves no record must not be given the last one's.
        let _ = std::fs::remove_file(&self.record);
        if mode == HOTSPOT {
            command.args(hotspot::flags(&self.record));
        } else {
            command.arg("--java-home").arg(jdk).arg("--record").arg(&self.record).args(tool_flags);
        }
        process::run(command.args(mode.flag).args(arguments), self.limit)
    }

    /// A VM's first start reads its files from disk and makes its snapshot, which no run should pay for.
    fn fill_caches(&self, mode: Mode) {
        let subject = Subject { arguments: &["-version".into()], ..*self.subject };
        let runner = Runner { subject: &subject, record: self.record.clone(), ..*self };
        // A mode that fails here fails again in its first run, which reports it.
        let _ = runner.timed(mode);
    }

    fn recorded<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        let file = std::fs::File::open(&self.record).ok()?;
        serde_json::from_reader(std::io::BufReader::new(file)).ok()
    }

    fn timed(&self, mode: Mode) -> Result<Run, String> {
        let finished = self.run(mode, &[])?;
        let wall_ms = finished.elapsed.as_secs_f64() * 1e3;
        Ok(Run {
            wall_ms,
            peak_memory_mib: finished.peak_memory_kib as f64 / 1024.0,
            output: format!("{:016x}", finished.output_hash),
            totals: match mode {
                HOTSPOT => std::fs::read(&self.record).ok().and_then(|counters| hotspot::totals(&counters, wall_ms)),
                _ => self.recorded().map(|OnlyTotals { totals }| totals),
            },
        })
    }

    fn profiled(&self, mode: Mode) -> Option<Recording> {
        (mode != HOTSPOT).then(|| self.run(mode, &["--profile"]).ok())??;
        self.recorded()
    }
}
