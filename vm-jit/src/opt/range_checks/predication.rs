//! Replaces the range checks of a counted loop by checks of the first and the last index, in front of the loop.
//!
//! An index that is linear in the counter is in range throughout if it is at both ends. The ends are computed in
//! longs, which cannot wrap.

use super::note_bounds;
use crate::ir::*;
use crate::opt::loops::{Bet, Counter, LoopView};
use std::collections::BTreeMap;
use vm_classfile::{BinaryOp, Condition, Kind};
use vm_core::profile::Surprises;

const MAX_INDEX_DEPTH: u32 = 4;

pub struct Predication<'a> {
    pub view: &'a LoopView<'a>,
    pub counter: Counter,
    pub bet: Bet,
}

/// Checks that differ only in a constant: whether the counter's test precedes them, the rest of the index, the length.
type Family = (bool, Value, Value);

impl Predication<'_> {
    /// Tells whether it removed any check.
    pub fn run(&self, graph: &mut Graph) -> bool {
        let mut families = BTreeMap::<Family, (i64, i64)>::new();
        let mut removed = Vec::new();
        let mut is_tested = false;
        for &block in self.view.blocks.iter().filter(|&&block| self.view.always_runs(graph, block)) {
            for &check in &graph[block].nodes {
                if let Some((base, addend, length)) = self.linear_check(graph, check) {
                    let addends = families.entry((is_tested, base, length)).or_insert((addend, addend));
                    *addends = (addends.0.min(addend), addends.1.max(addend));
                    removed.push(check);
                }
                is_tested |= check == self.counter.test.0;
            }
        }
        if removed.is_empty() {
            return false;
        }
        let ends = self.counter_ends(graph);
        let Counter { phi, start, counts_up, .. } = self.counter;
        let is_index = counts_up && families.iter().any(|(&(_, base, _), addends)| base == phi && addends.0 <= 0);
        note_bounds(graph, self.counter, true);
        if is_index {
            let (zero, (low, high)) = (graph.int(0), graph.bounds(phi));
            self.require(graph, Test::signed(Condition::Ge), start, zero);
            graph.note_bounds(phi, (low.max(0), high));
        }
        families.into_iter().for_each(|(family, addends)| self.check_ends(graph, ends, family, addends));
        removed.into_iter().for_each(|check| graph.nodes[check].pin_in_place_of_check());
        true
    }

    /// The index, as a value plus a constant, and the length of a range check that can go.
    fn linear_check(&self, graph: &Graph, check: Value) -> Option<(Value, i64, Value)> {
        let (base, addend, length) = graph.as_range_check(check).or_else(|| self.as_upper_check(graph, check))?;
        // With an unknown step the last turn is only estimated, which is too coarse for anything but the counter
        // itself.
        let is_exact = graph.integer(self.counter.step).is_some() || (base, addend) == (Some(self.counter.phi), 0);
        let is_linear = self.is_linear(graph, base?, MAX_INDEX_DEPTH, false);
        (is_exact && is_linear && self.view.is_invariant(length)).then_some((base?, addend, length))
    }

    /// A bet that a counter which is not negative stays below something. That is a range check by another name.
    fn as_upper_check(&self, graph: &Graph, check: Value) -> Option<(Option<Value>, i64, Value)> {
        let (Op::Guard(test, _), &[index, limit]) = (graph[check].op, &graph[check].inputs[..]) else { return None };
        let is_upper_check =
            test == Test::signed(Condition::Lt) && index == self.counter.phi && check != self.counter.test.0;
        (is_upper_check && self.counter.counts_up && graph.bounds(index).0 >= 0)
            .then(|| (Some(index), 0, graph.origin(limit)))
    }

    /// Whether `value` is the counter times an invariant plus an invariant.
    fn is_linear(&self, graph: &Graph, value: Value, depth: u32, is_scaled: bool) -> bool {
        let node = graph.source(value);
        let is_invariant = |index: usize| self.view.is_invariant(graph.origin(node.inputs[index]));
        let has_one_linear_input = |is_scaled| {
            (0..2)
                .any(|index| is_invariant(1 - index) && self.is_linear(graph, node.inputs[index], depth - 1, is_scaled))
        };
        match node.op {
            _ if graph.origin(value) == self.counter.phi => true,
            _ if depth == 0 => false,
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) => has_one_linear_input(is_scaled),
            // A scaled sum could pass 64 bits.
            Op::Binary(BinaryOp::Mul) => {
                !is_scaled
                    && (0..2).any(|index| {
                        is_invariant(1 - index) && graph.as_sum(node.inputs[index]).0 == Some(self.counter.phi)
                    })
            }
            Op::Binary(BinaryOp::Shl) => {
                !is_scaled
                    && graph.integer(node.inputs[1]).is_some_and(|shift| (0..24).contains(&shift))
                    && has_one_linear_input(true)
            }
            _ => false,
        }
    }

    /// A linear index, as a long, when the counter is `at`.
    fn evaluate(&self, graph: &mut Graph, index: Value, at: Value) -> Value {
        let index = graph.origin(index);
        match graph[index].op {
            _ if index == self.counter.phi => at,
            Op::Binary(op) if !self.view.is_invariant(index) => {
                let (left, right) = (self.evaluate(graph, graph[index].inputs[0], at), graph[index].inputs[1]);
                let right = if op == BinaryOp::Shl { right } else { self.evaluate(graph, right, at) };
                self.view.binary(graph, op, left, right)
            }
            _ => self.view.widened(graph, index, 0),
        }
    }

    fn require(&self, graph: &mut Graph, test: Test, left: Value, right: Value) {
        self.view.require(graph, self.bet, test, left, right);
    }

    /// The counter's first value, the last one that passes its test, and its step, as longs. It must not wrap.
    fn counter_ends(&self, graph: &mut Graph) -> [Value; 3] {
        let Counter { start, step, counts_up, lead, limit, includes_limit, .. } = self.counter;
        let (view, direction) = (self.view, if counts_up { 1 } else { -1 });
        let (first, stride) = (view.widened(graph, start, 0), view.widened(graph, step, 0));
        let mut last = view.widened(graph, limit, -lead - if includes_limit { 0 } else { direction });
        let (zero, least, greatest) = (graph.long(0), graph.long(i32::MIN.into()), graph.long(i32::MAX.into()));
        self.require(graph, Test::signed(if counts_up { Condition::Gt } else { Condition::Lt }), stride, zero);
        let (after_last, lead) = (view.binary(graph, BinaryOp::Add, last, stride), graph.long(lead));
        let tested = [first, after_last].map(|value| view.binary(graph, BinaryOp::Add, value, lead));
        for value in [after_last, tested[0], tested[1]] {
            let is_far_end = value != tested[0];
            if counts_up || !is_far_end {
                self.require(graph, Test::signed(Condition::Le), value, greatest);
            }
            if !counts_up || !is_far_end {
                self.require(graph, Test::signed(Condition::Ge), value, least);
            }
        }
        if graph.integer(step).is_some_and(|step| step != direction) {
            // Rounds towards the first value. Where no turn passes, it stays on the wrong side of that.
            let (distance, past) = (view.binary(graph, BinaryOp::Sub, last, first), self.is_past());
            let overshoot = view.binary(graph, BinaryOp::Rem, distance, stride);
            let rounded = view.binary(graph, BinaryOp::Sub, last, overshoot);
            last = view.prepare(graph, Op::Select(past), Kind::Long, &[first, last, last, rounded]);
        }
        [first, last, stride]
    }

    /// Holds if its first input comes after its second in the loop's direction.
    fn is_past(&self) -> Test {
        Test::signed(if self.counter.counts_up { Condition::Gt } else { Condition::Lt })
    }

    fn has_failed_once(&self) -> bool {
        let Reason { method, bci, .. } = self.bet.1;
        method.profile().surprises_at(bci).contains(Surprises::FORGIVEN)
    }

    /// The usual case in the fewest instructions. It can fail where the loop is empty, and then gets a second chance.
    fn check_rising_ends(&self, graph: &mut Graph, last: Value, length: Value, (least, greatest): (i64, i64)) {
        let Counter { start, step, lead, limit, includes_limit, .. } = self.counter;
        let (lowest_start, start) = (graph.long(-least), self.view.widened(graph, start, 0));
        self.require(graph, Test::signed(Condition::Ge), start, lowest_start);
        if graph.integer(step) == Some(1) && greatest - lead + i64::from(includes_limit) == 0 {
            return self.require(graph, Test::signed(Condition::Le), limit, length);
        }
        let room = self.view.widened(graph, length, -greatest);
        self.require(graph, Test::signed(Condition::Lt), last, room);
    }

    fn check_ends(
        &self,
        graph: &mut Graph,
        [first, last, stride]: [Value; 3],
        (is_tested, base, length): Family,
        addends: (i64, i64),
    ) {
        let (view, zero, one) = (self.view, graph.long(0), graph.long(1));
        let unless_empty = |graph: &mut Graph, value, otherwise| {
            view.prepare(graph, Op::Select(self.is_past()), Kind::Long, &[first, last, otherwise, value])
        };
        // A check in front of the counter's test also runs in the turn that fails it.
        let end = if is_tested {
            last
        } else {
            let after_last = view.binary(graph, BinaryOp::Add, last, stride);
            unless_empty(graph, after_last, first)
        };
        let is_rising = base == self.counter.phi && self.counter.counts_up;
        if is_rising && is_tested && !self.has_failed_once() {
            return self.check_rising_ends(graph, last, length, addends);
        }
        let (least_length, length) = (graph.bounds(length).0, view.widened(graph, length, 0));
        let length = if least_length < 0 {
            view.prepare(graph, Op::Math(MathOp::Max), Kind::Long, &[length, zero])
        } else {
            length
        };
        let corners = [(first, addends.0), (end, addends.1), (first, addends.1), (end, addends.0)];
        for (corner, (at, addend)) in
            corners.into_iter().enumerate().take(if is_rising || addends.0 == addends.1 { 2 } else { 4 })
        {
            let (index, addend) = (self.evaluate(graph, base, at), graph.long(addend));
            let index = view.binary(graph, BinaryOp::Add, index, addend);
            if is_rising && corner == 0 && graph.bounds(base).0 + addends.0 >= 0 {
                continue;
            }
            let (index, length) = if is_tested {
                (unless_empty(graph, index, zero), unless_empty(graph, length, one))
            } else {
                (index, length)
            };
            self.require(graph, Test::BELOW, index, length);
        }
    }
}
