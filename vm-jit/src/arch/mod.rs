//! What differs between CPUs: the stubs between compiled code and Rust, memory ordering, and reading machine code.
//!
//! Compiled code saves no register for its caller but the [`SavedRegisters`], keeps the thread in Cranelift's pinned
//! register, and takes the method and then [`REGISTER_ARGUMENTS`] arguments in integer registers. Each frame starts
//! with the caller's frame pointer and the return address, right under the caller's stack pointer.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod cpu;
#[cfg_attr(target_arch = "x86_64", path = "x86_64_vectors.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64_vectors.rs")]
pub mod vectors;

pub use cpu::*;

/// Further arguments go through the thread.
pub const REGISTER_ARGUMENTS: usize = 5;
