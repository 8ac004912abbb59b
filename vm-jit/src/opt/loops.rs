//! What the loop passes share: the way into a loop, what is invariant in it, and its counter.

use crate::ir::*;
use cranelift_codegen::entity::EntitySet;
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};
use vm_core::profile::Surprises;

pub struct LoopView<'a> {
    pub cfg: &'a Cfg,
    pub header: BlockId,
    pub preheader: BlockId,
    pub blocks: &'a [BlockId],
    /// The values that are defined in the loop.
    pub variant: EntitySet<Value>,
    entry_state: Option<StateId>,
}

/// An int phi that changes by the same step each turn, and a test of it that every turn passes.
#[derive(Clone, Copy)]
pub struct Counter {
    pub phi: Value,
    pub start: Value,
    /// Invariant. If it is not a constant, the test suggests that it is positive.
    pub step: Value,
    pub counts_up: bool,
    /// The loop goes on while `phi + lead` is on this side of `limit`.
    pub lead: i64,
    pub limit: Value,
    pub includes_limit: bool,
    /// The branch or guard, and its block.
    pub test: (Value, BlockId),
}

impl<'a> LoopView<'a> {
    pub fn new(graph: &Graph, cfg: &'a Cfg, id: LoopId) -> LoopView<'a> {
        let (header, blocks) = (cfg.loops[id].header, &cfg.loops[id].blocks);
        let preheader = graph[header].predecessors[0];
        let mut variant = EntitySet::new();
        blocks
            .iter()
            .flat_map(|&block| graph[block].phis.iter().chain(&graph[block].nodes))
            .for_each(|&value| _ = variant.insert(value));
        let entry_state = graph[preheader]
            .nodes
            .iter()
            .rev()
            .find(|&&node| graph[node].op == Op::LoopEntry)
            .and_then(|&node| graph[node].state);
        LoopView { cfg, header, preheader, blocks, variant, entry_state }
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        !self.variant.contains(value)
    }

    /// Whether every turn that comes round again goes through `block`.
    pub fn always_runs(&self, graph: &Graph, block: BlockId) -> bool {
        graph[self.header].predecessors[1..].iter().all(|&latch| self.cfg.dominates(block, latch))
    }

    /// Turns for each time that the loop is entered.
    pub fn trips(&self, graph: &Graph) -> f32 {
        graph[self.header].frequency / graph[self.preheader].frequency.max(f32::MIN_POSITIVE)
    }

    /// The state and reason for a guard in front of the loop, unless such a one has failed before.
    pub fn bet(&self, graph: &Graph, surprise: Surprises) -> Option<(StateId, Reason)> {
        let state = self.entry_state.filter(|_| graph.may_bet)?;
        let FrameState { method, bci, .. } = graph.frames[graph.states[state].frame];
        (!method.profile().surprises_at(bci).contains(surprise)).then_some((state, Reason { method, bci, surprise }))
    }

    /// Computes something in front of the loop.
    pub fn prepare(&self, graph: &mut Graph, op: Op, kind: Kind, inputs: &[Value]) -> Value {
        graph.insert_before_end(self.preheader, Node::new(op, kind, inputs))
    }

    pub fn binary(&self, graph: &mut Graph, op: BinaryOp, left: Value, right: Value) -> Value {
        self.prepare(graph, Op::Binary(op), graph.kind(left), &[left, right])
    }

    /// An invariant int plus a constant, as a long.
    pub fn widened(&self, graph: &mut Graph, value: Value, addend: i64) -> Value {
        let (wide, addend) =
            (self.prepare(graph, Op::Convert(BasicType::Long), Kind::Long, &[value]), graph.long(addend));
        self.binary(graph, BinaryOp::Add, wide, addend)
    }

    pub fn counter(&self, graph: &Graph) -> Option<Counter> {
        let blocks = self.blocks.iter().copied().filter(|&block| self.always_runs(graph, block));
        let mut nodes = blocks.flat_map(|block| graph[block].nodes.iter().map(move |&node| (node, block)));
        nodes.find_map(|(value, block)| {
            let test = match graph[value].op {
                Op::Guard(test, _) => test,
                Op::Branch(test) => {
                    match graph[block].successors.iter().map(|next| self.blocks.contains(next)).collect::<Vec<_>>()[..]
                    {
                        [true, false] => test,
                        [false, true] => test.negated(),
                        _ => return None,
                    }
                }
                _ => return None,
            };
            let (left, right) = (graph[value].inputs[0], graph[value].inputs[1]);
            let counter = |test, tested, limit| self.counter_tested_by(graph, test, tested, limit, (value, block));
            counter(test, left, right).or_else(|| counter(test.swapped(), right, left))
        })
    }

    fn counter_tested_by(
        &self,
        graph: &Graph,
        test: Test,
        tested: Value,
        limit: Value,
        place: (Value, BlockId),
    ) -> Option<Counter> {
        let Relation::Signed(condition @ (Condition::Lt | Condition::Le | Condition::Gt | Condition::Ge)) = test.0
        else {
            return None;
        };
        let (Some(phi), lead) = graph.as_sum(tested) else { return None };
        let limit = graph.origin(limit);
        (graph[self.header].phis.contains(&phi) && graph.kind(phi) == Kind::Int && self.is_invariant(limit))
            .then_some(())?;
        let (start, next) = (graph[phi].inputs[0], graph.origin(graph[phi].inputs[1]));
        (graph[next].op == Op::Binary(BinaryOp::Add)
            && graph[phi].inputs[1..].iter().all(|&input| graph.origin(input) == next))
        .then_some(())?;
        let position = graph[next].inputs.iter().position(|&input| graph.origin(input) == phi)?;
        let (step, counts_up) =
            (graph.origin(graph[next].inputs[1 - position]), matches!(condition, Condition::Lt | Condition::Le));
        let goes_that_way = graph
            .integer(step)
            .map_or(counts_up && self.is_invariant(step), |step| step != 0 && (step > 0) == counts_up);
        let includes_limit = matches!(condition, Condition::Le | Condition::Ge);
        goes_that_way.then_some(Counter { phi, start, step, counts_up, lead, limit, includes_limit, test: place })
    }
}
