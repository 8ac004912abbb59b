//! Removes what only the passes need: checked copies, loop entries, and the stack check of a method that calls nothing.
//! No node may move afterwards.

use crate::ir::{Graph, Op, Replacements};

pub fn run(graph: &mut Graph) {
    let mut replacements = Replacements::default();
    let placed: Vec<_> = graph.blocks.values().flat_map(|block| &block.nodes).copied().collect();
    for &value in &placed {
        graph[value].copied().inspect(|&copied| replacements.replace(value, copied));
    }
    replacements.apply(graph);
    for &value in placed.iter().filter(|&&value| replacements.is_replaced(value)) {
        graph.nodes[value].kind = None;
        graph.nodes[value].inputs.truncate(2);
    }
    // The check is also the poll that a method owes if it allocates.
    let needs_check = placed
        .iter()
        .any(|&value| graph[value].op.is_call() || matches!(graph[value].op, Op::New(..) | Op::NewArray(..)));
    let is_spent = |op: Op| matches!(op, Op::Refine { .. } | Op::LoopEntry) || (op == Op::StackCheck && !needs_check);
    for block in graph.blocks.values_mut() {
        block.nodes.retain(|&value| !is_spent(graph.nodes[value].op));
    }
    super::tidy::run(graph);
}
