//! How classes relate in source: inner classes, nests and sealed hierarchies.

use super::{class_array, object_array};
use vm_classfile::{ClassFile, InnerClass};
use vm_core::ExceptionKind::{IncompatibleClassChangeError, VirtualMachineError};
use vm_core::{ClassRef, Handle, JResult, Name, Thread};

natives! {
    "java/lang/Class" {
        "getDeclaredClasses0" => declared_classes,
        "getDeclaringClass0" => declaring_class,
        "getSimpleBinaryName0" => simple_name,
        "getEnclosingMethod0" => enclosing_method,
        "getNestHost0" => |thread: &Thread, class: ClassRef| class.nest_host(thread),
        "getNestMembers0" => nest_members,
        "getPermittedSubclasses0" => permitted_subclasses,
    }
    "jdk/internal/reflect/Reflection" {
        "areNestMates" => |thread: &Thread, first: ClassRef, second: ClassRef| -> JResult<bool> {
            Ok(first.nest_host(thread)? == second.nest_host(thread)?)
        },
    }
}

bypassed_exports! {
    JVM_GetDeclaredClasses JVM_GetDeclaringClass JVM_GetSimpleBinaryName JVM_GetEnclosingMethodInfo JVM_GetNestHost
    JVM_GetNestMembers JVM_GetPermittedSubclasses JVM_AreNestMates
}

/// The row of `InnerClasses` that describes the class itself.
pub(super) fn own_entry<'a>(file: &ClassFile<'a>) -> Option<InnerClass<'a>> {
    file.inner_classes().find(|entry| file.pool.class_name(entry.inner) == file.name)
}

fn declared_classes(thread: &Thread, class: ClassRef) -> JResult<Handle> {
    let mut members = Vec::new();
    if let Some(file) = class.file() {
        for entry in file.inner_classes().filter(|entry| file.pool.class_name(entry.outer) == class.name) {
            let inner = thread.resolve_class(class, entry.inner)?;
            check_lists(thread, class, inner, true)?;
            members.push(inner);
        }
    }
    class_array(thread, &members)
}

fn declaring_class(thread: &Thread, class: ClassRef) -> JResult<Option<ClassRef>> {
    let Some((file, entry)) = class.file().and_then(|file| Some((file, own_entry(file)?))) else { return Ok(None) };
    let is_member = entry.outer != 0;
    let Some(outer) = Some(entry.outer).filter(|_| is_member).or(file.enclosing_method().map(|it| it.class)) else {
        return Ok(None);
    };
    let outer = thread.resolve_class(class, outer)?;
    check_lists(thread, outer, class, is_member && !class.is_hidden)?;
    Ok(is_member.then_some(outer))
}

/// Throws unless the `InnerClasses` of `outer` agrees that it encloses `inner`.
fn check_lists(thread: &Thread, outer: ClassRef, inner: ClassRef, is_member: bool) -> JResult<()> {
    if let Some(file) = outer.file() {
        for entry in file.inner_classes().filter(|entry| file.pool.class_name(entry.inner) == inner.name) {
            let is_placed = if is_member { file.pool.class_name(entry.outer) == outer.name } else { entry.outer == 0 };
            if is_placed && thread.resolve_class(outer, entry.inner)? == inner {
                return Ok(());
            }
        }
    }
    Err(thread.throw(IncompatibleClassChangeError, format!("{outer} and {inner} disagree on InnerClasses attribute")))
}

fn simple_name(class: ClassRef) -> Option<Name> {
    own_entry(class.file()?)?.name
}

fn enclosing_method(thread: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    let Some(enclosing) = class.file().and_then(|file| file.enclosing_method()) else { return Ok(None) };
    let holder = thread.resolve_class(class, enclosing.class)?.mirror();
    let (name, descriptor) = enclosing.method.unzip();
    let string = |text: Option<Name>| text.map(|text| thread.new_string_utf8(text)).transpose();
    object_array(thread, &[Some(holder), string(name)?, string(descriptor)?]).map(Some)
}

/// The classes at `indices` that can be loaded.
fn loadable_classes(thread: &Thread, class: ClassRef, indices: Vec<u16>) -> JResult<Vec<ClassRef>> {
    let mut classes = Vec::new();
    for index in indices {
        match thread.resolve_class(class, index) {
            Ok(found) => classes.extend(found.file().map(|_| found)),
            Err(thrown) if thread.pending_exception_is(VirtualMachineError) => return Err(thrown),
            Err(_) => _ = thread.take_raw_exception(),
        }
    }
    Ok(classes)
}

fn nest_members(thread: &Thread, class: ClassRef) -> JResult<Handle> {
    let host = class.nest_host(thread)?;
    let mut members = vec![host];
    for member in loadable_classes(thread, host, host.file().map(|file| file.nest_members()).unwrap_or_default())? {
        if member.nest_host(thread)? == host {
            members.push(member);
        }
    }
    class_array(thread, &members)
}

fn permitted_subclasses(thread: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    let Some(indices) = class.file().and_then(|file| file.permitted_subclasses()) else { return Ok(None) };
    class_array(thread, &loadable_classes(thread, class, indices)?).map(Some)
}
