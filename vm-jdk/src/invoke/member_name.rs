//! `java.lang.invoke.MemberName`, the JDK's symbolic reference.
//!
//! Once resolved, one for a method holds the method's address in `vmTarget`, and one for a field its offset in
//! `vmIndex`. Its `clazz` keeps the member's class alive.

use crate::reflect::{FIELD_FLAGS, METHOD_FLAGS, boxed, elements, field_of_object, method_of_object, object_array};
use vm_classfile::reference_kind::*;
use vm_classfile::{BasicType, InvokeKind, Utf8};
use vm_core::ExceptionKind::{IllegalArgumentException, InternalError, LinkageError, NoSuchMethodError};
use vm_core::class::MethodHints;
use vm_core::resolve::{Dispatch, is_signature_polymorphic, link_call, link_field, linker_method};
use vm_core::{ClassRef, FieldRef, Handle, JResult, Method, MethodRef, Thread, vm};

natives! {
    "java/lang/invoke/MethodHandleNatives" {
        "init" => init,
        "expand" => expand,
        "resolve" => resolve,
        "objectFieldOffset" => field_offset,
        "staticFieldOffset" => field_offset,
        "staticFieldBase" => class_of,
        "getMemberVMInfo" => debug_info,
    }
}

const IS_METHOD: i32 = 0x1_0000;
const IS_CONSTRUCTOR: i32 = 0x2_0000;
const IS_FIELD: i32 = 0x4_0000;
const CALLER_SENSITIVE: i32 = 0x10_0000;
const TRUSTED_FINAL: i32 = 0x20_0000;
const HIDDEN_MEMBER: i32 = 0x40_0000;
const KIND_SHIFT: i32 = 24;

/// The mode of `MethodHandles.publicLookup`, whose lookup class means nothing.
const UNCONDITIONAL: i32 = 0x20;

macro_rules! offset {
    ($name:literal) => {
        field_of!(vm().known().member_name, $name)
    };
}

/// The method of a resolved member name.
pub fn target_of(member: Handle) -> Option<MethodRef> {
    let address: u64 = member.get(vm().known().member_name_target);
    // SAFETY: only `describe_method` writes the hidden field, and with it a class that keeps the method alive.
    (address != 0).then(|| unsafe { Method::from_address(address as usize) })
}

fn class_of(member: Handle) -> Option<Handle> {
    member.get_object(vm().known().member_name_class)
}

fn field_offset(member: Handle) -> i64 {
    member.get(offset!("vmIndex"))
}

fn reference_kind(member: Handle) -> u8 {
    (member.get::<i32>(offset!("flags")) >> KIND_SHIFT) as u8 & 0xf
}

/// The flags of a member name for `method`, short of the reference kind.
pub fn method_flags(method: MethodRef) -> i32 {
    let hinted = |hint, flag| if method.hints().contains(hint) { flag } else { 0 };
    (i32::from(method.flags().bits()) & METHOD_FLAGS)
        | if method.is_constructor() { IS_CONSTRUCTOR } else { IS_METHOD }
        | hinted(MethodHints::CALLER_SENSITIVE, CALLER_SENSITIVE)
        | hinted(MethodHints::HIDDEN, HIDDEN_MEMBER)
}

/// Resolves `member` to `method`, as reflection would call it.
pub fn describe_method(member: Handle, method: MethodRef) {
    let kind = match method {
        _ if method.is_static() => INVOKE_STATIC,
        _ if method.is_statically_bound() => INVOKE_SPECIAL,
        _ if method.class().is_interface() => INVOKE_INTERFACE,
        _ => INVOKE_VIRTUAL,
    };
    set_method(member, method.class(), method, kind);
}

fn set_method(member: Handle, class: ClassRef, method: MethodRef, kind: u8) {
    member.set_object(vm().known().member_name_class, class.mirror());
    member.set(offset!("flags"), (method_flags(method) & !HIDDEN_MEMBER) | i32::from(kind) << KIND_SHIFT);
    member.set(vm().known().member_name_target, method.address() as u64);
}

fn set_field(member: Handle, field: FieldRef, is_setter: bool) {
    let kind = match (is_setter, field.is_static()) {
        (false, false) => GET_FIELD,
        (false, true) => GET_STATIC,
        (true, false) => PUT_FIELD,
        (true, true) => PUT_STATIC,
    };
    let trust = if field.is_trusted_final() { TRUSTED_FINAL } else { 0 };
    let flags = (i32::from(field.flags.bits()) & FIELD_FLAGS) | IS_FIELD | trust | i32::from(kind) << KIND_SHIFT;
    member.set_object(vm().known().member_name_class, field.class().mirror());
    member.set(offset!("flags"), flags);
    member.set(offset!("vmIndex"), field.offset.bytes() as i64);
}

/// Resolves `member` to a `Field`, `Method` or `Constructor`. The JDK adds the name and type.
fn init(member: Handle, reflected: Handle) {
    if reflected.class().name == "java/lang/reflect/Field" {
        return set_field(member, field_of_object(reflected), false);
    }
    let method = method_of_object(reflected);
    if !is_signature_polymorphic(method) {
        describe_method(member, method);
    }
}

/// Adds the name and type of a method, which a stack walk leaves out.
fn expand(thread: &Thread, member: Handle) -> JResult<()> {
    let method = target_of(member).ok_or_else(|| thread.throw(InternalError, "nothing to expand"))?;
    if member.get_object(offset!("name")).is_none() {
        member.set_object(offset!("name"), thread.intern_utf8(method.name())?);
    }
    if member.get_object(offset!("type")).is_none() {
        member.set_object(offset!("type"), thread.new_string_utf8(method.member.descriptor)?);
    }
    Ok(())
}

fn resolve(
    thread: &Thread,
    member: Handle,
    caller: Option<ClassRef>,
    mode: i32,
    is_speculative: bool,
) -> JResult<Option<Handle>> {
    let caller = caller.filter(|_| mode == -1 || mode & UNCONDITIONAL == 0);
    match target_of(member).map_or_else(|| link(thread, member, caller, is_speculative), |_| Ok(true)) {
        Err(_) if is_speculative && thread.pending_exception_is(LinkageError) => {
            thread.take_raw_exception();
            Ok(None)
        }
        linked => Ok(linked?.then_some(member)),
    }
}

/// False if a speculative lookup finds no method.
fn link(thread: &Thread, member: Handle, caller: Option<ClassRef>, is_speculative: bool) -> JResult<bool> {
    let (Some(named), Some(name), Some(type_object)) =
        (class_of(member), member.get_object(offset!("name")), member.get_object(offset!("type")))
    else {
        return Err(thread.throw(IllegalArgumentException, "nothing to resolve"));
    };
    let named = Some(named.mirrored_class()).filter(|named| !named.is_array()).unwrap_or(vm().known().object);
    named.link(thread)?;
    let (name, descriptor) = (name.modified_utf8(), descriptor_of(type_object));
    let (name, descriptor) = (Utf8(&name), Utf8(&descriptor));
    let kind = match reference_kind(member) {
        kind @ ..=PUT_STATIC => {
            let field = thread.check(link_field(None, named, name, descriptor))?;
            // The JDK checks access to fields itself, so only a broken loader constraint counts.
            let violation =
                link_field(caller, named, name, descriptor).err().filter(|error| error.kind == LinkageError);
            thread.check(violation.map_or(Ok(()), Err))?;
            set_field(member, field, kind >= PUT_FIELD);
            return Ok(true);
        }
        INVOKE_VIRTUAL => InvokeKind::Virtual,
        INVOKE_STATIC => InvokeKind::Static,
        INVOKE_INTERFACE => InvokeKind::Interface,
        _ => InvokeKind::Special,
    };
    caller.map_or(Ok(()), |caller| thread.prepare_call_check(caller, named, name, descriptor))?;
    let target = match link_call(caller, kind, named, name, descriptor) {
        Err(_) if is_speculative => return Ok(false),
        linked => thread.check(linked)?,
    };
    let method = match target.method {
        method if !is_signature_polymorphic(method) => method,
        method if method.intrinsic.is_some() => thread.check(linker_method(method, descriptor))?,
        _ => return Err(thread.throw(NoSuchMethodError, "method resolution failed")),
    };
    let (class, kind) = match target.dispatch {
        Dispatch::Static => (method.class(), INVOKE_STATIC),
        Dispatch::Direct => (method.class(), INVOKE_SPECIAL),
        Dispatch::Virtual(_) => (method.class(), INVOKE_VIRTUAL),
        Dispatch::Interface if named.is_interface() => (method.class(), INVOKE_INTERFACE),
        // The JDK takes a virtual call to be one of a class's method, even where that class inherits a default.
        Dispatch::Interface => (named, INVOKE_VIRTUAL),
    };
    set_method(member, class, method, kind);
    Ok(true)
}

/// The descriptor of a `Class`, a `MethodType`, or a `String` that is one.
fn descriptor_of(type_object: Handle) -> Vec<u8> {
    let class = type_object.class();
    if class == vm().known().class {
        return type_object.mirrored_class().descriptor();
    }
    if class == vm().known().string {
        return type_object.modified_utf8();
    }
    let parameters = type_object.get_object(field_of!(class, "ptypes")).into_iter().flat_map(elements).flatten();
    let mut descriptor = vec![b'('];
    descriptor.extend(parameters.flat_map(descriptor_of));
    descriptor.push(b')');
    descriptor.extend(type_object.get_object(field_of!(class, "rtype")).into_iter().flat_map(descriptor_of));
    descriptor
}

/// The index and target that the JDK's assertions check: the index is negative unless the call is dispatched.
fn debug_info(thread: &Thread, member: Handle) -> JResult<Handle> {
    let (index, target) = match (reference_kind(member), target_of(member)) {
        (INVOKE_VIRTUAL | INVOKE_INTERFACE, Some(method)) => (method.vtable_index().unwrap_or(0) as i64, Some(member)),
        (_, Some(_)) => (-1, Some(member)),
        (_, None) => (field_offset(member), class_of(member)),
    };
    object_array(thread, &[boxed(thread, BasicType::Long, index.into())?, target])
}
