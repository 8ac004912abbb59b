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

    /// The executable that `MERAPI_VM` names, else the workspace's, brought up to date in the running program's profile.
    pub fn find_or_build() -> Result<Merapi> {
        if let Some(executable) = env::var_os("MERAPI_VM") {
            return Merapi::at(&workspace::root().join(executable));
        }
        let dir = workspace::profile_dir()?;
        let profile = dir.file_name().filter(|name| *name != "debug").unwrap_or("dev".as_ref());
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(workspace::root()).args(["build", "--package", "merapi", "--profile"]).arg(profile);
        cargo.arg("--target-dir").arg(dir.parent().context("not running from Cargo's target folder")?);
        ensure!(cargo.status().context("cannot run cargo")?.success(), "merapi did not build");
        Merapi::at(&dir.join("merapi"))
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
