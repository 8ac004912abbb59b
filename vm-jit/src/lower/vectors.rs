//! Vector loops: on Cranelift's 128-bit vectors, or as a call of the kernel's wide code.

use super::control::integer_condition;
use super::memory::{ANY_ALIGNMENT, stored_type};
use super::{Lowering, type_of};
use crate::arch::vectors::WIDTH;
use crate::ir::kernel::*;
use crate::ir::{MathOp, Node, Op};
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData, types};
use cranelift_codegen::isa::CallConv;
use vm_classfile::{BasicType, Kind};
use vm_core::Thread;
use vm_core::object::layout::size_shift;

fn vector_of(lane: clif::Type) -> clif::Type {
    lane.by(NARROW_VECTOR as u32 / lane.bytes()).expect("lanes fill a vector")
}

/// A kernel with the registers that stay the same throughout its loop.
struct Prepared<'a> {
    kernel: &'a Kernel,
    inputs: Vec<clif::Value>,
    /// For each step: what it splats or shifts by, or the address from which its elements are counted.
    invariants: Vec<Option<clif::Value>>,
    /// For each reduction, a value that changes nothing in it.
    neutrals: Vec<clif::Value>,
}

impl Lowering<'_> {
    /// Leaves the reductions' results for the `Reduced` nodes that follow.
    pub(super) fn vector_loop(&mut self, node: &Node, number: usize) {
        let kernel = &self.graph.kernels[number];
        let inputs: Vec<_> = node.inputs.iter().map(|&input| self.get(input)).collect();
        if kernel.wide_code.is_some() {
            self.vacate_registers();
        }
        let starts: Vec<_> = kernel.reductions.iter().map(|reduction| inputs[reduction.start]).collect();
        let result_types = kernel.reductions.iter().map(|reduction| type_of(kernel.steps[reduction.step].1));
        let (run, done) = (self.join_block([]), self.join_block(result_types));
        self.builder.ins().brif(inputs[1], run, &[], done, &Vec::from_iter(starts.iter().map(|&start| start.into())));

        self.builder.switch_to_block(run);
        let mut prepared = Prepared { kernel, inputs, invariants: Vec::new(), neutrals: Vec::new() };
        for &(step, kind) in &kernel.steps {
            let invariant = self.invariant_of(&prepared, step, kind);
            prepared.invariants.push(invariant);
        }
        for (reduction, &start) in kernel.reductions.iter().zip(&starts) {
            let integer = self.builder.func.dfg.value_type(start);
            prepared
                .neutrals
                .push(neutral_of(reduction.op).map_or(start, |neutral| self.constant(integer, neutral as usize)));
        }
        let partials = match kernel.wide_code {
            Some(_) => self.call_wide_code(&prepared, number),
            None => self.narrow_loop(prepared),
        };
        let total = |((reduction, partial), start): ((&Reduction, clif::Value), clif::Value)| {
            let lanes = kernel.lanes.min(self.builder.func.dfg.value_type(partial).lane_count() as usize);
            (0..lanes as u8).fold(start, |total, lane| {
                let part = self.builder.ins().extractlane(partial, lane);
                self.combine(reduction.op, total, part)
            })
        };
        let totals: Vec<_> = kernel.reductions.iter().zip(partials).zip(starts).map(total).collect();
        self.jump(done, &totals);
        self.builder.switch_to_block(done);
        self.reduced = self.builder.block_params(done).to_vec();
    }

    fn invariant_of(&mut self, prepared: &Prepared, step: Lanes, kind: Kind) -> Option<clif::Value> {
        let inputs = &prepared.inputs;
        let element = match step {
            Lanes::Splat(input) => return Some(inputs[input]),
            Lanes::Shift(_, _, amount) => {
                return Some(self.builder.ins().band_imm_u(inputs[amount], i64::from(type_of(kind).bits() - 1)));
            }
            other => other.element()?,
        };
        let mut earlier = prepared.kernel.steps.iter().zip(&prepared.invariants);
        let shared = earlier.find(|(step, _)| step.0.element().is_some_and(|other| other.has_same_base(element)));
        shared.and_then(|(_, &base)| base).or_else(|| {
            // An index adds up in 32 bits, so start from the first whole one.
            let start = self.builder.ins().iadd_imm_s(inputs[0], i64::from(element.addend));
            let index = self.builder.ins().iadd(start, inputs[element.offset]);
            let [index, first] = [index, inputs[0]].map(|int| self.builder.ins().sextend(types::I64, int));
            let offset = self.builder.ins().isub(index, first);
            let offset = self.builder.ins().iadd_imm_s(offset, -i64::from(element.addend));
            let bytes = self.builder.ins().ishl_imm_u(offset, i64::from(size_shift(element.stored)));
            Some(self.builder.ins().iadd(bytes, inputs[element.array]))
        })
    }

    /// Gives a vector for each reduction.
    fn call_wide_code(&mut self, prepared: &Prepared, number: usize) -> Vec<clif::Value> {
        let (Prepared { kernel, inputs, invariants, neutrals }, thread) = (prepared, self.thread());
        let words = self.builder.ins().iadd_imm_s(thread, Thread::SPILLED_ARGUMENTS_OFFSET as i64);
        let values =
            inputs[..2].iter().map(Some).chain(invariants.iter().map(Option::as_ref)).chain(neutrals.iter().map(Some));
        for (word, value) in values.enumerate() {
            value.inspect(|&&value| self.store(value, words, 8 * word));
        }
        let entry = self.constant(types::I64, self.wide_entries[number].as_ptr() as usize);
        let entry = self.load(types::I64, entry, 0);
        self.call_address(CallConv::SystemV, entry, &[words], None);
        let partial = |(place, reduction): (usize, &Reduction)| {
            let (lane, thread) = (type_of(kernel.steps[reduction.step].1), self.thread());
            let places = (place..place + kernel.lanes * lane.bytes() as usize).step_by(NARROW_VECTOR);
            let offsets = places.map(|place| (Thread::SPILLED_ARGUMENTS_OFFSET + place) as i32);
            let parts: Vec<_> =
                offsets.map(|at| self.builder.ins().load(vector_of(lane), ANY_ALIGNMENT, thread, at)).collect();
            parts[1..].iter().fold(parts[0], |sum, &part| self.combine(reduction.op, sum, part))
        };
        (0..).step_by(WIDTH).zip(&kernel.reductions).map(partial).collect()
    }

    /// Gives a vector for each reduction.
    fn narrow_loop(&mut self, mut prepared: Prepared) -> Vec<clif::Value> {
        let kernel = prepared.kernel;
        for (&(step, _), invariant) in kernel.steps.iter().zip(&mut prepared.invariants) {
            *invariant = match (step, kernel.packed) {
                (Lanes::Counter, _) => Some(self.byte_constant(types::I32X4, (0..4u32).flat_map(u32::to_le_bytes))),
                (Lanes::Splat(input), Some(packed)) => {
                    let low_bits = self.builder.ins().ireduce(stored_type(packed), prepared.inputs[input]);
                    Some(self.splat(low_bits))
                }
                (Lanes::Splat(input), None) => Some(self.splat(prepared.inputs[input])),
                _ => *invariant,
            };
        }
        let [first, count] = [0, 1].map(|input| self.builder.ins().sextend(types::I64, prepared.inputs[input]));
        let end = if kernel.counts_down {
            self.builder.ins().isub(first, count)
        } else {
            self.builder.ins().iadd(first, count)
        };
        let initial: Vec<_> = [first].into_iter().chain(prepared.neutrals.iter().map(|&it| self.splat(it))).collect();
        let types: Vec<_> = initial.iter().map(|&value| self.builder.func.dfg.value_type(value)).collect();
        let (body, finish) = (self.join_block(types), self.join_block([]));
        self.jump(body, &initial);

        let counter = self.resume_at(body);
        let mut partials = self.builder.block_params(body)[1..].to_vec();
        for vector in 0..kernel.vectors_per_turn as i32 {
            let results = self.run_steps(&prepared, counter, vector * kernel.stride());
            for (reduction, partial) in kernel.reductions.iter().zip(&mut partials) {
                *partial = self.combine(reduction.op, *partial, results[reduction.step]);
            }
        }
        let next = self.builder.ins().iadd_imm_s(counter, i64::from(kernel.vectors_per_turn as i32 * kernel.stride()));
        let goes_on = self.builder.ins().icmp(clif::condcodes::IntCC::NotEqual, next, end);
        let carried: Vec<clif::BlockArg> = [next].iter().chain(&partials).map(|&value| value.into()).collect();
        self.builder.ins().brif(goes_on, body, &carried, finish, &[]);
        self.builder.switch_to_block(finish);
        partials
    }

    fn splat(&mut self, scalar: clif::Value) -> clif::Value {
        let vector = vector_of(self.builder.func.dfg.value_type(scalar));
        self.builder.ins().splat(vector, scalar)
    }

    pub(super) fn byte_constant(&mut self, wanted: clif::Type, bytes: impl Iterator<Item = u8>) -> clif::Value {
        let constant = self.builder.func.dfg.constants.insert(bytes.collect::<Vec<u8>>().into());
        self.builder.ins().vconst(wanted, constant)
    }

    /// Runs the kernel on the lanes from `counter + ahead` on, and gives each step's result.
    fn run_steps(&mut self, prepared: &Prepared, counter: clif::Value, ahead: i32) -> Vec<clif::Value> {
        let (kernel, mut results) = (prepared.kernel, Vec::<clif::Value>::new());
        for (&(step, kind), &invariant) in kernel.steps.iter().zip(&prepared.invariants) {
            let invariant = invariant.unwrap_or(counter);
            let mut address = |element: Element| {
                let bytes = self.builder.ins().ishl_imm_u(counter, i64::from(size_shift(element.stored)));
                (self.builder.ins().iadd(bytes, invariant), element.displacement(ahead))
            };
            results.push(match step {
                Lanes::Splat(_) => invariant,
                Lanes::Counter => {
                    let first = self.builder.ins().iadd_imm_s(counter, i64::from(ahead));
                    let first = self.builder.ins().ireduce(types::I32, first);
                    let first = self.splat(first);
                    self.builder.ins().iadd(first, invariant)
                }
                Lanes::Load(element) => {
                    let address = address(element);
                    self.load_lanes(element.stored, kernel.lanes, address)
                }
                Lanes::Store(element, value) => {
                    let address = address(element);
                    self.store_lanes(element.stored, kernel.lanes, address, results[value]);
                    results[value]
                }
                Lanes::Unary(Op::Convert(_), value) if kernel.packed.is_some() => results[value],
                Lanes::Unary(op, value) => self.unary_lanes(op, [kernel.steps[value].1, kind], results[value]),
                Lanes::Binary(op, left, right) => self.combine(op, results[left], results[right]),
                Lanes::FusedMultiplyAdd(operands) => self.math(
                    MathOp::FusedMultiplyAdd,
                    vector_of(type_of(kind)),
                    &operands.map(|operand| results[operand]),
                ),
                Lanes::Shift(op, value, _) => self.integer_binary(op, results[value], invariant),
                Lanes::Select(condition, operands) => {
                    let [left, right, if_true, if_false] = operands.map(|operand| results[operand]);
                    let holds = self.builder.ins().icmp(integer_condition(condition), left, right);
                    self.builder.ins().bitselect(holds, if_true, if_false)
                }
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
        if size < 4 && usize::from(size) * lanes < NARROW_VECTOR {
            value = self.low_parts(value, size, 4);
        }
        if let Some(whole) =
            clif::Type::int_with_byte_size(u16::from(size) * lanes as u16).filter(|whole| whole.bytes() < 16)
        {
            let wide = self.as_lanes(value, whole);
            value = self.builder.ins().extractlane(wide, 0);
        }
        self.builder.ins().store(ANY_ALIGNMENT, value, base, displacement);
    }

    /// The low `size` bytes of each lane, side by side.
    fn low_parts(&mut self, vector: clif::Value, size: u8, lane_size: u8) -> clif::Value {
        let low_bytes: Vec<u8> = (0..16).map(|byte| (byte / size * lane_size + byte % size) % 16).collect();
        let (bytes, mask) = (self.as_lanes(vector, types::I8), self.builder.func.dfg.immediates.push(low_bytes.into()));
        self.builder.ins().shuffle(bytes, bytes, mask)
    }

    fn unary_lanes(&mut self, op: Op, [from, to]: [Kind; 2], value: clif::Value) -> clif::Value {
        let wanted = vector_of(type_of(to));
        match op {
            Op::Math(MathOp::Reinterpret) => self.as_lanes(value, type_of(to)),
            Op::Math(op) => self.math(op, wanted, &[value]),
            Op::Negate if wanted.lane_type().is_float() => self.builder.ins().fneg(value),
            Op::Negate => self.builder.ins().ineg(value),
            Op::Convert(BasicType::Int) if from == Kind::Float => self.builder.ins().fcvt_to_sint_sat(wanted, value),
            Op::Convert(BasicType::Int) if from == Kind::Long => {
                let halves = self.low_parts(value, 4, 8);
                self.as_lanes(halves, types::I32)
            }
            Op::Convert(BasicType::Int) => {
                let longs = self.builder.ins().fcvt_to_sint_sat(types::I64X2, value);
                let zeroes = self.byte_constant(types::I64X2, [0; NARROW_VECTOR].into_iter());
                self.builder.ins().snarrow(longs, zeroes)
            }
            Op::Convert(_) if from == Kind::Float => self.builder.ins().fvpromote_low(value),
            Op::Convert(_) if from == Kind::Double => self.builder.ins().fvdemote(value),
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
