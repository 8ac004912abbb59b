//! Compiled code: where it lives, what the runtime needs to know about it, and how it is retired.

pub mod cache;
mod registry;

pub use registry::{REGISTRY, Registry};

use crate::compile::Identity;
use crate::ir::{FrameId, FrameState, Reason, State, StateId, Value};
use crate::tuning::STALE_RUNS;
use cranelift_codegen::entity::PrimaryMap;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use vm_classfile::Kind;
use vm_core::ClassRef;
use vm_core::class::{Assumption, ClassGroup};
use vm_core::heap::Root;

/// A word of a compiled frame that the runtime can find.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct HomeSlot(pub u16);

/// Where a value is while its frame is in a call.
#[derive(Clone, Copy)]
pub enum Location {
    Constant(u64),
    Root(Root),
    Slot(HomeSlot),
}

/// A call at which a frame can be seen.
pub struct Site {
    pub return_offset: u32,
    pub state: StateId,
    /// The code after the call looks for a pending exception.
    pub catches: bool,
    /// Why an exit is taken, unless it is for the stress flag.
    pub reason: Option<Reason>,
    pub references: Box<[HomeSlot]>,
    /// The values that were stored just for this call.
    pub stored: Box<[(Value, HomeSlot)]>,
}

/// Under the profiler, a guard that shares its exit first leaves the index of its own reason in a slot.
#[derive(Default)]
pub struct NamedGuards {
    pub slot: Option<HomeSlot>,
    pub reasons: Vec<Reason>,
}

/// The cells of a compilation's object constants.
pub struct Constants {
    pub owner: &'static ClassGroup,
    pub roots: Vec<Root>,
}

impl Drop for Constants {
    fn drop(&mut self) {
        self.roots.iter().for_each(|&root| self.owner.release(root));
    }
}

pub struct Code {
    pub identity: Identity,
    pub addresses: Range<usize>,
    pub node_count: u32,
    /// Home slot 0, in bytes below the frame pointer.
    pub homes_offset: usize,
    pub saved_registers: crate::arch::SavedRegisters,
    /// Sorted by offset.
    pub sites: Box<[Site]>,
    pub named_guards: NamedGuards,
    pub frames: PrimaryMap<FrameId, FrameState>,
    pub states: PrimaryMap<StateId, State>,
    /// The values of the states. One with no location is stored by each site that needs it.
    pub values: FxHashMap<Value, (Kind, Option<Location>)>,
    pub origins: crate::origins::Origins,
    pub assumptions: Box<[Assumption]>,
    /// The classes that can be unloaded and that the code refers to. It is retired with any of them.
    pub classes: Box<[ClassRef]>,
    pub _constants: Constants,
    /// The code finds its wide vector loops through these.
    pub wide_entries: Box<[AtomicUsize]>,
    pub is_entrant: AtomicBool,
    /// How often the code has gone to the runtime where newer code would not.
    pub stale_runs: AtomicU32,
}

impl Code {
    /// Gives the code's number when it is time to retire it.
    pub fn count_stale_run(&self) -> Option<u32> {
        (self.stale_runs.fetch_add(1, Relaxed) == STALE_RUNS).then_some(self.identity.id)
    }

    pub fn start(&self) -> usize {
        self.addresses.start
    }
}
