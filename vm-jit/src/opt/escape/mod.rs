//! Partial escape analysis: an object is not made until something needs it in memory, which on most paths is never.
//! Until then its fields are values, and each state that mentions it learns how to make it.
//!
//! A phi of such objects is one too, so an accumulator that is replaced each turn of a loop is made once, after it.
//! An object that is stored in a removed one goes in the next round.

mod candidates;
mod escapes;
mod rewrite;

use super::{dead_code, redundancy};
use crate::ir::{Cfg, Graph, Op};

const MAX_ROUNDS: usize = 4;

pub fn run(graph: &mut Graph) -> bool {
    let has_allocation = graph.blocks.values().flat_map(|block| &block.nodes).any(|&node| graph[node].op.allocates());
    let rounds = (0..MAX_ROUNDS).take_while(|_| has_allocation && remove_objects(graph)).count();
    graph.blocks.values_mut().for_each(|block| block.nodes.retain(|&node| graph.nodes[node].op != Op::Checkpoint));
    rounds > 0
}

fn remove_objects(graph: &mut Graph) -> bool {
    dead_code::run(graph);
    let cfg = Cfg::new(graph);
    let mut candidates = candidates::find(graph, &cfg);
    escapes::keep_removable(graph, &cfg, &mut candidates);
    let has_any = !candidates.is_empty();
    if has_any {
        rewrite::run(graph, &cfg, candidates);
        redundancy::run(graph);
    }
    has_any
}
