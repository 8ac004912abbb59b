//! Vector loops that are wider than Cranelift's. NEON has none.

use crate::ir::kernel::{Kernel, NARROW_VECTOR};

/// The bytes in a vector.
pub const WIDTH: usize = NARROW_VECTOR;

/// The kernel's `wide_code`, if this CPU and its operations allow.
pub fn compile(_: &Kernel) -> Option<Vec<u8>> {
    None
}
