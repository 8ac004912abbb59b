//! Resolved field instructions. The argument is the field's offset, or a static field's address.
//! `V` is 1 for a volatile field.

use super::non_null;
use crate::code::Operand::{A, B};
use crate::machine::*;
use std::sync::atomic::{Ordering, fence};
use vm_core::RawRef;
use vm_core::class::FieldOffset;

#[inline(always)]
fn load<const T: usize, const V: usize>(machine: Machine, holder: RawRef) -> Exit {
    let offset = FieldOffset(machine.pc.argument() as usize);
    let bits = if V == 1 { holder.get_bits_volatile(offset, TYPES[T]) } else { holder.get_bits(offset, TYPES[T]) };
    machine.produce(kind_of(TYPES[T]), bits).step(0)
}

#[inline(always)]
fn store<const T: usize, const M: usize, const V: usize>(machine: Machine, holder: RawRef) -> Exit {
    if V == 1 {
        fence(Ordering::Release);
    }
    holder.set_bits(
        FieldOffset(machine.pc.argument() as usize),
        TYPES[T],
        machine.read(kind_of(TYPES[T]), MODES[M], B),
    );
    if V == 1 {
        fence(Ordering::SeqCst);
    }
    machine.step(0)
}

ops! {
    /// The object is `b`.
    pub fn GetField<T, M, V>(machine) {
        load::<T, V>(machine, non_null!(machine, MODES[M], B))
    }

    /// The object is `a` and the value `b`.
    pub fn PutField<T, M, V>(machine) {
        store::<T, M, V>(machine, non_null!(machine, Mode::Slot, A))
    }

    pub fn GetStatic<T, V>(machine) {
        load::<T, V>(machine, RawRef::NULL)
    }

    /// The value is `b`.
    pub fn PutStatic<T, M, V>(machine) {
        store::<T, M, V>(machine, RawRef::NULL)
    }
}
