//! Removes the nodes that have no effect and whose results nothing needs.

use crate::ir::{Graph, Value};
use cranelift_codegen::entity::EntitySet;

pub fn run(graph: &mut Graph) {
    let placed = graph.blocks.values().flat_map(|block| &block.nodes).copied();
    let mut pending: Vec<Value> = placed.filter(|&value| !graph[value].op.is_removable()).collect();
    let (mut is_live, mut is_seen) = (EntitySet::new(), EntitySet::new());
    while let Some(value) = pending.pop() {
        if is_live.insert(value) {
            pending.extend(&graph[value].inputs);
            pending.extend(
                graph[value]
                    .state
                    .filter(|&state| is_seen.insert(state))
                    .into_iter()
                    .flat_map(|state| graph.state_values(state)),
            );
        }
    }
    for block in graph.blocks.values_mut() {
        block.phis.retain(|&value| is_live.contains(value));
        block.nodes.retain(|&value| is_live.contains(value));
    }
}
