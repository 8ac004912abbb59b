//! The instructions that `--trace` adds to a method, which then always has the plain form.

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
}
