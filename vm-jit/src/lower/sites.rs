//! The places where the runtime can see a frame: exits of guards, and safepoints on slow paths.

use super::Lowering;
use super::locations::Whereabouts;
use crate::code::{HomeSlot, Site};
use crate::ir::{Node, Op, Reason, StateId, Test, Value};
use crate::runtime::Helper;
use crate::tuning::STRESS_GUARD_PERIOD;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, SourceLoc, TrapCode, types};
use std::sync::atomic::AtomicU32;
use vm_classfile::Kind;
use vm_core::profile::Surprises;
use vm_core::{Thread, vm};

/// Counts the guards that pass under `-XX:+DeoptimizeALot`.
static GUARDS_PASSED: AtomicU32 = AtomicU32::new(0);

/// A way out to the interpreter.
pub struct Exit {
    block: clif::Block,
    state: StateId,
    reason: Option<Reason>,
    homeless: Vec<(Value, clif::Value)>,
}

/// Guards share an exit if they have one state, one reason or only evident ones, and the same values in registers.
pub type ExitKey = (StateId, Option<Reason>, bool, Vec<(Value, clif::Value)>);

impl Lowering<'_> {
    /// Makes a site of the one call that `emit` adds.
    pub(super) fn at_site<R>(&mut self, site: Site, emit: impl FnOnce(&mut Self) -> R) -> R {
        self.builder.set_srcloc(SourceLoc::new(self.sites.len() as u32));
        self.sites.push(site);
        let result = emit(self);
        self.builder.set_srcloc(SourceLoc::default());
        result
    }

    /// The live references that the collector must find in the frame.
    pub(super) fn movable_references(&self) -> Vec<Value> {
        let live = self.locations.live.iter().map(|&(value, _)| value);
        live.filter(|&value| self.graph.kind(value) == Kind::Reference && !self.graph[value].op.is_constant()).collect()
    }

    /// Those of `values` that are only in registers.
    fn homeless(&self, values: impl Iterator<Item = Value>) -> Vec<(Value, clif::Value)> {
        let in_register = |value: Value| {
            Some(self.locations.get(value)).filter(|found| !found.is_home)?.register.map(|register| (value, register))
        };
        let mut values: Vec<_> = values.filter_map(in_register).collect();
        values.sort_unstable();
        values.dedup();
        values
    }

    fn store_in_scratch(&mut self, values: &[(Value, clif::Value)]) -> Box<[(Value, HomeSlot)]> {
        while self.scratch.len() < values.len() {
            let slot = self.new_slot();
            self.scratch.push(slot);
        }
        for (index, &(_, register)) in values.iter().enumerate() {
            let register = self.compute_again(register);
            self.store_in_slot(register, self.scratch[index]);
        }
        values.iter().map(|&(value, _)| value).zip(self.scratch.iter().copied()).collect()
    }

    /// The block that deoptimises from here. It is filled in at the end.
    pub(super) fn exit_block(&mut self, state: StateId, reason: Option<Reason>) -> clif::Block {
        let is_shared = self.shares_exits && reason.is_some_and(|reason| Surprises::EVIDENT.contains(reason.surprise));
        let exit = self.find_or_add_exit(state, reason, is_shared);
        let Some(reason) = reason.filter(|_| is_shared && vm().options.is_sampled) else { return exit };
        let naming = self.cold_block();
        self.named_guards.reasons.push(reason);
        self.naming_blocks.push((naming, exit));
        naming
    }

    fn find_or_add_exit(&mut self, state: StateId, reason: Option<Reason>, is_shared: bool) -> clif::Block {
        let key = (state, reason.filter(|_| !is_shared), is_shared, self.homeless(self.graph.state_values(state)));
        if let Some(&index) = self.exit_index.get(&key) {
            let exit = &mut self.exits[index];
            exit.reason = exit
                .reason
                .map(|own| if Some(own) == reason { own } else { Reason { surprise: Surprises::UNATTRIBUTED, ..own } });
            return exit.block;
        }
        let block = self.cold_block();
        self.exits.push(Exit { block, state, reason, homeless: key.3.clone() });
        self.exit_index.insert(key, self.exits.len() - 1);
        block
    }

    /// The runtime reads the whole state before any safepoint, so an exit needs no reference map.
    pub(super) fn fill_in_exits(&mut self) {
        for (index, (naming, exit)) in std::mem::take(&mut self.naming_blocks).into_iter().enumerate() {
            self.builder.switch_to_block(naming);
            let slot = self.named_guards.slot.unwrap_or_else(|| self.new_slot());
            self.named_guards.slot = Some(slot);
            let index = self.constant(types::I64, index);
            self.store_in_slot(index, slot);
            self.jump(exit, &[]);
        }
        for Exit { block, state, reason, homeless } in std::mem::take(&mut self.exits) {
            self.builder.switch_to_block(block);
            let stored = self.store_in_scratch(&homeless);
            let site = Site { return_offset: 0, state, catches: false, reason, references: Box::default(), stored };
            self.at_site(site, Self::call_deoptimizer);
            self.builder.ins().trap(TrapCode::unwrap_user(1));
        }
    }

    pub(super) fn exit_unless(&mut self, condition: clif::Value, state: StateId, reason: Option<Reason>) {
        let exit = self.exit_block(state, reason);
        self.branch_away(condition, false, exit);
    }

    pub(super) fn guard(&mut self, node: &Node, test: Test, reason: Reason) {
        let state = node.state.expect("a guard has a state");
        if vm().options.deoptimize_a_lot && !self.graph.follows_leaf(node) {
            let counter = self.constant(types::I64, GUARDS_PASSED.as_ptr() as usize);
            let count = self.load(types::I32, counter, 0);
            let count = self.builder.ins().iadd_imm_s(count, 1);
            self.store(count, counter, 0);
            let period = self.constant(types::I32, STRESS_GUARD_PERIOD as usize);
            let phase = self.builder.ins().urem(count, period);
            self.exit_unless(phase, state, None);
        }
        let holds = self.condition(test, node.inputs[0], node.inputs[1]);
        self.exit_unless(holds, state, Some(reason));
    }

    /// The references in registers, which a safepoint makes stale.
    fn references_in_registers(&self) -> Vec<(Value, clif::Value)> {
        let references = self.locations.live.iter().filter(|&&(value, _)| self.graph.kind(value) == Kind::Reference);
        references.filter_map(|&(value, whereabouts)| Some((value, whereabouts.register?))).collect()
    }

    /// A template whose slow path is a safepoint. `fast` gets the slow path's block, and a way to end its own paths.
    /// The call keeps all registers, so only references are loaded again.
    pub(super) fn with_safepoint(
        &mut self,
        node: &Node,
        helper: Helper,
        arguments: &[clif::Value],
        fast: impl FnOnce(&mut Self, clif::Block, &dyn Fn(&mut Self)),
    ) {
        let state = node.state.expect("a safepoint has a state");
        let (references, unchanged): (Vec<_>, Vec<_>) = self.references_in_registers().into_iter().unzip();
        let (slow, join) = (self.cold_block(), self.join_block(references.iter().map(|_| types::I64)));
        fast(self, slow, &|lowering| lowering.jump(join, &unchanged));

        self.builder.switch_to_block(slow);
        let stored =
            self.store_in_scratch(&self.homeless(self.graph.state_values(state).chain(references.iter().copied())));
        let scratch_of = |value: Value| stored.iter().find(|&&(other, _)| other == value).map(|&(_, slot)| slot);
        let slots = self
            .movable_references()
            .into_iter()
            .map(|value| scratch_of(value).unwrap_or_else(|| self.home(value)))
            .collect();
        let site =
            Site { return_offset: 0, state, catches: false, reason: None, references: slots, stored: stored.clone() };
        self.at_site(site, |lowering| lowering.call_preserving(helper, arguments));
        let reload = |&value: &Value| match scratch_of(value) {
            Some(slot) => self.load_from_slot(Kind::Reference, slot),
            None => self.load_from_home(value),
        };
        let reloaded: Vec<_> = references.iter().map(reload).collect();
        self.jump(join, &reloaded);

        self.builder.switch_to_block(join);
        for (&value, &parameter) in references.iter().zip(self.builder.block_params(join)) {
            self.locations.set(value, Whereabouts { register: Some(parameter), ..self.locations.get(value) });
        }
        self.locations.remembered.clear();
    }

    pub(super) fn poll(&mut self, node: &Node) {
        let is_entry = node.op == Op::StackCheck;
        self.with_safepoint(
            node,
            if is_entry { Helper::StackCheck } else { Helper::Poll },
            &[],
            |lowering, slow, finish| {
                let thread = lowering.thread();
                let is_due = if is_entry {
                    let (stack_pointer, limit) = (
                        lowering.builder.ins().get_stack_pointer(types::I64),
                        lowering.load(types::I64, thread, Thread::STACK_LIMIT_OFFSET),
                    );
                    lowering.builder.ins().icmp(IntCC::UnsignedLessThan, stack_pointer, limit)
                } else {
                    lowering.load(types::I32, thread, Thread::POLL_OFFSET)
                };
                lowering.branch_away(is_due, true, slow);
                finish(lowering);
            },
        );
    }
}
