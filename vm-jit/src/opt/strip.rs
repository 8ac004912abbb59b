//! Removes what only the passes need: checked copies, loop entries, the narrowing of stored values, and the stack check
//! of a method that calls nothing. No node that rests on a check may move afterwards.

use crate::ir::{BlockId, Graph, Op, Place, Replacements, Value};
use rustc_hash::FxHashSet;
use vm_classfile::{BasicType, BinaryOp};

pub fn run(graph: &mut Graph) {
    let mut replacements = Replacements::default();
    let placed: Vec<_> = graph.blocks.values().flat_map(|block| &block.nodes).copied().collect();
    for &value in &placed {
        graph[value].copied().inspect(|&copied| replacements.replace(value, copied));
    }
    replacements.apply(graph);
    placed.iter().for_each(|&value| store_without_narrowing(graph, value));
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

/// A store keeps the low bits of its value anyway.
fn store_without_narrowing(graph: &mut Graph, store: Value) {
    let Op::Store(place, _) = graph[store].op else { return };
    let stored_bits = match place.basic_type() {
        BasicType::Byte => 0xff,
        BasicType::Char | BasicType::Short => 0xffff,
        _ => return,
    };
    loop {
        let node = &graph[graph[store].inputs[place.input_count()]];
        let kept_bits = match node.op {
            Op::Convert(BasicType::Byte) => 0xff,
            Op::Convert(BasicType::Char | BasicType::Short) => 0xffff,
            Op::Binary(BinaryOp::And) => graph.integer(node.inputs[1]).unwrap_or(0),
            _ => 0,
        };
        if kept_bits & stored_bits != stored_bits {
            return;
        }
        graph.nodes[store].inputs[place.input_count()] = node.inputs[0];
    }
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
