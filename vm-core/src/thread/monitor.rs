//! Monitors, with no monitor objects to inflate or deflate.
//!
//! An object's `LOCKED` bit says that some thread owns it; that thread's lock stack says which, and how often.
//! Threads that wait to enter, or in `Object.wait`, queue in a table keyed by identity hash. The `CONTENDED` bit makes
//! the owner wake one of them on exit. That clears the bit, and the woken thread sets it again if others are left, so
//! only one thread at a time is woken.

use super::parker::deadline_after;
use super::{Thread, ThreadStatus};
use crate::ExceptionKind::{IllegalMonitorStateException, InterruptedException};
use crate::object::layout::{CONTENDED, LOCKED};
use crate::{Handle, JResult, RawRef, Thrown, vm};
use parking_lot::{Mutex, MutexGuard};
use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

const QUEUES: usize = 256;
const SPINS: u32 = 40;

struct Waiter {
    /// Its `awaited` object is the one that it is queued for.
    thread: &'static Thread,
    /// False while it waits for `notify`.
    is_entering: bool,
}

pub(crate) struct Monitors([Mutex<VecDeque<Waiter>>; QUEUES]);

impl Default for Monitors {
    fn default() -> Monitors {
        Monitors(std::array::from_fn(|_| Mutex::default()))
    }
}

impl Waiter {
    fn is_for(&self, object: RawRef, is_entering: bool) -> bool {
        self.is_entering == is_entering && self.thread.awaited.get() == object
    }
}

#[inline]
fn try_lock(object: RawRef) -> bool {
    object.state().try_update(Acquire, Relaxed, |state| (state & LOCKED == 0).then_some(state | LOCKED)).is_ok()
}

impl Thread {
    fn queue_for(&self, object: RawRef) -> MutexGuard<'static, VecDeque<Waiter>> {
        vm().monitors.0[self.identity_hash(object) as usize % QUEUES].lock()
    }

    fn enqueue(&self, queue: &mut VecDeque<Waiter>, is_entering: bool) {
        self.is_queued.store(true, Relaxed);
        queue.push_back(Waiter { thread: Thread::current(), is_entering });
    }

    /// Enters the monitor if that takes no waiting.
    #[inline]
    pub fn try_monitor_enter(&self, object: RawRef) -> bool {
        if try_lock(object) {
            self.locks.push(object, 0);
            return true;
        }
        self.locks.find(object).inspect(|held| held.recursions.set(held.recursions.get() + 1)).is_some()
    }

    /// `monitorenter`. It may reach a safepoint.
    #[inline]
    pub fn monitor_enter(&self, object: RawRef) {
        if !self.try_monitor_enter(object) {
            self.awaited.set(object);
            self.acquire_awaited(0, false);
        }
    }

    /// Locks the awaited object. `was_woken` hands over the duty to set `CONTENDED` for the threads still queued.
    #[inline(never)]
    fn acquire_awaited(&self, recursions: usize, mut was_woken: bool) {
        while !(0..SPINS).any(|round| self.spin_for_lock(round)) {
            let object = self.awaited.get();
            let mut queue = self.queue_for(object);
            if object
                .state()
                .try_update(Relaxed, Relaxed, |state| (state & LOCKED != 0).then_some(state | CONTENDED))
                .is_err()
            {
                continue;
            }
            self.enqueue(&mut queue, true);
            drop(queue);
            self.set_status(ThreadStatus::Blocked);
            self.park_while_queued();
            was_woken = true;
        }
        let object = self.awaited.take();
        self.locks.push(object, recursions);
        if was_woken {
            self.set_status(ThreadStatus::Runnable);
            if self.queue_for(object).iter().any(|waiter| waiter.is_for(object, true)) {
                object.state().fetch_or(CONTENDED, Relaxed);
            }
        }
    }

    fn spin_for_lock(&self, round: u32) -> bool {
        (0..round.min(8)).for_each(|_| std::hint::spin_loop());
        try_lock(self.awaited.get())
    }

    fn park_while_queued(&self) {
        self.blocking(|| {
            while self.is_queued.load(Acquire) {
                self.waker.park(None);
            }
        });
    }

    /// `monitorexit`; false if the thread is not the owner. It reaches no safepoint.
    #[inline]
    pub fn try_monitor_exit(&self, object: RawRef) -> bool {
        let Some(held) = self.locks.find(object) else { return false };
        match held.recursions.get().checked_sub(1) {
            Some(fewer) => held.recursions.set(fewer),
            None => _ = self.release(object),
        }
        true
    }

    /// `monitorexit`.
    #[inline]
    pub fn monitor_exit(&self, object: RawRef) -> JResult<()> {
        if self.try_monitor_exit(object) { Ok(()) } else { Err(self.not_owner()) }
    }

    fn not_owner(&self) -> Thrown {
        self.throw(IllegalMonitorStateException, "current thread is not owner")
    }

    /// Unlocks an owned object however often it was entered, and returns its recursions.
    #[inline]
    fn release(&self, object: RawRef) -> usize {
        let recursions = self.locks.remove(object);
        if object
            .state()
            .try_update(Release, Relaxed, |state| (state & CONTENDED == 0).then_some(state & !LOCKED))
            .is_err()
        {
            self.release_contended(object);
        }
        recursions
    }

    #[inline(never)]
    fn release_contended(&self, object: RawRef) {
        let mut queue = self.queue_for(object);
        let heir =
            queue.iter().position(|waiter| waiter.is_for(object, true)).and_then(|position| queue.remove(position));
        object.state().fetch_and(!(LOCKED | CONTENDED), Release);
        drop(queue);
        if let Some(heir) = heir {
            heir.thread.is_queued.store(false, Release);
            heir.thread.waker.unpark();
        }
    }

    pub(super) fn release_all_monitors(&self) {
        while let Some(held) = self.locks.held().last() {
            self.release(held.object.get());
        }
    }

    /// Runs `work` while holding the monitor of `object`.
    pub fn synchronized<R>(&self, object: Handle, work: impl FnOnce() -> R) -> R {
        self.monitor_enter(object.raw());
        let result = work();
        self.try_monitor_exit(object.raw());
        result
    }

    pub fn holds_lock(&self, object: RawRef) -> bool {
        self.locks.find(object).is_some()
    }

    /// `Object.wait`.
    pub fn monitor_wait(&self, object: Handle, timeout: Option<Duration>) -> JResult<()> {
        if !self.holds_lock(object.raw()) {
            return Err(self.not_owner());
        }
        if self.take_interrupt() {
            return Err(self.raise(InterruptedException.bare()));
        }
        let deadline = deadline_after(timeout);
        self.awaited.set(object.raw());
        self.enqueue(&mut self.queue_for(object.raw()), false);
        self.set_status(if timeout.is_some() { ThreadStatus::WaitingTimed } else { ThreadStatus::Waiting });
        let recursions = self.release(object.raw());
        let is_waiting = || self.is_queued.load(Acquire) && !self.is_interrupted();
        while is_waiting() && self.blocking(|| self.waker.park(deadline)) {}
        let was_notified = !self.leave_wait_set(object.raw());
        if was_notified {
            self.park_while_queued();
        }
        self.acquire_awaited(recursions, true);
        if !was_notified && self.take_interrupt() { Err(self.raise(InterruptedException.bare())) } else { Ok(()) }
    }

    /// False if a notification came first.
    fn leave_wait_set(&self, object: RawRef) -> bool {
        let mut queue = self.queue_for(object);
        let position = queue.iter().position(|waiter| !waiter.is_entering && waiter.thread.address() == self.address());
        position.and_then(|position| queue.remove(position)).is_some()
    }

    /// `Object.notify` or `notifyAll`: the waiters go on to wait for the monitor itself.
    pub fn monitor_notify(&self, object: RawRef, all: bool) -> JResult<()> {
        if !self.holds_lock(object) {
            return Err(self.not_owner());
        }
        let mut queue = self.queue_for(object);
        for waiter in
            queue.iter_mut().filter(|waiter| waiter.is_for(object, false)).take(if all { usize::MAX } else { 1 })
        {
            waiter.is_entering = true;
            waiter.thread.set_status(ThreadStatus::Blocked);
            object.state().fetch_or(CONTENDED, Relaxed);
        }
        Ok(())
    }
}
