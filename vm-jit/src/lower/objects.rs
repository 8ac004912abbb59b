//! The fast paths of locking, type tests and interface calls. They mirror `vm-core`'s.

use super::Lowering;
use crate::arch;
use crate::ir::{Node, Reason, Value};
use crate::runtime::Helper;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use std::mem::offset_of;
use vm_core::class::DISPLAY_SIZE;
use vm_core::object::layout::*;
use vm_core::thread::HeldLock;
use vm_core::{Class, MethodRef, Thread};

const LOCK_ENTRY: i64 = size_of::<HeldLock>() as i64;

impl Lowering<'_> {
    /// Changes the lock bits of `object` from `from` to `to`, or branches to `failed`.
    fn swap_lock_bits(&mut self, object: clif::Value, from: u32, to: u32, failed: clif::Block) {
        let state = self.load(types::I32, object, STATE_OFFSET);
        let rest = self.builder.ins().band_imm_s(state, -i64::from((LOCKED | CONTENDED) + 1));
        let [expected, new] = [from, to].map(|bits| self.builder.ins().iadd_imm_s(rest, i64::from(bits)));
        let address = self.builder.ins().iadd_imm_s(object, STATE_OFFSET as i64);
        let found = arch::emit_compare_and_swap(&mut self.builder, address, expected, new);
        let is_swapped = self.builder.ins().icmp(IntCC::Equal, found, expected);
        self.branch_away(is_swapped, false, failed);
    }

    /// The top of the lock stack, the entry under it, and whether that is for `object`.
    fn newest_lock(&mut self, object: clif::Value) -> [clif::Value; 3] {
        let thread = self.thread();
        let top = self.load(types::I64, thread, Thread::LOCKS_TOP_OFFSET);
        let entry = self.builder.ins().iadd_imm_s(top, -LOCK_ENTRY);
        let newest = self.load(types::I64, entry, offset_of!(HeldLock, object));
        [top, entry, self.builder.ins().icmp(IntCC::Equal, newest, object)]
    }

    fn add_recursions(&mut self, entry: clif::Value, change: i64) {
        let count = self.load(types::I64, entry, offset_of!(HeldLock, recursions));
        let count = self.builder.ins().iadd_imm_s(count, change);
        self.store(count, entry, offset_of!(HeldLock, recursions));
    }

    pub(super) fn lock(&mut self, node: &Node) {
        let object = self.get(node.inputs[0]);
        self.with_safepoint(node, Helper::Lock, &[object], |lowering, slow, finish| {
            let (again, [top, entry, is_newest]) = (lowering.cold_block(), lowering.newest_lock(object));
            lowering.branch_away(is_newest, true, again);
            let thread = lowering.thread();
            let end = lowering.load(types::I64, thread, Thread::LOCKS_END_OFFSET);
            let is_full = lowering.builder.ins().icmp(IntCC::Equal, top, end);
            lowering.branch_away(is_full, true, slow);
            lowering.swap_lock_bits(object, 0, LOCKED, slow);
            lowering.store(object, top, offset_of!(HeldLock, object));
            let (new_top, thread) = (lowering.builder.ins().iadd_imm_s(top, LOCK_ENTRY), lowering.thread());
            lowering.store(new_top, thread, Thread::LOCKS_TOP_OFFSET);
            finish(lowering);
            lowering.builder.switch_to_block(again);
            lowering.add_recursions(entry, 1);
            finish(lowering);
        });
    }

    pub(super) fn unlock(&mut self, node: &Node, reason: Reason) {
        let object = self.get(node.inputs[0]);
        let (slow, again, join) = (self.cold_block(), self.cold_block(), self.join_block([]));
        let [_, entry, is_newest] = self.newest_lock(object);
        self.branch_away(is_newest, false, slow);
        let recursions = self.load(types::I64, entry, offset_of!(HeldLock, recursions));
        self.branch_away(recursions, true, again);
        self.swap_lock_bits(object, LOCKED, 0, slow);
        let thread = self.thread();
        self.store(entry, thread, Thread::LOCKS_TOP_OFFSET);
        self.jump(join, &[]);

        self.builder.switch_to_block(again);
        self.add_recursions(entry, -1);
        self.jump(join, &[]);

        self.builder.switch_to_block(slow);
        let was_owner = self.ask_runtime(Helper::Unlock, &[object], types::I32);
        node.state.inspect(|&state| self.exit_unless(was_owner, state, Some(reason)));
        self.jump(join, &[]);
        self.builder.switch_to_block(join);
    }

    /// Jumps to `join` with the answer for `key` from the dispatch cache of `class`, or else from `helper`.
    fn look_up(
        &mut self,
        class: clif::Value,
        key: clif::Value,
        selector: clif::Value,
        helper: Helper,
        join: clif::Block,
    ) {
        let (slow, address) = (self.cold_block(), self.widen(class));
        let word = self.load(types::I64, address, Class::CACHE_OFFSET);
        let (table, offset) = (self.builder.ins().ushr_imm_u(word, 32), self.builder.ins().band(word, selector));
        let place = self.builder.ins().iadd(table, offset);
        let entry = self.load(types::I64, place, 0);
        let found = self.builder.ins().ireduce(types::I32, entry);
        let is_hit = self.builder.ins().icmp(IntCC::Equal, found, key);
        self.branch_away(is_hit, false, slow);
        let answer = self.builder.ins().ushr_imm_u(entry, 32);
        let answer = self.builder.ins().ireduce(types::I32, answer);
        self.jump(join, &[answer]);
        self.builder.switch_to_block(slow);
        let answer = self.ask_runtime(helper, &[class, key], types::I32);
        self.jump(join, &[answer]);
    }

    pub(super) fn select_method(&mut self, class: Value, method: MethodRef) -> clif::Value {
        let (class, join) = (self.get(class), self.join_block([types::I32]));
        let (key, selector) =
            (self.constant(types::I32, method.address()), self.constant(types::I64, method.selector.0 as usize));
        self.look_up(class, key, selector, Helper::SelectMethod, join);
        self.resume_at(join)
    }

    /// Compares `target` with the display entry at `displacement` from `base`.
    fn is_in_display(&mut self, base: clif::Value, displacement: usize, target: clif::Value) -> clif::Value {
        let entry = self.load(types::I32, base, Class::DISPLAY_OFFSET + displacement);
        let is_equal = self.builder.ins().icmp(IntCC::Equal, entry, target);
        self.builder.ins().uextend(types::I32, is_equal)
    }

    pub(super) fn is_subtype(&mut self, class: Value, target: Value) -> clif::Value {
        let known = self.graph.known_class(target);
        let (class, target) = (self.get(class), self.get(target));
        let address = self.widen(class);
        if let Some(index) = known.and_then(Class::display_index) {
            return self.is_in_display(address, index * size_of::<u32>(), target);
        }
        let join = self.join_block([types::I32]);
        if !known.is_some_and(Class::is_interface) {
            let (is_same, one, differs) = (
                self.builder.ins().icmp(IntCC::Equal, class, target),
                self.constant(types::I32, 1),
                self.join_block([]),
            );
            self.builder.ins().brif(is_same, join, &[one.into()], differs, &[]);
            self.builder.switch_to_block(differs);
        }
        let selector = match known {
            Some(known) => self.constant(types::I64, known.selector.0 as usize),
            None => self.test_display_of_unknown(address, target, join),
        };
        self.look_up(class, target, selector, Helper::IsSubtype, join);
        self.resume_at(join)
    }

    /// Jumps to `join` if `target` has a place in displays; otherwise goes on with its selector.
    fn test_display_of_unknown(&mut self, class: clif::Value, target: clif::Value, join: clif::Block) -> clif::Value {
        let (target_address, uncached) = (self.widen(target), self.join_block([]));
        let index = self.load(types::I32, target_address, Class::DISPLAY_INDEX_OFFSET);
        let has_place = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, index, DISPLAY_SIZE as i64);
        self.branch_away(has_place, false, uncached);
        let index = self.widen(index);
        let offset = self.builder.ins().ishl_imm_u(index, 2);
        let base = self.builder.ins().iadd(class, offset);
        let answer = self.is_in_display(base, 0, target);
        self.jump(join, &[answer]);
        self.builder.switch_to_block(uncached);
        let selector = self.load(types::I32, target_address, offset_of!(Class, selector));
        self.widen(selector)
    }
}
