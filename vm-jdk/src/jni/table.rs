//! The function table, in the order of the specification.

use super::calls::{self, Nonvirtual, Static, Virtual};
use super::{arrays, classes, fields, invocation, linking, objects, references, strings};
use crate::bind::call_from_c;
use std::ffi::c_void;
use std::sync::LazyLock;
use vm_classfile::BasicType;

const FUNCTIONS: usize = 236;

/// The C forms of natives whose parameters and result are integers or pointers.
macro_rules! entries {
    ($($native:expr),* $(,)?) => {
        [$({
            extern "C" fn entry(_env: usize, a: u64, b: u64, c: u64, d: u64, e: u64) -> u64 {
                call_from_c($native, &[a, b, c, d, e])
            }
            entry as *const () as usize
        }),*]
    };
}

/// Functions that are in C form already.
macro_rules! addresses {
    ($($function:expr),* $(,)?) => { [$($function as *const () as usize),*] };
}

macro_rules! for_each_element {
    ($native:path) => {{
        use $native as native;
        entries![
            native::<i8>,
            native::<i8>,
            native::<u16>,
            native::<i16>,
            native::<i32>,
            native::<i64>,
            native::<f32>,
            native::<f64>
        ]
    }};
}

pub fn function_table() -> *const c_void {
    static TABLE: LazyLock<Vec<usize>> = LazyLock::new(build);
    TABLE.as_ptr().cast()
}

/// The nine types are `Object`, six integer types and two floating ones; calls have `void` too.
fn by_type<T: Copy>(integer: T, floating: T) -> impl Iterator<Item = T> {
    [integer; 7].into_iter().chain([floating; 2])
}

fn call_family<D: calls::Dispatch>() -> impl Iterator<Item = usize> {
    let [integer, floating] = D::forms();
    by_type(integer, floating).chain([integer]).flatten()
}

fn field_family() -> impl Iterator<Item = usize> {
    let [get, set] = entries![fields::get, fields::set];
    let [get_floating, set_floating] = addresses![fields::get_floating, fields::set_floating];
    by_type(get, get_floating).chain(by_type(set, set_floating))
}

fn build() -> Vec<usize> {
    let mut table = vec![0; 4];
    table.extend(entries![invocation::version, classes::define, classes::find]);
    table.extend(entries![classes::from_reflected_method, classes::from_reflected_field, classes::to_reflected_method]);
    table.extend(entries![classes::superclass, vm_core::Class::is_subtype_of, classes::to_reflected_field]);
    table.extend(entries![
        objects::throw,
        objects::throw_new,
        objects::exception_occurred,
        objects::describe_exception
    ]);
    table.extend(entries![objects::clear_exception, objects::fatal_error, references::push_frame]);
    table.extend(addresses![references::pop_frame]);
    table.extend(entries![references::new_global, references::delete_global, references::delete_local]);
    table.extend(entries![references::is_same, references::new_local, references::ensure_capacity]);
    table.extend(entries![crate::unsafe_access::allocate_instance]);
    table.extend(<calls::Construct as calls::Dispatch>::forms()[0]);
    table.extend(entries![vm_core::Handle::class, objects::is_instance_of, classes::method_id::<false>]);
    table.extend(call_family::<Virtual>().chain(call_family::<Nonvirtual>()));
    table.extend(entries![classes::field_id::<false>].into_iter().chain(field_family()));
    table.extend(entries![classes::method_id::<true>].into_iter().chain(call_family::<Static>()));
    table.extend(entries![classes::field_id::<true>].into_iter().chain(field_family()));
    table.extend(entries![strings::new, strings::length, strings::chars, strings::release]);
    table.extend(entries![strings::new_utf, strings::utf_length, strings::utf_chars, strings::release]);
    table.extend(entries![vm_core::Handle::length, arrays::new_of_objects, arrays::element, arrays::set_element]);
    table.extend(new_array_family());
    table.extend(for_each_element!(arrays::elements));
    table.extend(for_each_element!(arrays::release_elements));
    table.extend(for_each_element!(arrays::get_region));
    table.extend(for_each_element!(arrays::set_region));
    table.extend(entries![linking::register, linking::unregister, objects::monitor_enter, objects::monitor_exit]);
    table.extend(entries![invocation::get_java_vm, strings::region, strings::utf_region]);
    table.extend(addresses![arrays::enter_critical, arrays::leave_critical]);
    table.extend(entries![strings::chars, strings::release, references::new_weak, references::delete_weak]);
    table.extend(entries![objects::has_exception, arrays::new_direct_buffer, arrays::buffer_address]);
    table.extend(entries![arrays::buffer_capacity, references::kind, classes::module, objects::is_virtual_thread]);
    table.extend(entries![strings::utf_length]);
    assert_eq!(table.len(), FUNCTIONS);
    table
}

fn new_array_family() -> [usize; 8] {
    macro_rules! of {
        ($($element:ident)*) => {
            entries![$(|thread: &vm_core::Thread, length| arrays::new(thread, vm_core::vm().known().primitive(BasicType::$element), length)),*]
        };
    }
    of!(Boolean Byte Char Short Int Long Float Double)
}
