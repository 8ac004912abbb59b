//! Moves to the slow paths the arithmetic that only states need, such as the counter in an unrolled turn or the
//! boolean that a guard has folded into its test.
//!
//! Its instructions are emitted where they belong, and again in each slow path. Cranelift drops those that nothing
//! uses.

use super::Lowering;
use crate::ir::{Graph, Op, Value};
use cranelift_codegen::entity::{EntityRef, EntitySet};
use cranelift_codegen::ir::{self as clif, InstBuilderBase};
use rustc_hash::FxHashMap;
use std::ops::Range;
use vm_classfile::BinaryOp;

pub struct Deferred {
    /// The values that are some node's input.
    operands: EntitySet<Value>,
    /// The numbers of the instructions that made each register.
    recipes: FxHashMap<clif::Value, Range<usize>>,
}

impl Deferred {
    pub fn new(graph: &Graph) -> Deferred {
        let mut operands = EntitySet::new();
        let nodes = graph.blocks.values().flat_map(|block| block.phis.iter().chain(&block.nodes));
        operands.extend(nodes.flat_map(|&node| graph[node].inputs.iter().copied()));
        Deferred { operands, recipes: FxHashMap::default() }
    }
}

impl Lowering<'_> {
    /// Lowers the arithmetic `value` with `emit`.
    pub(super) fn deferrable(&mut self, value: Value, emit: impl FnOnce(&mut Self) -> clif::Value) -> clif::Value {
        let first = self.builder.func.dfg.num_insts();
        let result = emit(self);
        let is_straight = matches!(self.graph[value].op, Op::Binary(BinaryOp::Add) | Op::Compare(_) | Op::Select(_));
        if is_straight && !self.deferred.operands.contains(value) {
            self.deferred.recipes.insert(result, first..self.builder.func.dfg.num_insts());
        }
        result
    }

    /// A register that equals `register`, for a slow path.
    pub(super) fn compute_again(&mut self, register: clif::Value) -> clif::Value {
        let mut copies = FxHashMap::default();
        for original in self.deferred.recipes.get(&register).cloned().into_iter().flatten().map(clif::Inst::new) {
            let dfg = &mut self.builder.func.dfg;
            let (mut instruction, result) = (dfg.insts[original], dfg.first_result(original));
            // A home may hold a later value by now.
            if !instruction.opcode().can_load() {
                let operands = instruction.arguments_mut(&mut dfg.value_lists);
                operands.iter_mut().for_each(|operand| *operand = *copies.get(operand).unwrap_or(operand));
                let controlling_type = dfg.ctrl_typevar(original);
                let (copy, dfg) = self.builder.ins().build(instruction, controlling_type);
                copies.insert(result, dfg.first_result(copy));
            }
        }
        copies.get(&register).copied().unwrap_or(register)
    }
}
