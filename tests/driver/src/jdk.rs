//! Installed JDKs. Where to look, and which versions count, is decided by `scripts/jdk`.

use crate::{process, workspace};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A JDK with `javac` and HotSpot.
#[derive(Clone, Debug, Hash)]
pub struct Jdk {
    pub home: PathBuf,
    /// The feature version: 17 for 17.0.15.
    pub version: u32,
    /// The text of its `release` file, so that the hash changes with an update in place.
    release: String,
}

impl Jdk {
    pub fn at(home: &Path) -> Result<Jdk> {
        let not_a_jdk = || format!("{} is not a JDK", home.display());
        let release = fs::read_to_string(home.join("release")).with_context(not_a_jdk)?;
        let version = feature_version(&release).with_context(not_a_jdk)?;
        Ok(Jdk { home: home.canonicalize()?, version, release })
    }

    /// One JDK of each supported version that is installed, oldest first.
    pub fn installed() -> Result<Vec<Jdk>> {
        ask_script(&["--list"])
    }

    /// That of `JAVA_HOME`, else the newest; installs one if there is none.
    pub fn find_or_install() -> Result<Jdk> {
        ask_script(&[])?.pop().context("scripts/jdk named no JDK")
    }

    /// A command for one of the JDK's programs; `java` is HotSpot.
    pub fn tool(&self, name: &str) -> Command {
        process::clean_command(&self.home.join("bin").join(name))
    }
}

fn feature_version(release: &str) -> Option<u32> {
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn ask_script(args: &[&str]) -> Result<Vec<Jdk>> {
    let script = workspace::root().join("scripts/jdk");
    let output = Command::new(script).args(args).stderr(Stdio::inherit()).output().context("cannot run scripts/jdk")?;
    ensure!(output.status.success(), "scripts/jdk failed");
    String::from_utf8(output.stdout)?.lines().map(|home| Jdk::at(Path::new(home))).collect()
}

#[cfg(test)]
mod tests {
    use super::feature_version;

    #[test]
    fn reads_the_feature_version() {
        assert_eq!(feature_version("JAVA_VERSION_DATE=\"2025\"\r\nJAVA_VERSION=\"17.0.15\"\r\n"), Some(17));
        assert_eq!(feature_version("JAVA_VERSION=\"25\""), Some(25));
        assert_eq!(feature_version("OS_NAME=\"Linux\""), None);
    }
}
