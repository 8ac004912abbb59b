//! Starts the machine for a call or a deoptimisation, and restarts it after each slow path.

use crate::code::{Form, Pc, Translation};
use crate::machine::*;
use crate::ops::calls::{CALL_EXTRAS, Finish};
use crate::unwind::unwind;
use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Release;
use vm_classfile::Bci;
use vm_core::ExceptionKind::InternalError;
use vm_core::engines::{Interpreter, ResumedFrame, Resumption};
use vm_core::options::ExecutionMode;
use vm_core::thread::{Activation, Slots, frame_layout};
use vm_core::{JResult, MethodRef, Thread, vm};

pub struct RegisterInterpreter;

pub static INTERPRETER: RegisterInterpreter = RegisterInterpreter;

/// A call that never runs, and then the instruction that ends a run.
static END_OF_RUN: LazyLock<[usize; 2 + CALL_EXTRAS + 1]> = LazyLock::new(|| [handler::<Finish>() as usize; _]);

thread_local! {
    /// Runs next in place of the instruction's own handler.
    static SUBSTITUTE: Cell<Option<Handler>> = const { Cell::new(None) };
}

/// Ends a slow path by running this instruction with `handler`.
pub fn continue_with(machine: Machine, handler: Handler, bits: u64) -> Exit {
    SUBSTITUTE.set(Some(handler));
    machine.publish();
    Exit { outcome: Outcome::Substitute, bits }
}

/// Translates `method`, and lets later interpreted calls go straight to it if nothing else may want them.
pub fn translation_for_call(thread: &Thread, method: MethodRef) -> JResult<&'static Translation> {
    let too_large = || thread.throw(InternalError, format!("{method} needs more than 65,535 frame slots"));
    let translation = Translation::of(method, Form::Fused).ok_or_else(too_large)?;
    if vm().options.mode != ExecutionMode::Compiled
        && method.intrinsic.is_none_or(|intrinsic| intrinsic.leaf().is_none())
    {
        method.shortcut.store(std::ptr::from_ref(translation) as usize, Release);
    }
    Ok(translation)
}

fn push(thread: &Thread, activation: Activation) {
    let top = thread.top_activation().wrapping_sub(1);
    // SAFETY: the callers checked for room, or use the reserve that every check leaves.
    unsafe {
        top.write(activation);
        thread.set_top_activation(top);
    }
}

/// Runs the frames that `prepare` pushes, until the first of them, at `slots`, ends.
#[inline]
fn run_frames(thread: &Thread, slots: Slots, prepare: impl FnOnce() -> Exit) -> JResult<u64> {
    // SAFETY: a thread outlives the calls that it makes.
    let thread: &'static Thread = unsafe { &*std::ptr::from_ref(thread) };
    thread.with_activation(Activation::boundary(slots, END_OF_RUN.as_ptr() as usize), || {
        let mut exit = prepare();
        loop {
            exit = match exit.outcome {
                Outcome::Finished => return Ok(exit.bits),
                Outcome::Threw => unwind(thread)?,
                Outcome::Continue | Outcome::Substitute => restart(thread, exit),
            };
        }
    })
}

#[inline(always)]
fn restart(thread: &'static Thread, Exit { outcome, bits }: Exit) -> Exit {
    let top = thread.top_activation();
    // SAFETY: a slow path leaves an activation on top whose position is an instruction.
    let (pc, frame) = unsafe { (Pc::from_address((*top).position), (*top).slots) };
    let machine = Machine {
        pc,
        frame,
        integer: bits,
        thread,
        top,
        double: f64::from_bits(bits),
        float: f32::from_bits(bits as u32),
    };
    let substitute = (outcome == Outcome::Substitute).then(|| SUBSTITUTE.take()).flatten();
    machine.run_handler(substitute.unwrap_or_else(|| pc.handler()))
}

impl Interpreter for RegisterInterpreter {
    fn run(&self, thread: &Thread, method: MethodRef, arguments: Slots) -> JResult<u64> {
        let translation = Translation::by_shortcut(method).map_or_else(|| translation_for_call(thread, method), Ok)?;
        thread.check_stacks(arguments.offset(translation.frame.slot_count))?;
        run_frames(thread, arguments, || {
            push(thread, Activation::interpreted(&translation.frame, arguments, translation.start().address()));
            thread.poll();
            Exit { outcome: Outcome::Continue, bits: 0 }
        })
    }

    fn resume(&self, thread: &Thread, frames: &[ResumedFrame], how: Resumption) -> JResult<u64> {
        let slots = thread.free_slots();
        run_frames(thread, slots, || push_resumed(thread, slots, frames, how))
    }

    fn pretranslate(&self, method: MethodRef) {
        Translation::of(method, Form::Fused);
    }

    fn prelink(&self, method: MethodRef) {
        crate::resolve::prelink(method);
    }

    fn bci(&self, activation: &Activation) -> Bci {
        Translation::running_in(activation).bci_at(activation.position)
    }

    fn reference_slots(&self, activation: &Activation, visit: &mut dyn FnMut(usize)) {
        Translation::running_in(activation).visit_reference_slots(activation.position, visit);
    }
}

/// Puts deoptimised frames on the stack, from `slots` on.
pub fn push_resumed(thread: &Thread, mut slots: Slots, frames: &[ResumedFrame], how: Resumption) -> Exit {
    for (depth, frame) in frames.iter().enumerate() {
        let translation = Translation::of(frame.method, Form::Plain).expect("the compiler refuses huge frames");
        (0..translation.frame.slot_count)
            .for_each(|index| slots.set(index, frame.slots.get(index).copied().unwrap_or(0)));
        let pc = match how {
            Resumption::Return(_) if depth + 1 == frames.len() => translation.entry(next_bci(frame)),
            _ if has_not_begun(frame) => translation.start(),
            _ => translation.entry(frame.bci),
        };
        push(thread, Activation::interpreted(&translation.frame, slots, pc.address()));
        slots = slots.offset(frame.slots.len());
    }
    match how {
        Resumption::Throw => return Exit::THREW,
        Resumption::Return(bits) => slots.set(0, bits),
        Resumption::Execute => {}
    }
    Exit { outcome: Outcome::Continue, bits: 0 }
}

fn next_bci(frame: &ResumedFrame) -> Bci {
    frame.method.code().expect("a resumed method has code").decode(frame.bci).1
}

fn has_not_begun(frame: &ResumedFrame) -> bool {
    frame.method.flags().is_synchronized() && frame.slots[frame_layout::lock_slot(frame.method)] == 0
}
