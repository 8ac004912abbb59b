//! The ways into compiled code, and the ways out of it.

mod delegated;
mod deoptimize;
mod failed_checks;
pub mod frames;

use crate::arch::{self, REGISTER_ARGUMENTS};
use deoptimize::{deoptimize_after_call, deoptimize_at_guard};
use vm_core::ExceptionKind::NullPointerException;
use vm_core::engines::{LoopExit, OsrEntry};
use vm_core::thread::{Activation, Slots};
use vm_core::{Class, ClassRef, ExceptionKind, JResult, JavaError, Method, MethodRef, RawRef, Thread};

/// What compiled code can ask of the runtime, with the arguments of each.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(u8)]
pub enum Helper {
    Deoptimize,
    /// The result of a call from a frame whose code was retired meanwhile.
    Returned,
    Poll,
    StackCheck,
    /// The object.
    Lock,
    /// Carries out the site's bytecode, whose operands are spilled.
    Execute,
    /// The class.
    New,
    /// The array class and the length.
    NewArray,
    /// The array class and the number of lengths, which are spilled after these.
    NewMultiArray,
    /// The exception.
    Throw,
    ThrowNullPointer,
    ThrowDivisionByZero,
    /// The index and the length.
    ThrowOutOfBounds,
    /// The object's class and the wanted one.
    ThrowClassCast,
    /// The value's class.
    ThrowArrayStore,

    // These neither throw nor reach a safepoint, so their calls have no site.
    /// The size, and 1 for an array. Gives zeroed memory or 0.
    Allocate,
    /// The array. Gives a copy or 0.
    CloneArray,
    /// The object. Gives 0 if the thread is not the owner.
    Unlock,
    /// Two classes.
    IsSubtype,
    /// A class and an interface method. Gives 0 if the call would throw.
    SelectMethod,
}

impl Helper {
    /// What the helper for a failed check throws.
    pub fn thrown_kind(self) -> ExceptionKind {
        match self {
            Helper::ThrowNullPointer => NullPointerException,
            Helper::ThrowDivisionByZero => ExceptionKind::ArithmeticException,
            Helper::ThrowOutOfBounds => ExceptionKind::ArrayIndexOutOfBoundsException,
            Helper::ThrowClassCast => ExceptionKind::ClassCastException,
            Helper::ThrowArrayStore => ExceptionKind::ArrayStoreException,
            _ => unreachable!("{self:?} is for no check"),
        }
    }
}

/// Makes the stub return `value` from the frame at `frame_pointer`: its own, or one further out.
#[repr(C)]
pub struct Return {
    value: u64,
    frame_pointer: usize,
}

/// An argument whose meaning the helper gives it. Ints come with any upper half.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Argument(u64);

impl Argument {
    fn object(self) -> RawRef {
        // SAFETY: compiled code passes a reference here.
        unsafe { RawRef::from_address(self.0 as usize) }
    }

    fn class(self) -> ClassRef {
        // SAFETY: compiled code passes the address of a class here, which it or a live object keeps loaded.
        unsafe { Class::from_address(self.0 as u32 as usize) }
    }

    fn method(self) -> MethodRef {
        // SAFETY: as for a class.
        unsafe { Method::from_address(self.0 as u32 as usize) }
    }
}

/// Every other call out of compiled code arrives here. `exit` is the stub's frame pointer.
pub extern "C" fn serve_compiled_code(
    helper: Helper,
    first: Argument,
    second: Argument,
    thread: &Thread,
    exit: usize,
) -> Return {
    frames::set_exit(thread, exit);
    let address = |object: RawRef| object.address() as u64;
    let throw = |error: JavaError| Err(failed_checks::throw(thread, error));
    let result = match helper {
        Helper::Deoptimize => return deoptimize_at_guard(thread, exit),
        Helper::Returned => return deoptimize_after_call(thread, exit, first.0),

        Helper::Poll | Helper::StackCheck => {
            thread.poll();
            let has_room = if helper == Helper::StackCheck { thread.check_native_stack() } else { Ok(()) };
            has_room.and_then(|()| thread.meet_requests()).map(|()| 0)
        }
        Helper::Lock => {
            thread.monitor_enter(first.object());
            Ok(0)
        }
        Helper::Execute => delegated::execute(thread, exit),
        Helper::New => thread.allocate(first.class()).map(address),
        Helper::NewArray => thread.allocate_array(first.class(), second.0 as i32).map(address),
        Helper::NewMultiArray => {
            let spilled = &thread.spilled_arguments[2..][..second.0 as u32 as usize];
            let lengths: smallvec::SmallVec<[i32; 4]> = spilled.iter().map(|length| length.get() as i32).collect();
            thread.allocate_multi_array(first.class(), &lengths).map(address)
        }
        Helper::Throw => Err(thread.throw_raw(first.object())),
        Helper::ThrowNullPointer => throw(NullPointerException.bare()),
        Helper::ThrowDivisionByZero => throw(JavaError::division_by_zero()),
        Helper::ThrowOutOfBounds => throw(JavaError::index_out_of_bounds(first.0 as i32, second.0 as u32 as usize)),
        Helper::ThrowClassCast => throw(JavaError::bad_cast(first.class(), second.class())),
        Helper::ThrowArrayStore => throw(JavaError::bad_array_store(first.class())),
        Helper::Allocate => {
            Ok(thread.allocate_without_safepoint(first.0 as usize, second.0 as u32 != 0).unwrap_or(0) as u64)
        }
        Helper::CloneArray => Ok(address(thread.clone_array_without_safepoint(first.object()).unwrap_or_default())),
        Helper::Unlock => Ok(thread.try_monitor_exit(first.object()).into()),
        Helper::IsSubtype => Ok(first.class().is_subtype_of(second.class()).into()),
        Helper::SelectMethod => Ok(first.class().select(second.method()).map_or(0, |method| method.address() as u64)),
    };
    return_from(thread, exit, result)
}

/// Returns from the frame at `frame_pointer`, or unwinds from there.
#[inline]
fn return_from(thread: &Thread, frame_pointer: usize, result: JResult<u64>) -> Return {
    match result {
        Ok(value) => Return { value, frame_pointer },
        Err(_) => Return { value: 0, frame_pointer: frames::unwind(thread, frame_pointer) },
    }
}

/// Calls `copy` with the number and the slot of each argument.
#[inline]
fn for_each_argument(method: MethodRef, mut copy: impl FnMut(usize, usize)) {
    method.argument_kinds().iter().enumerate().fold(0, |slot, (number, kind)| {
        copy(number, slot);
        slot + kind.slots()
    });
}

/// Whether the arguments are the same in slots as in registers.
#[inline]
fn has_simple_arguments(method: MethodRef) -> bool {
    !method.has_wide_argument && method.argument_slots() <= REGISTER_ARGUMENTS
}

/// Compiled code has called a method that has no compiled code. Its arguments are spilled.
pub extern "C" fn invoke_for_compiled_code(method: Argument, thread: &Thread, exit: usize) -> Return {
    frames::set_exit(thread, exit);
    let (method, slots) = (method.method(), thread.free_slots());
    let copy = |number: usize, slot| slots.set(slot, thread.spilled_arguments[number].get());
    if has_simple_arguments(method) {
        (0..REGISTER_ARGUMENTS).for_each(|index| copy(index, index))
    } else {
        for_each_argument(method, copy)
    }
    return_from(thread, exit, thread.invoke(method, slots))
}

/// `registers` is the address of the arguments that go in registers.
#[inline]
fn enter(thread: &Thread, slots: Slots, method: usize, code: usize, registers: usize) -> JResult<u64> {
    // SAFETY: the callers pass an entry point and its arguments, with no safepoint since those were read.
    let result =
        thread.with_activation(Activation::compiled(slots), || unsafe { arch::enter(thread, method, code, registers) });
    thread.check_pending().map(|()| result)
}

#[inline]
pub fn call_compiled(thread: &Thread, method: MethodRef, arguments: Slots) -> JResult<u64> {
    let mut registers = arguments.address();
    if !has_simple_arguments(method) {
        for_each_argument(method, |number, slot| thread.spilled_arguments[number].set(arguments.get(slot)));
        registers = thread.spilled_arguments.as_ptr() as usize;
    }
    enter(thread, arguments, method.address(), method.entry(), registers)
}

/// The code reads the frame before it calls anything that could overwrite it.
pub fn enter_loop(thread: &Thread, entry: OsrEntry, frame: Slots) -> JResult<LoopExit> {
    thread.spilled_arguments[0].set(frame.address() as u64);
    let outcome = enter(thread, frame, 0, entry.0, thread.spilled_arguments.as_ptr() as usize);
    deoptimize::take_handed_back_frames().map_or_else(|| outcome.map(LoopExit::Returned), Ok)
}
