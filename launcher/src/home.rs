//! Finds the JDK, and makes the `java.home` that keeps child processes on Merapi.
//!
//! Build tools and JMH start `${java.home}/bin/java`. So that home is a folder of links into the JDK, whose `bin` has
//! scripts that start this executable. It is made under a temporary name and renamed, so VMs can race to make it.

use crate::jdk_tools::TOOLS;
use std::fs::{self, DirBuilder};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use vm_jdk::Jdk;

/// The link from a private home to its JDK.
const JDK_LINK: &str = ".jdk";

pub fn find_jdk(given: Option<&Path>) -> Result<Jdk, String> {
    let on_path = || {
        let java = std::env::split_paths(&std::env::var_os("PATH")?)
            .map(|dir| dir.join("java"))
            .find(|java| java.is_file())?;
        java.canonicalize().ok()?.ancestors().nth(2).map(Path::to_owned)
    };
    let home = given.map(Path::to_owned).or_else(|| path_variable("JAVA_HOME")).or_else(on_path);
    let home = home.ok_or("no JDK found: install JDK 17, 21 or 25, and set JAVA_HOME or pass --java-home")?;
    Jdk::at(&fs::read_link(home.join(JDK_LINK)).unwrap_or(home))
}

fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn private_home(executable: &Path, jdk: &Jdk) -> Result<PathBuf, String> {
    // SAFETY: `geteuid` only reads.
    let user = unsafe { libc::geteuid() };
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((executable, &jdk.home, vm_jdk::VM_VERSION));
    let name = format!("jdk{}-{key:016x}", jdk.version);
    let cache = path_variable("XDG_CACHE_HOME").or_else(|| Some(path_variable("HOME")?.join(".cache")));
    let temporary = [std::env::temp_dir(), "/tmp".into()].map(|folder| folder.join(format!("merapi-{user}")));
    let roots = cache.map(|cache| cache.join("merapi")).into_iter().chain(temporary);
    let mut failure = String::new();
    // In the C locale the class library can name only ASCII paths.
    for root in roots.filter(|root| root.is_absolute() && root.as_os_str().is_ascii()) {
        let home = root.join(&name);
        match claim(&root, user).and_then(|()| ensure_home(&home, executable, jdk)) {
            Ok(()) => return Ok(home),
            Err(error) => failure = format!("cannot make a Java home in {}: {error}", root.display()),
        }
    }
    Err(failure)
}

/// Makes sure that `root` is a folder that only `user` can change.
fn claim(root: &Path, user: u32) -> io::Result<()> {
    let create = |_| DirBuilder::new().recursive(true).mode(0o700).create(root).and_then(|()| root.symlink_metadata());
    let found = root.symlink_metadata().or_else(create)?;
    let is_private = found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0;
    if is_private { Ok(()) } else { Err(io::Error::other("other users can change it")) }
}

fn ensure_home(home: &Path, executable: &Path, jdk: &Jdk) -> io::Result<()> {
    let is_whole = || ["bin/java", "lib/modules"].iter().all(|file| home.join(file).exists());
    if is_whole() {
        return Ok(());
    }
    let draft = tempfile::tempdir_in(home.parent().expect("a home lies in a root"))?;
    fill(draft.path(), executable, jdk)?;
    match fs::rename(&draft, home) {
        // A cleaner of temporary files has taken part of an older home.
        Err(_) if !is_whole() => fs::remove_dir_all(home).and_then(|()| fs::rename(&draft, home)),
        _ => Ok(()),
    }
}

fn fill(home: &Path, executable: &Path, jdk: &Jdk) -> io::Result<()> {
    symlink(&jdk.home, home.join(JDK_LINK))?;
    for entry in fs::read_dir(&jdk.home)? {
        let name = entry?.file_name();
        if name != "bin" {
            symlink(jdk.home.join(&name), home.join(name))?;
        }
    }
    fs::create_dir(home.join("bin"))?;
    let tools = TOOLS.iter().map(|&(name, _)| name).filter(|name| jdk.home.join("bin").join(name).exists());
    for (name, options) in tools.map(|name| (name, format!(" --tool {name}"))).chain([("java", String::new())]) {
        let parts: [&[u8]; 6] = [
            b"#!/bin/sh\nexec ",
            &quoted(executable),
            b" --java-home ",
            &quoted(&jdk.home),
            options.as_bytes(),
            b" \"$@\"\n",
        ];
        fs::File::options()
            .write(true)
            .create_new(true)
            .mode(0o700)
            .open(home.join("bin").join(name))?
            .write_all(&parts.concat())?;
    }
    Ok(())
}

fn quoted(path: &Path) -> Vec<u8> {
    let pieces: Vec<_> = path.as_os_str().as_bytes().split(|&byte| byte == b'\'').collect();
    [b"'", &pieces.join(&b"'\\''"[..])[..], b"'"].concat()
}
