//! Instructions that are only emitted for a tool.

use super::branches::Poll;
use crate::machine::*;
use vm_core::events::Event;

ops! {
    pub fn TraceEntry(machine) {
        machine.finish_slowly(0, || {
            machine.thread.report(Event::Entered { method: machine.bytecode().0, frame: machine.frame });
            Ok(None)
        })
    }

    pub fn TraceStep(machine) {
        machine.finish_slowly(0, || {
            let (method, bci, _) = machine.bytecode();
            machine.thread.report(Event::Stepped { method, bci, frame: machine.frame });
            Ok(None)
        })
    }

    /// Lets a method answer for the profiler's ticks before its frame is gone.
    pub fn PollBeforeReturn(machine) {
        if machine.thread.should_poll() { Machine { pc: machine.pc.next(0), ..machine }.defer::<Poll>(0) } else { machine.step(0) }
    }
}
