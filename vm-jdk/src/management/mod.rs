//! The natives behind the management beans, and the thread dump.
//!
//! They are bound directly, so the JDK's `libmanagement` gets a function table that only tells its version.

mod flags;
mod memory;
mod notifications;
mod runtime;
mod snapshot;
mod thread_dump;
mod threads;

pub use thread_dump::print_thread_dump;
pub use threads::{thread_ended, thread_started};

use crate::bind::call_from_c;
use vm_core::ExceptionKind::UnsupportedOperationException;
use vm_core::{JResult, Thread};

exports! {
    JVM_GetManagement() => || FUNCTIONS.as_ptr(),
}

const VERSION_INDEX: usize = 2;

static FUNCTIONS: [extern "C" fn() -> u64; 64] = {
    let mut functions = [missing_function as extern "C" fn() -> u64; 64];
    functions[VERSION_INDEX] = version;
    functions
};

/// Version 4.0 of the interface.
extern "C" fn version() -> u64 {
    0x2004_0000
}

extern "C" fn missing_function() -> u64 {
    call_from_c(|thread: &Thread| unsupported(thread, "this management operation"), &[])
}

fn unsupported(thread: &Thread, feature: &str) -> JResult<()> {
    Err(thread.throw(UnsupportedOperationException, format!("Merapi does not support {feature}")))
}
