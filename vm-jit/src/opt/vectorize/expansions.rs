//! Operations for which not every CPU has a vector instruction, in steps for which all do. Each gives its last step.

use super::translation::Translation;
use crate::ir::kernel::Lanes;
use crate::ir::*;
use vm_classfile::BinaryOp::{self, *};
use vm_classfile::{BasicType, Kind};

impl Translation<'_> {
    pub(super) fn rotation(&mut self, graph: &mut Graph, op: MathOp, node: &Node) -> Option<Lanes> {
        let distance = Some(graph.origin(node.inputs[1])).filter(|&distance| self.view.is_invariant(distance))?;
        let (rotated, zero) = (self.lanes_of(graph, node.inputs[0])?, graph.int(0));
        let rest = self.view.binary(graph, Sub, zero, distance);
        let [up, down] = if op == MathOp::RotateLeft { [distance, rest] } else { [rest, distance] };
        Some(Lanes::Binary(Op::Binary(Or), self.shifted(Shl, rotated, up)?, self.shifted(Ushr, rotated, down)?))
    }

    /// Sums the bits of an int in pairs, in fours and in bytes. A multiplication sums the bytes.
    pub(super) fn bit_count(&mut self, graph: &mut Graph, int: Value) -> Option<Lanes> {
        let mut sums = self.lanes_of(graph, int)?;
        for (width, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f)] {
            let (upper, mask) = (self.shifted(Ushr, sums, graph.int(width))?, graph.int(mask));
            let (lower, upper) = (self.with(graph, And, sums, mask)?, self.with(graph, And, upper, mask)?);
            sums = self.add_step(Lanes::Binary(Op::Binary(Add), lower, upper), Kind::Int)?;
        }
        let each_byte = graph.int(0x0101_0101);
        Some(Lanes::Shift(Ushr, self.with(graph, Mul, sums, each_byte)?, self.input(graph.int(24))))
    }

    /// Divides an int by a constant, as a double times the reciprocal. That is rounded away from zero, so the product
    /// is never short of a whole quotient, and its error is far too small to reach the next.
    pub(super) fn division(&mut self, graph: &mut Graph, op: BinaryOp, node: &Node) -> Option<Lanes> {
        let divisor = graph.integer(node.inputs[1]).filter(|divisor| divisor.abs() > 1)?;
        let reciprocal = graph.constant(Kind::Double, (divisor as f64).recip().to_bits() + 1);
        let dividend = self.lanes_of(graph, node.inputs[0])?;
        let double = self.add_step(Lanes::Unary(Op::Convert(BasicType::Double), dividend), Kind::Double)?;
        let quotient = Lanes::Unary(Op::Convert(BasicType::Int), self.with(graph, Mul, double, reciprocal)?);
        self.needs_wide_vectors = true;
        if op == Div {
            return Some(quotient);
        }
        let quotient = self.add_step(quotient, Kind::Int)?;
        Some(Lanes::Binary(Op::Binary(Sub), dividend, self.with(graph, Mul, quotient, node.inputs[1])?))
    }

    fn shifted(&mut self, op: BinaryOp, step: usize, amount: Value) -> Option<usize> {
        let amount = self.input(amount);
        self.add_step(Lanes::Shift(op, step, amount), self.kernel.steps[step].1)
    }

    fn with(&mut self, graph: &mut Graph, op: BinaryOp, step: usize, constant: Value) -> Option<usize> {
        let operand = self.lanes_of(graph, constant)?;
        self.add_step(Lanes::Binary(Op::Binary(op), step, operand), graph.kind(constant))
    }
}
