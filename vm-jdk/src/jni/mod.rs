//! The Java Native Interface.
//!
//! A `JNIEnv` is the address of a thread, a `jobject` that of a handle's cell, and a method or field ID that of the
//! method or field. C code runs outside the VM, so that collections go ahead, except in a critical section: there the
//! thread stays inside, and so nothing moves.

mod arrays;
mod calls;
mod classes;
mod fields;
mod invocation;
mod linking;
mod native_call;
mod objects;
mod references;
mod strings;
mod table;

pub(crate) use arrays::new_direct_buffer;
pub(crate) use invocation::run_exit_hook;
pub use invocation::{JavaVm, is_supported_version, java_vm, set_exit_hook};
pub(crate) use linking::{find_native, load_libjava};
pub(crate) use table::function_table;

use crate::bind::Parameter;
use vm_core::{Field, FieldRef, JResult, Method, MethodRef, Thread};

pub const OK: i32 = 0;
pub const ERROR: i32 = -1;
pub const DETACHED: i32 = -2;
pub const BAD_VERSION: i32 = -3;
pub const ALREADY_EXISTS: i32 = -5;
pub const BAD_ARGUMENTS: i32 = -6;

fn status<T>(result: JResult<T>) -> i32 {
    result.map_or(ERROR, |_| OK)
}

/// Fills in an optional `isCopy` result.
fn report_copy(is_copy: *mut u8, value: bool) {
    // SAFETY: C code passes null or the address of a `jboolean`.
    unsafe { is_copy.as_mut() }.into_iter().for_each(|flag| *flag = value.into());
}

/// A copy of `items` with a zero after it, for C code to use until it passes it to [`free_copy`].
fn c_copy<T: Copy>(thread: &Thread, items: &[T], is_copy: *mut u8) -> JResult<*mut T> {
    // SAFETY: the new memory has room for the items and one more.
    let copy = unsafe {
        let copy = libc::malloc(size_of_val(items) + size_of::<T>()).cast::<T>();
        if !copy.is_null() {
            copy.copy_from_nonoverlapping(items.as_ptr(), items.len());
            copy.add(items.len()).write_bytes(0, 1);
        }
        copy
    };
    report_copy(is_copy, true);
    if copy.is_null() { Err(thread.out_of_memory("C heap space")) } else { Ok(copy) }
}

fn free_copy<T>(copy: *mut T) {
    // SAFETY: C code hands back what `c_copy` gave it.
    unsafe { libc::free(copy.cast()) }
}

/// A buffer that C code passed with its length.
///
/// # Safety
/// Unless `length` is 0, `start` points to that many items, which nothing else uses meanwhile.
unsafe fn c_slice<'a, T>(start: *mut T, length: usize) -> &'a mut [T] {
    // SAFETY: the caller vouches for it.
    if length == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(start, length) } }
}

impl Parameter for MethodRef {
    unsafe fn from_word(_: &Thread, word: u64) -> JResult<MethodRef> {
        // SAFETY: a method ID is valid while its class is loaded.
        Ok(unsafe { Method::from_address(word as usize) })
    }
}

impl Parameter for FieldRef {
    unsafe fn from_word(_: &Thread, word: u64) -> JResult<FieldRef> {
        // SAFETY: a field ID is valid while its class is loaded.
        Ok(unsafe { &*(word as *const Field) })
    }
}
