//! Makes two loops of a small one that keeps testing something invariant, with the test in front to choose one.
//!
//! The tests inside are left for the next pass, which knows their outcome.

use super::duplication::Duplicator;
use super::loops::{LoopView, transform_hot_loops};
use crate::ir::*;

const MAX_NODES: usize = 60;
const MIN_TRIPS: f32 = 4.0;
/// Each way must be taken in this share of the turns. A rarer one is out of the way already.
const MIN_SHARE: f32 = 0.05;

pub fn run(graph: &mut Graph) -> bool {
    transform_hot_loops(graph, |graph, view| unswitch(graph, view).is_some())
}

fn unswitch(graph: &mut Graph, view: &LoopView) -> Option<()> {
    let is_small = view.is_innermost && view.size(graph) <= MAX_NODES && view.trips(graph) >= MIN_TRIPS;
    (is_small && !view.nodes(graph).any(|node| graph[node].op.is_call())).then_some(())?;
    let (entries, turns) = (graph[view.preheader].frequency, graph[view.header].frequency);
    let is_worthwhile = |&&block: &&BlockId| {
        let end = &graph[graph.terminator(block)];
        matches!(end.op, Op::Branch(_))
            && end.inputs.iter().all(|&input| view.is_invariant(input))
            && graph[block]
                .successors
                .iter()
                .all(|&way| view.contains(way) && graph[way].frequency >= turns * MIN_SHARE)
    };
    let branch = graph[graph.terminator(*view.blocks.iter().find(is_worthwhile)?)].clone();

    let (mut duplicator, start) = Duplicator::begin(graph, view);
    let [holds, fails] = start.fork(graph, branch, [entries / 2.0; 2]);
    duplicator.mark_entry(graph, &holds);
    let header = duplicator.join(graph, [holds], turns / 2.0);
    let (_, end) = duplicator.add_turn(graph, header.clone(), turns / 2.0);
    end.jump(graph, &header);
    view.set_trips(graph, view.trips(graph) / 2.0);
    duplicator.finish(graph, fails);
    Some(())
}
