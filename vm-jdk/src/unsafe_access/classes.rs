//! Layouts, classes and instances.

use crate::bind::Unused;
use crate::reflect;
use vm_classfile::Utf8;
use vm_core::ExceptionKind::{
    ArrayIndexOutOfBoundsException, IllegalAccessException, IllegalArgumentException, InstantiationException,
    InternalError, Named,
};
use vm_core::object::layout::ELEMENTS_OFFSET;
use vm_core::{ClassRef, FieldRef, Handle, JResult, LoaderRef, Thread, vm};

natives! {
    "jdk/internal/misc/Unsafe" {
        "registerNatives" => || (),
        "objectFieldOffset0" => |thread: &Thread, _: Unused, field| reflected(thread, field, false).map(offset),
        "staticFieldOffset0" => |thread: &Thread, _: Unused, field| reflected(thread, field, true).map(offset),
        "staticFieldBase0" => |thread: &Thread, _: Unused, field| reflected(thread, field, true).map(|field| field.class()),
        "objectFieldOffset1" => named_field_offset,
        "arrayBaseOffset0" => |thread: &Thread, _: Unused, class| element_size(thread, class).map(|_| ELEMENTS_OFFSET as i32),
        "arrayIndexScale0" => |thread: &Thread, _: Unused, class| element_size(thread, class),
        "shouldBeInitialized0" => |_: Unused, class: ClassRef| !class.is_initialized(),
        "ensureClassInitialized0" => |thread: &Thread, _: Unused, class: ClassRef| class.initialize(thread),
        "allocateInstance" => |thread: &Thread, _: Unused, class| allocate_instance(thread, class),
        "defineClass0" => define_class,
        "throwException" => |thread: &Thread, _: Unused, exception| Err::<(), _>(thread.throw_object(exception)),
    }
}

fn offset(field: FieldRef) -> usize {
    field.offset.bytes()
}

fn reflected(thread: &Thread, field: Handle, is_static: bool) -> JResult<FieldRef> {
    let field = reflect::field_of_object(field);
    if field.is_static() == is_static { Ok(field) } else { Err(thread.raise(IllegalArgumentException.bare())) }
}

fn named_field_offset(thread: &Thread, _: Unused, class: ClassRef, name: Handle) -> JResult<usize> {
    let name = name.modified_utf8();
    let field = class.fields.iter().find(|field| field.name == Utf8(&name) && !field.is_injected);
    field.map(offset).ok_or_else(|| thread.throw(InternalError, Utf8(&name).to_string()))
}

fn element_size(thread: &Thread, class: ClassRef) -> JResult<i32> {
    let not_an_array = || thread.raise(Named("java/io/InvalidClassException").with(class.to_string()));
    if class.is_array() { Ok(1 << class.element_shift()) } else { Err(not_an_array()) }
}

/// An instance on which no constructor has run.
pub fn allocate_instance(thread: &Thread, class: ClassRef) -> JResult<Handle> {
    if class.file().is_none() || class.is_interface() || class.flags.is_abstract() {
        return Err(thread.throw(InstantiationException, class.to_string()));
    }
    if class == vm().known().class {
        return Err(thread.throw(IllegalAccessException, class.to_string()));
    }
    class.initialize(thread)?;
    thread.new_object(class)
}

#[expect(clippy::too_many_arguments, reason = "the Java method has them")]
fn define_class(
    thread: &Thread,
    _: Unused,
    name: Option<Handle>,
    bytes: Handle,
    start: i32,
    length: i32,
    loader: LoaderRef,
    domain: Option<Handle>,
) -> JResult<ClassRef> {
    let part = |all: &mut [u8]| Some(all.get(start.try_into().ok()?..)?.get(..length.try_into().ok()?)?.to_vec());
    let bytes = bytes.with_elements(part).ok_or_else(|| thread.raise(ArrayIndexOutOfBoundsException.bare()))?;
    reflect::define(thread, name.map(reflect::slashed).as_deref().map(Utf8), loader, bytes, domain, "Unsafe")
}
