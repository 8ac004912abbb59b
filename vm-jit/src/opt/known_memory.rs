//! What fields and elements are known to hold at a point, and what a loop may change.

use crate::ir::{BlockId, Graph, Node, Op, Place, Value, is_constant_field};
use rustc_hash::FxHashSet;
use vm_classfile::BasicType;
use vm_core::ClassRef;
use vm_core::intrinsics::MemoryOrder;

/// The oldest entries are dropped beyond this.
const MAX_ENTRIES: usize = 64;

/// A place, with the origins of its object and index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address {
    pub place: Place,
    pub object: Value,
    index: Option<Value>,
}

impl Address {
    /// The address of a plain load or store of a field or an element.
    pub fn of(graph: &Graph, node: &Node) -> Option<Address> {
        let (Op::Load(place, MemoryOrder::Plain) | Op::Store(place, MemoryOrder::Plain)) = node.op else { return None };
        let index = matches!(place, Place::Element(_)).then(|| graph.origin(node.inputs[1]));
        (!place.is_raw()).then(|| Address { place, object: graph.origin(node.inputs[0]), index })
    }

    pub fn may_be(&self, other: &Address, graph: &Graph) -> bool {
        let indices_differ = || {
            let sums = self.index.zip(other.index).map(|(own, other)| (graph.as_sum(own), graph.as_sum(other)));
            sums.is_some_and(|((own_base, own_offset), (base, offset))| own_base == base && own_offset != offset)
        };
        self.place == other.place
            && !indices_differ()
            && (self.object == other.object || !graph.are_distinct(self.object, other.object))
    }
}

#[derive(Clone, Default)]
pub struct KnownMemory {
    entries: Vec<(Address, Value)>,
}

impl KnownMemory {
    pub fn get(&self, address: Address) -> Option<Value> {
        self.entries.iter().find(|&&(known, _)| known == address).map(|&(_, value)| value)
    }

    pub fn note_load(&mut self, address: Address, value: Value) {
        if self.entries.len() == MAX_ENTRIES {
            self.entries.remove(0);
        }
        self.entries.push((address, value));
    }

    pub fn note_store(&mut self, graph: &Graph, address: Address, value: Value) {
        self.entries.retain(|(known, _)| !known.may_be(&address, graph));
        self.note_load(address, value);
    }

    /// The first fields of a new instance.
    pub fn note_allocation(&mut self, graph: &mut Graph, object: Value, class: ClassRef) {
        let fields = class.ancestry().flat_map(|class| &class.fields).filter(|field| !field.is_static());
        for field in fields.take(MAX_ENTRIES / 8) {
            let zero = graph.constant(field.basic_type.kind().expect("no field is void"), 0);
            self.note_load(Address { place: Place::Field(field), object, index: None }, zero);
        }
    }

    /// A final field that is still zero may be waiting for its constructor.
    pub fn forget(&mut self, graph: &Graph, writes: &Writes) {
        let is_unset = |value: Value| writes.everything && graph.bits(value) == Some(0);
        self.entries.retain(|&(known, value)| !writes.may_change(known.place) && !is_unset(value));
    }

    /// Keeps what `other` knows too.
    pub fn intersect(&mut self, other: &KnownMemory) {
        self.entries.retain(|entry| other.entries.contains(entry));
    }
}

/// The places that some code may write.
#[derive(Default)]
pub struct Writes {
    everything: bool,
    places: FxHashSet<Place>,
}

impl Writes {
    pub fn of_blocks(graph: &Graph, blocks: &[BlockId]) -> Writes {
        let mut writes = Writes::default();
        blocks.iter().flat_map(|&block| &graph[block].nodes).for_each(|&node| writes.add(graph[node].op));
        writes
    }

    pub fn of(op: Op) -> Writes {
        let mut writes = Writes::default();
        writes.add(op);
        writes
    }

    pub fn add(&mut self, op: Op) {
        use BasicType::*;
        match op {
            Op::Store(Place::RawNumber(_), MemoryOrder::Plain) => {
                self.places.extend([Byte, Char, Short, Int, Long, Float, Double].map(Place::Element))
            }
            // These write only to arrays.
            Op::Leaf(_) | Op::VectorLoop(_) if op.clobbers_memory() => {
                self.places.extend([Byte, Char, Short, Int, Long, Float, Double, Reference].map(Place::Element))
            }
            _ if op.clobbers_memory() => self.everything = true,
            Op::Store(place, _) => _ = self.places.insert(place),
            _ => {}
        }
    }

    pub fn may_change(&self, place: Place) -> bool {
        let is_fixed = matches!(place, Place::Field(field) if !field.is_static() && is_constant_field(field));
        (self.everything && !is_fixed) || self.places.contains(&place)
    }
}
