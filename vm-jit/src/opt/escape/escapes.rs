//! Decides where each candidate must be made, and drops those that would gain too little.
//!
//! An allocation can deoptimise, so it can only stand in front of a node whose state resumes from there.

use super::candidates::{Candidate, Candidates};
use crate::ir::*;
use cranelift_codegen::entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

/// An object stays where it is if more than this share of those made would be needed.
const MAX_ESCAPING_SHARE: f32 = 0.7;
const MAX_ESCAPES: usize = 4;

type Blocks = FxHashSet<BlockId>;

/// Where an object exists in memory.
#[derive(Default)]
struct Escapes {
    made_at: FxHashMap<BlockId, usize>,
    real_on_entry: Blocks,
    real_at_end: Blocks,
}

pub fn keep_removable(graph: &Graph, cfg: &Cfg, candidates: &mut Candidates) {
    candidates.retain(|&object, candidate| {
        let allowed = allowed_escapes(graph, candidate);
        let is_alone = candidate.needs.is_empty() && candidate.merges.is_empty() && object == candidate.model;
        candidate.needs.iter().all(|&(block, _)| graph[block].frequency < allowed)
            && (!candidate.is_locked || (is_alone && count_locks(graph, cfg, object, candidate).is_some()))
    });
    let live_in = find_liveness(graph, cfg, candidates);
    loop {
        let plan = |(&object, candidate)| Some((object, place(graph, candidates, object, candidate, &live_in)?));
        let escapes: FxHashMap<Value, Escapes> = candidates.iter().filter_map(plan).collect();
        let stays = |object: &Value| {
            let is_phi = *object != candidates[object].model;
            escapes.contains_key(object) && (!is_phi || can_merge(graph, candidates, *object, &escapes, &live_in))
        };
        let dropped: Vec<Value> = candidates.keys().copied().filter(|object| !stays(object)).collect();
        if dropped.is_empty() {
            for (object, candidate) in candidates {
                candidate.made_before = escapes[object].made_at.iter().map(|(&it, &at)| graph[it].nodes[at]).collect();
            }
            return;
        }
        dropped.iter().for_each(|object| _ = candidates.remove(object));
    }
}

/// No object is made twice, so a share beyond 1 only allows for errors in the frequencies.
fn allowed_escapes(graph: &Graph, candidate: &Candidate) -> f32 {
    graph[candidate.home].frequency * if candidate.is_early { 2.0 } else { MAX_ESCAPING_SHARE }
}

/// The blocks at whose start each object is still needed, for those objects that escape or merge.
fn find_liveness(graph: &Graph, cfg: &Cfg, candidates: &mut Candidates) -> FxHashMap<Value, Blocks> {
    let matters = |candidate: &Candidate| !candidate.needs.is_empty() || !candidate.merges.is_empty();
    if !candidates.values().any(matters) {
        return FxHashMap::default();
    }
    for &block in &cfg.order {
        let mut is_seen = EntitySet::new();
        let states = graph[block].nodes.iter().filter_map(|&node| graph[node].state).filter(|&it| is_seen.insert(it));
        for value in states.flat_map(|state| graph.state_values(state)) {
            candidates.get_mut(&graph.origin(value)).map(|candidate| candidate.users.insert(block));
        }
    }
    let live_in = |candidate: &Candidate| {
        let (mut live_in, mut pending) = (Blocks::default(), Vec::from_iter(candidate.users.iter().copied()));
        while let Some(block) = pending.pop() {
            if block != candidate.home && live_in.insert(block) {
                pending.extend(&graph[block].predecessors);
            }
        }
        live_in
    };
    candidates.iter().filter(|(_, it)| matters(it)).map(|(&object, candidate)| (object, live_in(candidate))).collect()
}

fn can_resume_at(graph: &Graph, node: &Node) -> bool {
    match node.op {
        Op::Guard(..) => !graph.follows_leaf(node),
        op => op.allocates() || matches!(op, Op::Poll | Op::LoopEntry | Op::Checkpoint),
    }
}

/// Once the object is real on one way into a block that still needs it, it must be so on all.
fn place(
    graph: &Graph,
    candidates: &Candidates,
    object: Value,
    candidate: &Candidate,
    live_in: &FxHashMap<Value, Blocks>,
) -> Option<Escapes> {
    let mut escapes = Escapes::default();
    let whole = |block: BlockId| (block, graph[block].nodes.len());
    let real_merges = candidate.merges.iter().filter(|(phi, ..)| !candidates.contains_key(phi));
    // Each entry has the number of nodes, from the block's start, in front of one of which the object must be made.
    let needs = candidate.needs.iter().map(|&(block, position)| (block, position + 1));
    let mut pending: Vec<(BlockId, usize)> = needs.chain(real_merges.map(|&(.., from)| whole(from))).collect();
    while let Some((block, count)) = pending.pop() {
        if escapes.real_on_entry.contains(&block) {
            continue;
        }
        let nodes = graph[block].nodes[..count].iter().enumerate().rev();
        match nodes.take_while(|&(_, &node)| node != object).find(|&(_, &node)| can_resume_at(graph, &graph[node])) {
            Some((found, _)) => _ = escapes.made_at.entry(block).and_modify(|at| *at = found.min(*at)).or_insert(found),
            None if block == candidate.home => return None,
            None => {
                escapes.made_at.remove(&block);
                escapes.real_on_entry.insert(block);
                pending.extend(graph[block].predecessors.iter().map(|&from| whole(from)));
            }
        }
        if escapes.real_at_end.insert(block) {
            let successors = graph[block].successors.iter().filter(|next| live_in[&object].contains(next));
            pending.extend(successors.map(|&next| (next, 0)));
        }
    }
    let made: f32 = escapes.made_at.keys().map(|&block| graph[block].frequency).sum();
    let is_rare = escapes.made_at.is_empty() || made < allowed_escapes(graph, candidate);
    (is_rare && escapes.made_at.len() <= MAX_ESCAPES).then_some(escapes)
}

/// Whether each input of `phi` is still unmade, and lives on under no other name. Only then is its identity safe.
fn can_merge(
    graph: &Graph,
    candidates: &Candidates,
    phi: Value,
    escapes: &FxHashMap<Value, Escapes>,
    live_in: &FxHashMap<Value, Blocks>,
) -> bool {
    let merged = &candidates[&phi];
    graph[phi].inputs.iter().zip(&graph[merged.home].predecessors).all(|(&input, &from)| {
        let object = graph.origin(input);
        candidates.get(&object).zip(escapes.get(&object)).is_some_and(|(input, escapes)| {
            (input.class, input.is_box(graph)) == (merged.class, merged.is_box(graph))
                && !escapes.real_at_end.contains(&from)
                && !live_in[&object].contains(&merged.home)
                && input.merges.iter().all(|&(other, _, other_from)| other == phi || other_from != from)
        })
    })
}

/// Finds how often the object is held after each block; `None` unless the code locks and unlocks it in pairs.
fn count_locks(graph: &Graph, cfg: &Cfg, object: Value, candidate: &mut Candidate) -> Option<()> {
    let (home, depths) = (candidate.home, &mut candidate.lock_depths);
    let blocks = || cfg.order.iter().copied().filter(|&block| cfg.dominates(home, block));
    for block in blocks() {
        let before = if block == home { 0 } else { *depths.get(&graph[block].predecessors[0])? };
        let change = |depth: u32, &node: &Value| depth.checked_add_signed(lock_change(graph, node, object));
        depths.insert(block, graph[block].nodes.iter().try_fold(before, change)?);
    }
    let agrees = |block: BlockId| {
        graph[block].predecessors.iter().all(|from| depths.get(from) == depths.get(&graph[block].predecessors[0]))
    };
    blocks().all(|block| block == home || agrees(block)).then_some(())
}

pub fn lock_change(graph: &Graph, node: Value, object: Value) -> i32 {
    match graph[node].op {
        Op::Lock | Op::Unlock(_) if graph.origin(graph[node].inputs[0]) != object => 0,
        Op::Lock => 1,
        Op::Unlock(_) => -1,
        _ => 0,
    }
}
