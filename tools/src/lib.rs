//! The tools that tell how fast a program runs, and why.
//!
//! - [`compare`] times it in fresh processes, one execution mode against another.
//! - `profile` records what the VM does, and samples the threads.
//! - `trace` shows a method one bytecode at a time.
//! - [`inspect`] lists a class, and what the engines make of it.
//!
//! `profile` and `trace` run inside the VM and learn everything from [`vm_core::events`].

pub mod compare;
pub mod inspect;
mod profile;
mod table;
mod trace;
mod watch;

pub use watch::Watch;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use vm_classfile::Bci;
use vm_core::MethodRef;
use vm_core::options::MethodName;

/// Reads `Class::method`, where the class may be written with dots or slashes.
pub fn method_name(text: &str) -> Result<MethodName, String> {
    let parts = text.split_once("::").filter(|(class, method)| !class.is_empty() && !method.is_empty());
    let (class, method) = parts.filter(|_| !text.contains('*')).ok_or("expected Class::method")?;
    Ok(MethodName { class: class.replace('.', "/"), method: method.into() })
}

/// A file that is made before the program runs, so that a bad path does not waste the run.
struct Output {
    path: PathBuf,
    file: File,
}

impl Output {
    fn create(path: Option<&Path>) -> Result<Option<Output>, String> {
        let Some(path) = path else { return Ok(None) };
        let file = File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        Ok(Some(Output { path: path.into(), file }))
    }

    fn fill(&self, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<(), String> {
        let mut writer = BufWriter::new(&self.file);
        let written = write(&mut writer).and_then(|()| writer.flush());
        written.map_err(|error| format!("cannot write {}: {error}", self.path.display()))
    }
}

/// A tool that shares a process with the program leaves stdout to it. A closed pipe is no error.
fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn line_at(method: MethodRef, bci: Bci) -> Option<u16> {
    method.code()?.line_at(method.class().pool(), bci)
}

fn source_file(method: MethodRef) -> Option<String> {
    Some(method.class().file()?.source_file()?.to_string())
}
