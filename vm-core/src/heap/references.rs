//! Soft, weak, final and phantom references, for both collections.

use super::Heap;
use super::objects::Slot;
use crate::class::Shape;
use crate::{ClassRef, Handle, RawRef, Thread, vm};
use parking_lot::{Condvar, Mutex};

/// A collection that has traced everything strongly reachable.
pub(super) trait Tracer {
    fn discovered(&mut self) -> &mut Discovered;
    /// Where `object` is now, or null if it was not reached.
    fn survivor(&self, object: RawRef) -> RawRef;
    /// Treats `slot` as a strong reference.
    fn keep_alive(&mut self, slot: Slot);
    /// Traces from what was kept alive.
    fn finish(&mut self);
}

/// The reachable `Reference` objects whose referents were not followed.
#[derive(Default)]
pub(super) struct Discovered {
    weak: Vec<RawRef>,
    finalizers: Vec<RawRef>,
    phantom: Vec<RawRef>,
}

impl Discovered {
    /// False if the referent must be treated as strong, as that of a finaliser that is due is.
    pub fn add(&mut self, reference: RawRef, class: ClassRef) -> bool {
        match class.shape {
            Shape::FinalReference if !reference.get_reference(vm().known().reference_next).is_null() => return false,
            Shape::FinalReference => self.finalizers.push(reference),
            Shape::PhantomReference => self.phantom.push(reference),
            _ => self.weak.push(reference),
        }
        true
    }

    /// Adds what another thread has found.
    pub fn absorb(&mut self, other: Discovered) {
        self.weak.extend(other.weak);
        self.finalizers.extend(other.finalizers);
        self.phantom.extend(other.phantom);
    }

    /// Clears and queues references in order of strength. `sweep_weak_roots` runs with the phantom ones.
    pub fn process<T: Tracer>(tracer: &mut T, heap: &Heap, sweep_weak_roots: impl FnOnce(&T)) {
        let known = vm().known();
        let clear_dead = |tracer: &mut T, references: Vec<RawRef>| {
            for reference in references {
                let survivor = tracer.survivor(reference.get_reference(known.reference_referent));
                reference.set_reference(known.reference_referent, survivor);
                if survivor.is_null() {
                    heap.pending.push(reference);
                }
            }
        };
        loop {
            let weak = std::mem::take(&mut tracer.discovered().weak);
            clear_dead(tracer, weak);
            let finalizers = std::mem::take(&mut tracer.discovered().finalizers);
            if finalizers.is_empty() {
                break;
            }
            for &reference in &finalizers {
                if tracer.survivor(reference.get_reference(known.reference_referent)).is_null() {
                    reference.set_reference(known.reference_next, reference);
                    heap.pending.push(reference);
                }
            }
            finalizers.iter().for_each(|&reference| tracer.keep_alive(Slot::of(reference, known.reference_referent)));
            tracer.finish();
        }
        let phantom = std::mem::take(&mut tracer.discovered().phantom);
        clear_dead(tracer, phantom);
        sweep_weak_roots(tracer);
    }
}

/// Which soft references a full collection keeps: those used within a second for each free MiB, as on HotSpot.
#[derive(Clone, Copy)]
pub(super) struct SoftPolicy {
    max_idle_millis: i64,
}

impl SoftPolicy {
    pub const CLEAR_ALL: SoftPolicy = SoftPolicy { max_idle_millis: -1 };

    pub fn for_free_memory(bytes: usize) -> SoftPolicy {
        SoftPolicy { max_idle_millis: (bytes >> 20) as i64 * 1000 }
    }

    pub fn keeps(self, reference: RawRef) -> bool {
        let known = vm().known();
        let clock: i64 = known.soft_reference.mirror().get(known.soft_reference_clock);
        (0..=self.max_idle_millis).contains(&clock.saturating_sub(reference.get(known.soft_reference_timestamp)).max(0))
    }

    pub fn advance_clock() {
        let known = vm().known();
        known.soft_reference.mirror().set(known.soft_reference_clock, vm().started.elapsed().as_millis() as i64);
    }
}

/// The references that wait for the JDK's handler thread, linked through their `discovered` fields.
#[derive(Default)]
pub(super) struct PendingList {
    head: Mutex<RawRef>,
    filled: Condvar,
}

impl PendingList {
    fn push(&self, reference: RawRef) {
        let rest = std::mem::replace(&mut *self.head.lock(), reference);
        reference.set_reference(vm().known().reference_discovered, rest);
    }

    pub fn visit(&self, visit: impl FnOnce(&mut RawRef)) {
        visit(&mut self.head.lock());
    }

    pub fn announce(&self) {
        if !self.head.lock().is_null() {
            self.filled.notify_all();
        }
    }
}

impl Thread {
    pub fn has_pending_references(&self) -> bool {
        !vm().heap.pending.head.lock().is_null()
    }

    pub fn wait_for_pending_references(&self) {
        let pending = &vm().heap.pending;
        self.blocking(|| pending.filled.wait_while(&mut pending.head.lock(), |head| head.is_null()));
    }

    pub fn take_pending_references(&self) -> Option<Handle> {
        self.handle(std::mem::take(&mut *vm().heap.pending.head.lock()))
    }
}
