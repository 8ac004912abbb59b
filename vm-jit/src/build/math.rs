//! The intrinsics that compute on numbers.

use super::{Builder, Flow};
use crate::ir::*;
use vm_classfile::{BasicType, BinaryOp, Kind};
use vm_core::intrinsics::Intrinsic;
use vm_core::profile::Surprises;

/// The operation of an intrinsic that is a single one.
pub(super) fn math_op(intrinsic: Intrinsic) -> Option<MathOp> {
    use Intrinsic::*;
    Some(match intrinsic {
        Min => MathOp::Min,
        Max => MathOp::Max,
        Abs => MathOp::Abs,
        Sqrt | StrictSqrt => MathOp::Sqrt,
        Floor => MathOp::Floor,
        Ceil => MathOp::Ceil,
        Rint => MathOp::Rint,
        FusedMultiplyAdd | FloatFusedMultiplyAdd => MathOp::FusedMultiplyAdd,
        MultiplyHigh => MathOp::MultiplyHigh,
        UnsignedMultiplyHigh => MathOp::UnsignedMultiplyHigh,
        IntBitCount | LongBitCount => MathOp::BitCount,
        IntLeadingZeros | LongLeadingZeros => MathOp::LeadingZeros,
        IntTrailingZeros | LongTrailingZeros => MathOp::TrailingZeros,
        IntReverseBytes | LongReverseBytes => MathOp::ReverseBytes,
        IntRotateLeft | LongRotateLeft => MathOp::RotateLeft,
        IntRotateRight | LongRotateRight => MathOp::RotateRight,
        FloatToBits | BitsToFloat | DoubleToBits | BitsToDouble => MathOp::Reinterpret,
        _ => return None,
    })
}

impl Builder<'_> {
    /// By a constant, the JDK's own code becomes a multiplication.
    pub(super) fn divide_unsigned(&mut self, op: MathOp, arguments: &[Value]) -> Option<Flow<Value>> {
        let (&[dividend, divisor], None) = (arguments, self.graph.bits(arguments[1])) else { return None };
        let is_not_zero = self.is_true(divisor);
        let divisor = self.guard(is_not_zero, Surprises::INTRINSIC, Some((divisor, Stamp::default())));
        Some(divisor.map(|divisor| self.pure(Op::Math(op), self.graph.kind(dividend), &[dividend, divisor])))
    }

    /// `Math.round` is the ceiling of half the floor of twice the number. Unlike adding a half, none of that rounds.
    pub(super) fn round(&mut self, number: Value) -> Value {
        let kind = self.graph.kind(number);
        let (half, integer, result) = match kind {
            Kind::Float => (0.5f32.to_bits().into(), BasicType::Int, Kind::Int),
            _ => (0.5f64.to_bits(), BasicType::Long, Kind::Long),
        };
        let (twice, half) = (self.binary(BinaryOp::Add, number, number), self.graph.constant(kind, half));
        let halves = self.pure(Op::Math(MathOp::Floor), kind, &[twice]);
        let nearly = self.binary(BinaryOp::Mul, halves, half);
        let rounded = self.pure(Op::Math(MathOp::Ceil), kind, &[nearly]);
        self.pure(Op::Convert(integer), result, &[rounded])
    }

    /// The JDK's own code divides to tell if large longs overflowed.
    pub(super) fn multiply_exactly(&mut self, left: Value, right: Value) -> Flow<Value> {
        let (product, sign_bit) = (self.binary(BinaryOp::Mul, left, right), self.graph.int(63));
        let high = self.pure(Op::Math(MathOp::MultiplyHigh), Kind::Long, &[left, right]);
        let sign = self.binary(BinaryOp::Shr, product, sign_bit);
        self.guard((Test::EQUAL, high, sign), Surprises::INTRINSIC, None).map(|_| product)
    }
}
