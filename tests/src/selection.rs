//! The JDKs and modes to test, as narrowed by the environment.

use crate::modes::{MODES, Mode};
use anyhow::{Context, Result, ensure};
use merapi_driver::{Jdk, workspace};
use std::env;

/// The JDKs that `MERAPI_JDKS` lists by version or home, else all that are installed; oldest first.
pub fn jdks() -> Result<Vec<Jdk>> {
    let installed = Jdk::installed()?;
    let find = |entry: &str| match entry.parse::<u32>() {
        Ok(version) => {
            let jdk = installed.iter().find(|jdk| jdk.version == version);
            jdk.cloned().with_context(|| format!("JDK {version} is not installed; run scripts/jdk {version}"))
        }
        Err(_) => Jdk::at(&workspace::root().join(entry)),
    };
    let mut jdks = listed("MERAPI_JDKS", find)?.unwrap_or(installed);
    jdks.sort_by_key(|jdk| jdk.version);
    ensure!(!jdks.is_empty(), "no supported JDK is installed; run scripts/jdk");
    ensure!(jdks.is_sorted_by(|a, b| a.version < b.version), "MERAPI_JDKS lists a version twice");
    Ok(jdks)
}

/// The modes that `MERAPI_MODES` lists, else all.
pub fn modes() -> Result<Vec<&'static Mode>> {
    let names: Vec<_> = MODES.iter().map(|mode| mode.name).collect();
    let find = |name: &str| {
        let mode = MODES.iter().find(|mode| mode.name == name);
        mode.with_context(|| format!("no mode is named {name}; the modes are {}", names.join(", ")))
    };
    Ok(listed("MERAPI_MODES", find)?.unwrap_or_else(|| MODES.iter().collect()))
}

/// What `MERAPI_TIME_FACTOR` multiplies Merapi's time limits by, for a run under an emulator.
pub fn time_factor() -> Result<u32> {
    env::var("MERAPI_TIME_FACTOR").map_or(Ok(1), |factor| factor.parse().context("MERAPI_TIME_FACTOR"))
}

fn listed<T>(variable: &str, find: impl Fn(&str) -> Result<T>) -> Result<Option<Vec<T>>> {
    let list = env::var(variable).ok().filter(|list| !list.is_empty());
    list.map(|list| list.split([',', ':']).map(find).collect::<Result<_>>().context(variable.to_owned())).transpose()
}
