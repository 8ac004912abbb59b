//! What differs between CPUs: the stubs between compiled code and Rust, and how memory is ordered.
//!
//! Compiled code saves no register for its caller, keeps the thread in Cranelift's pinned register, and takes the
//! method and then [`REGISTER_ARGUMENTS`] arguments in integer registers. Each frame starts with the caller's frame
//! pointer and the return address.

#[cfg(target_arch = "x86_64")]
mod x86_64;
#[cfg(target_arch = "x86_64")]
pub use x86_64::*;

/// Further arguments go through the thread.
pub const REGISTER_ARGUMENTS: usize = 5;
