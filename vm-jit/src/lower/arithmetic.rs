//! Arithmetic.

use super::{Lowering, type_of};
use crate::ir::{MathOp, Node, Op, Value};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use vm_classfile::{BasicType, BinaryOp, Kind};
use vm_core::arithmetic;

extern "C" fn remainder<const IS_DOUBLE: bool>(dividend: u64, divisor: u64) -> u64 {
    arithmetic::binary(if IS_DOUBLE { Kind::Double } else { Kind::Float }, BinaryOp::Rem, dividend, divisor)
        .unwrap_or(0)
}

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, node: &Node, dying: &[Value]) -> clif::Value {
        let kind = node.kind.expect("arithmetic has a result");
        let is_float = type_of(kind).is_float();
        if let Op::Select(test) = node.op {
            let results = [node.inputs[2], node.inputs[3]].map(|input| self.graph.bits(input));
            if let (Kind::Int, [Some(if_true @ (0 | 1)), Some(if_false @ (0 | 1))]) = (kind, results)
                && if_true != if_false
            {
                let test = if if_true == 1 { test } else { test.negated() };
                let holds = self.comparison(test, node.inputs[0], node.inputs[1]);
                return self.builder.ins().uextend(types::I32, holds);
            }
            let (if_true, if_false) = (self.get(node.inputs[2]), self.get(node.inputs[3]));
            let holds = self.condition(test, node.inputs[0], node.inputs[1]);
            return self.builder.ins().select(holds, if_true, if_false);
        }
        if node.op == Op::Binary(BinaryOp::Rem) && is_float {
            let function = if kind == Kind::Double { remainder::<true> } else { remainder::<false> };
            return self.call_function(function as usize, node, dying).expect("it has a result");
        }
        if node.op.divides() && !is_float {
            return self.divide(node);
        }
        let inputs: smallvec::SmallVec<[_; 3]> = node.inputs.iter().map(|&input| self.get(input)).collect();
        match node.op {
            Op::Binary(op) if is_float => self.float_binary(op, inputs[0], inputs[1]),
            // Cranelift joins this with an `and` or `or` that uses it.
            Op::Binary(BinaryOp::Xor) if self.graph.integer(node.inputs[1]) == Some(-1) => {
                self.builder.ins().bnot(inputs[0])
            }
            Op::Binary(BinaryOp::And) if let Some(unsigned) = self.extend_with_zeroes(node, inputs[0], dying) => {
                unsigned
            }
            Op::Binary(op) => self.integer_binary(op, inputs[0], inputs[1]),
            Op::Negate if is_float => self.builder.ins().fneg(inputs[0]),
            Op::Negate => self.builder.ins().ineg(inputs[0]),
            Op::Convert(BasicType::Int)
                if self.graph.kind(node.inputs[0]) == Kind::Long
                    && matches!(self.graph.bounds(node.inputs[0]), (0.., ..=0xffff_ffff)) =>
            {
                self.narrow(inputs[0])
            }
            Op::Convert(to) => self.convert(inputs[0], to),
            Op::Compare(unordered) => self.compare(inputs[0], inputs[1], unordered),
            Op::Math(op) => self.math(op, type_of(kind), &inputs),
            _ => unreachable!("not arithmetic"),
        }
    }

    /// `bytes[i] & 0xff` and `n & 0xffffffffL`, which are how Java says unsigned.
    fn extend_with_zeroes(&mut self, mask: &Node, operand: clif::Value, dying: &[Value]) -> Option<clif::Value> {
        use clif::{InstructionData as Data, Opcode};
        let definition = self.builder.func.dfg.value_def(operand).inst()?;
        let (masked, earlier) = (mask.inputs[0], &self.graph[self.block].nodes[..self.position]);
        let is_sole_use = || {
            matches!(self.graph[masked].op, Op::Load(..)) && earlier.last() == Some(&masked) && dying.contains(&masked)
        };
        match (self.builder.func.dfg.insts[definition], self.graph.bits(mask.inputs[1])?, mask.kind?) {
            (Data::Unary { opcode: Opcode::Sextend, arg }, 0xffff_ffff, Kind::Long) => Some(self.widen(arg)),
            (Data::Load { opcode: Opcode::Sload8, arg, offset, .. }, 0xff, Kind::Int) if is_sole_use() => {
                self.builder.func.layout.remove_inst(definition);
                let extended = self.builder.ins().uload8(types::I64, super::memory::ANY_ALIGNMENT, arg, offset);
                Some(self.narrow(extended))
            }
            _ => None,
        }
    }

    pub(super) fn integer_binary(&mut self, op: BinaryOp, left: clif::Value, right: clif::Value) -> clif::Value {
        let ins = self.builder.ins();
        match op {
            BinaryOp::Add => ins.iadd(left, right),
            BinaryOp::Sub => ins.isub(left, right),
            BinaryOp::Mul => ins.imul(left, right),
            BinaryOp::Div => ins.sdiv(left, right),
            BinaryOp::Rem => ins.srem(left, right),
            BinaryOp::And => ins.band(left, right),
            BinaryOp::Or => ins.bor(left, right),
            BinaryOp::Xor => ins.bxor(left, right),
            BinaryOp::Shl => ins.ishl(left, right),
            BinaryOp::Shr => ins.sshr(left, right),
            BinaryOp::Ushr => ins.ushr(left, right),
        }
    }

    pub(super) fn float_binary(&mut self, op: BinaryOp, left: clif::Value, right: clif::Value) -> clif::Value {
        let ins = self.builder.ins();
        match op {
            BinaryOp::Add => ins.fadd(left, right),
            BinaryOp::Sub => ins.fsub(left, right),
            BinaryOp::Mul => ins.fmul(left, right),
            _ => ins.fdiv(left, right),
        }
    }

    fn convert(&mut self, value: clif::Value, to: BasicType) -> clif::Value {
        let (from, wanted) = (self.builder.func.dfg.value_type(value), to.kind().map_or(types::I32, type_of));
        match to {
            BasicType::Boolean => self.builder.ins().band_imm_u(value, 1),
            BasicType::Byte | BasicType::Char | BasicType::Short => {
                let narrow = self.builder.ins().ireduce(super::memory::stored_type(to), value);
                self.extend(narrow, to)
            }
            _ if from == wanted => value,
            BasicType::Int | BasicType::Long if from.is_float() => self.builder.ins().fcvt_to_sint_sat(wanted, value),
            BasicType::Int => self.builder.ins().ireduce(wanted, value),
            BasicType::Long => self.builder.ins().sextend(wanted, value),
            _ if from.is_int() => self.builder.ins().fcvt_from_sint(wanted, value),
            BasicType::Float => self.builder.ins().fdemote(wanted, value),
            _ => self.builder.ins().fpromote(wanted, value),
        }
    }

    /// A byte, char or short as an int.
    pub(super) fn extend(&mut self, narrow: clif::Value, stored: BasicType) -> clif::Value {
        match stored {
            BasicType::Char | BasicType::Boolean => {
                let extended = self.builder.ins().uextend(types::I64, narrow);
                self.narrow(extended)
            }
            _ => self.builder.ins().sextend(types::I32, narrow),
        }
    }

    fn compare(&mut self, left: clif::Value, right: clif::Value, unordered: i32) -> clif::Value {
        let flags = match (self.builder.func.dfg.value_type(left).is_float(), unordered) {
            (false, _) => {
                [IntCC::SignedGreaterThan, IntCC::SignedLessThan].map(|test| self.builder.ins().icmp(test, left, right))
            }
            (true, 1) => [FloatCC::UnorderedOrGreaterThan, FloatCC::LessThan]
                .map(|test| self.builder.ins().fcmp(test, left, right)),
            (true, _) => [FloatCC::GreaterThan, FloatCC::UnorderedOrLessThan]
                .map(|test| self.builder.ins().fcmp(test, left, right)),
        };
        let [greater, less] = flags.map(|flag| self.builder.ins().uextend(types::I32, flag));
        self.builder.ins().isub(greater, less)
    }

    pub(super) fn math(&mut self, op: MathOp, wanted: clif::Type, inputs: &[clif::Value]) -> clif::Value {
        let (first, is_float) = (inputs[0], wanted.lane_type().is_float());
        let ins = self.builder.ins();
        let result = match op {
            MathOp::Min if is_float => ins.fmin(first, inputs[1]),
            MathOp::Max if is_float => ins.fmax(first, inputs[1]),
            MathOp::Abs if is_float => ins.fabs(first),
            MathOp::Min => ins.smin(first, inputs[1]),
            MathOp::Max => ins.smax(first, inputs[1]),
            MathOp::Abs => ins.iabs(first),
            MathOp::Sqrt => ins.sqrt(first),
            MathOp::Floor => ins.floor(first),
            MathOp::Ceil => ins.ceil(first),
            MathOp::Rint => ins.nearest(first),
            MathOp::FusedMultiplyAdd => ins.fma(first, inputs[1], inputs[2]),
            MathOp::MultiplyHigh => ins.smulhi(first, inputs[1]),
            MathOp::UnsignedMultiplyHigh => ins.umulhi(first, inputs[1]),
            MathOp::UnsignedDivide | MathOp::UnsignedRemainder => unreachable!("these are divisions"),
            MathOp::BitCount => ins.popcnt(first),
            MathOp::LeadingZeros => ins.clz(first),
            MathOp::TrailingZeros => ins.ctz(first),
            MathOp::ReverseBytes => ins.bswap(first),
            MathOp::RotateLeft => ins.rotl(first, inputs[1]),
            MathOp::RotateRight => ins.rotr(first, inputs[1]),
            MathOp::Reinterpret => return self.reinterpret(first, wanted),
        };
        if self.builder.func.dfg.value_type(result) == wanted {
            result
        } else {
            self.builder.ins().ireduce(wanted, result)
        }
    }
}
