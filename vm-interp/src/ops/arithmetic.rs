//! Moves and arithmetic. The result goes to `a`; the operands are `b` and `c`.

use crate::code::Operand::{B, C};
use crate::machine::*;
use vm_classfile::Kind;
use vm_core::{JavaError, arithmetic};

ops! {
    pub fn Move<K, M>(machine) {
        machine.produce(KINDS[K], machine.read(KINDS[K], MODES[M], B)).step(MODES[M].extras())
    }

    /// Two moves that leave the accumulators alone: `a` from `b`, and the argument's low half from its high half.
    pub fn MovePair(machine) {
        let (pc, frame) = (machine.pc, machine.frame);
        frame.set(pc.slot(crate::code::Operand::A), frame.get(pc.slot(B)));
        frame.set(pc.slot(C), frame.get(pc.argument() as usize >> 16));
        machine.step(0)
    }

    pub fn Binary<K, O, P>(machine) {
        let (kind, op, (left, right)) = (KINDS[K], BINARY_OPS[O], MODE_PAIRS[P]);
        match arithmetic::binary(kind, op, machine.read(kind, left, B), machine.read(kind, right, C)) {
            Some(result) => machine.produce(kind, result).step(right.extras()),
            None => machine.defer::<ThrowDivisionByZero>(0),
        }
    }

    fn ThrowDivisionByZero(machine) {
        machine.fail(JavaError::division_by_zero())
    }

    pub fn Negate<K, M>(machine) {
        machine.produce(KINDS[K], arithmetic::negate(KINDS[K], machine.read(KINDS[K], MODES[M], B))).step(0)
    }

    pub fn Convert<K, T, M>(machine) {
        let result = arithmetic::convert(KINDS[K], TYPES[T], machine.read(KINDS[K], MODES[M], B));
        machine.produce(kind_of(TYPES[T]), result).step(0)
    }

    /// A three-way comparison that no branch follows. `G` is 1 if NaN counts as greater.
    pub fn Compare<K, G>(machine) {
        let (left, right) = (machine.read(KINDS[K], Mode::Slot, B), machine.read(KINDS[K], Mode::Slot, C));
        let result = arithmetic::compare(KINDS[K], left, right).map_or(2 * G as i32 - 1, |ordering| ordering as i32);
        machine.produce(Kind::Int, (result as u32).into()).step(0)
    }
}
