//! Allocation, type tests, monitors and `athrow`. The operand is `b`, and the argument is the address of a class.

use super::{class, non_null, site};
use crate::code::Operand::B;
use crate::machine::*;
use vm_classfile::Kind;
use vm_core::{JResult, JavaError, RawRef};

fn result(object: JResult<RawRef>) -> JResult<Option<u64>> {
    object.map(|object| Some(object.address() as u64))
}

/// The object of a type test, noted in the profile record in the extra word if `P` is 1.
#[inline(always)]
fn tested<const M: usize, const P: usize>(machine: Machine) -> Option<RawRef> {
    let object = machine.reference(MODES[M], B).non_null();
    match object {
        _ if P == 0 => {}
        Some(object) => _ = site(machine.pc.extra(0)).record_class(object.class()),
        None => _ = site(machine.pc.extra(0)).nulls.increment(),
    }
    object
}

ops! {
    /// The extra word is the address of the root that holds the constant.
    pub fn LoadRoot(machine) {
        // SAFETY: the root belongs to the method's class.
        machine.produce(Kind::Reference, unsafe { (machine.pc.extra(0) as *const u64).read() }).step(1)
    }

    pub fn New(machine) {
        match machine.thread.try_allocate(class(machine.pc.argument())) {
            Some(object) => machine.produce(Kind::Reference, object.address() as u64).step(0),
            None => machine.defer::<NewSlowly>(0),
        }
    }

    fn NewSlowly(machine) {
        machine.finish_slowly(0, || result(machine.thread.allocate(class(machine.pc.argument()))))
    }

    pub fn NewArray(machine) {
        let length = machine.read(Kind::Int, Mode::Slot, B);
        match machine.thread.try_allocate_array(class(machine.pc.argument()), length as i32) {
            Some(array) => machine.produce(Kind::Reference, array.address() as u64).step(0),
            None => machine.defer::<NewArraySlowly>(length),
        }
    }

    fn NewArraySlowly(machine) {
        let (array_class, length) = (class(machine.pc.argument()), machine.integer as i32);
        machine.finish_slowly(0, || result(machine.thread.allocate_array(array_class, length)))
    }

    /// The lengths start at `b`, and the extra word counts them.
    pub fn NewMultiArray(machine) {
        machine.finish_slowly(1, || {
            let length = |dimension| machine.frame.get(machine.pc.slot(B) + dimension) as i32;
            let lengths: Vec<i32> = (0..machine.pc.extra(0) as usize).map(length).collect();
            result(machine.thread.allocate_multi_array(class(machine.pc.argument()), &lengths))
        })
    }

    pub fn CheckCast<M, P>(machine) {
        let wanted = class(machine.pc.argument());
        match tested::<M, P>(machine).map_or(Some(true), |object| object.class().known_subtype_of(wanted)) {
            Some(true) => machine.step(1),
            _ => machine.defer::<CheckCastSlowly>(0),
        }
    }

    fn CheckCastSlowly(machine) {
        let (found, wanted) = (machine.reference(Mode::Slot, B).class(), class(machine.pc.argument()));
        if found.is_subtype_of(wanted) {
            machine.resume_at(machine.pc.next(1), 0)
        } else {
            machine.fail(JavaError::bad_cast(found, wanted))
        }
    }

    pub fn InstanceOf<M, P>(machine) {
        let wanted = class(machine.pc.argument());
        match tested::<M, P>(machine).map_or(Some(false), |object| object.class().known_subtype_of(wanted)) {
            Some(answer) => machine.produce(Kind::Int, answer.into()).step(1),
            None => machine.defer::<InstanceOfSlowly>(0),
        }
    }

    fn InstanceOfSlowly(machine) {
        let answer = machine.reference(Mode::Slot, B).class().is_subtype_of(class(machine.pc.argument()));
        machine.finish_slowly(1, || Ok(Some(answer.into())))
    }

    pub fn MonitorEnter(machine) {
        let object = non_null!(machine, Mode::Slot, B);
        machine.finish_slowly(0, || {
            machine.thread.monitor_enter(object);
            Ok(None)
        })
    }

    pub fn MonitorExit(machine) {
        let object = non_null!(machine, Mode::Slot, B);
        machine.finish_slowly(0, || machine.thread.monitor_exit(object).map(|()| None))
    }

    pub fn Throw(machine) {
        let exception = non_null!(machine, Mode::Slot, B);
        machine.finish_slowly(0, || Err(machine.thread.throw_raw(exception)))
    }
}
