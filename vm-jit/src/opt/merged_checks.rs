//! Replaces a block's range checks of `a[i]`, `a[i + 1]`, `a[i + 2]` and so on by checks of the two ends, at the first.
//!
//! Those fail only if one of the others would, unless the block is left early. Either way the profile then shows why.

use crate::ir::*;
use rustc_hash::FxHashMap;
use vm_classfile::{BinaryOp, Kind};

/// Two indices in range that are closer than this have not wrapped between them.
const MAX_ADDEND: u64 = 1 << 24;

pub fn run(graph: &mut Graph) -> bool {
    let may_bet = graph.may_bet;
    graph.blocks.keys().filter(|&block| may_bet && merge_in(graph, block)).count() > 0
}

fn merge_in(graph: &mut Graph, block: BlockId) -> bool {
    let mut families = FxHashMap::<(Option<Value>, Value), Vec<(Value, i64)>>::default();
    for &check in &graph[block].nodes {
        if let Some((base, addend, length)) = graph.as_range_check(check).filter(|it| it.1.unsigned_abs() < MAX_ADDEND)
        {
            families.entry((base, length)).or_default().push((check, addend));
        }
    }
    let mut added = FxHashMap::<Value, Vec<Value>>::default();
    for ((base, _), checks) in families {
        let addends = || checks.iter().map(|&(_, addend)| addend);
        let (least, greatest) = (addends().min().unwrap_or(0), addends().max().unwrap_or(0));
        let ends = if base.is_none() && least >= 0 { &[greatest][..] } else { &[least, greatest] };
        if checks.len() > ends.len() {
            let first = checks[0].0;
            added.insert(first, ends.iter().flat_map(|&addend| check_like(graph, first, base, addend)).collect());
            checks.iter().for_each(|&(check, _)| graph.nodes[check].pin_in_place_of_check());
        }
    }
    if !added.is_empty() {
        let with_added = |&node: &Value| added.get(&node).into_iter().flatten().copied().chain([node]);
        graph.blocks[block].nodes = graph[block].nodes.iter().flat_map(with_added).collect();
    }
    !added.is_empty()
}

/// The nodes that check `base + addend` as `model` checks its index.
fn check_like(graph: &mut Graph, model: Value, base: Option<Value>, addend: i64) -> Vec<Value> {
    let (constant, mut nodes) = (graph.int(addend as i32), Vec::new());
    let index = base.map_or(constant, |base| {
        let mut sum = Node::new(Op::Binary(BinaryOp::Add), Kind::Int, &[base, constant]);
        graph.fold(&mut sum).unwrap_or_else(|| *nodes.push_mut(graph.nodes.push(sum)))
    });
    let guard =
        Node { state: graph[model].state, ..Node::new(graph[model].op, None, &[index, graph[model].inputs[1]]) };
    nodes.push(graph.nodes.push(guard));
    nodes
}
