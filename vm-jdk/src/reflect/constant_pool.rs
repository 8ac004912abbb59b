//! `jdk.internal.reflect.ConstantPool`, through which the JDK reads the values of annotations.

use super::{field_object, method_object};
use crate::bind::Unused;
use vm_classfile::{Constant, MemberRef};
use vm_core::ExceptionKind::{IllegalArgumentException, Named};
use vm_core::resolve::{find_field, find_interface_method, find_method, peek_class};
use vm_core::{ClassRef, Handle, JResult, Name, Thread, vm};

/// Each native takes the pool, its class and an index, and throws unless the constant there matches the pattern.
macro_rules! pool_natives {
    (|$thread:ident, $class:ident, $index:ident| $($name:literal $pattern:pat => $outcome:expr,)*) => {
        natives! {
            "jdk/internal/reflect/ConstantPool" {
                "getSize0" => |_: Unused, class: ClassRef| class.pool().len() as i32,
                $($name => |$thread: &Thread, _: Unused, $class: ClassRef, index: i32| -> JResult<_> {
                    let $index = checked_index($thread, $class, index)?;
                    match Some($class.pool().get($index)) {
                        Some($pattern) => Ok($outcome),
                        _ => Err($thread.throw(IllegalArgumentException, "Wrong type at constant pool index")),
                    }
                },)*
            }
        }
    };
}

pool_natives! {
    |thread, class, index|
    "getTagAt0" _ => class.pool().tag(index) as i8,
    "getIntAt0" Constant::Integer(value) => value,
    "getLongAt0" Constant::Long(value) => value,
    "getFloatAt0" Constant::Float(value) => value,
    "getDoubleAt0" Constant::Double(value) => value,
    "getUTF8At0" Constant::Utf8(text) => text,
    "getStringAt0" Constant::String(text) => thread.intern_utf8(text),
    "getClassAt0" Constant::Class(_) => thread.resolve_class(class, index),
    "getClassAtIfLoaded0" Constant::Class(_) => peek_class(class, index),
    "getFieldAt0" Constant::Field(member) => field_at(thread, Some(thread.resolve_class(class, member.class)?), member),
    "getFieldAtIfLoaded0" Constant::Field(member) => field_at(thread, peek_class(class, member.class), member),
    "getMethodAt0" Constant::Method(member) | Constant::InterfaceMethod(member) => {
        method_at(thread, Some(thread.resolve_class(class, member.class)?), member)
    },
    "getMethodAtIfLoaded0" Constant::Method(member) | Constant::InterfaceMethod(member) => {
        method_at(thread, peek_class(class, member.class), member)
    },
    "getClassRefIndexAt0" Constant::Field(member) | Constant::Method(member) | Constant::InterfaceMethod(member) => {
        i32::from(member.class)
    },
    "getMemberRefInfoAt0" Constant::Field(member) | Constant::Method(member) | Constant::InterfaceMethod(member) => {
        strings(thread, &[class.pool().class_name(member.class), member.name, member.descriptor])
    },
    "getNameAndTypeRefIndexAt0"
        Constant::Field(_) | Constant::Method(_) | Constant::InterfaceMethod(_) | Constant::InvokeDynamic(_) => {
        i32::from(class.pool().links(index).1)
    },
    "getNameAndTypeRefInfoAt0" Constant::NameAndType { name, descriptor } => strings(thread, &[name, descriptor]),
}

natives! {
    "java/lang/Class" { "getConstantPool" => pool_object }
}

bypassed_exports! {
    JVM_GetClassConstantPool JVM_ConstantPoolGetSize JVM_ConstantPoolGetTagAt JVM_ConstantPoolGetIntAt
    JVM_ConstantPoolGetLongAt JVM_ConstantPoolGetFloatAt JVM_ConstantPoolGetDoubleAt JVM_ConstantPoolGetUTF8At
    JVM_ConstantPoolGetStringAt JVM_ConstantPoolGetClassAt JVM_ConstantPoolGetClassAtIfLoaded JVM_ConstantPoolGetFieldAt
    JVM_ConstantPoolGetFieldAtIfLoaded JVM_ConstantPoolGetMethodAt JVM_ConstantPoolGetMethodAtIfLoaded
    JVM_ConstantPoolGetClassRefIndexAt JVM_ConstantPoolGetMemberRefInfoAt JVM_ConstantPoolGetNameAndTypeRefIndexAt
    JVM_ConstantPoolGetNameAndTypeRefInfoAt
}

fn pool_object(thread: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    if class.file().is_none() {
        return Ok(None);
    }
    Ok(Some(instance!(thread, "jdk/internal/reflect/ConstantPool", { "constantPoolOop" => class })))
}

fn checked_index(thread: &Thread, class: ClassRef, index: i32) -> JResult<u16> {
    let index = u16::try_from(index).ok().filter(|index| class.pool().indices().contains(index));
    index.ok_or_else(|| thread.throw(IllegalArgumentException, "Constant pool index out of bounds"))
}

fn strings(thread: &Thread, texts: &[Name]) -> JResult<Handle> {
    thread.new_array_from(vm().known().string, texts, |&text| thread.new_string_utf8(text).map(Some))
}

fn found<T>(thread: &Thread, member: Option<T>, kind: &str) -> JResult<T> {
    let text = || format!("Unable to look up {kind} in target class");
    member.ok_or_else(|| thread.throw(Named("java/lang/RuntimeException"), text()))
}

fn field_at(thread: &Thread, named: Option<ClassRef>, member: MemberRef) -> JResult<Option<Handle>> {
    let Some(named) = named else { return Ok(None) };
    field_object(thread, found(thread, find_field(named, member.name, member.descriptor), "field")?).map(Some)
}

fn method_at(thread: &Thread, named: Option<ClassRef>, member: MemberRef) -> JResult<Option<Handle>> {
    let Some(named) = named else { return Ok(None) };
    let find = if named.is_interface() { find_interface_method } else { find_method };
    method_object(thread, found(thread, find(named, member.name, member.descriptor), "method")?).map(Some)
}
