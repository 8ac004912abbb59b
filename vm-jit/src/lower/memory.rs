//! Loads, stores, atomics and the write barrier.

use super::{Lowering, type_of};
use crate::arch;
use crate::ir::{Fence, Graph, Node, Op, Place, Value};
use cranelift_codegen::entity::EntitySet;
use cranelift_codegen::ir::{self as clif, AtomicRmwOp, InstBuilder, MemFlagsData, types};
use vm_classfile::{BasicType, Kind};
use vm_core::heap::cards::{CARD_SHIFT, DIRTY};
use vm_core::intrinsics::{Access, MemoryOrder};
use vm_core::memory::CARD_TABLE;
use vm_core::object::layout::*;

/// `Unsafe` allows unaligned addresses, so nothing is promised about those.
pub const ANY_ALIGNMENT: MemFlagsData = MemFlagsData::new().with_notrap();

/// The Cranelift block of an access, its place, that place's inputs, and what is added to its index.
pub type AddressKey = (Option<clif::Block>, Place, [Value; 2], i64);

pub fn stored_type(stored: BasicType) -> clif::Type {
    match stored {
        BasicType::Float => types::F32,
        BasicType::Double => types::F64,
        _ => [types::I8, types::I16, types::I32, types::I64][size_shift(stored) as usize],
    }
}

pub fn find_indices(graph: &Graph) -> EntitySet<Value> {
    let nodes = graph.blocks.values().flat_map(|block| &block.nodes).map(|&node| &graph[node]);
    let accesses =
        nodes.filter(|node| matches!(node.op, Op::Load(Place::Element(_), _) | Op::Store(Place::Element(_), _)));
    let mut indices = EntitySet::new();
    indices.extend(accesses.map(|access| access.inputs[1]));
    indices
}

impl Lowering<'_> {
    /// What never changes, or only the thread itself changes.
    pub(super) fn read_fixed(&mut self, node: &Node) -> clif::Value {
        if let Op::ThreadReference(offset) = node.op {
            let thread = self.thread();
            return self.load(types::I64, thread, offset as usize);
        }
        let mut base = self.get(node.inputs[0]);
        if self.graph.kind(node.inputs[0]) == Kind::Int {
            base = self.widened(node.inputs[0], base);
        }
        match node.op {
            Op::Metadata(offset, BasicType::Reference) => self.load(types::I64, base, offset as usize),
            Op::Metadata(offset, stored) => {
                let raw = self.load(stored_type(stored), base, offset as usize);
                self.decode(raw, stored)
            }
            _ => self.load(types::I32, base, if node.op == Op::ClassOf { CLASS_OFFSET } else { LENGTH_OFFSET }),
        }
    }

    /// A register and a displacement. A store gets the very same as the load just before it, since only then does
    /// Cranelift make one instruction of `a[i] += x`.
    fn address_of(&mut self, place: Place, node: &Node) -> (clif::Value, i32) {
        let addend = node.inputs.get(if matches!(node.op, Op::Load(..)) { 2 } else { 3 });
        let addend = addend.and_then(|&addend| self.graph.integer(addend)).unwrap_or(0);
        let inputs = [node.inputs[0], node.inputs[place.input_count() - 1]];
        let key = (self.builder.current_block(), place, inputs, addend);
        let known = self.last_address.filter(|&(last, _)| last == key).map(|(_, address)| address);
        let address = known.unwrap_or_else(|| self.compute_address(place, inputs, addend));
        self.last_address = Some((key, address));
        address
    }

    fn compute_address(&mut self, place: Place, inputs: [Value; 2], addend: i64) -> (clif::Value, i32) {
        let base = self.get(inputs[0]);
        let (index, shift, displacement) = match place {
            Place::Field(field) => return (base, field.offset.bytes() as i32),
            Place::Element(element) => {
                (inputs[1], size_shift(element), ELEMENTS_OFFSET as i64 + (addend << size_shift(element)))
            }
            Place::Raw(_) | Place::RawNumber(_) => (inputs[1], 0, 0),
        };
        let known = self.graph.integer(index).and_then(|index| i32::try_from((index << shift) + displacement).ok());
        known.map(|displacement| (base, displacement)).unwrap_or_else(|| {
            let mut offset = self.get(index);
            if self.graph.kind(index) == Kind::Int {
                offset = self.widen(offset);
            }
            // Cranelift scales the first operand that is a shift. That must not be the one that decoded the array.
            if !place.is_raw() {
                offset = self.builder.ins().ishl_imm_u(offset, i64::from(shift));
            }
            (self.builder.ins().iadd(offset, base), displacement as i32)
        })
    }

    fn whole_address(&mut self, (base, displacement): (clif::Value, i32)) -> clif::Value {
        self.builder.ins().iadd_imm_s(base, i64::from(displacement))
    }

    /// From what memory holds to what a register does.
    pub(super) fn decode(&mut self, raw: clif::Value, stored: BasicType) -> clif::Value {
        match stored {
            BasicType::Reference => {
                let wide = self.widen(raw);
                self.builder.ins().ishl_imm_u(wide, i64::from(REFERENCE_SHIFT))
            }
            BasicType::Boolean | BasicType::Byte | BasicType::Char | BasicType::Short => self.extend(raw, stored),
            _ => self.reinterpret(raw, stored.kind().map_or(types::I32, type_of)),
        }
    }

    fn encode(&mut self, value: Value, stored: BasicType) -> clif::Value {
        let wanted = stored_type(stored);
        if let Some(bits) = self.graph.bits(value).filter(|_| wanted.is_int()) {
            let shift = if stored == BasicType::Reference { REFERENCE_SHIFT } else { 0 };
            return self.constant(wanted, bits as usize >> shift);
        }
        let mut register = self.get(value);
        if stored == BasicType::Reference {
            register = self.builder.ins().ushr_imm_u(register, i64::from(REFERENCE_SHIFT));
        }
        if self.builder.func.dfg.value_type(register) == wanted {
            register
        } else {
            self.builder.ins().ireduce(wanted, register)
        }
    }

    pub(super) fn load_place(&mut self, value: Value, place: Place, order: MemoryOrder) -> clif::Value {
        let (stored, address) = (place.basic_type(), self.address_of(place, &self.graph[value]));
        if order != MemoryOrder::Plain {
            let address = self.whole_address(address);
            let raw = self.builder.ins().atomic_load(stored_type(stored).as_int(), MemFlagsData::trusted(), address);
            return self.decode(raw, stored);
        }
        // Cranelift would extend a value with several uses in a second instruction.
        let (ins, (base, offset)) = (self.builder.ins(), address);
        let extended = match stored {
            BasicType::Byte => return ins.sload8(types::I32, ANY_ALIGNMENT, base, offset),
            BasicType::Short => return ins.sload16(types::I32, ANY_ALIGNMENT, base, offset),
            BasicType::Boolean => ins.uload8(types::I64, ANY_ALIGNMENT, base, offset),
            BasicType::Char => ins.uload16(types::I64, ANY_ALIGNMENT, base, offset),
            BasicType::Reference => ins.uload32(ANY_ALIGNMENT, base, offset),
            BasicType::Int if self.indices.contains(value) => ins.uload32(ANY_ALIGNMENT, base, offset),
            _ => return ins.load(stored_type(stored), ANY_ALIGNMENT, base, offset),
        };
        let int = self.narrow(extended);
        if stored == BasicType::Reference { self.decode(int, stored) } else { int }
    }

    pub(super) fn store_place(&mut self, node: &Node, place: Place, order: MemoryOrder) {
        let (stored, value) = (place.basic_type(), node.inputs[place.input_count()]);
        let (address, raw) = (self.address_of(place, node), self.encode(value, stored));
        if order == MemoryOrder::Volatile {
            // An exchange is the cheapest store that is also a full fence.
            let (address, raw) = (self.whole_address(address), self.reinterpret(raw, stored_type(stored).as_int()));
            self.builder.ins().atomic_rmw(
                stored_type(stored).as_int(),
                MemFlagsData::trusted(),
                AtomicRmwOp::Xchg,
                address,
                raw,
            );
        } else {
            if order == MemoryOrder::Ordered {
                arch::emit_acquire_release_fence(&mut self.builder);
            }
            self.builder.ins().store(ANY_ALIGNMENT, raw, address.0, address.1);
        }
        if stored == BasicType::Reference
            && self.graph.bits(value).is_none()
            && !self.locations.remembered.contains(&node.inputs[0])
        {
            // The collector scans all fields of an instance on a dirty card, so that of its start will do.
            let is_field = matches!(place, Place::Field(_));
            self.locations.remembered.extend(is_field.then_some(node.inputs[0]));
            let marked = if is_field { address.0 } else { self.whole_address(address) };
            self.mark_card(marked);
        }
    }

    fn mark_card(&mut self, address: clif::Value) {
        let (card, dirty) =
            (self.builder.ins().ushr_imm_u(address, i64::from(CARD_SHIFT)), self.constant(types::I8, DIRTY.into()));
        self.store(dirty, card, CARD_TABLE);
    }

    pub(super) fn atomic(&mut self, node: &Node, access: Access, stored: BasicType) -> clif::Value {
        let address = self.address_of(Place::Raw(stored), node);
        let (address, operand) = (self.whole_address(address), self.encode(node.inputs[2], stored));
        let found = if access == Access::CompareAndExchange {
            let new = self.encode(node.inputs[3], stored);
            arch::emit_compare_and_swap(&mut self.builder, address, operand, new)
        } else {
            let op = if access == Access::GetAndAdd { AtomicRmwOp::Add } else { AtomicRmwOp::Xchg };
            self.builder.ins().atomic_rmw(stored_type(stored), MemFlagsData::trusted(), op, address, operand)
        };
        if stored == BasicType::Reference {
            self.mark_card(address);
        }
        self.decode(found, stored)
    }

    pub(super) fn fence(&mut self, fence: Fence) {
        match fence {
            Fence::Publish => arch::emit_publishing_fence(&mut self.builder),
            Fence::AcquireRelease => arch::emit_acquire_release_fence(&mut self.builder),
            Fence::Full => _ = self.builder.ins().fence(),
        }
    }
}
