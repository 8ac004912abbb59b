//! The body of a vectorised loop: straight-line code on several elements at once.

use super::{MathOp, Op, Value};
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};
use vm_core::object::layout::{ELEMENTS_OFFSET, size_shift};

/// The bytes in one of Cranelift's vectors.
pub const NARROW_VECTOR: usize = 16;

/// One step of a kernel. A number is that of an earlier step, unless it is called an input of the node.
#[derive(Clone, Copy, Debug)]
pub enum Lanes {
    /// The counter's value in each lane.
    Counter,
    /// This input in every lane.
    Splat(usize),
    Load(Element),
    Store(Element, usize),
    Unary(Op, usize),
    Binary(Op, usize, usize),
    FusedMultiplyAdd([usize; 3]),
    /// Shifts by this input.
    Shift(BinaryOp, usize, usize),
    /// As `Op::Select`, on integers that are all of one kind.
    Select(Condition, [usize; 4]),
}

impl Lanes {
    pub fn element(self) -> Option<Element> {
        if let Lanes::Load(element) | Lanes::Store(element, _) = self { Some(element) } else { None }
    }
}

/// The elements of the input `array` from the counter plus the input `offset` plus `addend` on.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Element {
    pub stored: BasicType,
    pub array: usize,
    pub offset: usize,
    pub addend: i32,
}

impl Element {
    /// Bytes from the array's address plus the scaled counter and offset, to the element `ahead` places on.
    pub fn displacement(self, ahead: i32) -> i32 {
        ELEMENTS_OFFSET as i32 + ((self.addend + ahead) << size_shift(self.stored))
    }

    pub fn has_same_base(self, other: Element) -> bool {
        Element { addend: other.addend, ..self } == other
    }
}

/// Combines the lanes of a step, from all turns, with an input.
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    pub op: Op,
    pub step: usize,
    pub start: usize,
}

/// The node's first input is the counter's least value in the first vector. The second is the number of elements.
#[derive(Debug)]
pub struct Kernel {
    /// The test of the loop that it was made from.
    pub test: Value,
    /// As many as the widest value allows. Narrower values use the low part of their registers.
    pub lanes: usize,
    /// Vectors in one turn of the loop. The number of elements makes whole turns.
    pub vectors_per_turn: usize,
    pub counts_down: bool,
    /// Set if only so many low bits of any value matter, so that lanes need be no wider.
    pub packed: Option<BasicType>,
    pub steps: Vec<(Lanes, Kind)>,
    pub reductions: Vec<Reduction>,
    /// Machine code on vectors wider than Cranelift's. Its argument points to words that hold the node's first two
    /// inputs, then what is invariant about each step, then each reduction's neutral value.
    /// It leaves the reductions' vectors there, side by side.
    pub wide_code: Option<Vec<u8>>,
}

impl Kernel {
    pub fn new(test: Value, counts_down: bool) -> Kernel {
        let (lanes, vectors_per_turn, packed, steps, reductions, wide_code) = Default::default();
        Kernel { test, lanes, vectors_per_turn, counts_down, packed, steps, reductions, wide_code }
    }

    /// The bytes of a lane that holds a `kind`.
    pub fn lane_size(&self, kind: Kind) -> usize {
        self.packed.map_or(4 * kind.slots(), |packed| 1 << size_shift(packed))
    }

    pub fn widest_lane(&self) -> usize {
        self.steps.iter().map(|&(_, kind)| self.lane_size(kind)).max().unwrap_or(1)
    }

    /// How far the counter moves from one vector to the next.
    pub fn stride(&self) -> i32 {
        if self.counts_down { -(self.lanes as i32) } else { self.lanes as i32 }
    }
}

/// Whether the order in which `op` combines integers makes no difference.
pub fn is_associative(op: Op) -> bool {
    neutral_of(op).is_some() || matches!(op, Op::Math(MathOp::Min | MathOp::Max))
}

/// The integer that changes nothing under `op`. For a minimum or maximum, a value combined with itself does not change.
pub fn neutral_of(op: Op) -> Option<i64> {
    match op {
        Op::Binary(BinaryOp::Add | BinaryOp::Xor | BinaryOp::Or) => Some(0),
        Op::Binary(BinaryOp::Mul) => Some(1),
        Op::Binary(BinaryOp::And) => Some(-1),
        _ => None,
    }
}
