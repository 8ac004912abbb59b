//! Places in the checkout and in Cargo's target folder.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this package is in tests/driver")
}

/// The folder of the Cargo profile that built the running program, such as `target/debug`.
pub fn profile_dir() -> Result<PathBuf> {
    let mut dir = env::current_exe()?;
    dir.pop();
    if dir.ends_with("deps") {
        dir.pop();
    }
    Ok(dir)
}

/// Where class files, HotSpot's answers and working directories go: `target/java`.
pub fn java_dir() -> Result<PathBuf> {
    Ok(profile_dir()?.with_file_name("java"))
}

/// Makes `dir` exist and be empty.
pub fn fresh_dir(dir: &Path) -> Result<()> {
    if dir.exists() {
        fs::remove_dir_all(dir).with_context(|| format!("cannot empty {}", dir.display()))?;
    }
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))
}
