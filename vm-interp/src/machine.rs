//! The interpreter's registers, and how control passes between handlers.
//!
//! A result goes to its slot and also to an *accumulator*, a machine register from which the next instruction can
//! take it without waiting for memory.
//!
//! A fast handler ends in a call of the next one, which the optimiser turns into a jump as long as the handler has
//! nothing on the native stack. So whatever needs the stack is a slow path, which *returns* an [`Exit`] to the loop in
//! [`crate::run`].

use crate::code::{Operand, Pc, Translation};
use vm_classfile::{BasicType, Bci, BinaryOp, Condition, Instruction, Kind};
use vm_core::profile::Surprises;
use vm_core::thread::{Activation, Slots};
use vm_core::{JResult, JavaError, MethodRef, RawRef, Thread};

pub type Handler = extern "C" fn(Pc, Slots, u64, &'static Thread, *mut Activation, f64, f32) -> Exit;

#[derive(Clone, Copy)]
pub struct Machine {
    pub pc: Pc,
    pub frame: Slots,
    /// The accumulator for ints, longs and references.
    pub integer: u64,
    pub thread: &'static Thread,
    /// This frame's activation. The thread hears of it only in [`Machine::publish`].
    pub top: *mut Activation,
    pub double: f64,
    pub float: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
pub enum Outcome {
    /// Go on at the top activation's position, with `bits` in the accumulators.
    Continue,
    /// As `Continue`, but with another handler for that instruction.
    Substitute,
    /// The top activation's instruction threw.
    Threw,
    /// The first frame of this run returned `bits`.
    Finished,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Exit {
    pub outcome: Outcome,
    pub bits: u64,
}

/// What an instruction does.
pub trait Op {
    fn run(machine: Machine) -> Exit;
}

#[inline(never)]
extern "C" fn enter<O: Op>(
    pc: Pc,
    frame: Slots,
    integer: u64,
    thread: &'static Thread,
    top: *mut Activation,
    double: f64,
    float: f32,
) -> Exit {
    O::run(Machine { pc, frame, integer, thread, top, double, float })
}

pub fn handler<O: Op>() -> Handler {
    crate::listing::named(enter::<O>, std::any::type_name::<O>(), &[])
}

/// For `specialize`, which names a whole family at once.
pub fn variant<O: Op>() -> Handler {
    enter::<O>
}

/// Declares instructions, each a unit type with `usize` parameters that index the tables below.
macro_rules! ops {
    ($($(#[$doc:meta])* $visibility:vis fn $name:ident $(<$($parameter:ident),*>)? ($machine:pat) $body:block)*) => {
        $(
            $(#[$doc])*
            $visibility struct $name $(<$(const $parameter: usize),*>)?;

            impl $(<$(const $parameter: usize),*>)? $crate::machine::Op for $name $(<$($parameter),*>)? {
                #[inline(always)]
                fn run($machine: $crate::machine::Machine) -> $crate::machine::Exit $body
            }
        )*
    };
}
pub(crate) use ops;

/// The handler of an instruction for parameters that are known only at run time:
/// `specialize!(Negate: K in [0 1 2 3] = kind, M in [0 1] = mode)`.
macro_rules! specialize {
    ($op:ident: $($parameter:ident in $choices:tt = $value:expr),+ $(,)?) => {
        $crate::listing::named(
            specialize!(@nest {$crate::machine::variant::<$op<$($parameter),+>>()} $($parameter $choices $value;)+),
            stringify!($op),
            &[$((stringify!($parameter), $value as usize)),+],
        )
    };
    (@nest $result:tt) => { $result };
    (@nest $result:tt $parameter:ident [$($choice:literal)+] $value:expr; $($rest:tt)*) => {
        specialize!(@arms {specialize!(@nest $result $($rest)*)} $parameter [$($choice)+] $value)
    };
    (@arms $inner:tt $parameter:ident [$($choice:literal)+] $value:expr) => {
        match $value as usize {
            $($choice => {
                const $parameter: usize = $choice;
                $inner
            })+
            _ => unreachable!("no such variant of the instruction"),
        }
    };
}
pub(crate) use specialize;

pub const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];
pub const TYPES: [BasicType; 10] = {
    use BasicType::*;
    [Boolean, Byte, Char, Short, Int, Long, Float, Double, Reference, Void]
};
pub const BINARY_OPS: [BinaryOp; 11] = {
    use BinaryOp::*;
    [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr]
};
pub const CONDITIONS: [Condition; 6] = {
    use Condition::*;
    [Eq, Ne, Lt, Ge, Gt, Le]
};

/// Where an instruction finds an operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    Slot,
    Accumulator,
    /// In the first extra word.
    Immediate,
}

pub const MODES: [Mode; 3] = [Mode::Slot, Mode::Accumulator, Mode::Immediate];

/// The modes that two operands can have together.
pub const MODE_PAIRS: [(Mode, Mode); 5] = {
    use Mode::*;
    [(Slot, Slot), (Slot, Accumulator), (Slot, Immediate), (Accumulator, Slot), (Accumulator, Immediate)]
};

impl Mode {
    #[inline(always)]
    pub const fn extras(self) -> usize {
        matches!(self, Mode::Immediate) as usize
    }
}

/// The kind of the values of a type; `void` has none and never asks.
#[inline(always)]
pub fn kind_of(basic_type: BasicType) -> Kind {
    match basic_type {
        BasicType::Long => Kind::Long,
        BasicType::Float => Kind::Float,
        BasicType::Double => Kind::Double,
        BasicType::Reference => Kind::Reference,
        _ => Kind::Int,
    }
}

impl Machine {
    #[inline(always)]
    pub fn read(self, kind: Kind, mode: Mode, operand: Operand) -> u64 {
        match (mode, kind) {
            (Mode::Slot, _) => self.frame.get(self.pc.slot(operand)),
            (Mode::Immediate, _) => self.pc.extra(0),
            (Mode::Accumulator, Kind::Float) => self.float.to_bits().into(),
            (Mode::Accumulator, Kind::Double) => self.double.to_bits(),
            (Mode::Accumulator, _) => self.integer,
        }
    }

    #[inline(always)]
    pub fn reference(self, mode: Mode, operand: Operand) -> RawRef {
        // SAFETY: the verifier has shown that this operand is a reference.
        unsafe { RawRef::from_address(self.read(Kind::Reference, mode, operand) as usize) }
    }

    #[inline(always)]
    pub fn accumulate(mut self, kind: Kind, bits: u64) -> Machine {
        match kind {
            Kind::Float => self.float = f32::from_bits(bits as u32),
            Kind::Double => self.double = f64::from_bits(bits),
            _ => self.integer = bits,
        }
        self
    }

    /// For a result whose kind only the next instruction knows.
    #[inline(always)]
    pub fn accumulate_any(self, bits: u64) -> Machine {
        Machine { integer: bits, double: f64::from_bits(bits), float: f32::from_bits(bits as u32), ..self }
    }

    /// Writes the result to slot `a` and to its accumulator.
    #[inline(always)]
    pub fn produce(self, kind: Kind, bits: u64) -> Machine {
        self.frame.set(self.pc.slot(Operand::A), bits);
        self.accumulate(kind, bits)
    }

    #[inline(always)]
    pub fn run_handler(self, handler: Handler) -> Exit {
        handler(self.pc, self.frame, self.integer, self.thread, self.top, self.double, self.float)
    }

    #[inline(always)]
    pub fn go_to(self, pc: Pc) -> Exit {
        Machine { pc, ..self }.run_handler(pc.handler())
    }

    /// Runs the instruction after this one, which has `extras` extra words.
    #[inline(always)]
    pub fn step(self, extras: usize) -> Exit {
        self.go_to(self.pc.next(extras))
    }

    /// Leaves the instruction to a slow path, with `hint` in the integer accumulator.
    #[inline(always)]
    pub fn defer<O: Op>(self, hint: u64) -> Exit {
        std::hint::cold_path();
        // If the optimiser knew which handler this is, it would put that one's result in place of the tail call's.
        // SAFETY: the reference is to a constant.
        let unknown = unsafe { std::ptr::read_volatile(const { &(enter::<O> as Handler) }) };
        Machine { integer: hint, ..self }.run_handler(unknown)
    }

    #[inline(always)]
    pub fn activation<'a>(self) -> &'a mut Activation {
        // SAFETY: `top` is this frame's activation, which only this thread uses while it runs.
        unsafe { &mut *self.top }
    }

    /// Shows the thread where this frame is. It must come before any safepoint.
    #[inline(always)]
    pub fn publish(self) {
        self.activation().position = self.pc.address();
        // SAFETY: the machine has written every activation from `top` on.
        unsafe { self.thread.set_top_activation(self.top) };
    }

    /// The bytecode that is being executed, and where it is.
    pub fn bytecode(self) -> (MethodRef, Bci, Instruction<'static>) {
        let translation = Translation::running_in(self.activation());
        let (method, bci) = (translation.frame.method, translation.bci_at(self.pc.address()));
        (method, bci, method.code().expect("an interpreted method has code").decode(bci).0)
    }

    /// Ends a slow path by going on at `pc`.
    #[inline(always)]
    pub fn resume_at(self, pc: Pc, bits: u64) -> Exit {
        Machine { pc, ..self }.publish();
        Exit { outcome: Outcome::Continue, bits }
    }

    /// Runs `work` as the rest of this instruction. It gives the result, if the instruction has one.
    #[inline(always)]
    pub fn finish_slowly(self, extras: usize, work: impl FnOnce() -> JResult<Option<u64>>) -> Exit {
        self.publish();
        let Ok(result) = work() else { return Exit::THREW };
        result.inspect(|&bits| self.frame.set(self.pc.slot(Operand::A), bits));
        self.resume_at(self.pc.next(extras), result.unwrap_or(0))
    }

    /// Throws because one of the instruction's own checks failed.
    pub fn fail(self, error: JavaError) -> Exit {
        self.publish();
        if vm_core::vm().options.compiles() {
            let (method, bci, _) = self.bytecode();
            method.profile().record_surprise(bci, Surprises::FAILED_CHECK);
        }
        self.thread.raise(error);
        Exit::THREW
    }
}

impl Exit {
    pub const THREW: Exit = Exit { outcome: Outcome::Threw, bits: 0 };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_in_the_order_of_their_enums() {
        assert!(KINDS.iter().enumerate().all(|(index, &kind)| kind as usize == index));
        assert!(TYPES.iter().enumerate().all(|(index, &basic_type)| basic_type as usize == index));
        assert!(BINARY_OPS.iter().enumerate().all(|(index, &op)| op as usize == index));
        assert!(CONDITIONS.iter().enumerate().all(|(index, &condition)| condition as usize == index));
    }
}
