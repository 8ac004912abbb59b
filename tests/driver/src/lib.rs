//! What the tests and the benchmark runner share: JDKs, `javac`, the VM under test, and child processes.

mod javac;
mod jdk;
mod merapi;
mod process;
pub mod workspace;

pub use javac::{compile, compile_changed, files_below, java_sources};
pub use jdk::Jdk;
pub use merapi::Merapi;
pub use process::{Exit, Finished, clean_command, run};
