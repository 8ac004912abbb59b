//! Removes a store that a later one in its block overwrites, if nothing between them could read it or leave the code.

use super::known_memory::Address;
use crate::ir::{BlockId, Graph, Op};

/// The furthest overwritten places are forgotten beyond this.
const MAX_ADDRESSES: usize = 16;

pub fn run(graph: &mut Graph) -> bool {
    graph.blocks.keys().filter(|&block| remove_in(graph, block)).count() > 0
}

fn remove_in(graph: &mut Graph, block: BlockId) -> bool {
    let (mut overwritten, mut kept) = (Vec::<Address>::new(), Vec::new());
    for &value in graph[block].nodes.iter().rev() {
        match (Address::of(graph, &graph[value]), graph[value].op) {
            (Some(address), Op::Load(..)) => overwritten.retain(|other| !other.may_be(&address, graph)),
            (Some(address), _) if overwritten.contains(&address) => continue,
            (Some(address), _) => {
                overwritten.truncate(MAX_ADDRESSES - 1);
                overwritten.insert(0, address);
            }
            (None, op) if op.is_pure() || matches!(op, Op::Refine { .. }) => {}
            (None, _) => overwritten.clear(),
        }
        kept.push(value);
    }
    kept.reverse();
    std::mem::replace(&mut graph.blocks[block].nodes, kept).len() != graph[block].nodes.len()
}
