//! Runs a compiled program on HotSpot and on Merapi, and describes any difference.

use crate::modes::Mode;
use crate::program::{Program, support_sources};
use anyhow::{Context, Result, bail, ensure};
use merapi_driver::{Exit, Finished, Jdk, Merapi, run, workspace};
use similar::TextDiff;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Without the first, hot code on HotSpot loses exception messages at an unpredictable moment.
pub(crate) const HOTSPOT_FLAGS: &[&str] = &["-XX:-OmitStackTraceInFastThrow", "-XX:-UsePerfData"];
pub(crate) const HOTSPOT_LIMIT: Duration = Duration::from_secs(120);
const DIFF_LIMIT: Duration = Duration::from_secs(2);
const MAX_REPORT_LINES: usize = 30;
const MAX_REPORT_COLUMNS: usize = 300;

/// What HotSpot does with a program.
#[derive(Debug)]
pub struct Expected {
    pub(crate) exit_code: i32,
    pub(crate) stdout: String,
}

/// One compiled program on one JDK.
pub struct Comparison<'a> {
    pub program: &'a Program,
    pub jdk: &'a Jdk,
    pub classes: &'a Path,
    /// Where HotSpot's answers and the working directories go.
    pub scratch: &'a Path,
}

impl Comparison<'_> {
    /// HotSpot's answer, which is kept until the program, the support classes or the JDK changes.
    pub fn expected(&self) -> Result<Expected> {
        let mut hasher = DefaultHasher::new();
        (&self.program.source, self.classes, self.jdk, HOTSPOT_FLAGS).hash(&mut hasher);
        for source in support_sources()? {
            fs::read(source)?.hash(&mut hasher);
        }
        let key = format!("{:x} exit ", hasher.finish());
        let dir = self.scratch.join("expected");
        fs::create_dir_all(&dir)?;
        let path = dir.join(format!("{}-{}.txt", self.program.main_class, self.jdk.version));
        // The program's other modes wait here while one of them asks HotSpot.
        let lock = File::options().create(true).append(true).open(&path)?;
        lock.lock()?;

        let kept = fs::read_to_string(&path)?;
        if let Some((exit_code, stdout)) = kept.strip_prefix(&key).and_then(|rest| rest.split_once('\n')) {
            return Ok(Expected { exit_code: exit_code.parse()?, stdout: stdout.into() });
        }
        let expected = self.ask_hotspot()?;
        fs::write(&path, format!("{key}{}\n{}", expected.exit_code, expected.stdout))?;
        Ok(expected)
    }

    fn ask_hotspot(&self) -> Result<Expected> {
        let finished = self.launch(self.jdk.tool("java").args(HOTSPOT_FLAGS), "hotspot", HOTSPOT_LIMIT)?;
        let Exit::Code(exit_code) = finished.exit else { bail!("on HotSpot: {}", finished.exit) };
        ensure!(!finished.stdout.is_empty(), "the program prints nothing on HotSpot:\n{}", shorten(&finished.stderr));
        Ok(Expected { exit_code, stdout: finished.stdout })
    }

    /// Runs Merapi in `mode`, and returns a report if it does not do as `expected`.
    pub fn difference(&self, merapi: &Merapi, mode: &Mode, expected: &Expected) -> Result<Option<String>> {
        let mut command = mode.command(merapi, self.jdk);
        let actual = self.launch(&mut command, mode.name, mode.time_limit()?)?;
        Ok(describe_difference(expected, &actual).map(|report| format!("{report}command: {}", shell_text(&command))))
    }

    fn launch(&self, vm: &mut Command, label: &str, limit: Duration) -> Result<Finished> {
        let dir = self.working_dir(label);
        workspace::fresh_dir(&dir)?;
        vm.current_dir(&dir).args(&self.program.flags).arg("-cp").arg(self.classes).arg(&self.program.main_class);
        let finished = run(vm, limit);
        fs::remove_dir_all(&dir).with_context(|| format!("cannot remove {}", dir.display()))?;
        finished
    }

    fn working_dir(&self, label: &str) -> PathBuf {
        let name = format!("{}-{}-{label}-{}", self.program.main_class, self.jdk.version, std::process::id());
        self.scratch.join("work").join(name)
    }
}

pub(crate) fn describe_difference(expected: &Expected, actual: &Finished) -> Option<String> {
    let mut report = String::new();
    if actual.exit != Exit::Code(expected.exit_code) {
        report += &format!("HotSpot: exit code {}; Merapi: {}\n", expected.exit_code, actual.exit);
    }
    if actual.stdout != expected.stdout {
        let diff = TextDiff::configure().timeout(DIFF_LIMIT).diff_lines(&expected.stdout, &actual.stdout);
        report += &shorten(&diff.unified_diff().context_radius(1).header("HotSpot", "Merapi").to_string());
    }
    if !report.is_empty() && !actual.stderr.is_empty() {
        report += &format!("Merapi's stderr:\n{}", shorten(&actual.stderr));
    }
    (!report.is_empty()).then_some(report)
}

/// The start of `text`, small enough for a report.
pub fn shorten(text: &str) -> String {
    let mut lines = text.lines();
    let mut short = String::new();
    for line in lines.by_ref().take(MAX_REPORT_LINES) {
        short.extend(line.chars().take(MAX_REPORT_COLUMNS).chain(['\n']));
    }
    match lines.count() {
        0 => short,
        rest => format!("{short}... and {rest} more lines\n"),
    }
}

/// The command as it would be typed into a shell.
pub fn shell_text(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| shell_escape::unix::escape(word.to_string_lossy())).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(exit: Exit, stdout: &str) -> Option<String> {
        let expected = Expected { exit_code: 0, stdout: "one\ntwo\n".into() };
        let (stdout, stderr) = (stdout.into(), "a warning".into());
        describe_difference(
            &expected,
            &Finished { exit, stdout, stderr, elapsed: Duration::ZERO, peak_resident_kib: 0 },
        )
    }

    #[test]
    fn only_stdout_and_the_exit_code_count() {
        assert_eq!(report(Exit::Code(0), "one\ntwo\n"), None);
        assert!(report(Exit::Signal(11), "one\ntwo\n").unwrap().contains("signal 11"));
        assert!(report(Exit::Code(0), "one\ntwo").is_some());
        assert!(report(Exit::Code(0), "one\n2\n").unwrap().contains("-two\n+2\nMerapi's stderr:\na warning\n"));
    }

    #[test]
    fn a_long_difference_is_cut() {
        assert!(report(Exit::Code(0), &"noise\n".repeat(1000)).unwrap().lines().count() < 2 * MAX_REPORT_LINES);
    }
}
