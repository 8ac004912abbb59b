//! The operating system: libraries, signals, limits, and the C services that the JDK's libraries take from the VM.

mod c_services;
pub(crate) mod crash;
mod library;
mod limits;
pub(crate) mod signals;

pub(crate) use library::Library;
pub use limits::{memory_limit, processor_count};
