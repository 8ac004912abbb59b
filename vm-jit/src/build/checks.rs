//! Guards, and the checks that instructions make.

use super::{Builder, Ended, Flow};
use crate::ir::*;
use crate::runtime::Helper;
use vm_classfile::Kind;
use vm_core::profile::Surprises;

/// How often a check that has failed before is taken to fail.
const FAILURE_PROBABILITY: f32 = 0.01;

/// A test, with its two inputs.
pub(super) type Comparison = (Test, Value, Value);

impl Builder<'_> {
    pub(super) fn reason(&self, surprise: Surprises) -> Reason {
        Reason { method: self.method(), bci: self.scope().bci, surprise }
    }

    pub(super) fn has_seen(&self, surprise: Surprises) -> bool {
        self.method().profile().surprises_at(self.scope().bci).intersects(surprise)
    }

    /// Whether the code may leave `surprise` at the current instruction to the interpreter.
    pub(super) fn is_unsurprised(&self, surprise: Surprises) -> bool {
        !self.task.is_cautious && !self.has_seen(surprise)
    }

    /// Whether the code may rely on the profile of the current instruction.
    pub(super) fn may_bet(&self, surprise: Surprises) -> bool {
        self.speculates() && !self.has_seen(surprise)
    }

    /// Ends the path by handing over to the interpreter.
    pub(super) fn exit(&mut self, surprise: Surprises) -> Ended {
        let state = self.checkpoint();
        self.graph.blocks[self.path.block].frequency *= f32::from(self.graph[self.path.block].predecessors.len() != 1);
        self.end_block(Node::new(Op::Exit(self.reason(surprise)), None, &[]).with_state(state))
    }

    /// Goes on only if the comparison holds. Returns the checked copy of `subject`, which then has the given stamp.
    pub(super) fn guard(
        &mut self,
        (test, left, right): Comparison,
        surprise: Surprises,
        subject: Option<(Value, Stamp)>,
    ) -> Flow<Value> {
        let mut node = Node::new(Op::Guard(test, self.reason(surprise)), None, &[left, right]);
        match self.graph.fold_test(&mut node) {
            Some(true) => return Ok(subject.map_or(left, |(value, _)| value)),
            Some(false) => return Err(self.exit(surprise)),
            None => {}
        }
        if let Some((value, stamp)) = subject {
            node.inputs.push(value);
            (node.kind, node.stamp) = (self.graph[value].kind, self.graph[value].stamp.and(stamp));
        }
        let state = self.checkpoint();
        let checked = self.emit(node.with_state(state));
        Ok(self.learn(checked))
    }

    /// One of the current instruction's checks. Once it has failed, the throwing is compiled too.
    pub(super) fn check(
        &mut self,
        comparison: Comparison,
        (subject, stamp): (Value, Stamp),
        thrower: Helper,
        details: &[Value],
    ) -> Flow<Value> {
        if self.is_unsurprised(Surprises::FAILED_CHECK) {
            return self.guard(comparison, Surprises::FAILED_CHECK, Some((subject, stamp)));
        }
        let [passes, fails] = self.fork(comparison.0, comparison.1, comparison.2, 1.0 - FAILURE_PROBABILITY);
        let can_fail = fails.is_some();
        self.follow(fails, |builder| Err(builder.throw_new(thrower, details)));
        self.path = passes.ok_or(Ended)?;
        Ok(if can_fail { self.refine(subject, stamp) } else { subject })
    }

    pub(super) fn is_not_null(&mut self, object: Value) -> Comparison {
        (Test::NOT_EQUAL, object, self.graph.null())
    }

    pub(super) fn is_true(&mut self, value: Value) -> Comparison {
        (Test::NOT_EQUAL, value, self.graph.constant(self.graph.kind(value), 0))
    }

    pub(super) fn null_check(&mut self, object: Value) -> Flow<Value> {
        let comparison = self.is_not_null(object);
        self.check(comparison, (object, Stamp::default().non_null()), Helper::ThrowNullPointer, &[])
    }

    pub(super) fn guard_non_null(&mut self, object: Value, surprise: Surprises) -> Flow<Value> {
        let comparison = self.is_not_null(object);
        self.guard(comparison, surprise, Some((object, Stamp::default().non_null())))
    }

    pub(super) fn class_of(&mut self, object: Value) -> Value {
        self.pure(Op::ClassOf, Kind::Int, &[object])
    }

    pub(super) fn has_class(&mut self, object: Value, class: vm_core::ClassRef) -> Comparison {
        (Test::EQUAL, self.class_of(object), self.graph.class(class))
    }

    /// Bets that a non-null object is of exactly `class`.
    pub(super) fn guard_class(&mut self, object: Value, class: vm_core::ClassRef) -> Flow<Value> {
        let comparison = self.has_class(object, class);
        self.guard(comparison, Surprises::CLASS, Some((object, Stamp::exactly(class))))
    }
}
