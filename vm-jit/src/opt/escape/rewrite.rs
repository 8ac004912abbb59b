//! Replaces the candidates by variables, in one walk in dominator order.

use super::candidates::{Candidate, Candidates, Part};
use super::escapes::lock_change;
use crate::ir::*;
use crate::opt::tidy;
use cranelift_codegen::entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::ops::Range;
use vm_classfile::Kind;
use vm_core::intrinsics::MemoryOrder;

/// For each object: the reference to it once it is made, then the value of each part until it is made.
type Variables = Vec<Option<Value>>;

struct Rewrite<'a> {
    graph: &'a mut Graph,
    candidates: &'a Candidates,
    /// Each object's first variable.
    numbers: FxHashMap<Value, usize>,
    /// The objects to make in front of a node.
    due: FxHashMap<Value, Vec<Value>>,
    replacements: Replacements,
    states: StateCopier,
    /// The phis that were added: the block, the variable and the phi. They get their inputs after the walk.
    phis: Vec<(BlockId, usize, Value)>,

    variables: Variables,
    locks: FxHashMap<Value, u32>,
    kept: Vec<Value>,
}

pub fn run(graph: &mut Graph, cfg: &Cfg, candidates: Candidates) {
    drop_copies(graph, cfg, &candidates);
    let (mut numbers, mut due, mut count) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default(), 0);
    for (&object, candidate) in &candidates {
        numbers.insert(object, count);
        count += 1 + candidate.parts.len();
        candidate.made_before.iter().for_each(|&node| due.entry(node).or_default().push(object));
    }
    let (replacements, states, phis, locks, kept) = Default::default();
    let (candidates, variables) = (&candidates, vec![None; count]);
    Rewrite { graph, candidates, numbers, due, replacements, states, phis, variables, locks, kept }.walk(cfg);
    tidy::run(graph);
}

/// Leaves each object one name. A guard keeps its test.
fn drop_copies(graph: &mut Graph, cfg: &Cfg, candidates: &Candidates) {
    let mut replacements = Replacements::default();
    let placed = cfg.order.iter().flat_map(|&block| &graph[block].nodes).copied();
    let copies: Vec<Value> =
        placed.filter(|&node| graph[node].copied().is_some() && candidates.contains_key(&graph.origin(node))).collect();
    copies.iter().for_each(|&copy| replacements.replace(copy, graph.origin(copy)));
    replacements.apply(graph);
    copies.iter().for_each(|&copy| graph.nodes[copy].stop_copying());
    let is_spent = |node: &Node| matches!(node.op, Op::Refine { .. }) && node.kind.is_none();
    graph.blocks.values_mut().for_each(|block| block.nodes.retain(|&node| !is_spent(&graph.nodes[node])));
}

impl Rewrite<'_> {
    fn parts_of(&self, object: Value) -> Range<usize> {
        self.numbers[&object] + 1..self.numbers[&object] + 1 + self.candidates[&object].parts.len()
    }

    /// What stands for `value` here, given the variables.
    fn current(numbers: &FxHashMap<Value, usize>, variables: &Variables, value: Value) -> Value {
        numbers.get(&value).and_then(|&number| variables[number]).unwrap_or(value)
    }

    fn walk(mut self, cfg: &Cfg) {
        let mut after = SecondaryMap::<BlockId, Variables>::new();
        let old_phis: Vec<_> = cfg.order.iter().map(|&block| (block, self.graph[block].phis.clone())).collect();
        for &block in &cfg.order {
            self.enter(block, cfg.loop_headed_by(block).is_some(), &after);
            for node in std::mem::take(&mut self.graph.blocks[block].nodes) {
                self.due.remove(&node).into_iter().flatten().for_each(|object| self.make(object, node));
                self.visit(node);
            }
            self.graph.blocks[block].nodes = std::mem::take(&mut self.kept);
            after[block] = self.variables.clone();
        }
        for (block, number, phi) in std::mem::take(&mut self.phis) {
            let arriving = |(position, &from): (usize, &BlockId)| after[from][self.source_of(block, position, number)];
            let inputs = self.graph[block].predecessors.iter().enumerate().map(arriving);
            self.graph.nodes[phi].inputs = inputs.map(|input| input.unwrap_or(phi)).collect();
        }
        for (block, phis) in old_phis {
            self.graph.blocks[block].phis.retain(|phi| !self.candidates.contains_key(phi));
            for phi in phis {
                let inputs = self.graph.nodes[phi].inputs.iter_mut().zip(&self.graph.blocks[block].predecessors);
                inputs.for_each(|(input, &from)| *input = Self::current(&self.numbers, &after[from], *input));
            }
        }
        self.replacements.apply(self.graph);
    }

    /// The variable from which the predecessor at `position` gives variable `number` its value.
    fn source_of(&self, block: BlockId, position: usize, number: usize) -> usize {
        let mut merged = self.graph[block].phis.iter().filter(|phi| self.candidates.contains_key(phi));
        merged
            .find(|&&phi| self.parts_of(phi).contains(&number))
            .map_or(number, |phi| number - self.numbers[phi] + self.numbers[&self.graph[*phi].inputs[position]])
    }

    fn enter(&mut self, block: BlockId, is_header: bool, after: &SecondaryMap<BlockId, Variables>) {
        let predecessors = self.graph[block].predecessors.clone();
        let Some(&first) = predecessors.first() else { return };
        let locked = self.candidates.iter().filter(|(_, candidate)| candidate.is_locked);
        self.locks = locked.filter_map(|(&object, it)| Some((object, *it.lock_depths.get(&first)?))).collect();
        self.variables.clone_from(&after[first]);
        let known = if is_header { &predecessors[..1] } else { &predecessors[..] };
        for number in (0..self.variables.len()).filter(|_| predecessors.len() > 1) {
            let arriving = |(position, &from): (usize, &BlockId)| after[from][self.source_of(block, position, number)];
            let inputs: Option<Inputs> = known.iter().enumerate().map(arriving).collect();
            self.variables[number] = inputs.map(|inputs| {
                if !is_header && inputs.iter().all(|&input| input == inputs[0]) {
                    return inputs[0];
                }
                let phi = self.graph.add_phi(block, self.graph.kind(inputs[0]), &[]);
                self.phis.push((block, number, phi));
                phi
            });
        }
    }

    fn visit(&mut self, value: Value) {
        if self.graph[value].op == Op::Checkpoint {
            self.graph.nodes[value].inputs.retain(|object| !self.candidates.contains_key(object));
        }
        let (numbers, variables) = (&self.numbers, &self.variables);
        let inputs = self.graph.nodes[value].inputs.iter_mut();
        inputs.for_each(|input| *input = Self::current(numbers, variables, *input));
        let node = self.graph[value].clone();
        let subject = node.inputs.first().and_then(|subject| self.candidates.get_key_value(subject));
        match (self.candidates.get(&value), subject) {
            (Some(candidate), _) => self.start(value, candidate),
            (_, Some((&object, candidate))) => self.absorb(value, object, candidate),
            _ => {
                self.graph.nodes[value].state = node.state.map(|state| self.described(state));
                self.kept.push(value);
            }
        }
    }

    fn start(&mut self, object: Value, candidate: &Candidate) {
        for (part, number) in candidate.parts.iter().zip(self.parts_of(object)) {
            self.variables[number] = Some(match candidate.is_box(self.graph) {
                true => self.graph[object].inputs[0],
                false => self.graph.constant(part.location().1.kind().unwrap_or(Kind::Int), 0),
            });
        }
        self.locks.insert(object, 0);
    }

    /// Does to the variables what the node does to an object that is not made.
    fn absorb(&mut self, value: Value, object: Value, candidate: &Candidate) {
        let node = &self.graph[value];
        let Some(part) = candidate.accessed_part(self.graph, node) else {
            let depth = self.locks.entry(object).or_default();
            *depth = depth.wrapping_add_signed(lock_change(self.graph, value, object));
            return;
        };
        let position = candidate.parts.iter().position(|&known| known == part).expect("every access was noted");
        let variable = &mut self.variables[self.numbers[&object] + 1 + position];
        match node.op {
            Op::Load(..) => self.replacements.replace(value, variable.expect("the object exists here")),
            _ => *variable = node.inputs.last().copied(),
        }
    }

    /// Makes `object` in front of `node`, with that one's state.
    fn make(&mut self, object: Value, node: Value) {
        let candidate = &self.candidates[&object];
        let state = self.graph[node].state.map(|state| self.described(state));
        let made = self.graph.duplicate(candidate.model);
        self.graph.nodes[made].state = state;
        self.kept.push(made);
        for (&part, number) in candidate.parts.iter().zip(self.parts_of(object)) {
            let value = self.variables[number].take().expect("the object exists here");
            let (place, inputs) = match part {
                _ if candidate.is_box(self.graph) => {
                    self.graph.nodes[made].inputs[0] = value;
                    continue;
                }
                _ if self.graph.bits(value) == Some(0) => continue,
                Part::Field(field) => (Place::Field(field), vec![made, value]),
                Part::Element(element, at) => (Place::Element(element), vec![made, self.graph.int(at as i32), value]),
            };
            self.kept.push(self.graph.nodes.push(Node::new(Op::Store(place, MemoryOrder::Plain), None, &inputs)));
        }
        self.kept.push(self.graph.nodes.push(Node::new(Op::Fence(Fence::Publish), None, &[])));
        self.variables[self.numbers[&object]] = Some(made);
    }

    /// The state with each candidate in it either replaced by the real object, or described.
    fn described(&mut self, state: StateId) -> StateId {
        let mut mentioned: Vec<Value> =
            self.graph.state_values(state).filter(|it| self.numbers.contains_key(it)).collect();
        if mentioned.is_empty() {
            return state;
        }
        mentioned.sort_unstable();
        mentioned.dedup();
        let unmade = mentioned.into_iter().filter(|object| self.variables[self.numbers[object]].is_none());
        let describe = |identity: Value| {
            let candidate @ &Candidate { class, length, .. } = &self.candidates[&identity];
            let values = candidate.parts.iter().zip(&self.variables[self.parts_of(identity)]);
            let fields = values.filter_map(|(part, &value)| Some((part.location(), value?))).collect();
            let (locks, is_box) = (self.locks.get(&identity).copied().unwrap_or(0), candidate.is_box(self.graph));
            VirtualObject { identity, class, length, locks, is_box, fields }
        };
        let objects: Vec<VirtualObject> = unmade.map(describe).collect();
        self.states.copy(self.graph, state, |value| Self::current(&self.numbers, &self.variables, value), &objects)
    }
}
