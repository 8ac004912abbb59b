//! Compiles Java sources, many to one run of `javac`.

use crate::{Jdk, process};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The files in `dir` and below, sorted.
pub fn files_below(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).with_context(|| format!("cannot list {}", dir.display()))? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_below(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}

/// The Java files in `dir` and below, sorted.
pub fn java_sources(dir: &Path) -> Result<Vec<PathBuf>> {
    Ok(files_below(dir)?.into_iter().filter(|path| path.extension().is_some_and(|end| end == "java")).collect())
}

/// Compiles `sources` into `classes`, which is also their class path.
pub fn compile(jdk: &Jdk, sources: &[PathBuf], classes: &Path) -> Result<()> {
    let mut javac = jdk.tool("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8", "-nowarn", "-proc:none"]);
    javac.arg("-cp").arg(classes).arg("-d").arg(classes).args(sources);
    let finished = process::run(&mut javac, TIME_LIMIT)?;
    ensure!(finished.succeeded(), "javac {} failed ({}):\n{}", jdk.version, finished.exit, finished.stderr);
    Ok(())
}

/// Compiles those of `sources` whose text or JDK differs from the last time they were compiled into `classes`.
pub fn compile_changed(jdk: &Jdk, sources: &[PathBuf], classes: &Path) -> Result<()> {
    let stamp_dir = classes.join(".stamps");
    fs::create_dir_all(&stamp_dir)?;
    let lock = File::create(stamp_dir.join("lock"))?;
    lock.lock()?;

    let (mut changed, mut stamps) = (Vec::new(), Vec::new());
    for source in sources {
        let mut hasher = DefaultHasher::new();
        (jdk, fs::read(source)?).hash(&mut hasher);
        let stamp = hasher.finish().to_string();
        let stamp_file = stamp_dir.join(source.file_stem().context("a source has no name")?);
        if !fs::read_to_string(&stamp_file).is_ok_and(|last| last == stamp) {
            changed.push(source.clone());
            stamps.push((stamp_file, stamp));
        }
    }
    if !changed.is_empty() {
        compile(jdk, &changed, classes)?;
    }
    Ok(stamps.into_iter().try_for_each(|(file, stamp)| fs::write(file, stamp))?)
}
