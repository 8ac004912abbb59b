//! Where each live value is: in a Cranelift value, in its home slot, or both.
//!
//! - A call stores what is not at home yet, and leaves everything there. A value comes back at its next use.
//! - Before a loop everything goes home, and only the values that the loop works with stay in registers too. So its
//!   polls and exits have little to store.
//! - Where paths meet, the first to arrive, which is the likeliest, decides; the others load and store to match.
//! - An object constant's home is its root.

use super::{Lowering, type_of};
use crate::code::HomeSlot;
use crate::ir::{BlockId, Op, Value};
use crate::tuning::COLD_FREQUENCY;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use vm_classfile::Kind;

#[derive(Clone, Copy)]
pub struct Whereabouts {
    pub register: Option<clif::Value>,
    pub is_home: bool,
}

#[derive(Clone, Default)]
pub struct Locations {
    /// Sorted by value.
    pub live: Vec<(Value, Whereabouts)>,
    /// Objects that need no write barrier until the next safepoint: they are new and small, or their card is dirty.
    pub remembered: Vec<Value>,
}

const AT_HOME: Whereabouts = Whereabouts { register: None, is_home: true };

impl Locations {
    pub fn get(&self, value: Value) -> Whereabouts {
        self.live.binary_search_by_key(&value, |&(known, _)| known).map_or(AT_HOME, |position| self.live[position].1)
    }

    pub fn set(&mut self, value: Value, whereabouts: Whereabouts) {
        match self.live.binary_search_by_key(&value, |&(known, _)| known) {
            Ok(position) => self.live[position].1 = whereabouts,
            Err(position) => self.live.insert(position, (value, whereabouts)),
        }
    }

    pub fn define(&mut self, value: Value, register: clif::Value) {
        self.set(value, Whereabouts { register: Some(register), is_home: false });
    }

    pub fn forget(&mut self, value: Value) {
        if let Ok(position) = self.live.binary_search_by_key(&value, |&(known, _)| known) {
            self.live.remove(position);
        }
    }
}

impl Lowering<'_> {
    pub(super) fn new_slot(&mut self) -> HomeSlot {
        self.slot_count += 1;
        // A frame with more slots is refused afterwards.
        HomeSlot((self.slot_count - 1) as u16)
    }

    pub(super) fn home(&mut self, value: Value) -> HomeSlot {
        let home = self.homes[value].unwrap_or_else(|| self.new_slot());
        *self.homes[value].insert(home)
    }

    pub(super) fn store_in_slot(&mut self, register: clif::Value, slot: HomeSlot) {
        self.builder.ins().stack_store(types::I64, register, self.home_area, i32::from(slot.0) * 8);
    }

    pub(super) fn load_from_slot(&mut self, kind: Kind, slot: HomeSlot) -> clif::Value {
        self.builder.ins().stack_load(types::I64, type_of(kind), self.home_area, i32::from(slot.0) * 8)
    }

    pub(super) fn load_from_home(&mut self, value: Value) -> clif::Value {
        if let Op::Object(index) = self.graph[value].op {
            let root = self.constant(types::I64, self.roots[index as usize].address());
            return self.load(types::I64, root, 0);
        }
        let home = self.home(value);
        if self.indices.contains(value) {
            let extended = self.load_from_slot(Kind::Long, home);
            return self.narrow(extended);
        }
        self.load_from_slot(self.graph.kind(value), home)
    }

    /// The value in a register. Within a template, ask before branching.
    pub(super) fn get(&mut self, value: Value) -> clif::Value {
        match (self.graph[value].op, self.graph.kind(value)) {
            (Op::Constant(bits @ 1..), kind @ (Kind::Float | Kind::Double)) => {
                // One load, where a scalar constant would come through an integer register.
                let lanes = if kind == Kind::Float { types::F32X4 } else { types::F64X2 };
                let vector = self.byte_constant(lanes, u128::from(bits).to_le_bytes().into_iter());
                self.builder.ins().extractlane(vector, 0)
            }
            (Op::Constant(bits), Kind::Float) => self.builder.ins().f32const(f32::from_bits(bits as u32)),
            (Op::Constant(bits), Kind::Double) => self.builder.ins().f64const(f64::from_bits(bits)),
            (Op::Constant(bits), kind) => self.constant(type_of(kind), bits as usize),
            _ => self.locations.get(value).register.unwrap_or_else(|| {
                let register = self.load_from_home(value);
                self.locations.set(value, Whereabouts { register: Some(register), is_home: true });
                register
            }),
        }
    }

    fn send_home(&mut self, value: Value) {
        if let Whereabouts { register: Some(register), is_home: false } = self.locations.get(value) {
            let (home, stored) = (self.home(value), self.argument(value, value));
            self.store_in_slot(stored, home);
            self.locations.set(value, Whereabouts { register: Some(register), is_home: true });
        }
    }

    /// Before a call: everything that is live ends up at home and nowhere else.
    pub(super) fn vacate_registers(&mut self) {
        for position in 0..self.locations.live.len() {
            self.send_home(self.locations.live[position].0);
            self.locations.live[position].1 = AT_HOME;
        }

        (self.last_address, self.last_quotient) = (None, None);
    }

    pub(super) fn new_block_for(&mut self, block: BlockId) -> clif::Block {
        let turns = self.cfg.innermost_loop(block).map_or(0.0, |id| self.graph[self.cfg.loops[id].header].frequency);
        let is_cold =
            block != crate::ir::Graph::ENTRY && self.graph[block].frequency < COLD_FREQUENCY * (turns * 20.0).max(1.0);
        if is_cold { self.cold_block() } else { self.builder.create_block() }
    }

    /// The Cranelift block of a successor that has no other predecessor, and so finds everything where it is.
    pub(super) fn sole_successor(&mut self, block: BlockId) -> clif::Block {
        let live_in = self.liveness.live_in(block);
        let live =
            self.locations.live.iter().copied().filter(|(value, _)| live_in.binary_search(value).is_ok()).collect();
        let entry = self.new_block_for(block);
        self.entries[block] = Some((entry, Locations { live, remembered: self.locations.remembered.clone() }));
        entry
    }

    /// Decides where a block with several predecessors finds its values. Those in registers are its parameters.
    fn plan_entry(&mut self, block: BlockId) -> (clif::Block, Locations) {
        let (entry, is_header) = (self.new_block_for(block), self.cfg.loop_headed_by(block).is_some());
        let mut locations = Locations::default();
        for &value in self.liveness.live_in(block) {
            let now = self.locations.get(value);
            let is_resident = self.cfg.innermost_loop(block).is_some_and(|id| self.liveness.is_resident(id, value));
            let in_register =
                if is_header { is_resident } else { !now.is_home || (is_resident && now.register.is_some()) };
            let register = in_register.then(|| self.add_parameter(entry, value));
            if register.is_some() || !self.graph[value].op.is_constant() {
                locations.live.push((value, Whereabouts { register, is_home: now.is_home || is_header }));
            }
        }
        self.graph[block].phis.iter().for_each(|&phi| _ = self.add_parameter(entry, phi));
        (entry, locations)
    }

    fn add_parameter(&mut self, entry: clif::Block, value: Value) -> clif::Value {
        let carrier = if self.indices.contains(value) { types::I64 } else { type_of(self.graph.kind(value)) };
        self.builder.append_block_param(entry, carrier)
    }

    /// `value` as the argument for the parameter, or as the contents of the home, that stands for `target`.
    fn argument(&mut self, value: Value, target: Value) -> clif::Value {
        let register = self.get(value);
        if self.indices.contains(target) { self.widened(value, register) } else { register }
    }

    /// Ends the current block with a jump to `block`.
    pub(super) fn go_to(&mut self, block: BlockId) {
        let graph = self.graph;
        if graph[block].predecessors.len() == 1 && graph[block].phis.is_empty() {
            let entry = self.sole_successor(block);
            return self.jump(entry, &[]);
        }
        let (entry, expected) = self.entries[block].take().unwrap_or_else(|| self.plan_entry(block));
        let mut arguments = Vec::new();
        for &(value, whereabouts) in &expected.live {
            if whereabouts.is_home {
                self.send_home(value);
            }
            arguments.extend(whereabouts.register.map(|_| self.argument(value, value)));
        }
        let position = graph.position_among_predecessors(self.block, block);
        arguments.extend(graph[block].phis.iter().map(|&phi| self.argument(graph[phi].inputs[position], phi)));
        self.jump(entry, &arguments);
        self.entries[block] = Some((entry, expected));
    }

    pub(super) fn start_block(&mut self, block: BlockId) {
        self.block = block;
        let Some((entry, locations)) = self.entries[block].clone() else { return };
        self.builder.switch_to_block(entry);
        self.locations = locations;
        let (phis, parameters) = (&self.graph[block].phis, self.builder.block_params(entry));
        for (&phi, &parameter) in phis.iter().zip(&parameters[parameters.len() - phis.len()..]) {
            self.locations.define(phi, parameter);
        }
        for position in 0..self.locations.live.len() {
            let (value, Whereabouts { register, .. }) = self.locations.live[position];
            let is_extended = |&register: &clif::Value| self.builder.func.dfg.value_type(register) == types::I64;
            if let Some(extended) = register.filter(|_| self.indices.contains(value)).filter(is_extended) {
                self.locations.live[position].1.register = Some(self.narrow(extended));
            }
        }
    }
}
