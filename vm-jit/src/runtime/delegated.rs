//! Carries out single bytecodes for compiled code that could not, because they were unresolved or fail to link.
//! Once such a bytecode has become ordinary and keeps running, its code is retired so that it is compiled again.

use super::frames;
use crate::code::Registry;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;
use vm_classfile::{BasicType, Bci, Instruction, InvokeKind, Kind, MethodDescriptor};
use vm_core::ExceptionKind::NullPointerException;
use vm_core::profile::Surprises;
use vm_core::resolve::{Dispatch, FieldAccess};
use vm_core::{ClassRef, Handle, JResult, JavaError, MethodRef, RawRef, Thread, Value, vm};

struct Bytecode<'a> {
    thread: &'a Thread,
    method: MethodRef,
    bci: Bci,
    instruction: Instruction<'static>,
    operands: Vec<Value>,
    /// Compiling the bytecode again would gain nothing yet.
    must_delegate: bool,
}

pub fn execute(thread: &Thread, exit: usize) -> JResult<u64> {
    let innermost =
        frames::caller_of(thread, exit).and_then(|frame| frame.frame_states().next()).expect("compiled code asked");
    let (method, bci) = (innermost.method, innermost.bci);
    let instruction = method.code().expect("a compiled method has code").decode(bci).0;
    thread.scope(|| {
        let spilled = operand_kinds(method, instruction).into_iter().zip(&thread.spilled_arguments);
        // SAFETY: compiled code has just spilled the instruction's operands.
        let operands =
            spilled.map(|(kind, bits)| unsafe { Value::from_bits(thread, Some(kind), bits.get()) }).collect();
        let must_delegate = method.profile().surprises_at(bci).contains(Surprises::LINKAGE);
        let mut bytecode = Bytecode { thread, method, bci, instruction, operands, must_delegate };
        let result = bytecode.run()?;
        if !bytecode.must_delegate {
            let code = frames::caller_of(thread, exit).expect("compiled code asked").code;
            code.count_stale_run().inspect(|&id| Registry::retire_one(thread, id, "resolved"));
        }
        Ok(result.to_bits())
    })
}

fn operand_kinds(method: MethodRef, instruction: Instruction) -> Vec<Kind> {
    let pool = method.class().pool();
    let field = |index| BasicType::of_descriptor(pool.member(index).descriptor).kind();
    let call = |descriptor, has_receiver: bool| {
        let parameters = MethodDescriptor(descriptor).parameter_types().filter_map(BasicType::kind);
        has_receiver.then_some(Kind::Reference).into_iter().chain(parameters).collect()
    };
    match instruction {
        Instruction::Invoke(kind, index) => call(pool.member(index).descriptor, kind != InvokeKind::Static),
        Instruction::InvokeDynamic(index) => call(pool.dynamic(index).descriptor, false),
        Instruction::PutField(index) => [Kind::Reference].into_iter().chain(field(index)).collect(),
        Instruction::PutStatic(index) => field(index).into_iter().collect(),
        Instruction::GetField(_) | Instruction::CheckCast(_) | Instruction::InstanceOf(_) => vec![Kind::Reference],
        _ => vec![Kind::Int; instruction.stack_effect(pool).0],
    }
}

impl Bytecode<'_> {
    fn run(&mut self) -> JResult<Value> {
        let (thread, class) = (self.thread, self.method.class());
        let object = |made: JResult<RawRef>| made.map(|object| thread.handle(object).into());
        let new_array = |element: ClassRef, length: Value| {
            object(thread.allocate_array(element.array_class(thread)?, length.int()))
        };
        match self.instruction {
            Instruction::Invoke(..) | Instruction::InvokeDynamic(_) => self.invoke(),
            Instruction::LoadConstant(index) => {
                let (constant, kind) =
                    (thread.resolve_constant(class, index)?, self.instruction.stack_effect(class.pool()).1);
                // SAFETY: the constant is of the kind that the instruction pushes.
                Ok(unsafe { Value::from_bits(thread, kind, constant.bits()) })
            }
            Instruction::New(index) => {
                let class = thread.resolve_instantiable(class, index)?;
                self.initialize(class)?;
                object(thread.allocate(class))
            }
            Instruction::NewPrimitiveArray(element) => new_array(vm().known().primitive(element), self.operands[0]),
            Instruction::NewReferenceArray(index) => new_array(thread.resolve_class(class, index)?, self.operands[0]),
            Instruction::NewMultiArray(index, _) => {
                let lengths: Vec<i32> = self.operands.iter().map(|length| length.int()).collect();
                object(thread.allocate_multi_array(thread.resolve_class(class, index)?, &lengths))
            }
            Instruction::InstanceOf(index) => {
                Ok(self.receiver()?.is_instance_of(thread.resolve_class(class, index)?).into())
            }
            Instruction::CheckCast(index) => match (self.receiver()?, thread.resolve_class(class, index)?) {
                (object, target) if object.is_instance_of(target) => Ok(object.into()),
                (object, target) => Err(thread.raise(JavaError::bad_cast(object.class(), target))),
            },
            other => self.access_field(FieldAccess::of(other).expect("nothing else is delegated")),
        }
    }

    fn receiver(&self) -> JResult<Handle> {
        self.operands[0].object().ok_or_else(|| self.thread.raise(NullPointerException.bare()))
    }

    fn initialize(&mut self, class: ClassRef) -> JResult<()> {
        class.initialize(self.thread)?;
        self.must_delegate |= !class.is_initialized();
        Ok(())
    }

    fn access_field(&mut self, access: FieldAccess) -> JResult<Value> {
        let field = self.thread.resolve_field(self.method, access)?;
        let holder = if access.is_static {
            self.initialize(field.class()).map(|()| field.class().mirror())
        } else {
            self.receiver()
        }?;
        // As strong as a volatile access needs.
        fence(SeqCst);
        if let Some(&value) = self.operands.last().filter(|_| access.is_store) {
            holder.set_value(field.offset, field.basic_type, value);
        }
        let value = holder.get_value(field.offset, field.basic_type);
        fence(SeqCst);
        Ok(value)
    }

    fn invoke(&mut self) -> JResult<Value> {
        let target = self.thread.resolve_call(self.method, self.bci, self.instruction)?;
        let callee = match target.dispatch {
            Dispatch::Static => self.initialize(target.method.class()).map(|()| target.method),
            _ => self.thread.check(target.select(self.receiver()?.raw())),
        }?;
        self.operands.extend(target.appendix.map(|appendix| Value::from(appendix.handle())));
        self.thread.call(callee, &self.operands)
    }
}
