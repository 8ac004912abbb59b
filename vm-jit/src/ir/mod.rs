//! The compiler's IR: typed SSA in basic blocks.
//!
//! - A check is a [`Op::Guard`] that *returns* the value it checked. A load takes that as its input, so it can move
//!   wherever its inputs are. [`Graph::origin`] looks through such copies.
//! - Whatever can leave compiled code has a [`State`] from which the interpreter can go on.
//! - Constants belong to no block.
//! - The successors of a branch or switch have no other predecessor. A loop header's first predecessor is its only
//!   one outside the loop. The graph is reducible.

mod cfg;
mod fold;
mod fold_loads;
pub mod kernel;
mod op;
mod print;
mod range;
mod stamp;
mod state;
mod validate;

pub use cfg::{Cfg, LoopId};
pub use fold_loads::is_constant_field;
pub use op::{Fence, MathOp, Op, Place, Reason, Relation, Test};
pub use stamp::Stamp;
pub use state::{FrameId, FrameState, State, StateCopier, StateId, VirtualObject};

use cranelift_codegen::entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use vm_classfile::Kind;
use vm_core::class::Assumption;
use vm_core::object::Global;
use vm_core::{ClassRef, RawRef, Thread};

/// A node, and its result.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(u32);
entity_impl!(BlockId, "b");

pub type Inputs = SmallVec<[Value; 4]>;

#[derive(Clone)]
pub struct Node {
    pub op: Op,
    pub kind: Option<Kind>,
    pub inputs: Inputs,
    pub state: Option<StateId>,
    pub stamp: Stamp,
}

impl Node {
    pub fn new(op: Op, kind: impl Into<Option<Kind>>, inputs: &[Value]) -> Node {
        Node { op, kind: kind.into(), inputs: inputs.into(), state: None, stamp: Stamp::default() }
    }

    pub fn with_state(self, state: StateId) -> Node {
        Node { state: Some(state), ..self }
    }

    pub fn with_stamp(self, stamp: Stamp) -> Node {
        Node { stamp, ..self }
    }

    /// Leaves a guard just its test, once nothing uses its result.
    pub fn stop_copying(&mut self) {
        self.kind = None;
        self.inputs.truncate(2);
    }

    /// Makes a range check, which others have made needless, a copy of its index that nothing can move.
    pub fn pin_in_place_of_check(&mut self) {
        *self = Node::new(Op::Refine { is_pinned: true }, Kind::Int, &[self.inputs[0]]);
    }

    /// The value that this node only passes on.
    pub fn copied(&self) -> Option<Value> {
        match self.op {
            Op::Guard(..) => self.inputs.get(2).copied(),
            Op::Refine { .. } => Some(self.inputs[0]),
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Block {
    /// A phi has one input for each predecessor, in the same order.
    pub phis: Vec<Value>,
    /// The last one ends the block.
    pub nodes: Vec<Value>,
    pub predecessors: SmallVec<[BlockId; 2]>,
    pub successors: SmallVec<[BlockId; 2]>,
    /// Estimated runs for each run of the method.
    pub frequency: f32,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: PrimaryMap<Value, Node>,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub frames: PrimaryMap<FrameId, FrameState>,
    pub states: PrimaryMap<StateId, State>,
    /// For each switch, its sorted keys, each with the index of its successor. The last successor is the default.
    pub switches: Vec<Vec<(i32, u32)>>,
    pub kernels: Vec<kernel::Kernel>,
    pub objects: Vec<(Global, Value)>,
    /// Whether the passes may add guards.
    pub may_bet: bool,
    pub assumptions: FxHashSet<Assumption>,
    /// The classes whose addresses the code may hold.
    pub classes: FxHashSet<ClassRef>,
    pub origins: crate::origins::Origins,
    constants: FxHashMap<(Kind, u64), Value>,
}

impl std::ops::Index<Value> for Graph {
    type Output = Node;
    fn index(&self, value: Value) -> &Node {
        &self.nodes[value]
    }
}

impl std::ops::Index<BlockId> for Graph {
    type Output = Block;
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

impl Graph {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn add_block(&mut self, frequency: f32) -> BlockId {
        self.blocks.push(Block { frequency, ..Block::default() })
    }

    pub fn add_edge(&mut self, from: BlockId, to: BlockId) {
        self.blocks[from].successors.push(to);
        self.blocks[to].predecessors.push(from);
    }

    /// Puts a new block on the edge, and returns it.
    pub fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let (between, position) = (self.add_block(self[to].frequency), self.position_among_predecessors(from, to));
        self.append(between, Node::new(Op::Goto, None, &[]));
        self.blocks[to].predecessors[position] = between;
        self.blocks[from].successors.iter_mut().filter(|next| **next == to).for_each(|next| *next = between);
        self.blocks[between].predecessors.push(from);
        self.blocks[between].successors.push(to);
        between
    }

    /// Which input of the phis of `to` comes from `from`.
    pub fn position_among_predecessors(&self, from: BlockId, to: BlockId) -> usize {
        self[to].predecessors.iter().position(|&block| block == from).expect("edges have two ends")
    }

    /// Takes `from` out of the predecessors of `to`, with its phi inputs.
    pub fn remove_predecessor(&mut self, to: BlockId, from: BlockId) {
        let Some(position) = self[to].predecessors.iter().position(|&block| block == from) else { return };
        self.blocks[to].predecessors.remove(position);
        for &phi in &self.blocks[to].phis {
            self.nodes[phi].inputs.remove(position);
        }
    }

    pub fn append(&mut self, block: BlockId, node: Node) -> Value {
        let value = self.nodes.push(node);
        self.blocks[block].nodes.push(value);
        value
    }

    /// Adds `node` just before the end of a finished block, unless it folds away.
    pub fn insert_before_end(&mut self, block: BlockId, mut node: Node) -> Value {
        self.fold(&mut node).unwrap_or_else(|| {
            let value = self.nodes.push(node);
            let nodes = &mut self.blocks[block].nodes;
            nodes.insert(nodes.len() - 1, value);
            value
        })
    }

    /// A node like `original`, in no block yet.
    pub fn duplicate(&mut self, original: Value) -> Value {
        let copy = self.nodes.push(self[original].clone());
        self.origins.note_copy(copy, original);
        copy
    }

    pub fn remove_poll(&mut self, block: BlockId) {
        self.blocks[block].nodes.retain(|&node| self.nodes[node].op != Op::Poll);
    }

    /// Whether a guard tests that a leaf did not decline. If it holds, its state is out of date: the work is done.
    pub fn follows_leaf(&self, guard: &Node) -> bool {
        matches!(self[guard.inputs[0]].op, Op::Leaf(_))
    }

    pub fn add_phi(&mut self, block: BlockId, kind: Kind, inputs: &[Value]) -> Value {
        let phi = self.nodes.push(Node::new(Op::Phi, kind, inputs));
        self.blocks[block].phis.push(phi);
        phi
    }

    pub fn terminator(&self, block: BlockId) -> Value {
        *self[block].nodes.last().expect("a finished block has an end")
    }

    pub fn kind(&self, value: Value) -> Kind {
        self[value].kind.expect("an input has a kind")
    }

    /// A number or null.
    pub fn constant(&mut self, kind: Kind, bits: u64) -> Value {
        let bits = if kind.slots() == 1 && kind != Kind::Reference { bits as u32 as u64 } else { bits };
        *self.constants.entry((kind, bits)).or_insert_with(|| self.nodes.push(Node::new(Op::Constant(bits), kind, &[])))
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.constant(Kind::Int, value as u64)
    }

    pub fn long(&mut self, value: i64) -> Value {
        self.constant(Kind::Long, value as u64)
    }

    pub fn null(&mut self) -> Value {
        self.constant(Kind::Reference, 0)
    }

    /// The address of a class, as an int.
    pub fn class(&mut self, class: ClassRef) -> Value {
        self.classes.insert(class);
        self.int(class.address() as i32)
    }

    /// A constant for any reference. Mirrors never move, so they are plain numbers.
    pub fn object(&mut self, object: RawRef) -> Value {
        let Some(object) = object.non_null() else { return self.null() };
        let value = if object.address() < vm_core::memory::HEAP_START {
            self.classes.insert(object.mirrored_class());
            self.constant(Kind::Reference, object.address() as u64)
        } else if let Some(&(_, known)) = self.objects.iter().find(|(known, _)| known.handle().raw() == object) {
            return known;
        } else {
            let value = self.nodes.push(Node::new(Op::Object(self.objects.len() as u32), Kind::Reference, &[]));
            self.objects.push((Global::new(Thread::current().handle_of(object)), value));
            value
        };
        self.nodes[value].stamp = Stamp::exactly(object.class());
        value
    }

    /// The value that `value` is a checked or refined copy of, or itself.
    pub fn origin(&self, mut value: Value) -> Value {
        while let Some(copied) = self[value].copied() {
            value = copied;
        }
        value
    }

    /// The node that makes `value`, past any copies.
    pub fn source(&self, value: Value) -> &Node {
        &self[self.origin(value)]
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        if let Op::Constant(bits) = self.source(value).op { Some(bits) } else { None }
    }

    /// A constant int or long, sign-extended.
    pub fn integer(&self, value: Value) -> Option<i64> {
        match self[value].kind? {
            Kind::Int => self.bits(value).map(|bits| (bits as i32).into()),
            Kind::Long => self.bits(value).map(|bits| bits as i64),
            _ => None,
        }
    }

    /// The object that a constant is, until the compiler's next safepoint.
    pub fn known_object(&self, value: Value) -> Option<RawRef> {
        match (self.source(value).op, self[value].kind?) {
            (Op::Object(index), _) => Some(self.objects[index as usize].0.handle().raw()),
            // SAFETY: the only reference constants are null and mirrors, and no class is unloaded while compiling.
            (Op::Constant(address), Kind::Reference) => unsafe { RawRef::from_address(address as usize) }.non_null(),
            _ => None,
        }
    }

    /// The class whose address a constant is. The value must be one that holds classes.
    pub fn known_class(&self, value: Value) -> Option<ClassRef> {
        // SAFETY: such a constant came from `class` or from a class's metadata, and no class is unloaded meanwhile.
        self.bits(value)
            .filter(|&address| address != 0)
            .map(|address| unsafe { vm_core::Class::from_address(address as usize) })
    }

    /// Replaces every use of each value, in nodes and in states, by what `replacement` gives for it.
    pub fn substitute(&mut self, replacement: impl Fn(Value) -> Value) {
        let in_nodes = self.nodes.values_mut().flat_map(|node| &mut node.inputs);
        let in_frames = self.frames.values_mut().flat_map(|frame| frame.slots.iter_mut().flatten());
        let in_objects =
            self.states.values_mut().flat_map(|state| &mut state.objects).flat_map(|object| &mut object.fields);
        in_nodes
            .chain(in_frames)
            .chain(in_objects.map(|(_, value)| value))
            .for_each(|value| *value = replacement(*value));
    }

    /// Nodes in blocks.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.nodes.len()).sum()
    }
}

/// Values that a pass has replaced by others.
#[derive(Default)]
pub struct Replacements(cranelift_codegen::entity::SecondaryMap<Value, Option<Value>>);

impl Replacements {
    pub fn replace(&mut self, old: Value, new: Value) {
        self.0[old] = Some(new);
    }

    pub fn is_replaced(&self, value: Value) -> bool {
        self.0[value].is_some()
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.0[value] {
            value = next;
        }
        value
    }

    pub fn update_inputs(&self, node: &mut Node) {
        node.inputs.iter_mut().for_each(|input| *input = self.resolve(*input));
    }

    /// Rewrites all uses, and takes the replaced phis out of their blocks.
    pub fn apply(&self, graph: &mut Graph) {
        if !self.0.is_empty() {
            graph.substitute(|value| self.resolve(value));
            graph.blocks.values_mut().for_each(|block| block.phis.retain(|&phi| !self.is_replaced(phi)));
        }
    }
}
