//! Classes, and the IDs of their members.

use super::c_slice;
use crate::bind::{CText, Unused};
use crate::reflect;
use vm_classfile::Utf8;
use vm_core::ExceptionKind::{NoClassDefFoundError, NoSuchFieldError, NoSuchMethodError};
use vm_core::resolve::{find_field, find_interface_method, find_method};
use vm_core::{ClassRef, Field, FieldRef, Handle, JResult, Loader, LoaderRef, MethodRef, Thread, vm};

pub fn define(thread: &Thread, name: Option<CText>, loader: LoaderRef, bytes: *mut u8, size: i32) -> JResult<ClassRef> {
    // SAFETY: C code passes a buffer of that size.
    let bytes = unsafe { c_slice(bytes, size.max(0) as usize) };
    reflect::define(thread, name, loader, bytes.to_vec(), None, "JNI")
}

pub fn find(thread: &Thread, name: Option<CText>) -> JResult<ClassRef> {
    let name = name.ok_or_else(|| thread.throw(NoClassDefFoundError, "No class name given"))?;
    let class = thread.load_class(calling_loader(thread)?, name)?;
    class.initialize(thread).map(|()| class)
}

/// The loader of the native method that is running, of the class that is loading a library, or else the system's.
fn calling_loader(thread: &Thread) -> JResult<LoaderRef> {
    const LIBRARIES: &str = "jdk/internal/loader/NativeLibraries";
    match thread.frames(1).first().map(|frame| frame.method.class()) {
        Some(class) if class.name == LIBRARIES && class.loader.is_boot() => {
            let loading = thread.call_static(LIBRARIES, "getFromClass", "()Ljava/lang/Class;", &[])?;
            Ok(loading.object().map_or(class, Handle::mirrored_class).loader)
        }
        Some(class) => Ok(class.loader),
        None => {
            let system = thread.call_static(
                "java/lang/ClassLoader",
                "getSystemClassLoader",
                "()Ljava/lang/ClassLoader;",
                &[],
            )?;
            Ok(Loader::of(system.object()))
        }
    }
}

pub fn superclass(class: ClassRef) -> Option<ClassRef> {
    class.superclass.filter(|_| !class.is_interface())
}

pub fn module(class: ClassRef) -> Option<Handle> {
    class.mirror().get_object(field_of!(vm().known().class, "module"))
}

pub fn method_id<const STATIC: bool>(
    thread: &Thread,
    class: ClassRef,
    name: Option<CText>,
    descriptor: CText,
) -> JResult<usize> {
    let name = name.unwrap_or("<init>".into());
    class.initialize(thread)?;
    let found = match name.first() {
        Some(b'<') => class.declared_method(name, descriptor),
        _ if class.is_interface() => find_interface_method(class, name, descriptor),
        _ => find_method(class, name, descriptor),
    };
    found.filter(|method| method.is_static() == STATIC).map(|method| method.address()).ok_or_else(|| {
        let (kind, holder) = (if STATIC { "static " } else { "" }, class.descriptor());
        thread.throw(NoSuchMethodError, format!("{kind}{}.{name}{descriptor}", Utf8(&holder)))
    })
}

pub fn field_id<const STATIC: bool>(
    thread: &Thread,
    class: ClassRef,
    name: CText,
    descriptor: CText,
) -> JResult<*const Field> {
    class.initialize(thread)?;
    let found = find_field(class, name, descriptor).filter(|field| field.is_static() == STATIC);
    found.map(std::ptr::from_ref).ok_or_else(|| {
        thread.throw(NoSuchFieldError, if STATIC { name.to_string() } else { format!("{class}.{name} {descriptor}") })
    })
}

pub fn from_reflected_method(thread: &Thread, executable: Handle) -> JResult<usize> {
    let method = reflect::method_of_object(executable);
    method.class().initialize(thread).map(|()| method.address())
}

pub fn from_reflected_field(thread: &Thread, field: Handle) -> JResult<*const Field> {
    let field = reflect::field_of_object(field);
    field.class().initialize(thread).map(|()| std::ptr::from_ref(field))
}

pub fn to_reflected_method(thread: &Thread, _class: Unused, method: MethodRef) -> JResult<Handle> {
    reflect::method_object(thread, method)
}

pub fn to_reflected_field(thread: &Thread, _class: Unused, field: FieldRef) -> JResult<Handle> {
    reflect::field_object(thread, field)
}
