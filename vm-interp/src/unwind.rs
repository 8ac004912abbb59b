//! Finds the handler of a pending exception among the frames of one run of the interpreter.

use crate::code::Translation;
use crate::machine::{Exit, Outcome};
use vm_core::profile::Surprises;
use vm_core::thread::frame_layout;
use vm_core::{JResult, Thread, vm};

/// Pops frames up to one that catches the exception, and points it at its handler. `Err` if the run has none.
pub fn unwind(thread: &Thread) -> JResult<Exit> {
    loop {
        let top = thread.top_activation();
        // SAFETY: the top activation belongs to this thread, and a safepoint only reads it.
        let activation = unsafe { &*top };
        if !activation.is_interpreted() {
            return thread.check_pending().map(|()| unreachable!("unwinding needs an exception"));
        }
        let (translation, frame) = (Translation::running_in(activation), activation.slots);
        let (method, bci) = (translation.frame.method, translation.bci_at(activation.position));
        if vm().options.compiles() {
            method.profile().record_surprise(bci, Surprises::EXCEPTION);
        }
        // Looking for a handler can collect, and a callee has overwritten what were its arguments.
        let stack_base = frame_layout::stack_base(method);
        (stack_base..translation.frame.slot_count).for_each(|slot| frame.set(slot, 0));
        if let Some(handler) = thread.find_handler(method, bci) {
            frame.set(stack_base, thread.take_raw_exception().address() as u64);
            // SAFETY: as above.
            unsafe { (*top).position = translation.entry(handler).address() };
            thread.poll();
            return Ok(Exit { outcome: Outcome::Continue, bits: 0 });
        }
        if method.flags().is_synchronized() {
            thread.try_monitor_exit(frame.reference(frame_layout::lock_slot(method)));
        }
        // SAFETY: a run's boundary lies under its frames.
        unsafe { thread.set_top_activation(top.wrapping_add(1)) };
    }
}
