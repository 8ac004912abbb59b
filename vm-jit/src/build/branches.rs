//! Branches and switches: which ways are left out, and how often the others run.

use super::path::Path;
use super::{Builder, Ended};
use crate::ir::*;
use crate::tuning::{PRUNE_AFTER, UNPROFILED_TRIPS};
use vm_classfile::{Bci, BinaryOp, Kind, Switch};
use vm_core::profile::{Site, Surprises};
use vm_core::thread::Tier;

impl Builder<'_> {
    pub(super) fn sites(&self) -> &'static [Site] {
        if self.task.tier == Tier::Optimizing { self.method().profile().sites_at(self.scope().bci) } else { &[] }
    }

    /// Whether a way out of the instruction may be left out, given its count and that of all ways.
    fn is_never_taken(&self, count: u32, total: u32) -> bool {
        count == 0 && total >= PRUNE_AFTER && self.task.prunes_branches && self.may_bet(Surprises::BRANCH)
    }

    /// How often the loop header at hand runs, by the counts of the first branch or switch after it.
    pub(super) fn profiled_turns(&self) -> Option<f32> {
        let scope = Some(self.scope()).filter(|_| self.task.tier == Tier::Optimizing)?;
        let (blocks, code) = (&scope.plan.flow.blocks, scope.plan.code);
        let straight_on = |block: &usize| blocks[*block].successors.first().map(|&next| next as usize);
        let run = std::iter::successors(Some(scope.plan.steps[scope.step].block), straight_on).take(8);
        let fork = run.map(|block| &blocks[block]).find(|block| block.successors.len() > 1)?;
        let (bci, _) = code.instructions_in(fork.start, fork.end).last()?;
        let counts = scope.method.profile().sites_at(bci).iter().flat_map(|site| &site.counts);
        Some(counts.map(|count| count.get() as f32).sum::<f32>() * scope.frequency_per_count).filter(|&it| it > 0.0)
    }

    /// The frequency of a way out of the instruction. Counts are trusted inside loops, whose trips nothing else tells.
    fn frequency_of(&self, count: u32, total: u32, ways: usize) -> f32 {
        match total {
            0 => self.frequency() / ways as f32,
            _ if self.scope().headers.is_empty() => self.frequency() * (count as f32 + 0.1) / total as f32,
            _ => (count as f32 + 0.1) * self.scope().frequency_per_count,
        }
    }

    /// A conditional branch whose operands take `popped` slots.
    pub(super) fn branch(&mut self, test: Test, left: Value, right: Value, popped: usize, target: Bci) -> Ended {
        let (test, left, right) = self.graph.simplest_test(test, left, right);
        let left = self.low_bits_for_zero_test(test, left, right).unwrap_or(left);
        let [not_taken, taken] =
            self.sites().first().map_or([0, 0], |site| site.counts.each_ref().map(|count| count.get()));
        let total = taken.saturating_add(not_taken);

        let ways = [(test, target, taken), (test.negated(), self.scope().next, not_taken)];
        if self.graph.decide(test, left, right).is_none()
            && let Some(unused) = ways.iter().position(|&(_, _, count)| self.is_never_taken(count, total))
        {
            let (test, target, _) = ways[1 - unused];
            let Ok(_) = self.guard((test, left, right), Surprises::BRANCH, self.implied_stamp(test, left, right))
            else {
                return Ended;
            };
            self.drop_slots(popped);
            return self.jump(target);
        }
        let frequencies = ways.map(|(_, target, count)| match total {
            0 if self.leaves_loop(target) => self.frequency() / UNPROFILED_TRIPS,
            0 if ways.iter().any(|&(_, other, _)| self.leaves_loop(other)) => self.frequency(),
            _ => self.frequency_of(count, total, 2),
        });
        self.drop_slots(popped);
        let paths = self.fork(test, left, right, 0.5);
        let is_real = paths.iter().all(Option::is_some);
        for ((path, (test, target, _)), frequency) in paths.into_iter().zip(ways).zip(frequencies) {
            self.follow(path, |builder| {
                if is_real {
                    builder.graph.blocks[builder.path.block].frequency = frequency;
                    builder.hottest = builder.hottest.max(frequency);
                    builder
                        .implied_stamp(test, left, right)
                        .inspect(|&(object, stamp)| _ = builder.refine(object, stamp));
                }
                Err(builder.jump(target))
            });
        }
        Ended
    }

    /// Whether a remainder by a power of two is zero does not depend on the sign.
    fn low_bits_for_zero_test(&mut self, test: Test, left: Value, right: Value) -> Option<Value> {
        let Node { op: Op::Binary(BinaryOp::Rem), inputs, .. } = self.graph.source(left).clone() else { return None };
        let divisor = self.graph.integer(inputs[1]).filter(|&divisor| divisor > 0 && divisor.count_ones() == 1)?;
        (matches!(test, Test::EQUAL | Test::NOT_EQUAL) && self.graph.integer(right) == Some(0)).then_some(())?;
        let mask = self.graph.constant(self.graph.kind(left), divisor as u64 - 1);
        Some(self.binary(BinaryOp::And, inputs[0], mask))
    }

    /// Guesses, for code without a profile, that a loop's first branch forwards past its body is its exit.
    fn leaves_loop(&self, target: Bci) -> bool {
        let (flow, scope) = (&self.scope().plan.flow, self.scope());
        let before_target = &flow.blocks[flow.block_at(target).saturating_sub(1)];
        target > scope.next
            && before_target.successors.iter().any(|&header| flow.blocks[header as usize].start <= scope.bci)
    }

    /// What it says about an object that a test holds.
    fn implied_stamp(&self, test: Test, left: Value, right: Value) -> Option<(Value, Stamp)> {
        let source = self.graph.source(left);
        let object_of = |class: Value| {
            Some(self.graph.source(class))
                .filter(|node| node.op == Op::ClassOf)
                .map(|node| self.refined(node.inputs[0]))
        };
        match (test, source.op) {
            (Test::NOT_EQUAL, Op::IsSubtype) if self.graph.bits(right) == Some(0) => {
                Some((object_of(source.inputs[0])?, Stamp::of(self.graph.known_class(source.inputs[1])?).non_null()))
            }
            (Test::EQUAL, Op::ClassOf) => Some((object_of(left)?, Stamp::exactly(self.graph.known_class(right)?))),
            (Test::NOT_EQUAL, _) if source.kind == Some(Kind::Reference) && self.graph.bits(right) == Some(0) => {
                Some((self.refined(left), Stamp::default().non_null()))
            }
            _ => None,
        }
    }

    pub(super) fn switch(&mut self, switch: Switch) -> Ended {
        let key = self.peek(1);
        if let Some(known) = self.graph.integer(key) {
            self.drop_slots(1);
            return self.jump(
                switch.cases().find(|&(case, _)| i64::from(case) == known).map_or(switch.default, |(_, target)| target),
            );
        }
        let count_of = |case: usize| self.sites().get(case).map_or(0, |site| site.counts[0].get());
        let mut ways = std::collections::BTreeMap::<Bci, u32>::new();
        for (case, target) in switch.cases().map(|(_, target)| target).chain([switch.default]).enumerate() {
            let count = ways.entry(target).or_default();
            *count = count.saturating_add(count_of(case));
        }
        let total = ways.values().fold(0u32, |sum, &count| sum.saturating_add(count));
        // Cases that never ran share one exit. Many would be found one by one, so after a first miss all are compiled.
        let way_of = |target: Bci| Some(target).filter(|target| !self.is_never_taken(ways[target], total));
        let default = way_of(switch.default);
        let mut targets: Vec<Option<Bci>> =
            ways.keys().map(|&target| way_of(target)).filter(|&way| way != default).collect();
        targets.sort_unstable();
        targets.dedup();
        let keys = switch
            .cases()
            .filter_map(|(case, target)| Some((case, targets.binary_search(&way_of(target)).ok()? as u32)))
            .collect();
        targets.push(default);
        self.graph.switches.push(keys);

        self.end_block(Node::new(Op::Switch(self.graph.switches.len() as u32 - 1), None, &[key]));
        let frequency = |builder: &Self, way: Option<Bci>| {
            way.map_or(0.0, |target| builder.frequency_of(ways[&target], total, targets.len()))
        };
        let paths: Vec<Path> = targets.iter().map(|&way| self.successor(frequency(self, way))).collect();
        for (path, way) in paths.into_iter().zip(targets) {
            self.path = path;
            match way {
                Some(target) => {
                    self.drop_slots(1);
                    self.jump(target)
                }
                None => self.exit(Surprises::BRANCH),
            };
        }
        Ended
    }
}
