//! Vector loops, on Cranelift's 128-bit vectors.

use super::memory::{ANY_ALIGNMENT, stored_type};
use super::{Lowering, type_of};
use crate::ir::kernel::*;
use crate::ir::{MathOp, Node, Op};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData, types};
use vm_classfile::{BasicType, BinaryOp, Kind};
use vm_core::object::layout::{ELEMENTS_OFFSET, size_shift};

fn vector_of(lane: clif::Type) -> clif::Type {
    lane.by(16 / lane.bytes()).expect("lanes fill a vector")
}

/// A kernel with the registers that stay the same throughout its loop.
struct Prepared<'a> {
    kernel: &'a Kernel,
    inputs: Vec<clif::Value>,
    /// For each step: its splat, the address of its element when the counter is 0, or the lane numbers.
    invariants: Vec<Option<clif::Value>>,
}

impl Lowering<'_> {
    pub(super) fn vector_loop(&mut self, node: &Node, kernel: &Kernel) -> Option<clif::Value> {
        let inputs: Vec<_> = node.inputs.iter().map(|&input| self.get(input)).collect();
        let result_type = node.kind.map(type_of);
        let (prepare, done) = (self.join_block([]), self.join_block(result_type));
        let first_result = kernel.reduction.map(|reduction| inputs[reduction.start]);
        let is_empty = self.builder.ins().icmp(IntCC::Equal, inputs[0], inputs[1]);
        self.builder.ins().brif(is_empty, done, first_result.map(Into::into).as_slice(), prepare, &[]);

        self.builder.switch_to_block(prepare);
        let invariants = kernel.steps.iter().map(|(step, _)| self.invariant_of(step, &inputs)).collect();
        let [start, end] = [inputs[0], inputs[1]].map(|bound| self.builder.ins().sextend(types::I64, bound));
        let identity =
            kernel.reduction.zip(first_result).map(|(reduction, first)| self.identity_of(reduction.op, first));
        let body = self.join_block([types::I64].into_iter().chain(result_type.map(vector_of)));
        self.jump(body, &[&[start], identity.as_slice()].concat());

        let (counter, prepared) = (self.resume_at(body), Prepared { kernel, inputs, invariants });
        let mut partial = self.builder.block_params(body).get(1).copied();
        for vector in 0..VECTORS_PER_TURN {
            let results = self.run_steps(&prepared, counter, vector * kernel.lanes);
            partial = kernel
                .reduction
                .zip(partial)
                .map(|(reduction, partial)| self.combine(reduction.op, partial, results[reduction.step]));
        }
        let (next, finish) =
            (self.builder.ins().iadd_imm_s(counter, (kernel.lanes * VECTORS_PER_TURN) as i64), self.join_block([]));
        let goes_on = self.builder.ins().icmp(IntCC::SignedLessThan, next, end);
        let carried: Vec<clif::BlockArg> = [next].into_iter().chain(partial).map(Into::into).collect();
        self.builder.ins().brif(goes_on, body, &carried, finish, &[]);

        self.builder.switch_to_block(finish);
        let total = kernel.reduction.zip(partial).zip(first_result).map(|((reduction, partial), first)| {
            (0..kernel.lanes as u8).fold(first, |total, lane| {
                let part = self.builder.ins().extractlane(partial, lane);
                self.combine(reduction.op, total, part)
            })
        });
        self.jump(done, total.as_slice());
        self.builder.switch_to_block(done);
        self.builder.block_params(done).first().copied()
    }

    fn splat(&mut self, scalar: clif::Value) -> clif::Value {
        let vector = vector_of(self.builder.func.dfg.value_type(scalar));
        self.builder.ins().splat(vector, scalar)
    }

    /// Lanes that change nothing in a reduction that starts with `first`.
    fn identity_of(&mut self, op: Op, first: clif::Value) -> clif::Value {
        let is_idempotent = !matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::Xor));
        let scalar = if is_idempotent { first } else { self.constant(self.builder.func.dfg.value_type(first), 0) };
        self.splat(scalar)
    }

    fn byte_constant(&mut self, wanted: clif::Type, bytes: impl Iterator<Item = u8>) -> clif::Value {
        let constant = self.builder.func.dfg.constants.insert(bytes.collect::<Vec<u8>>().into());
        self.builder.ins().vconst(wanted, constant)
    }

    fn invariant_of(&mut self, step: &Lanes, inputs: &[clif::Value]) -> Option<clif::Value> {
        Some(match *step {
            Lanes::Counter => self.byte_constant(types::I32X4, (0..4u32).flat_map(u32::to_le_bytes)),
            Lanes::Splat(input) => self.splat(inputs[input]),
            Lanes::Load(element) | Lanes::Store(element, _) => {
                // The counter and the offset add up in 32 bits, so start from their first sum.
                let first_index = self.builder.ins().iadd(inputs[0], inputs[element.offset]);
                let [first_index, start] =
                    [first_index, inputs[0]].map(|int| self.builder.ins().sextend(types::I64, int));
                let offset = self.builder.ins().isub(first_index, start);
                let bytes = self.builder.ins().ishl_imm_u(offset, i64::from(size_shift(element.stored)));
                self.builder.ins().iadd(inputs[element.array], bytes)
            }
            _ => return None,
        })
    }

    /// Runs the kernel on the lanes from `counter + first_lane` on, and gives each step's result.
    fn run_steps(&mut self, prepared: &Prepared, counter: clif::Value, first_lane: usize) -> Vec<clif::Value> {
        let mut results: Vec<clif::Value> = Vec::new();
        let lanes = prepared.kernel.lanes;
        for ((step, kind), &invariant) in prepared.kernel.steps.iter().zip(&prepared.invariants) {
            let invariant = invariant.unwrap_or(counter);
            let mut address = |stored: BasicType| {
                let bytes = self.builder.ins().ishl_imm_u(counter, i64::from(size_shift(stored)));
                (
                    self.builder.ins().iadd(invariant, bytes),
                    (ELEMENTS_OFFSET + (first_lane << size_shift(stored))) as i32,
                )
            };
            results.push(match *step {
                Lanes::Splat(_) => invariant,
                Lanes::Counter => {
                    let first = self.builder.ins().iadd_imm_s(counter, first_lane as i64);
                    let first = self.builder.ins().ireduce(types::I32, first);
                    let first = self.splat(first);
                    self.builder.ins().iadd(first, invariant)
                }
                Lanes::Load(element) => {
                    let address = address(element.stored);
                    self.load_lanes(element.stored, lanes, address)
                }
                Lanes::Store(element, value) => {
                    let address = address(element.stored);
                    self.store_lanes(element.stored, lanes, address, results[value]);
                    results[value]
                }
                Lanes::Unary(op, value) => self.unary_lanes(op, *kind, results[value]),
                Lanes::Binary(op, left, right) => self.combine(op, results[left], results[right]),
                Lanes::Shift(op, value, amount) => self.integer_binary(op, results[value], prepared.inputs[amount]),
            });
        }
        results
    }

    fn as_lanes(&mut self, vector: clif::Value, lane: clif::Type) -> clif::Value {
        self.builder.ins().bitcast(vector_of(lane), MemFlagsData::new().with_endianness(Endianness::Little), vector)
    }

    fn load_lanes(&mut self, stored: BasicType, lanes: usize, (base, displacement): (clif::Value, i32)) -> clif::Value {
        let lane = stored_type(stored);
        let Some(whole) =
            clif::Type::int_with_byte_size((lane.bytes() as usize * lanes) as u16).filter(|whole| whole.bytes() < 16)
        else {
            return self.builder.ins().load(vector_of(lane), ANY_ALIGNMENT, base, displacement);
        };
        let mut bits = self.builder.ins().load(whole, ANY_ALIGNMENT, base, displacement);
        if whole == types::I16 {
            bits = self.builder.ins().uextend(types::I32, bits);
        }
        let vector = vector_of(self.builder.func.dfg.value_type(bits));
        let vector = self.builder.ins().scalar_to_vector(vector, bits);
        let narrow = self.as_lanes(vector, lane);
        (size_shift(stored)..2).fold(narrow, |narrow, _| {
            if stored == BasicType::Char {
                self.builder.ins().uwiden_low(narrow)
            } else {
                self.builder.ins().swiden_low(narrow)
            }
        })
    }

    fn store_lanes(
        &mut self,
        stored: BasicType,
        lanes: usize,
        (base, displacement): (clif::Value, i32),
        mut value: clif::Value,
    ) {
        let size = 1u8 << size_shift(stored);
        if size < 4 {
            let low_bytes: Vec<u8> = (0..16).map(|byte| (byte / size * 4 + byte % size) % 16).collect();
            let (bytes, mask) =
                (self.as_lanes(value, types::I8), self.builder.func.dfg.immediates.push(low_bytes.into()));
            value = self.builder.ins().shuffle(bytes, bytes, mask);
        }
        if let Some(whole) =
            clif::Type::int_with_byte_size(u16::from(size) * lanes as u16).filter(|whole| whole.bytes() < 16)
        {
            let wide = self.as_lanes(value, whole);
            value = self.builder.ins().extractlane(wide, 0);
        }
        self.builder.ins().store(ANY_ALIGNMENT, value, base, displacement);
    }

    fn unary_lanes(&mut self, op: Op, kind: Kind, value: clif::Value) -> clif::Value {
        let wanted = vector_of(type_of(kind));
        match op {
            Op::Math(op) => self.math(op, wanted, &[value]),
            Op::Negate if wanted.lane_type().is_float() => self.builder.ins().fneg(value),
            Op::Negate => self.builder.ins().ineg(value),
            Op::Convert(BasicType::Float) => self.builder.ins().fcvt_from_sint(wanted, value),
            Op::Convert(BasicType::Long) => self.builder.ins().swiden_low(value),
            Op::Convert(BasicType::Double) => {
                let wide = self.builder.ins().swiden_low(value);
                self.builder.ins().fcvt_from_sint(wanted, wide)
            }
            Op::Convert(to) => {
                let unused_bits = 32 - i64::from(stored_type(to).bits());
                let high = self.builder.ins().ishl_imm_u(value, unused_bits);
                if to == BasicType::Char {
                    self.builder.ins().ushr_imm_u(high, unused_bits)
                } else {
                    self.builder.ins().sshr_imm_u(high, unused_bits)
                }
            }
            _ => unreachable!("the vectoriser makes no other unary step"),
        }
    }

    /// A binary operation on two vectors or two scalars.
    fn combine(&mut self, op: Op, left: clif::Value, right: clif::Value) -> clif::Value {
        let operand = self.builder.func.dfg.value_type(left);
        match op {
            Op::Math(op @ (MathOp::Min | MathOp::Max)) => self.math(op, operand, &[left, right]),
            Op::Binary(op) if operand.lane_type().is_float() => self.float_binary(op, left, right),
            Op::Binary(op) => self.integer_binary(op, left, right),
            _ => unreachable!("the vectoriser makes no other binary step"),
        }
    }
}
