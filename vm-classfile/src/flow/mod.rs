//! Flow analyses of verified code without subroutines.

mod blocks;
mod liveness;

pub use blocks::{Block, ControlFlow};
pub use liveness::{LiveLocals, Liveness};
