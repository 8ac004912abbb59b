//! What a `java.lang.Class` says of the class itself.

use super::class_array;
use super::members::attribute_bytes;
use std::sync::OnceLock;
use vm_classfile::{AccessFlags, BasicType, Utf8};
use vm_core::ExceptionKind::ClassNotFoundException;
use vm_core::class::FieldOffset;
use vm_core::{ClassRef, Handle, JResult, Thread, vm};

natives! {
    "java/lang/Class" {
        "registerNatives" => || (),
        "isInstance" => |class: ClassRef, object: Option<Handle>| object.is_some_and(|it| it.is_instance_of(class)),
        "isAssignableFrom" => |class: ClassRef, other: ClassRef| other.is_subtype_of(class),
        "isInterface" => |class: ClassRef| class.is_interface(),
        "isArray" => |class: ClassRef| class.is_array(),
        "isPrimitive" => |class: ClassRef| class.is_primitive(),
        "isHidden" => |class: ClassRef| class.is_hidden,
        "initClassName" => name,
        "getSuperclass" => |class: ClassRef| class.superclass.filter(|_| !class.is_interface()),
        "getInterfaces0" => |thread: &Thread, class: ClassRef| class_array(thread, &class.interfaces),
        "getModifiers" => |class| i32::from(modifiers(class).bits()),
        "getClassAccessFlagsRaw0" => access_flags,
        "getClassFileVersion0" => file_version,
        "getSigners" => signers,
        "setSigners" => set_signers,
        "getProtectionDomain0" => protection_domain,
        "getPrimitiveClass" => primitive_class,
        "getGenericSignature0" => |class: ClassRef| class.file().and_then(|file| file.signature()),
        "getRawAnnotations" => |thread: &Thread, class| attribute(thread, class, "RuntimeVisibleAnnotations"),
        "getRawTypeAnnotations" => |thread: &Thread, class| attribute(thread, class, "RuntimeVisibleTypeAnnotations"),
    }
    "jdk/internal/reflect/Reflection" {
        "getClassAccessFlags" => access_flags,
    }
    "java/security/AccessController" {
        "getProtectionDomain" => protection_domain,
    }
}

bypassed_exports! {
    JVM_IsInterface JVM_IsArrayClass JVM_IsPrimitiveClass JVM_IsHiddenClass JVM_InitClassName JVM_GetClassInterfaces
    JVM_GetClassModifiers JVM_GetClassAccessFlags JVM_GetClassFileVersion JVM_GetClassSigners JVM_SetClassSigners
    JVM_GetProtectionDomain JVM_FindPrimitiveClass JVM_GetClassSignature JVM_GetClassAnnotations
    JVM_GetClassTypeAnnotations
}

/// The flags that a class file can give a class.
const CLASS_FLAGS: AccessFlags = AccessFlags::from_bits_retain(0x7631);
const INNER_CLASS_FLAGS: AccessFlags = AccessFlags::from_bits_retain(0x761f);

/// The fields of `Class` that newer JDKs read in place of calling natives.
struct MirrorFields {
    modifiers: Option<FieldOffset>,
    primitive: Option<FieldOffset>,
    protection_domain: FieldOffset,
}

fn mirror_fields() -> &'static MirrorFields {
    static FIELDS: OnceLock<MirrorFields> = OnceLock::new();
    FIELDS.get_or_init(|| {
        let offset = |name| vm().known().class.field_named(name).map(|field| field.offset);
        let protection_domain = offset("protectionDomain").or(offset("vmProtectionDomain")).expect("the VM adds one");
        MirrorFields { modifiers: offset("modifiers"), primitive: offset("primitive"), protection_domain }
    })
}

pub fn complete_mirror(class: ClassRef) {
    let fields = mirror_fields();
    if let Some(offset) = fields.modifiers {
        class.mirror().set(offset, modifiers(class).bits());
    }
    if let Some(offset) = fields.primitive {
        class.mirror().set(offset, class.is_primitive());
    }
}

pub fn protection_domain(class: ClassRef) -> Option<Handle> {
    class.mirror().get_object(mirror_fields().protection_domain)
}

pub fn set_protection_domain(class: ClassRef, domain: Option<Handle>) {
    class.mirror().set_object(mirror_fields().protection_domain, domain);
}

/// A nested class has the modifiers of its source, which only `InnerClasses` keeps.
fn modifiers(class: ClassRef) -> AccessFlags {
    if let Some(component) = class.component {
        let visibility = AccessFlags::PUBLIC | AccessFlags::PRIVATE | AccessFlags::PROTECTED;
        return (modifiers(component) & visibility) | AccessFlags::ABSTRACT | AccessFlags::FINAL;
    }
    let declared = class.file().and_then(super::nesting::own_entry).map(|entry| entry.flags & INNER_CLASS_FLAGS);
    declared.unwrap_or(class.flags & CLASS_FLAGS) - AccessFlags::SUPER
}

fn access_flags(class: ClassRef) -> i32 {
    if class.is_array() { 0 } else { (class.flags & CLASS_FLAGS).bits().into() }
}

fn file_version(class: ClassRef) -> i32 {
    let newest = vm().host.jdk_version() as i32 + 44;
    class.file().map_or(newest, |file| i32::from(file.minor) << 16 | i32::from(file.major))
}

pub fn name(thread: &Thread, class: ClassRef) -> JResult<Handle> {
    let offset = field_of!(vm().known().class, "name");
    if let Some(name) = class.mirror().get_object(offset) {
        return Ok(name);
    }
    thread.intern_utf8(Utf8(&class.external_name())).inspect(|&name| class.mirror().set_object(offset, name))
}

fn signers(thread: &Thread, class: Handle) -> JResult<Option<Handle>> {
    let signers = class.get_object(field_of!(vm().known().class, "vmSigners"));
    signers.map(|signers| Ok(thread.handle_of(thread.clone_object(signers)?))).transpose()
}

fn set_signers(class: ClassRef, signers: Option<Handle>) {
    if class.file().is_some() {
        class.mirror().set_object(field_of!(vm().known().class, "vmSigners"), signers);
    }
}

fn primitive_class(thread: &Thread, name: Handle) -> JResult<ClassRef> {
    use BasicType::*;
    let name = name.text();
    let found =
        [Boolean, Byte, Char, Short, Int, Long, Float, Double, Void].into_iter().find(|it| it.java_name() == name);
    found.map(|found| vm().known().primitive(found)).ok_or_else(|| thread.throw(ClassNotFoundException, name))
}

fn attribute(thread: &Thread, class: ClassRef, name: &str) -> JResult<Option<Handle>> {
    class.file().map_or(Ok(None), |file| attribute_bytes(thread, class, file.attributes, name))
}
