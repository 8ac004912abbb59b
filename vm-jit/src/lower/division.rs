//! Integer division. One by a constant becomes a multiplication, by Granlund and Montgomery's method.

use super::Lowering;
use crate::ir::{BlockId, MathOp, Node, Op, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use vm_classfile::BinaryOp;

/// The block, the operation and the operands of a division.
pub type Division = (BlockId, Op, [Value; 2]);

/// The multiplier and the shift after which `x / divisor` only needs one added for a negative `x` of `width` bits.
fn reciprocal(divisor: u64, width: u32) -> (u64, u32) {
    let shift = width - 1 + divisor.next_power_of_two().ilog2();
    (((1u128 << shift) / u128::from(divisor) + 1) as u64, shift)
}

impl Lowering<'_> {
    /// A quotient or remainder, signed or not, whose divisor is not zero.
    pub(super) fn divide(&mut self, node: &Node) -> clif::Value {
        let is_signed = matches!(node.op, Op::Binary(_));
        let division = if is_signed { Op::Binary(BinaryOp::Div) } else { Op::Math(MathOp::UnsignedDivide) };
        let operands = [node.inputs[0], node.inputs[1]];
        let [dividend, divisor] = operands.map(|operand| self.get(operand));
        let constant = self.graph.integer(operands[1]).filter(|constant| is_signed && constant.unsigned_abs() > 1);
        let [dividend_bounds, divisor_bounds] = operands.map(|operand| self.graph.bounds(operand));
        let is_unsigned = !is_signed || (dividend_bounds.0 >= 0 && divisor_bounds.0 >= 0);
        let key = (self.block, division, operands);
        let known = self.last_quotient.filter(|&(last, _)| last == key);
        let quotient = match (known, constant) {
            (Some((.., quotient)), _) => quotient,
            (_, Some(constant)) => {
                let quotient = self.divide_by_constant(dividend, constant.unsigned_abs(), dividend_bounds.0 < 0);
                if constant < 0 { self.builder.ins().ineg(quotient) } else { quotient }
            }
            _ if node.op != division && !self.is_divided_soon(node, division) => {
                let ins = self.builder.ins();
                return if is_unsigned { ins.urem(dividend, divisor) } else { ins.srem(dividend, divisor) };
            }
            _ if is_unsigned => self.builder.ins().udiv(dividend, divisor),
            _ if matches!(divisor_bounds, (..0, -1..)) => self.divide_by_any(dividend, divisor),
            _ => self.builder.ins().sdiv(dividend, divisor),
        };
        self.last_quotient = Some((key, quotient));
        if node.op == division {
            return quotient;
        }
        let product = match constant.filter(|&constant| constant > 0 && constant.count_ones() == 1) {
            Some(power) => self.builder.ins().ishl_imm_u(quotient, i64::from(power.ilog2())),
            None => self.builder.ins().imul(quotient, divisor),
        };
        self.builder.ins().isub(dividend, product)
    }

    /// Whether the quotient of a remainder's operands is needed too, so that one division can give both.
    fn is_divided_soon(&self, remainder: &Node, division: Op) -> bool {
        let mut following = self.following_nodes().take(16);
        following.any(|node| node.op == division && node.inputs == remainder.inputs)
    }

    fn divide_by_constant(&mut self, dividend: clif::Value, divisor: u64, may_be_negative: bool) -> clif::Value {
        let width = self.builder.func.dfg.value_type(dividend).bits();
        let sign = self.builder.ins().sshr_imm_u(dividend, i64::from(width - 1));
        if divisor.is_power_of_two() {
            let top_bits = if divisor == 2 { dividend } else { sign };
            let rounding = self.builder.ins().ushr_imm_u(top_bits, i64::from(width - divisor.ilog2()));
            let rounded = self.builder.ins().iadd(dividend, rounding);
            return self.builder.ins().sshr_imm_u(rounded, i64::from(divisor.ilog2()));
        }
        let (multiplier, shift) = reciprocal(divisor, width);
        let multiplier = self.constant(types::I64, multiplier as usize);
        let floor = if width == 32 {
            let wide = self.builder.ins().sextend(types::I64, dividend);
            let product = self.builder.ins().imul(wide, multiplier);
            let shifted = self.builder.ins().sshr_imm_u(product, i64::from(shift));
            self.builder.ins().ireduce(types::I32, shifted)
        } else {
            // The multiplier's top bit is set, so a signed multiplication comes out one dividend short.
            let high = self.builder.ins().smulhi(dividend, multiplier);
            let high = self.builder.ins().iadd(high, dividend);
            self.builder.ins().sshr_imm_u(high, i64::from(shift - 64))
        };
        if may_be_negative { self.builder.ins().isub(floor, sign) } else { floor }
    }

    /// Cranelift's division traps on the least number over -1, where Java's wraps.
    fn divide_by_any(&mut self, dividend: clif::Value, divisor: clif::Value) -> clif::Value {
        let (negate, join) = (self.cold_block(), self.join_block([self.builder.func.dfg.value_type(dividend)]));
        let is_minus_one = self.builder.ins().icmp_imm_s(IntCC::Equal, divisor, -1);
        self.branch_away(is_minus_one, true, negate);
        let quotient = self.builder.ins().sdiv(dividend, divisor);
        self.jump(join, &[quotient]);
        self.builder.switch_to_block(negate);
        let negated = self.builder.ins().ineg(dividend);
        self.jump(join, &[negated]);
        self.resume_at(join)
    }
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    #[test]
    fn multiplying_by_the_reciprocal_divides() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let width = if random.bool() { 32 } else { 64 };
            let divisor = (random.u64(..) >> random.u32(65 - width..64)).max(3) | 1 << random.u32(0..2);
            let (multiplier, shift) = reciprocal(divisor, width);
            let (least, divisor) = (-1i128 << (width - 1), i128::from(divisor));
            let last_multiple = -(least + 1) / divisor * divisor;
            for x in
                [least, -least - 1, -1, 0, last_multiple, last_multiple - 1, -last_multiple, random.i128(least..-least)]
            {
                assert_eq!(((x * i128::from(multiplier)) >> shift) + i128::from(x < 0), x / divisor, "{x} / {divisor}");
            }
        }
    }
}
