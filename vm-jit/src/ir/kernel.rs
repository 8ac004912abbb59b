//! The body of a vectorised loop: straight-line code on several elements at once.

use super::{MathOp, Op};
use vm_classfile::{BasicType, BinaryOp, Kind};

/// Vectors that one turn of the loop handles, one after the other.
pub const VECTORS_PER_TURN: usize = 4;

/// One step of a kernel. A number is that of an earlier step, unless it is called an input of the node.
#[derive(Clone, Debug)]
pub enum Lanes {
    /// The counter's value in each lane.
    Counter,
    /// This input in every lane.
    Splat(usize),
    Load(Element),
    Store(Element, usize),
    Unary(Op, usize),
    Binary(Op, usize, usize),
    /// Shifts by this input.
    Shift(BinaryOp, usize, usize),
}

/// The elements of the input `array` from the counter plus the input `offset` on.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub stored: BasicType,
    pub array: usize,
    pub offset: usize,
}

/// Combines the lanes of a step, from all turns, with an input. That is the node's result.
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    pub op: Op,
    pub step: usize,
    pub start: usize,
}

/// The node's first two inputs are the counter's start and end, which are a whole number of turns apart.
#[derive(Debug, Default)]
pub struct Kernel {
    /// 4, or 2 if any value has 64 bits. Narrower values then use the low lanes.
    pub lanes: usize,
    pub steps: Vec<(Lanes, Kind)>,
    pub reduction: Option<Reduction>,
}

/// Whether the order in which `op` combines integers makes no difference.
pub fn is_associative(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(BinaryOp::Add | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) | Op::Math(MathOp::Min | MathOp::Max)
    )
}
