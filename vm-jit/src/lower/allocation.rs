//! The fast paths of allocation. They mirror `vm-core`'s.
//!
//! A slow path is no safepoint: it takes from a reserve, and the next poll collects.

use super::Lowering;
use super::memory::ANY_ALIGNMENT;
use crate::arch;
use crate::ir::{Node, Op, Place, Reason, Value};
use crate::runtime::Helper;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use vm_classfile::BasicType;
use vm_core::heap::TLAB_SLACK;
use vm_core::object::layout::*;
use vm_core::{ClassRef, FieldRef, Thread};

/// The JLS has `Integer.valueOf` and `Long.valueOf` cache from here up.
const LEAST_CACHED_BOX: i64 = -128;
/// Larger objects are filled by a loop. A `u128` has a bit for each byte of the others.
const MAX_SMALL_SIZE: usize = 128;
const VECTOR: usize = 16;

/// What a new object's memory is filled with.
#[derive(Clone, Copy)]
enum Contents {
    /// Zeroes, but for the bytes whose bits are set, which are written before anything can see them.
    Zeroes(u128),
    CopyOf(clif::Value),
}

fn bytes_at(offset: usize, stored: BasicType) -> u128 {
    ((1u128 << (1 << size_shift(stored))) - 1).checked_shl(offset as u32).unwrap_or(0)
}

impl Lowering<'_> {
    /// The bytes that the stores right after the allocation `object` write.
    fn bytes_stored_at_once(&self, object: Value) -> u128 {
        let stored = self.following_nodes().take(32).map_while(|node| match node.op {
            Op::Store(Place::Field(field), _) if node.inputs[0] == object => {
                Some(bytes_at(field.offset.bytes(), field.basic_type))
            }
            Op::Fence(_) => None,
            _ => (node.state.is_none() && !node.inputs.contains(&object)).then_some(0),
        });
        stored.fold(0, |all, bytes| all | bytes)
    }

    /// Fills the words of a small object that need it.
    fn zero_words(&mut self, object: clif::Value, size: usize, written: u128) {
        let is_needed = |offset: usize| offset < size && (written >> offset) as u8 != u8::MAX;
        let mut offset = HEADER_SIZE;
        while offset < size {
            let zero = is_needed(offset).then(|| match is_needed(offset + 8) {
                true => self.byte_constant(types::I64X2, [0; VECTOR].into_iter()),
                false => self.constant(types::I64, 0),
            });
            zero.inspect(|&zero| _ = self.builder.ins().store(ANY_ALIGNMENT, zero, object, offset as i32));
            offset += zero.map_or(8, |zero| self.builder.func.dfg.value_type(zero).bytes() as usize);
        }
    }

    /// Fills all of an object, and some of what follows it in the thread's buffer.
    fn fill_by_loop(&mut self, object: clif::Value, size: clif::Value, contents: Contents) {
        let (turn, done, start) = (self.join_block([types::I64]), self.join_block([]), self.constant(types::I64, 0));
        self.jump(turn, &[start]);
        let offset = self.resume_at(turn);
        let zero = self.byte_constant(types::I64X2, [0; VECTOR].into_iter());
        for displacement in (0..TLAB_SLACK as i32).step_by(VECTOR) {
            let vector = match contents {
                Contents::Zeroes(_) => zero,
                Contents::CopyOf(original) => {
                    let from = self.builder.ins().iadd(offset, original);
                    self.builder.ins().load(types::I64X2, ANY_ALIGNMENT, from, displacement)
                }
            };
            let to = self.builder.ins().iadd(offset, object);
            self.builder.ins().store(ANY_ALIGNMENT, vector, to, displacement);
        }
        let next = self.builder.ins().iadd_imm_s(offset, TLAB_SLACK as i64);
        let goes_on = self.builder.ins().icmp(IntCC::UnsignedLessThan, next, size);
        self.builder.ins().brif(goes_on, turn, &[next.into()], done, &[]);
        self.builder.switch_to_block(done);
    }

    /// An object but for its header. `size` is a number if that is known, and otherwise a register.
    fn allocate(
        &mut self,
        node: &Node,
        size: Result<usize, clif::Value>,
        contents: Contents,
        reason: Reason,
    ) -> clif::Value {
        let (slow, join, thread) = (self.cold_block(), self.join_block([types::I64]), self.thread());
        let top = self.load(types::I64, thread, Thread::TLAB_TOP_OFFSET);
        let end = self.load(types::I64, thread, Thread::TLAB_END_OFFSET);
        let size_here = |lowering: &mut Self| size.map_or_else(|size| size, |size| lowering.constant(types::I64, size));
        let bytes = size_here(self);
        let new_top = self.builder.ins().iadd(top, bytes);
        let overflows = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, new_top, end);
        self.branch_away(overflows, true, slow);
        self.store(new_top, thread, Thread::TLAB_TOP_OFFSET);
        match (size, contents) {
            (Ok(size @ ..=MAX_SMALL_SIZE), Contents::Zeroes(written)) => self.zero_words(top, size, written),
            _ => self.fill_by_loop(top, bytes, contents),
        }
        self.jump(join, &[top]);

        self.builder.switch_to_block(slow);
        let address = if let Contents::CopyOf(original) = contents {
            self.ask_runtime(Helper::CloneArray, &[original], types::I64)
        } else {
            let (size, is_array) =
                (size_here(self), self.constant(types::I32, matches!(node.op, Op::NewArray(..)).into()));
            self.ask_runtime(Helper::Allocate, &[size, is_array], types::I64)
        };
        self.exit_unless(address, node.state.expect("an allocation has a state"), Some(reason));
        self.jump(join, &[address]);
        self.resume_at(join)
    }

    fn allocate_instance(&mut self, node: &Node, class: ClassRef, written: u128, reason: Reason) -> clif::Value {
        let object = self.allocate(node, Ok(class.instance_size()), Contents::Zeroes(written), reason);
        let header = self.constant(types::I64, class.address());
        self.store(header, object, CLASS_OFFSET);
        object
    }

    pub(super) fn new_instance(&mut self, value: Value, class: ClassRef, reason: Reason) -> clif::Value {
        let written = if arch::KEEPS_STORES_IN_ORDER { self.bytes_stored_at_once(value) } else { 0 };
        let object = self.allocate_instance(&self.graph[value], class, written, reason);
        arch::emit_publishing_fence(&mut self.builder);
        self.locations.remembered.push(value);
        object
    }

    /// `valueOf`: the cached box if there is one, else a new one.
    pub(super) fn box_value(&mut self, node: &Node, field: FieldRef, reason: Reason) -> clif::Value {
        let (value, cache) = (self.get(node.inputs[0]), self.get(node.inputs[1]));
        let (uncached, join) = (self.join_block([]), self.join_block([types::I64]));
        let mut index = self.builder.ins().iadd_imm_s(value, -LEAST_CACHED_BOX);
        if field.basic_type == BasicType::Int {
            index = self.widen(index);
        }
        let size = self.graph.integer(node.inputs[2]).expect("the builder passes the cache's size");
        let is_cached = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, index, size);
        self.branch_away(is_cached, false, uncached);
        let offset = self.builder.ins().ishl_imm_u(index, 2);
        let place = self.builder.ins().iadd(cache, offset);
        let cached = self.load(types::I32, place, ELEMENTS_OFFSET);
        let cached = self.decode(cached, BasicType::Reference);
        self.jump(join, &[cached]);

        self.builder.switch_to_block(uncached);
        let object =
            self.allocate_instance(node, field.class(), bytes_at(field.offset.bytes(), field.basic_type), reason);
        self.store(value, object, field.offset.bytes());
        arch::emit_publishing_fence(&mut self.builder);
        self.jump(join, &[object]);
        self.resume_at(join)
    }

    pub(super) fn new_array(&mut self, value: Value, element: BasicType, reason: Reason) -> clif::Value {
        let node = &self.graph[value];
        let (class, length) = (self.get(node.inputs[0]), self.get(node.inputs[1]));
        let known_size = self.graph.bits(node.inputs[1]).map(|length| array_size(size_shift(element), length as usize));
        let size = known_size.ok_or_else(|| {
            let wide = self.widen(length);
            let bytes = match size_shift(element) {
                0 => wide,
                shift => self.builder.ins().ishl_imm_u(wide, i64::from(shift)),
            };
            let padded = self.builder.ins().iadd_imm_s(bytes, (ELEMENTS_OFFSET + ALIGNMENT - 1) as i64);
            self.builder.ins().band_imm_s(padded, -(ALIGNMENT as i64))
        });
        let original = node.inputs.get(2).map(|&original| self.get(original));
        let contents = original.map_or(Contents::Zeroes(bytes_at(LENGTH_OFFSET, BasicType::Long)), Contents::CopyOf);
        let array = self.allocate(node, size, contents, reason);
        let (header, length) = (self.widened(node.inputs[0], class), self.widened(node.inputs[1], length));
        self.store(header, array, CLASS_OFFSET);
        self.store(length, array, LENGTH_OFFSET);
        arch::emit_publishing_fence(&mut self.builder);
        self.locations.remembered.extend(known_size.is_some_and(|size| size <= MAX_SMALL_SIZE).then_some(value));
        array
    }
}
