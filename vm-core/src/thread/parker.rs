//! Parking, sleeping and interrupts.

use super::Thread;
use crate::{Handle, vm};
use parking_lot::{Condvar, Mutex};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, fence};
use std::time::{Duration, Instant};

/// Waking a thread that sleeps takes about this long, so a thread whose last wait was shorter stays awake for it.
const WAKING_TIME: Duration = Duration::from_micros(40);
/// A yield that takes this long has cost the thread its processor, which an `unpark` would have got back at once.
const LOST_TURN: Duration = Duration::from_micros(500);
const MAX_PENALTY: u32 = 1024;

/// A permit that one thread waits for and any thread can give.
#[derive(Default)]
pub struct Parker {
    permit: AtomicBool,
    is_asleep: AtomicBool,
    /// How many of the next waits go straight to sleep.
    sleeps_owed: AtomicU32,
    /// What the last lost turn made it owe. It grows fast while busy threads want the processors, and wears off slowly.
    penalty: AtomicU32,
    sleep: Mutex<()>,
    given: Condvar,
}

impl Parker {
    pub fn unpark(&self) {
        self.permit.store(true, SeqCst);
        if self.is_asleep.load(SeqCst) {
            drop(self.sleep.lock());
            self.given.notify_one();
        }
    }

    /// Takes the permit if it is there.
    pub fn try_park(&self) -> bool {
        self.permit.load(SeqCst) && self.permit.swap(false, SeqCst)
    }

    /// Waits for the permit and takes it; false if the deadline came first. Call it inside [`Thread::blocking`].
    pub fn park(&self, deadline: Option<Instant>) -> bool {
        let start = Instant::now();
        let owed = self.sleeps_owed.load(Relaxed).checked_sub(1).unwrap_or_else(|| self.stay_awake(start, deadline));
        let was_given = self.try_park() || self.sleep_for_permit(deadline);
        self.sleeps_owed.store(owed.max((start.elapsed() > 4 * WAKING_TIME).into()), Relaxed);
        was_given
    }

    /// Yields for a short while, or until the permit comes. Gives the number of sleeps that the thread then owes.
    fn stay_awake(&self, start: Instant, deadline: Option<Instant>) -> u32 {
        let awake_until = deadline.into_iter().fold(start + WAKING_TIME, Instant::min);
        while !self.permit.load(Relaxed) && Instant::now() < awake_until {
            std::thread::yield_now();
        }
        let (has_lost_turn, earlier) = (start.elapsed() > LOST_TURN, self.penalty.load(Relaxed));
        let penalty = if has_lost_turn { (earlier * 4).clamp(1, MAX_PENALTY) } else { earlier.saturating_sub(1) };
        self.penalty.store(penalty, Relaxed);
        if has_lost_turn { penalty } else { 0 }
    }

    fn sleep_for_permit(&self, deadline: Option<Instant>) -> bool {
        let (mut sleep, is_missing) = (self.sleep.lock(), |_: &mut ()| !self.permit.load(SeqCst));
        self.is_asleep.store(true, SeqCst);
        match deadline {
            Some(deadline) => _ = self.given.wait_while_until(&mut sleep, is_missing, deadline),
            None => self.given.wait_while(&mut sleep, is_missing),
        }
        self.is_asleep.store(false, Relaxed);
        self.try_park()
    }
}

/// The values of `Thread.threadStatus`, which are JVMTI's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(i32)]
pub enum ThreadStatus {
    New = 0,
    Terminated = 2,
    Runnable = 5,
    Sleeping = 0xe1,
    Waiting = 0x191,
    WaitingTimed = 0x1a1,
    Parked = 0x291,
    ParkedTimed = 0x2a1,
    Blocked = 0x401,
}

impl ThreadStatus {
    /// The status of a `java.lang.Thread`.
    pub fn of(java_thread: Handle) -> ThreadStatus {
        use ThreadStatus::*;
        let known = vm().known();
        let holder = known.thread_holder.map_or(java_thread.raw(), |holder| java_thread.raw().get_reference(holder));
        let value = holder.non_null().map(|holder| holder.get::<i32>(known.thread_status));
        let all = [Terminated, Runnable, Sleeping, Waiting, WaitingTimed, Parked, ParkedTimed, Blocked];
        all.into_iter().find(|&status| Some(status as i32) == value).unwrap_or(New)
    }

    /// Sets the status of a `java.lang.Thread`.
    pub fn store_in(self, java_thread: Handle) {
        let known = vm().known();
        let holder = known.thread_holder.map_or(java_thread.raw(), |holder| java_thread.raw().get_reference(holder));
        if !holder.is_null() {
            holder.set(known.thread_status, self as i32);
        }
    }
}

/// When a wait of `timeout` ends; `None` is never.
pub(super) fn deadline_after(timeout: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(timeout?)
}

impl Thread {
    pub fn set_status(&self, status: ThreadStatus) {
        self.delays.lock().enter(status);
        if let Some(object) = self.java_thread() {
            status.store_in(object);
        }
    }

    pub fn is_interrupted(&self) -> bool {
        fence(SeqCst);
        self.java_thread().is_some_and(|object| object.get(vm().known().thread_interrupted))
    }

    /// Clears the interrupt flag, and tells whether it was set.
    pub fn take_interrupt(&self) -> bool {
        let interrupted = self.java_thread().filter(|_| self.is_interrupted());
        interrupted.inspect(|object| object.set(vm().known().thread_interrupted, false)).is_some()
    }

    /// Wakes the thread from any sleep, wait or park, after Java code has set its interrupt flag.
    pub fn interrupt(&self) {
        self.waker.unpark();
        self.parker.unpark();
    }

    /// Sleeps; false if an interrupt, which it clears, ended that early.
    pub fn sleep(&self, duration: Duration) -> bool {
        let deadline = deadline_after(Some(duration));
        self.set_status(ThreadStatus::Sleeping);
        while !self.is_interrupted() && self.blocking(|| self.waker.park(deadline)) {}
        self.set_status(ThreadStatus::Runnable);
        !self.take_interrupt()
    }

    /// `Unsafe.park`.
    pub fn park(&self, timeout: Option<Duration>) {
        if self.parker.try_park() || self.is_interrupted() {
            return;
        }
        self.set_status(if timeout.is_some() { ThreadStatus::ParkedTimed } else { ThreadStatus::Parked });
        self.blocking(|| self.parker.park(deadline_after(timeout)));
        self.set_status(ThreadStatus::Runnable);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lost_turns_make_ever_more_waits_sleep() {
        let parker = Parker::default();
        let owed = [(); 7].map(|()| parker.stay_awake(Instant::now() - 2 * LOST_TURN, None));
        assert_eq!(owed, [1, 4, 16, 64, 256, MAX_PENALTY, MAX_PENALTY]);
        parker.sleeps_owed.store(16, Relaxed);
        parker.unpark();
        assert!(parker.park(None));
        assert_eq!(parker.sleeps_owed.load(Relaxed), 15);
    }
}
