//! Carries an element that one turn stores and the next one loads, as `row[j - 1]` is, round the loop in a register.
//! Through memory, each turn would wait for it.

use super::known_memory::Address;
use super::loops::LoopView;
use crate::ir::*;
use vm_classfile::{BinaryOp, Kind};
use vm_core::intrinsics::MemoryOrder;

/// Every load at the start of a turn is held against every node.
const MAX_NODES: usize = 300;

/// A phi of the header, plus perhaps an invariant, plus a constant.
#[derive(Clone, Copy, PartialEq)]
struct Index {
    phi: Value,
    offset: Option<Value>,
    addend: i64,
}

pub fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let innermost = cfg.loops.keys().filter(|&id| cfg.loops[id].is_innermost);
    innermost.filter(|&id| carry_in(graph, &LoopView::new(graph, &cfg, id))).count() > 0
}

fn carry_in(graph: &mut Graph, view: &LoopView) -> bool {
    if graph[view.header].predecessors.len() != 2 || view.size(graph) > MAX_NODES {
        return false;
    }
    // These run whenever the loop is entered, on memory as the last turn left it.
    let is_harmless = |op: Op| op.is_pure() || op.is_note() || matches!(op, Op::Poll | Op::Load(_, MemoryOrder::Plain));
    let first = graph[view.header].nodes.iter().copied().take_while(|&node| is_harmless(graph[node].op));
    let carried: Vec<_> = first.filter_map(|load| Some((load, stored_for_next_turn(graph, view, load)?))).collect();
    let mut replacements = Replacements::default();
    for &(load, (Index { phi, offset, addend }, stored)) in &carried {
        let terms = offset.into_iter().chain([graph.int(addend as i32)]);
        let index = terms.fold(graph[phi].inputs[0], |sum, term| view.binary(graph, BinaryOp::Add, sum, term));
        let (Node { op, inputs, .. }, kind) = (graph[load].clone(), graph.kind(load));
        let before = view.prepare(graph, op, kind, &[inputs[0], index]);
        replacements.replace(load, graph.add_phi(view.header, kind, &[before, stored]));
    }
    graph.blocks[view.header].nodes.retain(|&node| !replacements.is_replaced(node));
    replacements.apply(graph);
    !carried.is_empty()
}

/// The index of `load`, and the value that every turn leaves where the next turn's `load` looks.
fn stored_for_next_turn(graph: &Graph, view: &LoopView, load: Value) -> Option<(Index, Value)> {
    let (wanted, node) = (Address::of(graph, &graph[load])?, &graph[load]);
    let is_number = matches!(wanted.place, Place::Element(_)) && graph.kind(load) != Kind::Reference;
    (is_number && view.is_invariant(node.inputs[0])).then_some(())?;
    let index = index_of(graph, view, node.inputs[1])?;
    let next = Index { addend: index.addend + graph.integer(view.step_of(graph, index.phi)?)?, ..index };
    let mut later: Vec<Address> = Vec::new();
    for &block in view.blocks.iter().rev() {
        for node in graph[block].nodes.iter().rev().map(|&node| &graph[node]) {
            (!node.op.clobbers_memory()).then_some(())?;
            let Some(address) = Address::of(graph, node).filter(|_| node.kind.is_none()) else { continue };
            let is_same_array = (address.place, address.object) == (wanted.place, wanted.object);
            if is_same_array && index_of(graph, view, node.inputs[1]) == Some(next) {
                let stays = view.always_runs(graph, block) && !later.iter().any(|other| other.may_be(&address, graph));
                return stays.then_some((index, node.inputs[2]));
            }
            later.push(address);
        }
    }
    None
}

fn index_of(graph: &Graph, view: &LoopView, value: Value) -> Option<Index> {
    let (Some(base), addend) = graph.as_sum(value) else { return None };
    if graph[view.header].phis.contains(&base) {
        return Some(Index { phi: base, offset: None, addend });
    }
    let (Op::Binary(BinaryOp::Add), &[left, right]) = (graph[base].op, &graph[base].inputs[..]) else { return None };
    let (varying, offset) = if view.is_invariant(graph.origin(left)) { (right, left) } else { (left, right) };
    let (Some(phi), more) = graph.as_sum(varying) else { return None };
    let offset = graph.origin(offset);
    let is_linear = graph[view.header].phis.contains(&phi) && view.is_invariant(offset);
    is_linear.then_some(Index { phi, offset: Some(offset), addend: addend + more })
}
