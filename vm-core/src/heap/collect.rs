//! Starts collections, escalates them while memory is short, and accounts for them.

use super::references::SoftPolicy;
use super::{Heap, Usage, full, verify, young};
use crate::events::Event;
use crate::memory::HEAP_START;
use crate::thread::World;
use crate::{Thread, vm};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Collection {
    Young,
    Full,
    /// A full collection that also clears every soft reference.
    LastResort,
}

#[derive(Clone, Copy, Default, Debug)]
pub struct CollectorStatistics {
    pub count: u64,
    pub time: Duration,
    pub last: Option<CollectionRecord>,
}

#[derive(Clone, Copy, Debug)]
pub struct CollectionRecord {
    /// Counts the collections of one kind, from 1.
    pub number: u64,
    pub cause: &'static str,
    pub start: Instant,
    pub end: Instant,
    /// The nursery, then the old space.
    pub before: [Usage; 2],
    pub after: [Usage; 2],
}

/// Under `-XX:GCEveryNthSafepoint`, one collection in this many is a full one.
const STRESS_FULL_PERIOD: u64 = 16;

impl Heap {
    /// The young collections, then the full ones.
    pub fn statistics(&self) -> [CollectorStatistics; 2] {
        *self.statistics.lock()
    }

    /// Every later collection, with its place in [`Heap::statistics`]. A receiver that falls far behind misses some.
    pub fn report_collections(&self) -> mpsc::Receiver<(usize, CollectionRecord)> {
        let (sender, receiver) = mpsc::sync_channel(1024);
        self.listeners.lock().push(sender);
        receiver
    }

    /// The nursery, then the old space.
    pub fn space_usages(&self) -> [Usage; 2] {
        [self.young_usage(), self.old_usage()]
    }

    /// The most that each space has held since its peak was reset.
    pub fn peak_usages(&self) -> [Usage; 2] {
        let (now, mut peaks) = (self.space_usages(), self.peaks.lock());
        for (peak, now) in peaks.iter_mut().zip(now) {
            *peak = Usage { used: peak.used.max(now.used), capacity: peak.capacity.max(now.capacity) };
        }
        *peaks
    }

    pub fn reset_peak_usage(&self, space: usize) {
        self.peaks.lock()[space] = Usage::default();
    }

    /// Collects everything, then lists the instances of `class`. The list is good until the world starts again.
    pub fn live_instances(&self, world: &World, class: crate::ClassRef) -> Vec<crate::RawRef> {
        self.collect(world, Collection::Full, "Heap Inspection");
        let objects = super::objects::objects_in(self.spaces.lock().old.used());
        objects.filter(|object| object.class().is_subtype_of(class)).collect()
    }

    pub(super) fn collection_count(&self) -> u64 {
        self.statistics().iter().map(|collector| collector.count).sum()
    }

    pub(super) fn is_overfull(&self) -> bool {
        let spaces = self.spaces.lock();
        spaces.old.used().len() > spaces.policy.live_limit()
    }

    /// Does `wanted`, or more if that leaves too little room. Returns what it did.
    fn collect(&self, world: &World, wanted: Collection, cause: &'static str) -> Collection {
        let (start, before) = (Instant::now(), self.space_usages());
        self.peak_usages();
        world.threads().for_each(|thread| thread.tlab.retire());
        let soft_policy = SoftPolicy::for_free_memory(self.max_size.saturating_sub(self.old_usage().used));
        let mut done = wanted;
        let mut spaces = self.spaces.lock();
        if done == Collection::Young {
            young::collect(self, &mut spaces, world, young::Promotion::ByAge);
            if spaces.old.used().len() > spaces.policy.old_limit() {
                done = Collection::Full;
            }
        }
        if done == Collection::Full {
            full::collect(self, &mut spaces, world, soft_policy);
            if spaces.old.used().len() > spaces.policy.live_limit() {
                done = Collection::LastResort;
            }
        }
        if done == Collection::LastResort {
            full::collect(self, &mut spaces, world, SoftPolicy::CLEAR_ALL);
        }
        let retained = spaces.old.used().len() + spaces.survivors.len();
        spaces.policy.after_pause(start.elapsed(), retained);
        self.resize_eden(spaces.policy.eden_size());
        if vm().options.verify_heap {
            verify::verify(self, &spaces, world);
        }
        drop(spaces);
        SoftPolicy::advance_clock();
        self.pending.announce();
        self.account(done, cause, start, before);
        Thread::current().report(Event::Collected { start, is_full: done != Collection::Young });
        done
    }

    fn resize_eden(&self, size: usize) {
        let old_end = self.eden_end.swap(HEAP_START + size, Relaxed);
        if HEAP_START + size < old_end {
            // SAFETY: eden is empty after a collection.
            unsafe { self.memory.release(HEAP_START + size..old_end) };
        } else if HEAP_START + size > old_end {
            super::prefer_huge_pages(&self.memory, HEAP_START..HEAP_START + size);
        }
    }

    fn account(&self, done: Collection, cause: &'static str, start: Instant, before: [Usage; 2]) {
        let (number, pause) = (self.collection_count(), start.elapsed());
        let (kind, end, after) = (usize::from(done != Collection::Young), start + pause, self.space_usages());
        let CollectorStatistics { count, time, .. } = self.statistics()[kind];
        let record = CollectionRecord { number: count + 1, cause, start, end, before, after };
        self.statistics.lock()[kind] = CollectorStatistics { count: count + 1, time: time + pause, last: Some(record) };
        self.listeners.lock().iter().for_each(|listener| _ = listener.try_send((kind, record)));
        if vm().gc_log.is_on() {
            let (kind, usage) = (if done == Collection::Young { "Young" } else { "Full" }, self.usage());
            vm().gc_log.write(format_args!(
                "GC({number}) Pause {kind} ({cause}) {}M->{}M({}M) {:.3}ms",
                (before[0].used + before[1].used) >> 20,
                usage.used >> 20,
                usage.capacity >> 20,
                pause.as_secs_f64() * 1e3
            ));
        }
    }
}

impl Thread {
    /// `System.gc`.
    pub fn collect_garbage(&self) {
        self.collect_and_unload("System.gc()");
    }

    /// A full collection that waits for the compiler, so that it is sure to unload.
    pub(crate) fn collect_and_unload(&self, cause: &'static str) {
        let collect = || _ = self.stop_world(|world| vm().heap.collect(world, Collection::Full, cause));
        vm().classes.allowing_unloading(self, collect);
    }

    /// Collects, unless another thread has since there were `seen` collections.
    pub(super) fn collect_unless_done(&self, wanted: Collection, seen: u64, cause: &'static str) -> Option<Collection> {
        let heap = &vm().heap;
        let is_needed = || wanted != Collection::Young || heap.collection_count() == seen;
        self.stop_world(|world| is_needed().then(|| heap.collect(world, wanted, cause)))
    }

    /// Collects if compiled code has had to use eden's reserve.
    pub(crate) fn collect_if_overdue(&self) {
        let seen = vm().heap.collection_count();
        if vm().heap.eden_top.load(Relaxed) > vm().heap.eden_end.load(Relaxed) {
            self.collect_unless_done(Collection::Young, seen, "Allocation Failure");
        }
    }

    /// Counts a safepoint for `-XX:GCEveryNthSafepoint`.
    pub(crate) fn collect_for_stress(&self) {
        let (period, countdown) = (vm().options.gc_every_nth_safepoint, &self.safepoints_until_collection);
        if period == 0
            || !vm().heap.reserve_errors.is_ready()
            || countdown.replace(countdown.get().saturating_sub(1)) > 1
        {
            return;
        }
        countdown.set(period);
        let seen = vm().heap.collection_count();
        let wanted =
            if seen % STRESS_FULL_PERIOD == STRESS_FULL_PERIOD - 1 { Collection::Full } else { Collection::Young };
        self.collect_unless_done(wanted, seen, "Stress");
    }
}
