//! Calls: from Rust into Java, and from either engine to whatever runs the callee.

use super::{Activation, Frame, Slots, Thread};
use crate::ExceptionKind::{AbstractMethodError, NoSuchMethodError};
use crate::intrinsics::{Intrinsic, LEAF_ARGUMENTS};
use crate::options::ExecutionMode;
use crate::resolve::{find_method, linker_target, peek_call};
use crate::{ClassRef, Handle, JResult, Method, MethodRef, Value, vm};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::fence;
use vm_classfile::{Instruction, InvokeKind, Kind};

/// What is left to do after [`Thread::begin_call`].
pub enum Callee {
    Returned(u64),
    Interpret(MethodRef),
}

/// The arguments of a native method, receiver first. The handles last for the call.
#[derive(Clone)]
pub struct Arguments {
    method: MethodRef,
    kinds: std::slice::Iter<'static, Kind>,
    next_slot: Slots,
}

impl Arguments {
    #[inline]
    fn new(method: MethodRef, slots: Slots) -> Arguments {
        Arguments { method, kinds: method.argument_kinds().iter(), next_slot: slots }
    }

    #[inline]
    pub fn method(&self) -> MethodRef {
        self.method
    }
}

impl Iterator for Arguments {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        let (kind, slot) = (*self.kinds.next()?, self.next_slot);
        self.next_slot = slot.offset(kind.slots());
        let bits = slot.get(0);
        Some(match kind {
            Kind::Int => Value::Int(bits as i32),
            Kind::Long => Value::Long(bits as i64),
            Kind::Float => Value::Float(f32::from_bits(bits as u32)),
            Kind::Double => Value::Double(f64::from_bits(bits)),
            Kind::Reference => {
                let cell = NonNull::new(slot.address() as *mut _).filter(|_| bits != 0);
                // SAFETY: the native call's activation makes the collector update this slot.
                Value::Object(cell.map(|cell| unsafe { Handle::from_cell(cell) }))
            }
        })
    }
}

impl Thread {
    /// Calls exactly `method`, initialising its class if it is static. The arguments must suit its descriptor.
    pub fn call(&self, method: MethodRef, arguments: &[Value]) -> JResult<Value> {
        assert_eq!(
            arguments.iter().map(|value| value.slots()).sum::<usize>(),
            method.argument_slots(),
            "arguments of {method}"
        );
        if method.is_static() {
            method.class().initialize(self)?;
        }
        let slots = self.free_slots();
        self.check_stacks(slots.offset(method.argument_slots()))?;
        arguments.iter().fold(0, |index, value| {
            slots.set(index, value.to_bits());
            index + value.slots()
        });
        let bits = self.invoke(method, slots)?;
        // SAFETY: the method returned a value of this kind.
        Ok(unsafe { Value::from_bits(self, method.result_type.kind(), bits) })
    }

    /// Finds a method of `class` or its supertypes, or throws `NoSuchMethodError`.
    pub fn method(&self, class: ClassRef, name: &str, descriptor: &str) -> JResult<MethodRef> {
        let missing =
            || self.throw(NoSuchMethodError, format!("'{}'", class.signature_text(name.into(), descriptor.into())));
        find_method(class, name.into(), descriptor.into()).ok_or_else(missing)
    }

    /// Calls a static method of a boot class.
    pub fn call_static(&self, class: &str, name: &str, descriptor: &str, arguments: &[Value]) -> JResult<Value> {
        self.call(self.method(self.boot_class(class)?, name, descriptor)?, arguments)
    }

    /// Calls a method of the receiver's class. `arguments` leaves the receiver out.
    pub fn call_virtual(&self, receiver: Handle, name: &str, descriptor: &str, arguments: &[Value]) -> JResult<Value> {
        self.call(self.method(receiver.class(), name, descriptor)?, &[&[receiver.into()], arguments].concat())
    }

    /// `new`: initialises the class, allocates, and runs a constructor.
    pub fn construct(&self, class: ClassRef, descriptor: &str, arguments: &[Value]) -> JResult<Handle> {
        class.initialize(self)?;
        let object = self.new_object(class)?;
        self.call_virtual(object, "<init>", descriptor, arguments).map(|_| object)
    }

    /// Calls `method` with the arguments at `slots`, the top of the slot stack.
    #[inline]
    pub fn invoke(&self, method: MethodRef, slots: Slots) -> JResult<u64> {
        if method.shortcut.load(Relaxed) > Method::CALL_COMPILED {
            return vm().interpreter.run(self, method, slots);
        }
        match self.begin_call(method, slots)? {
            Callee::Returned(result) => Ok(result),
            Callee::Interpret(method) => vm().interpreter.run(self, method, slots),
        }
    }

    /// Runs any callee that is not interpreted.
    #[inline]
    pub fn begin_call(&self, mut method: MethodRef, slots: Slots) -> JResult<Callee> {
        while let Some(intrinsic) = method.intrinsic {
            if intrinsic.is_linker() {
                let last = slots.reference(method.argument_slots() - 1);
                method = self.check(linker_target(intrinsic, slots.reference(0), last))?;
            } else if let Some(result) = call_leaf(intrinsic, method, slots) {
                return Ok(Callee::Returned(result));
            } else if intrinsic == Intrinsic::InitObject {
                // JLS 12.6.1: an object is finalisable once the constructor of `Object` has run.
                return self.register_finalizer(slots.reference(0)).map(|_| Callee::Returned(0));
            } else {
                break;
            }
        }
        if method.flags().is_native() {
            return self.call_native(method, slots).map(Callee::Returned);
        }
        if method.flags().is_abstract() {
            return Err(self.raise(match slots.reference(0).class() {
                class if class != method.class() => {
                    class.missing_implementation(self.called_method().unwrap_or(method), method)
                }
                _ => AbstractMethodError.with(format!("'{}'", method.signature_text())),
            }));
        }
        if !method.has_compiled_code() && vm().options.mode == ExecutionMode::Compiled {
            self.with_activation(Activation::arguments(method, slots), || vm().compiler.method_is_hot(self, method));
        }
        if method.has_compiled_code() {
            return vm().compiler.call(self, method, slots).map(Callee::Returned);
        }
        Ok(Callee::Interpret(method))
    }

    /// What the innermost frame's virtual call resolved to.
    #[cold]
    fn called_method(&self) -> Option<MethodRef> {
        let Frame { method, bci, .. } = *self.frames(1).first()?;
        let call @ Instruction::Invoke(InvokeKind::Virtual, _) = method.code()?.decode(bci).0 else { return None };
        peek_call(method, bci, call).map(|target| target.method)
    }

    fn call_native(&self, method: MethodRef, slots: Slots) -> JResult<u64> {
        self.check_stacks(slots.offset(method.argument_slots()))?;
        let call = || {
            while method.native().is_none() {
                method.bind_native(Some(vm().host.find_native(self, method)?));
            }
            let arguments = Arguments::new(method, slots);
            let run = || method.native().map_or(Ok(Value::Void), |native| native(self, arguments.clone()));
            if !method.flags().is_synchronized() {
                return run();
            }
            let receiver = if method.is_static() { None } else { arguments.clone().next().and_then(Value::object) };
            self.synchronized(receiver.unwrap_or(method.class().mirror()), run)
        };
        self.report_ticks();
        let result = self.with_activation(Activation::native(method, slots), || {
            let result = self.scope(|| {
                let result = call();
                self.meet_requests().and(result).map(Value::to_bits)
            });
            self.report_ticks();
            result
        });
        // Publishes the final fields of the objects that it made without a constructor.
        fence(Release);
        result
    }
}

/// Runs the intrinsic's Rust code, if it has some and that takes these arguments.
#[inline]
fn call_leaf(intrinsic: Intrinsic, method: MethodRef, slots: Slots) -> Option<u64> {
    let leaf = intrinsic.leaf()?;
    let mut arguments = [0; LEAF_ARGUMENTS];
    let mut index = 0;
    for (argument, kind) in arguments.iter_mut().zip(method.argument_kinds()) {
        *argument = slots.get(index);
        index += kind.slots();
    }
    leaf.call(arguments)
}
