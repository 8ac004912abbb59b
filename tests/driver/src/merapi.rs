//! The VM under test.

use crate::{Jdk, process, workspace};
use anyhow::{Context, Result, ensure};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A `merapi` executable.
#[derive(Clone, Debug)]
pub struct Merapi {
    executable: PathBuf,
}

impl Merapi {
    pub fn at(executable: &Path) -> Result<Merapi> {
        let executable = executable.canonicalize().with_context(|| format!("no VM at {}", executable.display()))?;
        Ok(Merapi { executable })
    }

    /// The executable that `MERAPI_VM` names, else the workspace's, brought up to date in the running program's
    /// profile.
    pub fn find_or_build() -> Result<Merapi> {
        if let Some(executable) = env::var_os("MERAPI_VM") {
            return Merapi::at(&workspace::root().join(executable));
        }
        Merapi::at(&Merapi::build("merapi")?.join("merapi"))
    }

    /// The folder of `libjvm.so`, which is brought up to date unless `MERAPI_VM` is set.
    pub fn library_dir(&self) -> Result<PathBuf> {
        if env::var_os("MERAPI_VM").is_some() {
            Ok(self.executable.with_file_name(""))
        } else {
            Merapi::build("libjvm")
        }
    }

    fn build(package: &str) -> Result<PathBuf> {
        let dir = workspace::profile_dir()?;
        let profile = dir.file_name().filter(|name| *name != "debug").unwrap_or("dev".as_ref());
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(workspace::root()).args(["build", "--package", package, "--profile"]).arg(profile);
        cargo.arg("--target-dir").arg(dir.parent().context("not running from Cargo's target folder")?);
        ensure!(cargo.status().context("cannot run cargo")?.success(), "{package} did not build");
        Ok(dir)
    }

    /// A command that leaves the VM to find its own JDK.
    pub fn command(&self) -> Command {
        process::clean_command(&self.executable)
    }

    /// A command that runs the VM on `jdk`.
    pub fn on(&self, jdk: &Jdk) -> Command {
        let mut command = self.command();
        command.arg("--java-home").arg(&jdk.home);
        command
    }
}
