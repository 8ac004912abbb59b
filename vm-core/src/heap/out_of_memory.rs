//! `OutOfMemoryError`s, which must be made when there is no memory to make them.

use super::Heap;
use crate::object::Global;
use crate::{Handle, JResult, Thread, Thrown, vm};
use std::cell::Cell;
use std::sync::OnceLock;

/// The error of last resort, which has no stack trace.
#[derive(Default)]
pub(super) struct ReserveErrors(OnceLock<Global>);

thread_local! {
    static IS_MAKING_ERROR: Cell<bool> = const { Cell::new(false) };
}

fn make_error(thread: &Thread, message: &str) -> JResult<Handle> {
    let error = thread.new_object(vm().known().out_of_memory_error)?;
    error.set_object(vm().known().throwable_message, thread.new_string(message)?);
    Ok(error)
}

impl Heap {
    pub(crate) fn prepare_out_of_memory_errors(&self, thread: &Thread) -> JResult<()> {
        let error = make_error(thread, "Java heap space")?;
        self.reserve_errors.0.get_or_init(|| Global::new(error));
        Ok(())
    }
}

impl Thread {
    /// Throws `OutOfMemoryError`. A collection always leaves a little of eden, which is usually enough for a fresh
    /// error with its trace.
    #[cold]
    pub fn out_of_memory(&self, message: &str) -> Thrown {
        if vm().options.exit_on_out_of_memory {
            crate::log_line(format_args!("Terminating due to java.lang.OutOfMemoryError: {message}"));
            std::process::exit(3);
        }
        self.scope(|| {
            let fresh = (!IS_MAKING_ERROR.replace(true)).then(|| {
                let made =
                    make_error(self, message).and_then(|error| vm().host.fill_stack_trace(self, error).map(|()| error));
                IS_MAKING_ERROR.set(false);
                made.ok()
            });
            let reserve = || vm().heap.reserve_errors.0.get().expect("the heap holds the VM's first objects").handle();
            self.throw_object(fresh.flatten().unwrap_or_else(reserve))
        })
    }
}

impl ReserveErrors {
    /// Whether the VM has got far enough to collect.
    pub fn is_ready(&self) -> bool {
        self.0.get().is_some()
    }
}
