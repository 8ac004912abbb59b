//! The first run of an instruction that needs the constant pool: resolves it, and rewrites it to its fast handler.
//!
//! While a class is being initialised the rewriting waits, since other threads must still stop at the instruction.

use crate::code::Operand::B;
use crate::code::{Form, Pc, Translation};
use crate::machine::*;
use crate::ops::arithmetic::Move;
use crate::ops::calls::*;
use crate::ops::fields::*;
use crate::ops::objects::*;
use vm_classfile::{Instruction, Kind};
use vm_core::resolve::{CallTarget, Dispatch, FieldAccess, LoadedConstant, peek_call, peek_field};
use vm_core::{ClassRef, FieldRef, JResult, MethodRef, vm};

/// An instruction's handler, and the class that must be initialised before it runs.
type Linked = (Handler, Option<ClassRef>);

ops! {
    /// `M` is the mode of operand `b`.
    fn Unresolved<M>(machine) {
        resolve(machine, MODES[M])
    }
}

pub fn unresolved(mode: Mode) -> Handler {
    specialize!(Unresolved: M in [0 1] = mode)
}

#[inline(never)]
fn link_and_initialize(machine: Machine, mode: Mode) -> JResult<Handler> {
    let (handler, class) = link(machine, mode)?;
    class.map_or(Ok(()), |class| class.initialize(machine.thread))?;
    if class.is_none_or(|class| class.is_initialized()) {
        machine.pc.set_handler(handler);
    }
    Ok(handler)
}

#[inline(always)]
fn resolve(machine: Machine, mode: Mode) -> Exit {
    machine.publish();
    if let Some(exit) = skip_test_of_null(machine) {
        return exit;
    }
    let Ok(handler) = link_and_initialize(machine, mode) else { return Exit::THREW };
    let bits = if mode == Mode::Accumulator { machine.frame.get(machine.pc.slot(B)) } else { 0 };
    crate::run::continue_with(machine, handler, bits)
}

/// A type test of null resolves nothing.
#[inline(never)]
fn skip_test_of_null(machine: Machine) -> Option<Exit> {
    let result = match machine.bytecode().2 {
        Instruction::CheckCast(_) => None,
        Instruction::InstanceOf(_) => Some(0),
        _ => return None,
    };
    machine.reference(Mode::Slot, B).is_null().then(|| machine.finish_slowly(1, || Ok(result)))
}

fn link(machine: Machine, mode: Mode) -> JResult<Linked> {
    let (thread, pc) = (machine.thread, machine.pc);
    let (method, bci, instruction) = machine.bytecode();
    let profiles = vm().options.profiles();
    let resolve_class = |index| thread.resolve_class(method.class(), index);
    let with_class = |class: ClassRef, handler| {
        pc.set_argument(class.address() as u32);
        (handler, None)
    };
    Ok(match instruction {
        Instruction::Invoke(..) | Instruction::InvokeDynamic(_) => {
            link_call(pc, thread.resolve_call(method, bci, instruction)?)
        }
        Instruction::LoadConstant(index) => match thread.resolve_constant(method.class(), index)? {
            LoadedConstant::Object(root) => {
                pc.set_extra(0, root.address() as u64);
                (handler::<LoadRoot>(), None)
            }
            constant => {
                pc.set_extra(0, constant.bits());
                let kind = instruction.stack_effect(method.class().pool()).1.unwrap_or(Kind::Reference);
                (specialize!(Move: K in [0 1 2 3 4] = kind, M in [2] = Mode::Immediate), None)
            }
        },
        Instruction::New(index) => {
            let class = thread.resolve_instantiable(method.class(), index)?;
            (with_class(class, handler::<New>()).0, Some(class))
        }
        Instruction::NewPrimitiveArray(element) => {
            with_class(vm().known().primitive(element).array_class(thread)?, handler::<NewArray>())
        }
        Instruction::NewReferenceArray(index) => {
            with_class(resolve_class(index)?.array_class(thread)?, handler::<NewArray>())
        }
        Instruction::NewMultiArray(index, _) => with_class(resolve_class(index)?, handler::<NewMultiArray>()),
        Instruction::CheckCast(index) => {
            with_class(resolve_class(index)?, specialize!(CheckCast: M in [0 1] = mode, P in [0 1] = profiles))
        }
        Instruction::InstanceOf(index) => {
            with_class(resolve_class(index)?, specialize!(InstanceOf: M in [0 1] = mode, P in [0 1] = profiles))
        }
        _ => {
            let access = FieldAccess::of(instruction).expect("nothing else is left unresolved");
            link_field(pc, thread.resolve_field(method, access)?, access, mode)
        }
    })
}

/// Links, for a snapshot, the instructions that can neither load nor initialise a class. One that works on an object
/// gets anywhere only once that exists, and by then all that it names is loaded. And a thread that runs a static
/// method has passed the initialisation check of its class.
pub fn prelink(method: MethodRef) {
    let (Some(code), Some(translation)) = (method.code(), Translation::of(method, Form::Fused)) else { return };
    for pc in crate::translate::instruction_starts(method).into_iter().map(|word| translation.at_word(word)) {
        let is_waiting = |&mode: &Mode| std::ptr::fn_addr_eq(pc.handler(), unresolved(mode));
        let Some(mode) = [Mode::Slot, Mode::Accumulator].into_iter().find(is_waiting) else { continue };
        let bci = translation.bci_at(pc.address());
        let linked = match code.decode(bci).0 {
            call @ Instruction::Invoke(..) => peek_call(method, bci, call).map(|target| link_call(pc, target)),
            other => FieldAccess::of(other)
                .and_then(|access| Some(link_field(pc, peek_field(method, access)?, access, mode))),
        };
        let is_ready = |(_, needed): &Linked| needed.is_none_or(|class| method.is_static() && class == method.class());
        linked.filter(is_ready).inspect(|&(handler, _)| pc.set_handler(handler));
    }
}

fn link_field(pc: Pc, field: FieldRef, access: FieldAccess, mode: Mode) -> Linked {
    let base = if access.is_static { field.class().mirror().raw().address() } else { 0 };
    pc.set_argument((base + field.offset.bytes()) as u32);
    let (stored, is_volatile) = (field.basic_type, field.flags.is_volatile());
    let handler = match (access.is_static, access.is_store) {
        (false, false) => {
            specialize!(GetField: T in [0 1 2 3 4 5 6 7 8] = stored, M in [0 1] = mode, V in [0 1] = is_volatile)
        }
        (false, true) => {
            specialize!(PutField: T in [0 1 2 3 4 5 6 7 8] = stored, M in [0 1] = mode, V in [0 1] = is_volatile)
        }
        (true, false) => specialize!(GetStatic: T in [0 1 2 3 4 5 6 7 8] = stored, V in [0 1] = is_volatile),
        (true, true) => {
            specialize!(PutStatic: T in [0 1 2 3 4 5 6 7 8] = stored, M in [0 1] = mode, V in [0 1] = is_volatile)
        }
    };
    (handler, access.is_static.then(|| field.class()))
}

fn link_call(pc: Pc, target: CallTarget) -> Linked {
    let method = target.method;
    let has_receiver = target.dispatch != Dispatch::Static;
    let leaf = method.intrinsic.and_then(|intrinsic| intrinsic.leaf());
    let profiles = pc.extra(0) != 0;
    pc.set_argument(match (target.dispatch, target.required_interface) {
        (Dispatch::Virtual(index), None) => index,
        _ => method.address() as u32,
    });
    let handler = match (target.dispatch, target.required_interface, target.appendix, leaf) {
        (_, _, Some(appendix), _) => {
            pc.set_extra(1, appendix.address() as u64);
            specialize!(CallWithAppendix: R in [0 1] = has_receiver)
        }
        (Dispatch::Direct, Some(_), ..) => handler::<SelectAndCall>(),
        (Dispatch::Static | Dispatch::Direct, _, _, Some(leaf)) => {
            let starts = method
                .argument_kinds()
                .iter()
                .scan(0, |next, kind| Some(std::mem::replace(next, *next + kind.slots())));
            pc.set_extra(0, starts.enumerate().map(|(index, start)| (start as u64) << (8 * index)).sum());
            pc.set_extra(1, leaf.function as usize as u64);
            specialize!(CallLeaf: R in [0 1] = has_receiver)
        }
        (Dispatch::Static, ..) => handler::<CallStatic>(),
        (Dispatch::Direct, ..) => handler::<CallDirect>(),
        (Dispatch::Virtual(_), None, ..) => specialize!(CallVirtual: P in [0 1] = profiles),
        (_, interface, ..) => {
            pc.set_extra(1, interface.map_or(0, |interface| interface.address() as u64));
            specialize!(CallInterface: P in [0 1] = profiles, C in [0 1] = interface.is_some())
        }
    };
    (handler, (!has_receiver).then(|| method.class()))
}
