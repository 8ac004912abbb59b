//! Flow analyses of verified code without subroutines.

mod blocks;
mod held;
mod liveness;
mod locals;

pub use blocks::{Block, ControlFlow};
pub use held::HeldReferences;
pub use liveness::Liveness;
pub use locals::Locals;
