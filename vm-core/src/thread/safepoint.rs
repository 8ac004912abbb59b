//! The list of threads, and stopping them all.
//!
//! A thread is *running* while it may touch the heap and *safe* while it blocks or is in C code. To stop the world,
//! a thread takes the world lock, arms every poll, and *claims* each other thread as soon as that is safe. A claimed
//! thread cannot become running again; it waits for the world lock instead.

use super::Thread;
use crate::vm;
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU32, fence};

const RUNNING: u32 = 0;
pub(super) const SAFE: u32 = 1;
const CLAIMED: u32 = 2;

#[derive(Default)]
pub struct Threads {
    world: RwLock<()>,
    list: Mutex<Vec<Arc<Thread>>>,
    /// Detached threads that a running thread may still be about to unpark.
    departed: Mutex<Vec<Arc<Thread>>>,
    attached: AtomicU32,
}

/// Proof that all other threads are stopped.
pub struct World {
    threads: Vec<Arc<Thread>>,
}

impl World {
    /// All threads, the calling one included.
    pub fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.threads.iter().map(|thread| &**thread)
    }
}

impl Threads {
    /// The attached threads, the VM's own included; those have no `java_thread`.
    pub fn list(&self) -> Vec<Arc<Thread>> {
        self.list.lock().clone()
    }

    /// Runs of one program get the same identity hashes, as on HotSpot.
    pub(super) fn next_hash_seed(&self) -> u32 {
        (self.attached.fetch_add(1, Relaxed) + 1).wrapping_mul(0x9e37_79b9) | 1
    }

    pub(super) fn add(&self, thread: Arc<Thread>) {
        thread.disarm();
        let not_stopped = self.world.read();
        self.list.lock().push(thread.clone());
        drop(not_stopped);
        thread.enter_vm();
    }

    pub(super) fn remove(&self, thread: &Thread) {
        thread.tlab.retire();
        let removed: Vec<_> = self.list.lock().extract_if(.., |other| other.address() == thread.address()).collect();
        thread.slot_stack.release();
        // A collection that listed the thread earlier must find nothing on its stack.
        thread.top.set(thread.slot_stack.base_activation());
        self.departed.lock().extend(removed.iter().cloned());
        thread.leave_vm();
    }
}

impl Thread {
    /// Runs `work` while all other threads are at safepoints. The call is a safepoint itself.
    pub fn stop_world<R>(&self, work: impl FnOnce(&World) -> R) -> R {
        let threads = &vm().threads;
        let _exclusive = self.blocking(|| threads.world.write());
        let departed = std::mem::take(&mut *threads.departed.lock());
        let world = World { threads: threads.list() };
        let others = || world.threads().filter(|other| other.address() != self.address());
        others().for_each(Thread::arm);
        others().for_each(Thread::claim);
        drop(departed);
        let result = work(&world);
        for other in others() {
            other.disarm();
            other.state.store(SAFE, Release);
        }
        result
    }

    pub(super) fn arm(&self) {
        self.poll_word.store(1, Relaxed);
        self.stack_limit.store(usize::MAX, Relaxed);
    }

    pub(crate) fn collect_at_next_poll(&self) {
        self.arm();
    }

    fn disarm(&self) {
        self.poll_word.store(0, Relaxed);
        self.stack_limit.store(self.native_stack_limit, Relaxed);
        // A request that comes meanwhile is either seen here, or arms the poll after these stores.
        fence(SeqCst);
        if vm().options.gc_every_nth_safepoint != 0 || self.has_requests() {
            self.arm();
        }
    }

    fn claim(&self) {
        for attempt in 0u32.. {
            if self.state.load(Relaxed) == SAFE && self.state.compare_exchange(SAFE, CLAIMED, Acquire, Relaxed).is_ok()
            {
                return;
            }
            match attempt {
                0..200 => std::hint::spin_loop(),
                200..2000 => std::thread::yield_now(),
                _ => std::thread::sleep(std::time::Duration::from_micros(50)),
            }
        }
    }

    #[inline(always)]
    pub fn should_poll(&self) -> bool {
        self.poll_word.load(Relaxed) != 0
    }

    /// A safepoint: waits here if the world is stopping.
    #[inline]
    pub fn poll(&self) {
        if self.should_poll() {
            self.blocking(|| {
                let _nobody_is_stopping = vm().threads.world.read();
                self.disarm();
            });
            self.wait_while_suspended();
            self.report_ticks();
            self.collect_if_overdue();
            self.collect_for_stress();
        }
    }

    /// Runs `work`, which may block but must not touch the heap, while collections go ahead.
    #[inline]
    pub fn blocking<R>(&self, work: impl FnOnce() -> R) -> R {
        self.leave_vm();
        let result = work();
        self.enter_vm();
        result
    }

    /// Gives up access to the heap, before C code runs.
    #[inline]
    pub fn leave_vm(&self) {
        self.state.store(SAFE, Release);
    }

    /// Regains access to the heap, waiting for the world to start again if it must.
    #[inline]
    pub fn enter_vm(&self) {
        while self.state.compare_exchange(SAFE, RUNNING, Acquire, Relaxed).is_err() {
            debug_assert!(!self.is_in_vm());
            drop(vm().threads.world.read());
        }
    }

    pub fn is_in_vm(&self) -> bool {
        self.state.load(Relaxed) == RUNNING
    }
}
