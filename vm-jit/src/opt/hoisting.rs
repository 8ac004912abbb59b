//! Moves invariant computations, loads and guards in front of their loops, inner loops first.
//!
//! A moved guard may fail although the loop would never have reached it. The loop then keeps its guards next time.

use super::known_memory::Writes;
use super::loops::LoopView;
use crate::ir::*;
use vm_core::intrinsics::MemoryOrder;
use vm_core::profile::Surprises;

/// Guards are moved only from blocks that run in this share of the turns.
const GUARD_SHARE: f32 = 0.2;

pub fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    cfg.loops.keys().filter(|&id| hoist(graph, LoopView::new(graph, &cfg, id))).count() > 0
}

fn hoist(graph: &mut Graph, mut view: LoopView) -> bool {
    let (writes, bet) = (Writes::of_blocks(graph, view.blocks), view.bet(graph, Surprises::HOISTED_CHECK));
    let mut moved = Vec::new();
    for &block in view
        .blocks
        .iter()
        .filter(|&&block| graph[block].frequency > graph[view.preheader].frequency)
        .collect::<Vec<_>>()
    {
        let bet = bet.filter(|_| graph[block].frequency >= graph[view.header].frequency * GUARD_SHARE);
        let mut nodes = std::mem::take(&mut graph.blocks[block].nodes);
        nodes.retain(|&value| {
            let node = &mut graph.nodes[value];
            let moves = node.inputs.iter().all(|&input| view.is_invariant(input))
                && match (node.op, bet) {
                    (Op::Guard(test, _), Some((state, reason))) => {
                        (node.op, node.state) = (Op::Guard(test, reason), Some(state));
                        true
                    }
                    (Op::Load(place, _), _) if place.is_raw() => false,
                    (Op::Load(place, order), _) => order == MemoryOrder::Plain && !writes.may_change(place),
                    (Op::Refine { is_pinned }, _) => !is_pinned,
                    (op, _) => op.is_pure(),
                };
            if moves {
                view.variant.remove(value);
                moved.push(value);
            }
            !moves
        });
        graph.blocks[block].nodes = nodes;
    }
    let preheader = &mut graph.blocks[view.preheader].nodes;
    preheader.splice(preheader.len() - 1..preheader.len() - 1, moved.iter().copied());
    !moved.is_empty()
}
