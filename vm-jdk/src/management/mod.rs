//! Monitoring and management.

use vm_core::{JResult, Thread};

pub fn thread_started(_thread: &Thread) {}

pub fn thread_ended(_thread: &Thread) {}

pub fn print_thread_dump(_thread: &Thread) -> JResult<()> {
    Ok(())
}
