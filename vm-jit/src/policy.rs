//! When a method or loop is compiled, and by which tier.
//!
//! The interpreter keeps the profile, so hot code goes straight to the optimising tier. The template tier is the top
//! tier under `-XX:TieredStopAtLevel=1` to `3`, and the first one under `-Xcomp`.

use crate::code::Code;
use crate::compile::{Bailout, Task};
use crate::tuning::*;
use crate::{commands, queue};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use vm_classfile::Bci;
use vm_core::engines::OsrEntry;
use vm_core::options::ExecutionMode;
use vm_core::thread::{Tier, frame_layout};
use vm_core::{MethodRef, Thread, vm};

/// Samples of a loop after which it is compiled for on-stack replacement.
const OSR_SAMPLES: u32 = 12;

#[derive(Default)]
enum Status {
    #[default]
    Idle,
    Queued,
    Installed(Arc<Code>),
    Refused,
}

/// One way into a method: its start, or a loop header.
#[derive(Default)]
struct Entrance {
    status: Status,
    samples: u32,
    compiles: u32,
}

/// What the compiler remembers about a method.
#[derive(Default)]
pub struct MethodRecord {
    entrances: Mutex<FxHashMap<Option<Bci>, Entrance>>,
    compiled_nodes: AtomicU32,
    template_events: AtomicU32,
}

impl MethodRecord {
    pub fn of(method: MethodRef) -> &'static MethodRecord {
        method.compiler_data().get_or_init(MethodRecord::default)
    }

    /// The size of the method's last optimised code, or 0.
    pub fn compiled_nodes(&self) -> u32 {
        self.compiled_nodes.load(Relaxed)
    }

    fn with_entrance<R>(&self, osr_bci: Option<Bci>, work: impl FnOnce(&mut Entrance) -> R) -> R {
        work(self.entrances.lock().entry(osr_bci).or_default())
    }

    pub fn is_queued(&self, osr_bci: Option<Bci>) -> bool {
        self.with_entrance(osr_bci, |entrance| matches!(entrance.status, Status::Queued))
    }

    pub fn task(&self, method: MethodRef, osr_bci: Option<Bci>) -> Task {
        let options = &vm().options;
        let compiles = self.with_entrance(osr_bci, |entrance| entrance.compiles);
        let is_cold = options.mode == ExecutionMode::Compiled
            && self.template_events.load(Relaxed) < TEMPLATE_EVENTS
            && osr_bci.is_none();
        let tier = if options.top_level < 4 || is_cold { Tier::Template } else { Tier::Optimizing };
        let is_cautious = compiles >= MAX_SPECULATIVE_COMPILES;
        Task {
            method,
            osr_bci,
            tier,
            is_cautious,
            prunes_branches: compiles < PRUNING_COMPILES,
            guesses_signs: compiles < GUESSING_COMPILES,
            shares_exits: compiles < ANONYMOUS_COMPILES,
            is_first_call: is_cold && (compiles == 0 || options.top_level >= 4),
            exits_when_unresolved: tier == Tier::Optimizing && !is_cautious,
            tier_up_counter: (is_cold && options.top_level >= 4).then_some(self.template_events.as_ptr() as usize),
        }
    }

    /// Sends calls, or the loop, to new code.
    pub fn link(code: &Arc<Code>) {
        let (method, osr_bci) = (code.identity.method, code.identity.osr_bci);
        let record = MethodRecord::of(method);
        record.with_entrance(osr_bci, |entrance| {
            *entrance =
                Entrance { status: Status::Installed(code.clone()), samples: 0, compiles: entrance.compiles + 1 };
        });
        if osr_bci.is_some() {
            return method.profile().back_edges.fire_after(0);
        }
        if code.identity.tier == Tier::Optimizing {
            record.compiled_nodes.store(code.node_count, Relaxed);
        }
        method.set_entry(code.start());
    }

    /// Sends them back to the interpreter, which adds to the profile for a while.
    pub fn unlink(code: &Code) {
        let (method, osr_bci) = (code.identity.method, code.identity.osr_bci);
        MethodRecord::of(method).with_entrance(osr_bci, |entrance| {
            entrance.status = if entrance.compiles < MAX_COMPILES { Status::Idle } else { Status::Refused };
            if osr_bci.is_none() {
                method.set_entry(vm().interpreter_entry);
                method.profile().calls.fire_after(call_threshold() / 4 * entrance.compiles);
            }
        });
    }

    pub fn note_failure(&self, osr_bci: Option<Bci>, bailout: &Bailout) {
        let status = if matches!(bailout, Bailout::AssumptionBroken) { Status::Idle } else { Status::Refused };
        self.with_entrance(osr_bci, |entrance| entrance.status = status);
    }
}

pub fn waits_for_compiler() -> bool {
    vm().options.batch_compilation || vm().options.mode == ExecutionMode::Compiled
}

fn call_threshold() -> u32 {
    let options = &vm().options;
    options.compile_threshold.unwrap_or(if options.top_level < 4 { TEMPLATE_CALLS } else { OPTIMIZING_CALLS })
}

pub fn is_compilable(method: MethodRef) -> bool {
    let has_leaf = method.intrinsic.is_some_and(|intrinsic| intrinsic.leaf().is_some());
    vm().options.compiles()
        && frame_layout::size(method) <= MAX_FRAME_SLOTS
        && !has_leaf
        && !method.hints().contains(vm_core::class::MethodHints::STAYS_INTERPRETED)
        && commands::may_compile(method)
}

fn request(thread: &Thread, method: MethodRef, osr_bci: Option<Bci>) {
    if vm().is_booting.load(Relaxed) {
        return method.profile().calls.fire_after(call_threshold());
    }
    let is_new = MethodRecord::of(method).with_entrance(osr_bci, |entrance| {
        let is_idle = matches!(entrance.status, Status::Idle);
        if is_idle {
            entrance.status = if is_compilable(method) { Status::Queued } else { Status::Refused };
        }
        is_idle && matches!(entrance.status, Status::Queued)
    });
    if is_new {
        queue::add(method, osr_bci);
        if waits_for_compiler() {
            queue::wait_for(thread, method, osr_bci);
        }
    } else {
        queue::remind();
    }
}

pub fn method_is_hot(thread: &Thread, method: MethodRef) {
    let calls = &method.profile().calls;
    // A static initialiser runs once, so only its loops are worth compiling.
    let is_due = if vm().options.mode == ExecutionMode::Compiled {
        method.name() != "<clinit>"
    } else {
        calls.count.get() >= call_threshold()
    };
    if is_due {
        calls.fire_after(CALL_SAMPLE_PERIOD);
        request(thread, method, None);
    } else {
        calls.limit.set(call_threshold());
    }
}

pub fn loop_is_hot(thread: &Thread, method: MethodRef, bci: Bci) -> Option<OsrEntry> {
    let profile = method.profile();
    let (calls, back_edges) = (profile.calls.count.get(), profile.back_edges.count.get());
    let threshold = call_threshold().saturating_mul(BACK_EDGES_PER_CALL);
    let remaining = threshold.saturating_sub(back_edges).saturating_sub(calls.saturating_mul(BACK_EDGES_PER_CALL));
    profile.back_edges.fire_after(if remaining > 0 {
        (remaining / 2).max(LOOP_SAMPLE_PERIOD)
    } else {
        LOOP_SAMPLE_PERIOD
    });
    if remaining > 0 {
        return None;
    }
    // Short loops are served by the method's own code, once that is there.
    let runs_long = back_edges / calls.max(1) >= threshold / 2 || method.has_compiled_code();
    let record = MethodRecord::of(method);
    let is_due = record.with_entrance(Some(bci), |entrance| {
        entrance.samples += u32::from(runs_long);
        entrance.samples >= OSR_SAMPLES * (entrance.compiles + 1)
    });
    if is_due {
        request(thread, method, Some(bci));
    }
    if calls > 1 && !method.has_compiled_code() && record.with_entrance(None, has_new_profile) {
        request(thread, method, None);
    }
    record.with_entrance(Some(bci), |entrance| match &entrance.status {
        Status::Installed(code) => Some(OsrEntry(code.start())),
        _ => None,
    })
}

/// After a lost bet, lets the method's loops run for a while before it is compiled again.
fn has_new_profile(entrance: &mut Entrance) -> bool {
    entrance.samples += 1;
    entrance.samples > OSR_SAMPLES * entrance.compiles
}
