//! Resolved calls, and returns. A call between interpreted methods only pushes an activation.
//!
//! The arguments start at `a`, where the result goes too, and end before `b`. The first extra word is the address of
//! the profile record, and the second is what each instruction says.

use super::{non_null, site};
use crate::code::Operand::{A, B};
use crate::code::{Pc, Translation};
use crate::machine::*;
use crate::run::translation_for_call;
use std::sync::atomic::{Ordering, fence};
use vm_core::intrinsics::{DECLINED, LeafFn};
use vm_core::thread::{Activation, Callee, SLOT_STACK_RESERVE};
use vm_core::{ClassRef, Method, MethodRef, RawRef, arithmetic};

pub const CALL_EXTRAS: usize = 2;

#[inline(always)]
fn method(address: u64) -> MethodRef {
    // SAFETY: the address came from a method that the calling class or the receiver keeps alive.
    unsafe { Method::from_address(address as usize) }
}

/// The callee's machine, unless the stack is full.
#[inline(always)]
fn push_frame(machine: Machine, callee: &Translation, reserve: usize) -> Option<Machine> {
    let (frame, top) = (machine.frame.offset(machine.pc.slot(A)), machine.top.wrapping_sub(1));
    if frame.offset(callee.frame.slot_count).address() + reserve > top as usize {
        return None;
    }
    machine.activation().position = machine.pc.address();
    // SAFETY: there is room, as just checked.
    unsafe { top.write(Activation::interpreted(&callee.frame, frame, 0)) };
    Some(Machine { pc: callee.start(), frame, top, ..machine })
}

#[inline(always)]
fn call(machine: Machine, callee: MethodRef) -> Exit {
    let Some(translation) = Translation::by_shortcut(callee) else {
        return Machine { integer: callee.address() as u64, ..machine }.run_handler(handler::<CallElsewhere>());
    };
    match (!machine.thread.should_poll()).then(|| push_frame(machine, translation, SLOT_STACK_RESERVE)).flatten() {
        Some(entered) => entered.go_to(entered.pc),
        None => machine.defer::<CallSlowly>(callee.address() as u64),
    }
}

#[inline(always)]
fn receiver_class<const P: usize>(machine: Machine, receiver: RawRef) -> ClassRef {
    if P == 1 {
        site(machine.pc.extra(0)).record_receiver(receiver.class());
    }
    receiver.class()
}

/// The caller's machine, at its call.
#[inline(always)]
pub fn return_from(machine: Machine) -> Machine {
    let caller = Machine { top: machine.top.wrapping_add(1), ..machine };
    // SAFETY: under every frame lies an activation whose position is a call, or the end of a run.
    let pc = unsafe { Pc::from_address(caller.activation().position) };
    Machine { pc, frame: caller.activation().slots, ..caller }
}

/// Ends a slow path by giving `result` to the caller.
#[inline(always)]
pub fn return_slowly(machine: Machine, result: u64) -> Exit {
    machine.frame.set(0, result);
    let caller = return_from(machine);
    caller.resume_at(caller.pc.next(CALL_EXTRAS), result)
}

ops! {
    /// The argument is the method's address.
    pub fn CallStatic(machine) {
        call(machine, method(machine.pc.argument().into()))
    }

    /// The argument is the method's address.
    pub fn CallDirect(machine) {
        non_null!(machine, Mode::Slot, A);
        call(machine, method(machine.pc.argument().into()))
    }

    /// The argument is the method's address, and the extra word that of the appendix's root.
    /// `R` is 1 if there is a receiver.
    pub fn CallWithAppendix<R>(machine) {
        if R == 1 {
            non_null!(machine, Mode::Slot, A);
        }
        // SAFETY: the root belongs to the calling class.
        machine.frame.set(machine.pc.slot(B), unsafe { (machine.pc.extra(1) as *const u64).read() });
        call(machine, method(machine.pc.argument().into()))
    }

    /// The argument is the vtable index.
    pub fn CallVirtual<P>(machine) {
        let class = receiver_class::<P>(machine, non_null!(machine, Mode::Slot, A));
        call(machine, class.vtable_entry(machine.pc.argument() as usize))
    }

    /// The argument is the interface method's address. The extra word is an interface to check for, if `C` is 1.
    pub fn CallInterface<P, C>(machine) {
        let class = receiver_class::<P>(machine, non_null!(machine, Mode::Slot, A));
        let is_checked = C == 0 || class.known_subtype_of(super::class(machine.pc.extra(1) as u32)) == Some(true);
        let resolved = method(machine.pc.argument().into());
        match class.cached_selection(resolved).or_else(|| Some(class.vtable_entry(resolved.vtable_index()?))) {
            Some(selected) if is_checked => call(machine, selected),
            _ => machine.defer::<SelectAndCall>(0),
        }
    }

    /// Serves every call that has a receiver, whatever checks it needs.
    pub fn SelectAndCall(machine) {
        let receiver = non_null!(machine, Mode::Slot, A);
        let (caller, bci, instruction) = machine.bytecode();
        let target = vm_core::resolve::peek_call(caller, bci, instruction).expect("the call is resolved");
        match target.select(receiver) {
            Ok(selected) => machine.defer::<CallSlowly>(selected.address() as u64),
            Err(error) => machine.fail(error),
        }
    }

    /// Calls an intrinsic's Rust code. The argument is the method's address, the first extra word has the slot of an
    /// argument in each byte, and the second is the function. `R` is 1 if there is a receiver.
    pub fn CallLeaf<R>(machine) {
        if R == 1 {
            non_null!(machine, Mode::Slot, A);
        }
        let (arguments, places) = (machine.frame.offset(machine.pc.slot(A)), machine.pc.extra(0));
        let argument = |index: u32| arguments.get((places >> (8 * index)) as u8 as usize);
        // SAFETY: resolution stored a leaf function there.
        let function = unsafe { std::mem::transmute::<usize, LeafFn>(machine.pc.extra(1) as usize) };
        let bits = function(argument(0), argument(1), argument(2), argument(3), argument(4), argument(5));
        // A whole leaf can give these bits too; the slow path sorts that out.
        if bits == DECLINED {
            return machine.defer::<CallSlowly>(machine.pc.argument().into());
        }
        arguments.set(0, bits);
        machine.accumulate_any(bits).step(CALL_EXTRAS)
    }

    /// Calls the method in the accumulator, which has no translation to go straight to.
    fn CallElsewhere(machine) {
        let (callee, arguments) = (method(machine.integer), machine.frame.offset(machine.pc.slot(A)));
        if callee.shortcut.load(Ordering::Relaxed) != Method::CALL_COMPILED {
            return machine.defer::<CallSlowly>(machine.integer);
        }
        machine.publish();
        let Ok(bits) = vm_core::vm().compiler.call(machine.thread, callee, arguments) else {
            return machine.defer::<Threw>(0);
        };
        arguments.set(0, bits);
        machine.accumulate_any(bits).step(CALL_EXTRAS)
    }

    /// Lets a fast handler end in a call here too; a plain return beside its tail call would spoil that.
    fn Threw(_) {
        Exit::THREW
    }

    /// Calls the method in the accumulator: native, not yet translated, or with a safepoint due.
    fn CallSlowly(machine) {
        machine.publish();
        let (thread, arguments) = (machine.thread, machine.frame.offset(machine.pc.slot(A)));
        let entered = match thread.begin_call(method(machine.integer), arguments) {
            Ok(Callee::Returned(bits)) => return machine.finish_slowly(CALL_EXTRAS, || Ok(Some(bits))),
            Ok(Callee::Interpret(callee)) => translation_for_call(thread, callee).and_then(|translation| {
                thread.check_stacks(arguments.offset(translation.frame.slot_count))?;
                Ok(push_frame(machine, translation, 0).expect("there is room"))
            }),
            Err(thrown) => Err(thrown),
        };
        entered.map_or(Exit::THREW, |entered| entered.defer::<PollOnEntry>(0))
    }

    /// Unlike other polls it cannot throw, since a synchronised method has not taken its lock yet.
    fn PollOnEntry(machine) {
        machine.publish();
        machine.thread.poll();
        machine.resume_at(machine.pc, 0)
    }

    /// The value is `b`, which is narrowed to the method's result type `T`.
    pub fn Return<T, M>(machine) {
        let kind = kind_of(TYPES[T]);
        let value = machine.read(kind, MODES[M], B);
        let value = if kind == vm_classfile::Kind::Int { arithmetic::convert(kind, TYPES[T], value) } else { value };
        if machine.thread.has_ticks() {
            return machine.defer::<ReturnAfterTicks>(value);
        }
        machine.frame.set(0, value);
        return_from(machine).accumulate(kind, value).step(CALL_EXTRAS)
    }

    pub fn ReturnVoid(machine) {
        // Publishes a constructor's final fields.
        fence(Ordering::Release);
        if machine.thread.has_ticks() {
            machine.defer::<ReturnAfterTicks>(0)
        } else {
            return_from(machine).step(CALL_EXTRAS)
        }
    }

    /// Returns the accumulator, once the method has answered for the profiler's ticks.
    fn ReturnAfterTicks(machine) {
        machine.publish();
        machine.thread.report_ticks();
        return_slowly(machine, machine.integer)
    }

    /// Follows the pretended call that the first frame of a run returns to.
    pub fn Finish(machine) {
        Exit { outcome: Outcome::Finished, bits: machine.frame.get(0) }
    }
}
