//! Tests, and the ends of blocks.

use super::Lowering;
use crate::ir::{Node, Op, Relation, Test, Value};
use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::{self as clif, InstBuilder, TrapCode};

use vm_classfile::Condition;

pub fn integer_condition(condition: Condition) -> IntCC {
    match condition {
        Condition::Eq => IntCC::Equal,
        Condition::Ne => IntCC::NotEqual,
        Condition::Lt => IntCC::SignedLessThan,
        Condition::Ge => IntCC::SignedGreaterThanOrEqual,
        Condition::Gt => IntCC::SignedGreaterThan,
        Condition::Le => IntCC::SignedLessThanOrEqual,
    }
}

/// The form that is false for NaN.
fn ordered_condition(condition: Condition) -> FloatCC {
    match condition {
        Condition::Eq => FloatCC::Equal,
        Condition::Ne => FloatCC::OrderedNotEqual,
        Condition::Lt => FloatCC::LessThan,
        Condition::Ge => FloatCC::GreaterThanOrEqual,
        Condition::Gt => FloatCC::GreaterThan,
        Condition::Le => FloatCC::LessThanOrEqual,
    }
}

impl Lowering<'_> {
    /// A value that is not zero if the test holds.
    pub(super) fn condition(&mut self, test: Test, left: Value, right: Value) -> clif::Value {
        if test == Test::NOT_EQUAL && self.graph.bits(right) == Some(0) {
            return self.get(left);
        }
        self.comparison(test, left, right)
    }

    /// 1 or 0.
    pub(super) fn comparison(&mut self, test: Test, left: Value, right: Value) -> clif::Value {
        let (left, right) = (self.get(left), self.get(right));
        match test.0 {
            Relation::Signed(condition) => self.builder.ins().icmp(integer_condition(condition), left, right),
            Relation::Unsigned(condition) => {
                self.builder.ins().icmp(integer_condition(condition).unsigned(), left, right)
            }
            Relation::Float(condition, false) => self.builder.ins().fcmp(ordered_condition(condition), left, right),
            Relation::Float(condition, true) => {
                self.builder.ins().fcmp(ordered_condition(condition.negated()).complement(), left, right)
            }
        }
    }

    pub(super) fn end_block(&mut self, node: &Node) {
        let successors = &self.graph[self.block].successors;
        match node.op {
            Op::Goto => self.go_to(successors[0]),
            Op::Branch(test) => {
                // Cranelift lays out a branch's second target right after it.
                let is_likely = self.graph[successors[0]].frequency > self.graph[successors[1]].frequency;
                let holds =
                    self.condition(if is_likely { test.negated() } else { test }, node.inputs[0], node.inputs[1]);
                let [first, second] =
                    [is_likely, !is_likely].map(|index| self.sole_successor(successors[usize::from(index)]));
                self.builder.ins().brif(holds, first, &[], second, &[]);
            }
            Op::Switch(keys) => {
                let key = self.get(node.inputs[0]);
                let targets: Vec<_> = successors.iter().map(|&block| self.sole_successor(block)).collect();
                self.switch(key, &self.graph.switches[keys as usize], &targets);
            }
            Op::Return => {
                let result: Vec<_> = node.inputs.iter().map(|&result| self.get_bits(result)).collect();
                self.builder.ins().return_(&result);
            }
            Op::Exit(reason) => {
                let exit = self.exit_block(node.state.expect("an exit has a state"), Some(reason));
                self.jump(exit, &[]);
            }
            _ => _ = self.builder.ins().trap(TrapCode::unwrap_user(1)),
        }
    }
}
