//! The methods at the bottom of every method handle: `invokeBasic` and the `linkTo…` family, here called *linkers*.
//!
//! A linker has no code. Calling one calls the method that one of its arguments names, with the same arguments.

use crate::ExceptionKind::{NullPointerException, OutOfMemoryError};
use crate::intrinsics::Intrinsic;
use crate::{JavaError, Method, MethodRef, RawRef, vm};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use vm_classfile::{AccessFlags, BasicType, Member, MethodDescriptor, Utf8};

/// The linkers made so far, by declared method and erased descriptor.
#[derive(Default)]
pub(crate) struct Linkers(Mutex<FxHashMap<(MethodRef, Vec<u8>), MethodRef>>);

/// JVMS 2.9.3.
pub fn is_signature_polymorphic(method: &Method) -> bool {
    method.flags().contains(AccessFlags::NATIVE | AccessFlags::VARARGS)
        && method.member.descriptor.starts_with(b"([Ljava/lang/Object;)")
        && (method.class().name == "java/lang/invoke/MethodHandle"
            || method.class().name == "java/lang/invoke/VarHandle")
}

/// The form of the `declared` linker that takes and returns what `descriptor` says.
pub fn linker_method(declared: MethodRef, descriptor: Utf8) -> Result<MethodRef, JavaError> {
    let erase = |basic_type: BasicType| match basic_type {
        BasicType::Reference => "Ljava/lang/Object;",
        BasicType::Long => "J",
        BasicType::Float => "F",
        BasicType::Double => "D",
        BasicType::Void => "V",
        _ => "I",
    };
    let descriptor = MethodDescriptor(descriptor);
    let parameters: String = descriptor.parameter_types().map(erase).collect();
    let erased = format!("({parameters}){}", erase(descriptor.result_type())).into_bytes();
    let (mut linkers, key) = (vm().classes.linkers.0.lock(), (declared, erased));
    if let Some(&linker) = linkers.get(&key) {
        return Ok(linker);
    }
    let address = vm().metaspace.allocate(size_of::<Method>()).ok_or_else(|| OutOfMemoryError.with("Metaspace"))?;
    Ok(linkers.entry(key).or_insert_with_key(|(_, erased)| {
        let flags = (declared.flags() - AccessFlags::VARARGS) | AccessFlags::SYNTHETIC | AccessFlags::FINAL;
        let member = Box::leak(Box::new(Member { descriptor: Utf8(erased.clone().leak()), flags, ..*declared.member }));
        // SAFETY: the block is fresh and of the right size, and is never freed.
        unsafe {
            (address as *mut Method).write(Method::new(declared.class().address(), member, declared.intrinsic));
            Method::from_address(address)
        }
    }))
}

/// The method that a call of `linker` runs. `first` and `last` are its arguments at those ends; each matters only
/// where the linker takes a reference there.
pub fn linker_target(linker: Intrinsic, first: RawRef, last: RawRef) -> Result<MethodRef, JavaError> {
    let known = vm().known();
    let non_null = |object: RawRef| object.non_null().ok_or_else(|| NullPointerException.bare());
    let target_of = |member: RawRef| {
        let address = non_null(member)?.get::<u64>(known.member_name_target) as usize;
        // SAFETY: the JDK passes only resolved member names, each of which keeps its method's class alive.
        Ok::<_, JavaError>(unsafe { Method::from_address(address) })
    };
    match linker {
        Intrinsic::InvokeBasic => {
            target_of(non_null(first)?.get_reference(known.method_handle_form).get_reference(known.lambda_form_entry))
        }
        Intrinsic::LinkToStatic => target_of(last),
        Intrinsic::LinkToSpecial => non_null(first).and_then(|_| target_of(last)),
        _ => non_null(first)?.class().select(target_of(last)?),
    }
}
