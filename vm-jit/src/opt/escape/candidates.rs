//! The objects that might be removed, and what the code does with each.

use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use vm_classfile::BasicType;
use vm_core::class::FieldOffset;
use vm_core::{ClassRef, FieldRef};

const MAX_ARRAY_LENGTH: i64 = 32;

/// A field, or an element at a constant index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Field(FieldRef),
    Element(BasicType, u32),
}

impl Part {
    pub fn location(self) -> (FieldOffset, BasicType) {
        match self {
            Part::Field(field) => (field.offset, field.basic_type),
            Part::Element(element, index) => (FieldOffset::of_element(element, index as usize), element),
        }
    }
}

/// An allocation, or a phi of candidates of one class.
pub struct Candidate {
    /// The allocation, or one of those that reach the phi.
    pub model: Value,
    pub class: ClassRef,
    pub length: u32,
    pub home: BlockId,
    /// The parts that the code touches.
    pub parts: Vec<Part>,
    pub is_locked: bool,
    /// It gains from being made later, even if it is always made.
    pub is_early: bool,
    /// The block and position of each node that needs the object in memory.
    pub needs: Vec<(BlockId, usize)>,
    /// The phis that take the object, each with its block and the predecessor that passes it.
    pub merges: Vec<(Value, BlockId, BlockId)>,
    /// The blocks that mention it in any way.
    pub users: FxHashSet<BlockId>,
    /// The nodes in front of which it is made after all.
    pub made_before: Vec<Value>,
    /// For a locked object, how often it is held after each block.
    pub lock_depths: FxHashMap<BlockId, u32>,
}

pub type Candidates = BTreeMap<Value, Candidate>;

impl Candidate {
    fn new(graph: &Graph, model: Value, home: BlockId) -> Option<Candidate> {
        let node = &graph[model];
        let (class, length, parts) = match node.op {
            Op::New(class, _) if !class.is_weak_reference_kind() => (class, 0, Vec::new()),
            Op::Box(field, _) => (field.class(), 0, vec![Part::Field(field)]),
            Op::NewArray(..) if node.inputs.len() == 2 => {
                let length = graph.integer(node.inputs[1]).filter(|length| (0..=MAX_ARRAY_LENGTH).contains(length));
                (graph.known_class(node.inputs[0])?, length? as u32, Vec::new())
            }
            _ => return None,
        };
        let (is_locked, is_early, needs, merges, users, made_before, lock_depths) = Default::default();
        Some(Candidate {
            model,
            class,
            length,
            home,
            parts,
            is_locked,
            is_early,
            needs,
            merges,
            users,
            made_before,
            lock_depths,
        })
    }

    pub fn is_box(&self, graph: &Graph) -> bool {
        matches!(graph[self.model].op, Op::Box(..))
    }

    /// The part that a load or store with this object as first input touches.
    pub fn accessed_part(&self, graph: &Graph, node: &Node) -> Option<Part> {
        match node.op {
            Op::Store(..) if self.is_box(graph) => None,
            Op::Load(Place::Field(field), _) | Op::Store(Place::Field(field), _) => {
                self.class.is_subtype_of(field.class()).then_some(Part::Field(field))
            }
            Op::Load(Place::Element(element), _) | Op::Store(Place::Element(element), _) => {
                let index = graph.integer(node.inputs[1]).filter(|index| (0..self.length.into()).contains(index))?;
                Some(Part::Element(element, index as u32))
            }
            _ => None,
        }
    }

    fn touch(&mut self, part: Part) {
        if !self.parts.contains(&part) {
            self.parts.push(part);
        }
    }
}

pub fn find(graph: &Graph, cfg: &Cfg) -> Candidates {
    let mut candidates = Candidates::new();
    for &block in &cfg.order {
        for &phi in graph[block].phis.iter().filter(|&&phi| graph[phi].stamp.is_exact && graph[phi].stamp.is_non_null) {
            let first = candidates.get(&graph.origin(graph[phi].inputs[0])).filter(|first| !first.class.is_array());
            candidates.extend(first.and_then(|first| Candidate::new(graph, first.model, block)).map(|it| (phi, it)));
        }
        candidates.extend(graph[block].nodes.iter().filter_map(|&it| Some((it, Candidate::new(graph, it, block)?))));
    }
    cfg.order.iter().for_each(|&block| note_uses(graph, block, &mut candidates));
    share_parts(&mut candidates);
    candidates
}

fn note_uses(graph: &Graph, block: BlockId, candidates: &mut Candidates) {
    for &phi in &graph[block].phis {
        for (&input, &from) in graph[phi].inputs.iter().zip(&graph[block].predecessors) {
            if let Some(candidate) = candidates.get_mut(&graph.origin(input)) {
                candidate.merges.push((phi, block, from));
                candidate.users.insert(from);
            }
        }
    }
    for (position, node) in graph[block].nodes.iter().map(|&node| &graph[node]).enumerate() {
        for (number, &input) in node.inputs.iter().enumerate() {
            let Some(candidate) = candidates.get_mut(&graph.origin(input)) else { continue };
            candidate.users.insert(block);
            match (node.op, number) {
                (Op::Refine { .. }, _) | (Op::Guard(..), 2) => {}
                (Op::Checkpoint, _) => candidate.is_early = true,
                (Op::Lock | Op::Unlock(_), _) if !candidate.is_box(graph) => candidate.is_locked = true,
                (_, 0) if let Some(part) = candidate.accessed_part(graph, node) => candidate.touch(part),
                _ => candidate.needs.push((block, position)),
            }
        }
    }
}

/// Objects that may meet in a phi must have the same parts, in the same order.
fn share_parts(candidates: &mut Candidates) {
    let meets_others = |object: Value, candidate: &Candidate| object != candidate.model || !candidate.merges.is_empty();
    let mut by_class = FxHashMap::<ClassRef, Vec<Part>>::default();
    for (_, candidate) in candidates.iter().filter(|&(&object, candidate)| meets_others(object, candidate)) {
        let parts = by_class.entry(candidate.class).or_default();
        parts.extend(Vec::from_iter(candidate.parts.iter().filter(|part| !parts.contains(part))));
    }
    for (&object, candidate) in candidates {
        if meets_others(object, candidate) && !candidate.class.is_array() {
            candidate.parts.clone_from(&by_class[&candidate.class]);
        }
    }
}
