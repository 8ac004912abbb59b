//! Tidies the graph after edges or values have changed: drops unreachable blocks and phis that have only one value,
//! and joins each block to a successor that has no other predecessor.

use crate::ir::{BlockId, Cfg, Graph, Op, Replacements, Value};

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    for block in graph.blocks.keys().filter(|&block| !cfg.is_reachable(block)) {
        for next in std::mem::take(&mut graph.blocks[block]).successors {
            graph.remove_predecessor(next, block);
        }
    }
    let phis: Vec<Value> = cfg.order.iter().flat_map(|&block| &graph[block].phis).copied().collect();
    trivial_phis(graph, &phis).apply(graph);
    cfg.order.iter().for_each(|&block| absorb_successors(graph, block));
}

/// What replaces each of `phis` that has only one value.
pub fn trivial_phis(graph: &Graph, phis: &[Value]) -> Replacements {
    let mut replacements = Replacements::default();
    while phis.iter().filter(|&&phi| replace_if_trivial(graph, phi, &mut replacements)).count() > 0 {}
    replacements
}

/// Replaces a phi whose inputs are all one value or the phi itself, and tells whether it did.
pub fn replace_if_trivial(graph: &Graph, phi: Value, replacements: &mut Replacements) -> bool {
    let origin = |mut value: Value| loop {
        value = replacements.resolve(value);
        let Some(copied) = graph[value].copied() else { return value };
        value = copied;
    };
    let mut others =
        graph[phi].inputs.iter().map(|&input| replacements.resolve(input)).filter(|&input| origin(input) != phi);
    // Differently checked copies cannot be merged: what follows would lose its tie to the checks.
    let only = others.next().filter(|&first| !replacements.is_replaced(phi) && others.all(|other| other == first));
    only.inspect(|&only| replacements.replace(phi, only)).is_some()
}

fn absorb_successors(graph: &mut Graph, block: BlockId) {
    while let [next] = graph[block].successors[..]
        && graph[graph.terminator(block)].op == Op::Goto
        && graph[next].predecessors.len() == 1
        && graph[next].phis.is_empty()
    {
        let absorbed = std::mem::take(&mut graph.blocks[next]);
        for &after in &absorbed.successors {
            graph.blocks[after].predecessors.iter_mut().filter(|from| **from == next).for_each(|from| *from = block);
        }
        let kept = &mut graph.blocks[block];
        kept.nodes.pop();
        kept.nodes.extend(absorbed.nodes);
        kept.successors = absorbed.successors;
    }
}
