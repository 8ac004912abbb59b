//! Has the JDK link call sites and make the constants of `java.lang.invoke` (JVMS 5.4.3.5 and 5.4.3.6).

use super::target_of;
use crate::reflect::{boxed, class_array, object_array};
use vm_classfile::{BasicType, Constant, DynamicRef, InvokeKind, MemberRef, MethodDescriptor, Utf8, reference_kind};
use vm_core::ExceptionKind::{IncompatibleClassChangeError, LinkageError, NoSuchFieldError, NoSuchMethodError};
use vm_core::engines::LinkedInvoker;
use vm_core::resolve::{LoadedConstant, check_class_access, link_call, link_field};
use vm_core::{ClassRef, Handle, JResult, JavaError, MethodRef, Thread, Value, vm};

/// The method of `MethodHandleNatives` with this name. Its descriptor differs between JDK versions.
macro_rules! upcall {
    ($thread:expr, $name:literal) => {
        once!(MethodRef, {
            let methods = $thread.boot_class("java/lang/invoke/MethodHandleNatives")?.methods;
            Ok(methods.iter().find(|method| method.name() == $name).expect("every supported JDK has the method"))
        })
    };
}

pub fn resolve_constant(thread: &Thread, class: ClassRef, index: u16) -> JResult<Option<Handle>> {
    match class.pool().get(index) {
        Constant::MethodType(descriptor) => method_type(thread, class, descriptor),
        Constant::MethodHandle { kind, member } => method_handle(thread, class, kind, member),
        _ => bootstrap(thread, upcall!(thread, "linkDynamicConstant")?, class, index, None),
    }
}

pub fn link_call_site(thread: &Thread, class: ClassRef, index: u16) -> JResult<LinkedInvoker> {
    if let Some(invoker) = super::bootstraps::link(thread, class, index)? {
        return Ok(invoker);
    }
    let appendix = object_array(thread, &[None])?;
    let invoker = bootstrap(thread, upcall!(thread, "linkCallSite")?, class, index, Some(appendix))?;
    linked_invoker(thread, invoker, appendix)
}

pub fn link_polymorphic(
    thread: &Thread,
    caller: ClassRef,
    method: MethodRef,
    descriptor: Utf8,
) -> JResult<LinkedInvoker> {
    let appendix = object_array(thread, &[None])?;
    let arguments = [
        caller.mirror().into(),
        Value::Int(reference_kind::INVOKE_VIRTUAL.into()),
        method.class().mirror().into(),
        thread.intern_utf8(method.name())?.into(),
        method_type(thread, caller, descriptor)?.into(),
        appendix.into(),
    ];
    linked_invoker(thread, thread.call(upcall!(thread, "linkMethod")?, &arguments)?.object(), appendix)
}

fn linked_invoker(thread: &Thread, member_name: Option<Handle>, appendix: Handle) -> JResult<LinkedInvoker> {
    let method = member_name.and_then(target_of);
    let method = method.ok_or_else(|| thread.throw(LinkageError, "bad value from MethodHandleNatives"))?;
    Ok(LinkedInvoker { method, appendix: appendix.element(0) })
}

pub(super) fn accessible_type(thread: &Thread, class: ClassRef, descriptor: Utf8) -> JResult<ClassRef> {
    let found = thread.load_type(class.loader, descriptor)?;
    thread.check(check_class_access(class, found)).map(|()| found)
}

fn method_type(thread: &Thread, class: ClassRef, descriptor: Utf8) -> JResult<Option<Handle>> {
    let descriptor = MethodDescriptor(descriptor);
    let parameters = descriptor.parameters().map(|parameter| accessible_type(thread, class, parameter));
    let parameters = class_array(thread, &parameters.collect::<JResult<Vec<_>>>()?)?;
    let result = accessible_type(thread, class, descriptor.result())?.mirror();
    thread.call(upcall!(thread, "findMethodHandleType")?, &[result.into(), parameters.into()]).map(Value::object)
}

/// The `MethodType` or `Class` for a descriptor.
fn type_object(thread: &Thread, class: ClassRef, descriptor: Utf8) -> JResult<Option<Handle>> {
    match descriptor.starts_with(b"(") {
        true => method_type(thread, class, descriptor),
        false => accessible_type(thread, class, descriptor).map(|found| Some(found.mirror())),
    }
}

fn method_handle(thread: &Thread, class: ClassRef, kind: u8, index: u16) -> JResult<Option<Handle>> {
    let member = class.pool().member(index);
    let named = thread.resolve_class(class, member.class)?;
    let mismatch = match class.pool().get(index) {
        Constant::Method(_) if named.is_interface() => Some(("MethodRef", "InterfaceMethodRef")),
        Constant::InterfaceMethod(_) if !named.is_interface() => Some(("InterfaceMethodRef", "MethodRef")),
        _ => None,
    };
    if let Some((found, expected)) = mismatch {
        let text = format!(
            "Inconsistent constant pool data in classfile for class {}. Method '{}' at index {index} is \
             CONSTANT_{found} and should be CONSTANT_{expected}",
            named.name,
            named.signature_text(member.name, member.descriptor)
        );
        return Err(thread.throw(IncompatibleClassChangeError, text));
    }
    thread.check(check_exists(named, member))?;
    let arguments = [
        class.mirror().into(),
        Value::Int(kind.into()),
        named.mirror().into(),
        thread.intern_utf8(member.name)?.into(),
        type_object(thread, class, member.descriptor)?.into(),
    ];
    thread.call(upcall!(thread, "linkMethodHandleConstant")?, &arguments).map(Value::object)
}

/// A missing member is reported before a missing class of its descriptor. The JDK makes the other checks.
fn check_exists(named: ClassRef, MemberRef { name, descriptor, .. }: MemberRef) -> Result<(), JavaError> {
    let error = match descriptor.starts_with(b"(") {
        true => link_call(None, InvokeKind::Static, named, name, descriptor).err(),
        false => link_field(None, named, name, descriptor).err(),
    };
    error.filter(|error| matches!(error.kind, NoSuchMethodError | NoSuchFieldError)).map_or(Ok(()), Err)
}

/// The loadable constant at `index`, boxed if it is a primitive.
fn constant_object(thread: &Thread, class: ClassRef, index: u16) -> JResult<Option<Handle>> {
    let bits = match thread.resolve_constant(class, index)? {
        LoadedConstant::Class(found) => return Ok(Some(found.mirror())),
        LoadedConstant::Object(root) => return Ok(thread.handle(root.get())),
        LoadedConstant::Bits(bits) => bits,
    };
    let basic_type = match class.pool().get(index) {
        Constant::Long(_) => BasicType::Long,
        Constant::Float(_) => BasicType::Float,
        Constant::Double(_) => BasicType::Double,
        Constant::Dynamic(dynamic) => BasicType::of_descriptor(dynamic.descriptor),
        _ => BasicType::Int,
    };
    // A field takes as many of the bits as it has room for.
    boxed(thread, basic_type, Value::Long(bits as i64))
}

/// Has `linker` run the bootstrap method of the dynamic constant or call site at `index`.
fn bootstrap(
    thread: &Thread,
    linker: MethodRef,
    class: ClassRef,
    index: u16,
    appendix: Option<Handle>,
) -> JResult<Option<Handle>> {
    let DynamicRef { bootstrap, name, descriptor } = class.pool().dynamic(index);
    let specifier = class.file().map(|file| file.bootstrap_method(bootstrap)).unwrap_or_default();
    let mut arguments = vec![class.mirror().into()];
    if linker.descriptor().parameter_types().any(|parameter| parameter == BasicType::Int) {
        arguments.push(Value::Int(index.into()));
    }
    arguments.push(constant_object(thread, class, specifier.handle)?.into());
    arguments.push(thread.intern_utf8(name)?.into());
    arguments.push(type_object(thread, class, descriptor)?.into());
    arguments.push(static_arguments(thread, class, &specifier.arguments)?.into());
    arguments.extend(appendix.map(Value::from));
    thread.call(linker, &arguments).map(Value::object)
}

/// The JDK takes null for no arguments, and a single one bare where that is unambiguous.
fn static_arguments(thread: &Thread, class: ClassRef, indices: &[u16]) -> JResult<Option<Handle>> {
    if indices.is_empty() {
        return Ok(None);
    }
    let all = thread.new_array_from(vm().known().object, indices, |&index| constant_object(thread, class, index))?;
    let only = all.element::<Option<Handle>>(0).filter(|first| indices.len() == 1 && !first.class().is_array());
    Ok(only.or(Some(all)))
}
