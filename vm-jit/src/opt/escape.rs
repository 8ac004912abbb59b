//! Escape analysis: an object that only its own loads, stores and locks touch is never made. Its fields become values,
//! and each state that mentions it learns how to make it.
//!
//! Paths that never ran are exits by now, and an exit lets nothing escape. An object that is stored in a removed one
//! goes in the next round.

use super::{dead_code, redundancy};
use crate::ir::*;
use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use vm_classfile::{BasicType, Kind};
use vm_core::ClassRef;
use vm_core::class::FieldOffset;

const MAX_ROUNDS: usize = 4;
const MAX_ARRAY_LENGTH: i64 = 32;

type Field = (FieldOffset, BasicType);

struct Candidate {
    class: ClassRef,
    length: u32,
    /// The fields that the code touches, each with the number of its variable.
    fields: Vec<(Field, usize)>,
    is_locked: bool,
    /// For a locked object, how often it is held after each block.
    lock_depths: SecondaryMap<BlockId, Option<u32>>,
}

type Candidates = BTreeMap<Value, Candidate>;

pub fn run(graph: &mut Graph) {
    for _ in 0..MAX_ROUNDS {
        dead_code::run(graph);
        let cfg = Cfg::new(graph);
        let mut candidates = find_candidates(graph, &cfg);
        if candidates.is_empty() {
            return;
        }
        let variables = candidates.values_mut().flat_map(|candidate| &mut candidate.fields);
        let variable_count = variables.enumerate().map(|(number, (_, variable))| *variable = number).count();
        Rewrite {
            graph,
            cfg: &cfg,
            candidates,
            replacements: Replacements::default(),
            described: EntitySet::new(),
            guards: Vec::new(),
        }
        .run(variable_count);
        redundancy::run(graph);
    }
}

fn candidate_for(graph: &Graph, node: &Node) -> Option<Candidate> {
    let (class, length) = match node.op {
        Op::New(class, _) if !class.is_weak_reference_kind() => (class, 0),
        Op::Box(field, _) => (field.class(), 0),
        Op::NewArray(..) => (
            graph.known_class(node.inputs[0])?,
            graph.integer(node.inputs[1]).filter(|length| (0..=MAX_ARRAY_LENGTH).contains(length))?,
        ),
        _ => return None,
    };
    Some(Candidate {
        class,
        length: length as u32,
        fields: Vec::new(),
        is_locked: false,
        lock_depths: SecondaryMap::new(),
    })
}

/// The field of `candidate` that a load or store with it as first input touches.
fn accessed_field(graph: &Graph, node: &Node, candidate: &Candidate) -> Option<Field> {
    match node.op {
        Op::Load(Place::Field(field), _) | Op::Store(Place::Field(field), _) => {
            candidate.class.is_subtype_of(field.class()).then_some((field.offset, field.basic_type))
        }
        Op::Load(Place::Element(element), _) | Op::Store(Place::Element(element), _) => {
            let index = graph.integer(node.inputs[1]).filter(|index| (0..candidate.length.into()).contains(index))?;
            Some((FieldOffset::of_element(element, index as usize), element))
        }
        _ => None,
    }
}

fn find_candidates(graph: &Graph, cfg: &Cfg) -> Candidates {
    let placed = || cfg.order.iter().flat_map(|&block| graph[block].phis.iter().chain(&graph[block].nodes)).copied();
    let mut candidates: Candidates =
        placed().filter_map(|value| Some((value, candidate_for(graph, &graph[value])?))).collect();
    for node in placed().map(|value| &graph[value]) {
        for (position, object) in node.inputs.iter().map(|&input| graph.origin(input)).enumerate() {
            let Some(candidate) = candidates.get_mut(&object) else { continue };
            let is_box = matches!(graph[object].op, Op::Box(..));
            match (node.op, position) {
                (Op::Refine { .. }, _) | (Op::Guard(..), 2) => {}
                (Op::Lock | Op::Unlock(_), _) if !is_box => candidate.is_locked = true,
                (_, 0) if !is_box && let Some(field) = accessed_field(graph, node, candidate) => {
                    if candidate.fields.iter().all(|&(known, _)| known != field) {
                        candidate.fields.push((field, 0));
                    }
                }
                _ => _ = candidates.remove(&object),
            }
        }
    }
    candidates
        .retain(|&object, candidate| !candidate.is_locked || count_locks(graph, cfg, object, candidate).is_some());
    candidates
}

/// Finds how often the object is held after each block; `None` unless the code locks and unlocks it in pairs.
fn count_locks(graph: &Graph, cfg: &Cfg, object: Value, candidate: &mut Candidate) -> Option<()> {
    let home = *cfg.order.iter().find(|&&block| graph[block].nodes.contains(&object))?;
    let depths = &mut candidate.lock_depths;
    let blocks = || cfg.order.iter().copied().filter(|&block| cfg.dominates(home, block));
    for block in blocks() {
        let before = if block == home { 0 } else { depths[graph[block].predecessors[0]]? };
        depths[block] = Some(
            graph[block]
                .nodes
                .iter()
                .try_fold(before, |depth, &node| depth.checked_add_signed(lock_change(graph, node, object)))?,
        );
    }
    let agrees = |block: BlockId| {
        graph[block].predecessors.iter().all(|&from| depths[from] == depths[graph[block].predecessors[0]])
    };
    blocks().all(|block| block == home || agrees(block)).then_some(())
}

fn lock_change(graph: &Graph, node: Value, object: Value) -> i32 {
    match graph[node].op {
        Op::Lock | Op::Unlock(_) if graph.origin(graph[node].inputs[0]) != object => 0,
        Op::Lock => 1,
        Op::Unlock(_) => -1,
        _ => 0,
    }
}

struct Rewrite<'a> {
    graph: &'a mut Graph,
    cfg: &'a Cfg,
    candidates: Candidates,
    replacements: Replacements,
    described: EntitySet<StateId>,
    /// The guards that pass a removed object on.
    guards: Vec<Value>,
}

/// The value of each field of each removed object; `None` where the object does not exist.
type Variables = Vec<Option<Value>>;

impl Rewrite<'_> {
    fn run(mut self, variable_count: usize) {
        let mut after = SecondaryMap::<BlockId, Variables>::new();
        let mut loop_phis = Vec::new();
        for &block in &self.cfg.order {
            let predecessors = self.graph[block].predecessors.clone();
            let mut variables =
                predecessors.first().map_or_else(|| vec![None; variable_count], |&first| after[first].clone());
            let is_header = self.cfg.loop_headed_by(block).is_some();
            for (number, variable) in variables.iter_mut().enumerate().filter(|_| predecessors.len() > 1) {
                let known = if is_header { &predecessors[..1] } else { &predecessors[..] };
                let inputs: Option<Inputs> = known.iter().map(|&from| after[from][number]).collect();
                *variable = inputs.map(|inputs| match is_header || inputs.iter().any(|&input| input != inputs[0]) {
                    true => self.graph.add_phi(block, self.graph.kind(inputs[0]), &inputs),
                    false => inputs[0],
                });
                loop_phis.extend(variable.filter(|_| is_header).map(|phi| (block, number, phi)));
            }
            self.rewrite_block(block, &mut variables);
            after[block] = variables;
        }
        for (header, number, phi) in loop_phis {
            let from_latches: Inputs =
                self.graph[header].predecessors[1..].iter().map(|&latch| after[latch][number].unwrap_or(phi)).collect();
            self.graph.nodes[phi].inputs.extend(from_latches);
        }
        self.replacements.apply(self.graph);
        self.guards.iter().for_each(|&guard| self.graph.nodes[guard].stop_copying());
        super::tidy::run(self.graph);
    }

    fn rewrite_block(&mut self, block: BlockId, variables: &mut Variables) {
        let entered_from = self.graph[block].predecessors.first().copied();
        let locked = self.candidates.iter().filter(|(_, candidate)| candidate.is_locked);
        let mut locks: FxHashMap<Value, u32> =
            locked.filter_map(|(&object, candidate)| Some((object, candidate.lock_depths[entered_from?]?))).collect();
        let mut nodes = std::mem::take(&mut self.graph.blocks[block].nodes);
        nodes.retain(|&value| {
            let is_kept = !self.absorb(value, variables, &mut locks);
            if let Some(state) = self.graph[value].state.filter(|&state| is_kept && self.described.insert(state)) {
                self.describe_objects(state, variables, &locks);
            }
            is_kept
        });
        self.graph.blocks[block].nodes = nodes;
    }

    /// Does to the variables what the node does to a removed object. False if it does nothing to one.
    fn absorb(&mut self, value: Value, variables: &mut Variables, locks: &mut FxHashMap<Value, u32>) -> bool {
        let node = self.graph[value].clone();
        if let Some(candidate) = self.candidates.get(&value) {
            for &((_, stored), variable) in &candidate.fields {
                variables[variable] = Some(self.graph.constant(stored.kind().unwrap_or(Kind::Int), 0));
            }
            locks.insert(value, 0);
            return true;
        }
        let subject = node.copied().or(node.inputs.first().copied()).map(|input| self.graph.origin(input));
        let Some((&object, candidate)) = subject.and_then(|subject| self.candidates.get_key_value(&subject)) else {
            return false;
        };
        let variable = accessed_field(self.graph, &node, candidate)
            .and_then(|field| candidate.fields.iter().find(|&&(known, _)| known == field));
        match (node.op, variable) {
            (Op::Load(..), Some(&(_, variable))) => {
                self.replacements.replace(value, variables[variable].expect("the object exists here"))
            }
            (Op::Store(..), Some(&(_, variable))) => variables[variable] = node.inputs.last().copied(),
            (Op::Lock | Op::Unlock(_), _) => {
                let depth = locks.entry(object).or_default();
                *depth = depth.wrapping_add_signed(lock_change(self.graph, value, object));
            }
            // A guard keeps its test, and its copy stays a name for the object until the walk is over.
            (Op::Guard(..), _) => {
                self.replacements.replace(value, object);
                self.guards.push(value);
                return false;
            }
            _ => self.replacements.replace(value, object),
        }
        true
    }

    fn describe_objects(&mut self, state: StateId, variables: &Variables, locks: &FxHashMap<Value, u32>) {
        let mentioned = self.graph.state_values(state).map(|value| self.graph.origin(value));
        let mut objects: Vec<Value> = mentioned.filter(|object| self.candidates.contains_key(object)).collect();
        objects.sort_unstable();
        objects.dedup();
        for identity in objects {
            let Candidate { class, length, ref fields, .. } = self.candidates[&identity];
            let mut fields: Vec<_> =
                fields.iter().filter_map(|&(field, variable)| Some((field, variables[variable]?))).collect();
            let boxed = if let Op::Box(field, _) = self.graph[identity].op { Some(field) } else { None };
            fields.extend(boxed.map(|field| ((field.offset, field.basic_type), self.graph[identity].inputs[0])));
            let locks = locks.get(&identity).copied().unwrap_or(0);
            self.graph.states[state].objects.push(VirtualObject {
                identity,
                class,
                length,
                locks,
                is_box: boxed.is_some(),
                fields,
            });
        }
    }
}
