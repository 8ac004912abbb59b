//! Stack traces and stack walks.

use vm_core::{Handle, JResult, Thread};

pub fn fill_stack_trace(_thread: &Thread, _throwable: Handle) -> JResult<()> {
    todo!()
}
