//! Puts a loop's first turn in front of it where the other turns gain by that:
//!
//! - A variable starts with an old object and gets a new one each turn. Once it has only new ones, they can be removed.
//! - Invariant guards may not be moved, since that bet was lost. The first turn's guards make them redundant.

use super::duplication::Duplicator;
use super::loops::{LoopView, transform_hot_loops};
use crate::ir::*;
use vm_core::profile::Surprises;

const MAX_NODES: usize = 200;
const MIN_TRIPS: f32 = 4.0;

pub fn run(graph: &mut Graph) -> bool {
    transform_hot_loops(graph, |graph, view| {
        let is_worthwhile = view.trips(graph) >= MIN_TRIPS
            && (renews_an_object(graph, view) || keeps_invariant_guard(graph, view))
            && view.size(graph) <= MAX_NODES;
        if is_worthwhile {
            let (mut duplicator, start) = Duplicator::begin(graph, view);
            let (turn, end) = duplicator.add_turn(graph, start, graph[view.preheader].frequency);
            turn.remove_poll(graph, view);
            duplicator.finish(graph, end);
        }
        is_worthwhile
    })
}

fn renews_an_object(graph: &Graph, view: &LoopView) -> bool {
    let is_new = |value: Value| matches!(graph.source(value).op, Op::New(..) | Op::Box(..));
    let is_let_out = |object: Value| {
        let mut nodes = view.nodes(graph).map(|node| &graph[node]);
        nodes.any(|node| match node.op {
            Op::Store(..) => node.inputs.last().is_some_and(|&stored| graph.origin(stored) == object),
            op => op.is_call() && node.inputs.iter().any(|&argument| graph.origin(argument) == object),
        })
    };
    graph[view.header].phis.iter().any(|&phi| {
        let (&first, later) = graph[phi].inputs.split_first().expect("a loop has a way in");
        let is_removable = |&next: &Value| is_new(next) && !is_let_out(graph.origin(next));
        !is_new(first) && later.iter().all(is_removable) && !is_let_out(phi)
    })
}

fn keeps_invariant_guard(graph: &Graph, view: &LoopView) -> bool {
    let blocks = view.blocks.iter().filter(|&&block| view.always_runs(graph, block));
    let mut nodes = blocks.flat_map(|&block| &graph[block].nodes).map(|&node| &graph[node]);
    view.is_innermost
        && view.bet(graph, Surprises::HOISTED_CHECK).is_none()
        && nodes.any(|node| matches!(node.op, Op::Guard(..)) && node.inputs.iter().all(|&it| view.is_invariant(it)))
}
