//! The installed JDK: its tools, and the classes of `java.base`.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use vm_classfile::{ClassFile, FormatLimits};

pub static HOME: LazyLock<PathBuf> = LazyLock::new(|| {
    env::var_os("JAVA_HOME").map(PathBuf::from).unwrap_or_else(|| {
        let path = env::var_os("PATH").unwrap_or_default();
        let javac = env::split_paths(&path).find_map(|folder| folder.join("javac").canonicalize().ok());
        javac.expect("a JDK in JAVA_HOME or on PATH").ancestors().nth(2).unwrap().into()
    })
});

/// Runs one of the JDK's tools, or the program at an absolute path.
pub fn run(tool: impl AsRef<Path>, arguments: &[&dyn AsRef<OsStr>]) -> String {
    let output = Command::new(HOME.join("bin").join(&tool)).args(arguments).output().unwrap();
    assert!(output.status.success(), "{} failed: {output:?}", tool.as_ref().display());
    String::from_utf8(output.stdout).unwrap()
}

pub fn java_source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java").join(name)
}

/// An empty folder that is removed when dropped.
pub fn scratch() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}

/// Every class file under a folder, in the order of their paths.
pub fn read_classes(folder: &Path) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => read_classes(&path),
        Some(extension) if extension == "class" && !path.ends_with("module-info.class") => {
            vec![fs::read(path).unwrap()]
        }
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(read).collect()
}

pub static BASE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let (folder, image) = (scratch(), HOME.join("lib/modules"));
    run("jimage", &[&"extract", &"--include", &"regex:/java.base/.*", &"--dir", &folder.path(), &image]);
    read_classes(folder.path())
});

pub static CLASSES: LazyLock<HashMap<&[u8], ClassFile<'static>>> = LazyLock::new(|| {
    BASE.iter().map(|bytes| ClassFile::parse(bytes).unwrap()).map(|class| (class.name.0, class)).collect()
});

pub fn limits() -> FormatLimits {
    FormatLimits { newest_major: CLASSES[&b"java/lang/Object"[..]].major, preview_enabled: false }
}
