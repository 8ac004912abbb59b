//! What the VM tells a tool that watches it. With no tool, an event costs one test.

use crate::thread::{Slots, Tier};
use crate::{MethodRef, Thread};
use std::sync::OnceLock;
use std::time::Instant;
use vm_classfile::Bci;

pub enum Event {
    /// A compilation has ended, with code or without.
    Compiled {
        start: Instant,
        method: MethodRef,
        tier: Tier,
        is_osr: bool,
        succeeded: bool,
    },
    /// The code of `compiled` hands a frame to the interpreter, because of what happened in `method` at `bci`.
    Deoptimized {
        compiled: MethodRef,
        method: MethodRef,
        bci: Bci,
        reason: &'static str,
    },
    Collected {
        start: Instant,
        is_full: bool,
    },
    /// The thread has reached a point where its stack can be walked, and has ticks of the profiler's clock to report.
    Ticked {
        ticks: u32,
    },
    /// The traced method begins. Only the live references of its frame are valid.
    Entered {
        method: MethodRef,
        frame: Slots,
    },
    /// The traced method is about to execute a bytecode, whose operands are all on the operand stack.
    Stepped {
        method: MethodRef,
        bci: Bci,
        frame: Slots,
    },
}

/// It runs on the thread that the event concerns, and must not reach a safepoint.
pub type Observer = fn(&Thread, Event);

static OBSERVER: OnceLock<Observer> = OnceLock::new();

/// Only the first call counts.
pub fn observe(observer: Observer) {
    OBSERVER.get_or_init(|| observer);
}

impl Thread {
    #[inline]
    pub fn report(&self, event: Event) {
        OBSERVER.get().inspect(|observer| observer(self, event));
    }
}
