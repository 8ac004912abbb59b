//! Which values are needed where, states included.

use crate::ir::{BlockId, Cfg, Graph, LoopId, Op, Value};
use cranelift_codegen::entity::SecondaryMap;
use rustc_hash::FxHashSet;

/// A loop whose calls run this often for each turn keeps nothing in registers from one turn to the next.
const FREQUENT_CALL_SHARE: f32 = 0.5;
/// A use that runs less often than this for each turn earns its value no register.
const RARE_USE_SHARE: f32 = 0.05;

pub struct Liveness {
    /// Sorted, and without the block's own phis.
    live_in: SecondaryMap<BlockId, Vec<Value>>,
    /// The values that are worth a register throughout each loop.
    residents: SecondaryMap<LoopId, FxHashSet<Value>>,
}

/// What a node needs in a register or a home. The runtime finds a state's constants by itself.
fn needs(graph: &Graph, node: Value) -> impl Iterator<Item = Value> {
    let inputs = graph[node].inputs.iter().copied().filter(|&input| !matches!(graph[input].op, Op::Constant(_)));
    let in_state = graph[node].state.into_iter().flat_map(|state| graph.state_values(state));
    inputs.chain(in_state.filter(|&value| !graph[value].op.is_constant()))
}

/// What a block passes to the phis of its successor.
fn passed_on(graph: &Graph, block: BlockId) -> impl Iterator<Item = Value> {
    graph[block].successors.iter().flat_map(move |&next| {
        let position = graph.position_among_predecessors(block, next);
        graph[next]
            .phis
            .iter()
            .map(move |&phi| graph[phi].inputs[position])
            .filter(|&input| !matches!(graph[input].op, Op::Constant(_)))
    })
}

impl Liveness {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Liveness {
        let mut defined_in = SecondaryMap::<Value, Option<BlockId>>::new();
        let mut last_used_in = SecondaryMap::<Value, Option<BlockId>>::new();
        let mut uses = Vec::new();
        for &block in &cfg.order {
            graph[block].phis.iter().chain(&graph[block].nodes).for_each(|&value| defined_in[value] = Some(block));
            let needed = graph[block].nodes.iter().flat_map(|&node| needs(graph, node)).chain(passed_on(graph, block));
            uses.extend(
                needed.filter(|&value| last_used_in[value].replace(block) != Some(block)).map(|value| (value, block)),
            );
        }
        uses.sort_unstable();
        let mut live_in = SecondaryMap::<BlockId, Vec<Value>>::new();
        let mut pending = Vec::new();
        for (value, block) in uses {
            pending.push(block);
            while let Some(block) = pending.pop() {
                if defined_in[value] != Some(block) && live_in[block].last() != Some(&value) {
                    live_in[block].push(value);
                    pending.extend(&graph[block].predecessors);
                }
            }
        }
        let mut residents = SecondaryMap::new();
        cfg.loops.keys().for_each(|id| residents[id] = find_residents(graph, cfg, id));
        Liveness { live_in, residents }
    }

    pub fn live_in(&self, block: BlockId) -> &[Value] {
        &self.live_in[block]
    }

    pub fn is_resident(&self, id: LoopId, value: Value) -> bool {
        self.residents[id].contains(&value)
    }

    /// Each value that ends in the block, with the position of the last node that needs or makes it; last first.
    pub fn dying_in(&self, graph: &Graph, block: BlockId) -> Vec<(usize, Value)> {
        let live_out = graph[block].successors.iter().flat_map(|&next| self.live_in(next)).copied();
        let mut live: FxHashSet<Value> = live_out.chain(passed_on(graph, block)).collect();
        let mut dying = Vec::new();
        for (position, &node) in graph[block].nodes.iter().enumerate().rev() {
            let touched = graph[node].kind.map(|_| node).into_iter().chain(needs(graph, node));
            dying.extend(touched.filter(|&value| live.insert(value)).map(|value| (position, value)));
        }
        dying
    }
}

fn find_residents(graph: &Graph, cfg: &Cfg, id: LoopId) -> FxHashSet<Value> {
    let (blocks, turns) = (&cfg.loops[id].blocks, graph[cfg.loops[id].header].frequency);
    let nodes_of = |block: BlockId| graph[block].nodes.iter().map(|&node| &graph[node]);
    let calls: f32 = blocks
        .iter()
        .filter(|&&block| nodes_of(block).any(|node| node.op.is_call() || matches!(node.op, Op::Leaf(_))))
        .map(|&block| graph[block].frequency)
        .sum();
    let is_own_and_frequent =
        |&&block: &&BlockId| cfg.innermost_loop(block) == Some(id) && graph[block].frequency >= turns * RARE_USE_SHARE;
    let used = blocks
        .iter()
        .filter(is_own_and_frequent)
        .flat_map(|&block| nodes_of(block))
        .flat_map(|node| node.inputs.iter().copied());
    if calls > turns * FREQUENT_CALL_SHARE { FxHashSet::default() } else { used.collect() }
}
