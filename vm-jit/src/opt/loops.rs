//! What the loop passes share: the way into a loop, what is invariant in it, and its counter.

use crate::ir::*;
use cranelift_codegen::entity::EntitySet;
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};
use vm_core::profile::Surprises;

/// A loop is hot if it runs this share as often as the hottest block.
const HOT_SHARE: f32 = 0.02;
/// Each change to a loop's shape takes a look at the whole graph, so their number and its size are bounded.
const MAX_TRANSFORMED_LOOPS: usize = 8;
const MAX_TRANSFORMED_GRAPH: usize = 4000;

/// Offers `transform` the hot loops, hottest first, and tells whether it changed the shape of any.
pub fn transform_hot_loops(graph: &mut Graph, mut transform: impl FnMut(&mut Graph, &LoopView) -> bool) -> bool {
    let mut cfg = Cfg::new(graph);
    let hottest = cfg.order.iter().map(|&block| graph[block].frequency).fold(0.0, f32::max);
    let headers = cfg.loops.values().map(|it| it.header);
    let mut headers: Vec<BlockId> = headers.filter(|&header| graph[header].frequency >= hottest * HOT_SHARE).collect();
    headers.sort_by(|&first, &second| graph[second].frequency.total_cmp(&graph[first].frequency));
    let changed = headers.into_iter().filter(|&header| {
        let id = cfg.loop_headed_by(header).filter(|_| graph.size() <= MAX_TRANSFORMED_GRAPH);
        let has_changed = id.is_some_and(|id| transform(graph, &LoopView::new(graph, &cfg, id)));
        if has_changed {
            cfg = Cfg::new(graph);
        }
        has_changed
    });
    changed.take(MAX_TRANSFORMED_LOOPS).count() > 0
}

/// The state and the reason for a guard in front of a loop.
pub type Bet = (StateId, Reason);

pub struct LoopView<'a> {
    pub cfg: &'a Cfg,
    pub header: BlockId,
    pub preheader: BlockId,
    pub blocks: &'a [BlockId],
    pub is_innermost: bool,
    id: LoopId,
    /// The values that are defined in the loop.
    pub variant: EntitySet<Value>,
    entry_state: Option<StateId>,
}

/// An int or long phi that changes by the same step each turn, and a test of it that every turn passes.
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
        LoopView { cfg, header, preheader, blocks, is_innermost: cfg.loops[id].is_innermost, id, variant, entry_state }
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.cfg.loops_around(block).any(|id| id == self.id)
    }

    pub fn nodes(&self, graph: &Graph) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|&block| &graph[block].nodes).copied()
    }

    /// The nodes that make code.
    pub fn size(&self, graph: &Graph) -> usize {
        self.nodes(graph).filter(|&node| !graph[node].op.is_note() && graph[node].op != Op::Goto).count().max(1)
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

    pub fn set_trips(&self, graph: &mut Graph, trips: f32) {
        let share = trips / self.trips(graph).max(1.0);
        self.blocks.iter().for_each(|&block| graph.blocks[block].frequency *= share);
    }

    /// Guards in front of the loop that a test holds.
    pub fn require(&self, graph: &mut Graph, (state, reason): Bet, test: Test, left: Value, right: Value) {
        if graph.decide(test, left, right) != Some(true) {
            let guard = Node::new(Op::Guard(test, reason), None, &[left, right]);
            graph.insert_before_end(self.preheader, guard.with_state(state));
        }
    }

    /// `None` if such a bet has been lost before.
    pub fn bet(&self, graph: &Graph, surprise: Surprises) -> Option<Bet> {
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

    /// Makes `test`, which is the counter's or a copy of it, a constant one that the next pass removes.
    pub fn settle_test(&self, graph: &mut Graph, counter: Counter, test: Value, goes_on: bool) {
        let is_guard = matches!(graph[test].op, Op::Guard(..));
        let stays_if_it_holds = is_guard || self.contains(graph[counter.test.1].successors[0]);
        let inputs = [graph.int(1), graph.int((goes_on == stays_if_it_holds).into())];
        graph.nodes[test].inputs[..2].copy_from_slice(&inputs);
        if let Op::Guard(test, _) | Op::Branch(test) = &mut graph.nodes[test].op {
            *test = Test::EQUAL;
        }
    }

    /// What each turn adds to an integer phi of the header, if that is invariant.
    pub fn step_of(&self, graph: &Graph, phi: Value) -> Option<Value> {
        let next = graph.origin(graph[phi].inputs[1]);
        (graph[next].op == Op::Binary(BinaryOp::Add) && matches!(graph.kind(phi), Kind::Int | Kind::Long))
            .then_some(())?;
        graph[phi].inputs[1..].iter().all(|&input| graph.origin(input) == next).then_some(())?;
        let position = graph[next].inputs.iter().position(|&input| graph.origin(input) == phi)?;
        Some(graph.origin(graph[next].inputs[1 - position])).filter(|&step| self.is_invariant(step))
    }

    pub fn counter(&self, graph: &Graph) -> Option<Counter> {
        let blocks = self.blocks.iter().copied().filter(|&block| self.always_runs(graph, block));
        let mut nodes = blocks.flat_map(|block| graph[block].nodes.iter().map(move |&node| (node, block)));
        nodes.find_map(|(value, block)| {
            let test = match graph[value].op {
                Op::Guard(test, _) => test,
                Op::Branch(test) => {
                    match graph[block].successors.iter().map(|&next| self.contains(next)).collect::<Vec<_>>()[..] {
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
        (graph[self.header].phis.contains(&phi) && self.is_invariant(limit)).then_some(())?;
        let (start, step) = (graph[phi].inputs[0], self.step_of(graph, phi)?);
        let counts_up = matches!(condition, Condition::Lt | Condition::Le);
        let goes_that_way = graph.integer(step).map_or(counts_up, |step| step != 0 && (step > 0) == counts_up);
        let includes_limit = matches!(condition, Condition::Le | Condition::Ge);
        goes_that_way.then_some(Counter { phi, start, step, counts_up, lead, limit, includes_limit, test: place })
    }
}
