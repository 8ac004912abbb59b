//! Removes what only the passes need: checked copies, loop entries, and the stack check of a method that calls nothing.
//! No node that rests on a check may move afterwards.

use crate::ir::{BlockId, Graph, Op, Place, Replacements};
use rustc_hash::FxHashSet;

pub fn run(graph: &mut Graph) {
    let mut replacements = Replacements::default();
    let placed: Vec<_> = graph.blocks.values().flat_map(|block| &block.nodes).copied().collect();
    for &value in &placed {
        graph[value].copied().inspect(|&copied| replacements.replace(value, copied));
    }
    replacements.apply(graph);
    graph.blocks.keys().for_each(|block| fold_index_addends(graph, block));
    for &value in placed.iter().filter(|&&value| replacements.is_replaced(value)) {
        graph.nodes[value].stop_copying();
    }
    // The check is also the poll that a method owes if it allocates.
    let needs_check = placed.iter().any(|&value| graph[value].op.is_call() || graph[value].op.allocates());
    let is_spent = |op: Op| op.is_note() || (op == Op::StackCheck && !needs_check);
    for block in graph.blocks.values_mut() {
        block.nodes.retain(|&value| !is_spent(graph.nodes[value].op));
    }
    super::tidy::run(graph);
}

/// Moves the constant of an index such as `i + 1` into the access, where it costs nothing. The index is in range, so if
/// the rest is not negative the sum has not wrapped. An index that has been used is not negative.
fn fold_index_addends(graph: &mut Graph, block: BlockId) {
    let mut indices = FxHashSet::default();
    for value in graph[block].nodes.clone() {
        let (Op::Load(Place::Element(_), _) | Op::Store(Place::Element(_), _)) = graph[value].op else { continue };
        indices.insert(graph[value].inputs[1]);
        if let (Some(base), addend) = graph.as_sum(graph[value].inputs[1])
            && addend != 0
            && addend.abs() < 1 << 24
            && (indices.contains(&base) || graph.bounds(base).0 >= 0)
        {
            let addend = graph.int(addend as i32);
            graph.nodes[value].inputs[1] = base;
            graph.nodes[value].inputs.push(addend);
        }
    }
}
