//! Makes the polls of short loops cheaper. It runs once the other passes no longer look for a poll in a loop's header.
//!
//! - A loop needs none if a few turns are all that it can take, and its inner loops poll or are as short.
//! - Nor does an innermost loop that steps through an array, as those do whose range checks are gone.
//! - The poll of a loop that seldom comes round moves to the back edges, where the first turn does not pay for it.

use super::loops::LoopView;
use crate::ir::*;
use cranelift_codegen::entity::SecondaryMap;
use std::ops::RangeInclusive;

/// Turns of a loop, times those of the unpolled loops inside it, that may go without a poll.
const MAX_UNPOLLED_TURNS: i64 = 256;
/// A counter with a larger step could wrap round and stay within an array.
const MAX_STEP: i64 = 1 << 16;
const MAX_TRIPS_TO_MOVE: f32 = 3.0;
const MAX_BACK_EDGES: usize = 3;

pub fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let (mut inner_turns, mut has_changed) = (SecondaryMap::<LoopId, i64>::with_default(1), false);
    for id in cfg.loops.keys() {
        let header = cfg.loops[id].header;
        let poll = graph[header].nodes.iter().position(|&node| graph[node].op == Op::Poll);
        let turns = most_turns(graph, header).map_or(i64::MAX, |turns| turns.saturating_mul(inner_turns[id]));
        let mut nodes = cfg.loops[id].blocks.iter().flat_map(|&block| &graph[block].nodes);
        let is_short = turns <= MAX_UNPOLLED_TURNS && !nodes.any(|&node| works_on_whole_arrays(graph[node].op));
        match poll {
            Some(position) if is_short || steps_through_array(graph, &LoopView::new(graph, &cfg, id)) => {
                _ = graph.blocks[header].nodes.remove(position)
            }
            Some(position) => {
                has_changed |= move_to_back_edges(graph, header, position);
                continue;
            }
            None => {}
        }
        has_changed |= poll.is_some();
        cfg.loops_around(header).skip(1).for_each(|outer| inner_turns[outer] = inner_turns[outer].max(turns));
    }
    has_changed
}

/// Such a node can take long, or use up the reserve from which compiled code allocates until its next poll.
fn works_on_whole_arrays(op: Op) -> bool {
    matches!(op, Op::NewArray(..) | Op::VectorLoop(_) | Op::Leaf(_)) && !op.is_pure()
}

/// Whether `phi` is one of the header's, and every turn moves it the same way by a small constant.
fn counts(graph: &Graph, header: BlockId, phi: Value) -> bool {
    let steps = || graph[phi].inputs[1..].iter().map(|&next| graph.as_sum(next));
    let all_within =
        |range: RangeInclusive<i64>| steps().all(|(base, step)| base == Some(phi) && range.contains(&step));
    graph[header].phis.contains(&phi) && (all_within(1..=MAX_STEP) || all_within(-MAX_STEP..=-1))
}

fn most_turns(graph: &Graph, header: BlockId) -> Option<i64> {
    let counters = graph[header].phis.iter().filter(|&&phi| counts(graph, header, phi));
    counters.filter_map(|&phi| graph[phi].stamp.bounds).map(|(low, high)| i64::from(high) - i64::from(low) + 1).min()
}

fn steps_through_array(graph: &Graph, view: &LoopView) -> bool {
    let is_counted_index = |index: Value| graph.as_sum(index).0.is_some_and(|phi| counts(graph, view.header, phi));
    let each_turn = view.blocks.iter().filter(|&&block| view.always_runs(graph, block));
    let mut nodes = each_turn.flat_map(|&block| &graph[block].nodes).map(|&node| &graph[node]);
    view.is_innermost
        && !view.nodes(graph).any(|node| graph[node].op.is_slow())
        && nodes.any(|node| {
            matches!(node.op, Op::Load(Place::Element(_), _) | Op::Store(Place::Element(_), _))
                && is_counted_index(node.inputs[1])
        })
}

fn move_to_back_edges(graph: &mut Graph, header: BlockId, position: usize) -> bool {
    let Block { phis, predecessors, frequency, .. } = graph[header].clone();
    let seldom_turns = frequency < graph[predecessors[0]].frequency * MAX_TRIPS_TO_MOVE;
    if position != 0 || !seldom_turns || predecessors.len() > 1 + MAX_BACK_EDGES {
        return false;
    }
    let poll = graph.blocks[header].nodes.remove(0);
    for (edge, &latch) in predecessors.iter().enumerate().skip(1) {
        let arriving: Vec<Value> = phis.iter().map(|&phi| graph[phi].inputs[edge]).collect();
        let rename = |value: Value| phis.iter().position(|&phi| phi == value).map_or(value, |at| arriving[at]);
        let copy = graph.duplicate(poll);
        StateCopier::default().rewrite(graph, copy, rename);
        let nodes = &mut graph.blocks[latch].nodes;
        nodes.insert(nodes.len() - 1, copy);
    }
    true
}
