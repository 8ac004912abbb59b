//! The `merapi` command.
//!
//! It has a C `main`, because Rust's would give every thread a signal stack: two more memory mappings, of which a
//! process has only so many.

#![no_main]

/// Without it, the allocator grows its arenas a page at a time while the JDK boots.
const ALLOCATOR_PADDING: i32 = 2 << 20;

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    // SAFETY: no other thread exists yet.
    unsafe { libc::mallopt(libc::M_TOP_PAD, ALLOCATOR_PADDING) };
    merapi::run(std::env::args_os().skip(1).collect())
}
