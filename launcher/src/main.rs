//! The `merapi` command.
//!
//! It has a C `main`, because Rust's would give every thread a signal stack: two more memory mappings, of which a
//! process has only so many.
#![no_main]

use merapi::snapshot;
use std::ffi::{CStr, c_char};
use vm_core::memory::Allocator;

/// Without it, the allocator grows its arenas a page at a time while the JDK boots.
const ALLOCATOR_PADDING: i32 = 2 << 20;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

unsafe extern "C" {
    /// The two ends of the executable's statics.
    static __data_start: u8;
    static _end: u8;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: i32, arguments: *const *const c_char) -> i32 {
    // SAFETY: there are that many C strings. Rust's own list of them would allocate.
    let is_maker = count > 1 && unsafe { CStr::from_ptr(*arguments.add(1)) }.to_str() == Ok(snapshot::MAKER_OPTION);
    if is_maker && Allocator::fill_arena().is_ok() {
        let statics = (&raw const __data_start).addr()..(&raw const _end).addr();
        // SAFETY: the linker marks the range, and no other thread exists.
        return unsafe { snapshot::make(std::env::args_os().skip(2).collect(), statics) };
    }
    // SAFETY: no other thread exists yet.
    unsafe { libc::mallopt(libc::M_TOP_PAD, ALLOCATOR_PADDING) };
    merapi::run(std::env::args_os().skip(1).collect())
}
