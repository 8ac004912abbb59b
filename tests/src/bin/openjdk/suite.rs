//! The folder of one JDK's tests: compiles them, and runs them on a VM.
//!
//! It holds `test` and `asmtools.jar`, which `scripts/openjdk-tests` fetches, and a folder in `results` for each test,
//! with its classes and each VM's verdict and output.

use crate::description::{Run, Test};
use crate::exclusions;
use anyhow::{Result, bail, ensure};
use merapi_driver::{Exit, Jdk, clean_command, compile_changed, files_below, java_sources, run, workspace};
use merapi_tests::compare::shell_text;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

/// Each run gets a network with only a loopback device, and sees no process but its own.
const ISOLATION: &[&str] = &["--map-current-user", "--keep-caps", "--net", "--pid", "--kill-child", "--mount-proc"];
const WALL_TIME_PER_PROCESSOR_TIME: u32 = 6;
/// How `Launch.java` ends when a test says that it does not apply.
const SKIPPED: i32 = 77;
/// How a test may tell jtreg that it has passed.
const SAYS_PASSED: i32 = 95;

pub const PASSED: &str = "passed";
pub const CRASHED: &str = "crashed";
pub const TIMED_OUT: &str = "timed out";

pub struct Suite {
    pub dir: PathBuf,
    pub jdk: Jdk,
    /// The processor time that one process may take.
    pub seconds: u32,
}

impl Suite {
    pub fn results(&self, test: &Test) -> PathBuf {
        self.dir.join("results").join(&test.name)
    }

    fn class_path(&self, test: &Test) -> Vec<PathBuf> {
        let uses_library = test.source_path.contains(&self.dir.join("test/lib"));
        [self.results(test).join("classes")].into_iter().chain(uses_library.then(|| self.dir.join("library"))).collect()
    }

    /// Compiles, in one process, the shared library and those of `tests` that have not been tried yet.
    pub fn compile(&self, tests: &[Test]) -> Result<()> {
        let harness = self.dir.join("harness");
        compile_changed(&self.jdk, &java_sources(&workspace::root().join("tests/openjdk"))?, &harness)?;
        let mut jobs = String::new();
        for test in tests.iter().filter(|test| !self.results(test).join("javac.txt").exists()) {
            workspace::fresh_dir(&self.results(test).join("classes"))?;
            let (results, modules) = (self.results(test), test.module_options.join("\t"));
            let (classes, sources) = (join(&self.class_path(test))?, join(&test.source_path)?);
            jobs += &format!("{}\n-cp\t{classes}\t-sourcepath\t{sources}\t{modules}\n", results.display());
            jobs.extend(test.compilations.iter().map(|words| words.join("\t") + "\n"));
            jobs += "\n";
        }
        if !jobs.is_empty() {
            fs::write(self.dir.join("jobs.txt"), jobs)?;
            let mut java = self.jdk.tool("java");
            java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss16m", "-cp", "harness:asmtools.jar"]);
            ensure!(java.arg("CompileAll").current_dir(&self.dir).status()?.success(), "the compiler failed");
        }
        Ok(())
    }

    /// Fails with the reason if the compiled test must not run. Its helpers may need what its own source does not.
    pub fn check_classes(&self, test: &Test) -> Result<()> {
        if !fs::read(self.results(test).join("javac.txt"))?.is_empty() {
            bail!("does not compile without jtreg");
        }
        files_below(&self.results(test).join("classes"))?
            .iter()
            .try_for_each(|file| exclusions::check(&fs::read(file)?))
    }

    /// The verdict of the last run on the VM called `vm`.
    pub fn last_verdict(&self, test: &Test, vm: &str) -> Option<String> {
        Some(fs::read_to_string(self.results(test).join(format!("{vm}.txt"))).ok()?.lines().next()?.to_owned())
    }

    /// Runs `test` on the VM called `vm`, whose Java home is `home`, and keeps the verdict with the last output.
    pub fn run(&self, test: &Test, vm: &str, home: &Path, flags: &[String]) -> Result<String> {
        let work = self.results(test).join("work");
        workspace::fresh_dir(&work)?;
        let (mut verdict, mut output) = (PASSED.to_owned(), String::new());
        for step in &test.runs {
            let mut command = self.command(test, step, home, flags)?;
            let limit = Duration::from_secs((self.seconds * WALL_TIME_PER_PROCESSOR_TIME).into());
            let finished = run(command.current_dir(&work), limit)?;
            output = format!("{}\n{}{}", shell_text(&command), finished.stdout, finished.stderr);
            verdict = match finished.exit {
                Exit::Code(0 | SAYS_PASSED) => continue,
                Exit::Code(SKIPPED) => "skipped itself".into(),
                // The shell reports a signal as 128 more than its number, and the kernel kills at the limit.
                Exit::Code(137) | Exit::TimedOut(_) => TIMED_OUT.into(),
                Exit::Code(132..=139) | Exit::Signal(_) => CRASHED.into(),
                Exit::Code(_) => "failed".into(),
            };
            break;
        }
        workspace::fresh_dir(&work)?;
        fs::write(self.results(test).join(format!("{vm}.txt")), format!("{verdict}\n{output}"))?;
        Ok(verdict)
    }

    fn command(&self, test: &Test, step: &Run, home: &Path, flags: &[String]) -> Result<Command> {
        let mut command = clean_command("unshare".as_ref());
        let script = format!("ip link set lo up && ulimit -c 0 && ulimit -t {} && \"$@\"; exit", self.seconds);
        command.args(ISOLATION).args(["sh", "-c", &script, "sh"]).arg(home.join("bin/java"));
        command.args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UsePerfData", "-ea", "-esa"]).args(flags);
        command.args(&test.module_options);
        let (classes, work) = (self.class_path(test), [self.results(test).join("work")]);
        let properties: [(&str, &[PathBuf]); 11] = [
            ("test.root", std::slice::from_ref(&test.suite)),
            ("test.src", &test.source_path[..1]),
            ("test.src.path", &test.source_path),
            ("test.classes", &classes[..1]),
            ("test.class.path", &classes),
            ("test.jdk", &[home.into()]),
            ("compile.jdk", std::slice::from_ref(&self.jdk.home)),
            ("user.home", &work),
            ("java.io.tmpdir", &work),
            ("java.util.prefs.userRoot", &work),
            ("java.util.prefs.systemRoot", &work),
        ];
        for (name, paths) in properties {
            command.arg(format!("-D{name}={}", join(paths)?));
        }
        command.env("CLASSPATH", join(&[&classes[..], &test.source_path, &[self.dir.join("harness")]].concat())?);
        command.args(&step.flags).arg("Launch").args(&step.class_and_arguments);
        Ok(command)
    }
}

fn join(paths: &[PathBuf]) -> Result<String> {
    Ok(env::join_paths(paths)?.to_string_lossy().into_owned())
}
