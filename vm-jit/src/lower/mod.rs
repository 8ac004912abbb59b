//! Lowers the IR to Cranelift's, one template for each operation.
//!
//! Cranelift allocates registers but cannot say where a value is at a call. So whatever lives across a call is kept
//! in a *home slot* of our own, and loaded again when it is next needed; see [`locations`].

mod allocation;
mod arithmetic;
mod backend;
mod calls;
mod control;
mod deferred;
mod division;
mod liveness;
mod locations;
mod memory;
mod objects;
mod sites;
mod switches;
mod vectors;

pub use backend::Backend;

use crate::code::{HomeSlot, NamedGuards, Site};
use crate::ir::{BlockId, Cfg, Graph, Node, Op, Value};
use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use cranelift_frontend::FunctionBuilder;
use liveness::Liveness;
use locations::Locations;
use rustc_hash::FxHashMap;
use std::sync::atomic::AtomicUsize;
use vm_classfile::Kind;
use vm_core::heap::Root;

struct Lowering<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    liveness: &'a Liveness,
    roots: &'a [Root],
    /// Where each kernel's wide code will be.
    wide_entries: &'a [AtomicUsize],
    /// The address of the method, if this code is its last tier's and starts where the method does.
    own_method: Option<u64>,
    builder: FunctionBuilder<'a>,
    parameters: Vec<clif::Value>,
    signatures: FxHashMap<clif::Signature, clif::SigRef>,

    block: BlockId,
    /// Of the node at hand, in its block.
    position: usize,
    locations: Locations,
    /// Each block that something jumps to, and where it expects its values.
    entries: SecondaryMap<BlockId, Option<(clif::Block, Locations)>>,

    /// The ints that index arrays. They travel in 64 bits, so that an address needs no extension.
    indices: EntitySet<Value>,

    /// The ints that were cut from a value whose upper half is zero, with that value.
    extended: FxHashMap<clif::Value, clif::Value>,

    deferred: deferred::Deferred,
    last_quotient: Option<(division::Division, clif::Value)>,
    /// Of the last access since a call.
    last_address: Option<(memory::AddressKey, (clif::Value, i32))>,
    /// The results of the last vector loop.
    reduced: Vec<clif::Value>,

    home_area: clif::StackSlot,
    homes: SecondaryMap<Value, Option<HomeSlot>>,
    /// Slots that any site may use for the values that have no home.
    scratch: Vec<HomeSlot>,
    slot_count: usize,

    sites: Vec<Site>,
    exits: Vec<sites::Exit>,
    exit_index: FxHashMap<sites::ExitKey, usize>,
    named_guards: NamedGuards,
    /// For each of those, the block that names it and the exit that follows.
    naming_blocks: Vec<(clif::Block, clif::Block)>,
    shares_exits: bool,
}

fn type_of(kind: Kind) -> clif::Type {
    match kind {
        Kind::Int => types::I32,
        Kind::Long | Kind::Reference => types::I64,
        Kind::Float => types::F32,
        Kind::Double => types::F64,
    }
}

impl Lowering<'_> {
    fn lower_blocks(&mut self) {
        for &block in &self.cfg.order {
            self.start_block(block);
            let mut dying = self.liveness.dying_in(self.graph, block);
            for (position, &node) in self.graph[block].nodes.iter().enumerate() {
                let ends: Vec<Value> = std::iter::from_fn(|| dying.pop_if(|&mut (at, _)| at == position))
                    .map(|(_, value)| value)
                    .collect();
                self.position = position;
                self.graph.origins.location_of(node).inspect(|&location| self.builder.set_srcloc(location));
                if let Some(result) = self.lower(node, &ends) {
                    self.locations.define(node, result);
                }
                ends.iter().for_each(|&value| self.locations.forget(value));
            }
        }
    }

    /// `dying` are the values that nothing after this node needs.
    fn lower(&mut self, value: Value, dying: &[Value]) -> Option<clif::Value> {
        let node = &self.graph[value];
        match node.op {
            Op::Constant(_) | Op::Object(_) | Op::Phi => unreachable!("these are in no block's list"),
            Op::Refine { .. } | Op::LoopEntry | Op::Checkpoint => unreachable!("the last pass removes these"),
            Op::Parameter(index) => return Some(self.parameter(index.into(), self.graph.kind(value))),
            Op::OsrSlot(slot) => {
                return Some(self.load(type_of(self.graph.kind(value)), self.parameters[1], usize::from(slot) * 8));
            }
            Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_) | Op::Math(_) | Op::Select(_) => {
                return Some(self.deferrable(value, |lowering| lowering.arithmetic(node, dying)));
            }
            Op::ClassOf | Op::ArrayLength | Op::Metadata(..) | Op::ThreadReference(_) => {
                return Some(self.read_fixed(node));
            }
            Op::IsSubtype => return Some(self.is_subtype(node.inputs[0], node.inputs[1])),
            Op::SelectMethod(method) => return Some(self.select_method(node.inputs[0], method)),
            Op::Load(place, order) => return Some(self.load_place(value, place, order)),
            Op::Atomic(access, stored) => return Some(self.atomic(node, access, stored)),
            Op::New(class, reason) => return Some(self.new_instance(value, class, reason)),
            Op::NewArray(element, reason) => return Some(self.new_array(value, element, reason)),
            Op::Call { .. } | Op::Runtime { .. } => return self.call(node, dying),
            Op::VectorLoop(kernel) => self.vector_loop(node, kernel as usize),
            Op::Reduced(number) => return Some(self.reduced[usize::from(number)]),
            Op::Box(field, reason) => return Some(self.box_value(node, field, reason)),
            Op::Leaf(intrinsic) => return self.leaf(node, intrinsic, dying),
            Op::Store(place, order) => self.store_place(node, place, order),
            Op::Guard(test, reason) => self.guard(node, test, reason),
            Op::Fence(fence) => self.fence(fence),
            Op::ClearException => {
                let (thread, null) = (self.thread(), self.constant(types::I64, 0));
                self.store(null, thread, vm_core::Thread::EXCEPTION_OFFSET);
            }
            Op::KeepAlive => self.keep_alive(node),
            Op::Lock => self.lock(node),
            Op::Unlock(reason) => self.unlock(node, reason),
            Op::Poll | Op::StackCheck => self.poll(node),
            Op::Goto | Op::Branch(_) | Op::Switch(_) | Op::Return | Op::Exit(_) | Op::Unreachable => {
                self.end_block(node)
            }
        }
        None
    }

    /// Those after the node at hand, in its block.
    fn following_nodes(&self) -> impl Iterator<Item = &Node> {
        self.graph[self.block].nodes[self.position + 1..].iter().map(|&node| &self.graph[node])
    }

    fn thread(&mut self) -> clif::Value {
        self.builder.ins().get_pinned_reg(types::I64)
    }

    fn constant(&mut self, integer_type: clif::Type, bits: usize) -> clif::Value {
        self.builder.ins().iconst(integer_type, (bits & usize::MAX >> (usize::BITS - integer_type.bits())) as i64)
    }

    fn load(&mut self, loaded: clif::Type, base: clif::Value, offset: usize) -> clif::Value {
        self.builder.ins().load(loaded, clif::MemFlagsData::trusted(), base, offset as i32)
    }

    fn store(&mut self, value: clif::Value, base: clif::Value, offset: usize) {
        self.builder.ins().store(clif::MemFlagsData::trusted(), value, base, offset as i32);
    }

    /// An int as an address or an unsigned offset.
    fn widen(&mut self, value: clif::Value) -> clif::Value {
        self.extended.get(&value).copied().unwrap_or_else(|| self.builder.ins().uextend(types::I64, value))
    }

    /// `widen` for the int `value`, whose register is `register`. Cranelift would load a widened constant from memory.
    fn widened(&mut self, value: Value, register: clif::Value) -> clif::Value {
        match self.graph.bits(value) {
            Some(bits) => self.constant(types::I64, bits as usize),
            None => self.widen(register),
        }
    }

    /// The int in a value whose upper half is zero.
    fn narrow(&mut self, extended: clif::Value) -> clif::Value {
        let int = self.builder.ins().ireduce(types::I32, extended);
        self.extended.insert(int, extended);
        int
    }

    fn cold_block(&mut self) -> clif::Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Branches to `target` if `condition` is `expected`, and otherwise goes on in a new block.
    fn branch_away(&mut self, condition: clif::Value, expected: bool, target: clif::Block) {
        let is_cold = self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block));
        let next = if is_cold { self.cold_block() } else { self.builder.create_block() };
        let (if_true, if_false) = if expected { (target, next) } else { (next, target) };
        self.builder.ins().brif(condition, if_true, &[], if_false, &[]);
        self.builder.switch_to_block(next);
    }

    /// A block in which the paths of one template meet, with a parameter of each type.
    fn join_block(&mut self, parameters: impl IntoIterator<Item = clif::Type>) -> clif::Block {
        let block = self.new_block_for(self.block);
        parameters.into_iter().for_each(|parameter| _ = self.builder.append_block_param(block, parameter));
        block
    }

    fn jump(&mut self, target: clif::Block, arguments: &[clif::Value]) {
        let arguments: smallvec::SmallVec<[clif::BlockArg; 8]> = arguments.iter().map(|&value| value.into()).collect();
        self.builder.ins().jump(target, &arguments);
    }

    /// Goes on in a join block, and returns its first parameter.
    fn resume_at(&mut self, join: clif::Block) -> clif::Value {
        self.builder.switch_to_block(join);
        self.builder.block_params(join)[0]
    }
}
