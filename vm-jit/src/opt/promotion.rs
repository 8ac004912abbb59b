//! Keeps a field or element that a loop keeps reading in a register, although the loop stores to such places.
//!
//! Its own stores stay, and also give it its next value. Stores through another object or array are taken to miss it,
//! behind a guard in front of the loop that the two differ.

use super::known_memory::{Address, Writes};
use super::loops::LoopView;
use super::ssa::Variable;
use super::tidy;
use crate::ir::*;
use vm_core::profile::Surprises;

const MIN_TRIPS: f32 = 3.0;
/// Registers run out beyond this many places in a loop.
const MAX_PLACES: usize = 6;
const MAX_GUARDS_EACH: usize = 3;
/// A place must be read in this share of the turns.
const READ_SHARE: f32 = 0.3;
/// Every place is held against every store.
const MAX_ACCESSES: usize = 400;

#[derive(Clone, Copy)]
struct Access {
    node: Value,
    block: BlockId,
    address: Address,
    is_store: bool,
}

pub fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let changed = cfg.loops.keys().rev().filter(|&id| promote_in(graph, &LoopView::new(graph, &cfg, id))).count() > 0;
    if changed {
        tidy::run(graph);
    }
    changed
}

fn promote_in(graph: &mut Graph, view: &LoopView) -> bool {
    let (mut accesses, mut unknown_writes) = (Vec::new(), Writes::default());
    for (&block, &node) in view.blocks.iter().flat_map(|block| std::iter::repeat(block).zip(&graph[*block].nodes)) {
        match Address::of(graph, &graph[node]) {
            Some(address) => accesses.push(Access { node, block, address, is_store: graph[node].kind.is_none() }),
            None => unknown_writes.add(graph[node].op),
        }
    }
    if view.trips(graph) < MIN_TRIPS || accesses.len() > MAX_ACCESSES || !accesses.iter().any(|it| it.is_store) {
        return false;
    }
    let (mut promoted, mut replacements) = (Vec::new(), Replacements::default());
    for &Access { node, address, is_store, .. } in &accesses {
        let own: Vec<Access> = accesses.iter().copied().filter(|access| access.address == address).collect();
        let reads: f32 = own.iter().filter(|access| !access.is_store).map(|access| graph[access.block].frequency).sum();
        if !is_store
            && promoted.len() < MAX_PLACES
            && !promoted.contains(&address)
            && graph[node].inputs.iter().all(|&input| view.is_invariant(input))
            && !unknown_writes.may_change(address.place)
            && reads >= graph[view.header].frequency * READ_SHARE
            && separate_from_stores(graph, view, address, &accesses).is_some()
        {
            replace_loads(graph, view, node, &own, &mut replacements);
            promoted.push(address);
        }
    }
    replacements.apply(graph);
    view.blocks.iter().for_each(|&block| graph.blocks[block].nodes.retain(|&node| !replacements.is_replaced(node)));
    !promoted.is_empty()
}

/// Makes sure that no store to another address hits `address`, if that can be done.
fn separate_from_stores(graph: &mut Graph, view: &LoopView, address: Address, accesses: &[Access]) -> Option<()> {
    let stores = accesses.iter().filter(|access| access.is_store).map(|access| access.address);
    let mut objects: Vec<Value> =
        stores.filter(|other| *other != address && other.may_be(&address, graph)).map(|other| other.object).collect();
    objects.sort_unstable();
    objects.dedup();
    let can_compare = |&object: &Value| object != address.object && view.is_invariant(object);
    (objects.len() <= MAX_GUARDS_EACH && objects.iter().all(can_compare)).then_some(())?;
    for object in objects {
        view.require(graph, view.bet(graph, Surprises::ALIAS)?, Test::NOT_EQUAL, address.object, object);
    }
    Some(())
}

/// `accesses` are all those of one address, in order. `model` is a load among them that can run in front of the loop.
fn replace_loads(graph: &mut Graph, view: &LoopView, model: Value, accesses: &[Access], replaced: &mut Replacements) {
    let stored_by = |graph: &Graph, store: &Access| graph[store.node].inputs[graph[store.node].inputs.len() - 1];
    let mut variable = Variable::like(graph, model);
    variable.define(view.preheader, graph.insert_before_end(view.preheader, graph[model].clone()));
    accesses.iter().filter(|it| it.is_store).for_each(|store| variable.define(store.block, stored_by(graph, store)));
    for in_one_block in accesses.chunk_by(|first, second| first.block == second.block) {
        let mut current = None;
        for access in in_one_block {
            match access.is_store {
                true => current = Some(stored_by(graph, access)),
                false => {
                    replaced.replace(access.node, current.unwrap_or_else(|| variable.at_start(graph, access.block)))
                }
            }
        }
    }
}
