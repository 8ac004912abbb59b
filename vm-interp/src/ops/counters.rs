//! The counters that hand hot methods and loops to the compiler. The extra word is the counter's address.

use super::branches::Poll;
use super::calls::{return_from, return_slowly};
use crate::machine::*;
use std::sync::atomic::Ordering::Relaxed;
use vm_core::engines::LoopExit;
use vm_core::profile::Trigger;
use vm_core::vm;

#[inline(always)]
fn tick(machine: Machine) -> bool {
    // SAFETY: the translator took the address from the method's profile, which lives as long as its code.
    unsafe { &*(machine.pc.extra(0) as *const Trigger) }.tick()
}

ops! {
    pub fn CountCall(machine) {
        if tick(machine) { machine.defer::<MethodIsHot>(0) } else { machine.step(1) }
    }

    fn MethodIsHot(machine) {
        machine.finish_slowly(1, || {
            let (method, ..) = machine.bytecode();
            vm().compiler.method_is_hot(machine.thread, method);
            // A call may have restored the shortcut just as the code was installed.
            if method.has_compiled_code() {
                method.shortcut.store(vm_core::Method::CALL_COMPILED, Relaxed);
            }
            Ok(None)
        })
    }

    /// Starts each block that a branch goes back to.
    pub fn CountLoop(machine) {
        if tick(machine) {
            return machine.defer::<LoopIsHot>(0);
        }
        if machine.thread.should_poll() {
            Machine { pc: machine.pc.next(1), ..machine }.defer::<Poll>(0)
        } else {
            machine.step(1)
        }
    }

    /// On-stack replacement: compiled code takes over the frame, and the caller gets its result.
    fn LoopIsHot(machine) {
        machine.publish();
        machine.thread.poll();
        let (method, bci, _) = machine.bytecode();
        let Some(entry) = vm().compiler.loop_is_hot(machine.thread, method, bci) else {
            return machine.resume_at(machine.pc.next(1), 0);
        };
        return_from(machine).publish();
        match vm().compiler.enter_loop(machine.thread, entry, machine.frame) {
            Ok(LoopExit::Returned(result)) => return_slowly(machine, result),
            Ok(LoopExit::Deoptimized(frames, how)) => {
                crate::run::push_resumed(machine.thread, machine.frame, &frames, how)
            }
            Err(_) => Exit::THREW,
        }
    }
}
