//! A working directory that holds the compiled fixtures in `classes`, and checks on the VM's runs in it.

use anyhow::{Result, ensure};
use merapi_driver::{Exit, Finished, Jdk, Merapi, compile_changed, java_sources, run, workspace};
use merapi_tests::compare::{shell_text, shorten};
use merapi_tests::selection::time_factor;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Sandbox<'a> {
    pub merapi: &'a Merapi,
    pub jdk: &'a Jdk,
    pub dir: PathBuf,
}

impl<'a> Sandbox<'a> {
    pub fn new(merapi: &'a Merapi, jdk: &'a Jdk, name: &str) -> Result<Sandbox<'a>> {
        let java_dir = workspace::java_dir()?;
        let classes = java_dir.join(format!("fixtures-{}", jdk.version));
        compile_changed(jdk, &java_sources(&workspace::root().join("tests/fixtures"))?, &classes)?;
        let dir = java_dir.join(format!("work/launcher-{name}-{}", jdk.version));
        workspace::fresh_dir(&dir)?;
        symlink(classes, dir.join("classes"))?;
        Ok(Sandbox { merapi, jdk, dir })
    }

    /// Runs the VM on the sandbox's JDK.
    pub fn run(&self, args: &[&str]) -> Result<Run> {
        self.finish(self.merapi.on(self.jdk).args(args))
    }

    /// Runs the VM with no JDK named, on the PATH or in `JAVA_HOME`, but for what `configure` adds.
    pub fn run_without_jdk(&self, configure: impl FnOnce(&mut Command) -> &mut Command) -> Result<Run> {
        self.finish(configure(self.merapi.command().env_remove("JAVA_HOME").env("PATH", &self.dir)))
    }

    /// Runs the `Probe` fixture under `flags`, asking it `question`.
    pub fn probe(&self, flags: &[&str], question: &[&str]) -> Result<Run> {
        self.run(&[flags, &["-cp", "classes", "Probe"], question].concat())
    }

    /// Packs one class of the fixtures into a jar with the given manifest lines.
    pub fn make_jar(&self, jar: &str, class: &str, manifest: &str) -> Result<()> {
        fs::write(self.dir.join("manifest.txt"), manifest)?;
        let mut tool = self.jdk.tool("jar");
        tool.args([
            "--create",
            "--file",
            jar,
            "--manifest",
            "manifest.txt",
            "-C",
            "classes",
            &format!("{class}.class"),
        ]);
        self.finish(&mut tool)?.output().map(drop)
    }

    /// Runs any command in the sandbox.
    pub fn finish(&self, command: &mut Command) -> Result<Run> {
        Ok(Run {
            finished: run(command.current_dir(&self.dir), TIME_LIMIT * time_factor()?)?,
            command: shell_text(command),
        })
    }
}

/// A finished command. A check that fails shows all that it did.
pub struct Run {
    pub finished: Finished,
    command: String,
}

impl Run {
    pub fn expect(&self, holds: bool, expectation: &str) -> Result<()> {
        let Finished { exit, stdout, stderr, .. } = &self.finished;
        let (stdout, stderr) = (shorten(stdout), shorten(stderr));
        ensure!(holds, "expected {expectation}\ncommand: {}\n{exit}\nstdout:\n{stdout}stderr:\n{stderr}", self.command);
        Ok(())
    }

    /// The stdout of a run that must have succeeded.
    pub fn output(&self) -> Result<&str> {
        self.expect(self.finished.succeeded(), "exit code 0")?;
        Ok(self.finished.stdout.trim_end_matches('\n'))
    }

    pub fn prints(&self, text: &str) -> Result<()> {
        self.expect(self.output()? == text && self.finished.stderr.is_empty(), &format!("only the output {text:?}"))
    }

    pub fn number(&self) -> Result<u64> {
        let number = self.output()?.parse();
        self.expect(number.is_ok(), "a number")?;
        Ok(number?)
    }

    /// Checks for exit code 1 and one message, which may have a few lines and must mention `subject`.
    pub fn is_refused(&self, subject: &str) -> Result<()> {
        let Finished { exit, stdout, stderr, .. } = &self.finished;
        self.expect(*exit == Exit::Code(1) && stdout.is_empty(), "exit code 1 and nothing on stdout")?;
        self.expect(stderr.contains(subject), &format!("a message that mentions {subject:?}"))?;
        let is_one_message = stderr.lines().count() <= 3 && !stderr.contains("\tat ") && !stderr.contains("panicked");
        self.expect(is_one_message, "one short message, without a stack trace")
    }
}
