//! Array elements and lengths. The array is `b` and the index `c`.

use super::non_null;
use crate::code::Operand::{A, B, C};
use crate::machine::*;
use vm_classfile::{BasicType, Kind};
use vm_core::class::FieldOffset;
use vm_core::{JavaError, RawRef};

/// The array and the offset of its element, or else the instruction throws.
macro_rules! element {
    ($machine:ident, $element:expr, $modes:expr) => {{
        let array = non_null!($machine, $modes.0, B);
        let index = $machine.read(Kind::Int, $modes.1, C) as u32;
        if index >= array.length() as u32 {
            return $machine.defer::<ThrowOutOfBounds>(index.into());
        }
        (array, FieldOffset::of_element($element, index as usize))
    }};
}

#[inline(always)]
fn element_class(array: RawRef) -> vm_core::ClassRef {
    // SAFETY: the verifier has shown that this is an array.
    unsafe { array.class().component.unwrap_unchecked() }
}

ops! {
    pub fn ArrayLength<M>(machine) {
        let array = non_null!(machine, MODES[M], B);
        machine.produce(Kind::Int, array.length() as u64).step(0)
    }

    pub fn ArrayLoad<T, P>(machine) {
        let (array, offset) = element!(machine, TYPES[T], MODE_PAIRS[P]);
        machine.produce(kind_of(TYPES[T]), array.get_bits(offset, TYPES[T])).step(MODE_PAIRS[P].1.extras())
    }

    /// The value is `a`, in mode `V`; the index is in mode `I`.
    pub fn ArrayStore<T, V, I>(machine) {
        let (array, offset) = element!(machine, TYPES[T], (Mode::Slot, MODES[I]));
        let mut value = machine.read(kind_of(TYPES[T]), MODES[V], A);
        if TYPES[T] == BasicType::Byte && element_class(array).basic_type == BasicType::Boolean {
            value &= 1;
        }
        array.set_bits(offset, TYPES[T], value);
        machine.step(MODES[V].extras())
    }

    /// The value is `a`.
    pub fn ReferenceArrayStore(machine) {
        let (array, offset) = element!(machine, BasicType::Reference, (Mode::Slot, Mode::Slot));
        let value = machine.reference(Mode::Slot, A);
        if !value.is_null() && value.class().known_subtype_of(element_class(array)) != Some(true) {
            return machine.defer::<CheckedArrayStore>(offset.bytes() as u64);
        }
        array.set_reference(offset, value);
        machine.step(0)
    }

    fn CheckedArrayStore(machine) {
        let (array, value) = (machine.reference(Mode::Slot, B), machine.reference(Mode::Slot, A));
        if !value.class().is_subtype_of(element_class(array)) {
            return machine.fail(JavaError::bad_array_store(value.class()));
        }
        array.set_reference(FieldOffset(machine.integer as usize), value);
        machine.resume_at(machine.pc.next(0), 0)
    }

    fn ThrowOutOfBounds(machine) {
        machine.fail(JavaError::index_out_of_bounds(machine.integer as i32, machine.reference(Mode::Slot, B).length()))
    }
}
