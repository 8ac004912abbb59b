//! Reflection: what `java.lang.Class`, `ClassLoader` and `java.lang.reflect` ask of the VM.

mod accessors;
mod arrays;
mod assertions;
mod boxes;
mod calls;
mod classes;
mod constant_pool;
mod loading;
mod members;
mod nesting;

pub use assertions::AssertionSwitch;
pub use boxes::{boxed, widen};
pub use classes::{complete_mirror, name as class_name, protection_domain, set_protection_domain};
pub use loading::define;
pub use members::{FIELD_FLAGS, METHOD_FLAGS, field_object, field_of_object, method_object, method_of_object};

use vm_core::{ClassRef, Handle, JResult, Thread, vm};

/// The internal form of a class or package name.
pub fn slashed(name: Handle) -> Vec<u8> {
    let mut name = name.modified_utf8();
    name.iter_mut().filter(|byte| **byte == b'.').for_each(|byte| *byte = b'/');
    name
}

/// A `Class[]`. Something else must keep the classes alive meanwhile.
pub fn class_array(thread: &Thread, classes: &[ClassRef]) -> JResult<Handle> {
    thread.new_array_from(vm().known().class, classes, |class| Ok(Some(class.mirror())))
}

/// An `Object[]`.
pub fn object_array(thread: &Thread, objects: &[Option<Handle>]) -> JResult<Handle> {
    thread.new_array_from(vm().known().object, objects, |&object| Ok(object))
}

/// The elements of a reference array.
pub fn elements(array: Handle) -> impl ExactSizeIterator<Item = Option<Handle>> {
    (0..array.length()).map(move |index| array.element(index))
}
