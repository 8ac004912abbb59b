//! What every part of the VM shares: classes and linking, the heap, threads, and the frame layout.
//!
//! The interpreter, the compiler and the JDK binding plug in through the traits of [`engines`].
//!
//! Three rules hold everywhere:
//! - A function that takes a [`Thread`] may reach a safepoint, where objects move. Hold objects by [`Handle`].
//! - No Rust lock is held across a safepoint, and every long wait runs inside [`Thread::blocking`].
//! - A Java exception is `Err(Thrown)`; the exception itself waits in the thread.

mod arch;
pub mod arithmetic;
pub mod class;
pub mod engines;
pub mod events;
pub mod heap;
pub mod intrinsics;
pub mod log;
pub mod memory;
pub mod object;
pub mod options;
pub mod profile;
pub mod resolve;
pub mod thread;
mod vm;
pub mod well_known;

pub use class::{Class, ClassRef, Field, FieldRef, Loader, LoaderRef, Method, MethodRef};
pub use object::{Handle, RawRef, Value};
pub use options::Options;
pub use thread::{ExceptionKind, JResult, JavaError, Thread, Thrown};
pub use vm::{Vm, vm};

/// A name or descriptor that lives as long as its class.
pub type Name = vm_classfile::Utf8<'static>;

/// Writes one of the VM's own log lines to standard output, as HotSpot does. A closed pipe is no error.
pub fn log_line(line: std::fmt::Arguments) {
    use std::io::Write;
    let _ = std::io::stdout().write_all(format!("{line}\n").as_bytes());
}
